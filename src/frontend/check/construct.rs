//! Conversions, and the constructors of vectors, matrices and arrays.

use super::annotation::Arguments;
use super::expr::Typed;
use super::literal::Hint;
use super::{Checker, Meaning};
use crate::Few;
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::constant::Const;
use crate::frontend::syntax::CallSyntax;
use crate::frontend::types::{Length, Scalar, Ty};
use crate::limits;
use crate::source::Span;

impl<'a> Checker<'a, '_> {
    /// A call of `name`, which spells the scalar, vector or matrix type `ty`.
    pub(super) fn construct(&mut self, name: &str, ty: Ty<'a>, call: CallSyntax<'a>) -> Typed<'a> {
        let span = call.span;
        let ty = self.numeric_type(name, ty, call.type_arguments.map_or(&[], |list| &list.params), span);
        let mut parts = Few::new();
        for argument in call.arguments {
            // A conversion decides nothing about its operand.
            let hint = if matches!(ty, Ty::Scalar(_)) { Hint::None } else { Hint::Type(ty) };
            match argument.spread {
                Some(_) => parts.extend(self.spread(&argument.expr, Hint::None)),
                None if call.arguments.len() == 1 && self.rank(&argument.expr) == super::literal::Rank::Typed => {
                    parts.push(self.value(&argument.expr, Hint::None))
                }
                None => parts.push(self.value(&argument.expr, hint)),
            }
        }
        if ty.is_error() || parts.iter().any(|part| part.ty.is_error()) {
            return Typed::error(span);
        }
        let constant = match &parts[..] {
            [] if !matches!(ty, Ty::Scalar(_)) => Some(Ok(Const::zero(ty))),
            [only] if only.ty.scalar().is_some_and(|scalar| ty.with_scalar(scalar) == only.ty) => {
                match only.constant.as_ref().map(|value| value.convert(only.ty, ty)) {
                    Some(Err(_)) => {
                        return self.fail(
                            Code::BadConstant,
                            span,
                            format!("`{name}` cannot hold this constant"),
                            "a float converts only if its whole part is in range",
                        );
                    }
                    converted => converted,
                }
            }
            _ if !self.check_parts(name, ty, &parts, span) => return Typed::error(span),
            _ => {
                let numbers = || parts.iter().flat_map(|part| &part.constant).flat_map(Const::numbers).collect();
                let is_known = parts.iter().all(|part| part.constant.is_some());
                is_known.then(|| Const::from_numbers(ty, &arrange(ty, parts[0].ty, numbers())))
            }
        };
        Typed { meaning: Meaning::Construct, ..self.folded(ty, span, constant) }
    }

    fn check_parts(&mut self, name: &str, ty: Ty<'a>, parts: &[Typed<'a>], span: Span) -> bool {
        let Some(scalar) = ty.scalar() else { return false };
        let (each, wanted) = match (ty, parts) {
            (Ty::Scalar(_), [only]) => {
                let message = format!("`{name}` converts a scalar, not `{}`", self.show(only.ty));
                self.error(Code::Mismatch, only.span, message)
                    .help("convert a vector with its own constructor, such as `vec3i(v)`");
                return false;
            }
            (Ty::Matrix(columns, rows, _), [Typed { ty: Ty::Matrix(wider, taller, from), .. }]) => {
                let fits = columns <= *wider && rows <= *taller && scalar == *from;
                if !fits {
                    self.error(Code::Mismatch, span, format!("`{name}` takes a block of a larger matrix only"))
                        .help("build it from columns");
                }
                return fits;
            }
            (Ty::Matrix(columns, rows, _), [Typed { ty: Ty::Vector(..), .. }, ..]) => {
                (Some(Ty::Vector(rows, scalar)), columns * rows)
            }
            (Ty::Matrix(columns, rows, _), _) => (Some(Ty::Scalar(scalar)), columns * rows),
            (Ty::Vector(..), [Typed { ty: Ty::Scalar(_), .. }]) => (None, 1),
            _ => (None, ty.lanes().map_or(1, |(lanes, _)| lanes)),
        };
        let mut found = 0;
        for part in parts {
            let lanes = part.ty.lanes().map_or(1, |(lanes, _)| lanes);
            found += usize::from(lanes);
            if !self.check_conversion(part, each.unwrap_or(Ty::lanes_of(lanes, scalar))) {
                return false;
            }
        }
        if found != usize::from(wanted) {
            let message =
                format!("`{name}` takes {}, but these make {found}", super::call::counted(wanted.into(), "number"));
            self.error(Code::WrongCount, span, message).help(match ty {
                Ty::Matrix(..) => "give every column or every number, also for a diagonal matrix",
                _ => "add the missing lanes, or pick some with a swizzle such as `.xyz`",
            });
        }
        found == usize::from(wanted)
    }

    /// The array type that the type arguments of `array` or `fill` give, or else the position.
    fn written_array(&mut self, arguments: Arguments<'a>, hint: Hint<'a>, span: Span) -> Option<Ty<'a>> {
        match arguments {
            [] => hint.ty().filter(|ty| matches!(ty, Ty::Array(..) | Ty::Error)),
            _ => self.built_in_type("array", arguments, span),
        }
    }

    pub(super) fn construct_array(&mut self, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let wanted = self.written_array(call.type_arguments.map_or(&[], |list| &list.params), hint, call.span);
        match wanted {
            Some(ty @ Ty::Array(_, Length::Fixed(_))) if call.arguments.is_empty() => {
                let ty = self.require_value(ty, call.span);
                let constant = (!self.out.types.measure(ty).holds.optional).then_some(Const::Zero);
                let place = Some(self.new_temporary(call.span));
                Typed { meaning: Meaning::Construct, place, ..Typed::constant(ty, call.span, constant) }
            }
            _ => self.elements(&call.arguments.iter().collect::<Vec<_>>(), wanted, false, call.span),
        }
    }

    pub(super) fn fill(&mut self, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let span = call.span;
        let ty = match self.written_array(call.type_arguments.map_or(&[], |list| &list.params), hint, span) {
            Some(ty @ (Ty::Array(_, Length::Fixed(_)) | Ty::Error)) => self.require_value(ty, span),
            _ => {
                return self.fail(
                    Code::TypeArguments,
                    span,
                    "`fill` needs its element type and length",
                    "write `fill<f32, 8>(0.)`",
                );
            }
        };
        let Some(argument) = self.only_argument("fill", call) else { return Typed::error(span) };
        let value = self.expect(argument, self.out.types.part(ty, 0));
        self.trace_read(&value);
        let constant = value.constant.and_then(|value| match self.out.types.list_length(ty)? {
            _ if value == Const::zero(self.out.types.part(ty, 0)) => Some(Const::Zero),
            count => (count <= limits::LIST_ELEMENTS
                && (count <= 16 || self.frame.is_initializer)
                && self.spend(count, Cost::Item))
            .then(|| value.repeat(count)),
        });
        let place = Some(self.new_temporary(span));
        Typed {
            meaning: Meaning::Fill,
            place,
            ..Typed::constant(if value.ty.is_error() { value.ty } else { ty }, span, constant)
        }
    }

    pub(super) fn structured_clone(&mut self, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let Some(argument) = self.only_argument("structuredClone", call).filter(|_| self.no_type_arguments(call))
        else {
            return Typed::error(call.span);
        };
        let source = self.value(argument, hint);
        if self.out.types.measure(source.ty).holds.instance {
            let message = format!("JavaScript's clone of `{}` would have no methods", self.show(source.ty));
            return self.fail(
                Code::BadMember,
                call.span,
                message,
                "copy its fields with `{ ...object }`, or give the class a method that returns a `new` one",
            );
        }
        self.copy_of(&source, true, call.span)
    }
}

/// The scalars of a constant `ty`, from those of its arguments, the first of which is a `first`.
fn arrange(ty: Ty, first: Ty, numbers: Few<f64>) -> Few<f64> {
    match (ty, first) {
        (Ty::Vector(lanes, _), Ty::Scalar(_)) if numbers.len() == 1 => Few::from_elem(numbers[0], lanes.into()),
        (Ty::Matrix(columns, rows, _), Ty::Matrix(_, taller, Scalar::F32 | Scalar::F16)) => numbers
            .chunks(taller.into())
            .take(columns.into())
            .flat_map(|column| &column[..rows.into()])
            .copied()
            .collect(),
        _ => numbers,
    }
}
