//! Runs a vertex entry over triangles, and a fragment entry over their pixels in quads.

use super::compile::unsupported;
use super::expr::word;
use super::machine::{HELPER, Machine, Word};
use super::raster::{Point, Triangle};
use super::{Compare, Cpu, Port, Stage};
use crate::{Code, Error};
use naga::{Binding, BuiltIn, Interpolation, ScalarKind, ShaderStage};
use rayon::prelude::*;
use std::array::from_fn;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Invocations that run together. More spread the cost of interpreting, and fewer fit the cache.
const LANES: usize = 128;
/// Rows of pixels that one thread draws.
const BAND: u32 = 8;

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
    /// Told the share of the rows that is done, from any thread.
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
}

/// What a vertex entry gave: its position, its clip distances, and four words for each
/// input of the fragment entry.
struct Vertex {
    position: [f32; 4],
    clip_distances: Vec<f32>,
    varyings: Vec<[u32; 4]>,
}

/// A triangle, its corners, and its index in its instance.
type Primitive<'v> = (Triangle, &'v [Vertex; 3], u32);

fn location(port: &Port) -> Option<u32> {
    if let Binding::Location { location, .. } = port.binding { Some(location) } else { None }
}

impl Cpu<'_> {
    /// Draws into `frame`, on all cores.
    pub fn draw(&self, draw: &Draw, frame: &mut Frame) -> Result<(), Error> {
        let fragment = self.stage(ShaderStage::Fragment, draw.fragment)?;
        let lacking = fragment.outputs.iter().find_map(|port| match port.binding {
            Binding::Location { blend_src: Some(_), .. } => Some("dual-source blending"),
            Binding::Location { .. } if port.scalar.kind != ScalarKind::Float => Some("integer targets"),
            _ => None,
        });
        if let Some(what) = lacking {
            return unsupported(fragment.span.into(), what).map_err(|fault| self.error(*fault, ""));
        }
        let vertices = match draw.vertex {
            Some(name) => self.vertices(&self.stage(ShaderStage::Vertex, name)?, &fragment, draw)?,
            None => self.screen(&fragment)?,
        };
        let numbered = vertices.as_chunks().0.iter().zip((0..(draw.vertices.len() as u32 / 3).max(1)).cycle());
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
            let result = self.shade_band(machine, &fragment, &primitives, draw, &mut band, size[1]);
            (draw.progress)((done.fetch_add(1, Relaxed) + 1) as f32 / count);
            result.err()
        };
        bands
            .into_par_iter()
            .map_init(|| fragment.program.machine(LANES, self), shade)
            .find_map_first(|failure| failure)
            .map_or(Ok(()), Err)
    }

    fn screen(&self, fragment: &Stage) -> Result<Vec<Vertex>, Error> {
        if let Some(location) = fragment.inputs.iter().find_map(|port| {
            location(port).filter(|at| (*at, port.scalar, port.regs.len()) != (0, naga::Scalar::F32, 2))
        }) {
            return Err(self.shader.refuse(
                Code::Pipeline,
                fragment.span,
                format!("the screen triangle has no such varying at location {location}"),
                "it gives a `vec2` at location 0; write a vertex entry for more",
            ));
        }
        let corner = |[u, v]: [f32; 2]| Vertex {
            position: [u * 2. - 1., 1. - v * 2., 0.5, 1.],
            clip_distances: Vec::new(),
            varyings: vec![[u.word(), v.word(), 0, 0]; fragment.inputs.len()],
        };
        Ok([[0., 0.], [2., 0.], [0., 2.]].map(corner).into())
    }

    fn vertices(&self, stage: &Stage, fragment: &Stage, draw: &Draw) -> Result<Vec<Vertex>, Error> {
        let refuse = |message, help| self.shader.refuse(Code::Pipeline, stage.span, message, help);
        let source = |input: &Port| match (
            location(input),
            stage.outputs.iter().find(|output| {
                (&output.binding, output.scalar, output.regs.len()) == (&input.binding, input.scalar, input.regs.len())
            }),
        ) {
            (Some(location), None) => Err(refuse(
                format!("this entry does not give the varying that is read at location {location}"),
                "let both stages share one struct",
            )),
            (_, output) => Ok(output.map_or(&[][..], |output| &output.regs)),
        };
        let sources = fragment.inputs.iter().map(source).collect::<Result<Vec<_>, _>>()?;
        let built_in = |wanted: fn(&BuiltIn) -> bool| {
            stage
                .outputs
                .iter()
                .find(|port| matches!(&port.binding, Binding::BuiltIn(value) if wanted(value)))
                .map_or(&[][..], |port| &port.regs)
        };
        let (position, distances) = (
            built_in(|value| matches!(value, BuiltIn::Position { .. })),
            built_in(|value| *value == BuiltIn::ClipDistances),
        );
        let ids: Vec<_> = draw
            .instances
            .clone()
            .flat_map(|instance| {
                draw.vertices.clone().take(draw.vertices.len() / 3 * 3).map(move |vertex| (vertex, instance))
            })
            .collect();
        let (mut machine, mut vertices) = (stage.program.machine(LANES, self), Vec::new());
        for batch in ids.chunks(LANES) {
            for (port, (lane, &(vertex, instance))) in
                stage.inputs.iter().flat_map(|port| batch.iter().enumerate().map(move |id| (port, id)))
            {
                let values = match (location(port).map(|at| draw.attributes.get(&at)), &port.binding) {
                    (Some(Some(Attribute::PerVertex(values))), _) => values.get(vertex as usize).copied(),
                    (Some(Some(Attribute::PerInstance(values))), _) => values.get(instance as usize).copied(),
                    (Some(None), _) => None,
                    (None, binding) => Some(
                        [if *binding == Binding::BuiltIn(BuiltIn::VertexIndex) { vertex } else { instance }.into(); 4],
                    ),
                };
                let values = values.ok_or_else(|| {
                    refuse(
                        format!(
                            "location {} has no value for vertex {vertex} of instance {instance}",
                            location(port).unwrap_or(0)
                        ),
                        "give the draw this attribute, or compute it from `vertex_index`",
                    )
                })?;
                port.regs.iter().zip(values).for_each(|(reg, value)| machine.set(*reg, lane, word(port.scalar, value)));
            }
            machine.start(batch.len());
            stage.program.run(&mut machine, self.step_limit).map_err(|fault| {
                let (vertex, instance) = batch[fault.lane];
                self.error(*fault, &format!(", in vertex {vertex} of instance {instance}"))
            })?;
            vertices.extend((0..batch.len()).map(|lane| {
                Vertex {
                    position: from_fn(|axis| machine.get(position[axis], lane)),
                    clip_distances: distances.iter().map(|reg| machine.get(*reg, lane)).collect(),
                    varyings: sources
                        .iter()
                        .map(|regs| from_fn(|index| regs.get(index).map_or(0, |reg| machine.get(*reg, lane))))
                        .collect(),
                }
            }));
        }
        Ok(vertices)
    }

    fn shade_band(
        &self,
        machine: &mut Machine,
        stage: &Stage,
        primitives: &[Primitive],
        draw: &Draw,
        band: &mut Band,
        height: u32,
    ) -> Result<(), Error> {
        machine.in_quads = true;
        // The pixel of each lane, and its depth if it is covered.
        let mut batch: Vec<([u32; 2], Option<f32>)> = Vec::with_capacity(LANES);
        let (first, width) = (band.first, band.width);
        let mut flush = |machine: &mut Machine, batch: &mut Vec<([u32; 2], Option<f32>)>| {
            machine.start(batch.len());
            batch.iter().enumerate().for_each(|(lane, (_, depth))| machine.set(HELPER, lane, depth.is_none()));
            stage.program.run(machine, self.step_limit).map_err(|fault| {
                let (pixel, _) = batch[fault.lane];
                self.error(*fault, &format!(", at the pixel {pixel:?}"))
            })?;
            for (lane, (pixel, depth)) in batch.drain(..).enumerate() {
                if let Some(depth) = depth.filter(|_| !machine.get::<bool>(HELPER, lane)) {
                    band.commit(machine, lane, &stage.outputs, pixel, depth, draw);
                }
            }
            Ok(())
        };
        for primitive @ (triangle, corners, _) in primitives {
            let ([across, down], ws) = (&triangle.bounds, corners.each_ref().map(|corner| corner.position[3]));
            let rows = (down.start.max(first) & !1..down.end.min(first + BAND)).step_by(2);
            for (x, y) in (across.start & !1..across.end)
                .step_by(2)
                .take_while(|_| rows.len() > 0)
                .flat_map(|x| rows.clone().map(move |y| (x, y)))
            {
                let quad = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]].map(|pixel| {
                    let point = triangle.at(pixel, ws);
                    let is_clipped = |plane: usize| {
                        (0..3)
                            .map(|corner| point.perspective[corner] * f64::from(corners[corner].clip_distances[plane]))
                            .sum::<f64>()
                            < 0.
                    };
                    let is_covered = point.is_covered
                        && pixel[0] < width
                        && pixel[1] < height
                        && !(0..corners[0].clip_distances.len()).any(is_clipped);
                    (pixel, Point { is_covered, ..point })
                });
                if quad.iter().any(|(_, point)| point.is_covered) {
                    for (pixel, point) in quad {
                        supply(machine, batch.len(), &stage.inputs, primitive, &point);
                        batch.push((pixel, point.is_covered.then_some(point.position[2])));
                    }
                }
                if batch.len() == LANES {
                    flush(machine, &mut batch)?;
                }
            }
        }
        flush(machine, &mut batch)
    }
}

