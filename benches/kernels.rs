//! Kernel functions against WGSL written by hand, on 2²⁴ elements. Both sides must give the right values.
//!
//! A kernel's time includes recording its call. Its twin has its bind groups ready.

#[path = "../examples/headless/mod.rs"]
mod headless;
mod race;

use bytemuck::{Pod, cast_slice};
use headless::{Gpu, Result};
use naga_ts::gpu::{Argument, Call, Kernel};
use race::race;
use wgpu::{Buffer, BufferUsages};

const COUNT: u32 = 1 << 24;
/// The elements that a workgroup of the twins adds up.
const TILE: u32 = 65536;
const FOLDER: &str = "benches/twins/kernels";

fn main() -> Result {
    let gpu = &Gpu::request(wgpu::Features::empty(), wgpu::Limits::default())?;
    let shader = naga_ts::Frontend::new().compile_file(format!("{FOLDER}/kernels.shade.ts"))?;
    let kernel = |name| Kernel::new(&gpu.device, &shader, name);
    // Small whole numbers, half of them negative, so that a sum is exact in any order.
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<u32> = (0..COUNT).map(|_| random.u32(0..9)).collect();
    let floats: Vec<f32> = words.iter().map(|word| *word as f32 - 4.).collect();
    map(gpu, &kernel("map")?, &floats)?;
    sum(gpu, &kernel("sum")?, &floats)?;
    scan(gpu, &kernel("inclusiveScan")?, &words)
}

fn map(gpu: &Gpu, kernel: &Kernel, values: &[f32]) -> Result {
    let (xs, ours, theirs) = (&upload(gpu, values), &zeros(gpu, COUNT), &zeros(gpu, COUNT));
    let twin =
        [Pass::new(gpu, "map", "map", &[(0, theirs), (1, xs), (2, &upload(gpu, &[3f32]))], [1024, COUNT >> 16])?];
    race("map", || call(gpu, kernel, [ours.into(), xs.into(), 3.into()]), || run(gpu, &twin));
    let wanted: Vec<_> = values.iter().map(|x| 3. * x + 1.).collect();
    holds(gpu, [ours, theirs], &wanted)
}

fn sum(gpu: &Gpu, kernel: &Kernel, values: &[f32]) -> Result {
    let (xs, tiles, total) = (&upload(gpu, values), &zeros(gpu, COUNT / TILE), &zeros(gpu, 1));
    let twin = [
        Pass::new(gpu, "sum", "sum", &[(0, tiles), (1, xs)], [COUNT / TILE, 1])?,
        Pass::new(gpu, "sum", "sum", &[(0, total), (1, tiles)], [1, 1])?,
    ];
    race("sum", || call(gpu, kernel, [xs.into()]), || run(gpu, &twin));
    let wanted: f32 = values.iter().sum();
    assert_eq!(pollster::block_on(call(gpu, kernel, [xs.into()]).read::<f32>())?, wanted);
    holds(gpu, [total], &[wanted])
}

fn scan(gpu: &Gpu, kernel: &Kernel, values: &[u32]) -> Result {
    let (xs, ours, theirs) = (&upload(gpu, values), &zeros(gpu, COUNT), &zeros(gpu, COUNT));
    let (sums, tiles) = (&zeros(gpu, 0), &zeros(gpu, COUNT / TILE));
    let twin = [
        Pass::new(gpu, "scan", "reduce", &[(1, xs), (2, tiles)], [COUNT / TILE, 1])?,
        Pass::new(gpu, "scan", "offsets", &[(2, tiles)], [1, 1])?,
        Pass::new(gpu, "scan", "scan", &[(0, theirs), (1, xs), (2, tiles)], [COUNT / TILE, 1])?,
    ];
    race("inclusive scan", || call(gpu, kernel, [ours.into(), xs.into(), sums.into()]), || run(gpu, &twin));
    let running = values.iter().scan(0, |total, x| {
        *total += x;
        Some(*total)
    });
    holds(gpu, [ours, theirs], &running.collect::<Vec<u32>>())
}

/// One dispatch of a twin.
struct Pass {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    workgroups: [u32; 2],
}

impl Pass {
    fn new(gpu: &Gpu, file: &str, entry: &str, buffers: &[(u32, &Buffer)], workgroups: [u32; 2]) -> Result<Self> {
        let source = wgpu::ShaderSource::Wgsl(std::fs::read_to_string(format!("{FOLDER}/{file}.wgsl"))?.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let mut descriptor = headless::compute(None, &module, entry);
        // The twins write workgroup memory before they read it.
        descriptor.compilation_options.zero_initialize_workgroup_memory = false;
        let pipeline = gpu.device.create_compute_pipeline(&descriptor);
        let entries = buffers
            .iter()
            .map(|&(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let (layout, entries) = (&pipeline.get_bind_group_layout(0), &entries.collect::<Vec<_>>());
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        Ok(Self { pipeline, group, workgroups })
    }
}

fn run(gpu: &Gpu, twin: &[Pass]) {
    gpu.compute(|pass| {
        for Pass { pipeline, group, workgroups: [x, y] } in twin {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(*x, *y, 1);
        }
    });
    wait(gpu);
}

fn call<const N: usize>(gpu: &Gpu, kernel: &Kernel, arguments: [Argument; N]) -> Call {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let call = kernel.record(&mut encoder, arguments).unwrap();
    gpu.queue.submit([encoder.finish()]);
    wait(gpu);
    call
}

fn wait(gpu: &Gpu) {
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

fn upload<T: Pod>(gpu: &Gpu, values: &[T]) -> Buffer {
    gpu.buffer(cast_slice(values), BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC)
}

fn zeros(gpu: &Gpu, count: u32) -> Buffer {
    upload(gpu, &vec![0u32; count as usize])
}

fn holds<T: Pod, const N: usize>(gpu: &Gpu, buffers: [&Buffer; N], wanted: &[T]) -> Result {
    for (side, buffer) in buffers.into_iter().enumerate() {
        assert!(gpu.read_buffer(buffer)? == cast_slice::<_, u8>(wanted), "side {side} has a wrong value");
    }
    Ok(())
}
