//! The derivative of each operator and each builtin.

use super::formula::Formula;
use crate::frontend::builtins::{Expansion as X, Helper, LARGEST_UNROLLED_POWER, Op};
use crate::frontend::ids::NodeId;
use crate::frontend::tree::Kind;
use crate::frontend::types::BinaryOp::{self, Equal, GtEq, Lt};
use crate::frontend::types::Ty;
use naga::MathFunction as M;
use std::cell::RefCell;
use std::f64::consts::{LN_2, LOG2_E, LOG10_E};

/// Whether `op` has a derivative. One that gives no float has none to ask for, unless it only hides the bits of one.
pub fn has_rule(op: Op) -> bool {
    let packs = matches!(
        op,
        Op::Math(M::Pack4x8snorm | M::Pack4x8unorm | M::Pack2x16snorm | M::Pack2x16unorm | M::Pack2x16float)
    );
    matches!(op, Op::Math(_) | Op::Expand(_) | Op::Select) && !packs && op != Op::Expand(X::Random)
}

/// Whether its result only jumps.
pub fn is_flat(op: Op) -> bool {
    matches!(op, Op::Math(M::Floor | M::Ceil | M::Round | M::Trunc | M::Sign | M::Step) | Op::Expand(X::Round))
}

/// One operation that has run.
pub(super) struct Operation<'f, 'a> {
    pub operands: Vec<Formula<'f, 'a>>,
    pub result: Formula<'f, 'a>,
    /// For each direction, the partner of each operand that is active. Some operand is.
    pub partners: Vec<Vec<Option<Formula<'f, 'a>>>>,
    /// What computes the values that the directions share.
    pub statements: RefCell<Vec<NodeId>>,
}

/// The partners of the result.
type Partners<'f, 'a> = Vec<Formula<'f, 'a>>;

impl<'f, 'a> Operation<'f, 'a> {
    fn keep(&self, value: Formula<'f, 'a>) -> Formula<'f, 'a> {
        if value.number().is_some() {
            return value;
        }
        let pin = value.code.node(Kind::Pin(value.node()), value.ty());
        self.statements.borrow_mut().push(pin);
        value.with(value.code.node(Kind::Pinned(pin), value.ty()))
    }

    fn zero(&self) -> Formula<'f, 'a> {
        self.result.like(0.)
    }

    /// The sum of what each active operand adds, given its position and its partner.
    fn sum(&self, term: impl Fn(usize, Formula<'f, 'a>) -> Formula<'f, 'a>) -> Partners<'f, 'a> {
        let total = |partners: &Vec<Option<_>>| {
            let terms = partners.iter().enumerate().filter_map(|(index, partner)| Some(term(index, (*partner)?)));
            terms.reduce(|sum, term| sum + term).map_or_else(|| self.zero(), |sum| sum.splat(self.result.ty()))
        };
        self.partners.iter().map(total).collect()
    }

    /// The `slope` of each operand that is active, computed once.
    fn slopes(&self, slope: impl Fn(usize) -> Formula<'f, 'a>) -> Vec<Formula<'f, 'a>> {
        let own = |(index, partner): (usize, &Option<_>)| partner.map_or(self.result, |_| self.keep(slope(index)));
        self.partners[0].iter().enumerate().map(own).collect()
    }

    fn scaled(&self, slope: impl Fn(usize) -> Formula<'f, 'a>) -> Partners<'f, 'a> {
        let slopes = self.slopes(slope);
        self.sum(|index, partner| slopes[index] * partner)
    }

    /// The same where a slope may be infinite. What does not move still adds nothing.
    fn steep(&self, slope: impl Fn(usize) -> Formula<'f, 'a>) -> Partners<'f, 'a> {
        let slopes = self.slopes(slope);
        self.sum(|index, partner| partner.is(Equal, 0.).then(self.zero(), slopes[index] * partner))
    }

    /// A rule that takes the partners of all the operands, with zeros for those that are not active.
    fn dense(&self, rule: impl Fn(&[Formula<'f, 'a>]) -> Formula<'f, 'a>) -> Partners<'f, 'a> {
        let filled = |partners: &Vec<Option<_>>| {
            let pairs = partners.iter().zip(&self.operands);
            pairs.map(|(partner, operand)| partner.unwrap_or_else(|| operand.like(0.))).collect::<Vec<_>>()
        };
        self.partners.iter().map(|partners| rule(&filled(partners))).collect()
    }

