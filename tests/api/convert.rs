//! WGSL to TypeScript: how the result reads, and what bad input gets. The harness judges what it computes.

use crate::{compile, only};
use naga_ts::convert::from_wgsl;
use naga_ts::cpu::Cpu;
use naga_ts::emit::{Dialect, Options};
use naga_ts::{Code, Shader};
use std::path::{Path, PathBuf};
use std::process::Command;

fn convert(wgsl: &str) -> String {
    from_wgsl("test.wgsl", wgsl).unwrap()
}

/// The name and the text of each WGSL file in `folder`.
fn files(folder: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: PathBuf| (path.file_stem().unwrap().to_string_lossy().into(), std::fs::read_to_string(path).unwrap());
    let files: Vec<_> = paths.filter(|path| path.extension() == Some("wgsl".as_ref())).map(read).collect();
    assert!(files.len() >= 5);
    files
}

#[test]
fn each_sample_reads_as_its_snapshot_and_builds_again() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for (name, wgsl) in files("tests/api/wgsl") {
        let typescript = convert(&wgsl);
        settings.bind(|| insta::assert_snapshot!(format!("convert__{name}"), typescript));
        let (shader, mut options) = (compile(&typescript), Options::default());
        // naga reads what we write, and it converts in its turn.
        convert(&shader.to_wgsl(Dialect::Wgpu, &options).unwrap().source);
        options.overrides.extend(shader.reflect().overrides.into_iter().map(|setting| (setting.name, 2.)));
        // SPIR-V has no external textures.
        assert_eq!(shader.to_spirv(&options).is_ok(), !wgsl.contains("texture_external"), "{name}");
    }
}

#[test]
fn prettier_leaves_the_results_alone() {
    let folder = tempfile::tempdir().unwrap();
    for (name, wgsl) in files("tests/api/wgsl").into_iter().chain(files("benches/twins")) {
        std::fs::write(folder.path().join(format!("{name}.shade.ts")), convert(&wgsl)).unwrap();
    }
    let home = || std::env::home_dir().unwrap().join(".cache/naga-ts-oracles");
    let prettier =
        std::env::var_os("NAGA_TS_ORACLES").map_or_else(home, PathBuf::from).join("node_modules/.bin/prettier");
    let output = Command::new(prettier).args(["--check", "--print-width=120", "."]).current_dir(&folder).output();
    let output = output.expect("Prettier, which scripts/test installs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_twins_draw_what_their_wgsl_draws() {
    const SIDE: u32 = 16;
    let (gpu, screen) = (crate::gpu(), compile(include_str!("../../cli/src/render/screen.shade.ts")));
    let screen = screen.create_module(&gpu.device).unwrap();
    let draw = |module: &wgpu::ShaderModule, shader: &Shader| {
        use crate::headless::{fragment, pipeline, vertex};
        let (format, reflection) = (wgpu::TextureFormat::Rgba8Unorm, shader.reflect());
        let targets = [Some(format.into())];
        let stages = (vertex(&screen, "screen"), fragment(module, &reflection.entries[0].name, &targets));
        let pipeline = gpu.device.create_render_pipeline(&pipeline(None, stages.0, Some(stages.1), None));
        let (buffer, target) = (gpu.buffer(&[0; 64], wgpu::BufferUsages::UNIFORM), gpu.target([SIDE; 2], format));
        let group = (reflection.resources.first())
            .map(|_| gpu.bind(&pipeline.get_bind_group_layout(0), &[buffer.as_entire_binding()]));
        gpu.draw(&[&target], wgpu::Color::TRANSPARENT, None, |pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, group.as_ref(), &[]);
            pass.draw(0..3, 0..1);
        });
        gpu.read_texture(&target).unwrap()
    };
    let covers_the_screen = |(_, wgsl): &(_, String)| wgsl.contains("@fragment") && !wgsl.contains("@vertex");
    for (name, wgsl) in files("benches/twins").into_iter().filter(covers_the_screen) {
        let shader = compile(&convert(&wgsl));
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let theirs =
            draw(&gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }), &shader);
        let ours = draw(&shader.create_module(&gpu.device).unwrap(), &shader);
        assert!(theirs.chunks(4).any(|pixel| *pixel != theirs[..4]), "{name} draws nothing");
        // A constant that is rounded once, and not at each step, may send a ray another way.
        let apart = ours.iter().zip(&theirs).filter(|(a, b)| a.abs_diff(**b) > 2).count();
        assert!(apart <= ours.len() / 100, "{name}: {apart} bytes differ");
    }
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let wgsl = std::fs::read_to_string("tests/api/wgsl/comments.wgsl").unwrap();
    let utf16: Vec<_> = format!("\u{feff}{wgsl}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for other in
        [format!("\u{feff}{wgsl}"), wgsl.replace('\n', "\r\n"), wgsl.replace('\n', "\r"), naga_ts::decode(&utf16)]
    {
        assert_eq!(convert(&other), convert(&wgsl));
    }
    assert_eq!(convert(""), "");
    assert_eq!(convert("// Only this."), "// Only this.\n");
}

