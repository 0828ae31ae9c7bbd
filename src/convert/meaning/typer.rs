//! Declarations, statements and scopes.

use super::{Fact, Meaning, Scalar, Symbol, Ty, Value};
use crate::convert::syntax::{
    Attributes, Block, Expr, ExprKind, File, Function, ItemKind, Keyword, Loop, Statement, StatementKind, SymbolId,
    Variable,
};
use crate::stack::with_stack;
use std::collections::{HashMap, HashSet};

pub fn analyse<'a>(file: &'a File<'a>) -> Meaning<'a> {
    let mut symbols = vec![Symbol::default(); file.names.len()];
    let mut globals = HashMap::new();
    for (item, name) in file.items.iter().filter_map(|item| Some((item, item.name()?))) {
        symbols[name.id].item = Some(item);
        globals.insert(name.text, name.id);
    }
    let mut typer = Typer {
        out: Meaning { facts: vec![Fact::default(); file.expression_count], symbols, structs: Vec::new() },
        names: &file.names,
        globals,
        visited: HashSet::new(),
        scopes: Vec::new(),
        result: Ty::Other,
        abstracts: Vec::new(),
        demands: HashMap::new(),
    };
    for item in &file.items {
        item.name().into_iter().for_each(|name| typer.visit(name.id));
        typer.attributes(&item.attributes);
        match &item.kind {
            ItemKind::Function(function) => typer.function(function),
            ItemKind::Assertion(condition) => _ = typer.concrete(condition),
            _ => {}
        }
    }
    // A constant is listed after those that it uses, so each has heard from all its uses by its turn.
    while let Some((id, value)) = typer.abstracts.pop() {
        let own = typer.out.symbols[id].ty.concrete().scalar();
        typer.out.symbols[id].held = typer.demands.get(&id).copied().flatten().or(own);
        typer.convert(value, typer.out.symbols[id].held);
    }
    typer.out
}

pub struct Typer<'a> {
    pub out: Meaning<'a>,
    names: &'a [&'a str],
    globals: HashMap<&'a str, SymbolId>,
    visited: HashSet<SymbolId>,
    scopes: Vec<Scope<'a>>,
    /// That of the current function.
    result: Ty,
    /// The constants that have an abstract type, with their values.
    abstracts: Vec<(SymbolId, &'a Expr<'a>)>,
    /// What all the uses of such a constant want it as, or `None` if they differ.
    pub demands: HashMap<SymbolId, Option<Scalar>>,
}

/// One of TypeScript's scopes.
#[derive(Default)]
struct Scope<'a> {
    declared: HashMap<&'a str, SymbolId>,
    /// The names that have been used in it for something outside it.
    passed: HashSet<&'a str>,
}

/// What some statements do first with a variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FirstUse {
    Assigned,
    Nothing,
    Read,
}

impl<'a> Typer<'a> {
    /// Types a module's declaration, which may stand anywhere.
    fn visit(&mut self, id: SymbolId) {
        let Some(item) = self.out.symbols[id].item.filter(|_| self.visited.insert(id)) else { return };
        let scopes = std::mem::take(&mut self.scopes);
        with_stack(|| match &item.kind {
            ItemKind::Variable(variable) => self.variable(variable),
            ItemKind::Alias(_, ty) => self.out.symbols[id].ty = self.ty(ty),
            ItemKind::Struct(name, fields) => {
                fields.iter().for_each(|field| self.attributes(&field.attributes));
                let fields = fields.iter().map(|field| (field.name.text, self.ty(&field.ty))).collect();
                self.out.symbols[id].ty = self.new_struct(Some(id), name.text, fields);
            }
            ItemKind::Function(function) => {
                for parameter in &function.parameters {
                    self.attributes(&parameter.attributes);
                    self.out.symbols[parameter.name.id].ty = self.ty(&parameter.ty);
                }
                if let Some((attributes, ty)) = &function.result {
                    self.attributes(attributes);
                    self.out.symbols[id].ty = self.ty(ty);
                }
            }
            _ => {}
        });
        self.scopes = scopes;
    }

    /// The declaration that `name` means at `at`.
    pub fn look_up(&mut self, name: &'a str, at: u32) -> Option<SymbolId> {
        let local = self.scopes.iter().rev().find_map(|scope| scope.declared.get(name)).copied();
        local.into_iter().for_each(|id| self.out.symbols[id].uses.push(at));
        let id = local.or(self.globals.get(name).copied());
        id.into_iter().for_each(|id| self.visit(id));
        self.reach(name, id);
        id
    }

    /// Keeps the way from here to `id` clear of other declarations of `name`.
    fn reach(&mut self, name: &'a str, id: Option<SymbolId>) {
        for scope in self.scopes.iter_mut().rev() {
            match scope.declared.get(name) {
                Some(found) if Some(*found) == id => break,
                Some(other) => self.out.symbols[*other].hides_a_use = true,
                None => _ = scope.passed.insert(name),
            }
        }
    }

