//! `naga-ts lsp`: the message loop, the open files, and their diagnostics.

mod answers;
mod places;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use naga_ts::{Diagnostic, FileLoader, Frontend, Loader, Severity, Sources};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

#[derive(Clone)]
struct Document {
    uri: String,
    text: Arc<str>,
}

/// The open files by their canonical paths. As a loader, it reads the others from disk.
#[derive(Clone, Default)]
struct Documents(BTreeMap<PathBuf, Document>);

impl Loader for Documents {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        self.0.get(&canonical(path)).map_or_else(|| FileLoader::new().read(path), |open| Ok(open.text.to_string()))
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        canonical(path)
    }
}

fn canonical(path: &Path) -> PathBuf {
    FileLoader::new().canonical(path)
}

impl Documents {
    fn frontend(&self) -> Frontend {
        Frontend::new().with_loader(self.clone())
    }

    /// The editor's own spelling, for a file that it has open.
    fn uri(&self, path: &Path) -> String {
        let path = canonical(path);
        self.0.get(&path).map_or_else(|| places::uri(&path), |open| open.uri.clone())
    }

    fn location(&self, sources: &Sources, span: naga_ts::Span) -> Value {
        let file = sources.file(span);
        json!({ "uri": self.uri(file.path()), "range": places::range(file.text(), file.range(span)) })
    }
}

/// What compiling one open file found, in it and in its imports.
#[derive(Default)]
struct Findings {
    files: BTreeSet<PathBuf>,
    diagnostics: Vec<(String, Value)>,
}

#[derive(Default)]
struct Server {
    documents: Documents,
    findings: BTreeMap<PathBuf, Findings>,
    /// The files that have changed since diagnostics were last sent.
    changed: BTreeSet<PathBuf>,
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
        // Edits that have queued up are compiled once.
        let Ok(message) = messages
            .try_recv()
            .or_else(|_| server.publish().map_err(|_| mpsc::RecvError).and_then(|()| messages.recv()))
        else {
            return Ok(());
        };
        match message {
            Message::Notification(notification) if notification.method == "exit" => return Ok(()),
            Message::Notification(notification) => _ = server.notice(&notification),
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
    fn notice(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let uri = params["textDocument"]["uri"].as_str()?;
        let path = canonical(&places::path(uri));
        let text = match method.as_str() {
            "textDocument/didOpen" => params["textDocument"]["text"].as_str(),
            "textDocument/didChange" => Some(params["contentChanges"].as_array()?.last()?["text"].as_str()?),
            "textDocument/didClose" => None,
            // A save may be of a new file that another's import was missing.
            "textDocument/didSave" => {
                self.changed.extend(self.documents.0.keys().cloned());
                return Some(());
            }
            _ => return None,
        };
        match text {
            Some(text) => self.documents.0.insert(path.clone(), Document { uri: uri.to_owned(), text: text.into() }),
            None => self.documents.0.remove(&path),
        };
        self.changed.insert(path);
        Some(())
    }

    fn respond(&self, Request { id, method, params }: Request) -> Response {
        match catch_unwind(AssertUnwindSafe(|| answers::answer(self, &method, &params))) {
            Ok(Some(result)) => Response::new_ok(id, result),
            Ok(None) => {
                Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("naga-ts does not answer {method}"))
            }
            Err(_) => {
                Response::new_err(id, ErrorCode::InternalError as i32, "a bug in naga-ts; please report it".into())
            }
        }
    }

    /// Compiles each open file that has changed or imports one that has, and sends what is found.
    fn publish(&mut self) -> io::Result<()> {
        let changed = std::mem::take(&mut self.changed);
        let importers = self
            .findings
            .iter()
            .filter(|(_, findings)| !findings.files.is_disjoint(&changed))
            .map(|(root, _)| root.clone());
        let mut touched = BTreeSet::new();
        for root in importers.chain(changed.iter().cloned()).collect::<BTreeSet<_>>() {
            touched.extend(self.findings.remove(&root).unwrap_or_default().diagnostics.into_iter().map(|(uri, _)| uri));
            if let Some(document) = self.documents.0.get(&root) {
                let findings =
                    catch_unwind(AssertUnwindSafe(|| self.compile(&root, &document.text))).unwrap_or_default();
                touched.extend(findings.diagnostics.iter().map(|(uri, _)| uri).chain([&document.uri]).cloned());
                self.findings.insert(root, findings);
            }
        }
        touched.iter().try_for_each(|uri| {
            send(Notification::new(
                "textDocument/publishDiagnostics".into(),
                json!({ "uri": uri, "diagnostics": self.diagnostics(uri) }),
            ))
        })
    }

    fn diagnostics(&self, uri: &str) -> Vec<&Value> {
        let mut distinct = Vec::new();
        for (_, diagnostic) in
            self.findings.values().flat_map(|findings| &findings.diagnostics).filter(|(of, _)| of == uri)
        {
            if !distinct.contains(&diagnostic) {
                distinct.push(diagnostic);
            }
        }
        distinct
    }

    fn compile(&self, path: &Path, text: &str) -> Findings {
        let compiled = self.documents.frontend().compile_as(path, text);
        let (diagnostics, sources) = match &compiled {
            Ok(shader) => (shader.warnings(), shader.sources()),
            Err(error) => (error.diagnostics(), error.sources()),
        };
        let place = |span| self.documents.location(sources, span);
        let convert = |diagnostic: &Diagnostic| {
            let (at, help) = (
                place(diagnostic.span),
                diagnostic.help.iter().map(|help| format!("\nhelp: {help}")).collect::<String>(),
            );
            let converted = json!({
                "range": at["range"],
                "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
                "code": diagnostic.code.to_string(),
                "source": "naga-ts",
                "message": diagnostic.message.clone() + &help,
                "relatedInformation": diagnostic.labels.iter().map(|label| json!({ "location": place(label.span), "message": label.message })).collect::<Value>(),
                "data": diagnostic.fix.as_ref().map(|fix| json!({ "range": place(fix.span)["range"], "newText": fix.replacement })),
            });
            (at["uri"].as_str().unwrap_or_default().to_owned(), converted)
        };
        Findings {
            files: sources.files().iter().map(|file| canonical(file.path())).collect(),
            diagnostics: diagnostics.iter().map(convert).collect(),
        }
    }
}
