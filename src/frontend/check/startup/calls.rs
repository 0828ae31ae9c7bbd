//! Functions, and the calls that run them. A function's callers share its parameters and its result.

use super::expressions::erased;
use super::heap::{Key, Slot, Thing, Things};
use super::{Context, Startup};
use crate::frontend::check::items::decorators::QUALIFIERS;
use crate::frontend::check::types::annotation::applied;
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, Body, CallSyntax, FunctionSyntax, Parameter, Pattern};
use crate::source::Span;
use std::rc::Rc;
use swc_ecma_ast::{self as ast, Expr};

#[derive(Clone)]
pub struct Code<'a> {
    syntax: Rc<FunctionSyntax<'a>>,
    context: Context<'a>,
}

#[derive(Default)]
pub struct Arguments<'a> {
    /// Those before any spread, each with its expression if it is written.
    listed: Vec<(Things<'a>, Option<&'a Expr>)>,
    /// What any later one may be.
    rest: Things<'a>,
}

impl<'a> Arguments<'a> {
    pub fn listed(values: impl IntoIterator<Item = Things<'a>>) -> Self {
        Self { listed: values.into_iter().map(|value| (value, None)).collect(), rest: Things::default() }
    }

    /// Any number of arguments, each of which may be `value`.
    pub fn each(value: Things<'a>) -> Self {
        Self { listed: Vec::new(), rest: value }
    }

    pub fn at(&self, index: usize) -> &Things<'a> {
        self.listed.get(index).map_or(&self.rest, |(value, _)| value)
    }

    pub fn has(&self, index: usize) -> bool {
        index < self.listed.len()
    }

    /// What those from `index` on may be.
    pub fn starting_at(&self, index: usize) -> Things<'a> {
        self.listed.iter().skip(index).flat_map(|(value, _)| value).chain(&self.rest).copied().collect()
    }

    pub fn all(&self) -> Things<'a> {
        self.starting_at(0)
    }

    pub fn without_first(&self) -> Self {
        Self { listed: self.listed.iter().skip(1).cloned().collect(), rest: self.rest.clone() }
    }
}

