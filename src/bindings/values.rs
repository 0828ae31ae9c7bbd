//! Constant Rust expressions for the shader's values.

use super::{Generator, number};
use crate::frontend::constant::Const;
use crate::reflect::{Scalar, Type};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};

pub fn literal(scalar: Scalar, value: &Const) -> TokenStream {
    let real = value.numbers().first().copied().unwrap_or_default();
    let whole = if let Const::Long(whole) = value { **whole } else { real as i128 };
    match scalar {
        Scalar::Bool => (real != 0.).into_token_stream(),
        Scalar::F16 => {
            let bits = half::f16::from_f64(real).to_bits();
            quote!(::half::f16::from_bits(#bits))
        }
        Scalar::F32 if (real as f32).is_finite() => Literal::f32_unsuffixed(real as f32).into_token_stream(),
        Scalar::F32 => {
            let bits = (real as f32).to_bits();
            quote!(f32::from_bits(#bits))
        }
        Scalar::F64 if real.is_finite() => Literal::f64_unsuffixed(real).into_token_stream(),
        Scalar::F64 => {
            let bits = real.to_bits();
            quote!(f64::from_bits(#bits))
        }
        _ => Literal::i128_unsuffixed(whole).into_token_stream(),
    }
}

/// An array of the `count` parts of `whole`, each as `write` gives it.
pub fn list(whole: &Const, count: usize, mut write: impl FnMut(&Const) -> TokenStream) -> TokenStream {
    match whole {
        Const::List(parts) if parts.len() != count || parts.iter().any(|part| *part != parts[0]) => {
            let parts = (0..count).map(|index| write(&whole.member(index)));
            quote!([#(#parts),*])
        }
        _ => {
            let (each, count) = (write(&whole.member(0)), number(count as u32));
            quote!([#each; #count])
        }
    }
}

impl Generator<'_> {
    /// `value` as the Rust type for `ty` holds it.
    pub fn stored_value(&mut self, ty: &Type, value: &Const) -> TokenStream {
        let (element, count, stride) = match *ty {
            Type::Scalar { scalar } => return literal(scalar, value),
            Type::Vector { scalar, length } => return list(value, length as usize, |lane| literal(scalar, lane)),
            Type::Struct { index, .. } => {
                let (name, fields) = (self.buffer_struct(index).stored, self.field_values(index, value));
                return self.struct_value(name, fields);
            }
            Type::Matrix { scalar, columns, rows, stride } => (&Type::Vector { scalar, length: rows }, columns, stride),
            Type::Array { ref element, length, stride } => (&**element, length.unwrap_or(0), stride),
        };
        let is_padded = self.rust_type(element).size != stride;
        let holder = self.padded(element, stride).stored;
        list(value, count as usize, |part| {
            let part = self.stored_value(element, part);
            if is_padded { self.struct_value(holder.clone(), vec![part]) } else { part }
        })
    }

    /// The fields of `value`, a struct, less its runtime array.
    pub fn field_values(&mut self, index: usize, value: &Const) -> Vec<TokenStream> {
        let fields = self.part.reflection.structs[index].fields.iter().enumerate();
        let sized = fields.filter(|(_, field)| !matches!(field.ty, Type::Array { length: None, .. }));
        sized.map(|(position, field)| self.stored_value(&field.ty, &value.member(position))).collect()
    }

    fn struct_value(&self, name: TokenStream, values: Vec<TokenStream>) -> TokenStream {
        let fields = self.forms[&name.to_string()].filled(&values);
        quote!(#name { #fields })
    }

    /// The first value of a `ty`, unless an initializer in it is no constant.
    pub fn start(&self, ty: &Type) -> Option<Const> {
        match *ty {
            Type::Struct { index, .. } => self.part.host.starts[index].clone(),
            Type::Array { ref element, length: Some(length), .. } => {
                self.start(element).map(|each| if each.is_zero() { Const::Zero } else { each.repeat(length as usize) })
            }
            _ => Some(Const::Zero),
        }
    }
}

/// What a literal of a generated struct must mention.
#[derive(Default)]
pub struct Form {
    pub fields: Vec<Ident>,
    /// Each with its zeros and a comma.
    pub padding: TokenStream,
}

impl Form {
    pub fn filled(&self, values: &[TokenStream]) -> TokenStream {
        let Self { fields, padding } = self;
        quote!(#(#fields: #values,)* #padding)
    }
}

/// What `Default` gives for a generated struct.
pub enum Start {
    Zeros,
    Fields(Vec<TokenStream>),
    /// An initializer is no constant, so it has no `Default`.
    Unknown,
}

impl Start {
    pub fn new(value: Option<Const>, fields: impl FnOnce(&Const) -> Vec<TokenStream>) -> Self {
        match value {
            Some(value) if value.is_zero() => Self::Zeros,
            Some(value) => Self::Fields(fields(&value)),
            None => Self::Unknown,
        }
    }
}
