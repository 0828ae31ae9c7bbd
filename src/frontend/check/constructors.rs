//! `new`, and the order in which a constructor builds its object.

use super::arguments::Input;
use super::classes::MemberKind;
use super::expr::{Typed, Usage};
use super::function::Role;
use super::generics::placeholders;
use super::instance::This;
use super::invoke::Site;
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, Construction, FieldSource, Meaning, Receiver};
use crate::diagnostic::Code;
use crate::frontend::effects::{Event, Place, Root};
use crate::frontend::ids::{ClassId, FunctionId, StructId, VarId};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, Body, CallSyntax, FunctionSyntax};
use crate::frontend::types::{Callable, StructKind, Ty};
use crate::source::Span;
use std::rc::Rc;
use swc_ecma_ast::Expr;

impl<'a> Checker<'a, '_> {
    /// The constructor of `level`. One that is not written has the parameters of the nearest that is.
    pub(super) fn constructor(&mut self, level: StructId) -> Option<FunctionId> {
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

    pub(super) fn new_object(&mut self, callee: &'a Expr, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let (at, span) = (callee.at(), call.span);
        let name = syntax::unparenthesized(callee).as_ident().map(|name| &name.sym);
        let is_type = |checker: &mut Self, name| {
            Ty::numeric(name as &swc_atoms::Atom).is_some()
                || name == "array"
                || checker.find(name, Space::Type).is_some()
        };
        let class = match (self.path(callee), name) {
            (Some(Symbol::Class(class)), _)
                if !self.classes[class].is_mixin && !self.classes[class].syntax.is_abstract =>
            {
                class
            }
            (Some(Symbol::Failed), _) => return Typed::error(span),
            (Some(Symbol::Class(_)), _) => {
                return self.fail(
                    Code::BadMember,
                    at,
                    "an abstract class or a mixin's result cannot be instantiated",
                    "declare a class that extends it",
                );
            }
            (None, Some(name)) if !is_type(self, name) => {
                self.unknown(Code::UnknownName, name, at);
                if let ("Array" | "Float32Array" | "Uint32Array" | "Int32Array", Some(error)) =
                    (&**name, self.frame.instance.report.0.last_mut())
                {
                    error.fix = None;
                    error.help("write `array<f32, 8>()` for zeros, or `fill<f32, 8>(value)`");
                }
                return Typed::error(span);
            }
            _ => {
                return self.fail(
                    Code::BadMember,
                    at,
                    "only a class follows `new`",
                    "call a builtin type without `new`, and build an interface with an object literal",
                );
            }
        };
        let promised =
            self.frame.instance.result.filter(|_| {
                callee.is_this() && self.frame.whole.0 == span && self.frame.instance.syntax.this.is_none()
            });
        if let Some(ty @ Ty::Struct(id)) = promised
            && self.class_of(id).is_some_and(|base| base != class && self.ancestry(class).any(|above| above == base))
            && self.frame.instance.syntax.result.is_some()
        {
            let (made, base) = (self.classes[class].name.clone(), self.show(ty));
            return self.fail(
                Code::BadMember,
                span,
                format!("called on `{made}`, this makes a `{made}`, but the result says `{base}`"),
                format!("write `<C extends {base}>(this: {{ new (): C }}): C`"),
            );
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
            return Some(Typed::new(self.require_part(Ty::Struct(id), span), span));
        }
        let (syntax, inputs) = (self.functions[function].syntax.clone(), self.inputs(call.arguments));
        let name = format!("new {}", self.classes[class].name);
        if !self.check_count(&name, &inputs, syntax.required(), syntax.parameters.len(), span) {
            return None;
        }
        let headers = |checker: &mut Self, bound: &[Ty<'a>]| {
            resolve(checker, bound).map(|(_, function)| checker.header(function, &[]))
        };
        let arguments = self.evaluate(inputs, &headers, &mut bound)?;
        let was_open = bound.iter().any(|ty| matches!(ty, Ty::Parameter(_)));
        if !self.settle(declared, &mut bound, scope, span) {
            return None;
        }
        let (id, function) = resolve(self, &bound)?;
        if self.require_value(Ty::Struct(id), span).is_error() {
            return None;
        }
        let header = self.header(function, &[]);
        let arguments = arguments
            .into_iter()
            .zip(&header.parameters)
            .map(|((typed, mark), parameter)| (if was_open { self.pass(typed, *parameter) } else { typed }, mark));
        let arguments = arguments.collect();
        Some(self.invoke(Site { this: This::New(id), ..Site::new(function, span) }, Vec::new(), arguments))
    }

    /// Remembers type arguments written for a generic class, for the sake of a bare `new`.
    pub(super) fn note_class_arguments(
        &mut self,
        class: ClassId,
        written: syntax::TypeArguments<'a>,
        arguments: &[Ty<'a>],
    ) {
        let Some(written) = written else { return };
        let names_parameter = self
            .input
            .sources
            .text(written.at())
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| matches!(self.find_quietly(&word.into(), Space::Type), Some(Symbol::Type(_))));
        if !names_parameter
            && self.input.sources.index(written.at()) == self.input.sources.index(self.classes[class].span)
        {
            let (position, spelling) =
                (self.classes[class].span.start, arguments.iter().map(|ty| self.show(*ty) + ",").collect());
            let is_new = self.lessons.class_arguments.entry(position).or_default().insert(spelling, written).is_none();
            self.lessons.learnt |= is_new && self.lessons.bare_classes.contains(&position);
        }
    }

    /// The type arguments of `class`, if its file writes it with only one list of them.
    fn only_written_arguments(&mut self, class: ClassId, span: Span) -> Option<Vec<Ty<'a>>> {
        let (declared, scope, position) =
            (self.classes[class].type_parameters, self.classes[class].scope, self.classes[class].span.start);
        declared.first()?;
        self.lessons.bare_classes.insert(position);
        let written = self.lessons.class_arguments.get(&position).filter(|written| written.len() == 1)?[0];
        self.in_scope(scope, |checker| checker.type_arguments(declared, Some(written), scope, span))
    }

    /// Starts a constructor's body. An unwritten one passes `forwarded` to the base's.
    pub(super) fn begin_construction(
        &mut self,
        this: VarId,
        level: StructId,
        allocates: bool,
        forwarded: Option<Vec<Symbol<'a>>>,
    ) {
        let span = self.frame.instance.syntax.span;
        let has_base = self.base_level(level).is_some();
        let waits_for_super =
            forwarded.is_none() && self.class_of(level).is_some_and(|class| self.base_of(class).is_some());
        self.frame.instance.construction =
            Some(Construction { this, allocates, inherited: None, fields: Vec::new(), waits_for_super });
        self.frame.constructing = Some((level, !waits_for_super));
        if allocates {
            self.emit(Event::Initialize { to: Root::Var(this).into(), from: None, span });
        }
        if let Some(forwarded) = forwarded.filter(|_| has_base) {
            let inputs = forwarded
                .into_iter()
                .map(|symbol| Input::Ready(self.symbol(symbol, "", span, Usage::Write, Hint::None)))
                .collect();
            if let (Meaning::Call(call), Some(construction)) =
                (self.construct_base(inputs, span).meaning, &mut self.frame.instance.construction)
            {
                construction.inherited = Some(*call);
            }
        }
        if !waits_for_super {
            self.initialize_fields(this, level);
        }
    }

    /// The base of `level`, if constructing it does anything.
    fn base_level(&self, level: StructId) -> Option<StructId> {
        let does_something = |id| {
            self.class_of(id).map(|class| &self.classes[class]).is_some_and(|class| {
                let is_initialized = |((_, is_static), member): (&(_, bool), &super::classes::Member)| {
                    !is_static && matches!(member.kind, MemberKind::Field(field) if field.value.is_some())
                };
                class.constructor.is_some() || class.members.iter().any(is_initialized)
            })
        };
        self.out.types.lineage(level).skip(1).find(|id| does_something(*id))
    }

    fn construct_base(&mut self, inputs: Vec<Input<'a>>, span: Span) -> Typed<'a> {
        let (Some((level, _)), Some(this)) =
            (self.frame.constructing, self.frame.instance.construction.as_ref().map(|construction| construction.this))
        else {
            return Typed::error(span);
        };
        let (Some(function), Ty::Struct(id)) =
            (self.base_level(level).and_then(|base| self.constructor(base)), self.out.vars[this].ty)
        else {
            self.check_count("super", &inputs, 0, 0, span);
            return Typed::new(Ty::Void, span);
        };
        let object = Some((self.variable(this, Span::default(), Usage::Read, Hint::None), self.mark()));
        self.call_site(
            Site { this: This::Object(id), object, receiver: Receiver::This(this), ..Site::new(function, span) },
            inputs,
        )
    }

    pub(super) fn super_call(&mut self, call: CallSyntax<'a>) -> Typed<'a> {
        let is_statement = self.frame.whole == (call.span, true) && self.frame.depth == 1;
        let (Some((level, false)), Some(this), true) = (
            self.frame.constructing,
            self.frame.instance.construction.as_ref().map(|construction| construction.this),
            is_statement,
        ) else {
            let extends_data = self
                .frame
                .constructing
                .and_then(|(level, _)| self.class_of(level))
                .is_some_and(|class| self.classes[class].base.is_some() && self.base_of(class).is_none());
            if extends_data && call.arguments.is_empty() {
                return Typed::new(Ty::Void, call.span);
            }
            self.frame.constructing = self.frame.constructing.map(|(level, _)| (level, true));
            return self.fail(
                Code::BadMember,
                call.span,
                "`super(...)` cannot stand here",
                "call it once, as a statement of the body of a derived class's constructor",
            );
        };
        let inputs = self.inputs(call.arguments);
        let typed = self.construct_base(inputs, call.span);
        self.frame.constructing = Some((level, true));
        self.initialize_fields(this, level);
        typed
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
        self.set(scope, Space::Value, &"this".into(), Span::default(), Symbol::Var(this));
        let members = self.classes[class].members.iter();
        let mut fields: Vec<_> = members
            .filter_map(|((name, is_static), member)| match member.kind {
                MemberKind::Field(field) if !is_static => Some((name.clone(), member.span, field)),
                _ => None,
            })
            .collect();
        fields.sort_by_key(|(.., field)| !field.is_parameter);
        for (name, span, field) in fields {
            let Some(index) = self.in_scope(scope, |checker| checker.field_index(id, &name)) else { continue };
            let ty = self.out.types.part(Ty::Struct(id), index);
            let (source, typed) =
                match (field.is_parameter.then(|| self.find(&name, Space::Value)).flatten(), field.value) {
                    (Some(Symbol::Var(var)), _) => {
                        (FieldSource::Parameter(var), self.variable(var, span, Usage::Read, Hint::None))
                    }
                    (None, Some(value)) => (
                        FieldSource::Initializer(value),
                        self.in_scope(scope, |checker| checker.leniently(value, Hint::Type(ty))),
                    ),
                    _ => continue,
                };
            let typed = self.coerce(typed, ty);
            let to = Place::from(Root::Var(this)).join(&[self.step_to(Ty::Struct(id), index)]);
            self.emit(Event::Write { to, from: typed.place.filter(|_| ty.is_object()), span });
            if let Some(construction) = &mut self.frame.instance.construction {
                construction.fields.push((index, source));
            }
        }
    }
}
