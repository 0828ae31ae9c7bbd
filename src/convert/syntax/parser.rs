//! A recursive descent over the tokens.

use super::lexer::{CLOSE, OPEN, Token, tokens};
use super::{
    Attribute, Attributes, Block, Clause, Expr, ExprKind, Field, File, Function, Item, ItemKind, Keyword, Loop, Name,
    Statement, StatementKind, Variable, precedence,
};
use crate::source::Span;

/// A failure is the place of the token that does not fit.
type Parsed<T> = Result<T, Span>;

pub fn parse(source: &str) -> Parsed<File<'_>> {
    let (tokens, comments) = tokens(source);
    let mut parser = Parser { tokens, next: 0, names: Vec::new(), expression_count: 0 };
    let mut items = Vec::new();
    while !parser.peek().text.is_empty() {
        if !parser.eat(";") {
            items.push(parser.item()?);
        }
    }
    Ok(File { items, comments, names: parser.names, expression_count: parser.expression_count })
}

struct Parser<'s> {
    tokens: Vec<Token<'s>>,
    next: usize,
    names: Vec<&'s str>,
    expression_count: usize,
}

impl<'s> Parser<'s> {
    fn peek(&self) -> Token<'s> {
        self.tokens[self.next]
    }

    fn advance(&mut self) -> Token<'s> {
        let token = self.peek();
        self.next += usize::from(!token.text.is_empty());
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().text == text;
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.peek().span) }
    }

    /// From `first` to the last token taken.
    fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.next - 1].span)
    }

    fn word(&mut self) -> Parsed<Token<'s>> {
        if self.peek().is_word() { Ok(self.advance()) } else { Err(self.peek().span) }
    }

    fn name(&mut self) -> Parsed<Name<'s>> {
        let Token { text, span } = self.word()?;
        self.names.push(text);
        Ok(Name { text, span, id: self.names.len() - 1 })
    }

    /// Elements with commas between, up to and with `close`.
    fn list<T>(&mut self, close: &str, element: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut list = Vec::new();
        while !self.eat(close) {
            list.push(element(self)?);
            self.eat(",");
        }
        Ok(list)
    }

    fn expressions(&mut self, open: &str, close: &str) -> Parsed<Vec<Expr<'s>>> {
        if self.eat(open) { self.list(close, Self::expression) } else { Ok(Vec::new()) }
    }

    fn expression_after(&mut self, text: &str) -> Parsed<Option<Expr<'s>>> {
        self.eat(text).then(|| self.expression()).transpose()
    }

    fn attributes(&mut self) -> Parsed<Attributes<'s>> {
        let mut list = Vec::new();
        while self.eat("@") {
            list.push(Attribute { name: self.word()?.text, arguments: self.expressions("(", ")")? });
        }
        Ok(Attributes(list))
    }

    fn item(&mut self) -> Parsed<Item<'s>> {
        let first = self.peek().span;
        let attributes = self.attributes()?;
        let token = self.advance();
        let kind = match token.text {
            "enable" | "requires" => self.list(";", Self::word).map(|_| ItemKind::Extension)?,
            "diagnostic" => ItemKind::Diagnostic(self.expressions("(", ")")?),
            "const_assert" => ItemKind::Assertion(self.expression()?),
            "alias" => {
                let name = self.name()?;
                self.expect("=")?;
                ItemKind::Alias(name, self.expression()?)
            }
            "struct" => {
                let name = self.name()?;
                self.expect("{")?;
                ItemKind::Struct(name, self.list("}", Self::field)?)
            }
            "fn" => ItemKind::Function(self.function()?),
            _ => ItemKind::Variable(self.variable(token)?),
        };
        self.eat(";");
        Ok(Item { span: self.since(first), attributes, kind })
    }

    fn variable(&mut self, keyword: Token) -> Parsed<Variable<'s>> {
        let keyword = match keyword.text {
            "const" => Keyword::Const,
            "override" => Keyword::Override,
            "let" => Keyword::Let,
            "var" => Keyword::Var,
            _ => return Err(keyword.span),
        };
        let (space, name) = (self.expressions(OPEN, CLOSE)?, self.name()?);
        Ok(Variable { keyword, space, name, ty: self.expression_after(":")?, value: self.expression_after("=")? })
    }

    fn field(&mut self) -> Parsed<Field<'s>> {
        let first = self.peek().span;
        let (attributes, name) = (self.attributes()?, self.name()?);
        self.expect(":")?;
        let ty = self.expression()?;
        Ok(Field { span: self.since(first), attributes, name, ty })
    }

    fn function(&mut self) -> Parsed<Function<'s>> {
        let name = self.name()?;
        self.expect("(")?;
        let parameters = self.list(")", Self::field)?;
        let close = self.since(name.span).end - 1;
        let result = if self.eat("->") { Some((self.attributes()?, self.expression()?)) } else { None };
        Ok(Function { name, parameters, close, result, body: self.block()? })
    }

    fn block(&mut self) -> Parsed<Block<'s>> {
        let block = self.open_block()?;
        self.expect("}")?;
        Ok(block)
    }

    /// A block up to its `}` or `continuing`, which its span ends with.
    fn open_block(&mut self) -> Parsed<Block<'s>> {
        self.attributes()?;
        let (first, mut statements) = (self.peek().span, Vec::new());
        self.expect("{")?;
        while !matches!(self.peek().text, "}" | "continuing") {
            if !self.eat(";") {
                statements.push(self.statement()?);
                self.eat(";");
            }
        }
        Ok(Block { span: first.to(self.peek().span), statements })
    }

    /// A statement, without its semicolon.
    fn statement(&mut self) -> Parsed<Statement<'s>> {
        self.attributes()?;
        let before = self.next;
        let token = self.advance();
        let kind = match token.text {
            "let" | "var" | "const" => StatementKind::Variable(self.variable(token)?),
            "const_assert" => StatementKind::Assertion(self.expression()?),
            "return" if matches!(self.peek().text, ";" | "}") => StatementKind::Return(None),
            "return" => StatementKind::Return(Some(self.expression()?)),
            "break" => self.expression_after("if")?.map_or(StatementKind::Break, StatementKind::BreakIf),
            "continue" => StatementKind::Continue,
            "discard" => StatementKind::Discard,
            "_" => StatementKind::Phony(self.expression_after("=")?.ok_or(token.span)?),
            "if" => self.branches()?,
            "switch" => self.switch()?,
            "for" | "while" | "loop" => StatementKind::Loop(Box::new(self.repetition(token.text)?)),
            "{" => {
                self.next = before;
                StatementKind::Block(self.block()?)
            }
            _ => {
                self.next = before;
                let target = self.unary()?;
                match self.peek().text {
                    "++" | "--" => StatementKind::Step(target, self.advance().text),
                    operator if operator.ends_with('=') => {
                        StatementKind::Assign(target, self.advance().text, self.expression()?)
                    }
                    _ => StatementKind::Call(target),
                }
            }
        };
        Ok(Statement { span: self.since(token.span), kind })
    }

    fn branches(&mut self) -> Parsed<StatementKind<'s>> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.expression()?, self.block()?));
            if !self.eat("else") {
                return Ok(StatementKind::If(arms, None));
            }
            if !self.eat("if") {
                return Ok(StatementKind::If(arms, Some(self.block()?)));
            }
        }
    }

    fn switch(&mut self) -> Parsed<StatementKind<'s>> {
        let (subject, mut clauses) = (self.expression()?, Vec::new());
        self.attributes()?;
        self.expect("{")?;
        while !self.eat("}") {
            let (first, mut labels) = (self.peek().span, Vec::new());
            self.eat("case");
            while !self.eat(":") && !matches!(self.peek().text, "{" | "@") {
                labels.push(if self.eat("default") { None } else { Some(self.expression()?) });
                self.eat(",");
            }
            let body = self.block()?;
            clauses.push(Clause { span: self.since(first), labels, body });
        }
        Ok(StatementKind::Switch(subject, clauses))
    }

    fn repetition(&mut self, keyword: &str) -> Parsed<Loop<'s>> {
        let (mut start, mut condition, mut update) = (None, None, None);
        if keyword == "for" {
            self.expect("(")?;
            start = self.unless(";", Self::statement)?;
            condition = self.unless(";", Self::expression)?;
            update = self.unless(")", Self::statement)?;
        } else if keyword == "while" {
            condition = Some(self.expression()?);
        }
        let body = self.open_block()?;
        let continuing = self.eat("continuing").then(|| self.block()).transpose()?;
        self.expect("}")?;
        Ok(Loop { is_for: keyword == "for", start, condition, update, body, continuing })
    }

    /// A part that may be left out, and the `end` after it.
    fn unless<T>(&mut self, end: &str, part: fn(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        let part = (self.peek().text != end).then(|| part(self)).transpose()?;
        self.expect(end).map(|()| part)
    }

    fn node(&mut self, first: Span, kind: ExprKind<'s>) -> Expr<'s> {
        self.expression_count += 1;
        Expr { id: self.expression_count - 1, span: self.since(first), kind }
    }

    fn expression(&mut self) -> Parsed<Expr<'s>> {
        self.binary(1)
    }

    fn binary(&mut self, least: u8) -> Parsed<Expr<'s>> {
        let first = self.peek().span;
        let mut left = self.unary()?;
        while let Some(level) = precedence(self.peek().text).filter(|level| *level >= least) {
            let (operator, right) = (self.advance().text, self.binary(level + 1)?);
            left = self.node(first, ExprKind::Binary(operator, left.into(), right.into()));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr<'s>> {
        let token = self.advance();
        let first = token.span;
        let mut value = match token.text {
            "-" | "!" | "~" | "*" | "&" => {
                let operand = self.unary()?;
                return Ok(self.node(first, ExprKind::Unary(token.text, operand.into())));
            }
            "(" => self.unless(")", Self::expression)?.ok_or(first)?,
            "true" | "false" => self.node(first, ExprKind::Bool(token.text == "true")),
            _ if token.is_number() => self.node(first, ExprKind::Number(token.text)),
            _ if token.is_word() => {
                let template = self.expressions(OPEN, CLOSE)?;
                self.node(first, ExprKind::Path(token.text, template))
            }
            _ => return Err(first),
        };
        loop {
            let kind = match self.peek().text {
                "(" => ExprKind::Call(value.into(), self.expressions("(", ")")?),
                "[" => ExprKind::Index(value.into(), self.expressions("[", "]")?.pop().ok_or(first)?.into()),
                _ if self.eat(".") => ExprKind::Member(value.into(), self.word()?.text),
                _ => return Ok(value),
            };
            value = self.node(first, kind);
        }
    }
}
