//! The expressions and statements of naga that are calls of builtins here.

use super::translator::{Expr, Translator};
use crate::frontend::builtins::{AtomicOp, Builtin, Op, RayOp, SubgroupOp, TextureOp};
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::tree::Kind;
use crate::frontend::types::{I32, Ty};
use crate::source::Span;
use naga::{AtomicFunction, Expression, GatherMode, ImageQuery, RayQueryFunction, SampleLevel, Statement};

/// The free function that does `op`.
fn row(op: Op) -> Option<&'static Builtin> {
    Builtin::all().iter().find(|row| row.op == op && row.is_free())
}

impl<'a> Translator<'_, 'a, '_> {
    pub fn builtin(&mut self, op: Op, arguments: &[Typed<'a>], ty: Ty<'a>, span: Span) -> Typed<'a> {
        let Some(builtin) = row(op) else { return self.unsupported(span) };
        // These also note how a texture is read, and what a query does.
        if matches!(op, Op::Texture(_) | Op::Ray(_)) {
            let inputs = Inputs::ready(arguments.iter().cloned());
            return self.checker.builtin(std::slice::from_ref(builtin), inputs, None, span, Hint::None);
        }
        // naga lets these through, and browsers do not.
        if arguments.iter().any(|argument| argument.ty.is_error())
            || self.checker.check_constant_arguments(builtin, arguments).is_none()
        {
            return Typed::error(span);
        }
        self.checker.note_builtin(builtin, span);
        let kind = self.checker.builtin_node(builtin, arguments);
        self.checker.node(kind, ty, span)
    }

