//! Binds the inputs and outputs of the entry points, and matches the stages against each other.

use super::io::{BUILTIN_VALUES, COMPUTE_IN, FRAGMENT_IN, FRAGMENT_OUT, Side, VERTEX_IN, VERTEX_OUT};
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::tree::Interface;
use crate::frontend::types::{Io, Scalar, StructKind, Ty};
use crate::source::Span;
use naga::{Binding, BuiltIn, Interpolation, Sampling, ShaderStage};
use swc_atoms::Atom;

/// One input or output: a parameter, a result, or a field of either.
#[derive(Clone)]
pub struct Port<'a> {
    pub name: Atom,
    pub span: Span,
    pub ty: Ty<'a>,
    pub io: Io,
    /// The struct that it is a field of.
    pub within: Option<StructId>,
}

/// An entry's parameters and its result, each as its ports.
pub struct Ports<'a> {
    pub inputs: Vec<Vec<Port<'a>>>,
    pub output: Option<Vec<Port<'a>>>,
}

impl Port<'_> {
    /// The interpolation of a varying, with the defaults filled in.
    fn interpolation(&self) -> (Interpolation, Option<Sampling>) {
        let is_integer = self.ty.scalar().is_some_and(Scalar::is_integer);
        match self
            .io
            .interpolation
            .unwrap_or((if is_integer { Interpolation::Flat } else { Interpolation::Perspective }, None))
        {
            (Interpolation::Flat, sampling) => {
                (Interpolation::Flat, sampling.filter(|sampling| *sampling != Sampling::First))
            }
            (kind, sampling) => (kind, sampling.or(Some(Sampling::Center))),
        }
    }

    fn binding(&self, side: Side) -> Binding {
        let (interpolation, sampling) =
            Some(self.interpolation()).filter(|_| matches!(side, VERTEX_OUT | FRAGMENT_IN)).unzip();
        match self.io.builtin {
            Some(BuiltIn::Position { .. }) => Binding::BuiltIn(BuiltIn::Position { invariant: self.io.invariant }),
            Some(value) => Binding::BuiltIn(value),
            None => Binding::Location {
                location: self.io.location.unwrap_or(0),
                interpolation,
                sampling: sampling.flatten(),
                blend_src: self.io.blend_source,
                per_primitive: false,
            },
        }
    }

    fn lacks_number(&self) -> bool {
        self.io.builtin.is_none() && self.io.location.is_none() && !self.io.refused
    }
}

