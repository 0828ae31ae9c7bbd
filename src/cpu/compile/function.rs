//! Functions and calls. A callee is inlined while there is room, and otherwise becomes a routine.

use super::{Compiler, Frame};
use crate::cpu::fault::{Outcome, unsupported};
use crate::cpu::machine::Reg;
use crate::cpu::program::Routine;
use crate::cpu::value::{Pointer, Space, Value};
use naga::valid::FunctionInfo;
use naga::{Expression, Function, Handle, Span, Statement, TypeInner};
use std::sync::Arc;

/// What a call of a routine costs beside its body, in operations.
const CALL_WORK: usize = 16;
/// Calls are inlined until the program has this many.
const INLINE_REGISTERS: u32 = 1 << 14;

impl<'c> Compiler<'c> {
    /// Enters a function whose arguments are these, or new registers, and compiles its body.
    fn enter(
        &mut self,
        function: &'c Function,
        info: &'c FunctionInfo,
        given: &[Option<Value>],
        has_one_exit: bool,
    ) -> Outcome<Frame<'c>> {
        let outer = std::mem::replace(&mut self.frame, Frame::new(function, info));
        for (argument, given) in function.arguments.iter().zip(given) {
            let value = match (given, &self.module.types[argument.ty].inner) {
                (Some(given), _) => given.clone(),
                (None, &TypeInner::Pointer { base, .. }) => {
                    let regs = self.allocate(self.words(base));
                    Value::Pointer(Pointer::to(Space::Registers, regs[0].0))
                }
                (None, TypeInner::Image { .. } | TypeInner::Sampler { .. }) => {
                    return unsupported(Span::UNDEFINED, "way to pass a texture or a sampler in a direct call");
                }
                (None, TypeInner::AccelerationStructure { .. }) => return unsupported(Span::UNDEFINED, "ray queries"),
                (None, TypeInner::BindingArray { .. }) => return unsupported(Span::UNDEFINED, "binding arrays"),
                _ => Value::Words(self.allocate(self.words(argument.ty))),
            };
            self.frame.arguments.push(value);
        }
        let entered = self.register();
        if !has_one_exit || !function.local_variables.is_empty() {
            self.act(move |machine| machine.fill(entered, machine.active));
        }
        for (_, local) in function.local_variables.iter() {
            let start = match local.init {
                Some(init) => self.operand(init)?,
                None => vec![self.constant(0u32); self.words(local.ty)],
            };
            let first = self.variable(start.len(), entered);
            self.write_variable(first, &start);
            self.frame.locals.push(first);
        }
        let result = function.result.as_ref().filter(|_| !has_one_exit).map(|result| self.words(result.ty));
        self.frame.result = result
            .map(|words| {
                let first = self.variable(words, entered);
                (first.0..).take(words).map(Reg).collect()
            })
            .unwrap_or_default();
        // A lane that returns from inside a loop needs its result kept through the later trips of the others.
        self.frame.result.iter().for_each(|reg| _ = self.liveness.derive(*reg, &[]));
        self.frame.has_one_exit = has_one_exit;
        crate::stack::with_stack(|| self.statements(&function.body))?;
        Ok(std::mem::replace(&mut self.frame, outer))
    }

    pub fn routine(
        &mut self,
        function: &'c Function,
        info: &'c FunctionInfo,
        given: &[Option<Value>],
    ) -> Outcome<Routine> {
        self.variables.forget();
        let caller = self.liveness.lives.open_routine();
        let Frame { arguments, result, ops, .. } = self.enter(function, info, given, false)?;
        self.liveness.lives.close_routine(caller);
        Ok(Routine { arguments, result, body: ops })
    }

    pub fn call(
        &mut self,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Outcome {
        let is_trip = self.resources.watch.as_ref().is_some_and(|watch| watch.trips.contains(&function));
        let Some(&number) = arguments.last().filter(|_| is_trip) else {
            return self.plain_call(function, arguments, result);
        };
        let number = self.operand(number)?[0];
        self.push(move |machine| machine.mark_trips(Some(number)));
        self.plain_call(function, arguments, result)?;
        self.push(|machine| machine.mark_trips(None));
        Ok(())
    }

    fn plain_call(
        &mut self,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Outcome {
        let arguments = arguments.iter().map(|argument| self.value(*argument)).collect::<Outcome<Vec<_>>>()?;
        let (callee, info) = (&self.module.functions[function], &self.shader.info[function]);
        let mut returns = crate::passes::ir::statements(&callee.body)
            .filter(|(statement, _)| matches!(statement, Statement::Return { .. }));
        if self.registers < INLINE_REGISTERS {
            let has_one_exit = returns.all(|(exit, _)| callee.body.last().is_some_and(|last| std::ptr::eq(last, exit)));
            let given: Vec<_> = arguments.into_iter().map(Some).collect();
            let Frame { mut ops, result: returned, .. } = self.enter(callee, info, &given, has_one_exit)?;
            self.frame.values.extend(result.map(|result| (result, Value::Words(returned))));
            if has_one_exit {
                self.frame.ops.append(&mut ops);
            } else {
                self.variables.forget();
                let callers = self.register();
                self.push(move |machine| machine.call(&ops, callers));
            }
            return Ok(());
        }
        let key = (
            function,
            arguments
                .iter()
                .map(|argument| (!matches!(argument, Value::Words(_))).then(|| argument.clone()))
                .collect::<Vec<_>>(),
        );
        if !self.routines.contains_key(&key) {
            let routine = self.routine(callee, info, &key.1)?;
            self.routines.insert(key.clone(), Arc::new(routine));
        }
        self.variables.forget();
        let (routine, callers) = (self.routines[&key].clone(), self.register());
        for pair in routine.arguments.iter().zip(&arguments) {
            if let (Value::Words(to), Value::Words(from)) = pair {
                self.copy(to, from);
            }
        }
        let (returned, span) = (routine.result.clone(), self.frame.span);
        self.push(move |machine| {
            // A call inside a builtin has no line to show, and one that has comes soon enough.
            if machine.work == 0 && span.is_defined() {
                return machine.give_up(span, "call");
            }
            machine.spend(CALL_WORK);
            machine.call(&routine.body, callers)
        });
        if let Some(result) = result {
            let regs = self.allocate(returned.len());
            self.copy(&regs, &returned);
            self.frame.values.insert(result, Value::Words(regs));
        }
        Ok(())
    }
}
