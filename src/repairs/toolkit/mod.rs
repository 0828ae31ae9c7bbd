//! Finds where rules apply, and copies those functions with the rules applied.
//!
//! A rule is a test, which reads the old module, and a change, which writes the new one.

mod code;
mod editor;
mod memory;
mod numbers;

pub use code::{Code, Index, Path};
pub use editor::Editor;
pub use numbers::Number;

use super::facts::Facts;
use crate::passes::ir;
use naga::{Block, Expression, Handle, Module, Span, Statement};
use std::cell::Cell;

pub type Expr = Handle<Expression>;

bitflags::bitflags! {
    /// The sorts of expression that a rule looks at. Most are tried on few, which keeps the scan of a module quick.
    #[derive(Clone, Copy)]
    pub struct On: u8 {
        const LITERAL = 1;
        /// An argument or a variable.
        const NAME = 1 << 1;
        const ACCESS = 1 << 2;
        /// Unary, binary, or `select`.
        const OPERATOR = 1 << 3;
        const MATH = 1 << 4;
        const CAST = 1 << 5;
        /// A load, or a value that is put together or swizzled.
        const MOVE = 1 << 6;
        const OTHER = 1 << 7;
    }
}

impl On {
    /// The position of the flag for `expression`.
    fn index_of(expression: &Expression) -> usize {
        use Expression::*;
        let flag = match expression {
            Literal(_) => Self::LITERAL,
            FunctionArgument(_) | GlobalVariable(_) | LocalVariable(_) => Self::NAME,
            Access { .. } | AccessIndex { .. } => Self::ACCESS,
            Unary { .. } | Binary { .. } | Select { .. } => Self::OPERATOR,
            Math { .. } => Self::MATH,
            As { .. } | Bitcast { .. } => Self::CAST,
            Load { .. } | Compose { .. } | Splat { .. } | Swizzle { .. } => Self::MOVE,
            _ => Self::OTHER,
        };
        flag.bits().trailing_zeros() as usize
    }
}

pub enum Rule {
    /// Changes declarations, before any function is copied.
    Module(fn(&Facts) -> bool, fn(&Facts, &mut Module)),
    /// Adds to the start of a function.
    Start(fn(&Code) -> bool, fn(&mut Editor)),
    /// Gives what stands for an old expression.
    Value(On, fn(&Code, Expr) -> bool, fn(&mut Editor, Expr) -> Expr),
    /// Stands for an old statement.
    Statement(fn(&Code, &Statement) -> bool, fn(&mut Editor, &Statement)),
    /// Stands for the statements of an old block.
    Block(fn(&Code, &Block) -> bool, fn(&mut Editor, &Block)),
    /// Stands for a load, also for one that another rule asks for.
    Load(fn(&Code, &Path) -> bool, fn(&mut Editor, Path) -> Expr),
    /// Stands for a store, also for one that another rule asks for.
    Store(fn(&Code, &Path) -> bool, fn(&mut Editor, Path, Expr)),
}

type Pair<Test, Change> = Vec<(Test, Change)>;

/// The rules on functions, by kind.
#[expect(clippy::type_complexity, reason = "these are the fields of `Rule`")]
struct Rules {
    starts: Pair<fn(&Code) -> bool, fn(&mut Editor)>,
    /// By [`On::index_of`].
    values: [Pair<fn(&Code, Expr) -> bool, fn(&mut Editor, Expr) -> Expr>; 8],
    statements: Pair<fn(&Code, &Statement) -> bool, fn(&mut Editor, &Statement)>,
    blocks: Pair<fn(&Code, &Block) -> bool, fn(&mut Editor, &Block)>,
    loads: Pair<fn(&Code, &Path) -> bool, fn(&mut Editor, Path) -> Expr>,
    stores: Pair<fn(&Code, &Path) -> bool, fn(&mut Editor, Path, Expr)>,
    /// How many more parts of structs and arrays they may write out, or where that ran out.
    parts_left: Cell<Result<usize, Span>>,
}

impl Rules {
    /// The change that the first rule for `expr` makes.
    fn for_value(&self, code: &Code, expr: Expr) -> Option<fn(&mut Editor, Expr) -> Expr> {
        self.values[On::index_of(&code[expr])].iter().find(|(test, _)| test(code, expr)).map(|(_, change)| *change)
    }

    fn apply_to(&self, code: &Code) -> bool {
        let loads = |pointer| {
            let path = code.path(pointer);
            self.loads.iter().any(|(test, _)| test(code, &path))
        };
        let in_expression = |(handle, expression): (Expr, &Expression)| {
            self.for_value(code, handle).is_some()
                || matches!(*expression, Expression::Load { pointer } if loads(pointer))
        };
        let in_statement = |(statement, _): (&Statement, _)| match *statement {
            Statement::WorkGroupUniformLoad { pointer, .. } => loads(pointer),
            Statement::Store { pointer, .. } => {
                let path = code.path(pointer);
                self.stores.iter().any(|(test, _)| test(code, &path))
            }
            _ => self.statements.iter().any(|(test, _)| test(code, statement)),
        };
        let body = &code.function.body;
        let blocks = || ir::statements(body).flat_map(|(statement, _)| ir::blocks(statement)).chain([body]);
        self.starts.iter().any(|(test, _)| test(code))
            || self.blocks.iter().any(|(test, _)| blocks().any(|block| test(code, block)))
            || code.function.expressions.iter().any(in_expression)
            || ir::statements(body).any(in_statement)
    }
}

/// A copy of the module with `chosen` applied, if any of them applies. An error says where it grew too large.
pub fn apply<'r>(facts: &Facts, chosen: impl Iterator<Item = &'r Rule>) -> Result<Option<Module>, Span> {
    let (starts, values, statements, blocks, loads, stores) = Default::default();
    let mut copy = None;
    let parts_left = Cell::new(Ok(crate::limits::REPAIRED_PARTS));
    let mut rules = Rules { starts, values, statements, blocks, loads, stores, parts_left };
    for rule in chosen {
        match *rule {
            Rule::Module(test, change) if test(facts) => {
                change(facts, copy.get_or_insert_with(|| facts.module.clone()))
            }
            Rule::Module(..) => {}
            Rule::Start(test, change) => rules.starts.push((test, change)),
            Rule::Value(on, test, change) => {
                on.iter().for_each(|flag| rules.values[flag.bits().trailing_zeros() as usize].push((test, change)))
            }
            Rule::Statement(test, change) => rules.statements.push((test, change)),
            Rule::Block(test, change) => rules.blocks.push((test, change)),
            Rule::Load(test, change) => rules.loads.push((test, change)),
            Rule::Store(test, change) => rules.stores.push((test, change)),
        }
    }
    let mut handles = facts.module.functions.iter().map(|(handle, _)| handle);
    for (index, code) in facts.functions().enumerate() {
        let handle = handles.next();
        if rules.apply_to(&code) {
            let module = copy.get_or_insert_with(|| facts.module.clone());
            let function = match handle {
                Some(handle) => &mut module.functions[handle],
                None => &mut module.entry_points[index - facts.module.functions.len()].function,
            };
            *function = Editor::rewrite(code, &rules, std::mem::take(function), &mut module.types);
        }
    }
    rules.parts_left.get().map(|_| copy)
}
