//! Chooses the type in which each operation on plain numbers is computed.

use super::facts::{Fact, Sort, rounded_quotient};
use super::range::Range;
use super::rewrite::Rewriter;
use super::uses::{Holder, Want};
use crate::frontend::builtins::{Expansion, Helper, Op};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Check, Kind};
use crate::frontend::types::{BinaryOp, I32, Scalar, Ty};
use naga::MathFunction;

/// How much of its operands an operation needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Which is the larger, which rounding seldom changes.
    Order,
    /// Every digit.
    Digits,
    /// Every digit, for a result that is to be an integer.
    Integer,
}

impl Rewriter<'_, '_> {
    /// What holds the values of all of `nodes`. Rounded floats stay floats unless that would show.
    pub fn holder_for(&mut self, nodes: &[NodeId], need: Need) -> Holder {
        let facts = || nodes.iter().map(|node| self.fact(*node));
        let all = facts().fold(Fact::default(), Fact::join);
        let may_be_float = need != Need::Integer;
        let may_wrap = (all.is_from_float || all.is_loose) && may_be_float && !all.sure.fits_a_word();
        let stays_float = all.is_from_float && may_be_float && (all.is_single || all.shown.is_within(Range::SINGLE))
            || may_wrap && need == Need::Order;
        let is_rough = all.is_loose && (need == Need::Order || all.shown.is_within(Range::SINGLE));
        if all.sort != Sort::Whole || is_rough || stays_float || may_be_float && !all.shown.is_within(Range::DOUBLE) {
            return Holder::Float;
        }
        if may_wrap {
            return Holder::Wide;
        }
        // One that is not sure to fit a word is taken to fit the one that its constants suggest.
        let assumed =
            |fact: Fact| fact.sure.intersection(Holder::integer_for(Fact { leaning: Holder::Signed, ..fact }).range());
        let range = facts().map(assumed).fold(Range::EMPTY, Range::hull);
        self.refuse_beyond_double(nodes[0], all);
        Holder::integer_for(Fact { sure: range, shown: range, ..all })
    }

    fn refuse_beyond_double(&mut self, node: NodeId, fact: Fact) {
        let span = self.body[node].span;
        let is_news = |error: &crate::diagnostic::Diagnostic| !error.span.contains(span.start);
        if !fact.shown.is_within(Range::DOUBLE) && self.report.0.last().is_none_or(is_news) {
            self.report.push(errors::beyond_a_double(span));
        }
    }

    fn emit_all(&mut self, nodes: &[NodeId], want: Want) -> Holder {
        nodes.iter().for_each(|node| self.emit(*node, want));
        want.holder()
    }

    /// Rewrites the operation `node`, which is to be a `want`, and gives what holds its own result.
    pub fn compute(&mut self, node: NodeId, fact: Fact, want: Want) -> Holder {
        // Nothing but a float holds a fraction on its way.
        let passed = if fact.sort == Sort::Whole { want } else { Want::default() };
        match self.body[node].kind {
            Kind::Convert(value) if self.numbers.contains_key(&value) => self.emit_all(&[value], passed),
            Kind::Convert(value) | Kind::Cast(value) => {
                self.visit(value);
                match self.ty(value).present().held() {
                    Ty::Scalar(scalar) if scalar != Scalar::Bool => Holder::of(scalar),
                    _ => passed.holder().min(Holder::Unsigned),
                }
            }
            Kind::Length(array) => {
                self.visit(array);
                fact.leaning
            }
            Kind::Select(test, accept, reject) => {
                self.visit(test);
                self.speculating(|rewriter| _ = rewriter.emit_all(&[accept, reject], passed));
                passed.holder()
            }
            Kind::If(test, accept, Some(reject)) => {
                self.visit(test);
                self.emit_all(&[accept, reject], passed)
            }
            Kind::Block(list) if let Some((&last, earlier)) = self.body[list].to_vec().split_last() => {
                earlier.iter().for_each(|statement| self.visit(*statement));
                self.emit_all(&[last], passed)
            }
            Kind::Binary(op, left, right) if op.is_bitwise() => self.bit_operator(node, op, [left, right], want),
            Kind::Binary(BinaryOp::Div, left, right) => self.emit_all(&[left, right], Want::default()),
            Kind::Binary(BinaryOp::Mod, left, right) => self.division(node, BinaryOp::Mod, [left, right], want, false),
            Kind::Binary(op, left, right) => self.arithmetic(node, Some(op), &[left, right], passed),
            Kind::Unary(_, operand) => self.arithmetic(node, None, &[operand], passed),
            Kind::Builtin(builtin, arguments) => {
                let arguments = self.body[arguments].to_vec();
                self.builtin(node, builtin.op, &arguments, passed)
            }
            _ => {
                self.visit_children(node);
                want.holder()
            }
        }
    }

