//! The builtins that give a plain number where they are given plain numbers.

use crate::Few;
use crate::frontend::builtins::{Builtin, Expansion, Op, Slot};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::{Const, fold_builtin};
use crate::frontend::errors;
use crate::frontend::syntax::CallSyntax;
use crate::frontend::tree::Kind;
use crate::frontend::types::{BOOL, F32, I32, PLAIN, Plain, Scalar, Ty};
use crate::source::Span;
use naga::MathFunction;
use swc_ecma_ast as ast;

fn rounds(op: Op) -> bool {
    use MathFunction::{Ceil, Floor, Round, Trunc};
    matches!(op, Op::Math(Floor | Ceil | Trunc | Round) | Op::Expand(Expansion::Round))
}

/// Whether it gives one of its arguments by comparing them.
fn picks(op: Op) -> bool {
    use MathFunction::{Clamp, Max, Min};
    matches!(op, Op::Math(Min | Max | Clamp) | Op::Expand(Expansion::Min | Expansion::Max))
}

impl<'a> Checker<'a, '_> {
    /// The call, if JavaScript's meaning of a plain number decides it.
    pub fn plain_form(&mut self, builtin: &'static Builtin, arguments: &[Typed<'a>], span: Span) -> Option<Typed<'a>> {
        let (op, first) = (builtin.op, arguments.first()?);
        let is_all_plain = arguments.iter().all(|argument| argument.ty.is_plain());
        let has_no_integer = arguments.iter().all(|argument| argument.ty.is_number() && !argument.ty.is_integer());
        Some(match op {
            _ if self.has_resolved_numbers => return None,
            _ if rounds(op) && (first.ty == F32 || first.ty.is_plain() || first.ty.is_integer()) => {
                self.rounded(builtin, first.clone(), span)
            }
            Op::Math(MathFunction::Abs | MathFunction::Sign) if is_all_plain => {
                self.plain_builtin(builtin, arguments, span)
            }
            _ if picks(op) && is_all_plain => self.plain_builtin(builtin, arguments, span),
            _ if picks(op) => self.pick_beside_integer(builtin, arguments, span)?,
            Op::Select if arguments[..2].iter().all(|value| value.ty.is_plain()) && arguments[2].ty == BOOL => {
                self.plain_builtin(builtin, arguments, span)
            }
            Op::Expand(Expansion::Pow)
                if arguments.iter().all(|argument| argument.ty.is_plain() || argument.ty.scalar().is_some()) =>
            {
                self.combine(self.operation(ast::BinaryOp::Exp, span), first.clone(), arguments[1].clone())
            }
            // These take their operands as a bit operator does.
            Op::Expand(Expansion::Imul) | Op::Math(MathFunction::CountLeadingZeros) if !builtin.is_free() => {
                let bits = |argument: &Typed<'a>| match argument.ty.is_number() && !argument.ty.is_integer() {
                    true => self.bits_of(argument.clone(), Scalar::I32),
                    false => argument.clone(),
                };
                let arguments = arguments.iter().map(bits).collect();
                let result = self
                    .declared_form(builtin, arguments, Hint::None, None, span)
                    .unwrap_or_else(|| Typed::error(span));
                if has_no_integer && !result.ty.is_error() {
                    self.known_node(Kind::Convert(result.node), Ty::Plain(Plain::Bits), span, result.constant)
                } else {
                    result
                }
            }
            Op::Subgroup(_)
                if builtin.slot(0) == Slot::T && first.ty.is_plain() && first.ty != Ty::Plain(Plain::Rounded) =>
            {
                let result = self.declared_form(builtin, arguments.into(), Hint::Type(I32), None, span);
                result.map_or(Typed::error(span), |result| self.as_plain(result))
            }
            _ => return None,
        })
    }

    /// The node for a builtin that gives a plain number.
    pub fn plain_builtin(&mut self, builtin: &'static Builtin, arguments: &[Typed<'a>], span: Span) -> Typed<'a> {
        if arguments.iter().any(|argument| argument.ty.is_error())
            || self.check_constant_arguments(builtin, arguments).is_none()
        {
            return Typed::error(span);
        }
        let sources =
            arguments.iter().filter_map(|argument| if let Ty::Plain(plain) = argument.ty { Some(plain) } else { None });
        let ty = Ty::Plain(sources.fold(Plain::Literal, Plain::with));
        let constants: Option<Few<_>> =
            arguments.iter().map(|argument| Some((argument.constant.as_ref()?, argument.ty))).collect();
        let (value, kind) = (
            constants.and_then(|constants| fold_builtin(builtin.op, &constants, ty)),
            self.builtin_node(builtin, arguments),
        );
        self.folded_node(kind, ty, span, value)
    }

    /// `Math.floor` or one of its kin. A quotient of whole numbers in it is exact.
    fn rounded(&mut self, builtin: &'static Builtin, value: Typed<'a>, span: Span) -> Typed<'a> {
        let quotient = self.quotient(&value).filter(|_| value.ty != F32);
        match (value.ty, quotient) {
            (Ty::Scalar(scalar), Some(operands)) => {
                let rounds_down = builtin.op == Op::Math(MathFunction::Floor) && scalar == Scalar::U32;
                if rounds_down || builtin.op == Op::Math(MathFunction::Trunc) {
                    return value;
                }
                let operands = operands.map(|operand| self.as_plain(operand));
                let exact = self.rounded_quotient(builtin, operands, span);
                Typed { typing: value.typing, ..self.wrapped_to(exact, scalar) }
            }
            (_, Some(operands)) => self.rounded_quotient(builtin, operands, span),
            (ty, None) if ty.is_integer() => value,
            _ => {
                let value = self.as_plain(value);
                self.plain_builtin(builtin, &[value], span)
            }
        }
    }

    /// Rounding up or to the nearest is spelt as rounding down, so that only that has to be exact.
    fn rounded_quotient(
        &mut self,
        builtin: &'static Builtin,
        [dividend, divisor]: [Typed<'a>; 2],
        span: Span,
    ) -> Typed<'a> {
        let with = |checker: &mut Self, left, op, right| checker.plain_binary(checker.operation(op, span), left, right);
        match builtin.op {
            Op::Math(MathFunction::Ceil) => {
                let dividend = self.negated(dividend, span);
                let quotient = with(self, dividend, ast::BinaryOp::Div, divisor);
                let below = self.plain_call("floor", &[quotient]);
                self.negated(below, span)
            }
            Op::Expand(Expansion::Round) => {
                let [first_two, second_two] = [(); 2].map(|()| self.literal(PLAIN, span, Const::Number(2.)));
                let (divisor, again) = self.pin(&divisor);
                let twice = with(self, dividend, ast::BinaryOp::Mul, first_two);
                let (raised, divisor) =
                    (with(self, twice, ast::BinaryOp::Add, divisor), with(self, again, ast::BinaryOp::Mul, second_two));
                let quotient = with(self, raised, ast::BinaryOp::Div, divisor);
                self.plain_call("floor", &[quotient])
            }
            _ => {
                let quotient = with(self, dividend, ast::BinaryOp::Div, divisor);
                self.plain_builtin(builtin, &[quotient], span)
            }
        }
    }

    /// `min`, `max` or `clamp` of declared integers and plain numbers that their type may not hold.
    fn pick_beside_integer(
        &mut self,
        builtin: &'static Builtin,
        arguments: &[Typed<'a>],
        span: Span,
    ) -> Option<Typed<'a>> {
        let ty = arguments.iter().map(|argument| argument.ty).find(|ty| ty.is_integer())?;
        let scalar = ty.scalar()?;
        let fits = |argument: &Typed<'a>| {
            argument.ty == ty
                || argument.number().is_some_and(|value| scalar.holds(value))
                || scalar == Scalar::U32 && self.is_unsigned(argument)
        };
        if arguments.iter().all(fits) || arguments.iter().any(|argument| argument.ty != ty && !argument.ty.is_plain()) {
            return None;
        }
        let keeps_type = scalar == Scalar::I32
            || matches!(builtin.op, Op::Math(MathFunction::Max) | Op::Expand(Expansion::Max))
            || builtin.op == Op::Math(MathFunction::Clamp) && arguments[0].ty == ty;
        let value = |argument: &Typed<'a>| {
            let argument = self.truncated(argument.clone());
            self.as_plain(argument)
        };
        let arguments: Few<_> = arguments.iter().map(value).collect();
        let picked = self.plain_builtin(builtin, &arguments, span);
        Some(if keeps_type && !picked.ty.is_error() { self.exactly_to(picked, scalar) } else { picked })
    }

    /// The type in which `builtin` takes the plain number `argument`, where nothing else says.
    pub fn scalar_for_plain(
        &mut self,
        builtin: &Builtin,
        argument: &Typed<'a>,
        offered: Option<Scalar>,
        target: Option<Ty<'a>>,
    ) -> Option<Scalar> {
        let integer =
            if argument.number().is_some_and(|value| value > i32::MAX.into()) { Scalar::U32 } else { Scalar::I32 };
        Some(match (target.and_then(Ty::scalar), argument.ty) {
            (None, _) if builtin.family.scalars.contains(&Scalar::F32) && builtin.op != Op::Select => offered
                .filter(|scalar| scalar.is_float() || matches!(builtin.op, Op::Subgroup(_)))
                .unwrap_or(Scalar::F32),
            (None, _) if builtin.op == Op::Select => Scalar::F32,
            (None, _) => offered.unwrap_or(integer),
            (Some(Scalar::F32), _) => integer,
            (_, Ty::Plain(Plain::Rounded)) => Scalar::F32,
            (_, PLAIN) if argument.constant.is_some() => Scalar::F32,
            (_, Ty::Plain(Plain::Literal | Plain::Shared(_))) => {
                self.report(errors::bits_of_plain_number(argument.span));
                return None;
            }
            (Some(Scalar::I32), _) => Scalar::U32,
            _ => Scalar::I32,
        })
    }

    /// `f32(x)`, `u32(x)` and the like, for a plain `x`.
    pub fn cast_of_plain(&mut self, name: &str, value: Typed<'a>, scalar: Scalar, span: Span) -> Typed<'a> {
        let ty = Ty::Scalar(scalar);
        let value = match value.ty {
            _ if scalar == Scalar::Bool => return Typed { span, ..self.truth_of(value) },
            // It comes from a float, and saturates as one does.
            Ty::Plain(Plain::Rounded) if value.constant.is_none() && self.quotient(&value).is_none() => {
                self.plain_to(value, Scalar::F32)
            }
            _ if scalar.is_integer() && scalar.bits() == 16 && value.constant.is_none() => {
                self.cast_of_plain(name, value, Scalar::I32, span)
            }
            _ if scalar.is_integer() => self.truncated(value),
            _ => value,
        };
        let wraps =
            scalar.is_integer() && !matches!(value.ty, Ty::Plain(Plain::Literal | Plain::Rounded | Plain::Shared(_)));
        let constant = value.number().map(|number| if scalar.is_integer() { number.trunc() } else { number });
        match constant {
            Some(number) if matches!(scalar, Scalar::I64 | Scalar::U64) && !Scalar::I64.holds(number) => {
                self.refuse(errors::number_out_of_range(span, scalar))
            }
            Some(number) if !scalar.holds(number) && !wraps => {
                self.refuse(errors::constant_does_not_convert(span, name))
            }
            _ => self.known_node(
                Kind::Cast(value.node),
                ty,
                span,
                constant.map(|number| {
                    if scalar.is_long_or_short() {
                        Const::integer(scalar.wrap(number as i128))
                    } else {
                        Const::Number(scalar.fit(number))
                    }
                }),
            ),
        }
    }

    /// `Number(x)`, which is a plain number with the value of a scalar.
    pub fn number_of(&mut self, call: CallSyntax<'a>) -> Typed<'a> {
        let Some(argument) = self.only_argument("Number", call).filter(|_| self.no_type_arguments(call)) else {
            return Typed::error(call.span);
        };
        match self.value(argument, Hint::None) {
            typed @ Typed {
                ty: Ty::Scalar(Scalar::F32 | Scalar::F16 | Scalar::F64) | Ty::Plain(_) | Ty::Error, ..
            } => Typed { access: Access::Nothing, ..typed },
            typed @ Typed { ty: Ty::Scalar(_), .. } => self.as_plain(typed),
            other => self.refuse(errors::conversion_needs_scalar(other.span, "Number", &self.show(other.ty))),
        }
    }
}
