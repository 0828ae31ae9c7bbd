//! Comments and blank lines. Each comment is taken once, in order, by the first place that asks past it.

use crate::convert::layout::{Doc, docs};
use crate::frontend::wgsl::tokens::{ends_line, is_blank};
use crate::source::Span;

pub struct Comments<'a> {
    source: &'a str,
    left: &'a [Span],
}

/// Statements or declarations, one below the other.
#[derive(Default)]
pub struct Lines {
    /// Each, with whether a blank line comes before it.
    pub list: Vec<(bool, Doc)>,
    /// Whether a blank line comes before the next.
    pub is_spaced: bool,
}

impl Lines {
    pub fn push(&mut self, line: Doc) {
        self.list.push((std::mem::take(&mut self.is_spaced), line));
    }

    pub fn append(&mut self, other: Self) {
        for (is_spaced, line) in other.list {
            self.is_spaced |= is_spaced;
            self.push(line);
        }
        self.is_spaced |= other.is_spaced;
    }

    pub fn doc(self) -> Doc {
        let line = |(index, (is_spaced, line))| docs![(is_spaced && index > 0).then(Doc::hard_line), line];
        Doc::join(self.list.into_iter().enumerate().map(line), Doc::hard_line())
    }

    pub fn braced(self) -> Doc {
        if self.list.is_empty() {
            return "{}".into();
        }
        docs!["{", docs![Doc::hard_line(), self.doc()].indent(), Doc::hard_line(), "}"].broken()
    }
}

impl<'a> Comments<'a> {
    pub fn new(source: &'a str, all: &'a [Span]) -> Self {
        Self { source, left: all }
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source[span.start as usize..span.end as usize]
    }

    pub fn has_any_before(&self, position: u32) -> bool {
        self.left.first().is_some_and(|next| next.start < position)
    }

    fn take_if(&mut self, test: impl FnOnce(Span) -> bool) -> Option<Span> {
        let (next, rest) = self.left.split_first().filter(|(next, _)| test(**next))?;
        self.left = rest;
        Some(*next)
    }

    /// How many lines end in the blank space before `position`.
    pub fn breaks_before(&self, position: u32) -> usize {
        self.source[..position as usize]
            .chars()
            .rev()
            .take_while(|it| is_blank(*it))
            .filter(|it| ends_line(*it))
            .count()
    }

    fn ends_its_line(&self, comment: Span) -> bool {
        let mut blank = self.source[comment.end as usize..].chars().take_while(|it| is_blank(*it));
        self.text(comment).starts_with("//") || blank.any(ends_line)
    }

    /// TypeScript's comments do not nest, so an inner one must not end the outer.
    fn spelling(&self, comment: Span) -> String {
        let text = self.text(comment);
        match text.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) {
            Some(inner) => format!("/*{}*/", inner.replace("*/", "*\\/")),
            None => text.trim_end().to_owned(),
        }
    }

    /// One whose lines all start with a star moves with the code.
    fn doc(&self, comment: Span) -> Doc {
        let text = self.spelling(comment);
        if !text.lines().skip(1).all(|line| line.trim_start().starts_with('*')) {
            return text.into();
        }
        let line = |(index, line): (usize, &str)| docs![(index > 0).then_some(" "), line.trim()];
        Doc::join(text.lines().enumerate().map(line), Doc::hard_line())
    }

    /// Adds the comments before `position`, each on its own line.
    pub fn above(&mut self, position: u32, lines: &mut Lines) {
        while let Some(comment) = self.take_if(|next| next.start < position) {
            lines.is_spaced |= self.breaks_before(comment.start) > 1;
            lines.push(self.doc(comment));
        }
    }

    /// Starts the statement or declaration at `start`, with the comments as far as `position`.
    pub fn open(&mut self, start: u32, position: u32, lines: &mut Lines) {
        self.above(start, lines);
        lines.is_spaced |= self.breaks_before(start) > 1;
        self.above(position, lines);
    }

    /// The comments before `position`, to stand before what is there.
    pub fn leading(&mut self, position: u32) -> Doc {
        let mut parts = Vec::new();
        while let Some(comment) = self.take_if(|next| next.start < position) {
            parts.extend([self.doc(comment), if self.ends_its_line(comment) { Doc::hard_line() } else { " ".into() }]);
        }
        Doc::concat(parts)
    }

    /// The comments that belong to what stops at `end`, where the next thing starts at `next`.
    pub fn trailing(&mut self, mut end: u32, next: u32) -> Doc {
        let (mut parts, mut has_suffix) = (Vec::new(), false);
        while let Some(&comment) = self.left.first().filter(|comment| comment.start < next) {
            let gap = self.text(Span::new(end.min(comment.start), comment.start));
            let ends_line_itself = self.ends_its_line(comment);
            if gap.contains(ends_line) || !ends_line_itself && gap.contains(|it| !is_blank(it) && !");".contains(it)) {
                break;
            }
            let text = format!(" {}", self.spelling(comment));
            // Whatever follows a line comment on its line would be part of it.
            if has_suffix && text.contains(ends_line) {
                break;
            }
            has_suffix |= text.starts_with(" //");
            parts.push(if has_suffix { Doc::suffix(text) } else { text.into() });
            (end, self.left) = (end.max(comment.end), &self.left[1..]);
        }
        Doc::concat(parts)
    }

    /// All the comments after the last of a list, which stops at `end`, up to its closing bracket.
    pub fn closing(&mut self, end: u32, close: u32) -> Doc {
        let mut parts = vec![self.trailing(end, close)];
        while let Some(comment) = self.take_if(|next| next.start < close) {
            parts.push(Doc::suffix(format!("\n{}", self.spelling(comment))));
        }
        parts.retain(|part| !part.is_empty());
        Doc::concat(parts)
    }
}
