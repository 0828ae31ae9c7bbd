//! Copies a function, and adds a partner to each active value.
//!
//! Each node stays where it is, so all runs in the order that it did. An active one becomes a block that pins its
//! value, computes its partners, and gives the value.

use super::Differentiator;
use super::activity::{Analysis, Variant};
use super::formula::Formula;
use super::rules::Operation;
use crate::budget::Cost;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Builder, Kind, Var, VarKind};
use crate::frontend::types::Ty;
use crate::stack::with_stack;
use rustc_hash::FxHashMap;

/// A node, and for each direction a tree to copy, which gives the partner's place or value once the node has run. There
/// are none if it is not active.
struct Dual {
    node: NodeId,
    partners: Vec<NodeId>,
}

impl From<NodeId> for Dual {
    fn from(node: NodeId) -> Self {
        Self { node, partners: Vec::new() }
    }
}

impl<'a> Differentiator<'_, 'a> {
    /// The copy of a function. After each parameter that is active come its partners, and last those of an active
    /// result, as `@out` parameters.
    pub fn derivative(&mut self, variant: &Variant, directions: usize) -> InstanceId {
        if let Some(&known) = self.derivatives.get(&(variant.clone(), directions)) {
            return known;
        }
        let (checked, primal) = (self.checked, variant.0);
        let analysis = self.analyses.of(&checked.borrow(), variant);
        analysis.errors.iter().for_each(|error| self.refuse(error.clone()));
        let code = &Builder::new(checked, checked.borrow().instances[primal].span);
        let (copies, root, result) = {
            let primal = &checked.borrow().instances[primal];
            let copies = code.body.borrow_mut().import(&primal.body, primal.body.root);
            let root = copies[&primal.body.root];
            (copies, root, primal.result.unwrap_or(Ty::Void))
        };
        let results = (0..directions).filter(|_| !analysis.result.is_empty()).map(|_| code.mutable("d_result", result));
        let results: Vec<_> = results.collect();
        results.iter().for_each(|var| checked.borrow_mut().vars[*var].kind = VarKind::Out);
        let (originals, pins) =
            (copies.into_iter().map(|(original, copy)| (copy, original)).collect(), Default::default());
        let mut writer = Writer { all: self, code, analysis: &analysis, originals, directions, results, pins };
        let root = writer.visit(root, false).node;

        let (own, captures) = {
            let primal = &checked.borrow().instances[primal];
            (primal.parameters.clone(), primal.captures.clone())
        };
        let mut parameters: Vec<_> = own.into_iter().flat_map(|var| [vec![var], writer.of(var)].concat()).collect();
        parameters.extend(&writer.results);
        let with_partners =
            |(var, assigns)| [vec![var], writer.of(var)].concat().into_iter().map(move |var| (var, assigns));
        let captures = captures.into_iter().flat_map(with_partners).collect();
        let name = format!("{}_grad", checked.borrow().instances[primal].name);
        let id = code.finish(name, parameters, result, vec![root]);
        let instances = &mut checked.borrow_mut().instances;
        (instances[id].captures, instances[id].effects) = (captures, instances[primal].effects);
        (instances[id].span, instances[id].returns_this) = (instances[primal].span, instances[primal].returns_this);
        *self.derivatives.entry((variant.clone(), directions)).or_insert(id)
    }

    fn partner(&mut self, id: VarId, direction: usize) -> VarId {
        *self.partners.entry((id, direction)).or_insert_with(|| {
            let vars = &mut self.checked.borrow_mut().vars;
            let (name, own) = (format!("d_{}", vars[id].name).into(), &vars[id]);
            vars.push(Var { name, constant: None, is_in_buffer: false, ..*own })
        })
    }
}

struct Writer<'w, 'd, 'a> {
    all: &'w mut Differentiator<'d, 'a>,
    code: &'w Builder<'w, 'a>,
    analysis: &'w Analysis,
    originals: FxHashMap<NodeId, NodeId>,
    directions: usize,
    results: Vec<VarId>,
    /// The partners of each pin.
    pins: FxHashMap<NodeId, Vec<NodeId>>,
}

