//! Sources built to overflow a stack or to blow up. Each must compile and be written, or be refused.

use naga_ts::Frontend;
use naga_ts::emit::{Dialect, Options};

fn function(body: &str) -> String {
    format!("export function f(x: f32): f32 {{ {body} }}")
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1) + "\n").collect()
}

/// The stack that Rust gives a thread, and the least on which the compiler takes none of its own.
const STACKS: [usize; 2] = [2 << 20, (6 << 20) + (64 << 10)];

/// Whether it compiles, on a thread with this much stack.
fn survives(source: String, stack: usize) -> bool {
    let work = move || match Frontend::new()
        .with_loader(|_: &std::path::Path| Some("export * from './other.ts';".to_owned()))
        .compile(&source)
    {
        Ok(shader) => {
            let options = &Options::default();
            shader.reflect();
            shader
                .to_wgsl(Dialect::Web, options)
                .and(shader.to_spirv(options))
                .and(shader.to_msl(options))
                .and(shader.to_hlsl(options))
                .is_ok()
        }
        Err(error) => {
            let shown = error.to_string();
            assert!(shown.len() < 200_000 && !shown.contains("TS8122"), "{}", &shown[..shown.floor_char_boundary(500)]);
            false
        }
    };
    std::thread::Builder::new().stack_size(stack).spawn(work).unwrap().join().unwrap()
}

macro_rules! shapes {
    ($($name:ident, $fits:expr, $too_much:expr, $source:expr;)*) => {$(
        #[test]
        fn $name() {
            let source: fn(usize) -> String = $source;
            for stack in STACKS {
                assert!(survives(source($fits), stack), "{} is within the limits", $fits);
                assert!(!survives(source($too_much), stack), "{} is past them", $too_much);
            }
        }
    )*};
}

shapes! {
    parentheses, 100, 100_000, |n| function(&format!("return {};", nested("(", "x", ")", n)));
    calls, 100, 100_000, |n| function(&format!("return {};", nested("sin(", "x", ")", n)));
    blocks, 58, 100_000, |n| function(&(nested("if (x > 0) {", "x++;", "}", n) + "return x;"));
    branches_without_braces, 50, 100_000, |n| function(&("if (x > 0) ".repeat(n) + "x++; return x;"));
    type_arguments, 20, 100_000, |n| format!("export function f(x: {}) {{}}", nested("array<", "f32", ", 1>", n));
    sums, 4000, 100_000, |n| function(&format!("return x{};", " + x".repeat(n)));
    negations, 9900, 100_000, |n| function(&format!("return f32({}(x > 0));", "!".repeat(n)));
    members, 4000, 100_000, |n| function(&format!("return vec2(x){}.x;", ".yx".repeat(n)));
    calls_with_trailing_commas, 0, 500_000, |n| function(&format!("return x{};", "(x,)".repeat(n)));
    calls_with_type_arguments, 0, 300_000, |n| function(&format!("return x{};", "<A,B>()".repeat(n)));
    tagged_templates, 0, 300_000, |n| function(&format!("return x{};", "`${x}a${x}`".repeat(n)));
    prefixes_on_lines, 0, 200_000, |n| function(&format!("return x{};", "+void\nx+ ++\nx".repeat(n)));
    classes_in_a_sum, 0, 100_000, |n| function(&format!("return x{};", "+@d\nclass implements A,B {}+function():{}{}".repeat(n)));
    branches_on_lines, 50, 500_000, |n| function(&("if (x > 0)\n".repeat(n) + "x++; return x;"));
    later_type_arguments, 0, 500_000, |n| format!("type T = {};", nested("A<1,", "1", ">", n));
    conditionals, 1000, 100_000, |n| function(&format!("return {}x;", "x > 1 ? 2 : ".repeat(n)));
    else_ifs, 500, 100_000, |n| function(&format!("{} x++; return x;", "if (x > 1) x--; else ".repeat(n)));
    arrows, 0, 100_000, |n| function(&format!("const g = {}x; return x;", "() => ".repeat(n)));
    assignments, 2000, 100_000, |n| function(&format!("return {}1;", "x = ".repeat(n)));
    call_chains, 120, 10_000, |n| "function g0(x: f32): f32 { return x; }".to_owned() + &lines(n, |this, last| format!("function g{this}(x: f32): f32 {{ return g{last}(x); }}")) + &function(&format!("return g{n}(x);"));
    doubling_structs, 8, 60, |n| "interface S0 { a: f32 }".to_owned() + &lines(n, |this, last| format!("interface S{this} {{ a: S{last}; b: S{last} }}")) + &format!("export function f(s: S{n}) {{}}");
    doubling_generics, 5, 60, |n| "function g0<T>(x: T) {}".to_owned() + &lines(n, |this, last| format!("function g{this}<T>(x: T) {{ g{last}([x]); g{last}([x, true]); }}")) + &function(&format!("g{n}(x); return x;"));
    doubling_callbacks, 5, 60, |n| "function g0(h: () => f32) { return h(); }".to_owned() + &lines(n, |this, last| format!("function g{this}(h: () => f32): f32 {{ return g{last}(() => h()) + g{last}(() => -h()); }}")) + &function(&format!("return g{n}(() => x);"));
    doubling_constants, 8, 60, |n| "const C0 = [1., 2.];".to_owned() + &lines(n, |this, last| format!("const C{this} = [C{last}, C{last}];")) + &format!("export const f = () => C{n};");
    doubling_defaults, 5, 60, |n| "function g0(x: f32 = 1): f32 { return x; }".to_owned() + &lines(n, |this, last| format!("function g{this}(x: f32 = g{last}() + g{last}()): f32 {{ return x; }}")) + &function(&format!("return g{n}();"));
    huge_arrays, 10_000, 2_000_000_000, |n| function(&format!("return fill<f32, {n}>(x)[u32(x)];"));
    many_mistakes, 0, 50_000, |n| function(&("nope;".repeat(n) + "return x;"));
    decorated_functions, 1024, 1025, |n| lines(n, |this, _| format!("@compute([1]) export function e{this}() {{}}"));
    globals, 4096, 4097, |n| lines(n, |this, _| format!("let g{this}: f32;"));
    names, 512, 513, |n| format!("export function {}() {{}}", "n".repeat(n));
    clauses, 16_000, 16_001, |n| function(&format!("switch (i32(x)) {{ {} }} return x;", lines(n, |this, _| format!("case {this}: break;"))));
    padding, 60, 70, |n| format!("class A {{ {} }} declare const a: storage<A>;", lines(n, |this, _| format!("@size(1024) a{this}: f32;")));
    import_cycles, 0, 1, |n| "import { g } from './other.ts';".repeat(n) + &function("return x;");
}

