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
use crate::frontend::tree::{Body, Effects, FixedReceiver, Kind, Var};
use crate::frontend::types::{I32, Scalar, Ty};

/// The most indices that a result can hold, as the lanes of a vector.
const INDICES: usize = 4;

#[derive(Clone)]
pub struct ReturnedPlace {
    /// The parameter that it lies in, counting `this`.
    input: usize,
    /// For each step its field or constant index, or `None` for an index that is returned.
    steps: Vec<Option<u32>>,
}

/// The variable that `node` lies in, and the nodes of the steps from there.
fn steps_to(body: &Body, mut node: NodeId) -> Option<(VarId, Vec<NodeId>)> {
    let mut steps = Vec::new();
    loop {
        match body[node].kind {
            Kind::Local(var) => return Some((var, steps.into_iter().rev().collect())),
            Kind::Part(whole, _) | Kind::Index(whole, _) => steps.push(std::mem::replace(&mut node, whole)),
            _ => return None,
        }
    }
}

fn returns(body: &Body) -> impl Iterator<Item = (NodeId, Option<NodeId>)> {
    body.descendants(body.root)
        .filter_map(|node| if let Kind::Return(value) = body[node].kind { Some((node, value)) } else { None })
}

impl<'a> Checker<'a, '_> {
    /// The place that the function which has just been checked returns, if it is always one.
    pub fn returned_place(&self) -> Option<ReturnedPlace> {
        let (instance, body) = (&self.frame.instance, self.tree());
        instance.result.filter(|ty| ty.is_object() && *ty == ty.present() && self.frame.construction.is_none())?;
        let mut place: Option<ReturnedPlace> = None;
        for (_, value) in returns(body) {
            let (var, nodes) = steps_to(body, value?)?;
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
        for (exit, value) in returns(self.tree()).collect::<Vec<_>>() {
            let (span, nodes) =
                (self.tree()[exit].span, value.and_then(|value| steps_to(self.tree(), value)).map(|(_, nodes)| nodes));
            let index = |(node, _): (NodeId, _)| match self.kind(node) {
                Kind::Index(_, index) => self.node(Kind::Cast(index), I32, self.tree()[index].span).node,
                Kind::Part(_, index) => self.literal(I32, span, Const::Number(index.into())).node,
                _ => NodeId::FIRST,
            };
            let indices: Vec<_> =
                nodes.into_iter().flatten().zip(&place.steps).filter(|(_, step)| step.is_none()).map(index).collect();
            let list = self.node_list(indices);
            self.frame.instance.body[exit].kind =
                Kind::Return((count > 0).then(|| self.node(Kind::Compose(list), ty, span).node));
        }
        self.frame.instance.result = Some(ty);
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
