//! The constants that the host sets when compiling, and what a program asserts of them.

use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::{TypeList, bare};
use crate::frontend::constant::{Const, Define};
use crate::frontend::errors;
use crate::frontend::evaluate::{Stop, evaluate};
use crate::frontend::resolve::{Item, ItemKind, Space};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::{Global, GlobalKind};
use crate::frontend::types::{BOOL, ENUM, Scalar, Ty};
use crate::source::Span;
use indexmap::IndexMap;
use swc_atoms::Atom;
use swc_ecma_ast::{Expr, TsType};

impl<'a> Checker<'a, '_> {
    /// The type inside `define<...>`, if that is what `item` is declared as.
    fn defined_type(&mut self, item: &Item<'a>) -> Option<TypeList<'a>> {
        let ItemKind::Variable(_, declarator) = item.kind else { return None };
        let written = &declarator.name.as_ident()?.type_ann.as_ref()?.type_ann;
        self.in_scope(item.scope, |checker| checker.marker(written, &["define"])).map(|(_, arguments)| arguments)
    }

    /// `const name: define<written> = value`
    pub fn declare_define(&mut self, name: String, span: Span, written: &'a TsType, value: &'a Expr) -> Symbol<'a> {
        let ty = self.annotation(written);
        if !matches!(ty, Ty::Scalar(_) | Ty::Key(_) | ENUM | Ty::Error) {
            return self.refuse_variable(errors::bad_define_type(written.at(), &self.show(ty)));
        }
        let default = self.module_constant(name, span, Some(written), value);
        let members = self.members_of_define(written, ty);
        self.apply_define(default, &members)
    }

    /// The values that a define of this type may have, each with its name, unless it may have any.
    fn members_of_define(&mut self, written: &'a TsType, ty: Ty<'a>) -> Vec<(String, f64)> {
        let named = bare(written).as_ts_type_ref().and_then(|reference| self.value_named(&reference.type_name));
        let mut members: Vec<_> = match named {
            Some(Symbol::Enum(id)) => {
                let value = |(name, (member, _)): (&Atom, &(Symbol, Span))| match *member {
                    Symbol::EnumMember(value) => Some((name.to_string(), value.into())),
                    Symbol::EnumKey(_, rank) => Some((name.to_string(), rank.into())),
                    _ => None,
                };
                self.enums[id].iter().filter_map(value).collect()
            }
            _ if ty == ENUM => self
                .integer_members(written)
                .into_iter()
                .flatten()
                .map(|value| (value.to_string(), value.into()))
                .collect(),
            _ => Vec::new(),
        };
        if let Ty::Key(keys) = ty {
            members.splice(..0, keys.iter().zip(0..).map(|(key, rank)| (key.to_string(), f64::from(rank))));
        }
        members
    }

    /// Gives the constant `symbol` the host's value, if there is one and it fits.
    pub fn apply_define(&mut self, symbol: Symbol<'a>, members: &[(String, f64)]) -> Symbol<'a> {
        let Symbol::Global(id) = symbol else { return symbol };
        let Global { ref name, span, ty, .. } = self.out.globals[id];
        let Some(defined) = self.request.defines.get(name) else { return symbol };
        let (text, number) =
            (defined.to_string(), if let Define::Number(number) = defined { Some(*number) } else { None });
        let value = match ty.held() {
            _ if !members.is_empty() => {
                let is_meant = |(word, value): &&(String, f64)| *word == text || ty == ENUM && Some(*value) == number;
                members.iter().find(is_meant).map(|(_, value)| *value).ok_or_else(|| {
                    let words: Vec<_> = members.iter().take(16).map(|(word, _)| word.as_str()).collect();
                    errors::define_is_no_member(span, name, &text, &words.join(", "))
                })
            }
            held @ (Ty::Scalar(_) | Ty::Plain(_)) => {
                let scalar = held.scalar().unwrap_or(Scalar::F32);
                let fitting = number.filter(|number| scalar.holds(*number));
                fitting.ok_or_else(|| errors::define_out_of_range(span, name, scalar.name(), &text))
            }
            _ => return symbol,
        };
        match value {
            Ok(value) => self.out.globals[id].kind = GlobalKind::Constant(Const::Number(value)),
            Err(error) => return self.refuse_variable(error),
        }
        symbol
    }

    /// The `define<...>` items of every file, by name. Two of one name are a mistake.
    fn declared_defines(&mut self) -> IndexMap<String, &'a Item<'a>> {
        let mut declared = IndexMap::new();
        for (_, item) in self.program.items.iter().take_while(|_| self.program.has_variants) {
            if self.defined_type(item).is_some()
                && let Some(first) = declared.insert(self.full_name(item).to_string(), item)
            {
                self.lasting.push(errors::define_declared_twice(first.span, &self.full_name(item), item.span));
            }
        }
        declared
    }

    /// Makes sure that each of the host's values has gone to one constant.
    pub fn check_defines(&mut self) {
        let (root, declared) = (self.program.root, self.declared_defines());
        let replaceable = self.out.globals.iter().map(|(_, global)| global).filter(|global| {
            matches!((&global.kind, global.ty), (GlobalKind::Constant(_), Ty::Scalar(_) | Ty::Plain(_)))
                && root.span.contains(global.span.start)
        });
        let plain: Vec<_> = replaceable.map(|global| (global.name.clone(), global.span)).collect();
        for name in self.request.defines.keys() {
            match (declared.get(name), plain.iter().find(|(own, _)| own == name)) {
                (Some(item), Some((_, span))) if item.span != *span => {
                    self.lasting.push(errors::define_declared_twice(*span, name, item.span));
                }
                (Some(item), _) => _ = self.item_value(item, item.span),
                (None, Some(_)) => {}
                (None, None) => {
                    let near = self.nearest(name, plain.iter().map(|(name, _)| name).chain(declared.keys()));
                    self.refuse_define(name, near);
                }
            }
        }
    }

    fn refuse_define(&mut self, name: &str, near: Option<String>) {
        let root = self.program.root;
        let declared =
            self.program.member(root.scope, &name.into(), Space::Value).map(|declared| self.declared(declared));
        let span = match declared {
            Some(Symbol::Item(item)) if matches!(self.item_value(item, item.span), Symbol::Failed) => return,
            Some(Symbol::Item(item)) => item.span,
            _ => Span::new(root.span.start, root.span.start),
        };
        self.report_lasting(errors::define_names_no_constant(span, name, near));
    }

    /// Checks the `const_assert`s that stand outside functions, in every file.
    pub fn check_assertions(&mut self) {
        for &(scope, call) in &self.program.assertions {
            self.in_declaration(scope, call.at(), |checker| {
                match checker.find_top_level(&"const_assert".into(), Space::Value) {
                    Some(_) => checker.report(errors::statement_at_top_level(call.at())),
                    None => checker.effect(call),
                }
            });
        }
    }

    /// `const_assert(condition)` or `const_assert(condition, "why")`, which leaves no code.
    pub fn assertion(&mut self, call: CallSyntax<'a>) -> Typed<'a> {
        let why = call.arguments.get(1).and_then(|why| syntax::string_literal(&why.expr));
        let call =
            CallSyntax { arguments: &call.arguments[..call.arguments.len() - usize::from(why.is_some())], ..call };
        let Some(written) = self.only_argument("const_assert", call).filter(|_| self.no_type_arguments(call)) else {
            return Typed::error(call.span);
        };
        let value = self.value(written, Hint::None);
        let truth = self.truth_of(value);
        match evaluate(&self.out, self.tree(), truth.node, BOOL).map(|evaluated| evaluated.value.truth()) {
            _ if !self.frame.flow.reachable => {}
            Ok(Some(true)) | Err(Stop::Mistake) => {}
            Ok(_) => self
                .report(errors::assertion_fails(written.at(), &why.map(|why| format!(": {why}")).unwrap_or_default())),
            Err(Stop::Impure(_) | Stop::NoValue(_)) => self.report(errors::assertion_is_not_constant(written.at())),
        }
        Typed::void(self.block_of(call.span, |_| {}), call.span)
    }
}
