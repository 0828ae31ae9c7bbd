//! Between `file:` URIs and paths.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

pub fn to_path(uri: &str) -> PathBuf {
    let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
    PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path })
}

pub fn from_path(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches(['/', '?']), ESCAPED))
}

/// A [`Uri`] must keep to RFC 3986, and some editors leave letters such as `[` unescaped.
pub fn parse(uri: &str) -> Uri {
    uri.parse().or_else(|_| from_path(&to_path(uri)).parse()).expect("an escaped path is a URI")
}
