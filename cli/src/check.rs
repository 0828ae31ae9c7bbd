//! `naga-ts check`, over every combination of the values that `-D` lists.

use crate::args::Source;
use crate::combinations::Combinations;
use crate::session::{Failure, Session};
use naga_ts::{Diagnostic, Severity, Sources};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A mistake, and the combinations that have it.
struct Finding {
    diagnostic: Diagnostic,
    sources: Sources,
    found_in: BTreeSet<usize>,
}

pub fn run(files: &[PathBuf], source: &Source, session: &mut Session) -> Result<(), Failure> {
    let combinations = Combinations::new(&source.define)?;
    for file in files {
        let result = match combinations.count() {
            1 => session.compile(file, source).map(drop),
            _ => check_each(file, source, &combinations, session),
        };
        session.record(result);
    }
    Ok(())
}

fn check_each(file: &Path, source: &Source, combinations: &Combinations, session: &mut Session) -> Result<(), Failure> {
    let (text, mut findings) = (session.piped(file)?, BTreeMap::new());
    for index in 0..combinations.count() {
        let mut gather = |diagnostics: &[Diagnostic], sources: &Sources| {
            for diagnostic in diagnostics {
                let Diagnostic { span, code, message, .. } = diagnostic;
                let new = || Finding { diagnostic: diagnostic.clone(), sources: sources.clone(), found_in: [].into() };
                // No define changes which files are read, so spans are the same in each combination.
                let key = (span.start, span.end, code.to_string(), message.clone());
                findings.entry(key).or_insert_with(new).found_in.insert(index);
            }
        };
        match session
            .compile_variant(file, text.as_deref(), source.float64, combinations.get(index))
            .map_err(Failure::from)
        {
            Ok(shader) => gather(shader.warnings(), shader.sources()),
            Err(Failure::Source(error)) => gather(error.diagnostics(), error.sources()),
            Err(usage) => return Err(usage),
        }
    }
    for Finding { diagnostic, sources, found_in } in findings.into_values() {
        session.show_one(&diagnostic, &sources, Some(&combinations.summarize(&found_in)));
        if diagnostic.severity == Severity::Error {
            session.fail();
        }
    }
    Ok(())
}
