//! The expressions at module scope: constants, overrides, and what is computed from them.
//!
//! naga's evaluator does the arithmetic, as it does when wgpu makes a pipeline. So what fails there,
//! such as a division by zero, fails here.

use super::fault::{Outcome, refuse, unsupported};
use super::word::{Word, double_words, scalar_words, to_words, words_in};
use crate::passes::ir;
use crate::reflect::formulas::Formulas as Evaluator;
use naga::{Expression, Handle, Literal, Module, Override, Scalar, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the host has set overrides to.
pub type Settings = FxHashMap<Handle<Override>, Literal>;

pub struct Formulas<'m> {
    module: &'m Module,
    given: &'m Settings,
    evaluator: Evaluator<'m>,
}

fn literal_words(literal: Literal) -> Option<Vec<u32>> {
    let whole = |scalar: Scalar, value: i128| to_words(scalar, value)[..words_in(scalar)].to_vec();
    Some(match literal {
        Literal::F32(value) => vec![value.word()],
        Literal::F64(value) => double_words(value).into(),
        Literal::F16(value) => vec![value.to_f32().word()],
        Literal::Bool(value) => vec![value.word()],
        Literal::I32(value) => vec![value.word()],
        Literal::U32(value) => vec![value],
        Literal::I16(value) => whole(Scalar::I16, value.into()),
        Literal::U16(value) => whole(Scalar::U16, value.into()),
        Literal::I64(value) => whole(Scalar::I64, value.into()),
        Literal::U64(value) => whole(Scalar::U64, value.into()),
        _ => return None,
    })
}

/// The words of an expression that is a value as it stands.
fn plain_words(module: &Module, expression: &Expression) -> Option<Vec<u32>> {
    let of = |handle: Handle<Expression>| plain_words(module, &module.global_expressions[handle]);
    match *expression {
        Expression::Literal(literal) => literal_words(literal),
        Expression::ZeroValue(ty) => Some(vec![0; scalar_words(module, ty)]),
        Expression::Constant(constant) => of(module.constants[constant].init),
        Expression::Compose { ref components, .. } => {
            Some(components.iter().map(|part| of(*part)).collect::<Option<Vec<_>>>()?.concat())
        }
        Expression::Splat { size, value } => Some(of(value)?.repeat(size as usize)),
        _ => None,
    }
}

impl<'m> Formulas<'m> {
    pub fn new(module: &'m Module, given: &'m Settings) -> Self {
        Self { module, given, evaluator: Evaluator::new(module, given.clone()) }
    }

    /// The words of a literal, a zero, a constant or an override.
    pub fn words(&mut self, expression: &Expression, span: Span) -> Outcome<Vec<u32>> {
        let words = match *expression {
            Expression::Override(handle) => match self.evaluator.of_override(handle) {
                Some(literal) => literal_words(literal),
                None => return self.explain(expression, self.module.overrides.get_span(handle)),
            },
            _ => plain_words(self.module, expression),
        };
        words.map_or_else(|| unsupported(span, "such constant"), Ok)
    }

    /// The words of one of the module's own expressions.
    pub fn words_of(&mut self, handle: Handle<Expression>) -> Outcome<Vec<u32>> {
        let expressions = &self.module.global_expressions;
        let words = plain_words(self.module, &expressions[handle]).or_else(|| {
            let (results, result) = self.evaluator.value(handle)?;
            plain_words(results, &results.global_expressions[result])
        });
        words.map_or_else(|| self.explain(&expressions[handle], expressions.get_span(handle)), Ok)
    }

    /// Says why `formula` has no value.
    fn explain<T>(&self, formula: &Expression, span: Span) -> Outcome<T> {
        let (mut open, mut seen) = (vec![formula], FxHashSet::default());
        while let Some(next) = open.pop() {
            let mut visit =
                |operand| open.extend(seen.insert(operand).then(|| &self.module.global_expressions[operand]));
            match *next {
                Expression::Override(handle) if !self.given.contains_key(&handle) => {
                    let Override { name, init, .. } = &self.module.overrides[handle];
                    let Some(init) = init else {
                        let name = name.as_deref().unwrap_or_default();
                        let message = format!("the override `{name}` is used, and has not been set");
                        return refuse(self.module.overrides.get_span(handle), message, "give it with `set_override`");
                    };
                    visit(*init);
                }
                _ => ir::operands(next, visit),
            }
        }
        let message = "this has no value with these overrides, as in a division by zero";
        refuse(span, message.into(), "wgpu would refuse the pipeline; set other values")
    }
}
