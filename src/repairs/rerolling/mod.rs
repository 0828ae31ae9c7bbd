//! DXC compiles a function anew for each call, and Direct3D's drivers get all those copies. So where a block calls a
//! large function several times, the calls become the trips of a loop that holds just one. The number of the trip
//! picks the code that stood between them.
//!
//! ```text
//! a = slope(x);                 argument = x;
//! b = slope(x + a);      ->     for (trip = 0; trip < 2; trip++) {
//! return a + b;                   result = slope(argument);
//!                                 if (trip == 0) { a = result; argument = x + a; }
//!                               }
//!                               return a + result;
//! ```
//!
//! No module that may reach Vulkan gets this, since lavapipe gives an invocation few trips of loops in all.

mod runs;

use super::facts::Facts;
use super::toolkit::{self, Editor, Expr, Number, Path, Rule};
use super::{Level, Targets};
use crate::budget::Budget;
use crate::diagnostic::Report;
use crate::passes::uniformity;
use crate::source::Sources;
use naga::valid::ModuleInfo;
use naga::{
    Block, Expression, FastIndexMap, Function, Handle, Module, Scalar, Statement, SwitchCase, SwitchValue, TypeInner,
};
use runs::{Call, Gap, Run, runs};

/// A copy of `module` with such loops, if it gains by one. The other repairs come after, since its variables may need
/// them.
///
/// One call with a varying argument makes all that its loop carries look varying. So there is no copy if FXC would
/// then refuse a barrier or a derivative, or if naga might ask a feature for the index of a binding array.
pub fn rerolled(
    module: &Module,
    info: &ModuleInfo,
    sources: &Sources,
    level: Level,
    to: Targets,
) -> Result<Option<Module>, naga::Span> {
    if level == Level::Shared || to != Targets::HLSL {
        return Ok(None);
    }
    let has_binding_array = module.types.iter().any(|(_, ty)| matches!(ty.inner, TypeInner::BindingArray { .. }));
    // A filter would hide from our analysis what FXC's still finds.
    if has_binding_array || !module.diagnostic_filters.is_empty() {
        return Ok(None);
    }
    let copy = toolkit::apply(&Facts::new(module, info, &[]), std::iter::once(&LOOP_OVER_CALLS))?;
    Ok(copy.filter(|copy| {
        let (budget, mut report) = (Budget::new(), Report::default());
        uniformity::check(copy, sources, &budget, &mut report);
        budget.settle(&mut report);
        !report.has_errors()
    }))
}

const LOOP_OVER_CALLS: Rule = Rule::Block(
    |code, block| !runs(code, block).is_empty(),
    |editor, block| {
        let mut next = 0;
        for run in runs(&editor.old, block) {
            editor.copy_statements(block, next..run.first.position);
            Loop::new(editor, &run).write(editor, block);
            next = run.last().position + 1;
        }
        editor.copy_statements(block, next..block.len());
    },
);

/// The variables of the loop that stands for a run.
struct Loop<'r> {
    run: &'r Run<'r>,
    frames: FastIndexMap<Handle<Function>, Frame>,
    /// Those of the old values that outlive their trip.
    kept: FastIndexMap<Expr, Path>,
}

impl<'r> Loop<'r> {
    fn new(editor: &mut Editor, run: &'r Run) -> Self {
        let mut frames = FastIndexMap::default();
        for call in run.calls() {
            frames.entry(call.callee).or_insert_with(|| Frame::new(editor, call.callee));
        }
        let code = editor.old;
        let keep = |&value: &Expr| {
            let ty = editor.handle(code.info[value].ty.clone());
            (value, editor.variable(code.function.named_expressions.get(&value).map_or("kept", String::as_str), ty))
        };
        Self { run, frames, kept: run.gaps.iter().flat_map(|gap| &gap.outliving).map(keep).collect() }
    }

