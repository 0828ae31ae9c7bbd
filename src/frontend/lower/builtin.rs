//! Calls of builtin functions.

use super::FunctionLowerer;
use super::place::{Access, Place, Root, Value};
use crate::frontend::builtins::{AtomicOp, Builtin, Op, Slot, SubgroupOp};
use crate::frontend::ids::NodeId;
use crate::frontend::types::BOOL;
use crate::frontend::types::{BinaryOp, Scalar, Ty, U32};
use naga::{AtomicFunction, CollectiveOperation, Expression, GatherMode, MathFunction, Statement, SubgroupOperation};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn builtin(&mut self, builtin: &Builtin, arguments: &[NodeId], ty: Ty<'a>) -> Place<'a> {
        if builtin.takes_memory() {
            return self.memory_builtin(builtin.op, arguments, ty);
        }
        if builtin.op == Op::Log {
            self.log(arguments);
            return Place::nothing(ty);
        }
        if let Op::Ray(op) = builtin.op {
            return self.ray_query(op, arguments, ty);
        }
        let mut values: Vec<_> = arguments.iter().map(|argument| self.value(*argument)).collect();
        if let Op::Texture(op) = builtin.op {
            return self.texture(op, values, ty);
        }
        for (_, value) in values.iter_mut().enumerate().filter(|(index, _)| builtin.slot(*index) == Slot::Splat) {
            *value = self.splat(value.clone(), ty);
        }
        let value = match (builtin.op, &values[..]) {
            (Op::Barrier(barrier), _) => {
                self.code.push(Statement::ControlBarrier(barrier));
                return Place::nothing(ty);
            }
            (Op::Subgroup(op), _) => self.subgroup(op, values, ty),
            (Op::Expand(expansion), _) => self.expand(expansion, values),
            (Op::Math(function), _) => self.math(function, values, ty),
            (Op::Select, [reject, accept, condition]) => self.select(condition.clone(), accept.clone(), reject.clone()),
            (Op::Reduce(fun), [mask @ Value { ty: Ty::Vector(..), .. }]) => {
                self.operation([mask.clone()], ty, |[argument]| Expression::Relational { fun, argument })
            }
            (Op::Derivative(axis, ctrl), [value]) => {
                self.operation([value.clone()], ty, |[expr]| Expression::Derivative { axis, ctrl, expr })
            }
            (Op::Bitcast, [value]) => self.bitcast(value.clone(), ty),
            (Op::Reduce(_), [truth]) => truth.clone(),
            _ => self.impossible("a builtin has arguments that its row does not allow"),
        };
        Value { constant: None, ..value }.into()
    }

    pub fn bitcast(&mut self, value: Value<'a>, ty: Ty<'a>) -> Value<'a> {
        if ty.is_double() || value.ty.is_double() {
            return self.bitcast_by_words(value, ty);
        }
        let target = self.module.ty(ty);
        self.operation([value], ty, |[expr]| Expression::Bitcast { expr, ty: target })
    }

    pub fn math(&mut self, fun: MathFunction, mut values: Vec<Value<'a>>, ty: Ty<'a>) -> Value<'a> {
        if ty.is_double() {
            return self.math_on_doubles(fun, &values, ty);
        }
        if fun == MathFunction::Abs && ty.scalar().is_some_and(Scalar::is_unsigned) {
            return values.swap_remove(0);
        }
        if ty.is_long_or_short()
            && let Some(result) = self.bit_function(fun, &values)
        {
            return result;
        }
        if matches!(fun, MathFunction::Frexp | MathFunction::Modf) && values[0].ty.scalar() == Some(Scalar::F16) {
            return self.split_half(fun, values.swap_remove(0), ty);
        }
        if self.is_formula {
            values[0] = self.argument_within_domain(fun, values[0].clone());
        }
        // WGSL refuses constants here that it would clamp at run time.
        let last = values.len() - 1;
        let total: f64 = values[1..]
            .iter()
            .rev()
            .take(2)
            .filter_map(|value| Some(value.constant.as_ref()?.numbers().into_iter().fold(0., f64::max)))
            .sum();
        let largest = match fun {
            MathFunction::ExtractBits | MathFunction::InsertBits => 32.,
            MathFunction::Ldexp => 15.,
            _ => f64::INFINITY,
        };
        if total > largest {
            values[last] = self.opaque(values[last].clone());
        }
        // FXC and SwiftShader take it as a quotient of exponentials, which overflow. From here on it rounds to 1.
        if fun == MathFunction::Tanh && !self.is_formula {
            let limit = if ty.scalar() == Some(Scalar::F16) { 5. } else { 10. };
            let [low, high] = [-limit, limit].map(|bound| {
                let bound = self.number(ty.scalar().unwrap_or(Scalar::F32), bound);
                self.splat(bound, ty)
            });
            values[0] = self.apply(MathFunction::Clamp, [&values[0], &low, &high]);
        }
        self.module.ty(ty);
        self.leave_to_run_time(&mut values);
        let exprs: crate::Few<_> = values.iter().map(|value| value.expr).collect();
        let [arg1, arg2, arg3] = [1, 2, 3].map(|index| exprs.get(index).copied());
        let result = self.code.emit(Expression::Math { fun, arg: exprs[0], arg1, arg2, arg3 }, &exprs);
        self.result(result, ty)
    }

    /// `frexp` or `modf` of an `f16`. naga gives the exponent 16 bits, and in MSL mixes in floats that no vector
    /// converts from. In `f32` both parts are exact.
    fn split_half(&mut self, fun: MathFunction, half: Value<'a>, ty: Ty<'a>) -> Value<'a> {
        let mut single = [self.cast(half, Scalar::F32)];
        self.leave_to_run_time(&mut single);
        let [Value { expr: arg, ty: single, .. }] = single;
        let size = if let Ty::Vector(lanes, _) = single { Some(super::types::vector_size(lanes)) } else { None };
        let (result, floats) = match (fun, naga::Scalar::F32) {
            (MathFunction::Frexp, scalar) => (naga::PredeclaredType::FrexpResult { size, scalar }, 1),
            (_, scalar) => (naga::PredeclaredType::ModfResult { size, scalar }, 2),
        };
        self.module.module.generate_predeclared_type(result);
        let split = Expression::Math { fun, arg, arg1: None, arg2: None, arg3: None };
        let split = self.code.emit(split, &[arg]);
        let mut fields = self.members(split, 2);
        for field in &mut fields[..floats] {
            *field = self.cast(Value::new(*field, single), Scalar::F16).expr;
        }
        self.compose(ty, fields)
    }

    /// A builtin's result, in a struct of ours if naga gives it in one of its own.
    fn result(&mut self, expr: super::builder::Expr, ty: Ty<'a>) -> Value<'a> {
        if self.module.predeclared(ty).is_none() {
            return Value::new(expr, ty);
        }
        let fields = self.members(expr, 2);
        self.compose(ty, fields)
    }

    fn memory_builtin(&mut self, op: Op, arguments: &[NodeId], ty: Ty<'a>) -> Place<'a> {
        let place = self.place(arguments[0]);
        if op == Op::ArrayLength {
            return self.length(&place).into();
        }
        if op == Op::Push {
            self.push(place, arguments[1]);
            return Place::nothing(ty);
        }
        if op == Op::UniformLoad {
            return self.uniform_load(place);
        }
        let values: Vec<_> = arguments[1..].iter().map(|operand| self.value(*operand).expr).collect();
        let pointer = self.access(&place);
        let (fun, value) = match (op, &values[..]) {
            (Op::Atomic(AtomicOp::Update(fun)), &[value]) => (fun, value),
            (Op::Atomic(AtomicOp::CompareExchange), &[compare, value]) => {
                (AtomicFunction::Exchange { compare: Some(compare) }, value)
            }
            (Op::Atomic(AtomicOp::Store), &[value]) => {
                self.code.store(pointer, value);
                return Place::nothing(ty);
            }
            (Op::Atomic(AtomicOp::Load), []) => return Value::new(self.code.load(pointer), ty).into(),
            _ => return self.impossible("an atomic has arguments that its row does not allow").into(),
        };
        let handle = self.module.predeclared(ty).unwrap_or_else(|| self.module.ty(ty));
        let result = self.code.unemitted(Expression::AtomicResult { ty: handle, comparison: values.len() == 2 });
        self.code.push(Statement::Atomic { pointer, fun, value, result: Some(result) });
        self.result(result, ty).into()
    }

    /// A lane has no address, so its whole vector is loaded.
    fn uniform_load(&mut self, mut place: Place<'a>) -> Place<'a> {
        let mut ty = place.root_ty;
        let addressed = place.steps.iter().take_while(|step| {
            let is_lane = matches!(ty, Ty::Vector(..)) || ty.is_double();
            if !is_lane {
                ty = self.checked.types.part(ty, if let Access::Part(index) = step { *index as usize } else { 0 });
            }
            !is_lane
        });
        let addressed = addressed.count();
        let steps = place.steps.drain(addressed..).collect();
        if let Ty::Atomic(scalar) = ty {
            (ty, place.ty) = (Ty::Scalar(scalar), Ty::Scalar(scalar));
        }
        let (pointer, result) =
            (self.access(&place), Expression::WorkGroupUniformLoadResult { ty: self.module.ty(ty) });
        let result = self.code.unemitted(result);
        self.code.push(Statement::WorkGroupUniformLoad { pointer, result });
        Place { root: Root::Value(result), root_ty: ty, steps, ..place }
    }

    fn subgroup(&mut self, op: SubgroupOp, values: Vec<Value<'a>>, ty: Ty<'a>) -> Value<'a> {
        if op == SubgroupOp::Elect {
            // naga has no such operation. The first active invocation has none before it.
            let (one, zero) = (self.number(Scalar::U32, 1.), self.number(Scalar::U32, 0.));
            let before = self.subgroup(
                SubgroupOp::Collective(SubgroupOperation::Add, CollectiveOperation::ExclusiveScan),
                vec![one],
                U32,
            );
            return self.combine(BinaryOp::Equal, before, zero);
        }
        // naga has these only from 32 bits.
        if let SubgroupOp::Collective(SubgroupOperation::And | SubgroupOperation::Or | SubgroupOperation::Xor, _) = op
            && let Some(own @ (Scalar::I16 | Scalar::U16)) = ty.scalar()
        {
            let word = self.cast(values[0].clone(), Scalar::U32);
            let all = self.subgroup(op, vec![word.clone()], word.ty);
            return self.cast(all, own);
        }
        let argument = values.first().map_or_else(|| self.constant(&true.into(), BOOL).expr, |first| first.expr);
        let lane = values.get(1).map_or(argument, |lane| {
            let lane = self.cast(lane.clone(), Scalar::U32);
            if matches!(op, SubgroupOp::Broadcast | SubgroupOp::QuadBroadcast) { lane } else { self.opaque(lane) }.expr
        });
        let result = if op == SubgroupOp::Ballot {
            Expression::SubgroupBallotResult
        } else {
            Expression::SubgroupOperationResult { ty: self.module.ty(ty) }
        };
        let result = self.code.unemitted(result);
        let gather = |mode| Statement::SubgroupGather { mode, argument, result };
        self.code.push(match op {
            SubgroupOp::Collective(op, collective_op) => {
                Statement::SubgroupCollectiveOperation { op, collective_op, argument, result }
            }
            SubgroupOp::BroadcastFirst => gather(GatherMode::BroadcastFirst),
            SubgroupOp::Broadcast => gather(GatherMode::Broadcast(lane)),
            SubgroupOp::QuadBroadcast => gather(GatherMode::QuadBroadcast(lane)),
            SubgroupOp::QuadSwap(direction) => gather(GatherMode::QuadSwap(direction)),
            SubgroupOp::Shuffle => gather(GatherMode::Shuffle(lane)),
            SubgroupOp::ShuffleUp => gather(GatherMode::ShuffleUp(lane)),
            SubgroupOp::ShuffleDown => gather(GatherMode::ShuffleDown(lane)),
            SubgroupOp::ShuffleXor => gather(GatherMode::ShuffleXor(lane)),
            SubgroupOp::Ballot | SubgroupOp::Elect => Statement::SubgroupBallot { result, predicate: Some(argument) },
        });
        Value::new(result, ty)
    }
}
