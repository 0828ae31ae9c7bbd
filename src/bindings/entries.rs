//! Entries, overrides, immediates, and the type that makes pipelines from them.

use super::names::Names;
use super::{Generator, doc, number, structs};
use crate::Error;
use crate::emit::Wgsl;
use crate::reflect::{Entry, Extent, Scalar, Stage};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// The names that the generated code declares or relies on, which no struct may take.
pub const RESERVED: &[&str] = &[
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
    pub fn pipelines(&mut self, wgsl: &Wgsl, groups: &BTreeMap<u32, Ident>) -> Result<TokenStream, Error> {
        let reflection = &self.part.reflection;
        let mut names = Names::default();
        let fields: BTreeMap<_, _> =
            reflection.overrides.iter().map(|each| (each.name.as_str(), names.snake(&each.name))).collect();
        let entries =
            reflection.entries.iter().map(|entry| self.entry(entry, wgsl, &fields)).collect::<Result<Vec<_>, _>>()?;
        let (overrides, immediates, pass) = (self.overrides(wgsl, &fields), self.immediates(), pass_trait());
        let shader = shader_type(
            groups,
            &self.part.shader.sources.files()[0].path().file_name().unwrap_or_default().to_string_lossy(),
        );
        Ok(quote!(#(#entries)* #overrides #immediates #shader #pass))
    }

    fn entry(&mut self, entry: &Entry, wgsl: &Wgsl, overrides: &BTreeMap<&str, Ident>) -> Result<TokenStream, Error> {
        let reflection = &self.part.reflection;
        let groups: BTreeSet<_> = entry.uses.iter().filter_map(|name| Some(reflection.resource(name)?.group)).collect();
        let immediate = reflection.immediates.iter().find(|immediate| entry.uses.contains(&immediate.name));
        let (groups, immediate_size) = (
            groups.into_iter().map(number),
            number(immediate.map_or(0, |immediate| immediate.size.next_multiple_of(4))),
        );
        let own = match (entry.stage, &entry.workgroup_size) {
            (Stage::Vertex, _) => {
                let buffers = self.vertex_buffers(entry)?;
                quote!(buffers: &[#(Some(#buffers)),*])
            }
            (_, Some(sides)) => {
                let side = |side: &Extent| match side {
                    Extent::Fixed(count) => quote::ToTokens::into_token_stream(number(*count)),
                    Extent::Override(name) => {
                        let field = &overrides[name.as_str()];
                        quote!(_overrides.#field as u32)
                    }
                };
                let sides = sides.iter().map(side);
                quote!(workgroup_size: |_overrides| [#(#sides),*])
            }
            _ => quote!(),
        };
        let ty = match entry.stage {
            Stage::Vertex => quote!(VertexEntry),
            Stage::Fragment => quote!(FragmentEntry),
            Stage::Compute => quote!(ComputeEntry),
        };
        let (constant, name) = (self.names.shouty(&entry.name), wgsl.name(&entry.name));
        let doc = doc(entry.doc.as_deref(), &format!("The entry `{}`.", entry.name));
        Ok(quote! {
            #doc
            #[allow(dead_code, clippy::all)]
            pub const #constant: #ty = #ty {
                name: #name,
                uses: Uses { groups: &[#(#groups),*], immediate_size: #immediate_size },
                #own
            };
        })
    }

    fn overrides(&self, wgsl: &Wgsl, names: &BTreeMap<&str, Ident>) -> TokenStream {
        let overrides = &self.part.reflection.overrides;
        let fields: Vec<_> = overrides.iter().map(|each| &names[each.name.as_str()]).collect();
        let docs = overrides.iter().map(|each| doc(each.doc.as_deref(), &format!("The override `{}`.", each.name)));
        let types = overrides
            .iter()
            .map(|each| structs::scalar(if each.scalar == Scalar::F16 { Scalar::F32 } else { each.scalar }));
        let defaults = overrides.iter().map(|each| {
            let literal = match each.scalar {
                Scalar::Bool => return quote::ToTokens::into_token_stream(each.default != 0.),
                Scalar::I32 | Scalar::U32 => Literal::i64_unsuffixed(each.default as i64),
                Scalar::F32 | Scalar::F16 => Literal::f32_unsuffixed(each.default as f32),
            };
            quote!(#literal)
        });
        let (keys, count) = (overrides.iter().map(|each| wgsl.name(&each.name)), number(overrides.len() as u32));
        quote! {
            /// The values that pipelines are made with.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Overrides { #(#docs pub #fields: #types),* }

            #[allow(clippy::all)]
            impl ::core::default::Default for Overrides {
                fn default() -> Self { Self { #(#fields: #defaults),* } }
            }

            impl Overrides {
                /// As `wgpu::PipelineCompilationOptions` takes them.
                pub fn constants(&self) -> [(&'static str, f64); #count] { [#((#keys, f64::from(self.#fields))),*] }
            }
        }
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

fn shader_type(groups: &BTreeMap<u32, Ident>, label: &str) -> TokenStream {
    let count = groups.last_key_value().map_or(0, |(last, _)| last + 1);
    let layouts = (0..count).map(|index| match (number(index), groups.get(&index)) {
        (index, Some(group)) => {
            quote!(uses.iter().any(|each| each.groups.contains(&#index)).then(|| #group::layout(&self.device)))
        }
        (_, None) => quote!(None),
    });
    let count = number(count);
    let common = quote! {
        /// Its name in the WGSL.
        pub name: &'static str,
        /// What its pipeline's layout must hold.
        pub uses: Uses,
    };
    quote! {
        /// What an entry needs of a pipeline layout.
        #[derive(Clone, Copy, Debug, Default)]
        #[allow(dead_code)]
        pub struct Uses {
            /// The indices of the bind groups.
            pub groups: &'static [u32],
            /// The bytes of immediates.
            pub immediate_size: u32,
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
        }

        #[allow(dead_code, clippy::all)]
        impl Shader {
            /// Creates the module, from the WGSL that suits `device`.
            pub fn new(device: &::wgpu::Device) -> Self {
                let source =
                    if device.adapter_info().backend == ::wgpu::Backend::BrowserWebGpu { WEB_WGSL } else { WGSL };
                let module = device.create_shader_module(::wgpu::ShaderModuleDescriptor {
                    label: Some(#label),
                    source: ::wgpu::ShaderSource::Wgsl(source.into()),
                });
                Self { device: device.clone(), module, overrides: ::core::default::Default::default() }
            }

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
