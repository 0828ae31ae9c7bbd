//! The language server, over its standard input and output, and from Neovim.

mod client;
mod protocol;
mod rename;
mod workspace;

use crate::{folder_with, naga_ts, repository, run};
use client::{Client, uri};
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

#[test]
fn every_case_shows_what_check_prints() {
    let mut client = Client::start();
    let folders = std::fs::read_dir(repository().join("tests/cases")).unwrap();
    for path in folders
        .flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).unwrap())
        .map(|file| file.unwrap().path())
        .filter(|path| path.is_file())
    {
        let printed = run(naga_ts(&repository(), "check --message-format json").arg(&path)).1;
        let mut printed: Vec<_> = printed
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .map(|said| format!("{} {}", said["code"], said["line"]))
            .collect();
        let shown = client.tell("didOpen", &path, &std::fs::read_to_string(&path).unwrap());
        let mut shown: Vec<_> = shown
            .iter()
            .map(|said| format!("{} {}", said["code"], said["range"]["start"]["line"].as_u64().unwrap() + 1))
            .collect();
        printed.sort();
        shown.sort();
        assert_eq!(shown, printed, "{}", path.display());
        assert_eq!(client.tell("didClose", &path, ""), [] as [Value; 0]);
    }
}

#[test]
fn unsaved_text_is_followed_across_imports() {
    let folder = folder_with(&[("my lib.ts", "export const gain = (x: f32): f32 => x;")]);
    let ([main, library], mut client) =
        (["main.ts", "my lib.ts"].map(|name| folder.path().canonicalize().unwrap().join(name)), Client::start());
    assert!(
        client
            .tell(
                "didOpen",
                &main,
                "import { gain } from './my lib.ts';\nexport const f = (): f32 => /* 🎨 */ gain(1);"
            )
            .is_empty()
    );
    let definition = client.at("definition", &main, 1, 38);
    assert_eq!((&definition["uri"], &definition["range"]["start"]["character"]), (&json!(uri(&library)), &json!(13)));
    assert_eq!(client.at("signatureHelp", &main, 1, 42)["signatures"][0]["parameters"][0]["label"], "x: f32");
    assert_eq!(client.at("documentSymbol", &main, 0, 0)[0]["name"], "f");

    let shown = client.tell("didOpen", &library, "export const gain = (): f32 => 1;");
    assert_eq!(
        (&shown[0]["range"]["start"], &shown[0]["relatedInformation"][0]["location"]["uri"]),
        (&json!({ "line": 1, "character": 37 }), &json!(uri(&library)))
    );
    assert!(client.tell("didChange", &library, "export const gain = (y: f32): f32 => y;").is_empty());
}

#[test]
fn no_message_ends_the_server() {
    let (mut client, path) = (Client::start(), Path::new("/nowhere/a.ts"));
    client
        .server
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"Content-Length: 5\r\n\r\n{oopsContent-Length: 2\r\n\r\n[]")
        .unwrap();
    assert_eq!(client.ask("textDocument/hover", json!(7)), Value::Null);
    let text = "class A { é = 1; m(x: f32) { return this.é.(x, ]; } }\n\n.";
    client.tell("didOpen", path, text);
    for method in ["hover", "definition", "completion", "signatureHelp", "documentSymbol", "codeAction"] {
        [(0, 0), (0, 11), (0, 42), (0, 46), (1, 5), (2, 1), (9, 9)]
            .into_iter()
            .for_each(|(line, character)| _ = client.at(method, path, line, character));
    }
    assert_eq!(client.tell("didChange", path, "export const f = () => nope;").len(), 1);
}

#[test]
fn a_uri_may_have_letters_that_need_escaping() {
    let (mut client, path) = (Client::start(), Path::new("/nowhere/[é]/a.ts"));
    client.tell("didOpen", path, "export const f = (x: f32) => x + nope;");
    assert_eq!(client.diagnostics[&uri(path)].len(), 1);
    assert_eq!(client.at("definition", path, 0, 29)["range"]["start"]["character"], 18);
}

#[test]
fn neovim_flags_mends_completes_jumps_and_renames() {
    let main = "import { Light } from './light.shade.ts';\n\
        export function shade(light: Light): f32 {\n  return lerp(0, light.power, 0.5);\n}\n";
    let folder = folder_with(&[
        ("main.shade.ts", main),
        ("light.shade.ts", "\nexport interface Light { power: f32; color: vec3 }\n"),
    ]);
    let script = format!("luafile {}", repository().join("cli/tests/cli/neovim.lua").display());
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "--clean", "-n", "main.shade.ts", "-c", &script, "-c", "cquit"])
        .env("NAGA_TS", env!("CARGO_BIN_EXE_naga-ts"))
        .current_dir(&folder)
        .stdin(Stdio::null());
    let (status, _, errors) = run(&mut neovim);
    assert_eq!(status, 0, "{errors}");
}
