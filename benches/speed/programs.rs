//! Generated programs. A twin is the WGSL that a person would write for the same work.
//!
//! A program is a template, repeated up to the wanted length with a number for each `#`.
//!
//! ```text
//! function ease#(x: f32) ...   ->   function ease0(x: f32) ...  function ease1(x: f32) ...
//! ```

use std::path::Path;

/// TypeScript and its WGSL twin, of about this many lines.
type Twins = fn(usize) -> [String; 2];
type Source = fn(usize) -> String;

pub const TWINS: [(&str, Twins); 4] = [
    ("arithmetic", arithmetic),
    ("small functions", small_functions),
    ("classes", classes),
    ("samples and barriers", samples),
];
/// Shapes that grow in one direction, each with its largest size.
pub const LONG: [(&str, Source, usize); 3] =
    [("one function", one_function, 50_000), ("call chain", call_chain, 120), ("imports", imports, 5000)];

/// Each text once for each unit, with the unit's number for `#`.
fn repeat(lines: usize, texts: [&str; 2]) -> [String; 2] {
    texts.map(|text| {
        (0..lines.div_ceil(texts[0].lines().count())).map(|unit| text.replace('#', &unit.to_string())).collect()
    })
}

fn arithmetic(lines: usize) -> [String; 2] {
    let body = "  const a = p * t + vec3(0.5, 0.25, #.);
  const b = normalize(cross(a, p.zxy)) * (t - 1.5);
  let total = dot(a, b) / (1. + t * t);
  for (let i = 0; i < 4; i++) {
    total += sin(total * f32(i)) * max(a.x, b.y);
  }
  if (total > 2.) { total = sqrt(total) - a.z * b.x; }
  return mix(a, b, clamp(total, 0., 1.));
}
";
    let twin = body.replace("let ", "var ").replace("const ", "let ");
    repeat(
        lines,
        [
            &format!("export function shade#(p: vec3, t: f32): vec3 {{\n{body}"),
            &format!("fn shade#(p: vec3f, t: f32) -> vec3f {{\n{twin}"),
        ],
    )
}

fn small_functions(lines: usize) -> [String; 2] {
    let typescript = "function ease#(x: f32): f32 {\n  return x * x * (3. - 2. * x);\n}\n\
        export function blend#(a: f32, b: f32): f32 {\n  return ease#(a) + ease#(b);\n}\n";
    repeat(
        lines,
        [typescript, &typescript.replace("export ", "").replace("function", "fn").replace("): f32", ") -> f32")],
    )
}

fn classes(lines: usize) -> [String; 2] {
    let typescript = "class Body# {
  constructor(public position: vec3, public velocity: vec3) {}
  push(force: vec3, dt: f32) {
    this.velocity += force * dt;
    this.position += this.velocity * dt;
  }
  get energy(): f32 { return dot(this.velocity, this.velocity) * 0.5; }
}
export function fall#(start: vec3): f32 {
  const body = new Body#(start, vec3(0.));
  body.push(vec3(0., -9.8, 0.), 0.01);
  return body.energy;
}
";
    let wgsl = "struct Body# { position: vec3f, velocity: vec3f }
fn push#(body: ptr<function, Body#>, force: vec3f, dt: f32) {
  (*body).velocity += force * dt;
  (*body).position += (*body).velocity * dt;
}
fn energy#(body: Body#) -> f32 { return dot(body.velocity, body.velocity) * 0.5; }
fn fall#(start: vec3f) -> f32 {
  var body = Body#(start, vec3(0.));
  push#(&body, vec3(0., -9.8, 0.), 0.01);
  return energy#(body);
}
";
    repeat(lines, [typescript, wgsl])
}

fn samples(lines: usize) -> [String; 2] {
    let typescript = "export function blur#(uv: vec2, taps: i32): vec4 {
  let total = vec4(0.);
  for (let i = 0; i < taps; i++) {
    total += textureSample(image, linear, uv + dpdx(uv) * f32(i));
  }
  return total / f32(taps);
}
export function share#(lane: u32, value: f32): f32 {
  tile[lane] = value;
  workgroupBarrier();
  return tile[63 - lane];
}
";
    let wgsl = typescript
        .replace("export function", "fn")
        .replace("vec2,", "vec2f,")
        .replace("): vec4", ") -> vec4f")
        .replace("): f32", ") -> f32")
        .replace("let ", "var ");
    let [typescript, wgsl] = repeat(lines, [typescript, &wgsl]);
    let declared = "declare const image: texture_2d<f32>; declare const linear: sampler; \
        let tile: workgroup<array<f32, 64>>;\n";
    let bound = "@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var linear: sampler; \
        var<workgroup> tile: array<f32, 64>;\n";
    [declared.to_owned() + &typescript, bound.to_owned() + &wgsl]
}

fn one_function(lines: usize) -> String {
    let [body, _] = repeat(lines, ["const a# = x * #.5 + sin(total);\nif (a# > 1.) total += a#;\n"; 2]);
    format!("export function all(x: f32): f32 {{ let total = x;\n{body} return total; }}")
}

fn call_chain(depth: usize) -> String {
    let chain: String = (0..depth)
        .map(|level| format!("function step{level}(x: f32): f32 {{ return step{}(x * 2.) + 1.; }}\n", level + 1))
        .collect();
    format!("{chain}function step{depth}(x: f32): f32 {{ return x; }}\nexport const start = (x: f32): f32 => step0(x);")
}

fn imports(files: usize) -> String {
    let [source, _] =
        repeat(files, ["import { f as each# } from './#.ts'; export const g# = (x: f32): f32 => each#(x);\n"; 2]);
    source
}

/// Every file that `imports` names.
pub fn library(_: &Path) -> Option<String> {
    Some("export function f(x: f32): f32 { return x * x + 1.; }".into())
}
