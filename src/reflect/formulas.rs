//! Computes what depends on overrides, with the evaluator that wgpu uses when it makes a pipeline.

use super::Scalar;
use crate::diagnostic::Report;
use crate::frontend::errors;
use crate::passes::ir;
use naga::proc::{ConstantEvaluator, ExpressionKindTracker, Layouter};
use naga::{Expression, Handle, Literal, Module, Override};
use rustc_hash::{FxHashMap, FxHashSet};

/// The values of a module's overrides and of its other expressions, for one setting of the overrides.
pub(crate) struct Formulas<'m> {
    module: &'m Module,
    /// What the host set.
    given: FxHashMap<Handle<Override>, Literal>,
    /// Holds the results. It gets the types when one is first needed.
    results: Module,
    kinds: ExpressionKindTracker,
    known: FxHashMap<Handle<Expression>, Option<Handle<Expression>>>,
}

impl<'m> Formulas<'m> {
    /// The overrides that are not `given` have their defaults.
    pub fn new(module: &'m Module, given: FxHashMap<Handle<Override>, Literal>) -> Self {
        let (results, known) = Default::default();
        Self { module, given, results, kinds: ExpressionKindTracker::new(), known }
    }

    pub fn at_defaults(module: &'m Module) -> Self {
        Self::new(module, FxHashMap::default())
    }

    /// `None` if it needs a required override that was not given, or has no value, as in a division by zero.
    pub fn of_override(&mut self, handle: Handle<Override>) -> Option<Literal> {
        self.given.get(&handle).copied().or_else(|| self.scalar(self.module.overrides[handle].init?))
    }

    /// The value of one of the module's own expressions that is a scalar.
    pub fn scalar(&mut self, expression: Handle<Expression>) -> Option<Literal> {
        if let Expression::Literal(literal) = self.module.global_expressions[expression] {
            return Some(literal);
        }
        let result = self.evaluate(expression)?;
        match self.results.global_expressions[result] {
            Expression::Literal(literal) => Some(literal),
            Expression::ZeroValue(ty) => Scalar::from(self.module.types[ty].inner.scalar()?).literal(0.),
            _ => None,
        }
    }

    /// The value of an expression of any type, and the module that holds it.
    #[cfg(feature = "cpu")]
    pub fn value(&mut self, expression: Handle<Expression>) -> Option<(&Module, Handle<Expression>)> {
        self.evaluate(expression).map(|result| (&self.results, result))
    }

    fn evaluate(&mut self, handle: Handle<Expression>) -> Option<Handle<Expression>> {
        if let Some(known) = self.known.get(&handle) {
            return *known;
        }
        let result = crate::stack::with_stack(|| self.compute(handle));
        self.known.insert(handle, result);
        result
    }

    fn compute(&mut self, handle: Handle<Expression>) -> Option<Handle<Expression>> {
        let expression = match self.module.global_expressions[handle] {
            Expression::Override(source) => Expression::Literal(self.of_override(source)?),
            Expression::Constant(constant) => return self.evaluate(self.module.constants[constant].init),
            ref other => other.clone(),
        };
        let mut is_known = true;
        let expression = ir::with_operands(&expression, |operand| {
            let value = self.evaluate(operand);
            is_known &= value.is_some();
            value.unwrap_or(operand)
        });
        if !is_known {
            return None;
        }
        if self.results.types.is_empty() {
            self.results.types = self.module.types.clone();
        }
        ConstantEvaluator::for_wgsl_module(&mut self.results, &mut self.kinds, &mut Layouter::default(), false)
            .try_eval_and_append(expression, naga::Span::UNDEFINED)
            .ok()
    }
}

/// The names of the overrides that `expression` itself reads, in the order of their declaration.
pub(super) fn overrides_in(module: &Module, expression: Handle<Expression>) -> Vec<String> {
    let (mut open, mut seen, mut found) = (vec![expression], FxHashSet::default(), Vec::new());
    while let Some(next) = open.pop() {
        match module.global_expressions[next] {
            _ if !seen.insert(next) => {}
            Expression::Override(source) => found.push(source),
            ref other => ir::operands(other, |operand| open.push(operand)),
        }
    }
    found.sort();
    found.dedup();
    found.into_iter().flat_map(|source| module.overrides[source].name.clone()).collect()
}

/// A value as a host gives it. `true` is 1.
pub(crate) fn number(literal: Literal) -> f64 {
    match literal {
        Literal::Bool(value) => value.into(),
        Literal::I16(value) => value.into(),
        Literal::U16(value) => value.into(),
        Literal::I32(value) => value.into(),
        Literal::U32(value) => value.into(),
        Literal::I64(value) => value as f64,
        Literal::U64(value) => value as f64,
        Literal::F16(value) => value.into(),
        // Through its shortest text, so that 0.1 stays 0.1.
        Literal::F32(value) => value.to_string().parse().unwrap_or_default(),
        _ => 0.,
    }
}

/// Refuses a formula for which no pipeline could be made unless the host changed some default.
pub(crate) fn check_defaults(module: &Module, report: &mut Report) {
    let mut formulas = Formulas::at_defaults(module);
    for (handle, expression) in module.global_expressions.iter().take_while(|_| !module.overrides.is_empty()) {
        let mut has_operands = None;
        ir::operands(expression, |operand| *has_operands.get_or_insert(true) &= formulas.evaluate(operand).is_some());
        if has_operands == Some(true) && formulas.evaluate(handle).is_none() {
            report.push(errors::formula_fails_at_defaults(module.global_expressions.get_span(handle).into()));
        }
    }
}
