//! Runs a case that logs with recording on, and checks that with recording off its calls leave nothing behind.

use crate::kernels::{self, EVERY_WAY, Way};
use crate::{Result, device, judge, read_case, run, run_on_cpu};
use naga_ts::Shader;
use naga_ts::console::{Event, Log};
use naga_ts::cpu::Cpu;
use naga_ts::emit::{Dialect, Options};
use std::path::Path;
use std::sync::mpsc::Receiver;

pub fn check(path: &Path) -> Result {
    let mut case = read_case(path)?;
    let source = std::fs::read_to_string(path)?;
    let (off, without) = (case.frontend().compile_file(path)?, case.frontend().compile(&without_calls(&source)?)?);
    let (off, without) = (fingerprint(&off)?, fingerprint(&without)?);
    if off != without {
        return Err(format!("with recording off it is\n{off}\nbut without the calls\n{without}").into());
    }

    case.records = true;
    let shader = case.frontend().compile_file(path)?;
    judge(&case, &shader)?;
    let uses_gpu = device::working_features().contains(shader.reflect().required_features());
    match (case.calls.is_empty(), uses_gpu) {
        (true, true) => run(&case, &shader),
        (true, false) => run_on_cpu(&case, &shader),
        (false, _) => kernels::run(&case, path, &shader, if uses_gpu { EVERY_WAY } else { &[Way::Cpu, Way::Serial] }),
    }
}

/// Each line that is a call of `console` gives way to the code after its `//=`, which has its arguments' effects.
fn without_calls(source: &str) -> Result<String> {
    let line = |line: &str| match line.trim_start().starts_with("console.") {
        true => format!("{}\n", line.split_once("//=").map_or("", |(_, effects)| effects)),
        false => format!("{line}\n"),
    };
    let text: String = source.lines().map(line).collect();
    if text.contains("console.") { Err("each call of `console` needs a line to itself".into()) } else { Ok(text) }
}

/// The WGSL, and the sizes of the module's arenas, which also count what a writer leaves out.
fn fingerprint(shader: &Shader) -> Result<String> {
    let module = shader.module();
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    let functions = module.functions.iter().map(|(_, function)| function).chain(entries);
    let sizes: Vec<_> =
        functions.map(|each| (&each.name, each.expressions.len(), each.local_variables.len())).collect();
    let wgsl = shader.to_wgsl(Dialect::Wgpu, &Options::default())?.source;
    Ok(format!("{wgsl}{sizes:?}, with {} types and {} constants", module.types.len(), module.constants.len()))
}

pub fn listen(cpu: &mut Cpu) -> Receiver<Event> {
    let (sender, events) = std::sync::mpsc::channel();
    cpu.on_console(move |event| _ = sender.send(event));
    events
}

/// The events since the last time.
pub fn heard(cpu: &Cpu, events: &Receiver<Event>) -> Log {
    Log { events: events.try_iter().collect(), dropped: cpu.console_dropped() }
}

/// Compares `log` with the `// log:` lines of a case. A serial kernel has other invocations, and the same order.
pub fn compare(expected: &[String], log: &Log, is_serial: bool) -> Result {
    let comparable = |line: &str| {
        let line = line.split_once(".shade.ts:").map_or(line, |(_, rest)| rest).trim();
        match line.split_once(" [").zip(line.split_once("] ")).filter(|_| is_serial) {
            Some(((number, _), (_, message))) => format!("{number} {message}\n"),
            None => format!("{line}\n"),
        }
    };
    let expected: String = expected.iter().map(|line| comparable(line)).collect();
    let actual: String = log.to_string().lines().map(comparable).collect();
    if actual == expected { Ok(()) } else { Err(format!("the log is\n{actual}and not\n{expected}").into()) }
}
