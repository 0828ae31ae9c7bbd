//! The fragment stage: quads in, and pixels out through the depth test and blending.

use super::raster::{Point, Triangle};
use super::vertex::Vertex;
use super::{BAND, Draw, LANES};
use crate::Error;
use crate::cpu::Cpu;
use crate::cpu::machine::{HELPER, Machine};
use crate::cpu::stage::{Port, Stage};
use crate::cpu::word::{Word, word};
use naga::{Binding, BuiltIn, EarlyDepthTest, Interpolation};
use std::array::from_fn;

/// A triangle, its corners, and its index in its instance.
pub type Primitive<'v> = (Triangle, &'v [Vertex; 3], u32);

impl Cpu<'_> {
    pub(super) fn shade_band(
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
        let tests_early = stage.entry.early_depth_test == Some(EarlyDepthTest::Force);
        let flush = |machine: &mut Machine, batch: &mut Vec<([u32; 2], Option<f32>)>, band: &mut Band| {
            machine.start(batch.len());
            batch.iter().enumerate().for_each(|(lane, (_, depth))| machine.set(HELPER, lane, depth.is_none()));
            stage.program.run(machine, self.step_limit).map_err(|fault| {
                let (pixel, _) = batch[fault.lane];
                self.error(*fault, &format!(", at the pixel {pixel:?}"))
            })?;
            for (lane, (pixel, depth)) in batch.drain(..).enumerate() {
                if let Some(depth) = depth.filter(|_| !machine.get::<bool>(HELPER, lane)) {
                    band.commit(machine, lane, &stage.outputs, pixel, (!tests_early).then_some(depth), draw);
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
                        && !(0..corners[0].clip_distances.len()).any(is_clipped)
                        && (!tests_early || band.test_depth(pixel, point.position[2], draw));
                    (pixel, Point { is_covered, ..point })
                });
                if quad.iter().any(|(_, point)| point.is_covered) {
                    for (pixel, point) in quad {
                        supply(machine, batch.len(), &stage.inputs, primitive, &point);
                        batch.push((pixel, point.is_covered.then_some(point.position[2])));
                    }
                }
                if batch.len() == LANES {
                    flush(machine, &mut batch, band)?;
                }
            }
        }
        flush(machine, &mut batch, band)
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
            Binding::BuiltIn(BuiltIn::Barycentric { perspective }) => {
                let [a, b, c] = if perspective { point.perspective } else { point.linear };
                [a, b, c, 0.].map(|weight| (weight as f32).word())
            }
            Binding::BuiltIn(BuiltIn::PrimitiveIndex) => [*index; 4],
            Binding::BuiltIn(value) => [matches!(value, BuiltIn::SampleMask | BuiltIn::SubgroupSize).into(); 4],
        };
        port.regs.iter().zip(words).for_each(|(reg, word)| machine.set(*reg, lane, word));
    }
}

/// The rows of a frame from `first` on.
pub struct Band<'f> {
    pub first: u32,
    pub width: u32,
    pub colors: Vec<&'f mut [[f32; 4]]>,
    pub depths: &'f mut [f32],
}

impl Band<'_> {
    fn index(&self, [x, y]: [u32; 2]) -> usize {
        ((y - self.first) * self.width + x) as usize
    }

    /// Keeps `depth` if it passes.
    fn test_depth(&mut self, pixel: [u32; 2], depth: f32, draw: &Draw) -> bool {
        let at = self.index(pixel);
        let passes = draw.depth_test.passes(depth, self.depths[at]);
        if passes {
            self.depths[at] = depth;
        }
        passes
    }

    /// There is no `depth` if it has been tested already.
    fn commit(
        &mut self,
        machine: &Machine,
        lane: usize,
        outputs: &[Port],
        pixel: [u32; 2],
        depth: Option<f32>,
        draw: &Draw,
    ) {
        let output = |value| {
            outputs
                .iter()
                .find(|port| port.binding == Binding::BuiltIn(value))
                .map(|port| machine.get::<u32>(port.regs[0], lane))
        };
        let written = |depth| output(BuiltIn::FragDepth).map_or(depth, |depth| f32::from_word(depth).clamp(0., 1.));
        if output(BuiltIn::SampleMask).is_some_and(|mask| mask & 1 == 0)
            || depth.is_some_and(|depth| !self.test_depth(pixel, written(depth), draw))
        {
            return;
        }
        let at = self.index(pixel);
        for port in outputs {
            if let Some(target) = port.location().and_then(|location| self.colors.get_mut(location as usize)) {
                let color = from_fn(|channel| {
                    port.regs.get(channel).map_or(target[at][channel], |reg| machine.get(*reg, lane))
                });
                target[at] = (draw.blend)(color, target[at]);
            }
        }
    }
}
