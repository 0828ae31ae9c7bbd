//! The four loops, which all become one kind of node.

use super::literal::Hint;
use super::stmt::TargetKind;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::{Effects, Kind, Loop, VarKind};
use crate::frontend::types::{BOOL, BinaryOp, Length, Plain, Scalar, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, Pat, Stmt};

/// The parts of any loop but `for...of`.
#[derive(Clone, Copy)]
struct LoopSyntax<'a> {
    header: Span,
    test: Option<&'a Expr>,
    tests_last: bool,
    update: Option<&'a Expr>,
    body: &'a Stmt,
}

/// What a trip of `for...of` takes from an array.
#[derive(Clone, Copy)]
enum Iterated {
    Values,
    Keys,
    Entries,
}

impl Iterated {
    const METHODS: [(&str, Self); 3] = [("values", Self::Values), ("keys", Self::Keys), ("entries", Self::Entries)];
}

impl<'a> LoopSyntax<'a> {
    fn of(statement: &'a Stmt) -> Option<Self> {
        let (test, update, body) = match statement {
            Stmt::While(ast::WhileStmt { test, body, .. }) | Stmt::DoWhile(ast::DoWhileStmt { test, body, .. }) => {
                (Some(&**test), None, body)
            }
            Stmt::For(header) => (header.test.as_deref(), header.update.as_deref(), &header.body),
            _ => return None,
        };
        let (start, tests_last) = (statement.at().start, statement.is_do_while());
        let header = Span::new(start, if tests_last { start + "do".len() as u32 } else { body.at().start });
        Some(Self { header, test, tests_last, update, body })
    }
}

