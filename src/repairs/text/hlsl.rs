//! Repairs to naga's HLSL.

use crate::passes::ir;
use naga::{Block, Module, Statement};

/// How deep loops may nest, through calls, before FXC is told to leave them alone.
const SIMULATED_DEPTH: usize = 6;

/// FXC simulates each loop to see whether it can unroll it, in a time that doubles with each level.
pub fn repair(text: String, module: &Module) -> String {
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
