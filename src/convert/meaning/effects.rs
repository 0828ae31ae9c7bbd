//! What each function writes, and where its structs and arrays go.
//!
//! Time is the position in the text, so loops are listed too.

use super::{Meaning, Ty};
use crate::convert::syntax::{
    Block, Expr, ExprKind, Function, Item, ItemKind, Keyword, Statement, StatementKind, SymbolId,
};
use crate::limits;
use crate::source::Span;
use crate::stack::with_stack;
use std::collections::{HashMap, HashSet};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Write {
    /// The variable, or the pointer parameter.
    pub root: SymbolId,
    /// The type of the object that changes. A variable that is assigned whole changes none.
    pub changed: Option<Ty>,
    /// The type of what is replaced.
    pub replaced: Ty,
    /// Whether the object that changes lies in another.
    pub is_nested: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// A variable, or what a pointer parameter points to.
    Holder(SymbolId),
    /// A call, or GPU memory, which has done with the object by this position.
    Until(u32),
    /// The caller, from this position.
    Result(u32),
}

/// An object that WGSL copies, and that TypeScript would share.
pub struct Flow<'a> {
    pub value: &'a Expr<'a>,
    pub to: Destination,
    /// Whether it becomes a part of another object.
    pub is_part: bool,
    /// Whether it is the whole first value of a `var`.
    pub starts_variable: bool,
}

#[derive(Default)]
pub struct Effects<'a> {
    /// By root, each with its position. Those of calls are among them.
    pub writes: HashMap<SymbolId, Vec<(u32, Write)>>,
    pub flows: Vec<Flow<'a>>,
    /// The part of each loop that repeats, outer ones first.
    pub loops: Vec<Span>,
    pub barriers: Vec<u32>,
    pub last_use: HashMap<SymbolId, u32>,
    /// Each `let` of a pointer, with its root.
    pub pointers: Vec<(SymbolId, SymbolId)>,
    /// The places that a call replaces an object of, after TypeScript has found that object.
    pub overtaken: Vec<&'a Expr<'a>>,
    /// Whether a call of it can matter, apart from its result.
    pub acts: bool,
    /// The writes that a caller sees.
    outer: Vec<Write>,
}

/// The effects of each function and module variable, callees first.
pub struct Tracer<'m, 'a> {
    meaning: &'m Meaning<'a>,
    pub order: Vec<SymbolId>,
    pub done: HashMap<SymbolId, Effects<'a>>,
    now: Effects<'a>,
    /// Each call lists its callee's writes again, so they can far outnumber the statements.
    writes_left: usize,
}

/// Whether a call of the builtin `name` has an effect, or must be reached by all invocations together.
pub fn acts(name: &str) -> bool {
    let starts = ["atomic", "textureAtomic", "textureStore", "subgroup", "quad", "ray", "workgroup", "dpd", "fwidth"];
    starts.iter().any(|start| name.starts_with(start))
        || name.ends_with("Barrier")
        || matches!(name, "textureSample" | "textureSampleBias" | "textureSampleCompare")
}

impl<'a> Meaning<'a> {
    /// A write of the place `expr`, or of what it points to.
    pub fn write_of(&self, expr: &Expr) -> Option<Write> {
        let replaced = self.ty(expr).pointee().clone();
        match &expr.kind {
            ExprKind::Path(..) => match self.pointer_value(expr) {
                Some(value) => with_stack(|| self.write_of(value)),
                None => Some(Write { root: self.facts[expr.id].symbol?, changed: None, replaced, is_nested: false }),
            },
            ExprKind::Unary("&" | "*", inner) => self.write_of(inner),
            ExprKind::Member(base, _) | ExprKind::Index(base, _) => {
                let outer = self.write_of(base)?;
                Some(match outer.replaced.is_object() {
                    true => {
                        Write { is_nested: outer.changed.is_some(), changed: Some(outer.replaced), replaced, ..outer }
                    }
                    false => outer,
                })
            }
            _ => None,
        }
    }

    /// The function that `callee` names, unless it is a builtin or a type.
    pub fn function(&self, callee: &Expr) -> Option<&'a Function<'a>> {
        if let ItemKind::Function(function) = &self.symbol(callee)?.item?.kind { Some(function) } else { None }
    }

    pub fn is_gpu_memory(&self, root: SymbolId) -> bool {
        !matches!(self.symbols[root].space().0, "" | "function" | "private")
    }

