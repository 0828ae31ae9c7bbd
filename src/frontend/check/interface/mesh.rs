//! What a mesh entry makes. It returns nothing, and fills a workgroup variable.

use super::ports::Port;
use crate::frontend::check::Checker;
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, StructId};
use crate::frontend::tree::MeshOutput;
use crate::frontend::types::{Io, Side, Ty};
use crate::source::Span;
use naga::BuiltIn;

impl<'a> Checker<'a, '_> {
    /// The output in `variable`, with the ports of a vertex and then of a primitive. `named` is where the entry names it.
    pub fn mesh_output(&mut self, variable: GlobalId, named: Span) -> Option<(MeshOutput, Vec<Port<'a>>)> {
        let ty = self.out.globals[variable].ty;
        let mut fields = self.ports(Port::new("".into(), named, ty, Io::default(), Side::MeshOut));
        self.bind_side(fields.iter_mut().collect(), &[]);
        if fields.iter().any(|field| field.io.refused) {
            return None;
        }
        let element = |list| match fields.iter().find(|field| field.io.builtin == Some(list))?.ty {
            Ty::Array(Ty::Struct(id), _) => Some(*id),
            _ => None,
        };
        let (Ty::Struct(whole), Some(vertex), Some(primitive), 4) =
            (ty, element(BuiltIn::Vertices), element(BuiltIn::Primitives), fields.len())
        else {
            self.report_lasting(errors::malformed_mesh_output(named));
            return None;
        };
        let ports = [(vertex, Side::MeshVertex), (primitive, Side::MeshPrimitive)].map(|(id, side)| {
            self.ports(Port::new("".into(), self.out.types.structs[id].span, Ty::Struct(id), Io::default(), side))
        });
        self.check_mesh_structs([whole, vertex, primitive], &ports);
        let interfaces =
            [(whole, fields.iter().map(Port::binding).collect()), (vertex, Vec::new()), (primitive, Vec::new())];
        Some((MeshOutput { variable, interfaces }, ports.concat()))
    }

    fn check_mesh_structs(&mut self, structs: [StructId; 3], [vertex, primitive]: &[Vec<Port<'a>>; 2]) {
        let count = |ports: &[Port], wanted: fn(BuiltIn) -> bool| {
            ports.iter().flat_map(|port| port.io.builtin).filter(|value| wanted(*value)).count()
        };
        let structs = structs.map(|id| &self.out.types.structs[id]);
        let padded =
            structs.iter().flat_map(|declared| &declared.fields).find(|field| field.align.or(field.size).is_some());
        let error = match padded {
            _ if vertex.iter().chain(primitive).any(|port| port.io.refused) => return,
            Some(field) => errors::mesh_field_is_padded(field.span),
            None if count(vertex, |value| matches!(value, BuiltIn::Position { .. })) == 0 => {
                errors::mesh_vertex_without_position(structs[1].span)
            }
            None if count(primitive, |value| {
                matches!(value, BuiltIn::TriangleIndices | BuiltIn::LineIndices | BuiltIn::PointIndex)
            }) != 1 =>
            {
                errors::mesh_primitive_without_indices(structs[2].span)
            }
            None => return,
        };
        self.report_lasting(error);
    }
}
