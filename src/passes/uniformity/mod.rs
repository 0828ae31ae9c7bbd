//! WGSL's uniformity analysis, which naga's validator lacks.
//!
//! Each function becomes a graph in which an edge from A to B says that A is uniform only if B
//! is. A call that needs uniform control flow is refused if its node reaches the one for values
//! that vary. What reaches the function's start or its parameters goes into a [`Summary`], which
//! stands for the function at each call. Callees come first in a module, so one pass does.
//!
//! ```text
//! if (uv.x > 0.5) {       the call -> the control flow in the branch -> `uv.x > 0.5` -> `uv` -> varies
//!   edge = dpdx(uv.y);    So the call is an error, and the path gives its labels.
//! }
//! ```

mod graph;
mod walk;

use super::ir;
use crate::budget::Budget;
use crate::diagnostic::{Code, Label, Report};
use crate::source::{Sources, Span};
use naga::diagnostic_filter::{FilterableTriggeringRule, Severity};
use naga::{Function, Module, ShaderStage, Statement};

/// A call that needs uniform control flow, with the way to it from the function in hand.
#[derive(Clone)]
struct Need {
    span: Span,
    kind: NeedKind,
    is_error: bool,
    trail: Vec<Label>,
}

#[derive(Clone, Copy, PartialEq)]
enum NeedKind {
    Derivative,
    /// A sample at an implicit level.
    Sample,
    Barrier,
    Subgroup,
}

impl NeedKind {
    /// A barrier for a subgroup alone asks no more than the other subgroup calls.
    fn of_barrier(barrier: naga::Barrier) -> Self {
        if barrier == naga::Barrier::SUB_GROUP { Self::Subgroup } else { Self::Barrier }
    }
}

/// Among which invocations a value must be the same. Each has an analysis of its own.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// A workgroup or a draw, for barriers and derivatives.
    Group,
    Subgroup,
}

/// How much the calls of one function matter to one analysis. As in WGSL, the filter at the builtin's own call
/// counts, and no caller's.
#[derive(Clone, Copy)]
struct Rules {
    scope: Scope,
    /// That of derivatives or of subgroup calls.
    filtered: Severity,
    barriers: Severity,
}

impl Rules {
    fn new(module: &Module, function: &Function, scope: Scope) -> Self {
        let leaf = function.diagnostic_filter_leaf.or(module.diagnostic_filter_leaf);
        let severity = |rule: &str| {
            let mut filters = ir::filters(module, leaf).map(|filter| &module.diagnostic_filters[filter].inner);
            let found = filters.find(|filter| match &filter.triggering_rule {
                FilterableTriggeringRule::Standard(_) => rule == "derivative_uniformity",
                FilterableTriggeringRule::Unknown(name) => rule == &**name,
                FilterableTriggeringRule::User(_) => false,
            });
            found.map_or(Severity::Error, |filter| filter.new_severity)
        };
        let filtered = severity(if scope == Scope::Group { "derivative_uniformity" } else { "subgroup_uniformity" });
        Self { scope, filtered, barriers: severity("barrier_uniformity") }
    }

    fn severity(self, kind: NeedKind) -> Severity {
        if kind == NeedKind::Barrier { self.barriers } else { self.filtered }
    }

    fn checks(self, kind: NeedKind) -> bool {
        (kind == NeedKind::Subgroup) == (self.scope == Scope::Subgroup) && self.severity(kind) != Severity::Off
    }

    fn is_error(self, kind: NeedKind) -> bool {
        self.severity(kind) == Severity::Error
    }
}

/// A function, and what is known of where it runs.
#[derive(Clone, Copy)]
struct Subject<'m> {
    function: &'m Function,
    /// If it is an entry.
    stage: Option<ShaderStage>,
    /// Whether a task entry reaches it. Anywhere else a payload is only read.
    is_in_task: bool,
}

/// The functions, then the entry points.
fn subjects(module: &Module) -> impl Iterator<Item = Subject<'_>> {
    let stages =
        || module.functions.iter().map(|_| None).chain(module.entry_points.iter().map(|entry| Some(entry.stage)));
    let is_task: Vec<_> = stages().map(|stage| stage == Some(ShaderStage::Task)).collect();
    let is_called = relied_on(module, &is_task);
    ir::functions(module).zip(stages()).enumerate().map(move |(index, (function, stage))| Subject {
        function,
        stage,
        is_in_task: is_task[index] || is_called[index],
    })
}

/// What a value that leaves a function depends on.
#[derive(Clone, Default)]
struct Dependence {
    /// The way to something that varies whatever the arguments are.
    varies: Option<Vec<Label>>,
    /// Indices into the function's inputs.
    inputs: Vec<usize>,
}

/// A function's *inputs* are its arguments; for a pointer, what it points to.
#[derive(Default)]
struct Summary {
    call_site: Vec<Need>,
    inputs: Vec<Vec<Need>>,
    result: Dependence,
    /// For each pointer argument, what it points to on return.
    written: Vec<Option<Dependence>>,
    varying_loops: Vec<naga::Span>,
}

