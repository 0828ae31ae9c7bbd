//! Runs every file in `tests/cases`, the examples in the docs, and generated programs.
//!
//! `docs/testing.md` describes the format of a case.

mod bound;
mod builtins;
mod capabilities;
mod case;
mod comments;
mod console;
mod convert;
mod cpu;
mod derivatives;
mod device;
mod docs;
mod doubles;
mod fixes;
mod generated;
#[path = "../../examples/headless/mod.rs"]
mod headless;
mod kernels;
mod kills;
mod loops;
mod mutants;
mod oracles;
mod widths;

use case::Case;
use headless::Result;
use kernels::{EVERY_WAY, Way};
use libtest_mimic::{Arguments, Completion, Trial};
use naga_ts::emit::{Dialect, Options};
use naga_ts::{Diagnostic, Shader, Sources};
use std::path::{Path, PathBuf};

fn main() {
    let (mut trials, mut runs) = (Vec::new(), Vec::new());
    let mut add = |name: String, test: Box<dyn FnOnce() -> Result + Send>| {
        trials.push(Trial::test(name, || test().map_err(|error| error.to_string().into())))
    };
    let folders =
        std::env::var("CASES").map_or(vec!["tests/cases".into(), "examples/shaders".into()], |only| vec![only]);
    for path in folders.into_iter().flat_map(|folder: String| cases(folder)) {
        // Running needs a GPU and no oracle, so it is a test of its own.
        if read_case(&path).is_ok_and(|case| case.runs() || !case.calls.is_empty()) {
            let (name, path) = (format!("run {}", path.display()), path.clone());
            runs.push(Trial::ignorable_test(name, move || run_case(&path).map_err(|error| error.to_string().into())));
        }
        if read_case(&path).is_ok_and(|case| case.runs() && case.targets.iter().any(|target| target == "wgsl")) {
            let path = path.clone();
            add(format!("convert {}", path.display()), Box::new(move || convert::round_trip(&path)));
        }
        if read_case(&path).is_ok_and(|case| case.logs()) {
            let path = path.clone();
            add(format!("console {}", path.display()), Box::new(move || console::check(&path)));
        }
        add(format!("judge {}", path.display()), Box::new(move || judge_case(&path)));
    }
    for page in files("docs", ".md").into_iter().chain(["README.md".into()]) {
        add(page.display().to_string(), Box::new(move || docs::check(&page)));
    }
    add("comments of a case".into(), Box::new(comments::run));
    add("generated programs".into(), Box::new(generated::programs));
    add("generated aliases".into(), Box::new(generated::aliases));
    add("generated numbers".into(), Box::new(generated::numbers));
    add("generated doubles".into(), Box::new(doubles::run));
    add("generated uniformity".into(), Box::new(generated::uniformity));
    add("generated wgsl".into(), Box::new(convert::generated));
    add("generated kernels".into(), Box::new(loops::kernels));
    add("generated sums".into(), Box::new(|| loops::case_from("sums")));
    add("generated algorithms".into(), Box::new(|| loops::case_from("algorithms")));
    add("generated derivatives".into(), Box::new(derivatives::generated));
    add("derivatives of builtins".into(), Box::new(derivatives::rules));
    add("a solver in doubles".into(), Box::new(doubles::solver));
    add("capabilities".into(), Box::new(capabilities::run));
    add("builtins".into(), Box::new(builtins::run));
    add("builtins on other widths".into(), Box::new(widths::run));
    add("mutants of cases".into(), Box::new(mutants::of_cases));
    add("mutants of wgsl".into(), Box::new(mutants::of_wgsl));
    trials.append(&mut runs);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The files under `folder` whose names end in `ending`, in order.
fn files(folder: impl AsRef<Path>, ending: &str) -> Vec<PathBuf> {
    let entries =
        std::fs::read_dir(folder).expect("a folder of tests").map(|entry| entry.expect("a file's name").path());
    let mut found: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files(path, ending) } else { vec![path] }).collect();
    found.retain(|path| path.to_string_lossy().ends_with(ending));
    found.sort();
    found
}