    /// The partner of the last of `order` that the result equals.
    fn picked(&self, order: &[usize]) -> Partners<'f, 'a> {
        let tests: Vec<_> =
            order[1..].iter().map(|at| self.keep(self.result.binary(Equal, self.operands[*at]))).collect();
        self.dense(|d| order[1..].iter().zip(&tests).fold(d[order[0]], |other, (at, is_it)| is_it.then(d[*at], other)))
    }

    /// A remainder, whose whole quotient counts as a constant.
    fn remainder(&self, quotient: Formula<'f, 'a>) -> Partners<'f, 'a> {
        let slopes = self.slopes(|index| if index == 0 { self.zero() } else { -quotient });
        self.sum(|index, partner| if index == 0 { partner } else { slopes[1] * partner })
    }

    /// Gives each scalar operand the lanes of the result.
    fn splat(&mut self) {
        let ty = self.result.ty();
        self.operands
            .iter_mut()
            .chain(self.partners.iter_mut().flatten().flatten())
            .for_each(|each| *each = each.splat(ty));
    }

    pub fn derivative(&mut self, kind: Kind) -> Partners<'f, 'a> {
        match kind {
            Kind::Binary(op, ..) => self.operator(op),
            Kind::Helper(Helper::RoundedSum, _) => self.operator(BinaryOp::Add),
            Kind::Helper(..) => self.operator(BinaryOp::Sub),
            Kind::Builtin(builtin, _) => self.of_whole_vectors(builtin.op).unwrap_or_else(|| {
                self.splat();
                self.lane_by_lane(builtin.op)
            }),
            Kind::Select(..) => self.dense(|d| self.operands[0].then(d[1], d[2])),
            _ => self.sum(|_, partner| -partner),
        }
    }

    fn operator(&mut self, op: BinaryOp) -> Partners<'f, 'a> {
        if op == BinaryOp::Exp {
            self.splat();
        }
        let (a, b, y) = (self.operands[0], self.operands[1], self.result);
        match op {
            BinaryOp::Add => self.sum(|_, partner| partner),
            BinaryOp::Sub => self.partners.iter().map(|d| difference(d[0], d[1]).unwrap_or(y).splat(y.ty())).collect(),
            BinaryOp::Mul => self.sum(|index, partner| if index == 0 { partner * b } else { a * partner }),
            // The square of `b` would overflow early.
            BinaryOp::Div => {
                self.partners.iter().map(|d| difference(d[0], d[1].map(|db| y * db)).unwrap_or(y) / b).collect()
            }
            BinaryOp::Mod => self.remainder(((a - y) / b).apply("round")),
            _ => self.power(),
        }
    }

    fn power(&self) -> Partners<'f, 'a> {
        let (x, n, y) = (self.operands[0], self.operands[1], self.result);
        match n.number() {
            Some(0.) => self.sum(|_, _| self.zero()),
            Some(1.) => self.sum(|_, partner| partner),
            Some(2.) => self.scaled(|_| 2. * x),
            Some(whole) if whole.fract() == 0. && whole.abs() < LARGEST_UNROLLED_POWER => {
                self.steep(|_| whole * x.binary(BinaryOp::Exp, n.like(whole - 1.)))
            }
            _ => self.steep(|index| {
                if index == 1 {
                    return y.is(Equal, 0.).then(y, y * x.apply("log"));
                }
                let general = self.keep(n * y / x);
                let at_zero =
                    n.is(GtEq, 1.).then(n.is(Equal, 1.).then(n, self.zero()), n.is(Equal, 0.).then(n, general));
                x.is(Equal, 0.).then(at_zero, general)
            }),
        }
    }

