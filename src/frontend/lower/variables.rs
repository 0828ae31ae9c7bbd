//! Where each variable and each global lives in the function being written.

use super::FunctionLowerer;
use super::builder::Expr;
use super::place::{Access, Place, Root, Value};
use super::texture::is_storage_texture;
use crate::frontend::ids::{GlobalId, NodeId, VarId};
use crate::frontend::tree::{GlobalKind, VarKind};
use crate::frontend::types::Ty;
use naga::Expression;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn local(&mut self, id: VarId) -> Place<'a> {
        match self.variables.get(&id) {
            Some((place, _)) => place.clone(),
            None => self.impossible("a variable is used before it is declared").into(),
        }
    }

    pub fn declare(&mut self, id: VarId, value: Option<NodeId>) {
        let var = &self.checked.vars[id];
        if value.is_none() && var.kind == VarKind::This {
            // A naga variable starts as zeros, and a constructor makes its object outside any loop.
            let place = self.temporary(&var.name, var.ty);
            return self.bind(id, place, true);
        }
        if let Ty::RayQuery { .. } = var.ty {
            let query = self.new_ray_query(&var.name, var.ty);
            return self.bind(id, query, true);
        }
        // A constant is written out where it is used.
        if var.constant.is_none() {
            let place = value.map(|value| self.place(value));
            // A callee can be given it only as a place.
            if let Some(place) = place.as_ref().filter(|place| is_storage_texture(place.ty)) {
                return self.bind(id, place.clone(), false);
            }
            self.code.span = var.span.into();
            let value = match place {
                Some(place) => self.read(&place),
                None => self.zero(var.ty),
            };
            self.bind_own(id, value);
        }
    }

    /// Makes `id` stand for the place of `source`, or else for a snapshot of it.
    pub fn alias(&mut self, id: VarId, source: NodeId) {
        let place = self.place(source);
        let place = self.resolved(place);
        // Each run-time index into a value may cost a copy of it, so a struct in a table is found once.
        let is_in_table = matches!((place.root, place.ty), (Root::Value(_), Ty::Struct(_)))
            && place.steps.iter().any(|step| matches!(step, Access::Index(..)));
        self.bind(id, Place { constant: None, ..place }, false);
        if self.plan.is_snapshot(id) || is_in_table {
            self.code.span = self.checked.vars[id].span.into();
            self.detach(id);
        }
    }

    /// Gives an alias a value of its own, unless it has one.
    pub fn detach(&mut self, id: VarId) {
        if let Some((place, false)) = self.variables.get(&id).cloned() {
            let value = self.load(&place);
            self.bind_own(id, value);
        }
    }

    pub fn global_place(&mut self, id: GlobalId) -> Place<'a> {
        let global = &self.checked.globals[id];
        let root = match global.kind {
            GlobalKind::Constant(ref value) => {
                let named = self.global(id);
                self.note_constant(named, value, global.ty);
                Root::Value(named)
            }
            GlobalKind::Override(_) if self.is_formula => Root::Value(self.global(id)),
            GlobalKind::Override(_) => Root::Local(self.global(id)),
            GlobalKind::Private(_)
            | GlobalKind::Workgroup
            | GlobalKind::TaskPayload
            | GlobalKind::Resource(..)
            | GlobalKind::View(_) => Root::Global(id),
        };
        Place::new(root, global.ty)
    }

    pub fn bind(&mut self, id: VarId, place: Place<'a>, is_own: bool) {
        self.variables.insert(id, (place, is_own));
    }

    /// Gives a variable a value of its own, in memory if it is ever written.
    pub fn bind_own(&mut self, id: VarId, value: Value<'a>) {
        let var = &self.checked.vars[id];
        let value = Value { constant: None, ..value };
        if var.is_assigned || self.plan.is_written(id) || self.code.is_constant(value.expr) {
            let place = self.variable(&var.name, value);
            return self.bind(id, place, true);
        }
        if !var.ty.is_handle() {
            self.code.name(value.expr, &var.name);
        }
        self.bind(id, value.into(), true);
    }

    pub fn global(&mut self, id: GlobalId) -> Expr {
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let (global, expression) = (&self.checked.globals[id], self.module.global(id));
        let is_override = matches!(expression, Expression::Override(_));
        let mut expr = self.code.unemitted(expression);
        // An operation on overrides is evaluated when the pipeline is made, and could fail there.
        if is_override && !self.is_formula {
            let ty = self.module.ty(global.ty);
            expr = self.code.variable(&format!("{}_value", global.name), ty, Some(expr));
        }
        *self.globals.entry(id).or_insert(expr)
    }
}
