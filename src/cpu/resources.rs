//! What the host binds to a shader. All threads share it, so a buffer is made of atomics.

use super::formulas::Settings;
use super::races::{Shadow, Watch};
use super::texture::{Sampler, Texture};
use super::word::Packing;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Globals on one slot may share one.
pub type Buffer = Arc<[AtomicU32]>;

/// A buffer of these bytes, padded with zeros to whole words.
pub fn words_of(bytes: &[u8]) -> Buffer {
    let (whole, rest) = bytes.as_chunks();
    let last = (!rest.is_empty()).then(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
    whole.iter().copied().chain(last).map(|word| AtomicU32::new(u32::from_le_bytes(word))).collect()
}

pub fn bytes_of(words: &[AtomicU32]) -> Vec<u8> {
    words.iter().map(|word| word.load(Relaxed).to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// Buffers, textures and samplers are each found by the index of their global. A clone shares their memory.
#[derive(Clone, Debug)]
pub struct Resources {
    pub buffers: Vec<Option<Buffer>>,
    pub textures: Vec<Option<Arc<Texture>>>,
    pub samplers: Vec<Sampler>,
    pub overrides: Settings,
    /// Held for each use of an atomic of 64 bits, which is two words.
    pub long_atomics: Arc<Mutex<()>>,
    /// Set for a step of a kernel.
    pub watch: Option<Watch>,
}

impl Resources {
    /// It is empty if it has not been set.
    pub fn buffer(&self, global: usize) -> &[AtomicU32] {
        self.buffers[global].as_deref().unwrap_or_default()
    }

    pub fn shadow(&self, global: usize) -> Option<Arc<Shadow>> {
        self.watch.as_ref()?.shadows.get(global)?.clone()
    }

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
