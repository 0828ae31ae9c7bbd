//! Draws each Rust example again on the CPU, and compares it with lavapipe's picture in `docs/images`.

#![allow(dead_code, clippy::duplicate_mod, reason = "each example comes whole, and only its data is used")]

#[path = "../examples/cutout.rs"]
mod cutout;
#[path = "../examples/meshes.rs"]
mod meshes;
#[path = "../examples/particles.rs"]
mod particles;

use bytemuck::{bytes_of, cast_slice};
use naga_ts::cpu::{Address, Attribute, Compare, Cpu, Draw, Filter, Frame, Sampler, Texture};
use naga_ts::{Frontend, Shader};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Color = [f32; 4];

const BLACK: Color = [0., 0., 0., 1.];

fn main() -> Result<()> {
    println!("pixels within 2/255 of lavapipe's");
    for (name, pixels) in
        [("cutout", cutout()?), ("deferred", deferred()?), ("particles", particles()?), ("meshes", meshes()?)]
    {
        let file = std::io::Cursor::new(std::fs::read(format!("docs/images/{name}.png"))?);
        let mut theirs = vec![0; 4 * pixels.len()];
        png::Decoder::new(file).read_info()?.next_frame(&mut theirs)?;
        let is_close = |(ours, theirs): &(&Color, &[u8])| {
            ours.iter().zip(*theirs).all(|(a, b)| ((a * 255.).round() as u8).abs_diff(*b) <= 2)
        };
        let close = pixels.iter().zip(theirs.chunks(4)).filter(is_close).count();
        println!("{name:32} {:6.2}%", 100. * close as f64 / pixels.len() as f64);
    }
    Ok(())
}

fn source(name: &str) -> Result<Shader> {
    Ok(Frontend::new().compile_file(format!("examples/shaders/{name}.shade.ts"))?)
}

fn to_srgb([red, green, blue, alpha]: Color) -> Color {
    let curve = |x: f32| if x < 0.0031308 { x * 12.92 } else { 1.055 * x.powf(1. / 2.4) - 0.055 };
    [curve(red), curve(green), curve(blue), alpha]
}

fn in_bytes(color: Color) -> Color {
    color.map(|channel| (channel.clamp(0., 1.) * 255.).round() / 255.)
}

fn smooth(address: Address) -> Sampler {
    Sampler { mag_filter: Filter::Linear, min_filter: Filter::Linear, address: [address; 3], ..Sampler::default() }
}

fn square(side: u32, texel: impl Fn(usize) -> Color) -> Texture {
    Texture::new([side, side, 1], |[x, y, _]| texel((y * side + x) as usize))
}

fn attribute<T>(items: &[T], floats: impl Fn(&T) -> Vec<f32>) -> Vec<[f64; 4]> {
    let widened = |floats: Vec<f32>| std::array::from_fn(|lane| floats.get(lane).map_or(0., |x| f64::from(*x)));
    items.iter().map(floats).map(widened).collect()
}

fn cutout() -> Result<Vec<Color>> {
    let shader = source("cutout")?;
    let (mut cpu, mut frame) = (Cpu::new(&shader), Frame::new([512; 2], 1, [0.96, 0.94, 0.88, 1.]));
    cpu.set_texture("leaf", square(cutout::SIDE, |at| cutout::leaf_texel(at as u32).map(|x| f32::from(x) / 255.)))?;
    cpu.set_sampler("smooth", smooth(Address::ClampToEdge))?;
    cpu.draw(&Draw { vertex: Some("place"), vertices: 0..6, instances: 0..40, ..Draw::new("paint") }, &mut frame)?;
    Ok(frame.colors()[0].clone())
}

fn deferred() -> Result<Vec<Color>> {
    let shader = source("deferred")?;
    let (mut cpu, mut first, mut second) =
        (Cpu::new(&shader), Frame::new([512; 2], 2, [0.; 4]), Frame::new([512; 2], 1, BLACK));
    let spheres = Draw {
        vertex: Some("sphere"),
        vertices: 0..6,
        instances: 0..100,
        depth_test: Compare::Less,
        ..Draw::new("surface")
    };
    cpu.draw(&spheres, &mut first)?;
    cpu.set_texture("albedos", square(512, |at| in_bytes(first.colors()[0][at])))?;
    cpu.set_texture("normals", square(512, |at| first.colors()[1][at].map(|x| half::f16::from_f32(x).into())))?;
    cpu.set_texture("depths", square(512, |at| [first.depths()[at]; 4]))?;
    cpu.draw(&Draw { vertex: Some("screen"), vertices: 0..6, ..Draw::new("light") }, &mut second)?;
    Ok(second.colors()[0].iter().copied().map(to_srgb).collect())
}

