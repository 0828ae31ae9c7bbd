//! Array methods and folds, which are calls of the functions in `builtins/prelude.ts`.

use super::inputs::{Arity, Inputs, WrongCount};
use super::invoke::CallSite;
use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::{ArrayFunction, Builtin, Library, Takes};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::places::Storage;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::FunctionId;
use crate::frontend::resolve::BuiltIn;
use crate::frontend::syntax::{self, At, CallSyntax, FunctionSyntax};
use crate::frontend::types::{Callable, Length, Scalar, Site, Ty, U32};
use crate::limits;
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    pub fn array_method(&mut self, array: Typed<'a>, name: &str, at: Span, call: CallSyntax<'a>) -> Typed<'a> {
        let Ty::Array(element, length) = array.ty else { return Typed::error(call.span) };
        let (is_sized, mut inputs) = (matches!(length, Length::Fixed(_)), Inputs::written(call.arguments));
        let Some(method) = ArrayFunction::named(name, true, call.arguments.len()) else {
            let error = match name {
                _ if ArrayFunction::REARRANGING.contains(&name) && !is_sized => {
                    errors::array_method_needs_size(at, name)
                }
                "push" => return self.push(array, at, call),
                "slice" if call.arguments.is_empty() => return self.copy_of(array, false, call.span),
                "slice" => return self.slice(array, call),
                "concat" => return self.concat(array, call),
                "flat" if call.arguments.is_empty() => return self.flattened(array, call.span),
                "flat" => errors::wrong_argument_count(call.span, name, 0, 0, call.arguments.len()),
                "flatMap" => {
                    let lists = self.array_method(array, "map", at, call);
                    return self.flattened(lists, call.span);
                }
                _ => errors::array_lacks_method(at, name, self.nearest(name, ArrayFunction::method_names())),
            };
            return self.refuse(error);
        };
        let callback = call.arguments.first().and_then(|argument| FunctionSyntax::expression(&argument.expr));
        let sorts = matches!(name, "sort" | "toSorted");
        let before_array = if method.takes == Takes::Reducer { 3 } else { 2 };
        let error = match () {
            _ if method.sized_arrays > 0 && !is_sized => errors::array_method_needs_size(at, name),
            _ if callback.is_some_and(|callback| callback.parameters.len() > before_array) && !is_sized => {
                errors::unsized_array_to_callback(at, name)
            }
            _ if sorts && element.absence().undefined => errors::sort_of_optionals(at),
            _ if name == "sort" && self.is_mentioned_in(&array, call.arguments) => {
                errors::comparison_reads_its_array(at)
            }
            _ if method.takes == Takes::Value
                && *element == U32
                && let [ast::ExprOrSpread { spread: None, expr }] = call.arguments =>
            {
                let value = self.value(expr, Hint::None);
                let value = self.as_flags(value, U32);
                return self.call_prelude(method, Inputs::ready([array, value]), call);
            }
            _ if method.takes == Takes::Value && !matches!(element, Ty::Scalar(_) | Ty::Plain(_) | Ty::Key(_)) => {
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

    /// Whether `arguments` name the variable or the global that `array` lies in.
    fn is_mentioned_in(&self, array: &Typed<'a>, arguments: &[ast::ExprOrSpread]) -> bool {
        let Some(span) = arguments.first().map(|argument| argument.expr.at()) else { return false };
        let locals = self.program.locals(span);
        match self.storage(array.node) {
            (Storage::Var(var), true) => locals.mentioned_in(span).any(|local| local.span == self.out.vars[var].span),
            (Storage::Global(id), true) => {
                locals.free.iter().any(|free| span.contains(free.span.start) && *free.name == self.out.globals[id].name)
            }
            _ => false,
        }
    }

    fn slice(&mut self, array: Typed<'a>, call: CallSyntax<'a>) -> Typed<'a> {
        self.sequence(|checker| {
            let (array, count) = (checker.keep_object(&array), checker.spread_length(array.ty).unwrap_or(0) as f64);
            let mut bounds = [0., count];
            for (index, argument) in call.arguments.iter().enumerate() {
                let bound = checker.value(&argument.expr, Hint::None);
                match bound.number().filter(|_| bound.ty.is_number() && index < 2).map(f64::trunc) {
                    Some(value) => bounds[index] = if value < 0. { value + count } else { value }.clamp(0., count),
                    None if bound.ty.is_error() => return bound,
                    None => return checker.refuse(errors::slice_is_not_constant(bound.span)),
                }
            }
            let indices = bounds[0] as usize..(bounds[1] as usize).min(bounds[0] as usize + limits::LIST_ELEMENTS + 1);
            checker.spend(indices.len(), Cost::Node);
            let element = |index| {
                let part = checker.element_of(&array, index, call.span);
                checker.read(part)
            };
            let parts = indices.map(element).collect();
            checker.list_of(parts, None, false, call.span)
        })
    }

    fn concat(&mut self, array: Typed<'a>, call: CallSyntax<'a>) -> Typed<'a> {
        self.sequence(|checker| {
            // JavaScript reads the elements only once every argument has run.
            let mut operands = vec![checker.keep_object(&array)];
            let mut inputs = Inputs::written(call.arguments);
            while let Some(input) = checker.take_input(&mut inputs) {
                let operand = checker.input_value(input, Hint::None);
                operands.push(checker.keep_object(&operand));
            }
            checker.joined(operands, call.span)
        })
    }

    fn flattened(&mut self, lists: Typed<'a>, span: Span) -> Typed<'a> {
        let elements = self.elements_of(lists);
        self.joined(elements, span)
    }

    /// The list of the elements of those `operands` that are lists, and of the others themselves.
    fn joined(&mut self, operands: Vec<Typed<'a>>, span: Span) -> Typed<'a> {
        let mut parts = Vec::new();
        for operand in operands {
            match self.out.types.list_length(operand.ty) {
                _ if parts.len() > limits::LIST_ELEMENTS => break,
                Some(_) => parts.extend(self.elements_of(operand)),
                None => parts.push(self.read(operand)),
            }
        }
        self.list_of(parts, None, false, span)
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
            let array = self.as_array(array);
            match array.ty {
                Ty::Array(_, Length::Fixed(_)) => arrays.push(array),
                Ty::Error => return Some(array),
                ty => return Some(self.refuse(errors::fold_needs_sized_array(array.span, name, &self.show(ty)))),
            }
        }
        Some(self.call_prelude(fold, inputs.after(arrays), call))
    }

    fn call_prelude(&mut self, called: &ArrayFunction, inputs: Inputs<'a>, call: CallSyntax<'a>) -> Typed<'a> {
        let Some(function) = self.built_in_function(BuiltIn::Prelude, called.prelude) else {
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
        self.call_site(CallSite { last_type_argument, ..CallSite::new(function, call.span) }, inputs)
    }

    pub fn built_in_function(&mut self, file: BuiltIn, name: &str) -> Option<FunctionId> {
        let item = self.program.hidden.iter().find(|hidden| hidden.file == file)?.item(&name.into())?;
        match self.item_value(item, Span::default()) {
            Symbol::Function(Callable::Declared(function), _) => Some(function),
            _ => None,
        }
    }

    /// `Array.from({ length: n }, f)`, `Array.from(xs, f)` or `Array.from(xs)`.
    pub fn array_from(&mut self, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let Some((ast::ExprOrSpread { spread: None, expr: source }, rest)) = call.arguments.split_first() else {
            return self.refuse(errors::bad_array_from(call.span));
        };
        if let Some([("length", length)]) = syntax::plain_entries(source).as_deref() {
            let (Some(length), Some(function)) =
                (self.constant_length(length), self.built_in_function(BuiltIn::Prelude, "array_from"))
            else {
                return Typed::error(call.span);
            };
            if rest.is_empty() || !self.no_type_arguments(call) {
                return self.refuse(errors::bad_array_from(call.span));
            }
            let site = CallSite { last_type_argument: Some(Ty::Count(length)), ..CallSite::new(function, call.span) };
            return self.call_site(site, Inputs::written(rest));
        }
        let array = self.value(source, hint);
        match self.as_array(array) {
            array @ Typed { ty: Ty::Array(..), .. } => self.array_method(
                array,
                if rest.is_empty() { "slice" } else { "map" },
                call.span,
                CallSyntax { arguments: rest, ..call },
            ),
            Typed { ty: Ty::Error, .. } => Typed::error(call.span),
            _ => self.refuse(errors::bad_array_from(call.span)),
        }
    }

    fn constant_length(&mut self, expr: &'a Expr) -> Option<Length> {
        let count = self.value(expr, Hint::None);
        let whole = count.number().filter(|value| *value >= 1. && Scalar::I32.holds(*value) && count.ty.is_number());
        if whole.is_none() && !count.ty.is_error() {
            self.report(errors::length_is_not_constant(count.span));
        }
        whole.map(|count| Length::Fixed(count as u32))
    }

    /// The call, if `expr` is `new Array(n)` or `Array(n)`.
    pub fn new_array(&mut self, expr: &'a Expr) -> Option<CallSyntax<'a>> {
        let (call, callee) = CallSyntax::of(syntax::unparenthesized(expr))?;
        matches!(
            (callee?.is_ident().then(|| self.path(callee?))?, call.arguments),
            (Some(Symbol::Library(Library::Array)), [_])
        )
        .then_some(call)
    }

    /// `new Array(n).fill(value)`
    pub fn filled_array(&mut self, made: CallSyntax<'a>, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let (Some(length), Some(argument)) =
            (self.constant_length(&made.arguments[0].expr), self.only_argument("fill", call))
        else {
            return Typed::error(call.span);
        };
        let written = made.type_arguments.and_then(|list| list.params.first()).map(|element| self.part_type(element));
        let element =
            written.or(hint.ty().and_then(|ty| if let Ty::Array(element, _) = ty { Some(*element) } else { None }));
        let value = self.value(argument, element.map_or(Hint::None, Hint::Type));
        let element = element.unwrap_or_else(|| self.kept_type(&value, Site(made.span, 0)));
        let (element, value) = (self.require_value(element, value.span), self.coerce(value, element));
        let ty = self.require_value(self.out.types.array(element, length), call.span);
        self.filled(ty, value, call.span)
    }
}
