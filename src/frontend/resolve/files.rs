//! Reads and parses the compiled file and everything it imports.

use super::binder;
use super::built_in::BuiltIn;
use super::copies::{Copies, Identity, Taken};
use super::locals::Locals;
use crate::diagnostic::{Diagnostic, Report};
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, ParsedFile};
use crate::frontend::wgsl::Wgsl;
use crate::limits;
use crate::source::specifier::{self, Package};
use crate::source::{Loader, SourceFile, Sources, Span};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use swc_common::BytePos;
use swc_ecma_ast as ast;

/// A file whose local names are bound.
pub(super) struct BoundFile {
    pub syntax: ParsedFile,
    pub locals: Locals,
    /// A WGSL file has this, and no syntax.
    pub wgsl: Option<WgslFile>,
}

pub struct WgslFile {
    pub wgsl: Wgsl,
    /// For each declaration, the names of its parts, as calls and editors know those of parameters.
    pub names: Vec<Vec<ast::Ident>>,
}

impl BoundFile {
    fn of_wgsl(wgsl: Wgsl, file: &SourceFile) -> Self {
        let name = |span: &Span| {
            let position = swc_common::Span::new(BytePos(span.start), BytePos(span.end));
            ast::Ident::new_no_ctxt(file.text()[file.range(*span)].into(), position)
        };
        let names = wgsl.outline.iter().map(|declaration| declaration.parts.iter().map(name).collect()).collect();
        Self { wgsl: Some(WgslFile { wgsl, names }), ..ParsedFile::default().into() }
    }
}

impl From<ParsedFile> for BoundFile {
    fn from(mut syntax: ParsedFile) -> Self {
        Self { locals: binder::bind(&mut syntax.items), syntax, wgsl: None }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Imported {
    /// An index into [`Files::parsed`].
    File(usize),
    /// An index into [`Files::packages`].
    Package(usize),
    Failed(Diagnostic),
}

#[derive(Default)]
pub struct Files {
    pub sources: Sources,
    /// One for each of `sources`; `None` where it did not parse.
    pub(super) parsed: Vec<Option<BoundFile>>,
    /// The built-in packages that they import.
    pub(super) packages: IndexSet<BuiltIn>,
    /// What each specifier names, by its position.
    pub(super) imports: FxHashMap<u32, Imported>,
}

impl Files {
    /// Frees the syntax trees.
    pub fn into_sources(self) -> Sources {
        self.sources
    }

    /// The same, and keeps what the imports led to.
    pub fn into_parts(self) -> (Sources, Links) {
        (self.sources, Links { packages: self.packages, imports: self.imports })
    }
}

/// What the imports of a program led to.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(any(feature = "bindings", feature = "reload")), expect(dead_code, reason = "only bindings ask"))]
pub struct Links {
    packages: IndexSet<BuiltIn>,
    imports: FxHashMap<u32, Imported>,
}

#[cfg(any(feature = "bindings", feature = "reload"))]
impl Links {
    /// Parses the program's `sources` again, with no loader.
    pub fn reopen(&self, sources: &Sources) -> Files {
        let files = Files { packages: self.packages.clone(), imports: self.imports.clone(), ..Files::default() };
        let (copies, report, known, packages) =
            (&mut Copies::default(), &mut Report::default(), Default::default(), Vec::new());
        let mut loading =
            Loading { files, loader: None, known, copies, packages, bytes: 0, tokens_left: limits::TOKENS, report };
        // `add` takes off one byte order mark, and a second would be part of the text.
        sources
            .files()
            .iter()
            .for_each(|file| loading.add(file.path().into(), &format!("\u{feff}{}", file.text()), None));
        loading.files
    }
}

struct Loading<'l> {
    files: Files,
    loader: Option<&'l mut dyn Loader>,
    known: FxHashMap<Identity, usize>,
    copies: &'l mut Copies,
    /// For each file, its package and what identifies it.
    packages: Vec<Option<(Package, Identity)>>,
    bytes: usize,
    tokens_left: usize,
    report: &'l mut Report,
}

pub fn load(path: &Path, text: &str, mut loader: Option<&mut dyn Loader>, report: &mut Report) -> Files {
    let mut copies = Copies::default();
    loop {
        let mut found = Report::default();
        let (files, taken) =
            attempt(path, text, loader.as_deref_mut().map(|loader| loader as _), &mut copies, &mut found);
        if loader.as_deref_mut().is_none_or(|loader| !copies.split(&taken, loader)) {
            report.0.append(&mut found.0);
            return files;
        }
    }
}

/// Loads the program, taking for one the copies of a package that are not yet known to differ.
fn attempt<'l>(
    path: &Path,
    text: &str,
    loader: Option<&'l mut dyn Loader>,
    copies: &'l mut Copies,
    report: &'l mut Report,
) -> (Files, Vec<Taken>) {
    let (files, known, packages) = Default::default();
    let mut loading = Loading { files, loader, known, copies, packages, bytes: 0, tokens_left: limits::TOKENS, report };
    if let Some(loader) = &mut loading.loader {
        loading.known.insert(Identity::Path(loader.canonical(path)), 0);
    }
    loading.add(path.to_owned(), text, None);
    let (mut next, mut taken) = (0, Vec::new());
    while let Some(file) = loading.files.parsed.get(next) {
        let items = file.iter().flat_map(|file| &file.syntax.items);
        let wanted: Vec<_> = items.filter_map(specifier_of).map(|from| (syntax::text(from), from.at())).collect();
        for (specifier, span) in &wanted {
            let imported = loading.import(specifier, *span, next);
            loading.files.imports.insert(span.start, imported);
        }
        if let Some((_, Identity::InPackage(kind, inside))) = loading.packages[next].take() {
            taken.push(Taken {
                kind,
                inside,
                specifiers: wanted.into_iter().map(|(specifier, _)| specifier).collect(),
            });
        }
        next += 1;
    }
    (loading.files, taken)
}

