//! Writes trees by hand, for the passes that make new code.

use super::{Body, CallEdge, CallNode, Checked, Effects, Instance, Kind, Loop, Var, VarKind};
use crate::frontend::builtins::{Builtin, Helper};
use crate::frontend::constant::Const;
use crate::frontend::ids::{GlobalId, InstanceId, LabelId, NodeId, VarId};
use crate::frontend::types::{BOOL, BinaryOp, Scalar, Ty, U32};
use crate::source::Span;
use std::cell::{Cell, RefCell};

/// One body being written. Its methods take `&self`, so that calls nest as the nodes do.
pub struct Builder<'b, 'a> {
    pub checked: &'b RefCell<Checked<'a>>,
    pub body: RefCell<Body>,
    /// The span of the nodes that are added.
    pub span: Cell<Span>,
}

impl<'b, 'a> Builder<'b, 'a> {
    pub fn new(checked: &'b RefCell<Checked<'a>>, span: Span) -> Self {
        Self { checked, body: RefCell::default(), span: span.into() }
    }

    pub fn node(&self, kind: Kind, ty: Ty<'a>) -> NodeId {
        self.body.borrow_mut().add(kind, self.checked.borrow_mut().types.intern(ty), self.span.get(), None)
    }

    pub fn statement(&self, kind: Kind) -> NodeId {
        self.node(kind, Ty::Void)
    }

    pub fn kind(&self, node: NodeId) -> Kind {
        self.body.borrow()[node].kind
    }

