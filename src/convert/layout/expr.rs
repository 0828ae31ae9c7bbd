//! TypeScript's expressions. Their brackets are those that Prettier would write.

use super::{Doc, docs};
use crate::convert::syntax::precedence;
use crate::stack::with_stack;

#[derive(Clone)]
pub enum Expr {
    Number(String),
    Name(String),
    /// One that is laid out already, and binds as tightly as a call.
    Done(Doc),
    Unary(String, Box<Expr>),
    /// The comments of the right operand stand after the operator.
    Binary(String, Box<Expr>, Box<Element>),
    Call(Doc, Vec<Element>),
    Member(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Object(Vec<(String, Element)>),
    List(Vec<Element>),
}

/// An expression with the comments around it.
#[derive(Clone)]
pub struct Element {
    pub before: Doc,
    pub expr: Expr,
    pub after: Doc,
}

impl From<Expr> for Element {
    fn from(expr: Expr) -> Self {
        Self { before: Doc::default(), expr, after: Doc::default() }
    }
}

impl From<&Expr> for Doc {
    fn from(expr: &Expr) -> Self {
        expr.doc()
    }
}

impl Element {
    fn around(&self, doc: Doc) -> Doc {
        docs![self.before.clone(), doc, self.after.clone()]
    }

    fn is_bare(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

/// `parts` with commas between, on one line or one a line.
pub fn bracketed(open: &str, parts: Vec<Doc>, close: &str) -> Doc {
    if parts.is_empty() {
        return docs![open, close];
    }
    let edge = if open == "{" { Doc::line() } else { Doc::soft_line() };
    let comma = (open != "<").then(|| Doc::if_broken(","));
    docs![open, docs![edge.clone(), Doc::join(parts, docs![",", Doc::line()]), comma].indent(), edge, close]
}

/// The `arguments` of a call. If it can, the one at `index` breaks alone, as `hugged`.
pub fn hugging(arguments: Vec<Doc>, index: usize, hugged: Doc) -> Doc {
    let mut close: Vec<_> = arguments.iter().take(index).map(Doc::flattened).collect();
    let is_possible = !close.iter().any(|argument| argument.breaks);
    close.push(hugged);
    let apart = bracketed("(", arguments, ")");
    if !is_possible {
        return apart.group();
    }
    // The choice is made only if the whole does not fit on the line.
    let mut choice = docs!["(", Doc::join(close, ", "), ")"].or(apart.clone().group());
    choice.breaks = apart.breaks;
    choice.group()
}

/// `left`, which ends with its operator, and then `value`.
pub fn assignment(left: Doc, value: &Expr) -> Doc {
    let below = |value: Doc| docs![Doc::line(), value].indent().group();
    match value {
        Expr::Binary(..) => docs![left.group(), below(value.unindented().group())].group(),
        Expr::Number(_) => docs![left.group(), " ", value],
        _ => {
            let value = value.doc();
            let mut placed = docs![" ", value.clone()].or(docs![Doc::line(), value.clone()].indent());
            placed.breaks = value.breaks;
            docs![left.group(), placed].group()
        }
    }
}

/// Whether `a inner b outer c` goes without brackets.
fn chains(outer: &str, inner: &str) -> bool {
    precedence(outer) == precedence(inner)
        && match outer {
            "+" | "-" | "<" | "<=" | ">" | ">=" => true,
            "*" | "/" | "&" | "|" | "^" | "&&" | "||" => outer == inner,
            _ => false,
        }
}

fn opposite(comparison: &str, is_ordered: bool) -> Option<&'static str> {
    let pairs = [("===", "!=="), ("<", ">="), (">", "<=")].into_iter().take(if is_ordered { 3 } else { 1 });
    pairs.flat_map(|(a, b)| [(a, b), (b, a)]).find(|(own, _)| *own == comparison).map(|(_, other)| other)
}

fn is_logical(operator: &str) -> bool {
    matches!(operator, "&&" | "||")
}

impl Expr {
    pub fn call(callee: impl Into<Doc>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(callee.into(), arguments.into_iter().map(Element::from).collect())
    }

    pub fn whole(value: i128) -> Self {
        let size = Self::Number(format!("{}{}", value.abs(), if value.abs() < 1 << 53 { "" } else { "n" }));
        if value < 0 { Self::Unary("-".to_owned(), size.into()) } else { size }
    }

