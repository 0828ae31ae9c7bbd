//! Which pixels a triangle covers, and with what weights.
//!
//! Edges are kept in homogeneous coordinates, so a corner behind the eye needs no clipping.

use std::array::from_fn;
use std::ops::Range;

pub struct Triangle {
    /// For each corner, the `[a, b, c]` whose `a x + b y + c` is its weight divided by `w`, up to `scale`.
    edges: [[f64; 3]; 3],
    scale: f64,
    depths: [f64; 3],
    /// Whether its corners run counter-clockwise.
    pub is_front: bool,
    /// The pixels that it may cover, across and down.
    pub bounds: [Range<u32>; 2],
}

/// A triangle at the centre of a pixel, which may lie outside it.
pub struct Point {
    pub is_covered: bool,
    pub position: [f32; 4],
    pub perspective: [f64; 3],
    pub linear: [f64; 3],
}

impl Triangle {
    /// From positions in clip space. `None` if it has no area.
    pub fn new(corners: [[f32; 4]; 3], size: [u32; 2]) -> Option<Self> {
        let corners = corners.map(|corner| corner.map(f64::from));
        let screen =
            corners.map(|[x, y, _, w]| [(x + w) * f64::from(size[0]) / 2., (w - y) * f64::from(size[1]) / 2., w]);
        let cross =
            |a: [f64; 3], b: [f64; 3]| from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
        let edges: [[f64; 3]; 3] = from_fn(|corner| cross(screen[(corner + 1) % 3], screen[(corner + 2) % 3]));
        let area: f64 = (0..3).map(|i| edges[0][i] * screen[0][i]).sum();
        let bounds = from_fn(|axis| {
            let along = screen.map(|corner| corner[axis] / corner[2]);
            let [low, high] = [f64::min, f64::max].map(|pick| along.into_iter().reduce(pick).unwrap_or(0.));
            if screen.iter().all(|corner| corner[2] > 0.) {
                low as u32..(high.ceil() as u32).min(size[axis])
            } else {
                0..size[axis]
            }
        });
        let edges = edges.map(|edge| edge.map(|factor| factor * area.signum()));
        area.is_normal().then(|| Self {
            edges,
            scale: area.abs(),
            depths: corners.map(|corner| corner[2]),
            is_front: area < 0.,
            bounds,
        })
    }

    /// `ws` are the corners' `w`.
    pub fn at(&self, pixel: [u32; 2], ws: [f32; 3]) -> Point {
        let [x, y] = pixel.map(|index| f64::from(index) + 0.5);
        let sides = self.edges.map(|[a, b, c]| a * x + b * y + c);
        // A centre on an edge belongs to the triangle whose top or left edge that is.
        let is_inside =
            |(side, [a, b, _]): (&f64, &[f64; 3])| *side > 0. || *side == 0. && (*a > 0. || *a == 0. && *b > 0.);
        let weights = sides.map(|side| side / self.scale);
        let (inverse_w, depth) = (
            weights.iter().sum::<f64>(),
            (0..3).map(|corner| weights[corner] * self.depths[corner]).sum::<f64>() as f32,
        );
        Point {
            is_covered: sides.iter().zip(&self.edges).all(is_inside) && (0. ..=1.).contains(&depth),
            position: [x as f32, y as f32, depth, inverse_w as f32],
            perspective: weights.map(|weight| weight / inverse_w),
            linear: from_fn(|corner| weights[corner] * f64::from(ws[corner])),
        }
    }
}
