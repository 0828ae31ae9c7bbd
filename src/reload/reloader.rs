//! What the generated `Shader::reload` calls.

use super::contract::{self, Fact, Rule};
use crate::diagnostic::Report;
use crate::emit::{Dialect, Options};
use crate::{Code, Error, Frontend, Shader, Span, WatchedFiles};
use std::path::PathBuf;
use std::task::{Context, Poll, Waker};

/// What bindings were generated from.
#[derive(Clone, Debug)]
pub struct Built {
    /// The compiled file.
    pub path: PathBuf,
    /// Makes a front end with the same settings.
    pub frontend: fn() -> Frontend,
    /// The shader, for native wgpu.
    pub wgsl: &'static str,
    /// What the Rust relies on: a subject, what is so of it, and whether it must go on existing.
    pub contract: &'static [(&'static str, &'static str, bool)],
}

/// Follows the sources of one generated `Shader`.
#[derive(Clone, Debug)]
pub struct Reloader {
    built: Built,
    /// What the last compilation read.
    files: Option<WatchedFiles>,
    /// Whether it has given no outcome yet, so that the application has the shader that it was built with.
    is_as_built: bool,
}

/// A fresh shader that keeps the contract.
#[derive(Debug)]
pub struct Edit {
    shader: Shader,
    wgsl: String,
}

impl Reloader {
    /// It reads nothing until it is polled.
    pub fn new(built: Built) -> Self {
        Self { built, files: None, is_as_built: true }
    }

    /// Follows `path` in place of the file that the bindings were generated from.
    pub fn follow(&mut self, path: PathBuf) {
        (self.built.path, self.files) = (path, None);
    }

    /// The outcome of a change to the sources, once for each.
    pub fn poll(&mut self) -> Option<Result<Edit, Error>> {
        if self.files.as_ref().is_some_and(|files| !files.have_changed()) {
            return None;
        }
        // The first look finds what to watch, and any edit since the application was built.
        let files = WatchedFiles::new();
        let is_first = self.files.replace(files.clone()).is_none();
        let edit = self.compile(files);
        self.is_as_built &= is_first && edit.as_ref().is_ok_and(|edit| edit.wgsl == self.built.wgsl);
        (!self.is_as_built).then_some(edit)
    }

    fn compile(&self, files: WatchedFiles) -> Result<Edit, Error> {
        let shader = (self.built.frontend)().with_loader(files).compile_file(&self.built.path)?;
        let wgsl = shader.to_wgsl(Dialect::Wgpu, &Options::default())?;
        let is_known = |subject: &str| self.built.contract.iter().any(|(known, ..)| *known == subject);
        let report = self.breaches(&contract::facts(&shader, &wgsl, &is_known));
        if report.has_errors() {
            return Err(Error::new(report, shader.sources.clone()));
        }
        Ok(Edit { shader, wgsl: wgsl.source })
    }

    fn breaches(&self, facts: &[Fact]) -> Report {
        /// A longer description is data, not prose.
        const READABLE: usize = 100;
        let mut report = Report::default();
        let mut refuse = |span, message: String| {
            let help = "the last good shader stays; undo this edit, or build the application again";
            report.error(Code::Pipeline, span, message).help(help);
        };
        for Fact { subject, description, span, rule } in facts.iter().filter(|fact| fact.rule != Rule::Idle) {
            let known = self.built.contract.iter().filter(|(known, ..)| known == subject);
            match known.map(|(_, before, _)| *before).collect::<Vec<_>>()[..] {
                [] if *rule == Rule::Needed => refuse(*span, format!("{subject} is new to the compiled Rust")),
                [] => {}
                ref all if all.contains(&description.as_str()) => {}
                [before, ..] if before.len().max(description.len()) <= READABLE => {
                    refuse(*span, format!("{subject} is {description}, but in the compiled Rust it is {before}"))
                }
                _ => refuse(*span, format!("{subject} is not as the compiled Rust has it")),
            }
        }
        let kept = self.built.contract.iter().filter(|(.., is_kept)| *is_kept);
        for (subject, ..) in kept.filter(|(subject, ..)| facts.iter().all(|fact| fact.subject != *subject)) {
            refuse(Span::default(), format!("{subject} is gone, but the compiled Rust has it"));
        }
        report
    }
}

impl Edit {
    /// Creates the module and gives it to `make`. Whatever wgpu refuses in either is an error here, and no panic.
    pub fn try_on<T>(
        self,
        device: &wgpu::Device,
        make: impl FnOnce(&wgpu::ShaderModule) -> T,
    ) -> Result<(wgpu::ShaderModule, T), Error> {
        self.shader.check_device(&crate::gpu::Abilities::of(device))?;
        let outer = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let inner = device.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: self.shader.sources.files()[0].path().file_name().and_then(|name| name.to_str()),
            source: wgpu::ShaderSource::Wgsl(self.wgsl.as_str().into()),
        });
        let made = make(&module);
        // A native device answers at once.
        let refusals = [inner, outer].map(|scope| {
            match std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(refusal) => refusal,
                Poll::Pending => None,
            }
        });
        match refusals.into_iter().flatten().next() {
            None => Ok((module, made)),
            Some(refusal) => Err(self.shader.refuse(
                Code::Pipeline,
                Span::default(),
                "wgpu refuses the edited shader, so the last good one stays".to_owned(),
                refusal.to_string().trim_end(),
            )),
        }
    }
}