impl<'a> Writer<'_, '_, 'a> {
    /// The partners of a variable.
    fn of(&mut self, var: VarId) -> Vec<VarId> {
        let count = if self.analysis.variables.contains_key(&var) { self.directions } else { 0 };
        (0..count).map(|direction| self.all.partner(var, direction)).collect()
    }

    /// Gives `node` these children, in the order in which they run.
    fn adopt(&self, node: NodeId, children: &[NodeId]) {
        let (old, mut kind) = (self.code.children(node), self.code.kind(node));
        let moved: FxHashMap<_, _> =
            old.into_iter().zip(children.iter().copied()).filter(|(old, new)| old != new).collect();
        let new = |child: NodeId| moved.get(&child).copied().unwrap_or(child);
        let body = &mut *self.code.body.borrow_mut();
        kind.links_mut().for_each(|link| *link = new(*link));
        if let Some(list) = kind.list_mut() {
            *list = body.list(body[*list].iter().copied().map(new).collect::<Vec<_>>());
        }
        body[node].kind = kind;
    }

    /// A node that evaluates `node`, and one to copy that then stands for what it gave.
    fn pin(&self, node: NodeId) -> (NodeId, NodeId) {
        let (code, ty) = (self.code, self.code.ty(node));
        let constant = code.body.borrow().constant(node).cloned();
        if let Some(value) = constant.filter(|_| !ty.is_object()) {
            return (node, code.constant(ty, value));
        }
        let pin = code.node(Kind::Pin(node), ty);
        (pin, code.node(Kind::Pinned(pin), ty))
    }

    /// The same for its present value.
    fn pin_value(&self, node: NodeId) -> (NodeId, NodeId) {
        let is_value = self.code.body.borrow()[node].value.is_some() || matches!(self.code.kind(node), Kind::Read(_));
        self.pin(if is_value { node } else { self.code.read(node) })
    }

    /// What gives the same as `node`, and runs `statements` afterwards.
    fn then(&self, node: NodeId, statements: Vec<NodeId>) -> NodeId {
        match self.code.ty(node) {
            _ if statements.is_empty() => node,
            Ty::Void => self.code.block([node].into_iter().chain(statements)),
            ty => {
                let (pin, pinned) = self.pin(node);
                self.sequence([pin].into_iter().chain(statements), pinned, ty)
            }
        }
    }

    fn sequence(&self, statements: impl IntoIterator<Item = NodeId>, last: NodeId, ty: Ty<'a>) -> NodeId {
        self.code.node(Kind::Block(self.code.list(statements.into_iter().chain([last]))), ty)
    }

    /// Adds to `statements` what computes `value`, and gives what then stands for it. An object gets a variable, since
    /// a method may write it.
    fn keep(&self, value: NodeId, statements: &mut Vec<NodeId>) -> NodeId {
        if self.code.ty(value).is_object() {
            return self.code.local(self.code.name(statements, "d_object", value));
        }
        let (pin, pinned) = self.pin(value);
        statements.push(pin);
        pinned
    }

    /// `node`, whose partners are what `values` give right after it.
    fn followed_by(&self, node: NodeId, values: impl IntoIterator<Item = NodeId>) -> Dual {
        let mut statements = Vec::new();
        let partners = values.into_iter().map(|value| self.keep(value, &mut statements)).collect();
        Dual { node: self.then(node, statements), partners }
    }

    /// The value of a partner of `dual`, which is zeros if it has none.
    fn value(&self, dual: &Dual, direction: usize) -> NodeId {
        let (code, ty) = (self.code, self.code.ty(dual.node));
        match dual.partners.get(direction) {
            Some(partner) => code.read(code.copy(*partner)),
            None if ty.scalar().is_some() => code.filled(ty, 0.),
            None if matches!(ty, Ty::Absent(_)) => code.node(Kind::Nothing, ty),
            None => code.compose(ty, []),
        }
    }

