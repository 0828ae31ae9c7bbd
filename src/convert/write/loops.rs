//! Loops. A `loop` takes the nearest of TypeScript's shapes:
//!
//! ```text
//! loop { a }                                while (true) { a }
//! loop { a continuing { i++; } }            for (; ; i++) { a }
//! loop { a continuing { b break if c; } }   do { a b } while (!c);
//! and if a `continue` would pass over `b`   while (true) { body: { a } b if (c) break; }
//! ```

use super::Writer;
use super::comments::Lines;
use crate::convert::layout::{Doc, Expr as Ts, docs};
use crate::convert::syntax::{Block, Expr, Loop, Statement, StatementKind};
use crate::source::Span;

impl<'a> Writer<'_, 'a> {
    pub fn repetition(&mut self, repeated: &'a Loop<'a>) -> Doc {
        self.labels.push(None);
        let doc = match (&repeated.continuing, &repeated.condition) {
            (Some(continuing), _) => self.continued(&repeated.body, continuing),
            _ if repeated.is_for => {
                let start = repeated.start.as_ref().and_then(|start| self.simple(start));
                let condition = repeated.condition.as_ref().map(|condition| Doc::from(&self.value(condition).expr));
                let declared = self.prelude.list.len();
                let update = repeated.update.as_ref().and_then(|update| self.simple(update));
                if let Some(update) = repeated.update.as_ref().filter(|_| self.prelude.list.len() > declared) {
                    self.overtaken.get_or_insert(update.span);
                }
                docs![header([start, condition, update]), self.lines(&repeated.body).braced()]
            }
            (_, Some(condition)) => {
                docs!["while ", self.condition(condition), " ", self.lines(&repeated.body).braced()]
            }
            _ => docs!["while (true) ", self.lines(&repeated.body).braced()],
        };
        self.labels.pop();
        doc
    }

    fn opposite(&mut self, condition: &'a Expr<'a>) -> Ts {
        let compared = condition.children().next().and_then(|operand| self.meaning.ty(operand).scalar());
        self.value(condition).expr.negated(compared.is_some_and(|scalar| scalar.is_integer()))
    }

    fn continued(&mut self, body: &'a Block<'a>, continuing: &'a Block<'a>) -> Doc {
        let (steps, exit) = match continuing.statements.split_last() {
            Some((Statement { kind: StatementKind::BreakIf(condition), .. }, steps)) => (steps, Some(condition)),
            _ => (&continuing.statements[..], None),
        };
        let first_continue = body.statements.iter().position(Statement::continues);
        // What stands outside the braces cannot name what is declared in them.
        let is_outer = |span: Span| {
            let is_used = |statement: &Statement| {
                matches!(&statement.kind, StatementKind::Variable(variable)
                    if self.meaning.symbols[variable.name.id].is_used_in(span.start, span.end))
            };
            !body.statements.iter().chain(steps).any(is_used)
        };
        let is_expression = |step: &Statement| match &step.kind {
            StatementKind::Assign(target, ..) => !self.copies.overtaken.contains(&target.id),
            other => matches!(other, StatementKind::Step(..) | StatementKind::Call(_)),
        };
        let fits_header = exit.is_none() && steps.iter().all(is_expression) && is_outer(continuing.span);
        let exit = exit.filter(|condition| is_outer(condition.span));
        if fits_header && (steps.len() == 1 || first_continue.is_some()) {
            let mut lines = self.lines(body);
            self.comments.above(continuing.span.end, &mut lines);
            let steps: Vec<_> = steps.iter().filter_map(|step| self.simple(step)).collect();
            let update = (!steps.is_empty()).then(|| Doc::join(steps, docs![",", Doc::line()]).group());
            return docs![header([None, None, update]), lines.braced()];
        }
        let rest = if exit.is_some() { steps } else { &continuing.statements };
        let mut lines = Lines::default();
        let split = first_continue.filter(|_| !rest.is_empty()).unwrap_or(body.statements.len());
        let (before, passed) = body.statements.split_at(split);
        self.statements(before, passed.first().map_or(body.span.end, |next| next.span.start), &mut lines);
        if !passed.is_empty() {
            let (label, mut inner) = (self.names.fresh("body"), Lines::default());
            self.labels.push(Some(label.clone()));
            self.statements(passed, body.span.end, &mut inner);
            self.labels.pop();
            lines.push(docs![label, ": ", inner.braced()]);
        }
        lines.is_spaced |= self.comments.breaks_before(body.span.end - "continuing".len() as u32) > 1;
        self.statements(rest, exit.map_or(continuing.span.end, |condition| condition.span.start), &mut lines);
        self.comments.above(continuing.span.end, &mut lines);
        match exit {
            Some(condition) => {
                docs!["do ", lines.braced(), condition.span, " while ", self.opposite(condition).enclosed(), ";"]
            }
            None => docs!["while (true) ", lines.braced()],
        }
    }
}

fn header(parts: [Option<Doc>; 3]) -> Doc {
    if parts.iter().all(Option::is_none) {
        return "for (;;) ".into();
    }
    let parts = Doc::join(parts.map(Doc::from), docs![";", Doc::line()]);
    docs!["for (", docs![docs![Doc::soft_line(), parts].indent(), Doc::soft_line()].group(), ") "]
}
