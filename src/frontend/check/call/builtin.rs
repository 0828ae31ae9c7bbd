//! Calls of builtin functions, checked against their rows in the table.

use super::inputs::{Arity, Input, Inputs, WrongCount};
use crate::Few;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::{AtomicOp, Builtin, Expansion, Op, Restricted, Slot, SubgroupOp};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::open::{Form, Operand, Rank};
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::{fold_builtin, has_equal_edges};
use crate::frontend::errors;
use crate::frontend::syntax::{At, TypeArguments};
use crate::frontend::tree::{Effects, GlobalKind, Kind};
use crate::frontend::types::{BOOL, F32, I32, Length, Scalar, Ty, U32};
use crate::limits;
use crate::source::Span;
use naga::MathFunction;
use smallvec::smallvec;

fn is_generic(slot: Slot) -> bool {
    matches!(slot, Slot::T | Slot::Splat)
}

/// Whether it gives one of its arguments, whose type it then leaves as open as it was.
fn picks_an_argument(builtin: &Builtin) -> bool {
    matches!(builtin.op, Op::Select | Op::Math(MathFunction::Min | MathFunction::Max | MathFunction::Clamp))
}

/// The hint for the arguments of type `T`: that of the call's position, until one of them has a type.
struct GenericHint<'a> {
    scalars: &'static [Scalar],
    hint: Hint<'a>,
    is_led: bool,
}

impl<'a> GenericHint<'a> {
    fn new(builtin: &Builtin, outer: Hint<'a>) -> Self {
        let mut generic = Self { scalars: builtin.family.scalars, hint: Hint::None, is_led: false };
        generic.offer(if matches!(builtin.result, Slot::T | Slot::Lane) { outer } else { Hint::None });
        generic
    }

    /// Takes `hint` if the builtin has such a form.
    fn offer(&mut self, hint: Hint<'a>) {
        let wanted = hint.scalar().or((hint == Hint::Integer).then_some(Scalar::I32));
        let fallback = if self.scalars.contains(&Scalar::F32) { Hint::None } else { Hint::Integer };
        self.hint = if wanted.is_some_and(|scalar| self.scalars.contains(&scalar)) { hint } else { fallback };
    }
}

