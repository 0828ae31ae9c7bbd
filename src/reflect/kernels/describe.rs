//! Gives the plan of a kernel the offsets that its buffers have in the finished module.

use super::{
    ArrayParameter, Condition, Derived, Dispatch, Formula, Kernel, Parameter, ParameterKind, Requirement, Scratch,
    Step, Stored,
};
use crate::frontend::kernels::{self, Arithmetic, Invocations, KernelPlan, Leaf, Operation, Size, Term};
use crate::frontend::lower::KernelSignature;
use crate::reflect::describe::Describer;
use naga::{Handle, Module, TypeInner};

/// A part of a buffer.
struct Located {
    name: String,
    offset: u32,
    ty: Handle<naga::Type>,
}

fn locate(module: &Module, ty: Handle<naga::Type>, path: &[u32]) -> Located {
    let (mut found, mut inner) = (Located { name: String::new(), offset: 0, ty }, module.types[ty].inner.clone());
    for &index in path {
        let (suffix, offset) = match inner {
            TypeInner::Struct { ref members, .. } => {
                let Some(member) = members.iter().filter(|member| member.name.is_some()).nth(index as usize) else {
                    break;
                };
                let step = (format!(".{}", member.name.as_deref().unwrap_or_default()), member.offset);
                found.ty = member.ty;
                inner = module.types[found.ty].inner.clone();
                step
            }
            TypeInner::Array { base, stride, .. } => {
                found.ty = match &module.types[base] {
                    // It only pads the element.
                    naga::Type { name: None, inner: TypeInner::Struct { members, .. } } => members[0].ty,
                    _ => base,
                };
                inner = module.types[found.ty].inner.clone();
                (format!("[{index}]"), index * stride)
            }
            TypeInner::Matrix { rows, scalar, .. } => {
                inner = TypeInner::Vector { size: rows, scalar };
                (format!("[{index}]"), index * (rows as u32).next_power_of_two() * u32::from(scalar.width))
            }
            _ => (format!("[{index}]"), index * u32::from(inner.scalar_width().unwrap_or(4))),
        };
        found.name += &suffix;
        found.offset += offset;
    }
    Located { name: found.name.trim_start_matches('.').to_owned(), ..found }
}

impl Describer<'_> {
    pub fn kernel(&mut self, plan: &KernelPlan, signature: &KernelSignature) -> Kernel {
        let (shader, module) = (self.shader, &self.shader.module);
        let argument = |field: u32| locate(module, signature.arguments, &[field]);
        let in_scratch = |path: &[u32]| locate(module, signature.scratch.unwrap_or(signature.arguments), path);
        let formula = |term: &Term| formula(module, signature.arguments, term);
        let mut parameters = Vec::new();
        for (field, (parameter, ty)) in (0..).zip(plan.parameters.iter().zip(&signature.parameters)) {
            let kind = match &parameter.array {
                None => ParameterKind::Value(self.stored(&parameter.declared, argument(field))),
                Some(array) => ParameterKind::Array(ArrayParameter {
                    binding: array.binding,
                    element: self.ty(*ty),
                    stride: array.stride,
                    written: array.is_written,
                    length_offset: argument(field).offset,
                    list_offset: array.list.map(|field| in_scratch(&[0, field]).offset),
                }),
            };
            parameters.push(Parameter { name: parameter.name.clone(), origin: shader.origin(parameter.span), kind });
        }
        let arrays: Vec<_> = (0..parameters.len()).filter(|index| plan.parameters[*index].array.is_some()).collect();
        let requirements = plan.requirements.iter().map(|requirement| {
            let value = formula(&requirement.value);
            let condition = match requirement.condition {
                kernels::Condition::IndexOf(array) => Condition::InRange { array: arrays[array], index: value },
                kernels::Condition::StrideOf(array) => Condition::Stride { array: arrays[array], stride: value },
                kernels::Condition::Fits(arithmetic) => Condition::Ends { counter: value, arithmetic },
            };
            Requirement {
                origin: shader.origin(requirement.span),
                when: requirement.when.iter().map(formula).collect(),
                condition,
            }
        });
        let steps = plan.steps.iter().map(|step| Step {
            entry: step.entry.clone(),
            origin: shader.origin(step.span),
            work: step.work,
            reasons: step.reasons.clone(),
            trips: step.trips.as_ref().map(formula),
            workgroup_size: step.size.workgroup,
            row: Size::row(step.size.workgroup),
            dispatch: match &step.size.invocations {
                Invocations::Known(count) => Dispatch::Invocations(formula(count)),
                Invocations::Indirect(field) => Dispatch::Indirect(in_scratch(&[0, *field]).offset),
            },
        });
        let scratch = plan.scratch.as_ref().map(|scratch| {
            let (zeroed, least) = (in_scratch(&[1]).offset, self.size(in_scratch(&[]).ty));
            let size = scratch
                .words
                .exactly(Operation::Multiply, 4)
                .exactly(Operation::Add, zeroed)
                .exactly(Operation::Max, least);
            Scratch { binding: scratch.binding, zeroed, size: formula(&size) }
        });
        let derived = plan.derived.iter().map(|(field, value)| {
            let Located { name, offset, .. } = argument(*field);
            Derived { name, offset, value: formula(value) }
        });
        Kernel {
            name: plan.name.clone(),
            doc: shader.doc(plan.span),
            origin: shader.origin(plan.span),
            group: plan.group,
            arguments_size: self.size(signature.arguments),
            parameters,
            result: plan.result.as_ref().map(|(declared, field)| self.stored(declared, in_scratch(&[0, *field]))),
            scratch,
            derived: derived.collect(),
            requirements: requirements.collect(),
            steps: steps.collect(),
        }
    }

    fn stored(&mut self, declared: &str, Located { offset, ty, .. }: Located) -> Stored {
        Stored { declared: declared.to_owned(), ty: self.ty(ty), offset, size: self.field_size(ty) }
    }
}

fn formula(module: &Module, arguments: Handle<naga::Type>, term: &Term) -> Formula {
    match term {
        Term::Leaf(Leaf::Argument(path), arithmetic) => {
            let Located { name, offset, .. } = locate(module, arguments, path);
            Formula::Argument { argument: name, offset, arithmetic: arithmetic.unwrap_or(Arithmetic::U32) }
        }
        Term::Apply(operation, arithmetic, operands) => {
            let operands = operands.iter().map(|operand| formula(module, arguments, operand)).collect();
            Formula::Apply { operation: *operation, arithmetic: *arithmetic, operands }
        }
        // A plan has no other leaves.
        Term::Number(_) | Term::Leaf(..) => Formula::Number(term.number().unwrap_or(f64::NAN)),
    }
}
