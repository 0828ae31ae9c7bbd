//! Routes round the faults of naga's writers, and of the compilers that read their text.
//!
//! A valid module goes in. A copy comes out that means the same, in a form that its target gets right.
//! [`REPAIRS`] lists those that change the IR, between [`rerolling`] and [`twin_types`]. `text` has those that change
//! a writer's output. Each names its cause, and `tests.rs` fails when naga no longer has that fault.
//!
//! ```text
//! v[i] = x;    ->    if (i == 0) v.x = x;    FXC cannot write a lane at a run-time index.
//!                    if (i >= 1) v.y = x;
//! ```

mod arithmetic;
mod array_fields;
mod bits;
pub mod browser;
pub mod buffer_arrays;
pub mod coherence;
pub mod depth;
mod facts;
#[cfg(test)]
mod foreign_tests;
mod indices;
mod inputs;
mod matrices;
mod merged_stores;
mod meshes;
mod names;
mod packing;
pub mod rerolling;
#[cfg(test)]
mod tests;
pub mod text;
mod textures;
mod toolkit;
mod twin_types;
mod uniform_matrices;
mod variables;
mod widths;
mod workgroup;

use facts::Facts;
use naga::Module;
use naga::valid::ModuleInfo;
use toolkit::Rule;
use twin_types::Twins;

bitflags::bitflags! {
    /// Who reads the module.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Targets: u8 {
        /// Our WGSL.
        const WGSL = 1;
        /// The WGSL that wgpu writes in a browser.
        const BROWSER = 1 << 1;
        const SPIRV = 1 << 2;
        const MSL = 1 << 3;
        const HLSL = 1 << 4;
        const GLSL = 1 << 5;
        /// GLSL ES 3.00, beside `GLSL`.
        const WEBGL = 1 << 6;
    }
}

/// How much is known of where a module goes. A level also gets the repairs of those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(dead_code, reason = "each feature uses a part")]
pub enum Level {
    /// Nothing, as in `parse`. These repairs cost the other targets next to nothing.
    Shared,
    /// Which writer wgpu will call, as in `create_module`.
    Device,
    /// Everything, as in `emit`, which also sets the writer's options and reads its output.
    Emit,
}

use Level::{Device, Emit, Shared};
use Targets as T;

