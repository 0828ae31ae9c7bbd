//! Stack for the code that recurses over a program, so that any thread can run it.
//!
//! On wasm32 this is only the part of each frame that lies in memory. The rest is on the engine's stack, which
//! cannot grow, so some [limits](crate::limits) are lower there.

/// Only the part that is touched is ever allocated, except by wasm, which also gives no memory back.
const LARGE: usize = if cfg!(target_arch = "wasm32") { 8 << 20 } else { 64 << 20 };

/// Runs a step of a recursion, on more stack if little is left.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, step)
}

/// Runs `work` where swc's parser and naga's writers, which never ask for more, can follow any
/// program within our [limits](crate::limits).
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    if cfg!(target_arch = "wasm32") { with_room(work) } else { stacker::grow(LARGE, work) }
}

/// Runs `work` where a syntax tree can be dropped and a module validated. A main thread has that
/// room already, which saves a tenth of the time that a small program takes.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(6 << 20, LARGE, work)
}
