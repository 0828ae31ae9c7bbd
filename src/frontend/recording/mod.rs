//! Makes the calls of `console` record, in a buffer that the host reads back.
//!
//! [`prepare`] adds the buffer before kernels are cut into steps, since those must name their invocations. [`finish`]
//! then writes a function for each call, which `lower` calls in its place.

mod recorders;
mod shapes;

use super::aliases::{self, Plans};
use super::builtins::{Builtin, Op};
use super::constant::Const;
use super::errors;
use super::ids::{InstanceId, NodeId};
use super::tree::{Body, Checked, Entry, Global, GlobalKind, Kind, List, Recording};
use super::types::{Field, Length, Scalar, Struct, StructKind, Ty, U32};
use crate::diagnostic::Report;
use crate::source::Span;
use naga::{AddressSpace, ResourceBinding, ShaderStage, StorageAccess};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Reversed, Walker};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// The storage buffers that every device lets one stage have.
const STORAGE_BUFFERS: usize = 8;

/// The arguments of each call of `console` that `body` may make.
fn calls_in(body: &Body) -> impl Iterator<Item = List> {
    let arguments = |node: NodeId| match body[node].kind {
        Kind::Builtin(Builtin { op: Op::Log, .. }, arguments) => Some(arguments),
        _ => None,
    };
    body.running(body.root).into_iter().filter_map(arguments)
}

fn functions(checked: &Checked) -> Vec<InstanceId> {
    checked.live_instances().filter(|id| *id != InstanceId::OUTSIDE).collect()
}

/// The functions that log, or call one that does.
fn logging(checked: &Checked) -> FxHashSet<InstanceId> {
    let logs = |id: &InstanceId| calls_in(&checked.instances[*id].body).next().is_some();
    let callers = EdgeFiltered::from_fn(Reversed(&checked.calls), |call| !call.weight().dropped);
    let mut search = Dfs::empty(&callers);
    search.stack = functions(checked).into_iter().filter(logs).map(InstanceId::node).collect();
    search.iter(&callers).map(InstanceId::of_node).collect()
}

/// Whether `entry` can have the buffer. If not, it says why.
fn can_record(checked: &Checked, entry: &Entry, report: &mut Report) -> bool {
    let is_buffer = |id: &&_| {
        matches!(
            checked.globals[**id].kind,
            GlobalKind::Resource(AddressSpace::Storage { .. }, _) | GlobalKind::View(_)
        )
    };
    let warning = match entry.stage {
        ShaderStage::Vertex => errors::vertex_entry_is_silent,
        _ if checked.mentions(entry.instance, false).keys().filter(is_buffer).count() < STORAGE_BUFFERS => return true,
        _ => errors::entry_has_no_room_for_console,
    };
    report.push(warning(entry.span, &entry.name));
    false
}

/// Adds the buffer, if anything would write it.
pub fn prepare(checked: &mut Checked, report: &mut Report) {
    let logging = logging(checked);
    let entries = checked.entries.iter().filter(|entry| logging.contains(&entry.instance));
    let (named, silent): (Vec<_>, Vec<_>) = entries.partition(|entry| can_record(checked, entry, report));
    let [named, silent] =
        [named, silent].map(|entries| FxHashSet::from_iter(entries.iter().map(|entry| entry.instance)));
    let mut others =
        checked.exports.iter().map(|(id, _)| id).chain(checked.kernels.iter().map(|kernel| &kernel.instance));
    if named.is_empty() && !others.any(|id| logging.contains(id)) {
        return;
    }
    let taken = checked.globals.iter().filter_map(|(_, global)| match global.kind {
        GlobalKind::Resource(_, Some(ResourceBinding { group: 0, binding })) => Some(binding + 1),
        _ => None,
    });
    let slot = ResourceBinding { group: 0, binding: taken.max().unwrap_or(0) };
    // A kernel's group holds only its own buffers.
    checked.kernels.iter_mut().for_each(|kernel| kernel.group = kernel.group.max(1));
    let (ty, space) =
        (buffer_type(checked), AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE });
    let span = checked.logs.calls[0].span;
    let mut global = |name: &str, ty, kind| {
        let mut name = name.to_owned();
        while checked.globals.iter().any(|(_, global)| global.name == name) {
            name.push('_');
        }
        checked.globals.push(Global::new(name, span, ty, kind))
    };
    let start = Const::List([0., 0., 0., 1.].map(Const::Number).into());
    let buffer = global("_console", ty, GlobalKind::Resource(space, Some(slot)));
    let invocation = global("_console_invocation", Ty::Vector(4, Scalar::U32), GlobalKind::Private(start));
    let (sites, recorders) = Default::default();
    checked.logs.recording = Some(Recording { buffer, invocation, sites, recorders, logging, silent, named });
}

fn buffer_type<'a>(checked: &mut Checked<'a>) -> Ty<'a> {
    let (count, records) = (Ty::Atomic(Scalar::U32), checked.types.array(U32, Length::Runtime));
    let filter = ["is_filtered", "only_x", "only_y", "only_z"].map(|name| (name, U32));
    let fields = [("reserved", count), ("dropped", count)].into_iter().chain(filter).chain([("records", records)]);
    let fields = fields.map(|(name, ty)| Field::new(name.into(), Span::default(), ty)).collect();
    let id = checked
        .types
        .structs
        .push(Struct { fields, ..Struct::new("ConsoleLog".into(), Span::default(), StructKind::Plain) });
    checked.types.complete(id);
    Ty::Struct(id)
}

/// Writes the functions that record.
pub fn finish<'a>(mut checked: Checked<'a>, plans: Plans, report: &mut Report) -> (Checked<'a>, Plans) {
    let Some(mut recording) = checked.logs.recording.take() else { return (checked, plans) };
    recording.logging = logging(&checked);
    let is_step =
        |id| !recording.named.contains(id) && !recording.silent.contains(id) && recording.logging.contains(id);
    let steps = checked.entries.iter().filter(|entry| is_step(&entry.instance));
    let full: Vec<_> = steps.filter(|step| !can_record(&checked, step, report)).map(|step| step.instance).collect();
    recording.silent.extend(full);

    let mut calls = BTreeMap::new();
    for body in functions(&checked).into_iter().map(|id| &checked.instances[id].body) {
        for (number, values) in calls_in(body).filter_map(|arguments| body[arguments].split_first()) {
            let types: Vec<_> = values.iter().map(|value| checked.types[body[*value].ty]).collect();
            calls.extend(body.number(*number).map(|number| (number as usize, types)));
        }
    }
    let (planned, checked) = (checked.instances.len(), RefCell::new(checked));
    let reserve = recorders::reserve(&checked, &recording);
    for (number, types) in calls {
        if checked.borrow().types.budget.is_spent() {
            break;
        }
        recording.sites.push(shapes::site(&checked.borrow(), number, &types));
        recording.recorders.insert(number, recorders::recorder(&checked, &recording, reserve, &types));
    }
    let mut checked = checked.into_inner();
    checked.logs.recording = Some(recording);
    let plans = aliases::extend(&checked, plans, checked.instances.ids().skip(planned));
    (checked, plans)
}
