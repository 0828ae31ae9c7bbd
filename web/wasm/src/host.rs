//! What the instance needs of JavaScript, and what it tells of itself.

use std::io;
use std::path::{Path, PathBuf};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "../dist/host.js")]
extern "C" {
    fn read(path: &str) -> Option<String>;
    fn canonical(path: &str) -> String;
    fn panicked(message: &str);
}

/// The `files` and the `loader` of the call in progress.
pub struct Files;

impl naga_ts::Loader for Files {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        read(&path.to_string_lossy()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        canonical(&path.to_string_lossy()).into()
    }
}

/// A panic becomes a trap, which has no message of its own.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// How far the instance's memory has grown.
#[wasm_bindgen]
pub fn memory_bytes() -> f64 {
    core::arch::wasm32::memory_size::<0>() as f64 * 65536.
}
