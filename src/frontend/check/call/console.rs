//! Calls of `console`. Their text stays in a table, and only their values are in the tree.

use crate::budget::Cost;
use crate::frontend::builtins::Builtin;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::typed::Typed;
use crate::frontend::console::Level;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::{Effects, Kind, LogCall};
use crate::frontend::types::{Length, Ty, U32};
use crate::limits;
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr};

/// What is written between the brackets.
enum Part<'a> {
    Text(String),
    Value(&'a Expr),
    /// A value in a template, which is turned into text at once.
    Hole(&'a Expr),
    Spread(&'a Expr),
}

fn add_parts<'a>(expr: &'a Expr, value: fn(&'a Expr) -> Part<'a>, parts: &mut Vec<Part<'a>>) {
    match syntax::unparenthesized(expr) {
        Expr::Lit(ast::Lit::Str(text)) => parts.push(Part::Text(text.value.to_string_lossy().into_owned())),
        Expr::Tpl(template) => {
            for (index, text) in template.quasis.iter().enumerate() {
                parts.extend(text.cooked.iter().map(|text| Part::Text(text.to_string_lossy().into_owned())));
                template
                    .exprs
                    .get(index)
                    .into_iter()
                    .for_each(|hole| with_stack(|| add_parts(hole, Part::Hole, parts)));
            }
        }
        _ => parts.push(value(expr)),
    }
}

/// Whether `expr` is a sum with text among its terms.
fn joins_text(mut expr: &Expr) -> bool {
    let is_text = |term| matches!(syntax::unparenthesized(term), Expr::Lit(ast::Lit::Str(_)) | Expr::Tpl(_));
    while let Expr::Bin(ast::BinExpr { op: ast::BinaryOp::Add, left, right, .. }) = syntax::unparenthesized(expr) {
        if is_text(left) || is_text(right) {
            return true;
        }
        expr = left;
    }
    false
}

/// A message, as far as it has been checked.
struct Message<'a> {
    texts: Vec<String>,
    values: Vec<Typed<'a>>,
}

impl Message<'_> {
    fn write(&mut self, text: &str) {
        self.texts.last_mut().into_iter().for_each(|last| last.push_str(text));
    }
}

