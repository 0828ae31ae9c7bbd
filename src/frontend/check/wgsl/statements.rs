//! naga's statements as nodes.

use super::translator::{Construct, Expr, Translator};
use crate::frontend::builtins::{AtomicOp, Op, Restricted};
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::call::invoke::CallSite;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{LabelId, NodeId, VarId};
use crate::frontend::tree::{Effects, Kind, Loop, Var, VarKind};
use crate::frontend::types::{BOOL, Callable, Ty, UnaryOp};
use crate::limits;
use crate::source::Span;
use crate::stack::with_stack;
use naga::{Block, Expression, Handle, Statement, SwitchCase, SwitchValue};

impl<'a> Translator<'_, 'a, '_> {
    /// Emits all of `code`, whose parameters are `arguments`.
    pub fn function(mut self, code: &naga::Function, arguments: Vec<Typed<'a>>) {
        self.arguments = arguments;
        for (expr, name) in &code.named_expressions {
            match code.expressions[*expr] {
                // `_ = resource`, or another name for it.
                Expression::GlobalVariable(_) | Expression::Override(_) => {
                    let resource = self.operand(*expr);
                    self.checker.drop_value(resource);
                }
                _ if self.is_constant(*expr) => {
                    let value = self.copy(*expr);
                    self.bind_unfolded(*expr, name, value);
                }
                _ => {}
            }
        }
        for (handle, variable) in code.local_variables.iter() {
            let span = self.locate(code.local_variables.get_span(handle));
            let ty = self.checker.wgsl_type(self.wgsl, variable.ty, span);
            let ty = self.checker.require_size(ty, limits::VALUE_BYTES, span);
            let var = self.checker.new_var(&variable.name.as_deref().unwrap_or("local").into(), span, ty, VarKind::Let);
            self.variables.push(var);
            match ty {
                Ty::RayQuery { .. } => self.checker.emit(Kind::Let(var, None), span),
                _ => self.declare(var, variable.init),
            }
        }
        self.statements(&code.body);
    }

