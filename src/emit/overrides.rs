//! Puts each override's value in its place. naga's own pass would also drop a library's functions.

use super::Options;
use crate::passes::ir;
use crate::{Code, Error, Shader};
use naga::proc::{ConstantEvaluator, ExpressionKindTracker, Layouter};
use naga::{Arena, ArraySize, Expression, Handle, Literal, Module, Override, Span, TypeInner};
use std::num::NonZeroU32;

/// A constant among the module's own expressions. Having none is an error only where one is needed.
type Value = Result<Handle<Expression>, Lack>;

#[derive(Clone)]
enum Lack {
    Required(Handle<Override>),
    Failed(Span, String),
}

struct Values {
    of_expressions: Vec<Value>,
    /// For the overrides with no default.
    given: Vec<Value>,
}

impl Values {
    fn of_override(&self, overrides: &Arena<Override>, handle: Handle<Override>) -> Value {
        overrides[handle].init.map_or(&self.given[handle.index()], |init| &self.of_expressions[init.index()]).clone()
    }
}

impl Shader {
    pub(crate) fn fix_overrides(&self, module: &mut Module, options: &Options) -> Result<(), Error> {
        if module.overrides.is_empty() {
            return Ok(());
        }
        let overrides = std::mem::take(&mut module.overrides);
        let values = evaluate(module, &overrides, |name| self.given(options, name));
        let known = |value: Value| value.map_err(|lack| self.refuse_lack(lack, &overrides));
        let of_expression = |expr: Handle<Expression>| known(values.of_expressions[expr.index()].clone());
        let Module { entry_points, global_variables, global_expressions, functions, constants, types, .. } = module;
        let count = |value: Handle<Expression>, source: Expression, span: Span| {
            let mut value = &global_expressions[value];
            while let Expression::Constant(constant) = *value {
                value = &global_expressions[constants[constant].init];
            }
            let count = match *value {
                Expression::Literal(Literal::U32(count)) => count,
                Expression::Literal(Literal::I32(count)) => count.try_into().unwrap_or(0),
                _ => 0,
            };
            NonZeroU32::new(count).ok_or_else(|| match source {
                Expression::Override(handle) => self.refuse_size(&overrides[handle], overrides.get_span(handle)),
                _ => {
                    self.refuse(Code::BadSetting, span.into(), "this size must be at least 1".to_owned(), OTHER_VALUES)
                }
            })
        };
        for entry in entry_points.iter_mut() {
            let sides = entry.workgroup_size.iter_mut().zip(entry.workgroup_size_overrides.take().unwrap_or_default());
            let maxima = entry.mesh_info.iter_mut().flat_map(|mesh| {
                [
                    (&mut mesh.max_vertices, mesh.max_vertices_override.take()),
                    (&mut mesh.max_primitives, mesh.max_primitives_override.take()),
                ]
            });
            for (size, given) in sides.chain(maxima) {
                let Some(given) = given else { continue };
                let (source, span) = (global_expressions[given].clone(), global_expressions.get_span(given));
                *size = count(of_expression(given)?, source, span)?.get();
            }
        }
        for (handle, mut ty) in types.iter().map(|(handle, ty)| (handle, ty.clone())).collect::<Vec<_>>() {
            if let TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } = &mut ty.inner
                && let ArraySize::Pending(length) = *size
            {
                let value = known(values.of_override(&overrides, length))?;
                *size = ArraySize::Constant(count(value, Expression::Override(length), Span::UNDEFINED)?);
                // The name keeps it apart from an equal array, since the arena holds each type once.
                types.replace(handle, naga::Type { name: Some(format!("sized_array{}", handle.index())), ..ty });
            }
        }
        for init in global_variables.iter_mut().flat_map(|(_, global)| &mut global.init) {
            *init = of_expression(*init)?;
        }
        let entries = entry_points.iter_mut().map(|entry| &mut entry.function);
        for function in functions.iter_mut().map(|(_, function)| function).chain(entries) {
            for (_, expression) in function.expressions.iter_mut() {
                if let Expression::Override(handle) = *expression {
                    *expression = global_expressions[known(values.of_override(&overrides, handle))?].clone();
                }
            }
        }
        // Nothing reads the formulas any more, but they must stay valid.
        for ((handle, expression), value) in global_expressions.iter_mut().zip(&values.of_expressions) {
            if !matches!(value, Ok(value) if *value == handle) {
                *expression = Expression::Literal(Literal::U32(0));
            }
        }
        Ok(())
    }

    fn refuse_lack(&self, lack: Lack, overrides: &Arena<Override>) -> Error {
        match lack {
            Lack::Required(handle) => {
                let name = overrides[handle].name.as_deref().unwrap_or_default();
                let message = format!("the override `{name}` has no default, and was given no value");
                let help = "give it one; only WGSL keeps overrides open";
                self.refuse(Code::BadSetting, overrides.get_span(handle).into(), message, help)
            }
            Lack::Failed(span, reason) => {
                let message = format!("this has no value with these overrides: {reason}");
                self.refuse(Code::BadSetting, span.into(), message, OTHER_VALUES)
            }
        }
    }
}

const OTHER_VALUES: &str = "give the overrides that it reads other values";

/// Adds the value of each formula to the module's expressions, as wgpu would compute it.
fn evaluate(module: &mut Module, overrides: &Arena<Override>, given: impl Fn(&str) -> Option<Literal>) -> Values {
    let handles: Vec<_> = module.global_expressions.iter().map(|(handle, _)| handle).collect();
    let given = overrides.iter().map(|(handle, each)| {
        let literal = each.name.as_deref().filter(|_| each.init.is_none()).and_then(&given);
        let literal = literal.ok_or(Lack::Required(handle))?;
        Ok(module.global_expressions.append(Expression::Literal(literal), Span::UNDEFINED))
    });
    let mut values = Values { given: given.collect(), of_expressions: Vec::with_capacity(handles.len()) };
    let (mut kinds, mut layouter) =
        (ExpressionKindTracker::from_arena(&module.global_expressions), Layouter::default());
    for handle in handles {
        let span = module.global_expressions.get_span(handle);
        let value = match module.global_expressions[handle] {
            _ if kinds.is_const(handle) => Ok(handle),
            Expression::Override(each) => values.of_override(overrides, each),
            ref formula => {
                let mut lack = None;
                let folded = ir::with_operands(formula, |operand| {
                    values.of_expressions[operand.index()].clone().unwrap_or_else(|found| {
                        lack.get_or_insert(found);
                        operand
                    })
                });
                let mut evaluator = ConstantEvaluator::for_wgsl_module(module, &mut kinds, &mut layouter, false);
                match lack {
                    Some(lack) => Err(lack),
                    None => {
                        evaluator.try_eval_and_append(folded, span).map_err(|why| Lack::Failed(span, why.to_string()))
                    }
                }
            }
        };
        values.of_expressions.push(value);
    }
    values
}
