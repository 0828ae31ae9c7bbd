//! A pretty printer in Wadler's manner: a group is on one line if it fits, or else breaks at each of its lines.

use crate::source::Span;
use std::rc::Rc;

const WIDTH: isize = 120;

#[derive(Clone)]
pub struct Doc {
    node: Rc<Node>,
    /// Whether it holds a line that always breaks.
    pub breaks: bool,
}

enum Node {
    Text(String),
    /// A break, or else this text.
    Line(&'static str),
    /// Text that waits for the end of the line.
    Suffix(String),
    IfBroken(&'static str),
    Concat(Vec<Doc>),
    Indent(Doc),
    Group(Doc),
    /// The first if it fits as far as its first break, or else the second.
    Choice(Doc, Doc),
    /// What follows comes from this part of the WGSL.
    Origin(Span),
}

impl From<&str> for Doc {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Doc {
    fn from(text: String) -> Self {
        Self::new(Node::Text(text), false)
    }
}

impl From<Span> for Doc {
    fn from(span: Span) -> Self {
        Self::new(Node::Origin(span), false)
    }
}

impl<T: Into<Doc>> From<Option<T>> for Doc {
    fn from(part: Option<T>) -> Self {
        part.map_or_else(Self::default, Into::into)
    }
}

impl Default for Doc {
    fn default() -> Self {
        Self::concat(Vec::new())
    }
}

impl Doc {
    fn new(node: Node, breaks: bool) -> Self {
        Self { node: node.into(), breaks }
    }

    pub fn concat(parts: Vec<Self>) -> Self {
        let breaks = parts.iter().any(|part| part.breaks);
        Self::new(Node::Concat(parts), breaks)
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: impl Into<Self>) -> Self {
        let separator = separator.into();
        Self::concat(parts.into_iter().flat_map(|part| [separator.clone(), part]).skip(1).collect())
    }

    /// A space, or a break.
    pub fn line() -> Self {
        Self::new(Node::Line(" "), false)
    }

    /// Nothing, or a break.
    pub fn soft_line() -> Self {
        Self::new(Node::Line(""), false)
    }

    pub fn hard_line() -> Self {
        Self::new(Node::Line(""), true)
    }

    /// A comment at the end of the line, which breaks the groups around it.
    pub fn suffix(text: String) -> Self {
        Self::new(Node::Suffix(text), true)
    }

    pub fn if_broken(text: &'static str) -> Self {
        Self::new(Node::IfBroken(text), false)
    }

    pub fn indent(self) -> Self {
        Self::new(Node::Indent(self.clone()), self.breaks)
    }

    pub fn group(self) -> Self {
        Self::new(Node::Group(self.clone()), self.breaks)
    }

    pub fn broken(self) -> Self {
        Self::new(Node::Group(self), true)
    }

    pub fn or(self, other: Self) -> Self {
        let breaks = self.breaks && other.breaks;
        Self::new(Node::Choice(self, other), breaks)
    }

    pub fn is_empty(&self) -> bool {
        matches!(&*self.node, Node::Concat(parts) if parts.is_empty())
    }

    /// The same with no break that is not forced.
    pub fn flattened(&self) -> Self {
        match &*self.node {
            _ if self.breaks => self.clone(),
            Node::Line(text) => (*text).into(),
            Node::IfBroken(_) => Self::default(),
            Node::Concat(parts) => Self::concat(parts.iter().map(Self::flattened).collect()),
            Node::Indent(inner) | Node::Group(inner) | Node::Choice(inner, _) => inner.flattened(),
            _ => self.clone(),
        }
    }

    pub fn print(&self) -> Printed {
        let (mut out, mut suffix, mut column) = (Printed::default(), String::new(), 0);
        let mut open = vec![Frame { doc: self, indent: 0, is_flat: false }];
        while let Some(frame @ Frame { doc, indent, is_flat }) = open.pop() {
            let mut text = "";
            match &*doc.node {
                Node::Text(own) => text = own,
                Node::Line(own) if is_flat && !doc.breaks => text = own,
                Node::Line(_) => {
                    out.text.truncate(out.text.trim_end_matches(' ').len());
                    out.text.extend([&std::mem::take(&mut suffix), "\n", &" ".repeat(indent)]);
                    column = indent as isize;
                }
                Node::Suffix(own) => suffix.push_str(&own.replace('\n', &format!("\n{:indent$}", ""))),
                Node::IfBroken(own) => text = if is_flat { "" } else { own },
                Node::Concat(parts) => open.extend(parts.iter().rev().map(|doc| Frame { doc, ..frame })),
                Node::Indent(doc) => open.push(Frame { doc, indent: indent + 2, is_flat }),
                Node::Group(inner) => {
                    let flat = Frame { doc: inner, indent, is_flat: true };
                    open.push(Frame { is_flat: !doc.breaks && (is_flat || fits(flat, &open, WIDTH - column)), ..flat });
                }
                Node::Choice(first, second) => {
                    let first = Frame { doc: first, ..frame };
                    let is_first = is_flat || fits(first, &open, WIDTH - column);
                    open.push(if is_first { first } else { Frame { doc: second, ..frame } });
                }
                Node::Origin(span) => out.origins.push((out.text.len(), *span)),
            }
            out.text.push_str(text);
            column += text.chars().count() as isize;
        }
        out
    }
}

#[derive(Clone, Copy)]
struct Frame<'d> {
    doc: &'d Doc,
    indent: usize,
    is_flat: bool,
}

/// Whether `next` and what follows it come to a break within `width`.
fn fits(next: Frame, rest: &[Frame], mut width: isize) -> bool {
    let (mut open, mut rest) = (vec![next], rest.iter().rev().copied());
    while let Some(frame @ Frame { doc, is_flat, .. }) = open.pop().or_else(|| rest.next()).filter(|_| width >= 0) {
        match &*doc.node {
            Node::Text(text) => width -= text.chars().count() as isize,
            Node::Line(text) if is_flat && !doc.breaks => width -= text.len() as isize,
            Node::Line(_) => return true,
            Node::IfBroken(text) if !is_flat => width -= text.len() as isize,
            Node::Concat(parts) => open.extend(parts.iter().rev().map(|doc| Frame { doc, ..frame })),
            Node::Group(inner) => open.push(Frame { doc: inner, is_flat: is_flat && !doc.breaks, ..frame }),
            Node::Choice(_, doc) if !is_flat => open.push(Frame { doc, ..frame }),
            Node::Indent(doc) | Node::Choice(doc, _) => open.push(Frame { doc, ..frame }),
            Node::Suffix(_) | Node::IfBroken(_) | Node::Origin(_) => {}
        }
    }
    width >= 0
}

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// Offsets in the text, each with the WGSL that the text from there on comes from.
    origins: Vec<(usize, Span)>,
}

impl Printed {
    pub fn origin(&self, offset: u32) -> Span {
        let after = self.origins.partition_point(|(start, _)| *start <= offset as usize);
        self.origins.get(after.saturating_sub(1)).map_or_else(Span::default, |(_, span)| *span)
    }
}
