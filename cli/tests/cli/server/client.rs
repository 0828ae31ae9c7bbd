//! A small editor: it speaks to the real server, and applies its edits.

use crate::{naga_ts, repository};
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};

pub struct Client {
    pub server: Child,
    output: BufReader<ChildStdout>,
    pub diagnostics: BTreeMap<String, Vec<Value>>,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display()).replace(' ', "%20")
}

pub fn path(uri: &str) -> PathBuf {
    percent_encoding::percent_decode_str(&uri["file://".len()..]).decode_utf8().unwrap().into_owned().into()
}

pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
}

pub fn offset(text: &str, wanted: &Value) -> usize {
    let lines = text.split_inclusive('\n').take(wanted["line"].as_u64().unwrap() as usize);
    let start: usize = lines.map(str::len).sum();
    let units: Vec<_> = text[start..].encode_utf16().take(wanted["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn edited(text: &str, edits: &Value) -> String {
    let bytes = |edit: &Value| offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
    let (mut edits, mut result) = (edits.as_array().unwrap().clone(), text.to_owned());
    edits.sort_by_key(|edit| bytes(edit).start);
    edits.iter().rev().for_each(|edit| result.replace_range(bytes(edit), edit["newText"].as_str().unwrap()));
    result
}

impl Client {
    /// A server that has not been initialized.
    pub fn spawn() -> Self {
        let mut server = naga_ts(&repository(), "lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(server.stdout.take().unwrap()), server, diagnostics: BTreeMap::new() }
    }

    pub fn start() -> Self {
        Self::initialized(json!({}))
    }

    pub fn start_in(folder: &Path) -> Self {
        Self::initialized(json!({ "workspaceFolders": [{ "uri": uri(folder), "name": "" }] }))
    }

    fn initialized(params: Value) -> Self {
        let mut client = Self::spawn();
        assert_eq!(client.ask("initialize", params)["capabilities"]["hoverProvider"], true);
        client
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Waits for one message, and gives it if it is an answer.
    pub fn receive(&mut self) -> Option<Result<Value, ResponseError>> {
        match Message::read(&mut self.output).unwrap().unwrap() {
            Message::Notification(Notification { params, .. }) => {
                let shown = params["diagnostics"].as_array().unwrap().clone();
                self.diagnostics.insert(params["uri"].as_str().unwrap().into(), shown);
                None
            }
            Message::Response(response) => Some(response.error.map_or(Ok(response.result.unwrap_or_default()), Err)),
            Message::Request(_) => None,
        }
    }

    /// Diagnostics come before the answer to a later request.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let request = Message::from(Request::new(1.into(), method.into(), params));
        request.write(self.server.stdin.as_mut().unwrap()).unwrap();
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params).unwrap()
    }

    /// All the diagnostics, once the server has caught up.
    pub fn shown(&mut self) -> Vec<Value> {
        self.request("wait", Value::Null).unwrap_err();
        self.diagnostics.values().flatten().cloned().collect()
    }

    pub fn tell(&mut self, event: &str, path: &Path, text: &str) -> Vec<Value> {
        self.tell_uri(event, &uri(path), text)
    }

    pub fn tell_uri(&mut self, event: &str, uri: &str, text: &str) -> Vec<Value> {
        let params = json!({ "textDocument": { "uri": uri, "text": text }, "contentChanges": [{ "text": text }] });
        self.notify(&format!("textDocument/{event}"), params);
        self.shown()
    }

    pub fn at(&mut self, method: &str, path: &Path, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        self.ask(
            &format!("textDocument/{method}"),
            json!({
                "textDocument": { "uri": uri(path) },
                "position": position,
                "range": { "start": position, "end": position },
            }),
        )
    }

    /// The edits of a rename in the open file `file`, by the file that they edit, or why it is refused.
    pub fn rename(&mut self, file: &Path, at: Value, name: &str) -> Result<BTreeMap<PathBuf, Value>, String> {
        let params = json!({ "textDocument": { "uri": uri(file) }, "position": at, "newName": name });
        let answer = self.request("textDocument/rename", params).map_err(|error| error.message)?;
        Ok(answer["changes"].as_object().unwrap().iter().map(|(uri, edits)| (path(uri), edits.clone())).collect())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if std::thread::panicking() {
            _ = self.server.kill();
        } else if self.server.try_wait().unwrap().is_none() {
            self.ask("shutdown", Value::Null);
            self.notify("exit", Value::Null);
            assert!(self.server.wait().unwrap().success());
        }
    }
}
