//! The library as its users call it.

mod bindings;
mod console;
mod convert;
mod cpu;
mod cpu_kernels;
mod cpu_native;
mod device_limits;
mod doubles;
mod editor;
#[path = "../../examples/headless/mod.rs"]
mod headless;
mod imports_of_wgsl;
mod kernel_bindings;
mod kernel_hosts;
mod kernel_refusals;
mod kernels;
mod layers;
mod limits;
mod native;
mod native_outputs;
mod outputs;
mod packages;
mod pipeline;
mod reflection;
mod reload;
mod sources;
mod startup;
mod tutorial;
mod uniformity;
mod values;
mod variants;

use naga_ts::{Frontend, Shader};
use std::sync::LazyLock;

fn compile(source: &str) -> Shader {
    Frontend::new().compile(source).unwrap()
}

fn gpu() -> &'static headless::Gpu {
    static GPU: LazyLock<headless::Gpu> =
        LazyLock::new(|| headless::Gpu::open(wgpu::Features::all()).expect("a GPU; scripts/test installs lavapipe"));
    &GPU
}

/// The line and the message of the only diagnostic.
fn only(error: &naga_ts::Error) -> (usize, &str) {
    let [diagnostic] = error.diagnostics() else { panic!("not one diagnostic: {error}") };
    (error.sources().location(diagnostic.span).line, &diagnostic.message)
}
