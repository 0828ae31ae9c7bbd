//! Typed bind groups.

use super::names::Names;
use super::{Generator, doc, number};
use crate::Error;
use crate::reflect::{BufferUsage, Resource, ResourceKind, Texel, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::{BTreeMap, BTreeSet};

/// The types for each group.
pub type Groups = BTreeMap<u32, Vec<GroupType>>;

pub struct GroupType {
    /// The resources that it holds in slots which several share.
    pub choice: Vec<String>,
    pub name: Ident,
    /// The type of the bind group that it creates.
    pub bound: Ident,
    pub resources: Vec<Resource>,
}

impl Generator<'_> {
    /// Defines each group and each buffer's type, and gives the name of each group.
    pub fn groups(&mut self) -> Result<Groups, Error> {
        let reflection = &self.part.reflection;
        for resource in reflection.resources.iter().filter(|resource| !reflection.is_console(resource)) {
            if let ResourceKind::Buffer { ty, .. } = &resource.kind {
                self.rust_type(ty);
            }
        }
        self.check_dynamic_offsets()?;
        let (part, mut groups) = (self.part, Groups::new());
        for index in reflection.resources.iter().map(|resource| resource.group).collect::<BTreeSet<_>>() {
            for choice in part.choices(index) {
                let joined = part.group(index, &choice, self.parts);
                if joined.is_empty() {
                    continue;
                }
                let entries: Vec<_> = joined.values().map(|(_, resource)| self.layout_entry(resource)).collect();
                let places: Vec<_> = joined.values().map(|(place, resource)| (place, resource.optional)).collect();
                let key = format!("group {index} {places:?} {}", quote!(#(#entries)*));
                let resources: Vec<_> = joined
                    .values()
                    .map(|(_, resource)| (resource, self.hints.dynamic.contains(&resource.name)))
                    .collect();
                resources.iter().for_each(|(resource, is_dynamic)| self.needs.add_resource(resource, *is_dynamic));
                let choice: Vec<_> = choice.into_iter().map(str::to_owned).collect();
                let suffix: String = choice.iter().map(|name| format!(" {name}")).collect();
                let bound = self.item(format!("bound {key}"), &format!("BindGroup{index}{suffix}"), |name| {
                    define_bound(name, index, &resources)
                });
                let name = self.item(key, &format!("Group{index}{suffix}"), |name| {
                    define_group(name, &bound, index, &resources, &entries)
                });
                let resources = joined.into_values().map(|(_, resource)| resource).collect();
                groups.entry(index).or_default().push(GroupType { choice, name, bound, resources });
            }
        }
        Ok(groups)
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
            ResourceKind::StorageTexture { dimension, format, read, write, atomic } => {
                let access = match (read, write) {
                    _ if atomic => quote!(Atomic),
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
            ResourceKind::ExternalTexture => quote!(ExternalTexture),
            ResourceKind::AccelerationStructure { vertex_return } => {
                quote!(AccelerationStructure { vertex_return: #vertex_return })
            }
        };
        let stages = resource.visibility.iter().map(|stage| format_ident!("{}", stage.name().to_uppercase()));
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

/// The type of the field for `resource`, and the `BindingResource` for the reference `value` to such a field.
fn field_type(resource: &Resource, is_dynamic: bool) -> (TokenStream, TokenStream) {
    let (handle, variant) = match &resource.kind {
        ResourceKind::Buffer { .. } if resource.count.is_some() => (quote!(::wgpu::BufferBinding<'a>), "Buffer"),
        ResourceKind::Buffer { ty, size, .. } => {
            // A dynamic offset moves a window of one value along the slice.
            let (is_open, size) = (matches!(ty, Type::Array { length: None, .. }), number(size.next_multiple_of(4)));
            let size = if is_dynamic && !is_open { quote!(#size) } else { quote!(value.size()) };
            let value = quote!(Buffer(::wgpu::BufferBinding {
                buffer: value.buffer(),
                offset: value.offset(),
                size: ::wgpu::BufferSize::new(#size),
            }));
            return (quote!(::wgpu::BufferSlice<'a>), value);
        }
        ResourceKind::Sampler { .. } => (quote!(&'a ::wgpu::Sampler), "Sampler"),
        ResourceKind::ExternalTexture => (quote!(&'a ::wgpu::ExternalTexture), "ExternalTexture"),
        ResourceKind::AccelerationStructure { .. } => (quote!(&'a ::wgpu::Tlas), "AccelerationStructure"),
        _ => (quote!(&'a ::wgpu::TextureView), "TextureView"),
    };
    let (single, array) = (format_ident!("{variant}"), format_ident!("{variant}Array"));
    let is_slice = resource.is_unsized || variant == "Buffer";
    match resource.count.map(number) {
        Some(_) if is_slice => (quote!(&'a [#handle]), quote!(#array(value))),
        Some(count) => (quote!([#handle; #count]), quote!(#array(value))),
        None => (handle, quote!(#single(value))),
    }
}

/// Whether `device` can have `resource`.
fn fits(resource: &Resource) -> TokenStream {
    let features = resource.features.iter().flat_map(|each| each.wgpu_names()).map(|name| format_ident!("{name}"));
    let limits = resource.opt_in_limits().into_iter().map(|(limit, least)| {
        let (field, least) = (format_ident!("{}", limit.name()), number(least as u32));
        quote!(device.limits().#field >= #least)
    });
    quote!(#(device.features().contains(::wgpu::Features::#features))&&* #(&& #limits)*)
}

fn define_group(
    name: &Ident,
    bound: &Ident,
    index: u32,
    resources: &[(&Resource, bool)],
    layout: &[TokenStream],
) -> TokenStream {
    let (mut names, mut fields, mut entries, mut conditions) = (Names::default(), Vec::new(), Vec::new(), Vec::new());
    for &(resource, is_dynamic) in resources {
        let (field, binding) = (names.snake(&resource.name), number(resource.binding));
        let (ty, value) = field_type(resource, is_dynamic);
        let mut about = format!("Binding {binding}.");
        if let ResourceKind::Buffer { ty, .. } = &resource.kind {
            about += &format!(" It holds a `{ty}`.");
        }
        let doc = doc(resource.doc.as_deref(), &about);
        let entry = quote!(::wgpu::BindGroupEntry { binding: #binding, resource: ::wgpu::BindingResource::#value });
        if resource.optional {
            let fits = fits(resource);
            fields
                .push(quote!(#doc #[doc = ""] #[doc = " A device that can have it needs it."] pub #field: Option<#ty>));
            entries.push(quote!(self.#field.as_ref().filter(|_| #fits).map(|value| #entry)));
            conditions.push(quote!((entry.binding != #binding || #fits)));
        } else {
            fields.push(quote!(#doc pub #field: #ty));
            entries.push(quote!(Some(&self.#field).map(|value| #entry)));
        }
    }
    let held = if conditions.is_empty() {
        quote!(Self::LAYOUT)
    } else {
        quote!(&Self::LAYOUT.iter().copied().filter(|entry| true #(&& #conditions)*).collect::<Vec<_>>())
    };
    let (doc, label) = (doc(None, &format!("The resources of group {index}.")), name.to_string());
    quote! {
        #doc
        #[derive(Clone, Copy, Debug)]
        pub struct #name<'a> { #(#fields),* }

        #[allow(dead_code, clippy::all)]
        impl #name<'_> {
            /// The entries of the group's layout.
            pub const LAYOUT: &'static [::wgpu::BindGroupLayoutEntry] = &[#(#layout),*];

            /// Creates the layout, less each optional resource that `device` cannot have. wgpu keeps one of equal layouts.
            pub fn layout(device: &::wgpu::Device) -> ::wgpu::BindGroupLayout {
                device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor {
                    label: Some(#label),
                    entries: #held,
                })
            }

            /// Creates the bind group.
            pub fn create(&self, device: &::wgpu::Device) -> #bound {
                #bound(device.create_bind_group(&::wgpu::BindGroupDescriptor {
                    label: Some(#label),
                    layout: &Self::layout(device),
                    entries: &[#(#entries),*].into_iter().flatten().collect::<Vec<_>>(),
                }))
            }
        }
    }
}
