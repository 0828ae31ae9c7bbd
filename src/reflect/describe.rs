//! Reads a [`Reflection`] off the finished module.

use super::{
    BufferUsage, Dimension, Entry, Extent, Field, FragmentCosts, Immediate, Origin, Override, Port, Reflection,
    Resource, ResourceKind, Scalar, Stage, Struct, Texel, Type,
};
use crate::passes::{fragment::is_per_sample, ir::resource_type};
use crate::{Shader, Span};
use naga::{
    AddressSpace, ArraySize, Expression, Handle, ImageClass, ImageDimension, Literal, ShaderStage, StorageAccess,
    TypeInner,
};
use rustc_hash::FxHashMap;

impl Shader {
    /// Describes the shader's interface.
    pub fn reflect(&self) -> Reflection {
        let module = &self.module;
        let mut describer = Describer { shader: self, structs: Vec::new(), indices: FxHashMap::default() };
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
        for (handle, each) in module.overrides.iter() {
            let default = match each.init.map(|init| &module.global_expressions[init]) {
                Some(&Expression::Literal(Literal::Bool(value))) => value.into(),
                Some(&Expression::Literal(Literal::I32(value))) => value.into(),
                Some(&Expression::Literal(Literal::U32(value))) => value.into(),
                Some(&Expression::Literal(Literal::F16(value))) => value.into(),
                // Through its shortest text, so that 0.1 stays 0.1.
                Some(&Expression::Literal(Literal::F32(value))) => value.to_string().parse().unwrap_or_default(),
                _ => 0.,
            };
            let scalar = module.types[each.ty].inner.scalar().map_or(Scalar::F32, Scalar::from);
            reflection.overrides.push(Override {
                name: each.name.clone().unwrap_or_default(),
                doc: self.doc(module.overrides.get_span(handle).into()),
                scalar,
                default,
            });
        }
        reflection.entries = (0..module.entry_points.len()).map(|index| describer.entry(index)).collect();
        reflection.features =
            crate::stack::on_large_stack(|| self.needs(module)).into_iter().map(|(feature, _)| feature).collect();
        Reflection { structs: describer.structs, limits: self.least_limits(), ..reflection }
    }

    fn origin(&self, span: Span) -> Origin {
        let location = self.sources.location(span);
        Origin { file: location.path.to_owned(), line: location.line, column: location.column, span }
    }

    fn doc(&self, name: Span) -> Option<String> {
        crate::source::doc_comment(self.sources.file(name), name)
    }
}

fn stage(stage: ShaderStage) -> Stage {
    match stage {
        ShaderStage::Vertex => Stage::Vertex,
        ShaderStage::Fragment => Stage::Fragment,
        _ => Stage::Compute,
    }
}

struct Describer<'s> {
    shader: &'s Shader,
    structs: Vec<Struct>,
    indices: FxHashMap<Handle<naga::Type>, usize>,
}

