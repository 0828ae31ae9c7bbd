//! Mutates the cases. No mutant may panic the compiler, or compile to something that a judge rejects.

use crate::{Result, cases, oracles, setting};
use fastrand::Rng;
use naga_ts::emit::Options;
use naga_ts::{Code, Frontend};
use std::path::{Path, PathBuf};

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
    for seed in first..first + count {
        let mut random = Rng::with_seed(seed);
        let (index, donor) = (random.usize(..sources.len()), random.usize(..sources.len()));
        let mutant = mutate(&tokens[index], &tokens[donor], &mut random);
        match std::panic::catch_unwind(|| check(&sources[index].0, &mutant)).unwrap_or_else(|_| Err("a panic".into())) {
            Ok(is_accepted) => accepted += u32::from(is_accepted),
            Err(error) => {
                let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{seed}.shade.ts"));
                std::fs::write(&path, mutant)?;
                failures.push(format!("{}: {error}", path.display()));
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
        oracles::check_outputs(&shader, &["wgsl".into()])?;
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

fn mutate(original: &[&str], donor: &[&str], random: &mut Rng) -> String {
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
        match random.u8(..10) {
            0..5 => {
                let alike: Vec<_> = source.iter().filter(|token| kind(token) == kind(tokens[at])).collect();
                tokens[at] = random.choice(alike).map_or(tokens[at], |token| token);
            }
            5 => tokens[at] = EDGES[random.usize(..EDGES.len())],
            6 => _ = tokens.drain(line(&tokens, at)),
            7 => _ = tokens.drain(at..tokens.len().min(at + random.usize(1..5))),
            _ => {
                let start = line(&tokens, at).start;
                tokens.splice(start..start, source[line(source, from)].iter().copied());
            }
        }
    }
    tokens.concat()
}
