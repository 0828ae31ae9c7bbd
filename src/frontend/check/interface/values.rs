//! The table of built-in values.

use crate::frontend::types::Side::{self, *};
use crate::frontend::types::{BOOL, F32, Length, Scalar, Ty, U32};
use naga::BuiltIn;

pub struct BuiltinValue {
    pub name: &'static str,
    pub value: BuiltIn,
    pub ty: Ty<'static>,
    pub sides: &'static [Side],
}

const fn value(name: &'static str, value: BuiltIn, ty: Ty<'static>, sides: &'static [Side]) -> BuiltinValue {
    BuiltinValue { name, value, ty, sides }
}

const VEC3: Ty = Ty::Vector(3, Scalar::F32);
pub const VEC3U: Ty = Ty::Vector(3, Scalar::U32);
/// Stands for an array whose type the author writes.
const LIST: Ty = Ty::Array(&F32, Length::Runtime);
const WORKGROUPS: &[Side] = &[ComputeIn, TaskIn, MeshIn];
const SUBGROUPS: &[Side] = &[ComputeIn, FragmentIn, TaskIn, MeshIn];

#[rustfmt::skip]
pub const BUILTIN_VALUES: &[BuiltinValue] = &[
    value("vertex_index", BuiltIn::VertexIndex, U32, &[VertexIn]),
    value("instance_index", BuiltIn::InstanceIndex, U32, &[VertexIn]),
    value("draw_index", BuiltIn::DrawIndex, U32, &[VertexIn, TaskIn, MeshIn]),
    value("view_index", BuiltIn::ViewIndex, U32, &[VertexIn, FragmentIn, TaskIn, MeshIn]),
    value("position", BuiltIn::Position { invariant: false }, Ty::Vector(4, Scalar::F32), &[VertexOut, FragmentIn, MeshVertex]),
    value("clip_distances", BuiltIn::ClipDistances, LIST, &[VertexOut, MeshVertex]),
    value("front_facing", BuiltIn::FrontFacing, BOOL, &[FragmentIn]),
    value("primitive_index", BuiltIn::PrimitiveIndex, U32, &[FragmentIn, MeshPrimitive]),
    value("barycentric", BuiltIn::Barycentric { perspective: true }, VEC3, &[FragmentIn]),
    value("barycentric_no_perspective", BuiltIn::Barycentric { perspective: false }, VEC3, &[FragmentIn]),
    value("sample_index", BuiltIn::SampleIndex, U32, &[FragmentIn]),
    value("sample_mask", BuiltIn::SampleMask, U32, &[FragmentIn, FragmentOut]),
    value("frag_depth", BuiltIn::FragDepth, F32, &[FragmentOut]),
    value("global_invocation_id", BuiltIn::GlobalInvocationId, VEC3U, WORKGROUPS),
    value("local_invocation_id", BuiltIn::LocalInvocationId, VEC3U, WORKGROUPS),
    value("local_invocation_index", BuiltIn::LocalInvocationIndex, U32, WORKGROUPS),
    value("workgroup_id", BuiltIn::WorkGroupId, VEC3U, WORKGROUPS),
    value("num_workgroups", BuiltIn::NumWorkGroups, VEC3U, WORKGROUPS),
    value("subgroup_id", BuiltIn::SubgroupId, U32, WORKGROUPS),
    value("num_subgroups", BuiltIn::NumSubgroups, U32, WORKGROUPS),
    value("subgroup_invocation_id", BuiltIn::SubgroupInvocationId, U32, SUBGROUPS),
    value("subgroup_size", BuiltIn::SubgroupSize, U32, SUBGROUPS),
    value("mesh_task_size", BuiltIn::MeshTaskSize, VEC3U, &[TaskOut]),
    value("vertices", BuiltIn::Vertices, LIST, &[MeshOut]),
    value("primitives", BuiltIn::Primitives, LIST, &[MeshOut]),
    value("vertex_count", BuiltIn::VertexCount, U32, &[MeshOut]),
    value("primitive_count", BuiltIn::PrimitiveCount, U32, &[MeshOut]),
    value("triangle_indices", BuiltIn::TriangleIndices, VEC3U, &[MeshPrimitive]),
    value("line_indices", BuiltIn::LineIndices, Ty::Vector(2, Scalar::U32), &[MeshPrimitive]),
    value("point_index", BuiltIn::PointIndex, U32, &[MeshPrimitive]),
    value("cull_primitive", BuiltIn::CullPrimitive, BOOL, &[MeshPrimitive]),
];
