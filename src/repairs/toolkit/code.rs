//! Reads a function that is not yet repaired.

use super::{Expr, Number};
use crate::Few;
use crate::repairs::facts::Facts;
use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{AddressSpace, EntryPoint, Expression, Function, GlobalVariable, Handle, Literal, Type, TypeInner};

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub facts: &'a Facts<'a>,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub entry: Option<&'a EntryPoint>,
}

#[derive(Clone, Copy)]
pub enum Index {
    Fixed(u32),
    Computed(Number),
}

#[derive(Clone)]
pub struct Step {
    /// What the step goes into.
    pub whole: TypeResolution,
    pub index: Index,
}

/// A place in memory. Its types are those of the old module.
#[derive(Clone)]
pub struct Path {
    /// A pointer to a whole variable.
    pub root: Expr,
    pub space: AddressSpace,
    pub global: Option<Handle<GlobalVariable>>,
    pub steps: smallvec::SmallVec<[Step; 2]>,
    pub ty: TypeResolution,
    /// The old pointer that this is, or is a part of.
    pub source: Option<Expr>,
}

impl Path {
    /// The type of the whole variable.
    pub fn root_ty(&self) -> Option<Handle<Type>> {
        self.steps.first().map_or(&self.ty, |step| &step.whole).handle()
    }

    /// The place that the first `count` steps lead to.
    pub fn prefix(&self, count: usize) -> Self {
        let ty = self.steps.get(count).map_or(&self.ty, |step| &step.whole).clone();
        Self { steps: self.steps[..count].into(), ty, ..*self }
    }
}

impl std::ops::Index<Expr> for Code<'_> {
    type Output = Expression;

    fn index(&self, expr: Expr) -> &Expression {
        &self.function.expressions[expr]
    }
}

impl<'a> Code<'a> {
    pub fn ty(&self, expr: Expr) -> &'a TypeInner {
        self.inner(&self.info[expr].ty)
    }

    pub fn inner<'t>(&self, ty: &'t TypeResolution) -> &'t TypeInner
    where
        'a: 't,
    {
        ty.inner_with(&self.facts.module.types)
    }

    /// `expr`, which is a scalar or a vector.
    pub fn number(&self, expr: Expr) -> Number {
        let (size, scalar) = self.ty(expr).vector_size_and_scalar().expect("the validator has seen a number here");
        Number { expr, size, scalar }
    }

    /// The lanes of `expr`, if they are all written out.
    pub fn literals(&self, expr: Expr) -> Option<Few<Literal>> {
        match self[expr] {
            Expression::Literal(literal) => Some(Few::from_slice(&[literal])),
            Expression::Splat { value, .. } => self.literals(value),
            Expression::Compose { ref components, .. } => components.iter().try_fold(Few::new(), |mut all, part| {
                all.extend(self.literals(*part)?);
                Some(all)
            }),
            _ => None,
        }
    }

    /// Whether `expr` points to less than a whole variable.
    pub fn is_part(&self, expr: Expr) -> bool {
        !self[expr].needs_pre_emit() && self.ty(expr).pointer_space().is_some()
    }

    /// The whole of `global`, to which `root` points.
    pub fn global(&self, root: Expr, global: Handle<GlobalVariable>) -> Path {
        let &GlobalVariable { space, ty, .. } = &self.facts.module.global_variables[global];
        Path {
            root,
            space,
            global: Some(global),
            steps: Default::default(),
            ty: TypeResolution::Handle(ty),
            source: None,
        }
    }

    pub fn path(&self, pointer: Expr) -> Path {
        self.path_with(pointer, &|_, index| index)
    }

    /// `index` is given each `Access` and its index, and says what the path takes for that.
    pub(super) fn path_with(&self, pointer: Expr, index: &impl Fn(Expr, Number) -> Number) -> Path {
        let (base, step) = match self[pointer] {
            Expression::Access { base, index: own } => (base, Index::Computed(index(pointer, self.number(own)))),
            Expression::AccessIndex { base, index } => (base, Index::Fixed(index)),
            ref root => {
                let ty = self.ty(pointer);
                let (space, ty) = ty.pointer_space().zip(ty.pointer_base_type()).expect("only a pointer has a path");
                let global = if let Expression::GlobalVariable(global) = *root { Some(global) } else { None };
                return Path { root: pointer, space, global, steps: Default::default(), ty, source: Some(pointer) };
            }
        };
        Path { source: Some(pointer), ..self.part(self.path_with(base, index), step) }
    }

    /// One step further into `path`.
    pub fn part(&self, mut path: Path, index: Index) -> Path {
        let part = match (self.inner(&path.ty), index) {
            (&(TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. }), _) => {
                Some(TypeResolution::Handle(base))
            }
            (whole, Index::Fixed(index)) => whole.component_type(index as usize),
            (whole, Index::Computed(_)) => whole.component_type(0),
        };
        let whole = std::mem::replace(&mut path.ty, part.expect("only a whole has parts"));
        path.steps.push(Step { whole, index });
        path
    }
}
