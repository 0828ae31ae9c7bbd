//! Operations on `f64`.
//!
//! One is held as two words, and a vector or a matrix as a struct. So each operation is taken apart into those on
//! single doubles, in the order that JavaScript would have, and each of these calls a routine of `doubles.ts`.

use super::FunctionLowerer;
use super::builder::Expr;
use super::place::{Access, Place, Value};
use crate::Few;
use crate::frontend::builtins::{Expansion, Helper};
use crate::frontend::types::BinaryOp::{self, Add, BitAnd, BitXor, Div, Equal, Lt, LtEq, Mul, Sub};
use crate::frontend::types::{BOOL, F64, Scalar, Ty, U32};
use naga::{BinaryOperator, Expression, MathFunction as M, TypeInner};

const WORDS: Ty = Ty::Vector(2, Scalar::U32);
const SIGN: f64 = (1u32 << 31) as f64;

/// How [`Frontend`](crate::Frontend) computes with `f64`. Buffers have the same layout either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Float64 {
    /// In integers. That gives JavaScript's very bits, on any device.
    #[default]
    Emulated,
    /// In the device's own doubles, which needs `SHADER_F64`. A driver may fuse or regroup them.
    Native,
}

/// Whether `ty` is a vector or a matrix that is held as a struct.
pub fn is_struct_of_doubles(ty: Ty) -> bool {
    ty.is_double() && ty != F64
}

fn as_held(ty: Ty) -> Ty {
    if ty == F64 { WORDS } else { ty }
}

