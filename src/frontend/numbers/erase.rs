//! Replaces each plain type that is left, in variables, lists and structs, by the type that holds it.

use super::cells::{CellId, Cells};
use super::uses::{Holder, Want};
use crate::budget::Cost;
use crate::frontend::constant::Const;
use crate::frontend::ids::{Id, InstanceId, StructId};
use crate::frontend::tree::{Checked, GlobalKind};
use crate::frontend::types::Ty;

fn erased<'a>(checked: &Checked<'a>, cells: &Cells, ty: Ty<'a>, own: Option<CellId>) -> Ty<'a> {
    let (types, part) = (&checked.types, |part: &Ty<'a>| erased(checked, cells, *part, None));
    match ty {
        Ty::Plain(_) => {
            cells.storage_of(checked, ty, own).map_or(Want::default(), |storage| cells.want_of(storage)).holder().ty()
        }
        Ty::Optional(..) | Ty::Array(..) | Ty::Record(..) if !types.measure(ty).holds.plain => ty,
        Ty::Optional(inner, absence) => types.optional(erased(checked, cells, *inner, own), absence),
        Ty::Array(element, length) => types.array(part(element), length),
        Ty::Record(key, value, count) => Ty::Record(key, types.keep(part(value)), count),
        _ => ty,
    }
}

/// `affected` are those of the `live` instances whose nodes have plain types.
pub fn erase(checked: &mut Checked, live: &[InstanceId], affected: &[InstanceId], cells: &Cells) {
    if cells.cells.iter().any(|(id, cell)| matches!(id, CellId::Site(_)) && cell.want.holder() == Holder::Wide) {
        widen_constants(checked, affected, cells);
    }
    if !affected.is_empty() {
        let types: Vec<_> = checked.types.interned().map(|ty| erased(checked, cells, ty, None)).collect();
        let ids: Vec<_> = types.into_iter().map(|ty| checked.types.intern(ty)).collect();
        for &instance in affected {
            checked.instances[instance].body.nodes_mut().iter_mut().for_each(|node| node.ty = ids[node.ty.index()]);
        }
    }
    for &id in live {
        checked.instances[id].result =
            checked.instances[id].result.map(|ty| erased(checked, cells, ty, Some(CellId::Result(id))));
    }
    for id in checked.vars.ids() {
        checked.vars[id].ty = erased(checked, cells, checked.vars[id].ty, Some(CellId::Var(id)));
    }
    for id in checked.globals.ids() {
        checked.globals[id].ty = erased(checked, cells, checked.globals[id].ty, None);
    }
    for id in checked.types.structs.ids() {
        erase_fields(checked, cells, id);
    }
}

fn erase_fields(checked: &mut Checked, cells: &Cells, id: StructId) {
    for index in 0..checked.types.structs[id].fields.len() {
        checked.types.structs[id].fields[index].ty =
            erased(checked, cells, checked.types.structs[id].fields[index].ty, None);
    }
}

/// Writes the numbers of wide sites as two words in each constant object.
fn widen_constants(checked: &mut Checked, affected: &[InstanceId], cells: &Cells) {
    for &instance in affected {
        for node in checked.instances[instance].body.ids() {
            let body = &checked.instances[instance].body;
            let (ty, value) = (checked.types[body[node].ty], body.constant(node));
            if let Some(value) = value.filter(|_| ty.is_object()).map(|value| widened(checked, cells, value, ty)) {
                checked.instances[instance].body.set_constant(node, value);
            }
        }
    }
    for id in checked.globals.ids() {
        let (ty, mut kind) = (checked.globals[id].ty, checked.globals[id].kind.clone());
        if let GlobalKind::Constant(value) | GlobalKind::Private(value) = &mut kind {
            *value = widened(checked, cells, value, ty);
        }
        checked.globals[id].kind = kind;
    }
}

fn widened<'a>(checked: &Checked<'a>, cells: &Cells, value: &Const, ty: Ty<'a>) -> Const {
    match value {
        _ if !checked.types.measure(ty).holds.plain || !checked.types.budget.spend(1, Cost::Item) => value.clone(),
        Const::Number(number) if erased(checked, cells, ty, None) == Holder::Wide.ty() => {
            Holder::Wide.constant(*number)
        }
        Const::List(parts) => {
            let part = |(index, part)| widened(checked, cells, part, checked.types.part(ty, index));
            Const::List(parts.iter().enumerate().map(part).collect())
        }
        _ => value.clone(),
    }
}