    fn lane_by_lane(&self, op: Op) -> Partners<'f, 'a> {
        let (all, x, y) = (&self.operands, self.operands[0], self.result);
        let below_one = || (1. - x) * (1. + x);
        match op {
            Op::Math(M::Sin) => self.scaled(|_| x.apply("cos")),
            Op::Math(M::Cos) => self.scaled(|_| -x.apply("sin")),
            Op::Math(M::Tan) => self.scaled(|_| 1. + y * y),
            Op::Math(M::Asin) | Op::Expand(X::Asin) => self.steep(|_| below_one().apply("inverseSqrt")),
            Op::Math(M::Acos) | Op::Expand(X::Acos) => self.steep(|_| -below_one().apply("inverseSqrt")),
            Op::Math(M::Atan) | Op::Expand(X::Atan) => self.scaled(|_| 1. / (1. + x * x)),
            Op::Math(M::Atan2) | Op::Expand(X::Atan2) => {
                let radius = self.keep(x.call("hypot", &all[1..], x.ty()));
                let radius = self.keep(radius.or_one());
                self.scaled(|index| [all[1], -x][index] / radius / radius)
            }
            Op::Math(M::Sinh) | Op::Expand(X::Sinh) => self.scaled(|_| x.apply("Math.cosh")),
            Op::Math(M::Cosh) | Op::Expand(X::Cosh) => self.scaled(|_| x.apply("Math.sinh")),
            Op::Math(M::Tanh) | Op::Expand(X::Tanh) => self.scaled(|_| (1. - y) * (1. + y)),
            Op::Math(M::Asinh) | Op::Expand(X::Asinh) => self.scaled(|_| 1. / x.call("hypot", &[x.like(1.)], x.ty())),
            Op::Math(M::Acosh) | Op::Expand(X::Acosh) => {
                self.steep(|_| (x - 1.).apply("inverseSqrt") * (x + 1.).apply("inverseSqrt"))
            }
            Op::Math(M::Atanh) | Op::Expand(X::Atanh) => self.steep(|_| 1. / below_one()),
            Op::Math(M::Radians) => self.sum(|_, partner| partner.apply("radians")),
            Op::Math(M::Degrees) => self.sum(|_, partner| partner.apply("degrees")),
            Op::Math(M::Exp) => self.scaled(|_| y),
            Op::Math(M::Exp2) => self.scaled(|_| y * LN_2),
            Op::Expand(X::Expm1) => self.scaled(|_| x.apply("exp")),
            Op::Math(M::Log) => self.steep(|_| 1. / x),
            Op::Math(M::Log2) => self.steep(|_| LOG2_E / x),
            Op::Expand(X::Log10) => self.steep(|_| LOG10_E / x),
            Op::Expand(X::Log1p) => self.steep(|_| 1. / (1. + x)),
            Op::Math(M::Pow) | Op::Expand(X::Pow) => self.power(),
            Op::Math(M::Sqrt) => self.steep(|_| 0.5 / y),
            Op::Expand(X::Cbrt) => self.steep(|_| (1. / 3.) / (y * y)),
            Op::Math(M::InverseSqrt) => self.steep(|_| -0.5 * y / x),
            Op::Expand(X::Hypot) => self.scaled(|index| all[index] / y.or_one()),
            Op::Math(M::Ldexp) => self.sum(|_, partner| partner.call("ldexp", &all[1..], y.ty())),
            Op::Math(M::Abs) => self.scaled(|_| x.apply("sign")),
            Op::Math(M::Saturate) => self.dense(|d| y.binary(Equal, x).then(d[0], self.zero())),
            Op::Math(M::Min | M::Max) | Op::Expand(X::Min | X::Max) => self.picked(&Vec::from_iter(0..all.len())),
            Op::Math(M::Clamp) => self.picked(&[1, 2, 0]),
            Op::Expand(X::Mod) => self.remainder((x / all[1]).apply("floor")),
            Op::Expand(X::Fmod) => self.remainder((x / all[1]).apply("trunc")),
            Op::Math(M::Mix) => self.scaled(|index| [1. - all[2], all[2], all[1] - x][index]),
            Op::Math(M::SmoothStep) => {
                let width = self.keep(all[1] - x);
                let t = self.keep(((all[2] - x) / width).apply("saturate"));
                let slope = self.keep(6. * t * (1. - t) / width);
                self.scaled(|index| [slope * (t - 1.), -slope * t, slope][index])
            }
            Op::Math(M::Fma) => self.sum(|index, partner| [all[1] * partner, x * partner, partner][index]),
            // `fract`, and the casts `Math.fround` and `quantizeToF16`.
            _ => self.sum(|_, partner| partner.with(y.code.cast(partner.node(), y.ty()))),
        }
    }

