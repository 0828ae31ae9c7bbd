//! What the cases cannot show of kernels on the CPU: slices, faults and limits.

use crate::{compile, only};
use naga_ts::cpu::Cpu;
use serde_json::json;

#[test]
fn slices_go_in_and_arrays_come_back() {
    let shader = compile(
        "export function scale(xs: vec2[], by: f32): u32 {
           for (let i = 0; i < xs.length; i++) xs[i] *= by;
           return xs.length; }",
    );
    let (cpu, points) = (Cpu::new(&shader), &[[1., 2.], [3., 4.]][..]);
    assert_eq!(cpu.call::<u32>("scale", (points, 2)).unwrap(), 2);
    let call = cpu.call_json("scale", &[json!(points), json!(0.5)]).unwrap();
    assert_eq!(call.arguments, [json!([[0.5, 1.], [1.5, 2.]]), json!(0.5)]);
}

#[test]
fn a_fault_names_its_trip() {
    let shader = compile(
        "export function gather(out: f32[], xs: f32[], at: u32[]) {
           for (let i = 0; i < out.length; i++)
             out[i] = xs[at[i]]; }",
    );
    let mut indices = [0; 100];
    indices[70] = 2;
    let error = Cpu::new(&shader).call::<()>("gather", (&[0; 100][..], [1, 2], &indices[..])).unwrap_err();
    assert_eq!(only(&error), (3, "the index 2 is out of range for a length of 2, in trip 70 of `gather`"));
    let error = Cpu::new(&shader).call::<()>("gather", ([0], [0; 0], [0])).unwrap_err();
    assert!(only(&error).1.contains("a length of 0"), "{error}");
}

#[test]
fn a_reduction_of_a_plain_number_reports_its_overflow() {
    let shader = compile(
        "export function power(xs: u32[]): u32 {
           let n = 1;
           for (const x of xs) n *= x > 0 ? 2 : 1;
           return n > 5 ? n & 0xff : 7; }
         export function total(xs: u32[]): u32 {
           let n = 0;
           for (const x of xs) n += x > 0 ? 65536 : 0;
           return n > 5 ? n >> 16 : 7; }
         export function declared(xs: u32[]): u32 {
           let n: u32 = 1;
           for (const x of xs) n *= x + x;
           return n; }",
    );
    assert!(shader.warnings().is_empty());
    let (cpu, ones) = (Cpu::new(&shader), vec![1; 70_000]);
    for (name, line, expected) in [("power", 3, 64), ("total", 7, 6)] {
        assert_eq!(cpu.call::<u32>(name, (&ones[..6],)).unwrap(), expected);
        let error = cpu.call::<u32>(name, (&ones[..],)).unwrap_err();
        assert!(matches!(only(&error), (at, message) if at == line && message.contains("overflows")), "{error}");
    }
    assert_eq!(cpu.call::<u32>("declared", (&ones[..],)).unwrap(), 0);
}

#[test]
fn the_step_limit_grows_with_the_arrays() {
    let shader = compile(
        "export function last(xs: u32[]): u32 {
           let state: u32 = 0;
           for (const x of xs) state = state * 3 % 7 + x;
           while (state > 100) state |= 1;
           return state; }",
    );
    let mut cpu = Cpu::new(&shader);
    cpu.step_limit = 5000;
    let state = (0..50_000).fold(0, |state, _| state * 3 % 7 + 1);
    assert_eq!(cpu.call::<u32>("last", (vec![1; 50_000],)).unwrap(), state);
    let error = cpu.call::<u32>("last", ([200],)).unwrap_err();
    assert_eq!(only(&error), (4, "this loop is still running at the step limit, in `last`"));
}

#[test]
fn a_kernel_shares_the_buffers_of_its_file() {
    let shader = compile(
        "declare const squares: storage<u32[], \"read_write\">;
         export function square(xs: u32[]) { for (let i = 0; i < xs.length; i++) squares[i] = xs[i] * xs[i]; }",
    );
    let mut cpu = Cpu::new(&shader);
    cpu.set_buffer("squares", &[0; 8]).unwrap();
    cpu.call::<()>("square", ([3, 4],)).unwrap();
    assert_eq!(cpu.buffer("squares").unwrap(), bytemuck::bytes_of(&[9_u32, 16]));
}

#[test]
fn neighbours_of_16_bits_do_not_race() {
    let shader = compile("export function double(xs: f16[]) { for (let i = 0; i < xs.length; i++) xs[i] *= 2; }");
    let call = Cpu::new(&shader).call_json("double", &[json!([0.5, -1.5, 3])]).unwrap();
    assert_eq!(call.arguments, [json!([1., -3., 6.])]);
}
