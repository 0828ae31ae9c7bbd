//! Repairs to naga's WGSL. Those to names are in `emit/wgsl/names.rs`.

use naga::{ArraySize, Expression, Module, TypeInner};
use std::num::NonZeroU32;

/// Has `write` print `module`, and repairs its text.
pub fn write<E>(module: &mut Module, write: impl FnOnce(&Module) -> Result<String, E>) -> Result<String, E> {
    let lengths = mark_overridden_lengths(module);
    // naga rounds its digits up, past what Tint takes for an `f32`.
    let text = write(module)?.replace(&format!("{}f", f32::MAX), "0x1.fffffep+127f");
    let text = lengths.iter().fold(text, |text, (mark, length)| text.replace(mark, length));
    Ok(with_overridden_sizes(text, module))
}

/// naga drops the element type of an array whose length is an override. So each gets a length that
/// no real array has; the result says what to replace that with in the text.
fn mark_overridden_lengths(module: &mut Module) -> Vec<(String, String)> {
    let mut marks = Vec::new();
    for handle in module.types.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        if let TypeInner::Array { base, size: ArraySize::Pending(length), stride } = module.types[handle].inner {
            let mark = NonZeroU32::new(u32::MAX - length.index() as u32).unwrap_or(NonZeroU32::MAX);
            let inner = TypeInner::Array { base, size: ArraySize::Constant(mark), stride };
            module.types.replace(handle, naga::Type { name: None, inner });
            marks.push((
                format!(", {mark}>"),
                format!(", {}>", module.overrides[length].name.as_deref().unwrap_or_default()),
            ));
        }
    }
    marks
}

/// naga writes a number for a workgroup size that is an override.
fn with_overridden_sizes(mut text: String, module: &Module) -> String {
    for entry in &module.entry_points {
        let Some(overrides) = entry.workgroup_size_overrides else { continue };
        let [x, y, z] = entry.workgroup_size;
        let sizes = std::iter::zip(entry.workgroup_size, overrides).map(|(fixed, given)| {
            match given.map(|given| &module.global_expressions[given]) {
                // WGSL wants one type for all three.
                Some(&Expression::Override(handle)) => {
                    format!("u32({})", module.overrides[handle].name.as_deref().unwrap_or_default())
                }
                _ => fixed.to_string(),
            }
        });
        let header = |sizes: String| format!("@workgroup_size({sizes})\nfn {}(", entry.name);
        text = text.replace(&header(format!("{x}, {y}, {z}")), &header(sizes.collect::<Vec<_>>().join(", ")));
    }
    text
}
