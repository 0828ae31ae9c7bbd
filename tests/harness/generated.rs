//! Seeded programs from `tests/generators`, whose right answers come from Node and from Tint.

use crate::case::Case;
use crate::{Result, cases, cpu, oracles, setting};
use naga_ts::{Code, Frontend, Severity, Shader};
use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Has a generator write `count` files.
pub fn generate(generator: &str, count: u64) -> Result<Vec<PathBuf>> {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(generator);
    _ = std::fs::remove_dir_all(&folder);
    let script = format!("tests/generators/{generator}.mjs");
    oracles::judge(
        "node",
        &[&script, &setting("SEED", 1)?.to_string(), &count.to_string(), &folder.to_string_lossy()],
        &[],
    )?;
    let paths = cases(&folder);
    assert_eq!(paths.len() as u64, count);
    Ok(paths)
}

/// Runs `check` on each generated file, and gives the share of them that naga-ts refused.
fn each(generator: &str, count: u64, check: impl Fn(&Path, &str) -> Result<bool>) -> Result<f64> {
    let (mut refused, mut failures) = (0, Vec::new());
    for path in generate(generator, count)? {
        match check(&path, &std::fs::read_to_string(&path)?) {
            Ok(is_accepted) => refused += u32::from(!is_accepted),
            Err(error) => failures.push(format!("{}: {error}", path.display())),
        }
    }
    println!("{generator}: {count} generated, {refused} refused, {} differ", failures.len());
    if failures.is_empty() { Ok(f64::from(refused) / count as f64) } else { Err(failures.join("\n").into()) }
}

fn has_only(error: &naga_ts::Error, codes: &[Code]) -> bool {
    error.diagnostics().iter().all(|each| each.severity == Severity::Warning || codes.contains(&each.code))
}

fn expect_share(refused: f64, allowed: Range<f64>) -> Result {
    if allowed.contains(&refused) {
        Ok(())
    } else {
        Err(format!("a share of {refused} was refused, which is outside {allowed:.3?}").into())
    }
}

/// A program must compute what Node does, or be refused under an Objects rule if it shares an object.
fn agrees_with_node(path: &Path, source: &str, run: fn(&Case, &Shader) -> Result) -> Result<bool> {
    match Frontend::new().compile_file(path) {
        Ok(shader) => {
            let case = Case::parse(source)?;
            assert!(case.runs());
            run(&case, &shader).map(|()| true)
        }
        Err(error) if source.starts_with("// objects: unshared") => Err(error.into()),
        Err(error) if has_only(&error, &[Code::SharedObject, Code::ReplacedObject, Code::Aliasing]) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

pub fn programs() -> Result {
    let run = |case: &Case, shader: &Shader| crate::judge(case, shader).and_then(|()| crate::run(case, shader));
    let check = |path: &Path, source: &str| agrees_with_node(path, source, run);
    expect_share(each("programs", setting("PROGRAMS", 100)?, check)?, 0.0..0.1)
}

/// These run on the CPU alone, so that there can be many.
pub fn aliases() -> Result {
    let run = |case: &Case, shader: &Shader| case.compare(&cpu::run(case, shader)?);
    let check = |path: &Path, source: &str| agrees_with_node(path, source, run);
    let count = setting("ALIASES", 1000)?;
    // A refusal passes unchecked, so a rise in their share is the only sign that the analysis has grown too strict. A
    // fall means that it has grown sharper, or the generator tamer. Measure again when either is meant.
    const MEASURED: f64 = 0.339;
    // Other seeds give other shares, nearly always within three standard errors.
    let margin = 3. * (MEASURED * (1. - MEASURED) / count as f64).sqrt();
    expect_share(each("aliases", count, check)?, MEASURED - margin..MEASURED + margin)
}

/// Logs each variable that a program of `numbers` puts out, as a fraction and, through a closure, as an integer.
fn with_logs(source: &str) -> String {
    let logged = |line: &str| {
        let name = line.trim_start().strip_prefix("out[at++] = ")?.strip_suffix(';')?;
        let low = format!("const low = () => Math.min(Math.abs({name}), 9) & 1;");
        let log = format!("{{ {low} console.log([{name}, {name} / 3], low()); }}");
        name.chars().all(char::is_alphanumeric).then(|| format!("{log} {line}\n"))
    };
    source.lines().map(|line| logged(line).unwrap_or_else(|| format!("{line}\n"))).collect()
}

/// Programs with no type on any number compute what Node does, also with logs. All run on the CPU, and every tenth on
/// the GPU too.
pub fn numbers() -> Result {
    let seen = Cell::new(0_u64);
    let check = |path: &Path, source: &str| -> Result<bool> {
        let is_tenth = seen.get() == 0;
        seen.set((seen.get() + 1) % 10);
        let shader = match Frontend::new().compile_file(path) {
            Ok(shader) => shader,
            Err(error) if error.diagnostics().iter().any(|each| each.code == Code::Internal) => {
                return Err(error.into());
            }
            Err(error) => {
                let first = error.diagnostics().iter().find(|each| each.severity == Severity::Error);
                println!("{}: {}", path.display(), first.map_or("", |each| each.message.as_str()));
                return Ok(false);
            }
        };
        let case = Case::parse(source)?;
        assert!(case.runs());
        if is_tenth {
            crate::judge(&case, &shader)?;
            crate::run(&case, &shader)?;
        } else {
            case.compare(&cpu::run(&case, &shader)?)?;
        }
        case.compare(&cpu::run(&case, &Frontend::new().console(true).compile(&with_logs(source))?)?)?;
        Ok(true)
    };
    expect_share(each("numbers", setting("NUMBERS", 300)?, check)?, 0.0..0.02)
}

/// Each program gets the verdict that Tint gives its WGSL twin, and Tint takes our WGSL.
pub fn uniformity() -> Result {
    let refused = each("uniformity", setting("UNIFORMITY", 300)?, |path, source| {
        match (Frontend::new().compile_file(path), source.starts_with("// tint: accepts")) {
            (Ok(shader), true) => crate::kills::check(shader.module())
                .and_then(|()| oracles::check_outputs(&shader, &["wgsl".into()], &[]))
                .map(|()| true),
            (Ok(_), false) => Err("Tint refuses this, and naga-ts accepts it".into()),
            (Err(error), false) if has_only(&error, &[Code::NonUniform]) => Ok(false),
            (Err(error), _) => Err(error.into()),
        }
    })?;
    expect_share(refused, 0.25..0.75)
}
