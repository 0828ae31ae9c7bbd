//! Mistakes in what a file declares: directives, constants, variables, enums and namespaces.

use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::types::Ty;
use crate::source::Span;

pub fn per_invocation_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::AddressSpace, span, "there is no `perInvocation<T>`")
        .with_help("a plain `let` already belongs to one invocation")
}

pub fn workgroup_variable_is_no_bare_let(span: Span) -> Diagnostic {
    let message = "workgroup memory starts as zero, and is written while the shader runs";
    Diagnostic::error(Code::AddressSpace, span, message).with_help("declare it with `let` and no initializer")
}

pub fn bad_workgroup_variable_type(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::AddressSpace, span, format!("workgroup memory cannot hold `{ty}`"))
        .with_help("it holds scalars, vectors, matrices, atomics, sized arrays and structs")
}

pub fn optional_module_value(span: Span, code: Code) -> Diagnostic {
    Diagnostic::error(code, span, "a module variable cannot be optional").with_help("keep a `bool` beside it")
}

/// `cause` is the code that needs the shader to be running.
pub fn module_value_not_constant(span: Span, cause: Span, code: Code) -> Diagnostic {
    let error = Diagnostic::error(code, span, "this is not known when compiling").with_help(
        "it may run code that reads no resource, writes no module variable, and calls only builtins that fold; \
         compute anything else in a function",
    );
    with_cause(error, cause, "only a running shader can do this")
}

pub fn initializer_has_no_value(span: Span, cause: Span) -> Diagnostic {
    let error = Diagnostic::error(Code::BadConstant, span, "this has no value")
        .with_help("a number in it is too large, outside its function's domain, or an index out of range");
    with_cause(error, cause, "it fails here")
}

fn with_cause(error: Diagnostic, cause: Span, label: &str) -> Diagnostic {
    if cause == error.span || cause.is_built_in() { error } else { error.with_label(cause, label) }
}

pub fn bad_module_variable_type(span: Span, ty: Ty, shown: &str) -> Diagnostic {
    let help = match ty.is_handle() {
        true => "write `declare const`",
        false => "atomics and unsized arrays live in buffers; keep a `bool` beside a value that may be absent",
    };
    Diagnostic::error(Code::AddressSpace, span, format!("a module variable cannot be `{shown}`")).with_help(help)
}

pub fn module_variable_without_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::AddressSpace, span, format!("`{name}` has neither a type nor a value"))
        .with_help("give it one, as in `let x: f32`")
}

pub fn optional_static_field(span: Span) -> Diagnostic {
    Diagnostic::error(Code::AddressSpace, span, "a static field cannot be optional")
        .with_help("keep a `bool` beside it")
}

pub fn ambient_enum(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadEnum, span, "this enum has no values").with_help("remove `declare`")
}

pub fn bad_enum_member(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadEnum, span, "an enum member is a constant that an `i32` holds")
        .with_help("round it, or make every member a string")
}

pub fn unknown_extension(span: Span, name: &str, known: &[&str], near: Option<String>) -> Diagnostic {
    let advice = near.unwrap_or_else(|| known.join("`, `"));
    Diagnostic::error(Code::UnknownExtension, span, format!("`{name}` is no extension"))
        .with_help(format!("enable `{advice}`, or remove the line: using a feature enables it"))
}

pub fn late_directive(span: Span) -> Diagnostic {
    Diagnostic::error(Code::LateDirective, span, "`\"use typeshade\"` must be the first statement")
        .with_help("move it to the top, or remove it")
}

pub fn string_is_no_directive(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, "this string is no directive here")
        .with_help("`\"use typeshade\"`, `\"enable NAME\"` and `\"diagnostic(...)\"` stand at the top of the file")
}

pub fn statement_at_top_level(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, "only declarations can stand at the top level")
        .with_help("move this statement into a function")
}

pub fn ambient_module(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, "a shader declares no ambient module")
}

pub fn using_at_top_level(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a GPU has nothing to dispose of").with_help("write `const`")
}

pub fn ambient_declaration(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, format!("`{name}` is declared with no definition"))
        .with_help("remove `declare` and define it; a shader links to no other code")
}

pub fn var_at_top_level(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, "`var` is not accepted").with_help("write `let` or `const`")
}

pub fn pattern_at_top_level(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::BadPattern,
        span,
        "at the top level, a pattern is only `const { a, b: c }` or `const [a, b]`",
    )
    .with_help("declare each name with its own `const`")
}

pub fn namespace_too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, "namespaces are nested too deeply, or their names are too long")
}
