//! From WGSL to TypeScript that a person can keep and edit, with the same meaning and the same interface.
//!
//! ```
//! let wgsl = "// Whole numbers stay whole.
//! fn half(n: i32) -> i32 { var by = 2; return n / by; }";
//! assert_eq!(
//!     naga_ts::convert::from_wgsl("half.wgsl", wgsl)?,
//!     "// Whole numbers stay whole.
//! export function half(n: i32): i32 {
//!   let by: i32 = 2;
//!   return n / by;
//! }
//! "
//! );
//! # Ok::<(), naga_ts::Error>(())
//! ```

// naga judges the text, but its module has lost the comments, the constants and the shapes of loops.
//
// text -> syntax -> meaning -> write -> layout -> TypeScript -> compile -> interface
//                               ^------------------ lessons ------------------'

mod interface;
mod layout;
mod lessons;
mod meaning;
mod syntax;
mod write;

use crate::diagnostic::{Code, Diagnostic, Error, Report, Severity};
use crate::frontend::errors;
use crate::frontend::wgsl::{Wgsl, tokens::tokens};
use crate::source::{SourceFile, Sources, Span};
use crate::stack::on_large_stack;
use crate::{Frontend, limits};
use std::path::Path;
use write::Additions;

/// How often the TypeScript is written and compiled. A later stage speaks only once the earlier ones pass.
const ATTEMPTS: usize = 8;

/// Converts the WGSL in `source`, whose `path` is for messages.
///
/// The result has been compiled, and has the entries, slots, locations, layouts and overrides of the WGSL.
/// An error stands at its line in the WGSL, whether naga finds it or naga-ts cannot say the same.
pub fn from_wgsl(path: impl AsRef<Path>, source: &str) -> Result<String, Error> {
    let (mut sources, mut report) = (Sources::default(), Report::default());
    if source.len() > limits::SOURCE_BYTES {
        report.push(errors::program_too_large(sources.add(path.as_ref().to_owned(), String::new()).span()));
        return Err(Error::new(report, sources.into()));
    }
    let text = source.strip_prefix('\u{feff}').unwrap_or(source).replace("\r\n", "\n").replace('\r', "\n");
    let file = sources.add(path.as_ref().to_owned(), text);
    let converted = on_large_stack(|| {
        let wgsl = Wgsl::read(file, &mut { limits::TOKENS }, &mut report)?;
        convert(file, &wgsl).map_err(|errors| report.0.extend(errors)).ok()
    });
    converted.ok_or_else(|| Error::new(report, sources.into()))
}

fn convert(source: &SourceFile, wgsl: &Wgsl) -> Result<String, Vec<Diagnostic>> {
    if let Some(span) = first_double(source.text()) {
        return Err(vec![is_native_double(span)]);
    }
    let file = syntax::parse(source.text()).map_err(|span| vec![has_no_spelling(span)])?;
    let meaning = meaning::analyse(&file);
    let copies =
        meaning::copies(&meaning, &file.items).ok_or_else(|| vec![errors::module_too_large(Span::default())])?;
    let (mut additions, mut attempts) = (Additions::default(), 1);
    loop {
        let printed = write::typescript(source.text(), &file, &meaning, &copies, &additions);
        let printed = printed.map_err(|span| vec![is_overtaken(span)])?;
        let before = additions.clone();
        let errors: Vec<_> = match Frontend::new().compile(&printed.text) {
            Ok(shader) => {
                additions.learn_from_interface(wgsl, &shader);
                interface::differences(wgsl, &shader).into_iter().map(changes_interface).collect()
            }
            Err(refusal) => {
                let errors = refusal.diagnostics().iter().filter(|error| error.severity == Severity::Error);
                let at_its_line = |error: &Diagnostic| {
                    let (span, text) = (printed.origin(error.span.start), refusal.sources().text(error.span));
                    additions.learn_from_error(error, span, text, &meaning);
                    is_refused(error, span, &printed.text)
                };
                errors.map(at_its_line).collect()
            }
        };
        if additions == before || attempts == ATTEMPTS {
            return if errors.is_empty() { Ok(printed.text) } else { Err(errors) };
        }
        attempts += 1;
    }
}

/// Where the type `f64` or a literal of it first stands.
fn first_double(wgsl: &str) -> Option<Span> {
    let is_double = |text: &str| {
        text == "f64"
            || text.strip_suffix("lf").is_some_and(|rest| rest.bytes().take(1).all(|byte| byte.is_ascii_digit()))
    };
    let enabled = tokens(wgsl, 0).skip_while(|token| token.text != "wgpu_f64");
    enabled.filter(|token| is_double(token.text)).map(|token| token.span).next()
}

fn is_native_double(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotBuilt, span, "cannot convert this: WGSL's `f64` has other operations than ours")
        .with_help("convert the file with `f32` in its place, and then change the types that need `f64`")
}

fn has_no_spelling(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotBuilt, span, "cannot convert this: naga-ts has no way to say it")
}

fn is_overtaken(span: Span) -> Diagnostic {
    let message = "cannot convert this: TypeScript would find this place at another time than WGSL does";
    Diagnostic::error(Code::ReplacedObject, span, message).with_help("give the result of the call a name first")
}

fn changes_interface((span, what): (Span, String)) -> Diagnostic {
    Diagnostic::error(Code::NotBuilt, span, format!("cannot convert this: in TypeScript {what} would differ"))
}

/// An `error` in the `typescript`, shown at the WGSL that it comes from.
fn is_refused(error: &Diagnostic, span: Span, typescript: &str) -> Diagnostic {
    let at = typescript.floor_char_boundary(error.span.start as usize);
    let line = typescript[typescript[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let mut shown = Diagnostic::error(error.code, span, format!("cannot convert this: {}", error.message));
    shown.help.clone_from(&error.help);
    if line.len() > 200 { shown } else { shown.with_label(span, format!("this would be `{}`", line.trim())) }
}
