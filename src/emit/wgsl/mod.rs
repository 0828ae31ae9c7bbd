//! WGSL, with all that naga's writer loses or cannot write.
//!
//! The technique is substitution. What the writer would change or drop is swapped for a placeholder
//! that it leaves alone, and the real thing is put into its text afterwards.
//!
//! ```text
//! in the module      given to the writer     in the result
//! pass2              placeholder0of3x        pass2, where naga would write pass2_
//! array<f32, SIZE>   array<f32, 4294967295>  array<f32, SIZE>
//! a ray query call   a `debugPrintf`         the call
//! SIZE * 2           a function's result     SIZE * 2, in its declaration
//! ```

mod directives;
mod formulas;
pub(crate) mod letters;
mod names;
mod rays;

use super::Options;
use crate::passes::validate::causes;
use crate::reflect::Feature;
use crate::repairs::{Level, Targets, text};
use crate::stack::on_large_stack;
use crate::{Error, Shader, Span};
use naga::back::wgsl;
use naga::valid::Capabilities;
use serde::Serialize;
use std::collections::BTreeMap;

/// Who will read the WGSL. No one text suits both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// A browser. It needs `enable subgroups;`, and has none of wgpu's own features.
    #[default]
    Web,
    /// Native wgpu, which refuses `enable subgroups;`.
    Wgpu,
}

/// WGSL, and the names that it could not keep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Wgsl {
    /// The text.
    #[serde(skip)]
    pub source: String,
    /// The new name of each entry, override or exported function whose own is reserved in WGSL, or
    /// would hide a builtin that the shader calls.
    pub renamed: BTreeMap<String, String>,
}

impl Wgsl {
    /// What an entry, override or exported function is called in the text.
    pub fn name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.get(name).map_or(name, String::as_str)
    }
}

impl Shader {
    /// Writes WGSL.
    pub fn to_wgsl(&self, dialect: Dialect, options: &Options) -> Result<Wgsl, Error> {
        on_large_stack(|| {
            let module = self.selected(options)?;
            let needs = self.needs(&module);
            let native_only = needs.iter().filter(|(feature, _)| dialect == Dialect::Web && !feature.is_in_webgpu());
            let supported =
                native_only.clone().fold(Capabilities::all(), |all, (feature, _)| all - feature.capabilities());
            let known = self.known_info(options, supported);
            let info = known.map_or_else(|| self.validate_for(&module, "WGSL for the web", supported), Ok)?;
            // naga's validator does not know of every feature.
            if let Some((feature, span)) = { native_only }.next() {
                return Err(self.cannot_write(
                    "WGSL for the web",
                    *span,
                    &format!("it has no {}", feature.description()),
                ));
            }
            let (mut module, info) = match dialect {
                Dialect::Web => self.repair(module, info, Level::Emit, Targets::WGSL)?,
                // wgpu reads it back, and writes it for any target.
                Dialect::Wgpu => self.repair(module, info, Level::Shared, Targets::all() - Targets::BROWSER)?,
            };
            let placeholders = names::Placeholders::put(&mut module, &self.export_names(), &self.sources);
            let given = |name: &str| self.given(options, placeholders.wish(name));
            let formulas = formulas::Formulas::put(&mut module, placeholders.marker(), given)
                .map_err(|span| self.cannot_write("WGSL", span.into(), "this formula is too long to write out"))?;
            let info = if formulas.has_functions() { self.validate_for(&module, "WGSL", supported)? } else { info };
            formulas.hide_values(&mut module);
            let has_rays = rays::put(&mut module);
            let text =
                text::wgsl::write(&mut module, |module| wgsl::write_string(module, &info, wgsl::WriterFlags::empty()))
                    .map_err(|error| self.cannot_write("WGSL", Span::default(), &causes(&error)))?;
            let text = formulas.resolve(if has_rays { rays::resolve(&text, &module) } else { text });

            let enabled = needs
                .iter()
                .filter(|(feature, _)| dialect == Dialect::Web || *feature != Feature::Subgroups)
                .flat_map(|(feature, _)| feature.extension());
            let (source, renamed) = placeholders.resolve(&directives::add(text, &module, enabled));
            Ok(Wgsl { source, renamed })
        })
    }
}

/// Takes the struct or the function that starts with `header` out of `text`.
fn cut(text: &mut String, header: &str) -> String {
    const END: &str = "\n}\n\n";
    let range = text.find(header).and_then(|start| Some(start..start + text[start..].find(END)? + END.len()));
    range.map(|range| text.drain(range).collect()).unwrap_or_default()
}
