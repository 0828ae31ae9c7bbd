//! Gives `discard` WGSL's meaning on every target: the invocation runs on as a helper.
//!
//! naga's `Kill` ends the invocation in SPIR-V, which spoils its neighbours' derivatives, and on
//! some Metal devices later writes still land. So where a derivative, a subgroup operation or a
//! write can follow, the discard only sets a flag. Later writes test the flag, and the entry point
//! kills at its exits. Every other discard stays a `Kill`.
//!
//! The pass adds no branch around anything that needs uniform control flow, and no exit to a uniform
//! loop, so a uniform module stays uniform.
//!
//! ```text
//! if (alpha < 0.5) discard;          if (alpha < 0.5) discarded = true;
//! hits[0] = 1;                 ->    if (!discarded) hits[0] = 1;
//! return color;                      if (discarded) kill;
//!                                    return color;
//! ```

mod rewrite;
mod waiting;

use super::{ir, uniformity};
use crate::budget::Budget;
use naga::{Arena, Block, Function, Handle, Module, ShaderStage, Statement};
use rustc_hash::FxHashMap;

bitflags::bitflags! {
    /// What some code does, its callees included.
    #[derive(Clone, Copy)]
    struct Effects: u8 {
        const KILLS = 1;
        const WRITES = 1 << 1;
        /// A write, a derivative or a subgroup operation.
        const SENSITIVE = 1 << 2;
        /// Something sensitive can follow one of its own discards.
        const DEMOTES = 1 << 3;
    }
}

impl Effects {
    /// Whether the code may leave the invocation a helper.
    fn may_demote(self, before_sensitive: bool) -> bool {
        self.contains(Self::DEMOTES) || self.contains(Self::KILLS) && before_sensitive
    }
}

/// What surrounds a call.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Context {
    /// Whether the invocation may be a helper already.
    after_discard: bool,
    /// Whether something sensitive can follow.
    before_sensitive: bool,
}

struct Pass<'m> {
    /// Its `functions` are the new ones.
    module: &'m mut Module,
    originals: &'m Arena<Function>,
    effects: Vec<Effects>,
    /// For each original function and then each entry. Only these loops can wait on a write.
    varying_loops: &'m [Vec<naga::Span>],
    /// With no context, a function is copied as it is.
    copies: FxHashMap<(Handle<Function>, Option<Context>), Handle<Function>>,
    flag: Option<Handle<naga::GlobalVariable>>,
    stashes: FxHashMap<Handle<naga::Type>, (Handle<naga::GlobalVariable>, Handle<Function>)>,
}

/// `exports` are kept as they are, and updated to their new handles.
pub fn run(module: &mut Module, exports: &mut [Handle<Function>], budget: &Budget) {
    let has = |wanted: &dyn Fn(&Function, &Statement) -> bool| {
        ir::functions(module).any(|function| ir::statements(&function.body).any(|(each, _)| wanted(function, each)))
    };
    if !has(&|_, statement| matches!(statement, Statement::Kill)) {
        return;
    }
    let varying_loops = &if has(&|function, statement| ir::writes_memory(module, function, statement)) {
        uniformity::varying_loops(module, budget)
    } else {
        vec![Vec::new(); ir::functions(module).count()]
    };
    let originals = module.functions.take();
    let mut pass = Pass {
        module,
        originals: &originals,
        effects: Vec::new(),
        varying_loops,
        copies: Default::default(),
        flag: None,
        stashes: Default::default(),
    };
    for (_, function) in originals.iter() {
        let mut effects = pass.block_effects(function, &function.body);
        effects.set(Effects::DEMOTES, pass.lookahead(function, false).1);
        pass.effects.push(effects);
    }
    exports.iter_mut().for_each(|export| *export = pass.copy(*export, None));
    for index in 0..pass.module.entry_points.len() {
        let entry = &mut pass.module.entry_points[index];
        let (function, context) =
            (std::mem::take(&mut entry.function), (entry.stage == ShaderStage::Fragment).then(Context::default));
        pass.module.entry_points[index].function =
            rewrite::function(&mut pass, &function, originals.len() + index, context);
    }
}

