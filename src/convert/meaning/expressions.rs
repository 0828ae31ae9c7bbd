//! The types of expressions, and what each abstract number in them becomes.

use super::typer::Typer;
use super::{Fact, Literal, Scalar, Ty, Value, generic_arguments};
use crate::convert::syntax::{Expr, ExprKind, Keyword, is_comparison};
use crate::stack::with_stack;

impl<'a> Typer<'a> {
    /// Types `expr`, which may stay abstract.
    pub fn expr(&mut self, expr: &'a Expr<'a>) -> Ty {
        let fact = with_stack(|| self.fact(expr));
        let is_run = !fact.is_constant && fact.ty.is_abstract();
        self.out.facts[expr.id] = fact;
        // No abstract number is left when the shader runs.
        if is_run {
            self.convert(expr, None);
            self.out.facts[expr.id].ty = self.out.ty(expr).concrete();
        }
        self.out.ty(expr).clone()
    }

    /// Types `expr` where no type is asked for.
    pub fn concrete(&mut self, expr: &'a Expr<'a>) -> Ty {
        let ty = self.expr(expr);
        self.convert(expr, None);
        ty.concrete()
    }

    /// Types `expr` where a `ty` is asked for.
    pub fn given(&mut self, expr: &'a Expr<'a>, ty: &Ty) {
        self.expr(expr);
        self.convert(expr, ty.scalar());
    }

    /// Makes `expr` a `wanted` if it is abstract, and its operands too as far as that gives the same value.
    pub fn convert(&mut self, expr: &'a Expr<'a>, wanted: Option<Scalar>) {
        let fact = &self.out.facts[expr.id];
        let Some(own) = fact.ty.scalar().filter(|own| own.is_abstract() && fact.conversion.is_none()) else { return };
        let wanted = wanted.unwrap_or(own).concrete();
        let working = match (own, &expr.kind) {
            (Scalar::AbstractInt, ExprKind::Binary("+" | "-" | "*", ..)) => wanted,
            (Scalar::AbstractInt, ExprKind::Binary(..) | ExprKind::Unary("~", _)) if wanted.is_float() => Scalar::I32,
            (Scalar::AbstractInt, ExprKind::Unary(..)) if wanted.is_unsigned() => Scalar::I32,
            (Scalar::AbstractInt, ExprKind::Call(..)) if !fact.constructs && wanted != Scalar::U32 => Scalar::I32,
            (Scalar::AbstractFloat, ExprKind::Number(_) | ExprKind::Unary(..)) if wanted.is_float() => wanted,
            (Scalar::AbstractFloat, _) if fact.constructs && wanted.is_float() => wanted,
            (Scalar::AbstractFloat, _) => Scalar::F32,
            _ => wanted,
        };
        if let Some(id) = fact.symbol.filter(|_| !fact.ty.is_scalar()) {
            let demand = self.demands.entry(id).or_insert(Some(working));
            *demand = demand.filter(|earlier| *earlier == working);
        }
        self.out.facts[expr.id].conversion = Some((working, wanted));
        let operands = expr.children().skip(usize::from(matches!(expr.kind, ExprKind::Call(..))));
        with_stack(|| operands.for_each(|operand| self.convert(operand, Some(working))));
    }

    /// The scalar that `operands` share. Unless it is abstract, they become it.
    pub fn unify(&mut self, operands: impl Iterator<Item = &'a Expr<'a>> + Clone) -> Option<Scalar> {
        let scalar = operands.clone().filter_map(|operand| self.out.ty(operand).scalar()).reduce(Scalar::unify)?;
        operands.filter(|_| !scalar.is_abstract()).for_each(|operand| self.convert(operand, Some(scalar)));
        Some(scalar)
    }

