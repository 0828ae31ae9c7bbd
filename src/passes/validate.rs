//! The last checks on a module: how deep its blocks nest, and naga's own validator.

use super::ir;
use crate::diagnostic::{Code, Report};
use crate::limits;
use naga::valid::{Capabilities, EntryPointError, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Block, Expression, Module, TypeInner};

/// Refuses blocks nested deeper than Tint takes, leaving a level for `demote`. Later passes rely
/// on this to recurse.
pub fn check_nesting(module: &Module, report: &mut Report) {
    let mut open: Vec<(&Block, usize)> = ir::functions(module).map(|function| (&function.body, 0)).collect();
    while let Some((block, depth)) = open.pop() {
        for (statement, span) in block.span_iter() {
            let inner = ir::blocks(statement);
            if depth + 1 >= limits::BLOCK_DEPTH && !inner.is_empty() {
                report
                    .error(
                        Code::Limit,
                        (*span).into(),
                        format!(
                            "branches and loops nest more than {} deep here, which a browser would refuse",
                            limits::BLOCK_DEPTH - 1
                        ),
                    )
                    .help("move the inner part into a function; each arm of `?:` counts as a level too");
                return;
            }
            open.extend(inner.into_iter().map(|block| (block, depth + 1)));
        }
    }
}

/// The chain of causes of `error`, as one sentence.
pub fn causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Where an array of acceleration structures has an index that is no constant. naga's validator panics on that.
fn computed_scene(module: &Module) -> Option<naga::Span> {
    let is_scenes = |ty: &naga::Type| {
        matches!(ty.inner, TypeInner::BindingArray { base, .. }
            if matches!(module.types[base].inner, TypeInner::AccelerationStructure { .. }))
    };
    module.global_variables.iter().find(|(_, global)| is_scenes(&module.types[global.ty]))?;
    ir::functions(module).find_map(|function| {
        let is_computed = |expression: &Expression| {
            matches!(*expression, Expression::Access { base, .. }
                if ir::global_root(module, function, base)
                    .is_some_and(|(global, _)| is_scenes(&module.types[module.global_variables[global].ty])))
        };
        let (access, _) = function.expressions.iter().find(|(_, expression)| is_computed(expression))?;
        Some(function.expressions.get_span(access))
    })
}

/// What naga asks of a device by default.
pub const BASELINE: Capabilities = Capabilities::MULTISAMPLED_SHADING.union(Capabilities::CUBE_ARRAY_TEXTURES);

/// Validates `module`, and says whether [`BASELINE`] is enough for it. Most modules need no more, and then
/// neither reflection nor a writer has to ask the validator again.
pub fn validate_and_rank(module: &Module, report: &mut Report) -> Option<(ModuleInfo, bool)> {
    let on_baseline = || Validator::new(ValidationFlags::all(), BASELINE).validate(module).ok();
    match computed_scene(module).is_none().then(on_baseline).flatten() {
        Some(info) => Some((info, true)),
        None => validate(module, report).map(|info| (info, false)),
    }
}

pub fn validate(module: &Module, report: &mut Report) -> Option<ModuleInfo> {
    if let Some(span) = computed_scene(module) {
        report
            .error(
                Code::BadResource,
                span.into(),
                "wgpu takes only a constant index into an array of acceleration structures",
            )
            .help("trace each in a branch of its own");
        return None;
    }
    let error = match Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module) {
        Ok(info) => return Some(info),
        Err(error) => error,
    };
    let span = error.spans().last().map(|(span, _)| (*span).into()).unwrap_or_default();
    match error.as_inner() {
        ValidationError::EntryPoint { name, source: EntryPointError::MoreThanOneImmediateUsed, .. } => report
            .error(Code::BadResource, span, format!("`{name}` uses more than one `immediate`"))
            .help("gather them in one struct"),
        // The checker does not see a write through a parameter.
        ValidationError::EntryPoint { name, source: EntryPointError::InvalidGlobalUsage(global, _), .. }
            if module.global_variables[*global].space == naga::AddressSpace::TaskPayload =>
        {
            report
                .error(Code::ReadOnly, span, format!("the mesh entry `{name}` writes its payload"))
                .help("bind a copy with `clone`")
        }
        other => report.internal(span, format!("naga rejects the module: {}", causes(other))),
    };
    None
}
