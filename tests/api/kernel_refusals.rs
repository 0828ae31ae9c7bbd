//! Each call of a kernel that is refused, with its line.

use crate::headless::Gpu;
use crate::kernels::{KERNELS, download, kernel, source, submit, upload, wide};
use crate::{compile, gpu, only};
use naga_ts::gpu::{Argument, Kernel, List};
use naga_ts::{Code, Error};
use pollster::block_on;
use wgpu::BufferUsages;

/// The one error is TS8123, says `message`, and points at code that starts with `code`.
#[track_caller]
fn refused<T>(result: Result<T, Error>, code: &str, message: &str) {
    let Err(error) = result else { panic!("this was accepted") };
    let (diagnostic, sources) = (&error.diagnostics()[0], error.sources());
    assert_eq!((diagnostic.code, only(&error).1), (Code::BadSetting, message), "{error}");
    let place = sources.location(diagnostic.span);
    let line = sources.file(diagnostic.span).text().lines().nth(place.line - 1).unwrap();
    assert!(line[place.column - 1..].starts_with(code) && diagnostic.help.is_some(), "{error}");
}

/// The encoder is submitted whatever happens, so wgpu would see anything wrong that was recorded.
fn call<const N: usize>(kernel: &Kernel, arguments: [Argument; N]) -> Result<naga_ts::gpu::Call, Error> {
    submit(|encoder| kernel.record(encoder, arguments))
}

#[test]
fn a_written_buffer_given_twice() {
    let (scale, swap, keep, xs) = (kernel("scale"), kernel("swap"), kernel("keep"), &upload(&[1u32; 128]));
    let overlap = "overlap in one buffer, and the kernel writes there";
    refused(call(&scale, [xs.into(), xs.into(), 2.into()]), "xs", &format!("`out` and `xs` {overlap}"));
    let halves = [xs.slice(..260).into(), xs.slice(256..).into()];
    refused(call(&swap, halves), "right", &format!("`left` and `right` {overlap}"));
    refused(
        call(&scale, [xs.slice(..256).into(), xs.slice(256..).into(), 2.into()]),
        "xs",
        "`out` and `xs` lie in one buffer, which cannot be bound both read-only and writable",
    );
    let (other, list) = (&upload(&[1u32]), List { items: xs, length: xs.slice(..4) });
    refused(call(&keep, [list.into(), other.into(), 0.into()]), "kept", &format!("`kept` and `kept.length` {overlap}"));
    assert_eq!(download::<u32>(xs), [1; 128]);
}

#[test]
fn a_buffer_that_cannot_be_bound() {
    let (centre, xs) = (kernel("centre"), upload(&[0f32; 8]));
    let vertices = gpu().buffer(&[0; 4], BufferUsages::VERTEX);
    refused(call(&centre, [(&vertices).into()]), "xs", "the buffer for `xs` is not for storage");
    let alignment = gpu().device.limits().min_storage_buffer_offset_alignment;
    let message = format!("`xs` starts at byte 4, which is no multiple of {alignment}");
    refused(call(&centre, [xs.slice(4..).into()]), "xs", &message);
    let message = "`points` has 24 bytes, which is no whole number of elements of 16";
    refused(call(&kernel("clip"), [xs.slice(..24).into(), Argument::value(&[0f32; 2])]), "points", message);

    let halves = compile("export function clear(xs: f16[]) { xs[0] = 0; }");
    let (usage, device) = (BufferUsages::STORAGE, &gpu().device);
    let odd = &device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 6, usage, mapped_at_creation: false });
    let message = "the buffer for `xs` ends in the middle of a word";
    refused(call(&Kernel::new(device, &halves, "clear").unwrap(), [odd.into()]), "xs", message);
}

