//! Shows a diagnostic in its source.

use super::{Diagnostic, Severity};
use crate::limits::SNIPPET_WIDTH;
use crate::source::{Sources, Span};
use codespan_reporting::diagnostic as report;
use codespan_reporting::files::{self, Files, SimpleFile};
use codespan_reporting::term::{self, termcolor};
use std::collections::BTreeMap;
use std::ops::Range;

impl Diagnostic {
    /// Renders this diagnostic with its snippets, without colour.
    pub fn emit_to_string(&self, sources: &Sources) -> String {
        self.render(sources, termcolor::Buffer::no_color())
    }

    /// Renders this diagnostic with its snippets, coloured for a terminal.
    pub fn emit_to_ansi_string(&self, sources: &Sources) -> String {
        self.render(sources, termcolor::Buffer::ansi())
    }

    fn render(&self, sources: &Sources, mut buffer: termcolor::Buffer) -> String {
        let mut shown = Shown::default();
        let (mut labels, mut notes) = (Vec::new(), Vec::new());
        let others = self.labels.iter().map(|label| (label.span, label.message.as_str()));
        for (index, (span, message)) in [(self.span, "")].into_iter().chain(others).enumerate() {
            let style = [report::LabelStyle::Primary, report::LabelStyle::Secondary][index.min(1)];
            match shown.place(sources, span) {
                Some((file, range)) => {
                    labels.push(report::Label::new(style, file, range).with_message(message));
                }
                None => {
                    let at = sources.location(span);
                    let note = format!("at {}:{}:{} {message}", at.path.display(), at.line, at.column);
                    notes.push(note.trim_end().to_owned());
                }
            }
        }
        notes.extend(self.help.iter().map(|help| format!("help: {}", shorten(help))));
        let severity = match self.severity {
            Severity::Error => report::Severity::Error,
            Severity::Warning => report::Severity::Warning,
        };
        let diagnostic = report::Diagnostic::new(severity)
            .with_code(self.code)
            .with_message(shorten(&self.message))
            .with_labels(labels)
            .with_notes(notes);
        match term::emit_to_write_style(&mut buffer, &term::Config::default(), &shown, &diagnostic) {
            Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
            Err(_) => format!("{}: {}\n", self.code, self.message),
        }
    }
}

/// Messages quote names, and a name may be of any length.
fn shorten(text: &str) -> String {
    match text.char_indices().nth(4 * SNIPPET_WIDTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The files that one diagnostic quotes.
#[derive(Default)]
struct Shown<'a>(BTreeMap<usize, SimpleFile<String, &'a str>>);

impl<'a> Shown<'a> {
    /// The first line of `span`, or `None` if that line is too long to show.
    fn place(&mut self, sources: &'a Sources, span: Span) -> Option<(usize, Range<usize>)> {
        let (index, file) = (sources.index(span), sources.file(span));
        let (text, range) = (file.text(), file.range(span));
        let start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
        let end = text[range.start..].find(['\r', '\n']).map_or(text.len(), |at| range.start + at);
        if text[start..end].chars().nth(SNIPPET_WIDTH).is_some() {
            return None;
        }
        let name = || file.path().display().to_string();
        self.0.entry(index).or_insert_with(|| SimpleFile::new(name(), text));
        Some((index, range.start..range.end.min(end)))
    }

    fn file(&self, id: usize) -> Result<&SimpleFile<String, &'a str>, files::Error> {
        self.0.get(&id).ok_or(files::Error::FileMissing)
    }
}

impl<'a> Files<'a> for Shown<'a> {
    type FileId = usize;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(self.file(id)?.name())
    }

    fn source(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(self.file(id)?.source())
    }

    fn line_index(&'a self, id: usize, byte: usize) -> Result<usize, files::Error> {
        self.file(id)?.line_index((), byte)
    }

    fn line_range(&'a self, id: usize, line: usize) -> Result<Range<usize>, files::Error> {
        // A long line between two labels would be quoted too.
        let (file, range) = (self.file(id)?, self.file(id)?.line_range((), line)?);
        let cut = file.source()[range.clone()].char_indices().nth(SNIPPET_WIDTH + 2);
        Ok(range.start..cut.map_or(range.end, |(width, _)| range.start + width))
    }
}
