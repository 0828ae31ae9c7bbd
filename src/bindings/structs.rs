//! Rust types with the layout of a buffer's.

use super::names::Names;
use super::values::{Form, Start};
use super::{Generator, doc, number};
use crate::frontend::constant::Const;
use crate::reflect::{Scalar, Type};
use proc_macro2::{Ident, Literal, TokenStream};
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
            Type::Vector { scalar: each, length } => {
                return self.taking_vectors(RustType::lanes(scalar(each), each.size(), length));
            }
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
        let whole = RustType { stored: quote!([#stored; #count]), size: length * stride, plain };
        match *ty {
            Type::Matrix { scalar: each, columns, rows, .. } if self.hints.mint => {
                let shape = if rows == columns { rows.to_string() } else { format!("{rows}x{columns}") };
                let (name, each, rows) = (format_ident!("ColumnMatrix{shape}"), scalar(each), number(rows));
                let (matrix, (_, convert)) = (quote!(::mint::#name<#each>), whole.plain());
                let convert = quote!({
                    let value = <[[#each; #rows]; #count]>::from(::core::convert::Into::<#matrix>::into(value));
                    #convert
                });
                RustType { plain: Some((quote!(impl ::core::convert::Into<#matrix>), convert)), ..whole }
            }
            _ => whole,
        }
    }

    /// With the hint `mint`, an array of lanes is also made from any vector that converts to it.
    pub fn taking_vectors(&self, lanes: RustType) -> RustType {
        let array = &lanes.stored;
        let plain = (quote!(impl ::core::convert::Into<#array>), quote!(::core::convert::Into::<#array>::into(value)));
        RustType { plain: self.hints.mint.then_some(plain), ..lanes }
    }

    pub fn padded(&mut self, element: &Type, stride: u32) -> RustType {
        let ty = self.rust_type(element);
        if ty.size == stride {
            return ty;
        }
        let (plain, _) = ty.plain();
        let member = Member { name: "value".into(), doc: doc(None, "The element."), offset: 0, ty };
        let key = format!("padded {stride} {}", self.key(element));
        let start = self.start_if_new(&key, self.start(element));
        let start = Start::new(start, |value| vec![self.stored_value(element, value)]);
        let name = self.structure(
            &key,
            &format!("Padded {element}"),
            doc(None, &format!("A `{element}` in an array, padded to {stride} bytes.")),
            (&[member], stride),
            start,
        );
        RustType { stored: quote!(#name), size: stride, plain: Some((plain, quote!(#name::new(value)))) }
    }

    /// A struct that has been defined needs no first value written out.
    fn start_if_new(&self, key: &str, start: Option<Const>) -> Option<Const> {
        start.filter(|_| !self.defined.contains_key(key))
    }

    /// Equal for types that are declared in one place, are laid out alike and start alike.
    pub fn key(&self, ty: &Type) -> String {
        match ty {
            Type::Struct { index, name } => {
                let declared = &self.part.reflection.structs[*index];
                let fields: Vec<_> = declared.fields.iter().map(|field| (field.offset, self.key(&field.ty))).collect();
                let whole = (declared.size, fields, format!("{:?}", self.part.host.starts[*index]));
                let layout = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, whole);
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
        let start = self.start_if_new(&key, self.part.host.starts[index].clone());
        let start = Start::new(start, |value| self.field_values(index, value));
        let name = self.structure(
            &key,
            &declared.name,
            doc(declared.doc.as_deref(), &format!("`{}`, as a buffer holds it.", declared.name)),
            (&members, size),
            start,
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
    pub fn structure(
        &mut self,
        key: &str,
        wanted: &str,
        doc: TokenStream,
        (members, size): (&[Member], u32),
        start: Start,
    ) -> Ident {
        let form = form(members, size);
        let name = self.item(key.to_owned(), wanted, |name| define(name, doc, (members, size), &form, start));
        self.forms.insert(name.to_string(), form);
        name
    }
}

/// The name and the length of the padding before each member, and after the last.
fn gaps(members: &[Member], size: u32) -> impl Iterator<Item = Option<(Ident, Literal)>> {
    let ends = [0].into_iter().chain(members.iter().map(|member| member.offset + member.ty.size));
    let starts = members.iter().map(|member| member.offset).chain([size]);
    ends.zip(starts).map(|(end, next)| (next > end).then(|| (format_ident!("_padding{end}"), number(next - end))))
}

fn form(members: &[Member], size: u32) -> Form {
    let mut names = Names::default();
    Form {
        fields: members.iter().map(|member| names.snake(&member.name)).collect(),
        padding: gaps(members, size).flatten().map(|(padding, gap)| quote!(#padding: [0; #gap],)).collect(),
    }
}

fn define(
    name: &Ident,
    mut doc: TokenStream,
    (members, size): (&[Member], u32),
    form: &Form,
    start: Start,
) -> TokenStream {
    let [mut fields, mut parameters, mut values, mut checks] = [(); 4].map(|()| TokenStream::new());
    for (gap, member) in gaps(members, size).zip(members.iter().zip(&form.fields).map(Some).chain([None])) {
        fields.extend(gap.map(|(padding, gap)| quote!(#[doc(hidden)] pub #padding: [u8; #gap],)));
        let Some((Member { doc, offset, ty, .. }, field)) = member else { break };
        let (offset, stored, (plain, convert)) = (number(*offset), &ty.stored, ty.plain());
        fields.extend(quote!(#doc pub #field: #stored,));
        parameters.extend(quote!(#field: #plain,));
        values.extend(if ty.plain.is_some() {
            quote!(#field: { let value = #field; #convert },)
        } else {
            quote!(#field,)
        });
        checks.extend(quote!(::core::assert!(::core::mem::offset_of!(#name, #field) == #offset);));
    }
    values.extend(form.padding.clone());
    let default = match start {
        Start::Zeros => Some(quote!(::bytemuck::Zeroable::zeroed())),
        Start::Fields(values) => Some(form.filled(&values)).map(|fields| quote!(Self { #fields })),
        Start::Unknown => {
            doc.extend(quote!(#[doc = ""] #[doc = " It has no `Default`, since its first value is no one constant."]));
            None
        }
    };
    let default = default.map(|value| {
        quote! {
            #[allow(clippy::all)]
            impl ::core::default::Default for #name {
                fn default() -> Self { #value }
            }
        }
    });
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

        #default
    }
}