    fn write(&self, editor: &mut Editor, block: &Block) {
        self.pass(editor, self.run.first);
        let zero = editor.literal(Scalar::U32, 0.);
        editor.count(zero, 1, self.run.calls().count() as u32, |editor, trip| {
            let calls = self.frames.iter().map(|(&callee, frame)| {
                let trips = (0..).zip(self.run.calls()).filter(|(_, call)| call.callee == callee);
                (trips.map(|(trip, _)| trip).collect(), editor.block(|editor| frame.call(editor, callee)))
            });
            let calls = switch(trip, calls);
            editor.push(calls);
            let gaps = (0..).zip(&self.run.gaps);
            let gaps = gaps.map(|(trip, gap)| (vec![trip], editor.block(|editor| self.cross(editor, block, gap))));
            let gaps = switch(trip, gaps);
            editor.push(gaps);
        });
        for &value in self.kept.keys() {
            let uses_inside: usize = self.run.gaps.iter().map(|gap| gap.uses_of(value)).sum();
            if editor.old.info[value].ref_count > uses_inside {
                self.recall(editor, value);
            }
        }
        self.receive(editor, self.run.last());
    }

    /// Goes from one call's result to the next call's arguments.
    fn cross(&self, editor: &mut Editor, block: &Block, gap: &Gap) {
        for &value in gap.uses.keys().filter(|value| !gap.outliving.contains(*value)) {
            self.recall(editor, value);
        }
        self.receive(editor, gap.before);
        editor.copy_statements(block, gap.positions());
        for value in &gap.outliving {
            editor.plain_store(&self.kept[value], editor.copy_of(*value));
        }
        self.pass(editor, gap.after);
    }

    fn pass(&self, editor: &mut Editor, call: Call) {
        for (variable, argument) in self.frames[&call.callee].arguments.iter().zip(call.arguments) {
            editor.plain_store(variable, editor.copy_of(*argument));
        }
    }

    fn receive(&self, editor: &mut Editor, call: Call) {
        if let (Some(result), Some(variable)) = (call.result, &self.frames[&call.callee].result) {
            read_back(editor, result, variable);
        }
    }

    /// Does nothing for a value that no trip keeps, which is in scope anyway.
    fn recall(&self, editor: &mut Editor, value: Expr) {
        if let Some(variable) = self.kept.get(&value) {
            read_back(editor, value, variable);
        }
    }
}

/// The variables through which the loop's one call of a function takes its arguments and gives its result.
struct Frame {
    arguments: Vec<Path>,
    result: Option<Path>,
}

impl Frame {
    fn new(editor: &mut Editor, callee: Handle<Function>) -> Self {
        let callee = &editor.old.facts.module.functions[callee];
        let parameters = callee.arguments.iter();
        let arguments = parameters.map(|each| editor.variable(each.name.as_deref().unwrap_or("argument"), each.ty));
        Self {
            arguments: arguments.collect(),
            result: callee.result.as_ref().map(|result| editor.variable("result", result.ty)),
        }
    }

    fn call(&self, editor: &mut Editor, function: Handle<Function>) {
        let arguments = self.arguments.iter().map(|variable| editor.load(variable.clone())).collect();
        let result = self.result.as_ref().map(|_| editor.add_result(Expression::CallResult(function)));
        editor.push(Statement::Call { function, arguments, result });
        if let (Some(variable), Some(result)) = (&self.result, result) {
            editor.plain_store(variable, result);
        }
    }
}

/// From here on, what `variable` now holds stands for the old `value`.
fn read_back(editor: &mut Editor, value: Expr, variable: &Path) {
    let loaded = editor.load(variable.clone());
    editor.replace(value, loaded);
}

/// Runs the block that lists `trip`, if one does.
fn switch(trip: Number, arms: impl Iterator<Item = (Vec<u32>, Block)>) -> Statement {
    let label = |value| SwitchCase { value, body: Block::new(), fall_through: true };
    let mut cases = Vec::new();
    for (trips, body) in arms {
        cases.extend(trips.into_iter().map(SwitchValue::U32).map(label));
        let last = cases.last_mut().expect("an arm has a trip");
        (last.body, last.fall_through) = (body, false);
    }
    cases.push(SwitchCase { fall_through: false, ..label(SwitchValue::Default) });
    Statement::Switch { selector: trip.expr, cases }
}
