//! Conversions, and the constructors of vectors, matrices and arrays.

use crate::Few;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::check::types::annotation::TypeList;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::CallSyntax;
use crate::frontend::tree::Kind;
use crate::frontend::types::{F64, Length, Scalar, Ty};
use crate::limits;
use crate::source::Span;

impl<'a> Checker<'a, '_> {
    /// A call of `name`, which spells the scalar, vector or matrix type `ty`.
    pub fn construct(&mut self, name: &str, ty: Ty<'a>, call: CallSyntax<'a>) -> Typed<'a> {
        let span = call.span;
        let ty = self.numeric_type(name, ty, call.type_arguments.map_or(&[], |list| &list.params), span);
        let mut parts = Few::new();
        for argument in call.arguments {
            let hint = Hint::Type(ty);
            match argument.spread {
                Some(_) => parts.extend(self.spread(&argument.expr, Hint::None)),
                None => parts.push(self.value(
                    &argument.expr,
                    if call.arguments.len() == 1 && ty.scalar().is_none_or(|scalar| scalar.bits() < 64) {
                        Hint::None
                    } else {
                        hint
                    },
                )),
            }
        }
        if !parts.iter().all(|part| ty.scalar().is_none_or(|scalar| self.can_cast(part, scalar))) {
            return Typed::error(span);
        }
        match (ty, &parts[..]) {
            (F64, [only]) => parts[0] = self.adapt(only.clone(), Scalar::F64),
            (Ty::Scalar(scalar), [only @ Typed { ty: Ty::Plain(_), .. }]) => {
                return self.cast_of_plain(name, only.clone(), scalar, span);
            }
            (Ty::Scalar(_), _) => {}
            (Ty::Vector(lanes, scalar), _)
                if scalar != Scalar::Bool
                    && !matches!(&parts[..], [only] if only.ty.lanes().is_some_and(|(own, _)| own == lanes)) =>
            {
                parts = parts.into_iter().map(|part| self.as_lanes(name, part, scalar)).collect();
            }
            _ => parts = parts.into_iter().map(|part| self.adapt(part, ty.scalar().unwrap_or(Scalar::Bool))).collect(),
        }
        if ty.is_error() || parts.iter().any(|part| part.ty.is_error()) {
            return Typed::error(span);
        }
        let mut kind = Kind::Compose(self.node_list(parts.iter().map(|part| part.node)));
        let constant = match &parts[..] {
            [] if !matches!(ty, Ty::Scalar(_)) => Some(Ok(Const::zero(ty))),
            [only] if only.ty.scalar().is_some_and(|scalar| ty.with_scalar(scalar) == only.ty) => {
                if !matches!(ty, Ty::Matrix(..)) {
                    kind = Kind::Cast(only.node);
                }
                match only.constant.as_ref().map(|value| value.convert(only.ty, ty)) {
                    Some(Err(_)) => {
                        return self.refuse(errors::constant_does_not_convert(span, name));
                    }
                    converted => converted,
                }
            }
            _ if !self.check_parts(name, ty, &parts, span) => return Typed::error(span),
            _ => {
                let is_known = parts.iter().all(|part| part.constant.is_some());
                is_known.then(|| Const::composed(ty, parts[0].ty, parts.iter().flat_map(|part| &part.constant)))
            }
        };
        self.folded_node(kind, ty, span, constant)
    }

    /// A vector's constructor is a cast of each number that it is given.
    fn as_lanes(&mut self, name: &str, part: Typed<'a>, scalar: Scalar) -> Typed<'a> {
        let part = if part.ty.is_plain() && scalar.is_long_or_short() {
            self.cast_of_plain(name, part.clone(), scalar, part.span)
        } else {
            self.adapt(part, scalar)
        };
        let Some((lanes, _)) = part.ty.lanes().filter(|(_, own)| ![scalar, Scalar::Bool].contains(own)) else {
            return part;
        };
        let ty = Ty::lanes_of(lanes, scalar);
        match part.constant.as_ref().map(|value| value.convert(part.ty, ty)).transpose() {
            Ok(value) => self.known_node(Kind::Cast(part.node), ty, part.span, value),
            Err(_) => self.refuse(errors::constant_does_not_convert(part.span, name)),
        }
    }

    fn check_parts(&mut self, name: &str, ty: Ty<'a>, parts: &[Typed<'a>], span: Span) -> bool {
        let Some(scalar) = ty.scalar() else { return false };
        let (each, wanted) = match (ty, parts) {
            (Ty::Scalar(_), [only]) => {
                self.report(errors::conversion_needs_scalar(only.span, name, &self.show(only.ty)));
                return false;
            }
            (Ty::Matrix(columns, rows, _), [Typed { ty: Ty::Matrix(wider, taller, from), .. }]) => {
                let fits = columns <= *wider && rows <= *taller && scalar == *from;
                if !fits {
                    self.report(errors::matrix_is_not_a_block(span, name));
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
            self.report(errors::wrong_number_count(span, name, ty, wanted.into(), found));
        }
        found == usize::from(wanted)
    }

    /// The array type that the type arguments of `array` or `fill` give, or else the position.
    fn written_array(&mut self, arguments: TypeList<'a>, hint: Hint<'a>, span: Span) -> Option<Ty<'a>> {
        match arguments {
            [] => hint.ty().filter(|ty| matches!(ty, Ty::Array(..) | Ty::Error)),
            _ => self.built_in_type("array", arguments, span),
        }
    }

    pub fn construct_array(&mut self, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let wanted = self.written_array(call.type_arguments.map_or(&[], |list| &list.params), hint, call.span);
        match wanted {
            Some(ty @ Ty::Array(_, Length::Fixed(_))) if call.arguments.is_empty() => {
                let ty = self.require_value(ty, call.span);
                let constant = (!self.out.types.measure(ty).holds.optional).then_some(Const::Zero);
                let none = self.node_list([]);
                self.known_node(Kind::Compose(none), ty, call.span, constant)
            }
            _ => {
                let parts = self.elements(Vec::new(), &call.arguments.iter().collect::<Vec<_>>(), wanted);
                self.list_of(parts, wanted, false, call.span)
            }
        }
    }

    pub fn fill(&mut self, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let span = call.span;
        let ty = match self.written_array(call.type_arguments.map_or(&[], |list| &list.params), hint, span) {
            Some(ty @ (Ty::Array(_, Length::Fixed(_)) | Ty::Error)) => self.require_value(ty, span),
            _ => {
                return self.refuse(errors::fill_needs_type(span));
            }
        };
        let Some(argument) = self.only_argument("fill", call) else { return Typed::error(span) };
        let value = self.expect(argument, self.out.types.part(ty, 0));
        self.filled(ty, value, span)
    }

    /// The array `ty` with `value` in every element.
    pub fn filled(&mut self, ty: Ty<'a>, value: Typed<'a>, span: Span) -> Typed<'a> {
        let constant = value.constant.and_then(|value| match self.out.types.list_length(ty)? {
            // One object many times is not the same as many equal objects.
            _ if self.out.types.part(ty, 0).is_object() => None,
            _ if value == Const::zero(self.out.types.part(ty, 0)) => Some(Const::Zero),
            count => (count <= limits::LIST_ELEMENTS
                && (count <= 16 || self.frame.is_initializer)
                && self.spend(count, Cost::Item))
            .then(|| value.repeat(count)),
        });
        self.known_node(Kind::Fill(value.node), if value.ty.is_error() { value.ty } else { ty }, span, constant)
    }

    /// `clone(x)`, which `keeps_classes`, or `structuredClone(x)`.
    pub fn deep_copy(&mut self, name: &str, keeps_classes: bool, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let Some(argument) = self.only_argument(name, call).filter(|_| self.no_type_arguments(call)) else {
            return Typed::error(call.span);
        };
        let source = self.value(argument, hint);
        if !keeps_classes && self.out.types.measure(source.ty).holds.instance {
            return self.refuse(errors::clone_loses_methods(call.span, &self.show(source.ty)));
        }
        // A number is its own copy, and one that is plain stays so.
        if source.ty.present().is_plain() {
            return Typed { access: Access::Nothing, ..source };
        }
        self.copy_of(source, true, call.span)
    }
}
