//! WGSL as it is written: a tree with spans, and the comments beside it.
//!
//! naga has accepted the text before it gets here, so the parser checks little. A type is an
//! expression, as in WGSL's grammar, and round brackets leave no trace.

mod lexer;
mod parser;

use crate::source::Span;
pub use parser::parse;

/// The index of an expression, among all in its file.
pub type ExprId = usize;

/// The index of a declared name, among all in its file.
pub type SymbolId = usize;

pub struct File<'s> {
    pub items: Vec<Item<'s>>,
    pub comments: Vec<Span>,
    /// Every declared name, by its id.
    pub names: Vec<&'s str>,
    pub expression_count: usize,
}

pub struct Item<'s> {
    pub span: Span,
    pub attributes: Attributes<'s>,
    pub kind: ItemKind<'s>,
}

pub enum ItemKind<'s> {
    /// `enable` or `requires`.
    Extension,
    Diagnostic(Vec<Expr<'s>>),
    Variable(Variable<'s>),
    Alias(Name<'s>, Expr<'s>),
    Struct(Name<'s>, Vec<Field<'s>>),
    Function(Function<'s>),
    Assertion(Expr<'s>),
}

impl<'s> Item<'s> {
    pub fn name(&self) -> Option<Name<'s>> {
        match &self.kind {
            ItemKind::Variable(Variable { name, .. })
            | ItemKind::Function(Function { name, .. })
            | ItemKind::Alias(name, _)
            | ItemKind::Struct(name, _) => Some(*name),
            _ => None,
        }
    }

    pub fn stage(&self) -> Option<&'static str> {
        ["vertex", "fragment", "compute", "task", "mesh"].into_iter().find(|stage| self.attributes.has(stage))
    }
}

#[derive(Clone, Copy)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
    pub id: SymbolId,
}

pub struct Attribute<'s> {
    pub name: &'s str,
    pub arguments: Vec<Expr<'s>>,
}

#[derive(Default)]
pub struct Attributes<'s>(pub Vec<Attribute<'s>>);

impl<'s> Attributes<'s> {
    pub fn arguments(&self, name: &str) -> Option<&[Expr<'s>]> {
        self.0.iter().find(|attribute| attribute.name == name).map(|attribute| &attribute.arguments[..])
    }

    pub fn argument(&self, name: &str) -> Option<&Expr<'s>> {
        self.arguments(name)?.first()
    }

    pub fn has(&self, name: &str) -> bool {
        self.arguments(name).is_some()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Const,
    Override,
    Let,
    Var,
}

pub struct Variable<'s> {
    pub keyword: Keyword,
    /// The address space and the access mode, as far as they are written.
    pub space: Vec<Expr<'s>>,
    pub name: Name<'s>,
    pub ty: Option<Expr<'s>>,
    pub value: Option<Expr<'s>>,
}

/// A member of a struct, or a parameter.
pub struct Field<'s> {
    pub span: Span,
    pub attributes: Attributes<'s>,
    pub name: Name<'s>,
    pub ty: Expr<'s>,
}

pub struct Function<'s> {
    pub name: Name<'s>,
    pub parameters: Vec<Field<'s>>,
    /// Where the bracket after the parameters stands.
    pub close: u32,
    pub result: Option<(Attributes<'s>, Expr<'s>)>,
    pub body: Block<'s>,
}

pub struct Block<'s> {
    pub span: Span,
    pub statements: Vec<Statement<'s>>,
}

pub struct Statement<'s> {
    pub span: Span,
    pub kind: StatementKind<'s>,
}

