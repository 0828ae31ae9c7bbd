//! Getters, setters and static fields.

use super::arguments::Input;
use super::classes::{FieldSyntax, MemberKind};
use super::expr::{Access, Typed, Usage};
use super::instance::This;
use super::literal::Hint;
use super::method::Bound;
use super::scope::Symbol;
use super::{Call, Checker, Meaning};
use crate::diagnostic::Code;
use crate::frontend::ids::{ClassId, FunctionId};
use crate::frontend::syntax::At;
use crate::frontend::types::{Signature, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// A setter that an assignment is about to call.
#[derive(Clone)]
pub struct Setter<'a> {
    bound: Bound<'a>,
    function: FunctionId,
    through: &'a Signature<'a>,
    mark: usize,
}

fn call_of<'a>(typed: &mut Typed<'a>) -> Option<Box<Call<'a>>> {
    if let Meaning::Call(call) = std::mem::take(&mut typed.meaning) { Some(call) } else { None }
}

impl<'a> Checker<'a, '_> {
    /// The getter and the setter of an accessor. A half with no annotation takes the other's.
    pub(super) fn accessor_halves(
        &mut self,
        owner: ClassId,
        this: This,
        name: &Atom,
    ) -> [Option<(FunctionId, Option<&'a Signature<'a>>)>; 2] {
        let member = self.classes[owner].members[&(name.clone(), matches!(this, This::Class(_)))].clone();
        let MemberKind::Accessor([get, set]) = &member.kind else { return [None, None] };
        let getter = get.as_ref().map(|syntax| self.member_function(owner, this, name, member.span, syntax, "get_"));
        let setter = set.as_ref().map(|syntax| self.member_function(owner, this, name, member.span, syntax, "set_"));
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
                    self.bad_member(member.span, format!("the setter of `{name}` needs a value's type"))
                        .help("annotate its parameter, or the getter's result");
                    (setter, signature(self, vec![Ty::Error], Ty::Void))
                }
                Some(ty) => (setter, signature(self, vec![ty], Ty::Void)),
            }
        });
        [getter, setter]
    }

    pub(super) fn accessor(
        &mut self,
        bound: Bound<'a>,
        owner: ClassId,
        name: &Atom,
        span: Span,
        usage: Usage,
    ) -> Typed<'a> {
        let [getter, setter] = self.accessor_halves(owner, bound.this, name);
        let missing = match (usage, getter, setter) {
            (Usage::Read | Usage::Update, None, _) => Some((Code::BadMember, "getter")),
            (Usage::Write | Usage::Update, _, None) => Some((Code::ReadOnly, "setter")),
            _ => None,
        };
        if let Some((code, half)) = missing {
            return self.fail(
                code,
                span,
                format!("`{name}` has no {half}"),
                "the nearest class that declares either half must declare the one used",
            );
        }
        let member = self.classes[owner].members[&(name.clone(), bound.object.is_none())].clone();
        let on = if let This::Object(id) = bound.this { self.class_of(id) } else { None };
        let mut used = member.uses.into_iter().zip([usage != Usage::Write, usage != Usage::Read]);
        if !used.all(|(visibility, is_used)| {
            !is_used || visibility == member.visibility || self.check_visible(visibility, owner, on, name, span)
        }) {
            return Typed::error(span);
        }
        self.refuse_abstract(&member, name, span);
        let mark = self.mark();
        let mut typed = match (getter.filter(|_| usage != Usage::Write), setter) {
            (Some((function, through)), _) => {
                self.call_site(super::invoke::Site { through, ..bound.clone().site(function, span, mark) }, Vec::new())
            }
            (None, Some((_, Some(through)))) => Typed::new(through.parameters[0], span),
            _ => Typed::error(span),
        };
        typed.meaning = Meaning::Accessor(call_of(&mut typed), None);
        typed.access = match setter.filter(|_| usage != Usage::Read) {
            Some((function, Some(through))) => Access::Setter(Box::new(Setter { bound, function, through, mark })),
            _ => Access::Returned,
        };
        typed
    }

    /// Calls `setter` for the assignment to the target at `span`.
    pub(super) fn call_setter(&mut self, setter: Setter<'a>, value: Typed<'a>, span: Span) {
        let site = super::invoke::Site {
            through: Some(setter.through),
            ..setter.bound.site(setter.function, span, setter.mark)
        };
        let call = call_of(&mut self.call_site(site, vec![Input::Ready(value)]));
        if let Some(Meaning::Accessor(_, slot)) = self.fact(span).map(|fact| &mut fact.meaning) {
            *slot = call;
        }
    }

    pub(super) fn super_member(&mut self, member: &'a ast::SuperPropExpr, usage: Usage) -> Typed<'a> {
        let span = member.at();
        let Some((bound, owner, found, name)) = self.through_super(member) else { return Typed::error(span) };
        match (found.kind, bound.this) {
            (MemberKind::Accessor(_), _) => self.accessor(bound, owner, &name, span, usage),
            (MemberKind::Field(_), This::Class(class)) if usage == Usage::Read => {
                self.static_member(owner, class, &name, span, span, usage, Hint::None)
            }
            (kind, _) => self.fail(
                Code::BadMember,
                span,
                format!("`super.{name}` is {}, which cannot be used like this", kind.noun()),
                "call a method; assign a static on the class that declares it",
            ),
        }
    }

    /// `Class.name`, looked up from `start` and used on `class`.
    #[allow(clippy::too_many_arguments, reason = "two classes and two spans")]
    pub(super) fn static_member(
        &mut self,
        start: ClassId,
        class: ClassId,
        name: &Atom,
        at: Span,
        span: Span,
        usage: Usage,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let Some((owner, member)) = self.class_member(start, name, at) else { return Typed::error(span) };
        match member.kind {
            MemberKind::Accessor(_) => self.accessor(Bound::class(class), owner, name, span, usage),
            MemberKind::Field(field) => {
                let is_inherited = self
                    .ancestry(class)
                    .skip(1)
                    .take_while(|above| self.classes[*above].is_mixin)
                    .all(|above| above != owner)
                    && owner != class;
                if usage != Usage::Read && is_inherited {
                    let help =
                        format!("in JavaScript that makes a new static; assign `{}.{name}`", self.classes[owner].name);
                    return self.fail(
                        Code::ReadOnly,
                        span,
                        format!("`{name}` is inherited, so it cannot be assigned on this class"),
                        help,
                    );
                }
                let symbol = self.static_symbol(owner, name, member.span, field);
                let typed = self.symbol(symbol, name, span, usage, hint);
                if field.readonly { Typed { access: Access::Readonly(member.span), ..typed } } else { typed }
            }
            // Passed on, it has no `this`, as in JavaScript.
            MemberKind::Method(ref syntax) if usage == Usage::Read => {
                let function =
                    self.member_function(owner, super::instance::This::Class(class), name, member.span, syntax, "");
                Typed::new(Ty::Function(crate::frontend::types::Callable::Declared(function)), span)
            }
            _ => self.fail(
                Code::BadMember,
                at,
                format!("`{name}` is a method, so it must be called"),
                format!("to pass it on, wrap it: `(x) => {}.{name}(x)`", self.classes[class].name),
            ),
        }
    }

    pub(super) fn static_field(&mut self, class: ClassId, name: &Atom) -> Option<(ClassId, Symbol<'a>)> {
        let (owner, member) = self.find_member(class, name, true)?;
        let MemberKind::Field(field) = member.kind else { return None };
        Some((owner, self.static_symbol(owner, name, member.span, field)))
    }

    fn static_symbol(&mut self, owner: ClassId, name: &Atom, span: Span, field: FieldSyntax<'a>) -> Symbol<'a> {
        let key = (owner, span, None);
        if let Some(&known) = self.members.get(&key) {
            if let Symbol::Pending(_) = known {
                self.lasting_error(Code::TooEarly, span, format!("`{name}` is defined in terms of itself"));
                return Symbol::Failed;
            }
            return known;
        }
        self.members.insert(key, Symbol::Pending(span));
        let scope = self.new_scope(self.classes[owner].scope);
        self.set(scope, crate::frontend::resolve::Space::Value, &"this".into(), span, Symbol::Class(owner));
        let name = format!("{}{}_{}", self.prefix(scope), self.classes[owner].name, name.trim_start_matches('#'));
        let symbol =
            self.apart(scope, span, |checker| checker.static_global(name, span, field)).unwrap_or(Symbol::Failed);
        self.members.insert(key, symbol);
        symbol
    }
}
