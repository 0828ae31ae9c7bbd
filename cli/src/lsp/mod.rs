//! `naga-ts lsp`: a server for the Language Server Protocol, on standard input and output.
//!
//! One loop handles the messages in order. Nothing is incremental: the editor sends whole texts, and
//! a file is compiled again when it or one of its imports changes. Compiling waits until the queue
//! is empty or a request comes, so a burst of edits is compiled once.
//!
//! ```text
//! in    textDocument/didChange            a.ts is now `export const f = () => nope;`
//! out   textDocument/publishDiagnostics   a.ts has an unknown name from 0:23 to 0:27
//! ```

mod answers;
mod diagnostics;
mod documents;
mod lines;
mod params;
mod uri;

use diagnostics::Diagnostics;
use documents::{Document, Documents, canonical};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Exit, Notification as _,
    PublishDiagnostics,
};
use params::{Params, TextDocument};
use serde_json::json;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

#[derive(Default)]
struct Server {
    documents: Documents,
    diagnostics: Diagnostics,
}

pub fn serve() -> anyhow::Result<()> {
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    crate::session::note(&format!("skipped a malformed message: {error}\n"))
                }
                _ => return,
            }
        }
    });
    let mut server = Server::default();
    loop {
        let Ok(message) = messages
            .try_recv()
            .or_else(|_| server.publish().map_err(|_| mpsc::RecvError).and_then(|()| messages.recv()))
        else {
            return Ok(());
        };
        match message {
            Message::Notification(notification) if notification.method == Exit::METHOD => return Ok(()),
            Message::Notification(notification) => _ = server.notice(notification),
            Message::Request(request) => {
                server.publish()?;
                send(server.respond(request))?;
            }
            Message::Response(_) => {}
        }
    }
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

impl Server {
    fn notice(&mut self, Notification { method, params }: Notification) -> Option<()> {
        let Params { text_document: TextDocument { uri, text }, mut content_changes, .. } =
            serde_json::from_value(params).ok()?;
        let path = canonical(&uri::to_path(&uri));
        let text = match method.as_str() {
            DidOpenTextDocument::METHOD => text,
            DidChangeTextDocument::METHOD => Some(content_changes.pop()?.text),
            DidCloseTextDocument::METHOD => None,
            // A save may be of a new file that another's import was missing.
            DidSaveTextDocument::METHOD => {
                self.diagnostics.changed.extend(self.documents.0.keys().cloned());
                return Some(());
            }
            _ => return None,
        };
        match text {
            Some(text) => self.documents.0.insert(path.clone(), Document { uri, text: text.into() }),
            None => self.documents.0.remove(&path),
        };
        self.diagnostics.changed.insert(path);
        Some(())
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        match catch_unwind(AssertUnwindSafe(|| answers::answer(self, &method, params))) {
            Ok(Some(result)) => Response::new_ok(id, result),
            Ok(None) => {
                Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("naga-ts does not answer {method}"))
            }
            Err(_) => {
                Response::new_err(id, ErrorCode::InternalError as i32, "a bug in naga-ts; please report it".into())
            }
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
