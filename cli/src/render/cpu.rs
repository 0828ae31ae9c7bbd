//! Draws a scene with the CPU executor.

use super::images::Image;
use super::{Scene, Supplies, console, waiting};
use crate::args::Inputs;
use crate::session::Session;
use naga_ts::cpu::{Address, Compare, Cpu, Draw, Filter, Frame, Sampler, Texture};
use naga_ts::reflect::{Reflection, ResourceKind, Texel};
use naga_ts::{Error, Shader};

/// Binds every resource of `reflection`, as the GPU's would be.
pub fn prepare<'s>(
    shader: &'s Shader,
    reflection: &Reflection,
    supplies: &Supplies,
    inputs: &Inputs,
) -> Result<Cpu<'s>, Error> {
    let (mut cpu, values) = (Cpu::new(shader), &supplies.values);
    cpu.step_limit = inputs.step_limit.unwrap_or(cpu.step_limit);
    cpu.console_only = supplies.console_only;
    values.overrides.iter().try_for_each(|(key, value)| cpu.set_override(key, *value))?;
    reflection
        .immediates
        .iter()
        .try_for_each(|each| cpu.set_buffer(&each.name, &values.bytes(&each.name, each.size)))?;
    for resource in reflection.resources.iter().filter(|resource| !reflection.is_console(resource)) {
        let name = &resource.name;
        match resource.kind {
            ResourceKind::Buffer { size, .. } => cpu.set_buffer(name, &values.bytes(name, size))?,
            ResourceKind::Sampler { filtering, .. } => {
                let filter = if filtering { Filter::Linear } else { Filter::Nearest };
                cpu.set_sampler(
                    name,
                    Sampler {
                        mag_filter: filter,
                        min_filter: filter,
                        address: [Address::Repeat; 3],
                        ..Sampler::default()
                    },
                )?;
            }
            ResourceKind::Texture { dimension, .. } | ResourceKind::StorageTexture { dimension, .. } => {
                let placeholder = Image::placeholder(dimension);
                let (image, is_picture) = (
                    supplies.images.get(name).unwrap_or(&placeholder),
                    matches!(resource.kind, ResourceKind::Texture { texel: Texel::F32, .. }),
                );
                let texel = |[x, y, _]: [u32; 3]| {
                    image.rgba.as_chunks().0[(y * image.size[0] + x) as usize]
                        .map(|byte| if is_picture { f32::from(byte) / 255. } else { 0. })
                };
                cpu.set_texture(name, Texture::new(image.extent(dimension), texel))?;
            }
            ResourceKind::ExternalTexture | ResourceKind::AccelerationStructure { .. } => {}
        }
    }
    Ok(cpu)
}

pub(super) fn render(scene: &Scene, session: &Session) -> Result<Vec<u8>, Error> {
    let cpu = prepare(scene.shader, &scene.reflection, &scene.supplies, &scene.render.inputs)?;
    let mut frame = Frame::new(scene.render.size, 1, [0.; 4]);
    let (vertex, depth_test) = (
        scene.vertex.as_ref().map(|entry| entry.name.as_str()),
        if scene.tests_depth() { Compare::LessEqual } else { Compare::Always },
    );
    let result = console::on_cpu(cpu, session, |cpu| {
        waiting::with_progress(|progress| {
            let draw =
                Draw { vertex, vertices: scene.vertices(), depth_test, progress, ..Draw::new(&scene.fragment.name) };
            cpu.draw(&draw, &mut frame)
        })
    });
    result.map(|()| frame.to_rgba8())
}
