//! What the inputs and outputs of vertex, mesh and fragment entries need.

use super::{Limit, Meter, Part, Subject};
use crate::Span;
use naga::{ArraySize, Binding, BuiltIn, EntryPoint, Expression, Handle, Type, TypeInner};

#[derive(Clone, Copy)]
struct Port<'m> {
    span: Span,
    ty: Handle<Type>,
    binding: &'m Binding,
    /// The struct that it is a field of.
    parent: Option<Handle<Type>>,
}

impl Port<'_> {
    fn location(&self) -> Option<u64> {
        if let Binding::Location { location, .. } = *self.binding { Some(location.into()) } else { None }
    }
}

/// The port with the highest location, and how many locations that takes from 0.
fn locations(ports: &[Port]) -> Option<Part> {
    ports.iter().filter_map(|port| Some((port.span, port.location()? + 1))).max_by_key(|(_, count)| *count)
}

impl<'m> Meter<'m> {
    fn ports(&self, span: Span, ty: Handle<Type>, binding: Option<&'m Binding>, ports: &mut Vec<Port<'m>>) {
        match (binding, &self.module.types[ty].inner) {
            (Some(binding), _) => ports.push(Port { span, ty, binding, parent: None }),
            (None, TypeInner::Struct { members, .. }) => {
                let fields = self.shader.origins.structs.get(&ty).map_or(&[][..], |origin| &origin.fields);
                let spans = fields.iter().copied().chain(std::iter::repeat(span));
                let bound = members.iter().filter_map(|member| Some((member.ty, member.binding.as_ref()?)));
                let parent = Some(ty);
                ports.extend(bound.zip(spans).map(|((ty, binding), span)| Port { span, ty, binding, parent }));
            }
            _ => {}
        }
    }

    fn inputs(&self, entry: &'m EntryPoint) -> Vec<Port<'m>> {
        let (expressions, mut ports) = (&entry.function.expressions, Vec::new());
        for (number, argument) in (0..).zip(&entry.function.arguments) {
            let named = expressions.iter().find(|(_, each)| **each == Expression::FunctionArgument(number));
            let span = named.map(|(handle, _)| expressions.get_span(handle).into()).unwrap_or_default();
            self.ports(span, argument.ty, argument.binding.as_ref(), &mut ports);
        }
        ports
    }

    fn outputs(&self, entry: &'m EntryPoint, span: Span) -> Vec<Port<'m>> {
        let mut ports = Vec::new();
        if let Some(result) = &entry.function.result {
            self.ports(span, result.ty, result.binding.as_ref(), &mut ports);
        }
        ports
    }

    /// The buffers of `Entry::vertex_layouts`.
    pub(super) fn vertex_buffers(&self, entry: &'m EntryPoint) -> Vec<Part> {
        let mut attributes = self.inputs(entry);
        attributes.retain(|port| port.location().is_some());
        attributes.chunk_by(|one, next| one.parent == next.parent).map(|run| (run[0].span, 1)).collect()
    }

    pub(super) fn vertex_ports(&mut self, entry: &'m EntryPoint, result: Span) {
        let (subject, outputs) = (Subject::Named(&entry.name), self.outputs(entry, result));
        self.need(Limit::VertexBuffers, subject, &self.vertex_buffers(entry));
        self.need(Limit::VertexAttributes, subject, locations(&self.inputs(entry)).as_slice());
        // Only `clip_distances` is an array, and each four of them take a location.
        let distances = outputs.iter().filter_map(|port| match self.module.types[port.ty].inner {
            TypeInner::Array { size: ArraySize::Constant(count), .. } => {
                Some((port.span, count.get().div_ceil(4).into()))
            }
            _ => None,
        });
        let parts: Vec<_> = locations(&outputs).into_iter().chain(distances).collect();
        self.need(Limit::InterStageVariables, subject, &parts);
    }

    pub(super) fn mesh_ports(&mut self, entry: &'m EntryPoint, mesh: &naga::MeshStageInfo) {
        let (subject, mut outputs) = (Subject::Named(&entry.name), Vec::new());
        let span = self.module.global_variables.get_span(mesh.output_variable).into();
        self.need(Limit::MeshVertices, subject, &[(span, mesh.max_vertices.into())]);
        self.need(Limit::MeshPrimitives, subject, &[(span, mesh.max_primitives.into())]);
        for ty in [mesh.vertex_output_type, mesh.primitive_output_type] {
            self.ports(span, ty, None, &mut outputs);
        }
        self.need(Limit::InterStageVariables, subject, locations(&outputs).as_slice());
    }

    pub(super) fn fragment_ports(&mut self, entry: &'m EntryPoint, result: Span) {
        let (subject, inputs) = (Subject::Named(&entry.name), self.inputs(entry));
        self.need(Limit::ColorAttachments, subject, locations(&self.outputs(entry, result)).as_slice());
        // Built-in values count too, but may lie in the gaps between locations.
        let counted = inputs.iter().filter(|port| !matches!(port.binding, Binding::BuiltIn(BuiltIn::Position { .. })));
        let width = |port: &Port| if let Binding::BuiltIn(BuiltIn::Barycentric { .. }) = port.binding { 3 } else { 1 };
        let counted: Vec<Part> = counted.map(|port| (port.span, width(port))).collect();
        match locations(&inputs).filter(|(_, count)| *count >= counted.iter().map(|(_, width)| width).sum::<u64>()) {
            Some(highest) => self.need(Limit::InterStageVariables, subject, &[highest]),
            None => self.need(Limit::InterStageVariables, subject, &counted),
        }
    }
}
