//! `grad(f, x)`, which is checked as the call `f(x)`. The stage `grad` differentiates that.

use super::inputs::Inputs;
use super::invoke::CallSite;
use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::Builtin;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::resolve::BuiltIn;
use crate::frontend::syntax::CallSyntax;
use crate::frontend::tree::Kind;
use crate::frontend::types::{F32, Length, Scalar, Ty};
use crate::limits;
use crate::stack::with_stack;

impl<'a> Checker<'a, '_> {
    pub fn grad(&mut self, call: CallSyntax<'a>) -> Typed<'a> {
        let (span, count) = (call.span, call.arguments.len());
        if !(2..=3).contains(&count) || call.arguments.iter().any(|argument| argument.spread.is_some()) {
            return self.refuse(errors::wrong_argument_count(span, "grad", 2, 3, count));
        }
        // Naming a function runs nothing, so `x` can come first and give its parameter a type.
        let x = self.value(&call.arguments[1].expr, Hint::None);
        let (ty, at) = (self.as_written(x.ty), x.span);
        let scalars = match self.floats_in(ty) {
            _ if self.out.types.measure(ty).holds.error || !self.no_type_arguments(call) => return Typed::error(span),
            Some(scalars @ 1..) => scalars,
            _ => return self.refuse(errors::grad_cannot_vary(at, &self.show(ty))),
        };
        let mut values: Few<_> = [self.coerce(x, ty)].into_iter().collect();
        values.extend(call.arguments.get(2).map(|direction| self.expect(&direction.expr, ty)));
        let name = if count == 3 { "grad_along" } else { "grad_at" };
        let Some(function) = self.built_in_function(BuiltIn::Prelude, name) else { return Typed::error(span) };
        let value = self.call_site(CallSite::new(function, span), Inputs::written(&call.arguments[..1]).after(values));
        let value = if value.ty.is_plain() && value.ty.held() == value.ty { self.coerce(value, F32) } else { value };
        let result = match value.ty.scalar() {
            _ if value.ty.is_error() => return value,
            Some(Scalar::F32 | Scalar::F16) if count == 3 || ty == F32 => value.ty,
            Some(Scalar::F32 | Scalar::F16) if value.ty != F32 => {
                return self.refuse(errors::grad_needs_direction(span, &self.show(ty), &self.show(value.ty)));
            }
            Some(Scalar::F32) if scalars > limits::GRADIENT => return self.refuse(errors::gradient_is_too_long(at)),
            Some(Scalar::F32) => ty,
            _ => return self.refuse(errors::grad_needs_float_result(span, &self.show(value.ty))),
        };
        self.out.has_grad = true;
        let call = self.node_list([value.node]);
        self.node(Kind::Builtin(Builtin::GRAD, call), result, span)
    }

    /// How many `f32` a `ty` holds, if it holds nothing else.
    fn floats_in(&self, ty: Ty<'a>) -> Option<usize> {
        let inner = |part| with_stack(|| self.floats_in(part));
        match (ty, ty.indexed()) {
            (F32, _) => Some(1),
            (Ty::Struct(id), _) if self.spend(1, Cost::Item) => {
                let mut fields = self.out.types.structs[id].fields.iter();
                fields.try_fold(0, |sum: usize, field| Some(sum.saturating_add(inner(field.ty)?)))
            }
            (_, Some((part, Length::Fixed(count)))) => Some(inner(part)?.saturating_mul(count as usize)),
            _ => None,
        }
    }
}
