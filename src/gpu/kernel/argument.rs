//! What a host passes to a kernel.

use super::runtime::{AsSlice, Given, Host, List};
use crate::reflect::{Parameter, ParameterKind, Scalar, Stored, Struct, Type, Unmet};
use bytemuck::{NoUninit, Pod};
use std::borrow::Cow;

/// An argument of a [`Kernel`](super::Kernel), mostly made with `into`.
///
/// | Parameter | From |
/// | --- | --- |
/// | a number or a `bool` | `f32`, `f64`, `i32`, `u32` or `bool`, if the parameter's type holds the value |
/// | any value | [`Argument::value`] or [`Argument::bytes`] |
/// | an array | `&wgpu::Buffer` or `wgpu::BufferSlice`; for [`run`](super::Kernel::run) also `&[T]` or `&mut [T]` |
/// | an array that is pushed onto | a [`List`] of two of those buffers; for `run` also of `&mut [T]` and `&mut u32` |
#[derive(Debug)]
pub struct Argument<'a>(Form<'a>);

#[derive(Debug)]
enum Form<'a> {
    Number(f64),
    Bytes(Cow<'a, [u8]>),
    /// With the size of an element in the host's memory, or 1 where that is unknown.
    Array(Host<'a>, usize),
}

impl<'a> Argument<'a> {
    /// A value with the layout that [`Stored`] describes, such as `[f32; 3]` for a `vec3`. A struct may lack the
    /// padding at its end.
    pub fn value<T: NoUninit>(value: &'a T) -> Self {
        Self::bytes(bytemuck::bytes_of(value))
    }

    /// The bytes of such a value.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self(Form::Bytes(bytes.into()))
    }

    /// Gives a number the type of `parameter`, pads the end of a struct, and checks the size of an element.
    pub(super) fn prepare(&mut self, parameter: &Parameter, structs: &[Struct]) -> Result<Host<'_>, Unmet> {
        let name = &parameter.name;
        let refuse = |message, help| Unmet { origin: parameter.origin.clone(), message, help };
        match (&self.0, &parameter.kind) {
            (&Form::Number(number), ParameterKind::Value(stored)) => {
                let bytes = match stored.ty {
                    _ if stored.declared == "bool" && !Scalar::Bool.holds(number) => None,
                    Type::Scalar { scalar } => scalar.encode(number),
                    _ => None,
                };
                let message = || format!("`{name}` is a `{}`, and cannot be {number}", stored.declared);
                self.0 = Form::Bytes(bytes.ok_or_else(|| refuse(message(), "pass a value of that type"))?.into());
            }
            (Form::Bytes(bytes), &ParameterKind::Value(Stored { ty: Type::Struct { index, .. }, size, .. })) => {
                let used = structs[index].fields.last().map_or(0, |last| last.offset + last.size);
                if (used as usize..size as usize).contains(&bytes.len()) {
                    self.0 = Form::Bytes([bytes, &vec![0; size as usize - bytes.len()][..]].concat().into());
                }
            }
            (&Form::Array(_, size), ParameterKind::Array(array)) if size != 1 && size != array.stride as usize => {
                let message = format!("an element of `{name}` takes {} bytes, and was given {size}", array.stride);
                return Err(refuse(message, "pass a slice of its type, with any padding"));
            }
            _ => {}
        }
        Ok(match &mut self.0 {
            Form::Number(_) => Host::Given(Given::Value(&[])),
            Form::Bytes(bytes) => Host::Given(Given::Value(bytes)),
            Form::Array(Host::Given(given), _) => Host::Given(*given),
            Form::Array(Host::Slice(bytes), _) => Host::Slice(bytes),
            Form::Array(Host::Mutable(bytes, length), _) => Host::Mutable(bytes, length.as_deref_mut()),
        })
    }
}

macro_rules! from_numbers {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Argument<'_> {
            fn from(number: $ty) -> Self {
                Self(Form::Number(number.into()))
            }
        }
    )*};
}

from_numbers!(bool, i32, u32, f32, f64);

impl<'a> From<wgpu::BufferSlice<'a>> for Argument<'a> {
    fn from(items: wgpu::BufferSlice<'a>) -> Self {
        Self(Form::Array(Host::Given(Given::Array(items, None)), 1))
    }
}

impl<'a> From<&'a wgpu::Buffer> for Argument<'a> {
    fn from(items: &'a wgpu::Buffer) -> Self {
        items.slice(..).into()
    }
}

impl<'a, Items: AsSlice<'a>, Length: AsSlice<'a>> From<List<Items, Length>> for Argument<'a> {
    fn from(List { items, length }: List<Items, Length>) -> Self {
        Self(Form::Array(Host::Given(Given::Array(items.to_slice(), Some(length.to_slice()))), 1))
    }
}

impl<'a, T: NoUninit> From<&'a [T]> for Argument<'a> {
    fn from(items: &'a [T]) -> Self {
        Self(Form::Array(Host::Slice(bytemuck::cast_slice(items)), size_of::<T>()))
    }
}

impl<'a, T: Pod> From<&'a mut [T]> for Argument<'a> {
    fn from(items: &'a mut [T]) -> Self {
        Self(Form::Array(Host::Mutable(bytemuck::cast_slice_mut(items), None), size_of::<T>()))
    }
}

impl<'a, T: Pod> From<List<&'a mut [T], &'a mut u32>> for Argument<'a> {
    fn from(List { items, length }: List<&'a mut [T], &'a mut u32>) -> Self {
        Self(Form::Array(Host::Mutable(bytemuck::cast_slice_mut(items), Some(length)), size_of::<T>()))
    }
}
