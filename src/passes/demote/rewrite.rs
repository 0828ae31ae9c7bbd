//! Copies one function, turning its discards into the flag and guarding its writes.

use super::{Context, Effects, Pass, waiting};
use crate::passes::ir;
use naga::{
    AddressSpace, AtomicFunction, Block, Expression, Function, GlobalVariable, Handle, Literal, Span, Statement,
};

struct Rewrite<'p, 'm> {
    pass: &'p mut Pass<'m>,
    original: &'p Function,
    function: Function,
    /// `None` if the function is only copied.
    marks: Option<Vec<bool>>,
    may_be_helper: bool,
    is_entry: bool,
    varying_loops: &'m [Span],
}

/// `index` counts the original functions and then the entries.
pub(super) fn function(pass: &mut Pass, original: &Function, index: usize, context: Option<Context>) -> Function {
    let (is_entry, varying_loops) = (index >= pass.originals.len(), &pass.varying_loops[index]);
    let marks = context.map(|context| pass.lookahead(original, context.before_sensitive).0);
    let may_be_helper = context.is_some_and(|context| context.after_discard);
    let mut rewrite =
        Rewrite { pass, original, function: original.clone(), marks, may_be_helper, is_entry, varying_loops };
    let body = std::mem::take(&mut rewrite.function.body);
    rewrite.function.body = rewrite.block(body);
    rewrite.function
}

impl Pass<'_> {
    fn private(&mut self, name: &str, ty: Handle<naga::Type>) -> Handle<GlobalVariable> {
        let memory_decorations = naga::MemoryDecorations::empty();
        let init = Some(self.module.global_expressions.append(Expression::ZeroValue(ty), Span::UNDEFINED));
        let variable = GlobalVariable {
            name: Some(name.into()),
            space: AddressSpace::Private,
            binding: None,
            ty,
            init,
            memory_decorations,
        };
        self.module.global_variables.append(variable, Span::UNDEFINED)
    }

    fn flag(&mut self) -> Handle<GlobalVariable> {
        let flag = self.flag.unwrap_or_else(|| {
            let ty = self
                .module
                .types
                .insert(naga::Type { name: None, inner: naga::TypeInner::Scalar(naga::Scalar::BOOL) }, Span::UNDEFINED);
            self.private("discarded", ty)
        });
        *self.flag.insert(flag)
    }

    /// A variable for the result of a guarded atomic, and a function that reads it. A call can
    /// take over the handle of the old result, which a load could not without renumbering them all.
    fn stash(&mut self, ty: Handle<naga::Type>) -> (Handle<GlobalVariable>, Handle<Function>) {
        if let Some(&known) = self.stashes.get(&ty) {
            return known;
        }
        let variable = self.private("atomic_result", ty);
        let mut reader = Function {
            name: Some("last_atomic_result".into()),
            result: Some(naga::FunctionResult { ty, binding: None }),
            ..Function::default()
        };
        let pointer = reader.expressions.append(Expression::GlobalVariable(variable), Span::UNDEFINED);
        let value = reader.expressions.append(Expression::Load { pointer }, Span::UNDEFINED);
        reader.body = Block::from_vec(vec![
            Statement::Emit(reader.expressions.range_from(1)),
            Statement::Return { value: Some(value) },
        ]);
        let reader = self.module.functions.append(reader, Span::UNDEFINED);
        *self.stashes.entry(ty).or_insert((variable, reader))
    }
}

impl Rewrite<'_, '_> {
    fn add(&mut self, out: &mut Block, expression: Expression, span: Span) -> Handle<Expression> {
        let is_emitted = !expression.needs_pre_emit() && !matches!(expression, Expression::AtomicResult { .. });
        let handle = self.function.expressions.append(expression, span);
        out.extend(is_emitted.then(|| (Statement::Emit(naga::Range::new_from_bounds(handle, handle)), span)));
        handle
    }

    fn flag(&mut self, out: &mut Block, span: Span) -> Handle<Expression> {
        let flag = self.pass.flag();
        self.add(out, Expression::GlobalVariable(flag), span)
    }

    fn is_helper(&mut self, out: &mut Block, span: Span) -> Handle<Expression> {
        let pointer = self.flag(out, span);
        self.add(out, Expression::Load { pointer }, span)
    }

    fn next_mark(&mut self) -> bool {
        self.marks.as_mut().and_then(Vec::pop).unwrap_or(false)
    }

    fn block(&mut self, block: Block) -> Block {
        let mut out = Block::new();
        for (statement, span) in block.span_into_iter() {
            let statement = self.statement(statement, span, &mut out);
            out.push(statement, span);
        }
        out
    }

