//! Names that mean nothing, or not what their use needs.

use crate::diagnostic::{Code, Diagnostic, suggest};
use crate::source::Span;

pub fn reserved_name(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ReservedName, span, format!("`{name}` cannot be declared")).with_help("rename it")
}

pub fn local_declared_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, span, format!("`{name}` is declared twice in this scope"))
        .with_label(first, "first declared here")
        .with_help("rename one of them, or assign the first instead of declaring it again")
}

pub fn class_defined_by_itself(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, format!("`{name}` is defined in terms of itself"))
        .with_label(declared, "declared here")
}

pub fn value_defined_by_itself(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::TooEarly, span, format!("`{name}` is defined in terms of itself"))
        .with_label(declared, "declared here")
}

pub fn namespace_lacks_type(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("this namespace exports no type `{name}`"))
        .with_help("only what has `export` before it is seen from outside")
        .with_suggestion(near)
}

pub fn namespace_lacks_value(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("this namespace exports no value `{name}`"))
        .with_help("only what has `export` before it is seen from outside")
        .with_suggestion(near)
}

/// What the use of a name needs it to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Type,
    Function,
    Value,
}

/// `holder` is `this` or the class, if either has a member of that name. `is_other_kind` says
/// that the name is a value where a type is sought, or the reverse.
pub fn unknown_name(
    span: Span,
    name: &str,
    sought: Sought,
    holder: Option<&str>,
    is_other_kind: bool,
    near: Option<String>,
) -> Diagnostic {
    let (code, what) = match sought {
        Sought::Type => (Code::BadType, "type"),
        Sought::Function => (Code::UnknownFunction, "function"),
        Sought::Value => (Code::UnknownName, "name"),
    };
    if let Some(error) = super::no_such_number(span, name).filter(|_| sought == Sought::Value && holder.is_none()) {
        return error;
    }
    let error = Diagnostic::error(code, span, format!("unknown {what} `{name}`"));
    let ours = suggest::our_spelling(name).filter(|_| sought == Sought::Type || name != "Array");
    match (ours, suggest::rewrite_advice(name)) {
        _ if let Some(holder) = holder => error
            .with_help(format!("it is a member; write `{holder}.{name}`"))
            .with_fix(span, format!("{holder}.{name}")),
        _ if is_other_kind && sought == Sought::Type => error.with_help(format!("`{name}` is a value, not a type")),
        _ if is_other_kind => error.with_help(format!("`{name}` is a type, not a value")),
        (Some(ours), _) => error.with_help(format!("here `{name}` is `{ours}`")).with_fix(span, ours),
        (_, Some(advice)) => error.with_help(advice),
        _ => error.with_suggestion(near),
    }
}

/// The error for a name of TypeShade's that naga-ts lacks, if `name` is one.
pub fn not_built(span: Span, name: &str) -> Option<Diagnostic> {
    Some(match name {
        "debugPrintf" => debug_printf_not_built(span),
        "ray_generation"
        | "any_hit"
        | "closest_hit"
        | "ray_payload"
        | "incoming_ray_payload"
        | "hit_object"
        | "reorderThread" => ray_pipelines_not_built(span),
        _ if name.starts_with("hitObject") => ray_pipelines_not_built(span),
        "coop_mat8x8" | "coop_mat16x16" | "coopLoad" | "coopLoadT" | "coopStore" | "coopStoreT" | "coopMultiplyAdd" => {
            cooperative_matrices_not_built(span)
        }
        _ => return None,
    })
}

fn debug_printf_not_built(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotBuilt, span, "naga-ts does not have `debugPrintf`")
        .with_help("call `console.log`, which works on every device")
}

pub fn top_level_name_declared_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, span, format!("`{name}` is declared twice"))
        .with_label(first, "first declared here")
        .with_help("rename one of them")
}

pub fn ray_pipelines_not_built(span: Span) -> Diagnostic {
    let message = "naga-ts does not have ray tracing pipelines";
    Diagnostic::error(Code::NotBuilt, span, message).with_help("call `traceRay` from any entry")
}

fn cooperative_matrices_not_built(span: Span) -> Diagnostic {
    let message = "naga-ts does not have cooperative matrices";
    Diagnostic::error(Code::NotBuilt, span, message).with_help("multiply tiles in workgroup memory")
}
