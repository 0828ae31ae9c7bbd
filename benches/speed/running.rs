//! How fast the generated code runs, against WGSL on a GPU, and on the CPU executor.

use crate::race::race;
use crate::{EXAMPLES, SAMPLED, example, headless, naga, pbr, twin};
use naga_ts::Frontend;

/// Makes a function that draws the module's only fragment entry `passes` times and waits for it.
fn drawing(gpu: &headless::Gpu, module: naga::Module, side: u32, passes: u32) -> impl Fn() -> Vec<u8> {
    let create = |module| {
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)),
        })
    };
    let (entry, has_uniform) = (
        module.entry_points[0].name.clone(),
        module.global_variables.iter().any(|(_, global)| global.binding.is_some()),
    );
    let (module, screen) =
        (create(module), create(Frontend::new().parse(include_str!("../../cli/src/render/screen.shade.ts")).unwrap()));
    let (format, buffer) = (wgpu::TextureFormat::Rgba8Unorm, gpu.buffer(&[0; 64], wgpu::BufferUsages::UNIFORM));
    let pipeline = gpu.device.create_render_pipeline(&headless::pipeline(
        None,
        headless::vertex(&screen, "screen"),
        Some(headless::fragment(&module, &entry, &[Some(format.into())])),
        None,
    ));
    let (group, target) = (
        has_uniform.then(|| gpu.bind(&pipeline.get_bind_group_layout(0), &[buffer.as_entire_binding()])),
        gpu.target([side; 2], format),
    );
    move || {
        gpu.draw(&[&target], wgpu::Color::TRANSPARENT, None, |pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, group.as_ref(), &[]);
            pass.draw(0..3, 0..passes);
        });
        gpu.read_texture(&target).unwrap()
    }
}

fn stepping(gpu: &headless::Gpu, module: naga::Module, passes: u32) -> impl Fn() {
    const PARTICLES: u32 = 1 << 20;
    let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)),
    });
    let pipeline = gpu.device.create_compute_pipeline(&headless::compute(None, &module, "advance"));
    let buffers = [16, 4 * PARTICLES as usize].map(|floats| {
        gpu.buffer(
            bytemuck::cast_slice(&vec![0.01f32; floats]),
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE,
        )
    });
    let group = gpu.bind(&pipeline.get_bind_group_layout(0), &buffers.each_ref().map(wgpu::Buffer::as_entire_binding));
    move || {
        gpu.compute(|pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            (0..passes).for_each(|_| pass.dispatch_workgroups(PARTICLES / 64, 1, 1));
        });
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}

pub fn code() -> headless::Result {
    println!("running on the GPU: from TypeScript, then from the WGSL twin");
    race_twins(|_, path| Ok(example(path).into_module()))?;
    let (gpu, side, passes) = workload()?;
    let [ours, theirs] = [example("benches/twins/callbacks").into_module(), naga(&twin("callbacks")?)];
    race_pictures("callbacks", drawing(&gpu, ours, 4 * side, passes), drawing(&gpu, theirs, 4 * side, passes));
    let shader = pbr::shader()?;
    let [ours, theirs] = [shader.module().clone(), naga(&twin("pbr")?)];
    let scene = |module| pbr::drawing(&gpu, &shader.reflect(), module, 4 * side, passes);
    race_pictures("pbr", scene(ours), scene(theirs));
    Ok(())
}

pub fn converted() -> headless::Result {
    println!("running on the GPU: the twin converted to TypeScript, then as it is");
    race_twins(|name, _| Ok(Frontend::new().parse(&naga_ts::convert::from_wgsl(name, &twin(name)?)?)?))
}

pub fn grad() -> headless::Result {
    println!("running on the GPU: normals from `grad`, then from three more samples");
    let (gpu, side, passes) = workload()?;
    let [exact, sampled] = ["examples/shaders/raymarch", SAMPLED].map(|path| example(path).into_module());
    race("raymarch", drawing(&gpu, exact, side, passes), drawing(&gpu, sampled, side, passes));
    Ok(())
}

/// A GPU, the side of a picture to time on it, and how often to draw that.
fn workload() -> headless::Result<(headless::Gpu, u32, u32)> {
    let gpu = headless::Gpu::open(wgpu::Features::empty())?;
    // A real GPU needs far more work before the shader, and not the submission, takes the time.
    let adapter = gpu.device.adapter_info();
    let (side, passes) = if adapter.device_type == wgpu::DeviceType::Cpu { (64, 1) } else { (512, 200) };
    println!("{}, {} {}", adapter.name, adapter.driver, adapter.driver_info);
    Ok((gpu, side, passes))
}

/// `module` is given the name of a twin and the path of its example.
fn race_twins(module: fn(&str, &str) -> headless::Result<naga::Module>) -> headless::Result {
    let (gpu, side, passes) = workload()?;
    for (name, path) in EXAMPLES {
        let passes = if name == "path-tracer" { 1 } else { passes };
        let [ours, theirs] = [module(name, path)?, naga(&twin(name)?)];
        race_pictures(name, drawing(&gpu, ours, side, passes), drawing(&gpu, theirs, side, passes));
    }
    let [ours, theirs] = [module("particles", "examples/shaders/particles")?, naga(&twin("particles")?)];
    race("particles", stepping(&gpu, ours, passes), stepping(&gpu, theirs, passes));
    Ok(())
}

pub fn cpu() -> headless::Result {
    println!("drawing: the CPU executor, then the GPU");
    let gpu = headless::Gpu::open(wgpu::Features::empty())?;
    for (name, path) in EXAMPLES {
        let (shader, side) = (example(path), if name == "path-tracer" { 128 } else { 512 });
        let (mut cpu, reflection) = (naga_ts::cpu::Cpu::new(&shader), shader.reflect());
        reflection.resources.iter().try_for_each(|resource| cpu.set_buffer(&resource.name, &[0; 64]))?;
        let ours = || {
            let mut frame = naga_ts::cpu::Frame::new([side; 2], 1, [0.; 4]);
            cpu.draw(&naga_ts::cpu::Draw::new(&reflection.entries[0].name), &mut frame).unwrap();
            frame.to_rgba8()
        };
        let theirs = drawing(&gpu, shader.module().clone(), side, 1);
        race_pictures(name, ours, theirs);
    }
    Ok(())
}

/// Also says how many pixels are alike, since a race of two different pictures would mean nothing.
fn race_pictures(name: &str, ours: impl Fn() -> Vec<u8>, theirs: impl Fn() -> Vec<u8>) {
    let [one, other] = [ours(), theirs()];
    assert!(one.chunks(4).any(|pixel| *pixel != one[..4]), "{name} draws nothing");
    let is_close = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= 2);
    let share = one.chunks(4).zip(other.chunks(4)).filter(is_close).count() as f64 / (one.len() / 4) as f64;
    race(&format!("{name}, {:.2}% alike", 100. * share), ours, theirs);
}
