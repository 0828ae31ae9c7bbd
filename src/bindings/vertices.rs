//! Vertex structs and their buffer layouts.

use super::structs::{self, Member, RustType};
use super::values::{Start, list, literal};
use super::{Generator, doc, number};
use crate::Error;
use crate::frontend::constant::Const;
use crate::reflect::{Entry, Limit, Port, Reflection, Scalar, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// How hints name an attribute's buffer, and the attribute itself.
pub fn spellings(reflection: &Reflection, port: &Port) -> (String, String) {
    let name = port.name.clone().unwrap_or_default();
    match port.parent.map(|parent| &reflection.structs[parent].name) {
        Some(parent) => (parent.clone(), format!("{parent}.{name}")),
        None => (name.clone(), name),
    }
}

/// A vertex format.
struct Format {
    /// Its name in wgpu.
    variant: Ident,
    ty: RustType,
    /// What a shader reads from it.
    read: Scalar,
    packing: Packing,
}

/// How a value becomes the bits of a vertex format.
#[derive(Clone, Copy)]
enum Packing {
    /// The bits of each component, and how many there are.
    Lanes(Encoding, u32, u32),
    Bgra,
    TenBits,
}

impl Packing {
    /// The expression that a shader reads back as `value`, or as near to it as the format allows.
    fn pack(self, value: &Const) -> TokenStream {
        let lanes = value.numbers();
        let lane = |index: usize| lanes.get(index).copied().unwrap_or_default();
        let unorm = |index: usize, bits: u32| (lane(index).clamp(0., 1.) * (f64::from(bits).exp2() - 1.)).round();
        let (scalar, numbers): (_, Vec<_>) = match self {
            Self::TenBits => {
                let fields = [(0, 10), (1, 10), (2, 10), (3, 2)].into_iter();
                (Scalar::U32, vec![fields.map(|(index, bits)| unorm(index, bits) * 1024f64.powi(index as i32)).sum()])
            }
            Self::Bgra => (Scalar::U32, [2, 1, 0, 3].map(|index| unorm(index, 8)).into()),
            Self::Lanes(encoding, bits, count) => {
                let half = f64::from(bits - 1).exp2();
                let number = |index| match encoding {
                    Encoding::Uint => lane(index).clamp(0., 2. * half - 1.),
                    Encoding::Sint => lane(index).clamp(-half, half - 1.),
                    Encoding::Unorm => unorm(index, bits),
                    Encoding::Snorm => (lane(index).clamp(-1., 1.) * (half - 1.)).round(),
                    Encoding::Float => lane(index),
                };
                let scalar = match (encoding, bits) {
                    (Encoding::Float, 16) => Scalar::F16,
                    (Encoding::Float, 32) => Scalar::F32,
                    (Encoding::Float, _) => Scalar::F64,
                    _ => Scalar::I64,
                };
                (scalar, (0..count as usize).map(number).collect())
            }
        };
        match numbers[..] {
            [only] => literal(scalar, &Const::Number(only)),
            _ => {
                let whole = Const::List(numbers.iter().copied().map(Const::Number).collect());
                list(&whole, numbers.len(), |lane| literal(scalar, lane))
            }
        }
    }
}

/// How the components of a vertex format are stored.
#[derive(Clone, Copy, Debug)]
enum Encoding {
    Uint,
    Sint,
    Unorm,
    Snorm,
    Float,
}

impl Format {
    fn new(encoding: Encoding, bits: u32, count: u32) -> Self {
        let (letter, read) = match encoding {
            Encoding::Uint => ('u', Scalar::U32),
            Encoding::Sint => ('i', Scalar::I32),
            Encoding::Unorm => ('u', Scalar::F32),
            Encoding::Snorm => ('i', Scalar::F32),
            Encoding::Float => ('f', Scalar::F32),
        };
        let scalar = match (encoding, bits) {
            (Encoding::Float, 16) => structs::scalar(Scalar::F16),
            _ => format_ident!("{letter}{bits}").into_token_stream(),
        };
        let single = format_ident!("{}{bits}", format!("{encoding:?}"));
        let variant = if count == 1 { single } else { format_ident!("{single}x{count}") };
        Self {
            variant,
            ty: RustType::lanes(scalar, bits / 8, count),
            read,
            packing: Packing::Lanes(encoding, bits, count),
        }
    }

    /// The format that holds a type whole.
    fn whole(ty: &Type) -> Self {
        match ty.components().unwrap_or((Scalar::F32, 1)) {
            (read @ Scalar::F64, _) => {
                let packing = Packing::Lanes(Encoding::Float, 64, 1);
                Self { ty: RustType::new(structs::scalar(read), 8), read, packing, ..Self::new(Encoding::Uint, 32, 2) }
            }
            (Scalar::F16, 3) => Self::new(Encoding::Float, 16, 4),
            (Scalar::F16, count) => Self::new(Encoding::Float, 16, count),
            (Scalar::I16, count) => Self::new(Encoding::Sint, 16, count.next_power_of_two()),
            (Scalar::U16, count) => Self::new(Encoding::Uint, 16, count.next_power_of_two()),
            (Scalar::I32, count) => Self::new(Encoding::Sint, 32, count),
            (Scalar::U32, count) => Self::new(Encoding::Uint, 32, count),
            (_, count) => Self::new(Encoding::Float, 32, count),
        }
    }

    /// The format that a hint names, in WebGPU's words.
    fn parse(name: &str) -> Option<Self> {
        let packed =
            |variant, ty, packing| Some(Self { variant, ty: RustType::new(ty, 4), read: Scalar::F32, packing });
        match name {
            "unorm10_10_10_2" => return packed(format_ident!("Unorm10_10_10_2"), quote!(u32), Packing::TenBits),
            "unorm8x4_bgra" => return packed(format_ident!("Unorm8x4Bgra"), quote!([u8; 4]), Packing::Bgra),
            _ => {}
        }
        let (component, count) = name.split_at(name.find('x').unwrap_or(name.len()));
        let (encoding, bits) = component.split_at(component.find(char::is_numeric)?);
        let encoding = match (encoding, bits) {
            ("uint", "8" | "16" | "32") => Encoding::Uint,
            ("sint", "8" | "16" | "32") => Encoding::Sint,
            ("unorm", "8" | "16") => Encoding::Unorm,
            ("snorm", "8" | "16") => Encoding::Snorm,
            ("float", "16" | "32") => Encoding::Float,
            _ => return None,
        };
        let count = match (count, bits) {
            ("", _) => 1,
            ("x2", _) => 2,
            ("x3", "32") => 3,
            ("x4", _) => 4,
            _ => return None,
        };
        Some(Self::new(encoding, bits.parse().ok()?, count))
    }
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
        self.needs.at_least(Limit::VertexBuffers, runs.clone().count() as u64);
        runs.map(|run| self.vertex_buffer(entry, &run.iter().map(|(port, _)| *port).collect::<Vec<_>>(), run[0].1))
            .collect()
    }

    fn vertex_buffer(&mut self, entry: &Entry, ports: &[&Port], is_instance: bool) -> Result<TokenStream, Error> {
        let (reflection, step) =
            (&self.part.reflection, format_ident!("{}", if is_instance { "Instance" } else { "Vertex" }));
        let parent = ports[0].parent.map(|index| (index, &reflection.structs[index]));
        let (mut members, mut formats, mut stride, mut is_packed) = (Vec::new(), Vec::new(), 0, false);
        let mut packings = Vec::new();
        for port in ports {
            let hinted = self.hinted_format(port)?;
            is_packed |= hinted.is_some();
            let Format { variant, ty, packing, .. } = hinted.unwrap_or_else(|| Format::whole(&port.ty));
            let is_array = matches!(packing, Packing::Lanes(.., 2..) | Packing::Bgra);
            let ty = if is_array && matches!(port.ty, Type::Vector { .. }) { self.taking_vectors(ty) } else { ty };
            let name = port.name.clone().unwrap_or_default();
            let comment =
                parent.and_then(|(_, parent)| parent.fields.iter().find(|field| field.name == name)?.doc.as_deref());
            formats.push(variant);
            let position = parent.and_then(|(_, parent)| parent.fields.iter().position(|field| field.name == name));
            packings.push((position.unwrap_or_default(), packing));
            let offset = u32::next_multiple_of(stride, port.alignment());
            stride = offset + ty.size.next_multiple_of(4);
            members.push(Member { name, doc: doc(comment, &format!("A `{}`.", port.ty)), offset, ty });
        }
        stride = stride.next_multiple_of(ports.iter().map(|port| port.alignment()).max().unwrap_or(4));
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
                let start = parent.map_or(Some(Const::Zero), |(index, _)| self.part.host.starts[index].clone());
                let key = format!(
                    "vertex {:?} {formats:?} {start:?}",
                    self.part.identity(parent.map_or(&ports[0].origin, |(_, parent)| &parent.origin))
                );
                let start = Start::new(start, |value| {
                    packings.iter().map(|(position, packing)| packing.pack(&value.member(*position))).collect()
                });
                self.structure(
                    &key,
                    &name,
                    doc(parent.and_then(|(_, parent)| parent.doc.as_deref()), "One element of a vertex buffer."),
                    (&members, stride),
                    start,
                );
            }
        }
        self.needs.at_least(Limit::VertexStride, stride.into());
        let (stride, offsets, locations) = (
            number(stride),
            offsets.into_iter().map(number),
            ports.iter().flat_map(|port| port.location()).map(number),
        );
        Ok(quote! {
            ::wgpu::VertexBufferLayout {
                array_stride: #stride,
                step_mode: ::wgpu::VertexStepMode::#step,
                attributes: &[#(::wgpu::VertexAttribute {
                    format: ::wgpu::VertexFormat::#formats,
                    offset: #offsets,
                    shader_location: #locations,
                }),*],
            }
        })
    }

    fn hinted_format(&self, port: &Port) -> Result<Option<Format>, Error> {
        let (_, path) = spellings(&self.part.reflection, port);
        let Some((_, name)) = self.hints.format.iter().find(|(hinted, _)| *hinted == path) else { return Ok(None) };
        let name = name.to_lowercase().replace('-', "_");
        match Format::parse(&name) {
            Some(format) if format.read == Format::whole(&port.ty).read => Ok(Some(format)),
            _ => Err(self.refuse(
                &port.origin,
                format!("`{name}` is no vertex format that gives a `{}`", port.ty),
                "name one as WebGPU does, such as `unorm8x4` for floats or `uint16x2` for unsigned integers",
            )),
        }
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