/// Programs within every limit on size, whose work is the product of two sizes.
macro_rules! products {
    ($($name:ident, $count:expr, $source:expr;)*) => {$(
        #[test]
        fn $name() {
            let source: fn(usize) -> String = $source;
            assert!(survives(source(20), STACKS[0]));
            let error = Frontend::new().parse(&source($count)).unwrap_err();
            assert!(crate::only(&error).1.contains("too much work"), "{error}");
        }
    )*};
}

fn fields(count: usize) -> String {
    format!("interface A {{ {} }}", lines(count, |this, _| format!("a{this}: f32;")))
}

products! {
    fields_times_spreads, 3000, |n| fields(n) + &format!("export function f(a: A) {{ {} }}", "{ const b: A = { ...a }; }".repeat(n));
    fields_times_heirs, 3000, |n| fields(n) + &lines(n, |this, _| format!("interface B{this} extends A {{}} export function f{this}_(b: B{this}) {{}}"));
    elements_times_constants, 16_000, |n| lines(n, |this, _| format!("const U{this} = fill<f32, {n}>(1.);"));
    captures_times_calls, 5000, |n| function(&format!("{} const c = () => {{ {} }}; {} return x;", lines(n, |this, _| format!("let a{this} = x;")), lines(n, |this, _| format!("a{this}++;")), "c();".repeat(n)));
    optionals_times_branches, 8000, |n| function(&(lines(n, |this, _| format!("const a{this} = x > 0 ? x : null; if (a{this} === null) return 0;")) + "return x;"));
    names_times_branches, 5000, |n| "class P { a = 0; }".to_owned() + &function(&format!("const ps = [new P(), new P()]; {} return x;", lines(n, |this, _| format!("const p{this} = ps[u32(x)]; if (x > 1) p{this}.a++;"))));
    variables_times_breaks, 6000, |n| function(&format!("{} for (let i = 0; i < 2; i++) {{ x += dpdx(x); {} }} return x;", lines(n, |this, _| format!("let a{this} = x;")), lines(n, |this, _| format!("a{this}++; if (i > 3) break;"))));
}

#[test]
fn large_ordinary_programs_are_within_the_limits() {
    let no_semicolons = lines(3000, |this, _| format!("declare const u{this}: uniform<f32>"))
        + &function(&("{ x++ }\n".repeat(6000) + &"++x\n".repeat(6000) + &"x = x!\n".repeat(4000) + "return x"));
    let literals = lines(1500, |this, _| format!("interface S{this} {{ a{this}: f32 }}"))
        + &function(&(lines(4500, |this, last| format!("const v{this} = {{ a{}: x }};", last / 3 + 1)) + "return x;"));
    let barrel = format!("import {{ {} }} from './all';", lines(300, |this, _| format!("g{this},")))
        + &function(&(lines(30_000, |this, _| format!("g{}();", this % 300 + 1)) + "return x;"));
    let library = |path: &std::path::Path| {
        Some(match path.file_stem()?.to_str()? {
            "all" => lines(300, |this, _| format!("export * from './g{this}';")),
            name => format!("export function {name}() {{}} export const help = '{}';", "a".repeat(600)),
        })
    };
    for source in [no_semicolons, literals, barrel] {
        Frontend::new().with_loader(library).parse(&source).unwrap();
    }
}

#[test]
fn too_many_tokens_are_refused() {
    let error = Frontend::new().parse(&";".repeat(3_000_001)).unwrap_err();
    assert!(crate::only(&error).1.contains("tokens"), "{}", crate::only(&error).1);
}
