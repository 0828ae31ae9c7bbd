//! What WGSL means where TypeScript would differ: names, types, abstract numbers, and copies.

mod calls;
mod copies;
mod effects;
mod expressions;
mod number;
mod typer;
mod types;

use super::syntax::{Expr, ExprKind, Item, Keyword, SymbolId, Variable};
use crate::source::Span;
pub use calls::generic_arguments;
pub use copies::{Copies, copies};
pub use effects::acts;
pub use number::{Literal, Value, whole_operation};
pub use typer::analyse;
pub use types::{Scalar, Struct, Ty};

/// What is known of a file.
pub struct Meaning<'a> {
    /// One for each expression.
    pub facts: Vec<Fact>,
    pub symbols: Vec<Symbol<'a>>,
    pub structs: Vec<Struct<'a>>,
}

#[derive(Clone, Default)]
pub struct Fact {
    /// The type of a value, or the type that a type's name means.
    pub ty: Ty,
    pub symbol: Option<SymbolId>,
    pub is_constant: bool,
    /// The value of a constant, if it is simple to compute.
    pub value: Option<Value>,
    /// What an abstract number is computed as, and what it then becomes.
    pub conversion: Option<(Scalar, Scalar)>,
    /// Whether it is a call of a type.
    pub constructs: bool,
}

#[derive(Clone, Default)]
pub struct Symbol<'a> {
    /// A function's is that of its result.
    pub ty: Ty,
    pub value: Option<Value>,
    /// The declaration, unless it is in a function.
    pub item: Option<&'a Item<'a>>,
    /// The declaration, unless it is a type, a function or a parameter.
    pub variable: Option<&'a Variable<'a>>,
    /// Where it is named, in order. A module's names are not listed.
    pub uses: Vec<u32>,
    /// Whether TypeScript, where a name holds in its whole block, would take it for an outer one.
    pub hides_a_use: bool,
    /// Whether it is a `var` with no first value, which is always assigned before it is read.
    pub is_assigned_first: bool,
    /// What the lanes of an abstract vector, matrix or array are declared as.
    pub held: Option<Scalar>,
}

impl Symbol<'_> {
    pub fn keyword(&self) -> Option<Keyword> {
        self.variable.map(|variable| variable.keyword)
    }

    /// The address space and access mode of a variable, as far as they are written.
    pub fn space(&self) -> (&str, &str) {
        let word = |index| self.variable.and_then(|variable| variable.space.get(index)).map_or("", Expr::word);
        (word(0), word(1))
    }

    pub fn is_used_in(&self, start: u32, end: u32) -> bool {
        self.uses.get(self.uses.partition_point(|at| *at < start)).is_some_and(|at| *at < end)
    }
}

impl<'a> Meaning<'a> {
    pub fn ty(&self, expr: &Expr) -> &Ty {
        &self.facts[expr.id].ty
    }

    pub fn symbol(&self, expr: &Expr) -> Option<&Symbol<'a>> {
        self.facts[expr.id].symbol.map(|id| &self.symbols[id])
    }

    pub fn whole(&self, expr: &Expr) -> Option<i128> {
        self.facts[expr.id].value.as_ref()?.whole()
    }

    /// What `expr` was declared as, if it names a `let` that holds a pointer.
    pub fn pointer_value(&self, expr: &Expr) -> Option<&'a Expr<'a>> {
        self.symbol(expr).filter(|symbol| matches!(symbol.ty, Ty::Pointer(_)))?.variable?.value.as_ref()
    }

    /// The locals that `keyword` declares and `span` names.
    pub fn locals_used_in(&self, span: Span, keyword: Keyword) -> impl Iterator<Item = (SymbolId, &str)> {
        let used = self.symbols.iter().filter(move |symbol| symbol.is_used_in(span.start, span.end));
        let locals = used.filter_map(|symbol| symbol.variable).filter(move |variable| variable.keyword == keyword);
        locals.map(|variable| (variable.name.id, variable.name.text))
    }

    /// Whether `expr` has the same value wherever its names are in scope.
    pub fn is_stable(&self, expr: &Expr) -> bool {
        expr.descendants().all(|part| match (&part.kind, self.symbol(part)) {
            (ExprKind::Call(..), _) => self.facts[part.id].constructs,
            (_, Some(symbol)) => symbol.keyword() != Some(Keyword::Var) && !matches!(symbol.ty, Ty::Pointer(_)),
            _ => true,
        })
    }
}
