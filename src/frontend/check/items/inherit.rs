//! `extends`, mixins and `implements`: what a class inherits, and the rules it must keep.

use super::classes::{FieldSyntax, Member, MemberKind, is_mixin};
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, StructId};
use crate::frontend::resolve::{Item, ItemKind};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::Swizzle;
use crate::frontend::types::{StructKind, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Accessibility, Expr};

impl MemberKind<'_> {
    pub fn noun(&self) -> errors::MemberNoun {
        match self {
            Self::Field(_) => errors::MemberNoun::Field,
            Self::Method(_) => errors::MemberNoun::Method,
            Self::FunctionField(..) => errors::MemberNoun::FunctionField,
            Self::Accessor(_) => errors::MemberNoun::Accessor,
        }
    }

    fn is_defined(&self) -> bool {
        match self {
            Self::Field(field) => field.value.is_some(),
            Self::Method(function) | Self::FunctionField(function, _) => function.has_body(),
            Self::Accessor(halves) => halves.iter().flatten().all(|half| half.has_body()),
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// `class`, then each class above it.
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.base_of(class))
    }

    pub fn base_of(&self, class: ClassId) -> Option<ClassId> {
        match self.classes[class].base {
            Some(Symbol::Class(base)) => Some(base),
            _ => None,
        }
    }

    pub fn class_of(&self, id: StructId) -> Option<ClassId> {
        match self.out.types.structs[id].kind {
            StructKind::Class(class, _) => Some(class),
            _ => None,
        }
    }

    /// The struct of `class`, as a base of `id`.
    pub fn level(&self, id: StructId, class: ClassId) -> StructId {
        self.out.types.lineage(id).find(|&level| self.class_of(level) == Some(class)).unwrap_or(id)
    }

    /// The nearest declaration of a member in `class` or above it.
    pub fn find_member(&self, class: ClassId, name: &Atom, is_static: bool) -> Option<(ClassId, Member<'a>)> {
        let key = (name.clone(), is_static);
        self.ancestry(class).find_map(|class| Some((class, self.classes[class].members.get(&key)?.clone())))
    }

    pub fn base_class(&mut self, base: &'a Expr) -> Symbol<'a> {
        if let Some(applied) = self.mixin_application(base) {
            if let Symbol::Class(class) = applied {
                self.classes[class].is_nameless = true;
            }
            return applied;
        }
        match self.path(base) {
            Some(symbol @ (Symbol::Class(_) | Symbol::Failed)) => symbol,
            other => match self.type_expression(base).filter(|_| other.is_none()) {
                Some(symbol) => symbol,
                None => {
                    self.report_lasting(match base.is_call() {
                        true => errors::base_call_is_no_mixin(base.at()),
                        false => errors::base_is_no_class(base.at()),
                    });
                    Symbol::Failed
                }
            },
        }
    }

    /// The class that `expr` makes, if it is a call of a mixin.
    pub fn mixin_application(&mut self, expr: &'a Expr) -> Option<Symbol<'a>> {
        let (call, callee) = CallSyntax::of(syntax::unparenthesized(expr)).filter(|_| !expr.is_new())?;
        let Symbol::Mixin(item @ Item { kind: ItemKind::Function(function, _), .. }) = self.path(callee?)? else {
            return None;
        };
        let class = is_mixin(function)?;
        let parameter = function.parameters.first().and_then(|parameter| parameter.name());
        let extends_it = |name: &ast::Ident| {
            class.super_class.as_ref().and_then(|base| base.as_ident()).is_some_and(|base| base.sym == name.sym)
        };
        let scope = self.new_scope(item.scope);
        match (parameter, call.arguments, function.parameters.len()) {
            (None, [], 0) => {}
            (Some(name), [argument], 1)
                if extends_it(name) && argument.spread.is_none() && call.type_arguments.is_none() =>
            {
                let base = self.base_class(&argument.expr);
                self.define(scope, name, base);
            }
            _ => {
                self.report_lasting(errors::bad_mixin_application(call.span, &item.name));
                return Some(Symbol::Failed);
            }
        }
        let applied =
            self.in_declaration(scope, call.span, |checker| checker.declare_class(&item.name, item.span, class, true));
        Some(applied.map_or(Symbol::Failed, Symbol::Class))
    }

    pub fn check_members(&mut self, class: ClassId) {
        let (is_abstract, base) = (self.classes[class].syntax.is_abstract, self.base_of(class));
        for ((name, is_static), member) in self.own_members(class) {
            let inherited =
                base.filter(|_| !name.starts_with('#')).and_then(|base| self.find_member(base, &name, is_static));
            let (span, at) = (member.span, inherited.as_ref().map(|(_, above)| above.span));
            let error = match (&member.kind, inherited.as_ref().map(|(_, above)| (&above.kind, above.visibility))) {
                _ if member.is_abstract && !is_abstract => errors::abstract_member_in_concrete_class(span, &name, at),
                (kind, _) if member.is_abstract && kind.is_defined() => {
                    errors::abstract_member_is_defined(span, &name, at)
                }
                (MemberKind::Method(_) | MemberKind::Accessor(_), _)
                    if !member.is_abstract && !member.kind.is_defined() =>
                {
                    errors::method_without_body(span, &name, at)
                }
                (_, None) if member.overrides && self.classes[class].base.is_none_or(|_| base.is_some()) => {
                    errors::member_overrides_nothing(span, &name)
                }
                (_, Some((_, Accessibility::Private))) => errors::private_member_redeclared(span, &name, at),
                // Whether that clears what the base assigned depends on a compiler option.
                (
                    MemberKind::Field(FieldSyntax { optional: true, value: None, is_parameter: false, .. }),
                    Some((MemberKind::Field(_), _)),
                ) if !member.is_abstract && inherited.as_ref().is_some_and(|(_, above)| !above.is_abstract) => {
                    errors::optional_field_redeclared(span, &name, at)
                }
                (MemberKind::FunctionField(..), Some((MemberKind::Method(_), _))) | (_, None) => continue,
                (kind, Some((above, _))) if kind.noun() != above.noun() => {
                    errors::member_changes_kind(span, &name, kind.noun(), above.noun(), at)
                }
                _ => continue,
            };
            self.report_lasting(error);
        }
        if is_abstract || self.classes[class].is_mixin {
            return;
        }
        let keys = self.ancestry(class).skip(1).flat_map(|above| self.classes[above].members.iter());
        let mut nearest = keys
            .filter(|(_, member)| member.is_abstract)
            .filter_map(|((name, _), _)| Some((name.clone(), self.find_member(class, name, false)?)));
        let missing = nearest.find(|(_, (owner, member))| {
            *owner != class && member.is_abstract && !matches!(member.kind, MemberKind::Field(_))
        });
        drop(nearest);
        if let Some((name, (_, member))) = missing {
            self.report_lasting(errors::abstract_member_not_implemented(
                self.classes[class].span,
                &self.classes[class].name,
                &name,
                member.span,
            ));
        }
    }

    /// A member of the interface `contract`, or of one it extends, that `ty` lacks.
    pub fn missing_member(&mut self, ty: Ty<'a>, contract: &'a Item<'a>) -> Option<(Atom, Span)> {
        let (members, bases) = match contract.kind {
            ItemKind::Interface(interface) => (&interface.body.body, &interface.extends[..]),
            ItemKind::Alias(alias) => (&alias.type_ann.as_ts_type_lit()?.members, &[][..]),
            _ => return None,
        };
        self.lacks(ty, members).or_else(|| {
            self.in_declaration(contract.scope, contract.span, |checker| {
                bases.iter().find_map(|base| match checker.type_expression(&base.expr)? {
                    Symbol::Item(above) => checker.missing_member(ty, above),
                    _ => None,
                })
            })?
        })
    }

    /// One of `members` that `ty` does not have.
    pub fn lacks(&self, ty: Ty<'a>, members: &[ast::TsTypeElement]) -> Option<(Atom, Span)> {
        self.spend(members.len(), Cost::Step).then_some(())?;
        let has = |name: &Atom| match ty {
            Ty::Struct(id) => {
                self.out.types.structs[id].fields.iter().any(|field| field.name == *name || field.ty.is_error())
                    || self.class_of(id).is_some_and(|class| self.find_member(class, name, false).is_some())
            }
            Ty::Vector(width, _) => Swizzle::parse(name, width).is_some(),
            Ty::Array(..) => name == "length",
            _ => false,
        };
        let required = members.iter().filter_map(|member| match member {
            ast::TsTypeElement::TsPropertySignature(ast::TsPropertySignature { key, optional: false, .. })
            | ast::TsTypeElement::TsMethodSignature(ast::TsMethodSignature { key, optional: false, .. })
            | ast::TsTypeElement::TsGetterSignature(ast::TsGetterSignature { key, .. }) => key.as_ident(),
            _ => None,
        });
        let each = Cost::Item as usize + 5 * self.out.types.width(ty);
        let required = required.take_while(|_| self.spend(each, Cost::Step));
        required.map(|name| (name.sym.clone(), name.at())).find(|(name, _)| !has(name))
    }

    pub fn check_implements(&mut self, class: ClassId, ty: Ty<'a>) {
        for written in &self.classes[class].syntax.implements {
            let Some(Symbol::Item(contract)) =
                self.in_scope(self.classes[class].scope, |checker| checker.type_expression(&written.expr))
            else {
                continue;
            };
            if let Some((name, declared)) = self.missing_member(ty, contract) {
                self.report_lasting(errors::contract_member_missing(
                    written.at(),
                    &self.classes[class].name,
                    &name,
                    &contract.name,
                    declared,
                ));
            }
        }
    }

    /// Whether the current code may use a member of `owner` on an object of the class `on`.
    pub fn check_visible(
        &mut self,
        visibility: Accessibility,
        owner: ClassId,
        on: Option<ClassId>,
        name: &str,
        span: Span,
    ) -> bool {
        if self.is_visible(visibility, owner, on) {
            return true;
        }
        let class = &self.classes[owner].name;
        self.report(match visibility {
            Accessibility::Protected => errors::member_is_protected(span, name, class),
            _ => errors::member_is_private(span, name, class),
        });
        false
    }

    fn is_visible(&self, visibility: Accessibility, owner: ClassId, on: Option<ClassId>) -> bool {
        if visibility == Accessibility::Public {
            return true;
        }
        let Some(home) = self.home() else { return false };
        let extends = |class, base| self.ancestry(class).any(|above| above == base);
        // A subclass may declare a protected member again, and the base's code still uses it.
        home == owner
            || visibility == Accessibility::Protected
                && (extends(home, owner) || extends(owner, home))
                && on.is_none_or(|on| extends(on, home))
    }
}
