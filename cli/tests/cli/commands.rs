use crate::{folder_with, naga_ts, repository, run};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

const GOOD: &str = "interface U { tint: vec3; gain: f32 } declare const u: uniform<U>;
export const half = (v: vec2): vec2 => v / 2;
@fragment export function fs(@location(0) uv: vec2): vec4 { return vec4(u.tint * u.gain, uv.x); }";
const BAD: &str = "export function f(): f32 {\n  return lerp(0, 1, 0.5);\n}";

pub fn pixels(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn exit_statuses_and_streams() {
    let folder = folder_with(&[("good.ts", GOOD), ("bad.ts", BAD)]);
    let status = |arguments| run(&mut naga_ts(folder.path(), arguments)).0;
    let commands = [
        "check good.ts",
        "check good.ts bad.ts",
        "check absent.ts",
        "build good.ts -o x.txt",
        "build good.ts --entry nope",
        "explain 8003",
        "explain TS1",
        "completions bash",
        "build good.ts -o x.wgsl --flip-y",
    ];
    assert_eq!(commands.map(status), [0, 1, 2, 2, 2, 0, 2, 0, 2]);

    let (_, output, errors) = run(&mut naga_ts(folder.path(), "check bad.ts --message-format json"));
    let said: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (
            said["code"].as_str(),
            said["line"].as_u64(),
            said["column"].as_u64(),
            said["fix"]["replacement"].as_str(),
            &*errors
        ),
        (Some("TS8004"), Some(2), Some(10), Some("mix"), "")
    );
    let (_, output, _) =
        run(naga_ts(folder.path(), "build -").stdin(std::fs::File::open(folder.path().join("good.ts")).unwrap()));
    assert!(output.contains("fn fs("));
    let (_, output, _) = run(&mut naga_ts(folder.path(), "reflect good.ts"));
    let reflection: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(reflection["targets"]["msl"]["entries"]["fs"]["slots"]["u"]["buffer"], 0);
    assert_eq!(run(&mut naga_ts(folder.path(), "run good.ts half [-1,0.2]")).1, "[-0.5,0.1]\n");
}

#[test]
fn reflect_gives_limits_and_threadgroup_memory() {
    let source = "declare const gain: immediate<vec2>; let tile: workgroup<array<f32, 5>>;
        export const go = compute([8], () => { tile[0] = gain.x; });";
    let folder = folder_with(&[("tile.ts", source)]);
    let (_, output, _) = run(&mut naga_ts(folder.path(), "reflect tile.ts"));
    let json: serde_json::Value = serde_json::from_str(&output).unwrap();
    let limits = ["max_immediate_size", "max_compute_workgroup_storage_size"].map(|name| json["limits"][name].as_u64());
    assert_eq!(limits, [Some(8), Some(32)]);
    assert_eq!(
        json["targets"]["msl"]["entries"]["go"]["threadgroup_memory"],
        serde_json::json!([{ "name": "tile", "index": 0, "length": 32 }])
    );
}

#[test]
fn spirv_with_no_entry_says_that_vulkan_cannot_load_it() {
    let folder = folder_with(&[("good.ts", GOOD), ("library.ts", "export const half = (x: f32) => x / 2;")]);
    let build = |arguments| run(&mut naga_ts(folder.path(), arguments));
    let (status, _, errors) = build("build library.ts -o library.spv");
    assert!(status == 0 && errors.contains("no entry, so Vulkan cannot load"), "{errors}");
    assert!(folder.path().join("library.spv").exists());
    assert_eq!([build("build good.ts -o good.spv").2, build("build library.ts -o library.wgsl").2], ["", ""]);
}

#[test]
fn render_asks_for_the_limits_that_its_shader_needs() {
    let source = "declare const red: immediate<f32>; declare const green: group<4, binding<0, uniform<f32>>>;
        export const fs = fragment(() => vec4(red, green, 0, 1));";
    let folder = folder_with(&[("far.ts", source)]);
    let arguments = "render far.ts -o far.png --backend gpu --size 1x1 --set red=1 --set green=1";
    let (status, _, errors) = run(&mut naga_ts(folder.path(), arguments));
    assert_eq!(status, 0, "{errors}");
    assert_eq!(pixels(&folder.path().join("far.png")), [255, 255, 0, 255]);
}

#[test]
fn json_warnings_stay_out_of_a_printed_result() {
    let folder = folder_with(&[("wide.ts", "@compute([32, 32]) export function go() {}")]);
    let (_, output, errors) = run(&mut naga_ts(folder.path(), "reflect wide.ts --message-format json"));
    let [output, errors] = [output, errors].map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
    assert_eq!((output["entries"][0]["name"].as_str(), errors["severity"].as_str()), (Some("go"), Some("warning")));
}

