//! What editors differ in: URIs, encodings, the order of messages, and who changes a file.

use super::client::{Client, edited, uri};
use crate::folder_with;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

const MAIN: &str = "import { gain } from './lib.ts';\nexport const f = (): f32 => gain(1);";
const LIBRARY: &str = "export const gain = (x: f32): f32 => x;";

#[test]
fn diagnostics_follow_an_import_on_disk_with_no_word_from_the_editor() {
    let folder = folder_with(&[("other.ts", LIBRARY)]);
    let (folder, mut client) = (folder.path().canonicalize().unwrap(), Client::start());
    let [main, library] = ["main.ts", "lib.ts"].map(|name| folder.join(name));
    assert_eq!(client.tell("didOpen", &main, MAIN).len(), 1);
    // Each file appears whole, so that each change brings one message.
    let mut errors_after = |text: Option<&str>| {
        match text {
            Some(text) => {
                std::fs::write(folder.join("new"), text).unwrap();
                std::fs::rename(folder.join("new"), &library).unwrap();
            }
            None => std::fs::remove_file(&library).unwrap(),
        }
        client.receive();
        client.diagnostics[&uri(&main)].len()
    };
    assert_eq!(errors_after(Some(LIBRARY)), 0);
    assert_eq!(errors_after(Some("export const gain = (): f32 => 1;")), 1);
    assert_eq!(errors_after(Some(LIBRARY)), 0);
    assert_eq!(errors_after(None), 1);
}

#[test]
fn each_spelling_of_a_file_finds_its_imports() {
    let folder = folder_with(&[("lib.ts", LIBRARY)]);
    let (main, mut client) = (folder.path().join("main.ts"), Client::start());
    for start in ["file:", "file://", "file://localhost", "FILE://LOCALHOST"] {
        let uri = format!("{start}{}", main.display());
        assert_eq!(client.tell_uri("didOpen", &uri, MAIN), [] as [Value; 0], "{uri}");
        client.tell_uri("didChange", &uri, &MAIN.replace("(1)", "(nope)"));
        assert_eq!(client.diagnostics[&uri].len(), 1);
        client.tell_uri("didClose", &uri, "");
    }
}

#[test]
fn an_old_revision_has_no_errors_and_hides_no_file() {
    let folder = folder_with(&[("lib.ts", LIBRARY)]);
    let (folder, mut client) = (folder.path().canonicalize().unwrap(), Client::start());
    let revision = |name| format!("git:{}?%7B%22ref%22%3A%22~%22%7D", folder.join(name).display());
    client.tell("didOpen", &folder.join("main.ts"), MAIN);
    client.tell_uri("didOpen", &revision("lib.ts"), "import { old } from './gone.ts'; export const loss = old;");
    assert_eq!(client.tell_uri("didOpen", &revision("main.ts"), MAIN), [] as [Value; 0]);
    let at = json!({ "textDocument": { "uri": revision("main.ts") }, "position": { "line": 1, "character": 29 } });
    assert_eq!(client.ask("textDocument/definition", at.clone())["uri"], uri(&folder.join("lib.ts")));
    assert!(client.request("textDocument/prepareRename", at).is_err());
    assert_eq!(client.tell_uri("didOpen", "untitled:Untitled-1", "export const f = () => nope;").len(), 1);
}

#[test]
fn a_byte_order_mark_shifts_no_edit() {
    let (mut client, path) = (Client::start(), Path::new("/nowhere/a.ts"));
    let text = "\u{feff}export const f = (x: f32) => lerp(0, x, 0.5);";
    client.tell("didOpen", path, text);
    let fix = &client.at("codeAction", path, 0, 31)[0]["edit"]["changes"][uri(path)];
    assert_eq!(edited(text, fix), text.replace("lerp", "mix"));
    let params =
        json!({ "textDocument": { "uri": uri(path) }, "position": { "line": 0, "character": 19 }, "newName": "y" });
    let renamed = edited(text, &client.ask("textDocument/rename", params)["changes"][uri(path)]);
    assert_eq!(renamed, "\u{feff}export const f = (y: f32) => lerp(0, y, 0.5);");
}

#[test]
fn a_lone_surrogate_drops_no_edit() {
    let (mut client, path) = (Client::start(), Path::new("/nowhere/a.ts"));
    let halves: [(&[u8], _); 5] =
        [(br"\ud83c", 1), (br"\udfa8\ud83c", 2), (br"\ud83c\udfa8", 2), (br"\\ud83c", 6), (b"\xed\xa0\xbc", 1)];
    for (half, units) in halves {
        assert!(client.tell("didOpen", path, "").is_empty());
        let start = br#"{"method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///nowhere/a.ts"},"#;
        let body = [start, &br#""contentChanges":[{"text":"/*"#[..], half, br#"*/const f = () => nope;"}]}}"#].concat();
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        client.server.stdin.as_mut().unwrap().write_all(&[header.as_bytes(), &body].concat()).unwrap();
        assert_eq!(client.shown()[0]["range"]["start"]["character"], 20 + units);
    }
}

#[test]
fn nothing_is_answered_before_initialize_or_after_shutdown() {
    let (mut client, path) = (Client::spawn(), Path::new("/nowhere/a.ts"));
    let code = |client: &mut Client, method| client.request(method, json!({})).err().map(|error| error.code);
    assert!(client.tell("didOpen", path, "const f = () => nope;").is_empty());
    assert_eq!(code(&mut client, "textDocument/hover"), Some(-32002));
    assert_eq!(code(&mut client, "shutdown"), Some(-32002));
    assert_eq!(code(&mut client, "initialize"), None);
    assert_eq!(code(&mut client, "initialize"), Some(-32600));
    assert_eq!(code(&mut client, "textDocument/hover"), None);
    assert_eq!(code(&mut client, "shutdown"), None);
    assert_eq!(code(&mut client, "textDocument/hover"), Some(-32600));
    assert!(client.tell("didOpen", path, "const f = () => nope;").is_empty());
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));

    let mut hasty = Client::start();
    hasty.notify("exit", Value::Null);
    assert_eq!(hasty.server.wait().unwrap().code(), Some(1));
}
