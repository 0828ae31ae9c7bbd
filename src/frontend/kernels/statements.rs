//! Flattens a kernel into a list of statements, among which are all the loops that could be parallel.
//!
//! A call that loops over an array is inlined, after whatever its statement evaluates first has been given names.
//!
//! ```text
//! return 1 + xs.reduce(f, 0);      let start = 0; let i = 0;
//!                                  for (; i < xs.length; i++) start = f(start, xs[i]);
//!                                  const result = start; return 1 + result;
//! ```
//!
//! Only variables join the statements. An alias becomes a place whose indices have names, and each statement that
//! mentions it declares it anew, so that it does not matter which step that statement ends up in.

use super::counting::Reader;
use crate::budget::Cost;
use crate::frontend::aliases::Plans;
use crate::frontend::builtins::Op;
use crate::frontend::errors::Obstacle;
use crate::frontend::ids::{InstanceId, NodeId, PlanId, VarId};
use crate::frontend::resolve::BuiltIn;
use crate::frontend::tree::{Builder, Checked, Kind, Loop, VarKind};
use crate::frontend::types::{BinaryOp, I32, Length, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Statement {
    /// The declarations of the aliases that it mentions.
    pub aliases: Vec<NodeId>,
    pub node: NodeId,
    /// Where the author sees it, which for code of ours is the call.
    pub site: Span,
    /// The loops inside it that can never be parallel.
    pub buried: Vec<(Span, Obstacle)>,
}

/// What a function and its callees have in them.
#[derive(Clone, Copy, Default)]
struct Contents {
    counted_loop: bool,
    /// A write to a texture, or a call of `console`.
    acts: bool,
}

pub struct Flattener<'f, 'a> {
    code: &'f Builder<'f, 'a>,
    plans: &'f Plans,
    statements: Vec<Statement>,
    site: Span,
    /// The place that each alias and each pin stands for.
    aliases: FxHashMap<VarId, NodeId>,
    pins: FxHashMap<NodeId, NodeId>,
    /// What the plans say of the imported nodes: the callee's plan at a call, the aliases that are snapshots, and the
    /// operands that are copied because their statement goes on to replace them.
    calls: FxHashMap<NodeId, PlanId>,
    snapshots: FxHashSet<NodeId>,
    held: FxHashSet<NodeId>,
    /// The variables that are declared inside a statement, where no other can see them.
    hidden: FxHashSet<VarId>,
    contents: FxHashMap<InstanceId, Contents>,
    is_tangled: bool,
}

impl<'f, 'a> Flattener<'f, 'a> {
    pub fn new(code: &'f Builder<'f, 'a>, plans: &'f Plans, site: Span) -> Self {
        let (statements, aliases, pins, calls, snapshots, held, hidden, contents) = Default::default();
        Self {
            code,
            plans,
            statements,
            site,
            aliases,
            pins,
            calls,
            snapshots,
            held,
            hidden,
            contents,
            is_tangled: false,
        }
    }

    /// The statements of `kernel`, after those of `prologue`. `None` if they cannot be told apart.
    pub fn flatten(mut self, prologue: &[NodeId], kernel: InstanceId) -> Option<Vec<Statement>> {
        let root = self.import(self.plans.base(kernel));
        prologue.iter().chain(&[root]).for_each(|statement| self.statement(*statement));
        (!self.is_tangled).then_some(self.statements)
    }

    /// The same with the whole body as one statement.
    pub fn whole(mut self, prologue: &[NodeId], kernel: InstanceId, obstacle: Option<Obstacle>) -> Vec<Statement> {
        let root = self.import(self.plans.base(kernel));
        prologue.iter().for_each(|statement| self.push(*statement, None));
        self.push(root, obstacle.clone());
        self.statements.iter_mut().filter(|_| obstacle.is_none()).for_each(|statement| statement.buried.clear());
        self.statements
    }

    fn spend(&self, count: usize, each: Cost) -> bool {
        self.code.checked.borrow().types.budget.spend(count, each)
    }

    fn running(&self, node: NodeId) -> Vec<NodeId> {
        let nodes = self.code.body.borrow().running(node);
        self.spend(nodes.len(), Cost::Step);
        nodes
    }

    fn is_constant(&self, node: NodeId) -> bool {
        self.code.body.borrow()[node].value.is_some()
    }

    fn import(&mut self, plan: PlanId) -> NodeId {
        let (plan, checked) = (&self.plans.table[plan], self.code.checked.borrow());
        let source = &checked.instances[plan.instance].body;
        let copies = self.code.body.borrow_mut().import(source, source.root);
        self.spend(copies.len(), Cost::Node);
        for (&original, &copy) in &copies {
            self.calls.extend(plan.calls.get(&original).map(|callee| (copy, *callee)));
            self.held.extend(plan.copies_operand(original).then_some(copy));
            self.snapshots
                .extend(matches!(source[original].kind, Kind::Alias(var, _) if plan.is_snapshot(var)).then_some(copy));
        }
        copies[&source.root]
    }

    fn holds_operand(&self, node: NodeId) -> bool {
        !self.held.is_empty() && self.running(node).iter().any(|inner| self.held.contains(inner))
    }

    /// The statements of `node`, with the blocks among them opened.
    fn opened(&self, node: NodeId) -> Vec<NodeId> {
        let is_held_pin = |child: &NodeId| matches!(self.code.kind(*child), Kind::Pin(_)) && self.holds_operand(*child);
        match (self.code.kind(node), self.code.children(node)) {
            _ if self.is_constant(node) => Vec::new(),
            (Kind::Block(_), children) if !children.iter().any(is_held_pin) => {
                children.into_iter().flat_map(|child| with_stack(|| self.opened(child))).collect()
            }
            _ => vec![node],
        }
    }

    fn statement(&mut self, node: NodeId) {
        for node in self.opened(node) {
            match self.code.kind(node) {
                Kind::Alias(var, place) => {
                    self.is_tangled |= self.holds_operand(place);
                    self.settle(place);
                    self.alias(var, place, self.snapshots.contains(&node));
                }
                Kind::Detach(var) => {
                    self.aliases.get(&var).copied().into_iter().for_each(|place| self.alias(var, place, true))
                }
                _ if self.holds_operand(node) => self.push(node, None),
                _ => {
                    self.split(node);
                    self.push(node, None);
                }
            }
        }
    }

    fn alias(&mut self, var: VarId, place: NodeId, is_snapshot: bool) {
        // Which texture a field holds may change, and no plan says so.
        let is_field = !matches!(self.code.kind(place), Kind::Global(_) | Kind::Index(..) | Kind::Literal);
        self.is_tangled |= self.code.ty(place).is_handle() && is_field && !self.is_constant(place);
        if is_snapshot {
            self.push(self.code.declare(var, self.code.read(self.code.copy(place))), None);
        } else {
            self.aliases.insert(var, place);
            self.hidden.remove(&var);
        }
    }

    fn push(&mut self, node: NodeId, obstacle: Option<Obstacle>) {
        let (code, mut mentioned, mut pins) = (self.code, IndexSet::new(), FxHashSet::default());
        let mut declared = FxHashSet::default();
        for inner in self.running(node) {
            match code.kind(inner) {
                _ if self.is_constant(inner) => {}
                Kind::Pin(_) => _ = pins.insert(inner),
                Kind::Pinned(pin) if let Some(&place) = self.pins.get(&pin) => code.replace(inner, code.copy(place)),
                Kind::Pinned(pin) => self.is_tangled |= !pins.contains(&pin),
                Kind::Local(var) => _ = mentioned.insert(var),
                Kind::Let(var, _) | Kind::Alias(var, _) => _ = declared.insert(var),
                Kind::Call(callee, ..) => mentioned.extend(code.checked.borrow().instances[callee].captures.keys()),
                _ => {}
            }
        }
        self.is_tangled |= mentioned.iter().any(|var| self.hidden.contains(var) && !declared.contains(var));
        mentioned.retain(|var| !declared.contains(var));
        self.hidden.extend(declared);
        let alias = |var: VarId| Some(code.statement(Kind::Alias(var, code.copy(*self.aliases.get(&var)?))));
        let aliases = mentioned.into_iter().filter_map(alias).collect();
        let mut buried = Vec::new();
        if let Kind::Let(var, _) = code.kind(node) {
            self.aliases.remove(&var);
            self.hidden.remove(&var);
        }
        if !matches!(code.kind(node), Kind::Loop(_)) {
            self.find_loops(node, &mut buried);
        }
        let buried = buried.into_iter().map(|span| (span, obstacle.clone().unwrap_or(Obstacle::Nested))).collect();
        self.statements.push(Statement { aliases, node, site: self.site_of(node), buried });
    }

    fn site_of(&self, node: NodeId) -> Span {
        Some(self.code.body.borrow()[node].span).filter(|span| !span.is_built_in()).unwrap_or(self.site)
    }

    /// Adds the outermost loops under `node`, and the calls that loop over an array.
    fn find_loops(&mut self, node: NodeId, found: &mut Vec<Span>) {
        if matches!(self.code.kind(node), Kind::Loop(_)) || self.loops_over_array(node) {
            found.push(self.site_of(node));
        } else if !self.is_constant(node) {
            self.code.children(node).into_iter().for_each(|child| with_stack(|| self.find_loops(child, found)));
        }
    }

    fn contents(&mut self, checked: &Checked, instance: InstanceId) -> Contents {
        if let Some(known) = self.contents.get(&instance) {
            return *known;
        }
        let (body, mut all) = (&checked.instances[instance].body, Contents::default());
        for node in body.running(body.root) {
            let own = match body[node].kind {
                Kind::Loop(each) => Contents { counted_loop: each.step.is_some(), acts: false },
                Kind::Builtin(builtin, _) if let Op::Texture(_) | Op::Log = builtin.op => {
                    Contents { counted_loop: false, acts: builtin.op.acts() }
                }
                Kind::Call(callee, ..) => with_stack(|| self.contents(checked, callee)),
                _ => continue,
            };
            all.counted_loop |= own.counted_loop;
            all.acts |= own.acts;
        }
        *self.contents.entry(instance).or_insert(all)
    }

    fn loops_over_array(&mut self, node: NodeId) -> bool {
        let (Kind::Call(callee, ..), checked) = (self.code.kind(node), self.code.checked.borrow()) else {
            return false;
        };
        let is_unsized = |var: VarId| matches!(checked.vars[var].ty, Ty::Array(_, Length::Runtime));
        checked.instances[callee].inputs().any(is_unsized) && self.contents(&checked, callee).counted_loop
    }

    /// The plan of the callee, if `node` is a call to inline.
    fn inlined(&mut self, node: NodeId) -> Option<PlanId> {
        let id = self.calls.get(&node).copied().filter(|_| self.loops_over_array(node))?;
        let (plan, checked) = (&self.plans.table[id], self.code.checked.borrow());
        let callee = &checked.instances[plan.instance];
        let takes_variable = |var: &VarId| checked.vars[*var].kind.is_reference() && !checked.vars[*var].ty.is_object();
        let is_plain = !callee.returns_this
            && !callee.parameters.iter().any(takes_variable)
            && !callee.captures.keys().any(|var| plan.is_snapshot(*var));
        (is_plain && self.spend(1, Cost::Declaration)).then_some(id)
    }

    /// The children that run whenever `node` does.
    fn operands(&self, node: NodeId) -> Vec<NodeId> {
        match self.code.kind(node) {
            _ if self.is_constant(node) => Vec::new(),
            Kind::If(first, ..) | Kind::Switch(_, first, _) => vec![first],
            Kind::Loop(_) | Kind::Labeled(..) => Vec::new(),
            _ => self.code.children(node),
        }
    }

    /// Whether `node` is a block that gives an object a name, which may be used after it, as a returned place is.
    fn names_object(&self, node: NodeId) -> bool {
        let is_name = |child: &NodeId| match self.code.kind(*child) {
            Kind::Let(var, _) | Kind::Alias(var, _) => self.code.checked.borrow().vars[var].ty.is_object(),
            _ => false,
        };
        matches!(self.code.kind(node), Kind::Block(_)) && self.code.children(node).iter().any(is_name)
    }

    fn needs_splitting(&mut self, node: NodeId) -> bool {
        self.spend(1, Cost::Item)
            && !self.is_constant(node)
            && (matches!(self.code.kind(node), Kind::Pin(_))
                || self.names_object(node)
                || self.inlined(node).is_some()
                || self.operands(node).into_iter().any(|operand| with_stack(|| self.needs_splitting(operand))))
    }

    /// Moves into statements of their own the pins and the calls to inline under `node`, and all that runs before.
    fn split(&mut self, node: NodeId) {
        if !self.needs_splitting(node) {
            return;
        }
        let operands = self.operands(node);
        with_stack(|| match (self.code.kind(node), self.inlined(node)) {
            (_, Some(plan)) => {
                operands.iter().for_each(|argument| self.settle(*argument));
                self.inline(node, plan, &operands);
            }
            (Kind::Pin(inner), _) => {
                self.settle(inner);
                self.pins.insert(node, inner);
                self.code.replace(node, self.code.copy(inner));
            }
            (Kind::Block(_), _) => self.open_expression(node, Self::split),
            (kind, _) => {
                let settle =
                    if matches!(kind, Kind::Object(_) | Kind::Compose(_)) { Self::settle_part } else { Self::settle };
                let last = operands.iter().rposition(|operand| self.needs_splitting(*operand)).unwrap_or(0);
                operands[..last].iter().for_each(|operand| settle(self, *operand));
                self.split(operands[last]);
            }
        });
    }

    /// Makes statements of all but the last child of the block `node`, and puts that in its place after `then`.
    fn open_expression(&mut self, node: NodeId, then: fn(&mut Self, NodeId)) {
        if let Some((&last, earlier)) = self.code.children(node).split_last() {
            earlier.iter().for_each(|statement| self.statement(*statement));
            then(self, last);
            self.calls.extend(self.calls.get(&last).map(|plan| (node, *plan)));
            self.code.replace(node, last);
        }
    }

    /// Evaluates `node` in statements of its own, and leaves in its place what means the same at any later time.
    fn settle(&mut self, node: NodeId) {
        self.split(node);
        let (code, ty) = (self.code, self.code.ty(node));
        with_stack(|| match code.kind(node) {
            // The object of a literal may be written.
            _ if self.is_constant(node) && ty.is_object() => self.keep(node),
            _ if self.is_constant(node) => {}
            Kind::Local(var) if let Some(&place) = self.aliases.get(&var) => code.replace(node, code.copy(place)),
            Kind::Pinned(pin) if let Some(&place) = self.pins.get(&pin) => code.replace(node, code.copy(place)),
            Kind::Local(_) | Kind::Global(_) | Kind::Nothing => {}
            Kind::Part(..) | Kind::Lanes(..) | Kind::Narrowed(_) | Kind::Index(..) | Kind::Field(..) => {
                code.children(node).into_iter().for_each(|child| self.settle(child));
            }
            Kind::Read(place) if ty.is_object() || ty.is_handle() => {
                self.settle(place);
                code.replace(node, place);
            }
            Kind::Block(_) if ty.is_object() => self.open_expression(node, Self::settle),
            Kind::Assign(..) if ty.is_object() => self.is_tangled = true,
            Kind::Call(callee, ..) if code.checked.borrow().instances[callee].returns_this => self.is_tangled = true,
            _ if ty.is_handle() => self.is_tangled = true,
            _ if ty == Ty::Void => {
                self.push(code.moved(node), None);
                code.replace(node, code.statement(Kind::Nothing));
            }
            _ => self.keep(node),
        });
    }

    /// Leaves in the place of `node` a variable that holds its present value.
    fn keep(&mut self, node: NodeId) {
        let (code, name) = (self.code, self.code.variable("operand", self.code.ty(node)));
        self.push(code.declare(name, code.moved(node)), None);
        code.replace(node, code.local(name));
    }

    /// Settles a part of an object that is being made, which takes a copy.
    fn settle_part(&mut self, node: NodeId) {
        match self.code.kind(node) {
            _ if self.is_constant(node) => {}
            Kind::Field(_, value) => self.settle_part(value),
            _ if self.code.ty(node).is_object() => {
                self.split(node);
                self.keep(node);
            }
            _ => self.settle(node),
        }
    }

    fn inline(&mut self, call: NodeId, id: PlanId, arguments: &[NodeId]) {
        let (code, plan, site) = (self.code, &self.plans.table[id], self.site_of(call));
        let outer = (std::mem::replace(&mut self.site, site), code.span.replace(site));
        let parameters = code.checked.borrow().instances[plan.instance].parameters.clone();
        for (var, &argument) in parameters.into_iter().zip(arguments) {
            let is_name = {
                let var = &code.checked.borrow().vars[var];
                var.is_alias || var.ty.is_handle() || var.kind == VarKind::This || var.kind.is_reference()
            };
            match is_name {
                true => self.alias(var, argument, plan.is_snapshot(var)),
                false => self.push(code.declare(var, argument), None),
            }
        }
        let root = self.import(id);
        let statements = self.opened(root);
        let returns =
            |node: &NodeId| self.running(*node).iter().any(|inner| matches!(code.kind(*inner), Kind::Return(_)));
        let (body, tail) = statements.split_at(statements.iter().position(returns).unwrap_or(statements.len()));
        body.iter().for_each(|statement| self.statement(*statement));
        let ty = code.ty(call);
        let result = match tail.iter().map(|node| code.kind(*node)).next() {
            Some(Kind::Return(Some(value))) if ty != Ty::Void => {
                let result = code.variable("result", ty);
                self.statement(code.declare(result, value));
                Some(result)
            }
            _ => self.finish_inlining(id, tail, ty),
        };
        code.replace(call, result.map_or_else(|| code.statement(Kind::Nothing), |result| code.local(result)));
        self.calls.remove(&call);
        self.site = outer.0;
        code.span.set(outer.1);
    }

    /// Makes one statement of `tail`, whose first may return, and gives the variable that holds the result.
    fn finish_inlining(&mut self, plan: PlanId, tail: &[NodeId], ty: Ty<'a>) -> Option<VarId> {
        let (code, mut tail, mut obstacle) = (self.code, tail.to_vec(), None);
        let result = (ty != Ty::Void).then(|| code.mutable("result", ty));
        result.into_iter().for_each(|result| self.push(code.statement(Kind::Let(result, None)), None));
        if let Some(first) = tail.first_mut()
            && let Kind::Loop(each) = code.kind(*first)
            && BuiltIn::containing(code.body.borrow()[*first].span) == Some(BuiltIn::Prelude)
        {
            let plan = &self.plans.table[plan];
            let only_reads =
                plan.summary.writes_nothing() && !self.contents(&code.checked.borrow(), plan.instance).acts;
            match only_reads.then(|| self.search(*first, each)).flatten() {
                Some(on_match) => *first = on_match,
                None => obstacle = Some(Obstacle::SearchWrites),
            }
        }
        let (end, tail) = (code.label(), code.block(tail));
        for node in self.running(tail) {
            if let Kind::Return(value) = code.kind(node) {
                let keep = value.map(|value| result.map_or(value, |result| code.set(result, value)));
                code.replace(node, code.block(keep.into_iter().chain([code.statement(Kind::Break(end))])));
            }
        }
        self.push(code.statement(Kind::Labeled(end, tail)), obstacle);
        result
    }

    /// Turns the loop of a search, which ends in `if (matches) return ...`, into one that reduces to the index of the
    /// first match. Gives the statement that then returns.
    fn search(&mut self, node: NodeId, each: Loop) -> Option<NodeId> {
        let code = self.code;
        let counting = Reader { checked: &code.checked.borrow(), body: &code.body.borrow() }.counting(each)?;
        let mut statements = self.opened(each.body);
        let Kind::If(_, accept, None) = code.kind(statements.pop()?) else { return None };
        let (counter, ty) = (counting.counter, code.checked.borrow().vars[counting.counter].ty);
        let (fold, none) = match (counting.step > 0, ty == I32) {
            (true, true) => ("min", i32::MAX.into()),
            (true, false) => ("min", u32::MAX.into()),
            (false, true) => ("max", -1.),
            (false, false) => return None,
        };
        let (found, again) = (code.mutable("found", ty), code.copy(code.block(statements.into_iter().chain([accept]))));
        code.replace(accept, code.set(found, code.apply(fold, [code.get(found), code.get(counter)])));
        self.push(code.declare(found, code.filled(ty, none)), None);
        self.push(node, None);
        Some(
            code.when(
                code.with(code.get(found), BinaryOp::NotEqual, none),
                [code.set(counter, code.get(found)), again],
            ),
        )
    }
}
