//! `--watch`.

use crate::session::{Outcome, note};
use std::process::ExitCode;

/// Runs a command, and again whenever a file that it read changes.
pub fn repeat(run: impl Fn() -> Outcome) -> ExitCode {
    loop {
        let Outcome { inputs, status } = run();
        if inputs.sought().is_empty() {
            note("error: cannot watch: no file was read\n");
            return ExitCode::from(2);
        }
        note(if status == ExitCode::SUCCESS {
            "done; watching for changes\n"
        } else {
            "failed; watching for changes\n"
        });
        inputs.wait();
    }
}

#[cfg(test)]
mod tests {
    use crate::args::MessageFormat;
    use crate::session::Session;
    use std::process::ExitCode;
    use std::sync::mpsc;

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
        std::fs::write(&path, "fine").unwrap();
        assert_eq!(rounds.recv().unwrap(), ExitCode::SUCCESS);
    }
}
