//! `naga-ts lsp`: a server for the Language Server Protocol, on standard input and output.
//!
//! One loop handles the messages in order. Nothing is incremental: the editor sends whole texts, and
//! a file is compiled again when it or one of its imports changes. Compiling waits until the queue
//! is empty or a request comes, so a burst of edits is compiled once. While no message comes, the
//! imports on disk are polled.
//!
//! ```text
//! in    textDocument/didChange            a.ts is now `export const f = () => nope;`
//! out   textDocument/publishDiagnostics   a.ts has an unknown name from 0:23 to 0:27
//! ```

mod answers;
mod diagnostics;
mod disk;
mod documents;
mod lines;
mod params;
mod transport;
mod uri;
mod workspace;

use diagnostics::Diagnostics;
use documents::{Document, Documents, canonical};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument, Exit,
    Notification as _, PublishDiagnostics,
};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use params::{Folder, FoldersChanged, Initialization, Params, TextDocument};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;
use transport::send;

/// How long a change on disk may go unseen.
const POLL: Duration = Duration::from_millis(500);

#[derive(Default)]
struct Server {
    phase: Phase,
    /// The workspace's folders, as canonical paths.
    folders: BTreeSet<PathBuf>,
    documents: Documents,
    diagnostics: Diagnostics,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

/// Why a request has no answer.
type Failure = (ErrorCode, String);

pub fn serve() -> anyhow::Result<()> {
    let (mut server, messages) = (Server::default(), transport::incoming());
    loop {
        let message = match messages.try_recv() {
            Ok(message) => message,
            Err(_) if server.publish().is_err() => return Ok(()),
            Err(_) => match messages.recv_timeout(POLL) {
                Ok(message) => message,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            },
        };
        match message {
            Message::Notification(notification) if notification.method == Exit::METHOD => {
                // The protocol asks for this status if no `shutdown` came first.
                return if server.phase == Phase::ShutDown { Ok(()) } else { std::process::exit(1) };
            }
            Message::Notification(notification) if server.phase == Phase::Running => _ = server.notice(notification),
            Message::Request(Request { id, method, params }) => {
                server.publish()?;
                send(match server.respond(&method, params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                })?;
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
}

fn path_of(uri: &str) -> PathBuf {
    canonical(&uri::to_path(uri))
}

impl Server {
    fn notice(&mut self, Notification { method, params }: Notification) -> Option<()> {
        if method == DidChangeWorkspaceFolders::METHOD {
            let FoldersChanged { event } = serde_json::from_value(params).ok()?;
            event.removed.iter().for_each(|Folder { uri }| _ = self.folders.remove(&path_of(uri)));
            self.folders.extend(event.added.iter().map(|Folder { uri }| path_of(uri)));
            return Some(());
        }
        let Params { text_document: TextDocument { uri, text }, mut content_changes, .. } =
            serde_json::from_value(params).ok()?;
        let text = match method.as_str() {
            DidOpenTextDocument::METHOD => text,
            DidChangeTextDocument::METHOD => Some(content_changes.pop()?.text),
            DidCloseTextDocument::METHOD => None,
            _ => return None,
        };
        // The URI may have led elsewhere before, if a link has been retargeted or the file has been made.
        let stale = self.documents.0.extract_if(.., |_, document| document.uri == uri);
        self.diagnostics.changed.extend(stale.map(|(path, _)| path));
        if let Some(text) = text {
            self.diagnostics.changed.insert(path_of(&uri));
            self.documents.0.insert(path_of(&uri), Document::new(uri, &text));
        }
        Some(())
    }

    fn respond(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        match (self.phase, method) {
            (Phase::Starting, Initialize::METHOD) => {
                let asked: Initialization = serde_json::from_value(params).unwrap_or_default();
                let folders = asked.workspace_folders.into_iter().flatten().map(|Folder { uri }| uri);
                self.folders = folders.chain(asked.root_uri).map(|uri| path_of(&uri)).collect();
                self.phase = Phase::Running;
                Ok(json!(answers::initialize()))
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".into())),
            (Phase::Running, Initialize::METHOD) => {
                Err((ErrorCode::InvalidRequest, "it is initialized already".into()))
            }
            (Phase::Running, Shutdown::METHOD) => {
                *self = Self { phase: Phase::ShutDown, ..Self::default() };
                Ok(Value::Null)
            }
            (Phase::Running, _) => catch_unwind(AssertUnwindSafe(|| answers::answer(self, method, params)))
                .unwrap_or_else(|_| Err((ErrorCode::InternalError, "a bug in naga-ts; please report it".into()))),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`".into())),
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        self.diagnostics.refresh(&self.documents).iter().try_for_each(|uri| {
            // An editor may match the URI as text, so it gets its own spelling, which a `Uri` may not hold.
            let params = json!({ "uri": uri, "diagnostics": self.diagnostics.of(uri) });
            send(Notification::new(PublishDiagnostics::METHOD.into(), params))
        })
    }
}
