//! What an editor is told. `|` marks the cursor.

use naga_ts::Frontend;

const HEAD: &str = "class Light { /** How bright. */ power: f32 = 1; color: vec3; private secret = 1; \
    dim(by: f32, floor = 0) { return this.power * by; } static off() { return 0; } }
enum Mode { Day, Night }
@group(1) @binding(3) declare const light: uniform<Light>;
export function shade(gain: f32): f32 {
  const é = vec3(gain);
";

fn at_cursor<T>(line: &str, ask: impl FnOnce(&mut Frontend, &str, usize) -> Option<T>) -> T {
    let text = format!("{HEAD}  {line}\n  return light.power;\n}}\n");
    ask(&mut Frontend::new(), &text.replacen('|', "", 1), text.find('|').unwrap())
        .unwrap_or_else(|| panic!("no answer for {line}"))
}

#[test]
fn completion_works_on_lines_that_do_not_parse() {
    let offered = |line| {
        at_cursor(line, |frontend, text, at| frontend.lookup("a.ts", text, at))
            .candidates
            .into_iter()
            .map(|name| name.name)
            .collect::<Vec<_>>()
    };
    for line in [
        "light.|",
        "const x = light.|",
        "const x = max(1, light.po|",
        "if (light.|) {",
        "const x = { a: [light.| + ",
        "for (let i = 0; i < light.|",
    ] {
        assert_eq!(offered(line), ["power", "color", "dim"], "{line}");
    }
    for (line, wanted) in [
        ("light.color.|", "xyz"),
        ("Light.|", "off"),
        ("Mode.|", "Night"),
        ("Math.|", "hypot"),
        ("[1, 2].|", "map"),
        ("const x = g|", "gain"),
        ("|", "é"),
        ("|", "smoothstep"),
        ("let x: L|", "Light"),
    ] {
        assert!(offered(line).iter().any(|name| name == wanted), "{line} lacks {wanted}");
    }
}

#[test]
fn hover_gives_types_layouts_and_slots() {
    let hover = |line| {
        let name = at_cursor(line, |frontend, text, at| frontend.hover("a.ts", text, at)?.meant);
        format!("{} // {}", name.signatures[0], name.doc.unwrap_or_default())
    };
    assert_eq!(hover("const |x = é * 2;"), "const x: vec3 // ");
    assert_eq!(hover("let |i = 0; const x = é[i];"), "let i: number // ");
    assert_eq!(hover("let |total = 0; total += u32(é.x);"), "let total: u32 // ");
    assert_eq!(hover("const x = light.col|or;"), "color: vec3 // In `Light`: offset 16, size 12.");
    assert_eq!(hover("const x = light.pow|er;"), "power: f32 // How bright.\n\nIn `Light`: offset 0, size 4.");
    assert_eq!(hover("const x = lig|ht.power;"), "@group(1) @binding(3) declare const light: uniform<Light> // ");
    assert_eq!(hover("const x = light.di|m(1);"), "function dim(by: f32, floor = 0): f32 // ");
    assert!(
        hover("const x = mi|x(1, 2, gain);")
            .starts_with("function mix(a: T, b: T, t: T | Lane<T>): T // The linear blend")
    );
}

#[test]
fn signature_help_counts_arguments() {
    let help = |line| {
        at_cursor(line, |frontend, text, at| {
            frontend.signature("a.ts", text, at).map(|(name, argument)| (name.name, argument))
        })
    };
    assert_eq!(help("light.dim(|"), ("dim".into(), 0));
    assert_eq!(help("const x = clamp(max(1, 2), [1, 2][0], |);"), ("clamp".into(), 2));
}

#[test]
fn the_page_of_builtins_is_current() {
    if std::env::var_os("INSTA_UPDATE").is_some_and(|update| update == "always") {
        std::fs::write("docs/builtins.md", naga_ts::editor::builtin_reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string("docs/builtins.md").unwrap() == naga_ts::editor::builtin_reference(),
        "run the tests with INSTA_UPDATE=always"
    );
}

#[test]
fn every_code_is_explained() {
    naga_ts::Code::ALL.iter().for_each(|code| assert!(code.explanation().contains("```"), "{code} has no example"));
}

#[test]
fn a_local_is_found_in_a_function_that_nothing_calls() {
    let source = "const x = 1.5; function apply<T>(f: (x: T) => T, x: T) { return f(x); }";
    let lookup = Frontend::new().lookup("a.ts", source, source.rfind('x').unwrap()).unwrap();
    let meant = lookup.meant.unwrap();
    assert_eq!(meant.definition.unwrap().start as usize, source.rfind("x: T").unwrap());
    assert_eq!(meant.signatures, ["x: T"]);
}

#[test]
fn a_signature_lists_its_parameters() {
    let parameters = |line| at_cursor(line, |frontend, text, at| frontend.signature("a.ts", text, at)).0.parameters;
    assert_eq!(parameters("light.dim(|"), [["by: f32", "floor = 0"]]);
    assert_eq!(parameters("atan(|"), [&["x: T"][..], &["y: T", "x: T"]]);
}

const VARIANTS: &str = r#"enum Quality { Low, High }
const SKINNED: define<bool> = false;
const MODE: define<"a" | "b"> = "b";
const QUALITY: define<Quality> = Quality.High;
interface Vertex { at: vec3; joints: when<SKINNED, vec2u> }
declare const bones: when<SKINNED, storage<Vertex[]>>;
declare const counts: coherent<storage<u64, "read_write">>;
export function f(v: Vertex, weight: when<typeof SKINNED, vec2>) {
"#;

fn in_variants(line: &str) -> naga_ts::editor::Lookup {
    let text = format!("{VARIANTS}  {}\n}}\n", line.replace('|', ""));
    let lookup = Frontend::new().lookup("a.ts", &text, VARIANTS.len() + 2 + line.find('|').unwrap());
    lookup.unwrap_or_else(|| panic!("no answer for {line}"))
}

#[test]
fn hover_knows_variants_and_native_features() {
    for (line, wanted) in [
        ("if (SKIN|NED) {}", "const SKINNED: define<bool> = false"),
        ("const m = MO|DE;", "const MODE: define<\"a\" | \"b\"> = \"b\""),
        ("const q = QUAL|ITY;", "const QUALITY: define<Quality> = Quality.High"),
        (
            "if (SKINNED) _ = bon|es;",
            "bones: when<SKINNED, storage<Vertex[]>> // does not exist while `SKINNED` is false",
        ),
        ("if (SKINNED) _ = v.joi|nts;", "joints // does not exist while `SKINNED` is false"),
        ("if (SKINNED) _ = wei|ght;", "weight: when<typeof SKINNED, vec2> // does not exist while `SKINNED` is false"),
        ("if (SKINNED) { const |x = v.at * 2; }", "const x: vec3"),
        ("if (SKINNED) { const |x = bones[0].at; }", "const x: vec3"),
        ("_ = cou|nts;", "@group(0) @binding(1) declare const counts: coherent<storage<u64, \"read_write\">>"),
        ("_ = RAY_FLAG_CULL_|OPAQUE;", "const RAY_FLAG_CULL_OPAQUE: u32 = 0x40"),
        ("let x: builtin<\"bary|centric\">;", "builtin<\"barycentric\">: vec3"),
        ("let x: task_pay|load<f32>;", "task_payload<T>"),
    ] {
        assert_eq!(in_variants(line).meant.expect(line).signatures, [wanted]);
    }
    let trace = in_variants("trace|Ray();").meant.unwrap();
    assert_eq!((trace.parameters[0].len(), &*trace.parameters[0][1]), (5, "origin: vec3"));
    assert!(trace.doc.unwrap().starts_with("The nearest triangle"));
}

#[test]
fn completion_knows_variants_and_native_features() {
    for (line, wanted) in [
        ("|", &["traceRay", "RayDesc", "RAY_FLAG_NONE", "task", "mesh", "u64", "quadSwapX", "const_assert"][..]),
        ("let x: |", &["RayIntersection", "ray_query", "when", "define", "i16", "texture_external"]),
        ("let x: builtin<\"|", &["draw_index", "triangle_indices"]),
        ("if (SKINNED) v.|", &["at", "joints"]),
        ("if (SKINNED) v.joints.|", &["xy"]),
        ("if (SKINNED) bones[0].|", &["at"]),
        ("let query: ray_query; rayQueryGetCommittedIntersection(query).|", &["front_face"]),
    ] {
        let offered = in_variants(line).candidates;
        for name in wanted {
            assert!(offered.iter().any(|each| each.name == *name), "{line} lacks {name}");
        }
    }
}
