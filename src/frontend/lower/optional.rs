//! Optional values, keys, and the implicit conversions.
//!
//! An optional is a struct of its value, `present` and `is_null`. The last counts only in a type
//! that may be both `null` and `undefined`.

use super::function::Body;
use super::place::{Place, Step, Value};
use crate::frontend::syntax::At;
use crate::frontend::types::{Absence, BOOL, Scalar, Ty, U32};
use naga::{Block, Statement};
use swc_ecma_ast::{self as ast, BinaryOp, Expr};

/// One side of a comparison.
struct Compared<'a> {
    present: Value<'a>,
    is_null: Value<'a>,
    value: Option<Value<'a>>,
}

impl<'a> Body<'_, '_, 'a> {
    fn flag(&mut self, truth: bool) -> Value<'a> {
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

    /// The value of `place` as a `ty`, which the checker has found that it converts to.
    pub fn convert(&mut self, place: Place<'a>, ty: Ty<'a>) -> Value<'a> {
        match (place.ty, ty) {
            (from, _) if from == ty => self.read(&place),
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
                let table = crate::frontend::constant::Const::List(
                    few.iter().map(|key| crate::frontend::constant::Const::Number(rank(key))).collect(),
                );
                let table =
                    self.constant(&table, Ty::Array(&U32, crate::frontend::types::Length::Fixed(few.len() as u32)));
                let entry = self.indexed(table.into(), key);
                Value { ty, ..self.load(&entry) }
            }
            (Ty::Struct(derived), Ty::Struct(base)) => {
                let structs = &self.checked.types.structs;
                self.rebuild(ty, |body, step| {
                    let wanted = &structs[base].fields[if let Step::Part(index) = step { index as usize } else { 0 }];
                    let is_it = |field: &crate::frontend::types::Field| {
                        field.name == wanted.name && (!field.name.starts_with('#') || field.span == wanted.span)
                    };
                    body.load(&body.part(place.clone(), structs[derived].fields.iter().position(is_it).unwrap_or(0)))
                })
            }
            _ => self.read(&place),
        }
    }

    pub fn coalesce(&mut self, binary: &'a ast::BinExpr, ty: Ty<'a>) -> Value<'a> {
        let left = self.operand(&binary.left);
        match left.ty {
            Ty::Absent(_) => self.expect(&binary.right, ty),
            Ty::Optional(..) => {
                let (result, present) = (self.temporary("chosen", ty), self.is_present(&left));
                let choose = |body: &mut Self, source| {
                    let value = body.convert(source, ty);
                    body.store(&result, value);
                };
                let fallback = |body: &mut Self| {
                    let right = body.operand(&binary.right);
                    choose(body, right);
                };
                self.branch(present, |body| choose(body, body.part(left, 0)), fallback);
                self.load(&result)
            }
            _ => Value { constant: None, ..self.convert(left, ty) },
        }
    }

    /// Reads one side of a comparison, and its value too if the other side may have one.
    fn compared(&mut self, expr: &'a Expr, other: Ty<'a>) -> Compared<'a> {
        let place = self.operand(expr);
        let (present, is_null) = (self.is_present(&place), self.is_null(&place));
        let inner = if let Ty::Optional(..) = place.ty { self.part(place, 0) } else { place };
        let value = match (inner.ty, other.present()) {
            (Ty::Absent(_), _) | (_, Ty::Absent(_)) => None,
            (Ty::Key(own), Ty::Key(others)) => Some(Value {
                ty: U32,
                ..self.convert(inner, Ty::Key(if own.len() < others.len() { others } else { own }))
            }),
            _ => Some(self.read(&inner)),
        };
        Compared { present, is_null, value }
    }

    /// `a && b`, without the operands that are known to be true.
    fn both(&mut self, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        match [&a, &b].map(|side| side.constant.as_ref().and_then(|constant| constant.truth())) {
            [Some(true), _] | [_, Some(false)] => b,
            [_, Some(true)] | [Some(false), _] => a,
            _ => self.combine(BinaryOp::LogicalAnd, a, b),
        }
    }

    fn negated(&mut self, value: Value<'a>) -> Value<'a> {
        match value.constant.as_ref().and_then(|constant| constant.truth()) {
            Some(truth) => self.flag(!truth),
            None => self.not(value),
        }
    }

    /// `===` and its kin, where a side is a key, an optional, `null` or `undefined`.
    pub fn compare_others(&mut self, binary: &'a ast::BinExpr) -> Value<'a> {
        let [left_ty, right_ty] = self.operand_types(binary);
        let (left, right) = (self.compared(&binary.left, right_ty), self.compared(&binary.right, left_ty));
        let (absent_left, absent_right) = (self.negated(left.present.clone()), self.negated(right.present.clone()));
        let mut equal = self.both(absent_left, absent_right);
        if matches!(binary.op, BinaryOp::EqEqEq | BinaryOp::NotEqEq) {
            let alike = match left.is_null.constant.as_ref().zip(right.is_null.constant.as_ref()) {
                Some((a, b)) => self.flag(a == b),
                None => self.combine(BinaryOp::EqEq, left.is_null, right.is_null),
            };
            equal = self.both(equal, alike);
        }
        if let Some((a, b)) = left.value.zip(right.value) {
            let (present, same) = (self.both(left.present, right.present), self.combine(BinaryOp::EqEq, a, b));
            let same = self.both(present, same);
            equal = if equal.constant.is_some() { same } else { self.combine(BinaryOp::LogicalOr, equal, same) };
        }
        let result = if matches!(binary.op, BinaryOp::EqEq | BinaryOp::EqEqEq) { equal } else { self.negated(equal) };
        Value { constant: None, ..result }
    }

    /// A chain that `?.` may cut short, giving `undefined`.
    pub fn chain(&mut self, expr: &'a Expr, ty: Ty<'a>) -> Place<'a> {
        let result = (ty != Ty::Void).then(|| {
            let absent = self.zero(ty);
            self.variable("chain", absent)
        });
        let outer = std::mem::take(&mut self.chain);
        let last = self.link(expr);
        if let Some(result) = &result {
            let value = self.convert(last, ty);
            self.store(result, value);
        }
        for (before, condition) in std::mem::replace(&mut self.chain, outer).into_iter().rev() {
            let accept = self.code.close(before);
            self.code.push(Statement::If { condition, accept, reject: Block::new() });
        }
        result.unwrap_or(Place::nothing(ty))
    }

    /// The object left of a dot or a bracket. After `?.`, the rest of the chain runs only if it is present.
    pub fn object(&mut self, expr: &'a Expr, optional: bool) -> Place<'a> {
        let object = match expr {
            Expr::OptChain(_) => {
                let place = crate::stack::with_stack(|| self.link(expr));
                self.held(place, self.fact(expr.at()))
            }
            _ => self.operand(expr),
        };
        if !optional || !matches!(object.ty, Ty::Optional(..)) {
            return object;
        }
        let present = self.is_present(&object);
        let before = self.code.open();
        self.chain.push((before, present.expr));
        self.part(object, 0)
    }
}
