//! Binds the inputs and outputs of the entry points, and matches the stages against each other.

use super::values::BUILTIN_VALUES;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::query::Tie;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::tree::MeshOutput;
use crate::frontend::types::{Allowances, F32, F64, Field, Io, Scalar, Side, StructKind, Ty};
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
    pub side: Side,
    /// Whether it only keeps a location free, for another variant.
    pub is_gap: bool,
}

/// An entry's parameters and its result, each as its ports.
pub struct Ports<'a> {
    pub inputs: Vec<Vec<Port<'a>>>,
    /// For a mesh entry, the fields of a vertex and then those of a primitive.
    pub output: Option<Vec<Port<'a>>>,
}

impl<'a> Port<'a> {
    pub fn new(name: Atom, span: Span, ty: Ty<'a>, io: Io, side: Side) -> Self {
        let io = Io { per_primitive: io.per_primitive || side == Side::MeshPrimitive, ..io };
        Self { name, span, ty, io, within: None, side, is_gap: false }
    }

    pub fn gap(io: Io, side: Side) -> Self {
        Self { is_gap: true, ..Self::new("".into(), Span::default(), F32, io, side) }
    }

    fn is_per_vertex(&self) -> bool {
        matches!(self.io.interpolation, Some((Interpolation::PerVertex, _)))
    }

