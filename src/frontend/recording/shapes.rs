//! Describes a call of `console` to the host.

use crate::budget::Cost;
use crate::frontend::console::{self, Piece, Shape, Site};
use crate::frontend::tree::Checked;
use crate::frontend::types::{Length, Scalar, StructKind, Ty, Types, UnionMember};

/// The call with this `number`, whose values have these `types`.
pub fn site<'a>(checked: &Checked<'a>, number: usize, types: &[Ty<'a>]) -> Site {
    let (call, mut pieces) = (&checked.logs.calls[number], Vec::new());
    for (index, text) in call.texts.iter().enumerate() {
        pieces.extend((!text.is_empty()).then(|| Piece::Text(text.clone())));
        pieces.extend(types.get(index).map(|ty| Piece::Value(shape(&checked.types, *ty))));
    }
    Site { span: call.span, level: call.level, is_table: call.is_table, pieces }
}

fn shape<'a>(types: &Types<'a>, ty: Ty<'a>) -> Shape {
    let inner = |part: Ty<'a>| crate::stack::with_stack(|| shape(types, part));
    let scalar = recorded(ty.scalar().unwrap_or(Scalar::U32));
    // Each site has its own copy of every string, and so has each copy of the reflection.
    let strings = match ty {
        Ty::Key(keys) | Ty::Record(&Ty::Key(keys), ..) => keys.len(),
        Ty::Struct(id) => types.structs[id].fields.len() + types.structs[id].members.len(),
        _ => 0,
    };
    match (ty, ty.indexed()) {
        _ if !types.budget.spend(4 * strings, Cost::Node) => Shape::Scalar { scalar },
        (Ty::Vector(lanes, _), _) => Shape::Vector { scalar, length: lanes.into() },
        (Ty::Matrix(columns, rows, _), _) => Shape::Matrix { scalar, columns: columns.into(), rows: rows.into() },
        (Ty::Record(Ty::Key(keys), value, _), _) => Shape::Struct {
            name: String::new(),
            fields: keys.iter().map(|key| (key.to_string(), inner(*value))).collect(),
        },
        (_, Some((element, Length::Fixed(length)))) => Shape::Array { element: inner(element).into(), length },
        (Ty::Optional(payload, _), _) => Shape::Optional { payload: inner(*payload).into() },
        (Ty::Key(keys), _) => Shape::Key { strings: keys.iter().map(ToString::to_string).collect() },
        (Ty::Struct(id), _) => {
            let declared = &types.structs[id];
            let fields = declared.fields.iter().map(|field| (field.name.to_string(), inner(field.ty)));
            let name = if declared.is_anonymous { String::new() } else { declared.name.clone() };
            match declared.kind {
                StructKind::Tuple => Shape::Tuple { elements: fields.map(|(_, shape)| shape).collect() },
                _ if declared.members.is_empty() => Shape::Struct { name, fields: fields.collect() },
                _ => {
                    let is_float = declared.fields[0].ty.scalar().is_some_and(Scalar::is_float);
                    let word = |tag: &f64| if is_float { (*tag as f32).to_bits() } else { *tag as i64 as u32 };
                    let member = |member: &UnionMember| (member.tags.iter().map(word).collect(), member.slots.clone());
                    Shape::Union {
                        name,
                        fields: fields.collect(),
                        members: declared.members.iter().map(member).collect(),
                    }
                }
            }
        }
        _ => Shape::Scalar { scalar },
    }
}

fn recorded(scalar: Scalar) -> console::Scalar {
    use console::Scalar as S;
    [S::Bool, S::I32, S::U32, S::F32, S::F16, S::I64, S::U64, S::I16, S::U16, S::F64][scalar as usize]
}
