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
    Diagnostic::error(Code::BadType, span, "an override is a scalar of at most 32 bits")
        .with_help("use a `uniform` for anything larger")
}

pub fn override_default_not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadResource, span, "the default of an override is made of constants and overrides")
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

pub fn slot_taken(span: Span, (group, binding): (u32, u32), first: Span, entry: &str) -> Diagnostic {
    let message = format!("group {group}, binding {binding} is taken, and `{entry}` uses both");
    Diagnostic::error(Code::BadResource, span, message)
        .with_label(first, "by this")
        .with_help("choose another slot, or name none")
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

pub fn buffer_holds_handle(span: Span, wrapper: &str, ty: &str) -> Diagnostic {
    let message = format!("`{wrapper}` cannot hold `{ty}`: it has a texture or a sampler");
    Diagnostic::error(Code::Layout, span, message)
        .with_help("declare those as resources of their own, and gather them in a constant")
}

pub fn array_of_buffers_holds_no_struct(span: Span) -> Diagnostic {
    let message = "an array of buffers holds a struct in each";
    Diagnostic::error(Code::BadType, span, message).with_help("write `storage<binding_array<{ items: f32[] }, 4>>`")
}

pub fn array_of_buffers_misplaced(span: Span) -> Diagnostic {
    let message = "a `binding_array` of structs is the whole of a `storage` or a `uniform`";
    Diagnostic::error(Code::BadType, span, message).with_help("write `declare const x: storage<binding_array<T, N>>`")
}

pub fn length_of_unsized_binding_array(span: Span) -> Diagnostic {
    let message = "a shader cannot ask how many resources the host has bound";
    Diagnostic::error(Code::UnknownLength, span, message)
        .with_help("give the array a length, or pass the count in a uniform")
}

pub fn decoration_needs_storage(span: Span) -> Diagnostic {
    let message = "only a storage buffer is `coherent` or `volatile`";
    Diagnostic::error(Code::BadResource, span, message).with_help("write `coherent<storage<T, \"read_write\">>`")
}

pub fn unknown_override_option(span: Span) -> Diagnostic {
    let message = "unknown option of an override";
    Diagnostic::error(Code::BadType, span, message).with_help("they are `id: 3`, from 0 to 65535, and `required: true`")
}

pub fn required_override_has_default(span: Span) -> Diagnostic {
    let message = "a required override has no default";
    Diagnostic::error(Code::BadResource, span, message).with_help("write `declare const`, and remove the initializer")
}

pub fn override_id_taken(span: Span, id: u16, first: Span) -> Diagnostic {
    let message = format!("the override id {id} is taken");
    Diagnostic::error(Code::BadResource, span, message).with_label(first, "by this").with_help("choose another")
}

pub fn formula_fails_at_defaults(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::BadResource,
        span,
        "making a pipeline cannot compute this, with the overrides at their defaults",
    )
    .with_help("compute it in a function, or let the host set the result")
}

pub fn formula_is_too_hard(span: Span) -> Diagnostic {
    let message = "wgpu cannot compute this from overrides when it makes a pipeline";
    Diagnostic::error(Code::BadResource, span, message).with_help(
        "keep to operators, casts, `?:` and functions such as `min` and `sqrt`, and compute the rest in a function",
    )
}
