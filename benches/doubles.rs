//! What `f64` costs: a multiply-add against `f32` and the device's own doubles, and a driver's time over a solver.
//!
//! Set `MESA_SHADER_CACHE_DISABLE=true`, or Mesa compiles the solver only once.

#[path = "../examples/headless/mod.rs"]
mod headless;
mod race;

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use headless::{Gpu, Result};
use naga_ts::cpu::Cpu;
use naga_ts::{Float64, Frontend, Shader};
use race::race;
use std::time::Instant;
use wgpu::BufferUsages;

const RECURRENCE: &str = include_str!("doubles/recurrence.shade.ts");
const SOLVER: &str = include_str!("doubles/solver.shade.ts");
/// As in the recurrence.
const STEPS: usize = 2000;
const WORKGROUP: u32 = 64;
const COUNT: u32 = 1 << 16;
const FACTOR: f64 = 0.9993;
const ADDEND: f64 = 0.0011;
/// What the device's own doubles need.
const NATIVE: wgpu::Features = wgpu::Features::SHADER_F64.union(wgpu::Features::SHADER_INT64);

fn main() -> Result {
    let gpu = &Gpu::request(NATIVE, wgpu::Limits::default())?;
    multiply_add(gpu)?;
    solver(gpu)
}

fn multiply_add(gpu: &Gpu) -> Result {
    let starts: Vec<_> = (0..COUNT).map(|index| f64::from(index) / 16384. - 2.).collect();
    let wanted: Vec<_> = starts.iter().map(|&x| (0..STEPS).fold(x, |x, _| x * FACTOR + ADDEND)).collect();
    let is_within = |found: &[f64], error: f64| found.iter().zip(&wanted).all(|(x, y)| (x - y).abs() <= error);
    let workgroups = COUNT / WORKGROUP;

    let emulated = Pass::new(gpu, &Frontend::new().compile(RECURRENCE)?, &starts, &[FACTOR, ADDEND], workgroups)?;
    assert!(emulated.result::<f64>()? == wanted, "doubles in integers have a wrong value");

    let shader = Frontend::new().compile(&RECURRENCE.replace("Real = f64", "Real = f32"))?;
    let floats: Vec<_> = starts.iter().map(|x| *x as f32).collect();
    let single = Pass::new(gpu, &shader, &floats, &[FACTOR as f32, ADDEND as f32], workgroups)?;
    let found: Vec<_> = single.result::<f32>()?.into_iter().map(f64::from).collect();
    assert!(is_within(&found, 1e-3), "floats have a wrong value");
    race("multiply-add, f64 and f32", || emulated.run(), || single.run());

    if gpu.device.features().contains(NATIVE) {
        let shader = Frontend::new().float64(Float64::Native).compile(RECURRENCE)?;
        let native = Pass::new(gpu, &shader, &starts, &[FACTOR, ADDEND], workgroups)?;
        assert!(is_within(&native.result()?, 1e-12), "native doubles have a wrong value");
        race("multiply-add, f64 and native", || emulated.run(), || native.run());
    }
    Ok(())
}

/// The time includes one short dispatch, since a driver may put off compiling until then.
fn solver(gpu: &Gpu) -> Result {
    let mut random = fastrand::Rng::with_seed(1);
    // Places, speeds and masses; then the softening, the step, and their number as a `u32`.
    let start: Vec<_> = (0..28).map(|_| random.f64()).chain([1e-6, 0.01, f64::from_bits(3)]).collect();
    let shader = Frontend::new().compile(SOLVER)?;
    let began = Instant::now();
    let found = Pass::new(gpu, &shader, &[0.; 3], &start, 1)?.result::<u8>()?;
    println!("{:32} {:10.2?}", "compiling the solver", began.elapsed());

    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("out", &vec![0; found.len()])?;
    cpu.set_buffer("start", cast_slice(&start))?;
    cpu.dispatch("main", [1; 3])?;
    assert!(found == cpu.buffer("out")?, "the solver has a wrong value");
    Ok(())
}

/// A dispatch of `main`, which writes its first buffer and reads its second.
struct Pass<'a> {
    gpu: &'a Gpu,
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    out: wgpu::Buffer,
    workgroups: u32,
}

impl<'a> Pass<'a> {
    fn new<T: Pod>(gpu: &'a Gpu, shader: &Shader, out: &[T], input: &[T], workgroups: u32) -> Result<Self> {
        let module = shader.create_module(&gpu.device)?;
        let pipeline = gpu.device.create_compute_pipeline(&headless::compute(None, &module, "main"));
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let [out, input] = [out, input].map(|values| gpu.buffer(cast_slice(values), usage));
        let group = gpu.bind(&pipeline.get_bind_group_layout(0), &[out.as_entire_binding(), input.as_entire_binding()]);
        Ok(Self { gpu, pipeline, group, out, workgroups })
    }

    fn run(&self) {
        self.gpu.compute(|pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.group, &[]);
            pass.dispatch_workgroups(self.workgroups, 1, 1);
        });
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    fn result<T: Pod>(&self) -> Result<Vec<T>> {
        self.run();
        Ok(pod_collect_to_vec(&self.gpu.read_buffer(&self.out)?))
    }
}
