//! Calls of builtin functions, checked against their rows in the table.

use super::arguments::Input;
use super::expr::Typed;
use super::literal::{Hint, Rank};
use super::{Checker, GlobalKind, Meaning, Traits};
use crate::Few;
use crate::diagnostic::Code;
use crate::frontend::builtins::{AtomicOp, Builtin, Expansion, Op, Slot, SubgroupOp};
use crate::frontend::constant::{fold_builtin, has_equal_edges};
use crate::frontend::effects::Event;
use crate::frontend::syntax::{At, CallSyntax, TypeArguments};
use crate::frontend::types::{BOOL, F32, I32, Length, Scalar, Ty};
use crate::passes::Restricted;
use crate::source::Span;
use naga::MathFunction;

fn is_generic(slot: Slot) -> bool {
    matches!(slot, Slot::T | Slot::Splat)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn call_builtin(
        &mut self,
        forms: &'static [Builtin],
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let inputs = self.inputs(call.arguments);
        self.builtin(forms, inputs, call.type_arguments, call.span, hint)
    }

    pub(super) fn builtin(
        &mut self,
        forms: &'static [Builtin],
        inputs: Vec<Input<'a>>,
        type_arguments: TypeArguments<'a>,
        span: Span,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let builtin = forms.iter().find(|form| form.parameters.len() == inputs.len()).unwrap_or(&forms[0]);
        let target = match (builtin.op, type_arguments.map(|list| &list.params[..])) {
            (Op::Bitcast, Some([target])) => Some(self.annotation(target)),
            (Op::Bitcast, _) => {
                return self.fail(
                    Code::TypeArguments,
                    span,
                    "`bitcast` needs the type to give",
                    "write `bitcast<u32>(x)`",
                );
            }
            (_, None) => None,
            (_, Some(_)) => {
                return self.fail(
                    Code::TypeArguments,
                    type_arguments.map_or(span, At::at),
                    format!("`{}` takes no type arguments", builtin.name),
                    "remove them",
                );
            }
        };
        if let Some(what) = builtin.op.restriction() {
            self.restrict(what, builtin.name, span);
            self.involves(if what == Restricted::Derivative { Traits::DERIVATIVE } else { Traits::EFFECT });
        }
        let most = if builtin.is_variadic() { crate::limits::PARAMETERS } else { builtin.parameters.len() };
        let typed = match builtin.op {
            Op::Texture(op) => self.texture_call(builtin, op, inputs, span),
            _ if !self.check_count(builtin.name, &inputs, builtin.parameters.len(), most, span) => None,
            _ if builtin.parameters.first() == Some(&Slot::Memory) => self.memory_call(builtin, inputs, span),
            Op::Bitcast => self.value_call(
                builtin,
                inputs,
                span,
                if target.and_then(Ty::scalar) == Some(Scalar::F32) { Hint::Integer } else { Hint::None },
                target,
            ),
            _ => self.value_call(builtin, inputs, span, hint, None),
        };
        if matches!(builtin.op, Op::Barrier(_) | Op::UniformLoad) {
            self.emit(Event::Barrier(span));
        }
        Typed { meaning: Meaning::Builtin(builtin), ..typed.unwrap_or_else(|| Typed::error(span)) }
    }

    /// Evaluates the arguments. Literals in a position of type `T` wait for one that has a type.
    fn builtin_arguments(&mut self, builtin: &Builtin, mut inputs: Vec<Input<'a>>, outer: Hint<'a>) -> Few<Typed<'a>> {
        let scalars = builtin.family.scalars;
        let suits = |hint: Hint| {
            hint.scalar()
                .map_or(hint == Hint::Integer && scalars.contains(&Scalar::I32), |scalar| scalars.contains(&scalar))
        };
        let follows_position = matches!(builtin.result, Slot::T | Slot::Lane) && suits(outer);
        let fallback = if scalars.contains(&Scalar::F32) { Hint::None } else { Hint::Integer };
        let mut generic = if follows_position { outer } else { fallback };
        let waits =
            |index: usize| inputs.len() > 1 && (is_generic(builtin.slot(index)) || builtin.slot(index) == Slot::Lane);
        let rank = |(index, input)| {
            (std::cmp::Reverse(if waits(index) { self.input_rank(input) } else { Rank::Typed }), index)
        };
        let mut order: Few<_> = inputs.iter().enumerate().map(rank).collect();
        order.sort_unstable();
        let (mut arguments, mut is_led) = (Few::from_elem(Typed::error(Span::default()), inputs.len()), false);
        for (_, index) in order {
            let input = std::mem::replace(&mut inputs[index], Input::Ready(Typed::error(Span::default())));
            let hint = match builtin.slot(index) {
                Slot::Exactly(ty) => Hint::Type(ty),
                Slot::Exponent => Hint::Type(I32),
                Slot::Integer => Hint::Integer,
                Slot::Condition => Hint::None,
                _ => generic,
            };
            let typed = self.input_value(input, hint);
            if is_generic(builtin.slot(index)) && !std::mem::replace(&mut is_led, true) {
                generic = Some(self.hint_beside(&typed, generic)).filter(|hint| suits(*hint)).unwrap_or(fallback);
            }
            arguments[index] = typed;
        }
        arguments
    }

    fn value_call(
        &mut self,
        builtin: &'static Builtin,
        inputs: Vec<Input<'a>>,
        span: Span,
        hint: Hint<'a>,
        target: Option<Ty<'a>>,
    ) -> Option<Typed<'a>> {
        let arguments = self.builtin_arguments(builtin, inputs, hint);
        if arguments.iter().any(|argument| argument.ty.is_error()) || target == Some(Ty::Error) {
            return None;
        }
        let generic = || arguments.iter().enumerate().filter(|(index, _)| is_generic(builtin.slot(*index)));
        let leader = generic()
            .find(|(index, argument)| builtin.slot(*index) == Slot::T || !matches!(argument.ty, Ty::Scalar(_)))
            .or(generic().next());
        let t = leader.map_or(F32, |(_, leader)| leader.ty);
        let is_plain_mismatch = matches!(builtin.op, Op::Select | Op::Reduce(_) | Op::Expand(Expansion::Random));
        let code = if is_plain_mismatch { Code::Mismatch } else { Code::NoOverload };
        if let Some((_, leader)) = leader.filter(|_| !builtin.family.admits(t)) {
            let message = format!("`{}` takes {}, not `{}`", builtin.name, builtin.family, self.show(t));
            let cast = t.with_scalar(builtin.family.scalars[0]);
            let help = builtin.family.admits(cast).then(|| format!("convert it with `{}(...)`", self.show(cast)));
            self.error(code, leader.span, message).help = help;
            return None;
        }
        let lane = Ty::Scalar(t.scalar()?);
        for (index, argument) in arguments.iter().enumerate() {
            let (wanted, also) = match builtin.slot(index) {
                Slot::Splat => (t, lane),
                Slot::Lane => (lane, lane),
                Slot::Exponent => (t.with_scalar(Scalar::I32), Ty::Void),
                Slot::Condition => (t.with_scalar(Scalar::Bool), BOOL),
                Slot::Integer => (I32, crate::frontend::types::U32),
                Slot::Exactly(ty) => (ty, ty),
                _ => (t, t),
            };
            if argument.ty != wanted && argument.ty != also {
                self.mismatch(argument, wanted);
                let splat = self.show(argument.ty);
                let error = self.frame.instance.report.0.last_mut()?;
                if is_generic(builtin.slot(index))
                    && wanted == lane
                    && argument.ty.lanes().is_some_and(|(_, scalar)| Ty::Scalar(scalar) == lane)
                {
                    error.help(format!("its arguments have one type; write each scalar as `{splat}(x)`"));
                }
                (error.code, error.message) = (
                    code,
                    format!(
                        "`{}` {}",
                        builtin.name,
                        error.message.replacen("expected", "needs", 1).replacen(", found", " here, not", 1)
                    ),
                );
                return None;
            }
        }
        let ty = match (builtin.result, t) {
            _ if builtin.op == Op::Bitcast => self.bitcast_target(t, target?, span)?,
            _ if builtin.op == Op::Expand(Expansion::Fround) => t.with_scalar(Scalar::F32),
            (Slot::Lane, _) => lane,
            (Slot::Exactly(ty), _) => ty,
            (Slot::Transposed, Ty::Matrix(columns, rows, scalar)) => Ty::Matrix(rows, columns, scalar),
            (Slot::Struct(which), _) => self.predeclared(which, t),
            (Slot::Void, _) => Ty::Void,
            _ => t,
        };
        self.check_constant_arguments(builtin, &arguments)?;
        let constants: Option<Few<_>> =
            arguments.iter().map(|argument| Some((argument.constant.as_ref()?, argument.ty))).collect();
        let value =
            constants.filter(|_| !ty.is_object()).and_then(|constants| fold_builtin(builtin.op, &constants, ty));
        let keeps_operand = matches!(
            builtin.op,
            Op::Select
                | Op::Math(MathFunction::Min | MathFunction::Max | MathFunction::Clamp | MathFunction::Abs)
                | Op::Expand(Expansion::Min | Expansion::Max)
        );
        Some(Typed {
            inferred: keeps_operand && generic().all(|(_, argument)| argument.inferred),
            ..self.folded(ty, span, value)
        })
    }

    fn bitcast_target(&mut self, from: Ty<'a>, to: Ty<'a>, span: Span) -> Option<Ty<'a>> {
        let fits = from != to
            && matches!(to.scalar(), Some(scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32)) if from.with_scalar(scalar) == to);
        if !fits {
            let message = format!("`bitcast` cannot turn `{}` into `{}`", self.show(from), self.show(to));
            self.error(Code::NoOverload, span, message)
                .help("it changes between `f32`, `i32` and `u32`, and keeps the number of lanes");
        }
        fits.then_some(to)
    }

    fn check_constant_arguments(&mut self, builtin: &Builtin, arguments: &[Typed<'a>]) -> Option<()> {
        let pair = |first: usize| arguments[first].constant.as_ref().zip(arguments[first + 1].constant.as_ref());
        let ty = arguments.first().map_or(F32, |first| first.ty);
        let (code, span, message, help) = match builtin.op {
            Op::Math(MathFunction::Clamp)
                if pair(1).is_some_and(|(low, high)| {
                    low.fitted(ty).iter().zip(high.fitted(ty)).any(|(low, high)| *low > high)
                }) =>
            {
                (
                    Code::Mismatch,
                    arguments[1].span.to(arguments[2].span),
                    "the low bound is above the high one",
                    "swap them",
                )
            }
            Op::Math(MathFunction::SmoothStep) if pair(0).is_some_and(|(low, high)| has_equal_edges(low, high, ty)) => {
                (
                    Code::BadConstant,
                    arguments[0].span.to(arguments[1].span),
                    "the two edges are equal",
                    "use `step` for a hard edge",
                )
            }
            Op::Subgroup(SubgroupOp::Broadcast)
                if !arguments[1].number().is_some_and(|lane| (0.0..128.).contains(&lane)) =>
            {
                (
                    Code::NoOverload,
                    arguments[1].span,
                    "the lane must be a constant below 128",
                    "use `subgroupShuffle` for any other",
                )
            }
            _ => return Some(()),
        };
        self.error(code, span, message).help(help);
        None
    }

    /// A builtin whose first argument is a place.
    fn memory_call(&mut self, builtin: &'static Builtin, inputs: Vec<Input<'a>>, span: Span) -> Option<Typed<'a>> {
        let mut inputs = inputs.into_iter();
        let target = match inputs.next()? {
            Input::Written(expr) => self.operand(expr, Hint::None),
            Input::Ready(typed) => typed,
        };
        let global = target.place.as_ref().and_then(|place| self.memory_of(place));
        let in_workgroup = global.is_some_and(|id| matches!(self.out.globals[id].kind, GlobalKind::Workgroup));
        let is_loadable = !matches!(target.access, super::expr::Access::Nothing)
            && !self.out.types.measure(target.ty).holds.pins_to_memory();
        let (wanted, help) = match (builtin.op, target.ty) {
            (_, Ty::Error) => return None,
            (Op::ArrayLength, Ty::Array(_, Length::Runtime)) => {
                return Some(Typed::new(crate::frontend::types::U32, span));
            }
            (Op::ArrayLength, _) => ("a runtime-sized array", "use `.length`"),
            (Op::UniformLoad, ty) if in_workgroup && is_loadable => {
                self.trace_read(&target);
                return Some(Typed::new(ty, span));
            }
            (Op::UniformLoad, _) => (
                "a workgroup variable, or a part of one, that holds no atomic",
                "declare it with `let x: workgroup<T>`",
            ),
            (Op::Atomic(op), Ty::Atomic(scalar)) => {
                if let Some(id) = target.place.as_ref().and_then(|place| self.read_only_root(place)) {
                    self.frame.instance.report.0.push(self.out.globals[id].refuse_write(target.span));
                    return None;
                }
                for input in inputs {
                    let value = self.input_value(input, Hint::Type(Ty::Scalar(scalar)));
                    self.coerce(value, Ty::Scalar(scalar));
                }
                self.emit(Event::Write { to: target.place?, from: None, span });
                let ty = match (op, builtin.result) {
                    (AtomicOp::Store, _) => Ty::Void,
                    (_, Slot::Struct(which)) => self.predeclared(which, Ty::Scalar(scalar)),
                    _ => Ty::Scalar(scalar),
                };
                return Some(Typed::new(ty, span));
            }
            _ => ("an atomic", "declare the field or element `atomic<u32>`"),
        };
        let message = format!("`{}` takes {wanted}, and this `{}` is none", builtin.name, self.show(target.ty));
        self.error(Code::Mismatch, target.span, message).help(help);
        None
    }
}
