//! Typed bind groups.

use super::names::Names;
use super::{Generator, Part, doc, number};
use crate::Error;
use crate::reflect::{BufferUsage, Resource, ResourceKind, Texel, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::{BTreeMap, BTreeSet};

/// The resources of a group by binding, each with the place that declares it.
type Group = BTreeMap<u32, ((u64, usize), Resource)>;

fn group(part: &Part, index: u32) -> Group {
    let resources = part.reflection.resources.iter().filter(|resource| resource.group == index);
    resources.map(|resource| (resource.binding, (part.identity(&resource.origin), resource.clone()))).collect()
}

/// A shader has only those resources of an imported file that it uses. So groups that one file
/// declares are joined into one, visible wherever any shader uses it.
fn join(ours: &mut Group, theirs: Group) {
    let files: BTreeSet<_> = ours.values().chain(theirs.values()).map(|((file, _), _)| file).collect();
    let agree = theirs.iter().all(|(binding, (place, _))| ours.get(binding).is_none_or(|(other, _)| other == place));
    if files.len() > 1 || !agree {
        return;
    }
    for (binding, (place, resource)) in theirs {
        let (_, joined) = ours.entry(binding).or_insert_with(|| (place, resource.clone()));
        joined.stages.extend(resource.stages);
        joined.stages.sort();
        joined.stages.dedup();
        match (&mut joined.kind, resource.kind) {
            (ResourceKind::Texture { sampled, .. }, ResourceKind::Texture { sampled: other, .. }) => *sampled |= other,
            (ResourceKind::Sampler { filtering, .. }, ResourceKind::Sampler { filtering: other, .. }) => {
                *filtering &= other
            }
            _ => {}
        }
    }
}

impl Generator<'_> {
    /// Defines each group and each buffer's type, and gives the name of each group.
    pub fn groups(&mut self) -> Result<BTreeMap<u32, Ident>, Error> {
        let reflection = &self.part.reflection;
        for resource in &reflection.resources {
            if let ResourceKind::Buffer { ty, .. } = &resource.kind {
                self.rust_type(ty);
            }
        }
        self.check_dynamic_offsets()?;
        let indices: BTreeSet<_> = reflection.resources.iter().map(|resource| resource.group).collect();
        let define = |index| {
            let mut joined = group(self.part, index);
            self.parts.iter().for_each(|other| join(&mut joined, group(other, index)));
            let entries: Vec<_> = joined.values().map(|(_, resource)| self.layout_entry(resource)).collect();
            let key = format!(
                "group {index} {:?} {}",
                joined.values().map(|(place, _)| place).collect::<Vec<_>>(),
                quote!(#(#entries)*)
            );
            let resources: Vec<_> =
                joined.values().map(|(_, resource)| (resource, self.hints.dynamic.contains(&resource.name))).collect();
            resources.iter().for_each(|(resource, is_dynamic)| self.needs.add_resource(resource, *is_dynamic));
            let bound = self.item(format!("bound {key}"), &format!("BindGroup{index}"), |name| {
                define_bound(name, index, &resources)
            });
            (
                index,
                self.item(key, &format!("Group{index}"), |name| {
                    define_group(name, &bound, index, &resources, &entries)
                }),
            )
        };
        Ok(indices.into_iter().map(define).collect())
    }

    /// wgpu refuses a dynamic offset in the group of a binding array.
    fn check_dynamic_offsets(&self) -> Result<(), Error> {
        let resources = &self.part.reflection.resources;
        for buffer in resources.iter().filter(|resource| self.hints.dynamic.contains(&resource.name)) {
            if let Some(array) = resources.iter().find(|other| other.group == buffer.group && other.count.is_some()) {
                let message = format!("`{}` cannot be dynamic beside the binding array `{}`", buffer.name, array.name);
                return Err(self.refuse(&buffer.origin, message, "give one of them another group"));
            }
        }
        Ok(())
    }

    fn layout_entry(&self, resource: &Resource) -> TokenStream {
        let (is_dynamic, may_filter) =
            (self.hints.dynamic.contains(&resource.name), !self.hints.unfilterable.contains(&resource.name));
        let variant = |value: &dyn std::fmt::Debug| format_ident!("{}", format!("{value:?}"));
        let ty = match resource.kind {
            ResourceKind::Buffer { usage, size, .. } => {
                let (size, read_only) = (number(size), usage == BufferUsage::Read);
                let ty = if usage == BufferUsage::Uniform {
                    quote!(Uniform)
                } else {
                    quote!(Storage { read_only: #read_only })
                };
                quote!(Buffer {
                    ty: ::wgpu::BufferBindingType::#ty,
                    has_dynamic_offset: #is_dynamic,
                    min_binding_size: ::wgpu::BufferSize::new(#size),
                })
            }
            ResourceKind::Texture { dimension, texel, multisampled, sampled } => {
                let (dimension, filterable) = (variant(&dimension), sampled && may_filter);
                let texel = match texel {
                    Texel::F32 => quote!(Float { filterable: #filterable }),
                    Texel::I32 => quote!(Sint),
                    Texel::U32 => quote!(Uint),
                    Texel::Depth => quote!(Depth),
                };
                quote!(Texture {
                    sample_type: ::wgpu::TextureSampleType::#texel,
                    view_dimension: ::wgpu::TextureViewDimension::#dimension,
                    multisampled: #multisampled,
                })
            }
            ResourceKind::StorageTexture { dimension, format, read, write } => {
                let access = match (read, write) {
                    (true, true) => quote!(ReadWrite),
                    (true, false) => quote!(ReadOnly),
                    (false, _) => quote!(WriteOnly),
                };
                let (dimension, format) = (variant(&dimension), variant(&format));
                quote!(StorageTexture {
                    access: ::wgpu::StorageTextureAccess::#access,
                    format: ::wgpu::TextureFormat::#format,
                    view_dimension: ::wgpu::TextureViewDimension::#dimension,
                })
            }
            ResourceKind::Sampler { comparison, filtering } => {
                let kind = match (comparison, filtering && may_filter) {
                    (true, _) => quote!(Comparison),
                    (false, true) => quote!(Filtering),
                    (false, false) => quote!(NonFiltering),
                };
                quote!(Sampler(::wgpu::SamplerBindingType::#kind))
            }
        };
        let stages = resource.stages.iter().map(|stage| format_ident!("{}", format!("{stage:?}").to_uppercase()));
        let (binding, count) = (number(resource.binding), number(resource.count.unwrap_or(0)));
        quote! {
            ::wgpu::BindGroupLayoutEntry {
                binding: #binding,
                visibility: ::wgpu::ShaderStages::NONE #(.union(::wgpu::ShaderStages::#stages))*,
                ty: ::wgpu::BindingType::#ty,
                count: ::core::num::NonZeroU32::new(#count),
            }
        }
    }
}

fn define_bound(name: &Ident, index: u32, resources: &[(&Resource, bool)]) -> TokenStream {
    let (mut names, index) = (Names::default(), number(index));
    let dynamic = resources.iter().filter(|(_, is_dynamic)| *is_dynamic);
    let offsets: Vec<_> = dynamic.map(|(resource, _)| names.snake(&format!("{} offset", resource.name))).collect();
    quote! {
        /// A bind group that knows its index.
        #[derive(Clone, Debug)]
        pub struct #name(pub ::wgpu::BindGroup);

        #[allow(dead_code, clippy::all)]
        impl #name {
            /// Sets it on a pass or a bundle.
            pub fn set(&self, pass: &mut impl Pass, #(#offsets: u32),*) {
                pass.bind(#index, &self.0, &[#(#offsets),*]);
            }
        }
    }
}

fn define_group(
    name: &Ident,
    bound: &Ident,
    index: u32,
    resources: &[(&Resource, bool)],
    layout: &[TokenStream],
) -> TokenStream {
    let mut names = Names::default();
    let describe = |&(resource, is_dynamic): &(&Resource, bool)| {
        let (field, binding) = (names.snake(&resource.name), number(resource.binding));
        let handle = |ty: &str| match (format_ident!("{ty}"), format_ident!("{ty}Array"), resource.count.map(number)) {
            (ty, array, Some(count)) => (quote!([&'a ::wgpu::#ty; #count]), quote!(#array(&self.#field))),
            (ty, _, None) => (quote!(&'a ::wgpu::#ty), quote!(#ty(self.#field))),
        };
        let (ty, value) = match &resource.kind {
            ResourceKind::Buffer { ty, size, .. } => {
                // A dynamic offset moves a window of one value along the slice.
                let (is_open, size) =
                    (matches!(ty, Type::Array { length: None, .. }), number(size.next_multiple_of(4)));
                let size = if is_dynamic && !is_open { quote!(#size) } else { quote!(self.#field.size()) };
                let value = quote!(Buffer(::wgpu::BufferBinding {
                    buffer: self.#field.buffer(),
                    offset: self.#field.offset(),
                    size: ::wgpu::BufferSize::new(#size),
                }));
                (quote!(::wgpu::BufferSlice<'a>), value)
            }
            ResourceKind::Sampler { .. } => handle("Sampler"),
            _ => handle("TextureView"),
        };
        let mut about = format!("Binding {binding}.");
        if let ResourceKind::Buffer { ty, .. } = &resource.kind {
            about += &format!(" It holds a `{ty}`.");
        }
        let doc = doc(resource.doc.as_deref(), &about);
        (
            quote!(#doc pub #field: #ty),
            quote!(::wgpu::BindGroupEntry { binding: #binding, resource: ::wgpu::BindingResource::#value }),
        )
    };
    let (fields, entries): (Vec<_>, Vec<_>) = resources.iter().map(describe).unzip();
    let (doc, label) = (doc(None, &format!("The resources of group {index}.")), name.to_string());
    quote! {
        #doc
        #[derive(Clone, Copy, Debug)]
        pub struct #name<'a> { #(#fields),* }

        #[allow(dead_code)]
        impl #name<'_> {
            /// The entries of the group's layout.
            pub const LAYOUT: &'static [::wgpu::BindGroupLayoutEntry] = &[#(#layout),*];

            /// Creates the layout. wgpu keeps one of equal layouts.
            pub fn layout(device: &::wgpu::Device) -> ::wgpu::BindGroupLayout {
                device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor {
                    label: Some(#label),
                    entries: Self::LAYOUT,
                })
            }

            /// Creates the bind group.
            pub fn create(&self, device: &::wgpu::Device) -> #bound {
                #bound(device.create_bind_group(&::wgpu::BindGroupDescriptor {
                    label: Some(#label),
                    layout: &Self::layout(device),
                    entries: &[#(#entries),*],
                }))
            }
        }
    }
}
