//! Messages on standard input and output.
//!
//! An editor's text need not be Unicode, and `Message::read` would drop an edit that is not, so reading is ours.

use lsp_server::Message;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

/// The messages on standard input, until that ends.
pub fn incoming() -> Receiver<Message> {
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        while let Some(body) = read_body(&mut io::stdin().lock()) {
            match serde_json::from_str(&without_lone_surrogates(&body)) {
                Ok(message) => _ = sender.send(message),
                Err(error) => crate::session::note(&format!("skipped a malformed message: {error}\n")),
            }
        }
    });
    messages
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// `None` at the end of the input. A message with no length has an empty body.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = 0;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|count| *count > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() {
            break;
        }
        length = line.strip_prefix("content-length:").and_then(|value| value.trim().parse().ok()).unwrap_or(length);
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().map(|_| body)
}

/// `json`, with U+FFFD for each half of a pair that stands alone. Both are one UTF-16 unit, so no position moves.
fn without_lone_surrogates(json: &[u8]) -> String {
    let unit = |at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut mended, mut at) = (Vec::with_capacity(json.len()), 0);
    while at < json.len() {
        let (length, is_lone) = match json[at..] {
            [b'\\', ..] => match (unit(at), unit(at + 6)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
                (Some(0xd800..0xe000), _) => (6, true),
                _ => (2.min(json.len() - at), false),
            },
            // Vim sends one as three bytes.
            [0xed, 0xa0..0xc0, 0x80..0xc0, ..] => (3, true),
            _ => (1, false),
        };
        mended.extend_from_slice(if is_lone { "\u{fffd}".as_bytes() } else { &json[at..at + length] });
        at += length;
    }
    String::from_utf8(mended).unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
}
