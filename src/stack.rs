//! Stack for the code that recurses over a program, so that any thread can run it.

/// Runs a step of a recursion, on more stack if little is left.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, step)
}

/// Runs `work` where recursion within our [limits](crate::limits) fits, though it never asks for
/// more, as swc's and naga's does not. Only the part that it touches is ever allocated.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(64 << 20, work)
}
