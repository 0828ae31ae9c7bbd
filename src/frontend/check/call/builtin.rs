//! Calls of builtin functions, checked against their rows in the table.

use super::inputs::{Arity, Input, Inputs, WrongCount};
use crate::Few;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::{AtomicOp, Builtin, Expansion, Op, Restricted, Slot, SubgroupOp};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::operators::typing_of;
use crate::frontend::check::typed::{Access, Typed, Typing};
use crate::frontend::constant::{fold_builtin, in_some_lane};
use crate::frontend::errors;
use crate::frontend::syntax::{At, TypeArguments};
use crate::frontend::tree::{Effects, GlobalKind, Kind};
use crate::frontend::types::{BOOL, F32, F64, I32, Length, Scalar, Ty, U32};
use crate::limits;
use crate::source::Span;
use naga::MathFunction;
use smallvec::smallvec;

pub fn is_generic(slot: Slot) -> bool {
    matches!(slot, Slot::T | Slot::Splat)
}

impl<'a> Checker<'a, '_> {
    pub fn builtin(
        &mut self,
        forms: &'static [Builtin],
        mut inputs: Inputs<'a>,
        type_arguments: TypeArguments<'a>,
        span: Span,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        self.expand_spread(&mut inputs);
        // A later spread means at least two arguments, and no name has a form with more than its last.
        let count = inputs.count().unwrap_or(forms[forms.len() - 1].parameters.len());
        let takes =
            |form: &&Builtin| form.parameters.len() == count || form.is_variadic() && form.parameters.len() < count;
        let builtin = forms.iter().find(takes).unwrap_or(&forms[0]);
        let target = match (builtin.op, type_arguments) {
            (Op::Bitcast, Some(list)) if list.params.len() == 1 => Some(self.annotation(&list.params[0])),
            (Op::Bitcast, _) => return self.refuse(errors::bitcast_needs_type(span)),
            (_, Some(list)) => {
                return self.refuse(errors::builtin_takes_no_type_arguments(list.at(), builtin.name));
            }
            (_, None) => None,
        };
        self.note_builtin(builtin, span);
        let most = if builtin.is_variadic() { limits::PARAMETERS } else { builtin.parameters.len() };
        let arity = Arity::new(builtin.name, builtin.parameters.len(), most, span);
        let typed = match builtin.op {
            Op::Texture(op) => self.texture_call(builtin, op, inputs, span),
            Op::Ray(op) => self.ray_call(builtin, op, inputs, arity),
            _ if builtin.takes_memory() => self.memory_call(builtin, inputs, arity),
            _ => {
                let hint =
                    if matches!(builtin.result, Slot::T | Slot::Lane) && target.is_none() { hint } else { Hint::None };
                let arguments = self.builtin_arguments(builtin, inputs, arity, hint).ok();
                arguments.and_then(|arguments| match self.plain_form(builtin, &arguments, span) {
                    Some(typed) => Some(typed),
                    None => self.declared_form(builtin, arguments, hint, target, span),
                })
            }
        };
        typed.unwrap_or_else(|| Typed::error(span))
    }

    /// Notes what a call of `builtin` involves.
    pub fn note_builtin(&mut self, builtin: &Builtin, span: Span) {
        if let Some(what) = builtin.op.restriction() {
            self.restrict(what, builtin.name, span);
        }
        match builtin.op {
            Op::Ray(_) => {}
            Op::Subgroup(_) => {
                self.restrict(Restricted::Subgroup, builtin.name, span);
                self.involves(Effects::OUTER_WRITE);
            }
            op if op.acts() => self.involves(Effects::OUTER_WRITE),
            op if op.restriction().is_some() => self.involves(Effects::DERIVATIVE),
            _ => {}
        }
    }

    /// A call of the builtin `name` that the checker adds.
    pub fn builtin_named<const N: usize>(&mut self, name: &str, arguments: [Typed<'a>; N], span: Span) -> Typed<'a> {
        self.builtin(
            Builtin::named(name).expect("a name in the table"),
            Inputs::ready(arguments),
            None,
            span,
            Hint::None,
        )
    }

    /// Checks the arguments from left to right. `hint` is for those of type `T`.
    fn builtin_arguments(
        &mut self,
        builtin: &Builtin,
        mut inputs: Inputs<'a>,
        arity: Arity,
        mut hint: Hint<'a>,
    ) -> Result<Few<Typed<'a>>, WrongCount> {
        let mut arguments = Few::new();
        while let Some((index, input)) = self.next_input(&mut inputs, arity)? {
            let slot = builtin.slot(index);
            let argument = self.input_value(input, if let Slot::Exactly(ty) = slot { Hint::Type(ty) } else { hint });
            if is_generic(slot) && argument.ty.scalar().is_some() && argument.typing != Typing::Literal {
                hint = Hint::Type(argument.ty);
            }
            arguments.push(argument);
        }
        Ok(arguments)
    }

    /// The call with a GPU type for each argument that has no firm one.
    pub fn declared_form(
        &mut self,
        builtin: &'static Builtin,
        arguments: Few<Typed<'a>>,
        hint: Hint<'a>,
        target: Option<Ty<'a>>,
        span: Span,
    ) -> Option<Typed<'a>> {
        let generic = || {
            arguments.iter().enumerate().filter(|(index, _)| is_generic(builtin.slot(*index))).map(|(_, typed)| typed)
        };
        let double = generic().find(|typed| typed.ty.is_double());
        let firm = double.or_else(|| generic().find(|typed| !typed.ty.is_plain() && typed.typing != Typing::Literal));
        let (typing, is_all_plain) = (typing_of(generic()), generic().all(|typed| typed.ty.is_plain()));
        let offered = hint.scalar().filter(|scalar| {
            builtin.family.scalars.contains(scalar) && (is_all_plain || scalar.is_float()) && !scalar.is_long_or_short()
        });
        let scalar = match (firm, generic().next()) {
            (Some(firm), _) => firm.ty.scalar().unwrap_or(Scalar::Bool),
            (_, Some(first)) if is_all_plain && (offered.is_none() || first.constant.is_none()) => {
                self.scalar_for_plain(builtin, first, offered, target)?
            }
            _ => offered.unwrap_or(Scalar::F32),
        };
        let give = |(index, argument)| match builtin.slot(index) {
            Slot::Exactly(ty) => self.adapt(argument, ty.scalar().unwrap_or(Scalar::Bool)),
            Slot::Exponent | Slot::Integer => self.adapt(argument, Scalar::I32),
            Slot::Condition => argument,
            Slot::Splat if builtin.op == Op::Math(MathFunction::Mix) && scalar == Scalar::F64 => self.widened(argument),
            _ => self.adapt(argument, scalar),
        };
        let arguments = arguments.into_iter().enumerate().map(give).collect();
        let typed = self.value_call(builtin, arguments, span, target)?;
        let is_open = typing != Typing::Literal && typed.ty.is_integer()
            || typed.ty == F32 && builtin.result != Slot::Exactly(F32) && target.is_none();
        Some(Typed { typing: if is_open { typing } else { Typing::Declared }, ..typed })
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

        let kind = self.builtin_node(builtin, &arguments);
        Some(self.folded_node(kind, ty, span, value))
    }

    pub fn builtin_node(&mut self, builtin: &'static Builtin, arguments: &[Typed<'a>]) -> Kind {
        Kind::Builtin(builtin, self.node_list(arguments.iter().map(|argument| argument.node)))
    }

    fn bitcast_target(&mut self, from: Ty<'a>, to: Ty<'a>, span: Span) -> Option<Ty<'a>> {
        let bits = |ty: Ty| {
            ty.lanes()
                .filter(|(_, scalar)| *scalar != Scalar::Bool)
                .map(|(lanes, scalar)| u32::from(lanes) * scalar.bits())
        };
        let is_struct = |ty: Ty| ty.is_double() && ty != F64;
        let fits = from != to && bits(from) == bits(to) && !is_struct(from) && !is_struct(to);
        if !fits {
            self.report(errors::impossible_bitcast(span, &self.show(from), &self.show(to)));
        }
        fits.then_some(to)
    }

    pub fn check_constant_arguments(&mut self, builtin: &Builtin, arguments: &[Typed<'a>]) -> Option<()> {
        let pair = |first: usize| arguments[first].constant.as_ref().zip(arguments[first + 1].constant.as_ref());
        let ty = arguments.first().map_or(F32, |first| first.ty);
        let error = match builtin.op {
            Op::Math(MathFunction::Clamp)
                if pair(1).is_some_and(|(low, high)| in_some_lane(low, high, ty, |low, high| low > high)) =>
            {
                errors::clamp_bounds_reversed(arguments[1].span.to(arguments[2].span))
            }
            Op::Math(MathFunction::SmoothStep)
                if pair(0).is_some_and(|(low, high)| in_some_lane(low, high, ty, |low, high| low == high)) =>
            {
                errors::smoothstep_edges_equal(arguments[0].span.to(arguments[1].span))
            }
            Op::Subgroup(op @ (SubgroupOp::Broadcast | SubgroupOp::QuadBroadcast)) => {
                let count = if op == SubgroupOp::Broadcast { 128. } else { 4. };
                if arguments[1].number().is_some_and(|lane| (0.0..count).contains(&lane)) {
                    return Some(());
                }
                errors::bad_broadcast_lane(arguments[1].span, count)
            }
            _ => return Some(()),
        };
        self.report(error);
        None
    }

    /// The next argument, which is not read.
    pub fn next_place(&mut self, inputs: &mut Inputs<'a>, arity: Arity) -> Option<Typed<'a>> {
        Some(match self.next_input(inputs, arity).ok()??.1 {
            Input::Written(expr) => self.operand(expr, Hint::None),
            other => {
                let typed = self.input_value(other, Hint::None);
                self.unread(typed)
            }
        })
    }

    /// A builtin whose first argument is a place.
    fn memory_call(&mut self, builtin: &'static Builtin, mut inputs: Inputs<'a>, arity: Arity) -> Option<Typed<'a>> {
        let target = self.next_place(&mut inputs, arity)?;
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
        let is_shared = memory.is_some_and(|global| matches!(global.kind, GlobalKind::Workgroup))
            && target.access != Access::Nothing;
        let is_loadable = is_shared && !self.out.types.measure(target.ty).holds.pins_to_memory();
        let error = match (builtin.op, target.ty) {
            (_, Ty::Error) => return Err(None),
            (Op::ArrayLength, Ty::Array(_, Length::Runtime)) => return Ok((U32, Ty::Void)),
            (Op::ArrayLength, _) => errors::needs_runtime_array,
            (Op::UniformLoad, ty) if is_loadable => return Ok((ty, Ty::Void)),
            (Op::UniformLoad, Ty::Atomic(scalar)) if is_shared => return Ok((Ty::Scalar(scalar), Ty::Void)),
            (Op::UniformLoad, _) => errors::needs_workgroup_variable,
            (Op::Atomic(op), Ty::Atomic(_))
                if op != AtomicOp::Load
                    && let Some(global) = memory.filter(|global| !global.is_writable()) =>
            {
                return Err(Some(global.refuse_write(target.span)));
            }
            (Op::Atomic(_), Ty::Atomic(scalar)) if !builtin.family.scalars.contains(&scalar) => {
                return Err(Some(errors::no_such_float_atomic(target.span, builtin.name)));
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
