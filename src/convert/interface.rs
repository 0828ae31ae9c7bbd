//! Compares what a host sees of two modules: naga's from the WGSL, and ours from the TypeScript.

use crate::frontend::wgsl::Wgsl;
use crate::shader::Shader;
use crate::source::Span;
use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, ArraySize, Binding, EntryPoint, Expression, GlobalVariable, Handle, Interpolation, Module, Override,
    Sampling, ShaderStage, Type, TypeInner,
};
use std::collections::{BTreeMap, HashSet};

type Slot = (u32, u32);

/// The resources of `module`. Of two in one slot, the first is listed.
pub fn by_slot(module: &Module) -> BTreeMap<Slot, (Handle<GlobalVariable>, &GlobalVariable)> {
    let all = module.global_variables.iter().rev();
    all.filter_map(|(handle, own)| Some((own.binding.map(|at| (at.group, at.binding))?, (handle, own)))).collect()
}

/// The names of the resources that the entry at `index` uses.
pub fn slots_used<'m>(module: &'m Module, info: &ModuleInfo, index: usize) -> BTreeMap<Slot, &'m str> {
    let used = module.global_variables.iter().filter(|(handle, _)| !info.get_entry_point(index)[*handle].is_empty());
    used.filter_map(|(_, own)| Some((own.binding.map(|at| (at.group, at.binding))?, own.name.as_deref()?))).collect()
}

/// What differs, each with its place in the WGSL.
pub fn differences(wgsl: &Wgsl, shader: &Shader) -> Vec<(Span, String)> {
    let (theirs, ours) = (&wgsl.module, &shader.module);
    let mut pair = Pair { theirs, ours, same: HashSet::new() };
    let mut found = Vec::new();
    let mut note = |name: &str, what: &str| {
        let declared = wgsl.outline.iter().find(|declaration| declaration.name == name);
        found.push((declared.map_or(Span::default(), |declared| declared.span), format!("{what} of `{name}`")));
    };
    for (index, entry) in theirs.entry_points.iter().enumerate() {
        let Some(position) = ours.entry_points.iter().position(|own| own.name == entry.name) else {
            note(&entry.name, "the name");
            continue;
        };
        if let Some(what) = pair.entry_difference(entry, &ours.entry_points[position]) {
            note(&entry.name, what);
        }
        let kept = slots_used(ours, &shader.info, position);
        if slots_used(theirs, &wgsl.info, index).keys().any(|slot| !kept.contains_key(slot)) {
            note(&entry.name, "the resources");
        }
    }
    let is_hosted = |own: &&GlobalVariable| own.binding.is_some() || own.space == AddressSpace::Immediate;
    for resource in theirs.global_variables.iter().map(|(_, own)| own).filter(is_hosted) {
        let kind = |own: &GlobalVariable| (own.binding, own.space, own.memory_decorations);
        let mut alike = ours.global_variables.iter().filter(|(_, own)| kind(own) == kind(resource));
        if !alike.any(|(_, own)| pair.has_same_layout(resource.ty, own.ty)) {
            note(resource.name.as_deref().unwrap_or_default(), "the slot or the layout");
        }
    }
    for (_, setting) in theirs.overrides.iter() {
        let Some(name) = &setting.name else { continue };
        if !ours.overrides.iter().any(|(_, own)| own.name == setting.name && pair.is_same_override(setting, own)) {
            note(name, "the id, the type or the default");
        }
    }
    found
}

struct Pair<'m> {
    theirs: &'m Module,
    ours: &'m Module,
    same: HashSet<(Handle<Type>, Handle<Type>)>,
}