/// Walks a function backwards, noting whether something sensitive can follow each statement.
struct Lookahead<'p, 'm> {
    pass: &'p Pass<'m>,
    function: &'p Function,
    /// One for each `Kill`, `Call` and `Loop`, the first statement's last.
    marks: Vec<bool>,
    demotes: bool,
    after_return: bool,
    after_break: bool,
    after_continue: bool,
}

impl Pass<'_> {
    fn statement_effects(&self, function: &Function, statement: &Statement) -> Effects {
        let needs_neighbours = |handle| ir::needs_neighbours(&function.expressions[handle]);
        match statement {
            Statement::Call { function, .. } => self.effects[function.index()],
            Statement::Kill => Effects::KILLS,
            Statement::Emit(range) if range.clone().any(needs_neighbours) => Effects::SENSITIVE,
            _ if ir::writes_memory(self.module, function, statement) => Effects::WRITES | Effects::SENSITIVE,
            _ if ir::is_subgroup_operation(statement) => Effects::SENSITIVE,
            _ => Effects::empty(),
        }
    }

    /// Never `DEMOTES`, which depends on the order of the statements.
    fn block_effects(&self, function: &Function, block: &Block) -> Effects {
        let each = ir::statements(block).map(|(statement, _)| self.statement_effects(function, statement));
        each.collect::<Effects>() - Effects::DEMOTES
    }

    /// The marks of `function`, and whether it demotes any discard.
    fn lookahead(&self, function: &Function, after_return: bool) -> (Vec<bool>, bool) {
        let mut walk = Lookahead {
            pass: self,
            function,
            marks: Vec::new(),
            demotes: false,
            after_return,
            after_break: false,
            after_continue: false,
        };
        walk.block(&function.body, after_return);
        (walk.marks, walk.demotes)
    }

    /// The version of `original` for `context`.
    fn copy(&mut self, original: Handle<Function>, context: Option<Context>) -> Handle<Function> {
        let effects = self.effects[original.index()];
        let context = context.map(|context| Context {
            after_discard: context.after_discard && effects.contains(Effects::WRITES),
            before_sensitive: context.before_sensitive && effects.contains(Effects::KILLS),
        });
        let context = context.filter(|context| effects.contains(Effects::DEMOTES) || *context != Context::default());
        if let Some(&known) = self.copies.get(&(original, context)) {
            return known;
        }
        let mut function = rewrite::function(self, &self.originals[original], original.index(), context);
        if let (Some(name), Some(context)) = (&mut function.name, context) {
            *name += if context.after_discard && context.before_sensitive {
                "_guarded_demoting"
            } else if context.after_discard {
                "_guarded"
            } else {
                "_demoting"
            };
        }
        let handle = self.module.functions.append(function, self.originals.get_span(original));
        *self.copies.entry((original, context)).or_insert(handle)
    }
}

impl Lookahead<'_, '_> {
    /// Whether something sensitive can follow the start of `block`, given whether it can follow its end.
    fn block(&mut self, block: &Block, after: bool) -> bool {
        block.iter().rev().fold(after, |after, statement| self.statement(statement, after))
    }

    fn statement(&mut self, statement: &Statement, after: bool) -> bool {
        let (outer, effects) =
            ((self.after_break, self.after_continue), self.pass.statement_effects(self.function, statement));
        let mut end = after;
        match statement {
            Statement::Return { .. } => return self.after_return,
            Statement::Break => return self.after_break,
            Statement::Continue => return self.after_continue,
            Statement::Kill | Statement::Call { .. } => {
                self.demotes |= effects.may_demote(after);
                self.marks.push(after);
            }
            Statement::Switch { .. } => self.after_break = after,
            Statement::Loop { .. } => {
                end = after
                    || self.after_return
                    || ir::blocks(statement)
                        .iter()
                        .any(|block| self.pass.block_effects(self.function, block).contains(Effects::SENSITIVE));
                (self.after_break, self.after_continue) = (after, end);
            }
            _ => {}
        }
        let inner = ir::blocks(statement).into_iter().rev().map(|block| self.block(block, end)).reduce(|a, b| a || b);
        if let Statement::Loop { .. } = statement {
            self.marks.push(end);
        }
        (self.after_break, self.after_continue) = outer;
        inner.unwrap_or(after || effects.contains(Effects::SENSITIVE))
    }
}
