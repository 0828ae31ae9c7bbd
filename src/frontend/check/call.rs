//! Finds what a call calls, and calls a declared function.

use super::arguments::{Evaluated, Input};
use super::expr::{Access, Typed};
use super::function::{Header, ParameterType};
use super::generics::placeholders;
use super::instance::{Key, This};
use super::literal::Hint;
use super::lookout::Among;
use super::scope::Symbol;
use super::{Argument, Call, Checker, Meaning, Receiver, VarKind};
use crate::Few;
use crate::diagnostic::Code;
use crate::frontend::builtins::Builtin;
use crate::frontend::effects::{CallEvent, Event, Root};
use crate::frontend::ids::{FunctionId, InstanceId};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, CallSyntax, TypeArguments};
use crate::frontend::types::{Absence, Callable, Signature, Ty};
use crate::source::Span;
use crate::{limits, passes};
use swc_ecma_ast::{self as ast, Expr};

/// `1 argument`, `2 arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A call whose callee is known.
pub struct Site<'a> {
    pub function: FunctionId,
    pub this: This,
    /// The object that is `this`, and the length of the trace once it was found.
    pub object: Option<Evaluated<'a>>,
    pub receiver: Receiver,
    pub through: Option<&'a Signature<'a>>,
    pub type_arguments: TypeArguments<'a>,
    /// The last type argument, where the others are to be inferred.
    pub last_type_argument: Option<Ty<'a>>,
    /// The parameters that an override leaves out. Their arguments are evaluated and dropped.
    pub dropped: Vec<ParameterType<'a>>,
    pub span: Span,
}

