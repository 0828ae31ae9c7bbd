//! Mistakes in entries, their inputs and their outputs.

use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::types::Side;
use crate::limits;
use crate::source::Span;

pub fn entry_has_two_stages(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "an entry has one stage").with_help("write one function for each")
}

pub fn malformed_entry_call(span: Span, stage: &str) -> Diagnostic {
    let form = match stage {
        "compute" => "compute([64], () => { ... })".into(),
        "task" => "task([1], () => ..., { payload })".into(),
        "mesh" => "mesh([32], () => { ... }, { output })".into(),
        _ => format!("{stage}(() => ...)"),
    };
    Diagnostic::error(Code::BadEntry, span, format!("malformed `{stage}(...)`"))
        .with_help(format!("write `{form}`, with the function in the call"))
}

pub fn entry_is_no_plain_export(span: Span) -> Diagnostic {
    let message = "an entry is exported, stands at the top level, and has no type parameters";
    Diagnostic::error(Code::BadEntry, span, message).with_help("write `export function`")
}

pub fn entry_takes_function_or_unsized_array(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "an entry takes neither a function nor an unsized array")
        .with_help("read data from a `storage` buffer")
}

pub fn vertex_entry_without_position(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadEntry, span, "a vertex entry must give a position")
        .with_help("return a `vec4`, or a struct with a field of type `builtin<\"position\">`")
}

pub fn entry_returns_value(span: Span, stage: &str, target: &str) -> Diagnostic {
    let message = format!("a {stage} entry returns nothing");
    Diagnostic::error(Code::BadEntry, span, message).with_help(format!("write its results to {target}"))
}

pub fn bad_workgroup_size(span: Span) -> Diagnostic {
    let message = "a workgroup size is a list of one to three extents, each from 1 to 16384";
    Diagnostic::error(Code::BadWorkgroupSize, span, message)
        .with_help("write `[8, 8]`; each is a whole number, a constant, or an `override<u32>`")
}

pub fn workgroup_size_overflows(span: Span, invocations: f64) -> Diagnostic {
    let message = format!("a workgroup of {invocations} invocations is more than a `u32` can count");
    Diagnostic::error(Code::BadWorkgroupSize, span, message).with_help("dispatch many small workgroups instead")
}

pub fn subgroup_input_needs_a_row(span: Span, entry: Span) -> Diagnostic {
    let message = "wgpu gives this built-in value only to a workgroup with one extent";
    Diagnostic::error(Code::MisplacedBuiltinValue, span, message)
        .with_label(entry, "this one has more")
        .with_help("write `[64]` for `[8, 8]`, and take x and y from `local_invocation_index`")
}

pub fn unknown_builtin_value(span: Span, known: &[&str], near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::UnknownBuiltinValue, span, "this is no built-in value")
        .with_help(format!("they are: {}", known.join(", ")))
        .with_suggestion(near.map(|near| format!("{near:?}")))
}

pub fn malformed_interpolation(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "malformed interpolation").with_help(
        "write \"per_vertex\"; or \"flat\" and then perhaps \"first\" or \"either\"; \
         or \"perspective\" or \"linear\" and then perhaps \"center\", \"centroid\" or \"sample\"",
    )
}

pub fn location_is_no_whole_number(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "a location is a whole number").with_help("write `location<0, T>`")
}

pub fn malformed_attribute_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("malformed `{name}` type"))
        .with_help("write `builtin<\"position\">` or `location<0, vec4>`")
}

pub fn unknown_attribute_option(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "unknown option")
        .with_help("they are `interpolate: \"flat\"`, `invariant: true`, `blend_src: 1` and `per_primitive: true`")
}

pub fn value_has_two_bindings(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "a value has one location, or is one built-in value")
        .with_help("remove one of them")
}