    pub fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.borrow().types[self.body.borrow()[node].ty]
    }

    pub fn list(&self, nodes: impl IntoIterator<Item = NodeId>) -> super::List {
        let nodes: crate::Few<_> = nodes.into_iter().collect();
        self.body.borrow_mut().list(nodes)
    }

    pub fn children(&self, node: NodeId) -> Vec<NodeId> {
        let mut children = Vec::new();
        self.body.borrow().for_each_child(node, |child| children.push(child));
        children
    }

    pub fn descendants(&self, node: NodeId) -> Vec<NodeId> {
        self.body.borrow().descendants(node).collect()
    }

    pub fn copy(&self, node: NodeId) -> NodeId {
        self.body.borrow_mut().copy(node)
    }

    /// Makes `node` the same as `with`, which must have no parent.
    pub fn replace(&self, node: NodeId, with: NodeId) {
        let body = &mut *self.body.borrow_mut();
        body[node] = super::Node { span: body[node].span, ..body[with] };
    }

    /// A new node that takes over all that `node` is, so that `node` can be replaced by something around it.
    pub fn moved(&self, node: NodeId) -> NodeId {
        let body = &mut *self.body.borrow_mut();
        let moved = body.add(Kind::Error, body[node].ty, body[node].span, None);
        body[moved] = body[node];
        moved
    }

    pub fn label(&self) -> LabelId {
        self.body.borrow_mut().new_label()
    }

    pub fn constant(&self, ty: Ty<'a>, value: Const) -> NodeId {
        let node = self.node(Kind::Literal, ty);
        self.body.borrow_mut().set_constant(node, value);
        node
    }

    /// `value` in each lane of a scalar, a vector or a matrix.
    pub fn filled(&self, ty: Ty<'a>, value: f64) -> NodeId {
        let number = Const::Number(value);
        self.constant(
            ty,
            match ty {
                Ty::Vector(lanes, _) => number.repeat(lanes.into()),
                Ty::Matrix(columns, rows, _) => number.repeat(rows.into()).repeat(columns.into()),
                _ => number,
            },
        )
    }

    pub fn word(&self, value: u32) -> NodeId {
        self.filled(U32, value.into())
    }

    /// A variable that is never assigned.
    pub fn variable(&self, name: &str, ty: Ty<'a>) -> VarId {
        self.checked.borrow_mut().vars.push(Var {
            name: name.into(),
            span: self.span.get(),
            ty,
            kind: VarKind::Let,
            owner: InstanceId::OUTSIDE,
            constant: None,
            is_alias: false,
            is_assigned: false,
            is_in_buffer: false,
        })
    }

    pub fn mutable(&self, name: &str, ty: Ty<'a>) -> VarId {
        let var = self.variable(name, ty);
        self.checked.borrow_mut().vars[var].is_assigned = true;
        var
    }

    pub fn declare(&self, var: VarId, value: NodeId) -> NodeId {
        self.statement(Kind::Let(var, Some(value)))
    }

    /// Adds to `statements` the declaration of a new variable that holds `value`.
    pub fn name(&self, statements: &mut Vec<NodeId>, name: &str, value: NodeId) -> VarId {
        let var = self.variable(name, self.ty(value));
        statements.push(self.declare(var, value));
        var
    }

    pub fn local(&self, var: VarId) -> NodeId {
        let ty = self.checked.borrow().vars[var].ty;
        self.node(Kind::Local(var), ty)
    }

    pub fn global(&self, id: GlobalId) -> NodeId {
        let ty = self.checked.borrow().globals[id].ty;
        self.node(Kind::Global(id), ty)
    }

    /// The value at `place`. An object is copied, and shares nothing.
    pub fn read(&self, place: NodeId) -> NodeId {
        let ty = self.ty(place);
        self.node(if ty.is_object() { Kind::ValueCopy(place) } else { Kind::Read(place) }, ty)
    }

    pub fn get(&self, var: VarId) -> NodeId {
        self.read(self.local(var))
    }

    pub fn part(&self, whole: NodeId, index: usize) -> NodeId {
        let ty = self.checked.borrow().types.part(self.ty(whole), index);
        self.node(Kind::Part(whole, index as u32), ty)
    }

    /// The part of `whole` that `path` leads to.
    pub fn within(&self, whole: NodeId, path: &[u32]) -> NodeId {
        path.iter().fold(whole, |whole, index| self.part(whole, *index as usize))
    }

    pub fn index(&self, whole: NodeId, index: NodeId) -> NodeId {
        let ty = self.checked.borrow().types.part(self.ty(whole), 0);
        self.node(Kind::Index(whole, index), ty)
    }

    pub fn binary(&self, left: NodeId, op: BinaryOp, right: NodeId) -> NodeId {
        let (one, other) = (self.ty(left), self.ty(right));
        let wider = if matches!(one, Ty::Scalar(_)) && !op.is_shift() { other } else { one };
        let ty = match op {
            _ if op.is_comparison() => wider.with_scalar(Scalar::Bool),
            BinaryOp::Mul => op.result_type(one, other).unwrap_or(wider),
            _ => wider,
        };
        self.node(Kind::Binary(op, left, right), ty)
    }

    /// `left op right`, where the right is a constant of the left's scalar type.
    pub fn with(&self, left: NodeId, op: BinaryOp, right: impl Into<f64>) -> NodeId {
        let scalar = self.ty(left).scalar().unwrap_or(Scalar::U32);
        self.binary(left, op, self.filled(Ty::Scalar(scalar), right.into()))
    }

    pub fn cast(&self, value: NodeId, ty: Ty<'a>) -> NodeId {
        if self.ty(value) == ty { value } else { self.node(Kind::Cast(value), ty) }
    }

    pub fn compose(&self, ty: Ty<'a>, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.node(Kind::Compose(self.list(parts)), ty)
    }

    /// Evaluates both values.
    pub fn select(&self, test: NodeId, accept: NodeId, reject: NodeId) -> NodeId {
        self.node(Kind::Select(test, accept, reject), self.ty(accept))
    }

    /// Evaluates one of the values.
    pub fn choose(&self, test: NodeId, accept: NodeId, reject: NodeId) -> NodeId {
        self.node(Kind::If(test, accept, Some(reject)), self.ty(accept))
    }

    /// A call of the first form of the builtin `name`.
    pub fn builtin(&self, name: &str, arguments: impl IntoIterator<Item = NodeId>, ty: Ty<'a>) -> NodeId {
        self.node(Kind::Builtin(&Builtin::named(name).expect("a name in the table")[0], self.list(arguments)), ty)
    }

    /// The same, for one whose result has the type of its first argument.
    pub fn apply<const N: usize>(&self, name: &str, arguments: [NodeId; N]) -> NodeId {
        self.builtin(name, arguments, self.ty(arguments[0]))
    }

    pub fn helper(&self, helper: Helper, arguments: impl IntoIterator<Item = NodeId>, ty: Ty<'a>) -> NodeId {
        self.node(Kind::Helper(helper, self.list(arguments)), ty)
    }

    pub fn call(&self, callee: InstanceId, arguments: impl IntoIterator<Item = NodeId>) -> NodeId {
        let ty = self.checked.borrow().instances[callee].result.unwrap_or(Ty::Void);
        self.node(Kind::Call(callee, self.list(arguments), None), ty)
    }

    pub fn assign(&self, target: NodeId, value: NodeId) -> NodeId {
        self.node(Kind::Assign(target, value), self.ty(target))
    }

    pub fn set(&self, var: VarId, value: NodeId) -> NodeId {
        self.assign(self.local(var), value)
    }

    pub fn block(&self, statements: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.statement(Kind::Block(self.list(statements)))
    }

    pub fn when(&self, test: NodeId, statements: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.statement(Kind::If(test, self.block(statements), None))
    }

    pub fn exit(&self, value: Option<NodeId>) -> NodeId {
        self.statement(Kind::Return(value))
    }

    /// `for (; test; counter++) statements`
    pub fn count_while(&self, counter: VarId, test: NodeId, statements: impl IntoIterator<Item = NodeId>) -> NodeId {
        let step = Some(self.set(counter, self.with(self.get(counter), BinaryOp::Add, 1)));
        let (label, body) = (self.label(), self.block(statements));
        self.statement(Kind::Loop(Loop { label, test: Some(test), tests_last: false, body, step }))
    }

    /// `for (let name = first; name < end; name++)`, around what `trip` gives.
    pub fn count(&self, name: &str, first: NodeId, end: NodeId, trip: impl FnOnce(VarId) -> Vec<NodeId>) -> NodeId {
        let counter = self.mutable(name, U32);
        let test = self.node(Kind::Binary(BinaryOp::Lt, self.get(counter), end), BOOL);
        self.block([self.declare(counter, first), self.count_while(counter, test, trip(counter))])
    }

    /// Makes a function of what has been written, and leaves the builder empty.
    pub fn finish(&self, name: String, parameters: Vec<VarId>, result: Ty<'a>, statements: Vec<NodeId>) -> InstanceId {
        let root = self.block(statements);
        let (checked, span, mut body) = (&mut *self.checked.borrow_mut(), self.span.get(), self.body.take());
        body.root = root;
        let caller = checked.calls.add_node(CallNode { name: name.clone(), uses: Vec::new() });
        checked.calls.add_edge(InstanceId::OUTSIDE.node(), caller, CallEdge { span, dropped: true });
        for node in body.descendants(root) {
            if let Kind::Call(callee, ..) = body[node].kind {
                checked.calls.add_edge(caller, callee.node(), CallEdge { span: body[node].span, dropped: false });
            }
        }
        let (result, effects) = (Some(result), Effects::all());
        checked.instances.push(Instance { name, span, parameters, result, effects, body, ..Instance::default() })
    }
}
