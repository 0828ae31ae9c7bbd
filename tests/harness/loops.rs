//! Seeded kernels from `tests/generators`, whose right answers come from Node.

use crate::case::Case;
use crate::generated::generate;
use crate::kernels::{self, EVERY_WAY, Way};
use crate::{Result, setting};
use naga_ts::reflect::Work;
use naga_ts::{Code, Shader};
use std::path::Path;

/// As in `kernels.mjs`.
const KERNELS_PER_FILE: u64 = 20;

#[derive(Debug, Default)]
struct Tally {
    kernels: usize,
    loops: usize,
    /// The kernels that fit the table, and those among them that have a serial loop.
    fitting: usize,
    unproven: usize,
    /// The others, and those among them that have a serial loop.
    dependent: usize,
    warned: usize,
    on_the_gpu: usize,
}

/// Each kernel computes what Node does, with no race. One that fits the documented table has no serial loop.
pub fn kernels() -> Result {
    let (count, one_in) = (setting("KERNELS", 100)?.div_ceil(KERNELS_PER_FILE), setting("GPU_ONE_IN", 1)?);
    let (mut tally, mut failures) = (Tally::default(), Vec::new());
    for (index, path) in (0..).zip(generate("kernels", count)?) {
        let found = check_file(&path, index % one_in == 0, index == 0, &mut tally);
        let found = found.unwrap_or_else(|error| vec![error.to_string()]);
        failures.extend(found.into_iter().map(|failure| format!("{}: {failure}", path.display())));
    }
    println!("kernels: {tally:?}, {} failures", failures.len());
    if !failures.is_empty() {
        return Err(failures.join("\n").into());
    }
    assert_eq!(tally.kernels as u64, count * KERNELS_PER_FILE);
    Ok(())
}

fn check_file(path: &Path, uses_gpu: bool, is_judged: bool, tally: &mut Tally) -> Result<Vec<String>> {
    let source = std::fs::read_to_string(path)?;
    let case = Case::parse(&source)?;
    let shader = case.frontend().compile_file(path)?;
    let mut failures = check_proofs(&shader, tally);
    for count in source.lines().filter_map(|line| line.strip_prefix("// loops: ")) {
        tally.loops += count.parse::<usize>()?;
    }
    tally.on_the_gpu += if uses_gpu { KERNELS_PER_FILE as usize } else { 0 };
    failures.extend(kernels::failures(
        &case,
        path,
        &shader,
        if uses_gpu { EVERY_WAY } else { &[Way::Cpu, Way::Serial] },
    )?);
    if is_judged {
        crate::judge(&case, &shader)?;
    }
    Ok(failures)
}

fn check_proofs(shader: &Shader, tally: &mut Tally) -> Vec<String> {
    let (kernels, mut failures) = (shader.reflect().kernels, Vec::new());
    for (index, kernel) in kernels.iter().enumerate() {
        let span = kernel.origin.span.start..kernels.get(index + 1).map_or(u32::MAX, |next| next.origin.span.start);
        let mut warnings = shader.warnings().iter();
        let warning = warnings.find(|each| each.code == Code::SerialLoop && span.contains(&each.span.start));
        tally.kernels += 1;
        if kernel.name.starts_with("depends") {
            tally.dependent += 1;
            tally.warned += usize::from(warning.is_some());
            continue;
        }
        tally.fitting += 1;
        if warning.is_some() || kernel.steps.iter().all(|step| step.work == Work::Serial) {
            let why = warning.map(|warning| warning.emit_to_string(shader.sources())).unwrap_or_default();
            failures.push(format!("`{}` is not proven parallel\n{why}", kernel.name));
            tally.unproven += 1;
        }
    }
    failures
}

/// One generated file of kernels, checked as a case is.
pub fn case_from(generator: &str) -> Result {
    let [path] = &generate(generator, 1)?[..] else { return Err("not one file".into()) };
    let case = crate::read_case(path)?;
    let shader = case.frontend().compile_file(path)?;
    assert!(!case.calls.is_empty());
    case.check_marks(shader.warnings(), shader.sources())?;
    kernels::run(&case, path, &shader, EVERY_WAY)?;
    crate::judge(&case, &shader)
}
