//! `naga-ts run`, on kernels and with arguments from files.

use crate::{folder_with, naga_ts, run};

const KERNELS: &str = "export function centre(xs: f32[], weights: f32[], squares: f32[]): f32 {
  let sum = 0;
  for (const x of xs) sum += x;
  const mean = sum / xs.length;
  for (let i = 0; i < xs.length; i++) xs[i] -= mean * weights[i];
  for (const x of xs) if (x !== 0) squares.push(x * x);
  return mean;
}
export function total(xs: f32[]): f32 {
  let sum = 0;
  for (const x of xs) sum += x;
  return sum;
}
export function copy(out: u32[], xs: u32[]) {
  for (let i = 0; i < out.length; i++) out[i] = xs[i];
}
export const half = (v: vec2): vec2 => v / 2;
";

#[test]
fn a_kernel_prints_its_result_and_the_arrays_that_it_writes() {
    let folder = folder_with(&[("k.ts", KERNELS)]);
    let printed = r#"{"result":3.0,"after":{"xs":[-2.0,0.0,2.0],"squares":{"items":[4.0],"length":2}}}"#;
    for options in ["", " --backend cpu", " --backend gpu", " --serial", " --serial --backend gpu"] {
        let arguments = format!(r#"run{options} k.ts centre -- [1,3,5] [1,1,1] {{"items":[],"capacity":1}}"#);
        let (status, out, errors) = run(&mut naga_ts(folder.path(), &arguments));
        assert_eq!((status, out.trim()), (0, printed), "{options}: {errors}");
        assert!(!errors.contains("note:") && !errors.contains("TS8070"), "{options}: {errors}");
        let empty = run(&mut naga_ts(folder.path(), &format!("run{options} k.ts copy [] []")));
        assert_eq!(empty.1, "{\"result\":null,\"after\":{\"out\":[]}}\n", "{options}: {}", empty.2);
    }
}

#[test]
fn serial_sums_in_order() {
    let folder = folder_with(&[("k.ts", KERNELS)]);
    let total =
        |options: &str| run(&mut naga_ts(folder.path(), &format!("run k.ts total [16777216,1,0,1]{options}"))).1;
    assert_eq!(total(""), "{\"result\":16777218.0,\"after\":{}}\n");
    assert_eq!(total(" --serial"), "{\"result\":16777216.0,\"after\":{}}\n");
}

#[test]
fn an_argument_may_be_a_file_as_an_editor_saves_it() {
    let folder = folder_with(&[("k.ts", KERNELS), ("bom.json", "\u{feff}[\r\n  3,\r\n  -1\r\n]\r\n")]);
    let wide: Vec<_> = "\u{feff}[3, -1]\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("wide.json"), wide).unwrap();
    for file in ["bom.json", "wide.json"] {
        assert_eq!(run(&mut naga_ts(folder.path(), &format!("run k.ts half @{file}"))).1, "[1.5,-0.5]\n");
        let total = run(&mut naga_ts(folder.path(), &format!("run k.ts total -- @{file}")));
        assert_eq!(total.1, "{\"result\":2.0,\"after\":{}}\n");
    }
}

#[test]
fn a_wrong_call_says_what_to_change() {
    let long = format!("{{\"xs\":{:?}}}", vec![1; 10_000]);
    let folder = folder_with(&[("k.ts", KERNELS), ("bad.json", "[1,\n2,]"), ("empty.json", ""), ("long.json", &long)]);
    for (call, expected_status, said) in [
        ("total @bad.json", 2, "bad.json does not hold JSON: trailing comma at line 2"),
        ("total @empty.json", 2, "empty.json does not hold JSON"),
        ("total @missing.json", 2, "cannot read missing.json"),
        ("total @", 2, "the name of a file"),
        ("total xs.json", 2, "`@` and the name of a file"),
        ("total @long.json", 2, "cannot pass `xs`: expected an array"),
        ("total", 2, "`total(xs)` takes 1 arguments, not 0"),
        ("totl [1]", 2, "did you mean `total`?"),
        ("copy [0,0] [1,-1]", 2, "cannot pass `xs`: at index 1, expected a `u32`, found `-1`"),
        ("centre [1] [1] []", 2, "`items` and `capacity`"),
        (r#"centre [1] [1] {"items":[1,2],"capacity":1}"#, 2, "2 items do not fit a capacity of 1"),
        (r#"centre [1] [1] {"items":[],"capacity":4000000000}"#, 2, "2 GiB"),
        ("copy [0,0] [1]", 1, "error[TS8123]: `copy` would use `xs[1]`, but `xs` has a length of 1"),
        ("copy [0,0] [1]", 1, "k.ts:15:"),
    ] {
        for backend in ["cpu", "gpu"] {
            let (status, out, errors) =
                run(&mut naga_ts(folder.path(), &format!("run --backend {backend} k.ts {call}")));
            assert_eq!((status, &*out), (expected_status, ""), "{call}: {errors}");
            assert!(errors.contains(said) && errors.len() < 2000, "{call}: {errors}");
        }
    }
    let (status, _, errors) = run(&mut naga_ts(folder.path(), "run --backend gpu k.ts half [1,2]"));
    assert!(status == 2 && errors.contains("no kernel, and only `--backend cpu` can call it"), "{errors}");
}

#[test]
fn a_kernel_reads_what_the_options_set() {
    let source = "declare const tone: uniform<{ lift: f32 }>;
        declare const unused: uniform<f32>;
        const gain: override<f32> = 1;
        export function grade(xs: f32[]) { for (let i = 0; i < xs.length; i++) xs[i] = xs[i] * gain + tone.lift; }";
    let folder = folder_with(&[("k.ts", source)]);
    for backend in ["cpu", "gpu"] {
        let arguments = format!("run --backend {backend} k.ts grade [1,2] --set gain=3");
        let (_, out, errors) = run(&mut naga_ts(folder.path(), &format!("{arguments} --set lift=0.5")));
        assert_eq!(out, "{\"result\":null,\"after\":{\"xs\":[3.5,6.5]}}\n", "{errors}");
        assert!(!errors.contains("note:"), "{errors}");
        assert!(run(&mut naga_ts(folder.path(), &arguments)).2.contains("left at zero: `tone`;"));
    }
}
