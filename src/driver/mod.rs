//! The way in: [`Frontend`] holds the settings, and `stages` runs a source through the compiler.
//!
//! ```text
//! text -> resolve -> check -> passes on the tree -> aliases -> lower -> passes on the module -> repairs -> Shader
//! ```

mod stages;
#[cfg(test)]
mod tests;

use crate::diagnostic::{Error, Report};
use crate::frontend::Name;
use crate::frontend::errors;
use crate::shader::Shader;
use crate::source::{FileLoader, Loader, Sources, Span};
use crate::{Define, Float64};
use indexmap::IndexMap;
use stages::compile;
pub(crate) use stages::inspect;
use std::path::Path;

/// Compiles TypeScript shaders.
///
/// ```
/// let module = naga_ts::Frontend::new().parse(
///     "@fragment export function red(): vec4 { return vec4(1, 0, 0, 1); }",
/// )?;
/// assert_eq!(module.entry_points[0].name, "red");
/// # Ok::<(), naga_ts::Error>(())
/// ```
#[derive(Default)]
pub struct Frontend {
    loader: Option<Box<dyn Loader + Send>>,
    settings: Settings,
}

/// What the host has asked for.
#[derive(Debug, Default)]
struct Settings {
    defines: IndexMap<String, Define>,
    serial_kernels: bool,
    float64: Float64,
    console: bool,
}

/// Compiles one variant with a loader that is only borrowed.
#[cfg(feature = "workspace")]
pub(crate) fn compile_variant(
    path: &Path,
    source: &str,
    loader: &mut dyn Loader,
    defines: IndexMap<String, Define>,
) -> Result<Shader, Error> {
    compile(path, source, Some(loader), &Settings { defines, ..Settings::default() })
}

impl std::fmt::Debug for Frontend {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Frontend").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Frontend {
    /// A front end with no loader of its own and no defines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every file through `loader`, which also lets [`parse`](Self::parse) follow imports.
    #[must_use]
    pub fn with_loader(self, loader: impl Loader + Send + 'static) -> Self {
        Self { loader: Some(Box::new(loader)), ..self }
    }

    /// Sets the `define<T>` called `name`, or the scalar constant of that name in the compiled file. The value is
    /// a number, a `bool`, or a string that names a key or an enum's member. A branch that this makes constant
    /// is dropped.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl Into<Define>) -> Self {
        self.settings.defines.insert(name.into(), value.into());
        self
    }

    /// Makes each kernel one serial step, which runs its source in order. That is slow, and serves to check a result.
    #[must_use]
    pub fn serial_kernels(mut self, serial: bool) -> Self {
        self.settings.serial_kernels = serial;
        self
    }

    /// Has the calls of `console` record, in one more storage buffer. Otherwise the module is that of the source
    /// without them.
    #[must_use]
    pub fn console(mut self, records: bool) -> Self {
        self.settings.console = records;
        self
    }

    /// Says how `f64` is computed.
    #[must_use]
    pub fn float64(mut self, method: Float64) -> Self {
        self.settings.float64 = method;
        self
    }

    /// Compiles `source` to a validated module. It reads no files unless there is a loader.
    ///
    /// On wasm32 it refuses what wgpu would lose of the module in a browser. `Shader::create_module` keeps that.
    pub fn parse(&mut self, source: &str) -> Result<naga::Module, Error> {
        self.compile(source).and_then(Shader::into_parsed)
    }

    /// Compiles the file at `path`, and what it imports, to a validated module.
    pub fn parse_file(&mut self, path: impl AsRef<Path>) -> Result<naga::Module, Error> {
        self.compile_file(path).and_then(Shader::into_parsed)
    }

    /// Like [`parse`](Self::parse), but also gives the warnings, the sources and the reflection.
    pub fn compile(&mut self, source: &str) -> Result<Shader, Error> {
        self.compile_as("shader.ts", source)
    }

    /// Like [`compile`](Self::compile), with a `path` for messages and for relative imports.
    pub fn compile_as(&mut self, path: impl AsRef<Path>, source: &str) -> Result<Shader, Error> {
        let loader = self.loader.as_deref_mut().map(|loader| loader as &mut dyn Loader);
        compile(path.as_ref(), source, loader, &self.settings)
    }

    /// Like [`parse_file`](Self::parse_file), but also gives the warnings, the sources and the reflection.
    pub fn compile_file(&mut self, path: impl AsRef<Path>) -> Result<Shader, Error> {
        let (path, mut disk) = (path.as_ref(), FileLoader::new());
        let loader: &mut dyn Loader = self.loader.as_deref_mut().map_or(&mut disk, |loader| loader);
        match loader.read(path) {
            Ok(source) => compile(path, &source, Some(loader), &self.settings),
            Err(error) => {
                let (mut report, mut sources) = (Report::default(), Sources::default());
                sources.add(path.to_owned(), String::new());
                report.push(errors::unreadable_file(path, &error));
                Err(Error::new(report, sources.into()))
            }
        }
    }

    /// Checks a program only to learn the types that its compiled file leaves unwritten.
    pub(crate) fn inferred_types(&mut self, path: &Path, source: &str) -> Option<Vec<(u32, String)>> {
        let loader = self.loader.as_deref_mut().map(|loader| loader as _);
        inspect(path, source, loader, &self.settings.defines, crate::frontend::check::inferred_types)
    }

    /// Checks a program only to learn what could stand at `word`, if anything can tell.
    pub(crate) fn names_at(&mut self, path: &Path, source: &str, word: Span) -> Option<(Vec<Name>, Sources)> {
        stages::names_at(
            path,
            source,
            self.loader.as_deref_mut().map(|loader| loader as _),
            &self.settings.defines,
            word,
        )
    }
}
