//! Other people's compilers, as judges of our outputs.

use crate::Result;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga_ts::emit::{Dialect, Options};
use naga_ts::{Code, Shader};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex};

/// Writes `shader` for each of `targets`, and has each output judged where a judge runs here.
pub fn check_outputs(shader: &Shader, targets: &[String], overrides: &[(String, f64)]) -> Result {
    let (reflection, entries) = (shader.reflect(), &shader.module().entry_points);
    let required = reflection.overrides.iter().filter(|each| each.required);
    let value = |name: &String| overrides.iter().find(|(each, _)| each == name).map_or(1., |(_, value)| *value);
    let overrides = required.map(|each| (each.name.clone(), value(&each.name))).collect();
    let options = &Options { overrides, ..Options::default() };
    for target in targets {
        match target.as_str() {
            // Tint knows only what a browser can have. naga must read the rest back.
            "wgsl" if !reflection.features.iter().all(|feature| feature.is_in_webgpu()) => {
                let text = shader.to_wgsl(Dialect::Wgpu, options)?.source;
                let module = naga::front::wgsl::parse_str(&text).map_err(|error| error.emit_to_string(&text))?;
                let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
                validator.validate(&module).map_err(|error| error.emit_to_string(&text))?;
            }
            "wgsl" => tint(&shader.to_wgsl(Dialect::Web, options)?.source)?,
            "spv" => {
                let words = shader.to_spirv(&Options { debug: true, ..options.clone() })?;
                // Vulkan wants an entry point in every module, and a library has none.
                if !entries.is_empty() {
                    // Ray queries and mesh shaders need SPIR-V 1.4.
                    let vulkan = if words[1] > 0x0001_0300 { "vulkan1.2" } else { "vulkan1.1" };
                    judge("spirv-val", &["--target-env", vulkan, "-"], bytemuck::cast_slice(&words))?;
                }
            }
            "metal" => _ = shader.to_msl(options)?,
            "hlsl" => _ = shader.to_hlsl(options)?,
            other => return Err(format!("`{other}` is no target").into()),
        }
    }
    // GLSL ES lacks much, so it may refuse; but what it writes must compile.
    for entry in entries.iter().filter(|_| targets.len() > 1) {
        match shader.to_glsl(entry.stage, &Options { entry: Some(entry.name.clone()), ..options.clone() }) {
            Ok(glsl) => judge(
                "glslangValidator",
                &["--stdin", "-S", &format!("{:?}", entry.stage).to_lowercase()[..4]],
                glsl.source.as_bytes(),
            )?,
            Err(error) if error.diagnostics()[0].code == Code::BackEnd => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

fn spawn(program: &str, arguments: &[&str], errors: Stdio) -> Result<Child> {
    let spawned =
        Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors).spawn();
    Ok(spawned.map_err(|error| format!("cannot run {program}, which scripts/test installs: {error}"))?)
}

/// Runs a program over `input`, and fails with its output unless it succeeds.
pub fn judge(program: &str, arguments: &[&str], input: &[u8]) -> Result {
    let mut child = spawn(program, arguments, Stdio::piped())?;
    child.stdin.take().ok_or("no pipe")?.write_all(input)?;
    let output = child.wait_with_output()?;
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("{program}: {}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat())).into())
    }
}

fn tint(wgsl: &str) -> Result {
    static TINT: LazyLock<Mutex<(Child, BufReader<ChildStdout>)>> = LazyLock::new(|| {
        let mut child = spawn("node", &["tests/oracle/tint.mjs"], Stdio::null()).unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Mutex::new((child, output))
    });
    let (child, output) = &mut *TINT.lock().unwrap();
    let missing = "Tint does not answer; scripts/test installs it";
    writeln!(child.stdin.as_ref().ok_or("no pipe")?, "{}", serde_json::to_string(wgsl)?).map_err(|_| missing)?;
    let verdict = output
        .lines()
        .map_while(std::io::Result::ok)
        .find_map(|line| line.strip_prefix("verdict ").map(String::from))
        .ok_or(missing)?;
    serde_json::from_str::<Option<String>>(&verdict)?.map_or(Ok(()), |error| Err(format!("Tint: {error}").into()))
}
