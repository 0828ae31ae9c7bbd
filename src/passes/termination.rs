//! Refuses a loop that provably never ends, since it would hang the GPU.
//!
//! That is a loop which nothing in its body leaves, and whose test always holds, or compares a
//! counter with a bound that the counter's constant step never gets past.

use crate::budget::{Budget, Cost};
use crate::diagnostic::Report;
use crate::frontend::errors::{self, Endless};
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind, Loop, Node};
use crate::frontend::types::{BinaryOp, Scalar};

pub fn check(checked: &Checked, budget: &Budget, report: &mut Report) {
    for instance in checked.live_instances().filter(|id| !checked.instances[*id].span.is_built_in()) {
        let body = &checked.instances[instance].body;
        if body.label_count() == 0 {
            continue;
        }
        let judge = Judge { checked, instance, body, budget };
        let blocks = body.descendants(body.root).filter_map(|node| match body[node].kind {
            Kind::Block(statements) => Some(&body[statements]),
            _ => None,
        });
        // A loop is the last statement of a block that holds its header's declarations.
        for (&last, header) in blocks.filter_map(<[_]>::split_last) {
            if let Kind::Loop(each) = body[last].kind
                && let Some(reason) = judge.judge(each, header)
            {
                // This says more than the refusal of a sign test in the header does.
                report.0.retain(|error| each.test.is_none_or(|test| error.span != body[test].span));
                report.push(errors::endless_loop(body[last].span, reason));
            }
        }
    }
}

struct Judge<'j, 'a> {
    checked: &'j Checked<'a>,
    instance: InstanceId,
    body: &'j Body,
    budget: &'j Budget,
}

/// A loop of the form `for (counter = start; counter test bound; counter = counter change amount)`.
struct Counted {
    scalar: Scalar,
    start: Option<f64>,
    test: BinaryOp,
    bound: Option<f64>,
    /// `Add`, `Mul` or `Div`.
    change: BinaryOp,
    amount: f64,
}

impl Judge<'_, '_> {
    fn judge(&self, each: Loop, header: &[NodeId]) -> Option<Endless> {
        let (reason, watched) = match each.test {
            None => (Endless::AlwaysTrue, [None; 2]),
            Some(test) => {
                let (counted, watched) = self.counted(test, each.step?, header)?;
                (counted.judge()?, watched)
            }
        };
        let mut inner_labels = Vec::new();
        for node in self.body.descendants(each.body) {
            let escapes = match self.body[node].kind {
                Kind::Loop(Loop { label, .. }) | Kind::Switch(label, ..) | Kind::Labeled(label, _) => {
                    inner_labels.push(label);
                    false
                }
                Kind::Continue(label) if label == each.label => false,
                Kind::Break(label) | Kind::Continue(label) => inner_labels.binary_search(&label).is_err(),
                Kind::Return(_) => true,
                _ => watched.iter().flatten().any(|var| self.assigns(node, *var)),
            };
            if escapes || !self.budget.spend(1, Cost::Item) {
                return None;
            }
        }
        Some(reason)
    }

    /// `node` without the checks and casts that plain numbers have put around it.
    fn bare(&self, node: NodeId) -> NodeId {
        match self.body[self.body.same_integer(&self.checked.types, node)] {
            Node { kind: Kind::Convert(inner), value: None, .. } => self.bare(inner),
            _ => self.body.same_integer(&self.checked.types, node),
        }
    }

    /// The variable that `node` reads, if only this function's own code can assign it.
    fn local(&self, node: NodeId) -> Option<VarId> {
        let Kind::Local(id) = self.body[self.body.underlying(self.bare(node))].kind else { return None };
        let var = &self.checked.vars[id];
        (var.owner == self.instance && !var.kind.is_reference()).then_some(id)
    }

    fn assigns(&self, node: NodeId, var: VarId) -> bool {
        match self.body[node].kind {
            Kind::Assign(target, _) => self.local(target) == Some(var),
            Kind::Call(callee, arguments, _) => {
                let callee = &self.checked.instances[callee];
                let mut passed = self.body[arguments].iter().zip(&callee.parameters);
                let is_reference = |parameter| self.checked.vars[parameter].kind.is_reference();
                callee.captures.get(&var) == Some(&true)
                    || passed
                        .any(|(argument, parameter)| is_reference(*parameter) && self.local(*argument) == Some(var))
            }
            _ => false,
        }
    }

