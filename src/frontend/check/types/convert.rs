//! The few implicit conversions: to an optional, to a wider key type, and to a base.

use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::check::Checker;
use crate::frontend::check::items::classes::MemberKind;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::tree::Kind;
use crate::frontend::types::Ty;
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
            (Ty::Struct(derived), Ty::Struct(base)) => self.out.types.extends(derived, base),
            _ => false,
        }
    }

    /// Reports why `typed` cannot become a `ty`, if it cannot.
    pub fn check_conversion(&mut self, typed: &Typed<'a>, ty: Ty<'a>) -> bool {
        self.spend(self.out.types.width(ty), Cost::Step);
        if !self.converts(typed.ty, ty) {
            self.report_mismatch(typed, ty);
            return false;
        }
        match (typed.ty.present(), ty.present()) {
            (Ty::Struct(derived), Ty::Struct(base)) if derived != base => {
                self.spend(
                    self.out.types.structs[base].fields.len() * (1 + self.out.types.width(typed.ty)),
                    Cost::Item,
                );
                self.spreads.views.entry((derived, base)).or_insert(typed.span);
                self.check_base_view(derived, base, typed.span)
            }
            _ => true,
        }
    }

    /// `typed` as a `ty`, or a mistake.
    pub fn coerce(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        let converts =
            typed.ty.fits(ty) || self.check_conversion(&typed, ty) && !self.require_value(ty, typed.span).is_error();
        if converts { self.convert(typed, ty) } else { Typed::error(typed.span) }
    }

    /// The same, where it is known to convert.
    pub fn convert(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        if typed.ty.fits(ty) {
            return if ty.is_error() { Typed::error(typed.span) } else { typed };
        }
        let rank = match (typed.ty, ty, typed.number()) {
            (Ty::Key(few), Ty::Key(many), Some(rank)) => many.iter().position(|key| *key == few[rank as usize]),
            _ => None,
        };
        self.known_node(Kind::Convert(typed.node), ty, typed.span, rank.map(|rank| Const::Number(rank as f64)))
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
