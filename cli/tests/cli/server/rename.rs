//! Renaming: the cases of `renames.txt`, and every name of the examples.

use super::client::{Client, edited, offset, position};
use crate::repository;
use naga_ts::Frontend;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A file of a case: its text before and after, and where each mark is in the first.
struct File {
    path: PathBuf,
    before: String,
    after: String,
    marks: Vec<usize>,
}

fn file(folder: &Path, written: &str, new_name: &str) -> File {
    let (name, text) = written.split_once('\n').unwrap();
    let mut file = File { path: folder.join(name), before: String::new(), after: String::new(), marks: Vec::new() };
    for (index, piece) in text.split(['«', '»']).enumerate() {
        let is_mark = index % 2 == 1;
        let (before, after) =
            if is_mark { piece.split_once('→').unwrap_or((piece, new_name)) } else { (piece, piece) };
        file.marks.extend((is_mark && !piece.contains('→')).then_some(file.before.len()));
        file.before += before;
        file.after += after;
    }
    std::fs::create_dir_all(file.path.parent().unwrap()).unwrap();
    std::fs::write(&file.path, &file.before).unwrap();
    file
}

/// The text of each file after its edits.
fn applied(changes: BTreeMap<PathBuf, Value>) -> BTreeMap<PathBuf, String> {
    let apply = |(path, edits)| {
        let text = edited(&std::fs::read_to_string(&path).unwrap(), &edits);
        (path, text)
    };
    changes.into_iter().map(apply).collect()
}

#[test]
fn each_case_is_renamed_or_refused_from_each_of_its_marks() {
    let mut failures = Vec::new();
    for case in include_str!("renames.txt").split("\n== ").skip(1) {
        let (header, rest) = case.split_once('\n').unwrap();
        let (title, request) = header.split_once(" -> ").unwrap_or((header, "fresh"));
        let (name, refusal) = request.split_once(" refused: ").map_or((request, None), |(name, why)| (name, Some(why)));
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().canonicalize().unwrap();
        let files = format!("main.shade.ts\n{rest}");
        let files: Vec<_> = files.split("\n-- ").map(|written| file(&folder, written, name)).collect();
        let changed = files.iter().filter(|file| file.before != file.after);
        let wanted: BTreeMap<_, _> = changed.map(|file| (file.path.clone(), file.after.clone())).collect();
        assert!(files.iter().any(|file| !file.marks.is_empty()), "{title} has no mark");
        let mut client = Client::start_in(&folder);
        for file in files.iter().filter(|file| !file.marks.is_empty()) {
            let errors = client.tell("didOpen", &file.path, &file.before);
            if errors.iter().any(|error| error["severity"] == 1) != title.contains("error") {
                failures.push(format!("{title}: the errors are {errors:?}"));
            }
            for mark in &file.marks {
                match (client.rename(&file.path, position(&file.before, *mark), name).map(applied), refusal) {
                    (Ok(texts), None) if texts == wanted => {}
                    (Err(reason), Some(wanted)) if reason.contains(wanted) => {}
                    (other, _) => failures.push(format!("{title}: {other:?}")),
                }
            }
            client.tell("didClose", &file.path, "");
        }
    }
    failures.dedup();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// The words of `text` outside comments, strings and numbers, each after its offset.
fn words(text: &str) -> Vec<(usize, &str)> {
    let is_letter = |letter: char| letter.is_alphanumeric() || "_#".contains(letter);
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"", "\"")].into_iter().find(|(open, _)| rest.starts_with(open));
        let length = match skipped {
            Some((open, close)) => open.len() + rest[open.len()..].find(close).unwrap() + close.len(),
            None => rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        words.extend((is_letter(first) && !first.is_numeric()).then_some((at, &rest[..length])));
        at += length;
    }
    words
}

/// The SPIR-V of a program, with no names. A rename's own check does not look at that.
fn output(path: &Path, texts: &BTreeMap<PathBuf, String>, defines: &[String]) -> Vec<Vec<u32>> {
    let texts = texts.clone();
    let read = move |path: &Path| texts.get(&path.canonicalize().ok()?).cloned().or(std::fs::read_to_string(path).ok());
    let mut frontend = Frontend::new().with_loader(read);
    frontend = defines.iter().fold(frontend, |frontend, name| frontend.define(name, true));
    let words = frontend.compile_file(path).unwrap().to_spirv(&Default::default()).unwrap();
    let (mut instructions, mut rest) = (Vec::new(), &words[5..]);
    while let [first, ..] = rest {
        let instruction;
        (instruction, rest) = rest.split_at(*first as usize >> 16);
        match first & 0xffff {
            // OpSource, OpName, OpMemberName, OpString and OpLine.
            3 | 5..=8 => {}
            // OpEntryPoint, up to its name.
            15 => instructions.push(instruction[1..3].to_vec()),
            _ => instructions.push(instruction.to_vec()),
        }
    }
    instructions
}

