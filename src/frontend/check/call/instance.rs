//! Makes an instance of a function on demand, and checks its body.

use super::constructors::FunctionField;
use super::returned_places::ReturnedPlace;
use crate::Few;
use crate::budget::Cost;
use crate::diagnostic::{Diagnostic, Report};
use crate::frontend::builtins::ArrayFunction;
use crate::frontend::check::Checker;
use crate::frontend::check::body::flow::Flow;
use crate::frontend::check::body::returns::InferredResult;
use crate::frontend::check::frame::Frame;
use crate::frontend::check::items::function::{Function, Header, MemberRole, ParameterType, Role};
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId, GlobalId, InstanceId, StructId, VarId};
use crate::frontend::resolve::binding_of;
use crate::frontend::syntax::{self, At, Body, FunctionSyntax, Parameter, Pattern};
use crate::frontend::tree::{CallNode, Effects, Instance, VarKind};
use crate::frontend::types::{Callable, Length, Signature, Ty};
use crate::limits;
use crate::source::Span;
use smallvec::smallvec;
use std::rc::Rc;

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
pub struct InstanceKey<'a> {
    pub function: FunctionId,
    pub this: This,
    pub type_arguments: Vec<Ty<'a>>,
    /// Differs from the header for a function argument, an array's length, and a missing annotation.
    pub parameters: Vec<Ty<'a>>,
    /// The result that a function type asks of a function that writes none.
    pub result: Option<Ty<'a>>,
    /// The parameters that are given arrays of objects in GPU memory, or the arrays of a kernel, each with that memory.
    pub buffers: Vec<(usize, GlobalId)>,
    /// Whether it gives only the indices of the place that it returns.
    pub returns_indices: bool,
    /// Whether a parameter may be an array of a kernel, which can be empty and can grow.
    pub is_in_kernel: bool,
}

impl<'a> InstanceKey<'a> {
    pub fn new(function: FunctionId, this: This, parameters: Vec<Ty<'a>>) -> Self {
        Self {
            function,
            this,
            type_arguments: Vec::new(),
            parameters,
            result: None,
            buffers: Vec::new(),
            returns_indices: false,
            is_in_kernel: false,
        }
    }
}

/// What the checker knows of an instance, beyond what the tree keeps.
pub struct InstanceNotes<'a> {
    pub syntax: Rc<FunctionSyntax<'a>>,
    /// The optional fields and elements that it or its callees assign.
    pub assigned_optionals: Vec<Ty<'a>>,
    /// The function fields that it or its callees call, where they hide a base's member.
    pub late_fields: Vec<FunctionField>,
    /// The longest chain of calls below it.
    pub height: u32,
    /// What taking its parameters apart involves, if any is a pattern.
    pub prologue: Option<Effects>,
    pub returned_place: Option<ReturnedPlace>,
    pub report: Report,
    /// What it calls from code that a constant drops.
    pub dropped_callees: Vec<InstanceId>,
    pub is_in_dropped_code: bool,
    /// An error that counts only if the module needs this instance.
    pub if_emitted: Option<Box<Diagnostic>>,
}

