//! The compiler for JavaScript. `web/package/src/types.ts` describes the JSON that goes in and out.

mod descriptors;
mod host;
mod places;
mod settings;
mod targets;

use naga_ts::editor::Name;
use naga_ts::reflect::Console;
use places::{byte_offset, diagnostics, place, refused, units};
use serde_json::{Value, json};
use settings::Settings;
use wasm_bindgen::prelude::wasm_bindgen;

/// The value of `work` on what `request` holds, or else what is wrong with the request.
fn answer<T: serde::de::DeserializeOwned>(request: &str, work: impl FnOnce(T) -> Value) -> String {
    match serde_json::from_str(request) {
        Ok(request) => reply(work(request)),
        Err(error) => json!({ "mistake": format!("bad options: {error}") }).to_string(),
    }
}

fn reply(value: Value) -> String {
    format!(r#"{{"value":{value}}}"#)
}

/// Gives a `Compiled`.
#[wasm_bindgen]
pub fn compile(source: &str, settings: &str) -> String {
    answer(settings, |settings: Settings| {
        let paths = |sources: &naga_ts::Sources| -> Value {
            sources.files().iter().map(|file| file.path().to_string_lossy()).collect()
        };
        let shader = match settings.frontend().compile_as(&settings.path, source) {
            Ok(shader) => shader,
            Err(error) => {
                let files = paths(error.sources());
                return json!({ "ok": false, "diagnostics": refused(&error), "refusals": [], "files": files });
            }
        };
        let reflection = shader.reflect();
        let mut compiled = targets::write(&shader, &settings);
        compiled["diagnostics"] = diagnostics(shader.warnings(), shader.sources());
        compiled["files"] = paths(shader.sources());
        compiled["bindGroupLayouts"] = descriptors::bind_group_layouts(&reflection);
        compiled["vertexLayouts"] = descriptors::vertex_layouts(&reflection);
        compiled["reflection"] = json!(reflection);
        compiled
    })
}

/// Gives a `Diagnostic[]`.
#[wasm_bindgen]
pub fn check(source: &str, settings: &str) -> String {
    answer(settings, |settings: Settings| match settings.frontend().compile_as(&settings.path, source) {
        Ok(shader) => diagnostics(shader.warnings(), shader.sources()),
        Err(error) => refused(&error),
    })
}

fn name(name: &Name) -> Value {
    json!({
        "name": name.name,
        "kind": lowercase(name.kind),
        "signatures": name.signatures,
        "parameters": name.parameters,
        "doc": name.doc,
    })
}

fn lowercase(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// Gives a `Hover` or `null`.
#[wasm_bindgen]
pub fn hover(source: &str, offset: usize, settings: &str) -> String {
    answer(settings, |settings: Settings| {
        let lookup = settings.frontend().hover(&settings.path, source, byte_offset(source, offset));
        let hover = lookup.and_then(|lookup| {
            let meant = lookup.meant?;
            let mut hover = name(&meant);
            hover["start"] = units(source, lookup.word.start).into();
            hover["end"] = units(source, lookup.word.end).into();
            hover["definition"] = meant.definition.map(|span| place(span, &lookup.sources)).into();
            Some(hover)
        });
        hover.into()
    })
}

/// Gives `Completions` or `null`.
#[wasm_bindgen]
pub fn complete(source: &str, offset: usize, settings: &str) -> String {
    answer(settings, |settings: Settings| {
        let lookup = settings.frontend().lookup(&settings.path, source, byte_offset(source, offset));
        let completions = lookup.map(|lookup| {
            let (start, end) = (units(source, lookup.word.start), units(source, lookup.word.end));
            let mut completions = json!({ "start": start, "end": end });
            completions["candidates"] = lookup.candidates.iter().map(name).collect();
            completions
        });
        completions.into()
    })
}

/// Gives a `Signature` or `null`.
#[wasm_bindgen]
pub fn signature(source: &str, offset: usize, settings: &str) -> String {
    answer(settings, |settings: Settings| {
        let call = settings.frontend().signature(&settings.path, source, byte_offset(source, offset));
        let signature = call.map(|(callee, argument)| {
            let mut signature = name(&callee);
            signature["argument"] = argument.into();
            signature
        });
        signature.into()
    })
}

/// Gives a `Converted`.
#[wasm_bindgen]
pub fn convert(wgsl: &str, path: &str) -> String {
    reply(match naga_ts::convert::from_wgsl(path, wgsl) {
        Ok(typescript) => json!({ "typescript": typescript, "diagnostics": [] }),
        Err(error) => json!({ "diagnostics": refused(&error) }),
    })
}

/// Gives a `Log`.
#[wasm_bindgen]
pub fn decode_log(console: &str, words: &[u32]) -> String {
    answer(console, |console: Console| {
        let log = console.decode(words);
        let events = log.events.iter().map(|event| {
            json!({
                "level": event.level,
                "origin": event.origin,
                "invocation": event.invocation,
                "message": event.message,
            })
        });
        json!({ "events": events.collect::<Value>(), "dropped": log.dropped })
    })
}

/// Gives a `string`.
#[wasm_bindgen]
pub fn declarations() -> String {
    reply(naga_ts::editor::declarations().into())
}
