//! naga types, with padding as real members.
//!
//! naga's WGSL writer prints no offsets or strides, so every type here has WGSL's natural layout.
//! A padding member has no name. An array element that needs padding is wrapped in a struct with
//! no name.

use super::doubles::is_struct_of_doubles;
use super::{Lowerer, StructForm, StructOrigin, keys_of};
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::types::{Absence, BOOL, F64, Length, Predeclared, Scalar, StructKind, Ty, U32};
use crate::limits;
use crate::source::Span;
use naga::{ArraySize, Binding, Handle, PredeclaredType, StructMember, TypeInner, VectorSize};
use rustc_hash::FxHashMap;
use std::num::NonZeroU32;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layout {
    Natural,
    /// Arrays, their elements and inner structs start on 16 bytes.
    Uniform,
    /// Inside a uniform, a struct also fills a multiple of 16 bytes. No padding may follow it sooner.
    InUniform,
}

impl Layout {
    /// The layout of the parts.
    pub fn inner(self) -> Self {
        if self == Self::Natural { self } else { Self::InUniform }
    }

    /// The same inside a `whole`. Each element of a binding array is a buffer of its own.
    pub fn of_parts(self, whole: Ty) -> Self {
        if let Ty::BindingArray(..) = whole { self } else { self.inner() }
    }
}

#[derive(Clone)]
pub struct Lowered {
    pub handle: Handle<naga::Type>,
    size: u32,
    natural_align: u32,
    /// With `@align` inside it counted.
    align: u32,
    /// For a struct, the member that holds each field.
    pub members: Rc<[u32]>,
    pub is_wrapped: bool,
    /// Whether it differs from the type that a value has.
    pub is_uniform_only: bool,
}

#[derive(Default)]
pub struct Cache<'a> {
    known: FxHashMap<(Ty<'a>, Layout), Lowered>,
    /// The bindings that the members of a struct carry, from the first entry that uses it.
    pub bindings: FxHashMap<StructId, Vec<Binding>>,
}

/// A field to lay out.
pub struct Part<'a> {
    pub name: Option<String>,
    pub ty: Ty<'a>,
    pub binding: Option<Binding>,
    align: Option<u32>,
    size: Option<u32>,
}

impl<'a> Part<'a> {
    pub fn new(name: &str, ty: Ty<'a>, binding: Option<Binding>) -> Self {
        let name = name.trim_start_matches('#');
        let name = if name.starts_with(|first: char| first.is_ascii_digit()) {
            format!("item{name}")
        } else {
            name.to_owned()
        };
        // See `handles`.
        let ty = if ty.is_handle() { U32 } else { ty };
        Self { name: Some(name), ty, binding, align: None, size: None }
    }
}

pub fn vector_size(lanes: u8) -> VectorSize {
    [VectorSize::Bi, VectorSize::Tri, VectorSize::Quad][usize::from(lanes) - 2]
}

