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

#[cfg(test)]
mod tests {
    use crate::args::MessageFormat;
    use crate::session::Session;
    use std::process::ExitCode;
    use std::sync::mpsc;
    use std::time::Duration;

    #[test]
    fn a_panic_fails_one_round() {
        let folder = tempfile::tempdir().unwrap();
        let (path, (sender, rounds)) = (folder.path().join("main.ts"), mpsc::channel());
        std::fs::write(&path, "bug").unwrap();
        let watched = path.clone();
        std::thread::spawn(move || {
            super::repeat(|| {
                let outcome = Session::new(MessageFormat::Human, false).run(|session| {
                    assert_ne!(session.read(&watched)?, b"bug");
                    Ok(())
                });
                _ = sender.send(outcome.status);
                outcome
            })
        });
        assert_eq!(rounds.recv().unwrap(), ExitCode::from(101));
        // The watch starts a little after the round ends.
        let mend = |_| std::fs::write(&path, "fine").ok().and(rounds.recv_timeout(Duration::from_millis(500)).ok());
        assert_eq!((0..60).find_map(mend), Some(ExitCode::SUCCESS));
    }
}
