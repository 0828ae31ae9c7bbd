//! Decorators that are unknown, misplaced or malformed.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub fn decorator_written_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, format!("`@{name}` is written twice")).with_label(first, "first here")
}

pub fn malformed_decorator(span: Span, name: &str, form: &str) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, format!("malformed `@{name}`")).with_help(format!("write `{form}`"))
}

pub fn decorator_is_no_plain_name(span: Span) -> Diagnostic {
    let message = "a decorator is a plain name with no type arguments, such as `@fragment`";
    Diagnostic::error(Code::BadDecorator, span, message)
}

/// What a decorator goes on.
#[derive(Clone, Copy)]
pub enum DecoratorTarget {
    Entry,
    Port,
    Field,
    Resource,
    Parameter,
    Function,
}

pub fn misplaced_decorator(span: Span, name: &str, target: DecoratorTarget) -> Diagnostic {
    let (code, place) = match target {
        DecoratorTarget::Entry => (Code::BadDecorator, "a top-level `export function`"),
        DecoratorTarget::Port => (Code::BadDecorator, "a class field or an entry's parameter"),
        DecoratorTarget::Field => (Code::BadDecorator, "a class field"),
        DecoratorTarget::Resource => (Code::BadDecorator, "a buffer, texture or sampler declared with `declare const`"),
        DecoratorTarget::Parameter => (Code::BadReference, "a parameter"),
        DecoratorTarget::Function => (Code::BadDecorator, "a top-level function"),
    };
    Diagnostic::error(code, span, format!("`@{name}` cannot stand here")).with_help(format!("it goes on {place}"))
}

pub fn unknown_decorator(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    let error = Diagnostic::error(Code::BadDecorator, span, format!("unknown decorator `@{name}`"));
    match (name, near) {
        ("workgroup_size", _) => error.with_help("give the size to the stage: `@compute([64, 1, 1])`"),
        ("id", _) => error.with_help("give the id in the type: `override<f32, { id: 3 }>`"),
        ("coherent" | "volatile", _) => error.with_help(format!("write it as a type: `{name}<storage<T>>`")),
        ("early_depth_test", _) => error.with_help("write `@fragment({ early_depth_test: \"force\" })`"),
        ("payload", _) => error.with_help("give it to the stage: `@task([1], { payload })`"),
        ("ray_generation" | "any_hit" | "closest_hit" | "miss", _) => super::ray_pipelines_not_built(span),
        (_, Some(near)) => {
            let word = Span::new(span.start + 1, span.start + 1 + name.len() as u32);
            error.with_help(format!("did you mean `@{near}`?")).with_fix(word, near)
        }
        _ => error.with_help("a shader has no decorators of its own; remove it"),
    }
}

pub fn malformed_diagnostic_setting(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "malformed diagnostic setting").with_help(
        "write \"off\", \"info\", \"warning\" or \"error\", then \
         \"derivative_uniformity\", \"subgroup_uniformity\" or \"barrier_uniformity\"",
    )
}

pub fn conflicting_diagnostic_settings(span: Span, first: Span) -> Diagnostic {
    let message = "this rule already has another setting here";
    Diagnostic::error(Code::BadDecorator, span, message)
        .with_label(first, "set here")
        .with_help("a setting outside a function's body holds for the whole module")
}

pub fn attribute_is_no_whole_number(span: Span) -> Diagnostic {
    let message = "this must be a whole number from 0 to 2147483647, or a constant that is one";
    Diagnostic::error(Code::BadDecorator, span, message)
}
