//! Arguments and results of direct calls, between JSON and words.

use super::word::{Word, double_of, double_words, from_words, is_long_or_short, range, to_words, word, words_in};
use crate::frontend::lower::{self, StructForm};
use crate::{Shader, reflect};
use naga::proc::TypeResolution;
use naga::{ArraySize, Handle, Scalar, ScalarKind, StructMember, Type, TypeInner};
use serde_json::Value;

/// The element of a vector, a matrix or an array, and how many there are.
fn elements(inner: &TypeInner) -> Option<(TypeResolution, usize)> {
    match *inner {
        TypeInner::Vector { size, scalar } => Some((TypeResolution::Value(TypeInner::Scalar(scalar)), size as usize)),
        TypeInner::Matrix { columns, rows, scalar } => {
            Some((TypeResolution::Value(TypeInner::Vector { size: rows, scalar }), columns as usize))
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            Some((TypeResolution::Handle(base), count.get() as usize))
        }
        _ => None,
    }
}

fn form(shader: &Shader, ty: Handle<Type>) -> Option<StructForm> {
    shader.origins.structs.get(&ty).map(|origin| origin.form)
}

/// The strings of the key that a value is, or holds in arrays and optionals.
pub type Keys<'s> = Option<&'s [String]>;

fn keys_at(all: &[lower::Keys], index: usize) -> Keys<'_> {
    all.get(index)?.as_deref()
}

pub fn parameter_keys<'s>(shader: &'s Shader, function: &str, index: usize) -> Keys<'s> {
    keys_at(shader.origins.parameter_keys.get(function)?, index)
}

/// A key is given as its string or as its rank.
fn rank(keys: &[String], value: &Value) -> Result<u32, String> {
    let rank = match value {
        Value::String(text) => keys.iter().position(|key| key == text),
        _ => integer(value).and_then(|rank| usize::try_from(rank).ok()).filter(|rank| *rank < keys.len()),
    };
    rank.map(|rank| rank as u32).ok_or_else(|| {
        let strings: Vec<_> = keys.iter().map(|key| format!("{key:?}")).collect();
        expected(&format!("one of {}, or its index below {}", strings.join(", "), keys.len()), value)
    })
}

/// The help for a value of the wrong shape.
pub const SHAPES: &str = "a vector is an array, and a struct an object";

/// The help that goes with [`miscounted`].
pub const GIVE_ALL: &str = "give every one, also where it has a default";

pub fn miscounted(function: &str, parameters: &[&str], given: usize) -> String {
    format!("`{function}({})` takes {} arguments, not {given}", parameters.join(", "), parameters.len())
}

pub fn expected(wanted: &str, found: &Value) -> String {
    /// A file may hold millions of numbers.
    const SHOWN: usize = 200;
    let mut found = found.to_string();
    if let Some((end, _)) = found.char_indices().nth(SHOWN) {
        found.replace_range(end.., "...");
    }
    format!("expected {wanted}, found `{found}`")
}

/// A number, or a string of digits. A float counts only where it cannot have been rounded.
fn integer(value: &Value) -> Option<i128> {
    let is_exact = |float: &f64| float.fract() == 0. && float.abs() < 2f64.powi(53);
    match value {
        Value::String(digits) => digits.parse().ok(),
        Value::Number(number) => number.as_i128().or(number.as_f64().filter(is_exact).map(|float| float as i128)),
        _ => None,
    }
}

/// A number, or the text that [`decode`] gives for one that JSON cannot hold.
fn double(value: &Value) -> Option<f64> {
    match value.as_str() {
        Some(text @ ("NaN" | "inf" | "-inf")) => text.parse().ok(),
        _ => value.as_f64(),
    }
}

fn is_double(shader: &Shader, ty: &TypeResolution) -> bool {
    ty.handle().is_some_and(|ty| shader.is_double(ty))
}

/// Adds the words of `value` as a `ty`. With no value they are zero.
pub fn encode(
    shader: &Shader,
    ty: &TypeResolution,
    keys: Keys,
    value: Option<&Value>,
    words: &mut Vec<u32>,
) -> Result<(), String> {
    let inner = ty.inner_with(&shader.module.types);
    if is_double(shader, ty) {
        let number = value.map_or(Ok(0.), |value| double(value).ok_or_else(|| expected("a `f64`", value)))?;
        words.extend(double_words(number));
        return Ok(());
    }
    if let Some((element, count)) = elements(inner) {
        expect_array(value, count)?;
        return (0..count).try_for_each(|index| encode(shader, &element, keys, value.map(|list| &list[index]), words));
    }
    match (inner, value) {
        (TypeInner::Struct { members, .. }, _) => {
            let origin = ty.handle().and_then(|ty| shader.origins.structs.get(&ty));
            return match origin.map(|origin| origin.form) {
                Some(StructForm::Optional) => encode_optional(shader, members, keys, value, words),
                Some(StructForm::Doubles) => {
                    expect_array(value, members.iter().filter(|member| member.name.is_some()).count())?;
                    encode_struct(shader, members, &[], value, words)
                }
                _ => encode_struct(shader, members, origin.map_or(&[], |origin| &origin.keys), value, words),
            };
        }
        (_, None) => words.extend(std::iter::repeat_n(0, inner.scalar().map_or(1, words_in))),
        (&TypeInner::Scalar(Scalar::U32), Some(value)) if let Some(keys) = keys => words.push(rank(keys, value)?),
        (&TypeInner::Scalar(scalar), Some(value)) if is_long_or_short(scalar) => {
            let (least, most) = range(scalar).into_inner();
            let integer = integer(value).filter(|integer| (least..=most).contains(integer));
            let integer = integer.ok_or_else(|| expected(&format!("an integer from {least} to {most}"), value))?;
            words.extend(&to_words(scalar, integer)[..words_in(scalar)]);
        }
        (&TypeInner::Scalar(Scalar::BOOL), Some(value)) => {
            words.push(value.as_bool().ok_or_else(|| expected("`true` or `false`", value))?.word());
        }
        (_, Some(value)) => {
            let scalar = inner.scalar().unwrap_or(Scalar::F32);
            let reflected = reflect::Scalar::from(scalar);
            let number = value.as_f64().filter(|number| reflected.holds(*number));
            words.push(word(scalar, number.ok_or_else(|| expected(&format!("a `{reflected}`"), value))?));
        }
    }
    Ok(())
}

