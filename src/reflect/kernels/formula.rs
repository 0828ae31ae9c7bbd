//! Arithmetic that a host does on the arguments of a kernel.

use crate::Few;
pub use crate::frontend::kernels::{Arithmetic, Operation};
use serde::Serialize;

/// A number that follows from the arguments of a [`Kernel`](super::Kernel). `true` is 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Formula {
    /// A constant.
    Number(f64),
    /// Four bytes of the arguments.
    Argument {
        /// What they hold, such as `xs_length` or `grid.width`.
        argument: String,
        /// Bytes from the start of the arguments.
        offset: u32,
        /// Their type, which is `i32`, `u32` or `f32`.
        #[serde(rename = "type")]
        arithmetic: Arithmetic,
    },
    /// An operation.
    Apply {
        /// What it does.
        operation: Operation,
        /// The type of its result.
        #[serde(rename = "type")]
        arithmetic: Arithmetic,
        /// Its operands.
        operands: Vec<Formula>,
    },
}

impl Formula {
    /// Its value, given the bytes of the arguments.
    ///
    /// # Panics
    ///
    /// If there are fewer than [`Kernel::arguments_size`](super::Kernel::arguments_size).
    pub fn evaluate(&self, arguments: &[u8]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Argument { offset, arithmetic, .. } => {
                let bytes = std::array::from_fn(|index| arguments[*offset as usize + index]);
                match arithmetic {
                    Arithmetic::F32 => f32::from_le_bytes(bytes).into(),
                    Arithmetic::I32 => i32::from_le_bytes(bytes).into(),
                    _ => u32::from_le_bytes(bytes).into(),
                }
            }
            Self::Apply { operation, arithmetic, operands } => {
                let operands: Few<_> = operands.iter().map(|operand| operand.evaluate(arguments)).collect();
                operation.apply(*arithmetic, &operands)
            }
        }
    }
}
