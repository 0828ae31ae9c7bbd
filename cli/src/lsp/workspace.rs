//! The answers that look at every file: references, renaming and symbols.

use super::answers::{Query, kinds};
use super::documents::{canonical, range};
use super::lines::Lines;
use super::{Server, disk, uri};
use lsp_types::{Location, Range, SymbolInformation, TextEdit, WorkspaceEdit};
use naga_ts::Loader;
use naga_ts::editor::{Item, Workspace};
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

impl Server {
    /// The open files and those in the workspace's folders. An open file outside them brings its neighbours.
    fn files(&self) -> BTreeSet<PathBuf> {
        let open = self.documents.0.iter().filter(|(_, document)| uri::is_editable(&document.uri));
        let mut files: BTreeSet<_> = open.map(|(path, _)| path.clone()).collect();
        let outside =
            files.iter().filter(|path| path.exists() && !self.folders.iter().any(|own| path.starts_with(own)));
        let beside: BTreeSet<_> = outside.filter_map(|path| Some(path.parent()?.to_owned())).collect();
        files.extend(beside.iter().flat_map(|folder| disk::sources_in(folder, 1)).map(|path| canonical(&path)));
        files
            .extend(self.folders.iter().flat_map(|own| disk::sources_in(own, usize::MAX)).map(|path| canonical(&path)));
        files
    }
}

impl Query<'_> {
    fn in_workspace<T>(&self, ask: impl FnOnce(&mut Workspace) -> T) -> T {
        ask(&mut Workspace::new(&mut self.server.documents.clone(), self.server.files()))
    }

    /// The offset of a name that may be edited.
    fn editable_offset(&self) -> Result<usize, String> {
        if !uri::is_editable(&self.params.text_document.uri) {
            return Err("this is no file of the workspace".into());
        }
        self.offset().ok_or_else(|| "the request has no position".into())
    }
}

pub fn references(query: &Query) -> Option<Vec<Location>> {
    let offset = query.offset()?;
    let (found, sources) = query.in_workspace(|workspace| workspace.references(&query.path, offset))?;
    let wants_declarations = query.params.context.as_ref().is_none_or(|context| context.include_declaration);
    let wanted = found.iter().filter(|reference| wants_declarations || !reference.is_declaration);
    Some(wanted.map(|reference| query.server.documents.location(&sources, reference.span)).collect())
}

pub fn prepare_rename(query: &Query) -> Result<Range, String> {
    let offset = query.editable_offset()?;
    let found = query.in_workspace(|workspace| workspace.renamable(&query.path, offset));
    found.map(|(span, sources)| range(&sources, span)).map_err(|refusal| refusal.to_string())
}

pub fn rename(query: &Query) -> Result<WorkspaceEdit, String> {
    let (offset, name) = (query.editable_offset()?, query.params.new_name.as_deref().unwrap_or_default());
    let found = query.in_workspace(|workspace| workspace.rename(&query.path, offset, name));
    let (edits, sources) = found.map_err(|refusal| refusal.to_string())?;
    #[expect(clippy::mutable_key_type, reason = "the protocol's type has these keys")]
    let mut changes = HashMap::<_, Vec<_>>::new();
    for edit in edits {
        let Location { uri, range } = query.server.documents.location(&sources, edit.span);
        changes.entry(uri).or_default().push(TextEdit::new(range, edit.text));
    }
    Ok(WorkspaceEdit::new(changes))
}

/// The declarations of the shaders whose names have the letters of `sought` in order, in either case.
pub fn symbols(server: &Server, sought: &str) -> Vec<SymbolInformation> {
    let is_sought = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        sought.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
    };
    let (mut found, mut loader) = (Vec::new(), server.documents.clone());
    for path in server.files() {
        let text = loader.read(&path).unwrap_or_default();
        // The rest is the application's, and has a server of its own.
        let is_shader = path.to_string_lossy().ends_with(".shade.ts")
            || server.documents.0.contains_key(&path)
            || text.contains("use typeshade");
        let Some(outline) = is_shader.then(|| naga_ts::editor::outline(&text)).flatten() else { continue };
        let (lines, uri) = (Lines::new(&text), uri::parse(&server.documents.uri(&path)));
        let mut pending: Vec<(&Item, Option<&str>)> = outline.iter().rev().map(|item| (item, None)).collect();
        while let Some((item, container)) = pending.pop() {
            let bytes = item.name.start as usize..item.name.end as usize;
            let name = &text[bytes.clone()];
            pending.extend(item.members.iter().rev().map(|member| (member, Some(name))));
            #[expect(deprecated, reason = "the field `deprecated` cannot be left out")]
            found.extend(is_sought(name).then(|| SymbolInformation {
                name: name.to_owned(),
                kind: kinds(item.kind).1,
                location: Location::new(uri.clone(), lines.range(bytes)),
                container_name: container.map(Into::into),
                tags: None,
                deprecated: None,
            }));
        }
    }
    found
}
