//! Copies a part of a body, so that a pass can run it in two places.

use super::{Body, Kind, List, Loop};
use crate::frontend::ids::{LabelId, NodeId};
use rustc_hash::FxHashMap;

struct Copier<'b> {
    body: &'b mut Body,
    /// The copy of each node, and of each label that one of them declares.
    nodes: FxHashMap<NodeId, NodeId>,
    labels: FxHashMap<LabelId, LabelId>,
}

impl Body {
    /// A copy of `node` and all below it. It declares the same variables, but has its own pins and labels.
    pub fn copy(&mut self, node: NodeId) -> NodeId {
        let originals: Vec<_> = self.descendants(node).collect();
        let mut copier = Copier { body: self, nodes: FxHashMap::default(), labels: FxHashMap::default() };
        for &original in &originals {
            let node = copier.body[original];
            let copy = copier.body.add(node.kind, node.ty, node.span, None);
            copier.body[copy].value = node.value;
            copier.nodes.insert(original, copy);
            if let Kind::Switch(label, ..) | Kind::Labeled(label, _) | Kind::Loop(Loop { label, .. }) = node.kind {
                copier.labels.insert(label, copier.body.new_label());
            }
        }
        for original in originals {
            let kind = copier.relinked(copier.body[original].kind);
            copier.body[copier.nodes[&original]].kind = kind;
        }
        copier.nodes[&node]
    }
}

impl Copier<'_> {
    fn list(&mut self, list: List) -> List {
        let copies: Vec<_> = self.body[list].iter().map(|node| self.nodes[node]).collect();
        self.body.list(copies)
    }

    /// `kind`, naming the copies of its children. A pin or a label from outside stays as it is.
    fn relinked(&mut self, mut kind: Kind) -> Kind {
        use Kind::*;
        if let Compose(list)
        | Object(list)
        | Builtin(_, list)
        | Helper(_, list)
        | Call(_, list, _)
        | Block(list)
        | Switch(_, _, list) = &mut kind
        {
            *list = self.list(*list);
        }
        if let Switch(label, ..) | Labeled(label, _) | Break(label) | Continue(label) | Loop(self::Loop { label, .. }) =
            &mut kind
        {
            *label = self.labels.get(label).copied().unwrap_or(*label);
        }
        let children = match &mut kind {
            Local(_) | Global(_) | Literal | Nothing | Detach(_) | Break(_) | Continue(_) | Discard | Error
            | Compose(_) | Object(_) | Builtin(..) | Helper(..) | Call(..) | Block(_) => [None, None, None],
            Part(only, _)
            | Lanes(only, _)
            | Narrowed(only)
            | Pin(only)
            | Pinned(only)
            | Read(only)
            | Length(only)
            | IsNot(only, _)
            | Unary(_, only)
            | Cast(only)
            | Convert(only)
            | Fill(only)
            | Field(_, only)
            | Checked(only, _)
            | ShallowCopy(only)
            | DeepCopy(only)
            | ValueCopy(only)
            | Alias(_, only)
            | Labeled(_, only)
            | Switch(_, only, _) => [Some(only), None, None],
            Let(_, value) | Return(value) => [value.as_mut(), None, None],
            Index(first, second) | Binary(_, first, second) | Assign(first, second) => {
                [Some(first), Some(second), None]
            }
            Select(test, accept, reject) => [Some(test), Some(accept), Some(reject)],
            If(test, accept, reject) => [Some(test), Some(accept), reject.as_mut()],
            Clause { label, body, .. } => [label.as_mut(), body.as_mut(), None],
            Loop(self::Loop { test, body, step, .. }) => [test.as_mut(), Some(body), step.as_mut()],
        };
        children.into_iter().flatten().for_each(|child| *child = self.nodes.get(child).copied().unwrap_or(*child));
        kind
    }
}
