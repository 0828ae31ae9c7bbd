//! Structs, and what a type holds and measures.

use super::{Length, Site, Ty, Types};
use crate::budget::Cost;
use crate::frontend::ids::{ClassId, ScopeId, StructId};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::Accessibility;

pub struct Struct<'a> {
    /// As the author wrote it, without type arguments.
    pub name: String,
    /// The name in the module: `Grid_Cell`, `Box_f32`.
    pub emitted: String,
    pub span: Span,
    pub kind: StructKind,
    /// Whether it is a tuple or an object type written in place, which is known by its fields alone.
    pub is_anonymous: bool,
    /// The object literal that made it, if no one declared it.
    pub literal: Option<Site>,
    /// For a discriminated union, whose first field is its tag: what it may be.
    pub members: Vec<UnionMember>,
    pub arguments: Vec<Ty<'a>>,
    /// What it extends.
    pub bases: Vec<StructId>,
    pub fields: Vec<Field<'a>>,
    /// The fields that this variant lacks, each with how many of the others stand before it.
    pub missing: Vec<(usize, Field<'a>)>,
    /// `None` while its fields are being resolved.
    pub measure: Option<Measure>,
}

impl<'a> Struct<'a> {
    /// One with no fields yet.
    pub fn new(name: String, span: Span, kind: StructKind) -> Self {
        let (members, arguments, bases, fields, missing) = Default::default();
        let emitted = name.clone();
        Self {
            name,
            emitted,
            span,
            kind,
            is_anonymous: false,
            literal: None,
            members,
            arguments,
            bases,
            fields,
            missing,
            measure: None,
        }
    }

    /// Its fields in order, with those that this variant lacks.
    pub fn declared_fields(&self) -> Vec<Field<'a>> {
        let mut all = self.fields.clone();
        self.missing.iter().rev().for_each(|(position, field)| all.insert(*position, field.clone()));
        all
    }
}

#[derive(Clone)]
pub struct UnionMember {
    pub id: StructId,
    /// The values of the union's tag that mean this member.
    pub tags: Vec<f64>,
    /// For each of its fields, the field of the union that holds it.
    pub slots: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StructKind {
    /// A class, and the scope that binds its type arguments.
    Class(ClassId, ScopeId),
    /// An interface or an object type.
    Plain,
    Tuple,
    /// The result of `modf`, `frexp` or `atomicCompareExchangeWeak`.
    Predeclared(Predeclared),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predeclared {
    Modf,
    Frexp,
    Exchange,
}

#[derive(Clone)]
pub struct Field<'a> {
    /// With its `#`, if it has one.
    pub name: Atom,
    /// Its first declaration.
    pub span: Span,
    /// The same in every struct that may hold this field of one object. A complete struct has set it.
    pub identity: u32,
    pub ty: Ty<'a>,
    /// The values that it may have, if its type lists whole numbers or truths.
    pub values: Vec<f64>,
    pub readonly: bool,
    /// Whether an object literal may leave it out.
    pub omissible: bool,
    pub visibility: Accessibility,
    pub owner: Option<ClassId>,
    pub align: Option<u32>,
    pub size: Option<u32>,
    pub io: Io,
}

impl<'a> Field<'a> {
    pub fn new(name: Atom, span: Span, ty: Ty<'a>) -> Self {
        let (visibility, io) = (Accessibility::Public, Io::default());
        Self {
            name,
            span,
            identity: 0,
            ty,
            values: Vec::new(),
            readonly: false,
            omissible: false,
            visibility,
            owner: None,
            align: None,
            size: None,
            io,
        }
    }

    /// Whether it stands for the unknown fields of a base whose mistake has been reported.
    pub fn marks_a_mistake(&self) -> bool {
        self.name.is_empty() && self.ty.is_error()
    }

    pub fn is_public(&self) -> bool {
        self.visibility == Accessibility::Public
    }
}

/// The stage attributes written on a field, a parameter or a result.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Io {
    pub builtin: Option<naga::BuiltIn>,
    pub location: Option<u32>,
    pub interpolation: Option<(naga::Interpolation, Option<naga::Sampling>)>,
    pub blend_source: Option<u32>,
    pub invariant: bool,
    pub per_primitive: bool,
    /// Whether a mistake in them has been reported.
    pub refused: bool,
}

