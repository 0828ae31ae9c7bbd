//! Overrides, and the *formulas* that compute something from them when a pipeline is made.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::frame::Frame;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::{bare, option_of};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::syntax::{At, FunctionSyntax};
use crate::frontend::tree::{Global, GlobalKind, Kind, Setting};
use crate::frontend::types::{Scalar, Ty};
use crate::source::Span;
use std::rc::Rc;
use swc_ecma_ast::{self as ast, Expr, TsType};

impl<'a> Checker<'a, '_> {
    /// `const name: override<written, options> = value`
    pub fn override_constant(
        &mut self,
        name: String,
        span: Span,
        written: &'a TsType,
        options: Option<&'a TsType>,
        value: Option<&'a Expr>,
    ) -> Symbol<'a> {
        let ty = self.annotation(written);
        if ty.is_error() || !self.is_override_type(ty, written.at()) {
            return Symbol::Failed;
        }
        let (id, is_required) = options.map_or((None, false), |options| self.override_options(options, span));
        let (mut default, mut formula) = ((!is_required).then_some(Const::Number(0.)), None);
        if let Some(value) = value {
            let typed = self.leniently(value, Hint::Type(ty));
            match self.coerce(typed, ty) {
                _ if is_required => self.report(errors::required_override_has_default(value.at())),
                Typed { ty: Ty::Error, .. } => {}
                Typed { constant: known @ Some(_), .. } => default = known,
                typed if self.is_made_of_overrides(&typed) => {
                    (default, formula) = (None, Some(self.formula(value, ty)))
                }
                _ => self.report(errors::override_default_not_constant(value.at())),
            }
        }
        let kind = GlobalKind::Override(Setting { default, id });
        Symbol::Global(self.out.globals.push(Global { formula, ..Global::new(name, span, ty, kind) }))
    }

    /// The id in `{ id: 3, required: true }`, and whether the host must set the override declared at `name`.
    fn override_options(&mut self, written: &'a TsType, name: Span) -> (Option<u16>, bool) {
        let (mut id, mut is_required) = (None, false);
        let Some(options) = bare(written).as_ts_type_lit() else {
            self.report(errors::unknown_override_option(written.at()));
            return (id, is_required);
        };
        for member in &options.members {
            match option_of(member) {
                Some(("id", value))
                    if let Some(Ok(number)) = self.number_argument(value)
                        && Scalar::U16.holds(number) =>
                {
                    id = Some(number as u16)
                }
                Some(("required", TsType::TsLitType(ast::TsLitType { lit: ast::TsLit::Bool(truth), .. }))) => {
                    is_required = truth.value
                }
                _ => self.report(errors::unknown_override_option(member.at())),
            }
        }
        self.claim_override_id(id, name);
        (id, is_required)
    }

    /// Refuses `ty` if no override can have it.
    pub fn is_override_type(&mut self, ty: Ty<'a>, span: Span) -> bool {
        let fits = matches!(ty.held(), Ty::Scalar(scalar) if scalar.bits() <= 32);
        if !fits {
            self.report(errors::bad_override_type(span));
        }
        fits
    }

    pub fn claim_override_id(&mut self, id: Option<u16>, name: Span) {
        self.spend(self.out.globals.len(), Cost::Step);
        let has_it = |global: &&Global| matches!(&global.kind, GlobalKind::Override(setting) if setting.id == id);
        let first = self.out.globals.iter().map(|(_, global)| global).find(has_it).map(|global| global.span);
        if let Some((id, first)) = id.zip(first) {
            self.report(errors::override_id_taken(name, id, first));
        }
    }

    /// Whether `typed` reads an override, and no global but overrides and constants.
    pub fn is_made_of_overrides(&self, typed: &Typed<'a>) -> bool {
        let kind = |node| if let Kind::Global(id) = self.kind(node) { Some(&self.out.globals[id].kind) } else { None };
        let globals = || self.tree().descendants(typed.node).filter_map(kind);
        typed.constant.is_none()
            && !typed.ty.is_error()
            && globals().any(|kind| matches!(kind, GlobalKind::Override(_)))
            && globals().all(|kind| matches!(kind, GlobalKind::Override(_) | GlobalKind::Constant(_)))
    }

    /// An instance that returns `value` as a `ty`, so that the later stages treat it as any other code.
    pub fn formula(&mut self, value: &'a Expr, ty: Ty<'a>) -> InstanceId {
        self.formula_of(value.at(), ty, |checker| checker.expect(value, ty))
    }

    pub fn formula_of(&mut self, span: Span, ty: Ty<'a>, check: impl FnOnce(&mut Self) -> Typed<'a>) -> InstanceId {
        let syntax = Rc::new(FunctionSyntax { span, ..FunctionSyntax::default() });
        let id = self.add_instance("formula".into(), syntax.clone());
        self.enter(Frame::new(id, self.frame.scope, syntax));
        self.frame.instance.result = Some(ty);
        self.frame.instance.body.root = self.block_of(span, |checker| {
            let result = check(checker);
            checker.emit(Kind::Return(Some(result.node)), span);
        });
        let frame = self.leave();
        self.keep_instance(frame);
        self.note_call(id, span, false);
        id
    }
}
