//! The diagnostics of the open files, and which of them an edit makes stale.

use super::disk::{Stamp, Stamping};
use super::documents::{Documents, range};
use super::uri;
use crate::session::PANICKED;
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, TextEdit};
use naga_ts::{Code, Frontend, Severity, Sources};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Diagnostics {
    /// By the open file that was compiled.
    compilations: BTreeMap<PathBuf, Compilation>,
    /// The files that have changed since the last refresh.
    pub changed: BTreeSet<PathBuf>,
}

/// What compiling one open file found, in it and in its imports.
#[derive(Default)]
struct Compilation {
    /// Each path that was read or sought. `None` after a panic, which any file may have caused.
    files: Option<BTreeMap<PathBuf, Stamp>>,
    /// Each with the URI of its file.
    diagnostics: Vec<(String, Diagnostic)>,
}

impl Compilation {
    /// Nothing is known of the file, so it must not look clean.
    fn panicked(uri: &str) -> Self {
        let diagnostic = Diagnostic {
            severity: Some(DiagnosticSeverity::ERROR),
            code: Some(NumberOrString::String(Code::Internal.to_string())),
            source: Some("naga-ts".into()),
            message: PANICKED.into(),
            ..Diagnostic::default()
        };
        Self { files: None, diagnostics: vec![(uri.into(), diagnostic)] }
    }

    fn depends_on(&self, changed: &BTreeSet<PathBuf>) -> bool {
        let is_stale =
            |(path, stamp): (&PathBuf, &Stamp)| changed.contains(&stamp.canonical) || Stamp::of(path) != *stamp;
        self.files.as_ref().map_or(!changed.is_empty(), |files| files.iter().any(is_stale))
    }
}

impl Diagnostics {
    /// Compiles each open file that has changed or imports one that has, in the editor or on disk. Gives the URIs
    /// whose diagnostics may differ now.
    pub fn refresh(&mut self, documents: &Documents) -> BTreeSet<String> {
        self.refresh_with(documents, compile)
    }

    fn refresh_with(
        &mut self,
        documents: &Documents,
        compile: fn(&Documents, &Path, &str) -> Compilation,
    ) -> BTreeSet<String> {
        let changed = std::mem::take(&mut self.changed);
        let importers = self.compilations.iter().filter(|(_, compilation)| compilation.depends_on(&changed));
        let stale: BTreeSet<_> = importers.map(|(root, _)| root).chain(&changed).cloned().collect();
        let mut touched = BTreeSet::new();
        for root in stale {
            let old = self.compilations.remove(&root).unwrap_or_default();
            touched.extend(old.diagnostics.into_iter().map(|(uri, _)| uri));
            if let Some(document) = documents.0.get(&root).filter(|document| uri::is_editable(&document.uri)) {
                let new = catch_unwind(AssertUnwindSafe(|| compile(documents, &root, &document.text)))
                    .unwrap_or_else(|_| Compilation::panicked(&document.uri));
                touched.extend(new.diagnostics.iter().map(|(uri, _)| uri).chain([&document.uri]).cloned());
                self.compilations.insert(root, new);
            }
        }
        touched
    }

    /// Those in one file, each once, however many open files import it.
    pub fn of(&self, uri: &str) -> Vec<&Diagnostic> {
        let mut distinct = Vec::new();
        for (file, diagnostic) in self.compilations.values().flat_map(|compilation| &compilation.diagnostics) {
            if file == uri && !distinct.contains(&diagnostic) {
                distinct.push(diagnostic);
            }
        }
        distinct
    }
}

fn compile(documents: &Documents, path: &Path, text: &str) -> Compilation {
    let loader = Stamping::new(documents);
    let compiled = Frontend::new().with_loader(loader.clone()).compile_as(path, text);
    let (diagnostics, sources) = match &compiled {
        Ok(shader) => (shader.warnings(), shader.sources()),
        Err(error) => (error.diagnostics(), error.sources()),
    };
    let located = |diagnostic: &naga_ts::Diagnostic| {
        (documents.uri(sources.file(diagnostic.span).path()), convert(diagnostic, documents, sources))
    };
    Compilation { files: Some(loader.stamps()), diagnostics: diagnostics.iter().map(located).collect() }
}

fn convert(diagnostic: &naga_ts::Diagnostic, documents: &Documents, sources: &Sources) -> Diagnostic {
    let help: String = diagnostic.help.iter().map(|help| format!("\nhelp: {help}")).collect();
    let related = diagnostic.labels.iter().map(|label| DiagnosticRelatedInformation {
        location: documents.location(sources, label.span),
        message: label.message.clone(),
    });
    let fix = diagnostic.fix.as_ref().map(|fix| TextEdit::new(range(sources, fix.span), fix.replacement.clone()));
    let is_error = diagnostic.severity == Severity::Error;
    Diagnostic {
        range: range(sources, diagnostic.span),
        severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        code: Some(NumberOrString::String(diagnostic.code.to_string())),
        source: Some("naga-ts".into()),
        message: diagnostic.message.clone() + &help,
        related_information: Some(related.collect()),
        data: Some(json!(fix)),
        ..Diagnostic::default()
    }
}

/// The edit that mends a diagnostic, which travels as its `data`.
pub fn fix(diagnostic: &Diagnostic) -> Option<TextEdit> {
    serde_json::from_value(diagnostic.data.clone()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::documents::{Document, canonical};

    #[test]
    fn a_panic_is_an_error_until_any_file_changes() {
        let (path, uri) = (canonical(Path::new("main.ts")), "file:///main.ts");
        let documents = Documents([(path.clone(), Document { uri: uri.into(), text: "".into() })].into());
        let mut diagnostics = Diagnostics { changed: [path].into(), ..Diagnostics::default() };
        assert!(diagnostics.refresh_with(&documents, |_, _, _| panic!("a bug")).contains(uri));
        assert!(diagnostics.refresh(&documents).is_empty());
        let shown: Vec<_> = diagnostics.of(uri).iter().map(|shown| (shown.severity, shown.code.clone())).collect();
        assert_eq!(shown, [(Some(DiagnosticSeverity::ERROR), Some(NumberOrString::String("TS8122".into())))]);

        diagnostics.changed.insert("imported.ts".into());
        assert!(diagnostics.refresh(&documents).contains(uri) && diagnostics.of(uri).is_empty());
    }
}
