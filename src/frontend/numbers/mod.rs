//! Decides what holds each plain number, and rewrites the trees in GPU types.
//!
//! A plain number means what it does in JavaScript. An `f32` cannot overflow but rounds, and an integer
//! is exact but wraps, so the choice depends on what a number may be and on how it is used.
//!
//! ```text
//! for (let i = 0; i < xs.length; i++)    i is 0 to 2^30, and counts: u32
//!   out[Math.max(i - 1, 0)] = i * i;     max(i32(i) - 1, 0), and f32(i) * f32(i)
//! seed = seed * 48271 % 2147483647;      the product passes 2^32: a pair of words
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `cells` | finds the variables, results and sites that hold plain numbers, and what is stored in each |
//! | `versions` | tells apart what one variable holds at different points |
//! | `range`, `facts` | interval analysis: what each may be |
//! | `uses` | which must be integers, and so what holds each |
//! | `observers`, `interference` | keep logs, and code that never runs, from changing that |
//! | `wrapping`, `rounding` | refuse what would still differ from JavaScript |
//! | `rewrite`, `compute`, `erase` | give every node a GPU type |
//! | `sums` | keeps the rounding of a float sum that a driver would regroup |

mod cells;
mod compute;
mod erase;
mod facts;
pub mod interference;
mod observers;
mod range;
mod rewrite;
mod rounding;
mod sums;
mod uses;
mod versions;
mod wrapping;

pub use rounding::loses_digits;

use crate::diagnostic::Report;
use crate::frontend::ids::{Id, InstanceId};
use crate::frontend::tree::Checked;
use crate::source::Sources;

pub fn resolve(checked: &mut Checked, sources: &Sources, report: &mut Report) {
    let live: Vec<_> = checked.live_instances().collect();
    let has_plain: Vec<_> = checked.types.interned().map(|ty| checked.types.measure(ty).holds.plain).collect();
    let mentions_plain = |id: &InstanceId| {
        let instance = &checked.instances[*id];
        instance.body.nodes().iter().any(|node| has_plain[node.ty.index()])
    };
    let affected: Vec<_> = live.iter().copied().filter(mentions_plain).collect();

    let mut cells = cells::Cells::collect(checked, &affected, report);
    cells.split_variables(checked, &affected);
    cells.solve(checked);
    cells.choose_holders(checked, &affected, report);
    let mut rounded = Vec::new();
    let described: Vec<_> =
        affected.iter().map(|instance| (*instance, cells.describe_nodes(checked, *instance))).collect();
    for (instance, numbers) in &described {
        wrapping::check_unsigned_sums(checked, *instance, numbers, report);
        rounded.extend(rounding::rounded_numbers(checked, *instance, numbers));
    }
    rounding::check(checked, &live, rounded, report);
    for (instance, numbers) in described {
        rewrite::rewrite(checked, instance, &cells, numbers, sources, report);
    }
    erase::erase(checked, &live, &affected, &cells);
    live.iter().for_each(|instance| sums::keep_rounding(checked, *instance));
}
