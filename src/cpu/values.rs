//! Arguments and results of direct calls, between JSON and words.

use super::expr::word;
use super::machine::Word;
use naga::{ArraySize, Module, Scalar, ScalarKind, StructMember, Type, TypeInner};
use serde_json::Value;

/// The element of a vector, a matrix or an array, and how many there are.
fn elements(module: &Module, ty: &Type) -> Option<(Type, usize)> {
    let plain = |inner| Type { name: None, inner };
    match ty.inner {
        TypeInner::Vector { size, scalar } => Some((plain(TypeInner::Scalar(scalar)), size as usize)),
        TypeInner::Matrix { columns, rows, scalar } => {
            Some((plain(TypeInner::Vector { size: rows, scalar }), columns as usize))
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            Some((module.types[base].clone(), count.get() as usize))
        }
        _ => None,
    }
}

/// The member that holds an optional's value. Flags for presence and for `null` follow it.
fn optional(members: &[StructMember]) -> Option<&StructMember> {
    members
        .first()
        .filter(|_| members.iter().map(|member| member.name.as_deref()).eq(["value", "present", "is_null"].map(Some)))
}

/// Adds the words of `value` as a `ty`. With no value they are zero.
pub fn encode(module: &Module, ty: &Type, value: Option<&Value>, words: &mut Vec<u32>) -> Result<(), String> {
    let wrong = |wanted: &str| Err(format!("expected {wanted}, found `{}`", value.unwrap_or(&Value::Null)));
    if let Some((element, count)) = elements(module, ty) {
        if value.is_some_and(|value| value.as_array().is_none_or(|list| list.len() != count)) {
            return wrong(&format!("an array of {count}"));
        }
        return (0..count).try_for_each(|index| encode(module, &element, value.map(|list| &list[index]), words));
    }
    match (&ty.inner, value) {
        (TypeInner::Struct { members, .. }, _) => {
            if let Some(inner) = optional(members) {
                let present = value.filter(|value| !value.is_null());
                encode(module, &module.types[inner.ty], present, words)?;
                words.extend([present.is_some().word(), present.is_none().word()]);
                return Ok(());
            }
            let names: Vec<_> = members.iter().flat_map(|member| member.name.as_deref()).collect();
            let fits = |value: &Value| match value {
                Value::Array(items) => items.len() == names.len(),
                Value::Object(fields) => fields.keys().all(|name| names.contains(&name.as_str())),
                _ => false,
            };
            if !value.is_none_or(fits) {
                return wrong(&format!("an object with `{}`", names.join("`, `")));
            }
            let mut position = 0..;
            for member in members {
                let field = value.zip(member.name.as_deref()).map(|(value, name)| {
                    value
                        .get(name)
                        .or(position.next().and_then(|index| value.get(index)))
                        .or(matches!(&module.types[member.ty].inner, TypeInner::Struct { members, .. } if optional(members).is_some()).then_some(&Value::Null))
                        .ok_or(format!("the field `{name}` is missing"))
                });
                encode(module, &module.types[member.ty], field.transpose()?, words)?;
            }
        }
        (_, None) => words.push(0),
        (&TypeInner::Scalar(Scalar::BOOL), Some(value)) => words
            .push(value.as_bool().map_or_else(|| wrong("`true` or `false`").map(|()| 0), |truth| Ok(truth.word()))?),
        (inner, Some(value)) => {
            let scalar = inner.scalar().unwrap_or(Scalar::F32);
            match value.as_f64().filter(|number| crate::reflect::Scalar::from(scalar).encode(*number).is_some()) {
                Some(number) => words.push(word(scalar, number)),
                None => return wrong(&format!("a `{}`", crate::reflect::Scalar::from(scalar))),
            }
        }
    }
    Ok(())
}

/// Takes a `ty` from `words`. A float that JSON cannot hold is `"NaN"`, `"inf"` or `"-inf"`.
pub fn decode(module: &Module, ty: &Type, words: &mut dyn Iterator<Item = u32>) -> Value {
    if let Some((element, count)) = elements(module, ty) {
        return (0..count).map(|_| decode(module, &element, words)).collect();
    }
    if let TypeInner::Struct { members, .. } = &ty.inner {
        let fields =
            members.iter().map(|member| (member.name.clone(), decode(module, &module.types[member.ty], words)));
        let mut fields: Vec<_> = fields.filter_map(|(name, value)| Some((name?, value))).collect();
        return match optional(members) {
            Some(_) if fields[1].1 == true => fields.swap_remove(0).1,
            Some(_) => Value::Null,
            None if !fields.is_empty()
                && fields.iter().enumerate().all(|(index, (name, _))| *name == format!("item{index}")) =>
            {
                fields.into_iter().map(|(_, value)| value).collect()
            }
            None => Value::Object(fields.into_iter().collect()),
        };
    }
    let word = words.next().unwrap_or(0);
    match ty.inner.scalar_kind() {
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
