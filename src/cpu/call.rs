//! Calls an exported function directly, with JSON for its values.

use super::machine::{HELPER, Reg};
use super::value::Value;
use super::{Cpu, json};
use crate::Error;
use naga::proc::TypeResolution;
use naga::{Handle, Type, TypeInner};
use serde::{Serialize, de::DeserializeOwned};

/// All that a direct call did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// What it returned, or `null`.
    pub result: serde_json::Value,
    /// The arguments afterwards. They differ where the function writes a parameter. An array that a kernel pushes
    /// onto is `{"items", "length"}`, whose length goes on counting past the capacity.
    pub arguments: Vec<serde_json::Value>,
    /// Whether it ran `discard`.
    pub discarded: bool,
}

impl Cpu<'_> {
    /// Calls an exported function with a tuple of arguments. Values convert through serde: a vector
    /// is an array, a matrix an array of columns, a struct a struct, and an optional an `Option`.
    ///
    /// A kernel runs by its plan. An unsized array is a slice, and one that is pushed onto is
    /// `{"items": [], "capacity": 8}`.
    pub fn call<R: DeserializeOwned>(&self, name: &str, arguments: impl Serialize) -> Result<R, Error> {
        let arguments = match serde_json::to_value(arguments) {
            Ok(serde_json::Value::Array(arguments)) => arguments,
            Ok(serde_json::Value::Null) => Vec::new(),
            _ => {
                return Err(
                    self.misuse(format!("the arguments of `{name}` are no tuple"), "write one argument as `(value,)`")
                );
            }
        };
        let result = self.call_json(name, &arguments)?.result;
        R::deserialize(&result).map_err(|error| {
            self.misuse(format!("`{name}` returned {result}: {error}"), "ask for a Rust type of the same shape")
        })
    }

    /// Like [`call`](Self::call), and also says what became of the arguments and whether it discarded.
    pub fn call_json(&self, name: &str, arguments: &[serde_json::Value]) -> Result<Call, Error> {
        self.recording(|cpu| match cpu.reflection.kernel(name) {
            Some(kernel) => cpu.call_kernel(kernel, arguments),
            None => cpu.call_function(name, arguments),
        })
    }

    fn call_function(&self, name: &str, arguments: &[serde_json::Value]) -> Result<Call, Error> {
        let module = &self.shader.module;
        let kernels = self.reflection.kernels.iter().map(|kernel| kernel.name.as_str());
        let exports = || {
            self.shader.exports().iter().filter_map(|&handle| Some((module.functions[handle].name.as_deref()?, handle)))
        };
        let (_, handle) = exports().find(|(each, _)| *each == name).ok_or_else(|| {
            self.shader.no_such("exported function", name, exports().map(|(name, _)| name).chain(kernels))
        })?;
        let function = &module.functions[handle];
        if function.arguments.len() != arguments.len() {
            let names: Vec<_> = function.arguments.iter().flat_map(|argument| argument.name.as_deref()).collect();
            return Err(self.misuse(json::miscounted(name, &names, arguments.len()), json::GIVE_ALL));
        }
        let program = self.compile(function, &self.shader.info[handle])?;
        let (mut machine, mut places) = (program.machine(1, &self.resources), Vec::new());
        for (index, (parameter, value)) in function.arguments.iter().zip(arguments).enumerate() {
            let (place, keys) = (&program.routine.arguments[index], json::parameter_keys(self.shader, name, index));
            let ty = match module.types[parameter.ty].inner {
                TypeInner::Pointer { base, .. } => base,
                _ => parameter.ty,
            };
            let mut words = Vec::new();
            json::encode(self.shader, &TypeResolution::Handle(ty), keys, Some(value), &mut words).map_err(|why| {
                self.misuse(
                    format!("cannot pass `{}`: {why}", parameter.name.as_deref().unwrap_or_default()),
                    json::SHAPES,
                )
            })?;
            let first = match place {
                Value::Pointer(pointer) => pointer.offset,
                Value::Words(regs) => regs[0].0,
                Value::Handle(_) => 0,
            };
            (first..).zip(words).for_each(|(reg, word)| machine.fill(Reg(reg), word));
            places.push((ty, first));
        }
        machine.start(1);
        let shown: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        program
            .run(&mut machine, self.step_limit)
            .map_err(|fault| self.error(*fault, &format!(", in `{name}({})`", shown.join(", "))))?;
        let read = |ty: Handle<Type>, first: u32| {
            json::decode(self.shader, &TypeResolution::Handle(ty), &mut (first..).map(|reg| machine.get(Reg(reg), 0)))
        };
        Ok(Call {
            result: function
                .result
                .as_ref()
                .map(|result| read(result.ty, program.routine.result[0].0))
                .unwrap_or_default(),
            arguments: places.into_iter().map(|(ty, first)| read(ty, first)).collect(),
            discarded: machine.get(HELPER, 0),
        })
    }
}
