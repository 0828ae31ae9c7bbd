//! Mistakes in members, indices and assignments.

use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::types::Ty;
use crate::source::Span;

pub fn not_assignable(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotAPlace, span, "this cannot be assigned")
        .with_help("assign a variable, a field, an element or a list of those")
}

pub fn write_to_readonly_field(span: Span, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, "this is `readonly`")
        .with_help("only the constructor of its class may assign it")
        .with_label(declared, "declared here")
}

pub fn write_to_repeated_lane(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotAPlace, span, "this swizzle names a lane twice").with_help("name each lane once")
}

pub fn reference_to_lane(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotAPlace, span, "a lane of a vector has no address")
        .with_help("pass the whole vector, or a variable that you copy back")
}

pub fn write_to_computed_value(span: Span, is_constant: bool) -> Diagnostic {
    let code = if is_constant { Code::ReadOnly } else { Code::NotAPlace };
    Diagnostic::error(code, span, "this is a computed value, which has no place to write to")
        .with_help("write to the variable, field or element itself, or to a copy in a `let`")
}

pub fn write_to_import(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, format!("`{name}` is imported, so only its own file can assign it"))
        .with_help("export a function that assigns it")
}

pub fn write_to_const(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, format!("this writes to `{name}`, which is a `const`"))
        .with_help("declare it with `let`")
        .with_label(declared, "declared here")
}

pub fn write_to_readonly_variable(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, format!("this writes to `{name}`, which is `readonly`"))
        .with_help("remove `readonly`, or write to a copy: `[...xs]`")
        .with_label(declared, "declared here")
}

pub fn write_to_handle(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, format!("this writes to `{name}`, which is a texture or sampler"))
        .with_help("name the other one with a new `const`")
        .with_label(declared, "declared here")
}

pub fn cannot_assign_whole(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{ty}` cannot be assigned whole"))
        .with_help("write an atomic with `atomicStore`, and an unsized array element by element")
}

pub fn update_of_non_number(span: Span, op: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::NotAPlace, span, format!("`{op}` takes a number, not `{ty}`"))
        .with_help("write `x += 1` or `x -= 1`")
}

pub fn object_may_be_absent(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("this is `{ty}`, so it may be absent here"))
        .with_help("test it first, or use `?.`; a call that may assign it ends an earlier test")
}

pub fn no_such_enum_member(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("this enum has no member `{name}`")).with_suggestion(near)
}

pub fn no_such_math_member(span: Span, name: &str, is_builtin: bool, near: Option<String>) -> Diagnostic {
    let error = Diagnostic::error(Code::UnknownName, span, format!("`Math` has no `{name}` in a shader"));
    match name {
        "random" => error.with_help(
            "a GPU has no source of randomness; hash a seed with `random(seed)`, or with `typeshade/random`",
        ),
        _ if is_builtin => error.with_help(format!("call the builtin `{name}(...)` without `Math.`")),
        _ => error.with_suggestion(near),
    }
}

pub fn no_such_property(span: Span, name: &str, (ty, shown): (Ty, &str), near: Option<String>) -> Diagnostic {
    let code = if let Ty::Array(..) = ty { Code::ArrayMethod } else { Code::UnknownName };
    let help = match ty {
        Ty::Vector(..) if name == "length" => "write `length(v)`",
        Ty::Vector(width, _) => {
            &format!("a swizzle is up to four of `{}`, or of `{}`", &"xyzw"[..width.into()], &"rgba"[..width.into()])
        }
        Ty::Record(Ty::Key(_), ..) => "a `Record` has only its keys",
        Ty::Array(..) => "an array has `length`, and methods that must be called",
        Ty::Matrix(..) => "index it: `m[column][row]`",
        _ => "it has no members; use a builtin function",
    };
    Diagnostic::error(code, span, format!("`{shown}` has no `{name}`")).with_help(help).with_suggestion(near)
}

pub fn not_indexable(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{ty}` cannot be indexed"))
        .with_help("only arrays, vectors, matrices and a `Record` can")
}

pub fn negative_index(span: Span) -> Diagnostic {
    Diagnostic::error(Code::IndexOutOfRange, span, "an index cannot be negative").with_help("count from 0")
}

pub fn index_past_end(span: Span, index: f64, ty: &str, count: u32) -> Diagnostic {
    Diagnostic::error(Code::IndexOutOfRange, span, format!("the index {index} is past the end of `{ty}`"))
        .with_help(format!("the last index is {}", count - 1))
}

pub fn index_too_far(span: Span, index: f64) -> Diagnostic {
    Diagnostic::error(Code::IndexOutOfRange, span, format!("the index {index} lies more than 2 GiB into its buffer"))
        .with_help("use a smaller one")
}

pub fn dynamic_tuple_index(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "a tuple of mixed types takes only a constant index")
        .with_help("use an array, whose elements have one type")
}
