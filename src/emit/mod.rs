//! Writes a [`Shader`] for each target, through naga's back ends.
//!
//! A writer works on a copy of the module: it picks the entry, sets the overrides, and validates the
//! copy against what the target can do, so that a missing feature is an error in the TypeScript. It
//! then applies the target's repairs, assigns its slots, and runs the back end.
//!
//! ```
//! # #[cfg(feature = "wgsl-out")] {
//! use naga_ts::emit::{Dialect, Options};
//!
//! let shader = naga_ts::Frontend::new().compile("export const twice = (x: f32): f32 => x + x;")?;
//! let wgsl = shader.to_wgsl(Dialect::Web, &Options::default())?;
//! assert!(wgsl.source.contains("fn twice(x: f32) -> f32"));
//! # }
//! # Ok::<(), naga_ts::Error>(())
//! ```
//!
//! Each target is a cargo feature and a method of [`Shader`]. `docs/targets.md` says what an
//! application must supply for each.

#[cfg(any(feature = "spv-out", feature = "msl-out", feature = "hlsl-out", feature = "glsl-out"))]
mod gaps;
#[cfg(feature = "glsl-out")]
mod glsl;
#[cfg(feature = "hlsl-out")]
mod hlsl;
#[cfg(feature = "msl-out")]
mod msl;
#[cfg(any(feature = "spv-out", feature = "msl-out", feature = "hlsl-out", feature = "glsl-out"))]
mod native;
#[cfg(any(feature = "spv-out", feature = "msl-out", feature = "hlsl-out", feature = "glsl-out", feature = "wgpu"))]
mod overrides;
#[cfg(feature = "spv-out")]
mod spirv;
#[cfg(feature = "wgsl-out")]
pub(crate) mod wgsl;

#[cfg(feature = "glsl-out")]
pub use glsl::Glsl;
#[cfg(feature = "hlsl-out")]
pub use hlsl::{Hlsl, Register};
#[cfg(feature = "msl-out")]
pub use msl::{Msl, MslEntry, Slot, ThreadgroupMemory};
#[cfg(feature = "wgsl-out")]
pub use wgsl::{Dialect, Wgsl};

use crate::passes::validate::{BASELINE, causes};
use crate::passes::{ir, prune};
use crate::reflect::{Feature, Scalar};
use crate::repairs::{Level, Targets};
use crate::{Code, Error, Shader, Span};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Module, Override};
use std::collections::BTreeMap;

/// What to write, and how.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Write only this entry, and what it uses.
    pub entry: Option<String>,
    /// Values for overrides, each by its name, even if it has an id. `true` is 1. Only WGSL keeps overrides open;
    /// every other target fixes them.
    pub overrides: BTreeMap<String, f64>,
    /// In SPIR-V and GLSL, negate the `y` of the position that a vertex entry returns. A Vulkan
    /// application needs this unless it flips its viewport.
    pub flip_y: bool,
    /// In SPIR-V, keep names, and lines that point into the TypeScript.
    pub debug: bool,
}

/// Where a `texture_external` is bound. `docs/targets.md` says what each part holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ExternalTexture<Place> {
    /// Three 2D textures. All are bound, even if the frame has fewer planes.
    pub planes: [Place; 3],
    /// A uniform buffer, which says how the planes make a colour.
    pub params: Place,
}

