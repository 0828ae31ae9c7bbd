//! Turns functions and statements into closures over registers.

use super::Cpu;
use super::machine::{ACTIVE, CHUNK, FIRST_FREE, Fault, HELPER, Machine, Op, Reg, Word, fault};
use super::memory::{Pointer, Space};
use super::variables::Tracking;
use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, GlobalVariable, Handle, Module, Span, Statement, SwitchValue, TypeInner};
use rustc_hash::FxHashMap;
use std::array::from_fn;
use std::sync::Arc;

/// Registers of one program. With 256 lanes they fill 1 GiB.
const REGISTERS: u32 = 1 << 20;
/// Calls are inlined until the program has this many.
const INLINE_REGISTERS: u32 = 1 << 14;

pub type Compiled<T> = Result<T, Box<Fault>>;

pub fn unsupported<T>(span: Span, what: &str) -> Compiled<T> {
    fault(span, usize::MAX, format!("the CPU executor has no {what}"), "run this on a GPU")
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    /// A register for each scalar, in order.
    Words(Vec<Reg>),
    Pointer(Pointer),
    /// A texture or a sampler.
    Handle(Handle<GlobalVariable>),
}

/// A function, compiled for the variables and textures that it is given.
pub struct Routine {
    pub arguments: Vec<Value>,
    pub result: Vec<Reg>,
    body: Vec<Op>,
}

/// A routine, and the state that it starts from.
pub struct Program {
    pub routine: Routine,
    registers: u32,
    constants: Vec<(Reg, u32)>,
    /// Private variables, which each run starts anew.
    variables: Vec<(Reg, u32)>,
    shared_words: usize,
}

impl Program {
    pub fn machine<'r>(&self, lanes: usize, cpu: &'r Cpu) -> Machine<'r> {
        let mut machine = Machine::new(self.registers, lanes, &cpu.resources);
        self.constants.iter().for_each(|&(reg, word)| machine.fill(reg, word));
        machine
    }

    pub fn run(&self, machine: &mut Machine, step_limit: u64) -> Compiled<()> {
        self.variables.iter().for_each(|&(reg, word)| machine.fill(reg, word));
        machine.shared.clear();
        machine.shared.resize(self.shared_words, Default::default());
        (machine.fuel, machine.phase) = (step_limit, 1);
        machine.run(&self.routine.body)
    }
}

/// A function, with those of its arguments that are no plain values.
type RoutineKey = (Handle<Function>, Vec<Option<Value>>);

pub struct Compiler<'c> {
    pub cpu: &'c Cpu<'c>,
    pub module: &'c Module,
    pub frame: Frame<'c>,
    pub registers: u32,
    pub constants: Vec<(Reg, u32)>,
    pub variables: Vec<(Reg, u32)>,
    pub shared_words: usize,
    pub globals: FxHashMap<Handle<GlobalVariable>, Value>,
    pub tables: FxHashMap<Handle<naga::Constant>, Vec<Reg>>,
    pub tracking: Tracking,
    scalars: FxHashMap<u32, Reg>,
    routines: FxHashMap<RoutineKey, Arc<Routine>>,
}

/// The function being compiled.
pub struct Frame<'c> {
    pub function: &'c Function,
    pub info: &'c FunctionInfo,
    pub arguments: Vec<Value>,
    pub locals: Vec<Reg>,
    pub values: FxHashMap<Handle<Expression>, Value>,
    pub span: Span,
    ops: Vec<Op>,
    result: Vec<Reg>,
    /// Whether its code goes into its caller's. Then it returns only at its end.
    is_inline: bool,
    /// Where lanes wait after `break`, and after `continue`.
    jumps: [Reg; 2],
}

impl<'c> Frame<'c> {
    fn new(function: &'c Function, info: &'c FunctionInfo) -> Self {
        let (arguments, locals, values, span, ops, result) = Default::default();
        Self { function, info, arguments, locals, values, span, ops, result, is_inline: false, jumps: [ACTIVE; 2] }
    }
}

