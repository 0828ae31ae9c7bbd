//! Generated bindings, used as an application uses them.

use crate::{compile, gpu, only};
use bytemuck::{bytes_of, cast_slice};
use naga_ts::bindings::Hints;
use std::array::from_fn;
use wgpu::BufferUsages;

naga_ts_macros::shaders! {
    #![dynamic(moved)]
    mod layouts = "tests/api/shaders/layouts.shade.ts";
}

/// Gives 1, 2, 3 and so on, so that a misplaced field shows.
struct Counter(f32);

impl Counter {
    fn one(&mut self) -> f32 {
        self.0 += 1.;
        self.0
    }

    fn vector<const N: usize>(&mut self) -> [f32; N] {
        from_fn(|_| self.one())
    }

    fn matrix<const C: usize, const R: usize>(&mut self) -> [[f32; R]; C] {
        from_fn(|_| self.vector())
    }

    fn inner(&mut self) -> layouts::Inner {
        layouts::Inner::new(self.vector(), self.one(), self.one() as u32)
    }
}

#[test]
fn every_field_reaches_the_shader() {
    let (gpu, mut n) = (gpu(), Counter(0.));
    let settings = layouts::Settings::new(n.one(), layouts::Small::new(n.one()), n.one() as i32, n.vector(), n.inner());
    assert_eq!((settings.type_, settings.self_), (1., 3));
    let matrices = layouts::Matrices::new(
        n.matrix(),
        n.matrix(),
        n.matrix(),
        n.matrix(),
        n.matrix(),
        n.matrix(),
        n.matrix(),
        n.matrix(),
        n.matrix(),
    );
    let crowd = layouts::Crowd::new(n.one() as u32).with_items(&[n.inner(), n.inner()]);
    let points = [n.vector(), n.vector()].map(layouts::PaddedVec3::new);
    let moved = [&[0; 256], bytes_of(&layouts::Shader2::new(n.vector()))].concat();
    let last = n.vector();

    let buffer = |bytes| gpu.buffer(bytes, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let zeros = vec![0; 4 * n.0 as usize];
    let buffers = [&zeros, bytes_of(&settings), bytes_of(&matrices), &crowd, cast_slice(&points), &moved].map(buffer);
    let [out, settings, matrices, crowd, points, moved] = buffers.each_ref().map(|buffer| buffer.slice(..));
    let mut shader = layouts::Shader::new(&gpu.device);
    shader.overrides.scale = 2.;
    gpu.compute(|pass| {
        pass.set_pipeline(&shader.compute_pipeline(layouts::FN));
        layouts::Group0 { out, settings, matrices, crowd, points }.create(&gpu.device).set(pass);
        layouts::Group2 { moved }.create(&gpu.device).set(pass, 256);
        layouts::set_last(pass, &last);
        shader.dispatch(pass, layouts::FN, [1; 3]);
    });
    let read: Vec<f32> = bytemuck::pod_collect_to_vec(&gpu.read_buffer(&buffers[0]).unwrap());
    assert_eq!(read, (1..=n.0 as u16).map(|count| 2. * f32::from(count)).collect::<Vec<_>>());
    assert_eq!(layouts::FEATURES, wgpu::Features::IMMEDIATES);
    assert_eq!(layouts::LIMITS, wgpu::Limits { max_immediate_size: size_of_val(&last) as u32, ..Default::default() });
}

#[test]
fn limits_count_shared_groups_and_hints() {
    let buffers: String = (0..10).map(|i| format!("export declare const b{i}: binding<{i}, storage<f32>>;")).collect();
    let half = |first: u32| {
        let buffers = buffers.clone();
        let sum = (first..first + 5).map(|i| format!("all.b{i}")).collect::<Vec<_>>().join(" + ");
        let source = format!("import * as all from './all'; export const limits = fragment(() => vec4({sum}));");
        let loader = move |_: &std::path::Path| Some(buffers.clone());
        naga_ts::Frontend::new().with_loader(loader).compile(&source).unwrap()
    };
    let (one, other) = (half(0), half(5));
    let alone = Hints::default().generate(&one).unwrap();
    assert!(alone.contains("const LIMITS: FragmentEntry") && alone.contains("const LIMITS2: ::wgpu::Limits"));
    assert!(!alone.contains("max_"), "{alone}");
    let hints = Hints { dynamic: (0..6).map(|i| format!("b{i}")).collect(), ..Hints::default() };
    let shared = hints.generate_all(&[("one", &one), ("other", &other)]).unwrap();
    for field in ["max_storage_buffers_per_shader_stage: 10,", "max_dynamic_storage_buffers_per_pipeline_layout: 6,"] {
        assert_eq!(shared.matches(field).count(), 2, "{field}");
    }
}

#[test]
fn a_dynamic_buffer_beside_a_binding_array_is_an_error() {
    let shader = compile("declare const images: binding_array<sampler, 2>;\ndeclare const data: storage<f32>;");
    let error = Hints { dynamic: vec!["data".into()], ..Hints::default() }.generate(&shader).unwrap_err();
    assert_eq!(only(&error), (2, "`data` cannot be dynamic beside the binding array `images`"));
}

#[test]
fn shaders_that_import_one_file_share_its_types() {
    let [lit, shadow] = ["lit", "shadow"]
        .map(|name| naga_ts::Frontend::new().compile_file(format!("examples/shaders/meshes/{name}.shade.ts")).unwrap());
    let text = Hints::default().generate_all(&[("lit", &lit), ("shadow", &shadow)]).unwrap();
    for name in ["Scene", "Group0", "Vertex"] {
        assert!(text.contains(&format!("pub use super::lit::{name} as {name};")), "{name} is not shared");
    }
}

#[test]
fn a_wrong_hint_is_an_error() {
    let shader =
        compile("class V {\n@location(0) color: vec4 }\n@vertex export function vs(v: V): vec4 { return v.color; }");
    let formatted = |name: &str, format: &str| {
        Hints { format: vec![(name.into(), format.into())], ..Hints::default() }.generate(&shader)
    };
    assert!(formatted("V.color", "unorm8x4").unwrap().contains("pub color: [u8; 4]"));
    assert_eq!(
        only(&formatted("V.color", "uint8x4").unwrap_err()),
        (2, "`uint8x4` is no vertex format that gives a `vec4`")
    );
    assert!(formatted("V.colour", "unorm8x4").unwrap_err().to_string().contains("did you mean `V.color`?"));
}

#[test]
fn a_joiner_is_left_out_of_names() {
    let shader = compile(
        r"interface P\u200dair { l\u200deft: f32; l\u30fbeft: f32 }
        declare const p\u200dair: uniform<P\u200dair>;
        const g\u200cain: override<f32> = 1;
        export const f\u200ds = fragment(() => p\u200dair.l\u200deft * g\u200cain);",
    );
    let text = Hints::default().generate(&shader).unwrap();
    assert!(text.contains("pub l_eft: f32") && text.contains("pub l_eft2: f32"), "{text}");
    assert!(text.lines().all(|line| line.is_ascii() || line.contains("///") || line.contains("/**")), "{text}");
}
