//! The graph of one function, and what is read off it.

use super::{Dependence, Need, Summary};
use crate::Few;
use crate::diagnostic::Label;
use crate::source::Span;
use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use std::collections::VecDeque;

pub type Node = NodeIndex;

/// Needs kept for a call site or an input. More would repeat one cause.
const NEEDS: usize = 16;
/// Labels kept on the way to a cause, at each end of it.
const TRAIL_END: usize = 6;

pub struct Graph {
    /// A node's weight is an index into `notes`.
    edges: DiGraph<Option<u32>, ()>,
    notes: Vec<Vec<Label>>,
    /// The work added since it was last taken.
    unpaid: usize,
    pub varies: Node,
    pub start: Node,
    pub inputs: Vec<Node>,
    pub result: Node,
    pub written: Vec<Option<Node>>,
    needs: Vec<(Node, Need)>,
    /// The control flow at the top of each loop.
    pub loops: Vec<(Node, naga::Span)>,
}

/// For each node that reaches some goal, the next node on a shortest path there.
struct ShortestPaths(Vec<Option<Node>>);

impl Graph {
    /// For a function of about `size` nodes, given whether each of its inputs is a pointer.
    pub fn new(size: usize, pointers: impl Iterator<Item = bool>) -> Self {
        let mut edges = DiGraph::with_capacity(size, 2 * size);
        let [varies, start, result] = std::array::from_fn(|_| edges.add_node(None));
        let (inputs, written) =
            pointers.map(|is_pointer| (edges.add_node(None), is_pointer.then(|| edges.add_node(None)))).unzip();
        Self {
            edges,
            notes: Vec::new(),
            unpaid: 0,
            varies,
            start,
            inputs,
            result,
            written,
            needs: Vec::new(),
            loops: Vec::new(),
        }
    }

    pub fn take_unpaid(&mut self) -> usize {
        std::mem::take(&mut self.unpaid)
    }

    pub fn need(&mut self, node: Node, need: Need) {
        self.unpaid += 4 * (1 + need.trail.len());
        self.needs.push((node, need));
    }

    pub fn edge(&mut self, from: Node, to: Node) {
        // Each input has a search of its own.
        self.unpaid += 1 + self.inputs.len() / 8;
        self.edges.add_edge(from, to, ());
    }

    pub fn node(&mut self, dependencies: &[Node]) -> Node {
        let node = self.edges.add_node(None);
        dependencies.iter().for_each(|&dependency| self.edge(node, dependency));
        node
    }

    /// A node that is uniform if both are.
    pub fn both(&mut self, a: Node, b: Node) -> Node {
        if a == b { a } else { self.node(&[a, b]) }
    }

    /// A node that adds `labels` to any error whose cause lies through it.
    pub fn noted(&mut self, dependency: Node, labels: Vec<Label>) -> Node {
        let node = self.node(&[dependency]);
        self.edges[node] = Some(self.notes.len() as u32);
        self.notes.push(labels);
        node
    }

    pub fn labelled(&mut self, dependency: Node, span: impl Into<Span>, message: impl Into<String>) -> Node {
        self.noted(dependency, vec![Label { span: span.into(), message: message.into() }])
    }

    fn paths_to(&self, goal: Node) -> ShortestPaths {
        let (mut next, mut queue) =
            (vec![None; self.edges.node_count()], VecDeque::with_capacity(self.edges.node_count()));
        queue.push_back(goal);
        next[goal.index()] = Some(goal);
        while let Some(node) = queue.pop_front() {
            for earlier in self.edges.neighbors_directed(node, Direction::Incoming) {
                if next[earlier.index()].is_none() {
                    next[earlier.index()] = Some(node);
                    queue.push_back(earlier);
                }
            }
        }
        ShortestPaths(next)
    }

    /// `before`, then the labels on the way from `from` to the goal, if there is a way.
    fn trail(&self, paths: &ShortestPaths, from: Node, before: &[Label]) -> Option<Vec<Label>> {
        paths.0[from.index()]?;
        let nodes = std::iter::successors(Some(from), |node| paths.0[node.index()].filter(|next| next != node));
        let notes = nodes.filter_map(|node| self.edges[node]).flat_map(|note| &self.notes[note as usize]);
        let mut trail: Vec<_> = before.iter().chain(notes).collect();
        if trail.len() > 2 * TRAIL_END {
            trail.drain(TRAIL_END..trail.len() - TRAIL_END);
        }
        Some(trail.into_iter().cloned().collect())
    }

    fn needs_of(&self, paths: &ShortestPaths, most: usize) -> Vec<Need> {
        let mut found: Vec<Need> = Vec::new();
        for (node, need) in &self.needs {
            // An error must not be crowded out by warnings.
            let has_room =
                found.iter().filter(|kept| (kept.kind, kept.is_error) == (need.kind, need.is_error)).count() < most;
            if has_room && found.iter().all(|kept| kept.span != need.span) {
                found.extend(self.trail(paths, *node, &need.trail).map(|trail| Need { trail, ..*need }));
            }
        }
        found
    }

    pub fn finish(self) -> Analysis {
        let varying = self.paths_to(self.varies);
        Analysis { broken: self.needs_of(&varying, crate::limits::DIAGNOSTICS), varying, graph: self }
    }
}

/// A finished graph.
pub struct Analysis {
    graph: Graph,
    varying: ShortestPaths,
    /// The needs that no caller could meet.
    pub broken: Vec<Need>,
}

impl Analysis {
    pub fn summary(&self) -> Summary {
        let Self { graph, varying, broken } = self;
        let unbroken = |paths: &ShortestPaths| {
            graph
                .needs_of(paths, NEEDS)
                .into_iter()
                .filter(|need| broken.iter().all(|known| known.span != need.span))
                .collect()
        };
        let inputs: Few<_> = graph.inputs.iter().map(|input| graph.paths_to(*input)).collect();
        let dependence = |node: Node| Dependence {
            varies: graph.trail(varying, node, &[]),
            inputs: (0..inputs.len()).filter(|&input| inputs[input].0[node.index()].is_some()).collect(),
        };
        Summary {
            call_site: if graph.needs.is_empty() { Vec::new() } else { unbroken(&graph.paths_to(graph.start)) },
            inputs: inputs.iter().map(unbroken).collect(),
            result: dependence(graph.result),
            written: graph.written.iter().map(|node| node.map(dependence)).collect(),
            varying_loops: graph
                .loops
                .iter()
                .filter_map(|(top, span)| varying.0[top.index()].and(Some(*span)))
                .collect(),
        }
    }
}
