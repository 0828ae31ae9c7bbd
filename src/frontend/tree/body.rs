//! The arena that holds one instance's nodes, and the order in which they run.

use super::node::{Kind, List, Loop, Node};
use crate::frontend::constant::Const;
use crate::frontend::ids::{ConstId, Id, LabelId, NodeId, Table, TyId};
use crate::frontend::types::Types;
use crate::source::Span;
use std::ops::{Index, IndexMut};

/// The arena may also hold nodes that the checker made and dropped. Only [`Body::root`] and what
/// lies below it count.
#[derive(Default)]
pub struct Body {
    /// The first is left out, since it is always [`MISTAKE`].
    nodes: Vec<Node>,
    lists: Vec<NodeId>,
    constants: Table<ConstId, Const>,
    labels: usize,
    pub root: NodeId,
}

/// What the default [`NodeId`] names in every body.
static MISTAKE: Node = Node { kind: Kind::Error, ty: TyId::FIRST, value: None, span: Span::new(0, 0) };

impl Index<NodeId> for Body {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        id.index().checked_sub(1).map_or(&MISTAKE, |index| &self.nodes[index])
    }
}

impl IndexMut<NodeId> for Body {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.index() - 1]
    }
}

impl Index<List> for Body {
    type Output = [NodeId];

    fn index(&self, list: List) -> &[NodeId] {
        &self.lists[list.start as usize..list.end as usize]
    }
}

impl Body {
    pub fn add(&mut self, kind: Kind, ty: TyId, span: Span, value: Option<Const>) -> NodeId {
        let value = value.map(|value| self.constants.push(value));
        self.nodes.push(Node { kind, ty, value, span });
        NodeId::new(self.nodes.len())
    }

    pub fn list(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> List {
        let start = self.lists.len() as u32;
        self.lists.extend(nodes);
        List { start, end: self.lists.len() as u32 }
    }

    pub fn new_label(&mut self) -> LabelId {
        self.labels += 1;
        LabelId::new(self.labels - 1)
    }

    pub fn label_count(&self) -> usize {
        self.labels
    }

    pub fn reserve(&mut self, nodes: usize) {
        self.nodes.reserve(nodes);
        self.lists.reserve(nodes / 2);
        self.constants.reserve(nodes / 4);
    }

    /// Bodies are most of a large program's memory.
    pub fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.lists.shrink_to_fit();
        self.constants.shrink_to_fit();
    }

    pub fn constant(&self, id: NodeId) -> Option<&Const> {
        self[id].value.map(|value| &self.constants[value])
    }

    pub fn number(&self, id: NodeId) -> Option<f64> {
        self.constant(id)?.number()
    }

    /// The node that `id` only reads or pins.
    pub fn underlying(&self, mut id: NodeId) -> NodeId {
        while let Kind::Read(inner) | Kind::Pin(inner) | Kind::Pinned(inner) = self[id].kind {
            id = inner;
        }
        id
    }

    /// Whether `place` names a global or a field of one.
    pub fn is_in_global(&self, mut place: NodeId) -> bool {
        while let Kind::Part(whole, _) = self[self.underlying(place)].kind {
            place = whole;
        }
        matches!(self[self.underlying(place)].kind, Kind::Global(_))
    }

    /// The node that `id` only checks, or turns from one integer type into another.
    pub fn same_integer(&self, types: &Types, mut id: NodeId) -> NodeId {
        let is_integer = |id: NodeId| types[self[id].ty].is_integer();
        loop {
            id = match self[id].kind {
                Kind::Checked(inner, _) => inner,
                Kind::Cast(inner) | Kind::Convert(inner) if is_integer(id) && is_integer(inner) => inner,
                _ => return id,
            }
        }
    }

    /// Every node in the arena, those that were dropped included.
    pub fn nodes_mut(&mut self) -> &mut [Node] {
        &mut self.nodes
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (1..=self.nodes.len()).map(NodeId::new)
    }

    pub fn set_constant(&mut self, id: NodeId, value: Const) {
        self[id].value = Some(self.constants.push(value));
    }

    /// Gives `visit` the children of `id`, in the order in which they run.
    pub fn for_each_child(&self, id: NodeId, mut visit: impl FnMut(NodeId)) {
        use Kind::*;
        let mut each = |children: &[Option<NodeId>]| children.iter().flatten().copied().for_each(&mut visit);
        match self[id].kind {
            Local(_) | Global(_) | Pinned(_) | Literal | Nothing | Detach(_) | Break(_) | Continue(_) => {}
            Discard | Error => {}
            Part(only, _) | Lanes(only, _) | Narrowed(only) | Pin(only) | Read(only) | Length(only) => visit(only),
            IsNot(only, _) | Unary(_, only) | Cast(only) | Convert(only) | Fill(only) | Field(_, only) => visit(only),
            Checked(only, _) | ShallowCopy(only) | DeepCopy(only) | Alias(_, only) | Labeled(_, only) => visit(only),
            ValueCopy(only) => visit(only),
            Let(_, value) | Return(value) => each(&[value]),
            Index(first, second) | Binary(_, first, second) | Assign(first, second) => {
                each(&[Some(first), Some(second)]);
            }
            Select(test, accept, reject) => each(&[Some(test), Some(accept), Some(reject)]),
            If(test, accept, reject) => each(&[Some(test), Some(accept), reject]),
            Clause { label, body, .. } => each(&[label, body]),
            Loop(self::Loop { test, tests_last: false, body, step, .. }) => each(&[test, Some(body), step]),
            Loop(self::Loop { test, tests_last: true, body, step, .. }) => each(&[Some(body), step, test]),
            Compose(list) | Object(list) | Builtin(_, list) | Helper(_, list) | Call(_, list, _) | Block(list) => {
                self[list].iter().copied().for_each(visit);
            }
            Switch(_, selector, clauses) => std::iter::once(selector).chain(self[clauses].to_vec()).for_each(visit),
        }
    }

    /// The same as [`Self::descendants`], without the children of constants, which do not run.
    pub fn running(&self, id: NodeId) -> Vec<NodeId> {
        let mut found = Vec::with_capacity(if id == self.root { self.nodes.len() } else { 0 });
        self.add_running(id, 0, &mut found);
        found
    }

    fn add_running(&self, id: NodeId, depth: usize, found: &mut Vec<NodeId>) {
        /// Asking for stack costs more than a visit, and this many levels take little.
        const LEVELS: usize = 32;
        found.push(id);
        match self[id].value {
            Some(_) => {}
            None if depth < LEVELS => self.for_each_child(id, |child| self.add_running(child, depth + 1, found)),
            None => crate::stack::with_stack(|| self.for_each_child(id, |child| self.add_running(child, 0, found))),
        }
    }

    /// `id` and all the nodes below it, each before its children, and those in the order they run.
    pub fn descendants(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![id];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let first_child = pending.len();
            self.for_each_child(next, |child| pending.push(child));
            pending[first_child..].reverse();
            Some(next)
        })
    }
}
