//! The implicit conversions: to an optional, to a wider key type, to a base, between plain numbers and
//! scalars, and part by part between objects that have the same parts.

use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::check::Checker;
use crate::frontend::check::items::classes::MemberKind;
use crate::frontend::check::typed::{Typed, Typing};
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::tree::Kind;
use crate::frontend::types::{F32, F64, I32, Plain, Scalar, Ty, U32};
use crate::source::Span;

impl<'a> Checker<'a, '_> {
    pub fn converts(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        match (from, to) {
            _ if from.fits(to) => true,
            (Ty::Absent(absence), _) => to.absence().covers(absence),
            (_, Ty::Optional(inner, absence)) => {
                absence.covers(from.absence()) && self.converts(from.present(), *inner)
            }
            (Ty::Key(few), Ty::Key(many)) => {
                // Both are sorted.
                let mut rest = many.iter();
                few.iter().all(|key| rest.any(|known| known == key))
            }
            (Ty::Plain(_), _) | (_, Ty::Plain(Plain::Shared(_))) if !from.is_long_or_short() => {
                from.is_number() && to.is_number()
            }
            (Ty::Scalar(_), Ty::Plain(_)) => to.held() == from,
            (Ty::Struct(derived), Ty::Struct(base)) if self.out.types.extends(derived, base) => true,
            (Ty::Struct(own), Ty::Struct(union)) if self.member_for(own, union).is_some() => true,
            _ => self
                .part_pairs(from, to)
                .is_some_and(|pairs| pairs.into_iter().all(|(from, to)| self.part_converts(from, to))),
        }
    }

    /// The same for a value, which may do where not every value of its type would.
    pub fn takes_as_is(&self, typed: &Typed<'a>, ty: Ty<'a>) -> bool {
        self.converts(typed.ty, ty)
            || typed.typing == Typing::Literal && ty.present() == Ty::Scalar(Scalar::F16)
            || typed.ty == F32 && ty.present() == F64 && self.is_untyped(typed.node)
    }

    /// Reports why `typed` cannot become a `ty`, if it cannot.
    pub fn check_conversion(&mut self, typed: &Typed<'a>, ty: Ty<'a>) -> bool {
        self.spend(self.out.types.width(ty), Cost::Step);
        if !self.takes_as_is(typed, ty) {
            self.report_mismatch(typed, ty);
            return false;
        }
        match (typed.ty.present(), ty.present()) {
            (Ty::Struct(derived), Ty::Struct(base)) if derived != base && self.out.types.extends(derived, base) => {
                self.spend(
                    self.out.types.structs[base].fields.len() * (1 + self.out.types.width(typed.ty)),
                    Cost::Item,
                );
                self.spreads.views.entry((derived, base)).or_insert(typed.span);
                self.check_base_view(derived, base, typed.span)
            }
            _ => {
                self.note_omitted_fields(typed.ty, ty, typed.span);
                true
            }
        }
    }

    /// `typed` as a `ty`, or a mistake.
    pub fn coerce(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        let typed = self.as_member(typed, ty);
        let typed = self.as_narrower_key(typed, ty);
        let typed = if typed.ty == I32 && ty.held() == U32 { self.as_bits(typed, Scalar::U32) } else { typed };
        let converts = typed.ty.fits(ty)
            || self.check_conversion(&typed, ty)
                && !self.require_value(self.with_lengths(ty, typed.ty), typed.span).is_error();
        if converts { self.convert(typed, ty) } else { Typed::error(typed.span) }
    }

    /// The same, where it is known to convert.
    pub fn convert(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        if typed.ty.fits(ty) {
            return if ty.is_error() { Typed::error(typed.span) } else { typed };
        }
        let (span, payload) = (typed.span, ty.present());
        let ty = self.with_lengths(ty, typed.ty);
        match (typed.ty, payload.held()) {
            (Ty::Plain(_) | F32, Ty::Scalar(scalar)) if typed.ty != payload => {
                // No one has written the type that a variable has adopted, so it truncates nothing.
                let is_adopted = matches!(payload, Ty::Plain(Plain::Adopted(_))) && typed.ty.is_plain();
                let number = if is_adopted { self.exactly_to(typed, scalar) } else { self.adapt(typed, scalar) };
                return match ty {
                    _ if number.ty == ty || number.ty.is_error() => number,
                    Ty::Optional(..) => self.node(Kind::Convert(number.node), ty, span),
                    _ => self.known_node(Kind::Convert(number.node), ty, span, number.constant),
                };
            }
            (Ty::Plain(_), Ty::Plain(_)) if ty == payload => return Typed { ty, ..typed },
            (Ty::Struct(own), Ty::Struct(union))
                if let Some(member) = self.member_for(own, union).filter(|id| *id != own) =>
            {
                self.retype_literal(own, payload);
                let member = self.convert(typed, Ty::Struct(member));
                return self.convert(member, ty);
            }
            _ => {}
        }
        let constant = typed.constant.as_ref().and_then(|value| self.converted_constant(value, typed.ty, ty, span));
        let is_copied_number = typed.ty.present().is_plain();
        if (constant.is_none() || ty.is_plain()) && !is_copied_number {
            self.meet(typed.ty, ty);
        }
        if constant.is_none() && typed.ty.is_object() && self.keeps_storage(typed.ty, ty) {
            return Typed { ty, ..typed };
        }
        self.known_node(Kind::Convert(typed.node), ty, span, constant)
    }

    /// Like [`Self::coerce`], for a name or a parameter, which can have the object's own type.
    pub fn coerce_keeping_object(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        let is_constant_with_plain = typed.constant.is_some() && self.out.types.measure(typed.ty).holds.plain;
        if typed.ty.fits(ty) || is_constant_with_plain || !self.stands_for(typed.ty, ty) {
            return self.coerce(typed, ty);
        }
        self.meet(typed.ty, ty);
        typed
    }

    pub fn report_mismatch(&mut self, typed: &Typed<'a>, ty: Ty<'a>) {
        let error = self.mismatch(typed, ty);
        self.report(error);
    }

    /// The error for `typed` where a `ty` is wanted, for the caller to report.
    pub fn mismatch(&self, typed: &Typed<'a>, ty: Ty<'a>) -> Diagnostic {
        let (found, wanted, quoted) = (self.show(typed.ty), self.show(ty), self.quote(typed.span));
        let is_absent_only = typed.ty.absence().is_possible() && self.converts(typed.ty.present(), ty);

        errors::type_mismatch(typed.span, (typed.ty, &found), (ty, &wanted), quoted, is_absent_only)
    }

    /// Dispatch is static, so a base sees none of what `derived` overrides.
    fn check_base_view(&mut self, derived: StructId, base: StructId, span: Span) -> bool {
        let (Some(derived_class), Some(base_class)) = (self.class_of(derived), self.class_of(base)) else {
            return true;
        };
        let between = self.ancestry(derived_class).take_while(|&class| class != base_class);
        let mut members = between.flat_map(|class| &self.classes[class].members);
        let overriding = members.find(|((name, is_static), member)| {
            self.spend(1, Cost::Item);
            !is_static
                && !name.starts_with('#')
                && !matches!(member.kind, MemberKind::Field(_))
                && self.find_member(base_class, name, false).is_some()
        });
        let Some((name, declared)) = overriding.map(|((name, _), member)| (name.clone(), member.span)) else {
            return true;
        };
        drop(members);
        let (derived, base) = (self.show(Ty::Struct(derived)), self.show(Ty::Struct(base)));
        self.report(errors::base_view_loses_override(span, &derived, &base, &name, declared));
        false
    }
}