    fn values(&self, dual: &Dual) -> Vec<NodeId> {
        (0..self.directions).map(|direction| self.value(dual, direction)).collect()
    }

    /// Visits an operand, and takes its partners before a later one can change them.
    fn operand(&mut self, node: NodeId) -> Dual {
        let dual = self.visit(node, true);
        let is_fixed = dual.partners.iter().all(|partner| matches!(self.code.kind(*partner), Kind::Pinned(_)));
        if is_fixed { dual } else { self.followed_by(dual.node, self.values(&dual)) }
    }

    /// Visits what is to be named or passed as a place. If it is not active, new zeros stand in for its partners.
    fn place(&mut self, node: NodeId) -> Dual {
        let dual = self.visit(node, true);
        if dual.partners.is_empty() { self.followed_by(dual.node, self.values(&dual)) } else { dual }
    }

    /// Partners are made only where they are `wanted`, which those of a condition are not.
    fn visit(&mut self, node: NodeId, wanted: bool) -> Dual {
        let (code, own) = (self.code, self.code.body.borrow()[node]);
        if own.value.is_some() || !code.checked.borrow().types.budget.spend(self.directions, Cost::Node) {
            return node.into();
        }
        let (outer, original) = (code.span.replace(own.span), self.originals[&node]);
        let is_active = self.analysis.nodes.contains_key(&original);
        let dual = with_stack(|| match own.kind {
            Kind::Call(..) if let Some(variant) = self.analysis.calls.get(&original) => self.call(node, variant),
            Kind::Let(var, _) | Kind::Alias(var, _) | Kind::Detach(var) if !self.of(var).is_empty() => {
                self.declaration(node, var).into()
            }
            Kind::Return(Some(value)) if !self.results.is_empty() => {
                let value = self.store(value, &self.results.clone());
                self.adopt(node, &[value]);
                node.into()
            }
            Kind::Assign(target, value) if is_active => self.assignment(node, target, value, wanted),
            _ if is_active && (wanted || matches!(own.kind, Kind::Pin(_))) => self.active(node),
            _ => {
                let children = code.children(node).into_iter().map(|child| self.visit(child, false).node);
                let children: Vec<_> = children.collect();
                self.adopt(node, &children);
                node.into()
            }
        });
        code.span.set(outer);
        dual
    }

    /// `node`, made to leave its partners in `variables`.
    fn store(&mut self, node: NodeId, variables: &[VarId]) -> NodeId {
        let dual = self.visit(node, true);
        self.then(
            dual.node,
            variables.iter().zip(self.values(&dual)).map(|(var, value)| self.code.set(*var, value)).collect(),
        )
    }

    fn declaration(&mut self, node: NodeId, var: VarId) -> NodeId {
        let (code, kind, partners) = (self.code, self.code.kind(node), self.of(var));
        let source = match kind {
            Kind::Let(_, Some(value)) => Some(self.visit(value, true)),
            Kind::Alias(_, place) => Some(self.place(place)),
            _ => None,
        };
        self.adopt(node, source.as_ref().map(|source| source.node).as_slice());
        let mirror = |(direction, partner)| match (kind, &source) {
            (Kind::Alias(..), Some(source)) => Kind::Alias(partner, code.copy(source.partners[direction])),
            (Kind::Detach(_), _) => Kind::Detach(partner),
            _ => Kind::Let(partner, source.as_ref().map(|source| self.value(source, direction))),
        };
        self.then(node, partners.into_iter().enumerate().map(mirror).map(|kind| code.statement(kind)).collect())
    }

