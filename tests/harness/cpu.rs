//! Runs a case on the CPU executor.

use crate::case::{Case, Outcome, SIDE};
use crate::{Result, console};
use naga_ts::Shader;
use naga_ts::cpu::{Compare, Cpu, Draw, Frame, Texture};
use naga_ts::reflect::{BufferUsage, ResourceKind};

pub fn run(case: &Case, shader: &Shader) -> Result<Outcome> {
    let (mut cpu, reflection, mut outcome) = (Cpu::new(shader), shader.reflect(), Outcome::default());
    let events = console::listen(&mut cpu);
    case.overrides.iter().try_for_each(|(name, value)| cpu.set_override(name, *value))?;
    for resource in reflection.resources.iter().filter(|resource| !resource.optional) {
        if let ResourceKind::Buffer { usage, .. } = resource.kind {
            cpu.set_buffer(&resource.name, &case.buffer((resource.binding, 0), usage == BufferUsage::Uniform))?;
        } else if let Some((size, rgba)) = case.textures.get(&(resource.binding, 0)) {
            cpu.set_texture(&resource.name, Texture::from_rgba8(*size, rgba).ok_or("a texture of the wrong size")?)?;
        } else if let ResourceKind::StorageTexture { .. } = resource.kind {
            cpu.set_texture(&resource.name, Texture::new([SIDE, SIDE, 1], |_| [0.; 4]))?;
        }
    }
    reflection.immediates.iter().try_for_each(|immediate| cpu.set_buffer(&immediate.name, &case.immediates))?;
    if case.draws() {
        let mut frame = Frame::new([SIDE; 2], case.color_targets(), [-1.; 4]);
        let vertex = ["ms", "vs"].into_iter().find(|name| reflection.entry(name).is_some());
        let depth_test = if case.nearer_wins { Compare::Less } else { Compare::Always };
        cpu.draw(&Draw { vertex, depth_test, ..Draw::new("fs") }, &mut frame)?;
        outcome.colors = frame.colors().iter().map(|target| bytemuck::cast_slice(target).into()).collect();
        outcome.depth = bytemuck::cast_slice(frame.depths()).into();
    } else {
        [&case.entry]
            .into_iter()
            .chain(&case.later_entries)
            .try_for_each(|entry| cpu.dispatch(entry, case.dispatch))?;
    }
    let first = reflection.resources.first().and_then(|resource| cpu.buffer(&resource.name).ok());
    Ok(Outcome { out: first.unwrap_or_default(), log: console::heard(&cpu, &events), ..outcome })
}
