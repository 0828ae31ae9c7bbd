//! Calls of `console`, and the invocation that their records name.

use super::place::{Passing, Value};
use super::{FunctionLowerer, Lowerer};
use crate::frontend::console::Console;
use crate::frontend::ids::{InstanceId, NodeId};
use crate::frontend::tree::Entry;
use crate::frontend::types::{Scalar, Ty};
use naga::{Binding, BuiltIn, Expression, ShaderStage, Statement};
use std::mem::discriminant;

impl Lowerer<'_, '_> {
    /// Whether the entry being written needs a copy of `function` that does not log.
    pub fn silences(&self, function: InstanceId) -> bool {
        self.is_silent && self.checked.logs.recording.as_ref().is_some_and(|all| all.logging.contains(&function))
    }

    pub fn console(&mut self) -> Option<Console> {
        let recording = self.checked.logs.recording.as_ref()?;
        let Expression::GlobalVariable(buffer) = self.global(recording.buffer) else { return None };
        Some(Console { buffer, sites: recording.sites.clone() })
    }
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// The `arguments` only name values that have been computed.
    pub fn log(&mut self, arguments: &[NodeId]) {
        let (recording, number) = (self.checked.logs.recording.as_ref(), self.tree.number(arguments[0]));
        let recorder = recording.zip(number).and_then(|(all, number)| all.recorders.get(&(number as usize)));
        let Some(&recorder) = recorder.filter(|_| !self.module.is_silent) else { return };
        let arguments: Vec<_> = arguments[1..].iter().map(|value| self.value(*value).expr).collect();
        let passing = vec![Passing::Value; arguments.len()];
        let function = self.module.function(self.module.plans.base(recorder), passing.into());
        self.code.push(Statement::Call { function, arguments, result: None });
    }

    /// Starts `entry`, whose parameters are bound, by noting which invocation it is.
    pub fn name_invocation(&mut self, entry: &Entry) {
        let Some(recording) = self.checked.logs.recording.as_ref().filter(|all| all.named.contains(&entry.instance))
        else {
            return;
        };
        let (wanted, ty) = match entry.stage {
            ShaderStage::Fragment => (BuiltIn::Position { invariant: false }, Ty::Vector(4, Scalar::F32)),
            _ => (BuiltIn::GlobalInvocationId, Ty::Vector(3, Scalar::U32)),
        };
        let is_wanted =
            |binding: &Binding| matches!(binding, Binding::BuiltIn(own) if discriminant(own) == discriminant(&wanted));
        let mut inputs = self.instance.parameters.iter().zip(&entry.inputs);
        let source = match inputs.find_map(|(var, interface)| Some((*var, interface.iter().position(is_wanted)?))) {
            Some((var, field)) => {
                let whole = self.local(var);
                if whole.ty == ty { whole } else { self.part(whole, field) }
            }
            None => {
                let handle = self.module.ty(ty);
                Value::new(self.argument("console_invocation", handle, Some(Binding::BuiltIn(wanted))), ty).into()
            }
        };
        let lanes: &[u8] = if entry.stage == ShaderStage::Fragment { &[0, 1] } else { &[0, 1, 2] };
        let name = self.load(&source.swizzled(lanes));
        let (name, place) = (self.cast(name, Scalar::U32), self.global_place(recording.invocation).swizzled(lanes));
        self.store(&place, name);
    }
}
