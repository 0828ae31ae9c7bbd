//! Loops that never end.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Endless {
    AlwaysTrue,
    Stuck,
    MovesAway,
    /// The same, where the test is `!==`.
    NeverMeets,
    StepsOver,
    Wraps,
    NeverNegative,
}

pub fn endless_loop(header: Span, reason: Endless) -> Diagnostic {
    let code =
        if matches!(reason, Endless::StepsOver | Endless::Wraps) { Code::CounterOverflow } else { Code::EndlessLoop };
    let (reason, help) = match reason {
        Endless::AlwaysTrue => (
            "its condition is always true, and nothing in it breaks or returns",
            "add a `break` or a `return`; `discard` does not leave a loop",
        ),
        Endless::Stuck => ("its step never changes the counter", "check the step and the start"),
        Endless::MovesAway => ("its step moves the counter away from the bound", "reverse the step or the comparison"),
        Endless::NeverMeets => ("its step moves the counter away from the bound", "reverse the step"),
        Endless::StepsOver => ("the counter steps over the bound", "compare with `<` or `>`"),
        Endless::Wraps => {
            ("the counter wraps around before the condition fails", "count with `i32`, or stop one step earlier")
        }
        Endless::NeverNegative => ("a `u32` is never below 0", "count with `i32`: `let i = i32(n) - 1`"),
    };
    Diagnostic::error(code, header, format!("this loop never ends: {reason}")).with_help(help)
}
