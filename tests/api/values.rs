//! What bindings spare a host from copying by hand.

use crate::{compile, gpu};
use bytemuck::{Zeroable, bytes_of};
use glam::{Mat3, Mat4, Quat, Vec2, Vec3, Vec3A};
use naga_ts::bindings::Hints;
use wgpu::BufferUsages;

naga_ts_macros::shaders! {
    #![mint]
    #![format(Corner.tint = unorm8x4)]
    mod values = "tests/api/shaders/values.shade.ts";
    #[define(IS_FAST = true)]
    mod fast = "tests/api/shaders/values.shade.ts";
}

#[test]
fn exported_constants_reach_rust() {
    assert_eq!((values::TILE, values::OFFSET, values::GAIN, values::MASK), (16u32, -3i32, 2f32, u32::MAX));
    assert_eq!((values::SHINE, values::UP, values::WEIGHTS), (0.25, [0., 0.6, 0.8], [0., 0.5, 1.]));
    assert_eq!((values::IS_FAST, fast::IS_FAST, values::TURN), (false, true, [[0., 1.], [-1., 0.]]));
    assert_eq!((values::BOUNDS_NEAR, values::BOUNDS_STEPS, values::TITLE), (0.5, 9, "values"));
    assert_eq!((values::GRID_CELLS, values::MATERIAL_MOST, values::USUAL), (7, 12, values::Blend::OVER));
    assert_eq!((values::GOLD.seed, values::GOLD.level, values::GOLD.spots[1].value), (9, -9, values::UP));
}

#[test]
fn default_and_the_names_of_members_agree_with_the_shader() {
    let gpu = gpu();
    let buffer = |bytes| gpu.buffer(bytes, BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let (written, other) = (buffer(&[0; size_of::<values::Material>()]), buffer(&[0; 1024]));
    let (shader, queue) = (values::Shader::new(&gpu.device), buffer(&[0; 64]));
    gpu.compute(|pass| {
        pass.set_pipeline(&shader.compute_pipeline(values::FRESH));
        let (material, room, queue, holder) = (written.slice(..), other.slice(..), queue.slice(..), other.slice(..));
        values::Group0 { material, room, queue, holder }.create(&gpu.device).set(pass);
        pass.dispatch_workgroups(1, 1, 1);
    });
    let made: values::Material = bytemuck::pod_read_unaligned(&gpu.read_buffer(&written).unwrap());
    assert_eq!(values::Material::default(), made);
    assert_eq!((made.color, made.dim, made.opacity, made.level), ([1.; 3], [0.5; 3], 1., -5));
    assert_eq!(
        (made.blend, made.shape, made.side, made.wrap),
        (values::Blend::MULTIPLY, values::Shape::BALL, values::Side::BACK, values::MaterialWrap::REPEAT)
    );
    assert_eq!((made.depth, values::THIRD, made.origin), (1. / 3., 1. / 3., [0.1, 0., 2.]));
    assert_eq!(fast::Material::default().seed, 7);
}

#[test]
fn default_reaches_every_initializer() {
    let room = values::Room::default();
    assert_eq!(bytes_of(&room.coats[2])[..8], *bytemuck::cast_slice::<_, u8>(&[0.5f32.to_bits(), 3]));
    assert_eq!((room.lamp.id, room.lamp.hue, room.lamp.power, room.lamp.reach), (0, 0.75, 60., 0.));
    assert_eq!((room.view, values::Queue::default().limit), ([[0.; 4]; 4], 8));
    assert_eq!(values::Corner::default(), values::Corner::new(Vec3::Z, [255, 128, 0, 255], 0.1));
}

#[test]
fn an_initializer_that_is_no_constant_gives_no_default() {
    assert_eq!(values::Holder::zeroed().exposed.level, 0.);
    for initializer in ["gain", "scale", "next++"] {
        let shader = compile(&format!(
            "declare const gain: uniform<f32>; const scale: override<f32> = 1; let next: f32 = 1;
             class Inner {{ level: f32 = {initializer}; }}
             interface Outer {{ inners: array<Inner, 2> }}
             class Replaced {{ inner: Inner = {{ level: 2 }}; }}
             declare const outer: storage<Outer>; declare const replaced: storage<Replaced>;"
        ));
        let text = Hints::default().generate(&shader).unwrap();
        let has_default = ["Inner", "Outer", "Replaced"].map(|name| text.contains(&format!("Default for {name} ")));
        assert_eq!(has_default, [false, false, true], "{initializer}");
    }
}

#[test]
fn a_mistake_that_only_bindings_reach_refuses_nothing() {
    for class in ["level: f32 = nowhere;", "level: f32 = 1; constructor() { while (this.level > 0) this.level = 1; }"] {
        let library = format!("export class Broken {{ {class} }}");
        let source = "import { Broken } from './library'; declare const broken: storage<Broken>; export const N = 2;";
        let loader = move |_: &std::path::Path| Some(library.clone());
        let shader = naga_ts::Frontend::new().with_loader(loader).compile(source).unwrap();
        let text = Hints::default().generate(&shader).unwrap();
        assert!(text.contains("pub const N: u32 = 2;") && !text.contains("Default for Broken"), "{text}");
    }
}

#[test]
fn classes_that_are_one_rust_type_have_a_default_only_if_they_agree() {
    for (other, has_default) in [("1.0", true), ("2.0", false)] {
        let source = "import { Lamp as Other } from './other'; class Lamp { power = 1.0; }
            declare const one: storage<Lamp>; declare const two: storage<Other>;";
        let loader = move |_: &std::path::Path| Some(format!("export class Lamp {{ power = {other}; }}"));
        let shader = naga_ts::Frontend::new().with_loader(loader).compile(source).unwrap();
        assert_eq!(Hints::default().generate(&shader).unwrap().contains("Default for Lamp"), has_default);
    }
}

#[test]
fn constructors_take_glam_and_mint_as_they_are() {
    let (view, tilt) = (Mat4::from_translation(Vec3::new(1., 2., 3.)), Mat3::from_rotation_z(1.));
    let rows = mint::RowMatrix3x2::from([[1f32, 2.], [3., 4.], [5., 6.]]);
    let (coats, lamp) = ([Default::default(); 3], Default::default());
    let room = values::Room::new(coats, lamp, view, tilt, rows, [Vec2::X, Vec2::Y], Quat::IDENTITY);
    let (view, tilt, columns) = (view.to_cols_array_2d(), tilt.to_cols_array_2d(), [[1., 3., 5.], [2., 4., 6.]]);
    assert_eq!(room, values::Room::new(coats, lamp, view, tilt, columns, [[1., 0.], [0., 1.]], [0., 0., 0., 1.]));
    assert_eq!((room.view[3], room.tilt[1].value, room.wide[1].value), ([1., 2., 3., 1.], tilt[1], columns[1]));
    assert_eq!(values::PaddedVec3::new(Vec3A::Y), values::PaddedVec3::new(mint::Point3::from([0f32, 1., 0.])));
}

/// rustc lists beside this test's binary the files that make cargo build it again.
#[test]
fn the_macro_tracks_package_json() {
    let tracked = std::fs::read_to_string(std::env::current_exe().unwrap().with_extension("d")).unwrap();
    assert!(tracked.replace('\\', "/").contains("node_modules/finishes/package.json"), "{tracked}");
}
