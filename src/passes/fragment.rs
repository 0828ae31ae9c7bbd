//! What a fragment entry does that costs its pipeline something.

use super::ir;
use crate::diagnostic::{Code, Report};
use crate::source::Span;
use naga::{Binding, BuiltIn, Expression, Function, Handle, Module, Sampling, ShaderStage, Statement, TypeInner};

/// The first cause of each, in the source.
#[derive(Clone, Copy, Debug, Default)]
pub struct Costs {
    pub discard: Option<Span>,
    pub memory_write: Option<Span>,
}

/// One for each entry point. It must run before `demote`, which moves the discards.
pub fn costs(module: &Module) -> Vec<Costs> {
    if module.entry_points.iter().all(|entry| entry.stage != ShaderStage::Fragment) {
        return vec![Costs::default(); module.entry_points.len()];
    }
    let mut all: Vec<Costs> = Vec::new();
    for function in ir::functions(module) {
        let each = ir::statements(&function.body).map(|(statement, span)| match statement {
            Statement::Call { function, .. } => all[function.index()],
            _ => Costs {
                discard: matches!(statement, Statement::Kill).then(|| span.into()),
                memory_write: ir::writes_memory(module, function, statement).then(|| span.into()),
            },
        });
        all.push(each.fold(Costs::default(), |first, next| Costs {
            discard: first.discard.or(next.discard),
            memory_write: first.memory_write.or(next.memory_write),
        }));
    }
    all.split_off(module.functions.len())
}

impl Costs {
    /// What may put the depth test of `entry` after it, given the places of its outputs.
    pub fn late_depth_test(self, entry: &naga::EntryPoint, output: impl Fn(BuiltIn) -> Option<Span>) -> Option<Span> {
        let depth = match entry.early_depth_test {
            Some(naga::EarlyDepthTest::Force) => return None,
            Some(naga::EarlyDepthTest::Allow { .. }) => None,
            None => output(BuiltIn::FragDepth),
        };
        depth.or(self.memory_write).or(self.discard).or(output(BuiltIn::SampleMask))
    }
}

/// Whether an input with this binding makes the entry run once for each sample.
pub fn is_per_sample(binding: &Binding) -> bool {
    matches!(
        binding,
        Binding::BuiltIn(BuiltIn::SampleIndex) | Binding::Location { sampling: Some(Sampling::Sample), .. }
    )
}

/// Warns of an entry whose only `frag_depth` is the depth that it came with.
pub fn check_depth(module: &Module, report: &mut Report) {
    let is_late = |entry: &&naga::EntryPoint| entry.stage == ShaderStage::Fragment && entry.early_depth_test.is_none();
    for entry in module.entry_points.iter().filter(is_late) {
        let function = &entry.function;
        let depths = depth_values(module, function)
            .filter(|depths| depths.iter().all(|depth| is_own_depth(module, function, depth.value)));
        for depth in depths.into_iter().flatten() {
            report
                .error(
                    Code::UnchangedDepth,
                    function.expressions.get_span(depth.shown_at).into(),
                    "this `frag_depth` is the depth that the fragment already has",
                )
                .help("remove the output: writing it turns off early depth testing")
                .as_warning();
        }
    }
}

/// The member of the struct `ty` that is the built-in value `wanted`.
fn member_index(module: &Module, ty: Handle<naga::Type>, wanted: impl Fn(BuiltIn) -> bool) -> Option<usize> {
    let TypeInner::Struct { members, .. } = &module.types[ty].inner else { return None };
    members.iter().position(|member| matches!(member.binding, Some(Binding::BuiltIn(value)) if wanted(value)))
}

struct Depth {
    value: Handle<Expression>,
    /// The value itself, or the output struct that is built from it.
    shown_at: Handle<Expression>,
}

/// Every value that the entry gives as its depth, if all of them are in sight.
fn depth_values(module: &Module, function: &Function) -> Option<Vec<Depth>> {
    let alone = |value| Depth { value, shown_at: value };
    let result = function.result.as_ref()?;
    let statements = || ir::statements(&function.body).map(|(statement, _)| statement);
    if result.binding == Some(Binding::BuiltIn(BuiltIn::FragDepth)) {
        let returned = |statement: &Statement| match statement {
            Statement::Return { value } => Some(value.map(alone)),
            _ => None,
        };
        return statements().filter_map(returned).collect();
    }
    let member = member_index(module, result.ty, |value| value == BuiltIn::FragDepth)?;
    let is_output = |pointer| match function.expressions[pointer] {
        Expression::LocalVariable(local) => function.local_variables[local].ty == result.ty,
        _ => false,
    };
    let is_depth = |pointer| match function.expressions[pointer] {
        Expression::AccessIndex { base, index } => index as usize == member && is_output(base),
        _ => false,
    };
    let mut values = Vec::new();
    for statement in statements() {
        match *statement {
            Statement::Call { ref arguments, .. } if arguments.iter().any(|argument| is_output(*argument)) => {
                return None;
            }
            Statement::Store { pointer, value } if is_depth(pointer) => values.push(alone(value)),
            _ => {}
        }
    }
    let is_overwritten = !values.is_empty();
    for (handle, expression) in function.expressions.iter() {
        match *expression {
            Expression::Compose { ty, ref components }
                if ty == result.ty
                    && !(is_overwritten && function.expressions[components[member]].needs_pre_emit()) =>
            {
                values.push(Depth { value: components[member], shown_at: handle })
            }
            Expression::CallResult(callee)
                if !is_overwritten
                    && module.functions[callee].result.as_ref().is_some_and(|other| other.ty == result.ty) =>
            {
                return None;
            }
            _ => {}
        }
    }
    Some(values)
}

fn is_own_depth(module: &Module, function: &Function, value: Handle<Expression>) -> bool {
    let is_position = |value| matches!(value, BuiltIn::Position { .. });
    let argument = |expression| {
        if let Expression::FunctionArgument(index) = function.expressions[expression] {
            function.arguments.get(index as usize)
        } else {
            None
        }
    };
    let Expression::AccessIndex { base: position, index: 2 } = function.expressions[value] else { return false };
    match function.expressions[position] {
        Expression::AccessIndex { base, index } => {
            argument(base).and_then(|inputs| member_index(module, inputs.ty, is_position)) == Some(index as usize)
        }
        _ => {
            let binding = argument(position).and_then(|input| input.binding.as_ref());
            matches!(binding, Some(&Binding::BuiltIn(value)) if is_position(value))
        }
    }
}
