//! A checked expression, and the helpers that make nodes.

use super::Checker;
use crate::frontend::constant::{Const, Folded};
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Body, Kind, List, Node};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;

#[derive(Clone)]
pub struct Typed<'a> {
    pub node: NodeId,
    pub ty: Ty<'a>,
    /// Where a mistake in it is shown.
    pub span: Span,
    pub constant: Option<Const>,
    pub access: Access,
    pub typing: Typing,
}

/// How a number came by its scalar type.
#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    Declared,
    /// It is an `f32` made of literals and plain numbers, and would as soon be an `f16`.
    Literal,
    /// It is an integer only because a plain variable was given one, so its `/` does not truncate.
    Adopted,
}

/// What an assignment to an expression would assign.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Nothing,
    /// `this`, or a getter's result. It is not assignable itself, but the parts of its object are.
    Returned,
    Variable,
    Part,
    /// A `readonly` field, declared here.
    Readonly(Span),
    Column,
    Lanes {
        repeated: bool,
    },
}

impl<'a> Typed<'a> {
    /// Some value of `ty`, in code that is checked and never runs.
    pub fn stand_in(ty: Ty<'a>, span: Span) -> Self {
        Self { node: NodeId::FIRST, ty, span, constant: None, access: Access::Nothing, typing: Typing::Declared }
    }

    pub fn void(node: NodeId, span: Span) -> Self {
        Self { node, ..Self::stand_in(Ty::Void, span) }
    }

    pub fn error(span: Span) -> Self {
        Self::stand_in(Ty::Error, span)
    }

    pub fn number(&self) -> Option<f64> {
        self.constant.as_ref()?.number()
    }

    pub fn truth(&self) -> Option<bool> {
        self.constant.as_ref()?.truth()
    }
}

impl<'a> Checker<'a, '_> {
    pub fn tree(&self) -> &Body {
        &self.frame.instance.body
    }

    pub fn kind(&self, node: NodeId) -> Kind {
        self.tree()[node].kind
    }

    /// A node that has been made, as a value.
    pub fn typed_node(&self, node: NodeId) -> Typed<'a> {
        let Node { ty, span, .. } = self.tree()[node];
        Typed { node, constant: self.tree().constant(node).cloned(), ..Typed::stand_in(self.out.types[ty], span) }
    }

    pub fn node_list(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> List {
        self.frame.instance.body.list(nodes)
    }

    pub fn node(&mut self, kind: Kind, ty: Ty<'a>, span: Span) -> Typed<'a> {
        self.known_node(kind, ty, span, None)
    }

    /// A node whose value may be known.
    pub fn known_node(&mut self, kind: Kind, ty: Ty<'a>, span: Span, constant: Option<Const>) -> Typed<'a> {
        // What a mistake leaves of a value has no shape to fold, and an optional is tested when it runs.
        let constant = constant.filter(|_| !matches!(ty, Ty::Error | Ty::Optional(..)));
        let node = self.frame.instance.body.add(kind, self.out.types.intern(ty), span, constant.clone());
        Typed { node, ty, span, constant, access: Access::Nothing, typing: Typing::Declared }
    }

    /// The same, where folding may have found that there is no value.
    pub fn folded_node(&mut self, kind: Kind, ty: Ty<'a>, span: Span, value: Option<Folded>) -> Typed<'a> {
        match value.transpose() {
            Ok(constant) => self.known_node(kind, ty, span, constant),
            Err(_) => self.refuse(errors::constant_has_no_value(span, &self.show(ty))),
        }
    }

    pub fn literal(&mut self, ty: Ty<'a>, span: Span, value: impl Into<Const>) -> Typed<'a> {
        self.known_node(Kind::Literal, ty, span, Some(value.into()))
    }

    pub fn undefined(&mut self, span: Span) -> Typed<'a> {
        self.node(Kind::Nothing, Ty::Absent(Absence::UNDEFINED), span)
    }

    pub fn void_node(&mut self, kind: Kind, span: Span) -> NodeId {
        self.frame.instance.body.add(kind, self.out.types.intern(Ty::Void), span, None)
    }

    /// A node that stands for the same thing as `like`.
    pub fn node_like(&mut self, kind: Kind, like: &Typed<'a>) -> Typed<'a> {
        Typed { node: self.known_node(kind, like.ty, like.span, like.constant.clone()).node, ..like.clone() }
    }

    /// Adds a statement to the innermost open block.
    pub fn emit(&mut self, kind: Kind, span: Span) {
        let node = self.void_node(kind, span);
        self.frame.statements.push(node);
    }

    /// Adds an expression to it, for what that does.
    pub fn emit_effect(&mut self, typed: &Typed<'a>) {
        if !self.is_inert(typed.node) {
            self.frame.statements.push(typed.node);
        }
    }

    /// A block of the statements that `fill` emits.
    pub fn block_of(&mut self, span: Span, fill: impl FnOnce(&mut Self)) -> NodeId {
        let first = self.frame.statements.len();
        fill(self);
        let statements = self.frame.instance.body.list(self.frame.statements.drain(first..));
        self.void_node(Kind::Block(statements), span)
    }

    /// What `fill` gives, after any statements that it emits.
    pub fn sequence(&mut self, fill: impl FnOnce(&mut Self) -> Typed<'a>) -> Typed<'a> {
        let first = self.frame.statements.len();
        let last = fill(self);
        if self.frame.statements.len() == first {
            return last;
        }
        let nodes = self.frame.instance.body.list(self.frame.statements.drain(first..).chain([last.node]));
        self.node_like(Kind::Block(nodes), &Typed { constant: None, ..last })
    }

    /// Whether evaluating `node` and dropping its value does nothing.
    pub fn is_inert(&self, mut node: NodeId) -> bool {
        loop {
            node = match self.kind(node) {
                Kind::Local(_) | Kind::Global(_) | Kind::Pinned(_) | Kind::Literal | Kind::Nothing => return true,
                Kind::Read(inner) | Kind::Part(inner, _) | Kind::Lanes(inner, _) | Kind::Narrowed(inner) => inner,
                Kind::Convert(inner) => inner,
                Kind::Index(whole, index) if matches!(self.kind(self.tree().underlying(index)), Kind::Local(_)) => {
                    whole
                }
                _ => return false,
            }
        }
    }

    /// `typed` in two parts: a node that evaluates it, and a leaf that stands for it afterwards.
    pub fn pin(&mut self, typed: &Typed<'a>) -> (Typed<'a>, Typed<'a>) {
        let pin = self.node_like(Kind::Pin(typed.node), typed);
        let pinned = self.node_like(Kind::Pinned(pin.node), typed);
        (pin, pinned)
    }

    /// Evaluates `typed` here, and gives a leaf that stands for its place or its value.
    pub fn keep(&mut self, typed: &Typed<'a>) -> Typed<'a> {
        let (pin, pinned) = self.pin(typed);
        self.frame.statements.push(pin.node);
        pinned
    }

    /// Another mention of `leaf`, since a node has one parent.
    pub fn again(&mut self, leaf: &Typed<'a>) -> Typed<'a> {
        self.node_like(self.kind(leaf.node), leaf)
    }
}
