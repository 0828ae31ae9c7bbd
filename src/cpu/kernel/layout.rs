//! One value of a kernel, between JSON and the bytes of a buffer.

use crate::Shader;
use crate::cpu::json;
use crate::cpu::word::{Packing, Word, scalar_words, words_in};
use crate::reflect::{Reflection, Type};
use naga::proc::TypeResolution;
use naga::{ArraySize, Handle, Module, Scalar, TypeInner};
use serde_json::Value;

/// Where the words of a declared type lie once it is stored.
pub struct Layout<'s> {
    shader: &'s Shader,
    declared: TypeResolution,
    /// What [`Self::write`] takes, if the type is made of keys.
    pub keys: json::Keys<'s>,
    /// For each word, its offset in bytes and its scalar. Padding has none.
    places: Vec<Option<(usize, Scalar)>>,
    /// Kept from one element to the next, to spare an allocation.
    words: Vec<u32>,
}

impl<'s> Layout<'s> {
    pub fn new(shader: &'s Shader, reflection: &Reflection, declared: Handle<naga::Type>, stored: &Type) -> Self {
        let (mut scalars, mut offsets) = (Vec::new(), Vec::new());
        declared_words(&shader.module, declared, &mut scalars);
        stored_words(reflection, stored, 0, &mut offsets);
        let mut offsets = offsets.into_iter();
        let places = scalars.into_iter().map(|scalar| scalar.and_then(|scalar| Some((offsets.next()?, scalar))));
        Self {
            shader,
            declared: TypeResolution::Handle(declared),
            keys: None,
            places: places.collect(),
            words: Vec::new(),
        }
    }

    pub fn write(&mut self, value: &Value, bytes: &mut [u8]) -> Result<(), String> {
        self.words.clear();
        json::encode(self.shader, &self.declared, self.keys, Some(value), &mut self.words)?;
        for (place, &word) in self.places.iter().zip(&self.words) {
            match *place {
                Some((at, Scalar::BOOL)) => bytes[at] = bool::from_word(word).into(),
                Some((at, scalar)) if scalar.width == 2 => {
                    bytes[at..at + 2].copy_from_slice(&Packing::of(scalar).narrow(word).to_le_bytes())
                }
                Some((at, _)) => bytes[at..at + 4].copy_from_slice(&word.to_le_bytes()),
                None => {}
            }
        }
        Ok(())
    }

    pub fn read(&self, bytes: &[u8]) -> Value {
        let word = |place: &Option<(usize, Scalar)>| match *place {
            Some((at, scalar)) if scalar.width == 2 => {
                Packing::of(scalar).widen(u16::from_le_bytes([bytes[at], bytes[at + 1]]))
            }
            Some((at, _)) => u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]),
            None => 0,
        };
        json::decode(self.shader, &self.declared, &mut self.places.iter().map(word))
    }
}

/// Adds the scalar of each word of `ty`. A member with no name is padding.
fn declared_words(module: &Module, ty: Handle<naga::Type>, found: &mut Vec<Option<Scalar>>) {
    match module.types[ty].inner {
        TypeInner::Struct { ref members, .. } => {
            for member in members {
                match member.name {
                    Some(_) => declared_words(module, member.ty, found),
                    None => found.extend(std::iter::repeat_n(None, scalar_words(module, member.ty))),
                }
            }
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            (0..count.get()).for_each(|_| declared_words(module, base, found))
        }
        TypeInner::Atomic(scalar) => found.extend(std::iter::repeat_n(Some(scalar), words_in(scalar))),
        ref other => found.extend(std::iter::repeat_n(other.scalar(), scalar_words(module, ty))),
    }
}

/// Adds the offset of each word of a `ty` that lies at `start`.
fn stored_words(reflection: &Reflection, ty: &Type, start: u32, found: &mut Vec<usize>) {
    let lanes = |start: u32, scalar: crate::reflect::Scalar, count: u32| {
        (start as usize..(start + count * scalar.size()) as usize).step_by(scalar.size().min(4) as usize)
    };
    match *ty {
        Type::Scalar { scalar } => found.extend(lanes(start, scalar, 1)),
        Type::Vector { scalar, length } => found.extend(lanes(start, scalar, length)),
        Type::Matrix { scalar, columns, rows, stride } => {
            found.extend((0..columns).flat_map(|column| lanes(start + column * stride, scalar, rows)))
        }
        Type::Array { ref element, length, stride } => {
            (0..length.unwrap_or(0)).for_each(|index| stored_words(reflection, element, start + index * stride, found))
        }
        Type::Struct { index, .. } => {
            for field in &reflection.structs[index].fields {
                stored_words(reflection, &field.ty, start + field.offset, found);
            }
        }
    }
}