/// Gives one lane the inputs of a fragment entry. A pixel has one sample, at its centre.
fn supply(machine: &mut Machine, lane: usize, inputs: &[Port], (triangle, corners, index): &Primitive, point: &Point) {
    for (input, port) in inputs.iter().enumerate() {
        let blend = |weights: [f64; 3]| {
            from_fn(|part| {
                word(
                    port.scalar,
                    (0..3)
                        .map(|corner| {
                            weights[corner] * f64::from(f32::from_word(corners[corner].varyings[input][part]))
                        })
                        .sum(),
                )
            })
        };
        let words: [u32; 4] = match port.binding {
            Binding::Location { interpolation: Some(Interpolation::Flat), .. } => corners[0].varyings[input],
            Binding::Location { interpolation: Some(Interpolation::Linear), .. } => blend(point.linear),
            Binding::Location { .. } => blend(point.perspective),
            Binding::BuiltIn(BuiltIn::Position { .. }) => point.position.map(f32::to_bits),
            Binding::BuiltIn(BuiltIn::FrontFacing) => [triangle.is_front.word(); 4],
            Binding::BuiltIn(BuiltIn::PrimitiveIndex) => [*index; 4],
            Binding::BuiltIn(value) => [matches!(value, BuiltIn::SampleMask | BuiltIn::SubgroupSize).into(); 4],
        };
        port.regs.iter().zip(words).for_each(|(reg, word)| machine.set(*reg, lane, word));
    }
}

