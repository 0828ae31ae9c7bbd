//! Repairs to naga's HLSL.

use crate::passes::ir;
use naga::{Block, Module, Statement};
use rustc_hash::FxHashSet;

/// How deep loops may nest, through calls, before FXC is told to leave them alone.
const SIMULATED_DEPTH: usize = 6;

pub fn repair(text: &str, module: &Module) -> String {
    keep_deep_loops(copy_payloads_by_fields(drop_repeated_queries(text)), module)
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

/// naga passes a mesh entry's payload on whole, and DXC crashes on a copy of that struct.
fn copy_payloads_by_fields(text: String) -> String {
    const PARAMETER: &str = ", in payload ";
    if !text.contains(PARAMETER) {
        return text;
    }
    let line = |line: &str| {
        let (before, rest) = line.split_once(PARAMETER)?;
        let (ty, name) = rest.strip_suffix(") {\n")?.split_once(' ')?;
        let mut out = format!("{before}{PARAMETER}{ty} __given) {{\n    {ty} {name};\n");
        copy_fields(&text, ty, name, "", &mut out);
        Some(out)
    };
    text.split_inclusive('\n').map(|each| line(each).unwrap_or_else(|| each.to_owned())).collect()
}

/// Writes a statement for each number, vector and matrix in the `ty` at `path`.
fn copy_fields(text: &str, ty: &str, name: &str, path: &str, out: &mut String) {
    // naga's own struct for a matrix of two rows in an array.
    if let Some(columns) = ty.strip_prefix("__mat").and_then(|size| size.chars().next()?.to_digit(10)) {
        return (0..columns).for_each(|column| copy_fields(text, "float2", name, &format!("{path}._{column}"), out));
    }
    let Some((fields, _)) = text.split_once(&format!("struct {ty} {{")).and_then(|(_, rest)| rest.split_once('}'))
    else {
        return *out += &format!("    {name}{path} = __given{path};\n");
    };
    for field in fields.split(';') {
        // After a colon comes a semantic.
        let mut words = field.split(':').next().unwrap_or_default().split_whitespace().rev();
        let Some((declarator, ty)) = words.next().zip(words.next()) else { continue };
        let mut parts = declarator.split('[');
        let (mut loops, mut path) = (String::new(), format!("{path}.{}", parts.next().unwrap_or_default()));
        for length in parts.map(|length| length.trim_end_matches(']')) {
            let index = format!("__i{}", path.len());
            loops += &format!("for (uint {index} = 0; {index} < {length}; {index}++) ");
            path += &format!("[{index}]");
        }
        let mut inner = String::new();
        copy_fields(text, ty, name, &path, &mut inner);
        *out += &if loops.is_empty() { inner } else { format!("    {loops}{{\n{inner}    }}\n") };
    }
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