impl<'a> Checker<'a, '_> {
    /// The `name` in `console.name`, unless the program has a `console` of its own.
    pub fn console_method(&mut self, callee: &'a Expr) -> Option<&'a ast::IdentName> {
        let (member, _) = syntax::member_access(callee)?;
        let object = member.obj.as_ident().filter(|object| object.sym == "console")?;
        member.prop.as_ident().filter(|_| self.find(object, Space::Value).is_none())
    }

    pub fn console(&mut self, method: &ast::IdentName, call: CallSyntax<'a>) -> Typed<'a> {
        let (name, span) = (method.sym.as_str(), call.span);
        let level = match name {
            "log" | "table" => Level::Log,
            "info" => Level::Info,
            "debug" => Level::Debug,
            "warn" => Level::Warn,
            "error" | "assert" => Level::Error,
            _ => return self.refuse(errors::console_lacks_method(method.at(), name)),
        };
        let (test, arguments) = match (name, call.arguments) {
            ("assert", [ast::ExprOrSpread { spread: None, expr }, rest @ ..]) => (Some(&**expr), rest),
            ("assert", _) => {
                return self.refuse(errors::wrong_argument_count(span, "console.assert", 1, limits::PARAMETERS, 0));
            }
            (_, all) => (None, all),
        };
        let mut parts = Vec::from_iter(test.map(|_| Part::Text("Assertion failed".into())));
        for (index, argument) in arguments.iter().enumerate() {
            parts.extend((index > 0 || test.is_some()).then(|| Part::Text(if index > 0 { " " } else { ": " }.into())));
            match argument.spread {
                Some(_) => parts.push(Part::Spread(&argument.expr)),
                None => add_parts(&argument.expr, Part::Value, &mut parts),
            }
        }
        if name == "table" && !matches!(parts[..], [Part::Value(_)]) {
            return self.refuse(errors::table_takes_one_value(span));
        }
        if !self.no_type_arguments(call) {
            return Typed::error(span);
        }
        let call = LogCall { span, level, is_table: name == "table", texts: Vec::new() };
        let outer = self.frame.logging.replace(span);
        let block = self.block_of(span, |checker| match checker.request.acting_log_arguments {
            Some(_) => checker.run_arguments(test, &parts),
            None => checker.log(call, test, parts),
        });
        self.frame.logging = outer;
        Typed::void(block, span)
    }

    /// Whether `mention` is in an argument of `console`, and `declaration` outside it. A log decides no such type.
    pub fn is_only_logged(&self, declaration: Span, mention: Span) -> bool {
        let mut calls = self.waiting.iter().chain([&self.frame]).filter_map(|frame| frame.logging);
        calls.any(|call| call.contains(mention.start) && !call.contains(declaration.start))
    }

    /// All that is left of a call when nothing is recorded.
    fn run_arguments(&mut self, test: Option<&'a Expr>, parts: &[Part<'a>]) {
        let written = parts.iter().filter_map(|part| {
            if let Part::Value(expr) | Part::Hole(expr) | Part::Spread(expr) = part { Some(*expr) } else { None }
        });
        let acting = self.request.acting_log_arguments.as_ref();
        for expr in test.into_iter().chain(written).filter(|expr| acting.is_some_and(|all| all.contains(&expr.at()))) {
            let typed = match syntax::unparenthesized(expr) {
                Expr::Update(update) => self.update(update, false),
                _ => self.operand(expr, Hint::None),
            };
            self.emit_effect(&typed);
        }
    }

    /// Checks the argument `expr` by `check`, and notes whether it writes.
    fn log_argument<T>(&mut self, expr: &Expr, check: impl FnOnce(&mut Self) -> T) -> T {
        let (checked, effects) = self.with_effects(check);
        let logs = &mut self.out.logs;
        if effects.writes() { &mut logs.acting } else { &mut logs.idle }.insert(expr.at());
        checked
    }

    fn log(&mut self, call: LogCall, test: Option<&'a Expr>, parts: Vec<Part<'a>>) {
        let (span, mut message) = (call.span, Message { texts: vec![String::new()], values: Vec::new() });
        let holds = test.map(|test| {
            let value = self.log_argument(test, |checker| checker.value(test, Hint::None));
            let truth = self.truth_of(value);
            self.keep(&truth)
        });
        for part in parts {
            match part {
                Part::Text(text) => message.write(&text),
                Part::Value(expr) | Part::Hole(expr) if joins_text(expr) => {
                    self.report(errors::text_made_at_run_time(expr.at()))
                }
                Part::Value(expr) => {
                    let value = self.log_argument(expr, |checker| checker.operand(expr, Hint::None));
                    self.add_value(value, &mut message);
                }
                Part::Hole(expr) => {
                    let value = self.log_argument(expr, |checker| checker.operand(expr, Hint::None));
                    let holds = self.out.types.measure(value.ty).holds;
                    let can_change = value.ty.is_object() && !holds.pins_to_memory() && !holds.handle;
                    let value =
                        if can_change { self.node(Kind::ValueCopy(value.node), value.ty, value.span) } else { value };
                    self.add_value(value, &mut message);
                }
                Part::Spread(expr) => {
                    for (index, value) in
                        self.log_argument(expr, |checker| checker.spread(expr, Hint::None)).into_iter().enumerate()
                    {
                        message.write(if index > 0 { " " } else { "" });
                        self.add_value(value, &mut message);
                    }
                }
            }
        }
        if message.values.iter().map(|value| self.words_in(value.ty)).fold(0, u64::saturating_add) > limits::LOG_WORDS {
            return self.report(errors::record_is_too_long(span));
        }
        if message.values.len() > limits::PARAMETERS {
            return self.report(errors::too_many_logged_values(span));
        }
        let mut nodes = vec![self.literal(U32, span, Const::Number(self.out.logs.calls.len() as f64)).node];
        self.out.logs.calls.push(LogCall { texts: message.texts, ..call });
        // An object is read only once every argument has run.
        for value in message.values {
            nodes.push(
                if value.ty.is_object() { self.node(Kind::ValueCopy(value.node), value.ty, value.span) } else { value }
                    .node,
            );
        }
        // It must not run where its branch is not taken.
        self.involves(Effects::WORK | Effects::RISK);
        let nodes = self.node_list(nodes);
        let record = self.void_node(Kind::Builtin(Builtin::LOG, nodes), span);
        let statement = holds.map_or(record, |holds| {
            let nothing = self.block_of(span, |_| {});
            self.void_node(Kind::If(holds.node, nothing, Some(record)), span)
        });
        self.frame.statements.push(statement);
    }

    fn add_value(&mut self, value: Typed<'a>, message: &mut Message<'a>) {
        let holds = self.out.types.measure(value.ty).holds;
        if holds.pins_to_memory() || holds.handle || matches!(value.ty, Ty::Function(_) | Ty::RayQuery { .. }) {
            return self.report(errors::cannot_log(value.span, &self.show(value.ty), holds.atomic));
        }
        match self.read(value) {
            Typed { ty: Ty::Error, .. } => {}
            absent @ Typed { ty: Ty::Absent(_), .. } => {
                self.emit_effect(&absent);
                message.write(&self.show(absent.ty));
            }
            value => {
                message.values.push(self.keep_object(&value));
                message.texts.push(String::new());
            }
        }
    }

    fn words_in(&self, ty: Ty<'a>) -> u64 {
        let inner = |part| with_stack(|| self.words_in(part));
        match (ty, ty.indexed()) {
            (Ty::Struct(id), _) if self.spend(1, Cost::Item) => {
                self.out.types.structs[id].fields.iter().map(|field| inner(field.ty)).fold(0, u64::saturating_add)
            }
            (Ty::Optional(payload, _), _) => inner(*payload).saturating_add(1),
            (_, Some((part, Length::Fixed(count)))) => inner(part).saturating_mul(count.into()),
            _ => ty.scalar().map_or(1, |scalar| scalar.bits().div_ceil(32).into()),
        }
    }
}
