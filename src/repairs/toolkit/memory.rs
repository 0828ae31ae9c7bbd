//! Loads and stores, whole or part by part.

use super::{Editor, Expr, Index, Number, Path};
use naga::proc::TypeResolution;
use naga::{
    AddressSpace, ArraySize, BinaryOperator, Block, Expression, Handle, Scalar, Span, Statement, Type, TypeInner,
};

/// Above this length an array is walked by a loop.
const UNROLLED: u32 = 4;

impl Editor<'_> {
    /// The place of an old pointer, in the new function.
    pub fn path(&self, pointer: Expr) -> Path {
        let path = self.old.path_with(pointer, &|access, index| {
            let expr = self.copy_of(access);
            let is_kept = matches!(self.old[access], Expression::Access { index, .. } if self.copy_of(index) == expr);
            Number { expr, scalar: if is_kept { index.scalar } else { Scalar::U32 }, ..index }
        });
        Path { root: self.copy_of(path.root), ..path }
    }

    /// A new variable, which is to be written before it is read.
    pub fn variable(&mut self, name: &str, ty: Handle<Type>) -> Path {
        let variable = naga::LocalVariable { name: Some(name.to_owned()), ty, init: None };
        let variable = self.function.local_variables.append(variable, Span::UNDEFINED);
        let (root, ty) = (self.add(Expression::LocalVariable(variable)), TypeResolution::Handle(ty));
        Path { root, space: AddressSpace::Function, global: None, steps: Default::default(), ty, source: None }
    }

    /// A new variable that holds `value`.
    pub fn spill(&mut self, ty: Handle<Type>, value: Expr) -> Path {
        let variable = self.variable("copy", ty);
        self.plain_store(&variable, value);
        variable
    }

    /// One step into a value, or into memory.
    pub fn step(&mut self, base: Expr, index: Index) -> Expr {
        self.add(match index {
            Index::Fixed(index) => Expression::AccessIndex { base, index },
            Index::Computed(index) => Expression::Access { base, index: index.expr },
        })
    }

    pub fn pointer(&mut self, path: &Path) -> Expr {
        path.steps.iter().fold(path.root, |base, step| self.step(base, step.index))
    }

    pub fn load(&mut self, path: Path) -> Expr {
        match self.rules.loads.iter().find(|(test, _)| test(&self.old, &path)) {
            Some((_, change)) => change(self, path),
            None => {
                let pointer = self.pointer(&path);
                self.add(Expression::Load { pointer })
            }
        }
    }

    pub fn store(&mut self, path: Path, value: Expr) {
        match self.rules.stores.iter().find(|(test, _)| test(&self.old, &path)) {
            Some((_, change)) => change(self, path, value),
            None => self.plain_store(&path, value),
        }
    }

    /// A store that no rule sees.
    pub fn plain_store(&mut self, path: &Path, value: Expr) {
        let pointer = self.pointer(path);
        self.push(Statement::Store { pointer, value });
    }

    /// Runs `each` for `first`, `first + stride` and so on, below `end`.
    pub fn count(&mut self, first: Number, stride: u32, end: u32, each: impl FnOnce(&mut Self, Number)) {
        let ty = self.ty(TypeInner::Scalar(Scalar::U32));
        let pointer = self.variable("element", ty).root;
        self.push(Statement::Store { pointer, value: first.expr });
        let body = self.block(|body| {
            let index = Number { expr: body.add(Expression::Load { pointer }), ..first };
            let is_done = body.with_number(index, BinaryOperator::GreaterEqual, end.into());
            body.when(is_done.expr, |body| body.push(Statement::Break));
            each(body, index);
            let value = body.with_number(index, BinaryOperator::Add, stride.into()).expr;
            body.push(Statement::Store { pointer, value });
        });
        self.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
    }

    /// The length of an array that is too long to write out.
    fn long_length(&self, ty: &TypeResolution) -> Option<u32> {
        match *self.old.inner(ty) {
            TypeInner::Array { size: ArraySize::Constant(length), .. } if length.get() > UNROLLED => Some(length.get()),
            _ => None,
        }
    }

    /// Runs `each` for every member of a struct, or element of an array.
    pub fn for_each_part(&mut self, ty: &TypeResolution, mut each: impl FnMut(&mut Self, Index)) {
        match self.long_length(ty) {
            Some(length) => {
                let zero = self.literal(Scalar::U32, 0.);
                self.count(zero, 1, length, |editor, index| each(editor, Index::Computed(index)));
            }
            None => {
                let count = self.old.inner(ty).components().unwrap_or(0);
                if self.spend_parts(count) {
                    (0..count).for_each(|part| each(self, Index::Fixed(part)));
                }
            }
        }
    }

    /// Loads a struct or an array part by part.
    pub fn load_parts(&mut self, path: Path) -> Expr {
        let ty = path.ty.handle().expect("a struct or an array has a handle");
        if self.long_length(&path.ty).is_none() {
            let mut components = Vec::new();
            self.for_each_part(&path.ty, |editor, index| {
                components.push(editor.load(editor.old.part(path.clone(), index)))
            });
            return self.add(Expression::Compose { ty, components });
        }
        let whole = self.variable("copy", ty);
        self.copy_parts(&path, &whole);
        self.load(whole)
    }

    /// Stores a struct or an array part by part.
    pub fn store_parts(&mut self, path: Path, value: Expr) {
        let whole = self.spill(path.ty.handle().expect("a struct or an array has a handle"), value);
        self.copy_parts(&whole, &path);
    }

    fn copy_parts(&mut self, from: &Path, to: &Path) {
        self.for_each_part(&from.ty, |editor, index| {
            let part = editor.load(editor.old.part(from.clone(), index));
            editor.store(editor.old.part(to.clone(), index), part);
        });
    }
}