    pub fn binary(self, operator: &str, right: impl Into<Element>) -> Self {
        let right = right.into();
        match right.expr {
            // Prettier leans these to the left.
            Self::Binary(own, first, second) if own == operator && is_logical(operator) => {
                self.binary(operator, Element { expr: *first, ..right }).binary(operator, *second)
            }
            _ => Self::Binary(operator.to_owned(), self.into(), right.into()),
        }
    }

    /// The opposite condition. Integers are ordered, and floats are not, since they may be NaN.
    pub fn negated(self, is_ordered: bool) -> Self {
        match self {
            Self::Unary(operator, operand) if operator == "!" => *operand,
            Self::Binary(operator, left, right) if let Some(other) = opposite(&operator, is_ordered) => {
                Self::Binary(other.to_owned(), left, right)
            }
            _ => Self::Unary("!".to_owned(), self.into()),
        }
    }

    fn operator(&self) -> Option<&str> {
        if let Self::Binary(operator, ..) = self { Some(operator) } else { None }
    }

    fn is_number(&self) -> bool {
        match self {
            Self::Unary(operator, operand) => operator == "-" && matches!(**operand, Self::Number(_)),
            _ => matches!(self, Self::Number(_)),
        }
    }

    fn needs_brackets(&self, outer: &str, is_right: bool) -> bool {
        self.operator().is_some_and(|inner| match precedence(outer).cmp(&precedence(inner)) {
            std::cmp::Ordering::Greater => true,
            std::cmp::Ordering::Equal => is_right || !chains(outer, inner),
            std::cmp::Ordering::Less if inner == "%" => matches!(outer, "+" | "-"),
            std::cmp::Ordering::Less => inner == "&&" || matches!(outer, "&" | "|" | "^" | "<<" | ">>" | ">>>"),
        })
    }

    fn starts_with_bracket(&self) -> bool {
        match self {
            Self::Binary(operator, left, _) => left.needs_brackets(operator, false) || left.starts_with_bracket(),
            Self::Member(base, _) | Self::Index(base, _) => base.is_loose() || base.starts_with_bracket(),
            _ => false,
        }
    }

    fn is_loose(&self) -> bool {
        matches!(self, Self::Binary(..) | Self::Unary(..) | Self::Number(_))
    }

    /// The parts of a chain of operators: its first operand, and the rest.
    fn chain(&self) -> (Doc, Doc) {
        let (mut links, mut first, mut outer) = (Vec::new(), self, "");
        while let Self::Binary(operator, left, right) = first
            && (links.is_empty() || chains(outer, operator))
        {
            let is_alike = |side: &Self| side.operator().is_some_and(|own| is_logical(own) == is_logical(operator));
            let operand = docs![right.before.clone(), right.expr.operand(operator, true)];
            let link = docs![" ", &**operator, right.after.clone(), Doc::line(), operand];
            links.push(if links.is_empty() && !is_alike(left) && !is_alike(&right.expr) { link.group() } else { link });
            (first, outer) = (left, operator);
        }
        links.reverse();
        (first.operand(outer, false), Doc::concat(links))
    }

    fn operand(&self, outer: &str, is_right: bool) -> Doc {
        if self.needs_brackets(outer, is_right) { docs!["(", self, ")"] } else { self.doc() }
    }

    /// As it stands where something else indents it.
    pub fn unindented(&self) -> Doc {
        if self.operator().is_none() {
            return self.doc();
        }
        let (first, rest) = self.chain();
        docs![first, rest]
    }

    /// In round brackets, which it leaves if it breaks.
    pub fn enclosed(&self) -> Doc {
        self.enclosed_after(Doc::default())
    }

    /// The same, with `comments` before it.
    pub fn enclosed_after(&self, comments: Doc) -> Doc {
        let inner = docs![Doc::soft_line(), comments, self.unindented()];
        docs!["(", docs![inner.indent(), Doc::soft_line()].group(), ")"]
    }

    pub fn returned(&self) -> Doc {
        if self.operator().is_none() {
            return self.doc();
        }
        let inner = docs![Doc::soft_line(), self.unindented().group()].indent();
        docs![Doc::if_broken("("), inner, Doc::soft_line(), Doc::if_broken(")")].group()
    }

    fn base(&self) -> Doc {
        if self.is_loose() { self.enclosed() } else { self.doc() }
    }

