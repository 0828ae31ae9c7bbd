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
pub mod tokens;

pub use outline::{Declaration, Keyword};

use crate::diagnostic::{Diagnostic, Report};
use crate::frontend::errors;
use crate::source::{SourceFile, Sources, Span};
use crate::stack::on_large_stack;
use naga::valid::{Capabilities, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Handle, WithSpan};
use rustc_hash::FxHashMap;
use std::error::Error;

/// A WGSL file that naga accepts.
pub struct Wgsl {
    pub module: naga::Module,
    pub info: ModuleInfo,
    /// The declarations at its top level, in source order.
    pub outline: Vec<Declaration>,
    /// The whole file.
    pub span: Span,
    /// What the module has under each name. It has no abstract constant, and not every alias.
    pub definitions: FxHashMap<String, Definition>,
}

#[derive(Clone, Copy)]
pub enum Definition {
    Constant(Handle<naga::Constant>),
    Entry(usize),
    Function(Handle<naga::Function>),
    Override(Handle<naga::Override>),
    Type(Handle<naga::Type>),
    Variable(Handle<naga::GlobalVariable>),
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
        on_large_stack(|| Self::of_guarded(file.text(), span, outline))
    }

    fn of_guarded(text: &str, span: Span, outline: Vec<Declaration>) -> Result<Self, Box<Diagnostic>> {
        let module = parse(text, span)?;
        guard::check_module(&module).map_err(|(at, error)| error(within(span, at)))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        let info = info.map_err(|error| describe(&error, span, &outline))?;
        if let Some((at, index)) = guard::far_index(&module, &info) {
            return Err(errors::index_too_far(within(span, at), index.into()).into());
        }
        Ok(Self { definitions: definitions(&module), module, info, outline, span })
    }

    /// A module whose only variable is `var<private> NAME tail`, beside the types and constants of this file.
    /// That brings back what the module itself lacks. The spans in it mean nothing.
    pub fn probe(&self, sources: &Sources, tail: &str) -> Option<Self> {
        let directives = Span::new(self.span.start, self.outline.first()?.extent.start);
        let kept = self
            .outline
            .iter()
            .filter(|found| matches!(found.keyword, Keyword::Alias | Keyword::Const | Keyword::Struct));
        let text: String =
            [directives].into_iter().chain(kept.map(|found| found.extent)).map(|span| sources.text(span)).collect();
        on_large_stack(|| {
            Self::of_guarded(&format!("{text} var<private> naga_ts_probe {tail};"), self.span, Vec::new()).ok()
        })
    }

    /// Where a span of the module lies in the program.
    pub fn locate(&self, span: naga::Span) -> Span {
        within(self.span, span)
    }
}

fn describe(error: &WithSpan<ValidationError>, file: Span, outline: &[Declaration]) -> Diagnostic {
    let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |cause| (*cause).source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    let labels: Vec<_> = error.spans().map(|(at, label)| (within(file, *at), label.as_str())).collect();
    // naga knows no place for an entry as a whole.
    let entry = match error.as_inner() {
        ValidationError::EntryPoint { name, .. } => outline.iter().find(|found| found.name == **name),
        _ => None,
    };
    let placed = labels.into_iter().rev().filter(|(at, _)| at.start < at.end);
    errors::invalid_wgsl(file, &cause, placed.chain(entry.map(|entry| (entry.span, ""))), [])
}

fn definitions(module: &naga::Module) -> FxHashMap<String, Definition> {
    let types = module.types.iter().map(|(handle, ty)| (&ty.name, Definition::Type(handle)));
    let constants = module.constants.iter().map(|(handle, constant)| (&constant.name, Definition::Constant(handle)));
    let overrides = module.overrides.iter().map(|(handle, setting)| (&setting.name, Definition::Override(handle)));
    let variables = module.global_variables.iter().map(|(handle, global)| (&global.name, Definition::Variable(handle)));
    let functions = module.functions.iter().map(|(handle, function)| (&function.name, Definition::Function(handle)));
    let entries =
        module.entry_points.iter().enumerate().map(|(index, entry)| (&entry.function.name, Definition::Entry(index)));
    let all = types.chain(constants).chain(overrides).chain(variables).chain(functions).chain(entries);
    all.filter_map(|(name, definition)| Some((name.clone()?, definition))).collect()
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
