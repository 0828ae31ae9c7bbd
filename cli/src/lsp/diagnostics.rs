//! The diagnostics of the open files, and which of them an edit makes stale.

use super::documents::{Documents, canonical, range};
use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, TextEdit};
use naga_ts::{Severity, Sources};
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
    files: BTreeSet<PathBuf>,
    /// Each with the URI of its file.
    diagnostics: Vec<(String, Diagnostic)>,
}

impl Diagnostics {
    /// Compiles each open file that has changed or imports one that has. Gives the URIs whose
    /// diagnostics may differ now.
    pub fn refresh(&mut self, documents: &Documents) -> BTreeSet<String> {
        let changed = std::mem::take(&mut self.changed);
        let importers = self.compilations.iter().filter(|(_, compilation)| !compilation.files.is_disjoint(&changed));
        let stale: BTreeSet<_> = importers.map(|(root, _)| root).chain(&changed).cloned().collect();
        let mut touched = BTreeSet::new();
        for root in stale {
            let old = self.compilations.remove(&root).unwrap_or_default();
            touched.extend(old.diagnostics.into_iter().map(|(uri, _)| uri));
            if let Some(document) = documents.0.get(&root) {
                let new =
                    catch_unwind(AssertUnwindSafe(|| compile(documents, &root, &document.text))).unwrap_or_default();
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
    let compiled = documents.frontend().compile_as(path, text);
    let (diagnostics, sources) = match &compiled {
        Ok(shader) => (shader.warnings(), shader.sources()),
        Err(error) => (error.diagnostics(), error.sources()),
    };
    let located = |diagnostic: &naga_ts::Diagnostic| {
        (documents.uri(sources.file(diagnostic.span).path()), convert(diagnostic, documents, sources))
    };
    Compilation {
        files: sources.files().iter().map(|file| canonical(file.path())).collect(),
        diagnostics: diagnostics.iter().map(located).collect(),
    }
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
