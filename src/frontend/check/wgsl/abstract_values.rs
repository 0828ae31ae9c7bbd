//! Constants of WGSL's abstract types, which naga's module lacks. They mean what the same literals do in TypeScript.

use crate::diagnostic::Code;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::resolve::Item;
use crate::frontend::syntax::NumberLiteral;
use crate::frontend::types::{Length, Scalar, Ty};
use crate::frontend::wgsl::Wgsl;
use crate::source::Span;
use naga::{ArraySize, Handle, TypeInner};

/// How WGSL writes `ty` with each scalar in it an `i64`, which holds every abstract integer.
fn with_wide_integers(module: &naga::Module, ty: Handle<naga::Type>) -> Option<String> {
    match module.types[ty].inner {
        TypeInner::Scalar(_) => Some("i64".into()),
        TypeInner::Vector { size, .. } => Some(format!("vec{}<i64>", size as u8)),
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            Some(format!("array<{}, {count}>", with_wide_integers(module, base)?))
        }
        _ => None,
    }
}

fn only_variable(probe: &Wgsl) -> Option<&naga::GlobalVariable> {
    probe.module.global_variables.iter().next().map(|(_, variable)| variable)
}

impl<'a> Checker<'a, '_> {
    pub fn abstract_constant(&mut self, item: &Item<'a>, wgsl: &Wgsl) -> Symbol<'a> {
        let Some((ty, value)) = self.abstract_value(wgsl, &item.name, item.span) else {
            return self.refuse_variable(errors::wgsl_is_unsupported(item.span, "this constant"));
        };
        let literal = self.as_literal(ty, value, item.span);
        self.constant_global(item.name.to_string(), item.span, literal, None)
    }

    /// The constant `name`, made of `i64` if it is whole and otherwise of `f32`.
    fn abstract_value(&mut self, wgsl: &Wgsl, name: &str, span: Span) -> Option<(Ty<'a>, Const)> {
        // Left to itself, naga makes a large integer a float.
        let guessed = self.probe(wgsl, &format!("= {name}"))?;
        let wide = with_wide_integers(&guessed.module, only_variable(&guessed)?.ty);
        let probe = wide.and_then(|ty| self.probe(wgsl, &format!(": {ty} = {name}"))).unwrap_or(guessed);
        let value = self.wgsl_formula_part(&probe, only_variable(&probe)?.init?, span);
        self.constant_value(value, None, Code::Mismatch).map(|(ty, evaluated)| (ty, evaluated.value))
    }

    /// Numbers are plain, unless they are too long for that. A vector takes the first type that holds it.
    fn as_literal(&mut self, ty: Ty<'a>, value: Const, span: Span) -> Typed<'a> {
        let fits = |ty: Ty, scalar: Scalar| {
            ty.scalar() == Some(Scalar::I64) && value.integers().iter().all(|lane| scalar.range().contains(lane))
        };
        match (ty, value.number()) {
            (Ty::Scalar(scalar), Some(value)) => {
                self.number(NumberLiteral { value, is_integer: scalar.is_integer() }, span)
            }
            (Ty::Array(&element, Length::Fixed(count)), _) => {
                let part = |index| self.as_literal(element, value.part(index, element), span);
                let parts = (0..count as usize).map(part).collect();
                self.list_of(parts, None, false, span)
            }
            (Ty::Vector(..), _)
                if let Some(scalar) = [Scalar::I32, Scalar::U32].into_iter().find(|scalar| fits(ty, *scalar)) =>
            {
                self.literal(ty.with_scalar(scalar), span, value)
            }
            _ => self.literal(ty, span, value),
        }
    }
}
