//! Entries, immediates, and the type that makes pipelines from them.

use super::groups::{GroupType, Groups};
use super::names::Names;
use super::overrides::Fields;
use super::reload::Reloading;
use super::{Generator, Part, doc, meshes, number};
use crate::Error;
use crate::emit::Wgsl;
use crate::reflect::{Stage, Topology};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeSet;

/// The names that the generated code declares or relies on, which no struct may take.
const RESERVED: &[&str] = &[
    "Shader",
    "Overrides",
    "Pass",
    "Uses",
    "VertexEntry",
    "FragmentEntry",
    "ComputeEntry",
    "FEATURES",
    "WGSL",
    "WEB_WGSL",
    "Some",
    "None",
    "Option",
    "Vec",
    "FnOnce",
];

impl Generator<'_> {
    pub fn pipelines(&mut self, wgsl: &Wgsl, groups: &Groups) -> Result<TokenStream, Error> {
        let fields = Fields::new(self.part);
        let reflection = &self.part.reflection;
        let indices = (0..reflection.entries.len()).filter(|index| !reflection.is_step(&reflection.entries[*index]));
        let entries = indices.map(|index| self.entry(index, wgsl, &fields)).collect::<Result<Vec<_>, _>>()?;
        let (overrides, immediates, pass) = (self.overrides(wgsl, &fields), self.immediates(), pass_trait());
        let shader = shader_type(self.part, groups, self.reloading(wgsl)?);
        Ok(quote!(#(#entries)* #overrides #immediates #shader #pass))
    }

    fn workgroup_size(&self, index: usize, overrides: &Fields) -> Result<TokenStream, Error> {
        let entry = &self.part.shader.module.entry_points[index];
        let side = |axis: usize| match entry.workgroup_size_overrides.and_then(|sizes| sizes[axis]) {
            Some(size) => overrides.formula(size).map(|value| quote!(#value as u32)),
            None => Some(number(entry.workgroup_size[axis]).into_token_stream()),
        };
        let sides: Vec<_> = (0..3).map(side).collect::<Option<_>>().ok_or_else(|| {
            self.refuse(
                &self.part.reflection.entries[index].origin,
                format!("the bindings cannot compute the workgroup size of `{}`", entry.name),
                "write it with scalars, operators, casts, `min`, `max`, `clamp` and rounding",
            )
        })?;
        Ok(quote!(workgroup_size: |_overrides| [#(#sides),*]))
    }

    fn entry(&mut self, index: usize, wgsl: &Wgsl, overrides: &Fields) -> Result<TokenStream, Error> {
        let reflection = &self.part.reflection;
        let entry = &reflection.entries[index];
        let uses: rustc_hash::FxHashSet<_> = entry.uses.iter().collect();
        let used = reflection.resources.iter().filter(|resource| uses.contains(&resource.name));
        let groups: BTreeSet<_> = used.map(|resource| resource.group).collect();
        let immediate = reflection.immediates.iter().find(|immediate| entry.uses.contains(&immediate.name));
        let (groups, immediate_size) = (
            groups.into_iter().map(number),
            number(immediate.map_or(0, |immediate| immediate.size.next_multiple_of(4))),
        );
        let own = match (entry.stage, entry.mesh) {
            (Stage::Vertex, _) => {
                let buffers = self.vertex_buffers(entry)?;
                quote!(buffers: &[#(Some(#buffers)),*])
            }
            (Stage::Fragment, _) => quote!(),
            (_, None) => self.workgroup_size(index, overrides)?,
            (_, Some(mesh)) => {
                let size = self.workgroup_size(index, overrides)?;
                let topology = match mesh.topology {
                    Topology::Points => quote!(PointList),
                    Topology::Lines => quote!(LineList),
                    Topology::Triangles => quote!(TriangleList),
                };
                quote!(#size, topology: ::wgpu::PrimitiveTopology::#topology)
            }
        };
        let chosen = self.part.has_shared_slots().then(|| {
            let chosen = self.part.chosen_by(entry).into_iter().map(|(group, name)| quote!((#group, #name)));
            quote!(chosen: &[#(#chosen),*])
        });
        let ty = match entry.stage {
            Stage::Vertex => quote!(VertexEntry),
            Stage::Fragment => quote!(FragmentEntry),
            Stage::Compute => quote!(ComputeEntry),
            Stage::Task => quote!(TaskEntry),
            Stage::Mesh => quote!(MeshEntry),
        };
        let (constant, name) = (self.names.shouty(&entry.name), wgsl.name(&entry.name));
        let doc = doc(entry.doc.as_deref(), &format!("The entry `{}`.", entry.name));
        Ok(quote! {
            #doc
            #[allow(dead_code, clippy::all)]
            pub const #constant: #ty = #ty {
                name: #name,
                uses: Uses { groups: &[#(#groups),*], immediate_size: #immediate_size, #chosen },
                #own
            };
        })
    }

    fn immediates(&mut self) -> TokenStream {
        let (mut names, part) = (Names::default(), self.part);
        let setter = |immediate: &crate::reflect::Immediate| {
            let (name, ty) = (names.snake(&format!("set {}", immediate.name)), self.rust_type(&immediate.ty).stored);
            let doc =
                doc(immediate.doc.as_deref(), &format!("Sets the immediate `{}`, after the pipeline.", immediate.name));
            quote!(#doc #[allow(dead_code)] pub fn #name(pass: &mut impl Pass, value: &#ty) {
                let mut words = [0; ::core::mem::size_of::<#ty>().next_multiple_of(4)];
                words[..::core::mem::size_of::<#ty>()].copy_from_slice(::bytemuck::bytes_of(value));
                pass.immediates(&words);
            })
        };
        part.reflection.immediates.iter().map(setter).collect()
    }
}

fn pass_trait() -> TokenStream {
    let passes = [quote!(RenderPass), quote!(ComputePass), quote!(RenderBundleEncoder)];
    quote! {
        /// A render pass, a compute pass or a bundle.
        #[allow(dead_code)]
        pub trait Pass {
            #[doc(hidden)]
            fn bind(&mut self, index: u32, group: &::wgpu::BindGroup, offsets: &[u32]);
            #[doc(hidden)]
            fn immediates(&mut self, bytes: &[u8]);
        }

        #(impl Pass for ::wgpu::#passes<'_> {
            fn bind(&mut self, index: u32, group: &::wgpu::BindGroup, offsets: &[u32]) {
                self.set_bind_group(index, group, offsets);
            }
            fn immediates(&mut self, bytes: &[u8]) { self.set_immediates(0, bytes); }
        })*
    }
}

impl Part<'_> {
    fn has_shared_slots(&self) -> bool {
        self.reflection.resources.iter().any(|resource| self.shares_its_slot(resource))
    }

    fn has_meshes(&self) -> bool {
        self.reflection.entries.iter().any(|entry| matches!(entry.stage, Stage::Task | Stage::Mesh))
    }

    pub fn reserved_names(&self) -> Names {
        let console: &[_] = if self.reflection.console.is_some() { &["CONSOLE"] } else { &[] };
        Names::reserving(&[RESERVED, console, if self.has_meshes() { meshes::RESERVED } else { &[] }].concat())
    }
}

/// The layout of group `index` for the entries with `uses`, if they need one.
fn group_layout(part: &Part, index: u32, groups: &Groups) -> TokenStream {
    let (types, has_choice) = (groups.get(&index).map_or(&[][..], Vec::as_slice), part.choices(index).len() > 1);
    let is_used = quote!(uses.iter().any(|each| each.groups.contains(&#index)));
    match types {
        [] => quote!(None),
        [GroupType { name: only, .. }] if !has_choice => quote!(#is_used.then(|| #only::layout(&self.device))),
        _ => {
            let arms = types
                .iter()
                .map(|GroupType { choice, name, .. }| quote!([#(#choice),*] => Some(#name::layout(&self.device)),));
            quote!({
                let here = uses.iter().flat_map(|each| each.chosen).filter(|(group, _)| *group == #index);
                let mut chosen: Vec<_> = here.map(|(_, name)| *name).collect();
                chosen.sort();
                chosen.dedup();
                match chosen[..] { _ if !#is_used => None, #(#arms)* _ => None }
            })
        }
    }
}

fn shader_type(part: &Part, groups: &Groups, reloading: Reloading) -> TokenStream {
    let Reloading { field: reloader, start: new_reloader, methods: reload } = reloading;
    let label = part.shader.sources.files()[0].path().file_name().unwrap_or_default().to_string_lossy();
    let count = groups.last_key_value().map_or(0, |(last, _)| last + 1);
    let layouts = (0..count).map(|index| group_layout(part, index, groups));
    let chosen = part.has_shared_slots().then(|| {
        quote! {
            /// The resources that it uses in slots which several share, each with its group.
            pub chosen: &'static [(u32, &'static str)],
        }
    });
    let (parameter, overrides) = if part.reflection.overrides.iter().any(|each| each.required) {
        (quote!(overrides: Overrides), quote!(overrides))
    } else {
        (quote!(), quote!(overrides: ::core::default::Default::default()))
    };
    let count = number(count);
    let common = quote! {
        /// Its name in the WGSL.
        pub name: &'static str,
        /// What its pipeline's layout must hold.
        pub uses: Uses,
    };
    let meshes = part.has_meshes().then(|| meshes::items(&common));
    quote! {
        #meshes

        /// What an entry needs of a pipeline layout.
        #[derive(Clone, Copy, Debug, Default)]
        #[allow(dead_code)]
        pub struct Uses {
            /// The indices of the bind groups.
            pub groups: &'static [u32],
            /// The bytes of immediates.
            pub immediate_size: u32,
            #chosen
        }

        /// A vertex entry.
        #[derive(Clone, Copy, Debug)]
        pub struct VertexEntry {
            #common
            /// Its vertex buffers, by slot.
            pub buffers: &'static [Option<::wgpu::VertexBufferLayout<'static>>],
        }

        /// A fragment entry.
        #[derive(Clone, Copy, Debug)]
        pub struct FragmentEntry { #common }

        /// A compute entry.
        #[derive(Clone, Copy, Debug)]
        pub struct ComputeEntry {
            #common
            /// The size of its workgroups, which overrides may set.
            pub workgroup_size: fn(&Overrides) -> [u32; 3],
        }

        /// The shader on a device.
        #[derive(Clone, Debug)]
        pub struct Shader {
            device: ::wgpu::Device,
            /// The module.
            pub module: ::wgpu::ShaderModule,
            /// The values that pipelines made from now on get.
            pub overrides: Overrides,
            #reloader
        }

        #[allow(dead_code, clippy::all)]
        impl Shader {
            /// Creates the module, from the WGSL that suits `device`.
            pub fn new(device: &::wgpu::Device, #parameter) -> Self {
                let source =
                    if device.adapter_info().backend == ::wgpu::Backend::BrowserWebGpu { WEB_WGSL } else { WGSL };
                let module = device.create_shader_module(::wgpu::ShaderModuleDescriptor {
                    label: Some(#label),
                    source: ::wgpu::ShaderSource::Wgsl(source.into()),
                });
                Self { device: device.clone(), module, #new_reloader #overrides }
            }

            #reload

            /// A layout with just the groups that these entries use.
            pub fn pipeline_layout(&self, uses: &[Uses]) -> ::wgpu::PipelineLayout {
                let groups: [Option<::wgpu::BindGroupLayout>; #count] = [#(#layouts),*];
                self.device.create_pipeline_layout(&::wgpu::PipelineLayoutDescriptor {
                    label: Some(#label),
                    bind_group_layouts: &groups.each_ref().map(Option::as_ref),
                    immediate_size: uses.iter().map(|each| each.immediate_size).max().unwrap_or(0),
                })
            }

            /// Creates a pipeline that draws triangle lists. `adjust` sets the rest, such as depth.
            pub fn render_pipeline(
                &self,
                vertex: VertexEntry,
                fragment: Option<FragmentEntry>,
                targets: &[Option<::wgpu::ColorTargetState>],
                adjust: impl FnOnce(&mut ::wgpu::RenderPipelineDescriptor<'_>),
            ) -> ::wgpu::RenderPipeline {
                let layout = self.pipeline_layout(&[vertex.uses, fragment.map(|entry| entry.uses).unwrap_or_default()]);
                let constants = self.overrides.constants();
                let options = || ::wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..::core::default::Default::default()
                };
                let mut descriptor = ::wgpu::RenderPipelineDescriptor {
                    label: Some(vertex.name),
                    layout: Some(&layout),
                    vertex: ::wgpu::VertexState {
                        module: &self.module,
                        entry_point: Some(vertex.name),
                        compilation_options: options(),
                        buffers: vertex.buffers,
                    },
                    fragment: fragment.map(|entry| ::wgpu::FragmentState {
                        module: &self.module,
                        entry_point: Some(entry.name),
                        compilation_options: options(),
                        targets,
                    }),
                    primitive: ::core::default::Default::default(),
                    depth_stencil: None,
                    multisample: ::core::default::Default::default(),
                    multiview_mask: None,
                    cache: None,
                };
                adjust(&mut descriptor);
                self.device.create_render_pipeline(&descriptor)
            }

            /// Creates a compute pipeline.
            pub fn compute_pipeline(&self, entry: ComputeEntry) -> ::wgpu::ComputePipeline {
                self.device.create_compute_pipeline(&::wgpu::ComputePipelineDescriptor {
                    label: Some(entry.name),
                    layout: Some(&self.pipeline_layout(&[entry.uses])),
                    module: &self.module,
                    entry_point: Some(entry.name),
                    compilation_options: ::wgpu::PipelineCompilationOptions {
                        constants: &self.overrides.constants(),
                        ..::core::default::Default::default()
                    },
                    cache: None,
                })
            }

            /// Dispatches enough workgroups of `entry` to cover `invocations`.
            pub fn dispatch(&self, pass: &mut ::wgpu::ComputePass<'_>, entry: ComputeEntry, invocations: [u32; 3]) {
                let [x, y, z] = (entry.workgroup_size)(&self.overrides);
                pass.dispatch_workgroups(
                    invocations[0].div_ceil(x),
                    invocations[1].div_ceil(y),
                    invocations[2].div_ceil(z),
                );
            }
        }
    }
}
