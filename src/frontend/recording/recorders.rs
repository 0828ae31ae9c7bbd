//! Writes the functions that put a record in the log.

use crate::budget::Cost;
use crate::frontend::ids::{InstanceId, NodeId};
use crate::frontend::tree::words::to_words;
use crate::frontend::tree::{Builder, Checked, Kind, Recording};
use crate::frontend::types::BinaryOp::{Add, Equal, Gt, GtEq, LogicalAnd, LogicalOr, Lt, NotEqual};
use crate::frontend::types::{Absence, BOOL, Length, Ty, U32};
use std::cell::RefCell;

/// The fields of the buffer.
const RESERVED: usize = 0;
const DROPPED: usize = 1;
const IS_FILTERED: usize = 2;
const ONLY: usize = 3;
const RECORDS: usize = 6;

/// The words of a record before its values: its site and its invocation.
const HEADER: u32 = 4;

/// `reserve(site, words)` starts a record and gives the place of its values, or else 0.
pub fn reserve(checked: &RefCell<Checked>, recording: &Recording) -> InstanceId {
    let code = &Builder::new(checked, checked.borrow().globals[recording.buffer].span);
    let ([site, words], mut statements) = (["site", "words"].map(|name| code.variable(name, U32)), Vec::new());
    let field = |index| code.part(code.global(recording.buffer), index);
    let lane = |lane| code.read(code.part(code.global(recording.invocation), lane));
    let give_up = || code.exit(Some(code.word(0)));
    let drop = || [code.builtin("atomicAdd", [field(DROPPED), code.word(1)], U32), give_up()];

    let differences = (0..3).map(|index| code.binary(lane(index), NotEqual, code.read(field(ONLY + index))));
    let is_other = differences.fold(code.filled(BOOL, 0.), |some, differs| code.binary(some, LogicalOr, differs));
    let is_filtered = code.binary(code.with(code.read(field(IS_FILTERED)), NotEqual, 0), LogicalAnd, is_other);
    statements.push(code.when(code.binary(code.with(lane(3), Equal, 0), LogicalOr, is_filtered), [give_up()]));
    let room = code.name(&mut statements, "room", code.builtin("arrayLength", [field(RECORDS)], U32));
    // Adding to a full log would wrap its count round in the end, and overwrite good records.
    let used = code.builtin("atomicLoad", [field(RESERVED)], U32);
    statements.push(code.when(code.binary(used, GtEq, code.get(room)), drop()));
    let start = code.name(&mut statements, "start", code.builtin("atomicAdd", [field(RESERVED), code.get(words)], U32));
    let store =
        |offset: u32, value| code.assign(code.index(field(RECORDS), code.with(code.get(start), Add, offset)), value);
    let end_log = code.when(code.binary(code.get(start), Lt, code.get(room)), [store(0, code.word(0))]);
    let end = code.binary(code.get(start), Add, code.get(words));
    statements.push(code.when(code.binary(end, Gt, code.get(room)), [end_log].into_iter().chain(drop())));
    statements.extend((0..).zip([code.get(site), lane(0), lane(1), lane(2)]).map(|(offset, word)| store(offset, word)));
    statements.push(code.exit(Some(code.with(code.get(start), Add, HEADER))));
    code.finish("console_reserve".into(), vec![site, words], U32, statements)
}

/// The function for the last of the sites, which takes values of these `types`.
pub fn recorder<'a>(
    checked: &RefCell<Checked<'a>>,
    recording: &Recording,
    reserve: InstanceId,
    types: &[Ty<'a>],
) -> InstanceId {
    let code = &Builder::new(checked, recording.sites[recording.sites.len() - 1].span);
    let parameters: Vec<_> = types.iter().map(|ty| code.variable("value", *ty)).collect();
    let words: Vec<_> = parameters.iter().flat_map(|var| words(code, &|| code.local(*var))).collect();
    // A word is a dozen nodes, which every later stage reads.
    checked.borrow().types.budget.spend_at(
        recording.sites[recording.sites.len() - 1].span,
        3 * words.len(),
        Cost::Declaration,
    );
    let (mut statements, header) = (Vec::new(), [recording.sites.len() as u32, HEADER + words.len() as u32]);
    let start = code.name(&mut statements, "start", code.call(reserve, header.map(|word| code.word(word))));
    let place = |offset: u32| {
        code.index(code.part(code.global(recording.buffer), RECORDS), code.with(code.get(start), Add, offset))
    };
    let stores = (0..).zip(words).map(|(offset, word)| code.assign(place(offset), word));
    statements.push(code.when(code.with(code.get(start), NotEqual, 0), stores));
    code.finish("console_record".into(), parameters, Ty::Void, statements)
}

/// The words of what is at `place`, which gives a new node each time.
fn words(code: &Builder, place: &dyn Fn() -> NodeId) -> Vec<NodeId> {
    let ty = code.ty(place());
    let count = match (ty, ty.indexed()) {
        (Ty::Optional(payload, _), _) => {
            let is_not = |ways| code.node(Kind::IsNot(place(), ways), BOOL);
            let absent = code.cast(is_not(Absence::UNDEFINED), U32);
            let state = code.select(is_not(Absence::BOTH), code.word(2), absent);
            return [vec![state], words(code, &|| code.node(Kind::Narrowed(place()), *payload))].concat();
        }
        (Ty::Struct(id), _) => code.checked.borrow().types.structs[id].fields.len(),
        (_, Some((_, Length::Fixed(count)))) => count as usize,
        _ => return to_words(code, place),
    };
    (0..count).flat_map(|index| crate::stack::with_stack(|| words(code, &|| code.part(place(), index)))).collect()
}
