//! Names that naga should change and does not, or changes and should not.

use super::facts::Facts;
use super::toolkit::Rule;
use crate::passes::ir;
use naga::{Module, TypeInner};
use rustc_hash::FxHashSet;

/// GLSL's macros start with `GL_`, and WebGL reserves the other two. naga knows only `gl_`.
const RESERVED_PREFIXES: [&str; 3] = ["GL_", "webgl_", "_webgl_"];

pub const AVOID_RESERVED_PREFIXES: Rule = Rule::Module(
    |facts| any_name(facts.module, |name, _| is_reserved(name)),
    |facts, module| rename(facts, module, |name, _| is_reserved(name)),
);

fn is_reserved(name: &str) -> bool {
    RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// naga's WGSL writer lets a type or a variable take the name of a later entry or override, and the host is not told.
pub const YIELD_TO_THE_HOSTS: Rule = Rule::Module(
    |facts| any_name(facts.module, clashes(facts.module)),
    |facts, module| rename(facts, module, clashes(facts.module)),
);

fn clashes(module: &Module) -> impl Fn(&str, Claim) -> bool {
    let overrides = module.overrides.iter().flat_map(|(_, each)| each.name.as_deref());
    let spelt: FxHashSet<_> = module.entry_points.iter().map(|entry| entry.name.as_str()).chain(overrides).collect();
    move |name, claim| claim == Claim::Early && spelt.contains(name.trim_end_matches('_'))
}

/// When naga's namer comes to a name.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    /// Before some entry or override.
    Early,
    /// After them all, or in a scope of its own.
    Late,
}

fn any_name(module: &Module, test: impl Fn(&str, Claim) -> bool) -> bool {
    let is = |name: &Option<String>, claim| name.as_deref().is_some_and(|name| test(name, claim));
    let in_type = |ty: &naga::Type| match &ty.inner {
        TypeInner::Struct { members, .. } => {
            is(&ty.name, Claim::Early) || members.iter().any(|each| is(&each.name, Claim::Late))
        }
        _ => false,
    };
    let in_function = |function: &naga::Function| {
        function.arguments.iter().any(|argument| is(&argument.name, Claim::Early))
            || function.local_variables.iter().any(|(_, local)| is(&local.name, Claim::Early))
            || function.named_expressions.values().any(|name| test(name, Claim::Late))
    };
    module.types.iter().any(|(_, ty)| in_type(ty))
        || module.functions.iter().any(|(_, function)| is(&function.name, Claim::Early))
        || ir::functions(module).any(in_function)
        || module.global_variables.iter().any(|(_, global)| global.binding.is_none() && is(&global.name, Claim::Early))
        || module.constants.iter().any(|(_, constant)| is(&constant.name, Claim::Early))
}

/// Changes the names that `test` picks, except those by which the host knows a thing.
fn rename(facts: &Facts, module: &mut Module, test: impl Fn(&str, Claim) -> bool) {
    let change = |name: &mut String, claim| {
        if test(name, claim) {
            name.insert_str(0, "own_");
        }
    };
    let early = |name: &mut String| change(name, Claim::Early);
    for (handle, mut ty) in module.types.iter().map(|(handle, ty)| (handle, ty.clone())).collect::<Vec<_>>() {
        let TypeInner::Struct { members, .. } = &mut ty.inner else { continue };
        members.iter_mut().flat_map(|member| &mut member.name).for_each(|name| change(name, Claim::Late));
        ty.name.iter_mut().for_each(early);
        if module.types.get(&ty).is_none() {
            module.types.replace(handle, ty);
        }
    }
    for (_, function) in module.functions.iter_mut().filter(|(_, function)| !facts.is_export(function)) {
        function.name.iter_mut().for_each(early);
    }
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        function.arguments.iter_mut().flat_map(|argument| &mut argument.name).for_each(early);
        function.local_variables.iter_mut().flat_map(|(_, local)| &mut local.name).for_each(early);
        function.named_expressions.values_mut().for_each(|name| change(name, Claim::Late));
    }
    let globals = module.global_variables.iter_mut().map(|(_, global)| global);
    let own = globals.filter(|global| global.binding.is_none() && global.space != naga::AddressSpace::Immediate);
    own.flat_map(|global| &mut global.name).for_each(early);
    module.constants.iter_mut().flat_map(|(_, constant)| &mut constant.name).for_each(early);
}