    /// What the header says, and the variables that the body must leave alone for that to hold.
    fn counted(&self, test: NodeId, step: NodeId, header: &[NodeId]) -> Option<(Counted, [Option<VarId>; 2])> {
        let body = self.body;
        let (counter, change, amount) = self.step(step)?;
        let Kind::Binary(op, left, right) = body[test].kind else { return None };
        let mirrored = op.mirrored().filter(|_| op != BinaryOp::Equal)?;
        let sides = [(left, op, right), (right, mirrored, left)];
        let (_, test, bound) = sides.into_iter().find(|(side, ..)| self.local(*side) == Some(counter))?;
        let is_fixed = body.number(bound).is_some() || matches!(body[self.bare(bound)].kind, Kind::Length(_));
        let watched = [Some(counter), if is_fixed { None } else { Some(self.local(bound)?) }];
        let start = header.iter().find_map(|node| match body[*node].kind {
            Kind::Let(var, value) if var == counter => body.number(value?),
            _ => None,
        });
        // Doubles cannot tell where an integer of 64 bits wraps.
        let scalar = self.checked.vars[counter].ty.scalar().filter(|scalar| scalar.bits() < 64)?;
        Some((Counted { scalar, start, test, bound: body.number(bound), change, amount }, watched))
    }

    /// The step as a variable, an operator and a constant: `i -= 2` is `(i, Add, -2)`.
    fn step(&self, step: NodeId) -> Option<(VarId, BinaryOp, f64)> {
        let body = self.body;
        let Kind::Assign(target, value) = body[step].kind else { return None };
        let (counter, Kind::Binary(op, left, right)) = (self.local(target)?, body[self.bare(value)].kind) else {
            return None;
        };
        let amount = match op {
            _ if self.local(left) == Some(counter) => body.number(right)?,
            BinaryOp::Add | BinaryOp::Mul if self.local(right) == Some(counter) => body.number(left)?,
            _ => return None,
        };
        match op {
            BinaryOp::Sub => Some((counter, BinaryOp::Add, -amount)),
            BinaryOp::Add | BinaryOp::Mul | BinaryOp::Div => Some((counter, op, amount)),
            _ => None,
        }
    }
}

impl Counted {
    fn judge(&self) -> Option<Endless> {
        let Self { scalar, start, test, bound, change, amount } = *self;
        if test == BinaryOp::NotEqual {
            return self.judge_inequality();
        }
        let rises = matches!(test, BinaryOp::Lt | BinaryOp::LtEq);
        let is_strict = matches!(test, BinaryOp::Lt | BinaryOp::Gt);
        let holds = |value: f64, bound: f64| if value == bound { !is_strict } else { (value < bound) == rises };
        if start.zip(bound).is_some_and(|(start, bound)| !holds(start, bound)) {
            return None;
        }
        match (change, start, bound) {
            (BinaryOp::Add, ..) if amount == 0. => Some(Endless::Stuck),
            (BinaryOp::Add, ..) if (amount > 0.) != rises => Some(Endless::MovesAway),
            (BinaryOp::Add, Some(start), Some(bound)) if scalar.is_integer() => {
                let trips = (bound - start) / amount;
                let last = start + amount * if is_strict { trips.ceil() } else { trips.floor() + 1. };
                (!scalar.holds(last)).then_some(Endless::Wraps)
            }
            (_, _, Some(0.)) if scalar.is_unsigned() && test == BinaryOp::GtEq => Some(Endless::NeverNegative),
            (BinaryOp::Add, ..) => None,
            _ if amount == 1. || start == Some(0.) && bound != Some(0.) => Some(Endless::Stuck),
            (_, Some(start), _)
                if start > 0. && amount > 0. && ((amount > 1.) == (change == BinaryOp::Mul)) != rises =>
            {
                Some(Endless::MovesAway)
            }
            (_, Some(start), Some(bound)) if scalar.is_integer() => {
                let next =
                    |value: &f64| Some(if change == BinaryOp::Mul { value * amount } else { (value / amount).trunc() });
                let mut values = std::iter::successors(Some(start), next).take(64);
                match values.find(|value| !scalar.holds(*value) || !holds(*value, bound)) {
                    Some(last) => (!scalar.holds(last)).then_some(Endless::Wraps),
                    None => Some(Endless::Stuck),
                }
            }
            _ => None,
        }
    }

    /// For `counter !== bound`, where the counter must hit the bound exactly.
    fn judge_inequality(&self) -> Option<Endless> {
        let distance = self.bound? - self.start?;
        match distance / self.amount {
            _ if distance == 0. || self.change != BinaryOp::Add => None,
            _ if self.amount == 0. => Some(Endless::Stuck),
            ..0. => Some(Endless::NeverMeets),
            trips => (trips.fract() != 0. && self.amount.fract() == 0.).then_some(Endless::StepsOver),
        }
    }
}
