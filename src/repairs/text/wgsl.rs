//! Repairs to naga's WGSL. Those to names are in `emit/wgsl/names.rs`.

use naga::{ArraySize, Module, TypeInner};
use std::num::NonZeroU32;

/// Has `write` print `module`, and repairs its text.
pub fn write<E>(module: &mut Module, write: impl FnOnce(&Module) -> Result<String, E>) -> Result<String, E> {
    let lengths = mark_overridden_lengths(module);
    // naga rounds its digits up, past what Tint takes for an `f32`.
    let text = write(module)?.replace(&format!("{}f", f32::MAX), "0x1.fffffep+127f");
    Ok(lengths.iter().fold(text, |text, (mark, length)| text.replace(mark, length)))
}

/// naga drops the element type of an array whose length is an override. So each gets a length that
/// no real array has; the result says what to replace that with in the text.
fn mark_overridden_lengths(module: &mut Module) -> Vec<(String, String)> {
    let mut marks = Vec::new();
    for handle in module.types.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        let mut ty = module.types[handle].clone();
        if let TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } = &mut ty.inner
            && let ArraySize::Pending(length) = *size
        {
            let mark = NonZeroU32::new(u32::MAX - length.index() as u32).unwrap_or(NonZeroU32::MAX);
            *size = ArraySize::Constant(mark);
            module.types.replace(handle, ty);
            let name = module.overrides[length].name.as_deref().unwrap_or_default();
            marks.push((format!(", {mark}>"), format!(", {name}>")));
        }
    }
    marks
}
