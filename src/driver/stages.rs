//! Runs the stages in order, with the passes among them.

use super::Settings;
use crate::budget::Budget;
use crate::diagnostic::{Code, Error, Fix, Report};
use crate::frontend::Name;
use crate::frontend::aliases::{self, Plans};
use crate::frontend::check::{self, Decisions, Request};
use crate::frontend::grad;
use crate::frontend::ids::InstanceId;
use crate::frontend::kernels;
use crate::frontend::lower::{self, Lowered};
use crate::frontend::numbers::interference;
use crate::frontend::recording;
use crate::frontend::resolve::{self, Files, Program};
use crate::frontend::tree::Checked;
use crate::frontend::types::Allowances;
use crate::passes::bindings;
use crate::passes::{demote, fragment, lost_writes, prune, recursion, stages, termination, uniformity, validate};
use crate::reflect::formulas;
use crate::repairs::{Level, Targets};
use crate::shader::{Recipe, Shader};
use crate::source::{Loader, Sources, Span};
use crate::stack::with_room;
use indexmap::IndexMap;
use std::path::Path;
use std::sync::Arc;

type Defines = IndexMap<String, crate::Define>;

pub fn compile(
    path: &Path,
    source: &str,
    loader: Option<&mut dyn Loader>,
    settings: &Settings,
) -> Result<Shader, Error> {
    with_room(|| {
        let (mut report, budget) = (Report::default(), &Budget::new());
        let files = resolve::load(path, source, loader.map(|loader| loader as _), &mut report);
        let lowered = with_request(&files, &settings.defines, budget, &mut report, |request, report| {
            translate(request, settings, report)
        });
        let (sources, links) = files.into_parts();
        // Each setting is named, since a reload must repeat them all.
        let Settings { ref defines, serial_kernels, float64, console } = *settings;
        let (sources, recipe) =
            (Arc::new(sources), Recipe { links, defines: defines.clone(), serial_kernels, float64, console });
        match lowered.and_then(|lowered| finish(lowered, &sources, budget, &mut report)) {
            Some(shader) => {
                let (module, info) = shader.used();
                let shared = shader.repaired(module, info, Level::Shared, Targets::all())?;
                Ok(Shader { shared, warnings: report.finish(), recipe, ..shader })
            }
            None => Err(Error::new(report, sources)),
        }
    })
}

/// Runs the stages from `check` to `lower`.
fn translate(request: &Request, settings: &Settings, report: &mut Report) -> Option<Lowered> {
    let (mut checked, mut plans) = analyse(request, report)?;
    if !checked.logs.calls.is_empty() {
        // The mistakes are those of the source as it is, and the results are those of the source without the calls.
        let (request, mut found) =
            (Request { acting_log_arguments: Some(checked.logs.acting.clone()), ..*request }, Report::default());
        let silent = analyse(&request, &mut found);
        report.0.extend(found.0.into_iter().filter(|_| silent.is_none()));
        match silent? {
            (silent, _) if settings.console => interference::check(&checked, &silent, report),
            silent => (checked, plans) = silent,
        }
    }
    (checked, plans) = grad::differentiate(checked, plans, report)?;
    if !checked.logs.calls.is_empty() {
        recording::prepare(&mut checked, report);
    }
    let mut kernels = Vec::new();
    if !checked.kernels.is_empty() {
        (checked, plans, kernels) = kernels::plan(checked, plans, request.sources, settings.serial_kernels, report);
        bindings::check(&checked, report);
    }
    (checked, plans) = recording::finish(checked, plans, report);
    request.program.budget.settle(report);
    (!report.has_errors()).then(|| lower::lower(&checked, &plans, kernels, settings.float64, report))
}

#[cfg(any(feature = "bindings", feature = "reload"))]
impl Shader {
    /// Checks the program again, for what only bindings need. `reflection` is its own.
    pub(crate) fn host_values(&self, reflection: &crate::reflect::Reflection) -> check::HostValues {
        let wanted: Vec<_> = reflection.structs.iter().map(|each| (each.origin.span, each.name.as_str())).collect();
        with_room(|| {
            let files = self.recipe.links.reopen(&self.sources);
            with_request(&files, &self.recipe.defines, &Budget::new(), &mut Report::default(), |request, _| {
                Some(check::host_values(request, &wanted))
            })
        })
        .expect("a program that has compiled can be declared")
    }
}

pub fn names_at(
    path: &Path,
    source: &str,
    loader: Option<&mut dyn Loader>,
    defines: &Defines,
    word: Span,
) -> Option<(Vec<Name>, Sources)> {
    with_room(|| {
        let mut report = Report::default();
        let files = resolve::load(path, source, loader.map(|loader| loader as _), &mut report);
        let mut ask = |defines: &Defines| {
            with_request(&files, defines, &Budget::new(), &mut report, |request, _| {
                Some(check::names_at(request, word))
            })
        };
        let answer = ask(defines)?;
        let other = answer.other_variant.and_then(|more| ask(&defines.clone().into_iter().chain(more).collect()));
        let names = other.filter(|other| other.other_variant.is_none()).map_or(answer.names, |other| other.names)?;
        Some((names, files.into_sources()))
    })
}

