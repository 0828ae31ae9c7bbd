//! Getters, setters and static fields.

use super::member::Reference;
use super::names::Usage;
use crate::frontend::check::Checker;
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::call::instance::This;
use crate::frontend::check::call::invoke::CallSite;
use crate::frontend::check::call::method::Bound;
use crate::frontend::check::items::classes::{FieldSyntax, MemberKind};
use crate::frontend::check::items::function::MemberRole;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId};
use crate::frontend::syntax::At;
use crate::frontend::tree::Kind;
use crate::frontend::types::{Callable, Signature, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// A getter or a setter, with the function type that it is called through.
pub type Half<'a> = Option<(FunctionId, Option<&'a Signature<'a>>)>;

/// An accessor that is about to be used.
#[derive(Clone)]
pub struct Accessor<'a> {
    pub bound: Bound<'a>,
    getter: Half<'a>,
    setter: Half<'a>,
    pub span: Span,
}

impl<'a> Accessor<'a> {
    /// The type that its setter takes.
    pub fn stored_type(&self) -> Ty<'a> {
        self.setter.and_then(|(_, through)| through).map_or(Ty::Error, |setter| setter.parameters[0])
    }
}

impl<'a> Checker<'a, '_> {
    /// The getter and the setter of an accessor. A half with no annotation takes the other's.
    pub fn accessor_halves(&mut self, owner: ClassId, this: This, name: &Atom) -> [Half<'a>; 2] {
        let member = self.classes[owner].members[&(name.clone(), matches!(this, This::Class(_)))].clone();
        let MemberKind::Accessor([get, set]) = &member.kind else { return [None, None] };
        let getter =
            get.as_ref().map(|syntax| self.member_function(owner, this, name, member.span, syntax, MemberRole::Getter));
        let setter =
            set.as_ref().map(|syntax| self.member_function(owner, this, name, member.span, syntax, MemberRole::Setter));
        let stored = setter.and_then(|setter| self.header(setter, &[]).parameters.first()?.ty);
        let signature = |checker: &Self, parameters: Vec<Ty<'a>>, result| match checker.out.types.signature(Signature {
            required: parameters.len(),
            parameters,
            result,
        }) {
            Ty::Signature(signature) => Some(signature),
            _ => None,
        };
        let typed_by_setter = stored.filter(|_| get.as_ref().is_some_and(|syntax| syntax.result.is_none()));
        let getter = getter.map(|getter| (getter, typed_by_setter.and_then(|ty| signature(self, Vec::new(), ty))));
        let setter = setter.map(|setter| {
            let read =
                || self.check_alone(getter?.0, this, None).and_then(|instance| self.out.instances[instance].result);
            match stored.or_else(read) {
                Some(Ty::Signature(_)) | None => {
                    self.report_lasting(errors::setter_has_no_type(member.span, name));
                    (setter, signature(self, vec![Ty::Error], Ty::Void))
                }
                Some(ty) => (setter, signature(self, vec![ty], Ty::Void)),
            }
        });
        [getter, setter]
    }

    pub fn accessor(
        &mut self,
        bound: Bound<'a>,
        owner: ClassId,
        name: &Atom,
        span: Span,
        usage: Usage,
    ) -> Reference<'a> {
        let [getter, setter] = self.accessor_halves(owner, bound.this, name);
        match (usage, getter, setter) {
            (Usage::Read | Usage::Update, None, _) => return self.refuse(errors::no_getter(span, name)).into(),
            (Usage::Write | Usage::Update, _, None) => return self.refuse(errors::no_setter(span, name)).into(),
            _ => {}
        }
        let member = self.classes[owner].members[&(name.clone(), bound.object.is_none())].clone();
        let on = if let This::Object(id) = bound.this { self.class_of(id) } else { None };
        let mut used = member.uses.into_iter().zip([usage != Usage::Write, usage != Usage::Read]);
        if !used.all(|(visibility, is_used)| {
            !is_used || visibility == member.visibility || self.check_visible(visibility, owner, on, name, span)
        }) {
            return Typed::error(span).into();
        }
        self.refuse_abstract(&member, name, span);
        Reference::Accessor(Box::new(Accessor { bound, getter, setter, span }))
    }

    pub fn call_getter(&mut self, Accessor { bound, getter, span, .. }: Accessor<'a>) -> Typed<'a> {
        let Some((function, through)) = getter else { return Typed::error(span) };
        let result = self.call_site(CallSite { through, ..bound.site(function, span) }, Inputs::ready([]));
        Typed { access: Access::Returned, ..result }
    }

    /// Gives `value`, as an assignment does, whatever the setter makes of it.
    pub fn call_setter(&mut self, Accessor { bound, setter, span, .. }: Accessor<'a>, value: Typed<'a>) -> Typed<'a> {
        let Some((function, through)) = setter else { return Typed::error(span) };
        let mut kept = value.clone();
        let argument = self.sequence(|checker| {
            kept = if value.ty.is_object() { checker.name_object(&value) } else { checker.keep(&value) };
            let argument = checker.again(&kept);
            checker.read(argument)
        });
        let call = self.call_site(CallSite { through, ..bound.site(function, span) }, Inputs::ready([argument]));
        self.sequence(|checker| {
            checker.emit_effect(&call);
            Typed { span: span.to(value.span), access: Access::Nothing, ..checker.read(kept) }
        })
    }

    pub fn super_member(&mut self, member: &'a ast::SuperPropExpr, usage: Usage) -> Reference<'a> {
        let span = member.at();
        let Some((bound, owner, found, name)) = self.through_super(member) else { return Typed::error(span).into() };
        match (found.kind, bound.this) {
            (MemberKind::Accessor(_), _) => self.accessor(bound, owner, &name, span, usage),
            // Its heir's writes land on it, where JavaScript would leave it as it was.
            (MemberKind::Field(_), _)
                if self.classes[owner].is_nameless && self.decisions.written_globals.contains(&found.span) =>
            {
                self.refuse(errors::written_static_read_through_super(span, &name)).into()
            }
            (MemberKind::Field(_), This::Class(class)) if usage == Usage::Read => {
                self.static_member(owner, class, &name, span, span, usage)
            }
            (kind, _) => self.refuse(errors::super_member_misused(span, &name, kind.noun())).into(),
        }
    }

    /// `Class.name`, looked up from `start` and used on `class`.
    pub fn static_member(
        &mut self,
        start: ClassId,
        class: ClassId,
        name: &Atom,
        at: Span,
        span: Span,
        usage: Usage,
    ) -> Reference<'a> {
        let Some((owner, member)) = self.class_member(start, name, at) else { return Typed::error(span).into() };
        match member.kind {
            MemberKind::Accessor(_) => self.accessor(Bound::class(class), owner, name, span, usage),
            MemberKind::Field(field) => {
                let mut mixins = self.ancestry(class).skip(1).take_while(|above| self.classes[*above].is_nameless);
                let is_inherited = owner != class && mixins.all(|above| above != owner);
                drop(mixins);
                if usage != Usage::Read && is_inherited {
                    return self
                        .refuse(errors::write_to_inherited_static(span, name, &self.classes[owner].name))
                        .into();
                }
                let symbol = self.static_symbol(owner, name, member.span, field);
                let typed = self.symbol(symbol, name, span, usage);
                Typed { access: if field.readonly { Access::Readonly(member.span) } else { typed.access }, ..typed }
                    .into()
            }
            // Passed on, it has no `this`, as in JavaScript.
            MemberKind::Method(ref syntax) if usage == Usage::Read => {
                let function =
                    self.member_function(owner, This::Class(class), name, member.span, syntax, MemberRole::Method);
                self.node(Kind::Nothing, Ty::Function(Callable::Declared(function)), span).into()
            }
            _ => self.refuse(errors::method_is_not_called(at, name, Some(&self.classes[class].name))).into(),
        }
    }

    pub fn static_field(&mut self, class: ClassId, name: &Atom) -> Option<(ClassId, Symbol<'a>)> {
        let (owner, member) = self.find_member(class, name, true)?;
        let MemberKind::Field(field) = member.kind else { return None };
        Some((owner, self.static_symbol(owner, name, member.span, field)))
    }

    fn static_symbol(&mut self, owner: ClassId, name: &Atom, span: Span, field: FieldSyntax<'a>) -> Symbol<'a> {
        let key = (owner, span, None);
        if let Some(&known) = self.members.get(&key) {
            if let Symbol::Pending(_) = known {
                self.report_lasting(errors::static_depends_on_itself(span, name));
                return Symbol::Failed;
            }
            return known;
        }
        self.members.insert(key, Symbol::Pending(span));
        let scope = self.new_scope(self.classes[owner].scope);
        self.scope_mut(scope).this = Some(Symbol::Class(owner));
        let name = format!("{}{}_{}", self.prefix(scope), self.classes[owner].name, name.trim_start_matches('#'));
        let symbol = self
            .in_declaration(scope, span, |checker| checker.static_global(name, span, field))
            .unwrap_or(Symbol::Failed);
        self.members.insert(key, symbol);
        symbol
    }
}