impl Site<'_> {
    pub fn new(function: FunctionId, span: Span) -> Self {
        Self {
            function,
            this: This::None,
            object: None,
            receiver: Receiver::None,
            through: None,
            type_arguments: None,
            last_type_argument: None,
            dropped: Vec::new(),
            span,
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// `expr` is the call, and `callee` what it calls unless that is `super` or `import`.
    pub(super) fn call(
        &mut self,
        expr: &'a Expr,
        call: CallSyntax<'a>,
        callee: Option<&'a Expr>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let span = call.span;
        let callee = match (expr, callee) {
            (Expr::New(_), Some(class)) => return self.new_object(class, call, hint),
            (Expr::OptChain(ast::OptChainExpr { optional: true, .. }), _) => {
                return self.fail(
                    Code::BadFunction,
                    span,
                    "a function is never absent",
                    "call it with plain parentheses",
                );
            }
            (_, Some(callee)) => syntax::unparenthesized(callee),
            (Expr::Call(ast::CallExpr { callee: ast::Callee::Super(_), .. }), _) => return self.super_call(call),
            _ => {
                return self.fail(
                    Code::BadImport,
                    span,
                    "a shader imports only with `import` declarations",
                    "write `import { name } from \"./file\"` at the top",
                );
            }
        };
        if let Expr::Ident(name) = callee {
            return self.call_name(name, call, hint);
        }
        if let Expr::SuperProp(member) = callee {
            return self.super_method(member, call);
        }
        if let Some(symbol) = self.path(callee) {
            let name = self.quote(callee.at()).unwrap_or("this");
            return self.call_symbol(symbol, name, callee.at(), call, hint);
        }
        if let Some((member, optional)) = syntax::member_access(callee) {
            return self.method(member, optional, call, hint);
        }
        match syntax::FunctionSyntax::expression(callee) {
            Some(function) => {
                let callable = self.closure("block", callee.at(), function, None);
                self.call_callable(callable, None, call, hint)
            }
            None if self.operand(callee, Hint::None).ty.is_error() => Typed::error(span),
            None => self.fail(
                Code::BadFunction,
                callee.at(),
                "the function to call must be known when compiling",
                "call it by its name, in an `if` if there is a choice",
            ),
        }
    }

    fn call_name(&mut self, name: &'a ast::Ident, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let (text, at) = (name.sym.as_str(), name.at());
        let numeric = Ty::numeric(text);
        self.look(at, Among::Scope(Space::Value));
        // A top-level function does not hide a constructor.
        let is_constructor = text == "array" || numeric.is_some() && text != "bool";
        let is_hidden =
            |found: Option<Symbol>| found.is_some_and(|symbol| !is_constructor || !matches!(symbol, Symbol::Item(_)));
        if is_hidden(self.find(&name.sym, Space::Value)) {
            let symbol = self.lookup(&name.sym, at).unwrap_or(Symbol::Failed);
            return self.call_symbol(symbol, text, at, call, hint);
        }
        if let Some(ty) = numeric {
            return self.construct(text, ty, call);
        }
        if let Some(folded) = self.fold(text, call) {
            return folded;
        }
        match (text, Builtin::named(text)) {
            (_, Some(forms)) => self.call_builtin(forms, call, hint),
            ("array", _) => self.construct_array(call, hint),
            ("fill", _) => self.fill(call, hint),
            ("structuredClone", _) => self.structured_clone(call, hint),
            ("require", _) => self.fail(
                Code::BadImport,
                call.span,
                "a shader imports only with `import` declarations",
                "write `import { name } from \"./file\"` at the top",
            ),
            ("discard", _) => self.name(name, super::expr::Usage::Read, hint),
            ("uniform" | "storage" | "vertex" | "fragment" | "compute", _) => self.fail(
                Code::TopLevel,
                call.span,
                format!("`{text}(...)` is the whole initializer of a top-level `const`"),
                "move it there",
            ),
            _ => {
                self.unknown(Code::UnknownFunction, &name.sym, at);
                self.check_stray_arguments(call);
                Typed::error(call.span)
            }
        }
    }

    /// Finds the mistakes in the arguments of a call that failed, since they do not follow from it.
    pub(super) fn check_stray_arguments(&mut self, call: CallSyntax<'a>) {
        for argument in
            call.arguments.iter().filter(|argument| syntax::FunctionSyntax::expression(&argument.expr).is_none())
        {
            let unassigned = std::mem::take(&mut self.frame.flow.unassigned);
            self.operand(&argument.expr, Hint::Type(Ty::Error));
            // It may have been meant for an `@out` parameter.
            let named = argument.expr.as_ident().map(|name| &name.sym);
            self.frame.flow.unassigned =
                unassigned.into_iter().filter(|var| Some(&self.out.vars[*var].name) != named).collect();
        }
    }

    fn call_symbol(
        &mut self,
        symbol: Symbol<'a>,
        name: &str,
        at: Span,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        match symbol {
            Symbol::Function(callable, through) => self.call_callable(callable, through, call, hint),
            Symbol::Class(_) => {
                self.fail(Code::BadMember, at, format!("`{name}` is a class"), format!("write `new {name}(...)`"))
            }
            Symbol::Mixin(_) => self.fail(
                Code::BadMixin,
                at,
                format!("`{name}` is a mixin, which makes a class"),
                "apply it after `extends`",
            ),
            Symbol::Failed | Symbol::Pending(_) | Symbol::Entry(_) => {
                self.symbol(symbol, name, at, super::expr::Usage::Read, hint)
            }
            Symbol::Var(var) if self.out.vars[var].ty.is_error() => Typed::error(at),
            _ => {
                let help = if Builtin::named(name).is_some() {
                    "it hides the builtin of that name; rename it"
                } else {
                    "only a function can be called"
                };
                self.fail(Code::UnknownFunction, at, format!("`{name}` is not a function"), help)
            }
        }
    }

    pub(super) fn call_callable(
        &mut self,
        callable: Callable,
        through: Option<&'a Signature<'a>>,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let inputs = self.inputs(call.arguments);
        match callable {
            Callable::Declared(function) => self.call_site(
                Site { through, type_arguments: call.type_arguments, ..Site::new(function, call.span) },
                inputs,
            ),
            Callable::Builtin(name) => {
                let Some(forms) = Builtin::named(name) else { return Typed::error(call.span) };
                let Some(signature) = through else {
                    return self.builtin(forms, inputs, call.type_arguments, call.span, hint);
                };
                let Some(arguments) = self.evaluate_through(name, signature, inputs, call.span) else {
                    return Typed::error(call.span);
                };
                let count = if forms[0].is_variadic() { usize::MAX } else { forms[0].parameters.len() };
                let inputs = arguments
                    .into_iter()
                    .take(count)
                    .map(|(typed, _)| Input::Ready(Typed { constant: None, ..typed }))
                    .collect();
                let typed = self.builtin(&forms[..1], inputs, None, call.span, hint);
                self.check_result(typed, signature)
            }
        }
    }

    /// A builtin gives its own type, whatever the function type that it is called through says.
    fn check_result(&mut self, typed: Typed<'a>, signature: &Signature<'a>) -> Typed<'a> {
        let fits = signature.result == Ty::Void || self.check_conversion(&typed, signature.result);
        if fits { typed } else { Typed::error(typed.span) }
    }

    fn evaluate_through(
        &mut self,
        name: &str,
        signature: &'a Signature<'a>,
        inputs: Vec<Input<'a>>,
        span: Span,
    ) -> Option<Vec<Evaluated<'a>>> {
        if !self.check_count(name, &inputs, signature.required, signature.parameters.len(), span) {
            return None;
        }
        let plain = |ty: &Ty<'a>| ParameterType::plain(*ty);
        let header = std::rc::Rc::new(Header {
            scope: self.frame.scope,
            parameters: signature.parameters.iter().map(plain).collect(),
        });
        self.evaluate(inputs, &|_, _| Some(header.clone()), &mut Vec::new())
    }

    pub(super) fn call_site(&mut self, site: Site<'a>, inputs: Vec<Input<'a>>) -> Typed<'a> {
        let span = site.span;
        match self.site_arguments(&site, inputs) {
            Some((bound, arguments)) => self.invoke(site, bound, arguments),
            None => Typed::error(span),
        }
    }

    fn site_arguments(
        &mut self,
        site: &Site<'a>,
        mut inputs: Vec<Input<'a>>,
    ) -> Option<(Vec<Ty<'a>>, Vec<Evaluated<'a>>)> {
        let (function, span) = (site.function, site.span);
        let (syntax, scope) = (self.functions[function].syntax.clone(), self.functions[function].scope);
        let name = self.functions[function].name.clone();
        if let Some(signature) = site.through {
            let mut arguments = self.evaluate_through(&name, signature, inputs, span)?;
            arguments.truncate(syntax.parameters.len());
            let given: Vec<_> = arguments.iter().map(|(typed, _)| typed.ty).collect();
            let bound = self.infer_from_types(function, &given, span)?;
            let header = self.header(function, &bound);
            let arguments = arguments
                .into_iter()
                .zip(&header.parameters)
                .map(|((typed, mark), parameter)| (self.pass(typed, *parameter), mark));
            return Some((bound, arguments.collect()));
        }
        if syntax
            .parameters
            .iter()
            .any(|parameter| matches!(parameter.pattern, syntax::Pattern::Other(ast::Pat::Rest(_))))
        {
            // The declaration's mistake is the only one.
            self.header(function, &placeholders(syntax.type_parameters));
            return None;
        }
        if !self.check_count(&name, &inputs, syntax.required(), syntax.parameters.len() + site.dropped.len(), span) {
            if let (Some(error), false) = (self.frame.instance.report.0.last_mut(), span.is_built_in()) {
                error.label(self.functions[function].span, "declared here");
            }
            return None;
        }
        let declared = syntax.type_parameters;
        let mut bound = match site.type_arguments {
            Some(_) => self.type_arguments(declared, site.type_arguments, scope, span)?,
            None => placeholders(declared),
        };
        if let (Some(last), Some(given)) = (bound.last_mut(), site.last_type_argument) {
            *last = given;
        }
        self.bind_static_this(site, &mut bound);
        let surplus = inputs.split_off(inputs.len().min(syntax.parameters.len()));
        let arguments = self.evaluate(inputs, &|checker, bound| Some(checker.header(function, bound)), &mut bound)?;
        for (input, parameter) in surplus.into_iter().zip(&site.dropped) {
            let typed = self.argument(input, *parameter);
            self.pass(typed, *parameter);
        }
        let was_open = bound.iter().any(|ty| matches!(ty, Ty::Parameter(_)));
        if !self.settle(declared, &mut bound, scope, span) {
            return None;
        }
        let header = self.header(function, &bound);
        // Whatever is still untyped is refused here, since no function type gives it a type.
        if header.parameters.iter().any(|parameter| parameter.ty.is_none()) {
            self.annotated(function, &header, &[]);
            return None;
        }
        let passed = |((typed, mark), parameter): (Evaluated<'a>, &ParameterType<'a>)| {
            (if was_open { self.pass(typed, *parameter) } else { typed }, mark)
        };
        Some((bound, arguments.into_iter().zip(&header.parameters).map(passed).collect()))
    }

    /// Fills in what the call leaves out, instantiates the callee, and notes what the call does.
    pub(super) fn invoke(&mut self, site: Site<'a>, bound: Vec<Ty<'a>>, written: Vec<Evaluated<'a>>) -> Typed<'a> {
        let Site { function, this, span, .. } = site;
        let header = self.header(function, &bound);
        let first = usize::from(site.object.is_some());
        let mut passed: Few<_> = site
            .object
            .into_iter()
            .chain(written)
            .enumerate()
            .map(|(index, (typed, mark))| (Argument::Written(index), typed, mark))
            .collect();
        for (index, parameter) in header.parameters.iter().enumerate() {
            let at = first + index;
            if passed.get(at).is_none_or(|(_, typed, _)| parameter.takes_default(typed.ty)) {
                let earlier: Vec<_> = passed[..at].iter().map(|(_, typed, _)| typed.clone()).collect();
                let (argument, typed) = self.omitted(function, this, &header, index, &earlier, span);
                match passed.get_mut(at) {
                    Some(undefined) => *undefined = (argument, typed, self.mark()),
                    None => passed.push((argument, typed, self.mark())),
                }
            }
        }
        let given: Few<_> = passed[first..].iter().map(|(_, typed, _)| typed.ty).collect();
        let is_kernel = self.refuse_kernel(function, &header, span);
        let kinds: Few<_> = std::iter::repeat_n(VarKind::This, first)
            .chain(header.parameters.iter().map(|parameter| parameter.kind))
            .collect();
        for ((_, typed, _), kind) in passed.iter().zip(&kinds) {
            if let (VarKind::Out, Access::Variable, Some(Root::Var(id))) =
                (kind, &typed.access, typed.place.as_ref().map(|place| place.root))
            {
                self.frame.flow.unassigned.retain(|var| *var != id);
            }
        }
        let needs_all = |(ty, parameter): (&Ty, &ParameterType)| {
            ty.is_error() && parameter.ty.is_none_or(|ty| matches!(ty, Ty::Signature(_) | Ty::Array(..)))
        };
        if is_kernel || given.iter().zip(&header.parameters).any(needs_all) {
            return Typed::error(span);
        }
        let parameters = self.annotated(function, &header, &given);
        let key = Key {
            function,
            this,
            type_arguments: bound,
            parameters,
            result: site.through.map(|signature| signature.result),
        };
        let Some(callee) = self.instantiate(key, span) else { return Typed::error(span) };
        self.note_call(callee, span, false);
        if let Some(signature) = site.through {
            self.check_result_through(callee, signature);
        }

        let receiver = passed.first().filter(|_| first == 1).map(|(_, typed, _)| typed.clone());
        let mut routes = Few::new();
        for ((argument, typed, mark), kind) in
            passed.into_iter().zip(kinds).rev().filter(|((_, typed, _), _)| !matches!(typed.ty, Ty::Function(_)))
        {
            let is_reference = matches!(kind, VarKind::Inout | VarKind::Out);
            let mut place = typed.place.clone().filter(|_| is_reference || typed.ty.is_object());
            match (&mut place, typed.container) {
                (Some(place), Some(container)) if is_reference => self.hold(place, container),
                (Some(place), _) if !is_reference && !matches!(argument, Argument::Default { .. }) => {
                    self.hold(place, (typed.span, place.path.len(), mark))
                }
                _ => {}
            }
            routes.push((argument, place.map(|place| (place, typed.span)), is_reference.then_some(typed)));
        }
        routes.reverse();
        let number = self.frame.next_number();
        let (result, returns_this) = (self.out.instances[callee].result, self.out.instances[callee].returns_this);
        let place = result.filter(|ty| ty.is_object()).map(|_| Root::Temporary(number));
        let fixed_receiver = receiver.as_ref().and_then(|receiver| self.why_fixed(receiver, span));
        let arguments: Vec<_> = routes.iter().map(|(_, place, _)| place.clone()).collect();
        let chained = arguments.first().cloned().flatten().map(|(place, _)| place);
        self.emit(Event::Call(Box::new(CallEvent {
            site: number,
            span,
            callee,
            arguments,
            result: place,
            fixed_receiver,
        })));
        self.absorb_effects(callee);
        for target in routes.iter().filter_map(|(.., reference)| reference.as_ref()) {
            self.note_write(target, None);
            let place = target.place.as_ref();
            self.frame.flow.narrowed.retain(|(known, _)| place.is_none_or(|place| !place.may_contain(known)));
        }

        let arguments = routes.into_iter().map(|(argument, ..)| argument).collect();
        let meaning = Meaning::Call(Box::new(Call { site: number, callee, receiver: site.receiver, arguments }));
        let typed = match (receiver, result) {
            (Some(receiver), _) if returns_this => {
                Typed { place: chained, access: Access::Returned, ..Typed::new(receiver.ty, span) }
            }
            (_, Some(ty)) => Typed { place: place.map(Into::into), ..Typed::new(ty, span) },
            (_, None) if self.declaration_depth > 0 => self.fail(
                Code::TooEarly,
                span,
                "this function's result is needed to infer that same result",
                "write its result type",
            ),
            // The recursion pass reports this.
            (_, None) => Typed::error(span),
        };
        let wanted = site
            .through
            .map(|signature| signature.result)
            .filter(|wanted| *wanted == Ty::Void || self.converts(typed.ty, *wanted));
        Typed {
            meaning,
            ty: wanted.filter(|wanted| !super::convert::fits(typed.ty, *wanted)).unwrap_or(typed.ty),
            ..typed
        }
    }

    /// Records an edge of the call graph. A `nominal` one only makes sure its callee is reported on.
    pub(super) fn note_call(&mut self, callee: InstanceId, span: Span, nominal: bool) {
        self.frame.calls.push((callee, passes::Call { span, dropped: nominal || !self.frame.flow.reachable }));
    }

    /// Takes on what `callee` captures, assigns and involves.
    fn absorb_effects(&mut self, callee: InstanceId) {
        let callee = &self.out.instances[callee];
        let (captures, optionals, height) =
            (callee.captures.clone(), callee.assigned_optionals.clone(), callee.height + 1);
        self.involves(callee.traits.of_call());
        if height > limits::CALL_DEPTH && self.frame.instance.height <= limits::CALL_DEPTH && !self.exhausted {
            let span = self.frame.calls.last().map_or(self.frame.requested, |(_, call)| call.span);
            let span = if span.is_built_in() { self.frame.requested } else { span };
            self.lasting_error(Code::Limit, span, format!("calls nest more than {} deep here", limits::CALL_DEPTH));
            self.exhausted = true;
        }
        self.frame.instance.height = self.frame.instance.height.max(height);
        for (var, assigns) in captures {
            self.capture(var, assigns);
            match assigns {
                true if self.out.vars[var].is_name => self.rebind(var),
                true => self.note_assignment(var, None),
                false => {}
            }
        }
        for ty in optionals {
            self.note_part_assignment(ty);
        }
    }

    /// The argument for the parameter at `index`, which the call leaves out. `earlier` are the
    /// arguments before it, after `this` if there is one.
    fn omitted(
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
        self.bytes_checked += (value.at().end - value.at().start) as usize + 512;
        if self.bytes_checked > limits::INSTANCE_BYTES {
            return (
                Argument::Undefined,
                self.fail(Code::Limit, span, "filling in these defaults makes too much code", "pass the arguments"),
            );
        }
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

    pub(super) fn no_type_arguments(&mut self, call: CallSyntax<'a>) -> bool {
        if let Some(written) = call.type_arguments {
            self.error(Code::TypeArguments, written.at(), "this function takes no type arguments").help("remove them");
        }
        call.type_arguments.is_none()
    }

    pub(super) fn only_argument(&mut self, name: &str, call: CallSyntax<'a>) -> Option<&'a Expr> {
        if let [ast::ExprOrSpread { spread: None, expr }] = call.arguments {
            return Some(expr);
        }
        self.error(Code::WrongCount, call.span, format!("`{name}` takes 1 argument"));
        None
    }
}
