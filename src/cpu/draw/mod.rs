//! A software rasteriser for lists of triangles.
//!
//! The vertex entry runs first, over one round of the vertices. The frame is then cut into bands of rows,
//! one to a thread. In a band the fragment entry runs on quads of 2 by 2 pixels, as on a GPU, so that a
//! derivative is the difference between two lanes.
//!
//! ```text
//! attributes -> vertex -> raster -> fragment -> depth test and blend -> Frame
//!
//! a quad on an edge:   # #    # is covered, and is written
//!                      # h    h is a helper: it runs only for its neighbours' derivatives
//! ```

mod fragment;
mod raster;
mod vertex;

use super::fault::unsupported;
use super::machine::Machine;
use super::stage::Stage;
use super::{Compare, Cpu};
use crate::Error;
use fragment::{Band, Primitive};
use naga::{Binding, ScalarKind, ShaderStage};
use raster::Triangle;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use vertex::Vertex;

/// Invocations that run together. More spread the cost of interpreting, and fewer fit the cache.
const LANES: usize = 256;
/// Rows of pixels that one thread draws.
const BAND: u32 = 8;
/// Vertices that are held at once, so that memory does not grow with a draw. They make whole triangles.
const ROUND: u64 = 3 << 16;

/// Colour targets and depth, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    size: [u32; 2],
    colors: Vec<Vec<[f32; 4]>>,
    depths: Vec<f32>,
}

impl Frame {
    /// `targets` colour targets filled with `clear`, and a depth of 1.
    pub fn new(size: [u32; 2], targets: usize, clear: [f32; 4]) -> Self {
        let pixels = size[0] as usize * size[1] as usize;
        Self { size, colors: vec![vec![clear; pixels]; targets], depths: vec![1.; pixels] }
    }

    /// The pixels of each colour target.
    pub fn colors(&self) -> &[Vec<[f32; 4]>] {
        &self.colors
    }

    /// The depth of each pixel.
    pub fn depths(&self) -> &[f32] {
        &self.depths
    }

    /// The first target as `rgba8unorm` would hold it.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.colors.iter().take(1).flatten().flatten().map(|channel| (channel * 255.).round_ties_even() as u8).collect()
    }
}

/// The values of a vertex attribute. Components that the shader does not take are ignored.
#[derive(Clone, Debug)]
pub enum Attribute {
    /// One for each vertex.
    PerVertex(Vec<[f64; 4]>),
    /// One for each instance.
    PerInstance(Vec<[f64; 4]>),
}

/// A list of triangles to draw. Nothing is culled.
pub struct Draw<'a> {
    /// The fragment entry.
    pub fragment: &'a str,
    /// The vertex entry. With none, one triangle covers the frame at depth 0.5, and gives location 0
    /// a `vec2` from 0,0 at the top left to 1,1.
    pub vertex: Option<&'a str>,
    /// Three for each triangle.
    pub vertices: Range<u32>,
    /// The instances.
    pub instances: Range<u32>,
    /// By location.
    pub attributes: BTreeMap<u32, Attribute>,
    /// What a fragment's depth must be, against the frame's, for both it and its colours to be kept.
    pub depth_test: Compare,
    /// Gives a pixel from a fragment's colour and what the target holds. By default, the first.
    pub blend: fn([f32; 4], [f32; 4]) -> [f32; 4],
    /// Told the share of the work that is done, from any thread.
    pub progress: &'a (dyn Fn(f32) + Sync),
}

impl<'a> Draw<'a> {
    /// Covers the frame with this fragment entry.
    pub fn new(fragment: &'a str) -> Self {
        Self {
            fragment,
            vertex: None,
            vertices: 0..3,
            instances: 0..1,
            attributes: BTreeMap::new(),
            depth_test: Compare::Always,
            blend: |color, _| color,
            progress: &|_| {},
        }
    }

    /// The vertices of one instance that make whole triangles.
    fn corners(&self) -> u64 {
        self.vertices.len() as u64 / 3 * 3
    }
}

impl Cpu<'_> {
    /// Draws into `frame`, on all cores.
    pub fn draw(&self, draw: &Draw, frame: &mut Frame) -> Result<(), Error> {
        self.recording(|cpu| cpu.draw_in_rounds(draw, frame))
    }

    fn draw_in_rounds(&self, draw: &Draw, frame: &mut Frame) -> Result<(), Error> {
        let fragment = self.stage(ShaderStage::Fragment, draw.fragment)?;
        let lacking = fragment.outputs.iter().find_map(|port| match port.binding {
            Binding::Location { blend_src: Some(_), .. } => Some("dual-source blending"),
            Binding::Location { .. } if port.scalar.kind != ScalarKind::Float => Some("integer targets"),
            _ => None,
        });
        if let Some(what) = lacking {
            return unsupported(fragment.span.into(), what).map_err(|fault| self.error(*fault, ""));
        }
        let Some(name) = draw.vertex else {
            return self.draw_triangles(&fragment, (&self.screen(&fragment)?, 0), draw, frame, draw.progress);
        };
        let (vertex, total) = (self.stage(ShaderStage::Vertex, name)?, draw.corners() * draw.instances.len() as u64);
        // A draw of nothing still has its stages checked against each other.
        let rounds = total.div_ceil(ROUND).max(1);
        (0..rounds).try_for_each(|round| {
            let first = round * ROUND;
            let vertices = self.vertices(&vertex, &fragment, draw, first..total.min(first + ROUND))?;
            let progress = |share| (draw.progress)((round as f32 + share) / rounds as f32);
            self.draw_triangles(&fragment, (&vertices, first), draw, frame, &progress)
        })
    }

    /// `first` is the place of the first of `vertices` in the whole draw.
    fn draw_triangles(
        &self,
        fragment: &Stage,
        (vertices, first): (&[Vertex], u64),
        draw: &Draw,
        frame: &mut Frame,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<(), Error> {
        let indices = (first / 3..).map(|triangle| (triangle % (draw.corners() / 3).max(1)) as u32);
        let numbered = vertices.as_chunks().0.iter().zip(indices);
        let primitives: Vec<Primitive> = numbered
            .filter_map(|(corners, index): (&[Vertex; 3], _)| {
                Some((Triangle::new(corners.each_ref().map(|corner| corner.position), frame.size)?, corners, index))
            })
            .collect();

        let (size, pixels, done) = (frame.size, (BAND * frame.size[0].max(1)) as usize, AtomicU32::new(0));
        let mut targets: Vec<_> = frame.colors.iter_mut().map(|target| target.chunks_mut(pixels)).collect();
        let band = |(index, depths)| Band {
            first: index * BAND,
            width: size[0],
            depths,
            colors: targets.iter_mut().flat_map(Iterator::next).collect(),
        };
        let bands: Vec<_> = (0..).zip(frame.depths.chunks_mut(pixels)).map(band).collect();
        let count = bands.len() as f32;
        let shade = |machine: &mut Machine, mut band: Band| {
            let result = self.shade_band(machine, fragment, &primitives, draw, &mut band, size[1]);
            progress((done.fetch_add(1, Relaxed) + 1) as f32 / count);
            result.err()
        };
        bands
            .into_par_iter()
            .map_init(|| fragment.program.machine(LANES, &self.resources), shade)
            .find_map_first(|failure| failure)
            .map_or(Ok(()), Err)
    }
}
