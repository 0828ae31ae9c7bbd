//! The arrays of a kernel, as one of its steps sees them.

use super::FunctionLowerer;
use super::place::{Access, Place, Root, Value};
use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Fold, GlobalKind, GlobalPart, Update, View, ViewMode};
use crate::frontend::types::{BinaryOp, Length, Scalar, Ty, U32};
use naga::{AtomicFunction, Statement};

impl<'l, 'a> FunctionLowerer<'_, 'l, 'a> {
    pub fn view_of(&self, place: &Place<'a>) -> Option<&'l View> {
        let Root::Global(id) = place.root else { return None };
        if let GlobalKind::View(view) = &self.checked.globals[id].kind { Some(view) } else { None }
    }

    pub fn global_part(&mut self, (global, path): &GlobalPart) -> Place<'a> {
        let whole = self.global_place(*global);
        path.iter().fold(whole, |whole, index| self.part(whole, *index as usize))
    }

    /// Where `place`, which lies in `view`, really is.
    pub fn behind(&mut self, view: &View, place: &Place<'a>) -> Place<'a> {
        let memory = self.global_place(view.memory);
        let mut real = Place { root: memory.root, root_ty: memory.ty, ..place.clone() };
        match (view.mode, real.steps.first_mut()) {
            (ViewMode::Sink, Some(element)) => *element = Access::Part(0),
            (ViewMode::Cache { source, tags }, Some(element)) if let Ty::Array(_, Length::Fixed(size)) = memory.ty => {
                let index = match *element {
                    Access::Part(index) => self.number(Scalar::U32, index.into()),
                    Access::Index(index, scalar) => self.cast(Value::new(index, Ty::Scalar(scalar)), Scalar::U32),
                };
                let slot = self.with_number(&index, BinaryOp::Mod, size.into());
                let (tags, source) = (self.global_place(tags), self.global_place(source));
                let (tag, wanted) = (self.indexed(tags, slot.clone()), self.with_number(&index, BinaryOp::Add, 1.));
                let held = self.load(&tag);
                let is_missing = self.combine(BinaryOp::NotEqual, held, wanted.clone());
                let (from, to) = (self.indexed(source, index), self.indexed(memory, slot.clone()));
                let fetch = |body: &mut Self| {
                    let value = body.load(&from);
                    body.store(&to, value);
                    body.store(&tag, wanted);
                };
                self.branch(is_missing, fetch, |_| {});
                *element = Access::Index(slot.expr, Scalar::U32);
            }
            _ => {}
        }
        real
    }

    /// Past the capacity nothing is stored, and the length goes on counting.
    pub fn push(&mut self, list: Place<'a>, value: NodeId) {
        let (value, Some(view)) = (self.value(value), self.view_of(&list)) else {
            self.impossible("this pushes onto something other than a kernel's array");
            return;
        };
        let (length, capacity) = (self.global_part(&view.length), self.global_part(&view.capacity));
        let (end, capacity) = (self.load(&length), self.load(&capacity));
        let (has_room, element) = (self.combine(BinaryOp::Lt, end.clone(), capacity), self.indexed(list, end.clone()));
        self.branch(has_room, |body| body.store(&element, value), |_| {});
        let longer = self.with_number(&end, BinaryOp::Add, 1.);
        self.store(&length, longer);
    }

    /// Does the assignment of `value` to `target`, which is the place `element`, by atomics.
    pub fn scatter(&mut self, element: &Place<'a>, target: NodeId, value: NodeId) -> Place<'a> {
        let Some((fold, update)) = Update::of(self.checked, self.tree, target, value) else {
            return self.impossible("a scatter is no update").into();
        };
        let (scalar, mut terms) = (element.ty.scalar().unwrap_or(Scalar::U32), update.terms);
        // They run in the order in which they are written.
        terms.sort_by_cached_key(|(term, _)| self.tree.descendants(value).position(|node| node == *term));
        for (term, is_subtracted) in terms {
            let fun = match fold {
                Fold::Add if is_subtracted => AtomicFunction::Subtract,
                Fold::Add => AtomicFunction::Add,
                Fold::And => AtomicFunction::And,
                Fold::Or => AtomicFunction::InclusiveOr,
                Fold::Xor => AtomicFunction::ExclusiveOr,
                Fold::Min => AtomicFunction::Min,
                Fold::Max => AtomicFunction::Max,
                Fold::Multiply => return self.impossible("a scatter multiplies").into(),
            };
            let term = self.value(term);
            let (value, pointer) = (self.cast(term, scalar).expr, self.access(element));
            let result = naga::Expression::AtomicResult { ty: self.module.ty(element.ty), comparison: false };
            let result = Some(self.code.unemitted(result));
            self.code.push(Statement::Atomic { pointer, fun, value, result });
        }
        Place::nothing(Ty::Void)
    }

    /// The value of `place` as a `ty` of the same shape, which has a `u32` where the other has a `bool`, or the
    /// reverse.
    pub fn recast(&mut self, place: Place<'a>, ty: Ty<'a>) -> Value<'a> {
        let types = &self.checked.types;
        match (ty, ty.scalar()) {
            _ if place.ty == ty => self.read(&place),
            (_, Some(scalar)) => {
                let value = self.read(&place);
                self.cast(value, scalar)
            }
            (Ty::Optional(..), _) => {
                let parts =
                    (0..3).map(|index| self.recast(self.part(place.clone(), index), types.part(ty, index)).expr);
                let parts = parts.collect();
                self.compose(ty, parts)
            }
            _ => self.rebuild(ty, |body, step| match step {
                Access::Part(index) => {
                    body.recast(body.part(place.clone(), index as usize), types.part(ty, index as usize))
                }
                Access::Index(index, _) => {
                    let element = body.indexed(place.clone(), Value::new(index, U32));
                    body.recast(element, types.part(ty, 0))
                }
            }),
        }
    }
}
