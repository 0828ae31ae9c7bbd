//! The limits that the generated layouts need. Hints, and groups shared with other shaders, add to the shader's own.

use super::{Generator, doc};
use crate::reflect::{BufferUsage, Class, Limit, Resource, ResourceKind, Stage};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

/// What has been defined so far needs.
#[derive(Default)]
pub struct Needs {
    least: BTreeMap<Limit, u64>,
    /// Sums over the groups, in one stage or in the whole layout.
    counts: BTreeMap<(Limit, Option<Stage>), u64>,
}

impl Needs {
    pub fn at_least(&mut self, limit: Limit, value: u64) {
        let least = self.least.entry(limit).or_default();
        *least = value.max(*least);
    }

    /// Counts one entry of a group's layout.
    pub fn add_resource(&mut self, resource: &Resource, is_dynamic: bool) {
        let class = match resource.kind {
            ResourceKind::Buffer { usage: BufferUsage::Uniform, .. } => Class::UniformBuffer,
            ResourceKind::Buffer { .. } => Class::StorageBuffer,
            ResourceKind::Texture { .. } => Class::Texture,
            ResourceKind::StorageTexture { .. } => Class::StorageTexture,
            ResourceKind::Sampler { .. } => Class::Sampler,
        };
        for limit in class.limits(resource.count.is_some()) {
            for stage in &resource.stages {
                *self.counts.entry((*limit, Some(*stage))).or_default() += u64::from(resource.count.unwrap_or(1));
            }
        }
        self.at_least(Limit::BindingsInGroup, u64::from(resource.binding) + 1);
        if let ResourceKind::Buffer { size, .. } = resource.kind {
            let (bytes, dynamic) = match class {
                Class::UniformBuffer => (Limit::UniformBufferSize, Limit::DynamicUniformBuffers),
                _ => (Limit::StorageBufferSize, Limit::DynamicStorageBuffers),
            };
            self.at_least(bytes, size.next_multiple_of(4).into());
            self.at_least(Limit::BufferSize, size.next_multiple_of(4).into());
            *self.counts.entry((dynamic, None)).or_default() += u64::from(is_dynamic);
        }
    }
}

impl Generator<'_> {
    /// Defines `LIMITS`, once all else is defined. So an entry called `limits` keeps that name.
    pub fn limits(&mut self) -> TokenStream {
        let mut needs = std::mem::take(&mut self.needs);
        let vertex_buffers = needs.least.get(&Limit::VertexBuffers).copied().unwrap_or(0);
        *needs.counts.entry((Limit::Buffers, Some(Stage::Vertex))).or_default() += vertex_buffers;
        let counts = std::mem::take(&mut needs.counts).into_iter().map(|((limit, _), count)| (limit, count));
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
