//! Why a program could not be compiled, or why it stopped.

use naga::Span;

pub type Outcome<T = ()> = Result<T, Box<Fault>>;

pub struct Fault {
    pub span: Span,
    /// The lane that was running. It means nothing for a fault found when compiling.
    pub lane: usize,
    pub message: String,
    pub help: &'static str,
}

/// Stops a running program.
pub fn fault<T>(span: Span, lane: usize, message: String, help: &'static str) -> Outcome<T> {
    Err(Box::new(Fault { span, lane, message, help }))
}

/// Refuses a program before it runs.
pub fn refuse<T>(span: Span, message: String, help: &'static str) -> Outcome<T> {
    fault(span, usize::MAX, message, help)
}

pub fn unsupported<T>(span: Span, what: &str) -> Outcome<T> {
    refuse(span, format!("the CPU executor has no {what}"), "run this on a GPU")
}
