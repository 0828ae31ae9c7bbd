//! Optional values, keys, and the implicit conversions.
//!
//! An optional is a struct of its value, `present` and `is_null`. The last counts only in a type
//! that may be both `null` and `undefined`.

use super::FunctionLowerer;
use super::place::{Access, Place, Value};
use crate::frontend::constant::Const;
use crate::frontend::types::{Absence, BOOL, BinaryOp, Length, Scalar, Ty, U32};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn flag(&mut self, truth: bool) -> Value<'a> {
        self.constant(&truth.into(), BOOL)
    }

    pub fn is_present(&mut self, place: &Place<'a>) -> Value<'a> {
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
                // A member of a union is converted only where its tag is among its own keys.
                let key = self.read(&place);
                let rank = |key: &str| {
                    many.binary_search_by(|known| known.encode_utf16().cmp(key.encode_utf16())).unwrap_or(0) as f64
                };
                if let Some(known) = key.constant.as_ref().and_then(|constant| constant.number()) {
                    return Value { ty, ..self.number(Scalar::U32, rank(&few[known as usize])) };
                }
                let table = Const::List(few.iter().map(|key| Const::Number(rank(key))).collect());
                let table = self.constant(&table, Ty::Array(&U32, Length::Fixed(few.len() as u32)));
                let entry = self.indexed(table.into(), key);
                Value { ty, ..self.load(&entry) }
            }
            (Ty::Scalar(_), Ty::Scalar(scalar)) => {
                let number = self.read(&place);
                self.cast(number, scalar)
            }
            (from, _) if from.is_object() && ty.is_object() => {
                let types = &self.checked.types;
                let sources = if let (Ty::Struct(own), Ty::Struct(wanted)) = (from, ty) {
                    types.field_sources(own, wanted)
                } else {
                    Vec::new()
                };
                self.rebuild(ty, |body, step| {
                    let (index, part) = match step {
                        Access::Part(index) => {
                            let source = sources.get(index as usize).copied().unwrap_or(Some(index as usize));
                            (index as usize, source.map(|source| body.part(place.clone(), source)))
                        }
                        Access::Index(index, _) => (0, Some(body.indexed(place.clone(), Value::new(index, U32)))),
                    };
                    match (part, types.part(ty, index)) {
                        (Some(part), wanted) => body.convert(part, wanted),
                        (None, wanted) => body.zero(wanted),
                    }
                })
            }
            _ => self.impossible("a conversion is none of the implicit ones"),
        }
    }
}
