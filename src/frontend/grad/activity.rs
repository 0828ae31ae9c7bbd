//! Finds the values that depend on `x`.
//!
//! Fields are told apart, but neither elements nor lanes, and a variable is active throughout if it is anywhere. A
//! function is analysed once for each way in which its inputs are active.

use super::rules;
use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::{Helper, Op};
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId, StructId, VarId};
use crate::frontend::tree::{Body, Checked, Kind};
use crate::frontend::types::{Scalar, Ty};
use crate::stack::with_stack;
use naga::MathFunction;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

/// The numbers of the *leaves* of a value that are active. A leaf is a float, or a vector or a matrix of them.
pub type Activity = BTreeSet<usize>;

/// A function, with the activity of each of its inputs.
pub type Variant = (InstanceId, Vec<Activity>);

#[derive(Default)]
pub struct Analysis {
    /// These three leave out what is not active.
    pub variables: FxHashMap<VarId, Activity>,
    pub nodes: FxHashMap<NodeId, Activity>,
    pub calls: FxHashMap<NodeId, Variant>,
    pub result: Activity,
    pub errors: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Analyses {
    known: FxHashMap<Variant, Rc<Analysis>>,
    /// The first leaf of each field, and then their number.
    offsets: FxHashMap<StructId, Rc<[usize]>>,
}

impl Analyses {
    pub fn of(&mut self, checked: &Checked, variant: &Variant) -> Rc<Analysis> {
        if let Some(known) = self.known.get(variant) {
            return known.clone();
        }
        let (instance, (found, sources)) = (&checked.instances[variant.0], Default::default());
        // Variants can double at each call, and each becomes a copy that is planned and lowered.
        checked.types.budget.spend(5, Cost::Declaration);
        checked.types.budget.spend(3 * instance.body.nodes().len(), Cost::Node);
        let mut walker = Walker { all: self, checked, body: &instance.body, found, sources, has_changed: true };
        instance.inputs().zip(&variant.1).for_each(|(var, activity)| walker.raise(var, activity));
        while std::mem::take(&mut walker.has_changed) {
            walker.found.errors.clear();
            walker.visit(instance.body.root);
        }
        let found = Rc::new(walker.found);
        self.known.entry(variant.clone()).or_insert(found).clone()
    }

    pub fn leaf_count(&mut self, checked: &Checked, ty: Ty) -> usize {
        match ty {
            Ty::Struct(id) => self.offsets(checked, id).last().copied().unwrap_or(0),
            Ty::Optional(inner, _) | Ty::Array(inner, _) | Ty::Record(_, inner, _) => self.leaf_count(checked, *inner),
            _ => ty.scalar().is_some_and(Scalar::is_float).into(),
        }
    }

