//! Between URIs and paths.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

fn has_scheme(uri: &str, wanted: &str) -> bool {
    uri.split_once(':').is_some_and(|(scheme, _)| scheme.eq_ignore_ascii_case(wanted))
}

/// Whether the author can edit it. Others, such as `git:`, show a revision whose imports are not at hand.
pub fn is_editable(uri: &str) -> bool {
    has_scheme(uri, "file") || has_scheme(uri, "untitled")
}

/// What is no file gets a path of its own beside the one that it names, so that it hides no file.
pub fn to_path(uri: &str) -> PathBuf {
    let rest = uri.split_once(':').map_or(uri, |(_, rest)| rest);
    let (host, path) = rest.strip_prefix("//").map_or(("", rest), |rest| rest.split_at(rest.find('/').unwrap_or(0)));
    if !has_scheme(uri, "file") {
        let mut hasher = DefaultHasher::new();
        uri.hash(&mut hasher);
        let named = local_path(path.split(['?', '#']).next().unwrap_or(path));
        let name = named.file_name().unwrap_or_default().display();
        return named.with_file_name(format!("{:x}-{name}", hasher.finish()));
    }
    if host.is_empty() || host.eq_ignore_ascii_case("localhost") || !cfg!(windows) {
        return local_path(path);
    }
    format!("//{host}{}", percent_decode_str(path).decode_utf8_lossy()).into()
}

fn local_path(escaped: &str) -> PathBuf {
    let path = percent_decode_str(escaped).decode_utf8_lossy();
    PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path })
}

pub fn from_path(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches(['/', '?']), ESCAPED))
}

/// A [`Uri`] must keep to RFC 3986, and some editors leave letters such as `[` unescaped.
pub fn parse(uri: &str) -> Uri {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b':').remove(b'?').remove(b'%');
    let escaped = || utf8_percent_encode(uri, ESCAPED).to_string().parse();
    let parsed = uri.parse().or_else(|_| escaped()).or_else(|_| from_path(&to_path(uri)).parse());
    parsed.expect("an escaped path is a URI")
}
