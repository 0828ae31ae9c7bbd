//! Kernel functions, called through `gpu::Kernel`.

use crate::{compile, gpu};
use bytemuck::{Pod, cast_slice};
use naga_ts::gpu::{Argument, Kernel, List, SharedLayouts};
use naga_ts::reflect::{Dispatch, Limit};
use naga_ts::{Code, Frontend, Shader};
use pollster::block_on;
use std::sync::LazyLock;
use wgpu::{Buffer, BufferUsages};

pub static KERNELS: LazyLock<Shader> = LazyLock::new(|| source("kernels"));

pub fn source(name: &str) -> Shader {
    let shader = Frontend::new().compile_file(format!("tests/api/shaders/{name}.shade.ts")).unwrap();
    assert!(shader.warnings().is_empty(), "{:?}", shader.warnings());
    shader
}

pub fn kernel(name: &str) -> Kernel {
    Kernel::new(&gpu().device, &KERNELS, name).unwrap()
}

pub fn upload<T: Pod>(values: &[T]) -> Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    gpu().buffer(cast_slice(values), usage)
}

pub fn download<T: Pod>(buffer: &Buffer) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&gpu().read_buffer(buffer).unwrap())
}

/// Submits what `record` records, and gives what it returns.
pub fn submit<T>(record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
    let mut given = None;
    gpu().submit(|encoder| given = Some(record(encoder)));
    given.unwrap()
}

#[test]
fn slices_go_there_and_back_in_one_line() {
    let mut xs = [1f32, 2., 6.];
    let mean: f32 = block_on(kernel("centre").run(&gpu().queue, [xs.as_mut_slice().into()])).unwrap();
    assert_eq!((mean, xs), (3., [-2., -1., 3.]));

    let (mut items, mut length) = ([7u32, 0, 0], 1);
    let list = List { items: &mut items[..], length: &mut length };
    let total: u32 =
        block_on(kernel("keep").run(&gpu().queue, [list.into(), [5u32, 1, 6, 8][..].into(), 5.into()])).unwrap();
    assert_eq!((items, length, total), ([7, 5, 6], 4, 4));
}

#[test]
fn calls_chain_in_one_submission_and_each_has_its_own_arguments_and_result() {
    let (scale, centre) = (kernel("scale"), kernel("centre"));
    let [xs, doubled, tenfold] = &[[1f32, 2., 6.]; 3].map(|values| upload(&values));
    let means = submit(|encoder| {
        scale.record(encoder, [doubled.into(), xs.into(), 2.into()]).unwrap();
        scale.record(encoder, [tenfold.into(), doubled.into(), 5.into()]).unwrap();
        [doubled, tenfold, doubled].map(|buffer| centre.record(encoder, [buffer.into()]).unwrap())
    });
    assert_eq!(means.map(|mean| block_on(mean.read::<f32>()).unwrap()), [6., 30., 0.]);
    assert_eq!(download::<f32>(tenfold), [-20., -10., 30.]);
}

#[test]
fn a_list_goes_on_from_call_to_call_and_counts_past_its_room() {
    let (keep, items, lengths) = (kernel("keep"), upload(&[0u32; 700]), upload(&[9u32, 0, 9]));
    let (values, length): (Vec<u32>, _) = ((0..1000).collect(), lengths.slice(4..8));
    let xs = upload(&values);
    let totals = submit(|encoder| {
        [400, 700]
            .map(|least| keep.record(encoder, [List { items: &items, length }.into(), (&xs).into(), least.into()]))
    });
    assert_eq!(totals.map(|total| block_on(total.unwrap().read::<u32>()).unwrap()), [600, 900]);
    assert_eq!(download::<u32>(&items), (400..1000).chain(700..800).collect::<Vec<_>>());
    assert_eq!(download::<u32>(&lengths), [9, 900, 9]);
}

