//! Files as people save them, and where imports may reach.

use crate::only;
use naga_ts::emit::{Dialect, Options};
use naga_ts::{FileLoader, Frontend};

#[test]
fn every_way_of_saving_gives_the_same_output() {
    let text = "// café\n@fragment\nexport function fs(): vec4 {\n  return vec4(1);\n}\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let windows_1252 = text.chars().map(|letter| letter as u8).collect();
    let ways: [Vec<u8>; 7] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        windows_1252,
        text.trim_end().into(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let outputs = ways.map(|bytes| {
        let path = folder.path().join("mon shader à moi.ts");
        std::fs::write(&path, bytes).unwrap();
        Frontend::new().compile_file(path).unwrap().to_wgsl(Dialect::Web, &Options::default()).unwrap().source
    });
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn columns_count_characters() {
    let error = Frontend::new().parse("\u{feff}\r\nconst é = /* 🎨 */ nope;").unwrap_err();
    let location = error.sources().location(error.diagnostics()[0].span);
    assert_eq!((location.line, location.column), (2, 19));
}

#[test]
fn parse_reads_no_files_and_a_confined_loader_none_outside() {
    let folder = tempfile::tempdir().unwrap();
    let inside = folder.path().join("inside");
    std::fs::create_dir(&inside).unwrap();
    std::fs::write(folder.path().join("secret.ts"), "export const K = hidden;").unwrap();
    let source = "import { K } from '../secret.ts';\nexport const f = (): f32 => K;";
    let compile = |mut frontend: Frontend| frontend.compile_as(inside.join("main.ts"), source).unwrap_err();
    assert!(compile(Frontend::new().with_loader(FileLoader::new())).to_string().contains("hidden"));
    for error in
        [compile(Frontend::new()), compile(Frontend::new().with_loader(FileLoader::confined_to(&inside).unwrap()))]
    {
        assert!(only(&error).0 == 1 && !error.to_string().contains("hidden"), "{error}");
    }
}

#[test]
fn undecoded_bytes_outside_a_comment_are_refused_by_name() {
    for code in [&b"export const f = (k: 'caf\xe9' | 'caf\xe8') => k;"[..], b"const caf\xe9 = 1;"] {
        let error = Frontend::new().parse(&naga_ts::decode(&[b"// \xe9\n", code].concat())).unwrap_err();
        assert_eq!(only(&error), (2, "this file is neither UTF-8 nor UTF-16 with a byte order mark"));
    }
}

#[test]
fn every_kind_of_line_end_counts_a_line() {
    let error = Frontend::new().parse("//\r//\r\n//\n\rconst a = nope;").unwrap_err();
    assert_eq!(only(&error).0, 5);
}

#[test]
#[cfg(unix)]
fn an_import_starts_from_where_its_file_really_lies() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    for (path, text) in [
        ("real/library/m.ts", "export { K } from '../k';"),
        ("real/k.ts", "export const K = 1.5;"),
        ("app/k.ts", "export const K = hidden;"),
        ("app/main.ts", "import { K } from './link/m'; export const f = (): f32 => K;"),
    ] {
        std::fs::create_dir_all(at(path).parent().unwrap()).and_then(|()| std::fs::write(at(path), text)).unwrap();
    }
    std::os::unix::fs::symlink("../real/library", at("app/link")).unwrap();
    let shader = Frontend::new().compile_file(at("app/main.ts")).unwrap();
    assert_eq!(naga_ts::cpu::Cpu::new(&shader).call::<f32>("f", ()).unwrap(), 1.5);

    let mut confined = Frontend::new().with_loader(FileLoader::confined_to(at("app")).unwrap());
    assert!(only(&confined.compile_file(at("app/main.ts")).unwrap_err()).1.contains("confined"));
}
