//! Refuses what an entry point reaches and its stage lacks, and a `discard` outside fragments.

use crate::budget::{Budget, Cost};
use crate::diagnostic::{Code, Report};
use crate::frontend::builtins::{Builtin, Op, Restricted};
use crate::frontend::tree::{CallGraph, Checked, Entry, Use, calls_from};
use crate::limits;
use crate::source::Span;
use indexmap::IndexMap;
use naga::ShaderStage;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// The functions reached, each with its caller and the call, on a shortest way from the start.
type Reached = IndexMap<NodeIndex, Option<(NodeIndex, Span)>, FxBuildHasher>;

fn reach(graph: &CallGraph, starts: impl IntoIterator<Item = NodeIndex>, through_dropped: bool) -> Reached {
    let mut reached: Reached = starts.into_iter().map(|start| (start, None)).collect();
    let mut next = 0;
    while let Some((&caller, _)) = reached.get_index(next) {
        for call in calls_from(graph, caller).iter().filter(|call| through_dropped || !call.weight().dropped) {
            reached.entry(call.target()).or_insert(Some((caller, call.weight().span)));
        }
        next += 1;
    }
    reached
}

/// `roots` are all the functions that were checked for their own sake.
pub fn check(checked: &Checked, exports: &[NodeIndex], roots: &[NodeIndex], budget: &Budget, report: &mut Report) {
    let Checked { calls: graph, entries, kernels, .. } = checked;
    for entry in entries.iter().take_while(|_| !budget.is_spent()) {
        let describe = |used: &Use| {
            let ((code, problem, help), stage) = (describe(used), format!("{:?}", entry.stage).to_lowercase());
            (code, format!("{problem}, but the {stage} entry `{}` reaches it", entry.name), help)
        };
        check_root(graph, entry.instance.node(), |what| allows(entry, what), describe, budget, report);
    }
    for kernel in kernels.iter().take_while(|_| !budget.is_spent()) {
        let allows = |what| matches!(what, Restricted::Write | Restricted::WritableResource);
        check_root(
            graph,
            kernel.instance.node(),
            allows,
            |used| describe_in_kernel(used, &kernel.name),
            budget,
            report,
        );
    }
    if graph.node_weights().flat_map(|function| &function.uses).all(|used| used.what != Restricted::Discard) {
        return;
    }
    let discards = |reached: Reached| {
        let uses = reached.into_keys().flat_map(|function| &graph[function].uses);
        uses.filter(|used| used.what == Restricted::Discard).map(|used| used.span)
    };
    // Copies of one function share a `discard`, so they are told apart by position.
    let called = entries.iter().map(|entry| entry.instance).chain(kernels.iter().map(|kernel| kernel.instance));
    let starts = called.map(|instance| instance.node()).chain(exports.iter().copied());
    let reached: FxHashSet<_> = discards(reach(graph, starts, true)).collect();
    for span in discards(reach(graph, roots.iter().copied(), true)).filter(|span| !reached.contains(span)) {
        report
            .error(Code::MisplacedDiscard, span, "no fragment entry reaches this `discard`")
            .help("call this function from a `@fragment` entry, or export it");
    }
}

fn check_root(
    graph: &CallGraph,
    root: NodeIndex,
    allows: impl Fn(Restricted) -> bool,
    describe: impl Fn(&Use) -> (Code, String, &'static str),
    budget: &Budget,
    report: &mut Report,
) {
    let reached = reach(graph, [root], false);
    let size = |function: &NodeIndex| 1 + graph[*function].uses.len() + graph.edges(*function).count();
    budget.spend(reached.keys().map(size).sum(), Cost::Item);
    let uses = reached.keys().flat_map(|&function| graph[function].uses.iter().map(move |used| (function, used)));
    let mut refused: Vec<_> = uses.filter(|(_, used)| !used.dropped && !allows(used.what)).collect();
    // A write says more than the mention of what is written.
    if refused.iter().any(|(_, used)| used.what == Restricted::Write) {
        refused.retain(|(_, used)| used.what != Restricted::WritableResource);
    }
    for (mut function, used) in refused.into_iter().take(limits::DIAGNOSTICS) {
        let (code, message, help) = describe(used);
        let error = report.error(code, used.span, message).help(help);
        while let Some((caller, call)) = reached[&function] {
            error.label(call, format!("`{}` calls `{}`", graph[caller].name, graph[function].name));
            budget.spend(1, Cost::Node);
            function = caller;
        }
    }
}

fn allows(&Entry { stage, may_write, .. }: &Entry, what: Restricted) -> bool {
    match what {
        Restricted::Discard | Restricted::Derivative => stage == ShaderStage::Fragment,
        Restricted::Barrier | Restricted::WorkgroupMemory => stage.compute_like(),
        Restricted::TaskPayload => matches!(stage, ShaderStage::Task | ShaderStage::Mesh),
        Restricted::TaskPayloadWrite => stage != ShaderStage::Mesh,
        Restricted::Write | Restricted::WritableResource => may_write,
        Restricted::Subgroup => true,
    }
}

fn describe_in_kernel(used: &Use, kernel: &str) -> (Code, String, &'static str) {
    let (code, problem, help) = describe(used);
    let (problem, help) = match used.what {
        Restricted::Barrier | Restricted::WorkgroupMemory => (
            format!("`{}` needs a workgroup", used.name),
            "write a `@compute` entry; or write two loops, of which the second sees all that the first wrote",
        ),
        _ => (problem, help),
    };
    (code, format!("{problem}, but the kernel `{kernel}` reaches it"), help)
}

fn describe(Use { what, name, .. }: &Use) -> (Code, String, &'static str) {
    let (code, needs, help) = match what {
        Restricted::Discard => (
            Code::MisplacedDiscard,
            "is for fragment code",
            "return early, or return a flag that the fragment entry tests",
        ),
        Restricted::Derivative if Builtin::named(name).is_some_and(|forms| matches!(forms[0].op, Op::Texture(_))) => (
            Code::WrongStage,
            "needs a fragment's neighbours",
            "give the level: `textureSampleLevel`, `textureSampleGrad` or `textureSampleCompareLevel`",
        ),
        Restricted::Derivative => {
            (Code::WrongStage, "needs a fragment's neighbours", "take the difference of two evaluations instead")
        }
        Restricted::Barrier => {
            (Code::BadBarrier, "is for compute code", "only a compute entry has a workgroup to wait for")
        }
        Restricted::WorkgroupMemory => {
            (Code::AddressSpace, "is workgroup memory", "outside compute code, use a plain `let` or a buffer")
        }
        Restricted::Write => (Code::WrongStage, "works on writable memory", "do this in a compute or fragment entry"),
        Restricted::WritableResource => {
            (Code::WrongStage, "is writable", "a vertex entry binds only read-only resources; declare one for it")
        }
        Restricted::Subgroup => (Code::WrongStage, "needs a subgroup", "write a `@compute` entry"),
        Restricted::TaskPayload => (Code::AddressSpace, "is a task payload", "only task and mesh entries have one"),
        Restricted::TaskPayloadWrite => {
            (Code::ReadOnly, "is written here, which is for task code", "a mesh entry only reads its payload")
        }
    };
    (code, format!("`{name}` {needs}"), help)
}
