//! `new`, and the order in which a constructor builds its object.

use super::arguments::{Parameters, is_inferring};
use super::callee::is_constructor;
use super::inputs::{Arity, Inputs};
use super::instance::This;
use super::invoke::CallSite;
use super::method::Bound;
use crate::Few;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::Library;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::names::Usage;
use crate::frontend::check::body::places::Storage;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::items::classes::{Class, Member, MemberKind};
use crate::frontend::check::items::function::Role;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::bare;
use crate::frontend::check::types::generics::placeholders;
use crate::frontend::errors;
use crate::frontend::errors::Sought;
use crate::frontend::ids::{ClassId, FunctionId, StructId, VarId};
use crate::frontend::resolve::{LocalKind, Space};
use crate::frontend::syntax::{self, At, Body, CallSyntax, FunctionSyntax, Parameter, TypeArguments};
use crate::frontend::tree::Kind;
use crate::frontend::types::{Callable, StructKind, Ty};
use crate::source::Span;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// The state of a constructor that is being checked.
#[derive(Clone, Copy)]
pub struct Construction {
    pub this: VarId,
    /// The struct of the class that declares it, which may be a base of the object's.
    pub level: StructId,
    /// Whether it makes the object, or is a base's constructor working on it.
    pub allocates: bool,
    /// Whether `super(...)` has run, if it must.
    pub is_ready: bool,
    /// The fields of its class that stand before this position have been assigned.
    assigned_until: u32,
}

/// A field that holds a function: its class, its name and where it is declared. It is compiled as a
/// method, though in JavaScript it exists only once the constructor has come to its line.
pub type FunctionField = (ClassId, Atom, Span);

