//! Reads a [`Reflection`] off the finished module.

use super::formulas::{number, overrides_in};
use super::{
    BufferUsage, Dimension, Feature, Field, Formulas, Immediate, Origin, Override, Reflection, Resource, ResourceKind,
    Scalar, Stage, Struct, Texel, Type,
};
use crate::passes::ir::resource_type;
use crate::{Shader, Span};
use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, ImageClass, ImageDimension, StorageAccess, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

impl Shader {
    /// Describes the shader's interface.
    pub fn reflect(&self) -> Reflection {
        let module = &self.module;
        let mut describer =
            Describer { shader: self, sampling: self.sampling(), structs: Vec::new(), indices: FxHashMap::default() };
        let mut reflection = Reflection::default();
        for (handle, global) in module.global_variables.iter() {
            let (name, span) =
                (global.name.clone().unwrap_or_default(), module.global_variables.get_span(handle).into());
            if let Some(binding) = global.binding {
                reflection.resources.push(describer.resource(name, span, handle, binding));
            } else if global.space == AddressSpace::Immediate {
                reflection.immediates.push(Immediate {
                    name,
                    doc: self.doc(span),
                    ty: describer.ty(global.ty),
                    size: describer.size(global.ty),
                });
            }
        }
        reflection.resources.sort_by_key(|resource| (resource.group, resource.binding));
        let mut formulas = Formulas::at_defaults(module);
        for (handle, each) in module.overrides.iter() {
            reflection.overrides.push(Override {
                name: each.name.clone().unwrap_or_default(),
                doc: self.doc(module.overrides.get_span(handle).into()),
                scalar: module.types[each.ty].inner.scalar().map_or(Scalar::F32, Scalar::from),
                default: formulas.of_override(handle).map_or(0., number),
                id: each.id,
                required: each.init.is_none(),
                derived_from: each.init.map(|init| overrides_in(module, init)).unwrap_or_default(),
            });
        }
        reflection.entries = (0..module.entry_points.len()).map(|index| describer.entry(index)).collect();
        let kernels = self.origins.kernels.iter().zip(&self.origins.signatures);
        reflection.kernels = kernels.map(|(plan, signature)| describer.kernel(plan, signature)).collect();
        let needs = crate::stack::on_large_stack(|| self.needs(self.used().0));
        reflection.features = needs.into_iter().map(|(feature, _)| feature).collect();
        let mut limits = self.least_limits();
        limits.extend(reflection.features.iter().flat_map(|feature| feature.limits()).copied());
        Reflection { structs: describer.structs, limits, console: self.describe_console(), ..reflection }
    }

    fn sampling(&self) -> Sampling {
        let entries = (0..self.module.entry_points.len()).map(|index| self.info.get_entry_point(index));
        let exports = self.exports.iter().map(|export| &self.info[*export]);
        let mut sampling = Sampling::default();
        for pair in entries.chain(exports).flat_map(|info| &info.sampling_set) {
            let is_filterable = matches!(
                resource_type(&self.module, &self.module.global_variables[pair.image]).0,
                TypeInner::Image {
                    class: ImageClass::Sampled { kind: naga::ScalarKind::Float, .. } | ImageClass::External,
                    ..
                }
            );
            sampling.textures.insert(pair.image);
            sampling.unfiltered_samplers.extend((!is_filterable).then_some(pair.sampler));
        }
        sampling
    }

    /// The stages of the entries that use `resource`.
    fn stages(&self, resource: Handle<GlobalVariable>) -> Vec<Stage> {
        let entries = self.module.entry_points.iter().enumerate();
        let users = entries.filter(|(index, _)| !self.info.get_entry_point(*index)[resource].is_empty());
        let mut stages = Vec::new();
        for (_, entry) in users {
            stages.extend(Some(entry.stage.into()).filter(|stage| !stages.contains(stage)));
        }
        stages.sort();
        stages
    }

