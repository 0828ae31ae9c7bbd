//! The term that each operation gives.

use super::{Found, Walker};
use crate::Few;
use crate::frontend::builtins::{Expansion, Helper, Op};
use crate::frontend::constant::Const;
use crate::frontend::ids::NodeId;
use crate::frontend::kernels::accesses::{Mode, Root};
use crate::frontend::kernels::counting::compared;
use crate::frontend::kernels::operation::{Arithmetic, Operation};
use crate::frontend::kernels::term::{Leaf, OPERATORS, Term};
use crate::frontend::tree::Kind;
use crate::frontend::types::{BinaryOp, Scalar, Ty, U32, UnaryOp};
use naga::MathFunction;

/// A larger term is only known to be fixed or not.
const LARGEST_TERM: usize = 64;

fn arithmetic_of(ty: Ty) -> Option<Arithmetic> {
    match ty {
        Ty::Scalar(scalar) => Arithmetic::of(scalar),
        Ty::Key(_) => Some(Arithmetic::U32),
        _ => None,
    }
}

/// `term`, now that it is known to be a `ty`.
fn typed(term: Term, ty: Ty) -> Term {
    match (term, arithmetic_of(ty)) {
        (Term::Leaf(word @ Leaf::Argument(_), None), Some(Arithmetic::Bool)) => {
            Term::Leaf(word, Some(Arithmetic::U32)).with(Operation::NotEqual, 0)
        }
        (Term::Leaf(leaf, None), arithmetic) => Term::Leaf(leaf, arithmetic),
        (term, _) => term,
    }
}

fn part(whole: Term, index: &Term) -> Option<Term> {
    let leaf = match (whole, index.number()) {
        (Term::Leaf(Leaf::Argument(path), _), Some(index)) => Leaf::Argument([&path[..], &[index as u32]].concat()),
        (whole, _) => Leaf::Part([whole, index.clone()].into()),
    };
    Some(Term::Leaf(leaf, None)).filter(|term| term.size() <= LARGEST_TERM)
}