#[test]
#[cfg(unix)]
fn an_output_is_written_through_a_link_that_leads_nowhere_yet() {
    let folder = folder_with(&[("good.ts", GOOD)]);
    std::os::unix::fs::symlink("made/real.wgsl", folder.path().join("link.wgsl")).unwrap();
    assert_eq!(run(&mut naga_ts(folder.path(), "build good.ts -o link.wgsl")).0, 0);
    assert!(folder.path().join("link.wgsl").is_symlink() && folder.path().join("made/real.wgsl").is_file());
}

#[test]
fn no_file_is_damaged() {
    let folder = folder_with(&[("good.ts", GOOD), ("bad.ts", BAD), ("out.wgsl", "earlier"), ("input.wgsl", GOOD)]);
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    for (arguments, status) in [
        ("build bad.ts -o out.wgsl", 1),
        ("build good.ts -o out.wgsl out.comp", 2),
        ("build input.wgsl -o out.wgsl ./input.wgsl", 2),
        ("build input.wgsl -o new/../input.wgsl", 2),
    ] {
        assert_eq!(
            (run(&mut naga_ts(folder.path(), arguments)).0, &*read("out.wgsl"), &*read("input.wgsl")),
            (status, "earlier", GOOD),
            "{arguments}"
        );
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().flatten().filter(|entry| entry.path().is_file()).count(), 4);
    assert_eq!(run(&mut naga_ts(folder.path(), "build good.ts -o out.wgsl out.rs out.frag")).0, 0);
    assert!(read("out.rs").contains("pub struct U {") && read("out.frag").starts_with("#version 300 es"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_pipe_and_a_full_disk_end_cleanly() {
    let folder = folder_with(&[("good.ts", GOOD)]);
    let (_, closed) = std::io::pipe().unwrap();
    assert_eq!(run(naga_ts(folder.path(), "build good.ts").stdout(closed)), (0, String::new(), String::new()));
    let (status, _, errors) =
        run(naga_ts(folder.path(), "build good.ts").stdout(std::fs::File::create("/dev/full").unwrap()));
    assert!(status == 2 && errors.contains("No space left"), "{errors}");
}

#[test]
fn render_fills_uniforms_and_textures_on_both_backends() {
    let sampling = "declare const image: texture_2d<f32>; declare const s: sampler;\n\
        @fragment export function fs(@location(0) uv: vec2): vec4 { return textureSample(image, s, uv); }";
    let folder = folder_with(&[("good.ts", GOOD), ("sample.ts", sampling)]);
    for backend in ["gpu", "cpu"] {
        let render = |arguments| {
            run(&mut naga_ts(folder.path(), &format!("render {arguments} --size 2x1 --backend {backend}"))).2
        };
        assert!(render("good.ts -o a.png --set u.tint=1,1,1").contains("left at zero: `u.gain`"));
        render("good.ts -o a.png --set u.tint=0.5,0.1,0 --set gain=2");
        render("sample.ts -o b.png --texture image=a.png");
        assert_eq!(
            ["a.png", "b.png"].map(|name| pixels(&folder.path().join(name))),
            [[255, 51, 0, 64, 255, 51, 0, 191]; 2]
        );
    }
    let (status, _, errors) =
        run(naga_ts(folder.path(), "render good.ts -o c.png --size 2x2").env("WGPU_BACKEND", "noop"));
    assert!(status == 0 && errors.contains("found no GPU"), "{errors}");
}

#[test]
fn the_example_pictures_are_the_same_on_the_cpu() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["raymarch", "stained-glass"] {
        let [gpu, cpu] = ["gpu", "cpu"].map(|backend| {
            let source = repository().join(format!("examples/shaders/{name}.shade.ts"));
            assert_eq!(
                run(naga_ts(folder.path(), &format!("render -o a.png --size 32x32 --backend {backend}")).arg(source)).0,
                0
            );
            pixels(&folder.path().join("a.png"))
        });
        let wrong =
            gpu.chunks(4).zip(cpu.chunks(4)).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2)).count();
        assert!(wrong <= 5, "{wrong} pixels of {name} differ");
    }
}

#[test]
fn watch_follows_imports_and_keeps_the_last_good_output() {
    let folder = folder_with(&[
        ("main.ts", "import { K } from './k.ts'; export const f = (): f32 => K;"),
        ("k.ts", "export const K = 1.5;"),
    ]);
    let mut child = naga_ts(folder.path(), "build main.ts -o out.wgsl --watch").stderr(Stdio::piped()).spawn().unwrap();
    let mut rounds = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.ends_with("watching for changes"));
    let mut seen = Vec::new();
    for next in ["export const K = ;", "export const K = 2.5;", ""] {
        let (round, output) =
            (rounds.next().unwrap(), std::fs::read_to_string(folder.path().join("out.wgsl")).unwrap());
        seen.push((round.starts_with("done"), output.contains("2.5"), output.contains("1.5")));
        // As an editor that saves by renaming.
        std::fs::write(folder.path().join("k.tmp"), next)
            .and_then(|()| std::fs::rename(folder.path().join("k.tmp"), folder.path().join("k.ts")))
            .unwrap();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(seen, [(true, false, true), (false, false, true), (true, true, false)]);
}

