//! The steps from an object to its parts, in a form that tells whether two of them are the same.
//!
//! An index is a *term* plus an offset, so `xs[i]` is known to differ from `xs[i + 1]`. Terms are
//! hash-consed: `a * 4` has one id wherever it is written, and stands for one number until `a` is
//! assigned.

use super::body::Body;
use super::node::Kind;
use super::program::Checked;
use crate::frontend::ids::{GlobalId, Id, NodeId, TermId, VarId};
use crate::frontend::types::{BinaryOp, Scalar, Ty, Types};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// The most nodes in a term. A larger index is taken to be any.
const LARGEST_TERM: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A field, by its identity, so that all the types of one object agree.
    Field(u32),
    /// For narrowing only: that the tag of a union has its value with this index.
    Member(u32),
    /// The element at a term plus an offset.
    Index(Term, i64),
    /// Some element or field.
    Any,
}

/// An integer whose value is not known, but is the same each time it is mentioned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    Zero,
    Var(VarId),
    Compound(TermId),
}

impl Step {
    /// Whether an optional is present. No assignment to a part of it changes that.
    pub const PRESENCE: Self = Self::Field(u32::MAX);

    /// The step to the field or element at `index` of a `ty`.
    pub fn to_part<'a>(types: &Types<'a>, ty: Ty<'a>, index: usize) -> Self {
        match ty {
            Ty::Struct(id) if types.has_named_fields(ty) => Self::Field(types.structs[id].fields[index].identity),
            _ => Self::Index(Term::Zero, index as i64),
        }
    }

    pub fn may_equal(self, other: Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::Index(a, x), Self::Index(b, y)) => a != b || x == y,
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    /// The bits of a number.
    Number(u64),
    Var(VarId),
    Global(GlobalId),
    Part(TermId, u32),
    Index(TermId, TermId),
    Length(TermId),
    Binary(BinaryOp, TermId, TermId),
    Cast(Option<Scalar>, TermId),
}

/// The terms of one body.
#[derive(Default)]
pub struct Terms(IndexSet<Shape, FxBuildHasher>);

impl Terms {
    /// The step to the element at `index`.
    pub fn step(&mut self, checked: &Checked, body: &Body, index: NodeId) -> Step {
        let whole = |node| body.number(node).filter(|number| number.fract() == 0.);
        let (base, offset) = match body[body.same_integer(&checked.types, index)].kind {
            Kind::Binary(BinaryOp::Add, base, by) if let Some(by) = whole(by) => (base, by as i64),
            Kind::Binary(BinaryOp::Sub, base, by) if let Some(by) = whole(by) => (base, -by as i64),
            _ => (index, 0),
        };
        let Some(id) = self.intern(checked, body, base, &mut { LARGEST_TERM }) else { return Step::Any };
        match self.0[id.index()] {
            Shape::Var(var) => Step::Index(Term::Var(var), offset),
            _ => Step::Index(Term::Compound(id), offset),
        }
    }

    /// `None` unless the value of `node` changes only when a variable in it is assigned.
    fn intern(&mut self, checked: &Checked, body: &Body, node: NodeId, fuel: &mut u32) -> Option<TermId> {
        *fuel = fuel.checked_sub(1)?;
        let mut term = |child| self.intern(checked, body, child, fuel);
        let ty = checked.types[body[node].ty];
        let shape = match body[node].kind {
            _ if let Some(value) = body.constant(node) => Shape::Number(value.number()?.to_bits()),
            Kind::Read(place) => return term(place),
            Kind::Checked(value, _) => return term(value),
            Kind::Local(var) if ty.is_index() && !checked.vars[var].kind.is_reference() => Shape::Var(var),
            Kind::Global(id) if !checked.globals[id].is_writable() => Shape::Global(id),
            Kind::Part(whole, index) => Shape::Part(term(whole)?, index),
            Kind::Index(whole, index) => Shape::Index(term(whole)?, term(index)?),
            Kind::Length(array) => Shape::Length(term(array)?),
            Kind::Binary(op, left, right) => Shape::Binary(op, term(left)?, term(right)?),
            Kind::Cast(value) | Kind::Convert(value) if ty.is_number() => match checked.types[body[value].ty] {
                // The bits stay, and an index in range has the same value in either type.
                from if from.is_integer() && ty.is_integer() => return term(value),
                _ => Shape::Cast(ty.scalar(), term(value)?),
            },
            _ => return None,
        };
        Some(TermId::new(self.0.insert_full(shape).0))
    }

    /// Whether assigning `var` may change `term`.
    pub fn depends_on(&self, term: Term, var: VarId) -> bool {
        let inner = |id| self.depends_on(Term::Compound(id), var);
        match term {
            Term::Zero => false,
            Term::Var(own) => own == var,
            Term::Compound(id) => match self.0[id.index()] {
                Shape::Number(_) | Shape::Global(_) => false,
                Shape::Var(own) => own == var,
                Shape::Part(only, _) | Shape::Length(only) | Shape::Cast(_, only) => inner(only),
                Shape::Index(first, second) | Shape::Binary(_, first, second) => inner(first) || inner(second),
            },
        }
    }
}