    fn offsets(&mut self, checked: &Checked, id: StructId) -> Rc<[usize]> {
        if !self.offsets.contains_key(&id) {
            let mut offsets = vec![0];
            for field in &checked.types.structs[id].fields {
                offsets.push(offsets[offsets.len() - 1] + with_stack(|| self.leaf_count(checked, field.ty)));
            }
            self.offsets.insert(id, offsets.into());
        }
        self.offsets[&id].clone()
    }
}

struct Walker<'w, 'a> {
    all: &'w mut Analyses,
    checked: &'w Checked<'a>,
    body: &'w Body,
    found: Analysis,
    /// The place that each alias names.
    sources: FxHashMap<VarId, NodeId>,
    has_changed: bool,
}

fn within(whole: &Activity, part: Range<usize>) -> Activity {
    whole.range(part.clone()).map(|leaf| leaf - part.start).collect()
}

fn shifted(part: &Activity, first: usize) -> Activity {
    part.iter().map(|leaf| leaf + first).collect()
}

impl<'a> Walker<'_, 'a> {
    fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.types[self.body[node].ty]
    }

    /// The leaves of a `ty` that its part at `index` has.
    fn leaves_of(&mut self, ty: Ty<'a>, index: usize) -> Range<usize> {
        match ty {
            Ty::Struct(id) => {
                let offsets = self.all.offsets(self.checked, id);
                offsets[index]..offsets[index + 1]
            }
            _ => 0..usize::MAX,
        }
    }

    fn raise(&mut self, var: VarId, activity: &Activity) {
        if !activity.is_empty() {
            let known = self.found.variables.entry(var).or_default();
            self.has_changed |= !activity.is_subset(known);
            known.extend(activity);
        }
    }

    /// Notes that the object which `var` names is given `activity`.
    fn write_through(&mut self, var: VarId, activity: &Activity) {
        self.raise(var, activity);
        if let Some(&source) = self.sources.get(&var) {
            self.write(source, activity);
        }
    }

    fn write(&mut self, place: NodeId, activity: &Activity) {
        with_stack(|| match self.body[place].kind {
            _ if activity.is_empty() => {}
            Kind::Local(var) => self.write_through(var, activity),
            Kind::Part(whole, index) => {
                let first = self.leaves_of(self.ty(whole), index as usize).start;
                self.write(whole, &shifted(activity, first));
            }
            Kind::Index(whole, _) | Kind::Lanes(whole, _) | Kind::Narrowed(whole) | Kind::Assign(whole, _) => {
                self.write(whole, activity)
            }
            Kind::Pin(same) | Kind::Pinned(same) => self.write(same, activity),
            Kind::Block(list) => self.body[list].last().into_iter().for_each(|last| self.write(*last, activity)),
            Kind::Call(callee, arguments, _) if self.checked.instances[callee].returns_this => {
                self.write(self.body[arguments][0], activity)
            }
            _ => {}
        })
    }

    fn visit(&mut self, node: NodeId) -> Activity {
        let (own, budget) = (self.body[node], self.checked.types.budget);
        if own.value.is_some() || !budget.spend_at(own.span, 1, Cost::Item) {
            return Activity::new();
        }
        let activity = with_stack(|| self.by_kind(node));
        if !activity.is_empty() && budget.spend(activity.len(), Cost::Item) {
            self.found.nodes.insert(node, activity.clone());
        }
        activity
    }

    fn by_kind(&mut self, node: NodeId) -> Activity {
        let (ty, mut children) = (self.ty(node), crate::Few::new());
        self.body.for_each_child(node, |child| children.push(child));
        let mut given: Vec<_> = children.iter().map(|child| self.visit(*child)).collect();
        let is_active = given.iter().any(|activity| !activity.is_empty());
        let statement = match self.body[node].kind {
            Kind::Local(var) => return self.found.variables.get(&var).cloned().unwrap_or_default(),
            Kind::Pinned(pin) => return self.found.nodes.get(&pin).cloned().unwrap_or_default(),
            Kind::Call(callee, ..) => return self.call(node, callee, &children, given),
            Kind::Alias(var, place) => {
                self.sources.insert(var, place);
                Some(var)
            }
            Kind::Let(var, Some(_)) => Some(var),
            _ => None,
        };
        match self.body[node].kind {
            _ if !is_active => Activity::new(),
            _ if let Some(var) = statement => {
                self.raise(var, &given[0]);
                Activity::new()
            }
            Kind::Assign(target, _) => {
                // An alias that is assigned whole has left its place.
                match self.body[self.body.underlying(target)].kind {
                    Kind::Local(var) => self.raise(var, &given[1]),
                    _ => self.write(target, &given[1]),
                }
                given.swap_remove(0)
            }
            Kind::Return(_) => {
                self.found.result.append(&mut given[0]);
                Activity::new()
            }
            Kind::Builtin(builtin, _)
                if !rules::has_rule(builtin.op) && !matches!(builtin.op, Op::ArrayLength | Op::Log) =>
            {
                self.refuse(node, &format!("`{}`", builtin.name))
            }
            Kind::Cast(_) | Kind::Convert(_) | Kind::Compose(_) if ty.is_double() => self.refuse(node, "an `f64`"),
            Kind::Field(..) => given.swap_remove(0),
            _ if self.all.leaf_count(self.checked, ty) == 0 => Activity::new(),
            Kind::Builtin(builtin, _) if rules::is_flat(builtin.op) => Activity::new(),
            Kind::Helper(helper, _) if !matches!(helper, Helper::RoundedSum | Helper::RoundedDifference) => {
                Activity::new()
            }
            // Of the two fields, only `fract` moves.
            Kind::Builtin(builtin, _) if matches!(builtin.op, Op::Math(MathFunction::Modf | MathFunction::Frexp)) => {
                [0].into()
            }
            Kind::Part(whole, index) => within(&given[0], self.leaves_of(self.ty(whole), index as usize)),
            Kind::Cast(from) | Kind::Convert(from) => {
                let is_by_name = matches!(self.body[node].kind, Kind::Convert(_));
                self.converted(given.swap_remove(0), self.ty(from), ty, is_by_name)
            }
            Kind::Block(_) => given.pop().unwrap_or_default(),
            Kind::Compose(_) | Kind::Object(_) => {
                let mut whole = Activity::new();
                for (position, (child, part)) in children.into_iter().zip(given).enumerate() {
                    let index = match (self.body[node].kind, self.body[child].kind) {
                        (_, Kind::Field(index, _)) => index as usize,
                        (Kind::Compose(_), _) => position,
                        _ => continue,
                    };
                    whole.extend(shifted(&part, self.leaves_of(ty, index).start));
                }
                whole
            }
            _ => given.into_iter().flatten().collect(),
        }
    }

    fn refuse(&mut self, node: NodeId, what: &str) -> Activity {
        self.found.errors.push(errors::no_derivative(self.body[node].span, what));
        Activity::new()
    }

    /// What `activity` becomes when a `from` is made a `to`, part by part.
    fn converted(&mut self, activity: Activity, from: Ty<'a>, to: Ty<'a>, is_by_name: bool) -> Activity {
        let (from, to, types) = (from.present(), to.present(), &self.checked.types);
        if from == to || activity.is_empty() || !to.is_object() {
            return activity.into_iter().take_while(|_| self.all.leaf_count(self.checked, to) > 0).collect();
        }
        let count = |ty| if let Ty::Struct(id) = ty { types.structs[id].fields.len() } else { 1 };
        let sources = match (from, to) {
            (Ty::Struct(own), Ty::Struct(wanted)) if is_by_name => types.field_sources(own, wanted),
            _ => (0..count(from).max(count(to))).map(Some).collect(),
        };
        let mut whole = Activity::new();
        for (index, source) in sources.into_iter().enumerate().filter_map(|(index, source)| Some((index, source?))) {
            let part = within(&activity, self.leaves_of(from, source));
            let part = with_stack(|| self.converted(part, types.part(from, source), types.part(to, index), is_by_name));
            whole.extend(shifted(&part, self.leaves_of(to, index).start));
        }
        whole
    }

    fn call(&mut self, node: NodeId, id: InstanceId, arguments: &[NodeId], given: Vec<Activity>) -> Activity {
        let callee = &self.checked.instances[id];
        let captured = callee.captures.keys().map(|var| self.found.variables.get(var).cloned().unwrap_or_default());
        let variant: Variant = (id, captured.chain(given.into_iter().take(callee.parameters.len())).collect());
        if variant.1.iter().all(Activity::is_empty) {
            return Activity::new();
        }
        let inner = self.all.of(self.checked, &variant);
        self.found.calls.insert(node, variant);
        let after = |var: &VarId| inner.variables.get(var).cloned().unwrap_or_default();
        callee.captures.keys().for_each(|var| self.write_through(*var, &after(var)));
        for (var, argument) in callee.parameters.iter().zip(arguments) {
            if self.checked.vars[*var].ty.is_object() || self.checked.vars[*var].kind.is_reference() {
                self.write(*argument, &after(var));
            }
        }
        if callee.returns_this { after(&callee.parameters[0]) } else { inner.result.clone() }
    }
}
