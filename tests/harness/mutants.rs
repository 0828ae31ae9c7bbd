//! Mutates the cases. No mutant may panic the compiler, or compile to something that a judge rejects.

use crate::{Result, cases, oracles, setting};
use fastrand::Rng;
use naga_ts::emit::Options;
use naga_ts::{Code, Frontend};
use std::path::{Path, PathBuf};

/// Mutants tried from one case. Each that compiles is the parent of the next, so changes pile up.
const LINEAGE: u64 = 100;

pub fn run() -> Result {
    let sources = cases("tests/cases").into_iter().map(|path| {
        let text = std::fs::read_to_string(&path)?;
        // Without its wrong lines, an error case reaches the later stages too.
        let lines = text.lines().filter(|line| !line.starts_with("//") && !line.contains("//~ error"));
        Ok((path, lines.flat_map(|line| [line, "\n"]).collect::<String>()))
    });
    let sources = sources.collect::<Result<Vec<_>>>()?;
    let tokens: Vec<_> = sources.iter().map(|(_, text)| split(text)).collect();
    let (first, count) = (setting("SEED", 1)?, setting("MUTANTS", 3000)?);
    let (mut failures, mut accepted) = (Vec::new(), 0);
    let (mut random, mut index, mut parent) = (Rng::with_seed(first), 0, Vec::new());
    for number in 0..count {
        if number % LINEAGE == 0 {
            index = random.usize(..sources.len());
            parent.clone_from(&tokens[index]);
        }
        let child = mutate(&parent, &tokens[random.usize(..sources.len())], &mut random);
        let mutant = child.concat();
        match std::panic::catch_unwind(|| check(&sources[index].0, &mutant)).unwrap_or_else(|_| Err("a panic".into())) {
            Ok(true) => (accepted, parent) = (accepted + 1, child),
            Ok(false) => {}
            Err(error) => {
                let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{first}-{number}.shade.ts"));
                std::fs::write(&path, mutant)?;
                failures.push(format!("{}, from {}: {error}", path.display(), sources[index].0.display()));
            }
        }
    }
    println!("mutants: {count} tried, {accepted} compiled, {} failed", failures.len());
    assert!(accepted > 0);
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

fn check(path: &Path, source: &str) -> Result<bool> {
    let shader = match Frontend::new().with_loader(naga_ts::FileLoader::new()).compile_as(path, source) {
        Ok(shader) => shader,
        Err(error) if error.emit_to_string().contains(&Code::Internal.to_string()) => return Err(error.into()),
        Err(_) => return Ok(false),
    };
    crate::kills::check(shader.module())?;
    if shader.reflect().features.iter().all(|feature| feature.is_in_webgpu()) {
        oracles::check_outputs(&shader, &["wgsl".into()], &[])?;
    }
    // A target may lack a feature, and an override may be no size; nothing else may stop one.
    let options = &Options::default();
    let written = [shader.to_spirv(options).err(), shader.to_msl(options).err(), shader.to_hlsl(options).err()];
    let is_unexplained = |error: &naga_ts::Error| {
        error.diagnostics()[0].code == Code::BackEnd && !error.diagnostics()[0].message.contains("it has no")
    };
    written.into_iter().flatten().find(is_unexplained).map_or(Ok(true), |error| Err(error.into()))
}

/// Words, runs of operator characters, and every other character alone.
fn split(text: &str) -> Vec<&str> {
    let chunks = text.as_bytes().chunk_by(|&a, &b| class(a) == class(b) && class(a) != Class::Other);
    chunks.flat_map(str::from_utf8).collect()
}

#[derive(PartialEq)]
enum Class {
    Word,
    Operator,
    Other,
}

fn class(byte: u8) -> Class {
    match byte {
        _ if byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii() => Class::Word,
        b'+' | b'-' | b'*' | b'/' | b'%' | b'=' | b'<' | b'>' | b'!' | b'&' | b'|' | b'^' | b'?' => Class::Operator,
        _ => Class::Other,
    }
}

/// The word at `at` with the members, calls and indices that follow it, or else just that token.
fn operand(tokens: &[&str], at: usize) -> std::ops::Range<usize> {
    let (mut end, mut depth) = (at + 1, 0);
    while let Some(&token) = tokens.get(end) {
        match token {
            "(" | "[" => depth += 1,
            ")" | "]" if depth > 0 => depth -= 1,
            _ if depth > 0 || token == "." || tokens[end - 1] == "." => {}
            _ => break,
        }
        end += 1;
    }
    at..end
}

fn mutate<'t>(original: &[&'t str], donor: &[&'t str], random: &mut Rng) -> Vec<&'t str> {
    const EDGES: [&str; 14] = [
        "0",
        "1",
        "-1",
        "32",
        "2147483647",
        "4294967295",
        "1e38",
        "0.5",
        "true",
        "undefined",
        "this",
        "[]",
        "{}",
        "vec2(1)",
    ];
    const WRAPPERS: [[&str; 2]; 12] = [
        ["(", ")"],
        ["[", "][0]"],
        ["(true ? ", " : undefined)"],
        ["(() => ", ")()"],
        ["structuredClone(", ")"],
        ["{ ...", " }"],
        ["[...", "]"],
        ["(", " ?? 0)"],
        ["(", "++)"],
        ["-(", ")"],
        ["(", " % 3)"],
        ["(", " as const)"],
    ];
    let mut tokens = original.to_vec();
    for _ in 0..random.usize(1..3) {
        let solid: Vec<_> = (0..tokens.len()).filter(|index| !tokens[*index].trim().is_empty()).collect();
        let Some(&at) = random.choice(&solid) else { break };
        let kind = |token: &str| (class(token.as_bytes()[0]), token.as_bytes()[0].is_ascii_digit());
        let line = |tokens: &[&str], at: usize| {
            let start = tokens[..at].iter().rposition(|token| *token == "\n").map_or(0, |newline| newline + 1);
            start..tokens[at..].iter().position(|token| *token == "\n").map_or(tokens.len(), |length| at + length + 1)
        };
        let source = if random.u8(..4) == 0 && !donor.is_empty() { donor } else { original };
        let from = random.usize(..source.len());
        let word =
            (from..source.len()).find(|index| class(source[*index].as_bytes()[0]) == Class::Word).unwrap_or(from);
        match random.u8(..14) {
            0..5 => {
                let alike: Vec<_> = source.iter().filter(|token| kind(token) == kind(tokens[at])).collect();
                tokens[at] = random.choice(alike).map_or(tokens[at], |token| token);
            }
            5 => tokens[at] = EDGES[random.usize(..EDGES.len())],
            6 => _ = tokens.drain(line(&tokens, at)),
            7 => _ = tokens.drain(at..tokens.len().min(at + random.usize(1..5))),
            8..11 => _ = tokens.splice(operand(&tokens, at), source[operand(source, word)].iter().copied()),
            11 => {
                let (range, [before, after]) = (operand(&tokens, at), WRAPPERS[random.usize(..WRAPPERS.len())]);
                tokens.insert(range.end, after);
                tokens.insert(range.start, before);
            }
            _ => {
                let start = line(&tokens, at).start;
                tokens.splice(start..start, source[line(source, from)].iter().copied());
            }
        }
    }
    tokens
}
