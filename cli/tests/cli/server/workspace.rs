//! References, symbols and inlay hints.

use super::client::{Client, offset, path, position, uri};
use crate::folder_with;
use serde_json::{Value, json};
use std::path::Path;

const LIGHT: &str = "export class Light { power = 1.5; dim() { return this.power / 2; } }
export function glow(light: Light): f32 { return light.power; }";
const MAIN: &str = "import { glow, Light } from './light.shade.ts';
export const f = () => glow(new Light());";
const OTHER: &str = "import { glow as shine, type Light } from './light.shade.ts';
interface Engine { power: f32; fuel: f32 }
export function g<T>(light: Light, engine: Engine, _: T) { return shine(light) + light.power + engine.power; }";
const FILES: &[(&str, &str)] = &[
    ("light.shade.ts", LIGHT),
    ("main.shade.ts", MAIN),
    ("other.shade.ts", OTHER),
    ("host.ts", "export const glowing = 1;"),
];

/// `light:2`, for each location.
fn lines<'v>(locations: impl Iterator<Item = &'v Value>) -> Vec<String> {
    let line = |location: &Value| {
        let file = path(location["uri"].as_str().unwrap());
        format!(
            "{}:{}",
            file.file_prefix().unwrap().display(),
            location["range"]["start"]["line"].as_u64().unwrap() + 1
        )
    };
    let mut lines: Vec<_> = locations.map(line).collect();
    lines.sort();
    lines
}

#[test]
fn references_reach_closed_files_aliases_and_uncalled_code() {
    let folder = folder_with(FILES);
    let (light, mut client) = (folder.path().join("light.shade.ts"), Client::start_in(folder.path()));
    client.tell("didOpen", &light, LIGHT);
    let mut references = |word: &str, with_declaration: bool| {
        let params = json!({
            "textDocument": { "uri": uri(&light) },
            "position": position(LIGHT, LIGHT.find(word).unwrap()),
            "context": { "includeDeclaration": with_declaration },
        });
        lines(client.ask("textDocument/references", params).as_array().unwrap().iter())
    };
    assert_eq!(references("glow", true), ["light:2", "main:1", "main:2", "other:1", "other:1", "other:3"]);
    assert_eq!(references("power", true), ["light:1", "light:1", "light:2", "other:3"]);
    assert_eq!(references("power", false), ["light:1", "light:2", "other:3"]);
}

#[test]
fn symbols_come_from_every_shader_of_the_folders() {
    let (folder, mut client) = (folder_with(FILES), Client::start());
    let folders = json!([{ "uri": uri(folder.path()), "name": "" }]);
    let symbols = |client: &mut Client, query: &str| {
        let found = client.ask("workspace/symbol", json!({ "query": query }));
        (lines(found.as_array().unwrap().iter().map(|symbol| &symbol["location"])), found[0]["containerName"].clone())
    };
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": folders, "removed": [] } }));
    assert_eq!(symbols(&mut client, "GLW").0, ["light:2"]);
    assert_eq!(symbols(&mut client, "power"), (vec!["light:1".into(), "other:2".into()], json!("Light")));
    client.tell("didOpen", &folder.path().join("main.shade.ts"), "\n\nconst unsaved = 1;");
    assert_eq!(symbols(&mut client, "unsaved").0, ["main:3"]);
    client.tell("didClose", &folder.path().join("main.shade.ts"), "");
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": folders } }));
    assert!(symbols(&mut client, "").0.is_empty());
}

#[test]
fn hints_show_the_types_that_are_not_written() {
    let hinted = "const UP«: vec3» = normalize(vec3(0, 1, 1));
class Dial { v: f32; constructor() { this.v = 1; } turned()«: f32» { return this.v; } }
function same<T>(x: T) { const both = x; return both; }
export function f(v: vec3, n: u32)«: f32» {
  const /* 🎨 */ tilt«: f32» = dot(same(v), UP), plain = vec3(1), written: f32 = same(tilt);
  let count«: u32» = 0;
  count += n;
  const lanes«: array<vec2, 2>» = [v, plain].map((each«: vec3»)«: vec2» => each.xy);
  return written + f32(count) + lanes[0].x;
}";
    let text: String = hinted.split(['«', '»']).step_by(2).collect();
    let (mut client, path) = (Client::start(), Path::new("/nowhere/a.ts"));
    assert!(client.tell("didOpen", path, &text).is_empty());
    let mut hints = |start| {
        let range = json!({ "start": position(&text, start), "end": position(&text, text.len()) });
        let found =
            client.ask("textDocument/inlayHint", json!({ "textDocument": { "uri": uri(path) }, "range": range }));
        found.as_array().unwrap().clone()
    };
    let mut shown = text.clone();
    for hint in hints(0).iter().rev() {
        shown.insert_str(offset(&text, &hint["position"]), &format!("«{}»", hint["label"].as_str().unwrap()));
    }
    assert_eq!(shown, hinted);
    assert_eq!(hints(text.find("const lanes").unwrap()).len(), 3);
}
