//! WGSL text to a valid naga module, within our limits.
//!
//! naga judges what is WGSL. But it recurses and copies without limit, and its module forgets where names
//! stand. So the text is first read as tokens, which are guarded and give an outline.
//!
//! ```text
//! fn twice(x: f32) -> f32 { return x * 2; }    Wgsl { module, info, outline: [Function twice (x)] }
//! ```

mod guard;
mod outline;
mod tokens;

pub use outline::{Declaration, Keyword};

use crate::diagnostic::{Diagnostic, Report};
use crate::frontend::errors;
use crate::source::{SourceFile, Span};
use crate::stack::on_large_stack;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// A WGSL file that naga accepts.
pub struct Wgsl {
    pub module: naga::Module,
    pub info: ModuleInfo,
    /// The declarations at its top level, in source order.
    pub outline: Vec<Declaration>,
    /// The whole file.
    pub span: Span,
}

impl Wgsl {
    /// `None` after an error.
    pub fn read(file: &SourceFile, tokens_left: &mut usize, report: &mut Report) -> Option<Self> {
        Self::attempt(file, tokens_left).map_err(|error| report.push(*error)).ok()
    }

    fn attempt(file: &SourceFile, tokens_left: &mut usize) -> Result<Self, Box<Diagnostic>> {
        let span = file.span();
        let tokens = guard::admit(tokens::tokens(file.text(), span.start), tokens_left)?;
        let outline = outline::outline(&tokens);
        guard::check_declarations(&tokens, &outline)?;
        on_large_stack(|| {
            let module = parse(file.text(), span)?;
            guard::check_module(&module).map_err(|(at, error)| error(within(span, at)))?;
            let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
            let info = info.map_err(|error| {
                let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |e| e.source());
                let labels: Vec<_> = error.spans().map(|(at, label)| (within(span, *at), label.as_str())).collect();
                errors::invalid_wgsl(
                    span,
                    &causes.last().map(ToString::to_string).unwrap_or_default(),
                    labels.into_iter().rev(),
                    [],
                )
            })?;
            Ok(Self { module, info, outline, span })
        })
    }

    /// Where a span of the module lies in the program.
    pub fn locate(&self, span: naga::Span) -> Span {
        within(self.span, span)
    }
}

fn within(file: Span, span: naga::Span) -> Span {
    let Span { start, end } = span.into();
    Span::new(file.start + start, file.start + end)
}

#[cfg(feature = "wgsl-in")]
fn parse(text: &str, file: Span) -> Result<naga::Module, Box<Diagnostic>> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let labels = error.labels().map(|(span, label)| (within(file, span), label));
        errors::invalid_wgsl(file, error.message(), labels, error.notes()).into()
    })
}

#[cfg(not(feature = "wgsl-in"))]
fn parse(_: &str, file: Span) -> Result<naga::Module, Box<Diagnostic>> {
    Err(errors::wgsl_needs_feature(Span::new(file.start, file.start)).into())
}
