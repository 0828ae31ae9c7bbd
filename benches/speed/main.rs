//! The figures in `docs/speed.md`, each a ratio of two measurements in this run.
//!
//! `cargo bench --bench speed -- compile` runs one part: `compile`, `floor`, `scale`, `fresh`, `code`, `converted`,
//! `grad`, `cpu` or `counts`.

mod compiling;
mod counts;
#[path = "../../examples/headless/mod.rs"]
mod headless;
mod pbr;
mod programs;
#[path = "../race/mod.rs"]
mod race;
mod running;

use naga_ts::Frontend;

/// The README's shader as its twin has it, with normals from three more samples.
const SAMPLED: &str = "benches/twins/raymarch";

const EXAMPLES: [(&str, &str); 4] = [
    ("raymarch", SAMPLED),
    ("path-tracer", "examples/shaders/path-tracer/main"),
    ("stained-glass", "examples/shaders/stained-glass"),
    ("mandelbrot", "examples/shaders/mandelbrot"),
];

fn main() -> headless::Result {
    if let Some(outcome) = compiling::run_as_child().or_else(counts::run_as_child) {
        return outcome;
    }
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts: [(_, fn() -> headless::Result); 9] = [
        ("compile", compiling::compile),
        ("floor", compiling::floor),
        ("scale", compiling::scale),
        ("fresh", compiling::fresh),
        ("code", running::code),
        ("converted", running::converted),
        ("grad", running::grad),
        ("cpu", running::cpu),
        ("counts", counts::counts),
    ];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
        .try_for_each(|(_, part)| part())
}

fn naga(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    validate(&module);
    module
}

fn validate(module: &naga::Module) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
}

fn example(path: &str) -> naga_ts::Shader {
    Frontend::new().compile_file(format!("{path}.shade.ts")).unwrap()
}

fn twin(name: &str) -> std::io::Result<String> {
    std::fs::read_to_string(format!("benches/twins/{name}.wgsl"))
}
