//! A call whose every `return` gives one place of its receiver or of an argument names that place.
//!
//! A function cannot return an address, so a second instance returns the indices on the way, and the
//! caller goes to the place itself: `grid.at(i)` becomes `grid.cells[Grid_at(grid, i)]`.

use super::defaults::{Arguments, Callee};
use super::instance::InstanceKey;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::ids::{NodeId, VarId};
use crate::frontend::tree::{Body, Effects, FixedReceiver, Kind, Node, Var};
use crate::frontend::types::{I32, Scalar, Ty};
use crate::source::Span;
use rustc_hash::FxHashMap;

/// The most indices that a result can hold, as the lanes of a vector.
const INDICES: usize = 4;

/// The place that each name of an object was given.
type Aliases = FxHashMap<VarId, NodeId>;

#[derive(Clone)]
pub struct ReturnedPlace {
    /// The parameter that it lies in, counting `this`.
    input: usize,
    /// For each step its field or constant index, or `None` for an index that is returned.
    steps: Vec<Option<u32>>,
}

/// The variable that `node` lies in, and the nodes of the steps from there. It looks through `aliases`.
fn steps_to(body: &Body, aliases: &Aliases, mut node: NodeId) -> Option<(VarId, Vec<NodeId>)> {
    let mut steps = Vec::new();
    loop {
        node = match body[node].kind {
            Kind::Local(var) if let Some(place) = aliases.get(&var) => *place,
            Kind::Local(var) => return Some((var, steps.into_iter().rev().collect())),
            Kind::Part(whole, _) | Kind::Index(whole, _) => {
                steps.push(node);
                whole
            }
            Kind::Block(list) => *body[list].last()?,
            Kind::Pin(inner) | Kind::Pinned(inner) => inner,
            _ => return None,
        }
    }
}

fn returns(body: &Body) -> impl Iterator<Item = (NodeId, Option<NodeId>)> {
    body.descendants(body.root)
        .filter_map(|node| if let Kind::Return(value) = body[node].kind { Some((node, value)) } else { None })
}

