//! Which features a module needs, and the line that needs each.

use super::Feature;
use crate::passes::{ir, prune::parts};
use crate::{Shader, Span};
use naga::valid::{Capabilities, EntryPointError, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{
    AddressSpace, Binding, BuiltIn, Expression, Handle, ImageClass, Module, ShaderStage, StorageAccess, Type,
    TypeInner, WithSpan,
};

impl Shader {
    /// The features that `module`, ours or a part of it, needs, each with a place that needs it.
    /// naga's validator is the judge: a feature is needed if the module is invalid without it.
    pub(crate) fn needs(&self, module: &Module) -> Vec<(Feature, Span)> {
        let judged: Vec<_> = Feature::ALL.iter().copied().filter(|each| !each.capabilities().is_empty()).collect();
        let (mut needs, mut open) = (Vec::new(), Vec::from_iter((!self.is_baseline).then_some(&judged[..])));
        // Few are needed, so they are tried in halves.
        while let Some(features) = open.pop() {
            match (refusal(module, features), features) {
                (None, _) => {}
                (Some(error), &[only]) => needs.push((only, self.blame(module, &error))),
                (Some(_), _) => open.extend(<[_; 2]>::from(features.split_at(features.len() / 2))),
            }
        }
        for (handle, global) in module.global_variables.iter() {
            let span = Span::from(module.global_variables.get_span(handle));
            needs.extend(Feature::of_resource(module, global).into_iter().map(|feature| (feature, span)));
        }
        needs.extend(varying_buffer_indices(module));
        needs.extend(vertex_writes(module));
        let sees_views = |entry: &&naga::EntryPoint| {
            matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh)
                && ir::inputs(module, &entry.function).any(|input| *input == Binding::BuiltIn(BuiltIn::ViewIndex))
        };
        if let Some(entry) = module.entry_points.iter().find(sees_views) {
            needs.push((Feature::MeshMultiview, self.entry_span(&entry.name).unwrap_or_default()));
        }
        let enabled =
            Feature::ALL.iter().filter(|feature| self.extensions.iter().any(|name| feature.extension() == Some(name)));
        needs.extend(enabled.map(|&feature| (feature, Span::default())));
        if needs.iter().any(|(feature, _)| *feature == Feature::Int64Atomics) {
            needs.retain(|(feature, _)| *feature != Feature::Int64MinMaxAtomics);
        }
        needs.sort_by_key(|(feature, span)| (*feature, !is_written(*span)));
        needs.dedup_by_key(|(feature, _)| *feature);
        needs
    }

    fn entry_span(&self, name: &str) -> Option<Span> {
        Some(self.origins.entries[self.module.entry_points.iter().position(|entry| entry.name == name)?].0)
    }

    fn blame(&self, module: &Module, error: &WithSpan<ValidationError>) -> Span {
        let spans = || error.spans().map(|(span, _)| Span::from(*span)).filter(|span| is_written(*span));
        match error.as_inner() {
            ValidationError::Type { handle, .. } => first_holder(module, *handle),
            ValidationError::EntryPoint { name, source, .. } => {
                let index = self.module.entry_points.iter().position(|entry| entry.name == *name);
                let entry = module.entry_points.iter().find(|entry| entry.name == *name);
                let own = index.zip(entry).and_then(|(index, entry)| match *source {
                    EntryPointError::Argument(number, _) => {
                        let expressions = &entry.function.expressions;
                        let named = expressions.iter().find(|(_, each)| **each == Expression::FunctionArgument(number));
                        Some(expressions.get_span(named?.0).into())
                    }
                    EntryPointError::Result(_) => Some(self.origins.entries[index].1),
                    _ => None,
                });
                own.filter(|span| is_written(*span)).or(spans().last()).or(self.entry_span(name))
            }
            _ => spans().last(),
        }
        .unwrap_or_default()
    }
}

/// Why naga refuses `module` on a device that has everything but `features`.
fn refusal(module: &Module, features: &[Feature]) -> Option<Box<WithSpan<ValidationError>>> {
    // Ray pipelines would stand in for ray queries, and all 64-bit atomics for the lesser ones.
    let mut left = Capabilities::all() - Capabilities::RAY_TRACING_PIPELINE;
    features.iter().for_each(|feature| left -= feature.capabilities());
    if features.contains(&Feature::Int64MinMaxAtomics) {
        left -= Feature::Int64Atomics.capabilities();
    }
    Validator::new(ValidationFlags::all(), left).validate(module).err()
}