fn cases(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut found = files(folder, ".shade.ts");
    found.retain(|path| path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('_')));
    found
}

/// The value of an environment variable that sizes a test.
fn setting(name: &str, default: u64) -> Result<u64> {
    std::env::var(name).map_or(Ok(default), |text| Ok(text.parse()?))
}

fn read_case(path: &Path) -> Result<Case> {
    Case::parse(&std::fs::read_to_string(path)?)
}

fn judge_case(path: &Path) -> Result {
    let case = read_case(path)?;
    let compiled = case.frontend().compile_file(path);
    let (diagnostics, sources) = said(&compiled);
    case.check_marks(diagnostics, sources)?;
    if !case.marks.is_empty() || compiled.is_err() {
        let rendered: String = diagnostics.iter().map(|diagnostic| diagnostic.emit_to_string(sources)).collect();
        let name =
            path.strip_prefix("tests/cases")?.to_string_lossy().replace(['/', '\\'], "__").replace(".shade.ts", "");
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path("../snapshots");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.bind(|| insta::assert_snapshot!(name, rendered));
        fixes::check(path, diagnostics, sources)?;
    }
    compiled.map_or(Ok(()), |shader| judge(&case, &shader))
}

fn said(compiled: &std::result::Result<Shader, naga_ts::Error>) -> (&[Diagnostic], &Sources) {
    match compiled {
        Ok(shader) => (shader.warnings(), shader.sources()),
        Err(error) => (error.diagnostics(), error.sources()),
    }
}

/// What must hold of the IR and the outputs of a program that compiles.
fn judge(case: &Case, shader: &Shader) -> Result {
    kills::check(shader.module())?;
    oracles::check_outputs(shader, &case.targets, &case.overrides)
}

/// A device that lacks a feature leaves a case to the CPU, unless `EVERY_FEATURE` says that it must have them all.
fn run_case(path: &Path) -> Result<Completion> {
    let case = read_case(path)?;
    let shader = case.frontend().compile_file(path)?;
    let lacking = shader.reflect().required_features() - device::working_features();
    let uses_gpu = lacking.is_empty() || setting("EVERY_FEATURE", 0)? == 1;
    if !case.calls.is_empty() {
        kernels::run(&case, path, &shader, if uses_gpu { EVERY_WAY } else { &[Way::Cpu, Way::Serial] })?;
    }
    if case.runs() {
        if uses_gpu { run(&case, &shader)? } else { run_on_cpu(&case, &shader)? }
    }
    if uses_gpu {
        return Ok(Completion::Completed);
    }
    Ok(Completion::ignored_with(format!("this device lacks {lacking}; `scripts/judge --layer` runs it")))
}

fn run_on_cpu(case: &Case, shader: &Shader) -> Result {
    // The executor makes one draw, into one view.
    if case.views > 1 || case.draws > 1 {
        return Ok(());
    }
    match cpu::run(case, shader) {
        Ok(outcome) => Ok(case.compare(&outcome).map_err(|error| format!("on the CPU: {error}"))?),
        Err(error) if case.cpu_may_refuse && error.is::<naga_ts::Error>() => Ok(()),
        Err(error) => Err(error),
    }
}

fn run(case: &Case, shader: &Shader) -> Result {
    run_on_cpu(case, shader)?;
    case.compare(&device::run(case, shader, &*shader.create_module(&device::gpu().device)?, None)?)
        .map_err(|error| format!("through the IR: {error}"))?;
    // This text has the repairs of `parse`'s module, which `create_module` leaves out where it can.
    let wgsl = shader.to_wgsl(Dialect::Wgpu, &Options::default())?;
    let module = device::guarded(|gpu| {
        Ok(gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl.source.as_str().into()),
        }))
    })?;
    Ok(case
        .compare(&device::run(case, shader, &module, Some(&wgsl))?)
        .map_err(|error| format!("through WGSL: {error}"))?)
}
