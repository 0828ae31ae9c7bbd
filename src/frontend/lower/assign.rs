//! Assignments and patterns.

use super::function::Body;
use super::place::{Place, Value};
use crate::frontend::check::{Call, Fact, Meaning};
use crate::frontend::syntax::{self, At, Target};
use crate::frontend::types::{Scalar, Ty};
use swc_ecma_ast::{self as ast, BinaryOp, ObjectPatProp, Pat};

/// The left side of an assignment, once its object and its indices are evaluated.
enum Destination<'l, 'a> {
    Place(Place<'a>, &'l Fact<'a>),
    Accessor(Option<Place<'a>>, &'l Call<'a>, &'l Fact<'a>),
}

impl<'l, 'a> Body<'_, 'l, 'a> {
    fn destination(&mut self, target: Target<'a>) -> Destination<'l, 'a> {
        let fact = self.fact(target.span());
        let member = if let Target::Member(member) = target { Some(member) } else { None };
        if let Meaning::Accessor(_, Some(setter)) = &fact.meaning {
            let object = member.and_then(|member| self.object_of(member, false, fact));
            let object = self.receiver(setter, object).map(|object| self.in_memory(object));
            return Destination::Accessor(object, setter, fact);
        }
        let place = self.named(fact).or_else(|| Some(self.member(member?, false, fact)));
        Destination::Place(place.unwrap_or(Place::nothing(fact.ty)), fact)
    }

    fn current(&mut self, destination: &Destination<'l, 'a>) -> Place<'a> {
        match destination {
            Destination::Place(place, fact) => self.narrow(place.clone(), fact),
            Destination::Accessor(object, _, fact) => self.select_member(object.clone(), fact),
        }
    }

    /// Assigns `source`, and gives the value of the assignment.
    fn put(&mut self, destination: &Destination<'l, 'a>, source: Place<'a>) -> Place<'a> {
        match destination {
            Destination::Place(place, fact) => {
                let place = if fact.narrowed { self.part(place.clone(), 0) } else { place.clone() };
                let value = self.convert(source, place.ty);
                self.store(&place, value.clone());
                if place.ty.is_object() { place } else { Value { constant: None, ..value }.into() }
            }
            Destination::Accessor(object, setter, _) => {
                let source = if source.ty.is_object() || matches!(source.ty, Ty::Absent(_)) {
                    source
                } else {
                    self.read(&source).into()
                };
                self.call_with(setter, object.iter().cloned().chain([source.clone()]).collect(), Ty::Void);
                Place { constant: None, ..source }
            }
        }
    }

    pub fn assignment(&mut self, assignment: &'a ast::AssignExpr, fact: &Fact<'a>) -> Place<'a> {
        let (target, right) = (Target::assigned(&assignment.left), &*assignment.right);
        if let Meaning::Dropped = fact.meaning {
            self.effect(right);
            return Place::nothing(Ty::Void);
        }
        if let Target::List(list) = target {
            let source = self.value(right);
            self.assign_elements(list, &source.into());
            return Place::nothing(Ty::Void);
        }
        let destination = self.destination(target);
        let Some(op) = assignment.op.to_update() else {
            let source = self.operand(right);
            return self.put(&destination, source);
        };
        let current = self.current(&destination);
        if matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing) {
            return self.logical_assignment(op, &destination, current, right, fact.ty);
        }
        let (left, right) = (self.read(&current), self.value(right));
        let scalar = left.ty.scalar().unwrap_or(Scalar::U32);
        let result = self.combine(op, left, right);
        let result = self.cast(result, scalar);
        self.put(&destination, result.into())
    }

    fn logical_assignment(
        &mut self,
        op: BinaryOp,
        destination: &Destination<'l, 'a>,
        current: Place<'a>,
        right: &'a ast::Expr,
        ty: Ty<'a>,
    ) -> Place<'a> {
        let (condition, kept) = match (op, current.ty) {
            (BinaryOp::NullishCoalescing, Ty::Optional(..)) => (self.is_present(&current), self.part(current, 0)),
            (BinaryOp::NullishCoalescing, _) => return current,
            _ => {
                let value = self.read(&current);
                (value.clone(), value.into())
            }
        };
        let result = self.temporary("chosen", ty);
        let keep = |body: &mut Self| {
            let value = body.convert(kept, ty);
            body.store(&result, value);
        };
        let assign = |body: &mut Self| {
            let source = body.operand(right);
            let value = body.convert(source.clone(), ty);
            body.store(&result, value);
            body.put(destination, source);
        };
        if op == BinaryOp::LogicalAnd {
            self.branch(condition, assign, keep)
        } else {
            self.branch(condition, keep, assign)
        }
        match destination {
            Destination::Place(place, _) if ty.is_object() && ty == place.ty.present() => self.part(place.clone(), 0),
            _ => result,
        }
    }

    pub fn update(&mut self, update: &'a ast::UpdateExpr) -> Value<'a> {
        let destination = self.destination(Target::written(&update.arg));
        let current = self.current(&destination);
        let before = self.read(&current);
        let one = self.number(before.ty.scalar().unwrap_or(Scalar::I32), 1.);
        let after = self.combine(
            if update.op == ast::UpdateOp::PlusPlus { BinaryOp::Add } else { BinaryOp::Sub },
            before.clone(),
            one,
        );
        self.put(&destination, after.clone().into());
        if update.prefix { after } else { before }
    }

    fn assign_elements(&mut self, list: &'a ast::ArrayPat, source: &Place<'a>) {
        for (index, element) in list.elems.iter().enumerate() {
            let part = self.part(source.clone(), index);
            match element.as_ref().map(Target::element) {
                Some(Target::List(inner)) => self.assign_elements(inner, &part),
                Some(target) => {
                    let destination = self.destination(target);
                    self.put(&destination, part);
                }
                None => {}
            }
        }
    }

    /// Declares the names in `pattern`.
    pub fn destructure(&mut self, pattern: &'a Pat, source: Place<'a>) {
        match pattern {
            Pat::Ident(name) => self.declare(name, source),
            Pat::Array(list) => {
                for (index, element) in
                    list.elems.iter().enumerate().filter_map(|(index, element)| Some((index, element.as_ref()?)))
                {
                    self.destructure(element, self.part(source.clone(), index));
                }
            }
            Pat::Object(object) => {
                for entry in &object.props {
                    let key = entry
                        .as_key_value()
                        .map_or(entry.as_assign().map(|entry| entry.key.at()), |entry| Some(entry.key.at()));
                    let Some(fact) = key.map(|key| self.fact(key)) else { continue };
                    let part = self.select_member(Some(source.clone()), fact);
                    let part = self.narrow(part, fact);
                    match entry {
                        ObjectPatProp::KeyValue(entry) => self.destructure(&entry.value, part),
                        ObjectPatProp::Assign(entry) => self.declare(&entry.key, part),
                        ObjectPatProp::Rest(_) => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn declare(&mut self, name: &ast::Ident, source: Place<'a>) {
        if let Some(id) = self.declared(syntax::name_span(name).start) {
            self.initialize(id, source);
        }
    }
}
