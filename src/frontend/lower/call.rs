//! Calls of declared functions.
//!
//! naga takes a pointer only to a whole local variable. So a callee that needs any other place is
//! copied for that root and path, and gets the indices as values.

use super::FunctionLowerer;
use super::builder::Expr;
use super::function::Convention;
use super::place::{Access, Passing, Place, Root, Value, Via};
use super::texture::is_storage_texture;
use crate::frontend::builtins::Helper;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::types::{BOOL, Scalar, Ty};
use naga::{Expression, Statement};

/// An object larger than this is not copied just to be read.
const LARGEST_COPY: u64 = 256;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// With a `destination`, the callee [delivers](super::delivery) its result, and this gives whether it did.
    pub fn call(
        &mut self,
        site: NodeId,
        callee: InstanceId,
        written: &[NodeId],
        destination: Option<&Place<'a>>,
    ) -> Place<'a> {
        let callee = &self.checked.instances[callee];
        let result = if destination.is_some() { BOOL } else { callee.result.unwrap_or(Ty::Void) };
        let captures = callee.captures.len();
        let mut arguments = Vec::with_capacity(captures + written.len());
        arguments.extend(callee.captures.keys().map(|var| self.local(*var)));
        let (passed, dropped) = written.split_at(callee.parameters.len().min(written.len()));
        arguments.extend(passed.iter().map(|argument| self.place(*argument)));
        dropped.iter().for_each(|argument| self.effect(*argument));
        let Some(&id) = self.plan.calls.get(&site) else {
            return self.impossible("the alias analysis did not reach this call").into();
        };
        let plan = &self.module.plans.table[id];
        let (mut holders, mut pointers) = (Vec::new(), Vec::new());
        let (mut passing, mut exprs, mut roots) =
            (Vec::with_capacity(arguments.len()), Vec::with_capacity(arguments.len()), Vec::new());
        for (index, (id, place)) in callee.inputs().zip(&mut arguments).enumerate() {
            if place.ty.is_handle() {
                *place = self.resolved(place.clone());
            }
            if matches!(place.root, Root::Value(expr) if self.is_no_handle(expr, place.ty)) {
                passing.push(Passing::NoHandle);
                continue;
            }
            let (var, measure) = (&self.checked.vars[id], self.checked.types.measure(place.ty));
            let is_shared = matches!(place.root, Root::Global(id) if self.checked.globals[id].is_shared());
            let is_better_in_place = place.ty.is_object()
                && place.is_in_memory()
                && (measure.size > LARGEST_COPY || is_shared && plan.summary.has_barrier);
            let must_be_in_place = plan.in_place[index]
                || var.kind.is_reference() && place.is_in_memory()
                || measure.holds.pins_to_memory()
                || matches!(place.root_ty, Ty::BindingArray(..))
                || (is_storage_texture(place.ty) || place.ty.is_handle() && self.tracks_handles())
                    && place.is_in_memory();
            if !(must_be_in_place || is_better_in_place) || plan.is_snapshot(id) {
                passing.push(Passing::Value);
                holders.extend(measure.holds.handle.then_some((exprs.len(), place.ty)));
                exprs.push(self.load(place).expr);
                continue;
            }
            *place = self.in_memory(place.clone());
            if let Root::Local(root) = place.root
                && self.holds_handles(place.root_ty)
                && !roots.contains(&root)
            {
                holders.push((exprs.len(), place.root_ty));
                pointers.push((exprs.len(), root, place.root_ty));
            }
            passing.push(self.pass_place(place, &mut roots, &mut exprs));
        }
        let given = self.given(&holders, &exprs);
        let destination = destination.map(|place| (self.pass_place(place, &mut roots, &mut exprs), place.ty));
        let function = self.module.function(id, Convention { passing, given, destination });
        let value = (result != Ty::Void).then(|| self.code.unemitted(Expression::CallResult(function)));
        self.code.push(Statement::Call { function, arguments: exprs, result: value });
        self.note_call(function, &pointers, value);
        match value {
            Some(expr) => Value::new(expr, result).into(),
            None if callee.returns_this => arguments.swap_remove(captures),
            None => Place::nothing(result),
        }
    }

    /// Calls a helper for a `ty`. One that takes scalars is called for each lane, in its own scalar type.
    pub fn helper(&mut self, helper: Helper, arguments: &[Value<'a>], ty: Ty<'a>) -> Value<'a> {
        let Some(&id) = self.checked.helpers.get(&helper) else { return self.impossible("a helper has no instance") };
        let callee = &self.checked.instances[id];
        let result = callee.result.unwrap_or(Ty::Void);
        if let (Ty::Vector(lanes, scalar), Ty::Scalar(_)) = (ty, result) {
            let arguments: Vec<_> = arguments.iter().map(|argument| self.splat(argument.clone(), ty)).collect();
            let lane = |lane| {
                let own: Vec<_> =
                    arguments.iter().map(|argument| self.load(&self.part(argument.clone().into(), lane))).collect();
                self.helper(helper, &own, Ty::Scalar(scalar)).expr
            };
            let lanes = (0..lanes.into()).map(lane).collect();
            return self.compose(ty, lanes);
        }
        let pass = |(argument, parameter): (&Value<'a>, &VarId)| {
            self.cast(argument.clone(), self.checked.vars[*parameter].ty.scalar().unwrap_or(Scalar::U32)).expr
        };
        let arguments: Vec<_> = arguments.iter().zip(&callee.parameters).map(pass).collect();
        let function = self.module.function(self.module.plans.base(id), vec![Passing::Value; arguments.len()].into());
        let expr = self.code.unemitted(Expression::CallResult(function));
        self.code.push(Statement::Call { function, arguments, result: Some(expr) });
        self.cast(Value::new(expr, result), ty.scalar().unwrap_or(Scalar::U32))
    }

    /// Adds to `exprs` the pointer, unless it is among `roots` already, and the indices of `place`.
    fn pass_place(&mut self, place: &Place<'a>, roots: &mut Vec<Expr>, exprs: &mut Vec<Expr>) -> Passing<'a> {
        let via = match place.root {
            Root::Global(id) => Via::Global(id),
            Root::Local(pointer) | Root::Value(pointer) => {
                let number = roots.iter().position(|root| *root == pointer).unwrap_or_else(|| {
                    exprs.push(*roots.push_mut(pointer));
                    roots.len() - 1
                });
                Via::Pointer(number, place.root_ty)
            }
            Root::Nothing => return Passing::Value,
        };
        let mut ty = place.root_ty;
        let steps = place.steps.iter().map(|step| {
            let (field, index) = match *step {
                Access::Part(field) if ty.indexed().is_none() || ty.is_double() => (Some(field), None),
                // naga's validator takes only a constant index into these.
                Access::Part(index) if matches!(ty, Ty::BindingArray(Ty::AccelerationStructure { .. }, _)) => {
                    (Some(index), None)
                }
                Access::Part(index) => (None, Some(self.number(Scalar::U32, index.into()))),
                Access::Index(index, scalar) => {
                    (None, Some(self.cast(Value::new(index, Ty::Scalar(scalar)), Scalar::U32)))
                }
            };
            ty = self.checked.types.part(ty, field.unwrap_or(0) as usize);
            exprs.extend(index.map(|index| index.expr));
            field
        });
        Passing::Place(via, steps.collect())
    }
}