    /// A pointer's name may give way to its value, so the names in that are used here too.
    pub fn reach_through(&mut self, mut pointer: &'a Expr<'a>) {
        while let Some(value) = self.out.pointer_value(pointer) {
            pointer = value;
            for part in value.descendants() {
                let id = self.out.facts[part.id].symbol;
                self.reach(part.word(), id);
                pointer = if self.out.pointer_value(part).is_some() { part } else { pointer };
            }
        }
    }

    fn declare(&mut self, id: SymbolId) {
        let Some(scope) = self.scopes.last_mut() else { return };
        let name = self.names[id];
        self.out.symbols[id].hides_a_use = scope.declared.insert(name, id).is_some() || scope.passed.contains(name);
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope::default());
        work(self);
        self.scopes.pop();
    }

    fn attributes(&mut self, attributes: &'a Attributes<'a>) {
        let takes_words = |name| matches!(name, "builtin" | "interpolate" | "diagnostic" | "early_depth_test");
        let valued = attributes.0.iter().filter(|attribute| !takes_words(attribute.name));
        valued.flat_map(|attribute| &attribute.arguments).for_each(|argument| _ = self.concrete(argument));
    }

    fn function(&mut self, function: &'a Function<'a>) {
        self.result = self.out.symbols[function.name.id].ty.clone();
        self.scoped(|typer| {
            function.parameters.iter().for_each(|parameter| typer.declare(parameter.name.id));
            typer.statements(&function.body);
        });
    }

    fn variable(&mut self, variable: &'a Variable<'a>) {
        let (id, written) = (variable.name.id, variable.ty.as_ref().map(|ty| self.ty(ty)));
        let is_const = variable.keyword == Keyword::Const;
        let ty = match (written, &variable.value) {
            (Some(ty), Some(value)) => {
                self.given(value, &ty);
                ty
            }
            (None, Some(value)) if is_const => self.expr(value),
            (None, Some(value)) => self.concrete(value),
            (ty, None) => ty.unwrap_or_default(),
        };
        let value = variable.value.as_ref().filter(|_| is_const);
        self.abstracts.extend(value.filter(|_| ty.is_abstract()).map(|value| (id, value)));
        let value = value.and_then(|value| self.out.facts[value.id].value.clone());
        let symbol = &mut self.out.symbols[id];
        symbol.value = value.and_then(|value: Value| ty.scalar().map_or(Some(value.clone()), |to| value.cast(to)));
        (symbol.ty, symbol.variable) = (ty, Some(variable));
        self.declare(id);
    }

    fn block(&mut self, block: &'a Block<'a>) {
        self.scoped(|typer| typer.statements(block));
    }

    fn statements(&mut self, block: &'a Block<'a>) {
        block.statements.iter().for_each(|statement| self.statement(statement));
        for (index, statement) in block.statements.iter().enumerate() {
            if let StatementKind::Variable(Variable { name, value: None, .. }) = &statement.kind {
                let is_assigned = self.first_use(&block.statements[index + 1..], name.id) == FirstUse::Assigned;
                self.out.symbols[name.id].is_assigned_first = is_assigned;
                if !is_assigned {
                    self.note_zero(&self.out.symbols[name.id].ty.clone());
                }
            }
        }
    }

    pub fn note_zero(&mut self, ty: &Ty) {
        if let Ty::Struct(id) = ty {
            self.out.structs[*id].is_zeroed = true;
        }
    }

    fn first_use(&self, statements: &[Statement], id: SymbolId) -> FirstUse {
        let symbol = &self.out.symbols[id];
        let reads = |expr: &Expr| symbol.is_used_in(expr.span.start, expr.span.end);
        let within = |block: &Block| self.first_use(&block.statements, id);
        let of = |statement: &Statement| match &statement.kind {
            StatementKind::Assign(target, "=", value) if self.out.facts[target.id].symbol == Some(id) => {
                if reads(value) { FirstUse::Read } else { FirstUse::Assigned }
            }
            StatementKind::Block(block) => within(block),
            StatementKind::If(arms, last) if !arms.iter().any(|(condition, _)| reads(condition)) => {
                let last = last.as_ref().map_or(FirstUse::Nothing, within);
                arms.iter().map(|(_, block)| within(block)).fold(last, FirstUse::max)
            }
            StatementKind::Switch(subject, clauses) if !reads(subject) => {
                clauses.iter().map(|clause| within(&clause.body)).fold(FirstUse::Assigned, FirstUse::max)
            }
            // A jump may pass over the assignment.
            StatementKind::Break | StatementKind::Continue => FirstUse::Read,
            _ if symbol.is_used_in(statement.span.start, statement.span.end) => FirstUse::Read,
            _ => FirstUse::Nothing,
        };
        // Giving up costs only a needless zero.
        const LOOKED_AT: usize = 100;
        let mut looked_at =
            statements.iter().enumerate().map(|(at, own)| if at < LOOKED_AT { of(own) } else { FirstUse::Read });
        looked_at.find(|first| *first != FirstUse::Nothing).unwrap_or(FirstUse::Nothing)
    }

    fn statement(&mut self, statement: &'a Statement<'a>) {
        match &statement.kind {
            StatementKind::Variable(variable) => self.variable(variable),
            StatementKind::Assign(target, operator, value) => {
                let ty = self.expr(target);
                self.given(value, if matches!(*operator, "<<=" | ">>=") { &Ty::Scalar(Scalar::U32) } else { &ty });
            }
            StatementKind::Step(value, _)
            | StatementKind::Phony(value)
            | StatementKind::Call(value)
            | StatementKind::Assertion(value)
            | StatementKind::BreakIf(value) => _ = self.concrete(value),
            StatementKind::Block(block) => self.block(block),
            StatementKind::If(arms, last) => {
                for (condition, block) in arms {
                    self.concrete(condition);
                    self.block(block);
                }
                last.iter().for_each(|block| self.block(block));
            }
            StatementKind::Switch(subject, clauses) => {
                let labels = clauses.iter().flat_map(|clause| clause.labels.iter().flatten());
                let all: Vec<_> = std::iter::once(subject).chain(labels).collect();
                let scalar = all.iter().filter_map(|value| self.expr(value).scalar()).reduce(Scalar::unify);
                all.into_iter().for_each(|value| self.convert(value, scalar));
                clauses.iter().for_each(|clause| self.block(&clause.body));
            }
            StatementKind::Loop(repeated) => self.scoped(|typer| typer.repetition(repeated)),
            StatementKind::Return(Some(value)) => self.given(value, &self.result.clone()),
            StatementKind::Return(None) | StatementKind::Break | StatementKind::Continue | StatementKind::Discard => {}
        }
    }

    fn repetition(&mut self, repeated: &'a Loop<'a>) {
        repeated.start.iter().for_each(|start| self.statement(start));
        if let Some(Statement { kind: StatementKind::Variable(Variable { name, value: None, .. }), .. }) =
            repeated.start
        {
            self.note_zero(&self.out.symbols[name.id].ty.clone());
        }
        repeated.condition.iter().for_each(|condition| _ = self.concrete(condition));
        repeated.update.iter().for_each(|update| self.statement(update));
        // In TypeScript the statements of `continuing` follow the body's, in the same block.
        self.scoped(|typer| {
            std::iter::once(&repeated.body).chain(&repeated.continuing).for_each(|block| typer.statements(block));
        });
    }

    /// The type that `written` names.
    pub fn ty(&mut self, written: &'a Expr<'a>) -> Ty {
        let ExprKind::Path(name, arguments) = &written.kind else { return Ty::Other };
        let symbol = self.look_up(name, written.span.start);
        let ty = match (symbol, *name, &arguments[..]) {
            (Some(id), ..) => self.out.symbols[id].ty.clone(),
            (_, "array" | "binding_array", [element, length @ ..]) => {
                let element = self.ty(element);
                length.iter().for_each(|length| _ = self.concrete(length));
                Ty::Array(element.into(), length.first().and_then(|length| self.out.whole(length)))
            }
            (_, "ptr", [_, pointee, ..]) => Ty::Pointer(self.ty(pointee).into()),
            (_, "atomic", [element]) => self.ty(element).scalar().map_or(Ty::Other, Ty::Atomic),
            (_, "RayDesc" | "RayIntersection", _) => self.ray_struct(name),
            _ if name.starts_with("texture_") => self.texture(name, arguments.first()),
            _ => {
                let lane = arguments.first().and_then(|lane| self.ty(lane).scalar());
                Ty::numeric(name, lane.unwrap_or(Scalar::AbstractInt)).unwrap_or_default()
            }
        };
        self.out.facts[written.id] = Fact { ty: ty.clone(), symbol, ..Fact::default() };
        ty
    }

    fn texture(&mut self, name: &str, first: Option<&'a Expr<'a>>) -> Ty {
        let texel = match first {
            Some(format) if name.contains("storage") => match format.word() {
                "r64uint" => Scalar::U64,
                format if format.ends_with("uint") => Scalar::U32,
                format if format.ends_with("sint") => Scalar::I32,
                _ => Scalar::F32,
            },
            _ => first.and_then(|lane| self.ty(lane).scalar()).unwrap_or(Scalar::F32),
        };
        let extents = [("1d", 1), ("3d", 3)].into_iter().find(|(end, _)| name.ends_with(end)).map_or(2, |(_, own)| own);
        let texel = Ty::lanes_of(if name.contains("depth") { 1 } else { 4 }, texel);
        Ty::Texture(Ty::lanes_of(extents, Scalar::U32).into(), texel.into())
    }
}