    fn bit_operator(&mut self, node: NodeId, op: BinaryOp, [left, right]: [NodeId; 2], want: Want) -> Holder {
        let holder = match (op, want) {
            (BinaryOp::ZeroFillRShift, _) => Holder::Unsigned,
            (BinaryOp::RShift, _) | (_, Want::Value(_)) => Holder::Signed,
            (_, Want::Bits(holder)) => holder,
        };
        for (operand, holder) in [(left, holder), (right, if op.is_shift() { Holder::Unsigned } else { holder })] {
            if self.fact(operand).sort == Sort::Whole && !self.fact(operand).is_single {
                self.refuse_beyond_double(operand, self.fact(operand));
            }
            self.emit(operand, Want::Bits(holder));
        }
        if op != BinaryOp::BitAnd && self.body.number(right) == Some(0.) {
            self.body[node].kind = Kind::Cast(left);
        }
        holder
    }

    /// `+`, `-`, `*`, `**` or, with no operator, negation. Their low bits are right even if they wrap.
    fn arithmetic(&mut self, node: NodeId, op: Option<BinaryOp>, operands: &[NodeId], want: Want) -> Holder {
        let fact = self.fact(node);
        let all = operands.iter().map(|operand| self.fact(*operand)).fold(fact, Fact::join);
        let is_cheap_in_integers =
            !all.is_loose && !all.is_from_float && all.leaning != Holder::Float && all.sure.fits_a_word();
        let own = match want {
            Want::Value(Holder::Float) if all.sort != Sort::Whole || !is_cheap_in_integers => want,
            Want::Value(holder)
                if holder != Holder::Float
                    && holder != Holder::Wide
                    && all.shown.is_within(holder.range())
                    && Holder::integer_for(all) != Holder::Wide
                    && (holder == Holder::Signed || all.sure.low >= 0.) =>
            {
                want
            }
            Want::Value(holder) => {
                self.refuse_beyond_double(node, all);
                if holder == Holder::Wide && !all.sure.fits_a_word() {
                    want
                } else {
                    Want::Value(Holder::integer_for(all))
                }
            }
            Want::Bits(_) => want,
        };
        let own = match (op, own) {
            (None, Want::Bits(_)) => Want::Bits(Holder::Signed),
            (None, Want::Value(Holder::Unsigned)) => Want::Value(Holder::Signed),
            _ => own,
        };
        let holder = own.holder();
        match (op, operands) {
            (Some(BinaryOp::Exp), &[base, exponent]) if holder != Holder::Float => {
                self.emit(base, own);
                self.emit(exponent, Want::Value(if holder == Holder::Wide { Holder::Unsigned } else { holder }));
            }
            _ => _ = self.emit_all(operands, own),
        }
        if let (Some(BinaryOp::Exp), Some(scalar)) = (op, holder.ty().scalar().filter(|_| holder != Holder::Wide)) {
            let [base, exponent] = [0, 1].map(|index| self.body.constant(operands[index]).map(Const::numbers));
            let helper = Helper::for_power(scalar, base.as_deref(), exponent.as_deref());
            helper.into_iter().for_each(|helper| _ = self.checked.helpers.entry(helper).or_default());
        }
        if holder == Holder::Wide {
            let helper = match op {
                None => Helper::WideNegation,
                Some(BinaryOp::Add) => Helper::WideSum,
                Some(BinaryOp::Sub) => Helper::WideDifference,
                Some(BinaryOp::Mul) => Helper::WideProduct,
                Some(_) => Helper::WidePower,
            };
            self.body[node].kind = self.helper(helper, operands);
        } else if own == Want::Value(holder)
            && holder != Holder::Float
            && op.is_some()
            && !fact.sure.is_within(holder.range())
        {
            self.set_holder(node, holder);
            self.check(node, Check::Overflow);
        }
        holder
    }