impl<'a> Checker<'a, '_> {
    /// The ports of a parameter or a result.
    pub fn ports(&self, whole: Port<'a>) -> Vec<Port<'a>> {
        match whole.ty {
            Ty::Struct(id)
                if whole.lacks_number()
                    && !self.out.types.structs[id].fields.is_empty()
                    && self.out.types.structs[id].members.is_empty()
                    && matches!(self.out.types.structs[id].kind, StructKind::Plain | StructKind::Class(..)) =>
            {
                let fields = self.out.types.structs[id].fields.iter().take_while(|_| self.spend(1, Cost::Declaration));
                fields
                    .map(|field| Port {
                        name: field.name.clone(),
                        span: field.span,
                        ty: field.ty.held(),
                        io: field.io,
                        within: Some(id),
                    })
                    .collect()
            }
            _ => vec![whole],
        }
    }

    /// `ports` has one element for each of `self.out.entries`.
    pub fn bind_interfaces(&mut self, mut ports: Vec<Ports<'a>>) {
        let stages: Vec<_> = self.out.entries.iter().map(|entry| entry.stage).collect();
        for (entry, stage) in ports.iter_mut().zip(&stages) {
            let output = entry.output.iter_mut().flatten().collect();
            self.bind_side(output, (*stage, true), &[]);
        }
        let sent: Vec<_> = ports
            .iter()
            .zip(&stages)
            .filter(|(_, stage)| **stage == ShaderStage::Vertex)
            .map(|(entry, _)| entry.output.clone().unwrap_or_default())
            .collect();
        let is_pair = sent.len() == 1 && stages.iter().filter(|stage| **stage == ShaderStage::Fragment).count() == 1;
        let all_sent = sent.concat();
        for (index, (entry, stage)) in ports.iter_mut().zip(stages).enumerate() {
            self.bind_side(entry.inputs.iter_mut().flatten().collect(), (stage, false), &all_sent);
            if is_pair && stage == ShaderStage::Fragment && !self.program.budget.is_spent() {
                entry.inputs.iter().flatten().for_each(|port| self.match_varying(port, &sent[0]));
            }
            let bind = |ports: &Vec<Port>, is_output| {
                ports.iter().map(|port| port.binding((stage, is_output))).collect::<Interface>()
            };
            self.out.entries[index].inputs = entry.inputs.iter().map(|ports| bind(ports, false)).collect();
            self.out.entries[index].output = entry.output.as_ref().map(|ports| bind(ports, true));
        }
    }

    /// Checks all the inputs or all the outputs of one entry, and numbers those with no number.
    fn bind_side(&mut self, mut ports: Vec<&mut Port<'a>>, side: Side, sent: &[Port<'a>]) {
        for port in &mut ports {
            port.io.refused |= port.ty.is_error();
            port.io.refused |= !port.io.refused && !self.check_port(port, side);
        }
        if !self.spend(ports.len() * (ports.len() + sent.len()), Cost::Step) {
            return;
        }
        let written: Vec<_> = ports.iter().filter_map(|port| port.io.location).collect();
        let mut free = (0..).filter(|location| !written.contains(location));
        for port in ports.iter_mut().filter(|port| port.lacks_number()) {
            match side {
                FRAGMENT_IN => self.link_by_name(port, sent),
                _ => {
                    port.io.location = free.next();
                    port.io.refused = !self.check_port(port, side);
                }
            }
        }
        let mut seen = rustc_hash::FxHashMap::default();
        for port in ports.iter().filter(|port| !port.io.refused) {
            if let Some(first) = seen.insert((port.io.builtin, port.io.location, port.io.blend_source), port.span) {
                self.report_lasting(errors::port_used_twice(port.span, port.io.location, first));
            }
        }
        let located: Vec<_> = ports.iter().filter(|port| port.io.builtin.is_none()).collect();
        if let Some(blended) = located
            .iter()
            .find(|port| port.io.blend_source.is_some())
            .filter(|_| ports.iter().all(|port| !port.io.refused))
        {
            let has = |source| {
                located.iter().any(|port| {
                    (port.io.location, port.io.blend_source, port.ty) == (Some(0), Some(source), blended.ty)
                })
            };
            if side != FRAGMENT_OUT || located.len() != 2 || !has(0) || !has(1) {
                self.report_lasting(errors::bad_dual_source_blending(blended.span));
            }
        }
    }

    fn check_port(&mut self, port: &Port<'a>, side: Side) -> bool {
        let known = BUILTIN_VALUES.iter().find(|known| Some(known.value) == port.io.builtin);
        let limit = if side == FRAGMENT_OUT { 8 } else { 32 };
        let error = match known {
            Some(known) if known.sides.contains(&side) => return true,
            Some(known) => errors::misplaced_builtin_value(port.span, known.name, side, known.sides),
            None if side == COMPUTE_IN => errors::compute_input_is_no_builtin(port.span, &port.name),
            None if port.ty.lanes().is_none_or(|(_, scalar)| scalar == Scalar::Bool) => {
                errors::bad_port_type(port.span, side, &self.show(port.ty))
            }
            None if port.io.location.is_some_and(|location| location >= limit) => {
                errors::location_too_high(port.span, side, limit)
            }
            // A struct of varyings may be used on another side, but a bare value has no such excuse.
            None if port.io.interpolation.is_some()
                && port.within.is_none()
                && matches!(side, VERTEX_IN | FRAGMENT_OUT) =>
            {
                errors::port_is_not_interpolated(port.span, side)
            }
            None => return true,
        };
        self.report_lasting(error);
        false
    }

    /// Gives a fragment input the number of the vertex output that it stands for.
    fn link_by_name(&mut self, port: &mut Port<'a>, sent: &[Port<'a>]) {
        let named = || sent.iter().filter(|output| output.name == port.name && output.io.builtin.is_none());
        let own = named().find(|output| port.within.is_some() && output.within == port.within);
        let source = own.or(named().next());
        let rival =
            named().find(|output| own.is_none() && Some(output.io.location) != source.map(|source| source.io.location));
        match (source, rival) {
            (Some(source), None) => {
                port.io = Io {
                    location: source.io.location,
                    interpolation: source.io.interpolation,
                    refused: source.io.refused,
                    ..port.io
                }
            }
            _ => {
                let near = self.nearest(&port.name, sent.iter().map(|output| &output.name));
                self.report_lasting(match source.zip(rival) {
                    Some((source, rival)) => {
                        let outputs = [source, rival].map(|output| (output.span, output.io.location.unwrap_or(0)));
                        errors::varying_name_is_ambiguous(port.span, &port.name, outputs)
                    }
                    None => errors::varying_name_not_sent(port.span, &port.name, near),
                });
                port.io.refused = true;
            }
        }
    }

    fn match_varying(&mut self, input: &Port<'a>, sent: &[Port<'a>]) {
        let Some(location) =
            input.io.location.filter(|_| !input.io.refused && sent.iter().all(|output| !output.io.refused))
        else {
            return;
        };
        let output = sent.iter().find(|output| output.io.location == Some(location));
        let error = match output {
            None => errors::varying_location_not_sent(input.span, &input.name, location),
            Some(output) if output.ty != input.ty => {
                let (sent, read) = (self.show(output.ty), self.show(input.ty));
                errors::varying_type_differs(input.span, &input.name, location, &sent, &read, output.span)
            }
            Some(output) if output.interpolation() != input.interpolation() => {
                errors::varying_interpolation_differs(input.span, &input.name, location, output.span)
            }
            Some(_) => return,
        };
        // A vertex entry with no varyings, such as a shadow pass, may be for another pipeline.
        let sends_nothing = sent.iter().all(|output| output.io.location.is_none());
        self.report_lasting(if sends_nothing { error.into_warning() } else { error });
    }
}
