//! Module-level values, and constants in any arena.

use super::Lowerer;
use super::types::Layout;

use crate::frontend::constant::Const;
use crate::frontend::ids::GlobalId;
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::{Scalar, Ty};
use naga::{AddressSpace, Expression, Handle, Literal};

pub fn literal(scalar: Scalar, value: f64) -> Literal {
    let value = scalar.fit(value);
    match scalar {
        Scalar::Bool => Literal::Bool(value != 0.),
        Scalar::I32 => Literal::I32(value as i32),
        Scalar::U32 => Literal::U32(value as u32),
        Scalar::I64 => Literal::I64(value as i64),
        Scalar::U64 => Literal::U64(value as u64),
        Scalar::I16 => Literal::I16(value as i16),
        Scalar::U16 => Literal::U16(value as u16),
        Scalar::F64 => Literal::F64(value),
        Scalar::F32 => Literal::F32(value as f32),
        Scalar::F16 => Literal::F16(half::f16::from_f64(value)),
    }
}

/// Adds an expression to some arena.
pub type Append<'f> = &'f mut dyn FnMut(Expression) -> Handle<Expression>;

impl<'a> Lowerer<'_, 'a> {
    pub fn constant(&mut self, value: &Const, ty: Ty<'a>, append: Append) -> Handle<Expression> {
        self.size += 1;
        let expression = match (value, ty) {
            _ if ty.is_handle() => {
                Expression::Literal(Literal::U32(value.as_handle().map_or(0, |(_, index)| index as u32)))
            }
            (Const::Long(value), Ty::Scalar(Scalar::U64)) => Expression::Literal(Literal::U64(**value as u64)),
            (Const::Long(value), _) => Expression::Literal(Literal::I64(**value as i64)),
            (Const::Number(number), Ty::Scalar(Scalar::F64)) => {
                let words = [0, 32].map(|shift| Expression::Literal(Literal::U32((number.to_bits() >> shift) as u32)));
                Expression::Compose { ty: self.ty(ty), components: words.map(&mut *append).into() }
            }
            (Const::Number(number), _) => {
                // The WGSL writer enables a type of 16 bits only if it is among the types.
                if ty.scalar().is_some_and(|scalar| scalar.bits() == 16) {
                    self.ty(ty);
                }
                Expression::Literal(literal(ty.scalar().unwrap_or(Scalar::U32), *number))
            }
            (Const::List(lanes), Ty::Vector(count, scalar))
                if !ty.is_double()
                    && lanes.iter().all(|lane| {
                        *lane == lanes[0] && lane.number().map(f64::to_bits) == lanes[0].number().map(f64::to_bits)
                    }) =>
            {
                self.ty(ty);
                Expression::Splat {
                    size: super::types::vector_size(count),
                    value: self.constant(&lanes[0], Ty::Scalar(scalar), append),
                }
            }
            (Const::List(parts), _) if self.size < crate::limits::EXPRESSIONS => {
                let parts = parts
                    .iter()
                    .enumerate()
                    .map(|(index, part)| self.constant(part, self.checked.types.part(ty, index), append))
                    .collect();
                let lowered = self.lowered(ty, Layout::Natural);
                let components = self
                    .padded(&lowered, parts)
                    .into_iter()
                    .map(|part| part.unwrap_or_else(|padding| append(Expression::ZeroValue(padding))));
                Expression::Compose { ty: lowered.handle, components: components.collect() }
            }
            _ => Expression::ZeroValue(self.ty(ty)),
        };
        append(expression)
    }

    fn global_constant(&mut self, value: &Const, ty: Ty<'a>, span: naga::Span) -> Handle<Expression> {
        let mut arena = std::mem::take(&mut self.module.global_expressions);
        let handle = self.constant(value, ty, &mut |expression| arena.append(expression, span));
        self.module.global_expressions = arena;
        handle
    }

    /// The expression that refers to a global, which is added to the module if it is not there yet.
    pub fn global(&mut self, id: GlobalId) -> Expression {
        if let Some(known) = self.globals.get(&id) {
            return known.clone();
        }
        let global = &self.checked.globals[id];
        let (name, span) = (Some(global.name.clone()), global.span.into());
        let ty = self.lowered(global.ty, self.layout_of(id)).handle;
        let variable = |lowerer: &mut Self, space, binding, init| {
            let variable = naga::GlobalVariable {
                name: name.clone(),
                space,
                binding,
                ty,
                init,
                memory_decorations: global.decorations,
            };
            Expression::GlobalVariable(lowerer.module.global_variables.append(variable, span))
        };
        let expression = match &global.kind {
            GlobalKind::Resource(space, binding) => variable(self, *space, *binding, None),
            GlobalKind::View(view) => self.global(view.memory),
            GlobalKind::Workgroup => variable(self, AddressSpace::WorkGroup, None, None),
            GlobalKind::TaskPayload => variable(self, AddressSpace::TaskPayload, None, None),
            GlobalKind::Private(start) => {
                let init = match global.formula {
                    Some(formula) => self.formula(formula),
                    None => self.global_constant(start, global.ty, span),
                };
                variable(self, AddressSpace::Private, None, Some(init))
            }
            GlobalKind::Constant(value) => {
                let init = self.global_constant(value, global.ty, span);
                Expression::Constant(self.module.constants.append(naga::Constant { name, ty, init }, span))
            }
            GlobalKind::Override(setting) => {
                let computed = global.formula.map(|formula| self.formula(formula));
                let init = computed.or_else(|| Some(self.global_constant(setting.default.as_ref()?, global.ty, span)));
                Expression::Override(
                    self.module.overrides.append(naga::Override { name, id: setting.id, ty, init }, span),
                )
            }
        };
        self.globals.insert(id, expression.clone());
        expression
    }

    pub fn layout_of(&self, id: GlobalId) -> Layout {
        match self.checked.globals[id].kind {
            GlobalKind::Resource(AddressSpace::Uniform, _) => Layout::Uniform,
            _ => Layout::Natural,
        }
    }
}
