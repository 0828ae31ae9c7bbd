//! The expressions at module scope: constants, overrides, and what is computed from them.
//!
//! naga's evaluator does the arithmetic, as it does when wgpu makes a pipeline. So what fails there,
//! such as a division by zero, fails here.

use super::fault::{Outcome, refuse, unsupported};
use super::word::{Word, scalar_words, to_words, words_in};
use naga::proc::{ConstantEvaluator, ExpressionKindTracker, Layouter};
use naga::{Expression, Handle, Literal, Module, Override, Scalar, Span};
use rustc_hash::FxHashMap;

pub struct Formulas<'m> {
    module: &'m Module,
    /// What the host has set each override to.
    given: &'m [Option<Literal>],
    /// Made when there is something to compute.
    scratch: Option<Scratch>,
}

/// A copy of the module's types, constants and expressions, to which results are added.
struct Scratch {
    module: Module,
    kinds: ExpressionKindTracker,
    layouter: Layouter,
    folded: FxHashMap<Handle<Expression>, Handle<Expression>>,
}

fn literal_words(literal: Literal) -> Option<Vec<u32>> {
    let whole = |scalar: Scalar, value: i128| to_words(scalar, value)[..words_in(scalar)].to_vec();
    Some(match literal {
        Literal::F32(value) => vec![value.word()],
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
    pub fn new(module: &'m Module, given: &'m [Option<Literal>]) -> Self {
        Self { module, given, scratch: None }
    }

    /// The words of `expression`, whose operands are among the module's own.
    pub fn words(&mut self, expression: &Expression, span: Span) -> Outcome<Vec<u32>> {
        let expression = match *expression {
            Expression::Override(handle) => &self.setting(handle)?,
            _ => expression,
        };
        if let Some(words) = plain_words(self.module, expression) {
            return Ok(words);
        }
        let folded = self.fold(expression.clone(), span)?;
        let module = &self.scratch().module;
        plain_words(module, &module.global_expressions[folded]).map_or_else(|| unsupported(span, "such constant"), Ok)
    }

    pub fn words_of(&mut self, handle: Handle<Expression>) -> Outcome<Vec<u32>> {
        let expressions = &self.module.global_expressions;
        self.words(&expressions[handle], expressions.get_span(handle))
    }

    /// The host's value of an override, or else its default.
    fn setting(&self, handle: Handle<Override>) -> Outcome<Expression> {
        let declared = &self.module.overrides[handle];
        match (self.given[handle.index()], declared.init) {
            (Some(literal), _) => Ok(Expression::Literal(literal)),
            (None, Some(init)) => Ok(self.module.global_expressions[init].clone()),
            (None, None) => refuse(
                self.module.overrides.get_span(handle),
                format!(
                    "the override `{}` is used, and has not been set",
                    declared.name.as_deref().unwrap_or_default()
                ),
                "give its value with `set_override`, or on the command line with `--set`",
            ),
        }
    }

    fn scratch(&mut self) -> &mut Scratch {
        let Module { types, constants, overrides, global_expressions, .. } = self.module;
        self.scratch.get_or_insert_with(|| Scratch {
            module: Module {
                types: types.clone(),
                constants: constants.clone(),
                overrides: overrides.clone(),
                global_expressions: global_expressions.clone(),
                ..Module::default()
            },
            kinds: ExpressionKindTracker::from_arena(global_expressions),
            layouter: Layouter::default(),
            folded: FxHashMap::default(),
        })
    }

    fn fold_operand(&mut self, handle: Handle<Expression>) -> Outcome<Handle<Expression>> {
        if let Some(&known) = self.scratch().folded.get(&handle) {
            return Ok(known);
        }
        let expressions = &self.module.global_expressions;
        let folded = crate::stack::with_stack(|| self.fold(expressions[handle].clone(), expressions.get_span(handle)))?;
        self.scratch().folded.insert(handle, folded);
        Ok(folded)
    }

    fn fold(&mut self, mut expression: Expression, span: Span) -> Outcome<Handle<Expression>> {
        use Expression as E;
        let operands = match &mut expression {
            E::Override(handle) => {
                let (handle, declared) = (*handle, &self.module.overrides[*handle]);
                return match declared.init.filter(|_| self.given[handle.index()].is_none()) {
                    Some(init) => self.fold_operand(init),
                    None => self.fold(self.setting(handle)?, span),
                };
            }
            E::Compose { components, .. } => components.iter_mut().collect(),
            E::AccessIndex { base: only, .. }
            | E::Splat { value: only, .. }
            | E::Swizzle { vector: only, .. }
            | E::Unary { expr: only, .. }
            | E::Relational { argument: only, .. }
            | E::As { expr: only, .. }
            | E::Bitcast { expr: only, .. } => vec![only],
            E::Access { base: left, index: right } | E::Binary { left, right, .. } => vec![left, right],
            E::Select { condition, accept, reject } => vec![condition, accept, reject],
            E::Math { arg, arg1, arg2, arg3, .. } => {
                [Some(arg), arg1.as_mut(), arg2.as_mut(), arg3.as_mut()].into_iter().flatten().collect()
            }
            _ => Vec::new(),
        };
        for operand in operands {
            *operand = self.fold_operand(*operand)?;
        }
        let Scratch { module, kinds, layouter, .. } = self.scratch();
        ConstantEvaluator::for_wgsl_module(module, kinds, layouter, false)
            .try_eval_and_append(expression, span)
            .or_else(|error| {
                let message = format!("this has no value with these overrides: {error}");
                refuse(span, message, "wgpu would refuse the pipeline; set other values")
            })
    }
}
