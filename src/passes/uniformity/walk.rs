//! Builds the graph of one function, statement by statement, as the WGSL specification does.

use super::graph::{Analysis, Graph, Node};
use super::{Dependence, Need, NeedKind, Rules, Scope, Subject, Summary};
use crate::Few;
use crate::budget::{Budget, Cost};
use crate::diagnostic::Label;
use crate::passes::ir;
use naga::{
    AddressSpace, Binding, Block, BuiltIn, Expression, Function, GatherMode, Handle, Module, ShaderStage, Span,
    Statement, StorageAccess, TypeInner,
};

/// The node of each variable's current value: the arguments, then the locals.
type Values = Vec<Node>;

const OWN_RAY: &str = "each invocation traces its own ray";

bitflags::bitflags! {
    /// The ways in which a statement may end, as the WGSL specification names them.
    #[derive(Clone, Copy, PartialEq)]
    struct Behaviors: u8 {
        const NEXT = 1;
        const BREAK = 1 << 1;
        const CONTINUE = 1 << 2;
        const RETURN = 1 << 3;
    }
}

struct Walk<'m> {
    module: &'m Module,
    function: &'m Function,
    summaries: &'m [Summary],
    rules: Rules,
    is_in_task: bool,
    budget: &'m Budget,
    graph: Graph,
    /// The node of the control flow here.
    flow: Node,
    values: Values,
    expressions: Vec<Node>,
    /// The values at the `break`s of the innermost loop or switch, and at the loop's `continue`s.
    at_break: Option<Values>,
    at_continue: Option<Values>,
}

pub(super) fn analyse(
    module: &Module,
    Subject { function, stage, is_in_task }: Subject,
    summaries: &[Summary],
    scope: Scope,
    budget: &Budget,
) -> Analysis {
    let graph = Graph::new(
        2 * function.expressions.len(),
        function.arguments.iter().map(|argument| matches!(module.types[argument.ty].inner, TypeInner::Pointer { .. })),
    );
    let flow = graph.start;
    let values = graph.inputs.iter().copied().chain(function.local_variables.iter().map(|_| flow)).collect();
    let expressions = vec![flow; function.expressions.len()];
    let mut walk = Walk {
        module,
        function,
        summaries,
        rules: Rules::new(module, function, scope),
        is_in_task,
        budget,
        graph,
        flow,
        values,
        expressions,
        at_break: None,
        at_continue: None,
    };
    for (handle, expression) in function.expressions.iter() {
        let Expression::FunctionArgument(index) = *expression else { continue };
        let (argument, input) = (&function.arguments[index as usize], walk.graph.inputs[index as usize]);
        walk.expressions[handle.index()] = match stage {
            Some(stage) if !is_uniform_input(module, argument, stage, scope) => walk.graph.labelled(
                walk.graph.varies,
                function.expressions.get_span(handle),
                "this input differs between invocations",
            ),
            None if walk.graph.written[index as usize].is_none() => input,
            _ => flow,
        };
    }
    if walk.block(&function.body).contains(Behaviors::NEXT) {
        walk.leave();
    }
    walk.graph.finish()
}

fn is_uniform_input(module: &Module, argument: &naga::FunctionArgument, stage: ShaderStage, scope: Scope) -> bool {
    let is_uniform = |binding: &Option<Binding>| match binding {
        Some(Binding::BuiltIn(BuiltIn::WorkGroupId | BuiltIn::NumWorkGroups | BuiltIn::NumSubgroups)) => true,
        Some(Binding::BuiltIn(BuiltIn::SubgroupSize)) => stage.compute_like(),
        // One subgroup may serve several views or draws.
        Some(Binding::BuiltIn(BuiltIn::ViewIndex | BuiltIn::DrawIndex)) => scope == Scope::Group,
        Some(Binding::BuiltIn(BuiltIn::SubgroupId)) => scope == Scope::Subgroup,
        _ => false,
    };
    match &module.types[argument.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().all(|member| is_uniform(&member.binding)),
        _ => is_uniform(&argument.binding),
    }
}

/// Adds `values` to those that arrive at a point by other paths.
fn merge(graph: &mut Graph, arrived: &mut Option<Values>, values: &Values) {
    match arrived {
        Some(arrived) => arrived.iter_mut().zip(values).for_each(|(known, value)| *known = graph.both(*known, *value)),
        None => *arrived = Some(values.clone()),
    }
}