#[test]
fn a_step_takes_its_size_from_an_earlier_one() {
    let (number, mut out) = (kernel("number"), [0u32; 200]);
    assert!(number.plan().steps.iter().any(|step| matches!(step.dispatch, Dispatch::Indirect(_))));
    block_on(number.run::<()>(&gpu().queue, [out.as_mut_slice().into(), [100u32, 30][..].into()])).unwrap();
    assert_eq!(out[..], (1..=130).chain([0; 70]).collect::<Vec<_>>());
}

#[test]
fn slices_of_one_buffer_are_arrays_of_their_own() {
    let values: Vec<u32> = (0..192).collect();
    let buffer = upload(&values);
    submit(|encoder| kernel("swap").record(encoder, [buffer.slice(256..264).into(), buffer.slice(512..).into()]))
        .unwrap();
    let mut wanted = values;
    (0..2).for_each(|index| wanted.swap(64 + index, 128 + index));
    assert_eq!(download::<u32>(&buffer), wanted);
}

#[test]
fn one_buffer_may_be_read_twice() {
    let shader = compile("export function dot2(a: u32[], b: u32[]): u32 { return a[0] * b[1]; }");
    let (kernel, both) = (Kernel::new(&gpu().device, &shader, "dot2").unwrap(), &upload(&[3u32, 5]));
    assert_eq!(block_on(kernel.run::<u32>(&gpu().queue, [both.into(), both.into()])).unwrap(), 15);
}

#[test]
fn arrays_may_be_empty() {
    let (nothing, bins, length) = (&upload::<u32>(&[]), &upload(&[7u32; 2]), &upload(&[0u32]));
    let (found, kept) = submit(|encoder| {
        kernel("swap").record(encoder, [nothing.into(), nothing.into()]).unwrap();
        kernel("tally").record(encoder, [bins.into(), bins.slice(8..).into()]).unwrap();
        let list = List { items: nothing, length };
        (
            kernel("has").record(encoder, [nothing.into(), 0.into()]).unwrap(),
            kernel("keep").record(encoder, [list.into(), bins.into(), 0.into()]).unwrap(),
        )
    });
    assert_eq!([found, kept].map(|call| block_on(call.read::<u32>()).unwrap()), [0, 2]);
    assert_eq!(download::<u32>(bins), [0, 0]);
    block_on(
        kernel("scale").run::<()>(&gpu().queue, [[0f32; 0].as_mut_slice().into(), [0f32; 0][..].into(), 1.into()]),
    )
    .unwrap();
}

#[test]
fn more_workgroups_than_one_side_holds() {
    let count = 65_536 * 64 + 3;
    let (out, counts) = (&upload(&vec![0u32; count + 1]), &upload(&[count as u32]));
    let bins = &upload(&[0u32; 2]);
    submit(|encoder| {
        kernel("number").record(encoder, [out.into(), counts.into()]).unwrap();
        kernel("tally").record(encoder, [bins.into(), out.slice(..4 * count as u64).into()]).unwrap();
    });
    assert!(download::<u32>(out).into_iter().eq((1..=count as u32).chain([0])));
    assert_eq!(download::<u32>(bins), [count as u32 / 2, count as u32 / 2 + 1]);
}

#[test]
fn halves_need_not_fill_a_word() {
    let shader = compile(
        "export function last(xs: f16[], by: f16): f16 {
            for (let i = 0; i < xs.length; i++) xs[i] += by;
            return xs[xs.length - 1];
        }",
    );
    let (kernel, mut xs) =
        (Kernel::new(&gpu().device, &shader, "last").unwrap(), [1., 2., 3.].map(half::f16::from_f32));
    let last: half::f16 = block_on(kernel.run(&gpu().queue, [xs.as_mut_slice().into(), 0.5.into()])).unwrap();
    assert_eq!((f32::from(last), xs.map(f32::from)), (3.5, [1.5, 2.5, 3.5]));
}

