//! The types and the pipelines of task and mesh entries, for a shader that has some.

use proc_macro2::TokenStream;
use quote::quote;

/// What it declares.
pub const RESERVED: &[&str] = &["TaskEntry", "MeshEntry"];

/// `common` is the fields that every entry has.
pub fn items(common: &TokenStream) -> TokenStream {
    quote! {
        /// A task entry.
        #[derive(Clone, Copy, Debug)]
        #[allow(dead_code)]
        pub struct TaskEntry {
            #common
            /// The size of its workgroups, which overrides may set.
            pub workgroup_size: fn(&Overrides) -> [u32; 3],
        }

        /// A mesh entry.
        #[derive(Clone, Copy, Debug)]
        #[allow(dead_code)]
        pub struct MeshEntry {
            #common
            /// The size of its workgroups, which overrides may set.
            pub workgroup_size: fn(&Overrides) -> [u32; 3],
            /// What its primitives are.
            pub topology: ::wgpu::PrimitiveTopology,
        }

        #[allow(dead_code, clippy::all)]
        impl Shader {
            /// Creates a pipeline with the topology of `mesh`. `adjust` sets the rest, such as depth.
            pub fn mesh_pipeline(
                &self,
                task: Option<TaskEntry>,
                mesh: MeshEntry,
                fragment: Option<FragmentEntry>,
                targets: &[Option<::wgpu::ColorTargetState>],
                adjust: impl FnOnce(&mut ::wgpu::MeshPipelineDescriptor<'_>),
            ) -> ::wgpu::RenderPipeline {
                let layout = self.pipeline_layout(&[
                    task.map(|entry| entry.uses).unwrap_or_default(),
                    mesh.uses,
                    fragment.map(|entry| entry.uses).unwrap_or_default(),
                ]);
                let constants = self.overrides.constants();
                let options = || ::wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..::core::default::Default::default()
                };
                let mut descriptor = ::wgpu::MeshPipelineDescriptor {
                    label: Some(mesh.name),
                    layout: Some(&layout),
                    task: task.map(|entry| ::wgpu::TaskState {
                        module: &self.module,
                        entry_point: Some(entry.name),
                        compilation_options: options(),
                    }),
                    mesh: ::wgpu::MeshState {
                        module: &self.module,
                        entry_point: Some(mesh.name),
                        compilation_options: options(),
                    },
                    fragment: fragment.map(|entry| ::wgpu::FragmentState {
                        module: &self.module,
                        entry_point: Some(entry.name),
                        compilation_options: options(),
                        targets,
                    }),
                    primitive: ::wgpu::PrimitiveState { topology: mesh.topology, ..::core::default::Default::default() },
                    depth_stencil: None,
                    multisample: ::core::default::Default::default(),
                    multiview: None,
                    cache: None,
                };
                adjust(&mut descriptor);
                self.device.create_mesh_pipeline(&descriptor)
            }
        }
    }
}
