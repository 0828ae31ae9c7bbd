//! Takes each kind of node apart.

use super::FunctionLowerer;
use super::place::{Place, Value};
use crate::frontend::builtins::{AtomicOp, Builtin, Op};
use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Kind, Node, View, ViewMode};
use crate::frontend::types::{Ty, U32};
use crate::limits;
use naga::AtomicFunction;
use naga::Statement;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.types[self.tree[node].ty]
    }

    /// Evaluates `node`, and loads nothing that it does not ask for.
    pub fn place(&mut self, node: NodeId) -> Place<'a> {
        let (Node { kind, span, .. }, ty) = (self.tree[node], self.ty(node));
        if self.module.size + self.code.function.expressions.len() > limits::EXPRESSIONS {
            self.module.size = limits::EXPRESSIONS + 1;
            self.module.is_too_large(self.instance.span);
            return Place::nothing(ty);
        }
        let outer = std::mem::replace(&mut self.code.span, span.into());
        let mut place = match self.tree.constant(node) {
            Some(value) if ty.is_handle() => self.constant_handle(value, ty),
            // A table is named in the module, and not written out at each use.
            Some(value) if !(ty.is_object() && matches!(kind, Kind::Global(_))) => self.constant(value, ty).into(),
            _ => crate::stack::with_stack(|| self.evaluate(node, ty)),
        };
        if self.plan.copies_operand(node) {
            let value = self.load(&place);
            place = self.variable("held", value);
        }
        self.code.span = outer;
        place
    }

    pub fn value(&mut self, node: NodeId) -> Value<'a> {
        let place = self.place(node);
        let outer = std::mem::replace(&mut self.code.span, self.tree[node].span.into());
        let value = self.read(&place);
        self.code.span = outer;
        value
    }

    /// Evaluates `node` only for what it does.
    pub fn effect(&mut self, node: NodeId) {
        let tree = self.tree;
        match tree[node].kind {
            _ if tree.constant(node).is_some() => {}
            // Metal has these on 64 bits only where they give nothing.
            Kind::Builtin(
                Builtin { op: Op::Atomic(AtomicOp::Update(fun @ (AtomicFunction::Min | AtomicFunction::Max))), .. },
                list,
            ) if self.ty(node).is_long_or_short() => {
                let (place, value) = (self.place(tree[list][0]), self.value(tree[list][1]).expr);
                let pointer = self.access(&place);
                self.code.span = tree[node].span.into();
                self.code.push(Statement::Atomic { pointer, fun: *fun, value, result: None });
            }
            Kind::Builtin(builtin, _) if builtin.op.acts() => _ = self.place(node),
            Kind::Builtin(..) | Kind::Block(_) | Kind::Read(_) | Kind::Pinned(_) => {
                crate::stack::with_stack(|| tree.for_each_child(node, |child| self.effect(child)));
            }
            _ => _ = self.place(node),
        }
    }

    pub fn evaluate(&mut self, node: NodeId, ty: Ty<'a>) -> Place<'a> {
        let tree = self.tree;
        match tree[node].kind {
            Kind::Local(var) => self.local(var),
            Kind::Global(id) => self.global_place(id),
            Kind::Part(whole, index) => {
                let whole = self.place(whole);
                self.part(whole, index as usize)
            }
            Kind::Index(whole, index) => {
                let (whole, index) = (self.place(whole), self.value(index));
                self.indexed(whole, index)
            }
            Kind::Lanes(vector, swizzle) => self.place(vector).swizzled(swizzle.lanes()),
            Kind::Narrowed(optional) => match (self.place(optional), ty) {
                (optional, Ty::Optional(..)) => Place { ty, ..optional },
                (optional, _) => self.part(optional, 0),
            },
            Kind::Pin(inner) => {
                let place = self.place(inner);
                self.pins.insert(node, place.clone());
                place
            }
            Kind::Pinned(pin) => match self.pins.get(&pin) {
                Some(place) => place.clone(),
                None => self.impossible("a pin is used before it has run").into(),
            },
            Kind::Nothing => Place::nothing(ty),
            Kind::Read(field) if ty.is_handle() => {
                let field = self.place(field);
                self.resolved(field)
            }
            Kind::Read(place) | Kind::ShallowCopy(place) | Kind::DeepCopy(place) | Kind::ValueCopy(place) => {
                self.value(place).into()
            }
            Kind::Length(array) => {
                let array = self.place(array);
                Value { constant: None, ..self.length(&array) }.into()
            }
            Kind::IsNot(optional, ways) => {
                // Converting it would load all of it, and cannot change how it is absent.
                let optional =
                    self.place(if let Kind::Convert(inner) = tree[optional].kind { inner } else { optional });
                self.is_not(&optional, ways).into()
            }
            Kind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.unary(op, operand).into()
            }
            Kind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.combine(op, left, right).into()
            }
            Kind::Cast(value) if ty.scalar().is_none() => {
                let whole = self.place(value);
                self.recast(whole, ty).into()
            }
            Kind::Cast(value) => match (self.value(value), ty.scalar()) {
                // A key is held as its rank.
                (value @ Value { ty: Ty::Key(_), .. }, Some(scalar)) => {
                    self.cast(Value { ty: U32, ..value }, scalar).into()
                }
                (value, Some(scalar)) => self.cast(value, scalar).into(),
                (_, None) => self.impossible("a cast gives no number").into(),
            },
            Kind::Convert(source) => {
                let source = self.place(source);
                self.convert(source, ty).into()
            }
            Kind::Compose(parts) => self.construct(&tree[parts], ty).into(),
            Kind::Fill(value) => {
                let value = self.value(value);
                self.rebuild(ty, |_, _| value.clone()).into()
            }
            Kind::Object(entries) => self.object(&tree[entries], ty).into(),
            Kind::Select(test, accept, reject) => {
                let (test, accept, reject) = (self.condition(test), self.value(accept), self.value(reject));
                self.select(test, accept, reject).into()
            }
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, &tree[arguments], ty),
            Kind::Call(callee, arguments, _) => self.call(node, callee, &tree[arguments], None),
            Kind::Helper(helper, arguments) => {
                let arguments: Vec<_> = tree[arguments].iter().map(|argument| self.value(*argument)).collect();
                self.helper(helper, &arguments, ty).into()
            }
            Kind::Checked(inner, check) => self.checked(inner, check),
            Kind::Assign(assigned, value) => {
                let target = self.place(assigned);
                if let Some(View { mode: ViewMode::Atomic, .. }) = self.view_of(&target) {
                    return self.scatter(&target, assigned, value);
                }
                if ty.is_object() && self.assign_by_delivery(&target, value) {
                    return target;
                }
                let value = self.value(value);
                self.store(&target, value.clone());
                if ty.is_object() { target } else { Value { constant: None, ..value }.into() }
            }
            Kind::Block(list)
                if let Some((last, earlier)) = tree[list].split_last()
                    && ty != Ty::Void =>
            {
                earlier.iter().for_each(|node| self.effect(*node));
                Place { constant: None, ..self.place(*last) }
            }
            Kind::If(..) if ty != Ty::Void => {
                let result = self.temporary("chosen", ty);
                self.choose(node, &result);
                self.load(&result).into()
            }
            Kind::Discard => {
                self.code.push(Statement::Kill);
                Place::nothing(ty)
            }
            Kind::Let(..)
            | Kind::Alias(..)
            | Kind::Detach(_)
            | Kind::Block(_)
            | Kind::If(..)
            | Kind::Switch(..)
            | Kind::Loop(_)
            | Kind::Labeled(..)
            | Kind::Break(_)
            | Kind::Continue(_)
            | Kind::Return(_) => {
                self.statement(node);
                Place::nothing(ty)
            }
            Kind::Literal | Kind::Field(..) | Kind::Clause { .. } | Kind::Error => {
                self.impossible("this is a mistake that was not reported").into()
            }
        }
    }

    /// Stores the value of `node` in `result`. Nested choices all store in that one variable.
    fn choose(&mut self, node: NodeId, result: &Place<'a>) {
        match self.tree[node] {
            Node { kind: Kind::If(test, accept, Some(reject)), value: None, .. } => crate::stack::with_stack(|| {
                let test = self.condition(test);
                self.branch(test, |arm| arm.choose(accept, result), |arm| arm.choose(reject, result));
            }),
            _ => {
                let value = self.value(node);
                self.store(result, value);
            }
        }
    }
}