    /// The stages that use `resource` in any variant, as far as a layout may name them.
    pub(super) fn visibility(&self, resource: Handle<GlobalVariable>) -> Vec<Stage> {
        let mut stages = self.stages(resource);
        if let Some(potential) = self.origins.potential_uses.get(&resource) {
            let global = &self.module.global_variables[resource];
            let is_writable = match (global.space, resource_type(&self.module, global).0) {
                (AddressSpace::Storage { access }, _)
                | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => {
                    access.contains(StorageAccess::STORE)
                }
                _ => false,
            };
            let others = potential.stages.iter().map(|stage| Stage::from(*stage));
            stages.extend(others.filter(|stage| *stage != Stage::Vertex || !is_writable));
            stages.sort();
            stages.dedup();
        }
        stages
    }

    /// Whether a layout may leave `resource` out.
    pub(super) fn is_optional(&self, resource: Handle<GlobalVariable>) -> bool {
        self.is_pruned(resource)
            && !Feature::of_resource(&self.module, &self.module.global_variables[resource]).is_empty()
    }

    pub(super) fn origin(&self, span: Span) -> Origin {
        let location = self.sources.location(span);
        Origin { file: location.path.to_owned(), line: location.line, column: location.column, span }
    }

    pub(crate) fn doc(&self, name: Span) -> Option<String> {
        crate::source::doc_comment(self.sources.file(name), name)
    }
}

/// What the entries and the exported functions sample.
#[derive(Default)]
struct Sampling {
    textures: FxHashSet<Handle<GlobalVariable>>,
    /// The samplers that meet a texture which cannot be filtered.
    unfiltered_samplers: FxHashSet<Handle<GlobalVariable>>,
}

pub struct Describer<'s> {
    pub shader: &'s Shader,
    sampling: Sampling,
    structs: Vec<Struct>,
    indices: FxHashMap<Handle<naga::Type>, usize>,
}

