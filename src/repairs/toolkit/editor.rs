//! Copies one function, and lets rules put other code in the place of its parts.
//!
//! A step into memory is not copied where it stands. Each load and store follows its whole path
//! afresh, so that a rule can take another way.

use super::{Code, Expr, Rules};
use crate::passes::ir;
use crate::stack::with_stack;
use naga::proc::TypeResolution;
use naga::{
    AtomicFunction, Barrier, Block, Expression, Function, GatherMode, GlobalVariable, Handle, RayQueryFunction, Span,
    Statement, SwitchCase, Type, TypeInner, UniqueArena,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Editor<'a> {
    pub old: Code<'a>,
    pub(super) rules: &'a Rules,
    /// The new function. Its arguments and variables start as the old ones.
    pub function: Function,
    pub types: &'a mut UniqueArena<Type>,
    /// What stands for each old expression. For a step into memory it is the index.
    copies: Vec<Option<Expr>>,
    names: naga::FastIndexMap<Expr, String>,
    /// The block being written.
    block: Block,
    /// What runs before the old body.
    start: Block,
    at_start: FxHashMap<Handle<GlobalVariable>, Expr>,
    span: Span,
}

impl<'a> Editor<'a> {
    pub(super) fn rewrite(
        old: Code<'a>,
        rules: &'a Rules,
        mut function: Function,
        types: &'a mut UniqueArena<Type>,
    ) -> Function {
        function.expressions.clear();
        let (names, copies) =
            (std::mem::take(&mut function.named_expressions), vec![None; old.function.expressions.len()]);
        let (block, start, at_start, span) = Default::default();
        let mut editor = Self { old, rules, function, types, copies, names, block, start, at_start, span };
        let mut pointers = FxHashMap::default();
        for (handle, expression) in old.function.expressions.iter().filter(|(_, each)| each.needs_pre_emit()) {
            editor.expression(handle);
            if let Expression::LocalVariable(local) = *expression {
                pointers.insert(local, editor.copy_of(handle));
            }
        }
        for (handle, local) in old.function.local_variables.iter() {
            local.init.iter().for_each(|init| editor.constant(*init));
            let (init, new) =
                (local.init.map(|init| editor.copy_of(init)), &mut editor.function.local_variables[handle]);
            new.init = init.filter(|init| new.ty == local.ty && editor.function.expressions[*init].needs_pre_emit());
            if let (None, Some(value), Some(&pointer)) = (new.init, init, pointers.get(&handle)) {
                editor.push(Statement::Store { pointer, value });
            }
        }
        rules.starts.iter().filter(|(test, _)| test(&old)).for_each(|(_, change)| change(&mut editor));
        editor.start = std::mem::take(&mut editor.block);
        let body = editor.copy_block(&old.function.body);
        editor.start.extend_block(body);
        Function { body: editor.start, ..editor.function }
    }

    /// What stands for an old expression that has been passed.
    pub fn copy_of(&self, old: Expr) -> Expr {
        self.copies[old.index()].expect("the validator has seen each operand come before its use")
    }

    pub fn push(&mut self, statement: Statement) {
        self.block.push(statement, self.span);
    }

    /// Adds an expression, which is evaluated here.
    pub fn add(&mut self, expression: Expression) -> Expr {
        let is_emitted = !expression.needs_pre_emit();
        let handle = self.function.expressions.append(expression, self.span);
        match self.block.last_mut() {
            _ if !is_emitted => {}
            Some(Statement::Emit(range)) if range.index_range().end as usize == handle.index() => {
                *range = self.function.expressions.range_from(range.index_range().start as usize);
            }
            _ => self.push(Statement::Emit(naga::Range::new_from_bounds(handle, handle))),
        }
        handle
    }

    /// Has the writers give `expr` a variable.
    pub fn name(&mut self, expr: Expr, name: &str) -> Expr {
        self.function.named_expressions.insert(expr, name.to_owned());
        expr
    }

    pub fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        self.types.insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    pub fn handle(&mut self, ty: TypeResolution) -> Handle<Type> {
        match ty {
            TypeResolution::Handle(ty) => ty,
            TypeResolution::Value(inner) => self.ty(inner),
        }
    }

