//! Unit tests for shader code, which need no GPU. In your crate, each would be a `#[test]`.
//!
//! `cargo run --example shader_tests`

use naga_ts::cpu::{Cpu, Draw, Frame};
use naga_ts::{Error, Frontend};
use serde::{Deserialize, Serialize};

fn main() -> Result<(), Error> {
    a_ray_hits_the_near_side()?;
    the_histogram_counts_every_sample()?;
    a_discarded_pixel_keeps_the_clear_colour()?;
    println!("3 tests passed");
    Ok(())
}

fn a_ray_hits_the_near_side() -> Result<(), Error> {
    #[derive(Serialize)]
    struct Ray {
        origin: [f32; 3],
        direction: [f32; 3],
    }
    #[derive(Debug, Deserialize, PartialEq)]
    struct Hit {
        distance: f32,
    }
    let shader = Frontend::new().compile(
        "interface Ray { origin: vec3; direction: vec3 }
         interface Hit { distance: f32 }
         export function hitSphere({ origin, direction }: Ray, radius: f32): Hit | undefined {
           const along = dot(origin, direction);
           const gap = along ** 2 - dot(origin, origin) + radius ** 2;
           return gap < 0 ? undefined : { distance: -along - sqrt(gap) };
         }",
    )?;
    let hit = |origin| Cpu::new(&shader).call::<Option<Hit>>("hitSphere", (Ray { origin, direction: [0., 0., 1.] }, 1));
    assert_eq!(hit([0., 0., -3.])?, Some(Hit { distance: 2. }));
    assert_eq!(hit([2., 0., -3.])?, None);
    Ok(())
}

fn the_histogram_counts_every_sample() -> Result<(), Error> {
    let shader = Frontend::new().compile(include_str!("shaders/histogram.shade.ts"))?;
    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("samples", bytemuck::cast_slice(&[0f32, 0.01, 0.5, 1.]))?;
    cpu.set_buffer("bins", &[0; 64])?;
    // An index out of range, or a missing barrier, would be an error here, with its line.
    cpu.dispatch("count", [1, 1, 1])?;
    let bins: [u32; 16] = bytemuck::pod_read_unaligned(&cpu.buffer("bins")?);
    assert_eq!((bins[0], bins[8], bins[15]), (2, 1, 1));
    Ok(())
}

fn a_discarded_pixel_keeps_the_clear_colour() -> Result<(), Error> {
    let shader = Frontend::new().compile(
        "export const half = fragment((uv: location<0, vec2>) => {
           if (uv.x < 0.5) discard;
           return vec4(dpdx(uv.x));
         });",
    )?;
    let mut frame = Frame::new([2, 1], 1, [9.; 4]);
    Cpu::new(&shader).draw(&Draw::new("half"), &mut frame)?;
    assert_eq!(frame.colors()[0], [[9.; 4], [0.5; 4]]);
    Ok(())
}
