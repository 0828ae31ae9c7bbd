//! The uniformity of what only wgpu has, which Tint cannot judge, and the filters of single functions.

use naga_ts::{Code, Frontend};

#[derive(Debug, PartialEq)]
enum Verdict {
    Accepted,
    Warned,
    Refused,
}
use Verdict::*;

fn verdict(source: &str) -> Verdict {
    let (verdict, diagnostics) = match Frontend::new().compile(source) {
        Ok(shader) if shader.warnings().is_empty() => return Accepted,
        Ok(shader) => (Warned, shader.warnings().to_vec()),
        Err(error) => (Refused, error.diagnostics().to_vec()),
    };
    assert!(diagnostics.iter().all(|each| each.code == Code::NonUniform), "{diagnostics:?} in {source}");
    verdict
}

#[test]
fn the_filter_at_the_builtins_call_counts() {
    for (rule, call) in [("derivative_uniformity", "dpdx(x)"), ("subgroup_uniformity", "quadSwapX(x)")] {
        let program = |file: &str, callee: &str, caller: &str| {
            let [file, callee, caller] = [file, callee, caller].map(|severity| {
                if severity.is_empty() { String::new() } else { format!("'diagnostic({severity}, {rule})';") }
            });
            verdict(&format!(
                "{file}
                 function inner(x: f32) {{ {callee} return {call}; }}
                 export const fs = fragment((x: location<0, f32>) => {{ {caller} if (x > 0) return vec4(inner(x)); return vec4(0); }});"
            ))
        };
        assert_eq!(program("", "", ""), Refused);
        assert_eq!(program("off", "", ""), Accepted);
        assert_eq!(program("", "off", ""), Accepted);
        assert_eq!(program("", "warning", ""), Warned);
        assert_eq!(program("", "", "off"), Refused);
        assert_eq!(program("off", "error", ""), Refused);
    }
}

#[test]
fn a_filter_excuses_only_its_own_rule() {
    let under = |rule: &str, call: &str| {
        verdict(&format!(
            "export const main = compute([64], (i: builtin<'local_invocation_index'>) => {{
               'diagnostic(off, {rule})';
               if (i > 0) {call};
             }});"
        ))
    };
    assert_eq!(under("derivative_uniformity", "subgroupAdd(i)"), Refused);
    assert_eq!(under("subgroup_uniformity", "subgroupAdd(i)"), Accepted);
    assert_eq!(under("subgroup_uniformity", "workgroupBarrier()"), Refused);
}

#[test]
fn a_subgroup_barrier_needs_only_its_subgroup() {
    let under = |input: &str, call: &str| {
        verdict(&format!("export const main = compute([64], (x: builtin<'{input}'>) => {{ if (x > 0) {call}(); }});"))
    };
    assert_eq!(under("subgroup_id", "subgroupBarrier"), Accepted);
    assert_eq!(under("subgroup_id", "workgroupBarrier"), Refused);
    assert_eq!(under("subgroup_invocation_id", "subgroupBarrier"), Refused);
}

#[test]
fn a_payload_is_uniform_only_where_it_cannot_be_written() {
    const SHARED: &str = "
        interface Output {
          vertices: builtin<'vertices', array<{ clip: builtin<'position'> }, 3>>;
          triangles: builtin<'primitives', array<{ corners: builtin<'triangle_indices'> }, 1>>;
          vertexCount: builtin<'vertex_count'>;
          triangleCount: builtin<'primitive_count'>;
        }
        let payload: task_payload<u32>;
        let output: workgroup<Output>;
        function wait() { if (payload > 0) workgroupBarrier(); }";
    assert_eq!(
        verdict(&format!("{SHARED} export const ms = mesh([3], () => wait(), {{ output, payload }});")),
        Accepted
    );
    let task = "export const ts = task([3], () => { wait(); return vec3u(1); }, { payload });";
    assert_eq!(verdict(&format!("{SHARED} {task}")), Refused);
}

#[test]
fn hits_and_barycentrics_vary_and_a_view_does_not() {
    let under = |input: &str, condition: &str| {
        verdict(&format!(
            "declare const scene: acceleration_structure;
             export const fs = fragment((x: location<0, f32>, input: builtin<'{input}'>) => {{
               if ({condition}) return vec4(dpdx(x));
               return vec4(0);
             }});"
        ))
    };
    assert_eq!(under("view_index", "input > 0"), Accepted);
    assert_eq!(under("barycentric", "input.x > 0"), Refused);
    assert_eq!(under("view_index", "traceRay(scene, vec3(0), vec3(1))"), Refused);
}
