//! Discriminated unions. One is a struct of its tag and of the fields of all its members, and the
//! flow knows which members a test has ruled out.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::body::flow::{Flow, Path};
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::names::Usage;
use crate::frontend::check::body::objects::LiteralEntry;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{Id, StructId};
use crate::frontend::resolve::Item;
use crate::frontend::tree::{Kind, Step};
use crate::frontend::types::{Absence, Field, I32, Io, StructKind, Ty, UnionMember};
use crate::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use swc_atoms::Atom;

/// The tag of a union that narrowing can follow.
pub struct Tag {
    union: StructId,
    path: Path,
}

/// Each value of a union's tag with its member, numbered as narrowing knows them.
fn cases(members: &[UnionMember]) -> impl Iterator<Item = (usize, (StructId, f64))> {
    members.iter().flat_map(|member| member.tags.iter().map(|value| (member.id, *value))).enumerate()
}

fn case_path(union: &Path, index: usize) -> Path {
    Path { var: union.var, steps: [&union.steps[..], &[Step::Member(index as u32)]].concat() }
}

impl<'a> Checker<'a, '_> {
    /// The union of `alternatives`, which are not all one type.
    pub fn discriminated_union(&mut self, alternatives: &[Ty<'a>], span: Span) -> Ty<'a> {
        let mut ids = IndexSet::<_>::new();
        for ty in alternatives {
            match *ty {
                Ty::Struct(id)
                    if self.out.types.structs[id].kind == StructKind::Plain
                        && self.out.types.structs[id].measure.is_some() =>
                {
                    ids.extend(self.out.types.alternatives(id).into_iter().map(|(member, _)| member));
                }
                Ty::Struct(id) if self.out.types.structs[id].measure.is_none() => return self.require_part(*ty, span),
                _ => return self.refuse_type(errors::union_of_different_types(span)),
            }
        }
        let ids: Vec<_> = ids.into_iter().collect();
        if let Some(&known) = self.unions.get(&ids) {
            return Ty::Struct(known);
        }
        let candidates = self.out.types.structs[ids[0]].fields.clone();
        let Some((tag, tags)) = candidates.iter().find_map(|field| self.tag_field(field, &ids)) else {
            return self.refuse_type(errors::union_without_tag(span));
        };
        let (mut fields, mut members) = (vec![tag], Vec::new());
        for (&id, tags) in ids.iter().zip(tags) {
            let mut slot = |field: &Field<'a>| {
                let is_it = |(index, known): (usize, &Field<'a>)| {
                    known.name == field.name && (index == 0 || known.ty == field.ty)
                };
                self.spend(fields.len(), Cost::Step);
                fields.iter().enumerate().position(is_it).unwrap_or_else(|| {
                    fields.push(Field { io: Io::default(), ..field.clone() });
                    fields.len() - 1
                })
            };
            members.push(UnionMember {
                id,
                tags,
                slots: self.out.types.structs[id].fields.iter().map(&mut slot).collect(),
            });
        }
        let names: Vec<_> = ids.iter().take(4).map(|id| self.show(Ty::Struct(*id))).collect();
        let id = self.open_struct(&names.join(" | "), span, StructKind::Plain, &[]);
        let emitted = format!("Union_{}", self.out.types.identifier(Ty::Struct(id)));
        let union = &mut self.out.types.structs[id];
        (union.fields, union.members, union.emitted) = (fields, members, emitted);
        self.unions.insert(ids, id);
        self.close_struct(id)
    }

    /// Calls `ty` by the name of `alias`, if it is a union that has been made since the struct `first_new`.
    pub fn name_union(&mut self, ty: Ty<'a>, first_new: usize, alias: &Item<'a>) {
        if let Ty::Struct(id) = ty
            && id.index() >= first_new
            && !self.out.types.structs[id].members.is_empty()
        {
            let emitted = [self.prefix(alias.scope), &alias.name].concat();
            (self.out.types.structs[id].name, self.out.types.structs[id].emitted) = (alias.name.to_string(), emitted);
        }
    }

    /// The field that `candidate` would be as the tag, and each member's values of it, if it tells them apart.
    fn tag_field(&self, candidate: &Field<'a>, members: &[StructId]) -> Option<(Field<'a>, Vec<Vec<f64>>)> {
        let own = |id: &StructId| self.out.types.structs[*id].fields.iter().find(|field| field.name == candidate.name);
        self.spend(members.len(), Cost::Node).then_some(())?;
        let fields: Vec<_> = members.iter().map(own).collect::<Option<_>>()?;
        let keys: Option<Vec<_>> =
            fields.iter().map(|field| if let Ty::Key(keys) = field.ty { Some(keys) } else { None }).collect();
        let ty = keys.map_or(candidate.ty, |keys| self.out.types.keys(&keys));
        let values = |field: &&Field<'a>| match field.ty {
            Ty::Key(keys) if matches!(ty, Ty::Key(_)) => {
                (0..keys.len()).map(|rank| self.rank_among(rank as f64, field.ty, ty)).collect()
            }
            _ => (field.ty == ty && !field.values.is_empty()).then(|| field.values.clone()),
        };
        let tags: Vec<Vec<f64>> = fields.iter().map(values).collect::<Option<_>>()?;
        let mut seen = FxHashSet::default();
        let are_distinct = tags.iter().flatten().all(|value| seen.insert(value.to_bits()));
        // Assigning the tag alone would make it another member, with fields that it was never given.
        are_distinct
            .then(|| (Field { ty, readonly: true, values: Vec::new(), io: Io::default(), ..candidate.clone() }, tags))
    }

    /// The member of `union` that a value of the struct `id` can be.
    pub fn member_for(&self, id: StructId, union: StructId) -> Option<StructId> {
        let structs = &self.out.types.structs;
        if structs[union].members.is_empty() || !structs[id].members.is_empty() {
            return None;
        }
        let (member, _) = self.out.types.alternative_like(id, union)?;
        (member == id || self.part_converts(Ty::Struct(id), Ty::Struct(member))).then_some(member)
    }

    /// The parts that meet when `from` becomes the union `to`, or `None` if some alternative of it cannot.
    pub fn union_pairs(&self, from: StructId, to: StructId) -> Option<Vec<(Ty<'a>, Ty<'a>)>> {
        let (types, mut pairs) = (&self.out.types, Vec::new());
        let sources = types.field_sources(from, to);
        for (own, own_slots) in types.alternatives(from) {
            let member = self.member_for(own, to)?;
            let (_, slots) = types.alternative_like(own, to)?;
            // A field that the members of `to` share must come from one place, whichever member it is.
            let mut needed = slots.iter().zip(types.field_sources(own, member));
            if !needed.all(|(slot, source)| sources[*slot] == source.map(|source| own_slots[source])) {
                return None;
            }
            pairs.extend((own != member).then_some((Ty::Struct(own), Ty::Struct(member))));
        }
        Some(pairs)
    }

    /// The union whose tag `typed` is.
    pub fn tag_of(&mut self, typed: &Typed<'a>) -> Option<Tag> {
        let Kind::Part(whole, 0) = self.kind(self.unread(typed.clone()).node) else { return None };
        let whole = self.typed_node(whole);
        let Ty::Struct(union) = whole.ty else { return None };
        self.out.types.structs[union].members.first()?;
        Some(Tag { union, path: self.path_of(&whole)? })
    }

    /// Narrows the flows where `tag` is `value` and where it is not.
    pub fn split_by_tag(&self, tag: &Tag, value: f64, equal: &mut Flow, unequal: &mut Flow) {
        let members = &self.out.types.structs[tag.union].members;
        self.spend(members.len(), Cost::Node);
        for (index, (_, own)) in cases(members) {
            if own == value { &mut *unequal } else { &mut *equal }.exclude(&case_path(&tag.path, index), Absence::BOTH);
        }
    }

    /// The values of `tag` that `flow` has not ruled out, each with its member.
    fn possible_cases(&self, tag: &Tag, flow: &Flow) -> Vec<(StructId, f64)> {
        let members = &self.out.types.structs[tag.union].members;
        self.spend(members.len(), Cost::Item);
        let possible = cases(members).filter(|(index, _)| !flow.excluded(&case_path(&tag.path, *index)).is_possible());
        possible.map(|(_, case)| case).collect()
    }

    pub fn possible_members(&self, tag: &Tag, flow: &Flow) -> Vec<StructId> {
        let mut members: Vec<_> = self.possible_cases(tag, flow).into_iter().map(|(member, _)| member).collect();
        members.dedup();
        members
    }

    /// A key that is wanted as the narrower `ty`, if it is a constant or a tag that is known to be one of those.
    pub fn as_narrower_key(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        let (Ty::Key(_), narrow @ Ty::Key(_), false) = (typed.ty, ty.present(), self.converts(typed.ty, ty)) else {
            return typed;
        };
        if let Some(rank) = typed.number().and_then(|rank| self.rank_among(rank, typed.ty, narrow)) {
            return self.literal(narrow, typed.span, Const::Number(rank));
        }
        let possible = self.tag_of(&typed).map(|tag| self.possible_cases(&tag, &self.frame.flow));
        match possible
            .is_some_and(|cases| cases.iter().all(|(_, rank)| self.rank_among(*rank, typed.ty, narrow).is_some()))
        {
            true => self.node(Kind::Convert(typed.node), narrow, typed.span),
            false => typed,
        }
    }

    /// What `typed` may be here, if it is a union.
    pub fn known_members(&mut self, typed: &Typed<'a>) -> Option<Vec<StructId>> {
        let Ty::Struct(union) = typed.ty else { return None };
        let members = &self.out.types.structs[union].members;
        let tag = typed.constant.as_ref().filter(|_| !members.is_empty()).and_then(|value| value.part(0, I32).number());
        let all: Vec<_> = members
            .iter()
            .filter(|member| tag.is_none_or(|tag| member.tags.contains(&tag)))
            .map(|member| member.id)
            .collect();
        match self.kind(typed.node) {
            _ if all.is_empty() => None,
            Kind::Convert(inner)
                if let Ty::Struct(member) = self.typed_node(inner).ty
                    && all.contains(&member) =>
            {
                Some(vec![member])
            }
            _ => Some(
                self.path_of(typed).map_or(all, |path| self.possible_members(&Tag { union, path }, &self.frame.flow)),
            ),
        }
    }

    /// Notes that the `ty` at `path` has been given one of `members`.
    pub fn narrow_to_members(&mut self, path: &Path, ty: Ty<'a>, members: Option<Vec<StructId>>) {
        let (Ty::Struct(union), Some(members)) = (ty.present(), members) else { return };
        for (index, _) in
            cases(&self.out.types.structs[union].members).filter(|(_, (member, _))| !members.contains(member))
        {
            self.frame.flow.exclude(&case_path(path, index), Absence::BOTH);
        }
    }

    /// A union that is wanted as a `ty`, as the one member that it is known to be. Anything else stays.
    pub fn as_member(&mut self, typed: Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        let Some(members) = self.known_members(&typed).filter(|_| !self.converts(typed.ty, ty)) else { return typed };
        let narrow = match (&members[..], ty.present()) {
            ([only], _) => Ty::Struct(*only),
            (_, Ty::Struct(wanted))
                if members.iter().all(|member| self.member_for(*member, wanted) == Some(*member)) =>
            {
                ty.present()
            }
            _ => return typed,
        };
        self.node(Kind::Convert(typed.node), narrow, typed.span)
    }

    /// `object.name`, which every member that `object` may be must have in one type.
    pub fn union_field(&mut self, object: Typed<'a>, id: StructId, name: &Atom, at: Span, span: Span) -> Typed<'a> {
        let (possible, types) = (self.known_members(&object).unwrap_or_default(), &self.out.types);
        let union = &types.structs[id];
        let slot = |member: &UnionMember| member.slots.iter().copied().find(|slot| union.fields[*slot].name == *name);
        let mut slots = union.members.iter().filter(|member| possible.contains(&member.id)).map(slot);
        let anywhere = union.fields.iter().position(|field| field.name == *name);
        let Some(index) = slots.next().unwrap_or(anywhere).filter(|first| slots.all(|other| other == Some(*first)))
        else {
            let (tag, shown) = (union.fields[0].name.clone(), self.show(object.ty));
            if anywhere.is_some() {
                return self.refuse(errors::field_of_some_members(at, name, &tag));
            }
            let names: Vec<_> = union.fields.iter().map(|field| field.name.clone()).collect();
            let near = self.nearest(name, names);
            return self.refuse(errors::no_such_struct_member(at, &shown, name, near));
        };
        let Field { readonly, span: declared, .. } = union.fields[index];
        let typed = self.constant_part(&object, index, span);
        Typed {
            access: if readonly && typed.access == Access::Part { Access::Readonly(declared) } else { typed.access },
            ..typed
        }
    }

    /// The member of `union` that a literal with `entries` builds.
    pub fn member_built_by(&mut self, union: StructId, entries: &[LiteralEntry<'a>], span: Span) -> Ty<'a> {
        let Field { ref name, ty, .. } = self.out.types.structs[union].fields[0];
        let name = name.clone();
        let value = entries.iter().rev().find_map(|entry| match entry {
            LiteralEntry::Value(key, _, expr) if *key == name => {
                Some(self.peek(|checker| checker.value(expr, Hint::Type(ty))))
            }
            LiteralEntry::Shorthand(key) if key.sym == name => {
                Some(self.peek(|checker| checker.name(key, Usage::Read)))
            }
            LiteralEntry::Spread(expr) => {
                let source = self.peek(|checker| checker.value(expr, Hint::None));
                let Ty::Struct(id) = source.ty else { return None };
                self.out.types.structs[id].fields.iter().any(|field| field.name == name).then_some(source)
            }
            _ => None,
        });
        let member = value.and_then(|value| match value.ty {
            Ty::Struct(id) => match self.known_members(&value).as_deref() {
                Some([only]) => self.member_for(*only, union),
                _ => self.member_for(id, union),
            },
            _ => {
                let known = self.tag_of(&value).map(|tag| self.possible_cases(&tag, &self.frame.flow));
                let only = known.and_then(|cases| if let [(_, only)] = cases[..] { Some(only) } else { None });
                let tag = self.rank_among(value.number().or(only)?, value.ty, ty)?;
                self.out.types.structs[union]
                    .members
                    .iter()
                    .find(|member| member.tags.contains(&tag))
                    .map(|member| member.id)
            }
        });
        member.map_or_else(|| self.refuse(errors::literal_without_tag(span, &name, &self.show(ty))).ty, Ty::Struct)
    }
}
