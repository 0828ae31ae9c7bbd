//! Makes the calls of a kernel case: on the CPU by the plan and in order, and on wgpu.

use crate::case::{Case, Floats};
use crate::{Result, console, device};
use naga_ts::console::Log;
use naga_ts::cpu::{self, Cpu, Packed};
use naga_ts::reflect::{ParameterKind, Reflection};
use naga_ts::{Code, Shader, gpu};
use serde_json::{Map, Value};
use std::path::Path;

/// A `// call` line, and those that belong to it.
#[derive(Default)]
pub struct Call {
    pub line: usize,
    pub kernel: String,
    pub given: Map<String, Value>,
    pub after: Map<String, Value>,
    pub result: Option<Value>,
    /// Where a sum in order rounds differently.
    pub serial_result: Option<Value>,
    /// A part of the message with which the plan refuses the call.
    pub unmet: Option<String>,
    pub log: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Cpu,
    Serial,
    Gpu,
}

pub const EVERY_WAY: &[Way] = &[Way::Cpu, Way::Serial, Way::Gpu];

/// Writes out each `{"repeat": [1, 2], "length": 5}`.
fn expand(value: &Value) -> Value {
    match (value, value["repeat"].as_array().zip(value["length"].as_u64())) {
        (_, Some((pattern, length))) => pattern.iter().cycle().take(length as usize).cloned().collect(),
        (Value::Object(fields), _) => fields.iter().map(|(name, field)| (name.clone(), expand(field))).collect(),
        _ => value.clone(),
    }
}

/// Where `actual` first differs, from the top down, and how.
fn difference(expected: &Value, actual: &Value, floats: Floats) -> Option<String> {
    let within =
        |step: &dyn Fn() -> String, expected, actual| difference(expected, actual, floats).map(|rest| step() + &rest);
    let agrees = match (expected, actual) {
        (Value::Array(expected), Value::Array(actual)) if expected.len() != actual.len() => {
            return Some(format!(" has {} elements, not {}", actual.len(), expected.len()));
        }
        (Value::Array(expected), Value::Array(actual)) => {
            let mut pairs = expected.iter().zip(actual).enumerate();
            return pairs.find_map(|(index, (expected, actual))| within(&|| format!("[{index}]"), expected, actual));
        }
        (Value::Object(fields), Value::Object(others)) if fields.keys().eq(others.keys()) => {
            return fields.iter().find_map(|(name, field)| within(&|| format!(".{name}"), field, &actual[name]));
        }
        (Value::Number(expected), Value::Number(actual)) if actual.is_f64() => {
            let (expected, actual) = (expected.as_f64()?, actual.as_f64()?);
            match floats {
                Floats::Doubles => expected == actual,
                Floats::Exact => expected as f32 == actual as f32,
                Floats::Near => (actual - expected).abs() <= 1e-4 * expected.abs().max(1.),
            }
        }
        _ => expected == actual,
    };
    (!agrees).then(|| format!(" is {actual}, not {expected}"))
}

/// A shader, and one way to call its kernels.
struct Caller<'s> {
    case: &'s Case,
    shader: &'s Shader,
    reflection: Reflection,
    way: Way,
    cpu: Cpu<'s>,
    /// That of the last call, since the next is mostly to the same kernel.
    pipelines: Option<gpu::Kernel>,
    /// That of the last call.
    log: Log,
}

