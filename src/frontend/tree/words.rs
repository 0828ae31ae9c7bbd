//! Scalars, vectors and matrices as words of a buffer.

use super::Builder;
use crate::frontend::ids::NodeId;
use crate::frontend::types::{F32, Length, Scalar, Ty, U32};

const PAIR: Ty = Ty::Vector(2, Scalar::U32);

fn parts(ty: Ty<'_>) -> Option<(Ty<'_>, u32)> {
    if let Some((part, Length::Fixed(count))) = ty.indexed() { Some((part, count)) } else { None }
}

pub fn word_count(ty: Ty) -> u32 {
    parts(ty)
        .map_or(ty.scalar().map_or(1, |scalar| scalar.bits().div_ceil(32)), |(part, count)| count * word_count(part))
}

/// The words of what is at `place`, which gives a new node each time.
pub fn to_words(code: &Builder, place: &dyn Fn() -> NodeId) -> Vec<NodeId> {
    let (ty, value) = (code.ty(place()), || code.read(place()));
    match (ty, parts(ty)) {
        (_, Some((_, count))) => {
            (0..count as usize).flat_map(|index| to_words(code, &|| code.part(place(), index))).collect()
        }
        _ if word_count(ty) == 2 => {
            (0..2).map(|half| code.read(code.part(code.builtin("bitcast", [value()], PAIR), half))).collect()
        }
        (Ty::Scalar(scalar), _) if scalar.is_float() => vec![code.builtin("bitcast", [code.cast(value(), F32)], U32)],
        _ => vec![code.cast(value(), U32)],
    }
}

pub fn from_words<'a>(code: &Builder<'_, 'a>, ty: Ty<'a>, words: &mut dyn Iterator<Item = NodeId>) -> NodeId {
    match (ty, parts(ty)) {
        (_, Some((part, count))) => code.compose(ty, (0..count).map(|_| from_words(code, part, words))),
        _ if word_count(ty) == 2 => code.builtin("bitcast", [code.compose(PAIR, words.take(2))], ty),
        (Ty::Scalar(scalar), _) if scalar.is_float() => code.cast(code.builtin("bitcast", words.take(1), F32), ty),
        _ => code.cast(words.next().unwrap_or_default(), ty),
    }
}
