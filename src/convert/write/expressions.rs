//! Expressions, with a cast only where TypeScript's plain numbers would give another value.

use super::Writer;
use crate::convert::layout::{Doc, Element, Expr as Ts, docs};
use crate::convert::meaning::{Literal, Scalar, Ty, whole_operation};
use crate::convert::syntax::{Expr, ExprKind, is_comparison};
use crate::stack::with_stack;

/// How far TypeScript knows the type of an expression without being told.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// It has its WGSL type.
    Firm,
    /// A plain whole constant, with the right value.
    Exact(i128),
    /// A plain number, with the right low 32 bits.
    Bits,
    /// Any other number that has the right value, or an object literal: it takes the type that it is given to.
    Loose,
}

pub struct Value {
    pub expr: Ts,
    pub kind: Kind,
    /// The type that it is computed in.
    pub ty: Ty,
}

/// JavaScript's numbers are exact below this.
const SAFE: i128 = 1 << 53;

fn is_bitwise(operator: &str) -> bool {
    matches!(operator, "&" | "|" | "^" | "<<" | ">>")
}

/// `left operator right` in JavaScript, if that is whole and exact.
fn in_javascript(operator: &str, left: i128, right: i128) -> Option<i128> {
    let bits = |value| Scalar::I32.wrap(value);
    match operator {
        "/" if left.checked_rem(right)? != 0 => None,
        "<<" | ">>" if !(0..32).contains(&right) => None,
        _ if is_bitwise(operator) => whole_operation(operator, bits(left), bits(right)).map(bits),
        _ => whole_operation(operator, left, right).filter(|value| value.abs() < SAFE),
    }
}