impl<'a> Checker<'a, '_> {
    pub fn builtin(
        &mut self,
        forms: &'static [Builtin],
        mut inputs: Inputs<'a>,
        type_arguments: TypeArguments<'a>,
        span: Span,
        hint: Hint<'a>,
    ) -> Operand<'a> {
        self.expand_spread(&mut inputs);
        // A later spread means at least two arguments, and no name has a form with more than its last.
        let count = inputs.count().unwrap_or(forms[forms.len() - 1].parameters.len());
        let builtin = forms.iter().find(|form| form.parameters.len() == count).unwrap_or(&forms[0]);
        let target = match (builtin.op, type_arguments) {
            (Op::Bitcast, Some(list)) if list.params.len() == 1 => Some(self.annotation(&list.params[0])),
            (Op::Bitcast, _) => return self.refuse(errors::bitcast_needs_type(span)).into(),
            (_, Some(list)) => {
                return self.refuse(errors::builtin_takes_no_type_arguments(list.at(), builtin.name)).into();
            }
            (_, None) => None,
        };
        if let Some(what) = builtin.op.restriction() {
            self.restrict(what, builtin.name, span);
            self.involves(if what == Restricted::Derivative { Effects::DERIVATIVE } else { Effects::OUTER_WRITE });
        }
        let most = if builtin.is_variadic() { limits::PARAMETERS } else { builtin.parameters.len() };
        let arity = Arity::new(builtin.name, builtin.parameters.len(), most, span);
        let typed = match builtin.op {
            Op::Texture(op) => self.texture_call(builtin, op, inputs, span),
            _ if builtin.takes_memory() => self.memory_call(builtin, inputs, arity),
            _ => {
                let to_float = target.and_then(Ty::scalar) == Some(Scalar::F32);
                let hint = if target.is_none() {
                    hint
                } else if to_float {
                    Hint::Integer
                } else {
                    Hint::None
                };
                let mut generic = GenericHint::new(builtin, hint);
                let Ok(operands) = self.builtin_arguments(builtin, inputs, arity, &mut generic) else {
                    return Typed::error(span).into();
                };
                let peers = operands.iter().enumerate().filter(|(index, _)| is_generic(builtin.slot(*index)));
                let rank = peers.map(|(_, operand)| operand.rank()).max().filter(|rank| *rank < Rank::Typed);
                if let Some(rank) = rank.filter(|_| picks_an_argument(builtin)) {
                    return Operand::open(rank, span, Form::Builtin(builtin, operands.into_vec()));
                }
                let arguments = self.settle_builtin_arguments(builtin, operands, generic);
                self.value_call(builtin, arguments, span, target)
            }
        };
        typed.unwrap_or_else(|| Typed::error(span)).into()
    }

    pub fn settle_builtin(
        &mut self,
        builtin: &'static Builtin,
        operands: Vec<Operand<'a>>,
        span: Span,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let arguments = self.settle_builtin_arguments(builtin, operands.into(), GenericHint::new(builtin, hint));
        self.value_call(builtin, arguments, span, None).unwrap_or_else(|| Typed::error(span))
    }

    /// Checks the arguments from left to right. Literals whose type has to do with `T` are left open.
    fn builtin_arguments(
        &mut self,
        builtin: &Builtin,
        mut inputs: Inputs<'a>,
        arity: Arity,
        generic: &mut GenericHint<'a>,
    ) -> Result<Few<Operand<'a>>, WrongCount> {
        let mut operands = Few::new();
        while let Some((index, input)) = self.next_input(&mut inputs, arity)? {
            let slot = builtin.slot(index);
            let hint = match slot {
                Slot::Exactly(ty) => Hint::Type(ty),
                Slot::Exponent => Hint::Type(I32),
                Slot::Integer => Hint::Integer,
                Slot::Condition => Hint::None,
                _ => generic.hint,
            };
            operands.push(match self.open_input(input, hint) {
                operand if operand.waits() && (is_generic(slot) || slot == Slot::Lane) => operand,
                operand => self.settle_leading(operand, hint, slot, generic).into(),
            });
        }
        Ok(operands)
    }

    /// Settles an argument. The first of type `T` leads the others.
    fn settle_leading(
        &mut self,
        operand: Operand<'a>,
        hint: Hint<'a>,
        slot: Slot,
        generic: &mut GenericHint<'a>,
    ) -> Typed<'a> {
        let typed = self.settle_value(operand, hint);
        if is_generic(slot) && !std::mem::replace(&mut generic.is_led, true) {
            generic.offer(self.hint_beside(&typed, generic.hint));
        }
        typed
    }

    /// Settles the open arguments, the firmest first.
    fn settle_builtin_arguments(
        &mut self,
        builtin: &Builtin,
        mut operands: Few<Operand<'a>>,
        mut generic: GenericHint<'a>,
    ) -> Few<Typed<'a>> {
        for rank in [Rank::Fraction, Rank::Integer, Rank::Any] {
            for (index, operand) in operands.iter_mut().enumerate().filter(|(_, operand)| operand.rank() == rank) {
                let open = std::mem::replace(operand, Typed::error(Span::default()).into());
                *operand = self.settle_leading(open, generic.hint, builtin.slot(index), &mut generic).into();
            }
        }
        operands.into_iter().map(|operand| self.settle(operand, Hint::None)).collect()
    }

    fn value_call(
        &mut self,
        builtin: &'static Builtin,
        arguments: Few<Typed<'a>>,
        span: Span,
        target: Option<Ty<'a>>,
    ) -> Option<Typed<'a>> {
        if arguments.iter().any(|argument| argument.ty.is_error()) || target == Some(Ty::Error) {
            return None;
        }
        let generic = || arguments.iter().enumerate().filter(|(index, _)| is_generic(builtin.slot(*index)));
        let leader = generic()
            .find(|(index, argument)| builtin.slot(*index) == Slot::T || !matches!(argument.ty, Ty::Scalar(_)))
            .or(generic().next());
        let t = leader.map_or(F32, |(_, leader)| leader.ty);
        let is_plain_mismatch = matches!(builtin.op, Op::Select | Op::Reduce(_) | Op::Expand(Expansion::Random));
        if let Some((_, leader)) = leader.filter(|_| !builtin.family.admits(t)) {
            let cast = t.with_scalar(builtin.family.scalars[0]);
            let cast = builtin.family.admits(cast).then(|| self.show(cast));
            let (family, found) = (builtin.family.to_string(), self.show(t));
            self.report(errors::no_overload(leader.span, builtin.name, &family, &found, cast, is_plain_mismatch));
            return None;
        }
        let lane = Ty::Scalar(t.scalar()?);
        for (index, argument) in arguments.iter().enumerate() {
            let (wanted, also) = match builtin.slot(index) {
                Slot::Splat => (t, lane),
                Slot::Lane => (lane, lane),
                Slot::Exponent => (t.with_scalar(Scalar::I32), Ty::Void),
                Slot::Condition => (t.with_scalar(Scalar::Bool), BOOL),
                Slot::Integer => (I32, U32),
                Slot::Exactly(ty) => (ty, ty),
                _ => (t, t),
            };
            if argument.ty != wanted && argument.ty != also {
                let mismatch = self.mismatch(argument, wanted);
                let needs_splat = is_generic(builtin.slot(index))
                    && wanted == lane
                    && argument.ty.lanes().is_some_and(|(_, scalar)| Ty::Scalar(scalar) == lane);
                let splat = needs_splat.then(|| self.show(argument.ty));
                self.report(errors::builtin_argument_mismatch(mismatch, builtin.name, splat, is_plain_mismatch));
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
        let keeps_operand = picks_an_argument(builtin)
            || matches!(builtin.op, Op::Math(MathFunction::Abs) | Op::Expand(Expansion::Min | Expansion::Max));
        let inferred = keeps_operand && generic().all(|(_, argument)| argument.inferred);
        let kind = self.builtin_node(builtin, &arguments);
        Some(Typed { inferred, ..self.folded_node(kind, ty, span, value) })
    }

    pub fn builtin_node(&mut self, builtin: &'static Builtin, arguments: &[Typed<'a>]) -> Kind {
        Kind::Builtin(builtin, self.node_list(arguments.iter().map(|argument| argument.node)))
    }

    fn bitcast_target(&mut self, from: Ty<'a>, to: Ty<'a>, span: Span) -> Option<Ty<'a>> {
        let scalar = to.scalar().filter(|scalar| matches!(scalar, Scalar::F32 | Scalar::I32 | Scalar::U32));
        let fits = from != to && scalar.is_some_and(|scalar| from.with_scalar(scalar) == to);
        if !fits {
            self.report(errors::impossible_bitcast(span, &self.show(from), &self.show(to)));
        }
        fits.then_some(to)
    }

    fn check_constant_arguments(&mut self, builtin: &Builtin, arguments: &[Typed<'a>]) -> Option<()> {
        let pair = |first: usize| arguments[first].constant.as_ref().zip(arguments[first + 1].constant.as_ref());
        let ty = arguments.first().map_or(F32, |first| first.ty);
        let error = match builtin.op {
            Op::Math(MathFunction::Clamp)
                if pair(1).is_some_and(|(low, high)| {
                    low.fitted(ty).iter().zip(high.fitted(ty)).any(|(low, high)| *low > high)
                }) =>
            {
                errors::clamp_bounds_reversed(arguments[1].span.to(arguments[2].span))
            }
            Op::Math(MathFunction::SmoothStep) if pair(0).is_some_and(|(low, high)| has_equal_edges(low, high, ty)) => {
                errors::smoothstep_edges_equal(arguments[0].span.to(arguments[1].span))
            }
            Op::Subgroup(SubgroupOp::Broadcast)
                if !arguments[1].number().is_some_and(|lane| (0.0..128.).contains(&lane)) =>
            {
                errors::bad_broadcast_lane(arguments[1].span)
            }
            _ => return Some(()),
        };
        self.report(error);
        None
    }

    /// A builtin whose first argument is a place.
    fn memory_call(&mut self, builtin: &'static Builtin, mut inputs: Inputs<'a>, arity: Arity) -> Option<Typed<'a>> {
        let target = match self.next_input(&mut inputs, arity).ok()??.1 {
            Input::Written(expr) => self.operand(expr, Hint::None),
            Input::Ready(typed) => self.unread(typed),
        };
        let (ty, operand) = match self.memory_result(builtin, &target) {
            Ok(types) => types,
            Err(error) => {
                error.into_iter().for_each(|error| self.report(error));
                return None;
            }
        };
        let mut arguments: Few<_> = smallvec![target];
        while let Some((_, input)) = self.next_input(&mut inputs, arity).ok()? {
            let value = self.input_value(input, Hint::Type(operand));
            arguments.push(self.coerce(value, operand));
        }
        let kind = self.builtin_node(builtin, &arguments);
        Some(self.node(kind, ty, arity.call))
    }

    /// What `builtin` gives for the place `target`, and the type of its other arguments.
    fn memory_result(&mut self, builtin: &Builtin, target: &Typed<'a>) -> Result<(Ty<'a>, Ty<'a>), Option<Diagnostic>> {
        let memory = self.memory_of(target).map(|id| &self.out.globals[id]);
        let is_loadable = memory.is_some_and(|global| matches!(global.kind, GlobalKind::Workgroup))
            && target.access != Access::Nothing
            && !self.out.types.measure(target.ty).holds.pins_to_memory();
        let error = match (builtin.op, target.ty) {
            (_, Ty::Error) => return Err(None),
            (Op::ArrayLength, Ty::Array(_, Length::Runtime)) => return Ok((U32, Ty::Void)),
            (Op::ArrayLength, _) => errors::needs_runtime_array,
            (Op::UniformLoad, ty) if is_loadable => return Ok((ty, Ty::Void)),
            (Op::UniformLoad, _) => errors::needs_workgroup_variable,
            (Op::Atomic(_), Ty::Atomic(_)) if let Some(global) = memory.filter(|global| !global.is_writable()) => {
                return Err(Some(global.refuse_write(target.span)));
            }
            (Op::Atomic(op), Ty::Atomic(scalar)) => {
                let ty = match (op, builtin.result) {
                    (AtomicOp::Store, _) => Ty::Void,
                    (_, Slot::Struct(which)) => self.predeclared(which, Ty::Scalar(scalar)),
                    _ => Ty::Scalar(scalar),
                };
                return Ok((ty, Ty::Scalar(scalar)));
            }
            _ => errors::needs_atomic,
        };
        Err(Some(error(target.span, builtin.name, &self.show(target.ty))))
    }
}