/// Where two apply to one thing, the first is taken.
const REPAIRS: &[(Level, Targets, Rule)] = &[
    (Shared, T::GLSL, arithmetic::GUARD_DIVISORS),
    (Shared, T::GLSL, arithmetic::SATURATE_CONVERSIONS),
    (Shared, T::MSL, arithmetic::DOT_UNSIGNED),
    (Shared, T::HLSL, arithmetic::SUBGROUP_BITS_UNSIGNED),
    (Shared, T::SPIRV, widths::WIDEN_BEFORE_THE_SIGN_CHANGES),
    (Shared, T::HLSL.union(T::MSL).union(T::SPIRV), widths::NARROW_FLOATS_BY_A_WORD),
    (Shared, T::HLSL.union(T::MSL), widths::CUT_TO_16_BITS),
    (Shared, T::HLSL, widths::BITCAST_BY_WORDS),
    (Shared, T::all(), packing::ROUND_TIES_UP),
    (Shared, T::HLSL.union(T::GLSL), packing::BOUND_SNORM),
    (Device, T::HLSL.union(T::WEBGL), bits::SCALE_IN_TWO_STEPS),
    (Device, T::WEBGL, bits::BUILD_LATER_FUNCTIONS),
    (Shared, T::HLSL.union(T::GLSL), variables::NAME_UNBRACKETED),
    (Shared, T::HLSL, variables::NAME_CHOICES_OF_LITERALS),
    (Shared, T::GLSL, variables::NAME_NARROW_RESULTS),
    (Shared, T::SPIRV, variables::PASS_PARTS_BY_COPY),
    (Shared, T::SPIRV, textures::SIGN_COORDINATES),
    (Shared, T::GLSL, textures::CLAMP_TO_EDGE),
    (Emit, T::GLSL, depth::DECLARE_AS_COLOUR),
    (Emit, T::GLSL, depth::READ_AS_COLOUR),
    (Emit, T::GLSL, depth::DROP_PROMISES),
    (Device, T::GLSL, indices::CLAMP),
    (Emit, T::MSL, indices::CLAMP_BUFFERS),
    (Shared, T::HLSL, indices::WRITE_LANES_BY_BRANCHES),
    (Shared, T::HLSL, matrices::WRITE_FIELDS_BY_COLUMNS),
    (Shared, T::HLSL, matrices::READ_ARRAYS_FROM_MEMORY),
    (Shared, T::HLSL, matrices::WRITE_BUFFERS_BY_PARTS),
    (Shared, T::HLSL.union(T::SPIRV).union(T::GLSL), uniform_matrices::DECLARE_COLUMNS),
    (Shared, T::HLSL.union(T::SPIRV).union(T::GLSL), uniform_matrices::READ_COLUMNS),
    (Shared, T::HLSL, uniform_matrices::READ_ARRAYS_BY_ELEMENTS),
    (Shared, T::SPIRV, buffer_arrays::DECLARE_OWN_ELEMENTS),
    (Shared, T::SPIRV, buffer_arrays::MEASURE_IN_TURNS),
    (Shared, T::SPIRV, buffer_arrays::READ_BY_PARTS),
    (Shared, T::SPIRV, buffer_arrays::WRITE_BY_PARTS),
    (Shared, T::HLSL, array_fields::WRAP_GLOBALS),
    (Shared, T::HLSL, array_fields::WRAP_VARIABLES),
    (Device, T::HLSL, array_fields::WRITE_THROUGH_A_COPY),
    (Shared, T::HLSL, merged_stores::HIDE_ADDRESSES),
    (Shared, T::HLSL, meshes::CLEAR_INPUTS),
    (Shared, T::HLSL, meshes::TAKE_INPUTS),
    (Shared, T::HLSL, meshes::DECLARE_PAYLOAD_STRUCTS),
    (Shared, T::HLSL, meshes::ENTER_PAYLOAD_STRUCTS),
    (Shared, T::HLSL, meshes::MENTION_PAYLOAD),
    (Shared, T::HLSL.union(T::SPIRV).union(T::GLSL), inputs::FLATTEN),
    (Emit, T::SPIRV.union(T::GLSL), workgroup::ZERO_IN_LOOPS),
    (Emit, T::SPIRV, workgroup::DECLARE_OWN_TYPES),
    (Emit, T::SPIRV, workgroup::READ_BY_PARTS),
    (Emit, T::SPIRV, workgroup::WRITE_BY_PARTS),
    (Device, T::SPIRV, workgroup::ORDER_AT_SUBGROUP_BARRIERS),
    (Emit, T::SPIRV.union(T::GLSL), coherence::MARK_BUFFERS),
    (Shared, T::GLSL, names::AVOID_RESERVED_PREFIXES),
    (Shared, T::BROWSER, names::YIELD_TO_THE_HOSTS),
    (Shared, T::BROWSER, browser::GIVE_DEFAULT_SIZES),
    (Shared, T::BROWSER.union(T::WEBGL), browser::SPELL_LARGEST_FLOAT),
];

/// The repaired copy of `module`, if it needs one. The functions named in `exports` keep their names
/// and signatures, and every function and global keeps its handle. An error says where it grew too large.
pub fn repaired(
    module: &Module,
    info: &ModuleInfo,
    exports: &[&str],
    level: Level,
    to: Targets,
) -> Result<Option<Module>, naga::Span> {
    let chosen = REPAIRS.iter().filter(|(needed, targets, _)| *needed <= level && targets.intersects(to));
    let mut copy = toolkit::apply(&Facts::new(module, info, exports), chosen.map(|(.., rule)| rule))?;
    if to.contains(T::HLSL)
        && let Some(twins) = Twins::find(copy.as_ref().unwrap_or(module))
    {
        twins.merge(copy.get_or_insert_with(|| module.clone()));
    }
    Ok(copy)
}