pub fn wrong_builtin_value_type(span: Span, name: &str, found: &str, wanted: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{name}` is not `{found}`"))
        .with_help(format!("its type is `{wanted}`"))
}

pub fn wrong_clip_distances_type(span: Span, found: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`clip_distances` is not `{found}`"))
        .with_help("its type is `array<f32, N>`, with `N` up to `8`")
}

pub fn invariant_without_position(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "only `position` can be invariant").with_help("remove it")
}

pub fn attribute_needs_location(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "interpolation and `blend_src` go with a written location")
        .with_help("add `@location(N)`, or remove them")
}

pub fn interpolated_integer(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, "an integer cannot be interpolated")
        .with_help("remove it: an integer is always flat")
}

/// A port with no `location` is a built-in value.
pub fn port_used_twice(span: Span, location: Option<u32>, first: Span) -> Diagnostic {
    let what = location.map_or("this built-in value".into(), |location| format!("location {location}"));
    Diagnostic::error(Code::BadStruct, span, format!("{what} is used twice")).with_label(first, "first here")
}

pub fn bad_dual_source_blending(span: Span) -> Diagnostic {
    let message = "dual-source blending takes exactly two fragment outputs of one type";
    Diagnostic::error(Code::BadEntry, span, message)
        .with_help("give both `@location(0)`, and one each `@blend_src(0)` and `@blend_src(1)`")
}

pub fn compute_input_is_no_builtin(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{name}` is no built-in value, and a compute entry has no other inputs");
    Diagnostic::error(Code::ComputeInput, span, message)
        .with_help("take `builtin<\"global_invocation_id\">`, and read data from a buffer")
}

pub fn misplaced_builtin_value(span: Span, name: &str, side: Side, allowed: &[Side]) -> Diagnostic {
    let allowed: Vec<_> = allowed.iter().map(Side::to_string).collect();
    Diagnostic::error(Code::MisplacedBuiltinValue, span, format!("`{name}` cannot be {side}"))
        .with_help(format!("it is {}", allowed.join(" or ")))
}

pub fn bad_port_type(span: Span, side: Side, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("{side} cannot be `{ty}`"))
        .with_help("it is a number or a vector of numbers; send a `bool` as a `u32`, and a matrix as columns")
}

pub fn location_too_high(span: Span, side: Side, limit: u32) -> Diagnostic {
    Diagnostic::error(Code::BadEntry, span, format!("{side} has a location below {limit}"))
        .with_help("number them from 0")
}

pub fn port_is_not_interpolated(span: Span, side: Side) -> Diagnostic {
    Diagnostic::error(Code::BadDecorator, span, format!("{side} is not interpolated"))
        .with_help("remove the interpolation")
}

fn varying_without_location(span: Span, name: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, format!("`{name}` has no location: {reason}"))
        .with_help(format!("write its number: `{name}: location<0, T>`"))
}

pub fn varying_name_not_sent(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    varying_without_location(span, name, "no vertex entry here sends a value of that name").with_suggestion(near)
}

/// `outputs` are two of that name, each with its location.
pub fn varying_name_is_ambiguous(span: Span, name: &str, outputs: [(Span, u32); 2]) -> Diagnostic {
    let error = varying_without_location(span, name, "vertex entries send it at different locations");
    outputs
        .into_iter()
        .fold(error, |error, (output, location)| error.with_label(output, format!("location {location}")))
}

fn varying_mismatch(span: Span, name: &str, location: u32, problem: &str) -> Diagnostic {
    Diagnostic::error(Code::VaryingMismatch, span, format!("`{name}` reads location {location}, but {problem}"))
        .with_help("let both stages share one struct")
}

pub fn varying_location_not_sent(span: Span, name: &str, location: u32) -> Diagnostic {
    varying_mismatch(span, name, location, "the vertex entry sends nothing there")
}

pub fn varying_type_differs(span: Span, name: &str, location: u32, sent: &str, read: &str, output: Span) -> Diagnostic {
    varying_mismatch(span, name, location, &format!("the vertex entry sends `{sent}`, not `{read}`"))
        .with_label(output, "sent here")
}

pub fn varying_interpolation_differs(span: Span, name: &str, location: u32, output: Span) -> Diagnostic {
    varying_mismatch(span, name, location, "the vertex entry interpolates it differently")
        .with_label(output, "sent here")
}

pub fn too_many_entries(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("a program has at most {} entries", limits::ENTRIES))
        .with_help("split it into several")
}

pub fn entry_shares_statement(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, "an entry has a `const` statement to itself")
        .with_help("split the statement")
}