#[test]
fn a_length_that_is_no_word_to_copy() {
    let (keep, items, xs, words) = (kernel("keep"), &upload(&[0u32]), &upload(&[0u32]), upload(&[0u32; 2]));
    let with = |length: wgpu::BufferSlice| call(&keep, [List { items, length }.into(), xs.into(), 0.into()]);
    let plain = gpu().buffer(&[0; 4], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    refused(with(plain.slice(..)), "kept", "the buffer for the length of `kept` cannot be copied from and to");
    refused(with(words.slice(..)), "kept", "the length of `kept` is 8 bytes at byte 0");
    refused(with(words.slice(2..6)), "kept", "the length of `kept` is 4 bytes at byte 2");
}

#[test]
fn arguments_of_the_wrong_kind() {
    let (scale, keep, [a, b, c]) = (kernel("scale"), kernel("keep"), &[[0u32]; 3].map(|word| upload(&word)));
    let list = || List { items: a, length: c }.into();
    refused(call(&scale, [a.into()]), "scale", "`scale` takes 3 arguments, not 1");
    refused(call(&scale, [a.into(), b.into(), c.into()]), "factor", "`factor` is a `f32`, not an array");
    refused(call(&scale, [a.into(), 1.into(), 1.into()]), "xs", "`xs` is an array, not a value");
    refused(call(&scale, [list(), b.into(), 1.into()]), "out", "`out` is not pushed onto");
    refused(call(&keep, [a.into(), b.into(), 1.into()]), "kept", "`kept` is pushed onto, so it needs a length too");
    refused(call(&keep, [list(), b.into(), (-1).into()]), "least", "`least` is a `u32`, and cannot be -1");
    let message = "`least` is a `u32` of 4 bytes, and was given 8";
    refused(call(&keep, [list(), b.into(), Argument::value(&1u64)]), "least", message);
    refused(call(&scale, [a.into(), [0f32][..].into(), 1.into()]), "xs", "`xs` lies in the host's memory");
    let arguments = [a.slice(..0).into(), Argument::bytes(&[0; 48]), Argument::bytes(&[0; 12]), 2.into()];
    refused(call(&kernel("move"), arguments), "back", "`back` is a `bool`, and cannot be 2");
}

#[test]
fn slices_and_results_of_the_wrong_type() {
    let (centre, queue, mut xs) = (kernel("centre"), &gpu().queue, [1f32, 3.]);
    refused(block_on(centre.run::<f32>(queue, [xs[..].into()])), "xs", "`centre` writes `xs`");
    let message = "an element of `xs` takes 4 bytes, and was given 8";
    refused(block_on(centre.run::<f32>(queue, [[1f64].as_mut_slice().into()])), "xs", message);
    let message = "`centre` returns a `f32` of 4 bytes, which is no `f64`";
    refused(block_on(centre.run::<f64>(queue, [xs.as_mut_slice().into()])), "centre", message);
    assert_eq!(xs, [1., 3.]);
    refused(block_on(call(&centre, [(&upload(&xs)).into()]).unwrap().read::<f64>()), "centre", message);
}

#[test]
fn a_result_whose_encoder_was_not_submitted() {
    let (centre, xs) = (kernel("centre"), &upload(&[1f32]));
    let mut encoder = gpu().device.create_command_encoder(&Default::default());
    let [early, never] = [(); 2].map(|()| centre.record(&mut encoder, [xs.into()]).unwrap());
    refused(block_on(early.read::<f32>()), "centre", "the call of `centre` has not run");
    drop(encoder);
    refused(block_on(never.read::<f32>()), "centre", "the call of `centre` has not run");
}

#[test]
fn a_requirement_that_is_unmet() {
    let (out, xs) = (&upload(&[7f32; 2]), &upload(&[1f32; 3]));
    let message = "`scale` would use `out[2]`, but `out` has a length of 2";
    refused(call(&kernel("scale"), [out.into(), xs.into(), 1.into()]), "out[i]", message);
    let shader =
        compile("export function spread(out: f32[], by: u32) { for (let i: u32 = 0; i < 2; i++) out[i * by] = 1; }");
    let spread = Kernel::new(&gpu().device, &shader, "spread").unwrap();
    refused(call(&spread, [out.into(), 0.into()]), "out[i", "every trip would write the same element of `out`");
    assert_eq!(download::<f32>(out), [7.; 2]);
}

#[test]
fn a_name_or_an_override_that_does_not_fit() {
    let device = &gpu().device;
    assert!(Kernel::new(device, &KERNELS, "center").unwrap_err().to_string().contains("did you mean `centre`?"));
    let shader =
        compile("declare const n: override<u32, { required: true }>;\nexport function put(xs: u32[]) { xs[0] = n; }");
    let with = |overrides| Kernel::with_overrides(device, &shader, "put", overrides);
    refused(with(&[]), "n", "the override `n` has no default, and was given no value");
    refused(with(&[("n", 0.5)]), "n", "the override `n` cannot be 0.5");
    refused(with(&[("m", 1.)]), "", "the shader has no override `m`");
    let mut xs = [0u32];
    block_on(with(&[("n", 9.)]).unwrap().run::<()>(&gpu().queue, [xs.as_mut_slice().into()])).unwrap();
    assert_eq!(xs, [9]);
}

#[test]
fn a_group_or_an_immediate_that_is_not_set() {
    let (mut adjust, xs) = (Kernel::new(&gpu().device, &source("beside"), "adjust").unwrap(), &upload(&[0f32]));
    refused(call(&adjust, [xs.into()]), "bias", "`adjust` uses `bias`, and group 0 is not set");
    let buffers = [[0f32]; 2].map(|value| upload(&value));
    let group =
        gpu().bind(adjust.bind_group_layout(0).unwrap(), &buffers.each_ref().map(|each| each.as_entire_binding()));
    adjust.set_bind_group(0, &group);
    refused(call(&adjust, [xs.into()]), "adjust", "`adjust` needs the 4 bytes of the immediate `extra`");
}

#[test]
fn a_limit_of_the_device() {
    let small = Gpu::request(wgpu::Features::empty(), wgpu::Limits::default()).unwrap();
    let new = |source: &str| Kernel::new(&small.device, &compile(source), "f");
    let needs = |what: &str, limit: &str, most: u32| format!("`f` needs {what}, and the device's `{limit}` is {most}");
    refused(new(&wide("f", 9)), "f", &needs("9 storage buffers", "max_storage_buffers_per_shader_stage", 8));
    // Another kernel of the file is no obstacle.
    new(&(wide("f", 8) + &wide("g", 9))).unwrap();
    let fill = "export function f(xs: u32[]) { for (let i = 0; i < xs.length; i++) xs[i] = 1; }";
    let message = needs("512 invocations in a workgroup", "max_compute_invocations_per_workgroup", 256);
    refused(new(&format!("@workgroup_size([512]) {fill}")), "f", &message);
    let taken: String =
        (0..4).map(|group| format!("@group({group}) @binding(0) declare const u{group}: uniform<f32>;")).collect();
    refused(new(&(taken + fill)), "f", &needs("5 bind groups", "max_bind_groups", 4));

    let (fill, mut encoder) = (new(fill).unwrap(), small.device.create_command_encoder(&Default::default()));
    let (size, usage) = ((128 << 20) + 4, BufferUsages::STORAGE);
    let buffer =
        small.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let message =
        "`xs` needs a buffer of 134217732 bytes, and the device's `max_storage_buffer_binding_size` is 134217728";
    refused(fill.record(&mut encoder, [(&buffer).into()]), "xs", message);
    refused(block_on(fill.run::<()>(&small.queue, [vec![0u8; size as usize].as_mut_slice().into()])), "xs", message);
}
