//! Mistakes as data, and the error that carries them.
//!
//! A [`Diagnostic`] has a code, a span and a message, and perhaps labels, a help and a fix. The
//! stages gather them in a report, and `render` shows each in its source.
//!
//! ```text
//! error[TS8004]: unknown function `lerp`
//! 1 │ const half = lerp(0, 1, 0.5);
//!   │              ^^^^
//! ```

mod code;
mod explain;
mod render;
pub(crate) mod suggest;

use crate::limits;
use crate::source::{Sources, Span};
pub use code::Code;
use std::sync::Arc;

/// Whether a diagnostic stops the program from compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The program is refused.
    Error,
    /// The program compiles.
    Warning,
}

/// A place that helps to explain a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The place.
    pub span: Span,
    /// What happens there.
    pub message: String,
}

/// An edit that mends a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The text to replace.
    pub span: Span,
    /// What to write instead.
    pub replacement: String,
}

/// One mistake, or one warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The kind of mistake.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// Where it is wrong.
    pub span: Span,
    /// Other places that take part.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Option<String>,
    /// The edit that `help` describes, where there is just one.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub(crate) fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (message, severity) = (message.into(), Severity::Error);
        Self { severity, code, message, span, labels: Vec::new(), help: None, fix: None }
    }

    pub(crate) fn as_warning(&mut self) -> &mut Self {
        self.severity = Severity::Warning;
        self
    }

    pub(crate) fn label(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        if !span.is_built_in() && span != Span::default() {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn fix(&mut self, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// Offers `name`, if there is one, in place of the text at this diagnostic's span.
    pub(crate) fn did_you_mean(&mut self, name: Option<impl AsRef<str>>) -> &mut Self {
        match name {
            Some(name) => {
                let (name, span) = (name.as_ref(), self.span);
                self.help(format!("did you mean `{name}`?")).fix(span, name)
            }
            None => self,
        }
    }
}

/// The same by value, for the functions that name each mistake.
impl Diagnostic {
    pub(crate) fn into_warning(mut self) -> Self {
        self.as_warning();
        self
    }

    pub(crate) fn with_label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.label(span, message);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help(help);
        self
    }

    pub(crate) fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix(span, replacement);
        self
    }

    pub(crate) fn with_suggestion(mut self, name: Option<impl AsRef<str>>) -> Self {
        self.did_you_mean(name);
        self
    }
}

/// The diagnostics gathered so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report(pub Vec<Diagnostic>);

impl Report {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.0.push_mut(Diagnostic::error(code, span, message))
    }

    /// A mistake of ours.
    pub fn internal(&mut self, span: Span, message: String) -> &mut Diagnostic {
        self.error(Code::Internal, span, message).help("this is a bug in naga-ts; please report it with this source")
    }

    pub fn has(&self, code: Code) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.code == code)
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Sorts by place, and keeps one of a mistake that several copies of a function share.
    pub fn finish(self) -> Vec<Diagnostic> {
        let mut all = self.0;
        all.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        all.dedup_by_key(|diagnostic| (diagnostic.span, diagnostic.code));
        if all.len() > limits::DIAGNOSTICS {
            // Errors go first, so that the cut never leaves a refused program only warnings.
            all.sort_by_key(|diagnostic| diagnostic.severity == Severity::Warning);
            let left_out = all.len() - limits::DIAGNOSTICS + 1;
            all.truncate(limits::DIAGNOSTICS);
            if let Some(last) = all.last_mut() {
                let message = format!("{left_out} more diagnostics are not shown");
                *last = Diagnostic { severity: last.severity, ..Diagnostic::error(Code::Limit, last.span, message) };
            }
        }
        all
    }
}

/// Why a program was refused: every independent mistake, with the sources to show them in.
///
/// `Display` and `Debug` both render each one with its file, line, snippet and fix, so
/// `unwrap` and `?` in `main` print something readable.
#[derive(Clone, thiserror::Error)]
#[error("{}", self.emit_to_string().trim_end())]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    sources: Arc<Sources>,
}

impl Error {
    pub(crate) fn new(report: Report, sources: Arc<Sources>) -> Self {
        Self { diagnostics: report.finish(), sources }
    }

    /// The errors, and any warnings found with them, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that the diagnostics point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Renders every diagnostic, without colour.
    pub fn emit_to_string(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| diagnostic.emit_to_string(&self.sources)).collect()
    }
}

impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "\n{self}")
    }
}
