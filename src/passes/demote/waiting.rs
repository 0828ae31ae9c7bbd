//! Finds the loops that would never end for a helper, whose writes do not land.

use super::Pass;
use crate::passes::ir;
use naga::{AddressSpace, Block, Expression, Function, GlobalVariable, Handle, RayQueryFunction, Statement};
use rustc_hash::FxHashSet;

/// What a write or a read touches. Textures may be arguments, so they are not told apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    Buffer(Handle<GlobalVariable>),
    Textures,
    Privates,
    Local(Handle<naga::LocalVariable>),
    Argument(u32),
}

/// Follows, through one loop, whatever depends on a suppressed write.
struct Taint<'p, 'm> {
    pass: &'p Pass<'m>,
    function: &'p Function,
    memory: FxHashSet<Memory>,
    values: FxHashSet<Handle<Expression>>,
    /// Whether reaching the current statement depends on it.
    in_control: bool,
    decides_exit: bool,
}

/// Whether leaving the loop made of `blocks` depends on what the loop writes to buffers or textures.
pub(super) fn waits_on_its_writes(
    pass: &Pass,
    function: &Function,
    blocks: [&Block; 2],
    break_if: Option<Handle<Expression>>,
) -> bool {
    let mut taint = Taint {
        pass,
        function,
        memory: FxHashSet::default(),
        values: FxHashSet::default(),
        in_control: false,
        decides_exit: false,
    };
    let called = callees(pass, blocks.into_iter().flat_map(ir::statements))
        .into_iter()
        .flat_map(|callee| ir::statements(&callee.body).map(move |(statement, _)| (callee, statement)));
    let own = blocks.into_iter().flat_map(ir::statements).map(|(statement, _)| (function, statement));
    for (function, statement) in
        own.chain(called).filter(|(function, statement)| ir::writes_memory(pass.module, function, statement))
    {
        taint.memory.extend(match *statement {
            Statement::Store { pointer, .. } | Statement::Atomic { pointer, .. } => memory_of(pass, function, pointer),
            _ => Some(Memory::Textures),
        });
    }
    while !taint.memory.is_empty() {
        let before = (taint.memory.len(), taint.values.len());
        taint.in_control = false;
        blocks.into_iter().for_each(|block| taint.block(block, true));
        if before == (taint.memory.len(), taint.values.len()) {
            break;
        }
    }
    taint.decides_exit || break_if.is_some_and(|condition| taint.values.contains(&condition))
}

/// Every function that `statements` call, at any depth.
fn callees<'s, 'm>(
    pass: &Pass<'m>,
    statements: impl Iterator<Item = (&'s Statement, naga::Span)>,
) -> Vec<&'m Function> {
    let called = |(statement, _): (&Statement, _)| {
        if let Statement::Call { function, .. } = statement { Some(*function) } else { None }
    };
    let mut found: indexmap::IndexSet<_> = statements.filter_map(called).collect();
    let mut next = 0;
    while let Some(&function) = found.get_index(next) {
        found.extend(ir::statements(&pass.originals[function].body).filter_map(called));
        next += 1;
    }
    found.into_iter().map(|function| &pass.originals[function]).collect()
}

fn memory_of(pass: &Pass, function: &Function, pointer: Handle<Expression>) -> Option<Memory> {
    match *ir::root(function, pointer) {
        Expression::LocalVariable(local) => Some(Memory::Local(local)),
        Expression::FunctionArgument(index) => Some(Memory::Argument(index)),
        Expression::GlobalVariable(global) if pass.module.global_variables[global].space == AddressSpace::Private => {
            Some(Memory::Privates)
        }
        Expression::GlobalVariable(global) => Some(Memory::Buffer(global)),
        _ => None,
    }
}

impl Taint<'_, '_> {
    fn reads_tainted(&self, function: &Function, expression: &Expression) -> bool {
        let memory = match *expression {
            Expression::Load { pointer }
            | Expression::RayQueryGetIntersection { query: pointer, .. }
            | Expression::RayQueryVertexPositions { query: pointer, .. } => memory_of(self.pass, function, pointer),
            Expression::ImageLoad { .. } => Some(Memory::Textures),
            _ => return matches!(expression, Expression::AtomicResult { .. }),
        };
        let is_visible = |memory: &Memory| {
            std::ptr::eq(function, self.function) || !matches!(memory, Memory::Local(_) | Memory::Argument(_))
        };
        memory.filter(is_visible).is_some_and(|memory| self.memory.contains(&memory))
    }

