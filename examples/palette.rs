//! Reduces a picture to a few colours by k-means: five kernel functions, one submission, and no bind group.
//!
//! `cargo run --example palette -- palette.png`

mod headless;

use wgpu::BufferUsages;

naga_ts_macros::shaders! {
    mod kmeans = "examples/shaders/palette.shade.ts";
}

const SIDE: u32 = 512;
const COLORS: u32 = 12;
const ROUNDS: usize = 10;

fn main() -> headless::Result {
    let gpu = headless::Gpu::request(kmeans::FEATURES, kmeans::LIMITS)?;
    let shader = kmeans::Shader::new(&gpu.device);
    let zeros = |bytes: u32| gpu.buffer(&vec![0; bytes as usize], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let (pixels, palette, sums) = (&zeros(4 * SIDE * SIDE), &zeros(16 * COLORS), &zeros(16 * COLORS));

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    kmeans::PaintKernel::new(&shader)?.record(&mut encoder, pixels, SIDE)?;
    kmeans::SeedKernel::new(&shader)?.record(&mut encoder, palette, pixels)?;
    let (gather, recentre) = (kmeans::GatherKernel::new(&shader)?, kmeans::RecentreKernel::new(&shader)?);
    let mut errors = Vec::new();
    for _ in 0..ROUNDS {
        errors.push(gather.record(&mut encoder, sums, pixels, palette)?);
        recentre.record(&mut encoder, palette, sums)?;
    }
    kmeans::RecolorKernel::new(&shader)?.record(&mut encoder, pixels, palette, SIDE)?;
    gpu.queue.submit([encoder.finish()]);

    for (round, error) in errors.into_iter().enumerate() {
        println!("round {round}: mean error {:.4}", pollster::block_on(error.read())?);
    }
    headless::save([SIDE; 2], &gpu.read_buffer(pixels)?, "palette.png")
}