impl<'a> Startup<'_, 'a> {
    /// Makes a function, which is a method of `home` if there is one.
    pub fn function(&mut self, syntax: Rc<FunctionSyntax<'a>>, home: Option<Thing<'a>>) -> Things<'a> {
        let function = Thing::Function(syntax.span);
        let context = match syntax.is_arrow {
            true => Context { function: syntax.span, ..self.context },
            false => Context { function: syntax.span, this: Some(function), home, ..self.context },
        };
        self.functions.entry(syntax.span).or_insert(Code { syntax, context });
        function.into()
    }

    pub fn run(&mut self, function: Span, this: &Things<'a>, arguments: &Arguments<'a>) -> Things<'a> {
        let Code { syntax, context } = self.functions[&function].clone();
        if !self.pay(1 + syntax.parameters.len()) {
            return Things::default();
        }
        self.add(Slot::This(Thing::Function(function)), this);
        for (parameter, (_, written)) in syntax.parameters.iter().zip(&arguments.listed) {
            if let Some(target) = written.filter(|_| self.is_reference(parameter, context)) {
                self.assign(target, &Things::default(), target.at());
            }
        }
        // What the arguments hold waits in a slot, so that a recursive call walks nothing again.
        for (index, parameter) in syntax.parameters.iter().enumerate() {
            let given = if parameter.is_rest {
                self.list(parameter.span, &arguments.starting_at(index))
            } else {
                arguments.at(index).clone()
            };
            self.add(Slot::Local(parameter.span), &given);
        }
        if self.walked.insert(Slot::Result(function)) {
            self.within(context, |startup| startup.body(&syntax));
        }
        let result = self.get(Slot::Result(function));
        if syntax.suspends { self.list(function, &result) } else { result }
    }

    fn is_reference(&self, parameter: &Parameter<'a>, context: Context<'a>) -> bool {
        let decorators = self.program.decorators_in(parameter.lead).iter().filter_map(syntax::decorator_parts);
        let is_built_in = |name: &str| self.program.lookup(context.scope, &name.into(), Space::Type).is_none();
        decorators.into_iter().any(|(name, _)| QUALIFIERS.contains(&name))
            || parameter.ty.and_then(applied).is_some_and(|(name, _)| QUALIFIERS.contains(&name) && is_built_in(name))
    }

    fn body(&mut self, syntax: &FunctionSyntax<'a>) {
        for parameter in &syntax.parameters {
            let mut value = self.get(Slot::Local(parameter.span));
            value.extend(parameter.default.into_iter().flat_map(|default| self.expr(default)));
            match parameter.pattern {
                Pattern::Name(name) => self.assign_name(name, &value, parameter.span),
                Pattern::Other(pattern) => self.pattern(pattern, &value),
            }
            if let (Some(_), Some(name)) = (parameter.property, parameter.name()) {
                self.write(&self.this(), &Key::Named(name.sym.clone()), &value, parameter.span);
            }
        }
        match syntax.body {
            Body::Missing => {}
            Body::Block(block) => self.statements(&block.stmts),
            Body::Expression(expr) => {
                let value = self.expr(expr);
                self.add(Slot::Result(syntax.span), &value);
            }
        }
    }

    pub fn arguments(&mut self, written: impl IntoIterator<Item = &'a ast::ExprOrSpread>) -> Arguments<'a> {
        let (mut arguments, mut has_spread) = (Arguments::default(), false);
        for argument in written {
            let value = self.expr(&argument.expr);
            has_spread |= argument.spread.is_some();
            match argument.spread {
                Some(_) => arguments.rest.extend(self.elements(&value)),
                None if has_spread => arguments.rest.extend(value),
                None => arguments.listed.push((value, Some(&argument.expr))),
            }
        }
        arguments
    }

    /// A call or a `new`. Any other expression gives nothing.
    pub fn invocation(&mut self, expr: &'a Expr) -> Things<'a> {
        let Some((call, callee)) = CallSyntax::of(expr) else { return Things::default() };
        let arguments = self.arguments(call.arguments);
        match callee {
            Some(callee) if expr.is_new() => {
                let classes = self.expr(callee);
                self.construct(&classes, &Thing::Object(call.span).into(), &arguments, call.span)
            }
            Some(callee) => self.call(callee, &arguments, call.span),
            None if expr.as_call().is_some_and(|call| call.callee.is_import()) => Thing::Foreign.into(),
            None => self.construct_base(&arguments, call.span),
        }
    }

    pub fn call(&mut self, callee: &'a Expr, arguments: &Arguments<'a>, at: Span) -> Things<'a> {
        let callee = erased(callee);
        let Some((member, _)) = syntax::member_access(callee) else {
            let (functions, this) =
                (self.expr(callee), if callee.is_super_prop() { self.this() } else { Things::default() });
            return self.invoke(&functions, &this, arguments, at);
        };
        let (this, methods) = self.member(member);
        let mut result = self.invoke(&methods, &this, arguments, at);
        let name = match &member.prop {
            ast::MemberProp::Computed(key) => syntax::string_literal(&key.expr),
            other => other.as_ident().map(|name| name.sym.clone()),
        };
        if let Some(name) = name {
            let key = Key::Named(name.clone());
            let is_inherited = |owner: &Thing<'a>| match *owner {
                Thing::Part(_, ty) => !self.checked.types.has_named_fields(ty),
                Thing::Object(_) | Thing::Function(_) => !self.has(*owner, &key),
                _ => false,
            };
            let receivers: Things = this.iter().copied().filter(is_inherited).collect();
            if !receivers.is_empty() {
                result.extend(self.platform_method(&receivers, &name, arguments, at));
            }
        }
        result
    }

    /// Calls each of `callees` that can be called.
    pub fn invoke(
        &mut self,
        callees: &Things<'a>,
        this: &Things<'a>,
        arguments: &Arguments<'a>,
        at: Span,
    ) -> Things<'a> {
        let results = callees.iter().flat_map(|&callee| match callee {
            Thing::Function(function) => self.run(function, this, arguments),
            Thing::Platform(name) => self.platform_function(name, arguments, at),
            Thing::Foreign => self.foreign_function(arguments, at),
            _ => Things::default(),
        });
        results.collect()
    }

    /// Calls the program's own functions among `callees`.
    pub fn call_back(&mut self, callees: &Things<'a>, this: &Things<'a>, arguments: &Arguments<'a>) -> Things<'a> {
        let results = callees.iter().flat_map(|&callee| match callee {
            Thing::Function(function) => self.run(function, this, arguments),
            _ => Things::default(),
        });
        results.collect()
    }
}
