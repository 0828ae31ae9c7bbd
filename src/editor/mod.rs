//! What an editor asks about a file. The answers come from the compiler's own binder and checker.
//!
//! A line that is being typed seldom parses, so it is repaired first. Local names are then known in
//! every function, and members wherever the checker has come by.
//!
//! ```
//! let source = "export function f(v: vec2) { return v. }";
//! let lookup = naga_ts::Frontend::new().lookup("f.shade.ts", source, source.find(" }").unwrap()).unwrap();
//! assert!(lookup.candidates.iter().any(|name| name.name == "xy"));
//! ```

mod declarations;
mod outline;
mod repair;
mod wgsl;
#[cfg(feature = "workspace")]
mod workspace;

pub use crate::frontend::{Kind, Name};
pub use declarations::{builtin_reference, declarations};
pub use outline::{Item, outline};
pub use wgsl::wgsl_declarations;
#[cfg(feature = "workspace")]
pub use workspace::{Edit, Reference, Refusal, Workspace};

use crate::{Frontend, Sources, Span};
use std::ops::Range;
use std::path::Path;

/// The names that could stand where a word does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lookup {
    /// The bytes of the word. It is empty where none is written yet.
    pub word: Range<usize>,
    /// Those in scope, or after a dot the members, the nearest first.
    pub candidates: Vec<Name>,
    /// The one that the word means.
    pub meant: Option<Name>,
    /// The files that definitions point into.
    pub sources: Sources,
}

/// A type that the source leaves to be inferred.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InferredType {
    /// The byte at which its annotation would start.
    pub offset: usize,
    /// How it is written.
    pub text: String,
}

impl Frontend {
    /// The types of the variables, parameters and results in `source` that have no annotation, in source order.
    ///
    /// One that differs between the uses of a generic function is left out. `None` if `source` does not parse.
    pub fn inlay_hints(&mut self, path: impl AsRef<Path>, source: &str) -> Option<Vec<InferredType>> {
        let mark = source.len() - source.strip_prefix('\u{feff}').unwrap_or(source).len();
        let types = self.inferred_types(path.as_ref(), source)?;
        Some(types.into_iter().map(|(offset, text)| InferredType { offset: mark + offset as usize, text }).collect())
    }

    /// Looks up the word at the byte `offset`. The line that holds it need not parse yet.
    pub fn lookup(&mut self, path: impl AsRef<Path>, source: &str, offset: usize) -> Option<Lookup> {
        let word = repair::word_at(source, offset);
        let span = Span::new(
            word.start as u32,
            word.end.max(word.start + repair::STAND_IN.len() * usize::from(word.is_empty())) as u32,
        );
        let (mut candidates, sources) = match repair::opens_built_in_value(&source[..word.start]) {
            true => (crate::frontend::check::built_in_values(), Sources::default()),
            false => {
                repair::attempts(source, word.clone()).find_map(|text| self.names_at(path.as_ref(), &text, span))?
            }
        };
        for name in &mut candidates {
            name.doc = name
                .doc
                .take()
                .or(name.definition.and_then(|span| crate::source::doc_comment(sources.file(span), span)));
        }
        let meant = candidates.iter().find(|name| name.name == source[word.clone()]).cloned();
        Some(Lookup { word, candidates, meant, sources })
    }

    /// Like [`lookup`](Self::lookup), and for a field also gives its offset and size in the doc.
    pub fn hover(&mut self, path: impl AsRef<Path>, source: &str, offset: usize) -> Option<Lookup> {
        let mut lookup = self.lookup(&path, source, offset)?;
        let name = lookup.meant.as_mut()?;
        if let (Some(span), Ok(shader)) = (name.definition, self.compile_as(path, source)) {
            let layouts = shader.module.types.iter().filter_map(|(handle, ty)| {
                let naga::TypeInner::Struct { members, .. } = &ty.inner else { return None };
                let index = shader.origins.structs.get(&handle)?.fields.iter().position(|field| *field == span)?;
                let member = members.iter().filter(|member| member.name.is_some()).nth(index)?;
                let size = shader.module.types[member.ty].inner.size(shader.module.to_ctx());
                Some(format!("In `{}`: offset {}, size {size}.", ty.name.as_deref()?, member.offset))
            });
            let paragraphs: indexmap::IndexSet<_> = name.doc.take().into_iter().chain(layouts).collect();
            name.doc = Some(paragraphs.into_iter().collect::<Vec<_>>().join("\n\n")).filter(|doc| !doc.is_empty());
        }
        Some(lookup)
    }

    /// The function whose arguments the byte `offset` is among, and which argument that is.
    pub fn signature(&mut self, path: impl AsRef<Path>, source: &str, offset: usize) -> Option<(Name, usize)> {
        let (callee, argument) = repair::open_call(source, offset)?;
        Some((self.lookup(path, source, callee)?.meant?, argument))
    }
}
