//! The server's answer to each request.

use super::{Server, canonical, places};
use naga_ts::editor::{Item, Kind, Name};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The file that a request is about.
struct Asked<'a> {
    server: &'a Server,
    params: &'a Value,
    path: PathBuf,
    text: &'a str,
}

/// `None` for a method that the server does not know. With nothing to say, the answer is `null`.
pub fn answer(server: &Server, method: &str, params: &Value) -> Option<Value> {
    let about: fn(&Asked) -> Option<Value> = match method {
        "initialize" => return Some(capabilities()),
        "shutdown" => return Some(Value::Null),
        "textDocument/hover" => hover,
        "textDocument/definition" => definition,
        "textDocument/completion" => completion,
        "textDocument/signatureHelp" => signature,
        "textDocument/documentSymbol" => |asked| Some(symbols(asked.text, &naga_ts::editor::outline(asked.text)?)),
        "textDocument/codeAction" => fixes,
        _ => return None,
    };
    let path = canonical(&places::path(params["textDocument"]["uri"].as_str().unwrap_or_default()));
    Some(
        server
            .documents
            .0
            .get(&path)
            .and_then(|document| about(&Asked { server, params, path, text: &document.text }))
            .into(),
    )
}

fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "naga-ts", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            // 1: each change sends the whole text.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "codeActionProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        },
    })
}

impl Asked<'_> {
    fn offset(&self) -> Option<usize> {
        places::offset(self.text, &self.params["position"])
    }

    fn lookup(&self) -> Option<naga_ts::editor::Lookup> {
        self.server.documents.frontend().lookup(&self.path, self.text, self.offset()?)
    }
}

fn markdown(text: Option<&str>) -> Value {
    json!({ "kind": "markdown", "value": text.unwrap_or_default() })
}

/// The protocol's numbers for a kind: in a completion, and in an outline.
fn numbers(kind: Kind) -> (u8, u8) {
    match kind {
        Kind::Variable => (6, 13),
        Kind::Constant => (21, 14),
        Kind::Function => (3, 12),
        Kind::Method => (2, 6),
        Kind::Field => (5, 8),
        Kind::Type => (22, 23),
        Kind::Namespace => (9, 3),
    }
}

fn hover(asked: &Asked) -> Option<Value> {
    let lookup = asked.server.documents.frontend().hover(&asked.path, asked.text, asked.offset()?)?;
    let name = lookup.meant?;
    let text = format!("```typescript\n{}\n```\n{}", name.signatures.join("\n"), name.doc.unwrap_or_default());
    Some(json!({ "contents": markdown(Some(&text)), "range": places::range(asked.text, lookup.word) }))
}

fn definition(asked: &Asked) -> Option<Value> {
    let lookup = asked.lookup()?;
    Some(asked.server.documents.location(&lookup.sources, lookup.meant?.definition?))
}

fn completion(asked: &Asked) -> Option<Value> {
    let lookup = asked.lookup()?;
    // The dot of `1.` asks for no member.
    if asked.text[..lookup.word.start].strip_suffix('.').is_some_and(|before| {
        before
            .rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .is_some_and(|word| word.starts_with(char::is_numeric))
    }) {
        return None;
    }
    let item = |(rank, name): (usize, &Name)| json!({ "label": name.name, "kind": numbers(name.kind).0, "detail": name.signatures.first(), "documentation": markdown(name.doc.as_deref()), "sortText": format!("{rank:06}") });
    Some(lookup.candidates.iter().enumerate().map(item).collect())
}

fn signature(asked: &Asked) -> Option<Value> {
    let (name, argument) = asked.server.documents.frontend().signature(&asked.path, asked.text, asked.offset()?)?;
    let forms: Vec<_> = name.signatures.iter().map(|label| (label, parameters(label))).collect();
    let active = forms.iter().position(|(_, parameters)| argument < parameters.len()).unwrap_or(0);
    let form = |(label, parameters): &(&String, Vec<&str>)| json!({ "label": label, "documentation": markdown(name.doc.as_deref()), "parameters": parameters.iter().map(|label| json!({ "label": label })).collect::<Value>() });
    Some(
        json!({ "signatures": forms.iter().map(form).collect::<Value>(), "activeSignature": active, "activeParameter": argument }),
    )
}

/// What stands between the commas of the first parentheses.
fn parameters(signature: &str) -> Vec<&str> {
    let inner = signature.split_once('(').map_or("", |(_, rest)| rest);
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0u32);
    for (at, letter) in inner.char_indices() {
        match (letter, depth) {
            (',' | ')', 0) => {
                found.extend(Some(inner[start..at].trim()).filter(|parameter| !parameter.is_empty()));
                start = at + 1;
                if letter == ')' {
                    break;
                }
            }
            ('(' | '[' | '{' | '<', _) => depth += 1,
            (')' | ']' | '}' | '>', 1..) if !inner[..=at].ends_with("=>") => depth -= 1,
            _ => {}
        }
    }
    found
}

fn symbols(text: &str, items: &[Item]) -> Value {
    let bytes = |span: naga_ts::Span| span.start as usize..span.end as usize;
    let symbol = |item: &Item| json!({ "name": text[bytes(item.name)], "kind": numbers(item.kind).1, "range": places::range(text, bytes(item.extent)), "selectionRange": places::range(text, bytes(item.name)), "children": symbols(text, &item.members) });
    items.iter().map(symbol).collect()
}

fn fixes(asked: &Asked) -> Option<Value> {
    let uri = asked.server.documents.uri(&asked.path);
    let lines = |range: &Value| Some((range["start"]["line"].as_u64()?, range["end"]["line"].as_u64()?));
    let (first, last) = lines(&asked.params["range"])?;
    let action = |diagnostic: &Value| {
        let (edit, (start, end)) = (&diagnostic["data"], lines(&diagnostic["range"])?);
        let title = match edit["newText"].as_str().filter(|_| start <= last && first <= end)? {
            "" => "Remove it".to_owned(),
            text => format!("Write `{text}`"),
        };
        Some(
            json!({ "title": title, "kind": "quickfix", "isPreferred": true, "diagnostics": [diagnostic], "edit": { "changes": { &uri: [edit] } } }),
        )
    };
    Some(asked.server.diagnostics(&uri).into_iter().filter_map(action).collect())
}