impl<'s> Caller<'s> {
    fn new(case: &'s Case, shader: &'s Shader, way: Way) -> Self {
        Self {
            case,
            shader,
            reflection: shader.reflect(),
            way,
            cpu: Cpu::new(shader),
            pipelines: None,
            log: Log::default(),
        }
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Result<cpu::Call> {
        let overrides: Vec<_> = self.case.overrides.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        if self.way != Way::Gpu {
            overrides.iter().try_for_each(|(name, value)| self.cpu.set_override(name, *value))?;
            let events = console::listen(&mut self.cpu);
            let call = self.cpu.call_json(name, arguments);
            self.log = console::heard(&self.cpu, &events);
            return Ok(call?);
        }
        device::guarded(|gpu| {
            let mut kernel = match self.pipelines.take().filter(|kernel| kernel.plan().name == name) {
                Some(kernel) => kernel,
                None => gpu::Kernel::with_overrides(&gpu.device, self.shader, name, &overrides)?,
            };
            let packed = Packed::new(self.shader, &self.reflection, name, arguments)?;
            let console = gpu::Console::new(&gpu.device, self.shader, None);
            kernel.set_console(&console)?;
            let call = pollster::block_on(packed.run(self.pipelines.insert(kernel), &gpu.queue))?;
            self.log = pollster::block_on(console.read(&gpu.device, &gpu.queue))?;
            Ok(call)
        })
    }

    fn check(&mut self, call: &Call) -> Result {
        let Call { kernel, line, .. } = call;
        Ok(self.compare(call).map_err(|error| format!("`{kernel}` of line {line}, {:?}: {error}", self.way))?)
    }

    fn compare(&mut self, call: &Call) -> Result {
        let parameters = self.reflection.kernel(&call.kernel).ok_or("there is no such kernel")?.parameters.clone();
        let is_parameter = |name: &&String| parameters.iter().any(|parameter| parameter.name == **name);
        if let Some(stray) = call.given.keys().chain(call.after.keys()).find(|name| !is_parameter(name)) {
            return Err(format!("`{stray}` is no parameter").into());
        }
        let given = |name: &String| call.given.get(name).map(expand).ok_or(format!("`{name}` is not given"));
        let arguments = parameters.iter().map(|each| given(&each.name)).collect::<std::result::Result<Vec<_>, _>>()?;
        let outcome = match &call.unmet {
            // With no plan there is nothing to check beforehand.
            Some(_) if self.way == Way::Serial => return Ok(()),
            Some(text) => return expect_unmet(self.call(&call.kernel, &arguments), text),
            None => self.call(&call.kernel, &arguments)?,
        };
        if self.case.records {
            console::compare(&call.log, &self.log, self.way == Way::Serial)?;
        }

        let differs = |what: &str, expected: &Value, actual: &Value| -> Result {
            let found = difference(expected, actual, self.case.floats);
            found.map_or(Ok(()), |found| Err(format!("{what}{found}").into()))
        };
        for ((parameter, before), actual) in parameters.iter().zip(arguments).zip(&outcome.arguments) {
            let expected = match (call.after.get(&parameter.name), &parameter.kind) {
                (Some(after), _) => expand(after),
                (None, ParameterKind::Array(array)) if array.list_offset.is_some() => {
                    serde_json::json!({ "items": before["items"], "length": before["items"].as_array().map(Vec::len) })
                }
                (None, ParameterKind::Array(array)) if array.written => before,
                (None, _) => continue,
            };
            differs(&parameter.name, &expected, actual)?;
        }
        let result = call.serial_result.as_ref().filter(|_| self.way == Way::Serial).or(call.result.as_ref());
        differs("the result", result.unwrap_or(&Value::Null), &outcome.result)
    }
}

fn expect_unmet(outcome: Result<cpu::Call>, text: &str) -> Result {
    let error = outcome.err().ok_or("the call is not refused")?;
    match error.downcast_ref::<naga_ts::Error>().map(naga_ts::Error::diagnostics) {
        Some([only])
            if only.code == Code::BadSetting && only.span != Default::default() && only.message.contains(text) =>
        {
            Ok(())
        }
        _ => Err(format!("the refusal is no TS8123 with a line that says `{text}`: {error}").into()),
    }
}

/// Makes every call in each of `ways`, and gives what went wrong. `shader` is what the file at `path` compiles to.
pub fn failures(case: &Case, path: &Path, shader: &Shader, ways: &[Way]) -> Result<Vec<String>> {
    let (serial, mut failures) = (case.frontend().serial_kernels(true).compile_file(path)?, Vec::new());
    for &way in ways {
        let mut caller = Caller::new(case, if way == Way::Serial { &serial } else { shader }, way);
        failures.extend(case.calls.iter().filter_map(|call| Some(caller.check(call).err()?.to_string())));
    }
    Ok(failures)
}

pub fn run(case: &Case, path: &Path, shader: &Shader, ways: &[Way]) -> Result {
    let failures = failures(case, path, shader, ways)?;
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}
