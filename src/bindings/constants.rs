//! The shader's exported constants, its enums and its keys.

use super::names::Names;
use super::structs::scalar;
use super::values::{list, literal};
use super::{Generator, doc, number};
use crate::frontend::check::{Enumeration, HostConstant, Shape};
use crate::frontend::constant::Const;
use crate::reflect::{Scalar, Type};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// The narrowest type that a host would give plain numbers.
fn holder(value: &Const) -> Scalar {
    let numbers = value.numbers();
    let holds = |scalar: &Scalar| numbers.iter().all(|number| scalar.holds(*number));
    [Scalar::U32, Scalar::I32, Scalar::I64].into_iter().find(holds).unwrap_or(Scalar::F32)
}

impl Generator<'_> {
    /// They are named after all else, so that exporting one renames nothing.
    pub fn constants(&mut self) -> TokenStream {
        let host = &self.part.host;
        let enumerations = host.enumerations.iter().filter(|each| !each.is_repeat);
        let mut items: TokenStream = enumerations.map(|each| self.enumeration(each)).collect();
        for HostConstant { name, span, shape, value } in &host.constants {
            let doc = doc(self.part.shader.doc(*span).as_deref(), &format!("From the constant `{name}`."));
            self.constant(name, &doc, (shape, value), &mut items);
        }
        items
    }

    /// Its members are plain numbers, as the fields that hold them are. So they need no cast, and flags combine.
    fn enumeration(&mut self, Enumeration { name, span, members, keys, .. }: &Enumeration) -> TokenStream {
        let (shader, mut names) = (self.part.shader, Names::default());
        let ty = scalar(if keys.is_empty() { Scalar::I32 } else { Scalar::U32 });
        let members = members.iter().map(|(member, span, value)| {
            let comment = span.and_then(|span| shader.doc(span)).unwrap_or(format!("The member {member:?}."));
            let (doc, member, value) = (doc(Some(&comment), ""), names.shouty(member), Literal::i32_unsuffixed(*value));
            quote!(#doc pub const #member: #ty = #value;)
        });
        let (doc, name) =
            (doc(shader.doc(*span).as_deref(), &format!("The values of `{name}`.")), self.names.camel(name));
        quote! {
            #doc
            #[allow(dead_code)]
            pub enum #name {}

            #[allow(dead_code, clippy::all)]
            impl #name { #(#members)* }
        }
    }

    /// An object that has no Rust type becomes a constant for each field.
    fn constant(&mut self, name: &str, doc: &TokenStream, (shape, value): (&Shape, &Const), items: &mut TokenStream) {
        match (self.typed(shape, value, holder(value)), shape) {
            (Some((ty, value)), _) => {
                let name = self.names.shouty(name);
                items.extend(quote!(#doc #[allow(dead_code, clippy::all)] pub const #name: #ty = #value;));
            }
            (None, Shape::Struct(_, fields)) => {
                for (index, (field, shape)) in fields.iter().enumerate() {
                    self.constant(&format!("{name}_{field}"), doc, (shape, &value.member(index)), items);
                }
            }
            (None, _) => {}
        }
    }

    /// The Rust type and the expression for `value`, whose plain numbers are `plain`.
    fn typed(&mut self, shape: &Shape, value: &Const, plain: Scalar) -> Option<(TokenStream, TokenStream)> {
        let single = |ty: Scalar| (scalar(ty), literal(ty, value));
        Some(match shape {
            Shape::Plain => single(plain),
            // Naming `half` would ask for a dependency.
            Shape::Scalar(naga::Scalar::F16) => single(Scalar::F32),
            Shape::Scalar(own) => single((*own).into()),
            Shape::Key(keys) if self.part.host.enumerations.iter().any(|each| each.keys == *keys) => {
                single(Scalar::U32)
            }
            // A rank means nothing without its type.
            Shape::Key(keys) => {
                let key = keys.get(value.number().unwrap_or_default() as usize)?;
                (quote!(&str), quote!(#key))
            }
            Shape::List(part, count) => {
                let (ty, _) = self.typed(part, &value.member(0), plain)?;
                let each = |value: &Const| self.typed(part, value, plain).unwrap_or_default().1;
                let length = number(*count as u32);
                (quote!([#ty; #length]), list(value, *count, each))
            }
            Shape::Struct(places, _) => {
                let named = |index: &usize| Type::Struct {
                    name: self.part.reflection.structs[*index].name.clone(),
                    index: *index,
                };
                let ty = places.iter().map(named).find(|ty| self.known.contains_key(&self.key(ty)))?;
                (self.rust_type(&ty).stored, self.stored_value(&ty, value))
            }
        })
    }
}
