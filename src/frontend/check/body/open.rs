//! Expressions made of literals, whose type waits for a peer or a position.
//!
//! In `(next() ? 1 : 0) + n` the left operand runs first, but takes its type from the right. So
//! checking has two steps. The first goes left to right and does all that has an order: it checks
//! `next()`, and gives an [`Open`] for the rest. The second, [`Checker::settle`], types the literals
//! and makes their nodes, and has no effect on what is known about the flow.

use super::choices::Choice;
use super::literal::Hint;
use super::operators::Operation;
use crate::Few;
use crate::frontend::builtins::Builtin;
use crate::frontend::check::Checker;
use crate::frontend::check::inference::InferredName;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::syntax::NumberLiteral;
use crate::frontend::types::BinaryOp;
use crate::source::Span;
use crate::stack::with_stack;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// A checked expression that may still lack its type.
pub enum Operand<'a> {
    Typed(Typed<'a>),
    Open(Open<'a>),
}

pub struct Open<'a> {
    pub rank: Rank,
    pub span: Span,
    pub form: Form<'a>,
}

/// How firmly an expression has its type. Of two peers, the firmer is settled first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Any number type would do: `2`.
    Any,
    /// Either integer type: `1 << 2`.
    Integer,
    /// Either float type: `2.5`.
    Fraction,
    Typed,
}

pub enum Form<'a> {
    Number(NumberLiteral),
    /// A string, which only the other side of an operator or of a `?:` types.
    Key(Atom),
    Name(InferredName, Access),
    Unary(ast::UnaryOp, Box<Operand<'a>>),
    Binary(Operation, Box<[Operand<'a>; 2]>),
    Choice(Box<Choice<'a>>),
    /// `min`, `max`, `clamp` or `select`, which give one of their arguments.
    Builtin(&'static Builtin, Vec<Operand<'a>>),
}

impl<'a> From<Typed<'a>> for Operand<'a> {
    fn from(typed: Typed<'a>) -> Self {
        Self::Typed(typed)
    }
}

impl<'a> Operand<'a> {
    pub fn open(rank: Rank, span: Span, form: Form<'a>) -> Self {
        Self::Open(Open { rank, span, form })
    }

    pub fn number(number: NumberLiteral, span: Span) -> Self {
        Self::open(if number.is_integer { Rank::Any } else { Rank::Fraction }, span, Form::Number(number))
    }

    pub fn rank(&self) -> Rank {
        match self {
            Self::Typed(_) => Rank::Typed,
            Self::Open(open) => open.rank,
        }
    }

    /// Whether it is a number that can wait for its type.
    pub fn waits(&self) -> bool {
        self.rank() < Rank::Typed
    }

    pub fn with_span(mut self, span: Span) -> Self {
        match &mut self {
            Self::Typed(typed) => typed.span = span,
            Self::Open(open) => open.span = span,
        }
        self
    }

    /// Whether it takes its type from `peer`, which comes after it.
    pub fn follows(&self, peer: &Self) -> bool {
        matches!(self, Self::Open(Open { form: Form::Key(_), .. })) || peer.rank() > self.rank()
    }

    /// The names in it that become integers if it does.
    pub fn inferred_names(&self) -> Vec<InferredName> {
        let (mut pending, mut names) = (Few::from_elem(self, 1), Vec::new());
        while let Some(operand) = pending.pop() {
            let Self::Open(Open { form, .. }) = operand else { continue };
            match form {
                Form::Name(name, _) => names.push(*name),
                Form::Unary(_, inner) => pending.push(inner),
                Form::Binary(operation, operands) if operation.op != BinaryOp::Exp => pending.extend(&**operands),
                Form::Choice(choice) => pending.extend(&choice.arms),
                Form::Builtin(_, arguments) => pending.extend(arguments),
                Form::Number(_) | Form::Key(_) | Form::Binary(..) => {}
            }
        }
        names
    }
}

impl<'a> Checker<'a, '_> {
    /// Gives `operand` its type, which `hint` may decide.
    pub fn settle(&mut self, operand: Operand<'a>, hint: Hint<'a>) -> Typed<'a> {
        let Open { span, form, .. } = match operand {
            Operand::Typed(typed) => return typed,
            Operand::Open(open) => open,
        };
        let typed = match form {
            Form::Number(number) => self.number(number, span, hint),
            Form::Key(text) => self.key(text, span, hint),
            Form::Name(name, access) => Typed { access, ..self.settle_name(name, span, hint) },
            Form::Unary(op, inner) => with_stack(|| self.settle_unary(op, *inner, span, hint)),
            Form::Binary(operation, operands) => with_stack(|| self.settle_binary(operation, *operands, hint)),
            Form::Choice(choice) => with_stack(|| self.settle_choice(*choice, hint)),
            Form::Builtin(builtin, arguments) => with_stack(|| self.settle_builtin(builtin, arguments, span, hint)),
        };
        Typed { span, ..typed }
    }

    pub fn settle_value(&mut self, operand: Operand<'a>, hint: Hint<'a>) -> Typed<'a> {
        let typed = self.settle(operand, hint);
        self.read(typed)
    }
}
