//! What the host binds to a shader. All threads share it, so a buffer is made of atomics.

use super::texture::{Sampler, Texture};
use super::word::Word;
use half::f16;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Buffers, textures and samplers are each found by the index of their global.
#[derive(Debug)]
pub struct Resources {
    pub buffers: Vec<Vec<AtomicU32>>,
    pub textures: Vec<Option<Texture>>,
    pub samplers: Vec<Sampler>,
    /// The word of each override.
    pub overrides: Vec<u32>,
}

/// Changes a word atomically, and gives what it was.
pub fn update(word: &AtomicU32, change: impl Fn(u32) -> u32) -> u32 {
    let (Ok(old) | Err(old)) = word.fetch_update(Relaxed, Relaxed, |old| Some(change(old)));
    old
}

/// Reads the scalar at a byte of a buffer, or writes a `new` one.
pub fn buffer_word(buffer: &[AtomicU32], address: u32, is_half: bool, new: Option<u32>) -> u32 {
    let (word, shift) = (&buffer[address as usize / 4], address % 4 * 8);
    match (new, is_half) {
        (None, false) => word.load(Relaxed),
        (None, true) => f16::from_bits((word.load(Relaxed) >> shift) as u16).to_f32().word(),
        (Some(new), false) => {
            word.store(new, Relaxed);
            new
        }
        (Some(new), true) => update(word, |old| {
            old & !(0xffff << shift) | u32::from(f16::from_f32(f32::from_word(new)).to_bits()) << shift
        }),
    }
}
