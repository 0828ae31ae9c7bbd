//! A compiled program, with everything that is known about it.

use crate::diagnostic::{Code, Diagnostic, Error, Report, suggest};
use crate::frontend::lower::Origins;
use crate::passes::fragment::Costs;
use crate::source::{Sources, Span};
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
