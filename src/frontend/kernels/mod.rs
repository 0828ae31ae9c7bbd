//! Kernel functions: turns the loops of one into dispatches.
//!
//! In goes the tree of a kernel, which has been checked and planned as the plain function that it is. Out come a
//! compute entry for each step, and a plan for the host.
//!
//! ```text
//! let sum = 0;                             repeated wherever it is needed
//! for (const x of xs) sum += x;            centre, centre_step2, centre_step3: the trips, and the tree over them
//! const mean = sum / xs.length;            centre_step4, serial, leaves `sum` in the scratch
//! for (...) xs[i] -= mean;                 centre_step5: loads `sum`, computes `mean`, runs one trip
//! ```
//!
//! | Files | Job |
//! | --- | --- |
//! | `statements` | flattens the kernel, inlining the calls that loop over an array |
//! | `term`, `operation`, `polynomial`, `counting` | symbolic values, and the number of trips |
//! | `walker`, `accesses` | what each statement reads and writes |
//! | `independence`, `spans`, `analysis` | which loops are parallel, and what a host must check |
//! | `slices`, `steps`, `buffers` | what each step runs, and how values cross |
//! | `loops`, `reduction`, `subtree`, `scan` | the steps of a parallel loop |
//! | `copies` | refuses a write that would be lost |

mod accesses;
mod analysis;
mod buffers;
mod copies;
mod counting;
mod independence;
mod loops;
mod operation;
mod plan;
mod polynomial;
mod reduction;
mod scan;
mod slices;
mod spans;
mod statements;
mod steps;
mod subtree;
mod term;
mod walker;

pub use operation::{Arithmetic, Operation};
pub use plan::{Condition, Invocations, KernelPlan, Size, WORKGROUPS_PER_SIDE, Work};
pub use term::{Leaf, Term};

use super::aliases::{self, Plans};
use super::errors::{self, Obstacle};
use super::tree::{Builder, Checked, Kernel, Kind};
use super::types::Ty;
use crate::diagnostic::Report;
use crate::source::{Sources, Span};
use accesses::Root;
use analysis::{Analysed, Analysis, Role};
use buffers::{Buffers, Shared};
use independence::Refusal;
use plan::ParameterPlan;
use statements::Flattener;
use std::cell::RefCell;
use steps::Writer;

/// Adds the steps of each kernel to the program. If `is_serial`, each has one step.
pub fn plan<'a>(
    checked: Checked<'a>,
    plans: Plans,
    sources: &Sources,
    is_serial: bool,
    report: &mut Report,
) -> (Checked<'a>, Plans, Vec<KernelPlan>) {
    copies::check(&checked, &plans, report);
    let mut shared = Shared::default();
    let globals =
        checked.globals.iter().filter(|(_, global)| !global.is_argument).map(|(_, global)| global.name.as_str());
    let entries =
        checked.entries.iter().map(|entry| &entry.name).chain(checked.kernels.iter().map(|kernel| &kernel.name));
    let functions = entries.chain(checked.exports.iter().map(|(_, name)| name)).map(|name| name.as_str());
    shared.names.extend(globals.chain(functions).map(str::to_owned));

    let (planned, checked) = (checked.instances.len(), RefCell::new(checked));
    let kernels = std::mem::take(&mut checked.borrow_mut().kernels);
    let mut planner = Planner { checked: &checked, plans: &plans, sources, is_serial, report };
    let kernels = kernels.iter().map(|kernel| planner.plan(kernel, &mut shared)).collect();
    let checked = checked.into_inner();
    let plans = aliases::extend(&checked, plans, checked.instances.ids().skip(planned));
    (checked, plans, kernels)
}

struct Planner<'p, 'a> {
    checked: &'p RefCell<Checked<'a>>,
    plans: &'p Plans,
    sources: &'p Sources,
    is_serial: bool,
    report: &'p mut Report,
}