    fn doc(&self) -> Doc {
        with_stack(|| match self {
            Self::Number(text) | Self::Name(text) => text.clone().into(),
            Self::Done(doc) => doc.clone(),
            Self::Unary(operator, operand) => match &**operand {
                Self::Binary(..) => docs![&**operator, operand.enclosed()],
                Self::Unary(inner, _) if inner == "-" && operator == "-" => docs!["-(", &**operand, ")"],
                _ => docs![&**operator, &**operand],
            },
            Self::Binary(..) => {
                let (first, rest) = self.chain();
                docs![first, rest.indent()].group()
            }
            Self::Call(callee, arguments) => docs![callee.clone(), Self::arguments(arguments)],
            Self::Member(base, name) => docs![base.base(), ".", &**name],
            Self::Index(base, index) if index.is_number() => docs![base.base(), "[", &**index, "]"],
            Self::Index(base, index) => {
                let inner = docs![docs![Doc::soft_line(), &**index].indent(), Doc::soft_line()];
                docs![base.base(), docs!["[", inner, "]"].group()]
            }
            Self::Object(fields) => {
                let field = |(name, value): &(String, Element)| match &value.expr {
                    Self::Name(own) if own == name => value.around(own.clone().into()),
                    other => value.around(assignment(docs![&**name, ":"], other)),
                };
                bracketed("{", fields.iter().map(field).collect(), "}").group()
            }
            Self::List(elements) => Self::list(elements),
        })
    }

    fn is_table_of_numbers(elements: &[Element]) -> bool {
        elements.len() > 1 && elements.iter().all(|element| element.expr.is_number() && !element.after.breaks)
    }

    fn list(elements: &[Element]) -> Doc {
        let mut parts = Self::parts(elements);
        if Self::is_table_of_numbers(elements) {
            // As many on each line as fit.
            let link = |part: &Doc| match part.breaks {
                true => docs![",", Doc::line(), part.clone()],
                false => docs![",", Doc::line().group(), part.clone()],
            };
            parts = vec![docs![parts[0].clone(), Doc::concat(parts[1..].iter().map(link).collect())]];
        }
        let is_row = |element: &Element| match &element.expr {
            Self::Object(fields) => fields.len() > 1,
            Self::List(inner) => inner.len() > 1,
            _ => false,
        };
        let list = bracketed("[", parts, "]");
        if elements.len() > 1 && elements.iter().all(is_row) { list.broken() } else { list.group() }
    }

    fn is_path(&self) -> bool {
        match self {
            Self::Member(base, _) => base.is_path(),
            Self::Index(base, index) => base.is_path() && index.is_path(),
            _ => matches!(self, Self::Name(_) | Self::Number(_)),
        }
    }

    /// Whether it starts as `c > (d)` does.
    fn may_close_types(&self) -> bool {
        let Self::Binary(operator, left, right) = self else { return false };
        let is_bracketed = right.expr.needs_brackets(operator, true) || right.expr.starts_with_bracket();
        operator == ">" && left.is_path() && is_bracketed || left.may_close_types()
    }

    /// TypeScript would read `a < b, c > (d)` as a call with type arguments, so that becomes `b > a, c > (d)`.
    fn parts(arguments: &[Element]) -> Vec<Doc> {
        let closer = arguments.iter().rposition(|argument| argument.expr.may_close_types()).unwrap_or(0);
        let part = |(index, argument): (usize, &Element)| match &argument.expr {
            Self::Binary(operator, left, right) if operator == "<" && index < closer && right.expr.is_path() => {
                let turned = right.expr.clone().binary(">", Element { expr: (**left).clone(), ..(**right).clone() });
                let is_free = left.is_path() || matches!(right.expr, Self::Number(_));
                argument.around(if is_free { turned.doc() } else { argument.expr.enclosed() })
            }
            // The same may happen deeper in a condition, where brackets must do.
            Self::Binary(operator, ..) if is_logical(operator) && index < closer => {
                argument.around(argument.expr.enclosed())
            }
            other => argument.around(other.doc()),
        };
        arguments.iter().enumerate().map(part).collect()
    }

    fn arguments(arguments: &[Element]) -> Doc {
        let parts = Self::parts(arguments);
        let hugs = arguments.split_last().is_some_and(|(last, rest)| {
            let is_like_last =
                |other: &Element| std::mem::discriminant(&other.expr) == std::mem::discriminant(&last.expr);
            let is_literal = match &last.expr {
                Self::List(elements) => rest.is_empty() || !Self::is_table_of_numbers(elements),
                other => matches!(other, Self::Object(_)),
            };
            is_literal && last.is_bare() && !rest.last().is_some_and(is_like_last)
        });
        match parts.last().cloned().filter(|_| hugs) {
            Some(last) => hugging(parts, arguments.len() - 1, last),
            None => bracketed("(", parts, ")").group(),
        }
    }
}
