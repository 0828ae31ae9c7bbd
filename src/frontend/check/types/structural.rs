//! Objects of different types that have the same parts, which TypeScript takes for one another.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::inference::adopting;
use crate::frontend::check::query::Tie;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::types::{Absence, ENUM, F32, Field, Length, Plain, Struct, Ty};
use crate::source::Span;
use crate::stack::with_stack;

impl<'a> Checker<'a, '_> {
    /// The type of each part of a `to`, after that of the part of a `from` that would give it.
    pub fn part_pairs(&self, from: Ty<'a>, to: Ty<'a>) -> Option<Vec<(Ty<'a>, Ty<'a>)>> {
        let types = &self.out.types;
        if !from.is_object() || !to.is_object() || !self.spend(1, Cost::Item) {
            return None;
        }
        match (from, to) {
            (Ty::Array(a, has), Ty::Array(b, wants)) => {
                (matches!(has, Length::Fixed(_)) && (has == wants || wants == Length::Runtime)).then(|| vec![(*a, *b)])
            }
            (Ty::Record(j, a, m), Ty::Record(k, b, n)) => (j == k && m == n).then(|| vec![(*a, *b)]),
            (Ty::Struct(own), Ty::Struct(wanted)) if types.has_named_fields(from) && types.has_named_fields(to) => {
                self.field_pairs(own, wanted).inspect(|_| self.note_ties([Tie::Structs(own, wanted)]))
            }
            _ => {
                let count = types.list_length(from)?;
                let fits = types.list_length(to) == Some(count) || matches!(to, Ty::Array(_, Length::Runtime));
                fits.then(|| (0..count).map(|index| (types.part(from, index), types.part(to, index))).collect())
            }
        }
    }

    fn field_pairs(&self, from: StructId, to: StructId) -> Option<Vec<(Ty<'a>, Ty<'a>)>> {
        let (own, wanted) = (&self.out.types.structs[from], &self.out.types.structs[to]);
        if !own.members.is_empty() || !wanted.members.is_empty() {
            return self.union_pairs(from, to);
        }
        // Only a literal can become an instance, since any other object has methods of its own, or none.
        let is_open = |declared: &Struct| declared.fields.iter().all(Field::is_public);
        let (own_class, class) = (self.class_of(from), self.class_of(to));
        let may_become = own_class.is_some() && own_class == class
            || is_open(own) && is_open(wanted) && (class.is_none() || own.literal.is_some());
        if !may_become || own.measure.is_none() || wanted.measure.is_none() || own.fields.len() > wanted.fields.len() {
            return None;
        }
        let sources = self.out.types.field_sources(from, to);
        let pair = |(source, field): (&Option<usize>, &Field<'a>)| match source {
            Some(source) => {
                let given = &own.fields[*source];
                let has_its_value =
                    field.values.is_empty() || given.values.iter().all(|value| field.values.contains(value));
                has_its_value.then_some((given.ty, field.ty))
            }
            None if own_class.is_some_and(|class| self.find_member(class, &field.name, false).is_some()) => None,
            None => field.omissible.then_some((Ty::Absent(Absence::UNDEFINED), field.ty)),
        };
        let uses_all = sources.iter().flatten().count() == own.fields.len();
        uses_all.then(|| sources.iter().zip(&wanted.fields).map(pair).collect()).flatten()
    }

    /// Whether a part converts. It cannot become its base, since nothing would check what that hides.
    pub fn part_converts(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        let is_derived = match (from.present(), to.present()) {
            (Ty::Struct(own), Ty::Struct(base)) => self.out.types.extends(own, base),
            _ => false,
        };
        !is_derived && with_stack(|| self.converts(from, to))
    }

    /// Whether the memory of a `from` is that of a `to`, once their plain numbers are held alike.
    pub fn keeps_storage(&self, from: Ty<'a>, to: Ty<'a>) -> bool {
        let is_shared = |ty| matches!(ty, Ty::Plain(Plain::Shared(_)));
        match (from, to) {
            _ if from.held().fits(to.held()) => true,
            (Ty::Array(..), Ty::Array(..)) | (Ty::Record(..), Ty::Record(..)) => {
                self.part_pairs(from, to).is_some_and(|pairs| self.keeps_storage(pairs[0].0, pairs[0].1))
            }
            (Ty::Optional(a, own), Ty::Optional(b, wanted)) => own == wanted && self.keeps_storage(*a, *b),
            _ => (is_shared(from) || is_shared(to)) && from.is_number() && to.is_number(),
        }
    }

    /// Whether code that is written for a `declared` can work on an `actual` in place.
    pub fn stands_for(&self, actual: Ty<'a>, declared: Ty<'a>) -> bool {
        let is_alike = match (actual, declared) {
            _ if !actual.is_object() || actual != actual.present() => false,
            (Ty::Struct(own), Ty::Struct(wanted)) => {
                let class = self.class_of(wanted);
                let is_whole = [own, wanted].iter().all(|id| self.out.types.structs[*id].members.is_empty())
                    && !self.out.types.extends(own, wanted);
                is_whole && (class.is_none() || class == self.class_of(own))
            }
            _ => matches!((actual, declared), (Ty::Array(..), Ty::Array(..))),
        };
        let serves =
            |&(own, wanted): &(Ty<'a>, Ty<'a>)| self.keeps_storage(own, wanted) || self.stands_for(own, wanted);
        is_alike && self.part_pairs(actual, declared).is_some_and(|pairs| pairs.iter().all(serves))
    }

    /// `ty`, with the lengths that it leaves open taken from `actual`.
    pub fn with_lengths(&self, ty: Ty<'a>, actual: Ty<'a>) -> Ty<'a> {
        match (ty, self.out.types.list_length(actual)) {
            (Ty::Array(element, _), Some(count)) => {
                let element = self.with_lengths(*element, self.out.types.part(actual, 0));
                self.out.types.array(element, Length::Fixed(count as u32))
            }
            _ => ty,
        }
    }

    /// Notes that one value is both a `from` and a `to`, so that their plain numbers must agree.
    pub fn meet(&mut self, from: Ty<'a>, to: Ty<'a>) {
        let (from, to) = (from.present(), to.present());
        match (from, to) {
            _ if from == to => {}
            (Ty::Plain(Plain::Shared(one)), Ty::Plain(Plain::Shared(other))) => self.out.plain.links.push((one, other)),
            (Ty::Plain(Plain::Shared(site)), other) | (other, Ty::Plain(Plain::Shared(site))) => {
                match (other, other.held()) {
                    (ENUM | F32, Ty::Scalar(scalar)) => self.out.plain.pins.push((site, scalar)),
                    (_, Ty::Scalar(scalar)) => _ = self.decide(site, adopting(scalar)),
                    _ => {}
                }
            }
            (Ty::Struct(own), _) if self.retype_literal(own, to) => {}
            (_, Ty::Struct(wanted)) if self.retype_literal(wanted, from) => {}
            _ => {
                let pairs = self.part_pairs(from, to).unwrap_or_default();
                pairs.into_iter().for_each(|(from, to)| with_stack(|| self.meet(from, to)));
            }
        }
    }

    /// Has the literal that made the struct `id` build a `ty` instead. Says whether it will.
    pub fn retype_literal(&mut self, id: StructId, ty: Ty<'a>) -> bool {
        let site = self.out.types.structs[id].literal;
        !self.is_undeclared(ty)
            && self.converts(Ty::Struct(id), ty)
            && site.is_some_and(|site| self.decide_locally(site, ty))
    }

    /// Whether `ty` is what a list or an object literal with no declared type has made.
    pub fn is_undeclared(&self, ty: Ty<'a>) -> bool {
        match ty.present() {
            Ty::Struct(id) => self.out.types.structs[id].literal.is_some(),
            Ty::Array(element, _) => matches!(element, Ty::Plain(Plain::Shared(_))) || self.is_undeclared(*element),
            _ => false,
        }
    }

    /// A constant `from` as a `to`, if that has constants. Reports a number that does not fit.
    pub fn converted_constant(&mut self, value: &Const, from: Ty<'a>, to: Ty<'a>, span: Span) -> Option<Const> {
        match (value, from, to.held()) {
            _ if from == to => Some(value.clone()),
            (_, _, Ty::Optional(..)) => None,
            (Const::Number(rank), Ty::Key(_), _) => self.rank_among(*rank, from, to).map(Const::Number),
            (Const::Number(number), _, Ty::Scalar(scalar)) if !scalar.holds(*number) => {
                self.report(errors::number_out_of_range(span, scalar));
                Some(Const::Number(0.))
            }
            (Const::Number(_) | Const::Long(_) | Const::Zero, ..) => {
                Some(value.clone()).filter(|_| !self.out.types.measure(to).holds.optional)
            }
            (Const::List(parts), ..) => {
                let sources = match (from, to) {
                    (Ty::Struct(own), Ty::Struct(wanted)) => self.out.types.field_sources(own, wanted),
                    _ => (0..parts.len()).map(Some).collect(),
                };
                self.spend(parts.len(), Cost::Item).then_some(())?;
                let part = |(index, source): (usize, Option<usize>)| {
                    let wanted = self.out.types.part(to, index);
                    let Some(source) = source else {
                        return (!self.out.types.measure(wanted).holds.optional).then(|| Const::zero(wanted));
                    };
                    self.converted_constant(&parts[source], self.out.types.part(from, source), wanted, span)
                };
                sources.into_iter().enumerate().map(part).collect::<Option<_>>().map(Const::List)
            }
        }
    }

    /// The constant `value` of type `from`, as one of type `to` would have it. Only a key's differs.
    pub fn rank_among(&self, value: f64, from: Ty<'a>, to: Ty<'a>) -> Option<f64> {
        match (from, to.present()) {
            (Ty::Key(own), Ty::Key(all)) => {
                all.iter().position(|key| *key == own[value as usize]).map(|rank| rank as f64)
            }
            _ => Some(value),
        }
    }
}
