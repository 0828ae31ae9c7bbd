//! The four loops, which all become one kind of node.

use super::literal::Hint;
use super::stmt::TargetKind;
use crate::Few;
use crate::frontend::check::Checker;
use crate::frontend::check::inference::Inference;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{Id, NodeId, VarId};
use crate::frontend::syntax::At;
use crate::frontend::tree::{Effects, Kind, Loop, VarKind};
use crate::frontend::types::{BOOL, BinaryOp, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, Stmt};

/// The parts of any loop but `for...of`.
#[derive(Clone, Copy)]
struct LoopSyntax<'a> {
    header: Span,
    test: Option<&'a Expr>,
    tests_last: bool,
    update: Option<&'a Expr>,
    body: &'a Stmt,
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
        self.involves(Effects::WORK);
        let block = self.block_of(statement.at(), |checker| {
            let Some(parts) = LoopSyntax::of(statement) else {
                return statement.as_for_of().map_or((), |each| checker.for_of(each, names));
            };
            let first_var = checker.out.vars.len();
            match statement.as_for_stmt().and_then(|header| header.init.as_ref()) {
                Some(ast::VarDeclOrExpr::VarDecl(variables)) => checker.variables(variables, true),
                Some(ast::VarDeclOrExpr::Expr(expr)) => checker.effect(expr),
                None => {}
            }
            let is_counter =
                |var: &VarId| checker.locals[*var].is_counter && checker.out.vars[*var].owner == checker.frame.id;
            let counters: Few<_> = (first_var..checker.out.vars.len()).map(VarId::new).filter(is_counter).collect();
            checker.detaching(|checker| checker.trips(parts, &counters, names));
        });
        self.frame.statements.push(block);
    }

    /// Only the header may still decide the type of a counter.
    fn set_counters(&mut self, counters: &[VarId], in_header: bool) {
        for &id in counters {
            let local = &mut self.locals[id];
            let decided = local.binding.and_then(|binding| self.frame.decisions.types.get(&binding).copied());
            let open = Some(decided.unwrap_or(Inference::Integer)).filter(|_| in_header);
            let inference = |scalar| open.filter(|open| open.scalar() == scalar).unwrap_or(Inference::Decided(scalar));
            (local.is_counter, local.inference) = (in_header, self.out.vars[id].ty.scalar().map(inference));
        }
    }

    fn trips(&mut self, parts: LoopSyntax<'a>, counters: &[VarId], names: Vec<Atom>) {
        let LoopSyntax { header, tests_last, .. } = parts;
        let (label, assumed) = (self.open_target(names, TargetKind::Loop), self.enter_loop(header));
        let first_test = parts.test.filter(|_| !tests_last).and_then(|test| self.loop_test(test));
        let never_runs = first_test.as_ref().is_some_and(|test| test.truth() == Some(false));
        self.set_counters(counters, false);
        let body = self.body(parts.body);
        self.continue_here();
        self.set_counters(counters, true);
        let step = parts.update.and_then(|update| self.loop_step(update));
        let last_test = parts.test.filter(|_| tests_last).and_then(|test| self.loop_test(test));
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

    fn loop_step(&mut self, update: &'a Expr) -> Option<NodeId> {
        let outer = std::mem::replace(&mut self.frame.loop_update, update.at());
        let block = self.block_of(update.at(), |checker| checker.if_reachable(|checker| checker.effect(update)));
        self.frame.loop_update = outer;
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
        let (header, mut array) =
            (Span::new(each.at().start, each.body.at().start), self.value(&each.right, Hint::None));
        if !matches!(array.ty, Ty::Array(..) | Ty::Error) {
            array = self.refuse(errors::for_of_non_array(array.span, &self.show(array.ty)));
        }
        // The array gets a name of its own, so that it is found only once.
        let (span, whole) = (array.span, self.new_var(&"array".into(), array.span, array.ty, VarKind::Const));
        self.initialize(whole, array);
        let array = self.variable(whole, span);
        let count = self.length_of(&array, header);
        let count = self.keep(&count);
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
            let (array, index) = (checker.again(&array), checker.read(index));
            let element = checker.part_of(
                &array,
                Kind::Index(array.node, index.node),
                checker.out.types.part(array.ty, 0),
                span,
                None,
            );
            checker.for_of_variable(each, element);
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

    fn for_of_variable(&mut self, each: &'a ast::ForOfStmt, element: Typed<'a>) {
        match &each.left {
            ast::ForHead::VarDecl(variables) if !each.is_await && variables.decls.len() == 1 => {
                let (kind, pattern) = (self.kind_of(variables), &variables.decls[0].name);
                if let Some(written) = pattern.as_ident().and_then(|name| name.type_ann.as_ref()) {
                    self.report(errors::annotated_for_of_variable(written.at()));
                }
                self.detaching(|checker| checker.destructure(pattern, element, kind));
            }
            other => self.report(errors::bad_for_of_head(other.at())),
        }
    }
}
