//! Matrices of two rows in uniforms, whose columns are 8 bytes apart.
//!
//! naga's GLSL leaves them to std140, which puts the columns 16 apart and moves every later field. Its HLSL
//! loses casts on the way out of the buffer, and its SPIR-V writer panics on one in an array of buffers.
//! So the buffer is declared with a vector for each column.

use super::facts::{Facts, Holds};
use super::toolkit::{Editor, Expr, Index, Path, Rule};
use naga::{AddressSpace, Expression, Handle, Span, StructMember, Type, TypeInner, UniqueArena, VectorSize};
use rustc_hash::FxHashMap;

pub const DECLARE_COLUMNS: Rule = Rule::Module(
    |facts| facts.module.global_variables.iter().any(|(_, global)| is_split(facts, global.space, global.ty)),
    |facts, module| {
        let mut known = FxHashMap::default();
        for (_, global) in module.global_variables.iter_mut().filter(|(_, each)| is_split(facts, each.space, each.ty)) {
            global.ty = with_columns(facts, &mut module.types, &mut known, global.ty);
        }
    },
);

pub const READ_COLUMNS: Rule =
    Rule::Load(|code, path| path.root_ty().is_some_and(|ty| is_split(code.facts, path.space, ty)), read);

fn is_split(facts: &Facts, space: AddressSpace, ty: Handle<Type>) -> bool {
    let is_array = || matches!(facts.module.types[ty].inner, TypeInner::BindingArray { .. });
    space == AddressSpace::Uniform
        && (facts.holds(ty, Holds::TWO_ROWS) || facts.holds(ty, Holds::ANY_TWO_ROWS) && is_array())
}

/// How many columns `inner` has, if it is such a matrix.
fn columns(inner: &TypeInner) -> Option<u32> {
    match *inner {
        TypeInner::Matrix { columns, rows: VectorSize::Bi, .. } => Some(columns as u32),
        _ => None,
    }
}

/// The columns of a field are fields of its struct, since a struct of their own would start on 16 bytes.
fn with_columns(
    facts: &Facts,
    types: &mut UniqueArena<Type>,
    known: &mut FxHashMap<Handle<Type>, Handle<Type>>,
    ty: Handle<Type>,
) -> Handle<Type> {
    if let Some(&done) = known.get(&ty).or((!facts.holds(ty, Holds::ANY_TWO_ROWS)).then_some(&ty)) {
        return done;
    }
    let fields = |types: &mut UniqueArena<Type>, matrix: Handle<Type>, name: &str, offset: u32| -> Option<Vec<_>> {
        let (count, scalar) = columns(&types[matrix].inner).zip(types[matrix].inner.scalar())?;
        let ty = types.insert(Type { name: None, inner: scalar.to_inner_vector(VectorSize::Bi) }, Span::UNDEFINED);
        let field = |index| StructMember {
            name: Some(format!("{name}_{index}")),
            ty,
            binding: None,
            offset: offset + index * 2 * u32::from(scalar.width),
        };
        Some((0..count).map(field).collect())
    };
    let mut new = types[ty].clone();
    match &mut new.inner {
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
            *base = with_columns(facts, types, known, *base)
        }
        TypeInner::Struct { members, .. } => {
            for member in std::mem::take(members) {
                match fields(types, member.ty, member.name.as_deref().unwrap_or_default(), member.offset) {
                    Some(columns) => members.extend(columns),
                    None => members.push(StructMember { ty: with_columns(facts, types, known, member.ty), ..member }),
                }
            }
        }
        matrix => {
            let span = matrix.size(facts.module.to_ctx());
            let inner = TypeInner::Struct { members: fields(types, ty, "column", 0).unwrap_or_default(), span };
            new = Type { name: Some("Columns".to_owned()), inner };
        }
    }
    *known.entry(ty).or_insert(types.insert(new, Span::UNDEFINED))
}

fn read(editor: &mut Editor, path: Path) -> Expr {
    let code = editor.old;
    let wholes = path.steps.iter().map(|step| &step.whole).chain([&path.ty]).map(|ty| code.inner(ty));
    let matrix = wholes.enumerate().find_map(|(position, inner)| Some((position, inner, columns(inner)?)));
    if matrix.is_none() && path.ty.handle().is_some_and(|ty| code.facts.holds(ty, Holds::ANY_TWO_ROWS)) {
        return editor.load_parts(path);
    }
    let (before, after) = path.steps.split_at(matrix.map_or(path.steps.len(), |(position, ..)| position));
    let (mut pointer, mut first) = (path.root, 0);
    for (position, step) in before.iter().enumerate() {
        let (TypeInner::Struct { members, .. }, Index::Fixed(index)) = (code.inner(&step.whole), step.index) else {
            pointer = editor.step(pointer, step.index);
            continue;
        };
        let width = |member: &StructMember| columns(&code.facts.module.types[member.ty].inner).unwrap_or(1);
        let index = members[..index as usize].iter().map(width).sum();
        if matrix.is_some() && position + 1 == before.len() {
            first = index;
        } else {
            pointer = editor.step(pointer, Index::Fixed(index));
        }
    }
    let Some((_, inner, count)) = matrix else { return editor.add(Expression::Load { pointer }) };
    let load_column = |index| {
        let pointer = editor.step(pointer, Index::Fixed(index));
        editor.add(Expression::Load { pointer })
    };
    let components = (first..first + count).map(load_column).collect();
    let ty = editor.ty(inner.clone());
    let whole = editor.add(Expression::Compose { ty, components });
    after.iter().fold(whole, |value, step| editor.step(value, step.index))
}

/// naga declares a uniform array of any matrices `row_major`, and DXC misplaces them when it copies that whole.
pub const READ_ARRAYS_BY_ELEMENTS: Rule = Rule::Load(
    |code, path| {
        let inner = |inner: &TypeInner| match *inner {
            TypeInner::Array { base, .. } => Some(&code.facts.module.types[base].inner),
            _ => None,
        };
        let elements = || std::iter::successors(inner(code.inner(&path.ty)), |outer| inner(outer));
        path.space == AddressSpace::Uniform && matches!(elements().last(), Some(TypeInner::Matrix { .. }))
    },
    |editor, path| editor.load_parts(path),
);