    /// The builtins whose lanes mix, or whose operands differ in shape.
    fn of_whole_vectors(&self, op: Op) -> Option<Partners<'f, 'a>> {
        let (all, x, y) = (&self.operands, self.operands[0], self.result);
        let fields = |fract: Formula<'f, 'a>| {
            let parts = [fract, y.part(1).like(0.)].into_iter().zip(0..);
            let fields = parts.map(|(part, index)| y.code.node(Kind::Field(index, part.node()), part.ty()));
            y.with(y.code.node(Kind::Object(y.code.list(fields)), y.ty()))
        };
        Some(match op {
            Op::Select => self.dense(|d| all[2].then(d[1], d[0])),
            Op::Math(M::Modf) => self.dense(|d| fields(d[0])),
            Op::Math(M::Frexp) => self.dense(|d| fields(d[0].call("ldexp", &[-y.part(1)], x.ty()))),
            Op::Math(M::Length) => {
                let unit = self.keep(x / y.or_one());
                self.sum(|_, partner| unit.dot(partner))
            }
            Op::Math(M::Distance) => {
                let unit = self.keep((x - all[1]) / y.or_one());
                self.partners.iter().map(|d| unit.dot(difference(d[0], d[1]).unwrap_or(x))).collect()
            }
            Op::Math(M::Dot) => self.sum(|index, partner| all[1 - index].dot(partner)),
            Op::Math(M::Cross) => {
                self.sum(|index, partner| [partner, x][index].call("cross", &[[all[1], partner][index]], y.ty()))
            }
            Op::Math(M::Normalize) => {
                let length = self.keep(x.length());
                self.sum(|_, partner| (partner - y * y.dot(partner)) / length)
            }
            Op::Math(M::Reflect) => self.sum(|index, partner| match index {
                0 => partner.call("reflect", &all[1..], y.ty()),
                _ => -2. * (x.dot(partner) * all[1] + x.dot(all[1]) * partner),
            }),
            Op::Math(M::Refract) => self.refraction(),
            Op::Math(M::FaceForward) => self.dense(|d| d[0].call("faceForward", &all[1..], y.ty())),
            Op::Math(M::Transpose) => self.sum(|_, partner| partner.call("transpose", &[], y.ty())),
            Op::Expand(X::Inverse) => self.sum(|_, partner| -(y * partner * y)),
            // It is linear in each column. That holds for a singular matrix too.
            Op::Math(M::Determinant) if let Ty::Matrix(size @ 1.., ..) = x.ty() => self.sum(|_, partner| {
                let term = |moved: usize| {
                    let column = |index| if index == moved { partner } else { x }.part(index).node();
                    x.with(x.code.compose(x.ty(), (0..size.into()).map(column))).call("determinant", &[], y.ty())
                };
                (1..size.into()).map(term).fold(term(0), |sum, term| sum + term)
            }),
            _ => return None,
        })
    }

    /// The result is `eta * incident - (eta * cosine + root) * normal`, or zero.
    fn refraction(&self) -> Partners<'f, 'a> {
        let [incident, normal, eta] = [0, 1, 2].map(|index| self.operands[index]);
        let cosine = self.keep(normal.dot(incident));
        let square = self.keep(1. - eta * eta * (1. - cosine * cosine));
        let root = self.keep(square.call("max", &[square.like(0.)], eta.ty()));
        let root = self.keep(root.apply("sqrt"));
        self.dense(|d| {
            let d_cosine = self.keep(normal.dot(d[0]) + incident.dot(d[1]));
            let d_root = (eta * eta * cosine * d_cosine - eta * d[2] * (1. - cosine * cosine)) / root.or_one();
            let along = d[2] * incident + eta * d[0];
            let across = (d[2] * cosine + eta * d_cosine + d_root) * normal + (eta * cosine + root) * d[1];
            square.is(Lt, 0.).then(self.zero(), along - across)
        })
    }
}

/// `None` stands for zero.
fn difference<'f, 'a>(left: Option<Formula<'f, 'a>>, right: Option<Formula<'f, 'a>>) -> Option<Formula<'f, 'a>> {
    match (left, right) {
        (Some(left), Some(right)) => Some(left - right),
        (left, right) => left.or(right.map(|right| -right)),
    }
}
