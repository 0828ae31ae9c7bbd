//! Names that take their types from their uses, and the retries that this needs.
//!
//! A decision only ever moves from `Open` through `Integer` to `Decided`, so retries end. Two things
//! keep them few. A decision about `const b = a + 4` is passed on to `a` at once. And a function's
//! decisions hold those of the closures in it, which so need no second attempt when it is retried.

use super::Checker;
use super::body::literal::Hint;
use super::body::open::{Operand, Rank};
use crate::Few;
use crate::frontend::constant::Const;
use crate::frontend::ids::{BindingId, GlobalId, VarId};
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::{Scalar, Ty};
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast as ast;

/// What uses have shown of a name that whole literals initialise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inference {
    /// Nothing yet, so `f32`.
    Open,
    /// That it is an integer, so `i32`.
    Integer,
    Decided(Scalar),
}

/// A name that may be typed by its uses.
#[derive(Clone, Copy)]
pub enum InferredName {
    Var(VarId),
    Global(GlobalId),
}

pub struct InferredConstant {
    pub inference: Inference,
    /// The names in its initializer that have its type.
    pub sources: Vec<InferredName>,
    /// Whether it is one literal that nothing has used yet, so that its type can still change at no cost.
    pub is_fresh: bool,
}

/// What attempts have decided about the whole program. A declaration goes by the span of its name.
#[derive(Default)]
pub struct Decisions<'a> {
    pub(super) constants: FxHashMap<Span, Inference>,
    pub(super) written_statics: FxHashSet<Span>,
    /// The distinct type arguments written after the name of each generic class.
    pub(super) class_arguments: FxHashMap<Span, IndexMap<String, &'a ast::TsTypeParamInstantiation>>,
    /// The generic classes that a `new` names with no type arguments.
    pub(super) bare_classes: FxHashSet<Span>,
}

impl Decisions<'_> {
    /// Notes that these static fields are no constants, and says whether that is news.
    pub fn add_written_statics(&mut self, fields: &[Span]) -> bool {
        let known = self.written_statics.len();
        self.written_statics.extend(fields);
        self.written_statics.len() > known
    }
}

/// What attempts have decided about one instance.
#[derive(Default)]
pub struct LocalDecisions<'a> {
    pub types: FxHashMap<BindingId, Inference>,
    /// Variables that change after a point where they were taken to be fixed.
    pub changing: FxHashSet<Option<BindingId>>,
    /// Each loop, with a variable whose narrowing does not survive a trip.
    pub widened: FxHashSet<(Span, Option<BindingId>)>,
    /// Those of its closures, by their syntax and the types that they are given.
    pub closures: FxHashMap<(Span, Vec<Ty<'a>>), Self>,
}

impl LocalDecisions<'_> {
    pub fn is_empty(&self) -> bool {
        self.types.is_empty() && self.changing.is_empty() && self.widened.is_empty() && self.closures.is_empty()
    }
}

impl Inference {
    /// How a name starts whose initializer is `value`, if its uses are to type it.
    pub fn of(value: &Operand) -> Option<Self> {
        match value.rank() {
            Rank::Any => Some(Self::Open),
            Rank::Integer => Some(Self::Integer),
            Rank::Fraction | Rank::Typed => None,
        }
    }

    pub fn scalar(self) -> Scalar {
        match self {
            Self::Open => Scalar::F32,
            Self::Integer => Scalar::I32,
            Self::Decided(scalar) => scalar,
        }
    }

    pub fn hint<'a>(self) -> Hint<'a> {
        match self {
            Self::Open => Hint::None,
            Self::Integer => Hint::Integer,
            Self::Decided(scalar) => Hint::Type(Ty::Scalar(scalar)),
        }
    }

    /// The rank of a mention of the name.
    pub fn rank(self) -> Rank {
        match self {
            Self::Open => Rank::Any,
            Self::Integer => Rank::Integer,
            Self::Decided(_) => Rank::Typed,
        }
    }

    /// What a use under `hint` shows, if that is news.
    fn after(self, hint: Hint, takes_floats: bool) -> Option<Self> {
        match (self, hint.scalar()) {
            (Self::Decided(_), _) => None,
            (_, Some(scalar)) if scalar != Scalar::F32 || takes_floats => Some(Self::Decided(scalar)),
            (Self::Open, None) if hint == Hint::Integer => Some(Self::Integer),
            _ => None,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub fn inference(&self, name: InferredName) -> Option<Inference> {
        match name {
            InferredName::Var(id) => self.locals[id].inference,
            InferredName::Global(id) => self.inferred_constants.get(&id).map(|constant| constant.inference),
        }
    }

    /// Notes a use of `name` under `hint`.
    pub fn infer(&mut self, name: InferredName, hint: Hint<'a>) {
        let mut pending = Few::from_slice(&[name]);
        while let Some(name) = pending.pop() {
            let sources = match name {
                InferredName::Var(id) => self.infer_variable(id, hint),
                InferredName::Global(id) => self.infer_constant(id, hint),
            };
            if hint == Hint::Integer || hint.scalar().is_some_and(Scalar::is_integer) {
                pending.extend(sources.unwrap_or_default().iter().copied());
            }
        }
    }

    /// If the use is news, gives the names that the variable was made from.
    fn infer_variable(&mut self, id: VarId, hint: Hint<'a>) -> Option<&[InferredName]> {
        let local = &mut self.locals[id];
        let (inference, binding) = (local.inference?.after(hint, local.is_counter)?, local.binding?);
        local.inference = Some(inference);
        let ty = Ty::Scalar(inference.scalar());
        let is_retyped = std::mem::replace(&mut self.out.vars[id].ty, ty) != ty;
        let owner = self.owner(id);
        owner.decisions.types.insert(binding, inference);
        owner.needs_retry |= is_retyped;
        Some(&self.locals[id].sources)
    }

    fn infer_constant(&mut self, id: GlobalId, hint: Hint<'a>) -> Option<&[InferredName]> {
        let (constant, global) = (self.inferred_constants.get_mut(&id)?, &mut self.out.globals[id]);
        let is_fresh = std::mem::take(&mut constant.is_fresh);
        constant.inference = constant.inference.after(hint, false)?;
        self.decisions.constants.insert(global.span, constant.inference);
        let scalar = constant.inference.scalar();
        let is_retyped = std::mem::replace(&mut global.ty, Ty::Scalar(scalar)) != Ty::Scalar(scalar);
        if let GlobalKind::Constant(Const::Number(value)) = &mut global.kind {
            self.needs_retry |= is_retyped && !(is_fresh && scalar.holds(*value));
            // Until the next attempt, any value of the new type will do.
            *value = scalar.fit(*value);
        }
        Some(&constant.sources)
    }
}
