//! Kernel functions, called through generated bindings.

use crate::gpu;
use crate::headless::Gpu;
use crate::kernels::{KERNELS, download, source, submit, upload, wide};
use naga_ts::bindings::Hints;
use plain::kernel::List;
use pollster::block_on;

naga_ts_macros::shaders! {
    #![dynamic(bias)]
    mod plain = "tests/api/shaders/kernels.shade.ts";
    mod beside = "tests/api/shaders/beside.shade.ts";
}

type Result = std::result::Result<(), plain::kernel::Error>;

#[test]
fn typed_calls_chain() -> Result {
    let shader = &plain::Shader::new(&gpu().device);
    let (scale, centre) = (plain::ScaleKernel::new(shader)?, plain::CentreKernel::new(shader)?);
    let (keep, number) = (plain::KeepKernel::new(shader)?, plain::NumberKernel::new(shader)?);
    let (xs, out) = (&upload(&[1f32, 2., 6., 9.]), &upload(&[0f32; 3]));
    let (numbers, items, length) = (&upload(&[0u32; 6]), &upload(&[0u32; 2]), &upload(&[0u32]));
    let (mean, kept) = submit(|encoder| {
        scale.record(encoder, out, xs.slice(..12), 2.)?;
        number.record(encoder, numbers, &upload(&[2u32, 3]))?;
        Ok::<_, plain::kernel::Error>((
            centre.record(encoder, out)?,
            keep.record(encoder, List { items, length }, numbers, 3)?,
        ))
    })?;
    assert_eq!((block_on(mean.read())?, block_on(kept.read())?), (6f32, 3u32));
    assert_eq!((download::<f32>(out), download::<u32>(items)), (vec![-4., -2., 6.], vec![3, 4]));
    Ok(())
}

#[test]
fn values_and_results_have_rust_types() -> Result {
    let (shader, queue) = (&plain::Shader::new(&gpu().device), &gpu().queue);
    let has = plain::HasKernel::new(shader)?;
    assert_eq!([block_on(has.run(queue, &[1, -2], -2))?, block_on(has.run(queue, &[1, -2], 2))?], [true, false]);
    let first = plain::FirstAboveKernel::new(shader)?;
    assert_eq!(
        [block_on(first.run(queue, &[1., 5., 3.], 2.))?, block_on(first.run(queue, &[], 2.))?],
        [Some(5.), None]
    );

    let (mut bodies, turn) = ([plain::Body::new([1., 2., 3.], 2.)], [[0., 1., 0.], [1., 0., 0.], [0., 0., 2.]]);
    block_on(plain::MoveKernel::new(shader)?.run(queue, &mut bodies, turn, [2., 4., 6.], true))?;
    assert_eq!(bodies[0].position, [1., -1., 3.]);

    let mut points = [[0., 2., 9.], [5., -1., 3.]].map(plain::PaddedVec3::new);
    let span = block_on(plain::ClipKernel::new(shader)?.run(queue, &mut points, plain::Span::new(1., 4.)))?;
    assert_eq!((span.low, span.high, points.map(|point| point.value)), (1., 9., [[1., 2., 4.], [4., 1., 3.]]));

    let (mut items, mut length) = ([0; 2], 0);
    block_on(plain::KeepKernel::new(shader)?.run(
        queue,
        List { items: &mut items, length: &mut length },
        &[4, 1, 2],
        2,
    ))?;
    assert_eq!((items, length), ([4, 2], 2));
    Ok(())
}

#[test]
fn the_groups_and_immediates_of_the_file_are_parameters() -> Result {
    let mut shader = beside::Shader::new(&gpu().device);
    shader.overrides.gain = 2.;
    let (bias, shown) = (upload(&[[0f32; 64], [100.; 64]]), upload(&[0f32]));
    let (group, mut xs) =
        (beside::Group0 { bias: bias.slice(..), shown: shown.slice(..) }.create(&gpu().device), [1., 2.]);
    block_on(beside::AdjustKernel::new(&shader)?.run(&gpu().queue, &mut xs, &group, 256, &0.5))?;
    gpu().compute(|pass| {
        pass.set_pipeline(&shader.compute_pipeline(beside::SHOW));
        group.set(pass, 256);
        shader.dispatch(pass, beside::SHOW, [1; 3]);
    });
    assert_eq!((xs, download::<f32>(&shown)), ([102.5, 104.5], vec![100.]));
    assert_eq!(block_on(beside::CountKernel::new(&shader)?.run(&gpu().queue, &[3, 4]))?, 7);
    Ok(())
}

#[test]
fn a_refusal_names_its_line() -> Result {
    let (scale, xs) = (plain::ScaleKernel::new(&plain::Shader::new(&gpu().device))?, &upload(&[0f32]));
    let short = block_on(scale.run(&gpu().queue, &mut [0.], &[1., 2.], 1.)).unwrap_err().to_string();
    assert!(short.starts_with("kernels.shade.ts:13:39: error[TS8123]: `scale` would use `out[1]`"), "{short}");
    let twice = submit(|encoder| scale.record(encoder, xs, xs, 1.)).unwrap_err();
    assert!(twice.origin.line == 12 && twice.message.contains("overlap"), "{twice}");

    let shader = beside::Shader::new(&Gpu::request(beside::FEATURES, Default::default()).unwrap().device);
    let error = beside::AdjustKernel::new(&shader).unwrap_err();
    assert_eq!(error.message, "`adjust` needs 4 bytes of immediates, and the device's `max_immediate_size` is 0");
    beside::CountKernel::new(&shader).map(drop)
}

#[test]
fn steps_and_their_buffers_get_no_items() {
    let items = |shader| {
        let text = Hints::default().generate(shader).unwrap();
        let declared =
            text.lines().filter_map(|line| line.strip_prefix("pub struct ").or(line.strip_prefix("pub const ")));
        let names =
            declared.map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap());
        let always = "FEATURES LIMITS Overrides Uses VertexEntry FragmentEntry ComputeEntry Shader WGSL WEB_WGSL";
        names.filter(|name| !always.split(' ').any(|each| each == *name)).collect::<Vec<_>>().join(" ")
    };
    let (beside, plain) = (source("beside"), items(&KERNELS));
    assert_eq!(items(&beside), "BindGroup0 Group0 SHOW AdjustKernel CountKernel");
    assert!(plain.starts_with("Body PaddedVec3 Span ScaleKernel") && plain.ends_with("SwapKernel"), "{plain}");
    let limits = |count| Hints::default().generate(&crate::compile(&(wide("f", 8) + &wide("g", count)))).unwrap();
    assert!(limits(9).contains("max_storage_buffers_per_shader_stage: 9,"));
    assert!(!limits(8).contains("max_storage_buffers_per_shader_stage: "));
}
