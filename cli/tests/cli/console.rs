//! What shaders log, on the command line.

use crate::commands::pixels;
use crate::{folder_with, naga_ts, run};
use serde_json::{Value, json};

const PICTURE: &str = "declare const u: uniform<{ records: f32 }>;
@fragment export function fs(at: builtin<'position'>): vec4 {
  console.log('at', at.xy, u.records);
  return vec4(1, 0, 0, 1);
}";

#[test]
fn render_prints_with_no_flag() {
    let folder = folder_with(&[("p.ts", PICTURE)]);
    for backend in ["cpu", "gpu"] {
        let render = |options: &str| {
            let command = format!("render p.ts -o a.png --set records=7 --backend {backend} {options}");
            let (status, out, errors) = run(&mut naga_ts(folder.path(), &command));
            assert_eq!((status, &*out), (0, ""), "{errors}");
            errors
        };
        let both = render("--size 2x1");
        assert!(
            both.ends_with("p.ts:3 [0, 0, 0] log: at [0.5, 0.5] 7\np.ts:3 [1, 0, 0] log: at [1.5, 0.5] 7\n"),
            "{both}"
        );
        assert!(!both.contains("note:"), "{both}");
        assert_eq!(pixels(&folder.path().join("a.png")), [255, 0, 0, 255].repeat(2));

        let one = render("--size 128x64 --console-only 120,45");
        assert!(one.matches("log:").count() == 1 && one.ends_with("[120, 45, 0] log: at [120.5, 45.5] 7\n"), "{one}");
        let json: Value =
            serde_json::from_str(render("--size 1x1 --message-format json").lines().last().unwrap()).unwrap();
        assert_eq!(
            json,
            json!({
                "level": "log", "invocation": [0, 0, 0], "message": "at [0.5, 0.5] 7",
                "file": "p.ts", "line": 3, "column": 3,
            })
        );
    }
    for (pixel, said) in [("4,0", "lies outside a picture of 4x4"), ("1", "a pixel such as 120,45")] {
        let (status, _, errors) =
            run(&mut naga_ts(folder.path(), &format!("render p.ts -o a.png --size 4x4 --console-only {pixel}")));
        assert!(status == 2 && errors.contains(said), "{errors}");
    }
}

#[test]
fn both_back_ends_say_how_many_calls_they_dropped() {
    // A record has 256 words, so 16,383 fit beside the header.
    let wide = "function show(row?: array<u32, 251>) { console.log(row); }
        export const fs = fragment(() => { show(); return vec4(1); });";
    let folder = folder_with(&[("wide.ts", wide)]);
    for backend in ["cpu", "gpu"] {
        let (status, _, errors) =
            run(&mut naga_ts(folder.path(), &format!("render wide.ts -o a.png --size 130x128 --backend {backend}")));
        let ending = &errors[errors.len().saturating_sub(400)..];
        assert_eq!((status, errors.matches("log: undefined\n").count()), (0, 16_383), "{ending}");
        assert!(ending.contains("calls dropped: 257\n") && ending.contains("--console-only"), "{ending}");
    }
}

#[test]
fn run_prints_beside_its_result_and_before_its_error() {
    let source = "const TAPS = [1, 2, 1];
export function tap(i: i32): f32 { console.info(`tap ${i}`); return TAPS[i]; }
export function halve(xs: f32[]) { for (let i = 0; i < xs.length; i++) { console.log(xs[i]); xs[i] /= 2; } }";
    let folder = folder_with(&[("r.ts", source)]);
    let call = |call: &str| run(&mut naga_ts(folder.path(), &format!("run r.ts {call}")));
    assert_eq!(call("tap 1"), (0, "2.0\n".into(), "r.ts:2 [0, 0, 0] info: tap 1\n".into()));
    let (status, _, errors) = call("tap 3");
    assert!(status == 1 && errors.starts_with("r.ts:2 [0, 0, 0] info: tap 3\nerror[TS8126]"), "{errors}");
    for backend in ["cpu", "gpu"] {
        let (_, out, errors) = call(&format!("halve [4,6] --backend {backend}"));
        assert_eq!(out, "{\"result\":null,\"after\":{\"xs\":[2.0,3.0]}}\n", "{errors}");
        assert!(errors.ends_with("r.ts:3 [0, 0, 0] log: 4\nr.ts:3 [1, 0, 0] log: 6\n"), "{errors}");
    }
}

#[test]
fn build_and_reflect_record_only_if_asked() {
    let folder = folder_with(&[("p.ts", PICTURE)]);
    let printed = |command: &str| run(&mut naga_ts(folder.path(), command)).1;
    assert!(printed("build p.ts").contains("fn fs(") && !printed("build p.ts").contains("console"));
    assert!(printed("build p.ts --console").contains("var<storage, read_write> _console"));
    assert!(printed("build p.ts --console --target rs").contains("pub const CONSOLE: &str"));
    let [off, on] =
        ["reflect p.ts", "reflect p.ts --console"].map(|each| serde_json::from_str::<Value>(&printed(each)).unwrap());
    assert_eq!((&off["console"], &on["console"]["binding"]), (&Value::Null, &json!(1)));
    let vector = json!({ "value": { "kind": "vector", "scalar": "f32", "length": 2 } });
    assert!(on["console"]["sites"][0]["pieces"].as_array().unwrap().contains(&vector), "{}", on["console"]);
}
