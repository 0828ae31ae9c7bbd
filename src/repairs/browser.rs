//! In a browser wgpu prints a module with naga's WGSL writer, and none of our text repairs.

use super::toolkit::{On, Rule};
use naga::{Expression, Literal, Module, Scalar};

/// The writer prints a workgroup's size and not the override that gives it. So the size is that one's default.
pub const GIVE_DEFAULT_SIZES: Rule = Rule::Module(
    |facts| facts.module.entry_points.iter().any(|entry| entry.workgroup_size_overrides.is_some()),
    |facts, module| {
        for entry in &mut module.entry_points {
            for (side, given) in entry.workgroup_size.iter_mut().zip(entry.workgroup_size_overrides.unwrap_or_default())
            {
                *side = given.and_then(|given| default_count(facts.module, given)).map_or(*side, |count| count.max(1));
            }
        }
    },
);

fn default_count(module: &Module, expr: naga::Handle<Expression>) -> Option<u32> {
    match module.global_expressions[expr] {
        Expression::Override(handle) => default_count(module, module.overrides[handle].init?),
        Expression::Literal(Literal::U32(count)) => Some(count),
        Expression::Literal(Literal::I32(count)) => count.try_into().ok(),
        _ => None,
    }
}

/// The writer rounds the digits of the largest `f32` up, past what Tint takes.
/// WebGL2 reads the same digits in GLSL as infinity.
pub const SPELL_LARGEST_FLOAT: Rule = Rule::Value(
    On::LITERAL,
    |code, expr| is_largest_float(&code[expr]),
    |editor, old| {
        let Expression::Literal(Literal::F32(value)) = editor.old[old] else { return editor.copy(old) };
        let bits = editor.literal(Scalar::U32, value.to_bits().into());
        editor.bitcast(bits, Scalar::F32).expr
    },
);

fn is_largest_float(expression: &Expression) -> bool {
    matches!(expression, Expression::Literal(Literal::F32(value)) if value.abs() == f32::MAX)
}

/// What the writer would still lose of a repaired module.
#[cfg(any(target_arch = "wasm32", test))]
pub enum Loss {
    /// The entry with this index would have another name.
    EntryName(usize),
    /// The entry with this index would lose its `early_depth_test`.
    EarlyDepthTest(usize),
    At(naga::Span, String),
}

#[cfg(any(target_arch = "wasm32", test))]
pub fn losses(module: &Module) -> Vec<Loss> {
    use crate::passes::ir;
    use naga::diagnostic_filter::Severity;
    use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
    use naga::proc::{CaseInsensitiveKeywordSet, NameKey, Namer};

    let (mut names, none) = (Default::default(), CaseInsensitiveKeywordSet::empty());
    Namer::default().reset(module, &RESERVED_SET, &BUILTIN_IDENTIFIER_SET, none, &["__", "_naga"], &mut names);
    let entries = module.entry_points.iter().enumerate();
    let renamed = entries.filter(|(index, entry)| names[&NameKey::EntryPoint(*index as u16)] != entry.name);
    let mut losses: Vec<_> = renamed.map(|(index, _)| Loss::EntryName(index)).collect();
    for (handle, each) in module.overrides.iter() {
        let (span, name) = (module.overrides.get_span(handle), each.name.as_deref().unwrap_or_default());
        if each.id.is_none() && names[&NameKey::Override(handle)] != name {
            losses.push(Loss::At(span, format!("rename the override `{name}`")));
        } else if ir::is_size(module, handle) {
            losses.push(Loss::At(span, format!("lose the size that `{name}` gives")));
        }
    }
    let largest = module.global_expressions.iter().filter(|(_, expression)| is_largest_float(expression));
    let spans = largest.map(|(handle, _)| module.global_expressions.get_span(handle));
    losses.extend(spans.map(|span| Loss::At(span, "round the largest `f32` up".to_owned())));
    let filters = module.diagnostic_filters.iter().filter(|(_, filter)| filter.inner.new_severity != Severity::Error);
    // The closures in a function have its filter again.
    let spans: indexmap::IndexSet<_> =
        filters.map(|(handle, _)| module.diagnostic_filters.get_span(handle).to_range()).collect();
    losses.extend(spans.into_iter().flatten().map(|range| Loss::At(range.into(), "drop this directive".to_owned())));
    losses.extend(formula_losses(module));
    let tested = module.entry_points.iter().enumerate().filter(|(_, entry)| entry.early_depth_test.is_some());
    losses.extend(tested.map(|(index, _)| Loss::EarlyDepthTest(index)));
    let mut statements = ir::functions(module).flat_map(|function| ir::statements(&function.body));
    let query = statements.find(|(statement, _)| matches!(statement, naga::Statement::RayQuery { .. }));
    losses.extend(query.map(|(_, span)| Loss::At(span, "panic on this ray query".to_owned())));
    losses
}

/// Outside a function the writer prints only values and names, and as a workgroup's size not even a name.
#[cfg(any(target_arch = "wasm32", test))]
fn formula_losses(module: &Module) -> Vec<Loss> {
    use crate::passes::ir;

    let expressions = &module.global_expressions;
    let mut is_printed: Vec<bool> = Vec::with_capacity(expressions.len());
    for (_, expression) in expressions.iter() {
        let mut prints =
            expression.needs_pre_emit() || matches!(expression, Expression::Compose { .. } | Expression::Splat { .. });
        ir::operands(expression, |operand| prints &= is_printed[operand.index()]);
        is_printed.push(prints);
    }
    let values = module.overrides.iter().flat_map(|(_, each)| each.init);
    let values = values.chain(module.global_variables.iter().flat_map(|(_, each)| each.init));
    let sides = module.entry_points.iter().flat_map(|entry| entry.workgroup_size_overrides).flatten().flatten();
    let all = values.map(|value| (value, "panic on this formula")).chain(sides.map(|side| (side, "lose this size")));
    let lost = all.filter(|(formula, _)| !is_printed[formula.index()]);
    lost.map(|(formula, what)| Loss::At(expressions.get_span(formula), what.to_owned())).collect()
}
