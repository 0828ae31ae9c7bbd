//! Mistakes in what the host binds or sets: buffers, textures, samplers, overrides and defines.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn resource_without_declare(span: Span, space: &str) -> Diagnostic {
    let message = format!("`{space}<T>` is something that the host supplies");
    Diagnostic::error(Code::AddressSpace, span, message).with_help("write `declare const`")
}

pub fn resource_call_is_annotated(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "the call says what this resource is").with_help("remove the annotation")
}

pub fn resource_has_initializer(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "the host supplies this value").with_help("remove the initializer")
}

pub fn resource_is_not_const(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "a resource is declared `const`")
        .with_help("write `declare const`; \"read_write\" makes a buffer writable")
}

pub fn workgroup_memory_from_host(span: Span) -> Diagnostic {
    Diagnostic::error(Code::AddressSpace, span, "the host does not supply workgroup memory")
        .with_help("write `let`, without `declare`")
}

pub fn resource_without_address_space(span: Span, ty: Option<&str>) -> Diagnostic {
    let inner = ty.unwrap_or("T");
    Diagnostic::error(Code::BadResource, span, "this does not say how the host supplies the value")
        .with_help(format!("write `uniform<{inner}>` or `storage<{inner}>`"))
}

pub fn malformed_resource_type(span: Span, wrapper: &str) -> Diagnostic {
    let help = match wrapper {
        "storage" => "write `storage<T>` or `storage<T, \"read_write\">`".into(),
        _ => format!("write `{wrapper}<T>`, in a `const`"),
    };
    Diagnostic::error(Code::BadType, span, format!("malformed `{wrapper}` type")).with_help(help)
}

fn buffer_cannot_hold(span: Span, wrapper: &str, ty: &str, part: &str) -> Diagnostic {
    Diagnostic::error(Code::Layout, span, format!("`{wrapper}` cannot hold `{ty}`: it has {part}"))
}

pub fn buffer_holds_bool(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    buffer_cannot_hold(span, wrapper, ty, "a `bool`, which has no layout")
        .with_help("store a `u32`, and compare it with 0")
}

pub fn buffer_holds_optional(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    buffer_cannot_hold(span, wrapper, ty, "an optional value").with_help("store a `u32` flag beside the value")
}

pub fn atomic_outside_storage(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    buffer_cannot_hold(span, wrapper, ty, "an atomic").with_help("use `storage<T, \"read_write\">`")
}

pub fn immediate_holds_array(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    buffer_cannot_hold(span, wrapper, ty, "an array").with_help("use a `uniform`, or separate fields")
}

pub fn unsized_array_outside_storage(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    buffer_cannot_hold(span, wrapper, ty, "an array with no length").with_help("give it one, or use `storage<T>`")
}

pub fn unsized_array_is_not_last(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    buffer_cannot_hold(span, wrapper, ty, "an array with no length that is not its last field")
        .with_help("move it to the end of the outermost struct")
}

pub fn read_only_buffer_of_atomics(span: Span) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, "a buffer of atomics must be writable")
        .with_help("write `storage<T, \"read_write\">`")
}

pub fn bad_override_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "an override is `f32`, `i32`, `u32` or `bool`")
        .with_help("use a `uniform` for anything larger")
}

pub fn override_default_not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "the default of an override is a constant")
        .with_help("compute the rest in a function")
}

pub fn group_without_binding(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "`@group` needs a `@binding` beside it")
        .with_help("write `@group(1) @binding(0)`")
}

pub fn malformed_slot_arguments(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "these arguments name no slot").with_help(
        "write `(binding)`, `(group, binding)` or `({ group, binding })`; the access mode is a type argument",
    )
}

pub fn host_name_used_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(Code::Duplicate, span, format!("the host would find two things called `{name}`"))
        .with_label(first, "the other one")
        .with_help("rename one of them")
}

pub fn group_too_high(span: Span, group: u32) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("no device has the group {group}"))
        .with_help("number groups from 0; every device has 4")
}

pub fn slot_taken(span: Span, group: u32, binding: u32, first: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, format!("group {group}, binding {binding} is taken"))
        .with_label(first, "by this")
        .with_help("choose another, or name none")
}

pub fn binding_array_beside_uniform(span: Span, group: u32, uniform: Span) -> Diagnostic {
    Diagnostic::error(
        Code::BadResource,
        span,
        format!("wgpu refuses a binding array beside a uniform in group {group}"),
    )
    .with_label(uniform, "the uniform")
    .with_help("give the binding array a group with no uniform, or name no slot for it")
    .into_warning()
}

pub fn too_many_globals(span: Span) -> Diagnostic {
    let message = format!("a program has at most {} resources, overrides and module variables", limits::GLOBALS);
    Diagnostic::error(Code::Limit, span, message).with_help("split it into several")
}

pub fn define_names_no_constant(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    let near = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
    Diagnostic::error(Code::BadSetting, span, format!("`{name}` cannot be defined"))
        .with_help(format!("only a scalar `const` of the compiled file can{near}"))
}

pub fn define_out_of_range(span: Span, name: &str, ty: &str, defined: f64) -> Diagnostic {
    let message = format!("`{name}` is `{ty}`, so it cannot be defined as {defined}");
    Diagnostic::error(Code::BadSetting, span, message)
}

#[derive(Clone, Copy)]
pub enum ReadOnlyGlobal {
    Constant,
    Override,
    Storage,
    Uniform,
    OtherResource,
}

pub fn write_to_read_only_global(span: Span, name: &str, kind: ReadOnlyGlobal, declared: Span) -> Diagnostic {
    let copy = "to change a copy, bind it with `let`";
    let (what, help) = match kind {
        ReadOnlyGlobal::Constant => ("a constant", "declare it with `let`, or change a copy: `clone(...)`"),
        ReadOnlyGlobal::Override => ("an override", "only the host sets it; bind a copy with `let`"),
        ReadOnlyGlobal::Storage => {
            ("a read-only buffer", "declare it `storage<T, \"read_write\">`, or bind a copy with `let`")
        }
        ReadOnlyGlobal::Uniform => ("a uniform", copy),
        ReadOnlyGlobal::OtherResource => ("a resource", copy),
    };
    Diagnostic::error(Code::ReadOnly, span, format!("this writes to `{name}`, which is {what}"))
        .with_label(declared, "declared here")
        .with_help(help)
}

pub fn misplaced_slot_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("`{name}` is malformed, or is not the type of a resource"))
        .with_help("write `declare const x: binding<0, T>` or `declare const x: group<1, binding<0, T>>`")
}

pub fn resource_takes_no_slot(span: Span, wrapper: &str) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, format!("an `{wrapper}` has no group or binding"))
        .with_help(format!("write only `{wrapper}<T>`"))
}

pub fn slot_named_twice(span: Span, decorator: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "this resource names its slot twice")
        .with_label(decorator, "first here")
        .with_help("keep the decorators or the type")
}