pub enum StatementKind<'s> {
    Variable(Variable<'s>),
    /// The operator is `=`, or one such as `+=`.
    Assign(Expr<'s>, &'s str, Expr<'s>),
    /// `++` or `--`.
    Step(Expr<'s>, &'s str),
    Phony(Expr<'s>),
    Call(Expr<'s>),
    Assertion(Expr<'s>),
    Block(Block<'s>),
    /// Each condition with its block, and the last `else`.
    If(Vec<(Expr<'s>, Block<'s>)>, Option<Block<'s>>),
    Switch(Expr<'s>, Vec<Clause<'s>>),
    Loop(Box<Loop<'s>>),
    Return(Option<Expr<'s>>),
    Break,
    BreakIf(Expr<'s>),
    Continue,
    Discard,
}

pub struct Clause<'s> {
    pub span: Span,
    /// `None` is `default`.
    pub labels: Vec<Option<Expr<'s>>>,
    pub body: Block<'s>,
}

/// A `for`, a `while` or a `loop`.
pub struct Loop<'s> {
    pub is_for: bool,
    pub start: Option<Statement<'s>>,
    pub condition: Option<Expr<'s>>,
    pub update: Option<Statement<'s>>,
    pub body: Block<'s>,
    pub continuing: Option<Block<'s>>,
}

pub struct Expr<'s> {
    pub id: ExprId,
    pub span: Span,
    pub kind: ExprKind<'s>,
}

pub enum ExprKind<'s> {
    Number(&'s str),
    Bool(bool),
    /// A name, with its template arguments.
    Path(&'s str, Vec<Expr<'s>>),
    Call(Box<Expr<'s>>, Vec<Expr<'s>>),
    Unary(&'s str, Box<Expr<'s>>),
    Binary(&'s str, Box<Expr<'s>>, Box<Expr<'s>>),
    Index(Box<Expr<'s>>, Box<Expr<'s>>),
    Member(Box<Expr<'s>>, &'s str),
}

impl<'s> Expr<'s> {
    /// The name that it is, or the empty string.
    pub fn word(&self) -> &'s str {
        if let ExprKind::Path(name, _) = self.kind { name } else { "" }
    }

    pub fn template(&self) -> &[Expr<'s>] {
        if let ExprKind::Path(_, arguments) = &self.kind { arguments } else { &[] }
    }

    /// Its operands, in order. A callee is one.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (first, second, rest): (Option<&Self>, Option<&Self>, &[Self]) = match &self.kind {
            ExprKind::Number(_) | ExprKind::Bool(_) => (None, None, &[]),
            ExprKind::Path(_, arguments) => (None, None, arguments),
            ExprKind::Call(callee, arguments) => (Some(callee), None, arguments),
            ExprKind::Unary(_, only) | ExprKind::Member(only, _) => (Some(only), None, &[]),
            ExprKind::Binary(_, left, right) | ExprKind::Index(left, right) => (Some(left), Some(right), &[]),
        };
        first.into_iter().chain(second).chain(rest)
    }

    /// Itself and all that is in it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut open = vec![self];
        std::iter::from_fn(move || open.pop().inspect(|next| open.extend(next.children())))
    }
}

impl Statement<'_> {
    /// Whether it holds a `continue` of the loop around it.
    pub fn continues(&self) -> bool {
        let within = |block: &Block| block.statements.iter().any(Statement::continues);
        match &self.kind {
            StatementKind::Continue => true,
            StatementKind::Block(block) => within(block),
            StatementKind::If(arms, last) => arms.iter().map(|(_, block)| block).chain(last).any(within),
            StatementKind::Switch(_, clauses) => clauses.iter().any(|clause| within(&clause.body)),
            _ => false,
        }
    }
}

impl Block<'_> {
    /// Whether its end is plainly never reached.
    pub fn jumps(&self) -> bool {
        self.statements.last().is_some_and(|last| match &last.kind {
            StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => true,
            StatementKind::Block(block) => block.jumps(),
            StatementKind::If(arms, Some(last)) => last.jumps() && arms.iter().all(|(_, block)| block.jumps()),
            _ => false,
        })
    }
}

/// How tightly a binary operator binds. It is the same in both languages, where WGSL lets two meet.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" | "===" | "!==" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" | ">>>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        "**" => 11,
        _ => return None,
    })
}

pub fn is_comparison(operator: &str) -> bool {
    matches!(precedence(operator), Some(6 | 7))
}
