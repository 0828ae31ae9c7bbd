//! Writes one naga function, keeping naga's rules for `Emit`.
//!
//! WGSL evaluates an operation on constants while compiling, and refuses some that are fine at run
//! time, such as a shift that overflows. The checker has folded every real constant, so whatever
//! else would look constant to WGSL is read through a variable here.

use crate::Few;
use naga::{Block, Expression, Handle, Span, Statement};

pub type Expr = Handle<Expression>;

/// Writers nest an expression's text, and Tint's parser nests only so deep.
const DEEPEST: u8 = 40;

/// The block around one that is open.
pub struct Opened(usize);

#[derive(Default)]
pub struct Builder {
    pub function: naga::Function,
    /// Those of the open blocks, outermost first. A block is made once its length is known.
    statements: Vec<(Statement, Span)>,
    /// Where the innermost block starts among them.
    start: usize,
    /// The first expression that no `Emit` covers yet.
    pending: usize,
    /// For each expression: whether WGSL takes it for a constant, and how deep its text nests.
    shapes: Vec<(bool, u8)>,
    pub span: Span,
    /// How many loops are open.
    pub loops: u32,
    /// How many blocks are open inside the body.
    pub depth: u32,
}

impl Builder {
    fn flush(&mut self) {
        let expressions = &self.function.expressions;
        if self.pending < expressions.len() {
            self.statements.push((Statement::Emit(expressions.range_from(self.pending)), self.span));
            self.pending = expressions.len();
        }
    }

    /// Adds an expression that no `Emit` may cover.
    pub fn unemitted(&mut self, expression: Expression) -> Expr {
        self.flush();
        self.shapes.push((
            matches!(expression, Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_)),
            0,
        ));
        self.pending += 1;
        self.function.expressions.append(expression, self.span)
    }

    /// Adds an expression, which is evaluated here.
    pub fn emit(&mut self, expression: Expression, operands: &[Expr]) -> Expr {
        if expression.needs_pre_emit() {
            return self.unemitted(expression);
        }
        let is_constant = !operands.is_empty() && operands.iter().all(|operand| self.is_constant(*operand));
        let depth = operands.iter().map(|operand| self.shapes[operand.index()].1).max().unwrap_or(0).saturating_add(1);
        let may_be_pointer = matches!(expression, Expression::Access { .. } | Expression::AccessIndex { .. });
        self.shapes.push((is_constant, depth));
        let handle = self.function.expressions.append(expression, self.span);
        if depth > DEEPEST && !may_be_pointer && !is_constant {
            self.name(handle, "part");
        }
        handle
    }

    /// Adds a literal, a zero, or a vector, matrix, array or struct of earlier constants.
    pub fn constant(&mut self, expression: Expression) -> Expr {
        let operands = match &expression {
            Expression::Compose { components, .. } => Few::from_slice(components),
            Expression::Splat { value, .. } => Few::from_slice(&[*value]),
            _ => Few::new(),
        };
        self.emit(expression, &operands)
    }

    pub fn is_constant(&self, expression: Expr) -> bool {
        self.shapes[expression.index()].0
    }

    pub fn has_constant_part(&self, expression: Expr) -> bool {
        let Expression::Compose { components, .. } = &self.function.expressions[expression] else { return false };
        components.iter().any(|part| self.is_constant(*part) || self.has_constant_part(*part))
    }

    /// Has the writers give `expression` a `let`.
    pub fn name(&mut self, expression: Expr, name: &str) {
        if self.shapes[expression.index()].1 > 0 {
            self.function.named_expressions.entry(expression).or_insert_with(|| name.to_owned());
            self.shapes[expression.index()].1 = 0;
        }
    }

    pub fn push(&mut self, statement: Statement) {
        self.flush();
        self.statements.push((statement, self.span));
    }

    pub fn store(&mut self, pointer: Expr, value: Expr) {
        self.push(Statement::Store { pointer, value });
    }

    pub fn load(&mut self, pointer: Expr) -> Expr {
        self.emit(Expression::Load { pointer }, &[])
    }

    /// A pointer to a new variable, which holds `init`, or zero, from the start of the function.
    pub fn variable(&mut self, name: &str, ty: Handle<naga::Type>, init: Option<Expr>) -> Expr {
        let variable = self
            .function
            .local_variables
            .append(naga::LocalVariable { name: Some(name.to_owned()), ty, init }, self.span);
        self.unemitted(Expression::LocalVariable(variable))
    }

    /// A pointer to a new variable, which is given `value` here.
    pub fn variable_with(&mut self, name: &str, ty: Handle<naga::Type>, value: Expr) -> Expr {
        let is_written_out = matches!(
            self.function.expressions[value],
            Expression::Literal(_) | Expression::ZeroValue(_) | Expression::Constant(_)
        );
        if self.loops == 0 && is_written_out {
            return self.variable(name, ty, Some(value));
        }
        let pointer = self.variable(name, ty, None);
        self.store(pointer, value);
        pointer
    }

    /// Starts an inner block. [`Self::close`] takes what this returns.
    pub fn open(&mut self) -> Opened {
        self.flush();
        self.depth += 1;
        Opened(std::mem::replace(&mut self.start, self.statements.len()))
    }

    pub fn close(&mut self, Opened(outer): Opened) -> Block {
        self.flush();
        self.depth = self.depth.saturating_sub(1);
        let inner = self.statements.drain(std::mem::replace(&mut self.start, outer)..);
        let mut block = Block::with_capacity(inner.len());
        inner.for_each(|(statement, span)| block.push(statement, span));
        block
    }

    /// Whether control cannot go on from here.
    pub fn has_ended(&self) -> bool {
        self.pending == self.function.expressions.len()
            && matches!(
                self.statements[self.start..].last(),
                Some((Statement::Return { .. } | Statement::Break | Statement::Continue, _))
            )
    }

    /// Gives the function, and is ready for another.
    pub fn finish(&mut self) -> naga::Function {
        self.function.body = self.close(Opened(0));
        self.shapes.clear();
        self.pending = 0;
        std::mem::take(&mut self.function)
    }
}