impl Shader {
    /// A copy of the module with the entry and the overrides of `options`, and no unused resource that could be refused.
    pub(crate) fn selected(&self, options: &Options) -> Result<Module, Error> {
        let entries = &self.module.entry_points;
        let mut module = match &options.entry {
            None => self.module.clone(),
            Some(name) => match entries.iter().find(|entry| entry.name == *name) {
                Some(entry) => prune::copy_for_entry(&self.module, entry),
                None => return Err(self.no_such("entry", name, entries.iter().map(|entry| entry.name.as_str()))),
            },
        };
        for (name, &value) in &options.overrides {
            let Some((handle, found)) = self.module.overrides.iter().find(|(_, each)| each.name.as_ref() == Some(name))
            else {
                return Err(self.no_such(
                    "override",
                    name,
                    self.module.overrides.iter().flat_map(|(_, each)| each.name.as_deref()),
                ));
            };
            let span = self.module.overrides.get_span(handle);
            let literal =
                self.module.types[found.ty].inner.scalar().and_then(|scalar| Scalar::from(scalar).literal(value));
            let literal = literal.ok_or_else(|| {
                self.refuse(
                    Code::BadSetting,
                    span.into(),
                    format!("the override `{name}` cannot be {value}"),
                    "give a value that its type holds",
                )
            })?;
            if value < 1. && ir::is_size(&self.module, handle) {
                return Err(self.refuse_size(found, span));
            }
            // In place, since what reads it must come after it in the arena. One with no default has no such place.
            found.init.inspect(|init| module.global_expressions[*init] = Expression::Literal(literal));
        }
        if options.entry.is_some() {
            prune::compact(&mut module);
            return Ok(module);
        }
        Ok(prune::unused_resources(&module, &self.info).unwrap_or(module))
    }

    /// The value that `options`, which `selected` has checked, give the override `name`.
    fn given(&self, options: &Options, name: &str) -> Option<naga::Literal> {
        let value = *options.overrides.get(name)?;
        let (_, found) = self.module.overrides.iter().find(|(_, each)| each.name.as_deref() == Some(name))?;
        Scalar::from(self.module.types[found.ty].inner.scalar()?).literal(value)
    }

    fn refuse_size(&self, size: &Override, span: naga::Span) -> Error {
        let message = format!("`{}` is a size, so it must be at least 1", size.name.as_deref().unwrap_or_default());
        self.refuse(Code::BadSetting, span.into(), message, "give the override another value")
    }

    /// What the validator found when compiling, if that holds for the copy that `options` select, on a target that
    /// has only `supported`.
    fn known_info(&self, options: &Options, supported: Capabilities) -> Option<ModuleInfo> {
        let is_unchanged = options.entry.is_none() && options.overrides.is_empty();
        (is_unchanged && self.is_baseline && supported.contains(BASELINE)).then(|| self.used().1.clone())
    }

    /// Validates a copy of the module for a target that has only `supported`.
    fn validate_for(&self, module: &Module, target: &str, supported: Capabilities) -> Result<ModuleInfo, Error> {
        Validator::new(ValidationFlags::all(), supported).validate(module).map_err(|error| {
            if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module) {
                let span = error.spans().last().map(|(span, _)| (*span).into()).unwrap_or_default();
                let message = format!("the shader is invalid with these overrides: {}", causes(error.as_inner()));
                return self.refuse(
                    Code::BadSetting,
                    span,
                    message,
                    "check the overrides that size arrays and workgroups",
                );
            }
            let lacking =
                self.needs(module).into_iter().find(|(feature, _)| !supported.contains(feature.capabilities()));
            match lacking {
                Some((Feature::Float64, span)) => {
                    let message = format!("cannot write {target}: it has no native `f64`");
                    let help = "leave out `--f64 native` or `Float64::Native`; by default `f64` runs on every target";
                    self.refuse(Code::BackEnd, span, message, help)
                }
                Some((feature, span)) => {
                    self.cannot_write(target, span, &format!("it has no {}", feature.description()))
                }
                None => {
                    let span = error.spans().last().map(|(span, _)| (*span).into()).unwrap_or_default();
                    self.cannot_write(target, span, &causes(error.as_inner()))
                }
            }
        })
    }

    fn repair(
        &self,
        module: Module,
        info: ModuleInfo,
        level: Level,
        to: Targets,
    ) -> Result<(Module, ModuleInfo), Error> {
        Ok(self.repaired(&module, &info, level, to)?.unwrap_or((module, info)))
    }

    fn cannot_write(&self, target: &str, span: Span, reason: &str) -> Error {
        let help = "choose another target or entry, or leave this out of the variant with a define";
        self.refuse(Code::BackEnd, span, format!("cannot write {target}: {reason}"), help)
    }
}
