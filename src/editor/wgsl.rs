//! Declarations with which TypeScript's own tools follow an import of WGSL.

use crate::diagnostic::{Error, Report};
use crate::frontend::wgsl::{Declaration, Keyword, Wgsl};
use crate::limits;
use crate::source::Sources;
use std::path::Path;

/// The text of `NAME.d.wgsl.ts`, for the file `NAME.wgsl` at `path` that holds `wgsl`.
///
/// Like [`declarations`](super::declarations), it serves renaming and linting, so every type in it is `any`.
pub fn wgsl_declarations(path: impl AsRef<Path>, wgsl: &str) -> Result<String, Error> {
    let (mut sources, mut report) = (Sources::default(), Report::default());
    let file = sources.add(path.as_ref().to_owned(), wgsl.to_owned());
    let Some(read) = Wgsl::read(file, &mut { limits::TOKENS }, &mut report) else {
        return Err(Error::new(report, sources.into()));
    };
    // An `_` keeps a name from being one of TypeScript's words.
    let declare = |Declaration { keyword, name, parts, .. }: &Declaration| {
        let parameters: Vec<_> = parts.iter().map(|part| format!("_{}: any", sources.text(*part))).collect();
        let declaration = match keyword {
            Keyword::Function => format!("declare function _{name}({}): any", parameters.join(", ")),
            Keyword::Alias | Keyword::Struct => format!("type _{name} = any"),
            Keyword::Const | Keyword::Override | Keyword::Variable => format!("declare const _{name}: any"),
        };
        format!("{declaration};\nexport {{ _{name} as {name} }};\n")
    };
    Ok(read.outline.iter().map(declare).collect())
}
