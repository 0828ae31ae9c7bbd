//! Writes one shader for every target, and prints what an application needs to bind each.
//!
//! `cargo run --example cross_compile -- OUT_FOLDER [SHADER]`

use naga_ts::emit::{Dialect, Options};
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let folder = arguments.next().ok_or("give a folder to write into")?;
    let source = arguments.next().unwrap_or_else(|| "examples/shaders/cutout.shade.ts".into());

    let shader = naga_ts::Frontend::new().compile_file(source)?;
    let options = Options::default();
    let (msl, hlsl) = (shader.to_msl(&options)?, shader.to_hlsl(&options)?);

    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("shader.wgsl"), shader.to_wgsl(Dialect::Web, &options)?.source)?;
    std::fs::write(folder.join("shader.spv"), bytemuck::cast_slice(&shader.to_spirv(&options)?))?;
    std::fs::write(folder.join("shader.metal"), &msl.source)?;
    std::fs::write(folder.join("shader.hlsl"), &hlsl.source)?;

    for (name, entry) in &msl.entries {
        println!("Metal: `{name}` is `{}`, with {:?}", entry.name, entry.slots);
    }
    for (name, register) in &hlsl.registers {
        println!("Direct3D: `{name}` is {}{} in space {}", register.class, register.index, register.space);
    }
    Ok(())
}
