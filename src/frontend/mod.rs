//! From source to module: `syntax`, `resolve`, `check`, `effects`, `lower`, then the passes.

pub(crate) mod builtins;
mod check;
mod constant;
mod effects;
mod ids;
mod lower;
mod resolve;
pub(crate) mod syntax;
pub(crate) mod types;

pub(crate) use lower::Origins;

use crate::diagnostic::{Code, Error, Report};
use crate::passes::{demote, fragment, recursion, stages, uniformity, validate};
use crate::shader::Shader;
use crate::source::{FileLoader, Loader, Sources, Span};
use indexmap::IndexMap;
use std::path::Path;
use std::sync::Arc;

/// The stack that a compilation runs on. Only the part that it touches is ever allocated.
const STACK_BYTES: usize = 64 << 20;

/// Runs a step of a recursion over the source, on more stack if little is left.
pub(crate) fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, step)
}

/// Runs `work` where recursion within our [limits](crate::limits) fits, on any thread.
pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_BYTES, work)
}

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
    defines: IndexMap<String, f64>,
}

impl std::fmt::Debug for Frontend {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Frontend").field("defines", &self.defines).finish_non_exhaustive()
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

    /// Replaces the value of the scalar constant `name` in the compiled file. A branch that this
    /// makes constant is dropped, with the resources that only it uses. `true` and `false` are
    /// values too.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl Into<f64>) -> Self {
        self.defines.insert(name.into(), value.into());
        self
    }

    /// Compiles `source` to a validated module. It reads no files unless there is a loader.
    pub fn parse(&mut self, source: &str) -> Result<naga::Module, Error> {
        self.compile(source).map(Shader::into_module)
    }

    /// Compiles the file at `path`, and what it imports, to a validated module.
    pub fn parse_file(&mut self, path: impl AsRef<Path>) -> Result<naga::Module, Error> {
        self.compile_file(path).map(Shader::into_module)
    }

    /// Like [`parse`](Self::parse), but also gives the warnings, the sources and the reflection.
    pub fn compile(&mut self, source: &str) -> Result<Shader, Error> {
        self.compile_as("shader.ts", source)
    }

    /// Like [`compile`](Self::compile), with a `path` for messages and for relative imports.
    pub fn compile_as(&mut self, path: impl AsRef<Path>, source: &str) -> Result<Shader, Error> {
        let loader = self.loader.as_deref_mut().map(|loader| loader as &mut dyn Loader);
        compile(path.as_ref(), source, loader, &self.defines)
    }

    /// Like [`parse_file`](Self::parse_file), but also gives the warnings, the sources and the reflection.
    pub fn compile_file(&mut self, path: impl AsRef<Path>) -> Result<Shader, Error> {
        let (path, mut disk) = (path.as_ref(), FileLoader::new());
        let loader: &mut dyn Loader = self.loader.as_deref_mut().map_or(&mut disk, |loader| loader);
        match loader.read(path) {
            Ok(source) => compile(path, &source, Some(loader), &self.defines),
            Err(error) => {
                let (mut report, mut sources) = (Report::default(), Sources::default());
                sources.add(path.to_owned(), String::new());
                report.error(Code::Unreadable, Span::default(), format!("cannot read {}: {error}", path.display()));
                Err(Error::new(report, sources.into()))
            }
        }
    }
}

impl Frontend {
    /// Checks a program only to learn what could stand at `word`. `None` if that is not reached.
    pub(crate) fn sight(
        &mut self,
        path: &Path,
        source: &str,
        word: Span,
    ) -> Option<(Vec<crate::editor::Name>, Sources)> {
        on_large_stack(|| {
            let mut report = Report::default();
            let files = resolve::load(path, source, self.loader.as_deref_mut().map(|loader| loader as _), &mut report);
            let names = {
                let (program, (local_items, types)) =
                    (&resolve::Program::declare(&files, &mut report)?, Default::default());
                let input = check::Input {
                    program,
                    sources: &files.sources,
                    defines: &self.defines,
                    probe: Some(word),
                    types: &types,
                    local_items: &local_items,
                };
                let mut lessons = check::Lessons::default();
                loop {
                    let checked = check::check(&input, &mut lessons);
                    if !std::mem::take(&mut lessons.learnt)
                        || checked.report.0.iter().any(|error| error.code == Code::Limit)
                    {
                        break checked.sighted?;
                    }
                }
            };
            Some((names, files.sources))
        })
    }
}

fn compile(
    path: &Path,
    source: &str,
    loader: Option<&mut dyn Loader>,
    defines: &IndexMap<String, f64>,
) -> Result<Shader, Error> {
    on_large_stack(|| {
        let mut report = Report::default();
        let files = resolve::load(path, source, loader.map(|loader| loader as _), &mut report);
        let lowered = resolve::Program::declare(&files, &mut report)
            .and_then(|program| translate(&program, &files.sources, defines, &mut report));
        let sources = Arc::new(files.sources);
        match lowered.and_then(|lowered| finish(lowered, &sources, &mut report)) {
            Some(shader) => Ok(Shader { warnings: report.finish(), ..shader }),
            None => Err(Error::new(report, sources)),
        }
    })
}

/// Checks and lowers a program, unless it has errors.
fn translate(
    program: &resolve::Program,
    sources: &Sources,
    defines: &IndexMap<String, f64>,
    report: &mut Report,
) -> Option<lower::Lowered> {
    let (local_items, types) = Default::default();
    let input = check::Input { program, sources, defines, probe: None, types: &types, local_items: &local_items };
    let mut lessons = check::Lessons::default();
    loop {
        let mut checked = check::check(&input, &mut lessons);
        let mut found = std::mem::take(&mut checked.report);
        let nodes = |instances: &mut dyn Iterator<Item = ids::InstanceId>| {
            instances.map(ids::InstanceId::node).collect::<Vec<_>>()
        };
        let (roots, exports) =
            (nodes(&mut checked.roots.iter().copied()), nodes(&mut checked.exports.iter().map(|(export, _)| *export)));
        let entries: Vec<_> = checked.entries.iter().map(|entry| (entry.instance.node(), entry.stage)).collect();
        let is_acyclic =
            recursion::check(&checked.calls, &[&roots[..], &[ids::InstanceId::default().node()]].concat(), &mut found);
        stages::check(&checked.calls, &entries, &exports, &roots, &mut found);
        let plans = (is_acyclic && !lessons.learnt).then(|| effects::plan(&checked, &mut lessons, &mut found));
        if std::mem::take(&mut lessons.learnt) && !found.0.iter().any(|error| error.code == Code::Limit) {
            continue;
        }
        report.0.append(&mut found.0);
        let plans = plans.filter(|_| !report.has_errors())?;
        return Some(lower::lower(&checked, &plans, &program.extensions, report));
    }
}

/// Runs the passes that read the module.
fn finish(
    lower::Lowered { mut module, mut exports, origins, extensions }: lower::Lowered,
    sources: &Arc<Sources>,
    report: &mut Report,
) -> Option<Shader> {
    validate::check_nesting(&module, report);
    if report.has_errors() {
        return None;
    }
    uniformity::check(&module, sources, report);
    fragment::check_depth(&module, report);
    let costs = fragment::costs(&module);
    demote::run(&mut module, &mut exports);
    let info = validate::validate(&module, report).filter(|_| !report.has_errors())?;
    Some(Shader { module, info, sources: sources.clone(), warnings: Vec::new(), exports, origins, costs, extensions })
}
