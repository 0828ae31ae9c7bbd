//! Array methods and folds, which are calls of the functions in `builtins/prelude.ts`.

use super::arguments::Input;
use super::expr::Typed;
use super::invoke::Site;
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, Receiver};
use crate::diagnostic::Code;
use crate::frontend::syntax::{At, CallSyntax, FunctionSyntax};
use crate::frontend::types::{Callable, Length, Ty};
use crate::source::Span;

pub const METHODS: [&str; 12] = [
    "map",
    "forEach",
    "some",
    "every",
    "reduce",
    "reduceRight",
    "findIndex",
    "findLastIndex",
    "indexOf",
    "lastIndexOf",
    "includes",
    "slice",
];

impl<'a> Checker<'a, '_> {
    pub(super) fn array_method(&mut self, array: Typed<'a>, name: &str, at: Span, call: CallSyntax<'a>) -> Typed<'a> {
        let Ty::Array(element, length) = array.ty else { return Typed::error(call.span) };
        let (count, folds) = (call.arguments.len(), name.starts_with("reduce"));
        let needs_size = matches!(name, "map" | "slice") || folds && count == 1;
        let callback = call.arguments.first().and_then(|argument| FunctionSyntax::expression(&argument.expr));
        let takes_array = callback.is_some_and(|callback| callback.parameters.len() > 2 + usize::from(folds));
        let (problem, help) = match name {
            "push" | "pop" | "shift" | "unshift" | "splice" | "filter" | "concat" | "flat" | "flatMap" => (
                "would change or choose the length, which is fixed",
                "keep a count beside an array of the largest size",
            ),
            "find" | "findLast" => ("is not offered", "use `findIndex`, and index the array"),
            "fill" => ("is not offered", "write `fill<T, N>(value)`"),
            _ if !METHODS.contains(&name) => {
                let near = self.nearest(name, METHODS);
                self.error(Code::ArrayMethod, at, format!("an array has no method `{name}` in a shader"))
                    .help("write a loop")
                    .did_you_mean(near);
                return Typed::error(call.span);
            }
            "slice" if count > 0 => ("copies only the whole array", "list the elements you want: `[xs[1], xs[2]]`"),
            _ if needs_size && !matches!(length, Length::Fixed(_)) => {
                ("needs an array whose length is known when compiling", "use `forEach`, or `reduce` with a start value")
            }
            _ if takes_array && !matches!(length, Length::Fixed(_)) => {
                ("cannot hand an unsized array to its callback", "use the array by its name")
            }
            "indexOf" | "lastIndexOf" | "includes" if !matches!(element, Ty::Scalar(_) | Ty::Key(_)) => {
                ("compares only scalars", "use `findIndex` or `some` with a test")
            }
            "slice" => return self.copy_of(&array, false, call.span),
            _ => {
                let mut inputs = self.inputs(call.arguments);
                if !self.check_count(name, &inputs, 1, 1 + usize::from(folds), call.span) {
                    return Typed::error(call.span);
                }
                inputs.insert(0, Input::Ready(array));
                let function = format!("array_{name}{}", if folds && count == 1 { "_from_first" } else { "" });
                return self.call_prelude(&function, Receiver::Object, inputs, call);
            }
        };
        self.fail(Code::ArrayMethod, at, format!("`{name}` {problem}"), help)
    }

    /// The call of a fold such as `sum(xs)`, if `name` and its arguments make one.
    pub(super) fn fold(&mut self, name: &str, call: CallSyntax<'a>) -> Option<Typed<'a>> {
        let (function, arrays, count) = match (name, call.arguments.len()) {
            ("sum", _) => ("array_sum", 1, 1),
            ("any", 2) => ("array_some", 1, 2),
            ("all", 2) => ("array_every", 1, 2),
            ("none", _) => ("array_none", 1, 2),
            ("zip", _) => ("array_zip", 2, 3),
            _ => return None,
        };
        let mut inputs = self.inputs(call.arguments);
        if !self.check_count(name, &inputs, count, count, call.span) {
            return Some(Typed::error(call.span));
        }
        for input in &mut inputs[..arrays] {
            let array = self.input_value(std::mem::replace(input, Input::Ready(Typed::error(call.span))), Hint::None);
            match array.ty {
                Ty::Array(_, Length::Fixed(_)) => *input = Input::Ready(array),
                Ty::Error => return Some(array),
                ty => {
                    return Some(self.fail(
                        Code::ArrayMethod,
                        array.span,
                        format!("`{name}` takes a sized array, not `{}`", self.show(ty)),
                        "on a buffer, use `reduce`, `some` or `every`",
                    ));
                }
            }
        }
        Some(self.call_prelude(function, Receiver::None, inputs, call))
    }

    fn call_prelude(
        &mut self,
        name: &str,
        receiver: Receiver,
        inputs: Vec<Input<'a>>,
        call: CallSyntax<'a>,
    ) -> Typed<'a> {
        let Symbol::Function(Callable::Declared(function), _) =
            self.namespace_value(self.program.prelude, &name.into(), call.span)
        else {
            return Typed::error(call.span);
        };
        // `reduce<A>` and `map<R>` name the last of the prelude's type parameters.
        let names_result = matches!(name, "array_reduce" | "array_reduceRight" | "array_map");
        let result = match call.type_arguments.map(|list| &list.params[..]) {
            Some([result]) if names_result => Some(self.annotation(result)),
            _ if self.no_type_arguments(call) => None,
            _ => return Typed::error(call.span),
        };
        let at = call.type_arguments.map_or(call.span, At::at);
        let site = Site {
            receiver,
            last_type_argument: result.map(|ty| self.require_value(ty, at)),
            ..Site::new(function, call.span)
        };
        self.call_site(site, inputs)
    }
}