impl<'a> Planner<'_, 'a> {
    fn plan(&mut self, kernel: &Kernel, shared: &mut Shared<'a>) -> KernelPlan {
        let (code, mut buffers) = (Builder::new(self.checked, kernel.span), Buffers::new(self.checked, shared, kernel));
        let Analysis { statements, requirements, errors } = self.analyse(&code, &mut buffers);
        self.report.0.extend(errors);
        let reduces = |each: &&Analysed| match &each.role {
            Role::Parallel(parallel) => !parallel.independence.reduced.is_empty(),
            _ => false,
        };
        if let Some(((_, written), each)) = kernel.workgroup_size.zip(statements.iter().find(reduces)) {
            self.report.push(errors::workgroup_size_with_reduction(written, each.statement.site));
        }
        let mut warn = |each: &Analysed| {
            each.serial_loops.iter().filter_map(|(header, refusal)| self.warn(*header, refusal)).collect()
        };
        let reasons = statements.iter().map(&mut warn).collect();
        let mut writer = Writer::new(&code, buffers, &statements);
        writer.write(statements, reasons);
        let Writer { mut buffers, steps, derived, result, .. } = writer;
        let (scratch, checked) = (buffers.finish(), self.checked.borrow());
        let (instance, mut arrays) = (&checked.instances[kernel.instance], buffers.arrays.into_iter());
        let parameter = |id: &_| {
            let (var, is_array) = (&checked.vars[*id], kernel.arrays.iter().any(|(own, _)| own == id));
            let span = if var.span.is_built_in() { kernel.span } else { var.span };
            let array = is_array.then(|| arrays.next()).flatten();
            ParameterPlan { name: var.name.to_string(), span, declared: checked.types.show(var.ty), array }
        };
        KernelPlan {
            name: kernel.name.to_string(),
            span: kernel.span,
            instance: kernel.instance,
            group: kernel.group,
            arguments: buffers.arguments,
            parameters: instance.parameters.iter().map(parameter).collect(),
            result: instance.result.zip(result).map(|(ty, (_, path))| (checked.types.show(ty), path[1])),
            scratch,
            derived,
            requirements,
            steps,
        }
    }

    fn analyse(&self, code: &Builder<'_, 'a>, buffers: &mut Buffers<'_, 'a>) -> Analysis {
        let (kernel, prologue) = (buffers.kernel, buffers.take_parameters(code));
        let flattener = || Flattener::new(code, self.plans, kernel.span);
        let analyse = |statements| {
            analysis::analyse(
                &self.checked.borrow(),
                &code.body.borrow(),
                kernel,
                buffers.arguments,
                &buffers.lengths,
                statements,
            )
        };
        let cut = (!self.is_serial).then(|| flattener().flatten(&prologue, kernel.instance)).flatten().map(analyse);
        cut.filter(|analysis| analysis.statements.iter().all(|each| self.can_cross_steps(code, each))).unwrap_or_else(
            || analyse(flattener().whole(&prologue, kernel.instance, (!self.is_serial).then_some(Obstacle::Tangled))),
        )
    }

    /// Whether the scratch can hold all that `each` leaves in variables, unless it is simply run again.
    fn can_cross_steps(&self, code: &Builder, each: &Analysed) -> bool {
        let checked = self.checked.borrow();
        let declared =
            if let Kind::Let(var, _) = code.kind(each.statement.node) { Some(Root::Variable(var)) } else { None };
        let is_storable = |ty| !matches!(ty, Ty::RayQuery { .. }) && !checked.types.measure(ty).holds.handle;
        let mut changed = each.facts.writes().chain(declared);
        matches!(each.role, Role::Pure)
            || changed.all(|root| !matches!(root, Root::Variable(var) if !is_storable(checked.vars[var].ty)))
    }

    /// Gives the reason, unless the host asked for serial steps.
    fn warn(&mut self, header: Span, (obstacle, access): &Refusal) -> Option<String> {
        if self.is_serial {
            return None;
        }
        let describe = |span: Span| {
            let (text, line) = (self.sources.text(span), self.sources.location(span).line);
            let is_short = (1..=48).contains(&text.len()) && !text.contains('\n');
            if is_short {
                format!("`{}` on line {line}", text.trim_end_matches(';'))
            } else {
                format!("the code on line {line}")
            }
        };
        let (problem, cure) = obstacle.explain(&access.map_or("it".to_owned(), describe));
        self.report.push(errors::loop_runs_serially(header, *access, &problem, &cure));
        Some(problem)
    }
}
