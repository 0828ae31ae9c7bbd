//! Refuses an entry that cannot be given all that it uses: two resources in one slot, or another entry's payload.

use crate::diagnostic::Report;
use crate::frontend::errors;
use crate::frontend::tree::{Checked, GlobalKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn check(checked: &Checked, report: &mut Report) {
    let mut slots = FxHashSet::default();
    let may_clash = checked.globals.iter().any(|(_, global)| match global.kind {
        GlobalKind::Resource(_, Some(slot)) => !slots.insert(slot),
        GlobalKind::TaskPayload => true,
        _ => false,
    });
    for entry in checked.entries.iter().take_while(|_| may_clash) {
        let (mut mentions, mut taken) = (checked.mentions(entry.instance, false), FxHashMap::default());
        mentions.sort_by_cached_key(|id, _| checked.globals[*id].span);
        for (id, mention) in mentions {
            let global = &checked.globals[id];
            match global.kind {
                GlobalKind::Resource(_, Some(slot)) if let Some(first) = taken.insert(slot, global.span) => {
                    report.push(errors::slot_taken(global.span, (slot.group, slot.binding), first, &entry.name));
                }
                // The pass `stages` refuses it anywhere else.
                GlobalKind::TaskPayload
                    if entry.payload != Some(id)
                        && matches!(entry.stage, naga::ShaderStage::Task | naga::ShaderStage::Mesh) =>
                {
                    report.push(errors::wrong_payload(mention, &global.name, &entry.name));
                }
                _ => {}
            }
        }
    }
}
