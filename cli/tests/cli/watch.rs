//! `--watch` ends up with the output of the sources as they are, however they were saved.
#![cfg(unix)]

use crate::{folder_with, naga_ts};
use std::fs::{create_dir, rename, write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const MAIN: &str = "import { K } from './k.ts'; export const f = (): f32 => K;";

/// `naga-ts build --watch`, until this is dropped.
struct Watch<'f>(Child, &'f Path);

impl<'f> Watch<'f> {
    fn start(folder: &'f Path) -> Self {
        Self(naga_ts(folder, "build main.ts -o out.wgsl --watch").stderr(Stdio::null()).spawn().unwrap(), folder)
    }

    /// Does `meanwhile` over and over, until the output holds `text`.
    #[track_caller]
    fn gives_during(&self, text: &str, meanwhile: impl Fn()) {
        let has_come = |_| {
            meanwhile();
            std::thread::sleep(Duration::from_millis(5));
            std::fs::read_to_string(self.1.join("out.wgsl")).is_ok_and(|output| output.contains(text))
        };
        assert!((0..12_000).any(has_come), "the output never has {text}");
    }

    #[track_caller]
    fn gives(&self, text: &str) {
        self.gives_during(text, || ());
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn constant(value: &str) -> String {
    format!("export const K = {value};")
}

#[test]
fn a_save_during_the_first_run_is_built() {
    let folder = folder_with(&[("main.ts", MAIN)]);
    let at = |path| folder.path().join(path);
    assert!(Command::new("mkfifo").arg(at("k.ts")).status().unwrap().success());
    let watch = Watch::start(folder.path());
    // The pipe opens once the run has read `main.ts`, and holds the run until it is closed.
    let mut import = std::fs::OpenOptions::new().write(true).open(at("k.ts")).unwrap();
    write(at("main.ts"), "export const f = (): f32 => 2.5;").unwrap();
    std::io::Write::write_all(&mut import, constant("1.5").as_bytes()).unwrap();
    drop(import);
    watch.gives("2.5");
}

#[test]
fn a_save_is_built_while_a_file_is_written_constantly() {
    let folder = folder_with(&[("main.ts", MAIN), ("k.ts", &constant("1.5"))]);
    let (at, watch) = (|path| folder.path().join(path), Watch::start(folder.path()));
    watch.gives("1.5");
    write(at("k.ts"), constant("2.5")).unwrap();
    watch.gives_during("2.5", || write(at("noise.log"), "noise").unwrap());
    watch.gives_during("3.5", || {
        write(at("k.tmp"), constant("3.5")).and_then(|()| rename(at("k.tmp"), at("k.ts"))).unwrap()
    });
}

#[test]
fn links_are_followed_wherever_they_come_to_lead() {
    let folder = folder_with(&[("main.ts", MAIN)]);
    let at = |path: &str| folder.path().join(path);
    let link = |path, target| {
        std::os::unix::fs::symlink(target, at("new")).and_then(|()| rename(at("new"), at(path))).unwrap()
    };
    for (name, value) in [("a", "1.5"), ("b", "2.5"), ("c", "3.5")] {
        create_dir(at(name)).and_then(|()| write(at(name).join("k.ts"), constant(value))).unwrap();
    }
    link("k.ts", "a/k.ts");
    let watch = Watch::start(folder.path());
    watch.gives("1.5");
    link("current", "b");
    link("k.ts", "current/k.ts");
    watch.gives("2.5");
    link("current", "c");
    watch.gives("3.5");
    write(at("c/k.ts"), constant("4.5")).unwrap();
    watch.gives("4.5");
    write(at("new"), constant("5.5")).and_then(|()| rename(at("new"), at("k.ts"))).unwrap();
    watch.gives("5.5");
}

#[test]
fn a_package_json_is_followed() {
    let folder = folder_with(&[("main.ts", &MAIN.replace("./k.ts", "k"))]);
    let package = folder.path().join("node_modules/k");
    std::fs::create_dir_all(&package).unwrap();
    let watch = Watch::start(folder.path());
    write(package.join("a.ts"), constant("1.5")).and_then(|()| write(package.join("b.ts"), constant("2.5"))).unwrap();
    for (file, value) in [("a", "1.5"), ("b", "2.5")] {
        write(package.join("package.json"), format!(r#"{{ "exports": "./{file}.ts" }}"#)).unwrap();
        watch.gives(value);
    }
}