/// naga's validator looks for these on the array itself, and so misses them behind a buffer's pointer.
fn varying_buffer_indices(module: &Module) -> Vec<(Feature, Span)> {
    let feature_for = |global: &naga::GlobalVariable| match (global.space, &module.types[global.ty].inner) {
        (AddressSpace::Uniform, TypeInner::BindingArray { .. }) => Some(Feature::VaryingUniformBufferIndex),
        (AddressSpace::Storage { .. }, TypeInner::BindingArray { .. }) => Some(Feature::VaryingStorageBufferIndex),
        _ => None,
    };
    let has_arrays = module.global_variables.iter().any(|(_, global)| feature_for(global).is_some());
    let Some(info) = has_arrays.then(|| analysis(module)).flatten() else { return Vec::new() };
    let mut found = Vec::new();
    for (function, info) in ir::functions_with_info(module, &info) {
        for (handle, expression) in function.expressions.iter() {
            if let Expression::Access { base, index } = *expression
                && let Expression::GlobalVariable(global) = function.expressions[base]
                && let Some(feature) = feature_for(&module.global_variables[global])
                && info[index].uniformity.non_uniform_result.is_some()
            {
                found.push((feature, function.expressions.get_span(handle).into()));
            }
        }
    }
    found
}

/// A layout says how a resource is declared, whether or not the entry writes it.
fn vertex_writes(module: &Module) -> Option<(Feature, Span)> {
    let is_writable = |global: &naga::GlobalVariable| match (global.space, &module.types[global.ty].inner) {
        (AddressSpace::Storage { access }, _)
        | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => {
            access.contains(StorageAccess::STORE)
        }
        _ => false,
    };
    let writable: Vec<_> = module.global_variables.iter().filter(|(_, global)| is_writable(global)).collect();
    let entries = module.entry_points.iter().enumerate().take_while(|_| !writable.is_empty());
    let vertex: Vec<_> = entries.filter(|(_, entry)| entry.stage == ShaderStage::Vertex).collect();
    let info = (!vertex.is_empty()).then(|| analysis(module))??;
    let is_used = |global: Handle<naga::GlobalVariable>| {
        vertex.iter().any(|(index, _)| !info.get_entry_point(*index)[global].is_empty())
    };
    let (used, _) = writable.into_iter().find(|(global, _)| is_used(*global))?;
    Some((Feature::VertexWritableStorage, module.global_variables.get_span(used).into()))
}

fn analysis(module: &Module) -> Option<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).ok()
}

pub(super) fn is_written(span: Span) -> bool {
    !span.is_built_in() && span != Span::default()
}

/// A type has no span, so this finds the first variable or value that has one like `ty` in it.
fn first_holder(module: &Module, ty: Handle<Type>) -> Option<Span> {
    let wanted = &module.types[ty].inner;
    let is_like = |other: &TypeInner| match wanted {
        TypeInner::Scalar(_) | TypeInner::Vector { .. } | TypeInner::Matrix { .. } => other.scalar() == wanted.scalar(),
        _ => other == wanted,
    };
    let mut holds = Vec::<bool>::new();
    for (_, each) in module.types.iter() {
        holds.push(is_like(&each.inner) || parts(&each.inner).iter().any(|part| holds[part.index()]));
    }
    let info = analysis(module)?;
    let mut spans = Vec::new();
    let globals = module.global_variables.iter().filter(|(_, global)| holds[global.ty.index()]);
    spans.extend(globals.map(|(handle, _)| module.global_variables.get_span(handle)));
    let overrides = module.overrides.iter().filter(|(_, each)| holds[each.ty.index()]);
    spans.extend(overrides.map(|(handle, _)| module.overrides.get_span(handle)));
    for (function, info) in ir::functions_with_info(module, &info) {
        let locals = function.local_variables.iter().filter(|(_, local)| holds[local.ty.index()]);
        spans.extend(locals.map(|(handle, _)| function.local_variables.get_span(handle)));
        let values = function.expressions.iter().filter(|(handle, _)| match &info[*handle].ty {
            naga::proc::TypeResolution::Handle(ty) => holds[ty.index()],
            naga::proc::TypeResolution::Value(inner) => is_like(inner),
        });
        spans.extend(values.map(|(handle, _)| function.expressions.get_span(handle)));
    }
    spans.into_iter().map(Span::from).filter(|span| is_written(*span)).min()
}
