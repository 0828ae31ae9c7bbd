//! Chains of members and calls, which `?.` may cut short.

use super::flow::{Flow, Path};
use super::literal::Hint;
use super::names::Usage;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::unions::Tag;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::{Effects, Kind};
use crate::frontend::types::{Absence, Ty};
use crate::stack::with_stack;
use swc_ecma_ast::Expr;

/// The `?.`s that a chain has passed so far.
#[derive(Default)]
pub struct Chain {
    /// For each, the test that its object is present.
    guards: Vec<NodeId>,
    passed: Vec<Path>,
    /// The flow where one of them has ended the chain.
    skipped: Flow,
}

/// What a test of a whole chain narrows.
pub struct ChainPaths {
    /// The optional objects on the way.
    pub passed: Vec<Path>,
    /// Where it ends, if that is optional too.
    pub end: Option<Path>,
    /// The tag of a union, if it ends at one.
    pub tag: Option<Tag>,
}

impl<'a> Checker<'a, '_> {
    /// A member access or a call, with all those before it.
    pub fn chain(&mut self, expr: &'a Expr, hint: Hint<'a>) -> (Typed<'a>, Option<ChainPaths>) {
        let mut chain = Chain::default();
        let hint = if expr.is_opt_chain() { Hint::None } else { hint };
        let (last, effects) = self.with_effects(|checker| checker.link(expr, hint, &mut chain));
        if chain.guards.is_empty() && !expr.is_opt_chain() {
            return (last, None);
        }
        let last = Typed { span: expr.at(), ..last };
        let passed = std::mem::take(&mut chain.passed);
        let paths =
            (!effects.writes()).then(|| ChainPaths { passed, end: self.optional_path(&last), tag: self.tag_of(&last) });
        (if chain.guards.is_empty() { last } else { self.end_chain(chain, last) }, paths)
    }

    fn link(&mut self, expr: &'a Expr, hint: Hint<'a>, chain: &mut Chain) -> Typed<'a> {
        match (syntax::member_access(expr), CallSyntax::of(expr)) {
            (Some((member, optional)), _) => {
                let reference = self.member(member, optional, Usage::Read, chain);
                self.get(reference)
            }
            (_, Some((call, callee))) => self.call(expr, call, callee, hint, chain),
            (None, None) => self.operand(expr, hint),
        }
    }

    /// Puts `last` under the guards of its chain.
    fn end_chain(&mut self, chain: Chain, last: Typed<'a>) -> Typed<'a> {
        let span = last.span;
        self.frame.flow.join(chain.skipped);
        if last.ty == Ty::Void {
            let guard = |inner, test: &NodeId| self.void_node(Kind::If(*test, inner, None), span);
            return Typed { node: chain.guards.iter().rfold(last.node, guard), ..last };
        }
        let last = self.read(last);
        let present = self.require_value(self.own_type(&last), span);
        let ty = self.out.types.optional(present, Absence::UNDEFINED);
        let last = self.convert(last, ty);
        chain.guards.iter().rfold(last, |inner, test| {
            let absent = self.undefined(span);
            let absent = self.convert(absent, ty);
            self.node(Kind::If(*test, inner.node, Some(absent.node)), ty, span)
        })
    }

    /// The object left of a dot or a bracket. After `?.` it is present, or the chain has ended.
    pub fn object(&mut self, expr: &'a Expr, optional: bool, chain: &mut Chain) -> Typed<'a> {
        let object = match expr {
            Expr::OptChain(_) if self.visit(expr.at()) => {
                Typed { span: expr.at(), ..with_stack(|| self.link(expr, Hint::None, chain)) }
            }
            _ => self.operand(expr, Hint::None),
        };

        match object.ty {
            Ty::Optional(inner, _) if optional => {
                chain.skipped.join(self.fork());
                chain.passed.extend(self.path_of(&object));
                self.involves(Effects::WORK);
                let (pin, pinned) = self.pin(&object);
                chain.guards.push(self.is_not(pin, Absence::BOTH, object.span).node);
                self.narrowed(&pinned, *inner)
            }
            Ty::Optional(..) | Ty::Absent(_) => {
                self.refuse(errors::object_may_be_absent(object.span, &self.show(object.ty)))
            }
            Ty::Void | Ty::Function(_) | Ty::Atomic(_) => self.read(object),
            _ => object,
        }
    }
}
