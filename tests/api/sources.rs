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