impl<'a> Checker<'a, '_> {
    /// The constructor of `level`. One that is not written has the parameters of the nearest that is.
    pub fn constructor(&mut self, level: StructId) -> Option<FunctionId> {
        let class = self.class_of(level)?;
        let key = (class, Span::default(), Some(level));
        if let Some(Symbol::Function(Callable::Declared(function), _)) = self.members.get(&key) {
            return Some(*function);
        }
        let written = |id| Some((id, self.classes[self.class_of(id)?].constructor.clone()?.0));
        let (source, syntax) = self.out.types.lineage(level).find_map(written).unwrap_or((level, Rc::default()));
        let forwards = self.classes[class].constructor.is_none();
        let span = if forwards { self.classes[class].span } else { syntax.span };
        let syntax =
            if forwards { Rc::new(FunctionSyntax { body: Body::Missing, span, ..(*syntax).clone() }) } else { syntax };
        let StructKind::Class(_, scope) = self.out.types.structs[source].kind else { return None };
        let function =
            self.new_function(&"new".into(), String::new(), span, syntax, scope, Role::Constructor(level, forwards));
        self.members.insert(key, Symbol::Function(Callable::Declared(function), None));
        Some(function)
    }

    pub fn new_object(&mut self, callee: &'a Expr, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let (at, span) = (callee.at(), call.span);
        let name = syntax::unparenthesized(callee).as_ident();
        let is_type = |checker: &mut Self, name: &ast::Ident| {
            Ty::numeric(&name.sym).is_some() || is_constructor(&name.sym) || checker.find(name, Space::Type).is_some()
        };
        let class = match (self.path(callee), name) {
            (Some(Symbol::Class(class)), _)
                if !self.classes[class].is_mixin && !self.classes[class].syntax.is_abstract =>
            {
                class
            }
            (Some(Symbol::Failed), _) => return Typed::error(span),
            (Some(Symbol::Library(Library::Array)), _) => {
                return self.refuse(errors::new_of_javascript_array(at, "Array"));
            }
            (Some(Symbol::Class(_)), _) => {
                return self.refuse(errors::new_of_abstract_class(at));
            }
            (None, Some(name)) if !is_type(self, name) => {
                let name = &name.sym;
                match &**name {
                    "Float32Array" | "Uint32Array" | "Int32Array" => {
                        self.report(errors::new_of_javascript_array(at, name))
                    }
                    _ => self.report_unknown(Sought::Value, name, at),
                }
                return Typed::error(span);
            }
            _ => {
                return self.refuse(errors::new_of_non_class(at));
            }
        };
        let promised = self.frame.instance.result.filter(|_| {
            callee.is_this() && self.frame.outermost.span == span && self.frame.notes.syntax.this.is_none()
        });
        if let Some(ty @ Ty::Struct(id)) = promised
            && self.class_of(id).is_some_and(|base| base != class && self.ancestry(class).any(|above| above == base))
            && self.frame.notes.syntax.result.is_some()
        {
            let (made, base) = (self.classes[class].name.clone(), self.show(ty));
            return self.refuse(errors::new_this_returned_as_base(span, &made, &base));
        }
        let nearest = self.ancestry(class).find_map(|above| Some((above, self.classes[above].constructor.as_ref()?.1)));
        if let Some((owner, visibility)) = nearest.filter(|_| !callee.is_this())
            && !self.check_visible(visibility, owner, None, "constructor", at)
        {
            return Typed::error(span);
        }
        self.construct_class(class, call, hint).unwrap_or_else(|| Typed::error(span))
    }

    fn construct_class(&mut self, class: ClassId, call: CallSyntax<'a>, hint: Hint<'a>) -> Option<Typed<'a>> {
        let (declared, scope, span) = (self.classes[class].type_parameters, self.classes[class].scope, call.span);
        let mut bound = match (call.type_arguments, hint.ty()) {
            (Some(_), _) => self.type_arguments(declared, call.type_arguments, scope, span)?,
            (None, Some(Ty::Struct(id))) if self.class_of(id) == Some(class) => {
                self.out.types.structs[id].arguments.clone()
            }
            (None, _) => self.only_written_arguments(class, span).unwrap_or_else(|| placeholders(declared)),
        };
        self.note_class_arguments(class, call.type_arguments, &bound);
        let resolve = |checker: &mut Self, bound: &[Ty<'a>]| match checker.class_type(class, bound.to_vec()) {
            Ty::Struct(id) => Some((id, checker.constructor(id)?)),
            _ => None,
        };
        let (id, function) = resolve(self, &bound)?;
        if self.out.types.structs[id].measure.is_none() {
            return Some(Typed::stand_in(self.require_part(Ty::Struct(id), span), span));
        }
        let (syntax, name) = (self.functions[function].syntax.clone(), format!("new {}", self.classes[class].name));
        let arity = Arity::new(&name, syntax.required(), syntax.parameters.len(), span);
        let headers = &|checker: &mut Self, bound: &[Ty<'a>]| {
            resolve(checker, bound).map(|(_, function)| checker.header(function, &[]))
        };
        let arguments = self.evaluate(
            Inputs::written(call.arguments).for_function(&syntax, span),
            Parameters { arity, headers, dropped: &[] },
            &mut bound,
        )?;
        let was_open = is_inferring(&bound);
        if !self.complete_type_arguments(declared, &mut bound, scope, span) {
            return None;
        }
        let (id, function) = resolve(self, &bound)?;
        if self.require_value(Ty::Struct(id), span).is_error() {
            return None;
        }
        let header = self.header(function, &[]);
        let arguments = if was_open { self.pass_all(arguments, &header) } else { arguments };
        Some(self.invoke(CallSite { this: This::New(id), ..CallSite::new(function, span) }, Vec::new(), arguments))
    }

    /// Remembers type arguments written for a generic class, for the sake of a bare `new`.
    pub fn note_class_arguments(&mut self, class: ClassId, written: TypeArguments<'a>, arguments: &[Ty<'a>]) {
        let Some(written) = written else { return };
        let (declared, sources) = (self.classes[class].span, self.request.sources);
        // Only a list that means the same at the class itself will do.
        let is_portable = self
            .program
            .locals(written.at())
            .mentioned_in(written.at())
            .all(|local| local.kind != LocalKind::TypeParameter)
            && !written.params.iter().any(|argument| bare(argument).is_ts_this_type());
        if is_portable && sources.index(written.at()) == sources.index(declared) {
            let spelling = arguments.iter().map(|ty| self.show(*ty) + ",").collect();
            let is_new =
                self.decisions.class_arguments.entry(declared).or_default().insert(spelling, written).is_none();
            self.needs_retry |= is_new && self.decisions.bare_classes.contains(&declared);
        }
    }

    /// The type arguments of `class`, if its file writes it with only one list of them.
    fn only_written_arguments(&mut self, class: ClassId, span: Span) -> Option<Vec<Ty<'a>>> {
        let Class { type_parameters: declared, scope, span: name, .. } = self.classes[class];
        declared.first()?;
        self.decisions.bare_classes.insert(name);
        let written = self.decisions.class_arguments.get(&name).filter(|written| written.len() == 1)?[0];
        self.in_scope(scope, |checker| checker.type_arguments(declared, Some(written), scope, span))
    }

    /// Starts a constructor's body. An unwritten one passes `forwarded` to the base's.
    pub fn begin_construction(
        &mut self,
        this: VarId,
        level: StructId,
        allocates: bool,
        forwarded: Option<Few<Symbol<'a>>>,
    ) {
        let span = self.frame.instance.span;
        let waits_for_super =
            forwarded.is_none() && self.class_of(level).is_some_and(|class| self.base_of(class).is_some());
        self.frame.construction =
            Some(Construction { this, level, allocates, is_ready: !waits_for_super, assigned_until: 0 });
        if allocates {
            self.emit(Kind::Let(this, None), span);
        }
        if let Some(forwarded) = forwarded.filter(|_| self.base_level(level).is_some()) {
            let pass_on = |symbol| match symbol {
                Symbol::Missing(condition) => Typed::stand_in(Ty::Missing(condition), span),
                _ => self.symbol(symbol, "", span, Usage::Write),
            };
            let mut arguments: Few<_> = forwarded.into_iter().map(pass_on).collect();
            if let Some(rest) = self.frame.notes.syntax.rest().and_then(|_| arguments.pop()) {
                let count = self.spread_length(rest.ty).unwrap_or(0);
                arguments.extend((0..count).map(|index| self.element_of(&rest, index, span)));
            }
            self.construct_base(this, level, Inputs::ready(arguments), span);
        }
        if !waits_for_super {
            self.initialize_fields(this, level);
        }
    }

    /// The base of `level`, if constructing it does anything.
    fn base_level(&self, level: StructId) -> Option<StructId> {
        let does_something = |id| {
            self.class_of(id).map(|class| &self.classes[class]).is_some_and(|class| {
                let is_initialized = |((_, is_static), member): (&(_, bool), &Member)| {
                    !is_static && matches!(member.kind, MemberKind::Field(field) if field.value.is_some())
                };
                class.constructor.is_some() || class.members.iter().any(is_initialized)
            })
        };
        self.out.types.lineage(level).skip(1).find(|id| does_something(*id))
    }

    /// Emits the call of the base's constructor, if that does anything.
    fn construct_base(&mut self, this: VarId, level: StructId, mut inputs: Inputs<'a>, span: Span) {
        let function = self.base_level(level).and_then(|base| self.constructor(base));
        let (Some(function), Ty::Struct(id)) = (function, self.out.vars[this].ty) else {
            _ = self.check_count(&mut inputs, Arity::new("super", 0, 0, span));
            return;
        };
        let object = self.variable(this, Span::default());
        let call = self.call_site(Bound::object(object, id).site(function, span), inputs);
        self.emit_effect(&call);
    }

    pub fn super_call(&mut self, call: CallSyntax<'a>) -> Typed<'a> {
        let span = call.span;
        let is_statement = self.frame.outermost == (Outermost { span, is_dropped: true }) && self.frame.depth == 1;
        let class = self.frame.construction.and_then(|built| self.class_of(built.level));
        let extends_data =
            class.is_some_and(|class| self.classes[class].base.is_some() && self.base_of(class).is_none());
        let ready = self.frame.construction.map(|built| Construction { is_ready: true, ..built });
        let block = self.block_of(span, |checker| match checker.frame.construction {
            Some(Construction { this, level, is_ready: false, .. }) if is_statement => {
                checker.construct_base(this, level, Inputs::written(call.arguments), span);
                checker.frame.construction = ready;
                checker.initialize_fields(this, level);
            }
            _ if extends_data && call.arguments.is_empty() => {}
            _ => {
                checker.frame.construction = ready;
                checker.report(errors::super_call_misplaced(span));
            }
        });
        Typed::void(block, span)
    }

    /// Parameter properties, then initializers from top to bottom.
    fn initialize_fields(&mut self, this: VarId, level: StructId) {
        let (StructKind::Class(class, class_scope), Ty::Struct(id)) =
            (self.out.types.structs[level].kind, self.out.vars[this].ty)
        else {
            return;
        };
        // An initializer sees the class's scope and `this`, but not the constructor's parameters.
        let scope = self.new_scope(class_scope);
        self.scope_mut(scope).this = Some(Symbol::Var(this));
        let members = self.classes[class].members.iter();
        let mut fields: Vec<_> = members
            .filter_map(|((name, is_static), member)| match member.kind {
                MemberKind::Field(field) if !is_static => Some((name.clone(), member.span, field)),
                _ => None,
            })
            .collect();
        fields.sort_by_key(|(.., field)| !field.is_parameter);
        let syntax = self.frame.notes.syntax.clone();
        for (name, span, field) in fields {
            let Some(index) = self.in_scope(scope, |checker| checker.field_index(id, &name)) else {
                let value =
                    field.value.filter(|_| !field.is_parameter && self.missing_field(Ty::Struct(id), &name).is_some());
                value
                    .and_then(|value| self.in_scope(scope, |checker| checker.surplus(value)))
                    .iter()
                    .for_each(|acting| self.emit_effect(acting));
                continue;
            };
            let object = self.variable(this, span);
            let target = self.constant_part(&object, index, span);
            let parameter =
                syntax.parameters.iter().filter_map(Parameter::name).find(|own| field.is_parameter && own.sym == name);
            let value = match (parameter.and_then(|name| self.find(name, Space::Value)), field.value) {
                (Some(Symbol::Var(var)), _) => {
                    let parameter = self.variable(var, span);
                    self.read(parameter)
                }
                (None, Some(value)) => {
                    self.note_assigned_until(span.start);
                    self.in_scope(scope, |checker| checker.leniently(value, Hint::Type(target.ty)))
                }
                _ => continue,
            };
            let value = self.coerce(value, target.ty);
            self.emit(Kind::Assign(target.node, value.node), span);
        }
        self.note_assigned_until(u32::MAX);
    }

    fn note_assigned_until(&mut self, position: u32) {
        self.frame.construction.iter_mut().for_each(|built| built.assigned_until = position);
    }

    /// Notes a call of a function field on `bound`, and refuses one that is sure to come too early.
    pub fn use_function_field(&mut self, bound: &Bound<'a>, field: FunctionField, at: Span) -> Result<(), Diagnostic> {
        let (owner, ref name, _) = field;
        if let Some(built) = self.frame.construction
            && bound.object.as_ref().is_some_and(|object| self.storage(object.node) == (Storage::Var(built.this), true))
            && self.class_of(built.level).is_some_and(|class| self.ancestry(class).all(|above| above != owner))
        {
            return Err(errors::subclass_field_called_too_early(at, name));
        }
        if self.base_of(owner).is_some_and(|base| self.find_member(base, name, false).is_some()) {
            self.note_late_field(field, at);
        }
        Ok(())
    }

    /// Notes that the call at `span` reaches a function field which hides a base's member. Until
    /// the field is assigned, JavaScript would call that member.
    pub fn note_late_field(&mut self, field: FunctionField, span: Span) {
        let (owner, ref name, declared) = field;
        let is_above = |id: StructId| self.out.types.lineage(id).any(|level| self.class_of(level) == Some(owner));
        let is_early = self.frame.construction.is_some_and(|built| {
            let is_own = self.class_of(built.level) == Some(owner);
            matches!(self.out.vars[built.this].ty, Ty::Struct(object) if is_above(object))
                && if is_own { declared.start >= built.assigned_until } else { !is_above(built.level) }
        });
        if is_early {
            self.report(errors::function_field_used_too_early(span, name, declared));
        } else if !self.frame.notes.late_fields.contains(&field) {
            self.frame.notes.late_fields.push(field);
        }
    }
}
