//! Converted and imported WGSL, judged by results: those that a case states, and those that Dawn gets from generated WGSL.

use crate::case::Case;
use crate::{Result, device, files, oracles, read_case, run_on_cpu, setting};
use naga_ts::convert::from_wgsl;
use naga_ts::emit::{Dialect, Options};
use naga_ts::{Code, Frontend, Shader};
use std::path::{Path, PathBuf};

/// The case, written as WGSL and then converted or imported, gives its values again.
pub fn round_trip(path: &Path) -> Result {
    let mut case = read_case(path)?;
    let wgsl = case.frontend().compile_file(path)?.to_wgsl(Dialect::Wgpu, &Options::default())?;
    let overrides = case.overrides.iter_mut().map(|(name, _)| name);
    for name in overrides.chain(&mut case.later_entries).chain([&mut case.entry]) {
        *name = wgsl.name(name).to_owned();
    }
    run(&case, &Frontend::new().compile(&from_wgsl("case.wgsl", &wgsl.source)?)?)?;
    Ok(run(&case, &imported(wgsl.source)?).map_err(|error| format!("imported: {error}"))?)
}

/// A program that re-exports all of `wgsl`.
fn imported(wgsl: String) -> Result<Shader> {
    let loader = move |path: &Path| (path == "case.wgsl").then(|| wgsl.clone());
    Ok(Frontend::new().with_loader(loader).compile("export * from './case.wgsl';")?)
}

fn run(case: &Case, shader: &Shader) -> Result {
    let gpu = device::gpu;
    // The CPU is quicker, but lacks some of wgpu's own features.
    if case.cpu_may_refuse && gpu().device.features().contains(shader.reflect().required_features()) {
        return case.compare(&device::run(case, shader, &*shader.create_module(&gpu().device)?, None)?);
    }
    run_on_cpu(case, shader)
}

/// A generated program computes what Dawn does with its WGSL.
pub fn generated() -> Result {
    let (folder, count) = (PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("wgsl"), setting("WGSL", 100)?);
    _ = std::fs::remove_dir_all(&folder);
    let (seed, script) = (setting("SEED", 1)?.to_string(), "tests/generators/wgsl.mjs");
    oracles::judge("node", &[script, &seed, &count.to_string(), &folder.to_string_lossy()], &[])?;
    let (paths, mut refused, mut failures) = (files(&folder, ".wgsl"), 0, Vec::new());
    assert_eq!(paths.len() as u64, count);
    for path in paths {
        match agrees_with_dawn(&path) {
            Ok(is_converted) => refused += u64::from(!is_converted),
            Err(error) => failures.push(format!("{}: {error}", path.display())),
        }
    }
    println!("wgsl: {count} generated, {refused} refused, {} differ", failures.len());
    failures.extend((refused > 1 + count / 20).then(|| "more than one in twenty was refused".to_owned()));
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

/// `false` if a call replaces an object while a place in it is being found, which is the one refusal allowed.
fn agrees_with_dawn(path: &Path) -> Result<bool> {
    let wgsl = std::fs::read_to_string(path)?;
    let results: String =
        wgsl.lines().filter(|line| line.starts_with("// out")).flat_map(|line| [line, "\n"]).collect();
    run_on_cpu(&Case::parse(&results)?, &imported(wgsl.clone())?).map_err(|error| format!("imported: {error}"))?;
    let typescript = match from_wgsl(path, &wgsl) {
        Err(error) if error.diagnostics().iter().all(|each| each.code == Code::ReplacedObject) => return Ok(false),
        converted => converted?,
    };
    std::fs::write(path.with_extension("shade.ts"), &typescript)?;
    // The results are in a comment, which must have come through.
    let case = Case::parse(&typescript)?;
    assert!(case.runs());
    run_on_cpu(&case, &Frontend::new().compile(&typescript)?).map(|()| true)
}