impl<'a> Walker<'_, 'a> {
    fn unique(&mut self, ty: Ty<'a>) -> Term {
        self.uniques += 1;
        Term::Leaf(Leaf::Unique(self.uniques), arithmetic_of(ty))
    }

    /// The result of any function of `operands` alone.
    pub(super) fn opaque<'t>(
        &mut self,
        operands: impl IntoIterator<Item = &'t Option<Term>>,
        ty: Ty<'a>,
    ) -> Option<Term> {
        operands.into_iter().all(|operand| operand.as_ref().is_some_and(Term::is_fixed)).then(|| self.unique(ty))
    }

    pub(super) fn constant(&mut self, constant: &Const, ty: Ty<'a>) -> Term {
        match constant.number().zip(arithmetic_of(ty)) {
            Some((number, arithmetic)) => arithmetic.fit(number).into(),
            None => self.unique(ty),
        }
    }

    /// What `place` holds, which is a `ty`.
    pub(super) fn held_in(&mut self, place: &Found, ty: Ty<'a>) -> Option<Term> {
        let (root, path) = match place {
            Found::Own(term) => return Some(typed(term.clone()?, ty)),
            Found::Outer(root, path) => (root, path),
        };
        if !self.state.contains_key(root) {
            let unknown = self.unique(Ty::Void);
            self.state.insert(*root, Some(unknown));
        }
        let whole = self.state[root].clone()?;
        Some(typed(path.iter().try_fold(whole, |whole, index| part(whole, index.as_ref()?))?, ty))
    }

    pub(super) fn step(&mut self, whole: Found, index: Option<Term>, node: NodeId) -> Found {
        match whole {
            Found::Own(whole) => Found::Own(
                whole.zip(index).and_then(|(whole, index)| part(whole, &index)).map(|term| typed(term, self.ty(node))),
            ),
            Found::Outer(root, mut path) => {
                // The lanes of a swizzle, and the parts of a payload, are not told apart.
                path.push(index.filter(|_| path.last().is_none_or(Option::is_some)));
                Found::Outer(root, path)
            }
        }
    }

    /// Some part of `whole` that no index names.
    pub(super) fn blurred(&mut self, whole: Found, node: NodeId) -> Found {
        match whole {
            Found::Own(term) => Found::Own(self.opaque([&term], self.ty(node))),
            outer => self.step(outer, None, node),
        }
    }

    pub(super) fn length(&mut self, array: NodeId, node: NodeId, is_used: bool) -> Option<Term> {
        match self.place(array) {
            _ if !is_used => None,
            list @ Found::Outer(Root::Array(number), _) => {
                self.note(&list, Mode::Length, node);
                let Some(field) = self.lengths[number] else {
                    return Some(typed(part(self.held_in(&list, Ty::Void)?, &(-1.).into())?, U32));
                };
                Some(Term::Leaf(Leaf::Argument(vec![field]), Some(Arithmetic::U32)))
            }
            Found::Outer(Root::Global(id), path)
                if path.iter().all(|step| step.as_ref().is_some_and(Term::is_fixed)) =>
            {
                let buffer = Term::Leaf(Leaf::Unique(usize::MAX - crate::frontend::ids::Id::index(id)), None);
                Some(typed(path.iter().flatten().try_fold(buffer, part)?, U32))
            }
            _ => None,
        }
    }

    /// Whether `term` names the counter of no loop that has ended.
    pub(super) fn is_in_scope(&self, term: &Term) -> bool {
        match term {
            Term::Leaf(Leaf::Distance(number), _) => self.open_loops.contains(number),
            Term::Apply(.., operands) => operands.iter().all(|operand| self.is_in_scope(operand)),
            _ => term.is_fixed(),
        }
    }

    /// Walks a node that only computes with what its children give.
    pub(super) fn operation(&mut self, node: NodeId) -> Option<Term> {
        let (body, ty, mut children) = (self.frame.body, self.ty(node), Few::new());
        match body[node].kind {
            Kind::Binary(op, left, right) if op.is_comparison() => children.extend(compared(body, left, right)),
            _ => body.for_each_child(node, |child| children.push(child)),
        }
        let is_guarded = matches!(
            body[node].kind,
            Kind::If(..) | Kind::Select(..) | Kind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, ..)
        );
        let operand = |(position, child): (usize, &NodeId)| match is_guarded && position > 0 {
            true => self.conditionally(|walker| walker.value(*child)),
            false => self.value(*child),
        };
        let operands: Few<_> = children.iter().enumerate().map(operand).collect();
        let known = operands.iter().cloned().collect::<Option<Vec<_>>>()?;
        let types: Few<_> = children.iter().map(|child| self.ty(*child)).collect();
        let term = match (body[node].kind, &known[..]) {
            (Kind::Read(_) | Kind::ValueCopy(_) | Kind::Checked(..), [same]) => Some(same.clone()),
            (Kind::Cast(_), [same]) if ty.is_object() => Some(same.clone()),
            (kind, _) => self.arithmetic(kind, ty, &types, known),
        };
        term.filter(|term| term.size() <= LARGEST_TERM).or_else(|| self.opaque(&operands, ty))
    }

    fn arithmetic(&self, kind: Kind, ty: Ty<'a>, types: &[Ty<'a>], mut operands: Vec<Term>) -> Option<Term> {
        let arithmetic = arithmetic_of(ty)?;
        let first = types.iter().map(|ty| arithmetic_of(*ty)).collect::<Option<Few<_>>>()?.first().copied()?;
        let operation = match kind {
            Kind::Cast(_) | Kind::Convert(_) if first == Arithmetic::F32 && arithmetic.is_integer() => {
                Operation::Truncate
            }
            Kind::Cast(_) => Operation::Cast,
            Kind::Convert(_) if matches!(ty, Ty::Scalar(_)) => Operation::Cast,
            Kind::Select(..) | Kind::If(..) => Operation::Choose,
            Kind::Unary(op, _) => {
                let (operation, constant) = match op {
                    UnaryOp::Negate => (Operation::Multiply, -1.),
                    UnaryOp::Not => (Operation::Equal, 0.),
                    UnaryOp::BitNot => (Operation::Xor, -1.),
                };
                operands.push(constant.into());
                operation
            }
            Kind::Binary(op @ (BinaryOp::Gt | BinaryOp::GtEq), ..) => {
                operands.reverse();
                if op == BinaryOp::Gt { Operation::Less } else { Operation::LessOrEqual }
            }
            Kind::Binary(BinaryOp::ZeroFillRShift, ..) => {
                operands[0] = Term::apply(Operation::Cast, Arithmetic::U32, [operands[0].clone()]);
                Operation::ShiftRight
            }
            Kind::Binary(op, ..) => OPERATORS.iter().find(|(own, _)| *own == op)?.1,
            Kind::Helper(Helper::FloorQuotient, _) => {
                // The remainder has the dividend's sign, and the quotient is one less where the divisor's differs.
                let apply = |operation, operands: [Term; 2]| Term::apply(operation, Arithmetic::I32, operands);
                let [quotient, rest] = [Operation::Divide, Operation::Remainder]
                    .map(|each| apply(each, [operands[0].clone(), operands[1].clone()]));
                let is_over = rest.exactly(Operation::Multiply, operands[1].clone()).with(Operation::Less, 0);
                return Some(apply(Operation::Subtract, [quotient, is_over]));
            }
            Kind::Builtin(builtin, _) => match builtin.op {
                Op::Math(MathFunction::Min) | Op::Expand(Expansion::Min) if operands.len() == 2 => Operation::Min,
                Op::Math(MathFunction::Max) | Op::Expand(Expansion::Max) if operands.len() == 2 => Operation::Max,
                Op::Math(MathFunction::Floor) => Operation::Floor,
                Op::Math(MathFunction::Ceil) => Operation::Ceil,
                Op::Math(MathFunction::Clamp) if ty != Ty::Scalar(Scalar::F32) => {
                    let raised = Term::apply(Operation::Max, arithmetic, operands.drain(..2).collect::<Vec<_>>());
                    operands.insert(0, raised);
                    Operation::Min
                }
                Op::Select => {
                    operands.reverse();
                    Operation::Choose
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Term::apply(operation, arithmetic, operands))
    }
}
