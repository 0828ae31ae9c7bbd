//! Repairs to naga's HLSL.

use crate::passes::ir;
use naga::{Block, Module, Statement};
use rustc_hash::FxHashSet;

/// How deep loops may nest, through calls, before FXC is told to leave them alone.
const SIMULATED_DEPTH: usize = 6;

pub fn repair(text: &str, module: &Module) -> String {
    keep_deep_loops(drop_repeated_queries(text), module)
}

/// naga writes a helper for the size of each format of storage texture, and several formats have one type in HLSL.
/// To DXC, `unorm` and `snorm` make no other type either.
fn drop_repeated_queries(mut rest: &str) -> String {
    let (mut out, mut for_fxc, mut for_dxc) = (String::new(), FxHashSet::default(), FxHashSet::default());
    while let Some(line) = rest.split_inclusive('\n').next() {
        let is_helper = line.starts_with("uint") && line.contains(" NagaRW");
        let end = is_helper.then(|| rest.find("\n}\n")).flatten().map_or(line.len(), |brace| brace + "\n}\n".len());
        let (item, after) = rest.split_at(end);
        if !is_helper || for_dxc.insert(line.replace("unorm ", "").replace("snorm ", "")) {
            for_fxc.extend(is_helper.then_some(line));
            out += item;
        } else if for_fxc.insert(line) {
            out.extend(["#ifndef __hlsl_dx_compiler\n", item, "#endif\n"]);
        }
        rest = after;
    }
    out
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
