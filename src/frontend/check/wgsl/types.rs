//! naga's types as ours, with the same layout.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::resolve::{Item, Space, WgslFile};
use crate::frontend::syntax::At;
use crate::frontend::types::{Field, Length, Predeclared, Scalar, StructKind, Texture, Ty};
use crate::frontend::wgsl::{Definition, Keyword, Wgsl};
use crate::source::Span;
use naga::{ArraySize, Handle, PredeclaredType, TypeInner};

const SCALARS: [Scalar; 9] = [
    Scalar::Bool,
    Scalar::I32,
    Scalar::U32,
    Scalar::F32,
    Scalar::F16,
    Scalar::I64,
    Scalar::U64,
    Scalar::I16,
    Scalar::U16,
];

impl<'a> Checker<'a, '_> {
    /// The type that a `struct` or an `alias` declares.
    pub fn wgsl_named_type(&mut self, item: &'a Item<'a>, file: &'a WgslFile, index: usize) -> Ty<'a> {
        let (wgsl, declaration, names) = (&file.wgsl, &file.wgsl.outline[index], &file.names[index]);
        let Some(&Definition::Type(handle)) = wgsl.definitions.get(&*item.name) else {
            let Some(probe) = self.probe(wgsl, &format!(": {}", item.name)) else {
                return self.refuse_type(errors::wgsl_is_unsupported(item.span, "this alias"));
            };
            let variable = probe.module.global_variables.iter().next();
            return variable.map_or(Ty::Error, |(_, variable)| self.wgsl_type(&probe, variable.ty, item.span));
        };
        let inner = &wgsl.module.types[handle].inner;
        let (TypeInner::Struct { members, span: size }, Keyword::Struct) = (inner, declaration.keyword) else {
            return self.wgsl_inner_type(wgsl, inner, item.span);
        };
        let id = self.open_struct(&item.name, item.span, StructKind::Plain, &[]);
        let ends = members.iter().skip(1).map(|next| next.offset).chain([*size]);
        let types: Vec<_> = members
            .iter()
            .zip(&declaration.parts)
            .map(|(member, span)| self.wgsl_type(wgsl, member.ty, *span))
            .collect();
        let aligns: Vec<_> = types.iter().map(|ty| self.out.types.measure(*ty).align).collect();
        let next_aligns = aligns.iter().skip(1).chain(aligns.iter().max());
        for (index, (end, next_align)) in ends.zip(next_aligns).enumerate() {
            let (member, name, ty) = (&members[index], &names[index], types[index]);
            let (room, measure) = (end - member.offset, self.out.types.measure(ty));
            let is_padded =
                (measure.size + u64::from(member.offset)).next_multiple_of((*next_align).into()) != u64::from(end);
            // A struct at the end of a uniform would otherwise fill 16 bytes.
            let is_last_struct =
                index + 1 == members.len() && matches!(ty, Ty::Struct(_)) && !measure.size.is_multiple_of(16);
            let size = ((is_padded || is_last_struct) && !measure.holds.unsized_array).then_some(room);
            let io = self.wgsl_io(member.binding.as_ref(), true, name.at());
            self.add_field(id, Field { size, io, ..Field::new(name.sym.clone(), name.at(), ty) });
        }
        self.close_struct(id)
    }

    /// A type of `wgsl`, whose file is the current scope. One that we lack is refused at `span`.
    pub fn wgsl_type(&mut self, wgsl: &Wgsl, handle: Handle<naga::Type>, span: Span) -> Ty<'a> {
        let (ty, special) = (&wgsl.module.types[handle], &wgsl.module.special_types);
        let TypeInner::Struct { members, .. } = &ty.inner else { return self.wgsl_inner_type(wgsl, &ty.inner, span) };
        let name = ty.name.as_deref().unwrap_or_default();
        if [special.ray_desc, special.ray_intersection].contains(&Some(handle)) {
            return self.ray_type(name);
        }
        let which = match special.predeclared_types.iter().find(|(_, known)| **known == handle) {
            Some((PredeclaredType::ModfResult { .. }, _)) => Predeclared::Modf,
            Some((PredeclaredType::FrexpResult { .. }, _)) => Predeclared::Frexp,
            Some((PredeclaredType::AtomicCompareExchangeWeakResult(_), _)) => Predeclared::Exchange,
            None => {
                let symbol = self.find_top_level(&name.into(), Space::Type).unwrap_or(Symbol::Failed);
                return self.type_of_symbol(symbol, None, span);
            }
        };
        match self.wgsl_type(wgsl, members[0].ty, span) {
            Ty::Error => Ty::Error,
            first => self.predeclared(which, first),
        }
    }

    /// The same for any type but a struct. A pointer has the type of what it points to.
    pub fn wgsl_inner_type(&mut self, wgsl: &Wgsl, inner: &TypeInner, span: Span) -> Ty<'a> {
        let ours = |scalar: naga::Scalar| SCALARS.into_iter().find(|known| known.naga() == scalar);
        let ty = match *inner {
            TypeInner::Scalar(scalar) | TypeInner::ValuePointer { size: None, scalar, .. } => {
                ours(scalar).map(Ty::Scalar)
            }
            TypeInner::Vector { size, scalar } | TypeInner::ValuePointer { size: Some(size), scalar, .. } => {
                ours(scalar).map(|scalar| Ty::Vector(size as u8, scalar))
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                ours(scalar).map(|scalar| Ty::Matrix(columns as u8, rows as u8, scalar))
            }
            TypeInner::Atomic(scalar) => ours(scalar).map(Ty::Atomic),
            TypeInner::Pointer { base, .. } => Some(self.wgsl_type(wgsl, base, span)),
            TypeInner::Array { base, size, .. } | TypeInner::BindingArray { base, size } => {
                let (element, length) = (self.wgsl_type(wgsl, base, span), self.wgsl_length(wgsl, size, span));
                Some(match self.out.types.array(element, length) {
                    Ty::Array(element, length) if matches!(inner, TypeInner::BindingArray { .. }) => {
                        Ty::BindingArray(element, length)
                    }
                    array => array,
                })
            }
            TypeInner::Image { dim, arrayed, class } => Some(Ty::Texture(Texture { dimension: dim, arrayed, class })),
            TypeInner::Sampler { comparison } => Some(Ty::Sampler { comparison }),
            TypeInner::AccelerationStructure { vertex_return } => Some(Ty::AccelerationStructure { vertex_return }),
            TypeInner::RayQuery { vertex_return } => Some(Ty::RayQuery { vertex_return }),
            TypeInner::Struct { .. } | TypeInner::CooperativeMatrix { .. } | TypeInner::HitObject => {
                return self.refuse_type(errors::wgsl_is_unsupported(span, "a value of this type"));
            }
        };
        ty.unwrap_or_else(|| self.refuse_type(errors::wgsl_is_unsupported(span, "`f64`")))
    }

    fn wgsl_length(&mut self, wgsl: &Wgsl, size: ArraySize, span: Span) -> Length {
        match size {
            ArraySize::Constant(count) => Length::Fixed(count.get()),
            ArraySize::Dynamic => Length::Runtime,
            ArraySize::Pending(handle) => match self.wgsl_override(wgsl, handle, span) {
                Symbol::Global(id) => Length::Override(id),
                _ => Length::Fixed(1),
            },
        }
    }

    /// `None` also if the budget cannot pay for reading the file again.
    pub fn probe(&mut self, wgsl: &Wgsl, tail: &str) -> Option<Wgsl> {
        let can_pay = self.spend((wgsl.span.end - wgsl.span.start) as usize, Cost::Step);
        can_pay.then(|| wgsl.probe(self.request.sources, tail))?
    }
}
