//! Optional values, keys, and the implicit conversions.
//!
//! An optional is a struct of its value, `present` and `is_null`. The last counts only in a type
//! that may be both `null` and `undefined`.

use super::FunctionLowerer;
use super::place::{Access, Place, Value};
use crate::frontend::constant::Const;
use crate::frontend::types::{Absence, BOOL, BinaryOp, Field, Length, Scalar, Ty, U32};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    fn flag(&mut self, truth: bool) -> Value<'a> {
        self.constant(&truth.into(), BOOL)
    }

    fn is_present(&mut self, place: &Place<'a>) -> Value<'a> {
        match place.ty {
            Ty::Optional(..) => self.load(&self.part(place.clone(), 1)),
            ty => self.flag(!matches!(ty, Ty::Absent(_))),
        }
    }

    /// Whether `place` is `null`, given that it is absent.
    fn is_null(&mut self, place: &Place<'a>) -> Value<'a> {
        match place.ty {
            Ty::Optional(_, Absence::BOTH) => self.load(&self.part(place.clone(), 2)),
            ty => self.flag(ty.absence() == Absence::NULL),
        }
    }

    /// Whether `place` is absent in none of the `ways`.
    pub fn is_not(&mut self, place: &Place<'a>, ways: Absence) -> Value<'a> {
        let (possible, others) = (place.ty.absence(), place.ty.absence().without(ways));
        let answer = if others == possible {
            self.flag(true)
        } else if !others.is_possible() {
            self.is_present(place)
        } else {
            let (present, is_null) = (self.is_present(place), self.is_null(place));
            let is_other = if others.null { is_null } else { self.not(is_null) };
            self.combine(BinaryOp::LogicalOr, present, is_other)
        };
        Value { constant: None, ..answer }
    }

    /// The value of `place` as a `ty`, which the checker has found that it converts to.
    pub fn convert(&mut self, place: Place<'a>, ty: Ty<'a>) -> Value<'a> {
        match (place.ty, ty) {
            (from, _) if from.fits(ty) => self.read(&place),
            (Ty::Absent(Absence::UNDEFINED), _) => self.zero(ty),
            (from, Ty::Optional(inner, _)) => {
                let value = match from {
                    Ty::Absent(_) => self.zero(*inner),
                    Ty::Optional(..) => self.convert(self.part(place.clone(), 0), *inner),
                    _ => self.convert(place.clone(), *inner),
                };
                let parts = vec![value.expr, self.is_present(&place).expr, self.is_null(&place).expr];
                self.compose(ty, parts)
            }
            (Ty::Key(few), Ty::Key(many)) => {
                // Both are sorted, so each search goes on from the last.
                let (key, mut rest) = (self.read(&place), (0..).zip(many));
                let mut rank = |key| rest.find(|(_, known)| *known == key).map_or(0., |(rank, _)| f64::from(rank));
                if let Some(known) = key.constant.as_ref().and_then(|constant| constant.number()) {
                    return Value { ty, ..self.number(Scalar::U32, rank(&few[known as usize])) };
                }
                let table = Const::List(few.iter().map(|key| Const::Number(rank(key))).collect());
                let table = self.constant(&table, Ty::Array(&U32, Length::Fixed(few.len() as u32)));
                let entry = self.indexed(table.into(), key);
                Value { ty, ..self.load(&entry) }
            }
            (Ty::Struct(derived), Ty::Struct(base)) => {
                let structs = &self.checked.types.structs;
                self.rebuild(ty, |body, step| {
                    let wanted = &structs[base].fields[if let Access::Part(index) = step { index as usize } else { 0 }];
                    let is_it = |field: &Field| {
                        field.name == wanted.name && (!field.name.starts_with('#') || field.span == wanted.span)
                    };
                    match structs[derived].fields.iter().position(is_it) {
                        Some(index) => body.load(&body.part(place.clone(), index)),
                        None => body.impossible("a struct lacks a field of its base"),
                    }
                })
            }
            _ => self.impossible("a conversion is none of the implicit ones"),
        }
    }
}
