//! A compiled program, with everything that is known about it.

use crate::diagnostic::Diagnostic;
use crate::frontend::Origins;
use crate::passes::fragment::Costs;
use crate::source::Sources;
use naga::valid::ModuleInfo;
use naga::{Function, Handle, Module};
use std::sync::Arc;

/// A compiled program: its module, its warnings and its sources.
///
/// [`Frontend::compile`](crate::Frontend::compile) makes one. It can describe its interface and
/// write itself for each target.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) module: Module,
    pub(crate) info: ModuleInfo,
    pub(crate) sources: Arc<Sources>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) exports: Vec<Handle<Function>>,
    pub(crate) origins: Origins,
    /// One for each entry point.
    pub(crate) costs: Vec<Costs>,
    pub(crate) extensions: Vec<String>,
}

impl Shader {
    /// The module, which has passed naga's validator.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Gives up everything but the module.
    pub fn into_module(self) -> Module {
        self.module
    }

    /// What naga's validator found out, which its back ends need.
    pub fn info(&self) -> &ModuleInfo {
        &self.info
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

    /// An error about this shader, with one diagnostic.
    #[cfg(any(
        feature = "wgsl-out",
        feature = "spv-out",
        feature = "msl-out",
        feature = "hlsl-out",
        feature = "glsl-out"
    ))]
    pub(crate) fn refuse(
        &self,
        code: crate::Code,
        span: crate::Span,
        message: String,
        help: impl Into<String>,
    ) -> crate::Error {
        let mut report = crate::diagnostic::Report::default();
        report.error(code, span, message).help(help);
        crate::Error::new(report, self.sources.clone())
    }
}