    /// The type at its location.
    fn carried(&self) -> Ty<'a> {
        match self.ty {
            Ty::Array(element, _) if self.is_per_vertex() => element.held(),
            ty => ty,
        }
    }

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
            (Interpolation::PerVertex, _) => (Interpolation::PerVertex, None),
            (kind, sampling) => (kind, sampling.or(Some(Sampling::Center))),
        }
    }

    pub fn binding(&self) -> Binding {
        let (interpolation, sampling) = Some(self.interpolation()).filter(|_| self.side.is_varying()).unzip();
        match self.io.builtin {
            Some(BuiltIn::Position { .. }) => Binding::BuiltIn(BuiltIn::Position { invariant: self.io.invariant }),
            Some(value) => Binding::BuiltIn(value),
            None => Binding::Location {
                location: self.io.location.unwrap_or(0),
                interpolation,
                sampling: sampling.flatten(),
                blend_src: self.io.blend_source,
                per_primitive: self.io.per_primitive,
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
        let id = match whole.ty {
            Ty::Missing(_) => return Vec::new(),
            Ty::Struct(id) if whole.lacks_number() => id,
            _ => return vec![whole],
        };
        let declared = &self.out.types.structs[id];
        let fields = declared.declared_fields();
        if fields.is_empty()
            || !declared.members.is_empty()
            || !matches!(declared.kind, StructKind::Plain | StructKind::Class(..))
        {
            return vec![whole];
        }
        let mut ports = Vec::new();
        for Field { name, span, ty, io, .. } in fields.into_iter().take_while(|_| self.spend(1, Cost::Declaration)) {
            ports.extend(
                (!ty.is_erased())
                    .then(|| Port { within: Some(id), ..Port::new(name, span, ty.held(), io, whole.side) }),
            );
            ports.extend(self.variance.gaps.get(&span).into_iter().flatten().map(|io| Port::gap(*io, whole.side)));
        }
        ports
    }

    /// `ports` has one element for each of `self.out.entries`.
    pub fn bind_interfaces(&mut self, mut ports: Vec<Ports<'a>>) {
        let stages: Vec<_> = self.out.entries.iter().map(|entry| entry.stage).collect();
        for output in ports.iter_mut().flat_map(|entry| &mut entry.output) {
            self.bind_side(output.iter_mut().collect(), &[]);
            output.retain(|port| !port.is_gap);
        }
        let senders =
            ports.iter().zip(&stages).filter(|(_, stage)| matches!(stage, ShaderStage::Vertex | ShaderStage::Mesh));
        let sent: Vec<_> = senders.map(|(entry, _)| entry.output.clone().unwrap_or_default()).collect();
        let is_pair = sent.len() == 1 && stages.iter().filter(|stage| **stage == ShaderStage::Fragment).count() == 1;
        let is_pair = is_pair && !self.program.allowances.contains(Allowances::SEPARATE_STAGES);
        let all_sent = sent.concat();
        for (index, (Ports { mut inputs, output }, stage)) in ports.into_iter().zip(stages).enumerate() {
            self.bind_side(inputs.iter_mut().flatten().collect(), &all_sent);
            inputs.iter_mut().for_each(|ports| ports.retain(|port| !port.is_gap));
            if is_pair && stage == ShaderStage::Fragment && !self.program.budget.is_spent() {
                inputs.iter().flatten().for_each(|port| self.match_varying(port, &sent[0]));
            }
            let entry = &mut self.out.entries[index];
            entry.inputs = inputs.iter().map(|ports| ports.iter().map(Port::binding).collect()).collect();
            let on = |side| output.iter().flatten().filter(move |port| port.side == side).map(Port::binding).collect();
            match &mut entry.mesh {
                Some(MeshOutput { interfaces: [_, (_, vertex), (_, primitive)], .. }) => {
                    (*vertex, *primitive) = (on(Side::MeshVertex), on(Side::MeshPrimitive))
                }
                None => entry.output = output.as_ref().and_then(|ports| Some(on(ports.first()?.side))),
            }
        }
    }

    /// Checks all the inputs or all the outputs of one entry, and numbers those with no number.
    pub fn bind_side(&mut self, mut ports: Vec<&mut Port<'a>>, sent: &[Port<'a>]) {
        for port in ports.iter_mut().filter(|port| !port.is_gap) {
            port.io.refused |= port.ty.is_error();
            port.io.refused |= !port.io.refused && !self.check_port(port);
        }
        if !self.spend(ports.len() * (ports.len() + sent.len()), Cost::Step) {
            return;
        }
        let written: Vec<_> = ports.iter().filter_map(|port| port.io.location).collect();
        let mut free = (0..).filter(|location| !written.contains(location));
        for port in ports.iter_mut().filter(|port| port.lacks_number()) {
            match port.side {
                _ if port.is_gap => port.io.location = free.next(),
                Side::FragmentIn => self.link_by_name(port, sent),
                _ => {
                    port.io.location = free.next();
                    port.io.refused = !self.check_port(port);
                }
            }
        }
        ports.retain(|port| !port.is_gap);
        let mut seen = rustc_hash::FxHashMap::default();
        for port in ports.iter().filter(|port| !port.io.refused) {
            let builtin = port.io.builtin.as_ref().map(std::mem::discriminant);
            if let Some(first) = seen.insert((builtin, port.io.location, port.io.blend_source), port.span) {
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
            if blended.side != Side::FragmentOut || located.len() != 2 || !has(0) || !has(1) {
                self.report_lasting(errors::bad_dual_source_blending(blended.span));
            }
        }
    }

    fn check_port(&mut self, port: &Port<'a>) -> bool {
        let (side, ty) = (port.side, port.carried());
        let known = BUILTIN_VALUES.iter().find(|known| Some(known.value) == port.io.builtin);
        let is_flat_varying = side.is_varying() && matches!(port.io.interpolation, Some((Interpolation::Flat, _)));
        let limit = if side == Side::FragmentOut { 8 } else { 32 };
        let error = match known {
            Some(known) if known.sides.contains(&side) => return true,
            Some(known) => errors::misplaced_builtin_value(port.span, known.name, side, known.sides),
            None if side == Side::ComputeIn => errors::compute_input_is_no_builtin(port.span, &port.name),
            None if side == Side::MeshOut => errors::malformed_mesh_output(port.span),
            None if !side.has_locations() => errors::port_takes_only_builtins(port.span, side, &port.name),
            None if port.is_per_vertex() && side != Side::FragmentIn => {
                errors::misplaced_port_option(port.span, "per_vertex", side)
            }
            None if port.io.per_primitive && !matches!(side, Side::FragmentIn | Side::MeshPrimitive) => {
                errors::misplaced_port_option(port.span, "per_primitive", side)
            }
            None if ty.is_double() && (ty != F64 || side != Side::VertexIn && !is_flat_varying) => {
                errors::bad_double_port(port.span, side, &self.show(ty))
            }
            None if !side.is_varying() && matches!(ty.scalar(), Some(Scalar::I64 | Scalar::U64)) => {
                errors::port_is_too_wide(port.span, side)
            }
            None if ty.lanes().is_none_or(|(_, scalar)| scalar == Scalar::Bool) => {
                errors::bad_port_type(port.span, side, &self.show(port.ty))
            }
            None if port.io.location.is_some_and(|location| location >= limit) => {
                errors::location_too_high(port.span, side, limit)
            }
            // A struct of varyings may be used on another side, but a bare value has no such excuse.
            None if port.io.interpolation.is_some()
                && port.within.is_none()
                && matches!(side, Side::VertexIn | Side::FragmentOut) =>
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
                self.note_ties(named().map(|output| Tie::Names(port.span, output.span)));
                port.io = Io {
                    location: source.io.location,
                    interpolation: source.io.interpolation,
                    per_primitive: source.io.per_primitive,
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
            Some(output) if output.ty != input.carried() => {
                let (sent, read) = (self.show(output.ty), self.show(input.ty));
                errors::varying_type_differs(input.span, &input.name, location, &sent, &read, output.span)
            }
            Some(output)
                if output.io.per_primitive != input.io.per_primitive
                    || !input.is_per_vertex() && output.interpolation() != input.interpolation() =>
            {
                errors::varying_interpolation_differs(input.span, &input.name, location, output.span)
            }
            Some(_) => return,
        };
        // A vertex entry with no varyings, such as a shadow pass, may be for another pipeline.
        let sends_nothing = sent.iter().all(|output| output.io.location.is_none());
        self.report_lasting(if sends_nothing { error.into_warning() } else { error });
    }
}