impl<'a> Checker<'a, '_> {
    /// Emits a block of the header's declarations, and then the loop.
    pub fn loop_statement(&mut self, statement: &'a Stmt, names: Vec<Atom>) {
        self.involves(Effects::WORK | Effects::RISK);
        let block = self.block_of(statement.at(), |checker| {
            let Some(parts) = LoopSyntax::of(statement) else {
                return statement.as_for_of().map_or((), |each| checker.for_of(each, names));
            };

            match statement.as_for_stmt().and_then(|header| header.init.as_ref()) {
                Some(ast::VarDeclOrExpr::VarDecl(variables)) => checker.variables(variables, true),
                Some(ast::VarDeclOrExpr::Expr(expr)) => checker.effect(expr),
                None => {}
            }
            checker.detaching(|checker| checker.trips(parts, names));
        });
        self.frame.statements.push(block);
    }

    fn trips(&mut self, parts: LoopSyntax<'a>, names: Vec<Atom>) {
        let LoopSyntax { header, tests_last, .. } = parts;
        let (label, assumed) = (self.open_target(names, TargetKind::Loop), self.enter_loop(header));
        let first_test = parts.test.filter(|_| !tests_last).and_then(|test| self.loop_test(test));
        let never_runs = first_test.as_ref().is_some_and(|test| test.truth() == Some(false));

        let body = self.body(parts.body);
        self.continue_here();

        let step = parts.update.and_then(|update| self.loop_step(update));
        let last_test = parts.test.filter(|_| tests_last).and_then(|test| self.loop_test(test));
        step.zip(first_test.as_ref()).into_iter().for_each(|(step, test)| self.refuse_halving(step, test.node));
        self.repeat_loop(header, &assumed);
        self.close_target();
        if !never_runs {
            let test = first_test.or(last_test).map(|test| test.node);
            self.emit(Kind::Loop(Loop { label, test, tests_last, body, step }), header);
        }
    }

    /// `None` if it always holds, or is never reached.
    fn loop_test(&mut self, test: &'a Expr) -> Option<Typed<'a>> {
        let is_reached = self.frame.flow.reachable;
        let (typed, holds, fails) = self.condition(test);
        self.frame.flow = holds;
        self.frame.targets.last_mut()?.exit.join(fails);
        (is_reached && typed.truth() != Some(true)).then_some(typed)
    }

    /// In `for (let s = 8; s > 0; s /= 2)` the counter becomes a fraction, where a GPU programmer expects zero.
    fn refuse_halving(&mut self, step: NodeId, test: NodeId) {
        let tree = self.tree();
        let variable = |node| if let Kind::Local(var) = tree[tree.underlying(node)].kind { Some(var) } else { None };
        let (Kind::Assign(counter, value), Kind::Binary(op, left, right)) = (tree[step].kind, tree[test].kind) else {
            return;
        };
        let Kind::Binary(BinaryOp::Div, dividend, divisor) = tree[value].kind else { return };
        let is_counter = |node| variable(node).is_some() && variable(node) == variable(counter);
        let is_against_zero = [(left, right), (right, left)]
            .into_iter()
            .any(|(one, other)| is_counter(one) && tree.number(other) == Some(0.));
        if is_against_zero && is_counter(dividend) && self.typed_node(value).ty.is_plain() {
            let error = errors::halving_never_reaches_zero(
                tree[step].span,
                self.quote(tree[counter].span),
                tree.number(divisor),
                op == if is_counter(left) { BinaryOp::Gt } else { BinaryOp::Lt },
            );
            self.report(error);
        }
    }

    fn loop_step(&mut self, update: &'a Expr) -> Option<NodeId> {
        let block = self.block_of(update.at(), |checker| checker.if_reachable(|checker| checker.effect(update)));

        match self.kind(block) {
            Kind::Block(list) if self.tree()[list].len() < 2 => self.tree()[list].first().copied(),
            _ => Some(block),
        }
    }

    fn continue_here(&mut self) {
        if let Some(target) = self.frame.targets.last_mut() {
            self.frame.flow.join(std::mem::take(&mut target.next));
        }
    }

    /// `for (const x of xs)` is `for (let index = 0; index < xs.length; index++) { const x = xs[index]; }`.
    fn for_of(&mut self, each: &'a ast::ForOfStmt, names: Vec<Atom>) {
        let (header, (iterated, given)) =
            (Span::new(each.at().start, each.body.at().start), self.iterated(&each.right));
        let mut array = self.as_array(iterated);
        if !matches!(array.ty, Ty::Array(..) | Ty::Error) {
            array = self.refuse(errors::for_of_non_array(array.span, &self.show(array.ty)));
        }
        // The array gets a name of its own, so that it is found only once.
        let (span, whole) = (array.span, self.new_var(&"array".into(), array.span, array.ty, VarKind::Const));
        self.initialize(whole, array);
        let array = self.variable(whole, span);
        let count = self.length_of(&array, header);
        let count = self.wrapped_to(count.clone(), count.ty.held().scalar().unwrap_or(Scalar::I32));
        // The body may push onto a kernel's list, and the loop then visits that too.
        let may_grow = self.kernel.is_some() && matches!(array.ty, Ty::Array(_, Length::Runtime));
        let count = if may_grow { count } else { self.keep(&count) };
        let counter = self.new_var(&"index".into(), header, count.ty, VarKind::Let);
        self.out.vars[counter].is_assigned = true;
        self.emit(Kind::Let(counter, None), header);

        let (label, assumed) = (self.open_target(names, TargetKind::Loop), self.enter_loop(header));
        let finished = self.fork();
        self.frame.targets.last_mut().into_iter().for_each(|target| target.exit.join(finished.clone()));
        let [tested, stepped] = [(); 2].map(|()| {
            let place = self.variable(counter, header);
            self.read(place)
        });
        let ((tested, index), count) = (self.pin(&tested), self.read(count));
        let test = self.node(Kind::Binary(BinaryOp::Lt, tested.node, count.node), BOOL, header).node;
        let body = self.block_of(each.body.at(), |checker| {
            let element = |checker: &mut Self| {
                let (array, index) = (checker.again(&array), checker.again(&index));
                let (index, ty) = (checker.read(index), checker.out.types.part(array.ty, 0));
                checker.part_of(&array, Kind::Index(array.node, index.node), ty, span, None)
            };
            let key = |checker: &mut Self| {
                let index = checker.again(&index);
                let index = checker.read(index);
                checker.node(
                    Kind::Cast(index.node),
                    Ty::Plain(Plain::Held(index.ty.scalar().unwrap_or(Scalar::I32))),
                    span,
                )
            };
            match given {
                Iterated::Values => {
                    let element = element(checker);
                    checker.for_of_variable(each, vec![element]);
                }
                Iterated::Keys => {
                    let key = key(checker);
                    checker.for_of_variable(each, vec![key]);
                }
                Iterated::Entries => {
                    let entry = vec![key(checker), element(checker)];
                    checker.for_of_variable(each, entry);
                }
            }
            checker.statements(std::slice::from_ref(&each.body));
        });
        self.continue_here();
        let step = self.frame.flow.reachable.then(|| {
            let (target, one) = (self.variable(counter, header), self.literal(count.ty, header, Const::Number(1.)));
            let next = self.node(Kind::Binary(BinaryOp::Add, stepped.node, one.node), count.ty, header);
            self.node(Kind::Assign(target.node, next.node), count.ty, header).node
        });
        self.repeat_loop(header, &assumed);
        self.close_target();
        self.emit(Kind::Loop(Loop { label, test: Some(test), tests_last: false, body, step }), header);
    }

    /// The array after `of`, and what a trip takes from it.
    fn iterated(&mut self, expr: &'a Expr) -> (Typed<'a>, Iterated) {
        let call = CallSyntax::of(syntax::unparenthesized(expr))
            .filter(|(call, _)| call.arguments.is_empty() && expr.is_call());
        let member = call.and_then(|(_, callee)| callee?.as_member()).and_then(|member| {
            let name = &member.prop.as_ident()?.sym;
            let (_, given) = Iterated::METHODS.into_iter().find(|(known, _)| name == known)?;
            Some((&*member.obj, given))
        });
        // A class may have a method of such a name.
        let is_array = |checker: &mut Self, object| {
            checker.path(object).is_none_or(|symbol| matches!(symbol, Symbol::Var(_) | Symbol::Global(_)))
                && checker.peek(|checker| {
                    let ty = checker.operand(object, Hint::None).ty;
                    !checker.out.types.has_named_fields(ty)
                })
        };
        match member.filter(|(object, _)| is_array(self, object)) {
            Some((object, given)) => (self.value(object, Hint::None), given),
            None => (self.value(expr, Hint::None), Iterated::Values),
        }
    }

    /// `parts` is what a trip takes: one value, or a key and a value.
    fn for_of_variable(&mut self, each: &'a ast::ForOfStmt, parts: Vec<Typed<'a>>) {
        match &each.left {
            ast::ForHead::VarDecl(variables) if !each.is_await && variables.decls.len() == 1 => {
                let (kind, pattern) = (self.kind_of(variables), &variables.decls[0].name);
                if let Some(written) = pattern.as_ident().and_then(|name| name.type_ann.as_ref()) {
                    self.report(errors::annotated_for_of_variable(written.at()));
                }
                self.detaching(|checker| match (pattern, &parts[..]) {
                    (_, [only]) => checker.destructure(pattern, only.clone(), kind),
                    (Pat::Array(list), _) if list.elems.len() <= 2 => {
                        let named =
                            list.elems.iter().zip(parts).filter_map(|(pattern, part)| Some((pattern.as_ref()?, part)));
                        named.for_each(|(pattern, part)| checker.destructure(pattern, part, kind));
                    }
                    _ => {
                        let pair = checker.list_of(parts, None, true, pattern.at());
                        checker.destructure(pattern, pair, kind);
                    }
                });
            }
            other => self.report(errors::bad_for_of_head(other.at())),
        }
    }
}
