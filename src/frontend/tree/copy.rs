//! Copies a part of a body, so that a pass can run it in another place.

use super::{Body, Kind, List, Loop};
use crate::frontend::ids::{LabelId, NodeId};
use rustc_hash::FxHashMap;

/// The copy of each node.
pub type Copies = FxHashMap<NodeId, NodeId>;

impl Body {
    /// A copy of `node` and all below it. It declares the same variables, but has its own pins and labels.
    pub fn copy(&mut self, node: NodeId) -> NodeId {
        self.copy_from(None, node)[&node]
    }

    /// The same for a node of another body, which must not name a pin or a label outside it.
    pub fn import(&mut self, source: &Self, node: NodeId) -> Copies {
        self.copy_from(Some(source), node)
    }

    fn copy_from(&mut self, source: Option<&Self>, node: NodeId) -> Copies {
        let originals: Vec<_> = source.unwrap_or(self).descendants(node).collect();
        let (mut copies, mut labels) = (Copies::default(), FxHashMap::default());
        for &original in &originals {
            let (node, value) = (source.unwrap_or(self)[original], source.unwrap_or(self).constant(original).cloned());
            copies.insert(original, self.add(node.kind, node.ty, node.span, value));
            if let Kind::Switch(label, ..) | Kind::Labeled(label, _) | Kind::Loop(Loop { label, .. }) = node.kind {
                labels.insert(label, self.new_label());
            }
        }
        for original in originals {
            let mut kind = self[copies[&original]].kind;
            if let Some(list) = kind.list_mut() {
                let children: Vec<_> = source.unwrap_or(self)[*list].iter().map(|child| copies[child]).collect();
                *list = self.list(children);
            }
            // A pin or a label from outside stays as it is.
            kind.label_mut().into_iter().for_each(|label| *label = labels.get(label).copied().unwrap_or(*label));
            kind.links_mut().for_each(|link| *link = copies.get(link).copied().unwrap_or(*link));
            self[copies[&original]].kind = kind;
        }
        copies
    }
}

impl Kind {
    pub fn list_mut(&mut self) -> Option<&mut List> {
        use Kind::*;
        match self {
            Compose(list) | Object(list) | Builtin(_, list) | Helper(_, list) | Call(_, list, _) => Some(list),
            Block(list) | Switch(_, _, list) => Some(list),
            _ => None,
        }
    }

    fn label_mut(&mut self) -> Option<&mut LabelId> {
        use Kind::*;
        match self {
            Switch(label, ..) | Labeled(label, _) | Break(label) | Continue(label) => Some(label),
            Loop(self::Loop { label, .. }) => Some(label),
            _ => None,
        }
    }

    /// The nodes that it names, apart from those in its list.
    pub fn links_mut(&mut self) -> impl Iterator<Item = &mut NodeId> {
        use Kind::*;
        let links = match self {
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
        links.into_iter().flatten()
    }
}