fn particles() -> Result<Vec<Color>> {
    let (shader, (start, step)) = (source("particles")?, particles::setting());
    let (mut cpu, mut frame, count) = (Cpu::new(&shader), Frame::new([512; 2], 1, BLACK), start.len() as u32);
    cpu.set_override("size", particles::SIZE)?;
    cpu.set_buffer("step", bytes_of(&step))?;
    cpu.set_buffer("particles", cast_slice(&start))?;
    (0..particles::STEPS).try_for_each(|_| cpu.dispatch("advance", [count.div_ceil(64), 1, 1]))?;
    let moved: Vec<Color> = bytemuck::pod_collect_to_vec(&cpu.buffer("particles")?);
    let half = |first: usize| Attribute::PerInstance(attribute(&moved, |floats| floats[first..][..2].into()));
    // An 8-bit target rounds after each fragment.
    let blend = |new: Color, old: Color| in_bytes(std::array::from_fn(|at| new[at] + old[at]));
    // The two triangles of a strip.
    for vertices in [0..3, 1..4] {
        let attributes = [(0, half(0)), (1, half(2))].into();
        let draw =
            Draw { vertex: Some("place"), vertices, instances: 0..count, attributes, blend, ..Draw::new("glow") };
        cpu.draw(&draw, &mut frame)?;
    }
    Ok(frame.colors()[0].clone())
}

fn meshes() -> Result<Vec<Color>> {
    let draw = |cpu: &Cpu, vertex, fragment, model: usize, frame: &mut Frame| {
        let (vertices, instances) = &meshes::models()[model];
        let attributes = [
            Attribute::PerVertex(attribute(vertices, |vertex| vertex.position.into())),
            Attribute::PerVertex(attribute(vertices, |vertex| vertex.normal.into())),
            Attribute::PerVertex(attribute(vertices, |vertex| vertex.uv.into())),
            Attribute::PerInstance(attribute(instances, |instance| instance.center.into())),
            Attribute::PerInstance(attribute(instances, |instance| vec![instance.scale])),
            Attribute::PerInstance(attribute(instances, |instance| instance.color.map(|x| f32::from(x) / 255.).into())),
            Attribute::PerInstance(attribute(instances, |instance| vec![instance.roughness])),
            Attribute::PerInstance(attribute(instances, |instance| vec![instance.metallic])),
        ];
        let (vertices, instances) = (0..vertices.len() as u32, 0..instances.len() as u32);
        let attributes = (0..).zip(attributes).collect();
        cpu.draw(
            &Draw {
                vertex: Some(vertex),
                vertices,
                instances,
                attributes,
                depth_test: Compare::Less,
                ..Draw::new(fragment)
            },
            frame,
        )
    };
    let path = "examples/shaders/meshes/shadow.shade.ts";
    let shadow = std::fs::read_to_string(path)? + "@fragment export function depth() {}";
    let shadow = Frontend::new().with_loader(naga_ts::FileLoader::new()).compile_as(path, &shadow)?;
    let (mut cpu, mut map) = (Cpu::new(&shadow), Frame::new([1024; 2], 0, BLACK));
    cpu.set_buffer("scene", bytes_of(&meshes::view()))?;
    draw(&cpu, "fromSun", "depth", 0, &mut map)?;

    let lit = source("meshes/lit")?;
    let (mut cpu, mut frame) = (Cpu::new(&lit), Frame::new([768, 512], 1, BLACK));
    cpu.set_buffer("scene", bytes_of(&meshes::view()))?;
    cpu.set_texture("pattern", Texture::from_rgba8([64; 2], &meshes::checks()).ok_or("no such texture")?)?;
    cpu.set_texture("shadowMap", square(1024, |at| [map.depths()[at]; 4]))?;
    cpu.set_sampler("smooth", smooth(Address::Repeat))?;
    cpu.set_sampler("nearer", smooth(Address::ClampToEdge))?;
    (0..2).try_for_each(|model| draw(&cpu, "project", "shade", model, &mut frame))?;
    Ok(frame.colors()[0].iter().copied().map(to_srgb).collect())
}
