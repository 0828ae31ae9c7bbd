//! The table of builtin functions. Forms of one name stand together.

use super::RayOp as R;
use super::Slot::{Condition, Exactly, Exponent, Integer, Lane, Memory, Splat, Struct, T, Transposed, Void};
use super::{AtomicOp, Builtin, Expansion as X, Family, Op, Shape, Slot, SubgroupOp as S, TextureOp};
use crate::frontend::types::Scalar::{Bool, F16, F32, F64, I32, U32};
use crate::frontend::types::Scalar::{I16, I64, U16, U64};
use crate::frontend::types::{Predeclared, Scalar, Ty};
use Op::{Atomic, Derivative, Expand, Math, Subgroup};
use naga::CollectiveOperation::{ExclusiveScan, InclusiveScan, Reduce};
use naga::Direction;
use naga::{AtomicFunction as A, Barrier, DerivativeAxis as Axis, DerivativeControl as Control};
use naga::{MathFunction as M, RelationalFunction, SubgroupOperation as Combine};

const fn family(scalars: &'static [Scalar], shape: Shape) -> Family {
    Family { scalars, shape }
}

const FLOAT: Family = family(&[F32, F16], Shape::ScalarOrVector);
const ANY_FLOAT: Family = family(&[F32, F16, F64], Shape::ScalarOrVector);
const ONE_FLOAT: Family = family(&[F32, F16, F64], Shape::Scalar);
const SINGLE: Family = family(&[F32], Shape::ScalarOrVector);
const INTEGER: Family = family(&[I32, U32, I64, U64, I16, U16], Shape::ScalarOrVector);

const WHOLE: Family = family(&[I32, U32], Shape::Scalar);
const ATOMIC: Family = family(&[I32, U32, I64, U64, F32], Shape::Scalar);
const WHOLE_ATOMIC: Family = family(&[I32, U32, I64, U64], Shape::Scalar);
const NUMBER: Family = family(&[F32, F16, I32, U32, I64, U64, I16, U16], Shape::ScalarOrVector);
const ANY_NUMBER: Family = family(&[F32, F16, F64, I32, U32, I64, U64, I16, U16], Shape::ScalarOrVector);
const SIGNED: Family = family(&[F32, F16, F64, I32, I64, I16], Shape::ScalarOrVector);

const MASK: Family = family(&[Bool], Shape::ScalarOrVector);
const ANY: Family = family(&[F32, F16, F64, I32, U32, I64, U64, I16, U16, Bool], Shape::ScalarOrVector);
const DIRECTION: Family = family(&[F32, F16], Shape::Vector);
const NONE: Family = family(&[], Shape::Scalar);

const WORD: Slot = Exactly(Ty::Scalar(U32));
const TRUTH: Slot = Exactly(Ty::Scalar(Bool));
const QUERY: Slot = Slot::Named("ray_query");
const VEC2: Slot = Exactly(Ty::Vector(2, F32));
const VEC4: Slot = Exactly(Ty::Vector(4, F32));
const VEC4I: Slot = Exactly(Ty::Vector(4, I32));
const VEC4U: Slot = Exactly(Ty::Vector(4, U32));

const fn row(
    name: &'static str,
    names: &'static str,
    family: Family,
    parameters: &'static [Slot],
    result: Slot,
    op: Op,
    doc: &'static str,
) -> Builtin {
    Builtin { name, names, family, parameters, result, op, doc }
}

pub const PUSH: Builtin = row("push", "list value", NONE, &[Memory, T], Void, Op::Push, "Appends to a kernel's list.");

pub const GRAD: Builtin = row("grad", "call", NONE, &[T], T, Op::Grad, "Differentiates a function.");

pub const LOG: Builtin = row("console", "call ...", NONE, &[T], Void, Op::Log, "Records values for the host to print.");

const fn unary(name: &'static str, family: Family, op: Op, doc: &'static str) -> Builtin {
    row(name, "x", family, &[T], T, op, doc)
}

