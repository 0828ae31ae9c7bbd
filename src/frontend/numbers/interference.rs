//! Refuses a log that would change what the rest of the program computes.
//!
//! `observers` keeps a log's uses from a number. But an untyped list or field has one type wherever it goes, and a log
//! can take it somewhere new. So the program is checked with its logs and without, and the two must agree.
//!
//! ```text
//! const o = { a: 1 };
//! console.log(first(o));      `first` takes a `{ a: u32 }`, so `o.a` is one throughout
//! return o.a - 2;             and this would wrap
//! ```

use super::cells::running;
use super::observers::{Observers, is_among, outermost};
use crate::diagnostic::Report;
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::tree::Checked;
use crate::frontend::types::Scalar;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// What one expression gives, in all the instances of its function.
#[derive(Default)]
struct Results {
    /// The bits of those that are constant. Their types follow from what uses them.
    constants: FxHashSet<u64>,
    /// The lanes and the scalar of the others.
    types: FxHashSet<(u8, Scalar)>,
}

impl Results {
    /// A log may keep an expression from being constant, which changes no result.
    fn differs_from(&self, other: &Self) -> bool {
        fn differ<T: Eq + Hash>(one: &FxHashSet<T>, other: &FxHashSet<T>) -> bool {
            !one.is_empty() && !other.is_empty() && one != other
        }
        differ(&self.constants, &other.constants) || differ(&self.types, &other.types)
    }
}

/// The numbers that `checked` computes for its own sake, outside the calls `logs`.
fn results(checked: &Checked, logs: &[Span]) -> FxHashMap<Span, Results> {
    let (observers, mut found) = (Observers::find(checked), FxHashMap::<_, Results>::default());
    for instance in checked.live_instances().filter(|id| *id != InstanceId::OUTSIDE) {
        let body = &checked.instances[instance].body;
        for node in running(body) {
            let span = body[node].span;
            if span.is_built_in() || is_among(logs, span) || observers.has_node(checked, instance, node) {
                continue;
            }
            match (body.number(node), checked.types[body[node].ty].present().lanes()) {
                (Some(value), _) => _ = found.entry(span).or_default().constants.insert(value.to_bits()),
                (None, Some((_, Scalar::Bool)) | None) => {}
                (None, Some(ty)) => _ = found.entry(span).or_default().types.insert(ty),
            }
        }
    }
    found
}

/// `logging` is a program as it is written, and `silent` the same without its calls of `console`.
pub fn check(logging: &Checked, silent: &Checked, report: &mut Report) {
    let logs = outermost(logging.logs.calls.iter().map(|call| call.span));
    let (with, without) = (results(logging, &logs), results(silent, &logs));
    let changed = with.iter().filter(|(span, own)| without.get(span).is_some_and(|other| own.differs_from(other)));
    report.0.extend(changed.map(|(span, _)| *span).min().map(errors::log_changes_a_number));
}
