//! The server's answer to each request.

use super::documents::canonical;
use super::lines::Lines;
use super::params::Params;
use super::{Server, diagnostics, uri};
use lsp_types::request::{self, Request as _};
use lsp_types::{
    CodeAction, CodeActionKind, CompletionItem, CompletionItemKind, CompletionOptions, Diagnostic, DocumentSymbol,
    Documentation, Hover, HoverContents, InitializeResult, Location, MarkupContent, MarkupKind, OneOf,
    ParameterInformation, ParameterLabel, ServerCapabilities, ServerInfo, SignatureHelp, SignatureHelpOptions,
    SignatureInformation, SymbolKind, TextDocumentSyncKind, TextDocumentSyncOptions, WorkspaceEdit,
};
use naga_ts::editor::{Item, Kind, Lookup, Name};
use serde_json::{Value, json};
use std::path::PathBuf;

/// A request, and the open file that it is about.
struct Query<'a> {
    server: &'a Server,
    params: Params,
    path: PathBuf,
    text: &'a str,
    lines: Lines<'a>,
}

/// `None` for a method that the server does not know. With nothing to say, the answer is `null`.
pub fn answer(server: &Server, method: &str, params: Value) -> Option<Value> {
    let handler: fn(&Query) -> Value = match method {
        request::Initialize::METHOD => return Some(json!(initialize())),
        request::Shutdown::METHOD => return Some(Value::Null),
        request::HoverRequest::METHOD => |query| json!(hover(query)),
        request::GotoDefinition::METHOD => |query| json!(definition(query)),
        request::Completion::METHOD => |query| json!(completion(query)),
        request::SignatureHelpRequest::METHOD => |query| json!(signature_help(query)),
        request::DocumentSymbolRequest::METHOD => |query| json!(outline(query)),
        request::CodeActionRequest::METHOD => |query| json!(fixes(query)),
        _ => return None,
    };
    Some(Query::new(server, params).as_ref().map_or(Value::Null, handler))
}

fn initialize() -> InitializeResult {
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
        let path = canonical(&uri::to_path(&params.text_document.uri));
        let text = &server.documents.0.get(&path)?.text;
        Some(Self { server, params, path, text, lines: Lines::new(text) })
    }

    fn offset(&self) -> Option<usize> {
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
fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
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
