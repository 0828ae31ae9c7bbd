//! Where the scalars of a type lie: word after word in registers and workgroup memory, and at WGSL's
//! byte offsets in a buffer.

use super::Compiler;
use crate::cpu::value::Space;
use crate::cpu::word::{Packing, scalar_words, words_in};
use naga::{ArraySize, Expression, Handle, Scalar, Type, TypeInner};

/// The elements of a vector, a matrix or an array.
pub struct Elements {
    pub ty: TypeInner,
    /// `None` for a runtime array.
    pub count: Option<u32>,
    pub stride: Distance,
}

/// A distance in both layouts.
#[derive(Clone, Copy)]
pub struct Distance {
    pub words: u32,
    pub bytes: u32,
}

impl Distance {
    /// In the unit that addresses have in `space`.
    pub fn within(self, space: Space) -> u32 {
        if matches!(space, Space::Buffer(_)) { self.bytes } else { self.words }
    }
}

/// Where one register's word lies, from the start of its value.
#[derive(Clone, Copy)]
pub struct ScalarOffset {
    pub offset: u32,
    pub packing: Packing,
}

/// The offsets of scalars that lie one to a word.
pub fn consecutive(words: u32) -> Vec<ScalarOffset> {
    (0..words).map(|offset| ScalarOffset { offset, packing: Packing::Whole }).collect()
}

impl Compiler<'_> {
    fn count(&self, size: ArraySize) -> Option<u32> {
        match size {
            ArraySize::Constant(count) => Some(count.get()),
            ArraySize::Pending(handle) => self.lengths.get(&handle).copied(),
            ArraySize::Dynamic => None,
        }
    }

    /// The words in a value of this type.
    pub fn words(&self, ty: Handle<Type>) -> usize {
        match self.module.types[ty].inner {
            TypeInner::Array { base, size, .. } => self.words(base) * self.count(size).unwrap_or(0) as usize,
            _ => scalar_words(self.module, ty),
        }
    }

    /// Adds the byte offset of each word in a value that lies at `start`.
    pub fn byte_offsets(&self, inner: &TypeInner, start: u32, found: &mut Vec<ScalarOffset>) {
        if let TypeInner::Struct { members, .. } = inner {
            for member in members {
                self.byte_offsets(&self.module.types[member.ty].inner, start + member.offset, found);
            }
        } else if let Some(Elements { ty, count, stride }) = self.elements(inner) {
            (0..count.unwrap_or(0)).for_each(|index| self.byte_offsets(&ty, start + index * stride.bytes, found));
        } else {
            let scalar = match *inner {
                TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => scalar,
                _ => Scalar::U32,
            };
            let word = |index| ScalarOffset { offset: start + 4 * index, packing: Packing::of(scalar) };
            found.extend((0..words_in(scalar) as u32).map(word));
        }
    }

    pub fn elements(&self, inner: &TypeInner) -> Option<Elements> {
        Some(match *inner {
            TypeInner::Vector { size, scalar } => Elements {
                ty: TypeInner::Scalar(scalar),
                count: Some(size as u32),
                stride: Distance { words: words_in(scalar) as u32, bytes: scalar.width.into() },
            },
            TypeInner::Matrix { columns, rows, scalar } => Elements {
                ty: TypeInner::Vector { size: rows, scalar },
                count: Some(columns as u32),
                stride: Distance {
                    words: rows as u32 * words_in(scalar) as u32,
                    bytes: (rows as u32).next_power_of_two() * u32::from(scalar.width),
                },
            },
            TypeInner::Array { base, size, stride } => Elements {
                ty: self.module.types[base].inner.clone(),
                count: self.count(size),
                stride: Distance { words: self.words(base) as u32, bytes: stride },
            },
            _ => return None,
        })
    }

    /// The type of `handle`, or of what it points to.
    pub fn pointee(&self, handle: Handle<Expression>) -> TypeInner {
        let inner = self.inner(handle);
        inner.pointer_base_type().map_or(inner.clone(), |base| base.inner_with(&self.module.types).clone())
    }
}
