//! What is computed from overrides when a pipeline is made.
//!
//! A formula is lowered as a function. If that turns out to be one expression that naga can evaluate, the
//! expression moves among the module's own.

use super::builder::Expr;
use super::{FunctionLowerer, Lowerer};
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::types::Ty;
use naga::{Expression, Function, FunctionResult, MathFunction as M, Statement};
use rustc_hash::FxHashMap;

/// The functions that naga has no value for, on overrides.
#[rustfmt::skip]
const NOT_EVALUATED: &[M] = &[
    M::Modf, M::Frexp, M::Ldexp, M::Mix, M::SmoothStep, M::Transpose, M::Determinant, M::QuantizeToF16,
    M::Pack4x8snorm, M::Pack4x8unorm, M::Pack2x16snorm, M::Pack2x16unorm, M::Pack2x16float,
    M::Pack4xI8, M::Pack4xU8, M::Pack4xI8Clamp, M::Pack4xU8Clamp, M::Unpack4xI8, M::Unpack4xU8,
    M::Unpack4x8snorm, M::Unpack4x8unorm, M::Unpack2x16snorm, M::Unpack2x16unorm, M::Unpack2x16float,
];

impl Lowerer<'_, '_> {
    /// The module's expression for `formula`.
    pub fn formula(&mut self, formula: InstanceId) -> Expr {
        let instance = &self.checked.instances[formula];
        let ty = self.ty(instance.result.unwrap_or(Ty::Error));
        let mut body = FunctionLowerer::new(self, self.plans.base(formula));
        (body.is_formula, body.code.function.result) = (true, Some(FunctionResult { ty, binding: None }));
        let (function, _) = body.finish();
        let mut statements = function.body.iter().filter(|statement| !matches!(statement, Statement::Emit(_)));
        let moved = match statements.next() {
            Some(Statement::Return { value: Some(value) }) => {
                self.move_out(&function, *value, &mut FxHashMap::default())
            }
            _ => None,
        };
        moved.unwrap_or_else(|| {
            self.report.push(errors::formula_is_too_hard(instance.span));
            self.module.global_expressions.append(Expression::ZeroValue(ty), instance.span.into())
        })
    }

    fn move_out(&mut self, function: &Function, expr: Expr, moved: &mut FxHashMap<Expr, Expr>) -> Option<Expr> {
        use Expression as E;
        if let Some(known) = moved.get(&expr) {
            return Some(*known);
        }
        let mut expression = function.expressions[expr].clone();
        let operands: Vec<&mut Expr> = match &mut expression {
            E::Literal(_) | E::Constant(_) | E::ZeroValue(_) | E::Override(_) => Vec::new(),
            E::Compose { components, .. } => components.iter_mut().collect(),
            E::AccessIndex { base: only, .. }
            | E::Splat { value: only, .. }
            | E::Swizzle { vector: only, .. }
            | E::Unary { expr: only, .. }
            | E::Relational { argument: only, .. }
            | E::As { expr: only, .. } => vec![only],
            E::Access { base: first, index: second } | E::Binary { left: first, right: second, .. } => {
                vec![first, second]
            }
            E::Select { condition, accept, reject } => vec![condition, accept, reject],
            E::Math { fun, arg, arg1, arg2, arg3 } if !NOT_EVALUATED.contains(fun) => {
                [Some(arg), arg1.as_mut(), arg2.as_mut(), arg3.as_mut()].into_iter().flatten().collect()
            }
            _ => return None,
        };
        for operand in operands {
            *operand = crate::stack::with_stack(|| self.move_out(function, *operand, moved))?;
        }
        let handle = self.module.global_expressions.append(expression, function.expressions.get_span(expr));
        moved.insert(expr, handle);
        Some(handle)
    }
}
