//! Arithmetic on scalars and vectors.

use super::{Editor, Expr};
use naga::{BinaryOperator as Op, Expression, Literal, MathFunction, Scalar, TypeInner, VectorSize};

/// A scalar or a vector.
#[derive(Clone, Copy)]
pub struct Number {
    pub expr: Expr,
    pub size: Option<VectorSize>,
    pub scalar: Scalar,
}

impl Number {
    pub fn inner(self) -> TypeInner {
        self.size.map_or(self.scalar.to_inner_scalar(), |size| self.scalar.to_inner_vector(size))
    }
}

impl Editor<'_> {
    /// What stands for an old scalar or vector.
    pub fn number(&self, old: Expr) -> Number {
        Number { expr: self.copy_of(old), ..self.old.number(old) }
    }

    pub fn literal(&mut self, scalar: Scalar, value: f64) -> Number {
        let literal = match scalar {
            Scalar::U32 => Literal::U32(value as u32),
            Scalar::I32 => Literal::I32(value as i32),
            Scalar::U64 => Literal::U64(value as u64),
            Scalar::I64 => Literal::I64(value as i64),
            Scalar::U16 => Literal::U16(value as u16),
            Scalar::I16 => Literal::I16(value as i16),
            Scalar::F64 => Literal::F64(value),
            Scalar::F16 => Literal::F16(half::f16::from_f64(value)),
            _ => Literal::F32(value as f32),
        };
        Number { expr: self.add(Expression::Literal(literal)), size: None, scalar }
    }

    /// `value`, with the lanes of `like` if it is a scalar.
    pub fn splat(&mut self, value: Number, like: Number) -> Number {
        let (None, Some(size)) = (value.size, like.size) else { return value };
        Number { expr: self.add(Expression::Splat { size, value: value.expr }), size: like.size, ..value }
    }

    /// `value`, in the type of `like`.
    pub fn like(&mut self, value: f64, like: Number) -> Number {
        let scalar = self.literal(like.scalar, value);
        self.splat(scalar, like)
    }

    pub fn with(&mut self, left: Number, op: Op, right: Number) -> Number {
        let (left, right) = (self.splat(left, right), self.splat(right, left));
        let compares =
            matches!(op, Op::Equal | Op::NotEqual | Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual);
        let expr = self.add(Expression::Binary { op, left: left.expr, right: right.expr });
        Number { expr, scalar: if compares { Scalar::BOOL } else { left.scalar }, ..left }
    }

    pub fn with_number(&mut self, left: Number, op: Op, right: f64) -> Number {
        let scalar = if matches!(op, Op::ShiftLeft | Op::ShiftRight) { Scalar::U32 } else { left.scalar };
        let right = self.literal(scalar, right);
        self.with(left, op, right)
    }

    /// A function whose result has the type of `first`.
    pub fn math(&mut self, fun: MathFunction, first: Number, rest: &[Number]) -> Number {
        let [arg1, arg2, arg3] = [0, 1, 2].map(|index| rest.get(index).map(|argument| argument.expr));
        Number { expr: self.add(Expression::Math { fun, arg: first.expr, arg1, arg2, arg3 }), ..first }
    }

    pub fn clamp(&mut self, value: Number, low: f64, high: f64) -> Number {
        let bounds = [low, high].map(|bound| self.like(bound, value));
        self.math(MathFunction::Clamp, value, &bounds)
    }

    pub fn select(&mut self, condition: Number, accept: Number, reject: Number) -> Number {
        let select = Expression::Select { condition: condition.expr, accept: accept.expr, reject: reject.expr };
        Number { expr: self.add(select), ..accept }
    }

    /// `accept` where `condition` holds, and else `reject`.
    pub fn select_number(&mut self, condition: Number, accept: f64, reject: Number) -> Number {
        let accept = self.like(accept, reject);
        self.select(condition, accept, reject)
    }

    pub fn cast(&mut self, value: Number, scalar: Scalar) -> Number {
        if value.scalar == scalar {
            return value;
        }
        Number { expr: self.add(Expression::As { expr: value.expr, target: scalar }), scalar, ..value }
    }

    pub fn bitcast(&mut self, value: Number, scalar: Scalar) -> Number {
        if value.scalar == scalar {
            return value;
        }
        let ty = self.ty(Number { scalar, ..value }.inner());
        Number { expr: self.add(Expression::Bitcast { expr: value.expr, ty }), scalar, ..value }
    }

    /// An index of any integer type as a `u32`. A negative one becomes large.
    pub fn unsigned_index(&mut self, index: Number) -> Number {
        if index.scalar.width == 4 { self.bitcast(index, Scalar::U32) } else { self.cast(index, Scalar::U32) }
    }

    pub fn lane(&mut self, vector: Number, index: u32) -> Number {
        Number { expr: self.add(Expression::AccessIndex { base: vector.expr, index }), size: None, ..vector }
    }

    pub fn four_lanes(&mut self, lanes: [Number; 4]) -> Number {
        let vector = Number { size: Some(VectorSize::Quad), ..lanes[0] };
        let (ty, components) = (self.ty(vector.inner()), lanes.map(|lane| lane.expr).into());
        Number { expr: self.add(Expression::Compose { ty, components }), ..vector }
    }
}
