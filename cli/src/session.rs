//! One run of a command: what it reads, what it reports, and how it ends.

use crate::args::{Doubles, MessageFormat, Source};
use crate::combinations::{Combinations, Summary};
use anyhow::{Context, ensure};
use naga_ts::console::{Event, Log};
use naga_ts::{Code, Define, Diagnostic, Float64, Frontend, Loader, Severity, Shader, Sources, WatchedFiles};
use serde_json::json;
use std::io::{self, IsTerminal, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub const PANICKED: &str = "naga-ts stopped on a bug of its own; please report it with this source";

pub const USAGE_STATUS: u8 = 2;

/// As Rust ends a process that panics.
const PANIC_STATUS: u8 = 101;

pub enum Failure {
    Source(naga_ts::Error),
    Usage(anyhow::Error),
}

impl From<naga_ts::Error> for Failure {
    fn from(error: naga_ts::Error) -> Self {
        // With no place in the source, these two are about the command line.
        match error.diagnostics() {
            [only] if matches!(only.code, Code::BadSetting | Code::Unreadable) && only.span == Default::default() => {
                let help = only.help.iter().map(|help| format!("; {help}")).collect::<String>();
                let message = format!("{}{help}", only.message);
                Self::Usage(match only.code {
                    Code::Unreadable => {
                        Unreadable { path: error.sources().file(only.span).path().into(), message }.into()
                    }
                    _ => anyhow::anyhow!(message),
                })
            }
            _ => Self::Source(error),
        }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Usage(error)
    }
}

/// A file that the command line names, and that cannot be read.
#[derive(Debug)]
pub struct Unreadable {
    path: PathBuf,
    message: String,
}

impl Unreadable {
    pub fn new(path: &Path, error: &io::Error) -> Self {
        Self { path: path.into(), message: format!("cannot read {}: {error}", path.display()) }
    }
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Unreadable {}

pub struct Session {
    format: MessageFormat,
    /// Whether standard output carries the result, and so no diagnostics.
    prints_result: bool,
    /// Whether each kernel is compiled as one serial step.
    pub serial_kernels: bool,
    /// Whether calls of `console` are compiled to record.
    pub console: bool,
    status: u8,
    inputs: WatchedFiles,
}

pub struct Outcome {
    pub status: ExitCode,
    /// Every file that was read, or looked for.
    pub inputs: WatchedFiles,
}

impl Session {
    pub fn new(format: MessageFormat, prints_result: bool) -> Self {
        Self { format, prints_result, serial_kernels: false, console: false, status: 0, inputs: WatchedFiles::new() }
    }

    /// Compiles a file and prints its warnings.
    pub fn compile(&mut self, file: &Path, source: &Source) -> Result<Shader, Failure> {
        let combinations = Combinations::new(&source.define)?;
        if let Some(name) = combinations.listed() {
            return Err(anyhow::anyhow!("only `check` takes a list of values; give `{name}` one").into());
        }
        let shader = self.compile_variant(file, self.piped(file)?.as_deref(), source.float64, combinations.get(0))?;
        self.show(shader.warnings(), shader.sources());
        Ok(shader)
    }

    /// Standard input, if that is what `file` names.
    pub fn piped(&self, file: &Path) -> anyhow::Result<Option<String>> {
        if file != Path::new("-") {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        // More than any source may hold, so the compiler still refuses it.
        io::stdin().take(64 << 20).read_to_end(&mut bytes).context("cannot read standard input")?;
        Ok(Some(naga_ts::decode(&bytes)))
    }

    /// Compiles `piped`, or else the file, and prints nothing.
    pub fn compile_variant<'a>(
        &self,
        file: &Path,
        piped: Option<&str>,
        doubles: Doubles,
        defines: impl Iterator<Item = (&'a str, Define)>,
    ) -> Result<Shader, naga_ts::Error> {
        let frontend =
            Frontend::new().with_loader(self.inputs.clone()).serial_kernels(self.serial_kernels).console(self.console);
        let frontend = frontend.float64(if doubles == Doubles::Native { Float64::Native } else { Float64::Emulated });
        let mut frontend = defines.fold(frontend, |frontend, (name, value)| frontend.define(name, value));
        match piped {
            Some(text) => frontend.compile_as("<stdin>", text),
            None => frontend.compile_file(file),
        }
    }

    pub fn read_source(&mut self, path: &Path) -> anyhow::Result<String> {
        Ok(self.inputs.read(path).map_err(|error| Unreadable::new(path, &error))?)
    }

    pub fn read(&mut self, path: &Path) -> anyhow::Result<Vec<u8>> {
        Ok(self.inputs.read_bytes(path).map_err(|error| Unreadable::new(path, &error))?)
    }

    /// The file that writing to `path` would replace, unless that has been read.
    pub fn target(&self, path: &Path) -> anyhow::Result<PathBuf> {
        let target = destination(path).with_context(|| format!("cannot write {}", path.display()))?;
        ensure!(!self.inputs.sought().contains(&target), "{} is an input, so it cannot be an output", path.display());
        Ok(target)
    }

    /// Writes every file, each whole or not at all. None is replaced until all are ready.
    pub fn write(&mut self, files: &[(&Path, Vec<u8>)]) -> anyhow::Result<()> {
        let mut ready = Vec::new();
        for (path, bytes) in files {
            let failed = || format!("cannot write {}", path.display());
            let target = self.target(path)?;
            ensure!(!target.exists() || target.is_file(), "{}: it is not a file", failed());
            let folder = target.parent().with_context(failed)?;
            let mut file = tempfile::Builder::new()
                .make_in(folder, |path| std::fs::File::create_new(path))
                .with_context(failed)?;
            file.write_all(bytes).with_context(failed)?;
            if let Ok(earlier) = target.metadata() {
                file.as_file().set_permissions(earlier.permissions()).with_context(failed)?;
            }
            ready.push((file, target));
        }
        ready.into_iter().try_for_each(|(file, target)| {
            file.persist(&target).map(drop).with_context(|| format!("cannot write {}", target.display()))
        })
    }

    pub fn record(&mut self, result: Result<(), Failure>) {
        match result {
            Ok(()) => {}
            Err(Failure::Source(error)) => {
                self.show(error.diagnostics(), error.sources());
                self.fail();
            }
            Err(Failure::Usage(error)) => {
                self.show_usage(&error);
                self.status = USAGE_STATUS;
            }
        }
    }

    /// Prints a failure that has no place in a source.
    pub fn show_usage(&self, error: &anyhow::Error) {
        if self.format == MessageFormat::Human {
            return note(&format!("error: {error:#}\n"));
        }
        let file = error.downcast_ref::<Unreadable>().map(|unreadable| unreadable.path.to_string_lossy());
        let (code, start) = if file.is_some() { (Code::Unreadable, Some(1)) } else { (Code::BadSetting, None) };
        self.show_json(&json!({
            "severity": "error", "code": code.to_string(), "message": format!("{error:#}"), "help": null,
            "file": file, "line": start, "column": start, "end_line": start, "end_column": start,
            "labels": [], "fix": null,
        }));
    }

    fn show_json(&self, object: &serde_json::Value) {
        let line = format!("{object}\n");
        // The exit status still tells a reader that has gone.
        if self.prints_result { note(&line) } else { _ = print(line.as_bytes()) }
    }

    /// Runs a command. A panic only fails it, so `--watch` goes on with the files read so far.
    pub fn run(mut self, command: impl FnOnce(&mut Self) -> Result<(), Failure>) -> Outcome {
        match catch_unwind(AssertUnwindSafe(|| command(&mut self))) {
            Ok(result) => self.record(result),
            Err(_) => {
                note(&format!("error[{}]: {PANICKED}\n", Code::Internal));
                self.status = PANIC_STATUS;
            }
        }
        Outcome { status: self.status.into(), inputs: self.inputs }
    }

    /// Notes that a source has errors.
    pub fn fail(&mut self) {
        self.status = self.status.max(1);
    }

    pub fn show(&self, diagnostics: &[Diagnostic], sources: &Sources) {
        diagnostics.iter().for_each(|diagnostic| self.show_one(diagnostic, sources, None));
    }

    /// Prints what a shader logged to standard error, which never carries a result.
    pub fn show_log(&self, log: &Log) {
        if self.format == MessageFormat::Human {
            let hint = if log.dropped > 0 {
                "note: log under a condition, or in `render` keep one pixel with `--console-only X,Y`\n"
            } else {
                ""
            };
            return note(&format!("{log}{hint}"));
        }
        let events = log.events.iter().map(|Event { level, origin, invocation, message, .. }| {
            let (file, line, column) = (origin.file.to_string_lossy(), origin.line, origin.column);
            json!({
                "level": level, "invocation": invocation, "message": message,
                "file": file, "line": line, "column": column,
            })
        });
        let dropped = (log.dropped > 0).then(|| json!({ "dropped": log.dropped }));
        note(&events.chain(dropped).map(|object| format!("{object}\n")).collect::<String>());
    }

    /// `when` has the combinations of defines that have it, if several were tried.
    pub fn show_one(&self, diagnostic: &Diagnostic, sources: &Sources, when: Option<&Summary>) {
        if self.format == MessageFormat::Json {
            let mut object = to_json(diagnostic, sources);
            if let Some(when) = when {
                object["when"] = when.to_json();
            }
            return self.show_json(&object);
        }
        let mut diagnostic = diagnostic.clone();
        diagnostic.message.extend(when.map(|when| format!(" [{when}]")));
        let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        note(&if has_colour { diagnostic.emit_to_ansi_string(sources) } else { diagnostic.emit_to_string(sources) });
    }
}

/// The real path of an output, whose folder this makes. A link is written through, not replaced.
fn destination(path: &Path) -> anyhow::Result<PathBuf> {
    /// Linux follows no more.
    const LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).context("it is not a file")?;
        // Until the folder is there, `new/../input.ts` cannot be told from any other path.
        std::fs::create_dir_all(folder)?;
        path = match path.read_link() {
            Ok(target) => folder.join(target),
            Err(_) => return Ok(path.canonicalize().or_else(|_| folder.canonicalize().map(|real| real.join(name)))?),
        };
    }
    anyhow::bail!("its links go round in a circle")
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> serde_json::Value {
    let place = |span: naga_ts::Span| {
        let (start, end) = (sources.location(span), sources.location(naga_ts::Span { start: span.end, ..span }));
        json!({
            "file": start.path.to_string_lossy(),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
        })
    };
    let with = |span, key: &str, text: &str| {
        let mut object = place(span);
        object[key] = text.into();
        object
    };
    let mut object = with(diagnostic.span, "message", &diagnostic.message);
    object["severity"] = if diagnostic.severity == Severity::Error { "error" } else { "warning" }.into();
    object["code"] = diagnostic.code.to_string().into();
    object["help"] = diagnostic.help.clone().into();
    object["labels"] = diagnostic.labels.iter().map(|label| with(label.span, "message", &label.message)).collect();
    object["fix"] = diagnostic.fix.as_ref().map(|fix| with(fix.span, "replacement", &fix.replacement)).into();
    object
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
pub fn print(bytes: &[u8]) -> anyhow::Result<()> {
    match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write to standard output")
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, where a failure has nowhere left to be reported.
pub fn note(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