impl<'a> Checker<'a, '_> {
    /// The names that still mean their places at any `return`.
    fn lasting_aliases(&self) -> Aliases {
        let (body, may_move) = (self.tree(), self.frame.instance.effects.contains(Effects::REPLACEMENT));
        let alias = |node: &Node| match node.kind {
            Kind::Alias(var, place) if !may_move && !self.out.vars[var].is_assigned => Some((var, place)),
            _ => None,
        };
        body.nodes().iter().filter_map(alias).collect()
    }

    /// The place that the function which has just been checked returns, if it is always one.
    pub fn returned_place(&self) -> Option<ReturnedPlace> {
        let (instance, body) = (&self.frame.instance, self.tree());
        instance.result.filter(|ty| ty.is_object() && *ty == ty.present() && self.frame.construction.is_none())?;
        let (aliases, mut place) = (self.lasting_aliases(), None::<ReturnedPlace>);
        for (_, value) in returns(body) {
            let (var, nodes) = steps_to(body, &aliases, value?)?;
            let input = instance.parameters.iter().position(|parameter| *parameter == var)?;
            let Var { kind, is_assigned, .. } = self.out.vars[var];
            // An index may replace what the steps before it have found.
            let may_move = nodes.iter().any(|node| matches!(body[*node].kind, Kind::Index(..)))
                && instance.effects.contains(Effects::REPLACEMENT);
            let step = |node: &NodeId| if let Kind::Part(_, index) = body[*node].kind { Some(index) } else { None };
            let known = place.get_or_insert_with(|| ReturnedPlace { input, steps: nodes.iter().map(step).collect() });
            if is_assigned
                || kind.is_reference()
                || may_move
                || known.input != input
                || known.steps.len() != nodes.len()
            {
                return None;
            }
            let mut whole = self.out.vars[var].ty;
            for (known, node) in known.steps.iter_mut().zip(&nodes) {
                if *known != step(node) {
                    whole.indexed()?;
                    *known = None;
                }
                whole = self.out.types[body[*node].ty];
            }
        }
        place.filter(|place| place.steps.iter().filter(|step| step.is_none()).count() <= INDICES)
    }

    /// Makes the function which has just been checked return the indices of `place` instead.
    pub fn return_indices(&mut self, place: &ReturnedPlace) {
        let count = place.steps.iter().filter(|step| step.is_none()).count();
        let ty = if count == 0 { Ty::Void } else { Ty::lanes_of(count as u8, Scalar::I32) };
        let aliases = self.lasting_aliases();
        for (exit, value) in returns(self.tree()).collect::<Vec<_>>() {
            let Some((value, (_, nodes))) =
                value.and_then(|value| Some((value, steps_to(self.tree(), &aliases, value)?)))
            else {
                continue;
            };
            let span = self.tree()[exit].span;
            let open = nodes.into_iter().zip(&place.steps).filter(|(_, step)| step.is_none());
            let indices: Vec<_> = open.map(|(step, _)| self.index_of_step(step, span)).collect();
            let list = self.node_list(indices);
            let result = (count > 0).then(|| self.node(Kind::Compose(list), ty, span).node);
            let statements = [value, self.void_node(Kind::Return(result), span)];
            self.frame.instance.body[exit].kind = Kind::Block(self.node_list(statements));
        }
        self.frame.instance.result = Some(ty);
    }

    /// The index that `step` has used, as an `i32`.
    fn index_of_step(&mut self, step: NodeId, span: Span) -> NodeId {
        let (whole, index) = match self.kind(step) {
            Kind::Index(whole, index) => (whole, self.typed_node(index)),
            Kind::Part(_, index) => return self.literal(I32, span, Const::Number(index.into())).node,
            _ => return NodeId::FIRST,
        };
        let pinned = match self.kind(index.node) {
            Kind::Pin(_) => self.node_like(Kind::Pinned(index.node), &index),
            _ => {
                let (pin, pinned) = self.pin(&index);
                self.frame.instance.body[step].kind = Kind::Index(whole, pin.node);
                pinned
            }
        };
        self.node(Kind::Cast(pinned.node), I32, index.span).node
    }

    /// A call of the function of `key`, as the place that it returns.
    pub fn call_for_place(
        &mut self,
        key: InstanceKey<'a>,
        place: &ReturnedPlace,
        callee: Callee<'_, 'a>,
        mut arguments: Arguments<'a>,
        fixed: Option<FixedReceiver>,
    ) -> Typed<'a> {
        let span = callee.call;
        let Some(instance) = self.instantiate(InstanceKey { returns_indices: true, ..key }, span) else {
            return Typed::error(span);
        };
        let mut passed = arguments
            .object
            .iter_mut()
            .chain(&mut arguments.values)
            .filter(|typed| !matches!(typed.ty, Ty::Function(_)));
        let Some(argument) = passed.nth(place.input).filter(|argument| !argument.ty.is_error()) else {
            return Typed::error(span);
        };
        let (source, mut result) = (argument.clone(), argument.clone());
        *argument = self.sequence(|checker| {
            result = checker.name_object(&source);
            checker.again(&result)
        });
        let call = self.call_node(instance, callee, arguments, fixed);
        let (indices, mut lanes) = (self.keep(&call), 0..);
        for step in &place.steps {
            result = match *step {
                Some(index) => self.constant_part(&result, index as usize, span),
                None => {
                    let mut index = self.again(&indices);
                    if let (Ty::Vector(..), Some(lane)) = (index.ty, lanes.next()) {
                        index = self.constant_part(&index, lane, span);
                    }
                    let (index, ty) = (self.read(index), self.out.types.part(result.ty, 0));
                    self.involves(Effects::RISK);
                    self.part_of(&result, Kind::Index(result.node, index.node), ty, span, None)
                }
            };
        }
        Typed { access: Access::Returned, span, ..result }
    }
}
