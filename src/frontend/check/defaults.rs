//! Default arguments, which are filled in at the call.

use super::expr::Typed;
use super::function::Header;
use super::instance::This;
use super::literal::Hint;
use super::scope::Symbol;
use super::{Argument, Checker, VarKind};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::ids::FunctionId;
use crate::frontend::resolve::Space;
use crate::frontend::syntax::At;
use crate::frontend::types::{Absence, Ty};
use crate::limits;
use crate::source::Span;

impl<'a> Checker<'a, '_> {
    /// The argument for the parameter at `index`, which the call leaves out. `earlier` are the
    /// arguments before it, after `this` if there is one.
    pub(super) fn omitted(
        &mut self,
        function: FunctionId,
        this: This,
        header: &Header<'a>,
        index: usize,
        earlier: &[Typed<'a>],
        span: Span,
    ) -> (Argument<'a>, Typed<'a>) {
        let syntax = self.functions[function].syntax.clone();
        let declared = header.parameters[index];
        let Some(value) = syntax.parameters[index].default else {
            return (
                Argument::Undefined,
                self.coerce(Typed::new(Ty::Absent(Absence::UNDEFINED), span), declared.ty.unwrap_or(Ty::Error)),
            );
        };
        if self.frame.defaults.contains(&value.at()) || self.frame.defaults.len() > limits::NESTED_COPIES {
            let failed = self.fail(
                Code::Recursion,
                span,
                "this call needs the very default that it is part of",
                "pass that argument",
            );
            return (Argument::Undefined, failed);
        }
        self.spend(1, Cost::Declaration);
        let (scope, context) = (self.new_scope(header.scope), self.frame.next_number());
        match this {
            This::Class(class) => self.set(scope, Space::Value, &"this".into(), span, Symbol::Class(class)),
            _ if !syntax.is_arrow => self.set(scope, Space::Value, &"this".into(), span, Symbol::Nothing),
            _ => {}
        }
        let names = std::iter::repeat_n(Some("this".into()), earlier.len() - index)
            .chain(syntax.parameters.iter().map(|parameter| parameter.name().map(|name| name.sym.clone())));
        let mut vars = Vec::new();
        let parameters = std::iter::repeat_n(None, earlier.len() - index).chain(header.parameters.iter().map(Some));
        for ((typed, name), parameter) in earlier.iter().zip(names).zip(parameters) {
            let name: swc_atoms::Atom = name.unwrap_or_default();
            let symbol = match typed.ty {
                Ty::Function(callable) => match parameter.and_then(|parameter| parameter.ty) {
                    Some(Ty::Signature(signature)) => Symbol::Function(callable, Some(signature)),
                    _ => Symbol::Function(callable, None),
                },
                ty => {
                    let is_copy =
                        !ty.is_object() && parameter.is_some_and(|parameter| parameter.kind == VarKind::Parameter);
                    let kind = if is_copy { VarKind::Let } else { VarKind::Const { built: false } };
                    let var = self.new_var(&name, typed.span, ty, kind);
                    if let Some(place) = typed.place.clone().filter(|_| ty.is_object()) {
                        self.make_name(var, place, typed.span);
                    }
                    Symbol::Var(*vars.push_mut(var))
                }
            };
            self.set(scope, Space::Value, &name, typed.span, symbol);
        }
        self.frame.defaults.push(value.at());
        let outer = (std::mem::replace(&mut self.frame.context, context), self.frame.constructing.take());
        let typed = self.in_scope(scope, |checker| {
            let hint = declared.ty.map_or(Hint::None, Hint::Type);
            let typed = if let Some(Ty::Signature(_)) = declared.ty {
                checker.operand(value, hint)
            } else {
                checker.value(value, hint)
            };
            checker.pass(typed, declared)
        });
        (self.frame.context, self.frame.constructing) = outer;
        self.frame.defaults.pop();
        (Argument::Default { value, context, earlier: vars }, typed)
    }

    /// Checks the defaults of a function, in case no call leaves them out.
    pub(super) fn check_defaults(&mut self, function: FunctionId, this: This, header: &Header<'a>) {
        let (span, syntax) = (self.functions[function].span, self.functions[function].syntax.clone());
        let object = if let This::Object(id) = this { Some(Ty::Struct(id)) } else { None };
        let types =
            object.into_iter().chain(header.parameters.iter().map(|parameter| parameter.ty.unwrap_or(Ty::Error)));
        let all: Vec<_> = types.map(|ty| Typed::new(ty, span)).collect();
        for index in (0..header.parameters.len()).filter(|&index| syntax.parameters[index].default.is_some()) {
            let earlier = &all[..index + usize::from(object.is_some())];
            self.apart(header.scope, span, |checker| {
                checker.frame.function = Some(function);
                checker.omitted(function, this, header, index, earlier, span)
            });
        }
    }
}
