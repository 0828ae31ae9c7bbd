//! A compiled program, with everything that is known about it.

use crate::diagnostic::{Code, Diagnostic, Error, Report, suggest};
use crate::frontend::lower::Origins;
use crate::frontend::resolve::Links;
use crate::passes::fragment::Costs;
use crate::passes::validate::validate;
use crate::repairs::{self, Level, Targets};
use crate::source::{Sources, Span};
use naga::valid::ModuleInfo;
use naga::{Function, GlobalVariable, Handle, Module};
use std::sync::{Arc, OnceLock};

/// A compiled program: its module, its warnings and its sources.
///
/// [`Frontend::compile`](crate::Frontend::compile) makes one. It can describe its interface and
/// write itself for each target.
#[derive(Clone, Debug)]
pub struct Shader {
    /// With no repairs. Reflection and the CPU executor read it, and each target repairs its own copy.
    pub(crate) module: Module,
    pub(crate) info: ModuleInfo,
    /// Whether it is valid with no capability but those of [`BASELINE`](crate::passes::validate::BASELINE).
    pub(crate) is_baseline: bool,
    /// Without the resources that nothing uses and that may need a feature, if it has some. Its globals and types
    /// have other handles.
    pub(crate) lean: Option<(Module, ModuleInfo)>,
    /// With the repairs that all of naga's writers share, if it needs any.
    pub(crate) shared: Option<(Module, ModuleInfo)>,
    /// The GLSL version that its vertex and fragment entries share, once that has been asked.
    #[cfg_attr(not(feature = "glsl-out"), expect(dead_code, reason = "only the GLSL writer asks"))]
    pub(crate) linked_version: OnceLock<u16>,
    /// Found once the first kernel has asked.
    #[cfg_attr(not(any(feature = "wgpu", feature = "bindings")), expect(dead_code, reason = "only kernels ask"))]
    pub(crate) demands_by_name: OnceLock<DemandsByName>,
    pub(crate) sources: Arc<Sources>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) exports: Vec<Handle<Function>>,
    pub(crate) origins: Origins,
    /// One for each entry point.
    pub(crate) costs: Vec<Costs>,
    pub(crate) extensions: Vec<String>,
    #[cfg_attr(not(any(feature = "bindings", feature = "reload")), allow(dead_code, reason = "only bindings ask"))]
    pub(crate) recipe: Recipe,
}

/// What each entry and each resource needs of a device's limits.
pub(crate) type DemandsByName = std::collections::BTreeMap<String, Vec<(crate::reflect::Limit, u64)>>;

/// What it takes, beside the sources, to compile the program again.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "bindings"), expect(dead_code, reason = "only bindings ask"))]
pub(crate) struct Recipe {
    pub links: Links,
    pub defines: indexmap::IndexMap<String, crate::Define>,
    pub serial_kernels: bool,
    pub console: bool,
    pub float64: crate::Float64,
}

impl Shader {
    /// The module, which has passed naga's validator. It is ready for any of naga's writers.
    pub fn module(&self) -> &Module {
        self.shared.as_ref().map_or(self.used().0, |(module, _)| module)
    }

    /// Gives up everything but the module.
    pub fn into_module(self) -> Module {
        self.shared.or(self.lean).map_or(self.module, |(module, _)| module)
    }

    /// What naga's validator found out, which its back ends need.
    pub fn info(&self) -> &ModuleInfo {
        self.shared.as_ref().map_or(self.used().1, |(_, info)| info)
    }

    /// The warnings, in source order.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The compiled file and those that it imports.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The exported functions that are no entry points.
    pub fn exports(&self) -> &[Handle<Function>] {
        &self.exports
    }
}

impl Shader {
    /// What a device or a target is given before any repair: the module that it really needs.
    pub(crate) fn used(&self) -> (&Module, &ModuleInfo) {
        self.lean.as_ref().map_or((&self.module, &self.info), |(module, info)| (module, info))
    }

    /// Whether [`Self::used`] lacks `global`.
    pub(crate) fn is_pruned(&self, global: Handle<GlobalVariable>) -> bool {
        let place = |module: &Module, global| module.global_variables.get_span(global);
        self.lean.as_ref().is_some_and(|(lean, _)| {
            lean.global_variables.iter().all(|(kept, _)| place(lean, kept) != place(&self.module, global))
        })
    }

