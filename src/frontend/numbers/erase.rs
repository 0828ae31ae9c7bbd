//! Replaces each plain type that is left, in variables, lists and structs, by the type that holds it.

use super::cells::{CellId, Cells};
use super::uses::Want;
use crate::frontend::ids::{Id, InstanceId, StructId};
use crate::frontend::tree::Checked;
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