    /// `breaks_leave` says whether a `break` here leaves the loop in question.
    fn block(&mut self, block: &Block, breaks_leave: bool) {
        for (statement, span) in block.span_iter() {
            match *statement {
                Statement::Emit(ref range) => {
                    for handle in range.clone() {
                        let expression = &self.function.expressions[handle];
                        let mut is_tainted = self.reads_tainted(self.function, expression);
                        ir::operands(expression, |operand| is_tainted |= self.values.contains(&operand));
                        self.values.extend(is_tainted.then_some(handle));
                    }
                }
                Statement::Atomic { result, .. } => self.values.extend(result),
                Statement::RayQuery { query, fun: RayQueryFunction::Proceed { result } } => {
                    let is_tainted = self.reads_tainted(self.function, &Expression::Load { pointer: query });
                    self.values.extend(is_tainted.then_some(result));
                }
                Statement::SubgroupBallot { predicate: Some(argument), result }
                | Statement::SubgroupGather { argument, result, .. }
                | Statement::SubgroupCollectiveOperation { argument, result, .. }
                    if self.values.contains(&argument) =>
                {
                    self.values.insert(result);
                }
                Statement::Store { pointer, value }
                | Statement::RayQuery {
                    query: pointer,
                    fun:
                        RayQueryFunction::Initialize { descriptor: value, .. }
                        | RayQueryFunction::GenerateIntersection { hit_t: value },
                } if self.in_control || self.values.contains(&value) || self.values.contains(&pointer) => {
                    self.memory.extend(memory_of(self.pass, self.function, pointer));
                }
                Statement::Call { ref arguments, result, .. } => {
                    let passed: Vec<_> = arguments
                        .iter()
                        .filter_map(|argument| memory_of(self.pass, self.function, *argument))
                        .collect();
                    let reads = |callee: &Function| {
                        callee.expressions.iter().any(|(_, expression)| self.reads_tainted(callee, expression))
                    };
                    if self.in_control
                        || arguments.iter().any(|argument| self.values.contains(argument))
                        || passed.iter().any(|memory| self.memory.contains(memory))
                        || callees(self.pass, [(statement, *span)].into_iter()).into_iter().any(reads)
                    {
                        self.values.extend(result);
                        self.memory.extend(passed.into_iter().chain([Memory::Privates]));
                    }
                }
                Statement::Return { .. } => self.decides_exit |= self.in_control,
                Statement::Break => self.decides_exit |= self.in_control && breaks_leave,
                Statement::If { condition, .. } | Statement::Switch { selector: condition, .. } => {
                    self.inner(statement, Some(condition), breaks_leave)
                }
                Statement::Loop { break_if, .. } => self.inner(statement, break_if, breaks_leave),
                _ => {}
            }
        }
    }

    fn inner(&mut self, statement: &Statement, condition: Option<Handle<Expression>>, breaks_leave: bool) {
        let before = self.in_control;
        self.in_control |= condition.is_some_and(|condition| self.values.contains(&condition));
        let blocks = ir::blocks(statement);
        // An inner loop runs twice, so that a jump late in its body controls what comes early.
        let rounds = if matches!(statement, Statement::Loop { .. }) && !before { 2 } else { 1 };
        for round in 0..rounds {
            if round == 0 || self.in_control {
                blocks
                    .iter()
                    .for_each(|block| self.block(block, breaks_leave && matches!(statement, Statement::If { .. })));
            }
        }
        // A jump under this condition makes what follows depend on it too.
        let is_if = matches!(statement, Statement::If { .. });
        let mut inside = blocks.into_iter().flat_map(ir::statements);
        let jumps = inside.any(|(inner, _)| {
            matches!(inner, Statement::Return { .. } | Statement::Continue)
                || is_if && matches!(inner, Statement::Break)
        });
        self.in_control = before || self.in_control && jumps;
    }
}
