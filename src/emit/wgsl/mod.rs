//! WGSL, with the directives and the names that naga's writer loses.
//!
//! The technique is substitution. What the writer would change or drop is swapped for a placeholder
//! that it leaves alone, and the real thing is put into its text afterwards.
//!
//! ```text
//! in the module      given to the writer     in the result
//! pass2              placeholder0of3x        pass2, where naga would write pass2_
//! array<f32, SIZE>   array<f32, 4294967295>  array<f32, SIZE>
//! ```

pub(crate) mod letters;
mod names;

use super::Options;
use crate::passes::validate::causes;
use crate::reflect::Feature;
use crate::repairs::{Level, Targets, text};
use crate::stack::on_large_stack;
use crate::{Error, Shader, Span};
use naga::back::wgsl;
use naga::diagnostic_filter::Severity;
use naga::valid::Capabilities;
use serde::Serialize;
use std::collections::BTreeMap;

/// Who will read the WGSL. No one text suits both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// A browser. It needs `enable subgroups;`, and has no binding arrays.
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
            let supported = native_only.fold(Capabilities::all(), |all, (feature, _)| all - feature.capabilities());
            let info = self.validate_for(&module, "WGSL for the web", supported)?;
            let (mut module, info) = match dialect {
                Dialect::Web => self.repair(module, info, Level::Emit, Targets::WGSL)?,
                // wgpu reads it back, and writes it for any target.
                Dialect::Wgpu => self.repair(module, info, Level::Shared, Targets::all() - Targets::BROWSER)?,
            };
            let placeholders = names::Placeholders::put(&mut module, &self.export_names(), &self.sources);
            let text =
                text::wgsl::write(&mut module, |module| wgsl::write_string(module, &info, wgsl::WriterFlags::empty()))
                    .map_err(|error| self.cannot_write("WGSL", Span::default(), &causes(&error)))?;
            let (text, renamed) = placeholders.resolve(&text);

            let enabled = needs
                .iter()
                .filter(|(feature, _)| dialect == Dialect::Web || *feature != Feature::Subgroups)
                .flat_map(|(feature, _)| feature.extension());
            let mut source: String =
                enabled.map(|name| format!("enable {name};\n")).filter(|line| !text.contains(line)).collect();
            if let Some(leaf) = self.module.diagnostic_filter_leaf {
                let severity = match self.module.diagnostic_filters[leaf].inner.new_severity {
                    Severity::Off => "off",
                    Severity::Info => "info",
                    Severity::Warning => "warning",
                    Severity::Error => "error",
                };
                source += &format!("diagnostic({severity}, derivative_uniformity);\n");
            }
            if !source.is_empty() && !text.starts_with("enable ") {
                source.push('\n');
            }
            Ok(Wgsl { source: source + &text, renamed })
        })
    }
}
