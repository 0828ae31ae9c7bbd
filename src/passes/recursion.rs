//! Refuses recursion: a GPU has no call stack.

use crate::budget::{Budget, Cost};
use crate::diagnostic::{Code, Report};
use crate::frontend::tree::{CallGraph, calls_from};
use crate::source::Span;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeRef, VisitMap, Visitable};
use std::collections::BTreeSet;

/// Walks from each root in turn, and reports the calls that lead back into the path walked.
/// Says whether there were none.
pub fn check(graph: &CallGraph, roots: &[NodeIndex], budget: &Budget, report: &mut Report) -> bool {
    let errors = report.0.len();
    let (mut visited, mut reported) = (graph.visit_map(), BTreeSet::new());
    for &root in roots {
        if !visited.visit(root) {
            continue;
        }
        // Each function on the path, the call that entered it, and the calls still to follow.
        let mut path = vec![(root, Span::default(), calls_from(graph, root).into_iter())];
        while let Some((_, _, calls)) = path.last_mut() {
            let Some(call) = calls.next() else {
                path.pop();
                continue;
            };
            let (callee, span) = (call.target(), call.weight().span);
            if visited.visit(callee) {
                path.push((callee, span, calls_from(graph, callee).into_iter()));
            } else if let Some(first) = path.iter().position(|(function, ..)| *function == callee) {
                let cycle: Vec<_> = path[first..].iter().map(|(function, entered, _)| (*function, *entered)).collect();
                // Copies of the functions make the same cycle again, from any of its calls.
                let calls: BTreeSet<_> = cycle[1..].iter().map(|(_, entered)| *entered).chain([span]).collect();
                if !budget.spend_at(span, cycle.len(), Cost::Declaration) {
                    return false;
                }
                if reported.insert(calls) {
                    report_cycle(graph, &cycle, span, report);
                }
            }
        }
    }
    report.0.len() == errors
}

fn report_cycle(graph: &CallGraph, cycle: &[(NodeIndex, Span)], closing: Span, report: &mut Report) {
    let names: Vec<_> =
        cycle.iter().chain(&cycle[..1]).map(|(function, _)| format!("{:?}", graph[*function].name)).collect();
    // A cycle that an array method closes is shown at the last call the author wrote.
    let written = cycle.iter().map(|(_, entered)| *entered).chain([closing]).rfind(|span| !span.is_built_in());
    let closing = written.unwrap_or(closing);
    let error = report.error(Code::Recursion, closing, format!("this call is recursive: {}", names.join(" -> ")));
    for (pair, (_, entered)) in names.windows(2).zip(&cycle[1..]).filter(|(_, (_, entered))| *entered != closing) {
        error.label(*entered, format!("{} calls {}", pair[0], pair[1]));
    }
    error.help("a GPU has no call stack; write a loop, with an array as the stack if one is needed");
}
