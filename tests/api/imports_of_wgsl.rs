//! What a host, an editor and the limits see of imported WGSL. The cases run it.

use naga_ts::emit::{Dialect, Options};
use naga_ts::{Code, Error, Frontend, Shader};
use std::path::Path;

fn frontend(wgsl: &str) -> Frontend {
    let wgsl = wgsl.to_owned();
    Frontend::new().with_loader(move |path: &Path| (path == "lib.wgsl").then(|| wgsl.clone()))
}

/// Compiles all of `wgsl` on the stack that Rust gives a thread.
fn whole(wgsl: String) -> Result<Shader, Error> {
    let work = move || frontend(&wgsl).compile("export * from './lib.wgsl';");
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1) + "\n").collect()
}

/// The size of each variable's type, and the offsets of all its named members.
fn layouts(module: &naga::Module) -> Vec<(String, u32, Vec<u32>)> {
    fn offsets(module: &naga::Module, ty: naga::Handle<naga::Type>, start: u32) -> Vec<u32> {
        match &module.types[ty].inner {
            naga::TypeInner::Struct { members, .. } => {
                let named = members.iter().filter(|member| member.name.is_some());
                named.flat_map(|member| offsets(module, member.ty, start + member.offset)).collect()
            }
            naga::TypeInner::Array { base, stride, .. } => offsets(module, *base, start + stride),
            _ => vec![start],
        }
    }
    let layout = |variable: &naga::GlobalVariable| {
        let size = module.types[variable.ty].inner.size(module.to_ctx());
        (variable.name.clone().unwrap(), size, offsets(module, variable.ty, 0))
    };
    module.global_variables.iter().map(|(_, variable)| layout(variable)).collect()
}

#[test]
fn offsets_and_sizes_stay_as_naga_has_them() {
    let wgsl = "enable f16;
        struct Small { x: f32 }
        struct Wide { @align(64) a: f32, @size(40) b: vec3f, c: f16, @align(16) d: Small }
        struct Tail { a: vec4f, b: Small }
        struct Open { @size(20) count: u32, @align(32) items: array<Wide> }
        struct Outer { a: f32, @align(16) wide: array<Wide, 2>, m: mat2x3f, @align(16) tail: Tail }
        @group(0) @binding(0) var<uniform> tail: Tail;
        @group(0) @binding(1) var<storage> open: Open;
        @group(1) @binding(0) var<uniform> outer: Outer;
        @group(1) @binding(1) var<storage> wide: array<Wide>;
        @compute @workgroup_size(1) fn main() { _ = tail; _ = &open; _ = outer; _ = &wide; }";
    let imported = whole(wgsl.to_owned()).unwrap();
    assert_eq!(layouts(imported.module()), layouts(&naga::front::wgsl::parse_str(wgsl).unwrap()));
}

#[test]
fn a_resource_that_is_only_mentioned_is_used() {
    let wgsl = "@group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var linear: sampler;
        @group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;
        @compute @workgroup_size(1) fn main() { _ = image; _ = linear; _ = &counts; }";
    let written = whole(wgsl.to_owned()).unwrap().to_wgsl(Dialect::Web, &Options::default()).unwrap().source;
    let module = naga::front::wgsl::parse_str(&written).unwrap();
    let info = naga::valid::Validator::new(Default::default(), Default::default()).validate(&module).unwrap();
    let used = module.global_variables.iter().filter(|(variable, _)| !info.get_entry_point(0)[*variable].is_empty());
    assert_eq!(used.count(), 3);
}

#[test]
fn the_file_is_among_the_sources_however_it_was_saved() {
    for wgsl in ["fn one() -> f32 { return 1; }", "\u{feff}// one\r\nfn one() -> f32 {\r return 1; /* a /* b */ */ }"] {
        let shader = frontend(wgsl).compile("import { one } from './lib.wgsl'; export const f = () => one();").unwrap();
        assert_eq!(shader.sources().files()[1].path(), Path::new("lib.wgsl"));
    }
}

#[test]
fn typescript_of_the_same_name_comes_first() {
    let loader = |path: &Path| (path == "lib.wgsl.ts").then(|| "export const ONE = 1;".to_owned());
    Frontend::new()
        .with_loader(loader)
        .compile("import { ONE } from './lib.wgsl'; export const f = () => ONE;")
        .unwrap();
}

