//! Applies each quick fix that a case is offered, and compiles again.

use crate::{Result, said};
use naga_ts::{Diagnostic, FileLoader, Frontend, Sources};
use std::path::Path;

/// A fix must mend its line, unless that has other mistakes too, and then must leave fewer.
pub fn check(path: &Path, diagnostics: &[Diagnostic], sources: &Sources) -> Result {
    let source = std::fs::read_to_string(path)?;
    let line_of = |diagnostic: &Diagnostic, sources: &Sources| {
        let location = sources.location(diagnostic.span);
        (location.path == path).then_some(location.line)
    };
    for diagnostic in diagnostics {
        let Some((fix, line)) = diagnostic.fix.as_ref().zip(line_of(diagnostic, sources)) else { continue };
        let on_its_line =
            |all: &[Diagnostic], sources| all.iter().filter(|each| line_of(each, sources) == Some(line)).count();
        let mut mended = source.clone();
        mended.replace_range(sources.file(fix.span).range(fix.span), &fix.replacement);
        let compiled = Frontend::new().with_loader(FileLoader::new()).compile_as(path, &mended);
        let (left, new_sources) = said(&compiled);
        if on_its_line(left, new_sources) >= on_its_line(diagnostics, sources) {
            let shown: String = left
                .iter()
                .filter(|each| line_of(each, new_sources) == Some(line))
                .map(|each| each.emit_to_string(new_sources))
                .collect();
            return Err(format!("the fix `{}` does not mend line {line}:\n{shown}", fix.replacement).into());
        }
    }
    Ok(())
}