impl Describer<'_> {
    fn size(&self, ty: Handle<naga::Type>) -> u32 {
        self.shader.module.types[ty].inner.size(self.shader.module.to_ctx())
    }

    fn ty(&mut self, handle: Handle<naga::Type>) -> Type {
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
    fn fields<'m>(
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
                size: self.size(member.ty),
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
        handle: Handle<naga::GlobalVariable>,
        at: naga::ResourceBinding,
    ) -> Resource {
        let (module, global) = (&self.shader.module, &self.shader.module.global_variables[handle]);
        let entries = || {
            module
                .entry_points
                .iter()
                .enumerate()
                .map(|(index, entry)| (entry, self.shader.info.get_entry_point(index)))
        };
        let exports = self.shader.exports.iter().map(|export| &self.shader.info[*export]);
        let pairs: Vec<_> =
            entries().map(|(_, info)| info).chain(exports).flat_map(|info| &info.sampling_set).collect();
        let (inner, count) = resource_type(module, global);
        let kind = match *inner {
            TypeInner::Sampler { comparison } => {
                let is_filterable = |image: Handle<naga::GlobalVariable>| {
                    let class = resource_type(module, &module.global_variables[image]).0;
                    matches!(
                        class,
                        TypeInner::Image { class: ImageClass::Sampled { kind: naga::ScalarKind::Float, .. }, .. }
                    )
                };
                ResourceKind::Sampler {
                    comparison,
                    filtering: comparison
                        || pairs.iter().all(|pair| pair.sampler != handle || is_filterable(pair.image)),
                }
            }
            TypeInner::Image { dim, arrayed, class } => {
                let dimension = match (dim, arrayed) {
                    (ImageDimension::D1, _) => Dimension::D1,
                    (ImageDimension::D2, false) => Dimension::D2,
                    (ImageDimension::D2, true) => Dimension::D2Array,
                    (ImageDimension::D3, _) => Dimension::D3,
                    (ImageDimension::Cube, false) => Dimension::Cube,
                    (ImageDimension::Cube, true) => Dimension::CubeArray,
                };
                let sampled = pairs.iter().any(|pair| pair.image == handle);
                let texture = |texel, multisampled| ResourceKind::Texture { dimension, texel, multisampled, sampled };
                match class {
                    ImageClass::Sampled { kind: naga::ScalarKind::Sint, multi } => texture(Texel::I32, multi),
                    ImageClass::Sampled { kind: naga::ScalarKind::Uint, multi } => texture(Texel::U32, multi),
                    ImageClass::Sampled { multi, .. } => texture(Texel::F32, multi),
                    ImageClass::Depth { multi } => texture(Texel::Depth, multi),
                    ImageClass::External => unreachable!("the language has no external textures"),
                    ImageClass::Storage { format, access } => ResourceKind::StorageTexture {
                        dimension,
                        format,
                        read: access.contains(StorageAccess::LOAD),
                        write: access.contains(StorageAccess::STORE),
                    },
                }
            }
            _ => {
                let usage = match global.space {
                    AddressSpace::Storage { access } if access.contains(StorageAccess::STORE) => BufferUsage::ReadWrite,
                    AddressSpace::Storage { .. } => BufferUsage::Read,
                    _ => BufferUsage::Uniform,
                };
                ResourceKind::Buffer { usage, ty: self.ty(global.ty), size: self.size(global.ty) }
            }
        };
        let mut stages: Vec<_> =
            entries().filter(|(_, info)| !info[handle].is_empty()).map(|(entry, _)| stage(entry.stage)).collect();
        stages.sort();
        stages.dedup();
        Resource {
            name,
            doc: self.shader.doc(span),
            origin: self.shader.origin(span),
            group: at.group,
            binding: at.binding,
            count,
            stages,
            kind,
        }
    }

    fn ports(
        &mut self,
        name: Option<String>,
        span: Span,
        ty: Handle<naga::Type>,
        binding: Option<&naga::Binding>,
    ) -> Vec<Port> {
        match (binding, &self.shader.module.types[ty].inner, self.ty(ty)) {
            (Some(binding), _, ty) => {
                vec![Port { name, parent: None, origin: self.shader.origin(span), ty, binding: binding.clone() }]
            }
            (None, TypeInner::Struct { members, .. }, Type::Struct { index, .. }) => {
                let ports = self.fields(ty, members).1.into_iter().flat_map(|(member, span)| {
                    self.ports(member.name.clone(), span, member.ty, member.binding.as_ref())
                });
                ports.map(|port| Port { parent: Some(index), ..port }).collect()
            }
            _ => Vec::new(),
        }
    }

    fn entry(&mut self, index: usize) -> Entry {
        let (shader, module) = (self.shader, &self.shader.module);
        let (entry, (span, result_span)) = (&module.entry_points[index], shader.origins.entries[index]);
        let (function, mut inputs) = (&entry.function, Vec::new());
        for (number, argument) in (0..).zip(&function.arguments) {
            let named = function.expressions.iter().find(|(_, each)| **each == Expression::FunctionArgument(number));
            let span = named.map_or(span, |(handle, _)| function.expressions.get_span(handle).into());
            inputs.extend(self.ports(argument.name.clone(), span, argument.ty, argument.binding.as_ref()));
        }
        let outputs: Vec<_> = function
            .result
            .iter()
            .flat_map(|result| self.ports(None, result_span, result.ty, result.binding.as_ref()))
            .collect();
        let workgroup_size = (entry.stage == ShaderStage::Compute).then(|| {
            std::array::from_fn(|axis| {
                match entry
                    .workgroup_size_overrides
                    .and_then(|sizes| sizes[axis])
                    .map(|size| &module.global_expressions[size])
                {
                    Some(&Expression::Override(handle)) => {
                        Extent::Override(module.overrides[handle].name.clone().unwrap_or_default())
                    }
                    _ => Extent::Fixed(entry.workgroup_size[axis]),
                }
            })
        });
        let uses = module
            .global_variables
            .iter()
            .filter(|(handle, global)| {
                (global.binding.is_some() || global.space == AddressSpace::Immediate)
                    && !shader.info.get_entry_point(index)[*handle].is_empty()
            })
            .flat_map(|(_, global)| global.name.clone())
            .collect();
        let fragment = (entry.stage == ShaderStage::Fragment).then(|| {
            let costs = shader.costs[index];
            let output = |value| outputs.iter().find(|port| port.is(value)).map(|port| port.origin.span);
            let late = costs.late_depth_test(entry, output);
            FragmentCosts {
                discard: costs.discard.map(|span| shader.origin(span)),
                late_depth_test: late.map(|span| shader.origin(span)),
                per_sample: inputs.iter().find(|port| is_per_sample(&port.binding)).map(|port| port.origin.clone()),
            }
        });
        Entry {
            name: entry.name.clone(),
            doc: shader.doc(span),
            origin: shader.origin(span),
            stage: stage(entry.stage),
            workgroup_size,
            inputs,
            outputs,
            uses,
            fragment,
        }
    }
}
