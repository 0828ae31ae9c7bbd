//! Object literals.

use super::literal::Hint;
use super::names::Usage;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::query::Tie;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::Kind;
use crate::frontend::types::{Field, Site, StructKind, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// One entry of an object literal.
pub enum LiteralEntry<'a> {
    Value(Atom, Span, &'a Expr),
    Shorthand(&'a ast::Ident),
    Spread(&'a Expr),
}

/// An object literal whose entries are being checked.
struct Building<'a> {
    ty: Ty<'a>,
    slots: Vec<Field<'a>>,
    /// What has been evaluated, in order, each with the entry that it comes from.
    evaluated: Vec<(Typed<'a>, usize)>,
    /// For each field, the last of `evaluated` that gives it.
    sources: Vec<Option<usize>>,
    /// For each field, a spread that may lack it although an earlier entry gives it.
    doubtful: Vec<Option<Span>>,
    /// Whether no mistake has been reported.
    is_sound: bool,
    /// Whether each new name adds a field.
    grows: bool,
}

impl<'a> Building<'a> {
    fn new(ty: Ty<'a>, slots: Vec<Field<'a>>) -> Self {
        let (sources, doubtful) = (vec![None; slots.len()], vec![None; slots.len()]);
        let is_sound = !slots.iter().any(Field::marks_a_mistake);
        Self { ty, slots, evaluated: Vec::new(), sources, doubtful, is_sound, grows: false }
    }
}

impl<'a> Checker<'a, '_> {
    fn entries(&mut self, object: &'a ast::ObjectLit) -> Option<Vec<LiteralEntry<'a>>> {
        let entry = |written: &'a ast::PropOrSpread| match written {
            ast::PropOrSpread::Spread(spread) => Some(LiteralEntry::Spread(&spread.expr)),
            ast::PropOrSpread::Prop(entry) => match &**entry {
                ast::Prop::Shorthand(name) => Some(LiteralEntry::Shorthand(name)),
                ast::Prop::KeyValue(ast::KeyValueProp { key, value }) => {
                    let name = match key {
                        ast::PropName::Ident(name) => name.sym.clone(),
                        ast::PropName::Str(string) => syntax::text(string),
                        ast::PropName::Num(number) => number.value.to_string().into(),
                        ast::PropName::Computed(key) => self.constant_key(&key.expr)?,
                        ast::PropName::BigInt(_) => return None,
                    };
                    Some(LiteralEntry::Value(name, key.at(), value))
                }
                _ => None,
            },
        };
        let entries: Option<Vec<_>> = object.props.iter().map(entry).collect();
        if entries.is_none() {
            self.report(errors::unsupported_property(object.at()));
        }
        entries
    }

    /// The name that `[expr]: value` gives, if `expr` is constant.
    fn constant_key(&mut self, expr: &'a Expr) -> Option<Atom> {
        let key = self.value(expr, Hint::None);
        match (key.ty, key.number()?) {
            (Ty::Key(keys), rank) => Some(keys[rank as usize].clone()),
            (_, number) => Some(number.to_string().into()),
        }
    }

    /// The fields that a literal gives a value of `ty`.
    pub fn slots(&self, ty: Ty<'a>) -> Vec<Field<'a>> {
        let slots = match ty {
            Ty::Struct(id) => self.out.types.structs[id].fields.clone(),
            Ty::Record(key, value, count) => {
                let name = |index: u32| {
                    if let Ty::Key(keys) = key { keys[index as usize].clone() } else { index.to_string().into() }
                };
                (0..count).map(|index| Field::new(name(index), Span::default(), *value)).collect()
            }
            _ => Vec::new(),
        };
        self.spend(slots.len(), Cost::Item);
        slots
    }

    pub fn object_literal(&mut self, object: &'a ast::ObjectLit, hint: Hint<'a>) -> Typed<'a> {
        let span = object.at();
        let Some(entries) = self.entries(object) else { return Typed::error(span) };
        let builds = |ty: &Ty<'a>| match *ty {
            // The type of another literal is no more than a suggestion.
            Ty::Struct(id) if self.out.types.structs[id].literal.is_some() => self.has_entries(id, &entries),
            Ty::Struct(_) => self.out.types.has_named_fields(*ty),
            other => matches!(other, Ty::Record(..) | Ty::Error),
        };
        match hint.ty().filter(builds).or_else(|| self.decided(Site(span, 0))) {
            Some(union @ Ty::Struct(id)) if !self.out.types.structs[id].members.is_empty() => {
                let member = self.member_built_by(id, &entries, span);
                let built = self.literal_of(member, &entries, span);
                self.convert(built, union)
            }
            Some(ty) => self.literal_of(ty, &entries, span),
            None => self.untyped_literal(&entries, span),
        }
    }

    /// Whether `entries` name exactly the fields of `id`.
    fn has_entries(&self, id: StructId, entries: &[LiteralEntry<'a>]) -> bool {
        let fields = &self.out.types.structs[id].fields;
        let is_field = |entry: &LiteralEntry| match entry {
            LiteralEntry::Value(name, ..) | LiteralEntry::Shorthand(ast::Ident { sym: name, .. }) => {
                self.spend(fields.len() / 4, Cost::Step) && fields.iter().any(|field| field.name == *name)
            }
            LiteralEntry::Spread(_) => false,
        };
        entries.len() == fields.len() && entries.iter().all(is_field)
    }

    /// A literal whose type is made from its entries, unless it only copies and changes one object.
    fn untyped_literal(&mut self, entries: &[LiteralEntry<'a>], span: Span) -> Typed<'a> {
        let mut building = Building::new(Ty::Error, Vec::new());
        building.grows = true;
        let spreads = self.give_entries(&mut building, entries);
        if !building.is_sound {
            return Typed::error(span);
        }
        if building.slots.is_empty() {
            return self.refuse(errors::empty_object_literal(span));
        }
        let copied = spreads.iter().map(|(_, ty, _)| *ty).find(|ty| {
            let fields = self.slots(*ty);
            let takes = |(slot, source): (&Field<'a>, &Option<usize>)| {
                let value = source.map(|source| &building.evaluated[source].0);
                fields.iter().any(|field| {
                    field.name == slot.name && value.is_some_and(|value| self.takes_as_is(value, field.ty))
                })
            };
            self.spend(fields.len() * building.slots.len(), Cost::Step)
                && fields.len() == building.slots.len()
                && building.slots.iter().zip(&building.sources).all(takes)
        });
        building.ty = copied.unwrap_or_else(|| {
            for (index, source) in building.sources.iter().enumerate() {
                let value = &building.evaluated[source.unwrap_or_default()].0;
                let (site, slot) = (Site(span, index as u32 + 1), &mut building.slots[index]);
                let widened = matches!(value.ty, Ty::Key(_)).then(|| self.decided(site)).flatten();
                slot.ty = widened.unwrap_or_else(|| self.kept_type(value, site));
                slot.ty = self.require_value_or_handle(slot.ty, value.span);
            }
            self.anonymous_struct(span, StructKind::Plain, building.slots.clone(), Some(Site(span, 0)))
        });
        let slots = self.slots(building.ty);
        let position = |field: &Field| building.slots.iter().position(|slot| slot.name == field.name);
        let order: Vec<_> = slots.iter().filter_map(position).collect();
        building.sources = order.iter().map(|index| building.sources[*index]).collect();
        building.doubtful = order.iter().map(|index| building.doubtful[*index]).collect();
        for (slot, source) in slots.iter().zip(&building.sources) {
            let value = &mut building.evaluated[source.unwrap_or_default()].0;
            *value = self.coerce(value.clone(), slot.ty);
            building.is_sound &= !value.ty.is_error();
        }
        building.slots = slots;
        self.check_spreads(&building, &spreads);
        self.finish_object(building, span)
    }

    fn literal_of(&mut self, ty: Ty<'a>, entries: &[LiteralEntry<'a>], span: Span) -> Typed<'a> {
        let slots = self.slots(ty);
        if let Some(hidden) = slots.iter().find(|field| !field.is_public()) {
            return self.refuse(errors::literal_of_hidden_field(span, &self.show(ty), &hidden.name));
        }
        if self.require_value(ty, span).is_error() {
            return Typed::error(span);
        }
        let mut building = Building::new(ty, slots);
        let spreads = self.give_entries(&mut building, entries);
        self.check_spreads(&building, &spreads);
        self.finish_object(building, span)
    }

    /// Checks `entries` in order, and gives the position, the type and the span of each spread.
    fn give_entries(
        &mut self,
        building: &mut Building<'a>,
        entries: &[LiteralEntry<'a>],
    ) -> Vec<(usize, Ty<'a>, Span)> {
        let mut spreads = Vec::new();
        for (position, entry) in entries.iter().enumerate() {
            let (name, at) = match *entry {
                LiteralEntry::Value(ref name, at, _) => (name, at),
                LiteralEntry::Shorthand(name) => (&name.sym, name.at()),
                LiteralEntry::Spread(expr) => {
                    let source = self.value(expr, Hint::None);
                    let source = self.as_member(source, Ty::Void);
                    spreads.push((position, source.ty, source.span));
                    self.spread_entry(building, &source, position);
                    continue;
                }
            };
            if self.missing_field(building.ty, name).is_some() {
                if let LiteralEntry::Value(.., value) = entry {
                    building.evaluated.extend(self.surplus(value).map(|acting| (acting, position)));
                }
                continue;
            }
            let Some(index) = self.slot_named(building, name, at, false) else { continue };
            let hint = self.hint_for_field(building, index);
            let value = match *entry {
                LiteralEntry::Shorthand(name) => {
                    let typed = self.name(name, Usage::Read);
                    self.narrow(typed)
                }
                LiteralEntry::Value(.., expr) | LiteralEntry::Spread(expr) => self.operand(expr, hint),
            };
            building.doubtful[index] = None;
            self.give_field(building, index, value, position);
        }
        spreads
    }

    /// A string in one literal does not limit the same field of the next.
    fn hint_for_field(&self, building: &Building<'a>, index: usize) -> Hint<'a> {
        match building.slots[index].ty {
            Ty::Void => Hint::None,
            Ty::Key(_) if self.is_undeclared(building.ty) => Hint::None,
            ty => Hint::Type(ty),
        }
    }

    /// The index of the field `name`. Reports one that the type lacks.
    fn slot_named(&mut self, building: &mut Building<'a>, name: &Atom, at: Span, is_spread: bool) -> Option<usize> {
        if building.grows
            && self.spend(building.slots.len() / 3, Cost::Step)
            && building.slots.iter().all(|slot| slot.name != *name)
        {
            building.slots.push(Field::new(name.clone(), at, Ty::Void));
            building.sources.push(None);
            building.doubtful.push(None);
        }
        let Building { ty, slots, is_sound, .. } = building;
        self.spend(Cost::Node as usize + slots.len() / 3, Cost::Step);
        let index = slots.iter().position(|slot| slot.name == *name);
        if index.is_none() && (std::mem::take(is_sound) || !is_spread && !slots.iter().any(Field::marks_a_mistake)) {
            let near = self.nearest(name, slots.iter().map(|slot| &slot.name)).filter(|_| !is_spread);
            self.report(errors::no_such_field_in_literal(at, &self.show(*ty), name, near));
        }
        index
    }

    fn give_field(&mut self, building: &mut Building<'a>, index: usize, value: Typed<'a>, position: usize) {
        let value = self.read(value);
        let value = match (building.ty, building.slots[index].ty, value.ty) {
            _ if building.grows => {
                // An entry that replaces part of a spread is likely to have its type.
                building.slots[index].ty = value.ty;
                value
            }
            (Ty::Struct(id), known @ Ty::Key(keys), Ty::Key(more))
                if let Some(Site(literal, _)) = self.out.types.structs[id].literal
                    && !self.converts(value.ty, known)
                    && self.decide(Site(literal, index as u32 + 1), self.out.types.keys(&[keys, more])) =>
            {
                self.literal(known, value.span, Const::Number(0.))
            }
            (_, ty, _) => self.coerce(value, ty),
        };
        building.is_sound &= !value.ty.is_error();
        building.sources[index] = Some(building.evaluated.len());
        building.evaluated.push((value, position));
    }

    fn spread_entry(&mut self, building: &mut Building<'a>, source: &Typed<'a>, position: usize) {
        let Some(fields) = self.spread_fields(source) else { return building.is_sound = false };
        let (pin, pinned) = self.pin(source);
        building.evaluated.push((pin, position));
        for (part, field) in fields {
            if self.missing_field(building.ty, &field.name).is_some() {
                continue;
            }
            let Some(index) = self.slot_named(building, &field.name, source.span, true) else { continue };
            building.doubtful[index] = (field.omissible && building.sources[index].is_some()).then_some(source.span);
            let value = self.element_of(&pinned, part, source.span);
            self.give_field(building, index, value, position);
        }
    }

    /// Refuses the spreads that JavaScript would take other fields from than their types show.
    fn check_spreads(&mut self, building: &Building<'a>, spreads: &[(usize, Ty<'a>, Span)]) {
        let Building { ty, slots, evaluated, sources, doubtful, .. } = building;
        for (slot, at) in slots.iter().zip(doubtful).filter_map(|(slot, at)| Some((slot, (*at)?))) {
            self.report(errors::ambiguous_spread(at, &slot.name, self.quote(at)));
        }
        for &(position, spread, at) in spreads {
            let Ty::Struct(source) = spread else { continue };
            if let Ty::Struct(built) = *ty {
                self.note_ties([Tie::Structs(source, built)]);
            }
            self.refuse_spread_arrow(source, *ty, at);
            let open =
                slots.iter().zip(sources).filter(|(_, given)| given.is_none_or(|given| evaluated[given].1 < position));
            self.spreads.note(source, open.map(|(slot, _)| slot.name.clone()).collect(), at);
        }
    }

    fn finish_object(&mut self, building: Building<'a>, span: Span) -> Typed<'a> {
        let Building { ty, slots, evaluated, sources, is_sound, .. } = building;
        self.note_ties([Tie::Builds(span, ty)]);
        let omitted = || slots.iter().enumerate().filter(|(index, _)| sources[*index].is_none());
        let missing: Vec<_> =
            omitted().filter(|(_, slot)| !slot.omissible).map(|(_, slot)| slot.name.as_str()).collect();
        if !is_sound {
            return Typed::error(span);
        }
        if !missing.is_empty() {
            return self.refuse(errors::literal_lacks_fields(span, &self.show(ty), &missing));
        }
        // A value that a later entry replaces is still evaluated.
        let mut nodes: Vec<_> =
            evaluated.iter().map(|(value, _)| Some(value.node).filter(|node| !self.is_inert(*node))).collect();
        for (index, source) in (0..).zip(&sources) {
            let Some(source) = *source else { continue };
            nodes[source] =
                Some(self.void_node(Kind::Field(index, evaluated[source].0.node), evaluated[source].0.span));
        }
        for (index, slot) in omitted() {
            let absent = self.undefined(span);
            let absent = self.convert(absent, slot.ty);
            nodes.push(Some(self.void_node(Kind::Field(index as u32, absent.node), span)));
        }
        let is_constant = evaluated.iter().all(|(value, _)| value.constant.is_some());
        let fields = sources.iter().map(|source| evaluated[(*source)?].0.constant.clone());
        let constant = is_constant.then(|| fields.collect::<Option<_>>().map(Const::List)).flatten();
        let nodes = self.node_list(nodes.into_iter().flatten());
        self.known_node(Kind::Object(nodes), ty, span, constant)
    }

    /// The public fields of a spread object, with their indices.
    pub fn spread_fields(&mut self, source: &Typed<'a>) -> Option<Vec<(usize, Field<'a>)>> {
        if !matches!(source.ty, Ty::Struct(_) | Ty::Record(..)) || self.known_members(source).is_some() {
            if !source.ty.is_error() {
                self.report(errors::no_fields_to_spread(source.span, &self.show(source.ty)));
            }
            return None;
        }
        Some(self.slots(source.ty).into_iter().enumerate().filter(|(_, field)| field.is_public()).collect())
    }
}
