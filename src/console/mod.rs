//! Reads what a shader's calls of `console` recorded.
//!
//! Text never reaches the GPU. A record holds only the number of its call site, its invocation and the bits of its
//! values, and [`Reflection::console`] has the rest. `gpu::Console` and `Cpu::on_console` do this for you.
//!
//! ```
//! let shader = naga_ts::Frontend::new().console(true).compile(
//!     "export const go = compute([64], () => { console.warn('too fast:', f32(61.5)); });",
//! )?;
//! // The header, and one record of five words.
//! let words = [5, 0, 0, 0, 0, 0, /* site */ 1, /* invocation */ 17, 0, 0, 61.5f32.to_bits()];
//! let log = naga_ts::console::decode(&shader.reflect(), &words);
//! assert_eq!(log.events[0].to_string(), "shader.ts:1 [17, 0, 0] warn: too fast: 61.5");
//! # Ok::<(), naga_ts::Error>(())
//! ```

mod table;
mod value;

pub use crate::frontend::console::{Level, Piece, Scalar, Shape};
pub use value::Value;

use crate::reflect::{Console, Origin, Reflection, Site};
use std::fmt;

/// Words before the first record: those reserved, the calls dropped, and four of filter.
pub(crate) const HEADER: usize = 6;

/// What one buffer held.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    /// By invocation, z before y before x, and within one in program order.
    pub events: Vec<Event>,
    /// How many calls found the buffer full. Which ones depends on scheduling.
    pub dropped: u32,
}

/// One call of `console` by one invocation. It displays as `damp.shade.ts:6 [17, 0, 0] warn: too fast: 61.5`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The method that was called.
    pub level: Level,
    /// Where the call is.
    pub origin: Origin,
    /// A `global_invocation_id`, a pixel as `[x, y, 0]`, or in a kernel `[trip, 0, step]`.
    pub invocation: [u32; 3],
    /// The arguments that are no text.
    pub values: Vec<Value>,
    /// The text with the values in it. A table has a line for each row, and starts on a new one.
    pub message: String,
}

/// The log in `words`, which are those of the whole buffer `_console`.
///
/// They may be anything: an unknown site or a short record ends the log.
pub fn decode(reflection: &Reflection, words: &[u32]) -> Log {
    reflection.console.as_ref().map(|console| console.decode(words)).unwrap_or_default()
}

impl Console {
    /// As [`decode`].
    pub fn decode(&self, words: &[u32]) -> Log {
        Log { events: self.events(words).collect(), dropped: words.get(1).copied().unwrap_or(0) }
    }

    /// Each is put into words only when it is asked for.
    pub(crate) fn events(&self, words: &[u32]) -> impl Iterator<Item = Event> {
        let (reserved, room) = (words.first().copied().unwrap_or(0), words.get(HEADER..).unwrap_or_default());
        let mut rest = &room[..room.len().min(reserved as usize)];
        let sizes: Vec<_> = self.sites.iter().map(Site::words).collect();
        let next = || {
            let (&[number, x, y, z], after) = rest.split_first_chunk()?;
            let index = number.checked_sub(1)? as usize;
            let values;
            (values, rest) = after.split_at_checked(*sizes.get(index)?)?;
            Some(([x, y, z], &self.sites[index], values))
        };
        let mut records: Vec<_> = std::iter::from_fn(next).collect();
        // An invocation reserves its records in program order, which a stable sort keeps.
        records.sort_by_key(|&([x, y, z], ..)| [z, y, x]);
        records.into_iter().map(|(invocation, site, values)| site.event(invocation, values))
    }
}

impl Site {
    /// Those of its values.
    fn words(&self) -> usize {
        let words = |piece: &Piece| if let Piece::Value(shape) = piece { value::words(shape) } else { 0 };
        self.pieces.iter().map(words).sum()
    }

    fn event(&self, invocation: [u32; 3], words: &[u32]) -> Event {
        let (mut words, mut values, mut message) = (words.iter().copied(), Vec::new(), String::new());
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => message += text,
                Piece::Value(shape) => {
                    let value = Value::read(shape, &mut words);
                    message += &self.is_table.then(|| table::of(&value)).flatten().unwrap_or_else(|| value.to_string());
                    values.push(value);
                }
            }
        }
        Event { level: self.level, origin: self.origin.clone(), invocation, values, message }
    }
}

/// The words that start an empty log, which keeps `only` that invocation or else all.
#[cfg(any(feature = "cpu", feature = "wgpu"))]
pub(crate) fn header(only: Option<[u32; 3]>) -> [u32; HEADER] {
    let [x, y, z] = only.unwrap_or_default();
    [0, 0, only.is_some().into(), x, y, z]
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { level, origin: Origin { file, line, .. }, invocation, message, .. } = self;
        let gap = if message.is_empty() || message.starts_with('\n') { "" } else { " " };
        write!(formatter, "{}:{line} {invocation:?} {level}:{gap}{message}", file.display())
    }
}

/// A line for each event, and one for the dropped calls if there are any.
impl fmt::Display for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.events.iter().try_for_each(|event| writeln!(formatter, "{event}"))?;
        match self.dropped {
            0 => Ok(()),
            dropped => writeln!(formatter, "the log is full; calls dropped: {dropped}"),
        }
    }
}