/// A type's size in storage, and what it holds at any depth.
#[derive(Clone, Copy, Default)]
pub struct Measure {
    pub size: u64,
    pub align: u32,
    pub depth: usize,
    pub holds: Holds,
}

#[derive(Clone, Copy, Default)]
pub struct Holds {
    pub bool: bool,
    pub atomic: bool,
    pub float_atomic: bool,
    pub handle: bool,
    pub array: bool,
    pub optional: bool,
    pub union: bool,
    /// A plain number whose holder has yet to be chosen, or erased.
    pub plain: bool,
    pub instance: bool,
    pub error: bool,
    /// An array whose length is not known when compiling.
    pub unsized_array: bool,
    /// One that is not the last field of the outermost struct.
    pub misplaced_array: bool,
}

impl Holds {
    fn or(self, other: Self) -> Self {
        Self {
            bool: self.bool || other.bool,
            atomic: self.atomic || other.atomic,
            float_atomic: self.float_atomic || other.float_atomic,
            handle: self.handle || other.handle,
            array: self.array || other.array,
            optional: self.optional || other.optional,
            union: self.union || other.union,
            plain: self.plain || other.plain,
            instance: self.instance || other.instance,
            error: self.error || other.error,
            unsized_array: self.unsized_array || other.unsized_array,
            misplaced_array: self.misplaced_array || other.misplaced_array,
        }
    }

    /// Whether the type lives only in memory, and can never be loaded whole.
    pub fn pins_to_memory(self) -> bool {
        self.atomic || self.unsized_array
    }
}

impl Measure {
    fn leaf(size: u32, align: u32) -> Self {
        Self { size: size.into(), align, ..Self::default() }
    }

    pub fn stride(self) -> u64 {
        self.size.next_multiple_of(self.align.into())
    }
}

impl<'a> Types<'a> {
    pub fn measure(&self, ty: Ty<'a>) -> Measure {
        match ty {
            Ty::Scalar(scalar) | Ty::Vector(_, scalar) => {
                let lanes = u32::from(ty.lanes().map_or(1, |(lanes, _)| lanes));
                let width = scalar.bits() / 8;
                let holds = Holds { bool: scalar == super::Scalar::Bool, ..Holds::default() };
                let align = if ty.is_double() { width } else { lanes.next_power_of_two() * width };
                Measure { holds, ..Measure::leaf(lanes * width, align) }
            }
            Ty::Matrix(columns, rows, scalar) => {
                let Measure { size, align, .. } = self.measure(Ty::Vector(rows, scalar));
                Measure::leaf(u32::from(columns) * (size as u32).next_multiple_of(align), align)
            }
            Ty::Atomic(scalar) => {
                let holds = Holds { atomic: true, float_atomic: scalar.is_float(), ..Holds::default() };
                Measure { holds, ..self.measure(Ty::Scalar(scalar)) }
            }
            Ty::Array(element, length) => self.measure_array(*element, length),
            // Its buffers are not one piece of memory, so it is never loaded whole.
            Ty::BindingArray(element @ Ty::Struct(_), _) => {
                let each = self.measure(*element);
                Measure { holds: Holds { unsized_array: true, ..each.holds }, ..each }
            }
            Ty::Record(_, element, count) => self.measure_array(*element, Length::Fixed(count)),
            Ty::Struct(id) => self.structs[id].measure.unwrap_or(Measure::leaf(4, 4)),
            Ty::Optional(inner, _) => {
                let inner = self.measure(*inner);
                let (size, align) = (inner.stride() + 8, inner.align.max(4));
                Measure { size, align, depth: inner.depth + 1, holds: Holds { optional: true, ..inner.holds } }
            }
            _ => {
                let holds =
                    Holds { handle: ty.is_handle(), error: ty.is_error(), plain: ty.is_plain(), ..Holds::default() };
                Measure { holds, ..Measure::leaf(4, 4) }
            }
        }
    }

    fn measure_array(&self, element: Ty<'a>, length: Length) -> Measure {
        let element = self.measure(element);
        let count = if let Length::Fixed(count) = length { Some(u64::from(count)) } else { None };
        let (unsized_array, misplaced_array) = (count.is_none(), element.holds.unsized_array);
        Measure {
            size: element.stride().saturating_mul(count.unwrap_or(1)).min(1 << 48),
            align: element.align,
            depth: element.depth + 1,
            holds: element.holds.or(Holds { array: true, unsized_array, misplaced_array, ..Holds::default() }),
        }
    }