fn part_count(ty: Ty) -> usize {
    if let Ty::Vector(count, _) | Ty::Matrix(count, ..) = ty { count.into() } else { 1 }
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// A lane or a column. A scalar stands for each.
    fn part_of(&mut self, value: &Value<'a>, index: usize) -> Value<'a> {
        if let Ty::Scalar(_) = value.ty {
            return value.clone();
        }
        // Once it sets an override, naga folds an access into a constant struct, and leaves the function invalid.
        let part = self.part(value.clone().into(), index);
        match (&self.code.function.expressions[value.expr], &part.constant) {
            (Expression::Compose { components, .. }, _) if is_struct_of_doubles(value.ty) => {
                Value { expr: components[index], ty: part.ty, constant: part.constant }
            }
            (_, Some(constant)) if value.ty.is_double() => self.constant(constant, part.ty),
            _ => self.load(&part),
        }
    }

    pub fn lanes_of(&mut self, value: &Value<'a>) -> Few<Value<'a>> {
        (0..part_count(value.ty)).map(|lane| self.part_of(value, lane)).collect()
    }

    /// A vector or a matrix, from `each` of its parts.
    fn build(&mut self, ty: Ty<'a>, mut each: impl FnMut(&mut Self, usize) -> Value<'a>) -> Value<'a> {
        let parts = (0..part_count(ty)).map(|index| each(self, index).expr).collect();
        self.compose(ty, parts)
    }

    /// A `ty`, each of whose scalars is `each` of those of `operands`.
    fn lane_by_lane<const N: usize>(
        &mut self,
        operands: [&Value<'a>; N],
        ty: Ty<'a>,
        each: &dyn Fn(&mut Self, [Value<'a>; N]) -> Value<'a>,
    ) -> Value<'a> {
        if let Ty::Scalar(_) = ty {
            return each(self, operands.map(Value::clone));
        }
        self.build(ty, |body, index| {
            let parts = operands.map(|operand| body.part_of(operand, index));
            body.lane_by_lane(parts.each_ref(), body.checked.types.part(ty, 0), each)
        })
    }

    fn routine(&mut self, name: &'static str, operands: &[Value<'a>], ty: Ty<'a>) -> Value<'a> {
        let operands: Few<_> = operands.iter().map(|operand| Value::new(operand.expr, as_held(operand.ty))).collect();
        Value { ty, ..self.helper(Helper::Double(name), &operands, as_held(ty)) }
    }

    /// The routine `name`, or in the device's own doubles what `native` makes of the operands.
    fn primitive(
        &mut self,
        name: &'static str,
        operands: &[Value<'a>],
        ty: Ty<'a>,
        native: impl FnOnce(&[Expr]) -> Expression,
    ) -> Value<'a> {
        if self.module.float64 == Float64::Emulated {
            return self.routine(name, operands, ty);
        }
        let own = naga::Type { name: None, inner: TypeInner::Scalar(naga::Scalar::F64) };
        let own = self.module.module.types.insert(own, naga::Span::UNDEFINED);
        let unpack = |operand: &Value<'a>| match operand.ty {
            F64 => self.operation([operand.clone()], F64, |[expr]| Expression::Bitcast { expr, ty: own }).expr,
            _ => self.opaque(operand.clone()).expr,
        };
        let operands: Few<_> = operands.iter().map(unpack).collect();
        let result = self.code.emit(native(&operands), &operands);
        if ty != F64 {
            return Value::new(result, ty);
        }
        let words = self.module.ty(F64);
        Value::new(self.code.emit(Expression::Bitcast { expr: result, ty: words }, &[result]), F64)
    }

    /// `value` with `op` applied to its high word and `mask`.
    fn with_high_word(&mut self, value: Value<'a>, op: BinaryOp, mask: f64) -> Value<'a> {
        let words = Value::new(value.expr, WORDS);
        let (low, high) = (self.part_of(&words, 0), self.part_of(&words, 1));
        let high = self.with_number(&high, op, mask);
        self.compose(F64, vec![low.expr, high.expr])
    }

    pub fn negate_doubles(&mut self, value: &Value<'a>) -> Value<'a> {
        self.lane_by_lane([value], value.ty, &|body, [lane]| body.with_high_word(lane, BitXor, SIGN))
    }

    /// `left op right`, for any operator but `!==`.
    pub fn combine_doubles(&mut self, op: BinaryOp, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
        let Some(ty) = op.result_type(left.ty, right.ty) else {
            return self.impossible("an operator has operands that it cannot take");
        };
        match (op, left.ty, right.ty) {
            (Mul, Ty::Matrix(..), Ty::Vector(..)) => self.sum_of_products(left, right),
            (Mul, Ty::Vector(..) | Ty::Matrix(..), Ty::Matrix(..)) => self.build(ty, |body, index| {
                let column = body.part_of(right, index);
                body.sum_of_products(left, &column)
            }),
            _ => self.lane_by_lane([left, right], ty, &|body, operands| body.combine_two(op, operands)),
        }
    }

    fn combine_two(&mut self, op: BinaryOp, [left, right]: [Value<'a>; 2]) -> Value<'a> {
        let (name, native) = match op {
            Add => ("double_sum", BinaryOperator::Add),
            Mul => ("double_product", BinaryOperator::Multiply),
            Div => ("double_quotient", BinaryOperator::Divide),
            Lt => ("double_less", BinaryOperator::Less),
            LtEq => ("double_at_most", BinaryOperator::LessEqual),
            Equal => ("double_equal", BinaryOperator::Equal),
            Sub => {
                let negated = self.negate_doubles(&right);
                return self.combine_two(Add, [left, negated]);
            }
            BinaryOp::Gt => return self.combine_two(Lt, [right, left]),
            BinaryOp::GtEq => return self.combine_two(LtEq, [right, left]),
            // The checker takes no other exponent than 2.
            BinaryOp::Exp => return self.combine_two(Mul, [left.clone(), left]),
            BinaryOp::Mod => return self.routine("double_remainder", &[left, right], F64),
            _ => return self.impossible("this operator takes no `f64`"),
        };
        let ty = if op.is_comparison() { BOOL } else { F64 };
        self.primitive(name, &[left, right], ty, |own| Expression::Binary { op: native, left: own[0], right: own[1] })
    }

    /// Adds, from the first, the products of the lanes or columns of `left` with the lanes of `right`.
    fn sum_of_products(&mut self, left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
        let mut sum = None;
        for index in 0..part_count(right.ty) {
            let (one, other) = (self.part_of(left, index), self.part_of(right, index));
            let product = self.combine(Mul, one, other);
            sum = Some(match sum {
                Some(earlier) => self.combine(Add, earlier, product),
                None => product,
            });
        }
        sum.unwrap_or_else(|| self.zero(F64))
    }

    /// A cast to `f64` or from it.
    pub fn cast_doubles(&mut self, value: &Value<'a>, scalar: Scalar) -> Value<'a> {
        self.lane_by_lane([value], value.ty.with_scalar(scalar), &|body, [lane]| {
            let name = match (lane.ty.scalar(), scalar) {
                (_, Scalar::Bool) => return body.with_number(&lane, BinaryOp::NotEqual, 0.),
                // These saturate, which a device's own need not.
                (_, Scalar::I32) => return body.routine("double_to_i32", &[lane], Ty::Scalar(scalar)),
                (_, Scalar::U32) => return body.routine("double_to_u32", &[lane], U32),
                // A driver may drop a rounding that is widened again.
                (_, Scalar::F32) => return body.routine("double_to_f32", &[lane], Ty::Scalar(scalar)),
                (Some(Scalar::F32), _) => "double_of_f32",
                (Some(Scalar::I32), _) => "double_of_i32",
                (Some(Scalar::U32), _) => "double_of_u32",
                _ => {
                    let single = body.cast(lane, Scalar::F32);
                    return body.cast(single, scalar);
                }
            };
            let target = scalar.naga();
            body.primitive(name, &[lane], Ty::Scalar(scalar), |own| Expression::As { expr: own[0], target })
        })
    }

    /// A `bitcast` to one `f64` or from one, which is two words already.
    pub fn bitcast_by_words(&mut self, value: Value<'a>, ty: Ty<'a>) -> Value<'a> {
        let value = Value::new(value.expr, as_held(value.ty));
        Value { ty, ..if value.ty == as_held(ty) { self.opaque(value) } else { self.bitcast(value, as_held(ty)) } }
    }

    pub fn select_doubles(&mut self, operands: [&Value<'a>; 3]) -> Value<'a> {
        self.lane_by_lane(operands, operands[1].ty, &|body, [test, accept, reject]| body.select(test, accept, reject))
    }

    pub fn math_on_doubles(&mut self, fun: M, values: &[Value<'a>], ty: Ty<'a>) -> Value<'a> {
        let (x, y) = (&values[0], &values[values.len().min(2) - 1]);
        let routine = |body: &mut Self, name| {
            body.lane_by_lane([x, y], ty, &|body, lanes| body.routine(name, &lanes[..values.len()], F64))
        };
        match fun {
            M::Sqrt => {
                let native = |own: &[Expr]| Expression::Math { fun, arg: own[0], arg1: None, arg2: None, arg3: None };
                self.lane_by_lane([x], ty, &|body, lane| body.primitive("double_root", &lane, F64, native))
            }
            // No rounding is left to the driver. Without AVX-512, Mesa 22's lavapipe keeps the fraction of a large
            // double in `trunc`, and rounds 1.5 to 1.
            M::Floor => routine(self, "double_floor"),
            M::Ceil => routine(self, "double_ceil"),
            M::Trunc => routine(self, "double_trunc"),
            M::Round => routine(self, "double_round"),
            M::Sin => routine(self, "double_sin"),
            M::Cos => routine(self, "double_cos"),
            M::Sign => routine(self, "double_sign"),
            M::Min => routine(self, "double_min"),
            M::Max => routine(self, "double_max"),
            M::Abs => self.lane_by_lane([x], ty, &|body, [lane]| body.with_high_word(lane, BitAnd, SIGN - 1.)),
            M::Fract => {
                let whole = self.apply(M::Floor, [x]);
                self.with(x, Sub, &whole)
            }
            M::Clamp => {
                let raised = self.apply(M::Max, [x, y]);
                self.apply(M::Min, [&raised, &values[2]])
            }
            M::Mix => {
                let one = self.like(1., x);
                let rest = self.with(&one, Sub, &values[2]);
                let (first, second) = (self.with(x, Mul, &rest), self.with(y, Mul, &values[2]));
                self.with(&first, Add, &second)
            }
            M::Dot => self.sum_of_products(x, y),
            M::Length if x.ty == F64 => self.apply(M::Abs, [x]),
            M::Length => {
                let square = self.sum_of_products(x, x);
                self.apply(M::Sqrt, [&square])
            }
            M::Distance => {
                let difference = self.with(x, Sub, y);
                self.math(M::Length, vec![difference], F64)
            }
            M::Normalize => {
                let length = self.math(M::Length, vec![x.clone()], F64);
                self.with(x, Div, &length)
            }
            M::Cross => {
                let [first, second] = [[[1, 2, 0], [2, 0, 1]], [[2, 0, 1], [1, 2, 0]]].map(|[own, other]| {
                    let own = self.load(&Place::from(x.clone()).swizzled(&own));
                    let other = self.load(&Place::from(y.clone()).swizzled(&other));
                    self.combine(Mul, own, other)
                });
                self.combine(Sub, first, second)
            }
            M::Transpose => {
                let columns = self.lanes_of(x);
                self.build(ty, |body, row| {
                    body.build(columns[0].ty, |body, column| body.part_of(&columns[column], row))
                })
            }
            _ => self.impossible("this builtin takes no `f64`"),
        }
    }

    /// The expansions whose usual formulas would not do.
    pub fn expand_doubles(&mut self, expansion: Expansion, x: &Value<'a>) -> Option<Value<'a>> {
        Some(match expansion {
            Expansion::Round => self.lane_by_lane([x], x.ty, &|body, lane| body.routine("double_round_up", &lane, F64)),
            Expansion::IsNaN => self.with(x, BinaryOp::NotEqual, x),
            Expansion::IsFinite => {
                let size = self.apply(M::Abs, [x]);
                self.with_number(&size, LtEq, f64::MAX)
            }
            Expansion::IsInteger => {
                let fraction = self.apply(M::Fract, [x]);
                self.with_number(&fraction, Equal, 0.)
            }
            _ => return None,
        })
    }

    /// If `place` picks a lane or a column of doubles at run time: each place that it may be, and whether it is.
    pub fn alternatives(&mut self, place: &Place<'a>) -> Option<Vec<(Place<'a>, Value<'a>)>> {
        if !place.ty.is_double() {
            return None;
        }
        let mut ty = place.root_ty;
        for (position, step) in place.steps.iter().enumerate() {
            ty = match *step {
                Access::Index(index, scalar) if ty.is_double() => {
                    let alternative = |part: usize| {
                        let mut fixed = place.clone();
                        fixed.steps[position] = Access::Part(part as u32);
                        (fixed, self.with_number(&Value::new(index, Ty::Scalar(scalar)), Equal, part as f64))
                    };
                    return Some((0..part_count(ty)).map(alternative).collect());
                }
                Access::Index(..) => self.checked.types.part(ty, 0),
                Access::Part(index) => self.checked.types.part(ty, index as usize),
            };
        }
        None
    }
}