#[test]
fn watch_follows_a_folder_that_is_made_again() {
    let folder = folder_with(&[("main.ts", "import { K } from './sub/k.ts'; export const f = (): f32 => K;")]);
    let at = |path| folder.path().join(path);
    let replace_folder = |text| {
        std::fs::create_dir(at("next")).and_then(|()| std::fs::write(at("next/k.ts"), text)).unwrap();
        _ = std::fs::remove_dir_all(at("sub"));
        std::fs::rename(at("next"), at("sub")).unwrap();
    };
    replace_folder("export const K = 1.5;");
    let mut child = naga_ts(folder.path(), "build main.ts -o out.wgsl --watch").stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut comes = |number| {
        lines.any(|line| line.starts_with("done") && std::fs::read_to_string(at("out.wgsl")).unwrap().contains(number))
    };
    let first = comes("1.5");
    replace_folder("export const K = 2.5;");
    let second = comes("2.5");
    std::fs::write(at("sub/k.ts"), "export const K = 3.5;").unwrap();
    let third = comes("3.5");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first && second && third);
}

/// What `tsc` prints, to standard output and to standard error.
pub fn tsc(folder: &std::path::Path) -> (String, String) {
    let oracles = std::env::var_os("NAGA_TS_ORACLES")
        .map_or_else(|| std::env::home_dir().unwrap().join(".cache/naga-ts-oracles"), Into::into);
    let (_, output, errors) = run(Command::new("node")
        .arg(oracles.join("node_modules/typescript/bin/tsc"))
        .args(["-p", "tsconfig.shaders.json"])
        .current_dir(folder));
    (output, errors)
}

#[test]
fn after_init_tsc_resolves_every_name_in_the_examples() {
    let folder = folder_with(&[]);
    assert!(
        Command::new("cp")
            .arg("-r")
            .arg(repository().join("examples/shaders"))
            .arg(folder.path())
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(run(&mut naga_ts(folder.path(), "init")).0, 0);
    assert_eq!(run(&mut naga_ts(folder.path(), "declare shaders/clouds/noise.wgsl")).0, 0);
    let (output, errors) = tsc(folder.path());
    let documented = std::fs::read_to_string(repository().join("docs/editors.md")).unwrap();
    let undocumented: Vec<_> = output
        .lines()
        .filter(|line| {
            line.split_once(": error ").is_some_and(|(_, rest)| !documented.contains(&format!("| {} |", &rest[..6])))
        })
        .collect();
    assert!(errors.is_empty() && output.contains("TS1206") && undocumented.is_empty(), "{errors}{undocumented:#?}");

    std::fs::write(folder.path().join("naga-ts.d.ts"), "mine").unwrap();
    assert_eq!(
        (
            run(&mut naga_ts(folder.path(), "init")).0,
            &*std::fs::read_to_string(folder.path().join("naga-ts.d.ts")).unwrap()
        ),
        (0, "mine")
    );
}

#[test]
fn tsc_takes_the_standard_spellings() {
    let cases = ["standard-slots", "standard-qualifiers", "standard-diagnostic"].map(|name| {
        let name = format!("{name}.shade.ts");
        (std::fs::read_to_string(repository().join("tests/cases/ordinary").join(&name)).unwrap(), name)
    });
    let folder = folder_with(&cases.each_ref().map(|(text, name)| (name.as_str(), text.as_str())));
    assert_eq!(run(&mut naga_ts(folder.path(), "init")).0, 0);
    // TypeScript cannot know that a call assigns an `out<T>`.
    let (output, errors) = tsc(folder.path());
    assert!(errors.is_empty() && output.lines().all(|line| line.contains("TS2454")), "{output}{errors}");
}

#[test]
fn set_fills_whole_elements_of_a_runtime_array() {
    let source = "interface Light { at: vec3; color: vec3 } declare const lights: storage<Light[]>;
        @fragment export function fs(): vec4 { return vec4(f32(lights.length) / 255, 0, 0, 1); }";
    let folder = folder_with(&[("lights.ts", source)]);
    for backend in ["gpu", "cpu"] {
        let arguments = format!("render lights.ts -o a.png --size 1x1 --set lights.2.at=1,2,3 --backend {backend}");
        assert_eq!(run(&mut naga_ts(folder.path(), &arguments)).0, 0);
        assert_eq!(pixels(&folder.path().join("a.png")), [3, 0, 0, 255]);
    }
}

#[test]
#[cfg(unix)]
fn a_replaced_output_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder_with(&[("good.ts", GOOD), ("out.wgsl", "earlier")]);
    let output = folder.path().join("out.wgsl");
    std::fs::set_permissions(&output, PermissionsExt::from_mode(0o640)).unwrap();
    assert_eq!(run(&mut naga_ts(folder.path(), "build good.ts -o out.wgsl")).0, 0);
    assert_eq!(output.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
