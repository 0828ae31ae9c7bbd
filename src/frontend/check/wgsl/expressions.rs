//! naga's expressions as nodes.

use super::translator::{Expr, Translator};
use crate::frontend::builtins::{AtomicOp, Expansion, Op};
use crate::frontend::check::body::names::Usage;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::tree::{Kind, Swizzle};
use crate::frontend::types::{BOOL, BinaryOp, Scalar, Ty, UnaryOp};
use crate::limits;
use crate::source::Span;
use naga::{BinaryOperator, Expression, Literal, UnaryOperator};

impl<'a> Translator<'_, 'a, '_> {
    pub fn expression(&mut self, expr: Expr) -> Typed<'a> {
        use Expression as E;
        let (module, ty, span) = (&self.wgsl.module, self.type_of(expr), self.span_of(expr));
        let kind = match self.expressions()[expr] {
            _ if ty.is_error() => return Typed::error(span),
            E::Literal(literal) => return self.checker.literal(ty, span, constant_of(literal)),
            E::ZeroValue(_) => return self.zero(ty, span),
            E::Constant(handle) => return self.global(&module.constants[handle].name, span),
            E::Override(handle) => return self.global(&module.overrides[handle].name, span),
            E::GlobalVariable(handle) => return self.global(&module.global_variables[handle].name, span),
            E::LocalVariable(handle) => return self.checker.variable(self.variables[handle.index()], span),
            E::FunctionArgument(index) => {
                return self.checker.again(&Typed { span, ..self.arguments[index as usize].clone() });
            }
            E::Compose { ref components, .. } => return self.compose(components, ty, span),
            E::Splat { value, .. } => return self.compose(&[value], ty, span),
            E::AccessIndex { base, index } => return self.part(base, index, ty, span),
            E::Access { base, index } => {
                let (whole, index) = (self.operand(base), self.value(index));
                return Typed {
                    access: Access::Part,
                    ..self.checker.node(Kind::Index(whole.node, index.node), ty, span)
                };
            }
            E::Swizzle { size, vector, pattern } => {
                let letters: String =
                    pattern[..size as usize].iter().map(|lane| ['x', 'y', 'z', 'w'][*lane as usize]).collect();
                Swizzle::parse(&letters, 4).map_or(Kind::Error, |lanes| Kind::Lanes(self.operand(vector).node, lanes))
            }
            E::Load { pointer } => match self.operand(pointer) {
                atomic @ Typed { ty: Ty::Atomic(_), .. } => {
                    return self.builtin(Op::Atomic(AtomicOp::Load), &[atomic], ty, span);
                }
                place if ty.is_object() => Kind::ValueCopy(place.node),
                place => Kind::Read(place.node),
            },
            E::Unary { op, expr } => {
                let op = match op {
                    UnaryOperator::Negate => UnaryOp::Negate,
                    UnaryOperator::LogicalNot => UnaryOp::Not,
                    UnaryOperator::BitwiseNot => UnaryOp::BitNot,
                };
                Kind::Unary(op, self.value(expr).node)
            }
            E::Binary { op: BinaryOperator::Modulo, left, right } if ty.scalar().is_some_and(Scalar::is_float) => {
                return self.call_builtin(Op::Expand(Expansion::Fmod), [left, right], ty, span);
            }
            E::Binary { op, left, right } => {
                Kind::Binary(operator(op, ty), self.value(left).node, self.value(right).node)
            }
            E::As { expr, .. } if matches!(ty, Ty::Matrix(..)) => return self.compose(&[expr], ty, span),
            E::As { expr, .. } => Kind::Cast(self.value(expr).node),
            E::Bitcast { expr, .. } if self.type_of(expr) == ty => return self.value(expr),
            _ => return self.builtin_expression(expr, ty, span),
        };
        self.checker.node(kind, ty, span)
    }

    fn global(&mut self, name: &Option<String>, span: Span) -> Typed<'a> {
        let symbol = self.checker.wgsl_symbol(name.as_deref(), span);
        self.checker.symbol(symbol, name.as_deref().unwrap_or_default(), span, Usage::Read)
    }

    fn part(&mut self, base: Expr, index: u32, ty: Ty<'a>, span: Span) -> Typed<'a> {
        let whole = self.operand(base);
        // naga's `frexp` of an `f16` has a narrower exponent than ours.
        let own = self.checker.out.types.part(whole.ty, index as usize);
        let part = Typed { access: Access::Part, ..self.checker.node(Kind::Part(whole.node, index), own, span) };
        if own == ty || own.is_error() {
            return part;
        }
        let part = self.checker.read(part);
        self.checker.node(Kind::Cast(part.node), ty, span)
    }

    fn compose(&mut self, components: &[Expr], ty: Ty<'a>, span: Span) -> Typed<'a> {
        if components.len() > limits::LIST_ELEMENTS {
            return self.checker.refuse(errors::list_is_too_long(span));
        }
        let parts: Vec<_> = components.iter().map(|component| self.copy(*component)).collect();
        let checker = &mut *self.checker;
        if let Ty::Struct(_) = ty {
            let field =
                |(part, index): (&Typed<'a>, _)| checker.node(Kind::Field(index, part.node), part.ty, span).node;
            let fields: Vec<_> = parts.iter().zip(0..).map(field).collect();
            let fields = checker.node_list(fields);
            return checker.node(Kind::Object(fields), ty, span);
        }
        let constants: Option<Vec<_>> = parts.iter().map(|part| part.constant.clone()).collect();
        let constant = constants.and_then(|constants| match ty {
            Ty::Vector(count, _) => {
                let lanes = constants
                    .iter()
                    .flat_map(|part| if let Const::List(lanes) = part { lanes } else { std::slice::from_ref(part) });
                Some(Const::List(lanes.cycle().take(count.into()).cloned().collect()))
            }
            Ty::Matrix(..) if constants.len() > 1 => Some(Const::List(constants.into())),
            _ => None,
        });
        let parts = checker.node_list(parts.iter().map(|part| part.node));
        checker.known_node(Kind::Compose(parts), ty, span, constant)
    }
}

fn constant_of(literal: Literal) -> Const {
    match literal {
        Literal::Bool(truth) => truth.into(),
        Literal::F16(number) => Const::Number(number.into()),
        Literal::F32(number) => Const::Number(number.into()),
        Literal::F64(number) | Literal::AbstractFloat(number) => Const::Number(number),
        Literal::U16(number) => Const::integer(number.into()),
        Literal::I16(number) => Const::integer(number.into()),
        Literal::U32(number) => Const::integer(number.into()),
        Literal::I32(number) => Const::integer(number.into()),
        Literal::U64(number) => Const::integer(number.into()),
        Literal::I64(number) | Literal::AbstractInt(number) => Const::integer(number.into()),
    }
}

/// Our form of `op`, where that gives a `result`.
fn operator(op: BinaryOperator, result: Ty) -> BinaryOp {
    use BinaryOperator as Naga;
    match op {
        Naga::Add => BinaryOp::Add,
        Naga::Subtract => BinaryOp::Sub,
        Naga::Multiply => BinaryOp::Mul,
        Naga::Divide => BinaryOp::Div,
        Naga::Modulo => BinaryOp::Mod,
        Naga::Equal => BinaryOp::Equal,
        Naga::NotEqual => BinaryOp::NotEqual,
        Naga::Less => BinaryOp::Lt,
        Naga::LessEqual => BinaryOp::LtEq,
        Naga::Greater => BinaryOp::Gt,
        Naga::GreaterEqual => BinaryOp::GtEq,
        Naga::And | Naga::LogicalAnd if result == BOOL => BinaryOp::LogicalAnd,
        Naga::InclusiveOr | Naga::LogicalOr if result == BOOL => BinaryOp::LogicalOr,
        Naga::And | Naga::LogicalAnd => BinaryOp::BitAnd,
        Naga::InclusiveOr | Naga::LogicalOr => BinaryOp::BitOr,
        Naga::ExclusiveOr => BinaryOp::BitXor,
        Naga::ShiftLeft => BinaryOp::LShift,
        Naga::ShiftRight => BinaryOp::RShift,
    }
}