    pub(crate) fn export_names(&self) -> Vec<&str> {
        self.exports.iter().flat_map(|export| self.module.functions[*export].name.as_deref()).collect()
    }

    /// A validated copy of `module`, ours or a part of it, if it needs a repair.
    pub(crate) fn repaired(
        &self,
        module: &Module,
        info: &ModuleInfo,
        level: Level,
        to: Targets,
    ) -> Result<Option<(Module, ModuleInfo)>, Error> {
        let rerolled = self.revalidated(repairs::rerolling::rerolled(module, info, &self.sources, level, to))?;
        let (module, info) = rerolled.as_ref().map_or((module, info), |(module, info)| (module, info));
        Ok(self.revalidated(repairs::repaired(module, info, &self.export_names(), level, to))?.or(rerolled))
    }

    /// The copy that repairs made, if they made one, with what the validator finds in it.
    fn revalidated(&self, repaired: Result<Option<Module>, naga::Span>) -> Result<Option<(Module, ModuleInfo)>, Error> {
        let repaired = repaired.map_err(|span| {
            let span = Some(Span::from(span)).filter(|span| !span.is_built_in()).unwrap_or_default();
            let message = "some targets must copy this field by field, and the module would be too large";
            self.refuse(
                Code::Limit,
                span,
                message.to_owned(),
                "copy only the fields that are used, or keep them in arrays",
            )
        })?;
        let Some(module) = repaired else { return Ok(None) };
        let mut report = Report::default();
        let info = validate(&module, &mut report).ok_or_else(|| Error::new(report, self.sources.clone()))?;
        Ok(Some((module, info)))
    }

    /// The module, as `parse` gives it.
    pub(crate) fn into_parsed(self) -> Result<Module, Error> {
        #[cfg(target_arch = "wasm32")]
        self.check_for_browsers()?;
        Ok(self.into_module())
    }

    /// Refuses what wgpu would lose in a browser, where it prints the module with naga's WGSL writer.
    #[cfg(any(target_arch = "wasm32", test))]
    pub(crate) fn check_for_browsers(&self) -> Result<(), Error> {
        use repairs::browser::{Loss, losses};
        let located = losses(self.module()).into_iter().map(|loss| match loss {
            Loss::At(span, what) => (span.into(), what),
            Loss::EarlyDepthTest(index) => (self.origins.entries[index].0, "drop `early_depth_test`".to_owned()),
            Loss::EntryName(index) => {
                (self.origins.entries[index].0, format!("rename the entry `{}`", self.module.entry_points[index].name))
            }
        });
        let subgroups =
            self.needs(self.used().0).into_iter().filter(|need| need.0 == crate::reflect::Feature::Subgroups);
        let mut report = Report::default();
        for (span, what) in located.chain(subgroups.map(|(_, span)| (span, "leave out `enable subgroups`".to_owned())))
        {
            report
                .error(Code::BackEnd, span, format!("given this module in a browser, wgpu would {what}"))
                .help("call `compile` in place of `parse`, and then `Shader::create_module`");
        }
        if report.has_errors() { Err(Error::new(report, self.sources.clone())) } else { Ok(()) }
    }
}

/// Errors about a finished shader.
#[allow(dead_code, reason = "each feature uses a part")]
impl Shader {
    pub(crate) fn refuse(&self, code: Code, span: Span, message: String, help: impl Into<String>) -> Error {
        let mut report = Report::default();
        report.error(code, span, message).help(help);
        Error::new(report, self.sources.clone())
    }

    pub(crate) fn no_such<'n>(&self, kind: &str, name: &str, known: impl Iterator<Item = &'n str>) -> Error {
        let known: Vec<_> = known.collect();
        let help = match suggest::nearest(name, known.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "it has none".to_owned(),
            None => format!("it has `{}`", known.join("`, `")),
        };
        self.refuse(Code::BadSetting, Span::default(), format!("the shader has no {kind} `{name}`"), help)
    }
}