fn expect_array(value: Option<&Value>, count: usize) -> Result<(), String> {
    match value.filter(|value| value.as_array().is_none_or(|list| list.len() != count)) {
        Some(wrong) => Err(expected(&format!("an array of {count}"), wrong)),
        None => Ok(()),
    }
}

fn encode_optional(
    shader: &Shader,
    members: &[StructMember],
    keys: Keys,
    value: Option<&Value>,
    words: &mut Vec<u32>,
) -> Result<(), String> {
    let present = value.filter(|value| !value.is_null());
    let (is_present, is_null) = (Value::Bool(present.is_some()), Value::Bool(present.is_none()));
    let mut fields = [present, Some(&is_present), Some(&is_null)].into_iter();
    members.iter().try_for_each(|member| {
        let field = member.name.as_ref().and_then(|_| fields.next()?);
        encode(shader, &TypeResolution::Handle(member.ty), keys, field, words)
    })
}

/// The fields are given by name, or in order. A member with no name is padding.
fn encode_struct(
    shader: &Shader,
    members: &[StructMember],
    keys: &[lower::Keys],
    value: Option<&Value>,
    words: &mut Vec<u32>,
) -> Result<(), String> {
    let names: Vec<_> = members.iter().flat_map(|member| member.name.as_deref()).collect();
    let fits = |value: &Value| match value {
        Value::Array(items) => items.len() == names.len(),
        Value::Object(fields) => fields.keys().all(|name| names.contains(&name.as_str())),
        _ => false,
    };
    if let Some(wrong) = value.filter(|value| !fits(value)) {
        return Err(expected(&format!("an object with `{}`", names.join("`, `")), wrong));
    }
    let mut positions = 0..;
    for member in members {
        let omitted = (form(shader, member.ty) == Some(StructForm::Optional)).then_some(&Value::Null);
        let position = member.name.as_ref().and_then(|_| positions.next());
        let field = value.zip(member.name.as_deref()).map(|(value, name)| {
            let in_order = position.and_then(|position| value.get(position));
            value.get(name).or(in_order).or(omitted).ok_or_else(|| format!("the field `{name}` is missing"))
        });
        let keys = position.and_then(|position| keys_at(keys, position));
        encode(shader, &TypeResolution::Handle(member.ty), keys, field.transpose()?, words)?;
    }
    Ok(())
}

/// Takes a `ty` from `words`. A float that JSON cannot hold is `"NaN"`, `"inf"` or `"-inf"`.
pub fn decode(shader: &Shader, ty: &TypeResolution, words: &mut dyn Iterator<Item = u32>) -> Value {
    let inner = ty.inner_with(&shader.module.types);
    if is_double(shader, ty) {
        let number = double_of(std::array::from_fn(|_| words.next().unwrap_or(0)));
        return serde_json::Number::from_f64(number).map_or_else(|| number.to_string().into(), Value::Number);
    }
    if let Some((element, count)) = elements(inner) {
        return (0..count).map(|_| decode(shader, &element, words)).collect();
    }
    if let TypeInner::Struct { members, .. } = inner {
        let field = |member: &StructMember| {
            // Padding takes its words too.
            let value = decode(shader, &TypeResolution::Handle(member.ty), words);
            Some((member.name.clone()?, value))
        };
        let mut fields: Vec<_> = members.iter().filter_map(field).collect();
        return match (ty.handle().and_then(|ty| form(shader, ty)), &mut fields[..]) {
            (Some(StructForm::Optional), [(_, value), (_, Value::Bool(true)), _]) => value.take(),
            (Some(StructForm::Optional), _) => Value::Null,
            (Some(StructForm::Tuple | StructForm::Doubles), [_, ..]) => {
                fields.into_iter().map(|(_, value)| value).collect()
            }
            _ => Value::Object(fields.into_iter().collect()),
        };
    }
    let word = words.next().unwrap_or(0);
    let mut long = |scalar| from_words(scalar, [word, words.next().unwrap_or(0)]);
    match inner.scalar_kind() {
        Some(ScalarKind::Sint) if inner.scalar_width() == Some(8) => (long(Scalar::I64) as i64).into(),
        Some(ScalarKind::Uint) if inner.scalar_width() == Some(8) => (long(Scalar::U64) as u64).into(),
        Some(ScalarKind::Bool) => bool::from_word(word).into(),
        Some(ScalarKind::Sint) => i32::from_word(word).into(),
        // Through its shortest text, so that 0.1 stays 0.1.
        Some(ScalarKind::Float) => {
            let text = f32::from_word(word).to_string();
            text.parse().ok().and_then(serde_json::Number::from_f64).map_or(Value::String(text), Value::Number)
        }
        _ => word.into(),
    }
}
