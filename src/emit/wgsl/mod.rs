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
use crate::stack::on_large_stack;
use crate::{Error, Shader, Span};
use naga::back::wgsl;
use naga::diagnostic_filter::Severity;
use naga::valid::Capabilities;
use naga::{ArraySize, Expression, Module, TypeInner};
use serde::Serialize;
use std::collections::BTreeMap;
use std::num::NonZeroU32;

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
            let mut module = self.selected(options)?;
            let needs = self.needs(&module);
            let native_only = needs.iter().filter(|(feature, _)| dialect == Dialect::Web && !feature.is_in_webgpu());
            let supported = native_only.fold(Capabilities::all(), |all, (feature, _)| all - feature.capabilities());
            let info = self.validate_for(&module, "WGSL for the web", supported)?;
            let exports: Vec<_> =
                self.exports.iter().flat_map(|export| self.module.functions[*export].name.as_deref()).collect();
            let placeholders = names::Placeholders::put(&mut module, &exports, &self.sources);
            let lengths = mark_overridden_lengths(&mut module);
            let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())
                .map_err(|error| self.cannot_write("WGSL", Span::default(), &causes(&error)))?;
            // naga rounds its digits up, past what Tint takes for an `f32`.
            let text = text.replace(&format!("{}f", f32::MAX), "0x1.fffffep+127f");
            let text = lengths.iter().fold(text, |text, (mark, length)| text.replace(mark, length));
            let (text, renamed) = placeholders.resolve(&with_overridden_sizes(text, &module));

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

/// naga drops the element type of an array whose length is an override. So each gets a length that
/// no real array has; the result says what to replace that with in the text.
fn mark_overridden_lengths(module: &mut Module) -> Vec<(String, String)> {
    let mut marks = Vec::new();
    for handle in module.types.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        if let TypeInner::Array { base, size: ArraySize::Pending(length), stride } = module.types[handle].inner {
            let mark = NonZeroU32::new(u32::MAX - length.index() as u32).unwrap_or(NonZeroU32::MAX);
            let inner = TypeInner::Array { base, size: ArraySize::Constant(mark), stride };
            module.types.replace(handle, naga::Type { name: None, inner });
            marks.push((
                format!(", {mark}>"),
                format!(", {}>", module.overrides[length].name.as_deref().unwrap_or_default()),
            ));
        }
    }
    marks
}

/// naga writes 1 for a workgroup size that is an override.
fn with_overridden_sizes(mut text: String, module: &Module) -> String {
    for entry in &module.entry_points {
        let Some(overrides) = entry.workgroup_size_overrides else { continue };
        let [x, y, z] = entry.workgroup_size;
        let sizes = std::iter::zip(entry.workgroup_size, overrides).map(|(fixed, given)| {
            match given.map(|given| &module.global_expressions[given]) {
                // WGSL wants one type for all three.
                Some(&Expression::Override(handle)) => {
                    format!("u32({})", module.overrides[handle].name.as_deref().unwrap_or_default())
                }
                _ => fixed.to_string(),
            }
        });
        let header = |sizes: String| format!("@workgroup_size({sizes})\nfn {}(", entry.name);
        text = text.replace(&header(format!("{x}, {y}, {z}")), &header(sizes.collect::<Vec<_>>().join(", ")));
    }
    text
}
