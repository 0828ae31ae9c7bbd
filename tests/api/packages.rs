//! Which installed copies of a package are one.

use naga_ts::Frontend;
use naga_ts::cpu::Cpu;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MANIFEST: &str = r#"{ "name": "tally", "version": "1.0.0", "exports": "./index.ts" }"#;
const INDEX: &str = "import { STEP } from 'step'; import { add } from './state'; export const next = () => add(STEP);";
const STATE: &str = "let n: f32 = 0; export function add(x: f32) { n += x; return n; }";

/// What `next` gives to `a`, `b` and `c`, which each have a copy of `tally`, once these files of theirs are changed.
fn counts(changes: &[(&str, &str, &str)]) -> [f32; 3] {
    let mut files = BTreeMap::new();
    let mut put = |user: &str, path: &str, text: &str| {
        files.insert(PathBuf::from(format!("/{user}/node_modules/{path}")), text.to_owned());
    };
    for user in ["a", "b", "c"] {
        put(user, "tally/package.json", MANIFEST);
        put(user, "tally/index.ts", INDEX);
        put(user, "tally/state.ts", STATE);
        put(user, "step/package.json", &MANIFEST.replace("tally", "step"));
        put(user, "step/index.ts", "export const STEP: f32 = 1;");
    }
    changes.iter().for_each(|(user, path, text)| put(user, path, text));
    let loader = move |path: &Path| match path.ends_with("user.ts") {
        true => Some("export { next } from 'tally';".into()),
        false => files.get(path).cloned(),
    };
    let imports = ["a", "b", "c"].map(|user| format!("import {{ next as {user} }} from './{user}/user';"));
    let source = imports.concat() + "export const f = () => vec3(a(), b(), c());";
    let shader = Frontend::new().with_loader(loader).compile_as("/main.ts", &source).unwrap();
    Cpu::new(&shader).call("f", ()).unwrap()
}

#[test]
fn equal_copies_share_their_variables() {
    assert_eq!(counts(&[]), [1., 2., 3.]);
    assert_eq!(counts(&[("b", "tally/package.json", &MANIFEST.replace('{', r#"{ "_where": "/b","#))]), [1., 2., 3.]);
}

#[test]
fn a_copy_that_differs_shares_no_file() {
    let doubled = INDEX.replace("(STEP)", "(STEP * 10)");
    assert_eq!(counts(&[("b", "tally/index.ts", &doubled)]), [1., 10., 2.]);
    assert_eq!(counts(&[("a", "tally/index.ts", &doubled)]), [10., 1., 2.]);
    assert_eq!(counts(&[("c", "tally/state.ts", &STATE.replace("= 0", "= 10"))]), [1., 2., 11.]);
    assert_eq!(counts(&[("b", "tally/package.json", &MANIFEST.replace("tally", "a-fork"))]), [1., 1., 2.]);
}

#[test]
fn a_copy_whose_dependency_differs_is_its_own() {
    let patched = ("b", "step/index.ts", "export const STEP: f32 = 10;");
    assert_eq!(counts(&[patched]), [1., 10., 2.]);
    let newer = MANIFEST.replace("tally", "step").replace("1.0.0", "2.0.0");
    assert_eq!(counts(&[("b", "step/package.json", &newer)]), [1., 1., 2.]);
}
