//! JavaScript spreads every field that an object has, also those that its type does not show.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::items::classes::MemberKind;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::types::Ty;
use crate::source::Span;
use indexmap::IndexMap;
use swc_atoms::Atom;

#[derive(Default)]
pub struct Spreads {
    /// Each spread struct, with the fields of the literal that neither it nor a later entry gives.
    open: Vec<(StructId, Vec<Atom>, Span)>,
    /// Where a derived struct is seen as a base.
    pub views: IndexMap<(StructId, StructId), Span>,
}

impl Spreads {
    pub fn note(&mut self, source: StructId, open_fields: Vec<Atom>, span: Span) {
        self.open.extend((!open_fields.is_empty()).then_some((source, open_fields, span)));
    }
}

impl<'a> Checker<'a, '_> {
    /// An arrow in a field is copied too, and keeps the `this` of the object it came from.
    pub fn refuse_spread_arrow(&mut self, source: StructId, target: Ty<'a>, span: Span) {
        let Ty::Struct(target) = target else { return };
        let (Some(source), Some(target)) = (self.class_of(source), self.class_of(target)) else { return };
        let mut members = self.ancestry(source).flat_map(|class| &self.classes[class].members);
        let arrow = members.find(|((name, _), member)| {
            self.spend(1, Cost::Step);
            matches!(&member.kind, MemberKind::FunctionField(function, _) if function.is_arrow)
                && self.find_member(target, name, false).is_some()
        });
        let name = arrow.map(|((name, _), _)| name.clone());
        drop(members);
        if let Some(name) = name {
            self.report(errors::spread_copies_arrow(span, &name));
        }
    }

    /// Refuses each spread in which a private field, or a subclass's, would give one of the literal's.
    pub fn refuse_hidden_spreads(&mut self) {
        let Spreads { open, views } = std::mem::take(&mut self.spreads);
        for (source, names, span) in open {
            let types = &self.out.types;
            if !self.spend(views.len(), Cost::Step) {
                return;
            }
            let viewed = views.iter().filter(|((_, base), _)| *base == source || types.extends(*base, source));
            let mut holders =
                [(source, None)].into_iter().chain(viewed.map(|((derived, _), at)| (*derived, Some(*at))));
            let hidden = holders.find_map(|(holder, view)| {
                self.spend(5 * names.len() * types.width(Ty::Struct(holder)), Cost::Step).then_some(())?;
                let name =
                    names.iter().find(|name| types.structs[holder].fields.iter().any(|field| field.name == **name))?;
                Some((name, holder, view))
            });
            let Some((name, holder, view)) = hidden else { continue };
            let holder = self.show(Ty::Struct(holder));
            self.report_lasting(errors::spread_of_hidden_field(span, name, &holder, view));
        }
    }
}
