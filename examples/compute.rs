//! Runs a compute shader, and reads its result back.
//!
//! `cargo run --example compute`

mod headless;

use wgpu::BufferUsages;

fn main() -> headless::Result {
    let shader = naga_ts::Frontend::new().compile(include_str!("shaders/histogram.shade.ts"))?;
    let reflection = shader.reflect();
    let gpu = headless::Gpu::request(reflection.required_features(), reflection.required_limits())?;
    let module = shader.create_module(&gpu.device)?;
    let (groups, layout) = reflection.create_layouts(&gpu.device);
    let pipeline = gpu.device.create_compute_pipeline(&headless::compute(Some(&layout), &module, "count"));

    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<f32> = (0..100_000).map(|_| (random.f32() + random.f32() + random.f32()) / 3.).collect();
    let samples = gpu.buffer(bytemuck::cast_slice(&numbers), BufferUsages::STORAGE);
    let bins = gpu.buffer(&[0; 64], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let group = gpu.bind(&groups[0], &[samples.as_entire_binding(), bins.as_entire_binding()]);
    gpu.compute(|pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(numbers.len().div_ceil(64) as u32, 1, 1);
    });

    let counts: [u32; 16] = bytemuck::pod_read_unaligned(&gpu.read_buffer(&bins)?);
    for count in counts {
        println!("{count:6} {}", "#".repeat(count as usize / 250));
    }
    assert_eq!(counts.iter().sum::<u32>() as usize, numbers.len());
    Ok(())
}