pub fn check(module: &Module, sources: &Sources, budget: &Budget, report: &mut Report) {
    for scope in [Scope::Group, Scope::Subgroup] {
        let has_need = find_needs(module, scope);
        if is_plainly_uniform(module, scope, &has_need) {
            continue;
        }
        let (mut summaries, is_relied_on) = (Vec::new(), relied_on(module, &has_need));
        for (index, subject) in subjects(module).enumerate() {
            let mut summary = Summary::default();
            if has_need[index] || is_relied_on[index] {
                let analysis = walk::analyse(module, subject, &summaries, scope, budget);
                if is_relied_on[index] {
                    summary = analysis.summary();
                }
                analysis.broken.into_iter().for_each(|need| describe(need, sources, report));
            }
            summaries.push(summary);
        }
    }
}

/// For each function and then each entry, the loops that even one subgroup may not run in step,
/// whatever the arguments are. A new exit from one of these leaves a uniform module uniform.
pub fn varying_loops(module: &Module, budget: &Budget) -> Vec<Vec<naga::Span>> {
    let mut summaries = Vec::new();
    for function in ir::functions(module) {
        let subject = Subject { function, stage: None, is_in_task: false };
        summaries.push(walk::analyse(module, subject, &summaries, Scope::Subgroup, budget).summary());
    }
    summaries.into_iter().map(|summary| summary.varying_loops).collect()
}

/// Whether `statement` makes a call that `rules` check, itself or in a callee.
fn needs(function: &Function, statement: &Statement, rules: Rules, has_need: &[bool]) -> bool {
    match statement {
        Statement::Emit(range) => {
            rules.checks(NeedKind::Derivative)
                && range.clone().any(|handle| ir::needs_neighbours(&function.expressions[handle]))
        }
        Statement::ControlBarrier(barrier) => rules.checks(NeedKind::of_barrier(*barrier)),
        Statement::WorkGroupUniformLoad { .. } => rules.checks(NeedKind::Barrier),
        Statement::Call { function, .. } => has_need[function.index()],
        other => ir::is_subgroup_operation(other) && rules.checks(NeedKind::Subgroup),
    }
}

/// For each function and then each entry, whether it reaches a call that `scope` checks.
fn find_needs(module: &Module, scope: Scope) -> Vec<bool> {
    let mut has_need = Vec::new();
    for function in ir::functions(module) {
        let rules = Rules::new(module, function, scope);
        has_need
            .push(ir::statements(&function.body).any(|(statement, _)| needs(function, statement, rules, &has_need)));
    }
    has_need
}

/// For each function and then each entry, whether one that has a need calls it, however indirectly.
fn relied_on(module: &Module, has_need: &[bool]) -> Vec<bool> {
    let mut is_relied_on = vec![false; has_need.len()];
    for (index, caller) in ir::functions(module).enumerate().collect::<Vec<_>>().into_iter().rev() {
        if has_need[index] || is_relied_on[index] {
            ir::callees(caller).for_each(|callee| is_relied_on[callee.index()] = true);
        }
    }
    is_relied_on
}

/// Whether every call that `scope` checks is reached through no branch or loop, and after no early
/// `return`. Most shaders are so, and need no graph.
fn is_plainly_uniform(module: &Module, scope: Scope, has_need: &[bool]) -> bool {
    ir::functions(module).zip(has_need).filter(|(_, has_need)| **has_need).all(|(function, _)| {
        let (rules, mut may_have_left) = (Rules::new(module, function, scope), false);
        for statement in &function.body {
            let also_needs_operand =
                matches!(statement, Statement::WorkGroupUniformLoad { .. } | Statement::SubgroupGather { .. });
            if (may_have_left || also_needs_operand) && needs(function, statement, rules, has_need) {
                return false;
            }
            for (inner, _) in ir::blocks(statement).into_iter().flat_map(ir::statements) {
                may_have_left |= matches!(inner, Statement::Return { .. });
                if needs(function, inner, rules, has_need) {
                    return false;
                }
            }
        }
        true
    })
}

fn describe(need: Need, sources: &Sources, report: &mut Report) {
    let builtin = sources.text(need.span).split('(').next().filter(|name| !name.is_empty()).unwrap_or("this builtin");
    let (who, help) = match need.kind {
        NeedKind::Sample => (
            "neighbouring fragments",
            "sample before the branch, or give the level with `textureSampleLevel` or `textureSampleGrad`",
        ),
        NeedKind::Derivative => {
            ("neighbouring fragments", "take the derivative before the branch, and use the result inside it")
        }
        NeedKind::Barrier => (
            "all invocations of the workgroup",
            "move it out of the branch; guard the work with an `if`, and do not return early",
        ),
        NeedKind::Subgroup => (
            "all invocations of the subgroup",
            "call it outside the branch, with a neutral value where it does not apply",
        ),
    };
    let error = report.error(
        Code::NonUniform,
        need.span,
        format!("`{builtin}` needs {who} to reach it together, and here they may not"),
    );
    error.help(help);
    for label in need.trail {
        if !error.labels.contains(&label) {
            error.label(label.span, label.message);
        }
    }
    if !need.is_error {
        error.as_warning();
    }
}
