//! `naga-ts convert`.

use crate::{folder_with, naga_ts, run};
use std::fs::{File, read_to_string};

const WGSL: &str = "fn twice(x: f32) -> f32 { return x * 2; }\n";
const TYPESCRIPT: &str = "export function twice(x: f32): f32 {\n  return x * 2;\n}\n";

#[test]
fn it_prints_or_writes_and_replaces_only_when_told() {
    let folder = folder_with(&[("a.wgsl", WGSL), ("mine.ts", "mine")]);
    let (folder, printed) = (folder.path(), (0, TYPESCRIPT.to_owned(), String::new()));
    assert_eq!(run(&mut naga_ts(folder, "convert a.wgsl")), printed);
    assert_eq!(run(naga_ts(folder, "convert -").stdin(File::open(folder.join("a.wgsl")).unwrap())), printed);

    assert_eq!(run(&mut naga_ts(folder, "convert a.wgsl -o a.shade.ts")), (0, String::new(), String::new()));
    assert_eq!(run(&mut naga_ts(folder, "run a.shade.ts twice 4")).1, "8.0\n");

    let (status, _, message) = run(&mut naga_ts(folder, "convert a.wgsl -o mine.ts"));
    assert_eq!((status, &*message), (2, "error: mine.ts exists; add --force to replace it\n"));
    assert_eq!(read_to_string(folder.join("mine.ts")).unwrap(), "mine");
    assert_eq!(run(&mut naga_ts(folder, "convert a.wgsl -o mine.ts --force")).0, 0);
    assert_eq!(read_to_string(folder.join("mine.ts")).unwrap(), TYPESCRIPT);

    assert_eq!(run(&mut naga_ts(folder, "convert a.wgsl -o a.wgsl --force")).0, 2);
    assert_eq!(read_to_string(folder.join("a.wgsl")).unwrap(), WGSL);
}

#[test]
fn a_project_keeps_its_folders_and_is_written_whole_or_not_at_all() {
    let folder = folder_with(&[("a.wgsl", WGSL), ("bad.wgsl", "\n#ifdef FOG\n"), ("worse.wgsl", "\n\nfn")]);
    let folder = folder.path();
    std::fs::create_dir(folder.join("post")).unwrap();
    std::fs::write(folder.join("post/a.wgsl"), WGSL).unwrap();

    let (status, printed, message) = run(&mut naga_ts(folder, "convert bad.wgsl a.wgsl worse.wgsl --out-dir out"));
    assert_eq!((status, &*printed), (1, ""));
    for part in
        ["bad.wgsl:2:1", "preprocessor", "worse.wgsl:3:", "2 of the 3 files cannot be converted, so none is written"]
    {
        assert!(message.contains(part), "{message}");
    }
    assert!(!folder.join("out").exists());

    assert_eq!(run(&mut naga_ts(folder, "convert a.wgsl post/../post/a.wgsl --out-dir out")).0, 0);
    for path in ["out/a.shade.ts", "out/post/a.shade.ts"] {
        assert_eq!(read_to_string(folder.join(path)).unwrap(), TYPESCRIPT);
    }
}

#[test]
fn a_wrong_command_line_says_why() {
    let folder = folder_with(&[("a.wgsl", WGSL), ("a.txt", WGSL)]);
    let mistakes = [
        ("convert a.wgsl a.txt", "several files need --out-dir"),
        ("convert a.wgsl a.txt --out-dir out", "would both be"),
        ("convert - --out-dir out", "standard input has no name"),
        ("convert a.wgsl -o a.ts --out-dir out", "cannot be used with"),
        ("convert none.wgsl -o a.ts", "cannot read none.wgsl"),
    ];
    for (arguments, words) in mistakes {
        let (status, _, message) = run(&mut naga_ts(folder.path(), arguments));
        assert!(status == 2 && message.contains(words), "{arguments}: {message}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