impl Pair<'_> {
    fn entry_difference(&mut self, theirs: &EntryPoint, ours: &EntryPoint) -> Option<&'static str> {
        let size = |entry: &EntryPoint| {
            let is_set = |axis: usize| entry.workgroup_size_overrides.is_some_and(|sizes| sizes[axis].is_some());
            [0, 1, 2].map(|axis| (!is_set(axis)).then_some(entry.workgroup_size[axis]))
        };
        let mesh = |entry: &EntryPoint| {
            entry.mesh_info.as_ref().map(|mesh| (mesh.topology, mesh.max_vertices, mesh.max_primitives))
        };
        let [inputs, outputs] = [false, true].map(|is_output| {
            let (theirs, ours) = (ports(self.theirs, theirs, is_output), ports(self.ours, ours, is_output));
            let mut has = |(binding, ty): &Port| ours.iter().any(|own| own.0 == *binding && self.is_same(*ty, own.1));
            theirs.len() == ours.len() && theirs.iter().all(&mut has)
        });
        let checks = [
            (theirs.stage == ours.stage && theirs.early_depth_test == ours.early_depth_test, "the stage"),
            (size(theirs) == size(ours), "the workgroup size"),
            (inputs, "the inputs"),
            (outputs && mesh(theirs) == mesh(ours), "the outputs"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map(|(_, what)| what)
    }

    fn is_same_override(&mut self, theirs: &Override, ours: &Override) -> bool {
        let literal = |module: &Module, own: &Override| match module.global_expressions[own.init?] {
            Expression::Literal(literal) => Some(literal),
            _ => None,
        };
        let defaults = literal(self.theirs, theirs).zip(literal(self.ours, ours));
        (theirs.id, theirs.init.is_some()) == (ours.id, ours.init.is_some())
            && defaults.is_none_or(|defaults| match defaults {
                // A constant may be rounded at each step, or only at the end.
                (naga::Literal::F32(a), naga::Literal::F32(b)) => (a - b).abs() <= a.abs() * 1e-5,
                (a, b) => a == b,
            })
            && self.is_same(theirs.ty, ours.ty)
    }

    fn has_same_layout(&mut self, theirs: Handle<Type>, ours: Handle<Type>) -> bool {
        let size = |module: &Module, ty: Handle<Type>| module.types[ty].inner.try_size(module.to_ctx());
        size(self.theirs, theirs) == size(self.ours, ours) && self.is_same(theirs, ours)
    }

    /// Whether two types have the same parts at the same offsets. Our padding has no names.
    fn is_same(&mut self, theirs: Handle<Type>, ours: Handle<Type>) -> bool {
        let is_same_length =
            |a: &ArraySize, b: &ArraySize| a == b || matches!((a, b), (ArraySize::Pending(_), ArraySize::Pending(_)));
        let is_same = self.same.contains(&(theirs, ours))
            || match (&self.theirs.types[theirs].inner, &self.ours.types[ours].inner) {
                (TypeInner::Struct { members, .. }, TypeInner::Struct { members: own, .. }) => {
                    let own: Vec<_> = own.iter().filter(|member| member.name.is_some()).collect();
                    members.len() == own.len()
                        && (members.iter().zip(own))
                            .all(|(a, b)| (&a.name, a.offset) == (&b.name, b.offset) && self.is_same(a.ty, b.ty))
                }
                (
                    TypeInner::Array { base, size, stride },
                    TypeInner::Array { base: own, size: length, stride: step },
                ) => is_same_length(size, length) && stride == step && self.is_same(*base, *own),
                (TypeInner::BindingArray { base, size }, TypeInner::BindingArray { base: own, size: length }) => {
                    is_same_length(size, length) && self.is_same(*base, *own)
                }
                (a, b) => a == b,
            };
        self.same.extend(is_same.then_some((theirs, ours)));
        is_same
    }
}

type Port = (Binding, Handle<Type>);

/// The inputs or the outputs of `entry`, without what is only a default or has no effect there.
fn ports(module: &Module, entry: &EntryPoint, is_output: bool) -> Vec<Port> {
    let function = &entry.function;
    let mesh = entry.mesh_info.iter().flat_map(|mesh| [mesh.vertex_output_type, mesh.primitive_output_type]);
    let values: Vec<_> = match is_output {
        true => {
            function.result.iter().map(|own| (own.binding.clone(), own.ty)).chain(mesh.map(|ty| (None, ty))).collect()
        }
        false => function.arguments.iter().map(|own| (own.binding.clone(), own.ty)).collect(),
    };
    let members = |(binding, ty): (Option<Binding>, Handle<Type>)| match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members.iter().map(|own| (own.binding.clone(), own.ty)).collect(),
        _ => vec![(binding, ty)],
    };
    let varies = is_output != (entry.stage == ShaderStage::Fragment);
    let plain = |(binding, ty): (Option<Binding>, Handle<Type>)| {
        let mut binding = binding?;
        if let Binding::Location { interpolation, sampling, per_primitive, .. } = &mut binding {
            let is_float = module.types[ty].inner.scalar_kind() == Some(naga::ScalarKind::Float);
            let usual = if is_float { Interpolation::Perspective } else { Interpolation::Flat };
            let matters = varies && !*per_primitive;
            *interpolation = interpolation.filter(|own| matters && *own != usual);
            *sampling = sampling.filter(|own| matters && !matches!(own, Sampling::Center | Sampling::First));
        }
        Some((binding, ty))
    };
    values.into_iter().flat_map(members).filter_map(plain).collect()
}
