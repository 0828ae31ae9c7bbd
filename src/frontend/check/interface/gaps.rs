//! The locations that a variant leaves empty, so that the others stay where they are in every variant.

use super::ports::Port;
use crate::frontend::check::Checker;
use crate::frontend::syntax::At;
use crate::frontend::types::{Field, Io, Side, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::TsType;

fn is_automatic(io: &Io) -> bool {
    io.builtin.is_none() && io.location.is_none()
}

/// What `wanted` takes beyond `taken`.
fn beyond(mut wanted: Vec<Io>, taken: &[Io]) -> Vec<Io> {
    for io in taken {
        let is_alike = |other: &Io| (other.location, is_automatic(other)) == (io.location, is_automatic(io));
        if let Some(index) = wanted.iter().position(is_alike) {
            wanted.remove(index);
        }
    }
    wanted.retain(|io| io.builtin.is_none());
    wanted
}

impl<'a> Checker<'a, '_> {
    /// Notes what a field with the annotation `written` is in other variants.
    pub fn note_variant_field(&mut self, field: &Field<'a>, written: Option<&'a TsType>) {
        self.note_switch(field.span, written);
        let gaps = written.map(|written| self.gaps(written, field.ty, field.io)).unwrap_or_default();
        self.variance.gaps.extend((!gaps.is_empty()).then_some((field.span, gaps)));
    }

    /// The locations that only other variants of `written` take. In this one it is a `ty` with `io`.
    pub fn gaps(&mut self, written: &'a TsType, ty: Ty<'a>, io: Io) -> Vec<Io> {
        if self.switch_in(written.at()).is_none() {
            return Vec::new();
        }
        let is_decorated = !is_automatic(&io) && is_automatic(&self.written_io(written, ty));
        let wanted = if is_decorated { vec![io] } else { self.as_dropped(|checker| checker.most_ports(written)) };
        beyond(wanted, &self.attributes_of_ports(ty, io))
    }

    /// Enough ports for every variant of `written`.
    fn most_ports(&mut self, written: &'a TsType) -> Vec<Io> {
        if let Some((_, [_, arms @ ..])) = self.marker(written, &["when"]) {
            return arms.iter().fold(Vec::new(), |most, arm| {
                let more = beyond(with_stack(|| self.most_ports(arm)), &most);
                [most, more].concat()
            });
        }
        let ty = self.annotation(written);
        let target = self.switch_in(written.at()).and_then(|_| self.through_alias(written, Self::most_ports));
        target.unwrap_or_else(|| {
            let io = self.written_io(written, ty);
            self.attributes_of_ports(ty, io)
        })
    }

    fn attributes_of_ports(&self, ty: Ty<'a>, io: Io) -> Vec<Io> {
        let whole = Port::new("".into(), Span::default(), ty, io, Side::VertexIn);
        self.ports(whole).iter().map(|port| port.io).collect()
    }
}
