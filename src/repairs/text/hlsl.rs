//! Repairs to naga's HLSL.

use crate::passes::ir;
use naga::{Block, Module, Statement};
use rustc_hash::FxHashSet;

/// How deep loops may nest, through calls, before FXC is told to leave them alone.
const SIMULATED_DEPTH: usize = 6;

pub fn repair(text: &str, module: &Module) -> String {
    keep_deep_loops(drop_repeated_queries(text), module)
}

/// naga writes a helper for the size of each kind of storage texture, and several kinds have one type in HLSL.
fn drop_repeated_queries(text: &str) -> String {
    let (mut seen, mut is_repeated) = (FxHashSet::default(), false);
    let keeps = |line: &&str| {
        is_repeated |= line.starts_with("uint") && line.contains(" NagaRW") && !seen.insert(line.to_string());
        let keeps = !is_repeated;
        is_repeated &= *line != "}\n";
        keeps
    };
    text.split_inclusive('\n').filter(keeps).collect()
}

/// FXC simulates each loop to see whether it can unroll it, in a time that doubles with each level.
fn keep_deep_loops(text: String, module: &Module) -> String {
    let mut depths = Vec::new();
    for function in ir::functions(module) {
        depths.push(loop_depth(&function.body, &depths));
    }
    if depths.iter().all(|depth| *depth <= SIMULATED_DEPTH) {
        return text;
    }
    text.replace("while(true) {", "[loop] while(true) {")
}

fn loop_depth(block: &Block, callees: &[usize]) -> usize {
    let of_statement = |statement: &Statement| match *statement {
        Statement::Call { function, .. } => callees[function.index()],
        _ => {
            let inner = ir::blocks(statement).into_iter().map(|block| loop_depth(block, callees)).max();
            inner.unwrap_or(0) + usize::from(matches!(statement, Statement::Loop { .. }))
        }
    };
    block.iter().map(of_statement).max().unwrap_or(0)
}
