//! Turns the plan of a kernel and the arguments of one call into sizes, or refuses the call.

use super::{Condition, Dispatch, Kernel, ParameterKind, Requirement};
use crate::frontend::kernels::WORKGROUPS_PER_SIDE;
use crate::reflect::Origin;

/// The sizes of one call of a [`Kernel`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// The size of the scratch in bytes, or 0 if there is none.
    pub scratch: u64,
    /// One for each of [`Kernel::steps`].
    pub steps: Vec<Workgroups>,
}

/// How many workgroups a step takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workgroups {
    /// This many along each side, which may be none.
    Direct([u32; 3]),
    /// See [`Dispatch::Indirect`].
    Indirect(u32),
}

/// Why a [`Kernel`] cannot be called with some arguments.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Unmet {
    /// The code that would go wrong.
    pub origin: Origin,
    /// How it would.
    pub message: String,
    /// What to do.
    pub help: &'static str,
}

impl Kernel {
    /// Fills in the [derived](Self::derived) arguments, checks the [requirements](Self::requirements), and sizes the
    /// call. `arguments` must hold each value and the length of each array.
    ///
    /// # Panics
    ///
    /// If `arguments` is shorter than [`Self::arguments_size`].
    pub fn schedule(&self, arguments: &mut [u8]) -> Result<Schedule, Unmet> {
        for derived in &self.derived {
            let value = derived.value.evaluate(arguments) as u32;
            arguments[derived.offset as usize..][..4].copy_from_slice(&value.to_le_bytes());
        }
        self.requirements.iter().try_for_each(|requirement| self.check(requirement, arguments))?;
        let mut steps = Vec::new();
        for step in &self.steps {
            let invocations = match &step.dispatch {
                Dispatch::Invocations(formula) => formula.evaluate(arguments) as u64,
                Dispatch::Indirect(offset) => {
                    steps.push(Workgroups::Indirect(*offset));
                    continue;
                }
            };
            let (size, longest) = (u64::from(step.workgroup_size), u64::from(WORKGROUPS_PER_SIDE));
            let groups = invocations.div_ceil(size);
            let [x, y] =
                if groups <= longest { [groups, 1] } else { [step.row.into(), groups.div_ceil(step.row.into())] };
            if y > longest || x * y * size > 1 << 32 {
                let message = format!("this takes {invocations} invocations, which is more than one dispatch can have");
                return Err(Unmet { origin: step.origin.clone(), message, help: "split the work over several calls" });
            }
            steps.push(Workgroups::Direct([x as u32, y as u32, 1]));
        }
        Ok(Schedule {
            scratch: self.scratch.as_ref().map_or(0, |scratch| scratch.size.evaluate(arguments) as u64),
            steps,
        })
    }

    fn check(&self, Requirement { origin, when, condition }: &Requirement, arguments: &[u8]) -> Result<(), Unmet> {
        let (message, help) = match condition {
            _ if when.iter().any(|formula| formula.evaluate(arguments) == 0.) => return Ok(()),
            Condition::InRange { array, index } => {
                let (parameter, index) = (&self.parameters[*array], index.evaluate(arguments));
                let ParameterKind::Array(buffer) = &parameter.kind else { return Ok(()) };
                let length =
                    u32::from_le_bytes(std::array::from_fn(|at| arguments[buffer.length_offset as usize + at]));
                if (0.0..length.into()).contains(&index) {
                    return Ok(());
                }
                let name = &parameter.name;
                (
                    format!("`{}` would use `{name}[{index}]`, but `{name}` has a length of {length}", self.name),
                    "pass a longer array, or test the index in the kernel",
                )
            }
            Condition::Stride { stride, .. } if stride.evaluate(arguments) != 0. => return Ok(()),
            Condition::Stride { array, .. } => (
                format!("every trip would write the same element of `{}`", self.parameters[*array].name),
                "pass a stride that is not zero",
            ),
            Condition::Ends { counter, arithmetic } => match counter.evaluate(arguments) {
                last if arithmetic.fit(last) == last => return Ok(()),
                last => (
                    format!("this loop's counter would step to {last}, and wrap round instead of ending"),
                    "count in a type that holds that, or pass a bound that the counter meets",
                ),
            },
        };
        Err(Unmet { origin: origin.clone(), message, help })
    }
}