impl Walk<'_> {
    /// The value of `expression` where it is used, under the current control flow.
    fn value(&mut self, expression: Handle<Expression>) -> Node {
        self.graph.both(self.expressions[expression.index()], self.flow)
    }

    /// The index in `values` of the variable that `pointer` points into.
    fn variable(&self, pointer: Handle<Expression>) -> Option<usize> {
        match *ir::root(self.function, pointer) {
            Expression::FunctionArgument(index) => Some(index as usize),
            Expression::LocalVariable(local) => Some(self.function.arguments.len() + local.index()),
            _ => None,
        }
    }

    fn varying(&mut self, span: Span, why: impl Into<String>) -> Node {
        self.graph.labelled(self.graph.varies, span, why)
    }

    fn need(&mut self, node: Node, kind: NeedKind, span: Span) {
        if self.rules.checks(kind) {
            self.graph
                .need(node, Need { span: span.into(), kind, is_error: self.rules.is_error(kind), trail: Vec::new() });
        }
    }

    fn emit(&mut self, handle: Handle<Expression>) {
        let (expression, span) = (&self.function.expressions[handle], self.function.expressions.get_span(handle));
        let mut node = self.flow;
        ir::operands(expression, |operand| node = self.graph.both(node, self.expressions[operand.index()]));
        let extra = match *expression {
            Expression::Load { pointer } => self.contents(pointer, span),
            Expression::RayQueryGetIntersection { .. } | Expression::RayQueryVertexPositions { .. } => {
                Some(self.varying(span, OWN_RAY))
            }
            Expression::ImageLoad { image, .. } if self.is_writable_texture(image) => {
                Some(self.varying(span, "other invocations may write this texture"))
            }
            _ if ir::needs_neighbours(expression) => {
                let is_sample = matches!(expression, Expression::ImageSample { .. });
                self.need(self.flow, if is_sample { NeedKind::Sample } else { NeedKind::Derivative }, span);
                Some(self.varying(span, "this result differs between fragments"))
            }
            _ => None,
        };
        self.expressions[handle.index()] = extra.map_or(node, |extra| self.graph.both(extra, node));
    }

    /// The node of what the variable behind `pointer` holds, unless that is the same everywhere.
    fn contents(&mut self, pointer: Handle<Expression>, span: Span) -> Option<Node> {
        if let Some(variable) = self.variable(pointer) {
            return Some(self.values[variable]);
        }
        let (global, space) = ir::global_root(self.module, self.function, pointer)?;
        let whose = match space {
            AddressSpace::Private => "each invocation has its own",
            AddressSpace::TaskPayload if !self.is_in_task => return None,
            _ if space.access().contains(StorageAccess::STORE) => "other invocations may write",
            _ => return None,
        };
        let name = self.module.global_variables[global].name.as_deref().unwrap_or_default();
        Some(self.varying(span, format!("{whose} `{name}`")))
    }

    /// Notes a write of `node` through `pointer`.
    fn write(&mut self, pointer: Handle<Expression>, mut node: Node) {
        let Some(variable) = self.variable(pointer) else { return };
        // A variable is tracked whole, so a write to a part joins what it held.
        if !self.function.expressions[pointer].needs_pre_emit() {
            node = self.graph.node(&[node, self.expressions[pointer.index()], self.values[variable]]);
        }
        self.values[variable] = node;
    }

    fn is_writable_texture(&self, image: Handle<Expression>) -> bool {
        let mut ty = match *ir::root(self.function, image) {
            Expression::GlobalVariable(global) => self.module.global_variables[global].ty,
            Expression::FunctionArgument(index) => self.function.arguments[index as usize].ty,
            _ => return false,
        };
        if let TypeInner::BindingArray { base, .. } = self.module.types[ty].inner {
            ty = base;
        }
        match self.module.types[ty].inner {
            TypeInner::Image { class: naga::ImageClass::Storage { access, .. }, .. } => {
                access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC)
            }
            _ => false,
        }
    }

    fn leave(&mut self) {
        for (index, written) in self.graph.written.clone().into_iter().enumerate() {
            written.into_iter().for_each(|written| self.graph.edge(written, self.values[index]));
        }
    }

    /// Pays for the graph so far, and for the copies of every variable's value that `statement` makes.
    fn pay_for(&mut self, statement: &Statement, span: Span) -> bool {
        let copies = match statement {
            Statement::Switch { cases, .. } => 1 + cases.len(),
            Statement::If { .. } | Statement::Loop { .. } => 3,
            Statement::Break | Statement::Continue => 1,
            _ => 0,
        };
        self.budget.spend(copies * self.values.len() / 4, Cost::Step);
        self.budget.spend_at(span.into(), self.graph.take_unpaid(), Cost::Item)
    }

    fn block(&mut self, block: &Block) -> Behaviors {
        let mut ends = Behaviors::NEXT;
        for (statement, span) in block.span_iter() {
            if !ends.contains(Behaviors::NEXT) || !self.pay_for(statement, *span) {
                break;
            }
            ends = (ends - Behaviors::NEXT) | self.statement(statement, *span);
        }
        ends
    }

    fn statement(&mut self, statement: &Statement, span: Span) -> Behaviors {
        match *statement {
            Statement::Block(ref block) => return self.block(block),
            Statement::If { condition, ref accept, ref reject } => {
                return self.choice(condition, &[accept, reject], false, span);
            }
            Statement::Switch { selector, ref cases } => {
                let bodies: Vec<_> = cases.iter().filter(|case| !case.fall_through).map(|case| &case.body).collect();
                return self.choice(selector, &bodies, true, span);
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                return self.repeat(body, continuing, break_if, span);
            }
            Statement::Break => {
                merge(&mut self.graph, &mut self.at_break, &self.values);
                return Behaviors::BREAK;
            }
            Statement::Continue => {
                merge(&mut self.graph, &mut self.at_continue, &self.values);
                return Behaviors::CONTINUE;
            }
            Statement::Return { value } => {
                let value = value.map_or(self.flow, |value| self.value(value));
                self.graph.edge(self.graph.result, value);
                self.leave();
                return Behaviors::RETURN;
            }
            Statement::Emit(ref range) => range.clone().for_each(|expression| self.emit(expression)),
            Statement::Store { pointer, value } if self.variable(pointer).is_some() => {
                let node = self.value(value);
                self.write(pointer, node);
            }
            Statement::Call { function, ref arguments, result } => self.call(function, arguments, result, span),
            _ => self.collective(statement, span),
        }
        Behaviors::NEXT
    }

    /// Barriers, atomics, ray queries and subgroup operations.
    fn collective(&mut self, statement: &Statement, span: Span) {
        let (kind, operand, result) = match *statement {
            Statement::Atomic { result: Some(result), .. } => {
                return self.expressions[result.index()] =
                    self.varying(span, "an atomic gives each invocation its own value");
            }
            Statement::RayQuery { fun: naga::RayQueryFunction::Proceed { result }, .. } => {
                return self.expressions[result.index()] = self.varying(span, OWN_RAY);
            }
            Statement::SubgroupBallotFindBit { argument, result, .. } => {
                return self.expressions[result.index()] = self.value(argument);
            }
            Statement::ControlBarrier(barrier) => (NeedKind::of_barrier(barrier), None, None),
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.expressions[result.index()] = self.flow;
                (NeedKind::Barrier, Some(pointer), None)
            }
            Statement::SubgroupGather {
                mode: GatherMode::ShuffleUp(by) | GatherMode::ShuffleDown(by) | GatherMode::ShuffleXor(by),
                result,
                ..
            } => (NeedKind::Subgroup, Some(by), Some(result)),
            Statement::SubgroupBallot { result, .. }
            | Statement::SubgroupGather { result, .. }
            | Statement::SubgroupCollectiveOperation { result, .. } => (NeedKind::Subgroup, None, Some(result)),
            _ => return,
        };
        let node = operand.map_or(self.flow, |operand| self.value(operand));
        self.need(node, kind, span);
        let Some(result) = result else { return };
        // As in Tint, these are as uniform in their subgroup as their arguments are.
        let arguments = match *statement {
            Statement::SubgroupBallot { predicate, .. } => Some(predicate),
            Statement::SubgroupGather {
                mode: GatherMode::BroadcastFirst | GatherMode::Broadcast(_), argument, ..
            }
            | Statement::SubgroupCollectiveOperation {
                collective_op: naga::CollectiveOperation::Reduce,
                argument,
                ..
            } => Some(Some(argument)),
            _ => None,
        };
        self.expressions[result.index()] = match arguments.filter(|_| self.rules.scope == Scope::Subgroup) {
            Some(argument) => argument.map_or(self.flow, |argument| self.value(argument)),
            None => self.varying(span, "this result differs between invocations"),
        };
    }

    fn condition(&mut self, condition: Handle<Expression>, span: Span) -> Node {
        let value = self.graph.labelled(self.expressions[condition.index()], span, "control flow depends on this");
        self.graph.both(self.flow, value)
    }

    /// An `if`, or a `switch`, which takes the `break`s inside it.
    fn choice(&mut self, condition: Handle<Expression>, arms: &[&Block], takes_breaks: bool, span: Span) -> Behaviors {
        let (before, entering) = (self.flow, self.values.clone());
        let (inside, outer) = (self.condition(condition, span), if takes_breaks { self.at_break.take() } else { None });
        let (mut ends, mut after, mut flows) = (Behaviors::empty(), None, Few::new());
        for arm in arms {
            if !self.budget.spend(self.graph.take_unpaid(), Cost::Item) {
                break;
            }
            (self.flow, self.values) = (inside, entering.clone());
            let arm_ends = self.block(arm);
            if arm_ends.contains(Behaviors::NEXT) {
                merge(&mut self.graph, &mut after, &self.values);
            }
            flows.push(self.flow);
            ends |= arm_ends;
        }
        if takes_breaks {
            std::mem::replace(&mut self.at_break, outer).inspect(|values| merge(&mut self.graph, &mut after, values));
            if ends.contains(Behaviors::BREAK) {
                ends = (ends - Behaviors::BREAK) | Behaviors::NEXT;
            }
        }
        self.values = after.unwrap_or(entering);
        // Control flow is as before only if every invocation comes out at the end.
        self.flow = if ends == Behaviors::NEXT { before } else { self.graph.node(&flows) };
        ends
    }

    fn repeat(
        &mut self,
        body: &Block,
        continuing: &Block,
        break_if: Option<Handle<Expression>>,
        span: Span,
    ) -> Behaviors {
        let (before, top) = (self.flow, self.graph.node(&[self.flow]));
        self.graph.loops.push((top, span));
        let mut assigned: Vec<_> = ir::statements(body)
            .chain(ir::statements(continuing))
            .flat_map(|(statement, _)| match statement {
                Statement::Store { pointer, .. } => std::slice::from_ref(pointer),
                Statement::Call { arguments, .. } => arguments,
                _ => &[],
            })
            .filter_map(|pointer| self.variable(*pointer))
            .collect();
        assigned.sort_unstable();
        assigned.dedup();
        assigned.iter().for_each(|&variable| self.values[variable] = self.graph.node(&[self.values[variable]]));
        let (entering, outer) = (self.values.clone(), (self.at_break.take(), self.at_continue.take()));
        self.flow = top;
        let mut ends = self.block(body);
        if ends.contains(Behaviors::NEXT) {
            merge(&mut self.graph, &mut self.at_continue, &self.values);
        }
        let mut after = self.flow;
        if let Some(values) = self.at_continue.take() {
            self.values = values;
            self.block(continuing);
            if let Some(condition) = break_if {
                self.flow = self.condition(condition, self.function.expressions.get_span(condition));
                ends |= self.statement(&Statement::Break, Span::UNDEFINED);
            }
            self.graph.edge(top, self.flow);
            assigned.iter().for_each(|&variable| self.graph.edge(entering[variable], self.values[variable]));
            after = top;
        }
        self.values = self.at_break.take().unwrap_or(entering);
        (self.at_break, self.at_continue) = outer;
        self.flow = if ends.contains(Behaviors::RETURN) { after } else { before };
        let next = if ends.contains(Behaviors::BREAK) { Behaviors::NEXT } else { Behaviors::empty() };
        next | (ends & Behaviors::RETURN)
    }

    fn call(
        &mut self,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
        span: Span,
    ) {
        let summary = &self.summaries[function.index()];
        let name = self.module.functions[function].name.as_deref().unwrap_or_default();
        let input = |(index, &argument): (usize, &Handle<Expression>)| {
            let value = self.value(argument);
            let contents = summary.written[index].as_ref().and_then(|_| self.contents(argument, span));
            contents.map_or(value, |contents| self.graph.both(contents, value))
        };
        let inputs: Few<_> = arguments.iter().enumerate().map(input).collect();
        let needs = [(self.flow, &summary.call_site)].into_iter().chain(inputs.iter().copied().zip(&summary.inputs));
        for (node, need) in needs.flat_map(|(node, needs)| needs.iter().map(move |need| (node, need))) {
            let call = Label { span: span.into(), message: format!("reached through this call of `{name}`") };
            self.graph.need(node, Need { trail: need.trail.iter().cloned().chain([call]).collect(), ..*need });
        }
        let outcome = |walk: &mut Self, dependence: &Dependence| {
            let varies = dependence.varies.clone().map(|trail| walk.graph.noted(walk.graph.varies, trail));
            let dependencies: Few<_> =
                dependence.inputs.iter().map(|&input| inputs[input]).chain([walk.flow]).chain(varies).collect();
            walk.graph.node(&dependencies)
        };
        if let Some(result) = result {
            self.expressions[result.index()] = outcome(self, &summary.result);
        }
        for (written, &argument) in summary.written.iter().zip(arguments) {
            if let Some(written) = written {
                let node = outcome(self, written);
                self.write(argument, node);
            }
        }
    }
}
