//! Hot reloading for generated bindings. `docs/rust.md` shows how an application uses it.
//!
//! Bindings record the *contract* that their Rust relies on. An edit is compiled, held to that contract, and tried on
//! the device, and only then replaces the module.
//!
//! ```text
//! a save -> compile -> the contract -> the module and the application's pipelines, in an error scope -> swap
//! ```

pub(crate) mod contract;
#[cfg(feature = "reload")]
mod reloader;

#[cfg(feature = "reload")]
pub use reloader::{Built, Edit, Reloader};
