//! Rust types with the layout of a buffer's.

use super::names::Names;
use super::{Generator, doc, number};
use crate::reflect::{Scalar, Type};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// A type as it is stored, and as a constructor takes it.
#[derive(Clone)]
pub struct RustType {
    pub stored: TokenStream,
    pub size: u32,
    /// With no padded elements, and an expression that turns such a `value` into the stored type.
    plain: Option<(TokenStream, TokenStream)>,
}

impl RustType {
    pub fn new(stored: TokenStream, size: u32) -> Self {
        Self { stored, size, plain: None }
    }

    /// One `scalar`, or an array of them.
    pub fn lanes(scalar: TokenStream, width: u32, count: u32) -> Self {
        let length = number(count);
        Self::new(if count == 1 { scalar } else { quote!([#scalar; #length]) }, width * count)
    }

    pub fn plain(&self) -> (TokenStream, TokenStream) {
        self.plain.clone().unwrap_or_else(|| (self.stored.clone(), quote!(value)))
    }
}

pub struct Member {
    pub name: String,
    pub doc: TokenStream,
    pub offset: u32,
    pub ty: RustType,
}

pub fn scalar(scalar: Scalar) -> TokenStream {
    let name = format_ident!("{scalar}");
    if scalar == Scalar::F16 { quote!(::half::f16) } else { quote!(#name) }
}

impl Generator<'_> {
    /// For a runtime array, the type of an element with its padding.
    pub fn rust_type(&mut self, ty: &Type) -> RustType {
        let (element, length, stride) = match *ty {
            Type::Scalar { scalar: each } => return RustType::lanes(scalar(each), each.size(), 1),
            Type::Vector { scalar: each, length } => return RustType::lanes(scalar(each), each.size(), length),
            Type::Struct { index, .. } => return self.buffer_struct(index),
            Type::Matrix { scalar, columns, rows, stride } => {
                (&Type::Vector { scalar, length: rows }, Some(columns), stride)
            }
            Type::Array { ref element, length, stride } => (&**element, length, stride),
        };
        let element = self.padded(element, stride);
        let Some(length) = length else { return element };
        let (stored, count) = (&element.stored, number(length));
        let plain =
            element.plain.map(|(plain, convert)| (quote!([#plain; #count]), quote!(value.map(|value| #convert))));
        RustType { stored: quote!([#stored; #count]), size: length * stride, plain }
    }

    fn padded(&mut self, element: &Type, stride: u32) -> RustType {
        let ty = self.rust_type(element);
        if ty.size == stride {
            return ty;
        }
        let (plain, _) = ty.plain();
        let member = Member { name: "value".into(), doc: doc(None, "The element."), offset: 0, ty };
        let name = self.structure(
            &format!("padded {stride} {}", self.key(element)),
            &format!("Padded {element}"),
            doc(None, &format!("A `{element}` in an array, padded to {stride} bytes.")),
            &[member],
            stride,
        );
        RustType { stored: quote!(#name), size: stride, plain: Some((plain, quote!(#name::new(value)))) }
    }

    /// Equal for types that are declared in one place and laid out alike.
    fn key(&self, ty: &Type) -> String {
        match ty {
            Type::Struct { index, name } => {
                let declared = &self.part.reflection.structs[*index];
                let fields: Vec<_> = declared.fields.iter().map(|field| (field.offset, self.key(&field.ty))).collect();
                let layout = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, (declared.size, fields));
                format!("{name} {:?} {layout}", self.part.identity(&declared.origin))
            }
            Type::Array { element, length, stride } => format!("[{} {length:?} {stride}]", self.key(element)),
            Type::Matrix { stride, .. } => format!("{ty} {stride}"),
            other => other.to_string(),
        }
    }

    /// Rust aligns such a type to eight bytes.
    fn holds_64_bits(&self, ty: &Type) -> bool {
        match ty {
            Type::Struct { index, .. } => {
                self.part.reflection.structs[*index].fields.iter().any(|field| self.holds_64_bits(&field.ty))
            }
            Type::Array { element, .. } => self.holds_64_bits(element),
            Type::Scalar { scalar } | Type::Vector { scalar, .. } | Type::Matrix { scalar, .. } => scalar.size() == 8,
        }
    }

    pub fn buffer_struct(&mut self, index: usize) -> RustType {
        let declared = &self.part.reflection.structs[index];
        let key = self.key(&Type::Struct { name: declared.name.clone(), index });
        let member = |field: &crate::reflect::Field| Member {
            name: field.name.clone(),
            doc: doc(field.doc.as_deref(), &format!("A `{}`.", field.ty)),
            offset: field.offset,
            ty: self.rust_type(&field.ty),
        };
        let mut members: Vec<_> = declared.fields.iter().map(member).collect();
        let tail = members
            .pop_if(|_| matches!(declared.fields[declared.fields.len() - 1].ty, Type::Array { length: None, .. }));
        let is_wide =
            tail.is_some() && declared.fields[..members.len()].iter().any(|field| self.holds_64_bits(&field.ty));
        let size =
            tail.as_ref().map_or(declared.size, |tail| tail.offset.next_multiple_of(if is_wide { 8 } else { 4 }));
        let is_new = !self.defined.contains_key(&key);
        let name = self.structure(
            &key,
            &declared.name,
            doc(declared.doc.as_deref(), &format!("`{}`, as a buffer holds it.", declared.name)),
            &members,
            size,
        );
        if let Some(Member { offset, ty: RustType { stored, .. }, .. }) = tail.filter(|_| is_new) {
            let (offset, least) = (number(offset), number(declared.size));
            self.items.extend(quote! {
                #[allow(dead_code)]
                impl #name {
                    /// Where the runtime array starts.
                    pub const ITEMS_OFFSET: usize = #offset;

                    /// The bytes of a buffer that holds these fields, then `items` as its runtime array.
                    pub fn with_items(&self, items: &[#stored]) -> ::std::vec::Vec<u8> {
                        let mut bytes =
                            [&::bytemuck::bytes_of(self)[..Self::ITEMS_OFFSET], ::bytemuck::cast_slice(items)].concat();
                        bytes.resize(bytes.len().max(#least).next_multiple_of(4), 0);
                        bytes
                    }
                }
            });
        }
        RustType::new(quote!(#name), size)
    }

    /// A `Pod` struct of `size` bytes, with its gaps filled.
    pub fn structure(&mut self, key: &str, wanted: &str, doc: TokenStream, members: &[Member], size: u32) -> Ident {
        self.item(key.to_owned(), wanted, |name| define(name, doc, members, size))
    }
}

fn define(name: &Ident, doc: TokenStream, members: &[Member], size: u32) -> TokenStream {
    let mut names = Names::default();
    let [mut fields, mut parameters, mut values, mut checks] = [(); 4].map(|()| TokenStream::new());
    let ends = [0].into_iter().chain(members.iter().map(|member| member.offset + member.ty.size));
    for (end, member) in ends.zip(members.iter().map(Some).chain([None])) {
        let gap = member.map_or(size, |member| member.offset) - end;
        if gap > 0 {
            let (padding, gap) = (format_ident!("_padding{end}"), number(gap));
            fields.extend(quote!(#[doc(hidden)] pub #padding: [u8; #gap],));
            values.extend(quote!(#padding: [0; #gap],));
        }
        let Some(Member { name: field, doc, offset, ty }) = member else { break };
        let (field, offset, stored, (plain, convert)) = (names.snake(field), number(*offset), &ty.stored, ty.plain());
        fields.extend(quote!(#doc pub #field: #stored,));
        parameters.extend(quote!(#field: #plain,));
        values.extend(if ty.plain.is_some() {
            quote!(#field: { let value = #field; #convert },)
        } else {
            quote!(#field,)
        });
        checks.extend(quote!(::core::assert!(::core::mem::offset_of!(#name, #field) == #offset);));
    }
    let size = number(size);
    quote! {
        #doc
        #[repr(C)]
        #[derive(Clone, Copy, Debug, PartialEq, ::bytemuck::Pod, ::bytemuck::Zeroable)]
        pub struct #name { #fields }

        const _: () = {
            ::core::assert!(::core::mem::size_of::<#name>() == #size);
            #checks
        };

        #[allow(dead_code, clippy::all)]
        impl #name {
            /// Fills in the padding.
            pub fn new(#parameters) -> Self { Self { #values } }
        }

        impl ::core::default::Default for #name {
            fn default() -> Self { ::bytemuck::Zeroable::zeroed() }
        }
    }
}
