//! Mistakes in imports and exports, and files that cannot be read.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use std::path::Path;

pub fn import_has_attributes(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, "a shader imports only TypeScript source, with no attributes")
}

pub fn nested_import(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, "an import stands at the top level of its file")
}

pub fn bad_default_export(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, "a default export is a function, a class or a name")
        .with_help("declare it with `const`, and export that name")
}

pub fn default_export_of_object_variable(span: Span, name: &str) -> Diagnostic {
    let message = format!("this exports the object that `{name}` starts with, which `{name}` may stop naming");
    Diagnostic::error(Code::TopLevel, span, message)
        .with_help(format!("to export the variable, write `export {{ {name} as default }}`"))
}

/// `starter` is the initializer or static block, and `declared` is where `name` is declared.
pub fn write_while_loading(span: Span, name: &str, starter: Span, declared: Span) -> Diagnostic {
    let message = format!("this may write `{name}` as its file loads, but nothing runs when a shader loads");
    let error = Diagnostic::error(Code::TopLevel, span, message)
        .with_label(declared, "the shader uses this")
        .with_help("give it its final value where it is declared, or let this code work on a copy");
    if starter.contains(span.start) { error } else { error.with_label(starter, "JavaScript runs it from here") }
}

pub fn unsupported_import_or_export(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, "this form of import or export is not accepted")
        .with_help("write `import { name } from \"./file\"`, or `export` before a declaration")
}

pub fn export_of_undeclared_name(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, format!("this file declares no `{name}` to export"))
}

pub fn no_default_export(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, "that file has no default export")
        .with_help("import by name: `import { name } from ...`")
}

pub fn name_not_exported(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, format!("that file does not export `{name}`")).with_suggestion(near)
}

pub fn ambiguous_star_export(span: Span, name: &str) -> Diagnostic {
    name_not_exported(span, name, None).with_help("two of its `export *` give that name; export one of them by name")
}

pub fn import_of_private_name(span: Span, name: &str, declared: Span) -> Diagnostic {
    name_not_exported(span, name, None).with_label(declared, "declared here").with_help("write `export` before it")
}

pub fn program_too_large(span: Span) -> Diagnostic {
    let message = format!("the program is larger than {} MiB", limits::SOURCE_BYTES >> 20);
    Diagnostic::error(Code::Limit, span, message).with_help("move large tables into a buffer")
}

fn cannot_import(code: Code, span: Span, specifier: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(code, span, format!("cannot import {specifier:?}: {reason}"))
}

pub fn import_of_builtins(span: Span, specifier: &str) -> Diagnostic {
    cannot_import(Code::BadImport, span, specifier, "the builtins need no import")
}

pub fn import_of_host_code(span: Span, specifier: &str) -> Diagnostic {
    cannot_import(Code::BadImport, span, specifier, "it is host code")
}

pub fn import_without_loader(span: Span, specifier: &str) -> Diagnostic {
    cannot_import(
        Code::BadImport,
        span,
        specifier,
        "text alone has no files around it; use `parse_file`, or `with_loader`",
    )
}

pub fn too_many_imports(span: Span, specifier: &str) -> Diagnostic {
    cannot_import(Code::Limit, span, specifier, "the program has too many files, or too large ones")
}

/// `reason` comes from [`crate::source::specifier::resolve`].
pub fn unresolved_import(span: Span, specifier: &str, reason: &str) -> Diagnostic {
    cannot_import(Code::BadImport, span, specifier, reason)
}

/// `has_longer_name` says that the file would be found with `.shade` in its name.
pub fn unreadable_import(
    span: Span,
    specifier: &str,
    path: &Path,
    error: &std::io::Error,
    has_longer_name: bool,
) -> Diagnostic {
    let hint = if has_longer_name { "; did you mean to end it in `.shade`?" } else { "" };
    cannot_import(Code::BadImport, span, specifier, &format!("{}: {error}{hint}", path.display()))
}

pub fn unreadable_file(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, Span::default(), format!("cannot read {}: {error}", path.display()))
}
