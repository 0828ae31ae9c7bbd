//! Text to swc's AST, and small views that hide the AST's variety.
//!
//! A guard reads the tokens on their way to the parser. It keeps the decorators that swc would drop,
//! and refuses deep nesting, so an AST that leaves this module is shallow enough to walk and to drop.
//!
//! ```text
//! (x: f32) => x * 2    FunctionSyntax { parameters: [x: f32], body: Expression(x * 2), .. }
//! ```

mod chains;
mod function;
mod guard;
mod view;

pub use function::{Body, FunctionSyntax, Parameter, Pattern};
pub use view::*;

use crate::diagnostic::{Diagnostic, Report};
use crate::frontend::errors;
use crate::source::Span;
use crate::stack::on_large_stack;
use guard::Halt;
use swc_common::{BytePos, Spanned};
use swc_ecma_ast as ast;
use swc_ecma_parser::error::SyntaxError;
use swc_ecma_parser::{Lexer, Parser, StringInput, Syntax, TsSyntax};

/// The span of an AST node.
pub trait At {
    fn at(&self) -> Span;
}

impl<T: Spanned + ?Sized> At for T {
    fn at(&self) -> Span {
        let span = self.span();
        Span::new(span.lo.0, span.hi.0)
    }
}

#[derive(Default)]
pub struct ParsedFile {
    pub items: Vec<ast::ModuleItem>,
    /// Every decorator in source order. swc silently drops many from the AST, so the compiler
    /// reads them here and refuses those that nothing applied.
    pub decorators: Vec<ast::Decorator>,
    /// Whether parsing it took a large stack, as dropping it then may.
    is_deep: bool,
}

impl Drop for ParsedFile {
    fn drop(&mut self) {
        if self.is_deep {
            on_large_stack(|| (self.items.clear(), self.decorators.clear()));
        }
    }
}

impl ParsedFile {
    pub fn decorators_in(&self, span: Span) -> &[ast::Decorator] {
        let before = |position| self.decorators.partition_point(|found| found.at().start < position);
        let start = before(span.start);
        &self.decorators[start..before(span.end).max(start)]
    }
}

fn lexer(text: &str, start: u32) -> Lexer<'_> {
    let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
    let input = StringInput::new(text, BytePos(start), BytePos(start + text.len() as u32));
    Lexer::new(syntax, ast::EsVersion::EsNext, input, None)
}

/// Parses `text`, whose first byte has the position `start`.
pub fn parse(text: &str, start: u32, tokens_left: &mut usize, report: &mut Report) -> Option<ParsedFile> {
    // What is too deep must not depend on the caller's stack.
    attempt(text, start, tokens_left, report).unwrap_or_else(|_| {
        let second = on_large_stack(|| attempt(text, start, tokens_left, report));
        let mut file = second.map_err(|TooDeep(span)| report.push(errors::syntax_too_deep(span))).ok()??;
        file.is_deep = true;
        Some(file)
    })
}

struct TooDeep(Span);

fn attempt(
    text: &str,
    start: u32,
    tokens_left: &mut usize,
    report: &mut Report,
) -> Result<Option<ParsedFile>, TooDeep> {
    let watch = guard::Watch::new(text, start, *tokens_left);
    let mut parser = Parser::new_from(watch.over(lexer(text, start)));
    // In a debug build, swc asserts on some malformed input.
    let Ok(parsed) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| parser.parse_module())) else {
        report.push(errors::parser_gave_up(watch.furthest()));
        return Ok(None);
    };
    let mut errors = parser.take_errors();
    let halt = watch.halt();
    if !matches!(halt, Some((_, Halt::OutOfStack))) {
        *tokens_left = watch.tokens_left();
    }
    if let Some((span, halt)) = halt {
        match halt {
            Halt::OutOfStack => return Err(TooDeep(span)),
            Halt::Limit(error) => report.push(error(span)),
            Halt::Undecoded => report.push(errors::bad_encoding(span)),
        }
        return Ok(None);
    }
    errors.retain(|error| !is_left_to_the_checker(error.kind()));
    errors.extend(parsed.as_ref().err().cloned());
    // Later errors come from swc's attempts to recover.
    if let Some(error) = errors.iter().min_by_key(|error| error.at().start) {
        report.push(describe(error, &text[(error.at().start.saturating_sub(start) as usize).min(text.len())..]));
        return Ok(None);
    }
    let decorator = |span: Span| {
        let inner = text.get((span.start + 1 - start) as usize..(span.end - start) as usize)?;
        let expr = Parser::new_from(lexer(inner, span.start + 1)).parse_expr().ok()?;
        let span = swc_common::Span::new(BytePos(span.start), BytePos(span.end));
        Some(ast::Decorator { span, expr })
    };
    let decorators = watch.decorators().into_iter().filter_map(decorator).collect();
    Ok(parsed.ok().map(|module| ParsedFile { items: module.body, decorators, is_deep: false }))
}

/// Mistakes that have a code of their own, and that leave the AST whole.
fn is_left_to_the_checker(error: &SyntaxError) -> bool {
    use SyntaxError::*;
    matches!(
        error,
        TS1100
            | TS1105
            | TS1107
            | TS1115
            | TS1116
            | TS2406
            | NotSimpleAssign
            | EvalAndArgumentsInStrict
            | InvalidIdentInStrict(_)
            | TS1244
            | TS1245
            | TS1267
            | TS1015
            | WithInStrict
            | TS2410
            | TS1102
            | TS2703
    )
}

fn describe(error: &swc_ecma_parser::error::Error, rest: &str) -> Diagnostic {
    match error.kind() {
        _ if rest.starts_with([char::REPLACEMENT_CHARACTER, '\0']) => errors::bad_encoding(error.at()),
        kind @ SyntaxError::IdentAfterNum => errors::number_has_suffix(error.at(), &kind.msg()),
        kind => errors::syntax_error(error.at(), &kind.msg()),
    }
}