impl Describer<'_> {
    pub fn size(&self, ty: Handle<naga::Type>) -> u32 {
        self.shader.module.types[ty].inner.size(self.shader.module.to_ctx())
    }

    /// The size of a field. A uniform pads a vector of doubles as it does a struct, and that is no part of the vector.
    pub fn field_size(&self, ty: Handle<naga::Type>) -> u32 {
        match self.shader.doubles(ty) {
            Some(Type::Vector { scalar, length }) => scalar.size() * length,
            _ => self.size(ty),
        }
    }

    pub fn ty(&mut self, handle: Handle<naga::Type>) -> Type {
        if let Some(doubles) = self.shader.doubles(handle) {
            return doubles;
        }
        let ty = &self.shader.module.types[handle];
        match ty.inner {
            TypeInner::Vector { size, scalar } => Type::Vector { scalar: scalar.into(), length: size as u32 },
            TypeInner::Matrix { columns, rows, scalar } => {
                let stride = (rows as u32).next_power_of_two() * u32::from(scalar.width);
                Type::Matrix { scalar: scalar.into(), columns: columns as u32, rows: rows as u32, stride }
            }
            TypeInner::Array { base, size, stride } => {
                let length = if let ArraySize::Constant(length) = size { Some(length.get()) } else { None };
                Type::Array { element: Box::new(self.ty(base)), length, stride }
            }
            TypeInner::Struct { ref members, span } => match &ty.name {
                Some(name) => Type::Struct { name: name.clone(), index: self.structure(handle, name, members, span) },
                // It only pads an array's element.
                None => self.ty(members[0].ty),
            },
            TypeInner::Atomic(scalar) => Type::Scalar { scalar: scalar.into() },
            ref other => Type::Scalar { scalar: other.scalar().map_or(Scalar::U32, Scalar::from) },
        }
    }

    /// The span of a struct's name, and its members that are no padding, each with its span.
    pub fn fields<'m>(
        &self,
        handle: Handle<naga::Type>,
        members: &'m [naga::StructMember],
    ) -> (Span, Vec<(&'m naga::StructMember, Span)>) {
        let origin = self.shader.origins.structs.get(&handle);
        let (name, fields) = origin.map(|origin| (origin.name, &origin.fields[..])).unwrap_or_default();
        let spans = fields.iter().copied().chain(std::iter::repeat(name));
        (name, members.iter().filter(|member| member.name.is_some()).zip(spans).collect())
    }

    fn structure(
        &mut self,
        handle: Handle<naga::Type>,
        name: &str,
        members: &[naga::StructMember],
        size: u32,
    ) -> usize {
        if let Some(&known) = self.indices.get(&handle) {
            return known;
        }
        let (span, fields) = self.fields(handle, members);
        let fields = fields
            .into_iter()
            .map(|(member, span)| Field {
                name: member.name.clone().unwrap_or_default(),
                doc: self.shader.doc(span),
                offset: member.offset,
                size: self.field_size(member.ty),
                ty: self.ty(member.ty),
            })
            .collect();
        self.structs.push(Struct {
            name: name.to_owned(),
            doc: self.shader.doc(span),
            origin: self.shader.origin(span),
            size,
            fields,
        });
        *self.indices.entry(handle).or_insert(self.structs.len() - 1)
    }

    fn resource(
        &mut self,
        name: String,
        span: Span,
        handle: Handle<GlobalVariable>,
        at: naga::ResourceBinding,
    ) -> Resource {
        let (module, global) = (&self.shader.module, &self.shader.module.global_variables[handle]);
        let (inner, count) = resource_type(module, global);
        let (held, is_unsized) = match module.types[global.ty].inner {
            TypeInner::BindingArray { base, .. } => (base, count.is_none()),
            _ => (global.ty, false),
        };
        let stages = self.shader.stages(handle);
        // Without variants, a texture that is only loaded may be one that cannot be filtered.
        let potential = self.shader.origins.potential_uses.get(&handle);
        let potential = potential.filter(|potential| potential.has_variants || stages.is_empty());
        let kind = match *inner {
            TypeInner::AccelerationStructure { vertex_return } => ResourceKind::AccelerationStructure { vertex_return },
            TypeInner::Sampler { comparison } => ResourceKind::Sampler {
                comparison,
                filtering: comparison
                    || !self.sampling.unfiltered_samplers.contains(&handle)
                        && potential.is_none_or(|potential| !potential.meets_unfilterable),
            },
            TypeInner::Image { dim, arrayed, class } => {
                let dimension = match (dim, arrayed) {
                    (ImageDimension::D1, _) => Dimension::D1,
                    (ImageDimension::D2, false) => Dimension::D2,
                    (ImageDimension::D2, true) => Dimension::D2Array,
                    (ImageDimension::D3, _) => Dimension::D3,
                    (ImageDimension::Cube, false) => Dimension::Cube,
                    (ImageDimension::Cube, true) => Dimension::CubeArray,
                };
                let sampled =
                    self.sampling.textures.contains(&handle) || potential.is_some_and(|potential| potential.is_sampled);
                let texture = |texel, multisampled| ResourceKind::Texture { dimension, texel, multisampled, sampled };
                match class {
                    ImageClass::Sampled { kind: naga::ScalarKind::Sint, multi } => texture(Texel::I32, multi),
                    ImageClass::Sampled { kind: naga::ScalarKind::Uint, multi } => texture(Texel::U32, multi),
                    ImageClass::Sampled { multi, .. } => texture(Texel::F32, multi),
                    ImageClass::Depth { multi } => texture(Texel::Depth, multi),
                    ImageClass::External => ResourceKind::ExternalTexture,
                    ImageClass::Storage { format, access } => ResourceKind::StorageTexture {
                        dimension,
                        format,
                        read: access.contains(StorageAccess::LOAD),
                        write: access.contains(StorageAccess::STORE),
                        atomic: access.contains(StorageAccess::ATOMIC),
                    },
                }
            }
            _ => {
                let usage = match global.space {
                    AddressSpace::Storage { access } if access.contains(StorageAccess::STORE) => BufferUsage::ReadWrite,
                    AddressSpace::Storage { .. } => BufferUsage::Read,
                    _ => BufferUsage::Uniform,
                };
                ResourceKind::Buffer { usage, ty: self.ty(held), size: self.size(held) }
            }
        };
        Resource {
            name,
            doc: self.shader.doc(span),
            origin: self.shader.origin(span),
            group: at.group,
            binding: at.binding,
            count: count.or(is_unsized.then_some(1)),
            is_unsized,
            stages,
            visibility: self.shader.visibility(handle),
            features: Feature::of_resource(module, global),
            optional: self.shader.is_optional(handle),
            kind,
        }
    }
}
