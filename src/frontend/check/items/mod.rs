//! What a file declares: functions, classes, constants, variables, enums and resources.
//!
//! An item is worked out lazily, when something first names it, and only once. `roots` starts that
//! for everything in the compiled file, so of an imported file only what is reached is checked.
//!
//! ```text
//! const SUN = normalize(vec3(0, 3, 4));    Symbol::Global, a constant vec3(0, 0.6, 0.8)
//! function shade(p: vec3) { ... }          Symbol::Function, whose body waits for an instance
//! ```

pub mod classes;
pub mod decorators;
pub mod default_export;
pub mod defines;
pub mod function;
pub mod globals;
#[cfg(any(feature = "bindings", feature = "reload"))]
pub mod host;
pub mod inherit;
pub mod overrides;
pub mod resources;
pub mod roots;
pub mod slots;
pub mod spellings;
