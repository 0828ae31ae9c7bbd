//! The limits of a device that a shader draws on.

use serde::Serialize;

macro_rules! limits {
    ($($name:ident, $field:ident, $default:expr, $warned_above:expr, $unit:literal;)*) => {
        /// A limit of a device. Its key in JSON is its field in `wgpu::Limits`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Limit {
            $(#[doc = concat!("`", stringify!($field), "`, in ", $unit, ".")] $name,)*
        }

        impl Limit {
            /// Every limit.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its field in `wgpu::Limits`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($field),)* }
            }

            /// Its value in `wgpu::Limits::default()`.
            pub fn default_value(self) -> u64 {
                match self { $(Self::$name => $default,)* }
            }

            /// What it counts, in words.
            pub(crate) fn unit(self) -> &'static str {
                match self { $(Self::$name => $unit,)* }
            }

            /// WebGPU's default, where a shader that needs more earns a warning.
            pub(crate) fn warned_above(self) -> Option<u64> {
                match self { $(Self::$name => $warned_above,)* }
            }

            /// Its value in `limits`.
            #[cfg(feature = "wgpu")]
            pub fn get(self, limits: &wgpu::Limits) -> u64 {
                match self { $(Self::$name => limits.$field.into(),)* }
            }

            /// Gives it `value` in `limits`, or the most that its field holds.
            #[cfg(feature = "wgpu")]
            pub fn set(self, limits: &mut wgpu::Limits, value: u64) {
                match self { $(Self::$name => limits.$field = value.try_into().unwrap_or(!0),)* }
            }
        }
    };
}

// Its name, its field, wgpu's default, the value past which we warn, and what it counts. There is no warning where
// WebGPU lacks the limit, or where the host's choices decide and the shader only suggests.
limits! {
    BindGroups, max_bind_groups, 4, Some(4), "bind groups";
    BindingsInGroup, max_bindings_per_bind_group, 1000, Some(1000), "bindings in a group";
    UniformBuffers, max_uniform_buffers_per_shader_stage, 12, Some(12), "uniform buffers";
    StorageBuffers, max_storage_buffers_per_shader_stage, 8, Some(8), "storage buffers";
    Buffers, max_buffers_and_acceleration_structures_per_shader_stage, 28, None, "buffers of any kind";
    SampledTextures, max_sampled_textures_per_shader_stage, 16, Some(16), "textures";
    StorageTextures, max_storage_textures_per_shader_stage, 4, Some(4), "storage textures";
    Samplers, max_samplers_per_shader_stage, 16, Some(16), "samplers";
    BindingArrayElements, max_binding_array_elements_per_shader_stage, 0, None, "elements of binding arrays";
    BindingArraySamplers, max_binding_array_sampler_elements_per_shader_stage, 0, None, "samplers in binding arrays";
    DynamicUniformBuffers, max_dynamic_uniform_buffers_per_pipeline_layout, 8, None, "dynamic uniform buffers";
    DynamicStorageBuffers, max_dynamic_storage_buffers_per_pipeline_layout, 4, None, "dynamic storage buffers";
    UniformBufferSize, max_uniform_buffer_binding_size, 64 << 10, Some(64 << 10), "bytes of a uniform buffer";
    StorageBufferSize, max_storage_buffer_binding_size, 128 << 20, Some(128 << 20), "bytes of a storage buffer";
    BufferSize, max_buffer_size, 256 << 20, None, "bytes of a buffer";
    ImmediateSize, max_immediate_size, 0, Some(64), "bytes of immediates";
    VertexBuffers, max_vertex_buffers, 8, None, "vertex buffers";
    VertexStride, max_vertex_buffer_array_stride, 2048, None, "bytes of a vertex";
    VertexAttributes, max_vertex_attributes, 16, Some(16), "locations for vertex attributes";
    InterStageVariables, max_inter_stage_shader_variables, 16, Some(16), "inter-stage variables";
    ColorAttachments, max_color_attachments, 8, Some(8), "colour attachments";
    WorkgroupMemory, max_compute_workgroup_storage_size, 16384, Some(16384), "bytes of workgroup memory";
    WorkgroupInvocations, max_compute_invocations_per_workgroup, 256, Some(256), "invocations in a workgroup";
    WorkgroupX, max_compute_workgroup_size_x, 256, Some(256), "invocations along x";
    WorkgroupY, max_compute_workgroup_size_y, 256, Some(256), "invocations along y";
    WorkgroupZ, max_compute_workgroup_size_z, 64, Some(64), "invocations along z";
    AccelerationStructures, max_acceleration_structures_per_shader_stage, 0, None, "acceleration structures";
    BindingArrayAccelerationStructures, max_binding_array_acceleration_structure_elements_per_shader_stage, 0, None,
        "acceleration structures in binding arrays";
    BlasPrimitives, max_blas_primitive_count, 0, None, "primitives in an acceleration structure";
    BlasGeometries, max_blas_geometry_count, 0, None, "geometries in an acceleration structure";
    TlasInstances, max_tlas_instance_count, 0, None, "instances in an acceleration structure";
    TaskInvocations, max_task_invocations_per_workgroup, 0, None, "invocations in a task workgroup";
    TaskInvocationsAlongAxis, max_task_invocations_per_dimension, 0, None, "task invocations along an axis";
    TaskWorkgroups, max_task_workgroup_total_count, 0, None, "task workgroups";
    TaskWorkgroupsAlongAxis, max_task_workgroups_per_dimension, 0, None, "task workgroups along an axis";
    TaskPayloadSize, max_task_payload_size, 0, None, "bytes of a payload";
    MeshInvocations, max_mesh_invocations_per_workgroup, 0, None, "invocations in a mesh workgroup";
    MeshInvocationsAlongAxis, max_mesh_invocations_per_dimension, 0, None, "mesh invocations along an axis";
    MeshWorkgroups, max_mesh_workgroup_total_count, 0, None, "mesh workgroups";
    MeshWorkgroupsAlongAxis, max_mesh_workgroups_per_dimension, 0, None, "mesh workgroups along an axis";
    MeshVertices, max_mesh_output_vertices, 0, None, "vertices of a mesh";
    MeshPrimitives, max_mesh_output_primitives, 0, None, "primitives of a mesh";
    MeshViews, max_mesh_multiview_view_count, 0, None, "views of a mesh pipeline";
    Views, max_multiview_view_count, 0, None, "views";
}

impl Serialize for Limit {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
