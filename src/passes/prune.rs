//! Drops the resources that nothing uses, where declaring one would ask something of a device or a target.

use super::ir;
use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, EntryPoint, Expression, Function, GlobalVariable, Handle, ImageClass, Module, Scalar, ShaderStage,
    Span, Statement, Type, TypeInner,
};

/// A copy of `module` without them, if it has any. Functions and overrides keep their handles, and entries
/// their order. The copy must be validated anew.
pub fn unused_resources(module: &Module, info: &ModuleInfo) -> Option<Module> {
    let is_unused = |global: Handle<GlobalVariable>| {
        (0..module.entry_points.len()).all(|index| info.get_entry_point(index)[global].is_empty())
            && module.functions.iter().all(|(function, _)| info[function][global].is_empty())
    };
    let resources = module
        .global_variables
        .iter()
        .filter(|(_, global)| global.binding.is_some() || global.space == AddressSpace::Immediate);
    let mut unused = resources.filter(|(handle, _)| is_unused(*handle)).peekable();
    unused.peek()?;
    let costly = costly_types(module);
    let may_cost = |global: &GlobalVariable| {
        costly[global.ty.index()] || global.space == AddressSpace::Immediate || !global.memory_decorations.is_empty()
    };
    let dropped: Vec<_> = unused.filter(|(_, global)| may_cost(global)).map(|(handle, _)| handle).collect();
    (!dropped.is_empty()).then(|| without(module, &dropped))
}

/// The types that `inner` is made of.
pub fn parts(inner: &TypeInner) -> crate::Few<Handle<Type>> {
    match *inner {
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => smallvec::smallvec![base],
        TypeInner::Struct { ref members, .. } => members.iter().map(|member| member.ty).collect(),
        _ => crate::Few::new(),
    }
}

/// For each type, whether a resource of it may need a feature.
fn costly_types(module: &Module) -> Vec<bool> {
    let mut costly: Vec<bool> = Vec::with_capacity(module.types.len());
    for (_, ty) in module.types.iter() {
        costly.push(match ty.inner {
            TypeInner::BindingArray { .. }
            | TypeInner::AccelerationStructure { .. }
            | TypeInner::Image { class: ImageClass::External | ImageClass::Storage { .. }, .. } => true,
            TypeInner::Atomic(scalar) => !matches!(scalar, Scalar::I32 | Scalar::U32),
            ref inner => {
                inner.scalar().is_some_and(|scalar| scalar.width != 4)
                    || parts(inner).iter().any(|part| costly[part.index()])
            }
        });
    }
    costly
}

/// naga keeps either all that is named or only what entries use. So for a while an entry uses all that is to stay.
fn without(module: &Module, dropped: &[Handle<GlobalVariable>]) -> Module {
    let mut goes = vec![false; module.types.len()];
    dropped.iter().for_each(|global| goes[module.global_variables[*global].ty.index()] = true);
    for (handle, ty) in module.types.iter().collect::<Vec<_>>().into_iter().rev() {
        if goes[handle.index()] {
            parts(&ty.inner).iter().for_each(|part| goes[part.index()] = true);
        }
    }
    let globals = module.global_variables.iter().map(|(handle, _)| handle).filter(|handle| !dropped.contains(handle));
    let types = module.types.iter().filter(|(handle, ty)| ty.name.is_some() && !goes[handle.index()]);
    let kept = (globals.map(Expression::GlobalVariable))
        .chain(module.overrides.iter().map(|(handle, _)| Expression::Override(handle)))
        .chain(types.map(|(handle, _)| Expression::ZeroValue(handle)));
    let mut function = Function::default();
    for expression in kept {
        function.named_expressions.insert(function.expressions.append(expression, Span::UNDEFINED), String::new());
    }
    for (callee, _) in module.functions.iter() {
        function.body.push(Statement::Call { function: callee, arguments: Vec::new(), result: None }, Span::UNDEFINED);
    }
    let mut pruned = module.clone();
    pruned.entry_points.push(EntryPoint {
        name: String::new(),
        stage: ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size: [1; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
    compact(&mut pruned);
    pruned.entry_points.pop();
    pruned
}

/// Drops all that no entry uses.
pub fn compact(module: &mut Module) {
    let special = module.special_types.clone();
    naga::compact::compact(module, naga::compact::KeepUnused::No);
    // naga keeps the types that it made for a feature, whether or not that is still used.
    let has = |wanted: fn(&TypeInner) -> bool| module.types.iter().any(|(_, ty)| wanted(&ty.inner));
    let has_rays = has(|inner| matches!(inner, TypeInner::RayQuery { .. }));
    let has_video = has(|inner| matches!(inner, TypeInner::Image { class: ImageClass::External, .. }));
    let drops_rays = !has_rays && special.ray_desc.or(special.ray_intersection).is_some();
    let drops_video = !has_video && special.external_texture_params.is_some();
    let kept = &mut module.special_types;
    if drops_rays {
        (kept.ray_desc, kept.ray_intersection, kept.ray_vertex_return) = (None, None, None);
    }
    if drops_video {
        (kept.external_texture_params, kept.external_texture_transfer_function) = (None, None);
    }
    if drops_rays || drops_video {
        naga::compact::compact(module, naga::compact::KeepUnused::No);
    }
}

/// A copy of `module` for one of its entries, which costs only what that reaches. The other functions are left empty.
pub fn copy_for_entry(module: &Module, entry: &EntryPoint) -> Module {
    let (mut is_reached, mut pending) =
        (vec![false; module.functions.len()], Vec::from_iter(ir::callees(&entry.function)));
    while let Some(callee) = pending.pop() {
        if !std::mem::replace(&mut is_reached[callee.index()], true) {
            pending.extend(ir::callees(&module.functions[callee]));
        }
    }
    let mut functions = naga::Arena::new();
    for (handle, function) in module.functions.iter() {
        let copy = if is_reached[handle.index()] { function.clone() } else { Function::default() };
        functions.append(copy, module.functions.get_span(handle));
    }
    Module {
        functions,
        entry_points: vec![entry.clone()],
        types: module.types.clone(),
        special_types: module.special_types.clone(),
        constants: module.constants.clone(),
        overrides: module.overrides.clone(),
        global_variables: module.global_variables.clone(),
        global_expressions: module.global_expressions.clone(),
        diagnostic_filters: module.diagnostic_filters.clone(),
        diagnostic_filter_leaf: module.diagnostic_filter_leaf,
        doc_comments: module.doc_comments.clone(),
    }
}
