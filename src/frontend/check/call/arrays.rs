//! Array methods and folds, which are calls of the functions in `builtins/prelude.ts`.

use super::inputs::{Arity, Inputs, WrongCount};
use super::invoke::Site;
use crate::Few;
use crate::frontend::builtins::{ArrayFunction, Builtin, Takes};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::syntax::{At, CallSyntax, FunctionSyntax};
use crate::frontend::types::{Callable, Length, Ty};
use crate::source::Span;

impl<'a> Checker<'a, '_> {
    pub fn array_method(&mut self, array: Typed<'a>, name: &str, at: Span, call: CallSyntax<'a>) -> Typed<'a> {
        let Ty::Array(element, length) = array.ty else { return Typed::error(call.span) };
        let (is_sized, mut inputs) = (matches!(length, Length::Fixed(_)), Inputs::written(call.arguments));
        let Some(method) = ArrayFunction::named(name, true, call.arguments.len()) else {
            let error = match name {
                "slice" if !call.arguments.is_empty() => errors::partial_slice(at),
                "slice" if !is_sized => errors::array_method_needs_size(at, name),
                "slice" => return self.copy_of(array, false, call.span),
                _ => errors::array_lacks_method(at, name, self.nearest(name, ArrayFunction::method_names())),
            };
            return self.refuse(error);
        };
        let callback = call.arguments.first().and_then(|argument| FunctionSyntax::expression(&argument.expr));
        let before_array = if method.takes == Takes::Reducer { 3 } else { 2 };
        let error = match () {
            _ if method.sized_arrays > 0 && !is_sized => errors::array_method_needs_size(at, name),
            _ if callback.is_some_and(|callback| callback.parameters.len() > before_array) && !is_sized => {
                errors::unsized_array_to_callback(at, name)
            }
            _ if method.takes == Takes::Value && !matches!(element, Ty::Scalar(_) | Ty::Key(_)) => {
                errors::search_for_non_scalar(at, name)
            }
            _ => {
                return match self
                    .check_count(&mut inputs, Arity::new(name, method.least_arguments(), method.arguments, call.span))
                {
                    Ok(()) => self.call_prelude(method, inputs.after([array]), call),
                    Err(WrongCount) => Typed::error(call.span),
                };
            }
        };
        self.refuse(error)
    }

    /// The call of a fold such as `sum(xs)`, if `name` and its arguments make one.
    pub fn fold(&mut self, name: &str, call: CallSyntax<'a>) -> Option<Typed<'a>> {
        let fold = ArrayFunction::named(name, false, call.arguments.len())?;
        // With one argument, `any` and `all` reduce a mask.
        if fold.arguments != call.arguments.len() && Builtin::named(name).is_some() {
            return None;
        }
        let (mut inputs, mut arrays) = (Inputs::written(call.arguments), Few::new());
        let arity = Arity::new(name, fold.arguments, fold.arguments, call.span);
        while arrays.len() < fold.sized_arrays {
            let Ok(Some((_, input))) = self.next_input(&mut inputs, arity) else {
                return Some(Typed::error(call.span));
            };
            let array = self.input_value(input, Hint::None);
            match array.ty {
                Ty::Array(_, Length::Fixed(_)) => arrays.push(array),
                Ty::Error => return Some(array),
                ty => return Some(self.refuse(errors::fold_needs_sized_array(array.span, name, &self.show(ty)))),
            }
        }
        Some(self.call_prelude(fold, inputs.after(arrays), call))
    }

    fn call_prelude(&mut self, called: &ArrayFunction, inputs: Inputs<'a>, call: CallSyntax<'a>) -> Typed<'a> {
        let Symbol::Function(Callable::Declared(function), _) =
            self.namespace_value(self.program.prelude, &called.prelude.into(), Span::default())
        else {
            return Typed::error(call.span);
        };
        // `reduce<A>` and `map<R>` name the last of the prelude's type parameters.
        let result = match call.type_arguments.map(|list| &list.params[..]) {
            Some([result]) if called.names_result() => Some(self.annotation(result)),
            _ if self.no_type_arguments(call) => None,
            _ => return Typed::error(call.span),
        };
        let at = call.type_arguments.map_or(call.span, At::at);
        let last_type_argument = result.map(|ty| self.require_value(ty, at));
        self.call_site(Site { last_type_argument, ..Site::new(function, call.span) }, inputs)
    }
}
