//! The server's answer to each request.

use super::lines::Lines;
use super::params::Params;
use super::{Failure, Server, diagnostics, path_of, uri, workspace};
use lsp_server::ErrorCode;
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CodeAction, CodeActionKind, CompletionItem, CompletionItemKind, CompletionOptions, Diagnostic, DocumentSymbol,
    Documentation, Hover, HoverContents, InitializeResult, InlayHint, InlayHintKind, Location, MarkupContent,
    MarkupKind, OneOf, ParameterInformation, ParameterLabel, RenameOptions, ServerCapabilities, ServerInfo,
    SignatureHelp, SignatureHelpOptions, SignatureInformation, SymbolKind, TextDocumentSyncKind,
    TextDocumentSyncOptions, WorkspaceEdit, WorkspaceFoldersServerCapabilities, WorkspaceServerCapabilities,
    WorkspaceSymbolParams,
};
use naga_ts::editor::{InferredType, Item, Kind, Lookup, Name};
use serde_json::{Value, json};
use std::path::PathBuf;

/// A request, and the open file that it is about.
pub struct Query<'a> {
    pub server: &'a Server,
    pub params: Params,
    pub path: PathBuf,
    text: &'a str,
    lines: Lines<'a>,
}

/// With nothing to say, the answer is `null`.
pub fn answer(server: &Server, method: &str, params: Value) -> Result<Value, Failure> {
    let handler: fn(&Query) -> Result<Value, String> = match method {
        request::WorkspaceSymbolRequest::METHOD => {
            let asked: WorkspaceSymbolParams = serde_json::from_value(params).unwrap_or_default();
            return Ok(json!(workspace::symbols(server, &asked.query)));
        }
        request::HoverRequest::METHOD => |query| Ok(json!(hover(query))),
        request::GotoDefinition::METHOD => |query| Ok(json!(definition(query))),
        request::Completion::METHOD => |query| Ok(json!(completion(query))),
        request::SignatureHelpRequest::METHOD => |query| Ok(json!(signature_help(query))),
        request::DocumentSymbolRequest::METHOD => |query| Ok(json!(outline(query))),
        request::CodeActionRequest::METHOD => |query| Ok(json!(fixes(query))),
        request::InlayHintRequest::METHOD => |query| Ok(json!(inlay_hints(query))),
        request::References::METHOD => |query| Ok(json!(workspace::references(query))),
        request::PrepareRenameRequest::METHOD => |query| Ok(json!(workspace::prepare_rename(query)?)),
        request::Rename::METHOD => |query| Ok(json!(workspace::rename(query)?)),
        _ => return Err((ErrorCode::MethodNotFound, format!("naga-ts does not answer {method}"))),
    };
    let answer = Query::new(server, params).as_ref().map_or(Ok(Value::Null), handler);
    answer.map_err(|reason| (ErrorCode::RequestFailed, format!("Cannot rename: {reason}.")))
}

pub fn initialize() -> InitializeResult {
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let capabilities = ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        code_action_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![".".into()]),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(vec!["(".into(), ",".into()]),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = ServerInfo { name: "naga-ts".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(server_info) }
}

impl<'a> Query<'a> {
    fn new(server: &'a Server, params: Value) -> Option<Self> {
        let params: Params = serde_json::from_value(params).ok()?;
        let path = path_of(&params.text_document.uri);
        let text = &server.documents.0.get(&path)?.text;
        Some(Self { server, params, path, text, lines: Lines::new(text) })
    }

    pub fn offset(&self) -> Option<usize> {
        Some(self.lines.offset(self.params.position?))
    }

    fn lookup(&self) -> Option<Lookup> {
        self.server.documents.frontend().lookup(&self.path, self.text, self.offset()?)
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn documentation(name: &Name) -> Documentation {
    Documentation::MarkupContent(markdown(name.doc.clone().unwrap_or_default()))
}

/// The protocol's kinds: in a completion, and in an outline.
pub fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Variable => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
        Kind::Constant => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Kind::Function => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Kind::Method => (CompletionItemKind::METHOD, SymbolKind::METHOD),
        Kind::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Kind::Type => (CompletionItemKind::STRUCT, SymbolKind::STRUCT),
        Kind::Namespace => (CompletionItemKind::MODULE, SymbolKind::NAMESPACE),
    }
}

fn hover(query: &Query) -> Option<Hover> {
    let lookup = query.server.documents.frontend().hover(&query.path, query.text, query.offset()?)?;
    let name = lookup.meant?;
    let text = format!("```typescript\n{}\n```\n{}", name.signatures.join("\n"), name.doc.unwrap_or_default());
    Some(Hover { contents: HoverContents::Markup(markdown(text)), range: Some(query.lines.range(lookup.word)) })
}

