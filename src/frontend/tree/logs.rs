//! The calls of `console`. Each is a builtin whose arguments are the number of its [`LogCall`], and then its values.

use crate::frontend::console::{Level, Site};
use crate::frontend::ids::{GlobalId, InstanceId};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Logs {
    pub calls: Vec<LogCall>,
    /// The arguments that write something, and so run even where nothing is recorded.
    pub acting: FxHashSet<Span>,
    /// The others.
    pub idle: FxHashSet<Span>,
    /// `None` unless recording is on, and some call can be recorded.
    pub recording: Option<Recording>,
}

pub struct LogCall {
    pub span: Span,
    pub level: Level,
    pub is_table: bool,
    /// The text before each value, and after the last.
    pub texts: Vec<String>,
}

pub struct Recording {
    pub buffer: GlobalId,
    /// A `vec4u`: the three numbers that name the running invocation, and then 0 if it is not to record.
    pub invocation: GlobalId,
    pub sites: Vec<Site>,
    /// The function that records each call that is reached.
    pub recorders: FxHashMap<usize, InstanceId>,
    /// The functions that make such a call, or whose callees do.
    pub logging: FxHashSet<InstanceId>,
    /// The entries that cannot have the buffer.
    pub silent: FxHashSet<InstanceId>,
    /// The entries that take `invocation` from a built-in value. The steps of a kernel set it themselves.
    pub named: FxHashSet<InstanceId>,
}
