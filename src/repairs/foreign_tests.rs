//! The passes and the repairs take the shapes of naga's WGSL front end, and not only those of our lowering.

use super::{Level, Targets, repaired};
use crate::budget::Budget;
use crate::diagnostic::Report;
use crate::passes::{demote, ir, uniformity};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Statement};

/// Each function calls `tanh`, so that every target copies it.
const SHAPES: &str = "
enable wgpu_ray_query; enable wgpu_binding_array; enable wgpu_int16;
struct Inner { list: array<f32, 4> }
struct Outer { inner: Inner, lanes: vec4f }
struct Light { basis: mat3x2f }
struct Tail { list: array<f32> }
const WEIGHTS = array(1.0f, 2.0f, 3.0f);
const SHIFT = vec2i(1, 2);
override gain: f32 = 2;
var<private> own: Inner;
var<workgroup> tile: array<atomic<u32>, 8>;
@group(0) @binding(0) var<storage, read_write> out: array<f32>;
@group(0) @binding(1) var scene: acceleration_structure;
@group(0) @binding(2) var counts: texture_storage_2d<r32uint, atomic>;
@group(0) @binding(3) var image: texture_2d<f32>;
@group(0) @binding(4) var nearest: sampler;
@group(1) @binding(0) var<uniform> lights: binding_array<Light, 2>;
@group(2) @binding(0) var<storage, read_write> tails: binding_array<Tail, 2>;

fn fill(inner: ptr<function, Inner>, i: u32) { inner.list[i] = f32(pack4x8unorm(vec4f(gain))); }
fn keep(inner: ptr<private, Inner>, i: u32) { inner.list[i] = f32(pack4x8unorm(vec4f(WEIGHTS[i]))); }

@diagnostic(off, derivative_uniformity)
fn trace(i: u32) -> f32 {
    var sum = vec2(1.0, gain);
    loop {
        var query: ray_query;
        rayQueryInitialize(&query, scene, RayDesc(0, 255, 0, 9, vec3f(), vec3f(1)));
        while rayQueryProceed(&query) { rayQueryGenerateIntersection(&query, f32(pack4x8unorm(vec4f(sum.x)))); }
        let whole = &sum;
        { (*whole)[i] += rayQueryGetCommittedIntersection(&query).t; }
        continuing { sum.y += 1; break if sum.y > 4; }
    }
    return sum.x;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    const near = vec2f(0.5, 0.25);
    var outer = Outer(Inner(), vec4f(1, 2, 3, 4));
    fill(&outer.inner, i);
    keep(&own, i);
    let slot = &tails[i].list[i];
    *slot += lights[1].basis[i].x + trace(i) + f32(pack4x8unorm(vec4f(outer.inner.list[1])));
    switch i { case 0, 1: { textureAtomicAdd(counts, vec2u(i), 1u); } default: { atomicAdd(&tile[i], 1u); } }
    out[0] = out[1] + textureSampleLevel(image, nearest, near, 0, SHIFT).x + f32(workgroupUniformLoad(&tile[0]));
    out[2] = f32(quadBroadcast(i, 1u)) + f32(dot(vec2<i16>(i16(i)), vec2<i16>(i16(3))) + i16(subgroupOr(i64(i))));
}";

fn validated(module: &Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).unwrap()
}

fn parsed(source: &str) -> Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

#[test]
fn every_repair_leaves_such_a_module_valid() {
    let module = parsed(SHAPES);
    let info = validated(&module);
    for to in Targets::all().iter().chain([Targets::all()]) {
        let level = if to == Targets::all() { Level::Shared } else { Level::Emit };
        let copy = repaired(&module, &info, &[], level, to).unwrap().unwrap();
        validated(&copy);
        for (old, new) in ir::functions(&module).zip(ir::functions(&copy)) {
            assert_eq!(old.diagnostic_filter_leaf, new.diagnostic_filter_leaf);
        }
    }
}

#[test]
fn spirv_takes_a_pointer_to_a_field_only_by_a_copy() {
    let module = parsed(
        "fn raise(x: ptr<function, f32>) { *x += 1; }
         @compute @workgroup_size(1) fn main() { var pair = array(1.0, 2.0); raise(&pair[1]); }",
    );
    let write = |module: &Module| {
        let attempt = || naga::back::spv::write_vec(module, &validated(module), &Default::default(), None);
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt)).is_ok_and(|words| words.is_ok())
    };
    assert!(!write(&module), "naga no longer has this fault");
    assert!(write(&repaired(&module, &validated(&module), &[], Level::Shared, Targets::SPIRV).unwrap().unwrap()));
}

#[test]
fn uniformity_follows_pointers_to_parts_and_to_module_variables() {
    let is_uniform = |body: &str| {
        let source = format!(
            "var<private> own: u32;
             fn read(x: ptr<private, u32>) -> u32 {{ return *x; }}
             fn clear(x: ptr<function, u32>) {{ *x = 0; }}
             @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {{ {body} }}"
        );
        // A message quotes the text at its span.
        let (module, quoted) = (parsed(&source), crate::Frontend::new().compile(&format!("/*{source}*/")).unwrap());
        let mut report = Report::default();
        uniformity::check(&module, quoted.sources(), &Budget::new(), &mut report);
        !report.has_errors()
    };
    assert!(is_uniform("var x = i; clear(&x); if x == 0 { workgroupBarrier(); }"));
    assert!(!is_uniform("var x = array(i, i); clear(&x[0]); if x[1] == 0 { workgroupBarrier(); }"));
    assert!(!is_uniform("own = i; if read(&own) == 0 { workgroupBarrier(); }"));
}

#[test]
fn a_helper_runs_no_atomic() {
    let mut module = parsed(
        "@group(0) @binding(0) var counts: texture_storage_2d<r32uint, atomic>;
         @group(0) @binding(1) var<storage, read_write> nearest: atomic<u64>;
         @group(0) @binding(2) var<storage, read_write> sum: atomic<f32>;
         @fragment fn fs(@builtin(position) at: vec4f) {
             if at.x < 1 { discard; }
             textureAtomicAdd(counts, vec2u(), 1u);
             atomicMin(&nearest, 1lu);
             atomicAdd(&sum, atomicAdd(&sum, 1.0));
         }",
    );
    demote::run(&mut module, &mut [], &Budget::new());
    validated(&module);
    let body = &module.entry_points[0].function.body;
    let is_atomic =
        |statement: &Statement| matches!(statement, Statement::Atomic { .. } | Statement::ImageAtomic { .. });
    assert_eq!(ir::statements(body).filter(|(statement, _)| is_atomic(statement)).count(), 4);
    assert!(!body.iter().any(is_atomic), "each stands under a test of the flag");
}