fn definition(query: &Query) -> Option<Location> {
    let lookup = query.lookup()?;
    Some(query.server.documents.location(&lookup.sources, lookup.meant?.definition?))
}

fn completion(query: &Query) -> Option<Vec<CompletionItem>> {
    let lookup = query.lookup()?;
    // The dot of `1.` asks for no member.
    if query.text[..lookup.word.start].strip_suffix('.').is_some_and(|before| {
        before
            .rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .is_some_and(|word| word.starts_with(char::is_numeric))
    }) {
        return None;
    }
    let item = |(rank, name): (usize, &Name)| CompletionItem {
        label: name.name.clone(),
        kind: Some(kinds(name.kind).0),
        detail: name.signatures.first().cloned(),
        documentation: Some(documentation(name)),
        sort_text: Some(format!("{rank:06}")),
        ..Default::default()
    };
    Some(lookup.candidates.iter().enumerate().map(item).collect())
}

fn signature_help(query: &Query) -> Option<SignatureHelp> {
    let (name, argument) = query.server.documents.frontend().signature(&query.path, query.text, query.offset()?)?;
    let forms: Vec<_> = name
        .signatures
        .iter()
        .zip(name.parameters.iter().map(Vec::as_slice).chain(std::iter::repeat(&[][..])))
        .collect();
    let active = forms.iter().position(|(_, parameters)| argument < parameters.len()).unwrap_or(0);
    let parameter =
        |label: &String| ParameterInformation { label: ParameterLabel::Simple(label.clone()), documentation: None };
    let signature = |(label, parameters): (&String, &[String])| SignatureInformation {
        label: label.clone(),
        documentation: Some(documentation(&name)),
        parameters: Some(parameters.iter().map(parameter).collect()),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: forms.into_iter().map(signature).collect(),
        active_signature: Some(active as u32),
        active_parameter: Some(argument as u32),
    })
}

fn inlay_hints(query: &Query) -> Option<Vec<InlayHint>> {
    let (types, asked) = (query.server.documents.frontend().inlay_hints(&query.path, query.text)?, query.params.range?);
    let hint = |inferred: InferredType| InlayHint {
        position: query.lines.position(inferred.offset),
        label: format!(": {}", inferred.text).into(),
        kind: Some(InlayHintKind::TYPE),
        text_edits: None,
        tooltip: None,
        padding_left: None,
        padding_right: None,
        data: None,
    };
    Some(types.into_iter().map(hint).filter(|hint| (asked.start..=asked.end).contains(&hint.position)).collect())
}

fn outline(query: &Query) -> Option<Vec<DocumentSymbol>> {
    Some(symbols(query, &naga_ts::editor::outline(query.text)?))
}

fn symbols(query: &Query, items: &[Item]) -> Vec<DocumentSymbol> {
    let bytes = |span: naga_ts::Span| span.start as usize..span.end as usize;
    #[expect(deprecated, reason = "the field `deprecated` cannot be left out")]
    let symbol = |item: &Item| DocumentSymbol {
        name: query.text[bytes(item.name)].to_owned(),
        kind: kinds(item.kind).1,
        range: query.lines.range(bytes(item.extent)),
        selection_range: query.lines.range(bytes(item.name)),
        children: Some(symbols(query, &item.members)),
        detail: None,
        tags: None,
        deprecated: None,
    };
    items.iter().map(symbol).collect()
}

/// The fix of each diagnostic that shares a line with the range asked about.
fn fixes(query: &Query) -> Option<Vec<CodeAction>> {
    let (uri, asked) = (query.server.documents.uri(&query.path), query.params.range?);
    let is_near =
        |each: &&Diagnostic| each.range.start.line <= asked.end.line && asked.start.line <= each.range.end.line;
    let action = |diagnostic: &Diagnostic| {
        let edit = diagnostics::fix(diagnostic)?;
        let title = match edit.new_text.as_str() {
            "" => "Remove it".to_owned(),
            text => format!("Write `{text}`"),
        };
        Some(CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: Some(true),
            diagnostics: Some(vec![diagnostic.clone()]),
            edit: Some(WorkspaceEdit::new([(uri::parse(&uri), vec![edit])].into())),
            ..Default::default()
        })
    };
    Some(query.server.diagnostics.of(&uri).into_iter().filter(is_near).filter_map(action).collect())
}
