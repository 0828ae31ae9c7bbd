//! The vertex stage.

use super::{Attribute, Draw, LANES};
use crate::cpu::Cpu;
use crate::cpu::stage::{Port, Stage};
use crate::cpu::word::{Word, double_words, word};
use crate::{Code, Error};
use naga::{Binding, BuiltIn};
use std::array::from_fn;
use std::ops::Range;

/// What a vertex entry gave: its position, its clip distances, and four words for each
/// input of the fragment entry.
pub struct Vertex {
    pub position: [f32; 4],
    pub clip_distances: Vec<f32>,
    pub varyings: Vec<[u32; 4]>,
}

impl Cpu<'_> {
    /// The triangle that covers the frame when there is no vertex entry.
    pub(super) fn screen(&self, fragment: &Stage) -> Result<Vec<Vertex>, Error> {
        if let Some(location) = fragment.inputs.iter().find_map(|port| {
            port.location().filter(|at| (*at, port.scalar, port.regs.len()) != (0, naga::Scalar::F32, 2))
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

    /// `places` count through the vertices of one instance after another.
    pub(super) fn vertices(
        &self,
        stage: &Stage,
        fragment: &Stage,
        draw: &Draw,
        places: Range<u64>,
    ) -> Result<Vec<Vertex>, Error> {
        let refuse = |message, help| self.shader.refuse(Code::Pipeline, stage.span, message, help);
        let source = |input: &Port| match (
            input.location(),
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
        let id = |place: u64| {
            (
                draw.vertices.start + (place % draw.corners()) as u32,
                draw.instances.start + (place / draw.corners()) as u32,
            )
        };
        let ids: Vec<_> = places.map(id).collect();
        let (mut machine, mut vertices) = (stage.program.machine(LANES, &self.resources), Vec::new());
        for batch in ids.chunks(LANES) {
            for (port, (lane, &(vertex, instance))) in
                stage.inputs.iter().flat_map(|port| batch.iter().enumerate().map(move |id| (port, id)))
            {
                let values = match (port.location().map(|at| draw.attributes.get(&at)), &port.binding) {
                    (Some(Some(Attribute::PerVertex(values))), _) => values.get(vertex as usize).copied(),
                    (Some(Some(Attribute::PerInstance(values))), _) => values.get(instance as usize).copied(),
                    (Some(None), _) => None,
                    (None, Binding::BuiltIn(BuiltIn::VertexIndex)) => Some([vertex.into(); 4]),
                    (None, Binding::BuiltIn(BuiltIn::InstanceIndex)) => Some([instance.into(); 4]),
                    (None, Binding::BuiltIn(BuiltIn::SubgroupSize)) => Some([1.; 4]),
                    // The first draw, the first view, and the only invocation of its subgroup.
                    (None, _) => Some([0.; 4]),
                };
                let values = values.ok_or_else(|| {
                    refuse(
                        format!(
                            "location {} has no value for vertex {vertex} of instance {instance}",
                            port.location().unwrap_or(0)
                        ),
                        "give the draw this attribute, or compute it from `vertex_index`",
                    )
                })?;
                let [low, high] = double_words(values[0]);
                let words = if port.is_double { [low, high, 0, 0] } else { values.map(|x| word(port.scalar, x)) };
                port.regs.iter().zip(words).for_each(|(reg, word)| machine.set(*reg, lane, word));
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
}