impl<'a> Writer<'_, 'a> {
    /// `value`, with its WGSL type wherever it stands.
    pub fn firmed(&self, value: Value) -> Value {
        let expr = match (&value.ty, value.expr) {
            (_, expr) if value.kind == Kind::Firm => expr,
            (Ty::Array(element, _), Ts::List(elements)) => {
                let arguments = vec![self.inferred_type(element), elements.len().to_string().into()];
                Ts::Call(super::types::generic(&self.names.builtin(&["array"]), arguments), elements)
            }
            (Ty::Struct(_), expr) => Ts::Done(docs!["(", &expr, " as ", self.inferred_type(&value.ty), ")"]),
            (ty, expr) => Ts::call(self.constructor(ty), [expr]),
        };
        Value { expr, kind: Kind::Firm, ..value }
    }

    /// `expr`, for a place that gives it its type.
    pub fn value(&mut self, expr: &'a Expr<'a>) -> Value {
        let fact = &self.meaning.facts[expr.id];
        let ty = fact.conversion.map_or(fact.ty.clone(), |(working, _)| fact.ty.with_scalar(working));
        let mut value = with_stack(|| self.unconverted(expr, ty));
        // An abstract integer keeps its value, even where the type that computes it could not.
        if let (Some(whole), Some(scalar)) = (self.meaning.whole(expr), value.ty.scalar())
            && fact.ty.is_abstract()
            && whole.abs() < SAFE
            && (value.kind == Kind::Bits || value.kind == Kind::Firm && scalar.is_integer())
            && scalar.wrap(whole) != whole
        {
            value = Value { expr: Ts::whole(whole), kind: Kind::Exact(whole), ..value };
        }
        if let Some((_, wanted)) = fact.conversion.filter(|(_, wanted)| Some(*wanted) != value.ty.scalar()) {
            let ty = value.ty.with_scalar(wanted);
            value = match value.kind {
                Kind::Firm | Kind::Bits => Value { kind: Kind::Firm, expr: self.cast(value.expr, &ty), ty },
                _ => Value { ty, ..value },
            };
        }
        if self.copies.cloned.contains(&expr.id) {
            value.expr = Ts::call(self.names.builtin(&["clone"]), [value.expr]);
        }
        value
    }

    fn cast(&self, expr: Ts, ty: &Ty) -> Ts {
        let Ty::Array(element, _) = ty else { return Ts::call(self.constructor(ty), [expr]) };
        let callback = docs!["(x) => ", &self.cast(Ts::Name("x".to_owned()), element)];
        Ts::call(&Ts::Member(expr.into(), "map".to_owned()), [Ts::Done(callback)])
    }

    fn unconverted(&mut self, expr: &'a Expr<'a>, ty: Ty) -> Value {
        let firm = |expr, ty| Value { expr, kind: Kind::Firm, ty };
        match &expr.kind {
            ExprKind::Number(text) => self.literal(&Literal::new(text), ty),
            ExprKind::Bool(truth) => firm(Ts::Name(truth.to_string()), ty),
            ExprKind::Path(name, _) => self.name(expr, name, ty.pointee().clone()),
            ExprKind::Call(callee, arguments) => self.call(expr, callee, arguments, ty),
            ExprKind::Unary("&" | "*", place) => self.value(place),
            ExprKind::Unary(operator, operand) => self.unary(expr, operator, operand, ty),
            ExprKind::Binary(operator, left, right) => self.binary(expr, operator, [left, right], ty),
            ExprKind::Index(base, _) | ExprKind::Member(base, _) => {
                if self.copies.overtaken.contains(&expr.id) {
                    self.overtaken.get_or_insert(expr.span);
                }
                self.part(expr, base, ty)
            }
        }
    }

    /// The member or element `expr`.
    pub fn part(&mut self, expr: &'a Expr<'a>, base: &'a Expr<'a>, ty: Ty) -> Value {
        // Of an abstract constant, only the part is converted.
        let whole = match self.meaning.facts[base.id].conversion {
            Some((working, _)) => with_stack(|| self.unconverted(base, self.meaning.ty(base).with_scalar(working))),
            None => self.value(base),
        };
        let whole = self.firmed(whole);
        let ty = whole.ty.scalar().map_or(ty.clone(), |scalar| ty.with_scalar(scalar));
        let expr = match &expr.kind {
            ExprKind::Member(_, name) => Ts::Member(whole.expr.into(), (*name).to_owned()),
            ExprKind::Index(_, index) => Ts::Index(whole.expr.into(), self.value(index).expr.into()),
            _ => whole.expr,
        };
        Value { expr, kind: Kind::Firm, ty }
    }

    fn name(&self, expr: &Expr, name: &str, ty: Ty) -> Value {
        let Some(id) = self.meaning.facts[expr.id].symbol else {
            return Value { expr: Ts::Name(name.to_owned()), kind: Kind::Firm, ty };
        };
        let (symbol, place) = (&self.meaning.symbols[id], self.places.get(&id).cloned());
        let (kind, ty) = match (&symbol.ty, self.meaning.whole(expr)) {
            (Ty::Scalar(Scalar::AbstractInt), Some(value)) if value.abs() < SAFE => (Kind::Exact(value), ty),
            (Ty::Scalar(Scalar::AbstractInt), Some(_)) => (Kind::Firm, Ty::Scalar(Scalar::I64)),
            _ => (
                self.kinds.get(&id).copied().unwrap_or(Kind::Firm),
                symbol.held.map_or(ty.clone(), |held| ty.with_scalar(held)),
            ),
        };
        Value { expr: place.unwrap_or_else(|| Ts::Name(self.names.of(id))), kind, ty }
    }

    fn literal(&self, literal: &Literal, ty: Ty) -> Value {
        let (text, scalar) = (literal.spelling(), ty.scalar().unwrap_or(Scalar::F32));
        let (expr, kind) = match literal.value().and_then(|value| value.whole()) {
            Some(value) if value < SAFE => (Ts::Number(text), Kind::Exact(value)),
            Some(_) if scalar.is_integer() => (Ts::Number(text + "n"), Kind::Loose),
            _ if scalar == Scalar::F64 => (Ts::call("f64", [Ts::Number(text)]), Kind::Firm),
            None if scalar == Scalar::F32 => (Ts::Number(text), Kind::Firm),
            _ => (Ts::Number(text), Kind::Loose),
        };
        Value { expr, kind, ty }
    }

    fn unary(&mut self, expr: &Expr, operator: &str, operand: &'a Expr<'a>, ty: Ty) -> Value {
        let (mut operand, right) = (self.value(operand), self.meaning.whole(expr));
        let is_word = ty.scalar().is_some_and(|scalar| scalar.bits() == 32 && scalar.is_integer());
        let kind = match (operator, operand.kind) {
            (_, Kind::Firm) => Kind::Firm,
            ("-", Kind::Exact(value)) if right.is_none_or(|right| right == -value) => Kind::Exact(-value),
            ("~", Kind::Exact(value)) if right == Some(!Scalar::I32.wrap(value)) => Kind::Exact(!value),
            ("~", _) if is_word => Kind::Bits,
            ("-", Kind::Loose) if !is_word => Kind::Loose,
            _ => {
                operand = self.firmed(operand);
                Kind::Firm
            }
        };
        Value { expr: Ts::Unary(operator.to_owned(), operand.expr.into()), kind, ty }
    }

    fn binary(&mut self, expr: &Expr, operator: &str, [left, right]: [&'a Expr<'a>; 2], ty: Ty) -> Value {
        let first = self.value(left);
        let after = self.comments.trailing(left.span.end, right.span.start);
        let before = self.comments.leading(right.span.start);
        let second = self.value(right);
        let mut second = self.divisor(operator, second, right);
        let around = |expr| Element { before, expr, after };
        if ty == Ty::Scalar(Scalar::Bool) && matches!(operator, "&" | "|") {
            let expr = self.logical(operator, first.expr, around(second.expr), right);
            return Value { expr, kind: Kind::Firm, ty };
        }
        if operator == "%" && self.needs_fmod(&ty, right) && !self.meaning.facts[expr.id].is_constant {
            let (dividend, divisor) = (Element::from(first.expr), around(second.expr));
            let arguments =
                vec![Element { after: divisor.after, ..dividend }, Element { after: Doc::default(), ..divisor }];
            return Value { expr: Ts::Call(self.names.builtin(&["fmod"]).into(), arguments), kind: Kind::Firm, ty };
        }
        // Abstract integers have 64 bits, and JavaScript's numbers do not.
        let is_large = |side: &Expr| self.meaning.whole(side).is_some_and(|value| value.abs() >= SAFE);
        if let Some(value) = self.meaning.whole(expr)
            && self.meaning.ty(expr).is_abstract()
            && [expr, left, right].into_iter().any(is_large)
        {
            return match ty.scalar() {
                _ if value.abs() < SAFE => Value { expr: Ts::whole(value), kind: Kind::Exact(value), ty },
                Some(Scalar::I64 | Scalar::U64) => Value { expr: Ts::whole(value), kind: Kind::Loose, ty },
                _ => Value { expr: Ts::call("i64", [Ts::whole(value)]), kind: Kind::Firm, ty: Ty::Scalar(Scalar::I64) },
            };
        }
        // The type of a shift's amount has no say in that of the result.
        let is_abstract = self.meaning.ty(expr).is_abstract();
        let amount = self.meaning.whole(right).filter(|_| is_abstract && matches!(operator, "<<" | ">>"));
        if let (Kind::Exact(a), Kind::Exact(b), Some(value)) =
            (first.kind, amount.map_or(second.kind, Kind::Exact), self.meaning.whole(expr))
        {
            let (kind, number) = (Kind::Exact(value), Ts::whole);
            match in_javascript(operator, a, b) {
                Some(own) if own == value => {
                    return Value { expr: first.expr.binary(operator, around(second.expr)), kind, ty };
                }
                _ if !is_abstract => {}
                own => {
                    if second.kind == Kind::Firm {
                        second.expr = Ts::call(self.names.builtin(&["Number"]), [second.expr]);
                    }
                    let expr = match operator {
                        "/" => {
                            let quotient = first.expr.binary("/", around(second.expr));
                            Ts::call(docs![self.names.builtin(&["Math"]), ".trunc"], [quotient])
                        }
                        "<<" if a == 1 => number(2).binary("**", around(second.expr)),
                        "<<" => first.expr.binary("*", around(number(2).binary("**", second.expr))),
                        ">>" if Scalar::U32.wrap(a) == a && b < 32 => first.expr.binary(">>>", around(second.expr)),
                        _ if own.map(|own| Scalar::U32.wrap(own)) == Some(value) => {
                            first.expr.binary(operator, around(second.expr)).binary(">>>", number(0))
                        }
                        _ => number(value),
                    };
                    return Value { expr, kind, ty };
                }
            }
        }
        let may_wrap = |side: &Expr| matches!(side.kind, ExprKind::Binary("-", ..) | ExprKind::Path(..));
        let is_sign_test = match (operator, first.kind, second.kind) {
            ("<" | ">=", Kind::Firm, Kind::Exact(0)) => may_wrap(left),
            (">" | "<=", Kind::Exact(0), Kind::Firm) => may_wrap(right),
            _ => false,
        };
        let (first, second, kind) = match first.ty.scalar() {
            // Against a plain zero, that is taken for a mistake.
            Some(scalar) if is_sign_test && scalar.is_unsigned() => {
                (self.firmed(first), self.firmed(second), Kind::Firm)
            }
            _ => self.operands(operator, first, second),
        };
        let operator = match operator {
            "==" => "===",
            "!=" => "!==",
            other => other,
        };
        Value { expr: first.expr.binary(operator, around(second.expr)), kind, ty }
    }

    /// Whether `%` would take a loop to be exact, which WGSL's does not.
    pub fn needs_fmod(&self, ty: &Ty, divisor: &Expr) -> bool {
        let is_quick = self.meaning.facts[divisor.id].value.as_ref().is_some_and(|value| value.is_power_of_two());
        ty.scalar().is_some_and(Scalar::is_float) && !is_quick
    }

    /// `first & second` or `first | second` on `bool`s, which evaluates both.
    pub fn logical(&self, operator: &str, first: Ts, second: Element, written: &Expr) -> Ts {
        if !self.copies.acts(self.meaning, written) {
            return first.binary(&operator.repeat(2), second);
        }
        let both = Ts::Call(self.constructor(&Ty::Vector(2, Scalar::Bool)).into(), vec![first.into(), second]);
        Ts::call(self.names.builtin(&[if operator == "&" { "all" } else { "any" }]), [both])
    }

    /// The operands as `operator` needs them, and the kind of its result.
    pub fn operands(&self, operator: &str, left: Value, right: Value) -> (Value, Value, Kind) {
        let scalar = left.ty.scalar().unwrap_or(Scalar::F32);
        let (is_shift, is_word) = (matches!(operator, "<<" | ">>"), scalar.bits() == 32);
        let compared = |kind| if is_comparison(operator) { Kind::Firm } else { kind };
        match (left.kind, right.kind) {
            (Kind::Firm, Kind::Firm) => return (left, right, Kind::Firm),
            (Kind::Firm, _) | (_, Kind::Firm) if scalar.is_float() => return (left, right, Kind::Firm),
            _ if scalar == Scalar::F32 => return (left, right, compared(Kind::Loose)),
            (Kind::Exact(_), Kind::Exact(_)) if is_comparison(operator) => return (left, right, Kind::Firm),
            (Kind::Firm, _) => {}
            (Kind::Exact(large), Kind::Firm) if operator == "<<" && is_word && large > i32::MAX.into() => {}
            (_, other) if is_word && (operator == "<<" || is_bitwise(operator) && !is_shift && other != Kind::Firm) => {
                return (left, right, Kind::Bits);
            }
            (_, Kind::Firm) if !is_shift => {}
            (Kind::Exact(_), Kind::Bits | Kind::Loose) if !is_shift => {
                return self.operands(operator, left, self.firmed(right));
            }
            _ => return self.operands(operator, self.firmed(left), right),
        }
        // One side has the type. The other takes it, as long as only its low bits count.
        let beside = |side: Value, is_right: bool| match side.kind {
            _ if is_shift && is_right => side,
            Kind::Exact(large) if operator == "/" && is_right && large >= i32::MAX.into() => self.firmed(side),
            Kind::Exact(_) if !is_shift => side,
            _ if is_word && (is_bitwise(operator) && !is_shift || matches!(operator, "+" | "-" | "*")) => side,
            Kind::Loose if matches!(side.expr, Ts::Number(_)) => side,
            _ => self.firmed(side),
        };
        (beside(left, false), beside(right, true), Kind::Firm)
    }

    /// The arguments of a call that closes at `end`, with their comments.
    pub fn elements(&mut self, arguments: &'a [Expr<'a>], end: u32) -> Vec<(Doc, Value, Doc)> {
        let element = |(index, argument): (usize, &'a Expr<'a>)| {
            let (before, value) = (self.comments.leading(argument.span.start), self.value(argument));
            let after = match arguments.get(index + 1) {
                Some(next) => self.comments.trailing(argument.span.end, next.span.start),
                None => self.comments.closing(argument.span.end, end),
            };
            (before, value, after)
        };
        arguments.iter().enumerate().map(element).collect()
    }
}