    /// Measures a struct whose fields are all known.
    pub fn complete(&mut self, id: StructId) {
        for field in &mut self.structs[id].fields {
            // Two classes may each have a `#` field of one name.
            let declared = if field.name.starts_with('#') { field.span } else { Span::default() };
            field.identity = self.field_names.insert_full((field.name.clone(), declared)).0 as u32;
        }
        let Struct { fields, kind, members, .. } = &self.structs[id];
        let mut whole = if fields.is_empty() { Measure::leaf(4, 4) } else { Measure::leaf(0, 1) };
        whole.holds.union = !members.is_empty();
        whole.holds.instance = matches!(kind, StructKind::Class(..));
        for (index, field) in fields.iter().enumerate() {
            let part = self.measure(field.ty);
            let align = field.align.unwrap_or(part.align);
            let is_tail = index + 1 == fields.len() && matches!(field.ty, Ty::Array(_, Length::Runtime));
            whole.size = whole.size.next_multiple_of(align.into()) + field.size.map_or(part.size, u64::from);
            whole.align = whole.align.max(align);
            whole.depth = whole.depth.max(part.depth + 1);
            whole.holds = whole.holds.or(part.holds);
            whole.holds.misplaced_array |= part.holds.unsized_array && !is_tail;
        }
        whole.size = whole.stride().min(1 << 48);
        self.structs[id].measure = Some(whole);
    }

    /// For each field of `to`, the field of `from` that gives it when one is converted to the other.
    pub fn field_sources(&self, from: StructId, to: StructId) -> Vec<Option<usize>> {
        let (given, wanted) = (&self.structs[from], &self.structs[to]);
        self.budget.spend(wanted.fields.len() * (1 + given.fields.len() / 16), Cost::Item);
        if given.members.is_empty() && wanted.members.is_empty() {
            let source = |field: &Field| given.fields.iter().position(|own| own.identity == field.identity);
            return wanted.fields.iter().map(source).collect();
        }
        let mut sources = vec![None; wanted.fields.len()];
        for (own, own_slots) in self.alternatives(from) {
            let Some((member, slots)) = self.alternative_like(own, to) else { continue };
            for (slot, source) in slots.into_iter().zip(self.field_sources(own, member)) {
                sources[slot] = sources[slot].or(source.map(|source| own_slots[source]));
            }
        }
        sources
    }

    /// The alternative of `to` that is `own`, or else the member that has all its tags.
    pub fn alternative_like(&self, own: StructId, to: StructId) -> Option<(StructId, Vec<usize>)> {
        let (alternatives, union) = (self.alternatives(to), &self.structs[to]);
        let tag_of = |id: StructId| self.structs[id].fields.iter().find(|field| field.name == union.fields[0].name);
        let has_its_tags = |(member, _): &&(StructId, Vec<usize>)| match tag_of(own).zip(tag_of(*member)) {
            Some((Field { ty: Ty::Key(few), .. }, Field { ty: Ty::Key(many), .. })) => {
                few.iter().all(|key| many.contains(key))
            }
            Some((few, many)) => !few.values.is_empty() && few.values.iter().all(|value| many.values.contains(value)),
            None => false,
        };
        let same = alternatives.iter().find(|(member, _)| *member == own);
        same.or_else(|| alternatives.iter().filter(|_| !union.members.is_empty()).find(has_its_tags)).cloned()
    }

    /// The structs that a value of `id` may be, each with where `id` keeps its fields.
    pub fn alternatives(&self, id: StructId) -> Vec<(StructId, Vec<usize>)> {
        match &self.structs[id] {
            Struct { members, fields, .. } if members.is_empty() => vec![(id, (0..fields.len()).collect())],
            Struct { members, .. } => members.iter().map(|member| (member.id, member.slots.clone())).collect(),
        }
    }

    /// `id`, then the first base of each in turn.
    pub fn lineage(&self, id: StructId) -> impl Iterator<Item = StructId> {
        std::iter::successors(Some(id), |&id| self.structs[id].bases.first().copied())
    }

    pub fn extends(&self, derived: StructId, base: StructId) -> bool {
        let mut seen = indexmap::IndexSet::from([derived]);
        let mut next = 0;
        while let Some(&id) = seen.get_index(next) {
            seen.extend(&self.structs[id].bases);
            next += 1;
        }
        self.budget.spend(seen.len(), Cost::Item);
        derived != base && seen.contains(&base)
    }
}