/// Lends an editor's `question` a program whose names are resolved. `None` if its first file does not parse.
pub fn inspect<T>(
    path: &Path,
    source: &str,
    loader: Option<&mut dyn Loader>,
    defines: &Defines,
    question: impl FnOnce(&Request) -> T,
) -> Option<T> {
    with_room(|| {
        let mut report = Report::default();
        let files = resolve::load(path, source, loader.map(|loader| loader as _), &mut report);
        with_request(&files, defines, &Budget::new(), &mut report, |request, _| Some(question(request)))
    })
}

/// Declares what `files` hold, and lends `work` all that checking them needs.
pub(super) fn with_request<T>(
    files: &Files,
    defines: &Defines,
    budget: &Budget,
    report: &mut Report,
    work: impl FnOnce(&Request, &mut Report) -> Option<T>,
) -> Option<T> {
    let program = &Program::declare(files, budget, report)?;
    let (local_items, types) = Default::default();
    work(
        &Request {
            program,
            sources: &files.sources,
            defines,
            acting_log_arguments: None,
            types: &types,
            local_items: &local_items,
        },
        report,
    )
}

/// Checks a program and plans its objects. `None` if it has errors.
pub(super) fn analyse<'a>(request: &Request<'a>, report: &mut Report) -> Option<(Checked<'a>, Plans)> {
    let (budget, mut decisions) = (request.program.budget, Decisions::default());
    loop {
        let (mut checked, mut found) = check::check(request, &mut decisions);
        let is_acyclic = !budget.is_spent() && tree_passes(&checked, request.program.allowances, budget, &mut found);
        let plans = is_acyclic.then(|| aliases::plan(&mut checked, &mut found));
        budget.settle(&mut found);
        // A static field or an array of a kernel that a call turns out to write was wrongly taken to be fixed.
        let needs_retry = plans.as_ref().is_some_and(|plans| decisions.add_written_globals(&plans.written_globals));
        if !needs_retry || found.has(Code::Limit) {
            fit_fixes(request, &mut found);
            report.0.append(&mut found.0);
            return Some((checked, plans.filter(|_| !report.has_errors())?));
        }
    }
}

/// The stages offer a fix for an expression without knowing where that stands.
fn fit_fixes(request: &Request, report: &mut Report) {
    for diagnostic in report.0.iter_mut().take(crate::limits::DIAGNOSTICS) {
        let fix = diagnostic.fix.take().filter(|fix| !fix.span.is_built_in());
        diagnostic.fix =
            fix.and_then(|fix @ Fix { span, .. }| request.program.locals(span).fitted(fix, request.sources.text(span)));
    }
}

/// Runs the passes that read the tree and the call graph, and says whether that has no cycle.
fn tree_passes(checked: &Checked, allowances: Allowances, budget: &Budget, report: &mut Report) -> bool {
    if !allowances.contains(Allowances::ENDLESS_LOOPS) {
        termination::check(checked, budget, report);
    }
    lost_writes::check(checked, report);
    bindings::check(checked, report);
    let roots: Vec<_> = checked.roots.iter().map(|root| root.node()).collect();
    let exports: Vec<_> = checked.exports.iter().map(|(export, _)| export.node()).collect();
    let is_acyclic =
        recursion::check(&checked.calls, &[&roots[..], &[InstanceId::OUTSIDE.node()]].concat(), budget, report);
    stages::check(checked, &exports, &roots, budget, report);
    is_acyclic
}

/// Runs the passes that read the module.
fn finish(
    Lowered { mut module, mut exports, origins, extensions }: Lowered,
    sources: &Arc<Sources>,
    budget: &Budget,
    report: &mut Report,
) -> Option<Shader> {
    validate::check_nesting(&module, report);
    if report.has_errors() {
        return None;
    }
    uniformity::check(&module, sources, budget, report);
    fragment::check_depth(&module, report);
    formulas::check_defaults(&module, report);
    let costs = fragment::costs(&module);
    demote::run(&mut module, &mut exports, budget);
    budget.settle(report);
    if report.has_errors() {
        return None;
    }
    let (info, is_baseline) = validate::validate_and_rank(&module, report)?;
    let lean = match prune::unused_resources(&module, &info) {
        Some(lean) => Some(validate::validate(&lean, report).map(|info| (lean, info))?),
        None => None,
    };
    let (sources, (shared, linked_version, demands_by_name, warnings, recipe)) = (sources.clone(), Default::default());
    let shader = Shader {
        module,
        info,
        is_baseline,
        lean,
        shared,
        linked_version,
        demands_by_name,
        sources,
        warnings,
        exports,
        origins,
        costs,
        extensions,
        recipe,
    };
    shader.warn_above_default_limits(report);
    Some(shader)
}
