//! Runs the stages in order: `resolve`, `check`, `effects`, `lower`, and the passes among them.

use super::Name;
use super::check::{self, Checked, Lessons};
use super::effects::{self, Plans};
use super::ids::InstanceId;
use super::lower::{self, Lowered};
use super::resolve::{self, Files, Program};
use crate::budget::Budget;
use crate::diagnostic::{Code, Error, Report};
use crate::passes::{demote, fragment, recursion, stages, uniformity, validate};
use crate::shader::Shader;
use crate::source::{Loader, Sources, Span};
use crate::stack::with_room;
use indexmap::IndexMap;
use std::path::Path;
use std::sync::Arc;

type Defines = IndexMap<String, f64>;

pub fn compile(path: &Path, source: &str, loader: Option<&mut dyn Loader>, defines: &Defines) -> Result<Shader, Error> {
    with_room(|| {
        let mut report = Report::default();
        let files = resolve::load(path, source, loader.map(|loader| loader as _), &mut report);
        let budget = &Budget::new();
        let lowered = analyse(&files, defines, None, budget, &mut report, |program, checked, plans, report| {
            let plans = plans.filter(|_| !report.has_errors())?;
            Some(lower::lower(checked, &plans, &program.extensions, report))
        });
        let sources = Arc::new(files.into_sources());
        match lowered.and_then(|lowered| finish(lowered, &sources, budget, &mut report)) {
            Some(shader) => Ok(Shader { warnings: report.finish(), ..shader }),
            None => Err(Error::new(report, sources)),
        }
    })
}

pub fn sight(
    path: &Path,
    source: &str,
    loader: Option<&mut dyn Loader>,
    defines: &Defines,
    word: Span,
) -> Option<(Vec<Name>, Sources)> {
    with_room(|| {
        let mut report = Report::default();
        let files = resolve::load(path, source, loader.map(|loader| loader as _), &mut report);
        let names = analyse(&files, defines, Some(word), &Budget::new(), &mut report, |_, checked, _, _| {
            checked.sighted.take()
        })?;
        Some((names, files.into_sources()))
    })
}

/// Checks and plans a program until an attempt learns nothing new, and gives that attempt to `then`.
fn analyse<T>(
    files: &Files,
    defines: &Defines,
    probe: Option<Span>,
    budget: &Budget,
    report: &mut Report,
    then: impl FnOnce(&Program, &mut Checked, Option<Plans>, &mut Report) -> Option<T>,
) -> Option<T> {
    let program = &Program::declare(files, budget, report)?;
    let (local_items, types) = Default::default();
    let input =
        check::Input { program, sources: &files.sources, defines, probe, types: &types, local_items: &local_items };
    let mut lessons = Lessons::default();
    loop {
        let mut checked = check::check(&input, &mut lessons);
        let mut found = std::mem::take(&mut checked.report);
        let is_acyclic = !budget.is_spent() && check_calls(&checked, budget, &mut found);
        let plans = (is_acyclic && !lessons.learnt).then(|| effects::plan(&mut checked, &mut lessons, &mut found));
        budget.settle(&mut found);
        if !std::mem::take(&mut lessons.learnt) || found.0.iter().any(|error| error.code == Code::Limit) {
            report.0.append(&mut found.0);
            return then(program, &mut checked, plans, report);
        }
    }
}

/// Runs the passes that read the call graph, and says whether it has no cycle.
fn check_calls(checked: &Checked, budget: &Budget, report: &mut Report) -> bool {
    let roots: Vec<_> = checked.roots.iter().map(|root| root.node()).collect();
    let exports: Vec<_> = checked.exports.iter().map(|(export, _)| export.node()).collect();
    let entries: Vec<_> = checked.entries.iter().map(|entry| (entry.instance.node(), entry.stage)).collect();
    let is_acyclic =
        recursion::check(&checked.calls, &[&roots[..], &[InstanceId::default().node()]].concat(), budget, report);
    stages::check(&checked.calls, &entries, &exports, &roots, budget, report);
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
    let costs = fragment::costs(&module);
    demote::run(&mut module, &mut exports, budget);
    budget.settle(report);
    if report.has_errors() {
        return None;
    }
    let info = validate::validate(&module, report)?;
    Some(Shader { module, info, sources: sources.clone(), warnings: Vec::new(), exports, origins, costs, extensions })
}