#[test]
fn comments_and_names_stay_text() {
    let typescript = convert(
        "/* /* */ export const a = 1; /*/ */ export const b = 1; **/
         // */ export const c = 1;\u{2028}const größe = 2; // `${d}` \\\u{85}const void = 3;
         fn f() -> i32 { return /* \u{2029} */ größe /* \u{2028} */ + void; }",
    );
    let shader = compile(&typescript);
    assert_eq!(Cpu::new(&shader).call_json("f", &[]).unwrap().result, 5);
    for name in ["a", "b", "c"] {
        assert!(typescript.contains(&format!("export const {name} = 1;")));
        assert!(naga_ts::Frontend::new().compile(&format!("{typescript}export const use = {name};")).is_err());
    }
}

#[test]
fn a_comment_may_stand_between_any_two_tokens() {
    let wgsl = "struct S { @size ( 8 ) a : i32 , b : array < i32 , 1 + 1 > } var < private > s : S ;
        fn g ( p : ptr < function , i32 > , q : S ) -> i32 { * p += q . a ; return * p ; }
        fn f ( ) -> i32 { var t = 1 ; let p = & s . b [ t ] ; for ( var i = 0 ; i < 2 ; i ++ ) { * p += i32 ( 3 ) ; }
        loop { if t > 4 { break ; } else if t == 2 { continue ; } else { t *= 2 ; } continuing { t ++ ; } }
        switch t { case 7 , 8 : { t = - t ; } default : { } } loop { continuing { t -- ; break if t < 0 ; } }
        return g ( & t , S ( 7 / 2 , array ( 1 , 2 ) ) ) * s . b [ 1 ] ; }";
    for comment in ["/* # */", "// #\n", "\n// #\n", "/* #\n*/"] {
        let tokens = || wgsl.split_whitespace().enumerate();
        let commented =
            tokens().map(|(index, token)| format!("{token} {}", comment.replace('#', &format!("<{index}>"))));
        let typescript = convert(&commented.collect::<String>());
        assert!(tokens().all(|(index, _)| typescript.matches(&format!("<{index}>")).count() == 1), "{typescript}");
        assert_eq!(Cpu::new(&compile(&typescript)).call_json("f", &[]).unwrap().result, -30, "{typescript}");
    }
}

#[test]
fn a_refusal_stands_at_its_line_in_the_wgsl() {
    let refusals = [
        ("fn f() { let x = 1 }", Code::Syntax, "expected `;`"),
        ("fn f() -> f32 { return 1u; }", Code::Syntax, "expected `f32`"),
        ("#import bevy_pbr::mesh", Code::Syntax, "preprocessor"),
        ("fn f(x: f64) -> f64 { return x; }", Code::NotBuilt, "f64"),
        ("fn f() { let x = 1.5lf; }", Code::NotBuilt, "f64"),
        ("var<private> table: array<vec4f, 100000>;", Code::Limit, "255 KiB"),
        ("fn f() { a[g()] += 1; } fn g() -> i32 { a = array(1, 2); return 0; }", Code::ReplacedObject, "another time"),
    ];
    for (line, code, words) in refusals {
        let error =
            from_wgsl("bad.wgsl", &format!("enable wgpu_f64;\nvar<private> a: array<i32, 2>;\n{line}\n")).unwrap_err();
        let (first, sources) = (&error.diagnostics()[0], error.sources());
        assert_eq!((sources.location(first.span).line, first.code), (3, code), "{error}");
        assert!(first.message.contains(words), "{error}");
        assert_eq!(sources.files()[0].path(), Path::new("bad.wgsl"));
    }
}

#[test]
fn deep_and_huge_wgsl_meets_a_limit_on_a_small_stack() {
    let function = |body: String| format!("fn f(x: f32, v: vec2f) -> f32 {{ {body} }}");
    let nested =
        |open: &str, inner: &str, close: &str, depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    let shapes: [&(dyn Fn(usize) -> String + Sync); 5] = [
        &|size| function(format!("return {};", nested("sin(", "x", ")", size / 40))),
        &|size| function(format!("return x{};", " + x".repeat(size))),
        &|size| function(format!("return v{}.x;", ".yx".repeat(size))),
        &|size| function(nested("if x > 0 {", "return 1;", "}", size / 40) + "return 0;"),
        &|size| {
            (0..size).map(|at| format!("const c{at} = c{};", at + 1)).collect::<String>()
                + &format!("const c{size} = 1;")
        },
    ];
    let work = || {
        for shape in shapes {
            convert(&shape(2000));
            assert_eq!(from_wgsl("deep.wgsl", &shape(200_000)).unwrap_err().diagnostics()[0].code, Code::Limit);
        }
        let error = from_wgsl("huge.wgsl", &" ".repeat(17 << 20)).unwrap_err();
        assert_eq!((only(&error).0, error.diagnostics()[0].code), (1, Code::Limit));
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, work).unwrap().join()
    })
    .unwrap();
}
