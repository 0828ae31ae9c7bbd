//! `naga-ts build`.

use crate::args::{Build, Target};
use crate::session::{self, Failure, Session};
use anyhow::{Context, ensure};
use clap::ValueEnum;
use naga_ts::bindings::Hints;
use naga_ts::emit::{Dialect, Options};
use naga_ts::naga::ShaderStage;
use naga_ts::{Error, Shader};
use std::path::Path;

pub fn run(build: &Build, session: &mut Session) -> Result<(), Failure> {
    let targets = build.output.iter().map(|path| target_of(path)).collect::<anyhow::Result<Vec<_>>>()?;
    refuse_idle_options(build, if targets.is_empty() { std::slice::from_ref(&build.target) } else { &targets })?;
    // WGSL is both a source and a target, and this mistake says more than any in the file.
    if target_of(&build.file).is_ok() {
        session.read_source(&build.file)?;
        build.output.iter().try_for_each(|path| session.target(path).map(drop))?;
    }
    session.console = build.console;
    let shader = session.compile(&build.file, &build.source)?;
    if targets.is_empty() {
        return Ok(session::print(&write(&shader, build.target, build)?)?);
    }
    for (path, _) in build.output.iter().zip(&targets).filter(|(_, target)| **target == Target::Rs) {
        refuse_hand_written(path, session)?;
    }
    let files =
        build.output.iter().zip(targets).map(|(path, target)| Ok((path.as_path(), write(&shader, target, build)?)));
    Ok(session.write(&files.collect::<Result<Vec<_>, Error>>()?)?)
}

/// Unlike the other targets' files, a Rust file beside a shader is mostly someone's work.
fn refuse_hand_written(path: &Path, session: &Session) -> anyhow::Result<()> {
    let (target, name) = (session.target(path)?, path.display());
    if target.is_file() {
        let bytes = std::fs::read(target).with_context(|| format!("cannot tell whether naga-ts generated {name}"))?;
        ensure!(
            bytes.is_empty() || naga_ts::bindings::is_generated(&naga_ts::decode(&bytes)),
            "naga-ts did not generate {name}, so it does not replace it; choose another name, or delete the file"
        );
    }
    Ok(())
}

fn refuse_idle_options(build: &Build, targets: &[Target]) -> anyhow::Result<()> {
    use Target::{Comp, Frag, Rs, Spv, Vert, Wgsl};
    ensure!(
        !targets.contains(&Rs) || build.entry.is_none() && build.overrides.is_empty(),
        "Rust bindings hold every entry and keep overrides open; leave out --entry and --override"
    );
    let options: [(_, _, &[_]); 9] = [
        ("--native", build.native, &[Wgsl]),
        ("--flip-y", build.flip_y, &[Spv, Vert, Frag, Comp]),
        ("--debug", build.debug, &[Spv]),
        ("--instance", !build.instance.is_empty(), &[Rs]),
        ("--format", !build.format.is_empty(), &[Rs]),
        ("--dynamic", !build.dynamic.is_empty(), &[Rs]),
        ("--unfilterable", !build.unfilterable.is_empty(), &[Rs]),
        ("--count", !build.count.is_empty(), &[Rs]),
        ("--mint", build.mint, &[Rs]),
    ];
    for (option, is_given, users) in options {
        let is_used = users.iter().any(|target| targets.contains(target));
        ensure!(!is_given || is_used, "{option} applies only to {}; leave it out", extensions(users));
    }
    Ok(())
}

fn extensions(targets: &[Target]) -> String {
    let values = targets.iter().flat_map(Target::to_possible_value);
    values.map(|value| format!(".{}", value.get_name())).collect::<Vec<_>>().join(" ")
}

fn target_of(path: &Path) -> anyhow::Result<Target> {
    path.extension().and_then(|extension| Target::from_str(extension.to_str()?, true).ok()).with_context(|| {
        let known = extensions(Target::value_variants());
        format!("cannot tell the target of {}; end its name in one of {}", path.display(), known)
    })
}

fn write(shader: &Shader, target: Target, build: &Build) -> Result<Vec<u8>, Error> {
    let options = &Options {
        entry: build.entry.clone(),
        overrides: build.overrides.iter().cloned().collect(),
        flip_y: build.flip_y,
        debug: build.debug,
    };
    let text = match target {
        Target::Spv => {
            let words = shader.to_spirv(options)?;
            if shader.module().entry_points.is_empty() {
                session::note(
                    "note: the shader has no entry, so Vulkan cannot load its SPIR-V; export one to run it\n",
                );
            }
            return Ok(words.into_iter().flat_map(u32::to_le_bytes).collect());
        }
        Target::Wgsl => {
            let wgsl = shader.to_wgsl(if build.native { Dialect::Wgpu } else { Dialect::Web }, options)?;
            wgsl.renamed.iter().for_each(|(name, new)| {
                session::note(&format!("note: `{name}` is `{new}` in the WGSL, which cannot use that name\n"))
            });
            wgsl.source
        }
        Target::Rs => {
            let Build { instance, format, dynamic, unfilterable, count, mint, .. } = build.clone();
            Hints { instance, format, dynamic, unfilterable, count, mint, reload: None }.generate(shader)?
        }
        Target::Metal => shader.to_msl(options)?.source,
        Target::Hlsl => shader.to_hlsl(options)?.source,
        Target::Vert => shader.to_glsl(ShaderStage::Vertex, options)?.source,
        Target::Frag => shader.to_glsl(ShaderStage::Fragment, options)?.source,
        Target::Comp => shader.to_glsl(ShaderStage::Compute, options)?.source,
    };
    Ok(text.into_bytes())
}
