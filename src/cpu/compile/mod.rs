//! Compiles naga's IR to closures over registers, a technique known as closure compilation.
//!
//! Every value is split into scalars, each in a register of its own, so swizzles, fields and
//! constructors cost nothing. An operation is a closure that fills a register in all lanes, and a
//! branch or a loop is a closure that narrows the mask of active lanes around its blocks.
//!
//! ```text
//! function f(v: vec2, k: f32): f32 {      v is r2 and r3, and k is r4
//!   return (v * k).y;                     r8 = r3 * r4
//! }                                       r2 * r4 is dead, and is left out
//! ```
//!
//! This file has the state and the means to emit an operation. Each of the others compiles one
//! part of the IR, except for [`liveness`], which finds the dead code, and [`homes`], which packs the rest.

/// Applies a closure to registers that hold the type before it.
macro_rules! lanes {
    ($compiler:expr, [$($reg:ident),*]: $ty:ty => $body:expr) => {
        $compiler.map::<_, $ty, _>([$($reg),*], #[inline(always)] |[$($reg),*]| $body)
    };
}

mod access;
mod atomics;
mod checks;
mod doubles;
mod expr;
mod function;
mod homes;
mod image;
mod layout;
mod liveness;
mod math;
mod memory;
mod statement;
mod subgroups;
mod variables;
mod widths;

use super::fault::Outcome;
use super::formulas::Formulas;
use super::machine::{ACTIVE, FIRST_FREE, Machine, Op, Reg, lane_of, lanewise, widest};
use super::program::{Program, Routine};
use super::resources::Resources;
use super::value::Value;
use super::word::Word;
use crate::Shader;
use liveness::Liveness;
use naga::valid::FunctionInfo;
use naga::{Expression, Function, GlobalVariable, Handle, Module, Span};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use variables::Variables;

/// A function, with those of its arguments that are no plain values.
type RoutineKey = (Handle<Function>, Vec<Option<Value>>);

struct Compiler<'c> {
    shader: &'c Shader,
    module: &'c Module,
    resources: &'c Resources,
    formulas: Formulas<'c>,
    /// The lengths that overrides give to the arrays used so far.
    lengths: FxHashMap<Handle<naga::Override>, u32>,
    frame: Frame<'c>,
    /// How many are allocated.
    registers: u32,
    constants: Vec<(Reg, u32)>,
    privates: Vec<(Reg, u32)>,
    workgroup_words: usize,
    globals: FxHashMap<Handle<GlobalVariable>, Value>,
    /// The registers of each named constant.
    tables: FxHashMap<Handle<naga::Constant>, Vec<Reg>>,
    variables: Variables,
    liveness: Liveness,
    /// The register of each constant word.
    scalars: FxHashMap<u32, Reg>,
    routines: FxHashMap<RoutineKey, Arc<Routine>>,
}

/// The function being compiled.
struct Frame<'c> {
    function: &'c Function,
    info: &'c FunctionInfo,
    arguments: Vec<Value>,
    locals: Vec<Reg>,
    values: FxHashMap<Handle<Expression>, Value>,
    span: Span,
    ops: Vec<Op>,
    result: Vec<Reg>,
    /// Whether it is inlined and returns only at its end, so that its result needs no variable.
    has_one_exit: bool,
    /// Where lanes wait after `break`, and after `continue`.
    jumps: [Reg; 2],
}

impl<'c> Frame<'c> {
    fn new(function: &'c Function, info: &'c FunctionInfo) -> Self {
        let (arguments, locals, values, span, ops, result) = Default::default();
        Self { function, info, arguments, locals, values, span, ops, result, has_one_exit: false, jumps: [ACTIVE; 2] }
    }
}

pub fn compile(shader: &Shader, resources: &Resources, function: &Function, info: &FunctionInfo) -> Outcome<Program> {
    let attempt = |liveness| {
        let mut compiler = Compiler {
            shader,
            module: &shader.module,
            resources,
            formulas: Formulas::new(&shader.module, &resources.overrides),
            lengths: FxHashMap::default(),
            frame: Frame::new(function, info),
            registers: FIRST_FREE,
            constants: Vec::new(),
            privates: Vec::new(),
            workgroup_words: 0,
            globals: FxHashMap::default(),
            tables: FxHashMap::default(),
            variables: Variables::default(),
            liveness,
            scalars: FxHashMap::default(),
            routines: FxHashMap::default(),
        };
        let routine = compiler.routine(function, info, &vec![None; function.arguments.len()])?;
        let Compiler { registers, constants, privates, workgroup_words, mut liveness, .. } = compiler;
        liveness.need(&routine.result);
        let homes = liveness.lives.homes(registers);
        Outcome::Ok((Program { routine, homes, constants, privates, workgroup_words }, liveness))
    };
    let (_, liveness) = attempt(Liveness::default())?;
    Ok(attempt(liveness.solved())?.0)
}

impl<'c> Compiler<'c> {
    fn register(&mut self) -> Reg {
        self.registers += 1;
        Reg(self.registers - 1)
    }

    /// Consecutive registers.
    fn allocate(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.register()).collect()
    }

    fn constant<T: Word>(&mut self, value: T) -> Reg {
        if let Some(&known) = self.scalars.get(&value.word()) {
            return known;
        }
        let reg = self.register();
        self.constants.push((reg, value.word()));
        *self.scalars.entry(value.word()).or_insert(reg)
    }

    fn push(&mut self, op: impl Fn(&mut Machine) -> Outcome + Send + Sync + 'static) {
        self.frame.ops.push(Box::new(op));
    }

    /// An operation that cannot fail.
    fn act(&mut self, op: impl Fn(&mut Machine) + Send + Sync + 'static) {
        self.push(move |machine| {
            op(machine);
            Ok(())
        });
    }

    /// A new register that holds a function of others.
    fn map<const N: usize, A: Word, R: Word>(
        &mut self,
        from: [Reg; N],
        each: impl Fn([A; N]) -> R + Send + Sync + 'static,
    ) -> Reg {
        self.map_mostly(from, each, |_| None)
    }

    /// The same, where `each` is right but for the rare lanes to which `otherwise` gives a value.
    fn map_mostly<const N: usize, A: Word, R: Word>(
        &mut self,
        from: [Reg; N],
        each: impl Fn([A; N]) -> R + Send + Sync + 'static,
        otherwise: impl Fn([A; N]) -> Option<R> + Send + Sync + 'static,
    ) -> Reg {
        let to = self.register();
        if !self.liveness.derive(to, &from) {
            return to;
        }
        let op = widest(
            #[inline(always)]
            move |machine| {
                if let Some(words) = machine.shared_words(from) {
                    let operands = typed(words);
                    return machine.fill(to, otherwise(operands).unwrap_or_else(|| each(operands)).word());
                }
                machine.map_rows(
                    to,
                    from,
                    #[inline(always)]
                    |rows| {
                        let mut row = lanewise(
                            rows,
                            #[inline(always)]
                            |words| each(typed(words)).word(),
                        );
                        for (lane, word) in row.iter_mut().enumerate() {
                            if let Some(rare) = otherwise(typed(lane_of(rows, lane))) {
                                *word = rare.word();
                            }
                        }
                        row
                    },
                );
            },
        );
        self.frame.ops.push(op);
        to
    }
}

#[inline(always)]
fn typed<const N: usize, T: Word>(words: [u32; N]) -> [T; N] {
    let mut values = [T::from_word(0); N];
    for index in 0..N {
        values[index] = T::from_word(words[index]);
    }
    values
}
