//! Describes the entry points.

use super::describe::Describer;
use super::formulas::{number, overrides_in};
use super::{EarlyDepthTest, Entry, Extent, Formulas, FragmentCosts, Mesh, Payload, Port, Topology, Type};
use crate::Span;
use crate::passes::fragment::is_per_sample;
use naga::{AddressSpace, ConservativeDepth, Expression, Handle, MeshOutputTopology, ShaderStage, TypeInner};

impl Describer<'_> {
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

    fn extent(&self, entry: &naga::EntryPoint, axis: usize) -> Extent {
        let module = &self.shader.module;
        let Some(size) = entry.workgroup_size_overrides.and_then(|sizes| sizes[axis]) else {
            return Extent::Fixed(entry.workgroup_size[axis]);
        };
        match module.global_expressions[size] {
            Expression::Override(handle) => Extent::Override(module.overrides[handle].name.clone().unwrap_or_default()),
            _ => Extent::Formula {
                overrides: overrides_in(module, size),
                default: Formulas::at_defaults(module).scalar(size).map(|count| number(count) as u32),
            },
        }
    }

    fn payload(&mut self, handle: Handle<naga::GlobalVariable>) -> Payload {
        let variables = &self.shader.module.global_variables;
        Payload {
            name: variables[handle].name.clone().unwrap_or_default(),
            origin: self.shader.origin(variables.get_span(handle).into()),
            ty: self.ty(variables[handle].ty),
            size: self.size(variables[handle].ty),
        }
    }

    pub fn entry(&mut self, index: usize) -> Entry {
        let (shader, module) = (self.shader, &self.shader.module);
        let (entry, (span, result_span)) = (&module.entry_points[index], shader.origins.entries[index]);
        let (function, mut inputs) = (&entry.function, Vec::new());
        for (number, argument) in (0..).zip(&function.arguments) {
            let named = function.expressions.iter().find(|(_, each)| **each == Expression::FunctionArgument(number));
            let span = named.map_or(span, |(handle, _)| function.expressions.get_span(handle).into());
            inputs.extend(self.ports(argument.name.clone(), span, argument.ty, argument.binding.as_ref()));
        }
        let results = function.result.iter().map(|result| (result.ty, result.binding.as_ref()));
        let parts = entry.mesh_info.iter().flat_map(|mesh| [mesh.vertex_output_type, mesh.primitive_output_type]);
        let outputs: Vec<_> = results
            .chain(parts.map(|ty| (ty, None)))
            .flat_map(|(ty, binding)| self.ports(None, result_span, ty, binding))
            .collect();
        let workgroup_size = entry.stage.compute_like().then(|| [0, 1, 2].map(|axis| self.extent(entry, axis)));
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
            stage: entry.stage.into(),
            workgroup_size,
            inputs,
            outputs,
            uses,
            fragment,
            early_depth_test: entry.early_depth_test.map(early_depth_test),
            mesh: entry.mesh_info.as_ref().map(mesh),
            payload: entry.task_payload.map(|handle| self.payload(handle)),
        }
    }
}

fn early_depth_test(test: naga::EarlyDepthTest) -> EarlyDepthTest {
    let naga::EarlyDepthTest::Allow { conservative } = test else { return EarlyDepthTest::Force };
    match conservative {
        ConservativeDepth::GreaterEqual => EarlyDepthTest::GreaterEqual,
        ConservativeDepth::LessEqual => EarlyDepthTest::LessEqual,
        ConservativeDepth::Unchanged => EarlyDepthTest::Unchanged,
    }
}

fn mesh(info: &naga::MeshStageInfo) -> Mesh {
    let topology = match info.topology {
        MeshOutputTopology::Points => Topology::Points,
        MeshOutputTopology::Lines => Topology::Lines,
        MeshOutputTopology::Triangles => Topology::Triangles,
    };
    Mesh { topology, max_vertices: info.max_vertices, max_primitives: info.max_primitives }
}
