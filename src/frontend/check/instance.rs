//! Makes an instance of a function on demand, and checks its body.

use super::flow::Flow;
use super::frame::{Frame, LocalLessons};
use super::function::{Header, Role};
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, VarKind};
use crate::budget::Cost;
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId, InstanceId, StructId};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, Body, Pattern};
use crate::frontend::types::{Absence, Callable, Signature, Ty};
use crate::limits;
use crate::source::Span;

/// What `this` is in an instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum This {
    None,
    Object(StructId),
    /// The class named at the call of a static member.
    Class(ClassId),
    /// The object that a constructor makes.
    New(StructId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    pub function: FunctionId,
    pub this: This,
    pub type_arguments: Vec<Ty<'a>>,
    /// Differs from the header for a function argument, an array's length, and a missing annotation.
    pub parameters: Vec<Ty<'a>>,
    /// The result that a function type asks of a function that writes none.
    pub result: Option<Ty<'a>>,
}

impl<'a> Checker<'a, '_> {
    /// `None` once the program is past a limit.
    pub(super) fn instantiate(&mut self, mut key: Key<'a>, requested: Span) -> Option<InstanceId> {
        let syntax = self.functions[key.function].syntax.clone();
        key.result = key.result.filter(|_| syntax.result.is_none());
        if let Some(&known) = self.instances.get(&key) {
            return Some(known);
        }
        let requested = if requested.is_built_in() { self.frame.requested } else { requested };
        let (name, display) = self.names_of(&key);
        let id = self.out.add_instance(display, syntax.clone());
        // Work on a type grows with its depth.
        self.spend(key.type_arguments.iter().map(|ty| self.out.types.measure(*ty).depth).sum(), Cost::Declaration);
        self.functions[key.function].is_instantiated = true;
        self.decorators.body(syntax.body.span(), true);
        let mut lessons = LocalLessons::default();
        let mut frame = loop {
            if self.is_past_a_limit(key.function, requested) {
                return None;
            }
            self.instances.insert(key.clone(), id);
            let header = self.header(key.function, &key.type_arguments);
            let mut frame = Frame::new(id, self.new_scope(header.scope), syntax.clone());
            (frame.function, frame.requested, frame.lessons) = (Some(key.function), requested, lessons);
            frame.instance.name = name.clone();
            frame.instance.is_authors_name = name == *self.functions[key.function].name;
            // Code has about one expression for each few bytes.
            frame.instance.facts.reserve(((syntax.span.end - syntax.span.start) as usize / 3).min(1024));
            self.enter(frame);
            self.check_function(&key, &header);
            let frame = self.leave();
            if !frame.learnt {
                break frame;
            }
            lessons = frame.lessons;
        };
        for diagnostic in frame.instance.report.0.iter_mut().filter(|diagnostic| diagnostic.span.is_built_in()) {
            (diagnostic.span, diagnostic.fix) = (requested, None);
        }
        self.out.calls[id.node()].uses = frame.uses;
        for (callee, call) in frame.calls {
            self.out.calls.add_edge(id.node(), callee.node(), call);
        }
        if syntax.result.is_none() {
            self.instances.entry(Key { result: frame.instance.result, ..key }).or_insert(id);
        }
        frame.instance.facts.shrink_to_fit();
        self.out.instances[id] = frame.instance;
        Some(id)
    }

    fn is_past_a_limit(&mut self, function: FunctionId, requested: Span) -> bool {
        let span = self.functions[function].syntax.span;
        self.spend((span.end - span.start) as usize, Cost::Glance);
        let open = self.waiting.iter().chain([&self.frame]).filter_map(|frame| frame.function);
        let copies = open.filter(|&open| self.functions[open].syntax.span == span).count();
        let error = match () {
            _ if self.exhausted || !self.spend(1, Cost::Declaration) => return true,
            _ if copies >= limits::NESTED_COPIES => {
                errors::endless_instantiation(requested, &self.functions[function].name)
            }
            _ if self.waiting.len() > 2 * limits::CALL_DEPTH as usize => errors::instantiation_too_deep(requested),
            _ if self.out.instances.len() > limits::INSTANCES => errors::too_many_instances(requested),
            _ => return false,
        };
        self.report_lasting(error);
        self.exhausted = true;
        true
    }

    /// The name in the module, and the name in messages.
    fn names_of(&self, key: &Key<'a>) -> (String, String) {
        let function = &self.functions[key.function];
        let name = function.name.trim_start_matches('#');
        let suffix = |ty: &Ty<'a>| format!("_{}", self.out.types.identifier(*ty));
        let suffix: String = key.type_arguments.iter().filter(|_| !function.span.is_built_in()).map(suffix).collect();
        let (receiver, class) = match key.this {
            This::None if function.span.is_built_in() => {
                return (name.into(), name.split('_').nth(1).unwrap_or(name).into());
            }
            This::None => return ([&function.prefix, name, &suffix].concat(), name.into()),
            This::Object(id) | This::New(id) => (self.out.types.structs[id].emitted.clone(), self.class_of(id)),
            This::Class(class) => (format!("{}{}", function.prefix, self.classes[class].name), Some(class)),
        };
        let (owner, marker, is_reached_by_super) = match function.role {
            Role::Member(owner, marker) => {
                let nearest =
                    class.and_then(|class| self.find_member(class, &function.name, matches!(key.this, This::Class(_))));
                (Some(owner), marker, nearest.is_some_and(|(nearest, _)| nearest != owner))
            }
            Role::Constructor(level, _) => (self.class_of(level), "", matches!(key.this, This::Object(_))),
            _ => (None, "", false),
        };
        let owner = owner.map_or("", |owner| &self.classes[owner].name);
        let route = if is_reached_by_super { format!("super_{owner}_") } else { String::new() };
        let display = if marker.is_empty() && name == "new" {
            format!("new {owner}")
        } else {
            [owner, ".", &function.name].concat()
        };
        ([&receiver, "_", &route, marker, name, &suffix].concat(), display)
    }

    fn check_function(&mut self, key: &Key<'a>, header: &Header<'a>) {
        let (syntax, role) = (self.frame.instance.syntax.clone(), self.functions[key.function].role);
        self.frame.flow = Flow { narrowed: self.functions[key.function].narrowed.clone(), ..Flow::start() };
        // Parameters stand at the depth of the body's own declarations.
        self.frame.depth = 1;
        let this = self.declare_this(key.this, syntax.is_arrow && role == Role::Free);
        let mut arguments = crate::Few::new();
        for ((parameter, declared), &ty) in syntax.parameters.iter().zip(&header.parameters).zip(&key.parameters) {
            arguments.push(self.declare_parameter(parameter, *declared, ty, role));
        }
        self.frame.depth = 0;
        let returns_this = match (key.this, role) {
            (This::Object(id), Role::Member(_, "")) => {
                self.class_of(id).is_some_and(|class| self.returns_receiver(class, &syntax, &mut 64))
            }
            _ => false,
        };
        self.check_this_parameter(key.this);
        let written = syntax.result.filter(|_| !returns_this).map(|written| self.result_annotation(written));
        self.frame.instance.returns_this = returns_this;
        self.frame.instance.result = match (key.this, role) {
            (This::New(id), _) => Some(Ty::Struct(id)),
            (_, Role::Constructor(..) | Role::Member(_, "set_")) => Some(Ty::Void),
            _ if returns_this => Some(Ty::Void),
            _ => written.or(key.result).or(self.frame.lessons.result),
        };
        let id = self.frame.id;
        (self.out.instances[id].result, self.out.instances[id].returns_this) =
            (self.frame.instance.result, returns_this);
        let is_inferred = self.frame.instance.result.is_none() || self.frame.lessons.result.is_some();
        self.frame.absent_result = is_inferred.then(Absence::default);
        if let (Role::Constructor(level, forwards), Some(this)) = (role, this) {
            self.begin_construction(
                this,
                level,
                matches!(key.this, This::New(_)),
                forwards.then(|| arguments.into_vec()),
            );
        }
        match syntax.body {
            Body::Block(block) => self.statements(&block.stmts),
            Body::Expression(expr) => {
                self.detaching(expr.at().start, |checker| checker.exit(Some(expr), expr.at(), true))
            }
            Body::Missing => {}
        }
        self.end_function(self.functions[key.function].span);
        for (closure, signature) in std::mem::take(&mut self.frame.closures) {
            if !self.functions[closure].is_instantiated {
                self.check_alone(closure, This::None, signature);
            }
        }
    }

    /// `this` has the type of its class, so a parameter can say more only of a static member.
    fn check_this_parameter(&mut self, this: This) {
        let Some(written) = self.frame.instance.syntax.this else { return };
        let fits = match this {
            This::Class(_) => true,
            This::Object(id) => {
                let ty = self.annotation(written);
                self.converts(Ty::Struct(id), ty)
            }
            _ => matches!(self.annotation(written), Ty::Void | Ty::Error),
        };
        if !fits {
            self.report(errors::wrong_this_parameter(written.at()));
        }
    }

    fn declare_this(&mut self, this: This, inherits: bool) -> Option<crate::frontend::ids::VarId> {
        let (name, scope, span) = ("this".into(), self.frame.scope, self.frame.instance.syntax.span);
        let (symbol, var) = match this {
            This::None if inherits => return None,
            This::None => (Symbol::Nothing, None),
            This::Class(class) => (Symbol::Class(class), None),
            This::Object(id) | This::New(id) => {
                let var = self.new_var(&"self".into(), span, Ty::Struct(id), VarKind::This);
                self.frame.instance.parameters.extend((this == This::Object(id)).then_some(var));
                self.set(scope, Space::Type, &name, span, Symbol::Type(Ty::Struct(id)));
                (Symbol::Var(var), Some(var))
            }
        };
        self.set(scope, Space::Value, &name, span, symbol);
        var
    }

    fn declare_parameter(
        &mut self,
        parameter: &syntax::Parameter<'a>,
        declared: super::function::ParameterType<'a>,
        ty: Ty<'a>,
        role: Role,
    ) -> Symbol<'a> {
        let symbol = match (ty, declared.ty) {
            (Ty::Function(callable), Some(Ty::Signature(signature))) => Symbol::Function(callable, Some(signature)),
            (Ty::Function(callable), _) => Symbol::Function(callable, None),
            _ => {
                let name = parameter.name().map_or_else(|| "argument".into(), |name| name.sym.clone());
                let id = self.new_var(&name, parameter.span, ty, declared.kind);
                let var = &mut self.out.vars[id];
                (var.frozen, var.is_name) =
                    (declared.frozen, ty.is_object() && declared.kind == VarKind::Parameter && role != Role::Entry);
                self.frame.flow.unassigned.extend((declared.kind == VarKind::Out).then_some(id));
                self.frame.instance.parameters.push(id);
                Symbol::Var(id)
            }
        };
        match (parameter.pattern, symbol) {
            (Pattern::Name(name), _) => self.introduce(Space::Value, name, symbol),
            (Pattern::Other(_), _) if matches!(role, Role::Constructor(_, true)) => {}
            (Pattern::Other(pattern), Symbol::Var(var)) => {
                let source = self.variable(var, parameter.span, super::expr::Usage::Read, Hint::None);
                self.hoist_pattern(pattern);
                self.destructure(pattern, source, VarKind::Let);
            }
            (Pattern::Other(pattern), _) => self.report(errors::function_parameter_destructured(pattern.at())),
        }
        symbol
    }

    /// Checks a function that nothing calls, if its parameters say enough for that.
    pub(super) fn check_alone(
        &mut self,
        function: FunctionId,
        this: This,
        through: Option<&'a Signature<'a>>,
    ) -> Option<InstanceId> {
        let (span, syntax) = (self.functions[function].span, self.functions[function].syntax.clone());
        if let Some(signature) = through {
            let instance = self.instantiate_through(Callable::Declared(function), this, signature, span);
            return instance.inspect(|instance| self.check_result_through(*instance, signature));
        }
        if !syntax.type_parameters.is_empty() {
            return None;
        }
        let header = self.header(function, &[]);
        let is_open = |ty: Ty<'a>| {
            matches!(ty, Ty::Signature(_))
                || matches!(ty, Ty::Array(..)) && self.out.types.measure(ty).holds.unsized_array
        };
        if header.parameters.iter().any(|parameter| parameter.ty.is_some_and(is_open)) {
            self.refuse_kernel(function, &header, span);
            return None;
        }
        let parameters = self.annotated(function, &header, &[]);
        let instance =
            self.instantiate(Key { function, this, type_arguments: Vec::new(), parameters, result: None }, span)?;
        self.note_call(instance, span, true);
        self.check_defaults(function, this, &header);
        Some(instance)
    }

    /// The parameter types of `header`. Those with no annotation are the ones `given`.
    pub(super) fn annotated(&mut self, function: FunctionId, header: &Header<'a>, given: &[Ty<'a>]) -> Vec<Ty<'a>> {
        let syntax = self.functions[function].syntax.clone();
        let each = header.parameters.iter().zip(&syntax.parameters).enumerate();
        each.map(|(index, (declared, written))| match (declared.ty, given.get(index)) {
            (Some(Ty::Signature(_)), Some(&function @ Ty::Function(_))) => function,
            (Some(ty), Some(&actual)) if super::convert::fits(actual, ty) && !actual.is_error() && !ty.is_error() => {
                actual
            }
            (Some(Ty::Signature(_)), _) => Ty::Error,
            (Some(ty), _) | (None, Some(&ty)) => ty,
            (None, None) => {
                let name = written.name().map_or("x", |name| &name.sym);
                self.report_lasting(errors::parameter_without_type(written.span, name));
                Ty::Error
            }
        })
        .collect()
    }

    /// An exported function with an unsized parameter is a kernel function in TypeShade.
    pub(super) fn refuse_kernel(&mut self, function: FunctionId, header: &Header<'a>, used: Span) -> bool {
        let function = &self.functions[function];
        let is_unsized = |parameter: &super::function::ParameterType| {
            matches!(parameter.ty, Some(Ty::Array(_, crate::frontend::types::Length::Runtime)))
        };
        let is_kernel = function.role == Role::Exported && header.parameters.iter().any(is_unsized);
        if is_kernel {
            let span = if self.program.root.span.contains(function.span.start) { function.span } else { used };
            self.report_lasting(errors::kernel_function(span, &function.name));
        }
        is_kernel
    }
}
