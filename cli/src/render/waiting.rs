//! What goes on beside work that may take long: a line of progress for the CPU, and a time limit for a GPU.

use crate::args::Inputs;
use crate::session::{Session, USAGE_STATUS, note};
use std::io::IsTerminal;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(20);

/// Work that ends sooner shows no progress.
const PROGRESS_PERIOD: Duration = Duration::from_millis(500);

/// Runs `work`, while another thread calls `tick` after each `period` of it.
fn with_ticks<T>(period: Duration, mut tick: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}

/// Runs `work`, and on a terminal shows the share that it says is done. The seconds count on while that stands still.
pub fn with_progress<T>(work: impl FnOnce(&(dyn Fn(f32) + Sync)) -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work(&|_| {});
    }
    let (start, percent, mut width) = (Instant::now(), AtomicU32::new(0), 0);
    let show = || {
        let line = format!("drawing: {:3}%, {} s", percent.load(Relaxed), start.elapsed().as_secs());
        width = line.len();
        note(&format!("\r{line}"));
    };
    let result =
        with_ticks(PROGRESS_PERIOD, show, || work(&|share| _ = percent.fetch_max((100. * share) as u32, Relaxed)));
    if width > 0 {
        note(&format!("\r{:width$}\r", ""));
    }
    result
}

/// Runs `work`, which waits for a GPU. At the time limit it ends the process, since nothing else takes back a
/// submission, and even dropping the device would wait for it.
pub fn with_time_limit<T>(inputs: &Inputs, session: &Session, work: impl FnOnce() -> T) -> T {
    let limit = inputs.time_limit.unwrap_or(TIME_LIMIT);
    let give_up = || {
        session.show_usage(&anyhow::anyhow!(
            "the GPU is still running after {} s; `--backend cpu` finds the line of an endless loop, and --time-limit \
             allows longer",
            limit.as_secs_f64()
        ));
        std::process::exit(USAGE_STATUS.into());
    };
    with_ticks(limit, give_up, work)
}
