//! `docs/tutorial.md` shows the example `triangle`, which `scripts/test` runs.

use std::collections::BTreeSet;

const PAGE: &str = include_str!("../../docs/tutorial.md");
const MANIFEST: &str = include_str!("../../Cargo.toml");
const HOST: &str = include_str!("../../examples/triangle.rs");

/// The page's only block in this language.
fn block(language: &str) -> &'static str {
    let blocks: Vec<_> = PAGE.split("```").filter_map(|part| part.strip_prefix(language)?.strip_prefix('\n')).collect();
    let [block] = blocks[..] else { panic!("{} blocks of {language}", blocks.len()) };
    block
}

/// What follows `key = ` on the first line that starts so.
fn value<'a>(manifest: &'a str, key: &str) -> &'a str {
    let found = manifest.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "));
    found.unwrap_or_else(|| panic!("no `{key}`"))
}

/// A dependency's version is its first string.
fn version<'a>(manifest: &'a str, key: &str) -> &'a str {
    value(manifest, key).split('"').nth(1).unwrap()
}

#[test]
fn its_code_is_the_examples() {
    assert_eq!(block("ts"), include_str!("../../examples/shaders/triangle.shade.ts"));
    assert_eq!(block("rust"), HOST.replace("examples/shaders/triangle.shade.ts", "src/triangle.shade.ts"));
    assert!(PAGE.contains("`src/triangle.shade.ts`"));
}

#[test]
fn its_dependencies_are_the_workspaces() {
    let theirs = block("toml");
    let names: BTreeSet<_> = theirs.lines().filter_map(|line| Some(line.split_once(" = ")?.0)).collect();
    assert_eq!(names, ["minifb", "naga-ts-macros", "pollster", "wgpu"].into());
    for name in ["pollster", "wgpu"] {
        assert_eq!(version(theirs, name), version(MANIFEST, name), "{name}");
    }
    assert_eq!(value(theirs, "minifb"), value(MANIFEST, "minifb"));
    assert_eq!(value(theirs, "naga-ts-macros").replace("../naga-ts/", ""), value(MANIFEST, "naga-ts-macros"));
    assert!(PAGE.contains(&format!("Rust {},", version(MANIFEST, "rust-version"))));
}

/// The example is built among the workspace's dependencies, so it would not show that the page needs one more.
#[test]
fn its_bindings_need_only_wgpu() {
    let shader = naga_ts::Frontend::new().compile(block("ts")).unwrap();
    let code = naga_ts::bindings::Hints::default().generate_all(&[("triangle", &shader)]).unwrap();
    for name in ["bytemuck", "half", "mint", "naga_ts"] {
        assert!(!code.contains(&format!("{name}::")) && !HOST.contains(&format!("{name}::")), "{name}");
    }
}
