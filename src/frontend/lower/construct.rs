//! Values that are built from parts.

use super::FunctionLowerer;
use super::builder::Expr;
use super::handles::Held;
use super::place::Place;
use super::place::Value;
use super::types::Layout;
use crate::frontend::constant::Const;
use crate::frontend::ids::NodeId;
use crate::frontend::tree::Kind;
use crate::frontend::types::{Scalar, Ty};
use naga::Expression;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn constant(&mut self, value: &Const, ty: Ty<'a>) -> Value<'a> {
        if ty.is_handle() {
            let resource = self.constant_handle(value, ty);
            return self.load(&resource);
        }
        let expr = self.module.constant(value, ty, &mut |expression| self.code.constant(expression));
        self.note_constant(expr, value, ty);
        Value { expr, ty, constant: Some(value.clone()) }
    }

    pub fn constant_handle(&mut self, value: &Const, ty: Ty<'a>) -> Place<'a> {
        let (held, index) = value.as_handle().map_or((Held::Nothing, 0.), |(id, index)| (Held::Resource(id), index));
        let index = self.number(Scalar::U32, index).expr;
        self.handle(held, index, ty)
    }

    pub fn number(&mut self, scalar: Scalar, value: f64) -> Value<'a> {
        self.constant(&Const::Number(value), Ty::Scalar(scalar))
    }

    pub fn zero(&mut self, ty: Ty<'a>) -> Value<'a> {
        Value { constant: None, ..self.constant(&Const::zero(ty), ty) }
    }

    pub fn compose(&mut self, ty: Ty<'a>, parts: Vec<Expr>) -> Value<'a> {
        let build = |lowerer: &mut Self, parts| lowerer.with_padding(ty, parts);
        Value::new(if self.holds_handles(ty) { self.with_handles(ty, parts, build) } else { build(self, parts) }, ty)
    }

    fn with_padding(&mut self, ty: Ty<'a>, parts: Vec<Expr>) -> Expr {
        let lowered = self.module.lowered(ty, Layout::Natural);
        let padded = self.module.padded(&lowered, parts).into_iter();
        let components: Vec<_> = padded
            .map(|part| part.unwrap_or_else(|padding| self.code.unemitted(Expression::ZeroValue(padding))))
            .collect();
        self.code.emit(Expression::Compose { ty: lowered.handle, components: components.clone() }, &components)
    }

    pub fn members(&mut self, base: Expr, count: usize) -> Vec<Expr> {
        (0..count as u32).map(|index| self.code.emit(Expression::AccessIndex { base, index }, &[base])).collect()
    }

    pub fn construct(&mut self, parts: &[NodeId], ty: Ty<'a>) -> Value<'a> {
        let values: crate::Few<_> = parts.iter().map(|part| self.value(*part)).collect();
        let exprs = |values: &[Value]| values.iter().map(|value| value.expr).collect();
        let Some(scalar) = ty.scalar() else {
            return if values.is_empty() { self.zero(ty) } else { self.compose(ty, exprs(&values)) };
        };
        let parts = match (ty, &values[..]) {
            (_, [only]) if only.ty == ty => return only.clone(),
            (Ty::Vector(..), [only]) => return self.splat(only.clone(), ty),
            // naga cannot resize a matrix, and not every back end converts one.
            (Ty::Matrix(columns, rows, _), [matrix]) => (0..columns)
                .map(|column| {
                    let column = self
                        .load(&self.part(matrix.clone().into(), column.into()).swizzled(&[0, 1, 2, 3][..rows.into()]));
                    self.cast(column, scalar).expr
                })
                .collect(),
            (Ty::Matrix(_, rows, _), [Value { ty: Ty::Scalar(_), .. }, ..]) => values
                .chunks(rows.into())
                .map(|column| self.compose(Ty::Vector(rows, scalar), exprs(column)).expr)
                .collect(),
            (Ty::Vector(_, Scalar::F64), _) => {
                values.iter().flat_map(|value| self.lanes_of(value)).map(|lane| lane.expr).collect()
            }
            _ => exprs(&values),
        };
        self.compose(ty, parts)
    }

    /// A struct or a record, whose fields `entries` give in any order.
    pub fn object(&mut self, entries: &[NodeId], ty: Ty<'a>) -> Value<'a> {
        let mut fields = Vec::with_capacity(entries.len());
        for &entry in entries {
            match self.tree[entry].kind {
                Kind::Field(index, value) => fields.push((index, self.value(value).expr)),
                _ => self.effect(entry),
            }
        }
        fields.sort_by_key(|(index, _)| *index);
        self.compose(ty, fields.into_iter().map(|(_, value)| value).collect())
    }
}
