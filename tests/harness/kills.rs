//! Checks, apart from the compiler's own pass, that nothing which needs a fragment's neighbours
//! comes after a `Kill`. On Vulkan a `Kill` ends the invocation, and old drivers hide the harm.

use crate::Result;
use naga::{Block, Expression, Function, Module, SampleLevel, Statement};

pub fn check(module: &Module) -> Result {
    for entry in &module.entry_points {
        walk(module, &entry.function, &entry.function.body, false)
            .map_err(|()| format!("`{}` needs its neighbours after a kill", entry.name))?;
    }
    Ok(())
}

/// Whether a kill may have run when a block is left in each way.
#[derive(Clone, Copy, Default)]
struct Exits {
    end: bool,
    by_break: bool,
    by_continue: bool,
    by_return: bool,
}

/// Follows `block` as if `Kill` went on, as WGSL's `discard` does.
fn walk(module: &Module, function: &Function, block: &Block, killed: bool) -> std::result::Result<Exits, ()> {
    let mut exits = Exits { end: killed, ..Exits::default() };
    for statement in block {
        let killed = exits.end;
        let mut inner = |block, killed| {
            let inner = walk(module, function, block, killed)?;
            exits.by_return |= inner.by_return;
            Ok(inner)
        };
        let parts = match statement {
            Statement::Emit(range) if killed => {
                let needs_neighbours = |handle| {
                    matches!(
                        function.expressions[handle],
                        Expression::Derivative { .. }
                            | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
                    )
                };
                if range.clone().any(needs_neighbours) {
                    return Err(());
                }
                continue;
            }
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. }
                if killed =>
            {
                return Err(());
            }
            Statement::Kill => vec![Exits { end: true, ..Exits::default() }],
            Statement::Break => return Ok(Exits { end: false, by_break: exits.by_break | killed, ..exits }),
            Statement::Continue => return Ok(Exits { end: false, by_continue: exits.by_continue | killed, ..exits }),
            Statement::Return { .. } => return Ok(Exits { end: false, by_return: exits.by_return | killed, ..exits }),
            Statement::Call { function, .. } => {
                let callee = &module.functions[*function];
                let left = walk(module, callee, &callee.body, killed)?;
                vec![Exits { end: left.end || left.by_return, ..Exits::default() }]
            }
            Statement::Block(block) => vec![inner(block, killed)?],
            Statement::If { accept, reject, .. } => vec![inner(accept, killed)?, inner(reject, killed)?],
            Statement::Switch { cases, .. } => {
                let case = |case: Exits| Exits { end: case.end || case.by_break, by_break: false, ..case };
                cases.iter().map(|each| inner(&each.body, killed).map(case)).collect::<std::result::Result<_, ()>>()?
            }
            Statement::Loop { body, continuing, .. } => {
                let mut pass = |killed| {
                    let body = inner(body, killed)?;
                    Ok((inner(continuing, body.end || body.by_continue)?.end, body.by_break))
                };
                let (again, broke) = pass(killed)?;
                if again && !killed {
                    pass(true)?;
                }
                vec![Exits { end: again || broke, ..Exits::default() }]
            }
            _ => continue,
        };
        exits.end = parts.iter().any(|part| part.end);
        exits.by_break |= parts.iter().any(|part| part.by_break);
        exits.by_continue |= parts.iter().any(|part| part.by_continue);
    }
    Ok(exits)
}