    /// A remainder, or a quotient that is rounded towards zero or, if it `floors`, down.
    fn division(&mut self, node: NodeId, op: BinaryOp, operands: [NodeId; 2], want: Want, floors: bool) -> Holder {
        let ([dividend, divisor], is_integer) =
            (operands.map(|operand| self.fact(operand)), want.holder() != Holder::Float);
        let floors = floors && (dividend.sure.low < 0. || divisor.sure.low < 0.);
        let holder = self.holder_for(&operands, if is_integer { Need::Integer } else { Need::Digits });
        let is_exact = self.body.number(operands[1]).is_some_and(|value| value.abs().log2().fract() == 0.);
        self.emit_all(&operands, Want::Value(holder));
        let helper = match (holder, op, floors) {
            (Holder::Float, BinaryOp::Mod, _) => return holder,
            (Holder::Float, ..) if is_exact => return self.rounded_in_floats(node),
            (Holder::Float, _, true) => Some(Helper::FloatFloorQuotient),
            (Holder::Float, _, false) => Some(Helper::FloatQuotient),
            (Holder::Wide, BinaryOp::Mod, _) => Some(Helper::WideRemainder),
            (Holder::Wide, _, true) => Some(Helper::WideFloorQuotient),
            (Holder::Wide, _, false) => Some(Helper::WideQuotient),
            (Holder::Signed, _, true) => Some(Helper::FloorQuotient),
            _ => None,
        };
        self.body[node].kind =
            helper.map_or(Kind::Binary(op, operands[0], operands[1]), |helper| self.helper(helper, &operands));
        if holder != Holder::Float && divisor.sure.contains(0.) {
            self.set_holder(node, holder);
            self.check(node, Check::Divisor);
        }
        holder
    }

    /// Leaves the rounded quotient `node` as it is written, now that its operands are floats.
    fn rounded_in_floats(&mut self, node: NodeId) -> Holder {
        if let Kind::Builtin(_, arguments) = self.body[node].kind {
            self.set_holder(self.body[arguments][0], Holder::Float);
        }
        Holder::Float
    }

    fn builtin(&mut self, node: NodeId, op: Op, arguments: &[NodeId], want: Want) -> Holder {
        use MathFunction::{Abs, Clamp, Floor, Max, Min, Sign};
        let is_whole = |operands: &[NodeId; 2]| operands.iter().all(|operand| self.fact(*operand).sort == Sort::Whole);
        if let Some(operands) = rounded_quotient(&self.body, node).filter(is_whole) {
            return self.division(node, BinaryOp::Div, operands, want, op == Op::Math(Floor));
        }
        let wide = match op {
            Op::Select => {
                self.emit_all(&arguments[..2], want);
                self.visit(arguments[2]);
                return want.holder();
            }
            Op::Math(Min | Max | Clamp | Abs | Sign) | Op::Expand(Expansion::Min | Expansion::Max) => {
                let holder = self.holder_for(
                    &[arguments, &[node]].concat(),
                    if want.holder() == Holder::Float { Need::Order } else { Need::Digits },
                );
                let holder = if op == Op::Math(Sign) && holder == Holder::Unsigned { Holder::Wide } else { holder };
                if self.emit_all(arguments, Want::Value(holder)) != Holder::Wide {
                    return holder;
                }
                op
            }
            // There is nothing to round.
            _ if self.fact(arguments[0]).sort == Sort::Whole => {
                self.body[node].kind = Kind::Convert(arguments[0]);
                return self.emit_all(arguments, want);
            }
            _ => return self.emit_all(arguments, Want::default()),
        };
        let (mut result, mut holder) = (arguments[0], Holder::Wide);
        let mut apply = |rewriter: &mut Self, helper, ty, other: Option<NodeId>| {
            let call = rewriter.helper(helper, &[result].into_iter().chain(other).collect::<Vec<_>>());
            result = rewriter.add(call, ty, node, None);
        };
        match wide {
            Op::Math(Abs) => apply(self, Helper::WideMagnitude, holder.ty(), None),
            Op::Math(Sign) => {
                let zero = self.add(Kind::Literal, holder.ty(), node, Some(Const::zero(holder.ty())));
                holder = Holder::Signed;
                apply(self, Helper::WideOrder, I32, Some(zero));
            }
            _ => {
                for (index, other) in arguments.iter().enumerate().skip(1) {
                    let is_max = matches!(wide, Op::Math(Max) | Op::Expand(Expansion::Max))
                        || wide == Op::Math(Clamp) && index == 1;
                    apply(self, if is_max { Helper::WideMax } else { Helper::WideMin }, holder.ty(), Some(*other));
                }
            }
        }
        self.body[node].kind = Kind::Convert(result);
        holder
    }
}