pub fn compile(cpu: &Cpu, function: &Function, info: &FunctionInfo) -> Compiled<Program> {
    let attempt = |tracking| {
        let (constants, variables, globals, tables, scalars, routines) = Default::default();
        let (module, frame) = (cpu.shader.module(), Frame::new(function, info));
        let (registers, shared_words) = (FIRST_FREE, 0);
        let mut compiler = Compiler {
            cpu,
            module,
            frame,
            registers,
            constants,
            variables,
            shared_words,
            globals,
            tables,
            tracking,
            scalars,
            routines,
        };
        let routine = compiler.routine(function, info, &vec![None; function.arguments.len()])?;
        let Compiler { registers, constants, variables, shared_words, mut tracking, .. } = compiler;
        tracking.need(&routine.result);
        Compiled::Ok((Program { routine, registers, constants, variables, shared_words }, tracking))
    };
    let (_, tracking) = attempt(Tracking::default())?;
    Ok(attempt(tracking.settled())?.0)
}

impl<'c> Compiler<'c> {
    pub fn register(&mut self) -> Reg {
        self.registers += 1;
        Reg(self.registers - 1)
    }

    /// Consecutive registers.
    pub fn allocate(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.register()).collect()
    }

    pub fn constant(&mut self, value: impl Word) -> Reg {
        if let Some(&known) = self.scalars.get(&value.word()) {
            return known;
        }
        let reg = self.register();
        self.constants.push((reg, value.word()));
        *self.scalars.entry(value.word()).or_insert(reg)
    }

    pub fn push(&mut self, op: impl Fn(&mut Machine) -> Compiled<()> + Send + Sync + 'static) {
        self.frame.ops.push(Box::new(op));
    }

    /// An operation that cannot fail.
    pub fn act(&mut self, op: impl Fn(&mut Machine) + Send + Sync + 'static) {
        self.push(move |machine| {
            op(machine);
            Ok(())
        });
    }

    /// A new register that holds a function of others.
    pub fn map<const N: usize, A: Word, R: Word>(
        &mut self,
        from: [Reg; N],
        each: impl Fn([A; N]) -> R + Send + Sync + 'static,
    ) -> Reg {
        let to = self.register();
        if !self.tracking.derive(to, &from) {
            return to;
        }
        self.act(move |machine| {
            let mut words = [0; N];
            let is_shared = from
                .iter()
                .zip(&mut words)
                .all(|(reg, word)| machine.shared_word(*reg).map(|shared| *word = shared).is_some());
            if is_shared {
                return machine.fill(to, each(from_fn(|index| A::from_word(words[index]))).word());
            }
            machine.map_rows(to, from, |rows| {
                let mut row = [0; CHUNK];
                for (lane, word) in row.iter_mut().enumerate() {
                    *word = each(from_fn(|index| A::from_word(rows[index][lane]))).word();
                }
                row
            });
        });
        to
    }

    /// Enters a function whose arguments are these, or new registers, and compiles its body.
    fn enter(
        &mut self,
        function: &'c Function,
        info: &'c FunctionInfo,
        given: &[Option<Value>],
        is_inline: bool,
    ) -> Compiled<Frame<'c>> {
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
                _ => Value::Words(self.allocate(self.words(argument.ty))),
            };
            self.frame.arguments.push(value);
        }
        let entered = self.register();
        if !is_inline || !function.local_variables.is_empty() {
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
        let result = function.result.as_ref().filter(|_| !is_inline).map(|result| self.words(result.ty));
        self.frame.result = result
            .map(|words| {
                let first = self.variable(words, entered);

                (first.0..).take(words).map(Reg).collect()
            })
            .unwrap_or_default();
        self.frame.is_inline = is_inline;
        crate::stack::with_stack(|| self.statements(&function.body))?;
        Ok(std::mem::replace(&mut self.frame, outer))
    }

    fn routine(
        &mut self,
        function: &'c Function,
        info: &'c FunctionInfo,
        given: &[Option<Value>],
    ) -> Compiled<Routine> {
        self.tracking.forget();
        let Frame { arguments, result, ops, .. } = self.enter(function, info, given, false)?;
        Ok(Routine { arguments, result, body: ops })
    }

    fn statements(&mut self, block: &Block) -> Compiled<()> {
        for (statement, &span) in block.span_iter() {
            self.frame.span = span;
            self.statement(statement, span)?;
            if self.registers > REGISTERS {
                return unsupported(span, "room for a program this large");
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Compiled<Vec<Op>> {
        let outer = std::mem::take(&mut self.frame.ops);
        crate::stack::with_stack(|| self.statements(block))?;
        self.tracking.forget();
        Ok(std::mem::replace(&mut self.frame.ops, outer))
    }

    fn statement(&mut self, statement: &Statement, span: Span) -> Compiled<()> {
        match *statement {
            Statement::Emit(ref range) => range.clone().try_for_each(|handle| self.value(handle).map(drop))?,
            Statement::Block(ref block) => self.statements(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                let (condition, other, done) = (self.operand(condition)?[0], self.register(), self.register());
                let known = self.tracking.known.clone();
                let accept = self.block(accept)?;
                self.tracking.known = known;
                let reject = self.block(reject)?;
                self.push(move |machine| {
                    if let Some(holds) = machine.shared_word(condition) {
                        return machine.run(if holds == 0 { &reject } else { &accept });
                    }
                    machine.mask(other, [ACTIVE, condition], |active, holds| active & !holds);
                    machine.mask(ACTIVE, [ACTIVE, condition], |active, holds| active & holds);
                    machine.run(&accept)?;
                    if !reject.is_empty() {
                        machine.copy_mask(done, ACTIVE);
                        machine.copy_mask(ACTIVE, other);
                        machine.run(&reject)?;
                    }
                    machine.resume(if reject.is_empty() { other } else { done });
                    Ok(())
                });
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => self.repeat(body, continuing, break_if, span)?,
            Statement::Break | Statement::Continue => {
                let waiting = self.frame.jumps[usize::from(matches!(statement, Statement::Continue))];
                self.act(move |machine| machine.park(waiting));
            }
            Statement::Return { value } => {
                let value = value.map_or(Ok(Vec::new()), |value| self.words_of(value))?;
                if self.frame.is_inline {
                    self.frame.result = value;
                } else {
                    self.frame.result.first().copied().into_iter().for_each(|first| self.write_variable(first, &value));
                    self.act(|machine| machine.stop());
                }
            }
            Statement::Kill => {
                self.act(|machine| machine.mask(HELPER, [HELPER, ACTIVE], |helper, active| helper | active))
            }
            Statement::ControlBarrier(barrier) if barrier.contains(naga::Barrier::WORK_GROUP) => {
                self.act(|machine| machine.phase += 1)
            }
            Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => {}
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.act(|machine| machine.phase += 1);
                let value = self.load(pointer)?;
                self.act(|machine| machine.phase += 1);
                self.frame.values.insert(result, Value::Words(value));
            }
            Statement::Store { pointer, value } => self.store(pointer, value)?,
            Statement::Atomic { pointer, fun, value, result } => self.atomic(pointer, fun, value, result)?,
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(image, coordinate, array_index, value)?
            }
            Statement::Call { function, ref arguments, result } => self.call(function, arguments, result)?,
            _ => self.subgroup(statement, span)?,
        }
        Ok(())
    }

    fn switch(&mut self, selector: Handle<Expression>, cases: &[naga::SwitchCase]) -> Compiled<()> {
        let label = |case: &naga::SwitchCase| match case.value {
            SwitchValue::I32(label) => Some(label.word()),
            SwitchValue::U32(label) => Some(label),
            SwitchValue::Default => None,
        };
        let labels: rustc_hash::FxHashSet<_> = cases.iter().flat_map(label).collect();
        let (selector, entering, done) = (self.operand(selector)?[0], self.register(), self.register());
        let (outer, chosen) = (std::mem::replace(&mut self.frame.jumps[0], done), self.register());
        self.tracking.forget();
        let cases = cases
            .iter()
            .map(|case| Ok((label(case), self.block(&case.body)?, case.fall_through)))
            .collect::<Compiled<Vec<_>>>()?;
        self.frame.jumps[0] = outer;
        self.push(move |machine| {
            machine.fill(entering, 0);
            machine.fill(done, 0);
            machine.park(entering);
            for (label, body, falls_through) in &cases {
                machine.mask(chosen, [entering, selector], |entering, value| {
                    entering & label.map_or_else(|| !labels.contains(&value), |label| label == value).word()
                });
                machine.mask(ACTIVE, [ACTIVE, chosen], |falling, chosen| falling | chosen);
                machine.run(body)?;
                if !falls_through {
                    machine.park(done);
                }
            }
            machine.copy_mask(ACTIVE, done);
            Ok(())
        });
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &Block,
        continuing: &Block,
        break_if: Option<Handle<Expression>>,
        span: Span,
    ) -> Compiled<()> {
        let [done, next] = from_fn(|_| self.register());
        let outer = std::mem::replace(&mut self.frame.jumps, [done, next]);
        self.tracking.forget();
        let (body, continuing) = (self.block(body)?, self.block(continuing)?);
        let exit = break_if.map(|condition| self.operand(condition)).transpose()?;
        self.frame.jumps = outer;
        self.push(move |machine| {
            machine.fill(done, 0);
            while !machine.is_idle() {
                if machine.fuel == 0 {
                    let help = "if it does end, raise the step limit";
                    return machine.each_active(|_, lane| {
                        fault(span, lane, "this loop is still running at the step limit".into(), help)
                    });
                }
                machine.fuel -= 1;
                machine.fill(next, 0);
                machine.run(&body)?;
                machine.resume(next);
                machine.run(&continuing)?;
                if let Some(&[exit]) = exit.as_deref() {
                    machine.mask(next, [ACTIVE, exit], |active, exit| active & exit);
                    machine.mask(done, [done, next], |a, b| a | b);
                    machine.mask(ACTIVE, [ACTIVE, next], |active, left| active & !left);
                }
                if machine.in_quads && machine.fuel.is_multiple_of(1024) {
                    machine.drop_dead_quads();
                }
            }
            machine.copy_mask(ACTIVE, done);
            Ok(())
        });
        Ok(())
    }

    fn call(
        &mut self,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Compiled<()> {
        let arguments = arguments.iter().map(|argument| self.value(*argument)).collect::<Compiled<Vec<_>>>()?;
        let (callee, info) = (&self.module.functions[function], &self.cpu.shader.info()[function]);
        let mut returns = crate::passes::ir::statements(&callee.body)
            .filter(|(statement, _)| matches!(statement, Statement::Return { .. }));
        if self.registers < INLINE_REGISTERS
            && returns.all(|(exit, _)| callee.body.last().is_some_and(|last| std::ptr::eq(last, exit)))
        {
            let mut frame = self.enter(callee, info, &arguments.into_iter().map(Some).collect::<Vec<_>>(), true)?;
            self.frame.ops.append(&mut frame.ops);
            self.frame.values.extend(result.map(|result| (result, Value::Words(frame.result))));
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
        self.tracking.forget();
        let (routine, callers) = (self.routines[&key].clone(), self.register());
        for pair in routine.arguments.iter().zip(&arguments) {
            if let (Value::Words(to), Value::Words(from)) = pair {
                self.copy(to, from);
            }
        }
        let returned = routine.result.clone();
        self.push(move |machine| {
            machine.copy_mask(callers, ACTIVE);
            machine.run(&routine.body)?;
            machine.copy_mask(ACTIVE, callers);
            Ok(())
        });
        if let Some(result) = result {
            let regs = self.allocate(returned.len());
            self.copy(&regs, &returned);
            self.frame.values.insert(result, Value::Words(regs));
        }
        Ok(())
    }

    /// Here a subgroup is one invocation.
    fn subgroup(&mut self, statement: &Statement, span: Span) -> Compiled<()> {
        let (result, words) = match *statement {
            Statement::SubgroupBallot { result, predicate } => {
                let (vote, zero) =
                    (predicate.map_or(Ok(vec![ACTIVE]), |vote| self.operand(vote))?, self.constant(0u32));
                (result, vec![self.map([vote[0]], |[vote]: [u32; 1]| vote & 1), zero, zero, zero])
            }
            Statement::SubgroupCollectiveOperation {
                op,
                collective_op: naga::CollectiveOperation::ExclusiveScan,
                argument,
                result,
            } => {
                let identity = match (op, self.scalar(argument).kind) {
                    (naga::SubgroupOperation::Mul, naga::ScalarKind::Float) => 1f32.word(),
                    (op, _) => (op == naga::SubgroupOperation::Mul).into(),
                };
                (result, vec![self.constant(identity); self.operand(argument)?.len()])
            }
            Statement::SubgroupCollectiveOperation { argument, result, .. }
            | Statement::SubgroupGather { argument, result, .. } => (result, self.operand(argument)?),
            _ => return unsupported(span, "such statement"),
        };
        self.frame.values.insert(result, Value::Words(words));
        Ok(())
    }
}
