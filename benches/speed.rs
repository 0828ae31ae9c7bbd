//! Every figure in `docs/speed.md`, each a ratio of two timings in this run.
//!
//! `cargo bench -- compile` runs one part: `compile`, `scale`, `memory`, `code` or `cpu`.

#[path = "../examples/headless/mod.rs"]
mod headless;
mod programs;

use naga_ts::Frontend;
use std::path::Path;
use std::time::{Duration, Instant};

const EXAMPLES: [(&str, &str); 4] = [
    ("raymarch", "raymarch"),
    ("path-tracer", "path-tracer/main"),
    ("stained-glass", "stained-glass"),
    ("mandelbrot", "mandelbrot"),
];

/// Tells a child process which program to measure.
const MEASURED: &str = "NAGA_TS_MEASURED";

fn main() -> headless::Result {
    if let Ok(program) = std::env::var(MEASURED) {
        return print_peak(program.parse()?);
    }
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts: [(_, fn() -> headless::Result); 5] =
        [("compile", compile), ("scale", scale), ("memory", memory), ("code", code), ("cpu", cpu)];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
        .try_for_each(|(_, part)| part())
}

/// Prints the best time of each, and their ratio. They take turns, so that noise hits both.
fn race<A, B>(name: &str, mut ours: impl FnMut() -> A, mut theirs: impl FnMut() -> B) {
    let time = |work: &mut dyn FnMut()| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let (start, mut best, mut rounds) = (Instant::now(), [Duration::MAX; 2], 0);
    while rounds < 5 || start.elapsed() < Duration::from_secs(3) {
        best = [
            best[0].min(time(&mut || drop(std::hint::black_box(ours())))),
            best[1].min(time(&mut || drop(std::hint::black_box(theirs())))),
        ];
        rounds += 1;
    }
    println!("{name:32} {:10.2?} {:10.2?} {:6.2}", best[0], best[1], best[0].div_duration_f64(best[1]));
}

fn naga(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all())
        .validate(&module)
        .unwrap();
    module
}

fn example(path: &str) -> naga_ts::Shader {
    Frontend::new().compile_file(format!("examples/shaders/{path}.shade.ts")).unwrap()
}

fn twin(name: &str) -> std::io::Result<String> {
    std::fs::read_to_string(format!("benches/twins/{name}.wgsl"))
}

fn compile() -> headless::Result {
    println!("compiling: naga-ts, then naga's WGSL front end and validator");
    for (name, path) in EXAMPLES {
        // From memory, as the twin is.
        let (wgsl, files) = (twin(name)?, example(path).sources().files().to_vec());
        let (root, text) = (files[0].path().to_owned(), files[0].text().to_owned());
        let mut frontend = Frontend::new()
            .with_loader(move |path: &Path| Some(files.iter().find(|file| file.path() == path)?.text().to_owned()));
        race(name, || frontend.compile_as(&root, &text).unwrap(), || naga(&wgsl));
    }
    for ((name, shape), lines) in
        programs::TWINS.into_iter().flat_map(|shape| [100, 10_000, 100_000].map(|lines| (shape, lines)))
    {
        let [typescript, wgsl] = shape(lines);
        race(&format!("{name}, {lines} lines"), || Frontend::new().parse(&typescript).unwrap(), || naga(&wgsl));
    }
    Ok(())
}

/// Each shape at its largest, and at a tenth of that.
fn growing() -> impl Iterator<Item = (&'static str, [String; 2])> {
    let twins =
        programs::TWINS.into_iter().map(|(name, shape)| (name, [100_000, 10_000].map(|lines| shape(lines)[0].clone())));
    twins.chain(programs::LONG.into_iter().map(|(name, shape, size)| (name, [size, size / 10].map(shape))))
}

fn parse(source: &str) -> naga::Module {
    Frontend::new().with_loader(programs::library).parse(source).unwrap()
}

fn scale() -> headless::Result {
    println!("time: ten times the source, then one time");
    growing().for_each(|(name, [large, small])| race(name, || parse(&large), || parse(&small)));
    Ok(())
}

/// A peak never falls, so each program is compiled in a process of its own.
fn memory() -> headless::Result {
    println!("peak memory of the process: ten times the source, then one time");
    for (index, (name, _)) in growing().enumerate() {
        let peak = |program: usize| -> headless::Result<f64> {
            let child =
                std::process::Command::new(std::env::current_exe()?).env(MEASURED, program.to_string()).output()?;
            Ok(String::from_utf8(child.stdout)?.trim().parse::<f64>()? * 1024e-6)
        };
        let (large, small) = (peak(2 * index)?, peak(2 * index + 1)?);
        println!("{name:32} {large:7.1} MB {small:7.1} MB {:6.2}", large / small);
    }
    Ok(())
}

/// Compiles one of the programs in [`growing`], and prints the KiB that took. Linux only.
fn print_peak(program: usize) -> headless::Result {
    let source = growing().flat_map(|(_, sizes)| sizes).nth(program).ok_or("no such program")?;
    // Forgets the peak of making the sources.
    std::fs::write("/proc/self/clear_refs", "5")?;
    parse(&source);
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).ok_or("no peak")?;
    println!("{peak}");
    Ok(())
}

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
        (create(module), create(Frontend::new().parse(include_str!("../cli/src/render/screen.shade.ts")).unwrap()));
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

fn code() -> headless::Result {
    println!("running on the GPU: from TypeScript, then from the WGSL twin");
    let gpu = headless::Gpu::open(wgpu::Features::empty())?;
    // A real GPU needs far more work before the shader, and not the submission, takes the time.
    let adapter = gpu.device.adapter_info();
    let (side, passes) = if adapter.device_type == wgpu::DeviceType::Cpu { (64, 1) } else { (512, 200) };
    println!("{}, {} {}", adapter.name, adapter.driver, adapter.driver_info);
    for (name, path) in EXAMPLES {
        let passes = if name == "path-tracer" { 1 } else { passes };
        let [ours, theirs] = [example(path).into_module(), naga(&twin(name)?)];
        race(name, drawing(&gpu, ours, side, passes), drawing(&gpu, theirs, side, passes));
    }
    let [ours, theirs] = [example("particles").into_module(), naga(&twin("particles")?)];
    race("particles", stepping(&gpu, ours, passes), stepping(&gpu, theirs, passes));
    Ok(())
}

fn cpu() -> headless::Result {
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
        let close = ours()
            .chunks(4)
            .zip(theirs().chunks(4))
            .filter(|(a, b)| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= 2))
            .count();
        race(&format!("{name}, {:.2}% alike", 100. * close as f64 / f64::from(side * side)), ours, theirs);
    }
    Ok(())
}