impl<'a> Lowerer<'_, 'a> {
    pub fn ty(&mut self, ty: Ty<'a>) -> Handle<naga::Type> {
        self.lowered(ty, Layout::Natural).handle
    }

    pub fn lowered(&mut self, ty: Ty<'a>, layout: Layout) -> Lowered {
        // One struct serves every way of being absent.
        let ty = if let Ty::Optional(inner, _) = ty { Ty::Optional(inner, Absence::BOTH) } else { ty };
        if let Some(known) = self.types.known.get(&(ty, layout)) {
            return known.clone();
        }
        let lowered = self.lower_type(ty, layout);
        self.types.known.insert((ty, layout), lowered.clone());
        lowered
    }

    fn lower_type(&mut self, ty: Ty<'a>, layout: Layout) -> Lowered {
        let inner = match ty {
            F64 => {
                let words = TypeInner::Vector { size: VectorSize::Bi, scalar: naga::Scalar::U32 };
                return self.insert(Some("f64".into()), words, 8);
            }
            Ty::Vector(count, Scalar::F64) => {
                return self.doubles(format!("vec{count}f64"), &["x", "y", "z", "w"][..count.into()], F64, layout);
            }
            Ty::Matrix(count, rows, Scalar::F64) => {
                let (names, column) = (&["c0", "c1", "c2", "c3"][..count.into()], Ty::Vector(rows, Scalar::F64));
                return self.doubles(format!("mat{count}f64"), names, column, layout);
            }
            Ty::Scalar(scalar) => TypeInner::Scalar(scalar.naga()),
            Ty::Vector(lanes, scalar) => TypeInner::Vector { size: vector_size(lanes), scalar: scalar.naga() },
            Ty::Matrix(columns, rows, scalar) => {
                TypeInner::Matrix { columns: vector_size(columns), rows: vector_size(rows), scalar: scalar.naga() }
            }
            Ty::Atomic(scalar) => TypeInner::Atomic(scalar.naga()),
            Ty::AccelerationStructure { vertex_return } => TypeInner::AccelerationStructure { vertex_return },
            Ty::RayQuery { vertex_return } => TypeInner::RayQuery { vertex_return },
            Ty::Texture(texture) => {
                if texture.class == naga::ImageClass::External {
                    self.module.generate_external_texture_types();
                }
                TypeInner::Image { dim: texture.dimension, arrayed: texture.arrayed, class: texture.class }
            }
            Ty::Sampler { comparison } => TypeInner::Sampler { comparison },
            Ty::BindingArray(element, length) => {
                TypeInner::BindingArray { base: self.lowered(*element, layout).handle, size: self.array_size(length) }
            }
            Ty::Array(element, length) => return self.array(*element, length, layout),
            Ty::Record(_, element, count) => return self.array(*element, Length::Fixed(count), layout),
            Ty::Struct(id) => return self.declared_struct(id, layout),
            Ty::Optional(inner, _) => {
                let parts = [("value", *inner), ("present", BOOL), ("is_null", BOOL)]
                    .map(|(name, ty)| Part::new(name, ty, None));
                let name = format!("Optional_{}", self.checked.types.identifier(*inner));
                let lowered = self.structure(Some(name), parts.into(), layout);
                let (name, fields, keys) = Default::default();
                let origin = StructOrigin { name, fields, keys, form: StructForm::Optional };
                self.origins.structs.entry(lowered.handle).or_insert(origin);
                return lowered;
            }
            Ty::Key(_) => TypeInner::Scalar(naga::Scalar::U32),
            Ty::Error
            | Ty::Void
            | Ty::Plain(_)
            | Ty::Absent(_)
            | Ty::Function(_)
            | Ty::Signature(_)
            | Ty::Count(_)
            | Ty::Missing(_)
            | Ty::Parameter(_) => {
                self.impossible(Span::default(), "a value has a type that no GPU value can");
                TypeInner::Scalar(naga::Scalar::U32)
            }
        };
        let align = match inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => scalar.width,
            TypeInner::Vector { size, scalar } | TypeInner::Matrix { rows: size, scalar, .. } => {
                (size as u8).next_power_of_two() * scalar.width
            }
            _ => 1,
        };
        self.insert(None, inner, align.into())
    }

    /// The struct that holds a vector or a matrix of `f64`.
    fn doubles(&mut self, name: String, members: &[&str], part: Ty<'a>, layout: Layout) -> Lowered {
        let lowered =
            self.structure(Some(name), members.iter().map(|name| Part::new(name, part, None)).collect(), layout);
        let (name, fields, keys) = Default::default();
        let origin = StructOrigin { name, fields, keys, form: StructForm::Doubles };
        self.origins.structs.entry(lowered.handle).or_insert(origin);
        lowered
    }

    /// naga's `Layouter` could find `align`, but it passes over all earlier types for each new one.
    fn insert(&mut self, name: Option<String>, inner: TypeInner, align: u32) -> Lowered {
        let size = inner.size(self.module.to_ctx());
        let handle = self.module.types.insert(naga::Type { name, inner }, naga::Span::UNDEFINED);
        Lowered {
            handle,
            size,
            natural_align: align,
            align,
            members: [0, 1].into(),
            is_wrapped: false,
            is_uniform_only: false,
        }
    }

    fn array_size(&mut self, length: Length) -> ArraySize {
        match length {
            // A rest parameter may be empty, and no GPU array can.
            Length::Fixed(count) => ArraySize::Constant(NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN)),
            Length::Override(id) => match self.global(id) {
                naga::Expression::Override(handle) => ArraySize::Pending(handle),
                _ => ArraySize::Dynamic,
            },
            _ => ArraySize::Dynamic,
        }
    }

    fn array(&mut self, element: Ty<'a>, length: Length, layout: Layout) -> Lowered {
        let mut base = self.lowered(element, layout.inner());
        let is_wrapped =
            layout != Layout::Natural && !base.size.next_multiple_of(base.natural_align).is_multiple_of(16);
        let (align, is_uniform_only) = (base.align, is_wrapped || base.is_uniform_only);
        if is_wrapped {
            base = self.structure(None, vec![Part::new("value", element, None)], Layout::InUniform);
        }
        let (size, stride) = (self.array_size(length), base.size.next_multiple_of(base.natural_align));
        Lowered {
            align,
            is_wrapped,
            is_uniform_only,
            ..self.insert(None, TypeInner::Array { base: base.handle, size, stride }, base.natural_align)
        }
    }

    fn declared_struct(&mut self, id: StructId, layout: Layout) -> Lowered {
        let declared = &self.checked.types.structs[id];
        let bindings = self.types.bindings.get(&id);
        let part = |(index, field): (usize, &crate::frontend::types::Field<'a>)| Part {
            align: field.align,
            size: field.size,
            ..Part::new(&field.name, field.ty, bindings.map(|bindings| bindings[index].clone()))
        };
        let mut parts: Vec<_> = declared.fields.iter().enumerate().map(part).collect();
        if parts.is_empty() {
            parts.push(Part { name: None, ..Part::new("", U32, None) });
        }
        let mut name = declared.emitted.clone();
        // naga would make one type of this and the optional that it looks like.
        if name.starts_with("Optional_") && declared.fields.iter().any(|field| field.name == "is_null") {
            name.push('_');
        }
        let lowered = self.structure(Some(name), parts, layout);
        if let TypeInner::Struct { members, .. } = &self.module.types[lowered.handle].inner
            && members.len() > limits::LIST_ELEMENTS
        {
            self.report.push(errors::too_much_padding(declared.span));
        }
        self.is_too_large(declared.span);
        self.note_origin(lowered.handle, id);
        lowered
    }

    pub fn note_origin(&mut self, handle: Handle<naga::Type>, id: StructId) {
        let declared = &self.checked.types.structs[id];
        let form = if declared.kind == StructKind::Tuple { StructForm::Tuple } else { StructForm::Declared };
        let fields = declared.fields.iter().map(|field| field.span).collect();
        let keys = || declared.fields.iter().map(|field| keys_of(field.ty));
        let keys = if keys().any(|keys| keys.is_some()) { keys().collect() } else { Vec::new() };
        self.origins.structs.entry(handle).or_insert(StructOrigin { name: declared.span, fields, form, keys });
    }

    /// naga's own type for the result `ty` of a builtin. WGSL cannot write its name, so no
    /// variable or parameter has it.
    pub fn predeclared(&mut self, ty: Ty<'a>) -> Option<Handle<naga::Type>> {
        let Ty::Struct(id) = ty else { return None };
        let declared = &self.checked.types.structs[id];
        let (StructKind::Predeclared(which), Some((lanes, scalar))) =
            (declared.kind, declared.arguments.first()?.lanes())
        else {
            return None;
        };
        let (size, scalar) = ((lanes > 1).then(|| vector_size(lanes)), scalar.naga());
        Some(self.module.generate_predeclared_type(match which {
            Predeclared::Modf => PredeclaredType::ModfResult { size, scalar },
            Predeclared::Frexp => PredeclaredType::FrexpResult { size, scalar },
            Predeclared::Exchange => PredeclaredType::AtomicCompareExchangeWeakResult(scalar),
        }))
    }

    pub fn structure(&mut self, name: Option<String>, parts: Vec<Part<'a>>, layout: Layout) -> Lowered {
        // As in WGSL, nothing need follow the last field of a uniform if that says how large it is.
        let ends_exactly = |index: usize| index + 1 == parts.len() && parts[index].size.is_some();
        let layout_of = |index| if ends_exactly(index) { layout } else { layout.inner() };
        let lowered: Vec<_> =
            parts.iter().enumerate().map(|(index, part)| self.lowered(part.ty, layout_of(index))).collect();
        let natural_align = lowered.iter().map(|part| part.natural_align).max().unwrap_or(1);
        let align =
            parts.iter().zip(&lowered).map(|(part, lowered)| part.align.unwrap_or(lowered.align)).max().unwrap_or(1);
        let ends_open = parts.last().is_some_and(|last| matches!(last.ty, Ty::Array(_, Length::Runtime)));
        let (mut members, mut indices) = (Vec::new(), Vec::new());
        // Where the members end, where the next field may start, and where it would in a value.
        let (mut end, mut reserved, mut natural) = (0, 0u32, 0u32);
        let mut is_uniform_only = lowered.iter().any(|part| part.is_uniform_only);
        for (part, lowered) in parts.into_iter().zip(lowered) {
            let (own_align, size) = (part.align.unwrap_or(lowered.align), part.size.unwrap_or(0).max(lowered.size));
            let step = if layout != Layout::Natural && (part.ty.is_object() || is_struct_of_doubles(part.ty)) {
                16
            } else {
                1
            };
            let offset = reserved.next_multiple_of(own_align.max(step));
            is_uniform_only |= offset != natural.next_multiple_of(own_align);
            self.pad(&mut members, end..offset, lowered.natural_align, natural_align);
            indices.push(members.len() as u32);
            members.push(StructMember { name: part.name, ty: lowered.handle, binding: part.binding, offset });
            (end, reserved, natural) =
                (offset + lowered.size, offset + size.max(lowered.size.next_multiple_of(step)), offset + size);
        }
        let mut span = natural.next_multiple_of(if ends_open { natural_align } else { align });
        if layout == Layout::InUniform && !span.is_multiple_of(16) {
            (span, is_uniform_only) = (span.next_multiple_of(16), true);
        }
        self.pad(&mut members, end..span, natural_align, natural_align);
        Lowered {
            align,
            members: indices.into(),
            is_uniform_only,
            ..self.insert(name, TypeInner::Struct { members, span }, natural_align)
        }
    }

    /// Fills `gap`, unless what follows it, aligned to `next`, skips it anyway.
    fn pad(&mut self, members: &mut Vec<StructMember>, gap: std::ops::Range<u32>, next: u32, widest: u32) {
        let mut offset = gap.start;
        while offset.next_multiple_of(next) < gap.end && self.size <= limits::EXPRESSIONS {
            self.size += 1;
            let is_word = widest != 2 && offset.next_multiple_of(4) + 4 <= gap.end;
            // Only a type of 16 bits leaves half a word, and the other one may need a feature that the device lacks.
            let has_halves = || self.types.known.keys().any(|(ty, _)| ty.scalar() == Some(Scalar::F16));
            let (filler, width) =
                if is_word { (U32, 4) } else { (Ty::Scalar(if has_halves() { Scalar::F16 } else { Scalar::U16 }), 2) };
            members.push(StructMember {
                name: None,
                ty: self.ty(filler),
                binding: None,
                offset: offset.next_multiple_of(width),
            });
            offset = offset.next_multiple_of(width) + width;
        }
    }

    /// The components that build `lowered` from `fields`, with the type of each padding member.
    pub fn padded<T>(&self, lowered: &Lowered, fields: Vec<T>) -> Vec<Result<T, Handle<naga::Type>>> {
        let TypeInner::Struct { members, .. } = &self.module.types[lowered.handle].inner else {
            return fields.into_iter().map(Ok).collect();
        };
        let mut fields = fields.into_iter();
        members.iter().map(|member| member.name.as_ref().and_then(|_| fields.next()).ok_or(member.ty)).collect()
    }
}
