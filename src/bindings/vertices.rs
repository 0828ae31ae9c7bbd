//! Vertex structs and their buffer layouts.

use super::structs::{self, Member, RustType};
use super::{Generator, doc, number};
use crate::Error;
use crate::reflect::{Entry, Port, Reflection, Scalar, Type};
use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// How hints name an attribute's buffer, and the attribute itself.
pub fn spellings(reflection: &Reflection, port: &Port) -> (String, String) {
    let name = port.name.clone().unwrap_or_default();
    match port.parent.map(|parent| &reflection.structs[parent].name) {
        Some(parent) => (parent.clone(), format!("{parent}.{name}")),
        None => (name.clone(), name),
    }
}

/// A vertex format, from its WebGPU name: wgpu's variant, its Rust type, and what a shader reads.
fn format(name: &str) -> Option<(Ident, RustType, Scalar)> {
    let special = match name {
        "unorm10_10_10_2" => Some(("Unorm10_10_10_2", RustType::new(quote!(u32), 4))),
        "unorm8x4_bgra" => Some(("Unorm8x4Bgra", RustType::new(quote!([u8; 4]), 4))),
        _ => None,
    };
    if let Some((variant, ty)) = special {
        return Some((format_ident!("{variant}"), ty, Scalar::F32));
    }
    let (lane, count) = name.split_once('x').unwrap_or((name, "1"));
    let (kind, bits) = lane.split_at(lane.find(char::is_numeric)?);
    let (letter, read) = match (kind, bits) {
        ("uint", "8" | "16" | "32") => ('u', Scalar::U32),
        ("sint", "8" | "16" | "32") => ('i', Scalar::I32),
        ("unorm", "8" | "16") => ('u', Scalar::F32),
        ("snorm", "8" | "16") => ('i', Scalar::F32),
        ("float", "16" | "32") => ('f', Scalar::F32),
        _ => return None,
    };
    let exists = !name.contains('x') || matches!((count, bits), ("2" | "4", _) | ("3", "32"));
    let primitive = format_ident!("{letter}{bits}");
    let scalar = if primitive == "f16" { structs::scalar(Scalar::F16) } else { quote!(#primitive) };
    let ty = RustType::lanes(scalar, bits.parse::<u32>().ok()? / 8, count.parse().ok().filter(|_| exists)?);
    Some((format_ident!("{}{}", kind.to_upper_camel_case(), &name[kind.len()..]), ty, read))
}

/// The format that holds a type whole.
fn whole(ty: &Type) -> String {
    let (lane, count) = match ty.components().unwrap_or((Scalar::F32, 1)) {
        (Scalar::F16, 3) => ("float16", 4),
        (Scalar::F16, count) => ("float16", count),
        (Scalar::I32, count) => ("sint32", count),
        (Scalar::U32, count) => ("uint32", count),
        (_, count) => ("float32", count),
    };
    if count == 1 { lane.to_owned() } else { format!("{lane}x{count}") }
}

impl Generator<'_> {
    /// A layout for each struct that has attributes, and for each run of parameters that step alike.
    pub fn vertex_buffers(&mut self, entry: &Entry) -> Result<Vec<TokenStream>, Error> {
        let is_instance = |port: &Port| self.hints.instance.contains(&spellings(&self.part.reflection, port).0);
        let attributes: Vec<_> = entry
            .inputs
            .iter()
            .filter(|port| port.location().is_some())
            .map(|port| (port, is_instance(port)))
            .collect();
        let runs = attributes.chunk_by(|(one, a), (next, b)| (one.parent, a) == (next.parent, b));
        runs.map(|run| self.vertex_buffer(entry, &run.iter().map(|(port, _)| *port).collect::<Vec<_>>(), run[0].1))
            .collect()
    }

    fn vertex_buffer(&mut self, entry: &Entry, ports: &[&Port], is_instance: bool) -> Result<TokenStream, Error> {
        let (reflection, step) =
            (&self.part.reflection, format_ident!("{}", if is_instance { "Instance" } else { "Vertex" }));
        let parent = ports[0].parent.map(|index| (index, &reflection.structs[index]));
        let (mut members, mut formats, mut stride, mut is_packed) = (Vec::new(), Vec::new(), 0, false);
        for port in ports {
            let (path, own) = (spellings(reflection, port).1, whole(&port.ty));
            let hinted = self
                .hints
                .format
                .iter()
                .find(|(name, _)| *name == path)
                .map(|(_, name)| name.to_lowercase().replace('-', "_"));
            let name = hinted.as_ref().unwrap_or(&own);
            let Some((variant, ty, _)) =
                format(name).filter(|(.., read)| format(&own).is_some_and(|(.., own)| own == *read))
            else {
                return Err(self.refuse(
                    &port.origin,
                    format!("`{name}` is no vertex format that gives a `{}`", port.ty),
                    "name one as WebGPU does, such as `unorm8x4` for floats or `uint16x2` for unsigned integers",
                ));
            };
            let name = port.name.clone().unwrap_or_default();
            let comment =
                parent.and_then(|(_, parent)| parent.fields.iter().find(|field| field.name == name)?.doc.as_deref());
            is_packed |= hinted.is_some();
            formats.push(variant);
            let offset = stride;
            stride += ty.size.next_multiple_of(4);
            members.push(Member { name, doc: doc(comment, &format!("A `{}`.", port.ty)), offset, ty });
        }
        let mut offsets: Vec<_> = members.iter().map(|member| member.offset).collect();
        match parent
            .filter(|(index, parent)| !is_packed && parent.fields.len() == ports.len() && self.is_in_buffer(*index))
        {
            // A compute entry writes what the vertex entry reads, so both get the buffer's layout.
            Some((index, parent)) => {
                (offsets, stride) =
                    (parent.fields.iter().map(|field| field.offset).collect(), self.buffer_struct(index).size)
            }
            None => {
                let name = parent.map_or(format!("{} {step}", entry.name), |(_, parent)| parent.name.clone());
                let key = format!(
                    "vertex {:?} {formats:?}",
                    self.part.identity(parent.map_or(&ports[0].origin, |(_, parent)| &parent.origin))
                );
                self.structure(
                    &key,
                    &name,
                    doc(parent.and_then(|(_, parent)| parent.doc.as_deref()), "One element of a vertex buffer."),
                    &members,
                    stride,
                );
            }
        }
        let (stride, offsets, locations) = (
            number(stride),
            offsets.into_iter().map(number),
            ports.iter().flat_map(|port| port.location()).map(number),
        );
        Ok(quote! {
            ::wgpu::VertexBufferLayout {
                array_stride: #stride,
                step_mode: ::wgpu::VertexStepMode::#step,
                attributes: &[#(::wgpu::VertexAttribute { format: ::wgpu::VertexFormat::#formats, offset: #offsets, shader_location: #locations }),*],
            }
        })
    }

    fn is_in_buffer(&self, wanted: usize) -> bool {
        let reflection = &self.part.reflection;
        let mut open: Vec<_> = reflection
            .resources
            .iter()
            .filter_map(|resource| {
                if let crate::reflect::ResourceKind::Buffer { ty, .. } = &resource.kind { Some(ty) } else { None }
            })
            .collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(ty) = open.pop() {
            match ty {
                Type::Array { element, .. } => open.push(element),
                Type::Struct { index, .. } if seen.insert(*index) => {
                    open.extend(reflection.structs[*index].fields.iter().map(|field| &field.ty))
                }
                _ => {}
            }
        }
        seen.contains(&wanted)
    }
}
