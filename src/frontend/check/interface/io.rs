//! Stage attributes, written as decorators or as types.

use super::values::{BUILTIN_VALUES, BuiltinValue};
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::names;
use crate::frontend::check::Checker;
use crate::frontend::check::items::decorators::IO;
use crate::frontend::check::types::annotation::{TypeList, applied, bare, option_of};
use crate::frontend::errors;
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{F32, Io, Length, Scalar, Ty};
use crate::source::Span;
use naga::{BuiltIn, Interpolation, Sampling};
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, TsType};

/// The strings in a literal type, or in a tuple of them.
fn words_of_type(written: &TsType) -> Option<Vec<Atom>> {
    let word = |written: &TsType| Some(syntax::text(bare(written).as_ts_lit_type()?.lit.as_str()?));
    match bare(written).as_ts_tuple_type() {
        Some(tuple) => tuple.elem_types.iter().map(|element| word(&element.ty)).collect(),
        None => Some(vec![word(written)?]),
    }
}

impl<'a> Checker<'a, '_> {
    fn refuse_io(&mut self, error: Diagnostic) -> Io {
        self.report_lasting(error);
        Io { refused: true, ..Io::default() }
    }

    fn builtin_value(&mut self, name: Option<&Atom>, span: Span) -> Option<&'static BuiltinValue> {
        let name = name.map_or("", |name| name);
        let found = BUILTIN_VALUES.iter().find(|known| known.name == name);
        if found.is_none() {
            let all: Vec<_> = BUILTIN_VALUES.iter().map(|known| known.name).collect();
            let near = self.nearest(name, &all);
            self.report_lasting(errors::unknown_builtin_value(span, &all, near));
        }
        found
    }

    fn interpolation(&mut self, io: Io, words: Option<Vec<Atom>>, span: Span) -> Io {
        let words: Vec<_> = words.iter().flatten().map(|word| word.as_str()).collect();
        let kind = match words.first() {
            Some(&"flat") => Some(Interpolation::Flat),
            Some(&"per_vertex") => Some(Interpolation::PerVertex),
            Some(&"linear") => Some(Interpolation::Linear),
            Some(&"perspective") => Some(Interpolation::Perspective),
            _ => None,
        };
        let sampling = match (kind == Some(Interpolation::Flat), words.get(1..)) {
            (_, Some([])) => Some(None),
            _ if kind == Some(Interpolation::PerVertex) => None,
            (true, Some(["first"])) => Some(Some(Sampling::First)),
            (true, Some(["either"])) => Some(Some(Sampling::Either)),
            (false, Some(["center"])) => Some(Some(Sampling::Center)),
            (false, Some(["centroid"])) => Some(Some(Sampling::Centroid)),
            (false, Some(["sample"])) => Some(Some(Sampling::Sample)),
            _ => None,
        };
        match kind.zip(sampling) {
            None => self.refuse_io(errors::malformed_interpolation(span)),
            interpolation => Io { interpolation, ..io },
        }
    }

    /// The plain type and the attributes of `builtin<...>` or `location<...>`.
    pub fn attribute_type(&mut self, name: &str, arguments: TypeList<'a>, span: Span) -> (Ty<'a>, Io) {
        let refused = (Ty::Error, Io { refused: true, ..Io::default() });
        let has_options = arguments.len() > if name == "builtin" { 1 } else { 2 };
        let options = arguments.last().and_then(|last| bare(last).as_ts_type_lit()).filter(|_| has_options);
        let (ty, mut io) = match (name, &arguments[..arguments.len() - usize::from(options.is_some())]) {
            ("builtin", [which, written @ ..]) if written.len() < 2 => {
                let Some(known) = self.builtin_value(words_of_type(which).unwrap_or_default().first(), which.at())
                else {
                    return refused;
                };
                (
                    written.first().map_or(known.ty, |written| self.annotation(written)),
                    Io { builtin: Some(known.value), ..Io::default() },
                )
            }
            ("location", [number, written]) => match self.number_argument(number) {
                Some(Ok(location)) if location >= 0. && Scalar::I32.holds(location) => {
                    (self.annotation(written), Io { location: Some(location as u32), ..Io::default() })
                }
                _ => {
                    return (self.refuse_type(errors::location_is_no_whole_number(number.at())), refused.1);
                }
            },
            _ => {
                return (self.refuse_type(errors::malformed_attribute_type(span, name)), refused.1);
            }
        };
        for member in options.iter().flat_map(|options| &options.members) {
            let option = option_of(member);
            let literal = option.and_then(|(_, value)| value.as_ts_lit_type()).map(|literal| &literal.lit);
            io = match (option, literal) {
                (Some(("interpolate", value)), _) => self.interpolation(io, words_of_type(value), member.at()),
                (Some(("invariant", _)), Some(ast::TsLit::Bool(invariant))) => Io { invariant: invariant.value, ..io },
                (Some(("per_primitive", _)), Some(ast::TsLit::Bool(truth))) => Io { per_primitive: truth.value, ..io },
                (Some(("blend_src", _)), Some(ast::TsLit::Number(source))) if source.value.fract() == 0. => {
                    Io { blend_source: Some(source.value as u32), ..io }
                }
                _ => self.refuse_io(errors::unknown_attribute_option(member.at())),
            };
        }
        let io = self.check_io(io, ty, span);
        (if io.refused && matches!(ty, Ty::Array(..)) { Ty::Error } else { ty }, io)
    }

    /// The attributes in the annotation `written`, which has resolved to `ty`.
    pub fn written_io(&mut self, written: &'a TsType, ty: Ty<'a>) -> Io {
        match applied(written) {
            _ if ty.is_error() => Io { refused: true, ..Io::default() },
            Some((name @ ("builtin" | "location"), arguments)) if self.type_named(written).is_none() => {
                self.attribute_type(name, arguments, written.at()).1
            }
            Some(("when", arguments)) if self.type_named(written).is_none() => {
                self.chosen_arm(arguments, written.at()).map(|arm| self.written_io(arm, ty)).unwrap_or_default()
            }
            Some((name, _))
                if Ty::numeric(name).is_some() && !names::yields_to_the_author(name) || matches!(ty, Ty::Struct(_)) =>
            {
                Io::default()
            }
            _ => self.through_alias(written, |checker, target| checker.written_io(target, ty)).unwrap_or_default(),
        }
    }

    /// `io`, with what `decorators` add, for the value of type `ty` declared at `span`.
    pub fn decorated_io(&mut self, decorators: &'a [ast::Decorator], mut io: Io, ty: Ty<'a>, span: Span) -> Io {
        let written = self.claim(decorators, IO);
        for &applied in &written {
            let words = applied
                .arguments
                .iter()
                .map(|argument| syntax::string_literal(&argument.expr))
                .collect::<Option<Vec<_>>>();
            let changed = match applied.name {
                "builtin" | "location" if io.builtin.is_some() || io.location.is_some() => {
                    Some(self.refuse_io(errors::value_has_two_bindings(applied.span)))
                }
                "location" => self.whole_argument(applied).map(|location| Io { location: Some(location), ..io }),
                "blend_src" => self.whole_argument(applied).map(|source| Io { blend_source: Some(source), ..io }),
                "interpolate" => Some(self.interpolation(io, words, applied.span)),
                "per_primitive" => {
                    self.takes(applied, 0..=0, "@per_primitive").then_some(Io { per_primitive: true, ..io })
                }
                "invariant" => self.takes(applied, 0..=0, "@invariant").then_some(Io { invariant: true, ..io }),
                _ if !self.takes(applied, 1..=1, "@builtin(\"position\")") => None,
                _ => self
                    .builtin_value(words.unwrap_or_default().first(), applied.arguments[0].at())
                    .map(|known| Io { builtin: Some(known.value), ..io }),
            };
            io = Io { refused: io.refused || changed.is_none_or(|changed| changed.refused), ..changed.unwrap_or(io) };
        }
        if written.is_empty() { io } else { self.check_io(io, ty, span) }
    }

    /// The rules that hold in every stage.
    fn check_io(&mut self, io: Io, ty: Ty<'a>, span: Span) -> Io {
        let (known, ty) = (BUILTIN_VALUES.iter().find(|known| Some(known.value) == io.builtin), ty.held());
        let has_its_type = |known: &BuiltinValue| match known.value {
            BuiltIn::ClipDistances => matches!(ty, Ty::Array(&F32, Length::Fixed(1..=8))),
            BuiltIn::Vertices | BuiltIn::Primitives => matches!(ty, Ty::Array(Ty::Struct(_), Length::Fixed(_))),
            _ => ty == known.ty,
        };
        let is_per_vertex = matches!(io.interpolation, Some((Interpolation::PerVertex, _)));
        let error = match known {
            _ if matches!(ty, Ty::Missing(_)) => return io,
            _ if io.refused || ty.is_error() => return Io { refused: true, ..io },
            Some(known) if !has_its_type(known) => match known.value {
                BuiltIn::ClipDistances => errors::wrong_clip_distances_type(span, &self.show(ty)),
                BuiltIn::Vertices | BuiltIn::Primitives => {
                    errors::mesh_list_has_wrong_type(span, known.name, &self.show(ty))
                }
                _ => errors::wrong_builtin_value_type(span, known.name, &self.show(ty), &self.show(known.ty)),
            },
            _ if io.invariant && !matches!(io.builtin, Some(BuiltIn::Position { .. })) => {
                errors::invariant_without_position(span)
            }
            _ if io.location.is_none()
                && (io.interpolation.is_some() || io.blend_source.is_some() || io.per_primitive) =>
            {
                errors::attribute_needs_location(span)
            }
            _ if is_per_vertex && !matches!(ty, Ty::Array(_, Length::Fixed(3))) => errors::per_vertex_needs_three(span),
            _ if ty.scalar().is_some_and(Scalar::is_integer)
                && io.interpolation.is_some_and(|(kind, _)| kind != Interpolation::Flat) =>
            {
                errors::interpolated_integer(span)
            }
            _ => return io,
        };
        self.refuse_io(error)
    }
}
