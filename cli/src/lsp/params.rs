//! What the server reads of a message.
//!
//! The protocol's own types would refuse a message for the lack of a field that is never read
//! here, such as a document's version.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use serde::Deserialize;

/// The parameters of any message about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocument,
    pub position: Option<Position>,
    pub range: Option<Range>,
    #[serde(default)]
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub text: Option<String>,
}
