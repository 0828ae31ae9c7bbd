//! Deferred shading: several targets and depth, with each pipeline checked before it is created.
//!
//! `cargo run --example deferred -- deferred.png`

mod headless;

use wgpu::TextureFormat::{Depth32Float, Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float};

fn main() -> headless::Result {
    let shader = naga_ts::Frontend::new().compile_as("deferred.shade.ts", include_str!("shaders/deferred.shade.ts"))?;
    let reflection = shader.reflect();
    let gpu = headless::Gpu::request(reflection.required_features(), reflection.required_limits())?;
    let module = shader.create_module(&gpu.device)?;

    let create = |vertex, fragment, formats: &[wgpu::TextureFormat], depth| -> headless::Result<_> {
        let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        let fragment = headless::fragment(&module, fragment, &targets);
        let descriptor = headless::pipeline(None, headless::vertex(&module, vertex), Some(fragment), depth);
        // Drop a format below, or the depth, and the error shows the line of TypeScript that needs it.
        eprint!("{}", naga_ts::gpu::check_pipeline(&shader, &shader, &descriptor)?);
        Ok(gpu.device.create_render_pipeline(&descriptor))
    };
    let geometry = create("sphere", "surface", &[Rgba8Unorm, Rgba16Float], Some(Depth32Float))?;
    let lighting = create("screen", "light", &[Rgba8UnormSrgb], None)?;

    let [albedos, normals, depths, picture] =
        [Rgba8Unorm, Rgba16Float, Depth32Float, Rgba8UnormSrgb].map(|format| gpu.target([512; 2], format));
    gpu.draw(&[&albedos, &normals], wgpu::Color::TRANSPARENT, Some(&depths), |pass| {
        pass.set_pipeline(&geometry);
        pass.draw(0..6, 0..100);
    });
    let group = gpu.bind(
        &lighting.get_bind_group_layout(0),
        &[&albedos, &normals, &depths].map(wgpu::BindingResource::TextureView),
    );
    gpu.draw(&[&picture], wgpu::Color::BLACK, None, |pass| {
        pass.set_pipeline(&lighting);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..6, 0..1);
    });
    gpu.save(&picture, "deferred.png")
}