/// The words of TypeScript in the examples that can never be names.
const KEYWORDS: &str = "abstract as break case class const constructor continue declare default do else enum export \
    extends false for from function if implements import in interface let new null of override private protected \
    public readonly return static super switch this true type typeof undefined void while get number boolean";

/// Whether an empty file knows `word`, or JavaScript has it, or it is a swizzle.
fn is_built_in(word: &str, is_member: bool, declarations: &BTreeSet<&str>) -> bool {
    let is_swizzle = ["xyzw", "rgba"].iter().any(|set| word.len() <= 4 && word.chars().all(|lane| set.contains(lane)));
    declarations.contains(word)
        || ["Math", "Array", "Record", "Infinity"].contains(&word)
        || is_member && (is_swizzle || ["map", "reduce", "forEach", "some", "every", "fill"].contains(&word))
}

/// Renames each name that is written in the files of one example. Gives how many there were.
fn rename_each_name(files: &[PathBuf], folder: &Path) -> usize {
    let texts: BTreeMap<_, _> =
        files.iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    let outputs = |texts: &BTreeMap<PathBuf, String>| -> Vec<_> {
        let variants = |path: &PathBuf| {
            let defines = texts.values().flat_map(|text| text.lines()).filter(|line| line.contains(": define<bool>"));
            let defines: Vec<_> = defines.map(|line| words(line)[2].1.to_owned()).collect();
            let has_variants = !defines.is_empty() && path.ends_with("main.shade.ts");
            [Some(output(path, texts, &[])), has_variants.then(|| output(path, texts, &defines))]
        };
        // A library's code is in the output of what imports it.
        let is_main =
            |path: &&PathBuf| !path.with_file_name("main.shade.ts").exists() || path.ends_with("main.shade.ts");
        files.iter().filter(is_main).map(variants).collect()
    };
    let declarations = naga_ts::editor::declarations();
    let offered = Frontend::new().lookup("a.ts", "", 0).unwrap().candidates;
    let declared = words(&declarations).into_iter().map(|(_, word)| word);
    let declarations = declared.chain(offered.iter().map(|name| name.name.as_str())).collect();
    let (original, mut client, mut count) = (outputs(&texts), Client::start_in(folder), 0);
    // Each word that some rename has covered, and each built-in one that has been refused, with what is around it.
    let (mut covered, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for (path, text) in &texts {
        client.tell("didOpen", path, text);
        for (at, word) in words(text) {
            let name = if word.starts_with('#') { "#brandNew" } else { "brandNew" };
            let (is_member, next) = (text[..at].ends_with('.'), text[at + word.len()..].chars().next());
            let is_keyword = !is_member && next != Some(':') && KEYWORDS.split(' ').any(|keyword| keyword == word);
            if is_keyword || covered.contains(&(path.clone(), at)) || refused.contains(&(word, is_member, next)) {
                continue;
            }
            match client.rename(path, position(text, at), name) {
                Ok(changes) => {
                    for (path, edits) in &changes {
                        let start = |edit: &Value| (path.clone(), offset(&texts[path], &edit["range"]["start"]));
                        covered.extend(edits.as_array().unwrap().iter().map(start));
                    }
                    assert!(covered.contains(&(path.clone(), at)), "`{word}` at {at} of {path:?} is left as it was");
                    let renamed = texts.clone().into_iter().chain(applied(changes)).collect();
                    assert!(outputs(&renamed) == original, "renaming `{word}` at {at} of {path:?} changes the output");
                    count += 1;
                }
                Err(reason) => {
                    let is_none = reason.contains("no name here") || reason.contains("is built in");
                    let is_theirs = is_none && is_built_in(word, is_member, &declarations) || reason.contains(".wgsl:");
                    assert!(is_theirs, "`{word}` at {at} of {path:?}: {reason}");
                    refused.insert((word, is_member, next));
                }
            }
        }
    }
    count
}

#[test]
fn renaming_each_name_of_the_examples_changes_nothing_but_names() {
    let examples = repository().join("examples/shaders").canonicalize().unwrap();
    let entries = |folder: &Path| -> Vec<_> { folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect() };
    let is_shader = |path: &PathBuf| path.to_string_lossy().ends_with(".shade.ts");
    let rename = |example: PathBuf| {
        let files = if example.is_dir() { entries(&example) } else { vec![example] };
        rename_each_name(&files.into_iter().filter(is_shader).collect::<Vec<_>>(), &examples)
    };
    // This takes longer than all the other tests here, so it uses every core.
    let count: usize = std::thread::scope(|scope| {
        let threads: Vec<_> = entries(&examples).into_iter().map(|each| scope.spawn(move || rename(each))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    assert!(count > 500, "only {count} names were renamed");
}