impl<'a> InstanceNotes<'a> {
    pub fn new(syntax: Rc<FunctionSyntax<'a>>) -> Self {
        let (assigned_optionals, late_fields, report) = Default::default();
        Self {
            syntax,
            assigned_optionals,
            late_fields,
            height: 0,
            prologue: None,
            returned_place: None,
            report,
            dropped_callees: Vec::new(),
            is_in_dropped_code: false,
            if_emitted: None,
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// `name` is for messages.
    pub fn add_instance(&mut self, name: String, syntax: Rc<FunctionSyntax<'a>>) -> InstanceId {
        self.out.calls.add_node(CallNode { name, uses: Vec::new() });
        let instance = Instance { span: syntax.span, ..Instance::default() };
        self.notes.push(InstanceNotes::new(syntax));
        self.out.instances.push(instance)
    }

    /// `None` once the program is past a limit.
    pub fn instantiate(&mut self, mut key: InstanceKey<'a>, requested: Span) -> Option<InstanceId> {
        let syntax = self.functions[key.function].syntax.clone();
        key.result = key.result.filter(|_| syntax.result.is_none() && self.functions[key.function].wgsl.is_none());
        key.is_in_kernel =
            self.kernel.is_some() && key.parameters.iter().any(|ty| matches!(ty, Ty::Array(_, Length::Runtime)));
        if let Some(&known) = self.instances.get(&key) {
            return Some(known);
        }
        let requested = if requested.is_built_in() { self.frame.requested } else { requested };
        let (name, display) = self.names_of(&key);
        let id = self.add_instance(display, syntax.clone());
        // Work on a type grows with its depth.
        self.spend(key.type_arguments.iter().map(|ty| self.out.types.measure(*ty).depth).sum(), Cost::Declaration);
        self.functions[key.function].is_instantiated = true;
        self.note_checked(syntax.body.span(), syntax.span);
        let mut frame = self.attempts(id, &key, name, requested)?;
        for diagnostic in frame.notes.report.0.iter_mut().filter(|diagnostic| diagnostic.span.is_built_in()) {
            (diagnostic.span, diagnostic.fix) = (requested, None);
        }
        frame.notes.is_in_dropped_code = self.functions[key.function].is_in_dropped_code;
        if self.program.has_variants && !syntax.span.is_built_in() {
            self.in_scope(frame.scope, |checker| checker.check_names_in(syntax.body.span()));
        }
        if syntax.result.is_none() && !key.returns_indices {
            self.instances.entry(InstanceKey { result: frame.instance.result, ..key }).or_insert(id);
        }
        self.keep_instance(frame);
        Some(id)
    }

    /// Adds what `frame` has made to the program.
    pub fn keep_instance(&mut self, frame: Box<Frame<'a>>) {
        let Frame { id, mut instance, notes, uses, calls, .. } = *frame;
        self.out.calls[id.node()].uses = uses;
        for (callee, call) in calls {
            self.out.calls.add_edge(id.node(), callee.node(), call);
        }
        instance.body.shrink_to_fit();
        (self.out.instances[id], self.notes[id]) = (instance, notes);
    }

    /// Checks the function until an attempt decides nothing new, and gives that attempt.
    fn attempts(
        &mut self,
        id: InstanceId,
        key: &InstanceKey<'a>,
        name: String,
        requested: Span,
    ) -> Option<Box<Frame<'a>>> {
        let Function { enclosing, ref syntax, wgsl, .. } = self.functions[key.function];
        let syntax = syntax.clone();
        // A closure is made anew when the function around it is retried, and starts from what it decided before.
        let memory = enclosing.map(|enclosing| {
            let types = key.type_arguments.iter().chain(&key.parameters).filter(|ty| !matches!(ty, Ty::Function(_)));
            (enclosing, (syntax.span, types.copied().collect::<Vec<_>>()))
        });
        let recalled =
            memory.as_ref().and_then(|(owner, closure)| self.frame_of(*owner).decisions.closures.remove(closure));
        let mut decisions = recalled.unwrap_or_default();
        let mut frame = loop {
            if self.is_past_a_limit(key.function, requested) {
                return None;
            }
            self.instances.entry(key.clone()).or_insert(id);
            let header = self.header(key.function, &key.type_arguments);
            let mut frame = Frame::new(id, self.new_scope(header.scope), syntax.clone());
            (frame.function, frame.requested, frame.decisions) = (Some(key.function), requested, decisions);
            // Code has about one node for each few bytes.
            frame.instance.body.reserve(((syntax.span.end - syntax.span.start) as usize / 3).min(1024));
            frame.instance.is_authors_name = name == *self.functions[key.function].name;
            frame.instance.name = name.clone();
            self.enter(frame);
            self.frame.instance.body.root = self.block_of(syntax.span, |checker| match wgsl {
                Some(wgsl) => checker.wgsl_body(wgsl, key, &header),
                None => checker.check_function(key, &header),
            });
            match self.returned_place() {
                Some(place) if key.returns_indices => self.return_indices(&place),
                place => self.frame.notes.returned_place = place,
            }
            let frame = self.leave();
            if !frame.needs_retry {
                break frame;
            }
            decisions = frame.decisions;
        };
        if let Some((owner, closure)) = memory.filter(|_| !frame.decisions.is_empty()) {
            self.frame_of(owner).decisions.closures.insert(closure, std::mem::take(&mut frame.decisions));
        }
        Some(frame)
    }

    fn is_past_a_limit(&mut self, function: FunctionId, requested: Span) -> bool {
        let span = self.functions[function].syntax.span;
        self.spend((span.end - span.start) as usize, Cost::Step);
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
    fn names_of(&self, key: &InstanceKey<'a>) -> (String, String) {
        let function = &self.functions[key.function];
        let name = function.name.trim_start_matches('#');
        let suffix = |ty: &Ty<'a>| format!("_{}", self.out.types.identifier(*ty));
        let suffix: String = key.type_arguments.iter().filter(|_| !function.span.is_built_in()).map(suffix).collect();
        let (receiver, class) = match key.this {
            This::None if function.span.is_built_in() => {
                let written =
                    ArrayFunction::ALL.iter().find(|known| known.prelude == name).map_or(name, |known| known.name);
                return (name.into(), written.into());
            }
            This::None => return ([&function.prefix, name, &suffix].concat(), name.into()),
            This::Object(id) | This::New(id) => (self.out.types.structs[id].emitted.clone(), self.class_of(id)),
            This::Class(class) => (format!("{}{}", function.prefix, self.classes[class].name), Some(class)),
        };
        let (owner, marker, is_reached_by_super) = match function.role {
            Role::Member(owner, marker) => {
                let nearest =
                    class.and_then(|class| self.find_member(class, &function.name, matches!(key.this, This::Class(_))));
                (Some(owner), marker.prefix(), nearest.is_some_and(|(nearest, _)| nearest != owner))
            }
            Role::Constructor(level, _) => (self.class_of(level), "", matches!(key.this, This::Object(_))),
            _ => (None, "", false),
        };
        let owner = owner.map_or("", |owner| &self.classes[owner].name);
        let by_super = if is_reached_by_super { format!("super_{owner}_") } else { String::new() };
        let display = if matches!(function.role, Role::Constructor(..)) {
            format!("new {owner}")
        } else {
            [owner, ".", &function.name].concat()
        };
        ([&receiver, "_", &by_super, marker, name, &suffix].concat(), display)
    }

    fn check_function(&mut self, key: &InstanceKey<'a>, header: &Header<'a>) {
        let (syntax, role) = (self.frame.notes.syntax.clone(), self.functions[key.function].role);
        self.frame.flow = Flow { narrowed: self.functions[key.function].narrowed.clone(), ..Flow::start() };
        // Parameters stand at the depth of the body's own declarations.
        self.frame.depth = 1;
        let this = self.declare_this(key.this, syntax.is_arrow && role == Role::Free);
        let mut arguments = Few::new();
        let ((), prologue) = self.with_effects(|checker| {
            for (index, (parameter, declared)) in syntax.parameters.iter().zip(&header.parameters).enumerate() {
                let memory = key.buffers.iter().find(|(position, _)| *position == index).map(|(_, memory)| *memory);
                arguments.push(checker.declare_parameter(parameter, *declared, (key.parameters[index], memory), role));
            }
        });
        self.frame.notes.prologue =
            syntax.parameters.iter().any(|parameter| parameter.name().is_none()).then_some(prologue);
        self.frame.depth = 0;
        let returns_this = match (key.this, role) {
            (This::Object(id), Role::Member(_, MemberRole::Method)) => {
                self.class_of(id).is_some_and(|class| self.returns_receiver(class, &syntax, &mut 64))
            }
            _ => false,
        };
        self.check_this_parameter(key.this);
        let written = syntax.result.filter(|_| !returns_this).map(|written| self.result_annotation(written));
        self.frame.instance.returns_this = returns_this;
        self.frame.instance.result = match (key.this, role) {
            (This::New(id), _) => Some(Ty::Struct(id)),
            (_, Role::Constructor(..) | Role::Member(_, MemberRole::Setter)) => Some(Ty::Void),
            _ if returns_this => Some(Ty::Void),
            _ => written.or(key.result),
        };
        let id = self.frame.id;
        (self.out.instances[id].result, self.out.instances[id].returns_this) =
            (self.frame.instance.result, returns_this);
        self.frame.inferred_result = self.frame.instance.result.is_none().then(InferredResult::default);
        if let (Role::Constructor(level, forwards), Some(this)) = (role, this) {
            self.begin_construction(this, level, matches!(key.this, This::New(_)), forwards.then_some(arguments));
        }
        match syntax.body {
            Body::Block(block) => {
                let statements = self.after_directives(&block.stmts);
                self.statements(statements)
            }
            Body::Expression(expr) => self.detaching(|checker| checker.exit(Some(expr), expr.at(), true)),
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
        let Some(written) = self.frame.notes.syntax.this else { return };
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

    /// An arrow that `inherits` has the `this` of the code around it.
    fn declare_this(&mut self, this: This, inherits: bool) -> Option<VarId> {
        let scope = self.frame.scope;
        match this {
            This::None if inherits => {}
            This::None => self.scope_mut(scope).this = None,
            This::Class(class) => self.scope_mut(scope).this = Some(Symbol::Class(class)),
            This::Object(id) | This::New(id) => {
                let var = self.new_var(&"self".into(), self.frame.instance.span, Ty::Struct(id), VarKind::This);
                self.frame.instance.parameters.extend((this == This::Object(id)).then_some(var));
                let scope = self.scope_mut(scope);
                (scope.this, scope.this_type) = (Some(Symbol::Var(var)), Some(Ty::Struct(id)));
                return Some(var);
            }
        }
        None
    }

    fn declare_parameter(
        &mut self,
        parameter: &Parameter<'a>,
        declared: ParameterType<'a>,
        (ty, memory): (Ty<'a>, Option<GlobalId>),
        role: Role,
    ) -> Symbol<'a> {
        let scope = self.frame.scope;
        if let Ty::Function(callable) = ty {
            let symbol = declared.function_symbol(callable);
            match parameter.pattern {
                Pattern::Name(name) => self.define(scope, name, symbol),
                Pattern::Other(pattern) => self.report(errors::function_parameter_destructured(pattern.at())),
            }
            return symbol;
        }
        if let Ty::Missing(condition) = ty {
            let names = match parameter.pattern {
                Pattern::Name(name) => smallvec![name],
                Pattern::Other(pattern) => syntax::declared_names(pattern),
            };
            names.into_iter().for_each(|name| self.define(scope, name, Symbol::Missing(condition)));
            return Symbol::Missing(condition);
        }
        let forwards = matches!(role, Role::Constructor(_, true));
        let absence = declared
            .ty
            .map(Ty::absence)
            .filter(|absence| absence.is_possible() && ty.is_object() && ty == ty.present() && !forwards);
        let is_reassigned = |name| absence.is_some() && self.frame.decisions.changing.contains(&binding_of(name));
        let name = parameter.name().filter(|name| !is_reassigned(name));
        let id = match name {
            Some(name) => self.define_var(scope, name, ty, declared.kind),
            None => self.new_var(&"argument".into(), parameter.span, ty, declared.kind),
        };
        let local = &mut self.locals[id];
        (local.frozen, local.memory, local.seen_as_optional) = (declared.frozen, memory, name.and(absence));
        self.out.vars[id].is_in_buffer = memory.is_some();
        self.out.vars[id].is_alias = ty.is_object() && declared.kind == VarKind::Parameter && role != Role::Entry;
        self.frame.flow.unassigned.extend((declared.kind == VarKind::Out).then_some(id));
        self.frame.instance.parameters.push(id);
        if name.is_none() && !forwards {
            let source = self.variable(id, parameter.span);
            match parameter.pattern {
                Pattern::Other(pattern) => self.destructure(pattern, source, VarKind::Let),
                Pattern::Name(name) => {
                    let optional = self.convert(source, self.out.types.optional(ty, absence.unwrap_or_default()));
                    self.declare(name, optional, VarKind::Let);
                }
            }
        }
        Symbol::Var(id)
    }

    /// Checks a function that nothing calls, if its parameters say enough for that.
    pub fn check_alone(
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
            if self.functions[function].enclosing.is_none() {
                self.uncalled.push((function, this));
            }
            return None;
        }
        let parameters = self.annotated(function, &header, &[]);
        let instance = self.instantiate(InstanceKey::new(function, this, parameters), span)?;
        self.note_call(instance, span, true);
        self.check_defaults(function, this, &header);
        Some(instance)
    }

    /// The parameter types of `header`. Those with no annotation are the ones `given`.
    pub fn annotated(&mut self, function: FunctionId, header: &Header<'a>, given: &[Ty<'a>]) -> Vec<Ty<'a>> {
        let syntax = self.functions[function].syntax.clone();
        let each = header.parameters.iter().zip(&syntax.parameters).enumerate();
        each.map(|(index, (declared, written))| match (declared.ty, given.get(index)) {
            (Some(Ty::Signature(_)), Some(&function @ Ty::Function(_))) => function,
            (Some(ty @ Ty::Missing(_)), _) => ty,
            (Some(ty), Some(&actual))
                if !actual.is_error() && !ty.is_error() && self.is_passed_as_it_is(actual, ty) =>
            {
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

    fn is_passed_as_it_is(&self, actual: Ty<'a>, declared: Ty<'a>) -> bool {
        let object = if actual.is_object() && actual == actual.present() { declared.present() } else { declared };
        actual.fits(object) || self.stands_for(actual, object)
    }
}
