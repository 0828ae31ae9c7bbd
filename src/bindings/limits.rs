//! The limits that the generated layouts need. Hints, and groups shared with other shaders, add to the shader's own.

use super::{Generator, doc};
use crate::reflect::{BufferUsage, Limit, Resource, ResourceKind, Stage, count_in_stages};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

/// What has been defined so far needs.
#[derive(Default)]
pub struct Needs {
    least: BTreeMap<Limit, u64>,
    /// The entries of every group's layout.
    resources: Vec<Resource>,
    /// How many buffers have dynamic offsets.
    dynamic: BTreeMap<Limit, u64>,
}

impl Needs {
    pub fn at_least(&mut self, limit: Limit, value: u64) {
        let least = self.least.entry(limit).or_default();
        *least = value.max(*least);
    }

    /// Counts one entry of a group's layout.
    pub fn add_resource(&mut self, resource: &Resource, is_dynamic: bool) {
        if resource.optional {
            return;
        }
        self.resources.push(resource.clone());
        self.at_least(Limit::BindingsInGroup, u64::from(resource.binding) + 1);
        if let ResourceKind::Buffer { size, usage, .. } = resource.kind {
            let (bytes, dynamic) = match usage {
                BufferUsage::Uniform => (Limit::UniformBufferSize, Limit::DynamicUniformBuffers),
                _ => (Limit::StorageBufferSize, Limit::DynamicStorageBuffers),
            };
            self.at_least(bytes, size.next_multiple_of(4).into());
            self.at_least(Limit::BufferSize, size.next_multiple_of(4).into());
            *self.dynamic.entry(dynamic).or_default() += u64::from(is_dynamic);
        }
    }
}

impl Generator<'_> {
    /// Defines `LIMITS`, once all else is defined. So an entry called `limits` keeps that name.
    pub fn limits(&mut self) -> TokenStream {
        let mut needs = std::mem::take(&mut self.needs);
        let vertex_buffers = needs.least.get(&Limit::VertexBuffers).copied().unwrap_or(0);
        let counts = count_in_stages(&needs.resources).into_iter().map(|(key, parts)| {
            let others = if key == (Limit::Buffers, Stage::Vertex) { vertex_buffers } else { 0 };
            (key.0, others + parts.iter().map(|(_, count)| count).sum::<u64>())
        });
        let counts = counts.chain(std::mem::take(&mut needs.dynamic));
        counts.chain(self.part.reflection.limits.clone()).for_each(|(limit, value)| needs.at_least(limit, value));
        let raised = needs.least.into_iter().filter(|(limit, value)| *value > limit.default_value());
        let fields = raised.map(|(limit, value)| {
            // Only the sizes of buffers have wider fields, and no type is that large.
            let (field, value) = (format_ident!("{}", limit.name()), value.try_into().unwrap_or(u32::MAX));
            let value = Literal::u32_unsuffixed(value);
            quote!(#field: #value)
        });
        let (name, doc) = (self.names.shouty("limits"), doc(None, "The limits to ask for when the device is created."));
        quote! {
            #doc
            #[allow(dead_code, clippy::all)]
            pub const #name: ::wgpu::Limits = ::wgpu::Limits { #(#fields,)* ..::wgpu::Limits::defaults() };
        }
    }
}
