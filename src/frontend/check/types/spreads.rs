//! JavaScript sees every field that an object has, also those that its type does not show. That matters to a spread,
//! and to an optional field that the type lacks.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::items::classes::MemberKind;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::types::Ty;
use crate::source::Span;
use crate::stack::with_stack;
use indexmap::IndexMap;
use swc_atoms::Atom;

#[derive(Default)]
pub struct Spreads {
    /// Each spread struct, with the fields of the literal that neither it nor a later entry gives.
    open: Vec<(StructId, Vec<Atom>, Span)>,
    /// Each struct that is converted to another, with the optional fields that it is taken to lack.
    lacking: Vec<(StructId, Vec<Atom>, Span)>,
    /// Where a derived struct is seen as a base.
    pub views: IndexMap<(StructId, StructId), Span>,
}

impl Spreads {
    pub fn note(&mut self, source: StructId, open_fields: Vec<Atom>, span: Span) {
        self.open.extend((!open_fields.is_empty()).then_some((source, open_fields, span)));
    }
}

impl<'a> Checker<'a, '_> {
    /// Notes the optional fields of a `to` that a `from` does not give, at any depth.
    pub fn note_omitted_fields(&mut self, from: Ty<'a>, to: Ty<'a>, span: Span) {
        let (from, to) = (from.present(), to.present());
        if from == to || !to.is_object() || !self.out.types.measure(to).holds.optional {
            return;
        }
        if let (Ty::Struct(own), Ty::Struct(wanted)) = (from, to) {
            let given =
                self.out.types.field_sources(own, wanted).into_iter().zip(&self.out.types.structs[wanted].fields);
            let names = given
                .filter(|(source, field)| source.is_none() && field.omissible)
                .map(|(_, field)| field.name.clone());
            self.spreads.lacking.push((own, names.collect(), span));
        }
        for (from, to) in self.part_pairs(from, to).unwrap_or_default() {
            with_stack(|| self.note_omitted_fields(from, to, span));
        }
    }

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
        let Spreads { open, lacking, views } = std::mem::take(&mut self.spreads);
        for ((source, names, span), is_spread) in
            open.into_iter().zip(std::iter::repeat(true)).chain(lacking.into_iter().zip(std::iter::repeat(false)))
        {
            let types = &self.out.types;
            if !self.spend(views.len(), Cost::Step) {
                return;
            }
            let viewed = views.iter().filter(|((_, base), _)| *base == source || types.extends(*base, source));
            let mut holders =
                [(source, None)].into_iter().chain(viewed.map(|((derived, _), at)| (*derived, Some(*at))));
            let hidden = holders.find_map(|(holder, view)| {
                self.spend(5 * names.len() * types.width(Ty::Struct(holder)), Cost::Step).then_some(())?;
                let name = names.iter().find(|name| {
                    let inherits = |class| self.find_member(class, name, false).is_some();
                    types.structs[holder].fields.iter().any(|field| field.name == **name)
                        || !is_spread && self.class_of(holder).is_some_and(inherits)
                })?;
                Some((name, holder, view))
            });
            let Some((name, holder, view)) = hidden else { continue };
            let holder = self.show(Ty::Struct(holder));
            let error = if is_spread { errors::spread_of_hidden_field } else { errors::hidden_field_is_not_absent };
            self.report_lasting(error(span, name, &holder, view));
        }
    }
}
