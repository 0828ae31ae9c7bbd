//! `--watch`.

use crate::session::{Outcome, note};
use notify::{RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

/// An editor's save is several events; this much quiet ends it.
const QUIET: Duration = Duration::from_millis(60);

/// Runs a command, and again whenever a file that it read changes.
pub fn repeat(run: impl Fn() -> Outcome) -> ExitCode {
    let Err(error) = watch(run);
    note(&format!("error: cannot watch: {error:#}\n"));
    ExitCode::from(2)
}

fn watch(run: impl Fn() -> Outcome) -> anyhow::Result<std::convert::Infallible> {
    let (sender, events) = mpsc::channel::<notify::Result<notify::Event>>();
    let mut watcher = notify::recommended_watcher(sender)?;
    loop {
        let Outcome { inputs, status } = run();
        anyhow::ensure!(!inputs.is_empty(), "no file was read");
        // Folders, since an editor that saves by renaming replaces the file. Each is asked for
        // again, since a watch ends when its folder is deleted, though another may take its name.
        let folders = inputs.iter().flat_map(|input| input.ancestors().skip(1).find(|folder| folder.is_dir()));
        for folder in folders.collect::<BTreeSet<_>>() {
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(_) if !folder.is_dir() => {}
                result => result?,
            }
        }
        note(if status == ExitCode::SUCCESS {
            "done; watching for changes\n"
        } else {
            "failed; watching for changes\n"
        });
        let is_change = |event: notify::Event| {
            !event.kind.is_access() && event.paths.iter().any(|path| inputs.iter().any(|input| input.starts_with(path)))
        };
        while !is_change(events.recv()??) {}
        while events.recv_timeout(QUIET).is_ok() {}
    }
}