    pub fn call_builtin(
        &mut self,
        op: Op,
        arguments: impl IntoIterator<Item = Expr>,
        ty: Ty<'a>,
        span: Span,
    ) -> Typed<'a> {
        let takes_place = matches!(op, Op::Atomic(_) | Op::UniformLoad | Op::ArrayLength | Op::Ray(_));
        let argument = |(index, expr)| if index == 0 && takes_place { self.operand(expr) } else { self.copy(expr) };
        let arguments: Vec<_> = arguments.into_iter().enumerate().map(argument).collect();
        self.builtin(op, &arguments, ty, span)
    }

    pub fn builtin_expression(&mut self, expr: Expr, ty: Ty<'a>, span: Span) -> Typed<'a> {
        use Expression as E;
        let (op, first, rest) = match self.expressions()[expr] {
            E::Math { fun, arg, arg1, arg2, arg3 } => (Op::Math(fun), arg, vec![arg1, arg2, arg3]),
            E::Select { condition, accept, reject } => (Op::Select, reject, vec![Some(accept), Some(condition)]),
            E::Relational { fun, argument } => (Op::Reduce(fun), argument, vec![]),
            E::Derivative { axis, ctrl, expr } => (Op::Derivative(axis, ctrl), expr, vec![]),
            E::Bitcast { expr, .. } => (Op::Bitcast, expr, vec![]),
            E::ArrayLength(array) => (Op::ArrayLength, array, vec![]),
            E::RayQueryGetIntersection { query, committed } => {
                (Op::Ray(RayOp::Intersection { committed }), query, vec![])
            }
            E::RayQueryVertexPositions { query, committed } => (Op::Ray(RayOp::Positions { committed }), query, vec![]),
            E::ImageLoad { image, coordinate, array_index, sample, level } => {
                (Op::Texture(TextureOp::Load), image, vec![Some(coordinate), array_index, sample, level])
            }
            E::ImageQuery { image, query } => match query {
                ImageQuery::Size { level } => (Op::Texture(TextureOp::Dimensions), image, vec![level]),
                ImageQuery::NumLevels => (Op::Texture(TextureOp::Levels), image, vec![]),
                ImageQuery::NumLayers => (Op::Texture(TextureOp::Layers), image, vec![]),
                ImageQuery::NumSamples => (Op::Texture(TextureOp::Samples), image, vec![]),
            },
            E::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge,
            } => {
                let (op, levels) = match (level, gather, depth_ref) {
                    _ if clamp_to_edge => (TextureOp::SampleClamped, [None; 2]),
                    (_, Some(_), None) => (TextureOp::Gather, [None; 2]),
                    (_, Some(_), Some(_)) => (TextureOp::GatherCompare, [None; 2]),
                    (SampleLevel::Auto, _, None) => (TextureOp::Sample, [None; 2]),
                    (SampleLevel::Auto, _, Some(_)) => (TextureOp::SampleCompare, [None; 2]),
                    (SampleLevel::Zero, ..) => (TextureOp::SampleCompareLevel, [None; 2]),
                    (SampleLevel::Exact(level), ..) => (TextureOp::SampleLevel, [Some(level), None]),
                    (SampleLevel::Bias(bias), ..) => (TextureOp::SampleBias, [Some(bias), None]),
                    (SampleLevel::Gradient { x, y }, ..) => (TextureOp::SampleGrad, [Some(x), Some(y)]),
                };
                let is_colour = matches!(self.type_of(image), Ty::Texture(texture) if !texture.class.is_depth());
                let channel = gather.filter(|_| is_colour).map(|lane| Const::integer(lane as i128));
                let channel = channel.map(|channel| self.checker.literal(I32, span, channel));
                let operands = [
                    Some(image),
                    Some(sampler),
                    Some(coordinate),
                    array_index,
                    levels[0],
                    levels[1],
                    depth_ref,
                    offset,
                ];
                let arguments: Vec<_> = channel
                    .into_iter()
                    .chain(operands.into_iter().flatten().map(|operand| self.value(operand)))
                    .collect();
                return self.builtin(Op::Texture(op), &arguments, ty, span);
            }
            _ => return self.unsupported(span),
        };
        self.call_builtin(op, [first].into_iter().chain(rest.into_iter().flatten()), ty, span)
    }

    pub fn builtin_statement(&mut self, statement: &Statement, span: Span) {
        use Statement as S;
        let (op, operands, result) = match *statement {
            S::ControlBarrier(barrier) => (Op::Barrier(barrier), vec![], None),
            S::WorkGroupUniformLoad { pointer, result } => (Op::UniformLoad, vec![Some(pointer)], Some(result)),
            S::Atomic { pointer, fun: AtomicFunction::Exchange { compare: compare @ Some(_) }, value, result } => {
                (Op::Atomic(AtomicOp::CompareExchange), vec![Some(pointer), compare, Some(value)], result)
            }
            S::Atomic { pointer, fun, value, result: None } => {
                let ty = self.type_of(value);
                let update = self.call_builtin(Op::Atomic(AtomicOp::Update(fun)), [pointer, value], ty, span);
                return self.finish(update, None);
            }
            S::Atomic { pointer, fun, value, result } => {
                (Op::Atomic(AtomicOp::Update(fun)), vec![Some(pointer), Some(value)], result)
            }
            S::ImageStore { image, coordinate, array_index, value } => {
                (Op::Texture(TextureOp::Store), vec![Some(image), Some(coordinate), array_index, Some(value)], None)
            }
            S::ImageAtomic { image, coordinate, array_index, fun, value } => (
                Op::Texture(TextureOp::Atomic(fun)),
                vec![Some(image), Some(coordinate), array_index, Some(value)],
                None,
            ),
            S::SubgroupBallot { result, predicate } => {
                (Op::Subgroup(SubgroupOp::Ballot), vec![predicate], Some(result))
            }
            S::SubgroupCollectiveOperation { op, collective_op, argument, result } => {
                (Op::Subgroup(SubgroupOp::Collective(op, collective_op)), vec![Some(argument)], Some(result))
            }
            S::SubgroupGather { mode, argument, result } => {
                let (op, lane) = gathering(mode);
                (Op::Subgroup(op), vec![Some(argument), lane], Some(result))
            }
            S::RayQuery { query, ref fun } => {
                let (op, first, second, result) = match *fun {
                    RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                        (RayOp::Initialize, Some(acceleration_structure), Some(descriptor), None)
                    }
                    RayQueryFunction::Proceed { result } => (RayOp::Proceed, None, None, Some(result)),
                    RayQueryFunction::GenerateIntersection { hit_t } => (RayOp::Generate, Some(hit_t), None, None),
                    RayQueryFunction::ConfirmIntersection => (RayOp::Confirm, None, None, None),
                    RayQueryFunction::Terminate => (RayOp::Terminate, None, None, None),
                    RayQueryFunction::Begin => {
                        let query = self.operand(query);
                        let declared = self.checker.named_variable(&query);
                        return declared.into_iter().for_each(|var| self.checker.emit(Kind::Let(var, None), span));
                    }
                };
                (Op::Ray(op), vec![Some(query), first, second], result)
            }
            _ => return drop(self.unsupported(span)),
        };
        let ty = result.map_or(Ty::Void, |result| self.type_of(result));
        let call = self.call_builtin(op, operands.into_iter().flatten(), ty, span);
        self.finish(call, result);
    }
}

fn gathering(mode: GatherMode) -> (SubgroupOp, Option<Expr>) {
    match mode {
        GatherMode::BroadcastFirst => (SubgroupOp::BroadcastFirst, None),
        GatherMode::Broadcast(lane) => (SubgroupOp::Broadcast, Some(lane)),
        GatherMode::Shuffle(lane) => (SubgroupOp::Shuffle, Some(lane)),
        GatherMode::ShuffleDown(delta) => (SubgroupOp::ShuffleDown, Some(delta)),
        GatherMode::ShuffleUp(delta) => (SubgroupOp::ShuffleUp, Some(delta)),
        GatherMode::ShuffleXor(mask) => (SubgroupOp::ShuffleXor, Some(mask)),
        GatherMode::QuadBroadcast(lane) => (SubgroupOp::QuadBroadcast, Some(lane)),
        GatherMode::QuadSwap(direction) => (SubgroupOp::QuadSwap(direction), None),
    }
}
