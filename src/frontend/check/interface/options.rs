//! What an entry is given besides its function: a workgroup size, and options.

use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::GlobalId;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::{Extent, Global, GlobalKind, Kind};
use crate::frontend::types::{I32, U32};
use crate::source::Span;
use naga::{ConservativeDepth, EarlyDepthTest, ShaderStage};
use swc_ecma_ast::{self as ast, Expr};

#[derive(Default)]
pub struct EntryOptions {
    pub early_depth_test: Option<EarlyDepthTest>,
    pub payload: Option<GlobalId>,
    pub output: Option<(GlobalId, Span)>,
}

fn options_of(stage: ShaderStage) -> &'static [&'static str] {
    match stage {
        ShaderStage::Fragment => &["diagnostic", "early_depth_test"],
        ShaderStage::Task => &["diagnostic", "payload"],
        ShaderStage::Mesh => &["diagnostic", "output", "payload"],
        _ => &["diagnostic"],
    }
}

impl<'a> Checker<'a, '_> {
    /// Reads `{ name: value }`, for the entry at `span`.
    pub fn entry_options(
        &mut self,
        written: Option<&'a ast::ObjectLit>,
        stage: ShaderStage,
        span: Span,
    ) -> EntryOptions {
        let (mut options, mut names, stage_name) =
            (EntryOptions::default(), Vec::new(), format!("{stage:?}").to_lowercase());
        for entry in written.iter().flat_map(|written| &written.props) {
            let (name, value, variable) = match entry.as_prop().map(|entry| &**entry) {
                Some(ast::Prop::Shorthand(name)) => (name.sym.as_str(), None, self.lookup(name)),
                Some(ast::Prop::KeyValue(ast::KeyValueProp { key: ast::PropName::Ident(name), value })) => {
                    (name.sym.as_str(), Some(&**value), self.path(value))
                }
                _ => ("", None, None),
            };
            names.push(name);
            match (if options_of(stage).contains(&name) { name } else { "" }, value) {
                ("diagnostic", Some(Expr::Array(list))) => self.set_diagnostic(list.elems.iter().flatten(), list.at()),
                ("diagnostic", _) => self.report_lasting(errors::malformed_diagnostic_setting(entry.at())),
                ("early_depth_test", _) => options.early_depth_test = self.early_depth_test(value, entry.at()),
                ("payload", _) => {
                    options.payload = self.variable_of_kind(variable, &GlobalKind::TaskPayload, entry.at())
                }
                ("output", _) => {
                    options.output =
                        self.variable_of_kind(variable, &GlobalKind::Workgroup, entry.at()).zip(Some(entry.at()))
                }
                _ => self.report_lasting(errors::unknown_entry_option(
                    entry.at(),
                    &stage_name,
                    &options_of(stage).join(", "),
                )),
            }
        }
        let (needed, declaration) = match stage {
            ShaderStage::Task => ("payload", "task_payload<T>"),
            ShaderStage::Mesh => ("output", "workgroup<T>"),
            _ => return options,
        };
        if !names.contains(&needed) {
            self.report_lasting(errors::entry_needs_option(span, &stage_name, needed, declaration));
        }
        options
    }

    fn early_depth_test(&mut self, value: Option<&'a Expr>, span: Span) -> Option<EarlyDepthTest> {
        let conservative = match value.and_then(syntax::string_literal).as_deref() {
            Some("force") => return Some(EarlyDepthTest::Force),
            Some("greater_equal") => ConservativeDepth::GreaterEqual,
            Some("less_equal") => ConservativeDepth::LessEqual,
            Some("unchanged") => ConservativeDepth::Unchanged,
            _ => {
                self.report_lasting(errors::malformed_early_depth_test(span));
                return None;
            }
        };
        Some(EarlyDepthTest::Allow { conservative })
    }

    fn variable_of_kind(&mut self, symbol: Option<Symbol<'a>>, kind: &GlobalKind, span: Span) -> Option<GlobalId> {
        match symbol {
            Some(Symbol::Global(id))
                if std::mem::discriminant(&self.out.globals[id].kind) == std::mem::discriminant(kind) =>
            {
                return Some(id);
            }
            Some(Symbol::Failed) => {}
            _ => {
                let declaration =
                    if matches!(kind, GlobalKind::Workgroup) { "workgroup<T>" } else { "task_payload<T>" };
                self.report_lasting(errors::option_names_wrong_variable(span, declaration));
            }
        }
        None
    }

    /// `written` is `None` for a bare decorator, and `span` is the entry's.
    pub fn workgroup_size(&mut self, written: Option<&'a [ast::ExprOrSpread]>, span: Span) -> [Extent; 3] {
        let mut size = [Extent::Fixed(1); 3];
        let list = match written {
            None => return [Extent::Fixed(64), size[1], size[2]],
            Some([only]) => only.expr.as_array().filter(|list| (1..=3).contains(&list.elems.len())),
            Some(_) => None,
        };
        let extents = list
            .and_then(|list| list.elems.iter().map(|extent| self.extent(extent.as_ref()?)).collect::<Option<Vec<_>>>());
        let Some(extents) = extents else {
            self.report_lasting(errors::bad_workgroup_size(span));
            return size;
        };
        size[..extents.len()].copy_from_slice(&extents);
        let by_default = size.map(|extent| match extent {
            Extent::Fixed(count) => count.into(),
            Extent::Override(id) => self.out.globals[id].default_number().unwrap_or(1.),
            Extent::Formula(_) => 1.,
        });
        let invocations: f64 = by_default.iter().product();
        if invocations > f64::from(u32::MAX) {
            self.report_lasting(errors::workgroup_size_overflows(span, invocations));
        }
        size
    }

    fn extent(&mut self, extent: &'a ast::ExprOrSpread) -> Option<Extent> {
        let (value, span) = (extent.spread.is_none().then_some(&*extent.expr)?, extent.at());
        if let Some(Symbol::Global(id)) = self.path(value)
            && let Global { kind: GlobalKind::Override(_), ty: U32, .. } = self.out.globals[id]
        {
            return Some(Extent::Override(id));
        }
        self.in_declaration(self.frame.scope, span, |checker| {
            let typed = checker.value(value, Hint::None);
            if (typed.ty.is_integer() || typed.ty.is_plain()) && checker.is_made_of_overrides(&typed) {
                return Some(Extent::Formula(checker.formula_of(span, U32, |checker| {
                    match checker.value(value, Hint::None) {
                        signed @ Typed { ty: I32, .. } => checker.node(Kind::Cast(signed.node), U32, span),
                        other => checker.coerce(other, U32),
                    }
                })));
            }
            let count = typed.number().filter(|count| (1.0..=16384.).contains(count) && count.fract() == 0.);
            count.or(typed.ty.is_error().then_some(1.)).map(|count| Extent::Fixed(count as u32))
        })?
    }
}
