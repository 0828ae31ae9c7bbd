//! Gives each run a buffer to log to, and hands its events to the host. The recording itself is ordinary IR.

use super::Cpu;
use super::resources::Buffer;
use crate::console::{self, Event, HEADER};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// The log of one run: 16 MiB.
const WORDS: usize = 4 << 20;

/// Who hears the events.
pub struct Listener {
    receive: Mutex<Box<dyn FnMut(Event) + Send>>,
    dropped: AtomicU32,
    /// The buffer of an earlier run. Runs may overlap, so each takes one for itself.
    spare: Mutex<Option<Buffer>>,
}

impl std::fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Listener").field("dropped", &self.dropped).finish_non_exhaustive()
    }
}

fn zeros(words: usize) -> Buffer {
    (0..words).map(|_| AtomicU32::new(0)).collect()
}

/// What is bound while no one listens. No record fits it.
pub fn unheard() -> Buffer {
    zeros(HEADER + 1)
}

impl Cpu<'_> {
    /// Has `receive` hear what a shader logs, if that was compiled with
    /// [`Frontend::console`](crate::Frontend::console). It is given the events of each call, dispatch or draw in order
    /// when that ends, also if it ends in an error.
    pub fn on_console(&mut self, receive: impl FnMut(Event) + Send + 'static) {
        let (receive, (dropped, spare)) = (Mutex::new(Box::new(receive) as _), Default::default());
        self.listener = Some(Arc::new(Listener { receive, dropped, spare }));
    }

    /// How many calls of `console` have been dropped since [`on_console`](Self::on_console). A run has room for 16 MiB.
    pub fn console_dropped(&self) -> u32 {
        self.listener.as_ref().map_or(0, |listener| listener.dropped.load(Relaxed))
    }

    /// The index of the global that the shader logs to.
    pub(super) fn console_buffer(&self) -> Option<usize> {
        self.shader.origins.console.as_ref().map(|console| console.buffer.index())
    }

    /// Does one run, and then tells the listener what it logged.
    pub(super) fn recording<T>(&self, run: impl FnOnce(&Self) -> T) -> T {
        let (Some(listener), Some(global), Some(console)) =
            (&self.listener, self.console_buffer(), &self.reflection.console)
        else {
            return run(self);
        };
        let spare = || listener.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let buffer = spare().take().unwrap_or_else(|| zeros(WORDS));
        buffer.iter().zip(console::header(self.console_only)).for_each(|(word, start)| word.store(start, Relaxed));
        let mut recorder = self.fork();
        recorder.resources.buffers[global] = Some(buffer.clone());
        let result = run(&recorder);

        let used = HEADER + (buffer[0].load(Relaxed) as usize).min(WORDS - HEADER);
        let words: Vec<_> = buffer[..used].iter().map(|word| word.swap(0, Relaxed)).collect();
        *spare() = Some(buffer);
        _ = listener.dropped.fetch_update(Relaxed, Relaxed, |dropped| Some(dropped.saturating_add(words[1])));
        console.events(&words).for_each(&mut *listener.receive.lock().unwrap_or_else(PoisonError::into_inner));
        result
    }
}
