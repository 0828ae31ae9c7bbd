//! Where plain numbers meet the other kinds: converting them, and keeping them in lists and variables.

use super::literal::Hint;
use crate::frontend::builtins::{Builtin, Expansion, Op};
use crate::frontend::check::Checker;
use crate::frontend::check::inference::adopting;
use crate::frontend::check::typed::{Typed, Typing};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::numbers;
use crate::frontend::tree::Kind;
use crate::frontend::types::{BinaryOp, ENUM, F32, Field, I32, PLAIN, Plain, Scalar, Site, Struct, Ty, U32};
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    /// The plain number `typed`, given to something that is declared a `scalar`.
    pub fn plain_to(&mut self, typed: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        let typed = if scalar.is_integer() { self.truncated(typed) } else { typed };
        self.exactly_to(typed, scalar)
    }

    /// The same, where a quotient does not truncate.
    pub fn exactly_to(&mut self, typed: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        let keeps_bits = Ty::Scalar(scalar).is_integer() && typed.ty == Ty::Plain(Plain::Bits);
        match typed.number() {
            Some(value) if scalar.is_integer() && value.fract() != 0. => {
                self.refuse(errors::fraction_as_integer(typed.span, self.quote(typed.span)))
            }
            Some(value) if !scalar.holds(value) && !keeps_bits => {
                self.refuse(errors::number_out_of_range(typed.span, scalar))
            }
            _ => self.wrapped_to(typed, scalar),
        }
    }

    /// The same, where an integer takes the low bits of any constant.
    pub fn wrapped_to(&mut self, typed: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        let ty = Ty::Scalar(scalar);
        if scalar.is_long_or_short() {
            return match typed.number() {
                Some(value) => self.known_node(
                    Kind::Convert(typed.node),
                    ty,
                    typed.span,
                    Some(Const::integer(scalar.wrap(value as i128))),
                ),
                None => {
                    self.refuse(errors::plain_beside_long_or_short(typed.span, scalar.name(), self.quote(typed.span)))
                }
            };
        }
        let value = typed.number().map(|value| if scalar.is_float() { value } else { scalar.fit(value) });
        if matches!(self.kind(typed.node), Kind::Literal) && value == typed.number() {
            // Most literals end here, so they need no second node.
            self.frame.instance.body[typed.node].ty = self.out.types.intern(ty);
            return Typed { ty, typing: Typing::Declared, ..typed };
        }
        self.known_node(Kind::Convert(typed.node), ty, typed.span, value.map(Const::Number))
    }

    /// The bits that a bit operator takes from a plain number or a float, as a `scalar`.
    pub fn bits_of(&mut self, typed: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        let (typed, span) = (self.as_plain(typed.clone()), typed.span);
        let zero = self.literal(PLAIN, span, Const::Number(0.));
        let bits = self.plain_binary(self.operation(ast::BinaryOp::BitOr, span), typed, zero);
        self.wrapped_to(bits, scalar)
    }

    /// `typed` as the other integer `scalar`, if JavaScript gives it as mere bits: by `>>>` or `Math.imul`.
    pub fn as_bits(&mut self, typed: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        if !self.is_mere_bits(&typed, scalar) {
            return typed;
        }
        let value = typed.number().map(|value| Const::Number(scalar.fit(value)));
        Typed { typing: typed.typing, ..self.known_node(Kind::Cast(typed.node), Ty::Scalar(scalar), typed.span, value) }
    }

    /// A bit pattern or an enum member that is compared with a `u32`, as its bits. Anything else stays.
    pub fn as_flags(&mut self, typed: Typed<'a>, peer: Ty<'a>) -> Typed<'a> {
        let is_pattern = matches!(typed.ty, Ty::Plain(Plain::Bits) | ENUM);
        if peer == U32 && is_pattern { self.wrapped_to(typed, Scalar::U32) } else { typed }
    }

    pub fn is_mere_bits(&self, typed: &Typed<'a>, wanted: Scalar) -> bool {
        match (typed.ty, wanted, self.kind(typed.node)) {
            (U32, Scalar::I32, Kind::Binary(op, ..)) => op == BinaryOp::ZeroFillRShift,
            (I32, Scalar::U32, Kind::Builtin(builtin, _)) => builtin.op == Op::Expand(Expansion::Imul),
            _ => false,
        }
    }

    /// The value of any scalar, as a plain number.
    pub fn as_plain(&mut self, typed: Typed<'a>) -> Typed<'a> {
        let (Ty::Scalar(scalar) | Ty::Plain(Plain::Adopted(scalar))) = typed.ty else { return typed };
        let (typed, scalar) = match scalar {
            Scalar::I64 | Scalar::U64 => return self.refuse(errors::long_as_number(typed.span, scalar.name())),
            Scalar::F64 => return self.refuse(errors::double_as_number(typed.span, self.quote(typed.span))),
            Scalar::I16 | Scalar::U16 => {
                (self.known_node(Kind::Cast(typed.node), I32, typed.span, typed.constant), Scalar::I32)
            }
            _ => (typed, scalar),
        };
        let plain = if scalar.is_float() { Plain::Rounded } else { Plain::Integer };
        let value = typed.number().map(|value| Const::plain(scalar.fit(value)));
        self.known_node(Kind::Convert(typed.node), Ty::Plain(plain), typed.span, value)
    }

    /// `typed` as the lane type of its peer, if it is a number that has no firm type of its own.
    pub fn adapt(&mut self, typed: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        match (typed.ty, scalar) {
            (_, Scalar::Bool) => typed,
            (Ty::Plain(_) | F32, Scalar::F64) if self.is_untyped(typed.node) => self.as_double(typed),
            (Ty::Plain(_), _) => self.plain_to(typed, scalar),
            (F32, Scalar::F16) if typed.typing == Typing::Literal => match typed.number() {
                Some(value) if !scalar.holds(value) => self.refuse(errors::number_out_of_range(typed.span, scalar)),
                _ => self.known_node(Kind::Cast(typed.node), Ty::Scalar(scalar), typed.span, typed.constant),
            },
            _ => typed,
        }
    }

    /// The operands of `typed`, if it is written as a quotient.
    pub fn quotient(&self, typed: &Typed<'a>) -> Option<[Typed<'a>; 2]> {
        let node = match self.kind(typed.node) {
            // The truncation of `u / n` is the checker's own, and has its operand's span.
            Kind::Builtin(_, list)
                if let [only] = self.tree()[list]
                    && self.tree()[only].span == self.tree()[typed.node].span =>
            {
                only
            }
            _ => typed.node,
        };
        let Kind::Binary(BinaryOp::Div, dividend, divisor) = self.kind(node) else { return None };
        Some([dividend, divisor].map(|node| self.typed_node(node)))
    }

    /// A plain quotient truncates where an integer type is in sight.
    pub fn truncated(&mut self, typed: Typed<'a>) -> Typed<'a> {
        if typed.ty.is_plain() && matches!(self.kind(typed.node), Kind::Binary(BinaryOp::Div, ..)) {
            self.plain_call("trunc", &[typed])
        } else {
            typed
        }
    }

    /// A call of the builtin `name` that gives a plain number from plain numbers.
    pub fn plain_call(&mut self, name: &str, arguments: &[Typed<'a>]) -> Typed<'a> {
        let builtin = &Builtin::named(name).expect("a name in the table")[0];
        self.plain_builtin(builtin, arguments, arguments[0].span)
    }

    /// Whether a plain number is sure to fit a `u32`, by what it is written as.
    pub fn is_unsigned(&self, typed: &Typed<'a>) -> bool {
        match self.kind(typed.node) {
            _ if let Some(value) = typed.number() => Scalar::U32.holds(value),
            // A GPU binds no empty buffer, but the arrays of a kernel have lengths of their own.
            Kind::Binary(BinaryOp::Sub, length, one) if let Kind::Length(array) = self.kind(length) => {
                self.tree().number(one) == Some(1.) && (self.kernel.is_none() || self.tree().is_in_global(array))
            }
            kind => matches!(kind, Kind::Length(_)),
        }
    }

    /// The type of a variable or a result that starts as `typed`.
    pub fn own_type(&self, typed: &Typed<'a>) -> Ty<'a> {
        let is_unsigned = matches!(self.kind(typed.node), Kind::Binary(BinaryOp::ZeroFillRShift, ..))
            || typed.number().is_some_and(|value| value > i32::MAX.into());
        let payload = match typed.ty.present() {
            Ty::Scalar(scalar) if typed.typing == Typing::Adopted => adopting(scalar),
            Ty::Plain(Plain::Bits) if self.frame.fixes_numbers && is_unsigned => Ty::Plain(Plain::Held(Scalar::U32)),
            Ty::Plain(plain) if self.frame.fixes_numbers => fixed(plain, typed.ty.present()),
            Ty::Plain(plain) => Ty::Plain(plain.copied()),
            _ => return typed.ty,
        };
        self.out.types.optional(payload, typed.ty.absence())
    }

    /// The type of the element, field or type argument at `site`, which starts as `typed`.
    pub fn kept_type(&mut self, typed: &Typed<'a>, site: Site) -> Ty<'a> {
        let ty = self.own_type(typed);
        if self.frame.fixes_numbers || !ty.present().is_plain() || ty.present().held() != ty.present() {
            return ty;
        }
        let payload = self.decided(site).unwrap_or(Ty::Plain(Plain::Shared(site)));
        self.out.types.optional(payload, ty.absence())
    }

    /// Checks the initializer of a field, a module variable or a parameter that has no annotation.
    /// Others see its type, so that cannot be left to the uses.
    pub fn fixed_value(&mut self, expr: &'a Expr) -> Typed<'a> {
        let outer = std::mem::replace(&mut self.frame.fixes_numbers, true);
        let typed = self.value(expr, Hint::None);
        let ty = self.own_type(&typed);
        self.frame.fixes_numbers = outer;
        let ty = self.with_declared_structs(ty, typed.span);
        let ty = self.as_written(ty);
        if ty == F32 {
            self.note_rounding(&typed);
        }
        self.coerce(typed, ty)
    }

    /// Notes that an `f32` which no one has asked for takes `typed`, in case that is a large whole literal.
    pub fn note_rounding(&mut self, typed: &Typed<'a>) {
        if typed.ty.is_plain() && typed.number().is_some_and(numbers::loses_digits) {
            self.out.plain.rounded_literals.push(typed.span);
        }
    }

    /// `ty` as an annotation would give it: with `f32` for the plain numbers that nothing holds yet.
    pub fn as_written(&mut self, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Plain(_) if ty.held() == ty => F32,
            Ty::Array(element, length) => {
                let element = self.as_written(*element);
                self.out.types.array(element, length)
            }
            Ty::Optional(inner, absence) => {
                let inner = self.as_written(*inner);
                self.out.types.optional(inner, absence)
            }
            Ty::Struct(id) if self.out.types.structs[id].is_anonymous => {
                let Struct { span, kind, ref fields, .. } = self.out.types.structs[id];
                let fields = fields.clone();
                let float = |field: Field<'a>| Field { ty: self.as_written(field.ty), ..field };
                let fields = fields.into_iter().map(float).collect();
                self.anonymous_struct(span, kind, fields, None)
            }
            _ => ty,
        }
    }
}

/// The type that a plain number has in a layout or a signature.
fn fixed(plain: Plain, ty: Ty) -> Ty {
    match plain {
        Plain::Literal | Plain::Rounded | Plain::Shared(_) => F32,
        Plain::Integer | Plain::Bits => ENUM,
        Plain::Held(_) | Plain::Adopted(_) => ty,
    }
}