pub fn unknown_entry_option(span: Span, stage: &str, known: &str) -> Diagnostic {
    let message = format!("a {stage} entry has no such option");
    Diagnostic::error(Code::BadEntry, span, message).with_help(format!("it takes: {known}"))
}

pub fn entry_needs_option(span: Span, stage: &str, option: &str, declaration: &str) -> Diagnostic {
    let message = format!("a {stage} entry names its `{option}`");
    Diagnostic::error(Code::BadEntry, span, message)
        .with_help(format!("declare `let {option}: {declaration}`, and end the call with `{{ {option} }}`"))
}

pub fn option_names_wrong_variable(span: Span, declaration: &str) -> Diagnostic {
    let message = format!("this must name a variable of type `{declaration}`");
    Diagnostic::error(Code::BadEntry, span, message)
}

pub fn malformed_early_depth_test(span: Span) -> Diagnostic {
    let message = "malformed early depth test";
    Diagnostic::error(Code::BadDecorator, span, message)
        .with_help("write \"force\", \"greater_equal\", \"less_equal\" or \"unchanged\"")
}

pub fn task_entry_without_size(span: Span) -> Diagnostic {
    let message = "a task entry returns how many mesh workgroups to start";
    Diagnostic::error(Code::BadEntry, span, message).with_help("return a `vec3u`")
}

pub fn malformed_mesh_output(span: Span) -> Diagnostic {
    let message = "a mesh's output has `vertices`, `primitives`, `vertex_count` and `primitive_count`, and no more";
    Diagnostic::error(Code::BadEntry, span, message)
        .with_help("declare each as `builtin<\"vertices\", array<Vertex, 64>>` or `builtin<\"vertex_count\">`")
}

pub fn mesh_list_has_wrong_type(span: Span, name: &str, found: &str) -> Diagnostic {
    let message = format!("`{name}` is not `{found}`");
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("its type is an array of structs, with a constant length")
}

pub fn mesh_vertex_without_position(span: Span) -> Diagnostic {
    let message = "a mesh's vertex must have a position";
    Diagnostic::error(Code::BadEntry, span, message).with_help("add a field of type `builtin<\"position\">`")
}

pub fn mesh_primitive_without_indices(span: Span) -> Diagnostic {
    let message = "a mesh's primitive has one of `triangle_indices`, `line_indices` and `point_index`";
    Diagnostic::error(Code::BadEntry, span, message)
        .with_help("give it one field such as `builtin<\"triangle_indices\">`")
}

pub fn mesh_field_is_padded(span: Span) -> Diagnostic {
    let message = "a mesh's output has no layout";
    Diagnostic::error(Code::BadDecorator, span, message).with_help("remove `@align` and `@size`")
}

pub fn draw_index_after_task(span: Span) -> Diagnostic {
    let message = "a mesh entry with a payload has no `draw_index`";
    Diagnostic::error(Code::MisplacedBuiltinValue, span, message)
        .with_help("take it in the task entry, and pass it in the payload")
}

pub fn port_takes_only_builtins(span: Span, side: Side, name: &str) -> Diagnostic {
    let message = format!("`{name}` is no built-in value, so it cannot be {side}");
    Diagnostic::error(Code::BadEntry, span, message).with_help("pass other data in the payload or in a buffer")
}

pub fn port_is_too_wide(span: Span, side: Side) -> Diagnostic {
    let message = format!("{side} has no format of 64 bits");
    Diagnostic::error(Code::Mismatch, span, message).with_help("use a `vec2u`, and `bitcast` it")
}

pub fn misplaced_port_option(span: Span, option: &str, side: Side) -> Diagnostic {
    let message = format!("{side} cannot be `{option}`");
    Diagnostic::error(Code::BadDecorator, span, message).with_help("it is for a fragment input")
}

pub fn per_vertex_needs_three(span: Span) -> Diagnostic {
    let message = "a `per_vertex` input has a value for each corner";
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("its type is `array<T, 3>`, where the vertex entry sends a `T`")
}

pub fn wrong_payload(span: Span, name: &str, entry: &str) -> Diagnostic {
    let message = format!("`{entry}` reaches `{name}`, which is not its payload");
    Diagnostic::error(Code::AddressSpace, span, message).with_help(format!("end its call with `{{ payload: {name} }}`"))
}