    /// The statements that `fill` adds.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        let (outer, span) = (std::mem::take(&mut self.block), self.span);
        with_stack(|| fill(self));
        self.span = span;
        std::mem::replace(&mut self.block, outer)
    }

    pub fn when(&mut self, condition: Expr, fill: impl FnOnce(&mut Self)) {
        let accept = self.block(fill);
        self.push(Statement::If { condition, accept, reject: Block::new() });
    }

    /// A value about `global` that is worked out once, at the start of the function.
    pub fn once_for(&mut self, global: Handle<GlobalVariable>, make: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if let Some(&known) = self.at_start.get(&global) {
            return known;
        }
        std::mem::swap(&mut self.block, &mut self.start);
        let value = make(self);
        std::mem::swap(&mut self.block, &mut self.start);
        *self.at_start.entry(global).or_insert(value)
    }

    /// Whether `count` more parts may be written out. If not, the copy is left unfinished, and refused.
    pub(super) fn spend_parts(&mut self, count: u32) -> bool {
        let left = self.rules.parts_left.get().and_then(|left| left.checked_sub(count as usize).ok_or(self.span));
        self.rules.parts_left.set(left);
        left.is_ok()
    }

    /// Copies a constant expression that has not been passed. naga asks for no `Emit` before the use of one.
    fn constant(&mut self, old: Expr) {
        if self.copies[old.index()].is_none() {
            ir::operands(&self.old.function.expressions[old], |operand| with_stack(|| self.constant(operand)));
            self.expression(old);
        }
    }

    fn emit(&mut self, old: Expr) {
        ir::operands(&self.old.function.expressions[old], |operand| {
            if self.copies[operand.index()].is_none() {
                std::mem::swap(&mut self.block, &mut self.start);
                self.constant(operand);
                std::mem::swap(&mut self.block, &mut self.start);
            }
        });
        self.expression(old);
    }

    fn expression(&mut self, old: Expr) {
        self.span = self.old.function.expressions.get_span(old);
        let new = match self.rules.for_value(&self.old, old) {
            Some(change) => change(self, old),
            None => self.copy(old),
        };
        self.copies[old.index()] = Some(new);
        let is_own = !self.function.expressions[new].needs_pre_emit() && self.old.ty(old).pointer_space().is_none();
        if let Some(name) = self.names.swap_remove(&old).filter(|_| is_own) {
            self.function.named_expressions.insert(new, name);
        }
    }

    /// Adds an old expression as it is.
    pub fn copy(&mut self, old: Expr) -> Expr {
        let is_pointer = self.old.ty(old).pointer_space().is_some();
        match self.old[old] {
            Expression::Access { index, .. } => self.copy_with_index(old, self.copy_of(index)),
            Expression::AccessIndex { base, .. } if is_pointer => self.copy_of(base),
            Expression::Load { pointer } => self.load(self.path(pointer)),
            Expression::ArrayLength(pointer) => {
                let pointer = self.pointer(&self.path(pointer));
                self.add(Expression::ArrayLength(pointer))
            }
            _ => self.add(self.with_new_operands(old)),
        }
    }

    /// Adds the old `Access`, with another index.
    pub fn copy_with_index(&mut self, old: Expr, index: Expr) -> Expr {
        match self.old[old] {
            Expression::Access { base, .. } if self.old.ty(old).pointer_space().is_none() => {
                self.add(Expression::Access { base: self.copy_of(base), index })
            }
            _ => index,
        }
    }

    /// An old expression on values, ready to be changed and added.
    pub fn with_new_operands(&self, old: Expr) -> Expression {
        ir::with_operands(&self.old[old], |operand| self.copy_of(operand))
    }

    /// Adds the result of a statement, which no `Emit` may cover.
    pub fn add_result(&mut self, result: Expression) -> Expr {
        self.function.expressions.append(result, self.span)
    }

    /// Lets `new` stand for the result of an old statement.
    pub fn replace(&mut self, old: Expr, new: Expr) -> Expr {
        *self.copies[old.index()].insert(new)
    }

    /// Adds the result of an old statement as it is.
    pub fn result(&mut self, old: Expr) -> Expr {
        let new = self.add_result(self.old[old].clone());
        self.replace(old, new)
    }

    fn copy_block(&mut self, block: &Block) -> Block {
        self.block(|editor| match editor.rules.blocks.iter().find(|(test, _)| test(&editor.old, block)) {
            Some((_, change)) => change(editor, block),
            None => editor.copy_statements(block, 0..block.len()),
        })
    }

    /// Adds what stands for the statements of an old block at `positions`.
    pub fn copy_statements(&mut self, block: &Block, positions: Range<usize>) {
        for (statement, span) in block.span_iter().take(positions.end).skip(positions.start) {
            self.span = *span;
            match self.rules.statements.iter().find(|(test, _)| test(&self.old, statement)) {
                Some((_, change)) => change(self, statement),
                None => self.statement(statement),
            }
        }
    }

    fn statement(&mut self, old: &Statement) {
        use Statement as S;
        let new = match *old {
            S::Emit(ref range) => return range.clone().for_each(|handle| self.emit(handle)),
            S::Store { pointer, value } => return self.store(self.path(pointer), self.copy_of(value)),
            S::WorkGroupUniformLoad { pointer, result } => return self.uniform_load(pointer, result),
            S::Block(ref block) => S::Block(self.copy_block(block)),
            S::If { condition, ref accept, ref reject } => S::If {
                condition: self.copy_of(condition),
                accept: self.copy_block(accept),
                reject: self.copy_block(reject),
            },
            S::Switch { selector, ref cases } => S::Switch {
                selector: self.copy_of(selector),
                cases: cases.iter().map(|case| SwitchCase { body: self.copy_block(&case.body), ..*case }).collect(),
            },
            S::Loop { ref body, ref continuing, break_if } => S::Loop {
                body: self.copy_block(body),
                continuing: self.copy_block(continuing),
                break_if: break_if.map(|condition| self.copy_of(condition)),
            },
            S::Return { value } => S::Return { value: value.map(|value| self.copy_of(value)) },
            S::ImageStore { image, coordinate, array_index, value } => {
                let [image, coordinate, value] = [image, coordinate, value].map(|operand| self.copy_of(operand));
                S::ImageStore { image, coordinate, array_index: array_index.map(|layer| self.copy_of(layer)), value }
            }
            S::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let [image, coordinate, value] = [image, coordinate, value].map(|operand| self.copy_of(operand));
                let array_index = array_index.map(|layer| self.copy_of(layer));
                S::ImageAtomic { image, coordinate, array_index, fun, value }
            }
            S::RayQuery { query, ref fun } => S::RayQuery { query: self.copy_of(query), fun: self.ray_call(fun) },
            S::Atomic { pointer, mut fun, value, result } => {
                if let AtomicFunction::Exchange { compare: Some(compare) } = &mut fun {
                    *compare = self.copy_of(*compare);
                }
                let pointer = self.pointer(&self.path(pointer));
                S::Atomic { pointer, fun, value: self.copy_of(value), result: result.map(|result| self.result(result)) }
            }
            S::Call { function, ref arguments, result } => {
                let arguments = arguments.iter().map(|argument| self.argument(*argument)).collect();
                S::Call { function, arguments, result: result.map(|result| self.result(result)) }
            }
            S::SubgroupBallot { result, predicate } => {
                S::SubgroupBallot { predicate: predicate.map(|each| self.copy_of(each)), result: self.result(result) }
            }
            S::SubgroupGather { mut mode, argument, result } => {
                use GatherMode::{Broadcast, QuadBroadcast, Shuffle, ShuffleDown, ShuffleUp, ShuffleXor};
                if let Broadcast(lane) | Shuffle(lane) | ShuffleDown(lane) | ShuffleUp(lane) | ShuffleXor(lane)
                | QuadBroadcast(lane) = &mut mode
                {
                    *lane = self.copy_of(*lane);
                }
                S::SubgroupGather { mode, argument: self.copy_of(argument), result: self.result(result) }
            }
            S::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                let (argument, result) = (self.copy_of(argument), self.result(result));
                S::SubgroupCollectiveOperation { op, collective_op, argument, result }
            }
            S::SubgroupBallotFindBit { order, argument, result } => {
                S::SubgroupBallotFindBit { order, argument: self.copy_of(argument), result: self.result(result) }
            }
            S::DebugPrintf { ref format, ref arguments } => {
                let arguments = arguments.iter().map(|argument| self.copy_of(*argument)).collect();
                S::DebugPrintf { format: format.clone(), arguments }
            }
            S::Break | S::Continue | S::Kill | S::ControlBarrier(_) | S::MemoryBarrier(_) => old.clone(),
            S::RayPipelineFunction(_) | S::HitObject { .. } | S::CooperativeStore { .. } => {
                unreachable!("ray pipelines and cooperative matrices are refused before this")
            }
        };
        self.push(new);
    }

    fn ray_call(&mut self, old: &RayQueryFunction) -> RayQueryFunction {
        use RayQueryFunction as R;
        match *old {
            R::Initialize { acceleration_structure: scene, descriptor } => {
                R::Initialize { acceleration_structure: self.copy_of(scene), descriptor: self.copy_of(descriptor) }
            }
            R::Proceed { result } => R::Proceed { result: self.result(result) },
            R::GenerateIntersection { hit_t } => R::GenerateIntersection { hit_t: self.copy_of(hit_t) },
            R::ConfirmIntersection | R::Terminate | R::Begin => old.clone(),
        }
    }

    /// What is passed for an old argument. A whole variable goes as a rule may have wrapped it.
    pub fn argument(&mut self, old: Expr) -> Expr {
        if self.old.is_part(old) {
            return self.pointer(&self.path(old));
        }
        match self.function.expressions[self.copy_of(old)] {
            Expression::AccessIndex { base, .. } if self.old.ty(old).pointer_space().is_some() => base,
            _ => self.copy_of(old),
        }
    }

    fn uniform_load(&mut self, pointer: Expr, result: Expr) {
        let path = self.path(pointer);
        if self.rules.loads.iter().any(|(test, _)| test(&self.old, &path)) {
            self.push(Statement::ControlBarrier(Barrier::WORK_GROUP));
            let value = self.load(path);
            self.replace(result, value);
            return self.push(Statement::ControlBarrier(Barrier::WORK_GROUP));
        }
        let (pointer, result) = (self.pointer(&path), self.result(result));
        self.push(Statement::WorkGroupUniformLoad { pointer, result });
    }
}