    fn fact(&mut self, expr: &'a Expr<'a>) -> Fact {
        let constant = |ty, value| Fact { ty, value, is_constant: true, ..Fact::default() };
        let (ty, value) = match &expr.kind {
            ExprKind::Number(text) => {
                let literal = Literal::new(text);
                return constant(Ty::Scalar(literal.scalar), literal.value());
            }
            ExprKind::Bool(truth) => return constant(Ty::Scalar(Scalar::Bool), Some(Value::Whole((*truth).into()))),
            ExprKind::Path(name, _) => {
                // The only values that WGSL declares are the flags of rays.
                let Some(id) = self.look_up(name, expr.span.start) else {
                    return constant(Ty::Scalar(Scalar::U32), None);
                };
                self.out.facts[expr.id].symbol = Some(id);
                self.reach_through(expr);
                let symbol = &self.out.symbols[id];
                let is_constant = symbol.keyword() == Some(Keyword::Const);
                return Fact { symbol: Some(id), is_constant, ..constant(symbol.ty.clone(), symbol.value.clone()) };
            }
            ExprKind::Call(callee, arguments) => return self.call(callee, arguments),
            ExprKind::Unary(operator, operand) => self.unary(operator, operand),
            ExprKind::Binary(operator, left, right) => self.binary(operator, left, right),
            ExprKind::Index(base, index) => {
                let ty = match self.expr(base).pointee() {
                    Ty::Array(element, _) => Ty::clone(element),
                    Ty::Matrix(_, rows, scalar) => Ty::Vector(*rows, *scalar),
                    Ty::Vector(_, scalar) => Ty::Scalar(*scalar),
                    _ => Ty::Other,
                };
                self.concrete(index);
                (ty, self.out.whole(index).and_then(|index| self.value(base)?.part(index as usize)))
            }
            ExprKind::Member(base, name) => match self.expr(base).pointee() {
                Ty::Struct(id) => {
                    let found = self.out.structs[*id].fields.iter().enumerate().find(|(_, (own, _))| own == name);
                    found.map_or((Ty::Other, None), |(index, (_, ty))| {
                        (ty.clone(), self.value(base).and_then(|value| value.part(index)))
                    })
                }
                Ty::Vector(_, scalar) => {
                    let lane = "xyzw".find(name).or("rgba".find(name)).filter(|_| name.len() == 1);
                    (Ty::lanes_of(name.len() as u8, *scalar), lane.and_then(|lane| self.value(base)?.part(lane)))
                }
                _ => (Ty::Other, None),
            },
        };
        let is_constant = expr.children().all(|operand| self.out.facts[operand.id].is_constant);
        Fact { ty, value, is_constant, ..Fact::default() }
    }

    pub fn value(&self, expr: &Expr) -> Option<&Value> {
        self.out.facts[expr.id].value.as_ref()
    }

    fn unary(&mut self, operator: &str, operand: &'a Expr<'a>) -> (Ty, Option<Value>) {
        let ty = self.expr(operand);
        let beside = |(operator, number)| Value::Whole(number).binary(operator, self.value(operand)?, ty.scalar()?);
        match operator {
            "&" => (Ty::Pointer(ty.into()), None),
            "*" => (ty.pointee().clone(), None),
            "-" => (ty.clone(), beside(("-", 0))),
            "~" => (ty.clone(), beside(("^", -1))),
            _ => (ty, None),
        }
    }

    fn binary(&mut self, operator: &str, left: &'a Expr<'a>, right: &'a Expr<'a>) -> (Ty, Option<Value>) {
        let types = (self.expr(left), self.expr(right));
        let scalar = if matches!(operator, "<<" | ">>") {
            self.convert(right, Some(Scalar::U32));
            types.0.scalar()
        } else {
            self.unify([left, right].into_iter())
        };
        let Some(scalar) = scalar else { return (Ty::Other, None) };
        let shape = match types {
            (Ty::Matrix(_, rows, _), Ty::Vector(..)) => Ty::Vector(rows, scalar),
            (Ty::Vector(..), Ty::Matrix(columns, ..)) => Ty::Vector(columns, scalar),
            (Ty::Matrix(_, rows, _), Ty::Matrix(columns, ..)) => Ty::Matrix(columns, rows, scalar),
            (Ty::Scalar(_), shape) | (shape, _) => shape,
        };
        if is_comparison(operator) {
            [left, right].into_iter().for_each(|operand| self.convert(operand, Some(scalar)));
            return (shape.with_scalar(Scalar::Bool), None);
        }
        let values = self.value(left).zip(self.value(right));
        (shape.with_scalar(scalar), values.and_then(|(left, right)| left.binary(operator, right, scalar)))
    }

    /// The type and value of a builtin whose first arguments share a type that it gives back.
    pub fn generic_call(&mut self, name: &str, arguments: &'a [Expr<'a>]) -> (Ty, Option<Value>) {
        let (shared, rest) = arguments.split_at(generic_arguments(name).min(arguments.len()));
        let other = if name == "ldexp" { Scalar::I32 } else { Scalar::U32 };
        rest.iter().for_each(|argument| self.convert(argument, Some(other)));
        let takes_integers = name.contains("Bit")
            || name.starts_with("count")
            || name.starts_with("subgroup")
            || name.starts_with("quad")
            || matches!(name, "abs" | "clamp" | "dot" | "max" | "min" | "select" | "sign");
        let scalar = match self.unify(shared.iter()) {
            Some(Scalar::AbstractInt) if !takes_integers => Scalar::AbstractFloat,
            Some(scalar) => scalar,
            None => return (Ty::Other, None),
        };
        let shape = shared.iter().map(|argument| self.out.ty(argument)).find(|ty| !ty.is_scalar());
        let ty = match (name, shape) {
            ("length" | "distance" | "dot" | "determinant", _) | (_, None) => Ty::Scalar(scalar),
            ("transpose", Some(Ty::Matrix(columns, rows, _))) => Ty::Matrix(*rows, *columns, scalar),
            (_, Some(shape)) => shape.with_scalar(scalar),
        };
        let values: Option<Vec<_>> = arguments.iter().map(|argument| self.value(argument).cloned()).collect();
        (ty, values.and_then(|values| Value::call(name, &values, scalar)))
    }
}