const fn atomic(name: &'static str, function: A, doc: &'static str) -> Builtin {
    let family = if matches!(function, A::Add | A::Subtract | A::Exchange { .. }) { ATOMIC } else { WHOLE_ATOMIC };
    row(name, "place value", family, &[Memory, T], T, Atomic(AtomicOp::Update(function)), doc)
}

const fn texture(name: &'static str, names: &'static str, op: TextureOp, doc: &'static str) -> Builtin {
    row(name, names, NONE, &[], Void, Op::Texture(op), doc)
}

const fn texture_atomic(name: &'static str, function: A, doc: &'static str) -> Builtin {
    texture(name, "texture coordinate layer? value", TextureOp::Atomic(function), doc)
}

const fn ray(name: &'static str, result: Slot, op: R, doc: &'static str) -> Builtin {
    row(name, "query", NONE, &[QUERY], result, Op::Ray(op), doc)
}

#[rustfmt::skip]
pub const TABLE: &[Builtin] = &[
    unary("sin", ANY_FLOAT, Math(M::Sin), "The sine of an angle in radians."),
    unary("cos", ANY_FLOAT, Math(M::Cos), "The cosine of an angle in radians."),
    unary("tan", FLOAT, Math(M::Tan), "The tangent of an angle in radians."),
    unary("asin", FLOAT, Math(M::Asin), "The angle whose sine is `x`."),
    unary("acos", FLOAT, Math(M::Acos), "The angle whose cosine is `x`."),
    unary("atan", FLOAT, Math(M::Atan), "The angle whose tangent is `x`."),
    row("atan", "y x", FLOAT, &[T, T], T, Math(M::Atan2), "The angle of the point (x, y)."),
    row("atan2", "y x", FLOAT, &[T, T], T, Math(M::Atan2), "The angle of the point (x, y)."),
    unary("sinh", FLOAT, Math(M::Sinh), "The hyperbolic sine."),
    unary("cosh", FLOAT, Math(M::Cosh), "The hyperbolic cosine."),
    unary("tanh", FLOAT, Math(M::Tanh), "The hyperbolic tangent."),
    unary("asinh", FLOAT, Math(M::Asinh), "The inverse of `sinh`."),
    unary("acosh", FLOAT, Math(M::Acosh), "The inverse of `cosh`."),
    unary("atanh", FLOAT, Math(M::Atanh), "The inverse of `tanh`."),
    unary("radians", FLOAT, Math(M::Radians), "Degrees to radians."),
    unary("degrees", FLOAT, Math(M::Degrees), "Radians to degrees."),

    unary("exp", FLOAT, Math(M::Exp), "e to the power `x`."),
    unary("exp2", FLOAT, Math(M::Exp2), "2 to the power `x`."),
    unary("expm1", FLOAT, Expand(X::Expm1), "`exp(x) - 1`, accurate near zero."),
    unary("log", FLOAT, Math(M::Log), "The natural logarithm."),
    unary("log2", FLOAT, Math(M::Log2), "The logarithm to base 2."),
    unary("log10", FLOAT, Expand(X::Log10), "The logarithm to base 10."),
    unary("log1p", FLOAT, Expand(X::Log1p), "`log(1 + x)`, accurate near zero."),
    row("pow", "x y", FLOAT, &[Splat, Splat], T, Math(M::Pow), "`x` to the power `y`. Undefined for a negative `x`, which `**` takes."),
    unary("sqrt", ANY_FLOAT, Math(M::Sqrt), "The square root."),
    unary("cbrt", FLOAT, Expand(X::Cbrt), "The cube root, of negative numbers too."),
    unary("inverseSqrt", FLOAT, Math(M::InverseSqrt), "`1 / sqrt(x)`."),
    row("hypot", "x ...", FLOAT, &[T], T, Expand(X::Hypot), "The square root of the sum of the squares."),
    row("ldexp", "x exponent", FLOAT, &[T, Exponent], T, Math(M::Ldexp), "`x` times 2 to the power `exponent`."),
    row("frexp", "x", FLOAT, &[T], Struct(Predeclared::Frexp), Math(M::Frexp), "Splits `x` into `fract`, of magnitude in [0.5, 1), and the power of two `exp`."),
    row("modf", "x", FLOAT, &[T], Struct(Predeclared::Modf), Math(M::Modf), "Splits `x` into `fract` and `whole`, both with its sign."),

    unary("floor", ANY_FLOAT, Math(M::Floor), "Rounds down."),
    unary("ceil", ANY_FLOAT, Math(M::Ceil), "Rounds up."),
    unary("trunc", ANY_FLOAT, Math(M::Trunc), "Rounds towards zero."),
    unary("round", ANY_FLOAT, Math(M::Round), "Rounds to the nearest whole number, halves to the even one."),
    unary("fract", ANY_FLOAT, Math(M::Fract), "`x - floor(x)`."),
    unary("saturate", FLOAT, Math(M::Saturate), "Clamps to [0, 1]."),
    unary("abs", ANY_NUMBER, Math(M::Abs), "The magnitude."),
    unary("sign", SIGNED, Math(M::Sign), "-1, 0 or 1."),
    row("min", "a b", ANY_NUMBER, &[Splat, Splat], T, Math(M::Min), "The lesser of two."),
    row("min", "a b c ...", ANY_NUMBER, &[Splat, Splat, Splat], T, Expand(X::Min), "The least of three or more."),
    row("max", "a b", ANY_NUMBER, &[Splat, Splat], T, Math(M::Max), "The greater of two."),
    row("max", "a b c ...", ANY_NUMBER, &[Splat, Splat, Splat], T, Expand(X::Max), "The greatest of three or more."),
    row("clamp", "x low high", ANY_NUMBER, &[Splat, Splat, Splat], T, Math(M::Clamp), "`x`, kept between `low` and `high`."),
    row("mod", "x y", ANY_FLOAT, &[T, Splat], T, Expand(X::Mod), "`x - y * floor(x / y)`: a remainder with the sign of `y`."),
    row("fmod", "x y", FLOAT, &[Splat, Splat], T, Expand(X::Fmod), "`x - y * trunc(x / y)`: WGSL's `%`, which is faster than ours and rounds."),
    row("mix", "a b t", ANY_FLOAT, &[T, T, Splat], T, Math(M::Mix), "The linear blend: `a` at 0, `b` at 1."),
    row("step", "edge x", FLOAT, &[Splat, Splat], T, Math(M::Step), "0 below `edge`, else 1."),
    row("smoothstep", "low high x", FLOAT, &[Splat, Splat, Splat], T, Math(M::SmoothStep), "A smooth rise from 0 at `low` to 1 at `high`."),
    row("fma", "a b c", FLOAT, &[T, T, T], T, Math(M::Fma), "`a * b + c`."),
    row("select", "ifFalse ifTrue condition", ANY, &[T, T, Condition], T, Op::Select, "Evaluates both values and picks one, lane by lane for a mask."),
    row("all", "mask", MASK, &[T], Lane, Op::Reduce(RelationalFunction::All), "Whether every lane is true."),
    row("any", "mask", MASK, &[T], Lane, Op::Reduce(RelationalFunction::Any), "Whether some lane is true."),
    row("random", "seed", family(&[F32], Shape::UpToThreeLanes), &[T], Lane, Expand(X::Random), "A cheap hash into [0, 1], which varies between drivers. `typeshade/random` is exact."),

    row("length", "v", ANY_FLOAT, &[T], Lane, Math(M::Length), "The Euclidean length."),
    row("distance", "a b", ANY_FLOAT, &[T, T], Lane, Math(M::Distance), "`length(a - b)`."),
    row("dot", "a b", family(ANY_NUMBER.scalars, Shape::Vector), &[T, T], Lane, Math(M::Dot), "The dot product."),
    row("cross", "a b", family(ANY_FLOAT.scalars, Shape::ThreeLanes), &[T, T], T, Math(M::Cross), "The cross product."),
    row("normalize", "v", family(ANY_FLOAT.scalars, Shape::Vector), &[T], T, Math(M::Normalize), "The vector of length 1 in the direction of `v`."),
    row("reflect", "incident normal", DIRECTION, &[T, T], T, Math(M::Reflect), "The direction mirrored in a surface."),
    row("refract", "incident normal eta", DIRECTION, &[T, T, Lane], T, Math(M::Refract), "The direction bent through a surface, or zero on total reflection."),
    row("faceForward", "normal incident reference", DIRECTION, &[T, T, T], T, Math(M::FaceForward), "`normal` if `dot(incident, reference)` is negative, else its opposite."),
    row("transpose", "m", family(ANY_FLOAT.scalars, Shape::Matrix), &[T], Transposed, Math(M::Transpose), "Swaps rows and columns."),
    row("determinant", "m", family(FLOAT.scalars, Shape::Square), &[T], Lane, Math(M::Determinant), "The determinant."),
    row("inverse", "m", family(FLOAT.scalars, Shape::Square), &[T], T, Expand(X::Inverse), "The inverse matrix. Undefined if the determinant is zero, or outside the range of `f32`."),

    unary("Math.round", ANY_FLOAT, Expand(X::Round), "Rounds to the nearest whole number, halves up."),
    unary("Math.fround", ANY_NUMBER, Expand(X::Fround), "Converts to `f32`."),
    unary("Math.asin", FLOAT, Expand(X::Asin), "The angle whose sine is `x`, of tiny numbers too."),
    unary("Math.acos", FLOAT, Expand(X::Acos), "The angle whose cosine is `x`, of numbers near 1 too."),
    unary("Math.atan", FLOAT, Expand(X::Atan), "The angle whose tangent is `x`, of tiny numbers too."),
    unary("Math.sinh", FLOAT, Expand(X::Sinh), "The hyperbolic sine, of tiny and large numbers too."),
    unary("Math.cosh", FLOAT, Expand(X::Cosh), "The hyperbolic cosine, of large numbers too."),
    unary("Math.tanh", FLOAT, Expand(X::Tanh), "The hyperbolic tangent, of tiny and large numbers too."),
    unary("Math.asinh", FLOAT, Expand(X::Asinh), "The inverse of `sinh`, of tiny and large numbers too."),
    unary("Math.acosh", FLOAT, Expand(X::Acosh), "The inverse of `cosh`, of large numbers and those near 1 too."),
    unary("Math.atanh", FLOAT, Expand(X::Atanh), "The inverse of `tanh`, of tiny numbers too."),
    unary("Math.clz32", WHOLE, Math(M::CountLeadingZeros), "The number of leading zero bits."),
    row("Math.imul", "a b", WHOLE, &[Integer, Integer], Exactly(Ty::Scalar(I32)), Expand(X::Imul), "The low 32 bits of a product, signed."),
    row("Math.pow", "x y", FLOAT, &[Splat, Splat], T, Expand(X::Pow), "`x ** y`. A negative `x` takes a whole `y`."),
    row("Math.atan2", "y x", FLOAT, &[T, T], T, Expand(X::Atan2), "The angle of the point (x, y), and 0 at the origin."),
    row("Math.min", "x ...", ANY_NUMBER, &[Splat], T, Expand(X::Min), "The least of its arguments."),
    row("Math.max", "x ...", ANY_NUMBER, &[Splat], T, Expand(X::Max), "The greatest of its arguments."),
    row("Number.isNaN", "x", ONE_FLOAT, &[T], TRUTH, Expand(X::IsNaN), "Whether its bits are a NaN's. Sure only of a value read from a resource."),
    row("Number.isFinite", "x", ONE_FLOAT, &[T], TRUTH, Expand(X::IsFinite), "Whether it is no NaN and no infinity. Sure only of a value read from a resource."),
    row("Number.isInteger", "x", ONE_FLOAT, &[T], TRUTH, Expand(X::IsInteger), "Whether it is finite and whole."),

    unary("countOneBits", INTEGER, Math(M::CountOneBits), "The number of one bits."),
    unary("countLeadingZeros", INTEGER, Math(M::CountLeadingZeros), "The number of zero bits above the highest one."),
    unary("countTrailingZeros", INTEGER, Math(M::CountTrailingZeros), "The number of zero bits below the lowest one."),
    unary("firstLeadingBit", INTEGER, Math(M::FirstLeadingBit), "The position of the highest bit that differs from the sign, or all ones."),
    unary("firstTrailingBit", INTEGER, Math(M::FirstTrailingBit), "The position of the lowest one bit, or all ones."),
    unary("reverseBits", INTEGER, Math(M::ReverseBits), "The bits in reverse order."),
    row("extractBits", "x offset count", INTEGER, &[T, WORD, WORD], T, Math(M::ExtractBits), "A field of bits, sign-extended for `i32`."),
    row("insertBits", "x bits offset count", INTEGER, &[T, T, WORD, WORD], T, Math(M::InsertBits), "`x` with a field of bits replaced."),
    unary("bitcast", ANY_NUMBER, Op::Bitcast, "The same bits as another type of the same size: `bitcast<u32>(x)`, `bitcast<vec2h>(word)`."),
    unary("quantizeToF16", SINGLE, Math(M::QuantizeToF16), "Rounds to the precision of `f16`."),

    row("pack4x8unorm", "v", NONE, &[VEC4], WORD, Math(M::Pack4x8unorm), "Four numbers in [0, 1] as bytes."),
    row("pack4x8snorm", "v", NONE, &[VEC4], WORD, Math(M::Pack4x8snorm), "Four numbers in [-1, 1] as signed bytes."),
    row("pack2x16unorm", "v", NONE, &[VEC2], WORD, Math(M::Pack2x16unorm), "Two numbers in [0, 1] as 16 bits each."),
    row("pack2x16snorm", "v", NONE, &[VEC2], WORD, Math(M::Pack2x16snorm), "Two numbers in [-1, 1] as 16 signed bits each."),
    row("pack2x16float", "v", NONE, &[VEC2], WORD, Math(M::Pack2x16float), "Two numbers as half floats."),
    row("pack4xU8", "v", NONE, &[VEC4U], WORD, Math(M::Pack4xU8), "The low byte of each lane."),
    row("pack4xI8", "v", NONE, &[VEC4I], WORD, Math(M::Pack4xI8), "The low byte of each lane."),
    row("pack4xU8Clamp", "v", NONE, &[VEC4U], WORD, Math(M::Pack4xU8Clamp), "Each lane as a byte, clamped to 0..255."),
    row("pack4xI8Clamp", "v", NONE, &[VEC4I], WORD, Math(M::Pack4xI8Clamp), "Each lane as a byte, clamped to -128..127."),
    row("unpack4x8unorm", "word", NONE, &[WORD], VEC4, Math(M::Unpack4x8unorm), "The inverse of `pack4x8unorm`."),
    row("unpack4x8snorm", "word", NONE, &[WORD], VEC4, Math(M::Unpack4x8snorm), "The inverse of `pack4x8snorm`."),
    row("unpack2x16unorm", "word", NONE, &[WORD], VEC2, Math(M::Unpack2x16unorm), "The inverse of `pack2x16unorm`."),
    row("unpack2x16snorm", "word", NONE, &[WORD], VEC2, Math(M::Unpack2x16snorm), "The inverse of `pack2x16snorm`."),
    row("unpack2x16float", "word", NONE, &[WORD], VEC2, Math(M::Unpack2x16float), "The inverse of `pack2x16float`."),
    row("unpack4xU8", "word", NONE, &[WORD], VEC4U, Math(M::Unpack4xU8), "The four bytes of a word."),
    row("unpack4xI8", "word", NONE, &[WORD], VEC4I, Math(M::Unpack4xI8), "The four bytes of a word, sign-extended."),
    row("dot4U8Packed", "a b", NONE, &[WORD, WORD], WORD, Math(M::Dot4U8Packed), "The dot product of two words' bytes."),
    row("dot4I8Packed", "a b", NONE, &[WORD, WORD], Exactly(Ty::Scalar(I32)), Math(M::Dot4I8Packed), "The dot product of two words' signed bytes."),

    unary("dpdx", SINGLE, Derivative(Axis::X, Control::None), "The change from one pixel to the next, in x."),
    unary("dpdy", SINGLE, Derivative(Axis::Y, Control::None), "The change from one pixel to the next, in y."),
    unary("fwidth", SINGLE, Derivative(Axis::Width, Control::None), "`abs(dpdx(x)) + abs(dpdy(x))`."),
    unary("dpdxCoarse", SINGLE, Derivative(Axis::X, Control::Coarse), "`dpdx`, which a 2x2 quad may share."),
    unary("dpdyCoarse", SINGLE, Derivative(Axis::Y, Control::Coarse), "`dpdy`, which a 2x2 quad may share."),
    unary("fwidthCoarse", SINGLE, Derivative(Axis::Width, Control::Coarse), "`fwidth`, which a 2x2 quad may share."),
    unary("dpdxFine", SINGLE, Derivative(Axis::X, Control::Fine), "`dpdx` in this pixel's own row."),
    unary("dpdyFine", SINGLE, Derivative(Axis::Y, Control::Fine), "`dpdy` in this pixel's own column."),
    unary("fwidthFine", SINGLE, Derivative(Axis::Width, Control::Fine), "`fwidth` in this pixel's own row and column."),

    row("arrayLength", "array", NONE, &[Memory], WORD, Op::ArrayLength, "The number of elements of a runtime-sized array."),
    row("atomicLoad", "place", ATOMIC, &[Memory], T, Atomic(AtomicOp::Load), "Reads an atomic."),
    row("atomicStore", "place value", ATOMIC, &[Memory, T], Void, Atomic(AtomicOp::Store), "Writes an atomic."),
    atomic("atomicAdd", A::Add, "Adds, and gives the value before."),
    atomic("atomicSub", A::Subtract, "Subtracts, and gives the value before."),
    atomic("atomicMin", A::Min, "Keeps the lesser, and gives the value before."),
    atomic("atomicMax", A::Max, "Keeps the greater, and gives the value before."),
    atomic("atomicAnd", A::And, "Applies `&`, and gives the value before."),
    atomic("atomicOr", A::InclusiveOr, "Applies `|`, and gives the value before."),
    atomic("atomicXor", A::ExclusiveOr, "Applies `^`, and gives the value before."),
    atomic("atomicExchange", A::Exchange { compare: None }, "Writes, and gives the value before."),
    row("atomicCompareExchangeWeak", "place expected value", WHOLE_ATOMIC, &[Memory, T, T], Struct(Predeclared::Exchange), Atomic(AtomicOp::CompareExchange), "Writes if the atomic holds `expected`, though it may fail anyway. Gives `old_value` and `exchanged`."),
    row("workgroupBarrier", "", NONE, &[], Void, Op::Barrier(Barrier::WORK_GROUP), "Waits for the workgroup, and for its writes to workgroup memory."),
    row("storageBarrier", "", NONE, &[], Void, Op::Barrier(Barrier::STORAGE), "Waits for the workgroup, and for its writes to storage buffers."),
    row("textureBarrier", "", NONE, &[], Void, Op::Barrier(Barrier::TEXTURE), "Waits for the workgroup, and for its writes to textures."),
    row("subgroupBarrier", "", NONE, &[], Void, Op::Barrier(Barrier::SUB_GROUP), "Waits for the subgroup, and for its writes."),
    row("workgroupUniformLoad", "place", NONE, &[Memory], T, Op::UniformLoad, "Reads workgroup memory between two barriers, giving a uniform value."),

    unary("subgroupAdd", NUMBER, Subgroup(S::Collective(Combine::Add, Reduce)), "The sum over the subgroup."),
    unary("subgroupMul", NUMBER, Subgroup(S::Collective(Combine::Mul, Reduce)), "The product over the subgroup."),
    unary("subgroupMin", NUMBER, Subgroup(S::Collective(Combine::Min, Reduce)), "The least in the subgroup."),
    unary("subgroupMax", NUMBER, Subgroup(S::Collective(Combine::Max, Reduce)), "The greatest in the subgroup."),
    unary("subgroupAnd", INTEGER, Subgroup(S::Collective(Combine::And, Reduce)), "`&` over the subgroup."),
    unary("subgroupOr", INTEGER, Subgroup(S::Collective(Combine::Or, Reduce)), "`|` over the subgroup."),
    unary("subgroupXor", INTEGER, Subgroup(S::Collective(Combine::Xor, Reduce)), "`^` over the subgroup."),
    row("subgroupAll", "condition", NONE, &[TRUTH], TRUTH, Subgroup(S::Collective(Combine::All, Reduce)), "Whether it holds for every invocation of the subgroup."),
    row("subgroupAny", "condition", NONE, &[TRUTH], TRUTH, Subgroup(S::Collective(Combine::Any, Reduce)), "Whether it holds for some invocation of the subgroup."),
    unary("subgroupExclusiveAdd", NUMBER, Subgroup(S::Collective(Combine::Add, ExclusiveScan)), "The sum over the invocations before this one."),
    unary("subgroupInclusiveAdd", NUMBER, Subgroup(S::Collective(Combine::Add, InclusiveScan)), "The sum over the invocations up to this one."),
    unary("subgroupExclusiveMul", NUMBER, Subgroup(S::Collective(Combine::Mul, ExclusiveScan)), "The product over the invocations before this one."),
    unary("subgroupInclusiveMul", NUMBER, Subgroup(S::Collective(Combine::Mul, InclusiveScan)), "The product over the invocations up to this one."),
    unary("subgroupBroadcastFirst", NUMBER, Subgroup(S::BroadcastFirst), "The value in the first active invocation."),
    row("subgroupBroadcast", "x lane", NUMBER, &[T, Integer], T, Subgroup(S::Broadcast), "The value in the invocation `lane`, a constant."),
    row("subgroupShuffle", "x lane", NUMBER, &[T, Integer], T, Subgroup(S::Shuffle), "The value in the invocation `lane`."),
    row("subgroupShuffleUp", "x delta", NUMBER, &[T, WORD], T, Subgroup(S::ShuffleUp), "The value in the invocation `delta` before this one."),
    row("subgroupShuffleDown", "x delta", NUMBER, &[T, WORD], T, Subgroup(S::ShuffleDown), "The value in the invocation `delta` after this one."),
    row("subgroupShuffleXor", "x mask", NUMBER, &[T, WORD], T, Subgroup(S::ShuffleXor), "The value in the invocation whose lane is this one's `^ mask`."),
    row("subgroupBallot", "condition", NONE, &[TRUTH], VEC4U, Subgroup(S::Ballot), "One bit for each invocation where it holds."),
    row("subgroupBallot", "", NONE, &[], VEC4U, Subgroup(S::Ballot), "One bit for each active invocation."),
    row("subgroupElect", "", NONE, &[], TRUTH, Subgroup(S::Elect), "True in the first active invocation only."),
    row("quadBroadcast", "x lane", NUMBER, &[T, Integer], T, Subgroup(S::QuadBroadcast), "The value in the invocation `lane` of this quad, a constant below 4."),
    unary("quadSwapX", NUMBER, Subgroup(S::QuadSwap(Direction::X)), "The value in the other column of this quad."),
    unary("quadSwapY", NUMBER, Subgroup(S::QuadSwap(Direction::Y)), "The value in the other row of this quad."),
    unary("quadSwapDiagonal", NUMBER, Subgroup(S::QuadSwap(Direction::Diagonal)), "The value in the opposite corner of this quad."),

    texture("textureSample", "texture sampler coordinate layer? offset?", TextureOp::Sample, "Samples at the level that the coordinate's derivatives choose."),
    texture("textureSampleBias", "texture sampler coordinate layer? bias offset?", TextureOp::SampleBias, "`textureSample`, with `bias` added to the level."),
    texture("textureSampleLevel", "texture sampler coordinate layer? level offset?", TextureOp::SampleLevel, "Samples at a given level."),
    texture("textureSampleGrad", "texture sampler coordinate layer? ddx ddy offset?", TextureOp::SampleGrad, "Samples at the level that the given derivatives choose."),
    texture("textureSampleCompare", "texture sampler coordinate layer? depth offset?", TextureOp::SampleCompare, "Compares `depth` with a depth texture, and filters the results."),
    texture("textureSampleCompareLevel", "texture sampler coordinate layer? depth offset?", TextureOp::SampleCompareLevel, "`textureSampleCompare` at level 0."),
    texture("textureSampleBaseClampToEdge", "texture sampler coordinate", TextureOp::SampleClamped, "Samples level 0, never past the centres of the edge texels."),
    texture("textureGather", "channel? texture sampler coordinate layer? offset?", TextureOp::Gather, "One channel of the four texels that a sample would blend."),
    texture("textureGatherCompare", "texture sampler coordinate layer? depth offset?", TextureOp::GatherCompare, "Compares `depth` with the four texels that a sample would blend."),
    texture("textureLoad", "texture coordinate layer? levelOrSample?", TextureOp::Load, "Reads one texel, with no sampler."),
    texture("textureStore", "texture coordinate layer? texel", TextureOp::Store, "Writes one texel of a storage texture."),
    texture("textureDimensions", "texture level?", TextureOp::Dimensions, "The size in texels."),
    texture("textureNumLayers", "texture", TextureOp::Layers, "The number of layers of an array texture."),
    texture("textureNumLevels", "texture", TextureOp::Levels, "The number of mip levels."),
    texture("textureNumSamples", "texture", TextureOp::Samples, "The number of samples in each texel."),
    texture_atomic("textureAtomicAdd", A::Add, "Adds to one texel, atomically."),
    texture_atomic("textureAtomicMin", A::Min, "Keeps the lesser in one texel, atomically."),
    texture_atomic("textureAtomicMax", A::Max, "Keeps the greater in one texel, atomically."),
    texture_atomic("textureAtomicAnd", A::And, "Applies `&` to one texel, atomically."),
    texture_atomic("textureAtomicOr", A::InclusiveOr, "Applies `|` to one texel, atomically."),
    texture_atomic("textureAtomicXor", A::ExclusiveOr, "Applies `^` to one texel, atomically."),

    row("rayQueryInitialize", "query scene ray", NONE, &[QUERY, Slot::Named("acceleration_structure"), Slot::Named("RayDesc")], Void, Op::Ray(R::Initialize), "Starts a query along `ray`."),
    ray("rayQueryProceed", TRUTH, R::Proceed, "Goes on to the next candidate, and says whether there is one."),
    ray("rayQueryConfirmIntersection", Void, R::Confirm, "Takes the candidate, a triangle, as a hit."),
    row("rayQueryGenerateIntersection", "query t", NONE, &[QUERY, Exactly(Ty::Scalar(F32))], Void, Op::Ray(R::Generate), "Takes the candidate, a box, as a hit at the distance `t`."),
    ray("rayQueryTerminate", Void, R::Terminate, "Ends the search, and keeps the hit so far."),
    ray("rayQueryGetCommittedIntersection", Slot::Named("RayIntersection"), R::Intersection { committed: true }, "The nearest hit so far."),
    ray("rayQueryGetCandidateIntersection", Slot::Named("RayIntersection"), R::Intersection { committed: false }, "The candidate that `rayQueryProceed` has stopped at."),
    ray("getCommittedHitVertexPositions", Slot::Named("array<vec3, 3>"), R::Positions { committed: true }, "The corners of the nearest triangle so far, in object space."),
    ray("getCandidateHitVertexPositions", Slot::Named("array<vec3, 3>"), R::Positions { committed: false }, "The corners of the candidate triangle, in object space."),
];
