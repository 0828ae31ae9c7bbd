//! What the host binds to a shader. All threads share it, so a buffer is made of atomics.

use super::formulas::Settings;
use super::texture::{Sampler, Texture};
use super::word::Packing;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Buffers, textures and samplers are each found by the index of their global.
#[derive(Debug)]
pub struct Resources {
    pub buffers: Vec<Vec<AtomicU32>>,
    pub textures: Vec<Option<Texture>>,
    pub samplers: Vec<Sampler>,
    pub overrides: Settings,
    /// Held for each use of an atomic of 64 bits, which is two words.
    pub long_atomics: Mutex<()>,
}

impl Resources {
    pub fn lock_long_atomics(&self) -> MutexGuard<'_, ()> {
        self.long_atomics.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes an atomic of one word or two, and gives what it was.
    pub fn update(&self, words: &[AtomicU32], change: impl Fn(u64) -> u64) -> u64 {
        let [low, high] = words else { return update(&words[0], |old| change(old.into()) as u32).into() };
        let _alone = self.lock_long_atomics();
        let old = u64::from(high.load(Relaxed)) << 32 | u64::from(low.load(Relaxed));
        let new = change(old);
        low.store(new as u32, Relaxed);
        high.store((new >> 32) as u32, Relaxed);
        old
    }
}

/// Changes a word atomically, and gives what it was.
fn update(word: &AtomicU32, change: impl Fn(u32) -> u32) -> u32 {
    let (Ok(old) | Err(old)) = word.fetch_update(Relaxed, Relaxed, |old| Some(change(old)));
    old
}

/// Reads the scalar at a byte of a buffer, or writes a `new` one.
pub fn buffer_word(buffer: &[AtomicU32], address: u32, packing: Packing, new: Option<u32>) -> u32 {
    let (word, shift) = (&buffer[address as usize / 4], address % 4 * 8);
    match (new, packing) {
        (None, Packing::Whole) => word.load(Relaxed),
        (None, _) => packing.widen((word.load(Relaxed) >> shift) as u16),
        (Some(new), Packing::Whole) => {
            word.store(new, Relaxed);
            new
        }
        (Some(new), _) => update(word, |old| old & !(0xffff << shift) | u32::from(packing.narrow(new)) << shift),
    }
}
