//! Mutates the cases and the samples of WGSL. No mutant may panic the compiler, the converter or the decoder of its
//! log, or compile to something that a judge rejects.

use crate::{Result, cases, oracles, setting};
use fastrand::Rng;
use naga_ts::emit::Options;
use naga_ts::reflect::Reflection;
use naga_ts::{Code, Error, Float64, Frontend};
use std::path::{Path, PathBuf};

/// Mutants tried from one source. Each that compiles is the parent of the next, so changes pile up.
const LINEAGE: u64 = 100;

const WGSL_FOLDERS: [&str; 3] = ["tests/api/wgsl", "tests/cases/wgsl", "benches/twins"];

pub fn of_cases() -> Result {
    let folder = std::env::var("CASES").unwrap_or_else(|_| "tests/cases".into());
    let sources = cases(&folder).into_iter().map(|path| {
        let text = std::fs::read_to_string(&path)?;
        // Without its wrong lines, an error case reaches the later stages too.
        let lines = text.lines().filter(|line| !line.starts_with("//") && !line.contains("//~ error"));
        Ok((path, lines.flat_map(|line| [line, "\n"]).collect::<String>()))
    });
    run(&sources.collect::<Result<Vec<_>>>()?, setting("MUTANTS", 3000)?, check)
}

pub fn of_wgsl() -> Result {
    let mut sources = Vec::new();
    for folder in WGSL_FOLDERS {
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension() == Some("wgsl".as_ref()) {
                sources.push((path.clone(), std::fs::read_to_string(path)?));
            }
        }
    }
    sources.sort();
    run(&sources, setting("MUTANTS", 1000)?, |path, source, random| {
        naga_ts::convert::from_wgsl(path, source).map(|_| true).or_else(refusal)?;
        check(path, source, random)
    })
}

/// `check` says whether a mutant compiles, or what is wrong with how it is treated.
fn run(sources: &[(PathBuf, String)], count: u64, check: fn(&Path, &str, Rng) -> Result<bool>) -> Result {
    let tokens: Vec<_> = sources.iter().map(|(_, text)| split(text)).collect();
    let first = setting("SEED", 1)?;
    let (mut failures, mut accepted) = (Vec::new(), 0);
    let (mut random, mut index, mut parent) = (Rng::with_seed(first), 0, Vec::new());
    for number in 0..count {
        if number % LINEAGE == 0 {
            index = random.usize(..sources.len());
            parent.clone_from(&tokens[index]);
        }
        let child = mutate(&parent, &tokens[random.usize(..sources.len())], &mut random);
        let (mutant, own) = (child.concat(), random.fork());
        match std::panic::catch_unwind(|| check(&sources[index].0, &mutant, own))
            .unwrap_or_else(|_| Err("a panic".into()))
        {
            Ok(true) => (accepted, parent) = (accepted + 1, child),
            Ok(false) => {}
            Err(error) => {
                let extension = sources[index].0.extension().unwrap_or_default().display();
                let path =
                    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{first}-{number}.{extension}"));
                std::fs::write(&path, mutant)?;
                failures.push(format!("{}, from {}: {error}", path.display(), sources[index].0.display()));
            }
        }
    }
    println!("mutants: {count} tried, {accepted} compiled, {} failed", failures.len());
    assert!(accepted > 0);
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

/// A mutant may be refused, but not as a bug of ours.
fn refusal(error: Error) -> Result<bool> {
    if error.emit_to_string().contains(&Code::Internal.to_string()) { Err(error.into()) } else { Ok(false) }
}

/// Decodes words of which many could be a site, a key or the state of an optional, and the rest are anything.
fn decode_noise(reflection: &Reflection, random: &mut Rng) {
    let sites = reflection.console.iter().map(|console| console.sites.len() as u32).sum();
    for _ in 0..if sites > 0 { 50 } else { 0 } {
        let length = random.usize(..400);
        let word = |_| if random.u8(..4) == 0 { random.u32(..) } else { random.u32(0..=sites) };
        let mut words: Vec<_> = (0..length).map(word).collect();
        words.first_mut().into_iter().for_each(|reserved| *reserved = random.u32(..600));
        let log = naga_ts::console::decode(reflection, &words);
        assert!(log.events.len() <= length / 4 && log.to_string().lines().count() >= log.events.len());
    }
}

fn check(path: &Path, source: &str, mut random: Rng) -> Result<bool> {
    let float64 = if random.u8(..4) == 0 { Float64::Native } else { Float64::default() };
    let frontend = Frontend::new().console(random.u8(..4) > 0).float64(float64);
    let shader = match frontend.with_loader(naga_ts::FileLoader::new()).compile_as(path, source) {
        Ok(shader) => shader,
        Err(error) => return refusal(error),
    };
    let reflection = shader.reflect();
    decode_noise(&reflection, &mut random);
    crate::kills::check(shader.module())?;
    if reflection.features.iter().all(|feature| feature.is_in_webgpu()) {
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
