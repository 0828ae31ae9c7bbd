//! Statements, apart from loops.

use super::Writer;
use super::comments::Lines;
use super::expressions::{Kind, Value};
use crate::convert::layout::{Doc, Expr as Ts, assignment, docs};
use crate::convert::meaning::{Scalar, Ty, acts};
use crate::convert::syntax::{Block, Clause, Expr, ExprKind, Keyword, Statement, StatementKind, Variable};
use crate::frontend::wgsl::tokens::ends_line;
use crate::source::Span;

impl<'a> Writer<'_, 'a> {
    /// Adds `statements`, after which nothing stands until `end`.
    pub fn statements(&mut self, statements: &'a [Statement<'a>], end: u32, lines: &mut Lines) {
        let mut unread = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            match &statement.kind {
                StatementKind::Variable(Variable { name, .. }) if self.additions.unread.contains(&name.id) => {
                    unread.push(docs!["_ = ", self.names.of(name.id), ";"]);
                }
                StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => {
                    unread.drain(..).for_each(|line| lines.push(line));
                }
                _ => {}
            }
            // A comment before a value goes above, since `return` must not be alone on its line.
            let value = match &statement.kind {
                StatementKind::Variable(variable) => variable.value.as_ref(),
                StatementKind::Assign(.., value) | StatementKind::Return(Some(value)) => Some(value),
                _ => None,
            };
            self.comments.open(statement.span.start, value.map_or(0, |value| value.span.start), lines);
            let outer = std::mem::take(&mut self.prelude);
            let doc = self.statement(statement);
            lines.append(std::mem::replace(&mut self.prelude, outer));
            if let Some(doc) = doc {
                let next = statements.get(index + 1).map_or(end, |next| next.span.start);
                lines.push(docs![statement.span, doc, self.comments.trailing(statement.span.end, next)]);
            }
        }
        unread.into_iter().for_each(|line| lines.push(line));
    }

    pub fn lines(&mut self, block: &'a Block<'a>) -> Lines {
        let mut lines = Lines::default();
        self.statements(&block.statements, block.span.end, &mut lines);
        self.comments.above(block.span.end, &mut lines);
        lines
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Option<Doc> {
        Some(match &statement.kind {
            StatementKind::Block(block) => self.lines(block).braced(),
            StatementKind::If(arms, last) => self.branches(arms, last.as_ref(), statement.span),
            StatementKind::Switch(subject, clauses) => self.switch(subject, clauses, statement.span.end),
            StatementKind::Loop(repeated) => self.repetition(repeated),
            StatementKind::BreakIf(condition) => docs!["if ", self.condition(condition), " break;"],
            _ => docs![self.simple(statement)?, ";"],
        })
    }

    /// A statement that holds no other, without its semicolon.
    pub fn simple(&mut self, statement: &'a Statement<'a>) -> Option<Doc> {
        Some(match &statement.kind {
            StatementKind::Variable(variable) => return self.local(variable),
            StatementKind::Assign(target, operator, value) => self.assign(target, operator, value),
            StatementKind::Step(target, operator) => docs![&self.value(target).expr, *operator],
            StatementKind::Phony(value) | StatementKind::Call(value) => {
                let is_call = matches!(&value.kind, ExprKind::Call(callee, _)
                    if self.meaning.function(callee).is_some() || self.meaning.symbol(callee).is_none() && acts(callee.word()));
                let own = self.value(value);
                if is_call { Doc::from(&own.expr) } else { assignment("_ =".into(), &own.expr) }
            }
            StatementKind::Assertion(condition) => self.assertion(condition),
            StatementKind::Return(Some(value)) => docs!["return ", self.value(value).expr.returned()],
            StatementKind::Return(None) => "return".into(),
            StatementKind::Break => "break".into(),
            StatementKind::Continue => match self.labels.last() {
                Some(Some(label)) => docs!["break ", &**label],
                _ => "continue".into(),
            },
            StatementKind::Discard => "discard".into(),
            _ => return None,
        })
    }

    pub fn assertion(&mut self, condition: &'a Expr<'a>) -> Doc {
        (&Ts::call("const_assert", [self.value(condition).expr])).into()
    }

    fn assign(&mut self, target: &'a Expr<'a>, operator: &str, written: &'a Expr<'a>) -> Doc {
        // The value comes first if it may replace the object that it is stored in.
        if let ExprKind::Member(base, _) | ExprKind::Index(base, _) = &target.kind
            && self.copies.overtaken.contains(&target.id)
            && operator == "="
            && self.has_stable_indices(target)
        {
            let (value, ty) = (self.value(written), self.meaning.ty(target).clone());
            let name = self.pin("value", value);
            return assignment(docs![&self.part(target, base, ty).expr, " ="], &name);
        }
        let (place, value) = (self.value(target), self.value(written));
        let value = self.divisor(&operator[..operator.len() - 1], value, written);
        let (left, short) = (Doc::from(&place.expr), &operator[..operator.len() - 1]);
        match short {
            "" => assignment(docs![left, " ="], &value.expr),
            "%" if self.needs_fmod(&place.ty, written) && !self.copies.acts(self.meaning, target) => {
                assignment(docs![left, " ="], &Ts::call(self.names.builtin(&["fmod"]), [place.expr, value.expr]))
            }
            _ if place.ty != Ty::Scalar(Scalar::Bool) => {
                assignment(docs![left, " ", operator], &self.operands(short, place, value).1.expr)
            }
            _ if !self.copies.acts(self.meaning, written) => assignment(docs![left, " ", short, operator], &value.expr),
            _ => {
                if self.copies.acts(self.meaning, target) {
                    self.overtaken.get_or_insert(target.span);
                }
                assignment(docs![left, " ="], &self.logical(short, place.expr, value.expr.into(), written))
            }
        }
    }

    fn has_stable_indices(&self, place: &Expr) -> bool {
        place
            .descendants()
            .all(|part| !matches!(&part.kind, ExprKind::Index(_, index) if !self.meaning.is_stable(index)))
    }

    /// The right operand `value`. WGSL divides by a constant float zero, and TypeScript only by a variable.
    pub fn divisor(&mut self, operator: &str, value: Value, written: &Expr) -> Value {
        let is_zero = self.meaning.facts[written.id].value.as_ref().is_some_and(|own| own.has_zero());
        if !is_zero || !matches!(operator, "/" | "%") || self.labels.is_empty() {
            return value;
        }
        let (name, value) = (self.names.fresh("zero"), self.firmed(value));
        self.prelude.push(docs![assignment(docs!["let ", &*name, " ="], &value.expr), ";"]);
        Value { expr: Ts::Name(name), ..value }
    }

    /// Declares a constant for `value` before the current statement, and gives its name.
    fn pin(&mut self, wish: &str, value: Value) -> Ts {
        let name = self.names.fresh(wish);
        let ty = (value.kind != Kind::Firm).then(|| docs![": ", self.inferred_type(&value.ty)]);
        self.prelude.push(docs![assignment(docs!["const ", &*name, ty, " ="], &value.expr), ";"]);
        Ts::Name(name)
    }

    /// The place that a pointer is made from, with each index as it is now.
    fn pinned(&mut self, place: &'a Expr<'a>) -> Ts {
        match &place.kind {
            ExprKind::Unary(_, inner) => self.pinned(inner),
            ExprKind::Member(base, name) => Ts::Member(self.pinned(base).into(), (*name).to_owned()),
            ExprKind::Index(base, written) => {
                let (base, index) = (self.pinned(base), self.value(written));
                let wish = format!("{}_index", self.subject);
                let index = if self.meaning.is_stable(written) { index.expr } else { self.pin(&wish, index) };
                Ts::Index(base.into(), index.into())
            }
            _ => self.value(place).expr,
        }
    }

    fn local(&mut self, variable: &'a Variable<'a>) -> Option<Doc> {
        let (id, symbol) = (variable.name.id, &self.meaning.symbols[variable.name.id]);
        self.subject = variable.name.text;
        if let (Ty::Pointer(_), Some(value)) = (&symbol.ty, &variable.value)
            && !self.copies.names_of_objects.contains(&id)
        {
            let place = self.pinned(value);
            self.places.insert(id, place);
            return None;
        }
        let is_variable = match variable.keyword {
            Keyword::Var => !symbol.ty.is_object() || self.copies.rebound.contains(&id),
            _ => self.additions.variables.contains(&id),
        };
        let keyword = if is_variable { "let " } else { "const " };
        Some(match (&variable.ty, &variable.value) {
            (Some(ty), None) if symbol.is_assigned_first || symbol.ty == Ty::Other => {
                docs!["let ", self.names.of(id), ": ", self.ty(ty)]
            }
            (Some(written), None) => {
                let zero = self.zero(&symbol.ty, Some(written));
                let is_alias = self.meaning.symbol(written).is_some() && !matches!(symbol.ty, Ty::Struct(_));
                let is_typed = matches!(zero, Ts::Call(..)) && !is_alias;
                let ty = (!is_typed).then(|| docs![": ", self.ty(written)]);
                assignment(docs![keyword, self.names.of(id), ty, " ="], &zero)
            }
            _ => self.declaration(keyword, variable),
        })
    }

    /// A declaration with a value. It has a type if the WGSL gives one, or if the value does not show it.
    pub fn declaration(&mut self, keyword: &str, variable: &'a Variable<'a>) -> Doc {
        let (id, symbol) = (variable.name.id, &self.meaning.symbols[variable.name.id]);
        let listed = variable.value.as_ref().and_then(|value| match &value.kind {
            ExprKind::Call(callee, elements) if matches!(self.meaning.ty(callee), Ty::Array(..)) => {
                Some(&**callee).filter(|_| self.meaning.facts[value.id].constructs && !elements.is_empty())
            }
            _ => None,
        });
        let written = variable.ty.as_ref().or(listed).map(|ty| self.ty(ty));
        let Some(mut value) = variable.value.as_ref().map(|value| self.value(value)) else {
            return docs![keyword, self.names.of(id), ": ", written];
        };
        let is_plain = match (&symbol.ty, value.kind) {
            (_, Kind::Firm) => true,
            (Ty::Scalar(Scalar::AbstractInt), _) => symbol.value.is_some(),
            (Ty::Scalar(Scalar::F32), Kind::Loose) => keyword == "const " && symbol.item.is_none(),
            _ => false,
        };
        if written.is_none() && is_plain && value.kind == Kind::Loose {
            self.kinds.insert(id, Kind::Loose);
        }
        // A use takes an abstract integer for a plain number, and one that is too large for that for an `i64`.
        let whole = symbol.value.as_ref().and_then(|value| value.whole()).filter(|_| symbol.ty.is_abstract());
        match (whole, value.kind) {
            (Some(whole), _) if whole.abs() >= 1 << 53 => {
                return docs![keyword, self.names.of(id), ": i64 = ", &Ts::whole(whole)];
            }
            (Some(_), Kind::Firm) => value.expr = Ts::call(self.names.builtin(&["Number"]), [value.expr]),
            _ => {}
        }
        let ty = written.or_else(|| (!is_plain).then(|| self.inferred_type(&value.ty)));
        assignment(docs![keyword, self.names.of(id), ty.map(|ty| docs![": ", ty]), " ="], &value.expr)
    }

    pub fn condition(&mut self, condition: &'a Expr<'a>) -> Doc {
        let comments = self.comments.leading(condition.span.start);
        self.value(condition).expr.enclosed_after(comments)
    }

    fn branches(&mut self, arms: &'a [(Expr<'a>, Block<'a>)], last: Option<&'a Block<'a>>, span: Span) -> Doc {
        // What the author kept to one line stays on one.
        let is_short = |block: &Block| match &block.statements[..] {
            [only] if !self.comments.has_any_before(span.end) => match &only.kind {
                StatementKind::Assign(target, ..) => !self.copies.overtaken.contains(&target.id),
                StatementKind::Step(..) | StatementKind::Call(_) | StatementKind::Return(_) => true,
                other => matches!(other, StatementKind::Break | StatementKind::Continue | StatementKind::Discard),
            },
            _ => false,
        };
        let is_on_one_line = |block: &Block| !self.comments.text(block.span).contains(ends_line);
        let are_short = arms.iter().map(|(_, block)| block).chain(last).all(|it| is_short(it) && is_on_one_line(it));
        let blocks = arms.iter().map(|(condition, block)| (Some(condition), block)).chain(last.map(|it| (None, it)));
        let (mut parts, mut end) = (Vec::new(), None);
        for (condition, block) in blocks {
            if let Some(end) = end.replace(block.span.end) {
                let next = condition.map_or(block.span, |condition| condition.span).start;
                let is_apart = are_short || self.comments.has_any_before(next);
                parts.extend([self.comments.trailing(end, next), if is_apart { Doc::hard_line() } else { " ".into() }]);
                parts.push(docs![self.comments.leading(next), "else", condition.map(|_| " ")]);
            }
            let head = condition.map(|condition| docs![condition.span, "if ", self.condition(condition)]);
            parts.push(match &block.statements[..] {
                [only] if are_short => {
                    docs![head, docs![Doc::line(), only.span, self.simple(only), ";"].indent()].group()
                }
                _ => docs![head, " ", self.lines(block).braced()],
            });
        }
        Doc::concat(parts)
    }

    fn switch(&mut self, subject: &'a Expr<'a>, clauses: &'a [Clause<'a>], end: u32) -> Doc {
        let subject = self.value(subject);
        let subject = if matches!(subject.kind, Kind::Exact(_)) { subject } else { self.firmed(subject) };
        let mut lines = Lines::default();
        for (index, Clause { span, labels, body }) in clauses.iter().enumerate() {
            self.comments.open(span.start, body.span.start, &mut lines);
            let is_last = index + 1 == clauses.len();
            if is_last
                && matches!(labels[..], [None])
                && body.statements.is_empty()
                && !self.comments.has_any_before(end)
            {
                break;
            }
            let mut label = |label: &'a Option<Expr<'a>>| match label {
                Some(label) => {
                    let value = self.value(label);
                    docs!["case ", &if value.kind == Kind::Bits { self.firmed(value) } else { value }.expr, ":"]
                }
                None => "default:".into(),
            };
            let labels = Doc::join(labels.iter().map(&mut label).collect::<Vec<_>>(), Doc::hard_line());
            let mut inner = self.lines(body);
            let next = clauses.get(index + 1).map_or(end, |next| next.span.start);
            let after = self.comments.trailing(span.end, next);
            if !body.jumps() {
                inner.is_spaced = false;
                inner.push("break;".into());
            }
            let declares = |statement: &Statement| match &statement.kind {
                StatementKind::Assign(target, ..) => self.copies.overtaken.contains(&target.id),
                other => matches!(other, StatementKind::Variable(_)),
            };
            let inner = match body.statements.iter().any(declares) {
                true => docs![" ", inner.braced()],
                false => docs![Doc::hard_line(), inner.doc()].indent(),
            };
            lines.push(docs![*span, labels, inner, after]);
        }
        self.comments.above(end, &mut lines);
        docs!["switch ", subject.expr.enclosed(), " ", lines.braced()]
    }
}