    /// Whether what `root` stands for outlives a call.
    pub fn is_outer(&self, root: SymbolId) -> bool {
        let symbol = &self.symbols[root];
        symbol.item.is_some() || symbol.variable.is_none()
    }
}

impl<'m, 'a> Tracer<'m, 'a> {
    pub fn trace(meaning: &'m Meaning<'a>, items: &'a [Item<'a>]) -> Option<Self> {
        let mut tracer = Self {
            meaning,
            order: Vec::new(),
            done: HashMap::new(),
            now: Effects::default(),
            writes_left: limits::EXPRESSIONS,
        };
        items.iter().filter_map(Item::name).for_each(|name| tracer.visit(name.id));
        (tracer.writes_left > 0).then_some(tracer)
    }

    fn visit(&mut self, id: SymbolId) {
        let Some(item) = self.meaning.symbols[id].item.filter(|_| !self.done.contains_key(&id)) else { return };
        let caller = std::mem::take(&mut self.now);
        match &item.kind {
            ItemKind::Function(function) => with_stack(|| self.block(&function.body)),
            ItemKind::Variable(variable) => {
                variable.value.iter().for_each(|value| self.flow(value, Destination::Holder(id), false));
            }
            _ => {}
        }
        let mut own = std::mem::replace(&mut self.now, caller);
        let outer = own.writes.iter().filter(|(root, _)| self.meaning.is_outer(**root));
        let outer: HashSet<_> = outer.flat_map(|(_, writes)| writes).map(|(_, write)| write.clone()).collect();
        own.outer = outer.into_iter().collect();
        own.acts |= !own.outer.is_empty();
        self.done.insert(id, own);
        self.order.push(id);
    }

    fn block(&mut self, block: &'a Block<'a>) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Statement<'a>) {
        let (meaning, end) = (self.meaning, statement.span.end);
        match &statement.kind {
            StatementKind::Variable(variable) => {
                let Some(value) = &variable.value else { return };
                self.expr(value);
                if matches!(meaning.ty(value), Ty::Pointer(_)) {
                    self.now.pointers.extend(meaning.write_of(value).map(|write| (variable.name.id, write.root)));
                }
                self.flow(value, Destination::Holder(variable.name.id), false);
                if let Some(flow) = self.now.flows.last_mut().filter(|flow| flow.value.id == value.id) {
                    flow.starts_variable = variable.keyword == Keyword::Var;
                }
            }
            StatementKind::Assign(target, _, value) => {
                [target, value].into_iter().for_each(|side| self.expr(side));
                let Some(write) = meaning.write_of(target) else { return };
                self.note_overtaking(target, &write, Span::new(value.span.start, end));
                let is_memory = meaning.is_gpu_memory(write.root);
                let to = if is_memory { Destination::Until(end - 1) } else { Destination::Holder(write.root) };
                self.flow(value, to, write.changed.is_some() && !is_memory);
                self.write(end, write);
            }
            StatementKind::Step(target, _) => {
                self.expr(target);
                meaning.write_of(target).into_iter().for_each(|write| self.write(end, write));
            }
            StatementKind::Phony(value) | StatementKind::Call(value) | StatementKind::BreakIf(value) => {
                self.expr(value)
            }
            StatementKind::Return(Some(value)) => {
                self.expr(value);
                self.flow(value, Destination::Result(end), false);
            }
            StatementKind::Block(block) => self.block(block),
            StatementKind::If(arms, last) => {
                for (condition, block) in arms {
                    self.expr(condition);
                    self.block(block);
                }
                last.iter().for_each(|block| self.block(block));
            }
            StatementKind::Switch(subject, clauses) => {
                self.expr(subject);
                clauses.iter().for_each(|clause| self.block(&clause.body));
            }
            StatementKind::Loop(repeated) => {
                let from = repeated.start.as_ref().map_or(statement.span.start, |start| start.span.end + 1);
                self.now.loops.push(Span::new(from, end));
                repeated.start.iter().for_each(|start| self.statement(start));
                repeated.condition.iter().for_each(|condition| self.expr(condition));
                repeated.update.iter().for_each(|update| self.statement(update));
                std::iter::once(&repeated.body).chain(&repeated.continuing).for_each(|block| self.block(block));
            }
            StatementKind::Discard => self.now.acts = true,
            StatementKind::Assertion(_)
            | StatementKind::Return(None)
            | StatementKind::Break
            | StatementKind::Continue => {}
        }
    }

    fn write(&mut self, at: u32, mut write: Write) {
        // Through `inout`, assigning an object whole changes it for all its names.
        if self.meaning.symbols[write.root].variable.is_none() && write.changed.is_none() && write.replaced.is_object()
        {
            write.changed = Some(write.replaced.clone());
        }
        self.now.writes.entry(write.root).or_default().push((at, write));
    }

    fn flow(&mut self, value: &'a Expr<'a>, to: Destination, is_part: bool) {
        match &value.kind {
            _ if !self.meaning.ty(value).is_object() => {}
            ExprKind::Call(_, parts) if self.meaning.facts[value.id].constructs => {
                parts.iter().for_each(|part| self.flow(part, to, true));
            }
            _ => self.now.flows.push(Flow { value, to, is_part, starts_variable: false }),
        }
    }

    /// Lists `place` if a call in `during` replaces an object on the way to it.
    fn note_overtaking(&mut self, place: &'a Expr<'a>, own: &Write, during: Span) {
        let Some(around) = own.changed.as_ref().filter(|_| !self.meaning.is_gpu_memory(own.root)) else { return };
        let writes = self.now.writes.get(&own.root).into_iter().flatten().rev();
        let mut later = writes.take_while(|(at, _)| *at > during.start).map(|(_, write)| write);
        let is_in_place = |write: &Write| write.changed.as_ref() == Some(&write.replaced);
        if later.any(|write| write.replaced.holds(around, &self.meaning.structs) && !is_in_place(write)) {
            self.now.overtaken.push(place);
        }
    }

    fn expr(&mut self, expr: &'a Expr<'a>) {
        self.access(expr, expr.span.end);
    }

    /// `expr` is the start of a chain of members and indices that is read at `end`.
    fn access(&mut self, expr: &'a Expr<'a>, end: u32) {
        let meaning = self.meaning;
        with_stack(|| match &expr.kind {
            ExprKind::Path(..) => {
                for id in meaning.facts[expr.id].symbol.into_iter().chain(meaning.write_of(expr).map(|own| own.root)) {
                    let last = self.now.last_use.entry(id).or_default();
                    *last = end.max(*last);
                }
            }
            ExprKind::Member(base, _) | ExprKind::Unary(_, base) => self.access(base, end),
            ExprKind::Index(base, index) => {
                self.access(base, end);
                self.expr(index);
                meaning.write_of(expr).into_iter().for_each(|own| self.note_overtaking(expr, &own, index.span));
            }
            ExprKind::Call(callee, arguments) => {
                arguments.iter().for_each(|argument| self.expr(argument));
                self.call(callee, arguments, expr.span.end);
            }
            _ => expr.children().for_each(|operand| self.expr(operand)),
        });
    }

    fn call(&mut self, callee: &Expr, arguments: &'a [Expr<'a>], end: u32) {
        // It runs at its closing bracket, before a statement that ends there stores anything.
        let (meaning, at) = (self.meaning, end - 1);
        let Some(function) = meaning.function(callee) else {
            let name = callee.word();
            self.now.acts |= acts(name);
            self.now.barriers.extend((name.ends_with("Barrier") || name == "workgroupUniformLoad").then_some(at));
            return;
        };
        arguments.iter().for_each(|argument| self.flow(argument, Destination::Until(at), false));
        // An `inout` argument must be the caller's own, even if the callee only reads it.
        let is_inout = |argument: &&Expr| matches!(meaning.ty(argument), Ty::Pointer(pointee) if !pointee.is_object());
        for place in arguments.iter().filter(is_inout).filter_map(|argument| meaning.write_of(argument)) {
            self.write(at, place);
        }
        self.visit(function.name.id);
        let called = &self.done[&function.name.id];
        self.now.acts |= called.acts;
        self.now.barriers.extend(called.barriers.first().map(|_| at));
        self.writes_left = self.writes_left.saturating_sub(called.outer.len());
        for write in if self.writes_left > 0 { called.outer.clone() } else { Vec::new() } {
            let position = function.parameters.iter().position(|parameter| parameter.name.id == write.root);
            let write = match position.and_then(|position| meaning.write_of(arguments.get(position)?)) {
                Some(place) if write.changed.is_some() => {
                    Write { root: place.root, is_nested: write.is_nested || place.changed.is_some(), ..write }
                }
                Some(place) => place,
                None => write,
            };
            self.write(at, write);
        }
    }
}