#[test]
fn wgsl_within_the_limits_compiles() {
    let within = [
        format!("fn f(x: f32) -> f32 {{ return x{}; }}", " + x".repeat(4900)),
        format!("fn f(x: f32) -> f32 {{ return {}x{}; }}", "(".repeat(60), ")".repeat(60)),
        format!(
            "fn f(a0: f32) -> f32 {{ {} return a9000; }}",
            lines(9000, |this, last| format!("let a{this} = a{last} + 1;"))
        ),
        format!(
            "{} const c0 = 1; fn f() -> i32 {{ return c9000; }}",
            lines(9000, |this, last| format!("const c{this} = c{last} | c{last};"))
        ),
    ];
    for wgsl in within {
        whole(wgsl).unwrap().to_wgsl(Dialect::Wgpu, &Options::default()).unwrap();
    }
}

#[test]
fn wgsl_past_a_limit_is_refused() {
    let past = [
        (format!("fn f(x: f32) -> f32 {{ return x{}; }}", " + x".repeat(100_000)), "chain is longer"),
        (format!("fn f() {{ var x = 1; {} }}", "x = x + 1; ".repeat(40_000)), "more than 200000 tokens"),
        (format!("fn f(x: f32) -> f32 {{ return {}x; }}", "- ".repeat(100_000)), "chain is longer"),
        (format!("fn f(x: bool) {{ if x {{}} {} }}", "else if x {} ".repeat(100_000)), "chain is longer"),
        (format!("fn f(x: bool) {{ if x {{}} {} }}", "else if x {} ".repeat(480)), "nest"),
        (format!("const c = {}1;", "(".repeat(100_000)), "brackets"),
        (format!("const {} = 1;", "c".repeat(600)), "longer than 512"),
        (
            format!("const c0 = 1; {}", lines(60, |this, last| format!("const c{this} = array(c{last}, c{last});"))),
            "values",
        ),
        (
            format!("alias T0 = f32; {}", lines(5000, |this, last| format!("alias T{this} = array<T{last}, 1>;"))),
            "32 deep",
        ),
        (format!("fn f0() {{}} {}", lines(1000, |this, last| format!("fn f{this}() {{ f{last}(); }}"))), "deep"),
        (lines(5000, |this, _| format!("var<private> v{this}: f32;")), "4096"),
        ("var<private> huge: array<f32, 100000>;".to_owned(), "larger than"),
    ];
    for (wgsl, cause) in past {
        let error = whole(wgsl).expect_err(cause);
        let messages: Vec<_> = error.diagnostics().iter().map(|each| (each.code, &each.message)).collect();
        assert!(
            messages.iter().any(|(code, message)| *code == Code::Limit && message.contains(cause)),
            "{cause}: {messages:?}"
        );
    }
}

#[test]
fn a_constant_index_that_no_buffer_reaches_is_refused() {
    let storing = |statement: &str| {
        whole(format!(
            "@group(0) @binding(0) var<storage, read_write> points: array<vec2f>;
             @compute @workgroup_size(1) fn main() {{ {statement} }}"
        ))
    };
    storing("points[268435455].x = 1;").unwrap().to_hlsl(&Default::default()).unwrap();
    for statement in ["points[268435456].x = 1;", "const i = 2147483647; points[i] = vec2f();"] {
        let error = storing(statement).expect_err(statement);
        assert!(matches!(crate::only(&error), (2, message) if message.contains("more than 2 GiB")), "{error}");
    }
}

#[test]
fn an_editor_follows_the_import() {
    let wgsl =
        "struct Ray { origin: vec3f }\nfn start(\n  ray: Ray, // from the eye\n) -> vec3f { return ray.origin; }";
    let source = "import { type Ray, start } from './lib.wgsl'; export const f = (r: Ray) => start(r) + r.origin;";
    let hover = |word| {
        let found = frontend(wgsl).hover("a.ts", source, source.rfind(word).unwrap()).unwrap();
        let name = found.meant.unwrap();
        let declared = found.sources.location(name.definition.unwrap());
        (name.signatures[0].clone(), declared.path.to_owned(), declared.line)
    };
    assert_eq!(hover("start"), ("fn start(ray: Ray) -> vec3f".into(), "lib.wgsl".into(), 2));
    assert_eq!(hover("origin"), ("origin: vec3".into(), "lib.wgsl".into(), 1));
}