#[test]
fn values_of_every_shape_arrive() {
    let mut bodies = [[1f32, 2., 3., 2.]];
    let turn = [[0f32, 1., 0., 0.], [1., 0., 0., 0.], [0., 0., 2., 0.]];
    let arguments =
        [bodies.as_mut_slice().into(), Argument::value(&turn), Argument::value(&[2f32, 4., 6.]), true.into()];
    block_on(kernel("move").run::<()>(&gpu().queue, arguments)).unwrap();
    assert_eq!(bodies, [[1., -1., 3., 2.]]);
    let arguments = [bodies.as_mut_slice().into(), Argument::value(&[0f32, 2.])];
    assert_eq!(block_on(kernel("clip").run::<[f32; 2]>(&gpu().queue, arguments)).unwrap(), [0., 3.]);
    assert_eq!(bodies[0][..3], [1., 0., 2.]);
}

#[test]
fn a_kernel_shares_groups_with_entries_and_takes_overrides_and_immediates() {
    let (shader, gpu) = (source("beside"), gpu());
    let (groups, _) = shader.reflect().create_layouts(&gpu.device);
    let (bias, shown) = (upload(&[100f32]), upload(&[0f32]));
    let group = gpu.bind(&groups[0], &[bias.as_entire_binding(), shown.as_entire_binding()]);
    let mut adjust = Kernel::with_overrides(&gpu.device, &shader, "adjust", &[("gain", 2.)]).unwrap();
    adjust.set_bind_group(0, &group);
    let xs = &upload(&[1f32, 2.]);
    submit(|encoder| {
        for extra in [0.5f32, 0.25] {
            adjust.set_immediate("extra", &extra);
            adjust.record(encoder, [xs.into()]).unwrap();
        }
    });
    assert_eq!(download::<f32>(xs), [305.25, 309.25]);

    let count = Kernel::new(&gpu.device, &shader, "count").unwrap();
    assert!(adjust.bind_group_layout(0).is_some() && count.bind_group_layout(0).is_none());
    assert_eq!(block_on(count.run::<u32>(&gpu.queue, [[3u32, 4][..].into()])).unwrap(), 7);
}

#[test]
fn the_layouts_of_entries_hold_no_buffer_of_a_kernel() {
    let reflection = source("beside").reflect();
    let sizes = |groups: Vec<Vec<_>>| groups.iter().map(Vec::len).collect::<Vec<_>>();
    assert_eq!(sizes(reflection.bind_group_layout_entries()), [2]);
    assert_eq!(sizes(reflection.for_entries(&["show"]).bind_group_layout_entries()), [2]);
    assert_eq!(sizes(reflection.for_entries(&["adjust"]).bind_group_layout_entries()), [2, 2]);
    assert_eq!(SharedLayouts::merge([&reflection, &KERNELS.reflect()]).unwrap().resources().len(), 2);
}

/// A kernel of `count` arrays, which needs no scratch.
pub fn wide(name: &str, count: usize) -> String {
    let names: Vec<_> = (1..count).map(|index| format!("x{index}")).collect();
    let (parameters, sum) = (names.join(": f32[], "), names.join("[i] + "));
    format!(
        "export function {name}(out: f32[], {parameters}: f32[]) \
        {{ for (let i = 0; i < out.length; i++) out[i] = {sum}[i]; }}\n"
    )
}

#[test]
fn each_kernel_counts_towards_limits_by_itself() {
    let entry =
        "declare const a: storage<f32[], 'read_write'>; export const main = compute([1], () => { a[0] = 1; });\n";
    let within = compile(&[entry, &wide("one", 8), &wide("other", 8)].concat());
    assert!(within.warnings().is_empty(), "{:?}", within.warnings());
    assert_eq!(within.reflect().limits[&Limit::StorageBuffers], 8);

    let above = compile(&[entry, &wide("one", 8), &wide("other", 8).replace("out[i] =", "out[i] = a[0] +")].concat());
    let [warning] = above.warnings() else { panic!("{:?}", above.warnings()) };
    assert_eq!((warning.code, above.sources().location(warning.span).line), (Code::AboveDefaultLimit, 3));
    assert_eq!(warning.message, "`other` needs 9 storage buffers, above WebGPU's default limit of 8");
    assert_eq!(above.reflect().required_limits().max_storage_buffers_per_shader_stage, 9);
}
