//! `f64` on the command line.

use crate::commands::pixels;
use crate::{folder_with, naga_ts, repository, run};
use std::collections::BTreeSet;

const SOURCE: &str = "declare const base: uniform<{ gain: f64; origin: vec3f64 }>;
export const moved = (x: f64): vec3f64 => base.origin * base.gain + x;
export function halve(xs: f64[]) {
  for (let i = 0; i < xs.length; i++) xs[i] /= 2;
}
";

#[test]
fn run_and_set_keep_every_digit() {
    let folder = folder_with(&[("d.ts", SOURCE)]);
    // A quick parser of JSON reads the first of these one bit off.
    let (xs, origin) = ([0.9999999999999999f64, 2.2250738585072014e-308, 1.7976931348623157e308], [0.1, 1e100, -7.]);
    let list = |numbers: [f64; 3]| serde_json::json!(numbers).to_string();
    for how in ["emulated", "native"] {
        let printed = |rest: String| run(&mut naga_ts(folder.path(), &format!("run --f64 {how} d.ts {rest}")));
        let (_, out, errors) = printed(format!("moved 0.2 --set gain=0.3 --set origin={}", list(origin)));
        assert_eq!(out.trim(), list(origin.map(|lane| lane * 0.3 + 0.2)), "{errors}");
        for backend in ["cpu", "gpu"] {
            let (_, out, errors) = printed(format!("halve {} --backend {backend}", list(xs)));
            assert!(out.contains(&list(xs.map(|x| x / 2.))), "{how} on the {backend}: {out}{errors}");
        }
    }
}

#[test]
fn native_doubles_are_written_only_for_vulkan() {
    let folder = folder_with(&[("d.ts", SOURCE)]);
    let with = |arguments: &str| run(&mut naga_ts(folder.path(), &format!("{arguments} --f64 native")));
    assert_eq!(with("build d.ts -o d.spv").0, 0);
    assert_eq!(with("build d.ts --native -o d.wgsl").0, 0);
    assert!(with("reflect d.ts").1.contains(r#""float64""#));
    let (status, _, errors) = with("build d.ts -o d.metal");
    assert!(status == 1 && errors.contains("TS8015") && errors.contains("leave out `--f64 native`"), "{errors}");
}

#[test]
fn the_deep_zoom_has_detail_where_single_precision_has_none() {
    let source = std::fs::read_to_string(repository().join("examples/shaders/deep-zoom.shade.ts")).unwrap();
    let folder = folder_with(&[("double.ts", &source), ("single.ts", &source.replace("vec2f64", "vec2"))]);
    let colours = |name: &str| {
        let (status, _, errors) = run(&mut naga_ts(folder.path(), &format!("render {name} -o a.png --size 32x32")));
        assert_eq!(status, 0, "{errors}");
        pixels(&folder.path().join("a.png")).chunks(4).collect::<BTreeSet<_>>().len()
    };
    assert_eq!(colours("single.ts"), 1);
    assert!(colours("double.ts") > 256);
}