pub fn specifier_of(item: &ast::ModuleItem) -> Option<&ast::Str> {
    match item.as_module_decl()? {
        ast::ModuleDecl::Import(import) => Some(&import.src),
        ast::ModuleDecl::ExportAll(export) => Some(&export.src),
        ast::ModuleDecl::ExportNamed(export) => export.src.as_deref(),
        _ => None,
    }
}

/// `text`, with a line feed for each carriage return that ends a line alone. No position moves.
fn with_newlines(text: &str) -> String {
    let mut lines = text.split('\r');
    let first = String::with_capacity(text.len()) + lines.next().unwrap_or_default();
    lines.fold(first, |text, line| text + if line.starts_with('\n') { "\r" } else { "\n" } + line)
}

impl Loading<'_> {
    fn add(&mut self, path: PathBuf, text: &str, package: Option<(Package, Identity)>) {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        self.bytes += text.len();
        let fits = self.bytes <= limits::SOURCE_BYTES;
        let file = self.files.sources.add(path, if fits { with_newlines(text) } else { String::new() });
        if !fits {
            self.report.push(errors::program_too_large(file.span()));
        }
        let (tokens_left, report) = (&mut self.tokens_left, &mut *self.report);
        self.files.parsed.push(match specifier::is_wgsl(file.path()) {
            _ if !fits => None,
            true => Wgsl::read(file, tokens_left, report).map(|wgsl| BoundFile::of_wgsl(wgsl, file)),
            false => syntax::parse(file.text(), file.span().start, tokens_left, report).map(BoundFile::from),
        });
        self.packages.push(package);
    }

    fn import(&mut self, specifier: &str, span: Span, importer: usize) -> Imported {
        match specifier {
            _ if let Some(package) = BuiltIn::package(specifier) => {
                return Imported::Package(self.files.packages.insert_full(package).0);
            }
            "typeshade" => return Imported::Failed(errors::import_of_builtins(span, specifier)),
            "typeshade/runtime" | "typeshade/fuse" => {
                return Imported::Failed(errors::import_of_host_code(span, specifier));
            }
            _ => {}
        }
        let Some(loader) = self.loader.as_deref_mut() else {
            return Imported::Failed(errors::import_without_loader(span, specifier));
        };
        let from = self.files.sources.files()[importer].path();
        let found = match specifier::resolve(specifier, from, loader) {
            Ok(found) => found,
            Err(reason) => return Imported::Failed(errors::unresolved_import(span, specifier, &reason)),
        };
        let package = found.package.or_else(|| Some(self.packages[importer].as_ref()?.0.clone()));
        let real = loader.canonical(&found.path);
        let identities = [self.copies.identity(&real, package.as_ref()), Identity::Path(real)];
        if let Some(&known) = identities.iter().find_map(|identity| self.known.get(identity)) {
            return Imported::File(known);
        }
        let index = self.files.parsed.len();
        if index >= limits::FILES || self.bytes > limits::SOURCE_BYTES || self.tokens_left == 0 {
            return Imported::Failed(errors::too_many_imports(span, specifier));
        }
        let text = match loader.read(&found.path) {
            Ok(text) => text,
            Err(error) => {
                let has_longer_name = loader.read(&found.path.with_extension("shade.ts")).is_ok();
                let error = errors::unreadable_import(span, specifier, &found.path, &error, has_longer_name);
                return Imported::Failed(error);
            }
        };
        self.add(found.path, &text, package.map(|package| (package, identities[0].clone())));
        self.known.extend(identities.into_iter().map(|identity| (identity, index)));
        Imported::File(index)
    }
}
