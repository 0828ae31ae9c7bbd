//! Places: a root and a path, which become naga pointers or accesses each time they are used.

use super::builder::Expr;
use crate::Few;
use crate::frontend::constant::Const;
use crate::frontend::ids::GlobalId;
use crate::frontend::types::{Scalar, Ty};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct Value<'a> {
    pub expr: Expr,
    pub ty: Ty<'a>,
    pub constant: Option<Const>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Root {
    /// A statement, a call with no result, `null` or `undefined`.
    Nothing,
    Value(Expr),
    /// A pointer to a whole variable of this function or of a caller.
    Local(Expr),
    Global(GlobalId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Part(u32),
    Index(Expr, Scalar),
}

/// What an expression gives before anything reads it. Its indices have been evaluated.
pub struct Place<'a> {
    pub root: Root,
    pub root_ty: Ty<'a>,
    pub steps: SmallVec<[Access; 2]>,
    /// A swizzle of the vector that the steps lead to.
    pub lanes: Few<u8>,
    pub ty: Ty<'a>,
    pub constant: Option<Const>,
}

impl Clone for Place<'_> {
    fn clone(&self) -> Self {
        let (steps, lanes) = (crate::copied(&self.steps), crate::copied(&self.lanes));
        Self { steps, lanes, constant: self.constant.clone(), ..*self }
    }
}

impl<'a> Value<'a> {
    pub fn new(expr: Expr, ty: Ty<'a>) -> Self {
        Self { expr, ty, constant: None }
    }
}

impl<'a> From<Value<'a>> for Place<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { constant: value.constant, ..Self::new(Root::Value(value.expr), value.ty) }
    }
}

impl<'a> Place<'a> {
    pub fn new(root: Root, ty: Ty<'a>) -> Self {
        Self { root, root_ty: ty, steps: SmallVec::new(), lanes: Few::new(), ty, constant: None }
    }

    pub fn nothing(ty: Ty<'a>) -> Self {
        Self::new(Root::Nothing, ty)
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.root, Root::Local(_) | Root::Global(_))
    }

    pub fn swizzled(mut self, lanes: &[u8]) -> Self {
        self.lanes = lanes.iter().map(|&lane| self.lanes.get(usize::from(lane)).copied().unwrap_or(lane)).collect();
        self.ty = Ty::lanes_of(lanes.len() as u8, self.ty.scalar().unwrap_or(Scalar::F32));
        Self { constant: None, ..self }
    }
}

/// How one input reaches a callee.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Passing<'a> {
    Value,
    /// Not at all: it is the texture of an optional that is always absent.
    NoHandle,
    /// A root, and for each step its field, or `None` for an index that is passed.
    Place(Via<'a>, Vec<Option<u32>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Via<'a> {
    Global(GlobalId),
    /// A pointer, numbered so that inputs in one variable share it, and what it points to.
    Pointer(usize, Ty<'a>),
}
