//! Sources built to overflow a stack or to blow up. Each must compile and be written, or meet its own limit.

use naga_ts::emit::{Dialect, Options};
use naga_ts::{Code, Diagnostic, Error, Frontend};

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

/// Compiles `source` and writes it for each target, on a thread with this much stack.
fn build(source: String, stack: usize) -> Result<(), Error> {
    let work = move || {
        let loader = |_: &std::path::Path| Some("export * from './other.ts';".to_owned());
        let (shader, options) = (Frontend::new().with_loader(loader).compile(&source)?, &Options::default());
        shader.reflect();
        shader.to_wgsl(Dialect::Web, options)?;
        shader.to_spirv(options)?;
        shader.to_msl(options)?;
        shader.to_hlsl(options).map(drop)
    };
    std::thread::Builder::new().stack_size(stack).spawn(work).unwrap().join().unwrap()
}

/// The start of a message, since the whole may quote a huge source.
fn excerpt(error: &Error) -> String {
    error.to_string().chars().take(1000).collect()
}

fn assert_builds(source: String, stack: usize) {
    build(source, stack).unwrap_or_else(|error| panic!("this is within the limits: {}", excerpt(&error)));
}

/// A code, and a part of the message that tells one limit from the others.
type Refusal = (Code, &'static str);

const fn limit(message: &'static str) -> Refusal {
    (Code::Limit, message)
}

const BRACKETS: Refusal = limit("more than 128 brackets");
const CHAIN: Refusal = limit("chain is longer than 10000 tokens");
const TYPE_DEPTH: Refusal = limit("is nested more than 32 deep");
const TYPE_SIZE: Refusal = limit("is larger than");
const WORK: Refusal = limit("too much work");

/// A refusal for another reason would leave the limit untested.
fn assert_refused(error: &Error, (code, message): Refusal) {
    let is_expected = |each: &Diagnostic| each.code == code && each.message.contains(message);
    assert!(error.diagnostics().iter().any(is_expected), "expected {code}, `{message}`: {}", excerpt(error));
    let shown = error.to_string();
    assert!(shown.len() < 200_000 && !shown.contains("TS8122"), "{}", excerpt(error));
}

/// Each shape has a size that fits, a size that is too much, the refusal that this meets, and its source by size.
macro_rules! shapes {
    ($($name:ident, $fits:expr, $too_much:expr, $refusal:expr, $source:expr;)*) => {$(
        #[test]
        fn $name() {
            let source: fn(usize) -> String = $source;
            for stack in STACKS {
                assert_builds(source($fits), stack);
                assert_refused(&build(source($too_much), stack).expect_err("this is past the limits"), $refusal);
            }
        }
    )*};
}

/// `x`, and then `link` `count` times, as a function's result.
fn chain(link: &str, count: usize) -> String {
    function(&format!("return x{};", link.repeat(count)))
}

fn nested_branches(depth: usize) -> String {
    function(&(nested("if (x > 0) {", "x++;", "}", depth) + "return x;"))
}

fn nested_arrays(depth: usize) -> String {
    format!("export function f(x: {}) {{}}", nested("array<", "f32", ", 1>", depth))
}

shapes! {
    parentheses, 100, 100_000, BRACKETS, |n| function(&format!("return {};", nested("(", "x", ")", n)));
    calls, 100, 100_000, BRACKETS, |n| function(&format!("return {};", nested("sin(", "x", ")", n)));
    blocks, 58, 100_000, BRACKETS, nested_branches;
    branches, 59, 60, limit("branches and loops nest more than 59 deep"), nested_branches;
    branches_without_braces, 50, 100_000, CHAIN, |n| function(&("if (x > 0) ".repeat(n) + "x++; return x;"));
    type_arguments, 20, 100_000, CHAIN, nested_arrays;
    levels_of_a_type, 32, 33, TYPE_DEPTH, nested_arrays;
    sums, 4000, 100_000, CHAIN, |n| chain(" + x", n);
    negations, 9900, 100_000, CHAIN, |n| function(&format!("return f32({}(x > 0));", "!".repeat(n)));
    members, 4000, 100_000, CHAIN, |n| function(&format!("return vec2(x){}.x;", ".yx".repeat(n)));
    calls_with_trailing_commas, 0, 500_000, CHAIN, |n| chain("(x,)", n);
    calls_with_type_arguments, 0, 300_000, CHAIN, |n| chain("<A,B>()", n);
    tagged_templates, 0, 300_000, CHAIN, |n| chain("`${x}a${x}`", n);
    prefixes_on_lines, 0, 200_000, CHAIN, |n| chain("+void\nx+ ++\nx", n);
    type_names_on_lines, 0, 200_000, CHAIN, |n| chain("+\ntype\n+type as\nnumber", n);
    classes_in_a_sum, 0, 100_000, CHAIN, |n| chain("+@d\nclass implements A,B {}+function():{}{}", n);
    branches_on_lines, 50, 500_000, limit("this is nested too deeply"), |n| {
        function(&("if (x > 0)\n".repeat(n) + "x++; return x;"))
    };
    later_type_arguments, 0, 500_000, CHAIN, |n| format!("type T = {};", nested("A<1,", "1", ">", n));
    conditionals, 1000, 100_000, CHAIN, |n| function(&format!("return {}x;", "x > 1 ? 2 : ".repeat(n)));
    else_ifs, 500, 100_000, CHAIN, |n| function(&format!("{} x++; return x;", "if (x > 1) x--; else ".repeat(n)));
    arrows, 0, 100_000, CHAIN, |n| function(&format!("const g = {}x; return x;", "() => ".repeat(n)));
    assignments, 2000, 100_000, CHAIN, |n| function(&format!("return {}1;", "x = ".repeat(n)));
    call_chains, 120, 10_000, limit("calls nest more than 128 deep"), |n| {
        "function g0(x: f32): f32 { return x; }".to_owned()
            + &lines(n, |this, last| format!("function g{this}(x: f32): f32 {{ return g{last}(x); }}"))
            + &function(&format!("return g{n}(x);"))
    };
    doubling_structs, 8, 60, TYPE_SIZE, |n| {
        "interface S0 { a: f32 }".to_owned()
            + &lines(n, |this, last| format!("interface S{this} {{ a: S{last}; b: S{last} }}"))
            + &format!("export function f(s: S{n}) {{}}")
    };
    doubling_generics, 5, 60, TYPE_DEPTH, |n| {
        "function g0<T>(x: T) {}".to_owned()
            + &lines(n, |this, last| format!("function g{this}<T>(x: T) {{ g{last}([x]); g{last}([x, true]); }}"))
            + &function(&format!("g{n}(x); return x;"))
    };
    doubling_callbacks, 5, 60, limit("too many copies of its functions"), |n| {
        let twice = |last| format!("return g{last}(() => h()) + g{last}(() => -h());");
        "function g0(h: () => f32) { return h(); }".to_owned()
            + &lines(n, |this, last| format!("function g{this}(h: () => f32): f32 {{ {} }}", twice(last)))
            + &function(&format!("return g{n}(() => x);"))
    };
    doubling_constants, 8, 60, TYPE_SIZE, |n| {
        "const C0 = [1., 2.];".to_owned()
            + &lines(n, |this, last| format!("const C{this} = [C{last}, C{last}];"))
            + &format!("export const f = () => C{n};")
    };
    doubling_defaults, 5, 60, WORK, |n| {
        "function g0(x: f32 = 1): f32 { return x; }".to_owned()
            + &lines(n, |this, last| format!("function g{this}(x: f32 = g{last}() + g{last}()): f32 {{ return x; }}"))
            + &function(&format!("return g{n}();"))
    };
    huge_arrays, 10_000, 2_000_000_000, TYPE_SIZE, |n| function(&format!("return fill<f32, {n}>(x)[u32(x)];"));
    many_mistakes, 0, 50_000, limit("more diagnostics are not shown"), |n| function(&("nope;".repeat(n) + "return x;"));
    decorated_functions, 1024, 1025, limit("at most 1024 entries"), |n| {
        lines(n, |this, _| format!("@compute([1]) export function e{this}() {{}}"))
    };
    globals, 4096, 4097, limit("at most 4096 resources"), |n| lines(n, |this, _| format!("let g{this}: f32;"));
    names, 512, 513, limit("longer than 512 bytes"), |n| format!("export function {}() {{}}", "n".repeat(n));
    clauses, 16_000, 16_001, limit("at most 16000 clauses"), |n| {
        function(&format!("switch (i32(x)) {{ {} }} return x;", lines(n, |this, _| format!("case {this}: break;"))))
    };
    padding, 60, 70, limit("with its padding, this struct has more than 16000 members"), |n| {
        let fields = lines(n, |this, _| format!("@size(1024) a{this}: f32;"));
        format!("class A {{ {fields} }} declare const a: storage<A>;")
    };
    import_cycles, 0, 1, (Code::BadImport, "does not export `g`"), |n| {
        "import { g } from './other.ts';".repeat(n) + &function("return x;")
    };
}

/// Programs within every limit on size, whose work is the product of two sizes.
macro_rules! products {
    ($($name:ident, $count:expr, $source:expr;)*) => {$(
        #[test]
        fn $name() {
            let source: fn(usize) -> String = $source;
            assert_builds(source(20), STACKS[0]);
            let error = Frontend::new().parse(&source($count)).unwrap_err();
            assert_eq!(error.diagnostics().len(), 1, "{}", excerpt(&error));
            assert_refused(&error, WORK);
        }
    )*};
}

fn fields(count: usize) -> String {
    format!("interface A {{ {} }}", lines(count, |this, _| format!("a{this}: f32;")))
}

fn variables(count: usize) -> String {
    lines(count, |this, _| format!("let a{this} = x;"))
}

products! {
    fields_times_spreads, 3000, |n| {
        fields(n) + &format!("export function f(a: A) {{ {} }}", "{ const b: A = { ...a }; }".repeat(n))
    };
    fields_times_heirs, 3000, |n| {
        let heir = |this, _| format!("interface B{this} extends A {{}} export function f{this}_(b: B{this}) {{}}");
        fields(n) + &lines(n, heir)
    };
    elements_times_constants, 16_000, |n| lines(n, |this, _| format!("const U{this} = fill<f32, {n}>(1.);"));
    captures_times_calls, 5000, |n| {
        let writes = lines(n, |this, _| format!("a{this}++;"));
        function(&format!("{} const c = () => {{ {writes} }}; {} return x;", variables(n), "c();".repeat(n)))
    };
    optionals_times_branches, 8000, |n| {
        let tested = |this, _| format!("const a{this} = x > 0 ? x : null; if (a{this} === null) return 0;");
        function(&(lines(n, tested) + "return x;"))
    };
    names_times_branches, 5000, |n| {
        let names = lines(n, |this, _| format!("const p{this} = ps[u32(x)]; if (x > 1) p{this}.a++;"));
        "class P { a = 0; }".to_owned() + &function(&format!("const ps = [new P(), new P()]; {names} return x;"))
    };
    variables_times_breaks, 6000, |n| {
        let breaks = lines(n, |this, _| format!("a{this}++; if (i > 3) break;"));
        function(&format!("{} for (let i = 0; i < 2; i++) {{ x += dpdx(x); {breaks} }} return x;", variables(n)))
    };
}

/// Constants that are each made from the one before, and then a statement that makes them all integers.
fn chained_constants(count: usize) -> (String, String) {
    let constants = lines(count, |this, last| format!("const c{this} = c{last} + 4;"));
    (format!("const c0 = 0;\n{constants}"), format!("return xs[c{count}];"))
}

const BUFFER: &str = "declare const xs: storage<f32[]>;";

/// Checking the program again for each constant that learns its type would take quadratic time.
#[test]
fn chained_module_constants_compile() {
    for count in [128, 2000] {
        let (constants, last_use) = chained_constants(count);
        assert_builds(format!("{BUFFER} {constants} {}", function(&last_use)), STACKS[0]);
    }
}

#[test]
fn chained_local_constants_compile() {
    let (constants, last_use) = chained_constants(2000);
    assert_builds(format!("{BUFFER} {}", function(&(constants + &last_use))), STACKS[0]);
}

/// Each index learns its type after the next callback. Checking that again would double the work at each level.
#[test]
fn nested_callbacks_compile() {
    let callbacks = (0..30).fold("x += 1;".to_owned(), |inner, level| {
        format!("let k{level} = 0; xs.forEach(() => {{ {inner} }}); x += xs[k{level}];")
    });
    assert_builds(function(&format!("const xs = [x]; {callbacks} return x;")), STACKS[0]);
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
    assert_eq!(error.diagnostics().len(), 1, "{}", excerpt(&error));
    assert_refused(&error, limit("more than 3000000 tokens"));
}

#[test]
fn declarations_without_semicolons_are_no_chain() {
    let aliases = ["number", "array<f32, 2>", "f32 | undefined", "void"]
        .map(|ty| lines(6000, |this, _| format!("type T{this} = {ty}")) + &function("return x"));
    let fields = format!("interface A {{\n{}}}", lines(6000, |this, _| format!("a{this}: number")));
    let variables = function(&(lines(3000, |this, _| format!("let a{this}: array<f32, 2>")) + "return x"));
    for source in aliases.into_iter().chain([fields, variables]) {
        Frontend::new().parse(&source).unwrap();
    }
}

/// Looking through every entry's textures for each texture would take cubic time.
#[test]
fn many_entries_that_sample_many_textures_are_reflected() {
    let source = "declare const s: sampler;".to_owned()
        + &lines(999, |this, _| format!("declare const t{this}: texture_2d<f32>;"))
        + "let total = vec4(0);"
        + &format!(
            "function all() {{ {} }}",
            lines(999, |this, _| format!("total += textureGather(0, t{this}, s, vec2(0));"))
        )
        + &lines(300, |this, _| format!("export const e{this} = compute([1], () => {{ all(); }});"));
    let shader = Frontend::new().compile(&source).unwrap();
    let options = Options { entry: Some("e1".into()), ..Options::default() };
    let error = shader.to_glsl(naga::ShaderStage::Compute, &options).unwrap_err();
    assert_refused(&error, (Code::BackEnd, "more than 256 resources"));
    let reflection = shader.reflect();
    assert!(reflection.entries.iter().all(|entry| entry.uses.len() == 1000));
    assert_eq!((reflection.entries.len(), reflection.resources.len()), (300, 1000));
}

#[test]
fn logs_and_derivatives_pay_for_what_they_expand_to() {
    let keys = (0..4000).map(|key| format!("'k{key}'")).collect::<Vec<_>>().join(" | ");
    let of_keys = format!("export function f(k: {keys}) {{ {} }}", "console.log(k);".repeat(12_000));
    let of_arrays = format!("export function f(xs: array<f32, 1000>) {{ {} }}", "console.log(xs);".repeat(2000));
    // Each level doubles the sets of parameters that vary.
    let parameters = |each: &dyn Fn(usize) -> String| (0..20).map(each).collect::<Vec<_>>().join(", ");
    let level = |this, last| {
        let [fixed, varying] =
            ["1", "x"].map(|new| parameters(&|at| if at == last { new.into() } else { format!("a{at}") }));
        let declared = parameters(&|at| format!("a{at}: f32"));
        format!("const g{last} = (x: f32, {declared}): f32 => g{this}(x, {fixed}) + g{this}(x, {varying});")
    };
    let of_variants = lines(20, level)
        + &format!("const g20 = (x: f32, {}): f32 => x * a0;", parameters(&|at| format!("a{at}: f32")))
        + &function(&format!("return grad((y) => g0(y, {}), x);", parameters(&|_| "0".into())));
    for source in [of_keys, of_arrays, of_variants] {
        assert_refused(&Frontend::new().console(true).parse(&source).unwrap_err(), WORK);
    }
    let spread = "export function f(xs: array<f32, 256>) { console.log(...xs); }";
    assert_refused(&Frontend::new().parse(spread).unwrap_err(), limit("at most 255 values"));
}