    fn assignment(&mut self, node: NodeId, target: NodeId, value: NodeId, wanted: bool) -> Dual {
        let (code, target, value) = (self.code, self.visit(target, true), self.operand(value));
        self.adopt(node, &[target.node, value.node]);
        let stores =
            target.partners.iter().zip(self.values(&value)).map(|(place, value)| code.assign(code.copy(*place), value));
        let dual = Dual { node: self.then(node, stores.collect()), partners: target.partners };
        if wanted && !code.ty(node).is_object() { self.followed_by(dual.node, self.values(&dual)) } else { dual }
    }

    fn call(&mut self, node: NodeId, variant: &Variant) -> Dual {
        let (code, ty) = (self.code, self.code.ty(node));
        self.all.calls.push(code.span.get());
        let callee = self.all.derivative(variant, self.directions);
        self.all.calls.pop();
        let inner = self.all.analyses.of(&code.checked.borrow(), variant);
        let parameters = code.checked.borrow().instances[variant.0].parameters.clone();
        let (written, mut arguments, mut receiver) = (code.children(node), Vec::new(), None);
        for (var, argument) in parameters.iter().zip(&written) {
            let is_place = code.ty(*argument).is_object() || code.checked.borrow().vars[*var].kind.is_reference();
            let (dual, partners) = match (inner.variables.contains_key(var), is_place) {
                (false, _) => (self.visit(*argument, false), Vec::new()),
                (true, true) => {
                    let dual = self.place(*argument);
                    let places = dual.partners.iter().map(|partner| code.copy(*partner)).collect();
                    (dual, places)
                }
                (true, false) => {
                    let dual = self.visit(*argument, true);
                    let values = self.values(&dual);
                    (dual, values)
                }
            };
            arguments.extend([dual.node].into_iter().chain(partners));
            receiver.get_or_insert(dual.partners);
        }
        let results = (0..self.directions).filter(|_| !inner.result.is_empty()).map(|_| code.mutable("d_result", ty));
        let results: Vec<_> = results.collect();
        arguments.extend(results.iter().map(|var| code.local(*var)));
        arguments.extend(written[parameters.len()..].iter().map(|dropped| self.visit(*dropped, false).node));
        let kind = Kind::Call(callee, code.list(arguments), None);
        code.body.borrow_mut()[node].kind = kind;
        match code.checked.borrow().instances[callee].returns_this {
            true => return Dual { node, partners: receiver.unwrap_or_default() },
            false if results.is_empty() => return node.into(),
            false => {}
        }
        self.through_variables(node, &results)
    }

    /// `node`, which leaves its partners in the new `variables`.
    fn through_variables(&self, node: NodeId, variables: &[VarId]) -> Dual {
        let declarations = variables.iter().map(|var| self.code.statement(Kind::Let(*var, None)));
        let partners = variables.iter().map(|var| self.code.local(*var)).collect();
        Dual { node: self.sequence(declarations, node, self.code.ty(node)), partners }
    }