    fn is_constant(&self, expr: Expr) -> bool {
        with_stack(|| match &self.expressions()[expr] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
            Expression::Splat { value, .. } => self.is_constant(*value),
            Expression::Compose { ty, components } => {
                self.wgsl.module.types[*ty].inner.scalar().is_some()
                    && components.iter().all(|part| self.is_constant(*part))
            }
            _ => false,
        })
    }

    fn declare(&mut self, var: VarId, start: Option<Expr>) {
        let Var { ty, span, .. } = self.checker.out.vars[var];
        let start = match start {
            Some(start) => self.copy(start),
            None => self.zero(ty, span),
        };
        self.checker.emit(Kind::Let(var, Some(start.node)), span);
    }

    /// Says whether the last of them is no jump.
    fn statements(&mut self, block: &Block) -> bool {
        block.span_iter().all(|(statement, span)| {
            with_stack(|| self.statement(statement, self.locate(*span)));
            !matches!(statement, Statement::Break | Statement::Continue | Statement::Return { .. })
        })
    }

    fn block(&mut self, span: Span, fill: impl FnOnce(&mut Self)) -> NodeId {
        let first = self.checker.frame.statements.len();
        fill(self);
        let statements = self.checker.frame.statements.split_off(first);
        self.checker.block_of(span, |checker| checker.frame.statements.extend(statements))
    }

    fn statement(&mut self, statement: &Statement, span: Span) {
        let kind = match *statement {
            Statement::Emit(ref range) => return range.clone().for_each(|expr| self.emit(expr)),
            Statement::Block(ref inner) => {
                self.statements(inner);
                return;
            }
            Statement::If { condition, ref accept, ref reject } => {
                let test = self.value(condition).node;
                let mut arm = |arm: &Block| self.block(span, |this| _ = this.statements(arm));
                Kind::If(test, arm(accept), (!reject.is_empty()).then(|| arm(reject)))
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases, span),
            Statement::Loop { ref body, ref continuing, break_if } => {
                let block = self.block(span, |this| this.repeat(body, continuing, break_if, span));
                return self.checker.frame.statements.push(block);
            }
            Statement::Break => self.open.last().map_or(Kind::Error, |open| Kind::Break(open.label)),
            Statement::Continue => {
                self.open.iter().rfind(|open| open.is_loop).map_or(Kind::Error, |open| Kind::Continue(open.label))
            }
            Statement::Return { value } => Kind::Return(value.map(|value| self.copy(value).node)),
            Statement::Kill => {
                self.checker.restrict(Restricted::Discard, "discard", span);
                self.checker.involves(Effects::OUTER_WRITE);
                Kind::Discard
            }
            Statement::Store { pointer, value } => return self.store(pointer, value, span),
            Statement::Call { function, ref arguments, result } => return self.call(function, arguments, result, span),
            _ => return self.builtin_statement(statement, span),
        };
        self.checker.emit(kind, span);
    }

    /// Emits a statement, whose value is `result` from now on.
    pub fn finish(&mut self, statement: Typed<'a>, result: Option<Expr>) {
        match result {
            Some(result) => self.bind(result, statement),
            None => self.checker.frame.statements.push(statement.node),
        }
    }

    fn store(&mut self, pointer: Expr, value: Expr, span: Span) {
        let (target, value) = (self.operand(pointer), self.copy(value));
        let store = match target.ty {
            Ty::Atomic(_) => self.builtin(Op::Atomic(AtomicOp::Store), &[target, value], Ty::Void, span),
            ty => {
                self.checker.note_write(&target, false);
                self.checker.node(Kind::Assign(target.node, value.node), ty, span)
            }
        };
        self.finish(store, None);
    }

    fn call(&mut self, callee: Handle<naga::Function>, arguments: &[Expr], result: Option<Expr>, span: Span) {
        let module = &self.wgsl.module;
        let callee = &module.functions[callee];
        let argument = |(expr, parameter): (&Expr, &naga::FunctionArgument)| match module.types[parameter.ty]
            .inner
            .pointer_space()
        {
            Some(_) => self.operand(*expr),
            None => self.copy(*expr),
        };
        let arguments: Vec<_> = arguments.iter().zip(&callee.arguments).map(argument).collect();
        let call = match self.checker.wgsl_symbol(callee.name.as_deref(), span) {
            Symbol::Function(Callable::Declared(function), _) => {
                self.checker.call_site(CallSite::new(function, span), Inputs::ready(arguments))
            }
            _ => Typed::error(span),
        };
        self.finish(call, result);
    }

    fn enter(&mut self, is_loop: bool) -> LabelId {
        let label = self.checker.frame.instance.body.new_label();
        self.open.push(Construct { label, is_loop, carried: None });
        label
    }

    fn switch(&mut self, selector: Expr, cases: &[SwitchCase], span: Span) -> Kind {
        if cases.len() > limits::LIST_ELEMENTS {
            self.checker.report(errors::list_is_too_long(span));
        }
        let (selector, exit) = (self.value(selector), self.enter(false));
        let clause = |case: &SwitchCase| {
            let label = match case.value {
                SwitchValue::I32(value) => Some(Const::integer(value.into())),
                SwitchValue::U32(value) => Some(Const::integer(value.into())),
                SwitchValue::Default => None,
            };
            let label = label.map(|label| self.checker.literal(selector.ty, span, label).node);
            let fill = |this: &mut Self| {
                if this.statements(&case.body) {
                    this.checker.emit(Kind::Break(exit), span);
                }
            };
            // In WGSL only the earlier labels of a list fall through.
            let body = (!case.fall_through).then(|| self.block(span, fill));
            self.checker.void_node(Kind::Clause { label, body, falls_through: case.fall_through }, span)
        };
        let clauses: Vec<_> = cases.iter().map(clause).collect();
        self.open.pop();
        Kind::Switch(exit, selector.node, self.checker.node_list(clauses))
    }

    /// Emits the variables that a loop carries, and then the loop.
    fn repeat(&mut self, body: &Block, continuing: &Block, break_if: Option<Expr>, span: Span) {
        let (depth, label) = (self.open.len(), self.enter(true));
        let body = self.block(span, |this| _ = this.statements(body));
        self.open[depth].carried = Some(Vec::new());
        let step = Some(self.block(span, |this| _ = this.statements(continuing)));
        let test = break_if.map(|condition| {
            let condition = self.value(condition);
            self.checker.node(Kind::Unary(UnaryOp::Not, condition.node), BOOL, condition.span).node
        });
        let carried = self.open.pop().and_then(|open| open.carried);
        carried.into_iter().flatten().for_each(|var| self.declare(var, None));
        self.checker.emit(Kind::Loop(Loop { label, test, tests_last: true, body, step }), span);
    }
}
