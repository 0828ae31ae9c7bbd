//! The figures in `docs/speed.md`, each a ratio of two timings in this run.
//!
//! `cargo bench -- compile` runs one part: `compile`, `floor`, `scale`, `fresh`, `code`, `converted`, `grad` or
//! `cpu`.

#[path = "../examples/headless/mod.rs"]
mod headless;
mod programs;
mod race;

use naga_ts::Frontend;
use race::race;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// The README's shader as its twin has it, with normals from three more samples.
const SAMPLED: &str = "benches/twins/raymarch";

const EXAMPLES: [(&str, &str); 4] = [
    ("raymarch", SAMPLED),
    ("path-tracer", "examples/shaders/path-tracer/main"),
    ("stained-glass", "examples/shaders/stained-glass"),
    ("mandelbrot", "examples/shaders/mandelbrot"),
];

/// Tells a child process which program to measure.
const MEASURED: &str = "NAGA_TS_MEASURED";

fn main() -> headless::Result {
    if let Ok(program) = std::env::var(MEASURED) {
        return print_cost(program.parse()?);
    }
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let parts: [(_, fn() -> headless::Result); 8] = [
        ("compile", compile),
        ("floor", floor),
        ("scale", scale),
        ("fresh", fresh),
        ("code", code),
        ("converted", converted),
        ("grad", grad),
        ("cpu", cpu),
    ];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name))
        .try_for_each(|(_, part)| part())
}

fn naga(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    validate(&module);
    module
}

fn validate(module: &naga::Module) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap();
}

fn example(path: &str) -> naga_ts::Shader {
    Frontend::new().compile_file(format!("{path}.shade.ts")).unwrap()
}

fn twin(name: &str) -> std::io::Result<String> {
    std::fs::read_to_string(format!("benches/twins/{name}.wgsl"))
}

/// What no front end on swc can avoid: parsing the sources, and validating the module.
fn floor() -> headless::Result {
    use swc_common::BytePos;
    use swc_ecma_parser::{Parser, StringInput, Syntax, TsSyntax};
    println!("the floor: swc and the validator alone, then naga's WGSL front end and validator");
    let examples = EXAMPLES.map(|(name, path)| twin(name).map(|wgsl| (name.to_owned(), example(path), wgsl)));
    let generated = programs::TWINS.map(|(name, shape)| {
        let [typescript, wgsl] = shape(100);
        Ok((format!("{name}, 100 lines"), Frontend::new().compile(&typescript).unwrap(), wgsl))
    });
    for program in examples.into_iter().chain(generated) {
        let (name, shader, wgsl) = program?;
        let unavoidable = || {
            for text in shader.sources().files().iter().map(naga_ts::SourceFile::text) {
                let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
                let input = StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32));
                Parser::new(syntax, input, None).parse_module().unwrap();
            }
            validate(shader.module());
        };
        race(&name, unavoidable, || naga(&wgsl));
    }
    Ok(())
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

/// Makes a shape at its largest, or else at a tenth of that.
type Grower = Box<dyn Fn(bool) -> String>;

fn growing() -> impl Iterator<Item = (&'static str, Grower)> {
    let size = |largest: usize, is_large| if is_large { largest } else { largest / 10 };
    let twins = programs::TWINS
        .map(|(name, shape)| (name, Box::new(move |is_large| shape(size(100_000, is_large))[0].clone()) as Grower));
    let long = programs::LONG
        .map(|(name, shape, largest)| (name, Box::new(move |is_large| shape(size(largest, is_large))) as Grower));
    twins.into_iter().chain(long)
}

fn parse(source: &str) -> naga::Module {
    Frontend::new().with_loader(programs::library).parse(source).unwrap()
}

fn scale() -> headless::Result {
    println!("again and again: ten times the source, then one time");
    for (name, grow) in growing() {
        let [large, small] = [true, false].map(grow);
        race(name, || parse(&large), || parse(&small));
    }
    Ok(())
}

/// A peak never falls, so each program is compiled in processes of its own. There both sizes also
/// pay for their pages, where in [`scale`] the smaller reuses those of the round before.
fn fresh() -> headless::Result {
    println!("in a new process: ten times the source, then one time");
    for (index, (name, _)) in growing().enumerate() {
        let mut best = [[f64::MAX; 2]; 2];
        for size in [0, 1].repeat(5) {
            let child =
                Command::new(std::env::current_exe()?).env(MEASURED, (2 * index + size).to_string()).output()?;
            let [time, peak]: [f64; 2] = serde_json::from_slice(&child.stdout)?;
            best[size] = [best[size][0].min(time * 1e3), best[size][1].min(peak * 1024e-6)];
        }
        let [large, small] = best;
        let [time, peak] = [0, 1].map(|cost| (large[cost], small[cost], large[cost] / small[cost]));
        println!("{name:32} ms {time:7.1?}   MB {peak:6.1?}");
    }
    Ok(())
}

/// Compiles one of the programs in [`growing`], and prints the seconds and KiB that took. Linux only.
fn print_cost(program: usize) -> headless::Result {
    let source = growing().nth(program / 2).ok_or("no such program")?.1(program.is_multiple_of(2));
    // Forgets the peak of making the source.
    std::fs::write("/proc/self/clear_refs", "5")?;
    let start = Instant::now();
    parse(&source);
    let (time, status) = (start.elapsed().as_secs_f64(), std::fs::read_to_string("/proc/self/status")?);
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).ok_or("no peak")?;
    println!("[{time}, {peak}]");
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
    race_twins(|_, path| Ok(example(path).into_module()))
}

fn converted() -> headless::Result {
    println!("running on the GPU: the twin converted to TypeScript, then as it is");
    race_twins(|name, _| Ok(Frontend::new().parse(&naga_ts::convert::from_wgsl(name, &twin(name)?)?)?))
}

fn grad() -> headless::Result {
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
        race(name, drawing(&gpu, ours, side, passes), drawing(&gpu, theirs, side, passes));
    }
    let [ours, theirs] = [module("particles", "examples/shaders/particles")?, naga(&twin("particles")?)];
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