    /// Rewrites alternatives, any of which may leave the invocation a helper.
    fn arms<'b>(&mut self, arms: impl IntoIterator<Item = &'b mut Block>) {
        let (before, mut after) = (self.may_be_helper, self.may_be_helper);
        for arm in arms {
            self.may_be_helper = before;
            *arm = self.block(std::mem::take(arm));
            after |= self.may_be_helper;
        }
        self.may_be_helper = after;
    }

    /// The statement to put in the place of `statement`, after what this adds to `out`.
    fn statement(&mut self, mut statement: Statement, span: Span, out: &mut Block) -> Statement {
        if self.may_be_helper && ir::writes_memory(self.pass.module, self.original, &statement) {
            return self.guarded(statement, span, out);
        }
        match &mut statement {
            Statement::Kill if self.next_mark() => {
                self.may_be_helper = true;
                return Statement::Store {
                    pointer: self.flag(out, span),
                    value: self.add(out, Expression::Literal(Literal::Bool(true)), span),
                };
            }
            Statement::Return { .. } if self.is_entry && self.may_be_helper => {
                let condition = self.is_helper(out, span);
                out.push(
                    Statement::If { condition, accept: Block::from_vec(vec![Statement::Kill]), reject: Block::new() },
                    span,
                );
            }
            Statement::Call { function, result, .. } => {
                let (effects, before_sensitive) = (self.pass.effects[function.index()], self.next_mark());
                let context =
                    self.marks.as_ref().map(|_| Context { after_discard: self.may_be_helper, before_sensitive });
                self.may_be_helper |= context.is_some() && effects.may_demote(before_sensitive);
                *function = self.pass.copy(*function, context);
                result.iter().for_each(|result| self.function.expressions[*result] = Expression::CallResult(*function));
            }
            Statement::Block(block) => self.arms([block]),
            Statement::If { accept, reject, .. } => self.arms([accept, reject]),
            Statement::Switch { cases, .. } => self.arms(cases.iter_mut().map(|case| &mut case.body)),
            Statement::Loop { body, continuing, break_if } => {
                // A discard in one trip comes before all of the next.
                self.may_be_helper |= self.next_mark()
                    && [&*body, continuing]
                        .iter()
                        .any(|block| self.pass.block_effects(self.original, block).contains(Effects::KILLS));
                let needs_exit = self.may_be_helper
                    && self.varying_loops.contains(&span)
                    && waiting::waits_on_its_writes(self.pass, self.original, [body, continuing], *break_if);
                *body = self.block(std::mem::take(body));
                *continuing = self.block(std::mem::take(continuing));
                if needs_exit {
                    let right = self.is_helper(continuing, span);
                    *break_if = Some(break_if.map_or(right, |left| {
                        self.add(
                            continuing,
                            Expression::Binary { op: naga::BinaryOperator::LogicalOr, left, right },
                            span,
                        )
                    }));
                }
            }
            _ => {}
        }
        statement
    }

    fn guarded(&mut self, write: Statement, span: Span, out: &mut Block) -> Statement {
        let condition = self.is_helper(out, span);
        let unless_helper = |reject| Statement::If { condition, accept: Block::new(), reject };
        let mut inner = Block::new();
        match write {
            // WGSL cannot name the type of this result. A helper stores what it expects, which changes nothing.
            Statement::Atomic {
                pointer,
                fun: fun @ AtomicFunction::Exchange { compare: Some(accept) },
                value: reject,
                result,
            } => Statement::Atomic {
                pointer,
                fun,
                value: self.add(out, Expression::Select { condition, accept, reject }, span),
                result,
            },
            Statement::Atomic { pointer, fun, value, result: Some(old) } => {
                let Expression::AtomicResult { ty, .. } = self.original.expressions[old] else { return write };
                let (stash, reader) = self.pass.stash(ty);
                let result = self.add(&mut inner, self.original.expressions[old].clone(), span);
                inner.push(Statement::Atomic { pointer, fun, value, result: Some(result) }, span);
                let pointer = self.add(&mut inner, Expression::GlobalVariable(stash), span);
                inner.push(Statement::Store { pointer, value: result }, span);
                out.push(unless_helper(inner), span);
                self.function.expressions[old] = Expression::CallResult(reader);
                Statement::Call { function: reader, arguments: Vec::new(), result: Some(old) }
            }
            _ => {
                inner.push(write, span);
                unless_helper(inner)
            }
        }
    }
}
