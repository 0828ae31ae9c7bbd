//! The few implicit conversions: to an optional, to a wider key type, and to a base.

use super::Checker;
use super::classes::MemberKind;
use super::expr::Typed;
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::constant::Const;
use crate::frontend::ids::StructId;
use crate::frontend::types::{BOOL, Length, Ty};
use crate::source::Span;

/// Whether a value of `actual` is a `declared` as it is. `T[]` admits any length.
pub fn fits(actual: Ty, declared: Ty) -> bool {
    match (actual, declared) {
        (Ty::Error, _) | (_, Ty::Error) => true,
        (Ty::Array(a, has), Ty::Array(b, wants)) => (has == wants || wants == Length::Runtime) && fits(*a, *b),
        _ => actual == declared,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn converts(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        match (from, to) {
            _ if fits(from, to) => true,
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
    pub(super) fn check_conversion(&mut self, typed: &Typed<'a>, ty: Ty<'a>) -> bool {
        self.spend(self.out.types.width(ty), Cost::Glance);
        if !self.converts(typed.ty, ty) {
            self.mismatch(typed, ty);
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

    pub(super) fn coerce(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        if fits(typed.ty, ty) {
            return if ty.is_error() { Typed::error(typed.span) } else { typed };
        }
        if !self.check_conversion(&typed, ty) || self.require_value(ty, typed.span).is_error() {
            return Typed::error(typed.span);
        }
        let constant = match (typed.ty, ty, typed.number()) {
            (Ty::Key(few), Ty::Key(many), Some(rank)) => many.iter().position(|key| *key == few[rank as usize]),
            _ => None,
        };
        let converted = Typed::constant(ty, typed.span, constant.map(|rank| Const::Number(rank as f64)));
        match typed.ty.is_object() {
            true => Typed { place: Some(self.copy_to_temporary(&typed)), ..converted },
            false => converted,
        }
    }

    /// An optional that is wrongly used as a `bool` was meant as a test, so what it guards is no news.
    pub(super) fn assume_tested(&mut self, typed: &Typed<'a>, used_as: Ty<'a>) {
        if let (Some(place), Ty::Optional(_, absence), BOOL) = (&typed.place, typed.ty, used_as) {
            let mut holds = self.frame.flow.clone();
            holds.exclude(place, absence);
            self.frame.split = Some((typed.span, holds, self.frame.flow.clone()));
        }
    }

    pub(super) fn mismatch(&mut self, typed: &Typed<'a>, ty: Ty<'a>) {
        let (found, wanted, quoted) = (self.show(typed.ty), self.show(ty), self.quote(typed.span));
        let is_absent_only = typed.ty.absence().is_possible() && self.converts(typed.ty.present(), ty);
        let same_name = found == wanted;
        self.assume_tested(typed, ty);
        let error = self.error(Code::Mismatch, typed.span, format!("expected `{wanted}`, found `{found}`"));
        let text = quoted.unwrap_or("...");
        match (typed.ty, ty.present()) {
            _ if same_name => error.help("these are two types of one name, declared in different places"),
            (Ty::Optional(..), BOOL) => error.help(format!(
                "test it: `{text} !== {}`",
                if typed.ty.absence().undefined { "undefined" } else { "null" }
            )),
            (Ty::Struct(_), Ty::Struct(_)) => {
                error.help(format!("structs match by name; if the fields are the same, write `{{ ...{text} }}`"))
            }
            _ if is_absent_only => error.help("it may be absent here; test it first, or give a fallback with `??`"),
            (Ty::Vector(_, crate::frontend::types::Scalar::Bool), BOOL) => {
                error.help("reduce the mask with `any(...)` or `all(...)`")
            }
            (Ty::Scalar(_), BOOL) => error.help(format!("a number is never true or false; compare it: `{text} !== 0`")),
            (from, to)
                if from.lanes().is_some()
                    && (from.with_scalar(to.scalar().unwrap_or(crate::frontend::types::Scalar::F32)) == to
                        || matches!((from, to), (Ty::Scalar(a), Ty::Vector(_, b)) if a == b)) =>
            {
                let replacement = format!("{}({text})", if to == ty { &wanted } else { "T" });
                error.help(format!("values never convert by themselves; write `{replacement}`"));
                if quoted.is_some() && to == ty { error.fix(typed.span, replacement) } else { error }
            }
            _ => error,
        };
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
        self.error(Code::BaseView, span, format!("as a `{base}`, this `{derived}` would lose its own `{name}`"))
            .label(declared, "overridden here")
            .help(format!(
                "a GPU has no dynamic dispatch; keep the type with a generic: `<T extends {base}>(value: T)`"
            ));
        false
    }
}
