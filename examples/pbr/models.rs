//! The meshes and textures of the `pbr` example, made from formulas.

use crate::plain::{self, Finish};
use crate::skinned::Vertex;
use glam::{Mat4, Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// The side of each texture.
pub const TEXELS: u32 = 128;
const BONES: u32 = 8;

/// A value from 0 to 1 over a tile that repeats.
type Pattern = fn(Vec2) -> f32;

pub struct Model {
    pub vertices: Vec<Vertex>,
    /// Empty unless it is skinned.
    pub bones: Vec<[f32; 16]>,
    pub finish: Finish,
    pub shades: Pattern,
    pub heights: Option<Pattern>,
    pub casts_shadow: bool,
}

pub fn all() -> Vec<Model> {
    let (gold, copper) = (Finish::new([1., 0.72, 0.28], 0.28, 1.), Finish::new([0.95, 0.5, 0.32], 0.35, 1.));
    let (red, teal) = (Finish::new([0.6, 0.04, 0.03], 0.25, 0.), Finish::new([0.02, 0.32, 0.34], 0.3, 0.));
    let floor = grid([1, 1], Vec2::splat(40.), |at| Vec3::new(60. * at.x - 30., 0., 20. - 60. * at.y));
    vec![
        Model {
            shades: |at| 0.45 + 0.55 * tiles(at),
            heights: Some(tiles),
            casts_shadow: false,
            ..Model::new(floor, Finish::new([0.26, 0.2, 0.15], 0.65, 0.))
        },
        Model::new(ball(Vec3::new(-2.8, 0.6, 1.2), 0.6), red),
        Model { heights: Some(dimples), ..Model::new(ball(Vec3::new(0., 0.85, 0.9), 0.85), gold) },
        Model::new(ball(Vec3::new(2.4, 0.5, 1.7), 0.5), Finish::new([0.9, 0.92, 0.95], 0.15, 1.)),
        Model { shades: stripes, ..horn(Vec3::new(-2.3, 0., -1.), -0.2, teal) },
        Model { heights: Some(ribs), ..horn(Vec3::new(2.1, 0., -0.7), 0.24, copper) },
    ]
}

fn tiles(at: Vec2) -> f32 {
    let to_edge = 0.5 - (at.fract_gl() - 0.5).abs().max_element();
    (to_edge * 22.).min(1.)
}

fn dimples(at: Vec2) -> f32 {
    (6. * (at.fract_gl() - 0.5).length_squared()).min(1.) * 3.
}

fn ribs(at: Vec2) -> f32 {
    2. * (at.y * TAU).sin()
}

fn stripes(at: Vec2) -> f32 {
    (0.7 + 2. * (at.y * TAU).sin()).clamp(0.35, 1.)
}

fn ball(centre: Vec3, radius: f32) -> Vec<Vertex> {
    grid([64, 32], Vec2::new(20., 10.), |at| {
        let (around, up) = (at.x * TAU, (0.001 + at.y * 0.998) * PI);
        centre + radius * Vec3::new(around.sin() * up.sin(), -up.cos(), around.cos() * up.sin())
    })
}

/// An upright cone with a round tip, which its bones curl.
fn horn(foot: Vec3, curl: f32, finish: Finish) -> Model {
    const HEIGHT: f32 = 3.2;
    let mut vertices = grid([32, 64], Vec2::new(1., 16.), |at| {
        let radius = (0.46 - 0.3 * at.y) * (1.0001 - at.y.powi(24)).max(0.).sqrt();
        Vec3::new(radius * (at.x * TAU).sin(), HEIGHT * at.y, radius * (at.x * TAU).cos())
    });
    for vertex in &mut vertices {
        let along = vertex.position[1] / HEIGHT * (BONES - 1) as f32;
        let below = (along as u32).min(BONES - 2);
        vertex.joints = [below, below + 1];
        vertex.weights = [1. - (along - below as f32), along - below as f32];
    }
    let bone = |pose: &mut Mat4, index: u32| {
        let (current, joint) = (*pose, Vec3::Y * HEIGHT * (index as f32 + 0.5) / (BONES - 1) as f32);
        *pose *= Mat4::from_translation(joint) * Mat4::from_rotation_z(curl) * Mat4::from_translation(-joint);
        Some(current.to_cols_array())
    };
    Model { bones: (0..BONES).scan(Mat4::from_translation(foot), bone).collect(), ..Model::new(vertices, finish) }
}

/// The triangles of a `surface` over the unit square, on which a texture repeats `tiles` times.
fn grid([columns, rows]: [u32; 2], tiles: Vec2, surface: impl Fn(Vec2) -> Vec3) -> Vec<Vertex> {
    let vertex = |(x, y): (u32, u32)| {
        let at = Vec2::new(x as f32 / columns as f32, y as f32 / rows as f32);
        let [tangent, other] = [Vec2::X, Vec2::Y].map(|axis| surface(at + axis * 5e-4) - surface(at - axis * 5e-4));
        let (normal, tangent) = (tangent.cross(other).normalize(), tangent.normalize());
        Vertex::new(surface(at).into(), normal.into(), tangent.into(), (at * tiles).into(), [0; 2], [0.; 2])
    };
    let corners =
        |cell| [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)].map(|(x, y)| (cell % columns + x, cell / columns + y));
    (0..columns * rows).flat_map(corners).map(vertex).collect()
}

fn image(texel: impl Fn(Vec2) -> Vec3) -> Vec<u8> {
    let centre = |index| (Vec2::new((index % TEXELS) as f32, (index / TEXELS) as f32) + 0.5) / TEXELS as f32;
    (0..TEXELS * TEXELS)
        .flat_map(|index| texel(centre(index)).extend(1.).to_array().map(|x| (x * 255.) as u8))
        .collect()
}

impl Model {
    fn new(vertices: Vec<Vertex>, finish: Finish) -> Self {
        Self { vertices, bones: Vec::new(), finish, shades: |_| 1., heights: None, casts_shadow: true }
    }

    pub fn is_skinned(&self) -> bool {
        !self.bones.is_empty()
    }

    /// A variant with no skin has no joints in its vertices.
    pub fn vertex_bytes(&self) -> Vec<u8> {
        if self.is_skinned() {
            return bytemuck::cast_slice(&self.vertices).to_vec();
        }
        let rigid = |each: &Vertex| plain::Vertex::new(each.position, each.normal, each.tangent, each.uv);
        bytemuck::cast_slice(&self.vertices.iter().map(rigid).collect::<Vec<_>>()).to_vec()
    }

    /// The corners in the world, for rays to meet.
    pub fn posed(&self) -> Vec<[f32; 3]> {
        let pose = |vertex: &Vertex| {
            let moved = |side: usize| {
                let bone = Mat4::from_cols_array(&self.bones[vertex.joints[side] as usize]);
                bone.transform_point3(vertex.position.into()) * vertex.weights[side]
            };
            if self.is_skinned() { (moved(0) + moved(1)).into() } else { vertex.position }
        };
        self.vertices.iter().map(pose).collect()
    }

    pub fn color_map(&self) -> Vec<u8> {
        image(|at| Vec3::splat((self.shades)(at)))
    }

    pub fn normal_map(&self) -> Option<Vec<u8>> {
        let heights = self.heights?;
        let slope = |at: Vec2, axis: Vec2| 1.5 * (heights(at - axis * 0.01) - heights(at + axis * 0.01));
        Some(image(|at| Vec3::new(slope(at, Vec2::X), slope(at, Vec2::Y), 1.).normalize() * 0.5 + 0.5))
    }
}
