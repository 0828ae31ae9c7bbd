//! What the server reads of a message.
//!
//! The protocol's own types would refuse a message for the lack of a field that is never read
//! here, such as a document's version, or for a URI that an editor has not fully escaped.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use serde::Deserialize;

/// The parameters of any message about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Params {
    pub text_document: TextDocument,
    pub position: Option<Position>,
    pub range: Option<Range>,
    pub new_name: Option<String>,
    pub context: Option<Context>,
    #[serde(default)]
    pub content_changes: Vec<TextDocumentContentChangeEvent>,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub text: Option<String>,
}

/// That of a request for references. Other requests have other fields here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    #[serde(default)]
    pub include_declaration: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialization {
    pub root_uri: Option<String>,
    pub workspace_folders: Option<Vec<Folder>>,
}

#[derive(Deserialize)]
pub struct Folder {
    pub uri: String,
}

#[derive(Deserialize)]
pub struct FoldersChanged {
    pub event: FolderChanges,
}

#[derive(Deserialize)]
pub struct FolderChanges {
    pub added: Vec<Folder>,
    pub removed: Vec<Folder>,
}