    fn active(&mut self, node: NodeId) -> Dual {
        let (code, kind, ty) = (self.code, self.code.kind(node), self.code.ty(node));
        let children = code.children(node);
        match kind {
            Kind::Local(var) => Dual { node, partners: self.of(var).into_iter().map(|var| code.local(var)).collect() },
            Kind::Pinned(pin) => Dual { node, partners: self.pins.get(&pin).cloned().unwrap_or_default() },
            Kind::Pin(_) | Kind::Block(_) | Kind::Checked(..) => {
                let last = children.len() - 1;
                let mut duals: Vec<_> = (0..).zip(children).map(|(at, child)| self.visit(child, at == last)).collect();
                self.adopt(node, &duals.iter().map(|dual| dual.node).collect::<Vec<_>>());
                let partners = duals.swap_remove(last).partners;
                self.pins.insert(node, partners.clone());
                Dual { node, partners }
            }
            Kind::Part(whole, _) | Kind::Lanes(whole, _) | Kind::Narrowed(whole) | Kind::Index(whole, _) => {
                let whole = self.visit(whole, true);
                let index =
                    children.get(1).map(|index| self.visit(*index, false).node).map(|index| self.pin_value(index));
                self.adopt(node, &[whole.node, index.map_or(node, |(pin, _)| pin)]);
                let step = |partner: &NodeId| {
                    let parts = [*partner].into_iter().chain(index.map(|(_, pinned)| pinned));
                    self.like(node, parts.map(|part| code.copy(part)))
                };
                Dual { node, partners: whole.partners.iter().map(step).collect() }
            }
            Kind::If(test, accept, Some(reject)) => {
                let chosen: Vec<_> = (0..self.directions).map(|_| code.mutable("d_chosen", ty)).collect();
                let children = [self.visit(test, false).node, self.store(accept, &chosen), self.store(reject, &chosen)];
                self.adopt(node, &children);
                self.through_variables(node, &chosen)
            }
            Kind::Unary(..) | Kind::Binary(..) | Kind::Select(..) | Kind::Builtin(..) | Kind::Helper(..) => {
                self.operation(node, children)
            }
            Kind::Read(place) | Kind::ShallowCopy(place) | Kind::DeepCopy(place) | Kind::ValueCopy(place) => {
                let source = self.visit(place, true);
                self.adopt(node, &[source.node]);
                self.followed_by(node, self.values(&source))
            }
            _ => self.rearrangement(node, children),
        }
    }

    /// A node of the same kind as `node`, with other children.
    fn like(&self, node: NodeId, children: impl IntoIterator<Item = NodeId>) -> NodeId {
        let twin = self.code.node(self.code.kind(node), self.code.ty(node));
        self.adopt(twin, &children.into_iter().collect::<Vec<_>>());
        twin
    }

    /// A node that only moves numbers about, as it then does their partners.
    fn rearrangement(&mut self, node: NodeId, children: Vec<NodeId>) -> Dual {
        let (code, is_object) = (self.code, matches!(self.code.kind(node), Kind::Object(_)));
        let (mut own, mut parts) = (Vec::new(), Vec::new());
        for child in children {
            match code.kind(child) {
                Kind::Field(_, value) => {
                    let value = self.operand(value);
                    self.adopt(child, &[value.node]);
                    own.push(child);
                    parts.push((Some(child), value));
                }
                _ if is_object => own.push(self.visit(child, false).node),
                _ => own.push(parts.push_mut((None, self.operand(child))).1.node),
            }
        }
        self.adopt(node, &own);
        let partner = |direction| {
            let values = parts.iter().map(|(field, part)| {
                let value = self.value(part, direction);
                field.map_or(value, |field| self.like(field, [value]))
            });
            if is_object { code.node(Kind::Object(code.list(values)), code.ty(node)) } else { self.like(node, values) }
        };
        self.followed_by(node, (0..self.directions).map(partner))
    }

    fn operation(&mut self, node: NodeId, children: Vec<NodeId>) -> Dual {
        let (code, kind) = (self.code, self.code.kind(node));
        let formula = |pattern| Formula { code, pattern };
        let duals: Vec<_> = children.into_iter().map(|child| self.operand(child)).collect();
        let (pins, operands): (Vec<_>, Vec<_>) = duals.iter().map(|dual| self.pin_value(dual.node)).unzip();
        self.adopt(node, &pins);
        let (pin, result) = self.pin(node);
        let along = |direction| duals.iter().map(|dual| dual.partners.get(direction).copied().map(formula)).collect();
        let mut operation = Operation {
            operands: operands.into_iter().map(formula).collect(),
            result: formula(result),
            partners: (0..self.directions).map(along).collect(),
            statements: vec![pin].into(),
        };
        let (values, mut statements) = (operation.derivative(kind), operation.statements.into_inner());
        let partners = values.into_iter().map(|value| self.keep(value.node(), &mut statements)).collect();
        Dual { node: self.sequence(statements, code.copy(result), code.ty(node)), partners }
    }
}