/// The rows of a frame from `first` on.
struct Band<'f> {
    first: u32,
    width: u32,
    colors: Vec<&'f mut [[f32; 4]]>,
    depths: &'f mut [f32],
}

impl Band<'_> {
    fn commit(&mut self, machine: &Machine, lane: usize, outputs: &[Port], [x, y]: [u32; 2], depth: f32, draw: &Draw) {
        let output = |value| {
            outputs
                .iter()
                .find(|port| port.binding == Binding::BuiltIn(value))
                .map(|port| machine.get::<u32>(port.regs[0], lane))
        };
        let (at, depth) = (
            ((y - self.first) * self.width + x) as usize,
            output(BuiltIn::FragDepth).map_or(depth, |depth| f32::from_word(depth).clamp(0., 1.)),
        );
        if output(BuiltIn::SampleMask).is_some_and(|mask| mask & 1 == 0)
            || !draw.depth_test.passes(depth, self.depths[at])
        {
            return;
        }
        self.depths[at] = depth;
        for port in outputs {
            if let Some(target) = location(port).and_then(|location| self.colors.get_mut(location as usize)) {
                let color = from_fn(|channel| {
                    port.regs.get(channel).map_or(target[at][channel], |reg| machine.get(*reg, lane))
                });
                target[at] = (draw.blend)(color, target[at]);
            }
        }
    }
}
