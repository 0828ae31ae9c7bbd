//! `naga-ts run`: calls a function or a kernel, with JSON for its values.

use crate::args::{Argument, Run, RunBackend};
use crate::render::{self, Supplies};
use crate::session::{self, Failure, Session};
use anyhow::{Context, anyhow};
use naga_ts::cpu::{Call, Packed};
use naga_ts::reflect::{Kernel, ParameterKind, Reflection};
use serde_json::Value;

pub fn run(run: &Run, session: &mut Session) -> Result<(), Failure> {
    let Run { function: name, inputs, .. } = run;
    inputs.check_limits(run.backend == RunBackend::Gpu)?;
    (session.serial_kernels, session.console) = (run.serial, true);
    let shader = &session.compile(&run.file, &run.source)?;
    let arguments = run.arguments.iter().map(|each| read(each, session)).collect::<anyhow::Result<Vec<_>>>()?;
    let reflection = shader.reflect();
    let kernel = reflection.kernel(name);
    let mut declared = reflection.clone();
    declared.resources.retain(|resource| reflection.kernels.iter().all(|kernel| kernel.group != resource.group));
    let supplies = Supplies::new(&declared, inputs, session)?;
    if let Some(kernel) = kernel {
        declared = declared.for_entries(&kernel.steps.iter().map(|step| &*step.entry).collect::<Vec<_>>());
    }
    supplies.note_unset(&if kernel.is_some() { only_used(&declared) } else { declared.clone() });

    let call = match run.backend {
        RunBackend::Cpu => {
            let cpu = render::cpu::prepare(shader, &declared, &supplies, inputs)?;
            render::console::on_cpu(cpu, session, |cpu| cpu.call_json(name, &arguments))?
        }
        RunBackend::Gpu if kernel.is_none() && is_exported(shader, name) => {
            return Err(anyhow!(
                "`{name}` takes no unsized array, so it is no kernel, and only `--backend cpu` can call it"
            )
            .into());
        }
        RunBackend::Gpu => {
            let packed = Packed::new(shader, &reflection, name, &arguments)?;
            render::gpu::call_kernel(shader, &declared, &supplies, run, packed, session)?
        }
    };
    if call.discarded {
        session::note("note: the call discarded\n");
    }
    let mut text = match kernel {
        Some(kernel) => describe(kernel, &call),
        None => serde_json::to_string(&call.result),
    }
    .context("cannot write JSON")?;
    text.push('\n');
    Ok(session::print(text.as_bytes())?)
}

fn is_exported(shader: &naga_ts::Shader, name: &str) -> bool {
    shader.exports().iter().any(|handle| shader.module().functions[*handle].name.as_deref() == Some(name))
}

/// With only the resources and the immediates that its entries use.
fn only_used(reflection: &Reflection) -> Reflection {
    let is_used = |name: &String| reflection.entries.iter().any(|entry| entry.uses.contains(name));
    let mut used = reflection.clone();
    used.resources.retain(|resource| is_used(&resource.name));
    used.immediates.retain(|immediate| is_used(&immediate.name));
    used
}

fn read(argument: &Argument, session: &mut Session) -> anyhow::Result<Value> {
    match argument {
        Argument::Json(value) => Ok(value.clone()),
        Argument::File(path) => serde_json::from_str(&naga_ts::decode(&session.read(path)?))
            .with_context(|| format!("{} does not hold JSON", path.display())),
    }
}

/// The result, and the arrays that the kernel writes, in the order of its parameters.
fn describe(kernel: &Kernel, call: &Call) -> serde_json::Result<String> {
    let mut after = Vec::new();
    for (parameter, value) in kernel.parameters.iter().zip(&call.arguments) {
        if matches!(&parameter.kind, ParameterKind::Array(array) if array.written) {
            after.push(format!("{}:{}", Value::from(&*parameter.name), serde_json::to_string(value)?));
        }
    }
    Ok(format!(r#"{{"result":{},"after":{{{}}}}}"#, call.result, after.join(",")))
}
