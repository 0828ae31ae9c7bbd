//! Mistakes in calls, their arguments and their type arguments.

use super::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::builtins::Role;
use crate::frontend::types::Ty;
use crate::limits;
use crate::source::Span;

pub fn wrong_argument_count(span: Span, name: &str, least: usize, most: usize, found: usize) -> Diagnostic {
    let expected = match () {
        _ if least == most => counted(least, "argument"),
        _ if found < least => format!("at least {}", counted(least, "argument")),
        _ => format!("at most {}", counted(most, "argument")),
    };
    Diagnostic::error(Code::WrongCount, span, format!("`{name}` takes {expected}, but this call gives {found}"))
}

/// Points a [`wrong_argument_count`] at the function, unless the call is the prelude's.
pub fn wrong_count_for_function(declared: Span, count: Diagnostic) -> Diagnostic {
    if count.span.is_built_in() { count } else { count.with_label(declared, "declared here") }
}

pub fn callback_returns_nothing(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this function returns nothing, but its result is needed")
        .with_help("return a value, or use `forEach`")
}

pub fn callback_returns_wrong_type(span: Span, found: &str, wanted: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("this function returns `{found}`, not `{wanted}`"))
        .with_help("wrap it in an arrow that converts the result")
}

pub fn reference_is_not_writable(refusal: Diagnostic) -> Diagnostic {
    let message = format!("the parameter is the caller's variable, but {}", refusal.message);
    Diagnostic { code: Code::BadReference, message, ..refusal }
}

pub fn reference_has_wrong_type(span: Span, wanted: &str, found: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Mismatch,
        span,
        format!("the parameter is the caller's variable, so it must be `{wanted}`, not `{found}`"),
    )
    .with_help("copy it into a variable of that type, and back")
}

pub fn bitcast_needs_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TypeArguments, span, "`bitcast` needs the type to give")
        .with_help("write `bitcast<u32>(x)`")
}

pub fn builtin_takes_no_type_arguments(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::TypeArguments, span, format!("`{name}` takes no type arguments")).with_help("remove them")
}

fn overload_code(is_plain_mismatch: bool) -> Code {
    if is_plain_mismatch { Code::Mismatch } else { Code::NoOverload }
}

/// `cast` is a type of the `family` that the argument converts to.
pub fn no_overload(
    span: Span,
    name: &str,
    family: &str,
    found: &str,
    cast: Option<String>,
    is_plain_mismatch: bool,
) -> Diagnostic {
    let message = format!("`{name}` takes {family}, not `{found}`");
    let help = cast.map(|cast| format!("convert it with `{cast}(...)`"));
    Diagnostic { help, ..Diagnostic::error(overload_code(is_plain_mismatch), span, message) }
}

/// `splat` is the vector type that the scalar arguments should have too.
pub fn builtin_argument_mismatch(
    mismatch: Diagnostic,
    name: &str,
    splat: Option<String>,
    is_plain_mismatch: bool,
) -> Diagnostic {
    let needs = mismatch.message.replacen("expected", "needs", 1).replacen(", found", " here, not", 1);
    let error = Diagnostic { code: overload_code(is_plain_mismatch), message: format!("`{name}` {needs}"), ..mismatch };
    match splat {
        Some(splat) => error.with_help(format!("its arguments have one type; write each scalar as `{splat}(x)`")),
        None => error,
    }
}

pub fn impossible_bitcast(span: Span, from: &str, to: &str) -> Diagnostic {
    Diagnostic::error(Code::NoOverload, span, format!("`bitcast` cannot turn `{from}` into `{to}`"))
        .with_help("it gives another scalar or vector of numbers that has as many bits")
}

pub fn clamp_bounds_reversed(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "the low bound is above the high one").with_help("swap them")
}

pub fn smoothstep_edges_equal(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadConstant, span, "the two edges are equal").with_help("use `step` for a hard edge")
}

pub fn bad_broadcast_lane(span: Span, count: f64) -> Diagnostic {
    let message = format!("the lane must be a constant below {count}");
    Diagnostic::error(Code::NoOverload, span, message).with_help("use `subgroupShuffle` for any other")
}

pub fn needs_runtime_array(span: Span, name: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{name}` takes a runtime-sized array, and this `{ty}` is none"))
        .with_help("use `.length`")
}

pub fn needs_workgroup_variable(span: Span, name: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Mismatch,
        span,
        format!("`{name}` takes a workgroup variable, or a part of one, that holds no atomic, and this `{ty}` is none"),
    )
    .with_help("declare it with `let x: workgroup<T>`")
}

pub fn needs_atomic(span: Span, name: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{name}` takes an atomic, and this `{ty}` is none"))
        .with_help("declare the field or element `atomic<u32>`")
}

pub fn optional_call(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a function is never absent").with_help("call it with plain parentheses")
}

pub fn dynamic_import(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, "a shader imports only with `import` declarations")
        .with_help("write `import { name } from \"./file\"` at the top")
}

pub fn callee_is_not_static(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "the function to call must be known when compiling")
        .with_help("call it by its name, in an `if` if there is a choice")
}

pub fn initializer_call_misplaced(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::TopLevel, span, format!("`{name}(...)` is the whole initializer of a top-level `const`"))
        .with_help("move it there")
}

pub fn class_called(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` is a class"))
        .with_help(format!("write `new {name}(...)`"))
}

pub fn mixin_called(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMixin, span, format!("`{name}` is a mixin, which makes a class"))
        .with_help("apply it after `extends`")
}

pub fn not_a_function(span: Span, name: &str, hides_builtin: bool) -> Diagnostic {
    let help =
        if hides_builtin { "it hides the builtin of that name; rename it" } else { "only a function can be called" };
    Diagnostic::error(Code::UnknownFunction, span, format!("`{name}` is not a function")).with_help(help)
}

pub fn call_takes_no_type_arguments(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TypeArguments, span, "this function takes no type arguments").with_help("remove them")
}

pub fn takes_one_argument(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::WrongCount, span, format!("`{name}` takes 1 argument"))
}

pub fn constant_does_not_convert(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadConstant, span, format!("`{name}` cannot hold this constant"))
        .with_help("a float converts only if its whole part is in range")
}

pub fn conversion_needs_scalar(span: Span, name: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{name}` converts a scalar, not `{ty}`"))
        .with_help("convert a vector with its own constructor, such as `vec3i(v)`")
}

pub fn matrix_is_not_a_block(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{name}` takes a block of a larger matrix only"))
        .with_help("build it from columns")
}

pub fn wrong_number_count(span: Span, name: &str, ty: Ty, wanted: usize, found: usize) -> Diagnostic {
    let message = format!("`{name}` takes {}, but these make {found}", counted(wanted, "number"));
    Diagnostic::error(Code::WrongCount, span, message).with_help(match ty {
        Ty::Matrix(..) => "give every column or every number, also for a diagonal matrix",
        _ => "add the missing lanes, or pick some with a swizzle such as `.xyz`",
    })
}

pub fn fill_needs_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TypeArguments, span, "`fill` needs its element type and length")
        .with_help("write `fill<f32, 8>(0.)`")
}

pub fn clone_loses_methods(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("JavaScript's clone of `{ty}` would have no methods"))
        .with_help("call `clone`, which keeps classes")
}

pub fn default_needs_itself(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Recursion, span, "this call needs the very default that it is part of")
        .with_help("pass that argument")
}

pub fn result_depends_on_itself(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TooEarly, span, "this function's result is needed to infer that same result")
        .with_help("write its result type")
}

pub fn calls_nest_too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("calls nest more than {} deep here", limits::CALL_DEPTH))
}

/// `parameters` are names with spaces between.
pub fn needs_texture(span: Span, name: &str, parameters: &str) -> Diagnostic {
    Diagnostic::error(Code::WrongTexture, span, format!("`{name}` needs a texture here"))
        .with_help(format!("the arguments are: {}", parameters.replace(' ', ", ")))
}

fn role_name(role: Role) -> String {
    format!("{role:?}").to_lowercase()
}

/// Adds to a [`wrong_argument_count`] what the arguments are for this texture.
pub fn wrong_count_for_texture(count: Diagnostic, texture: &str, roles: impl Iterator<Item = Role>) -> Diagnostic {
    let roles: Vec<_> = roles.map(role_name).collect();
    count.with_help(format!("for `{texture}` they are: {}", roles.join(", ")))
}

pub fn texture_argument_mismatch(mismatch: Diagnostic, role: Role, wanted: Ty) -> Diagnostic {
    let code = if wanted.is_handle() { Code::WrongTexture } else { Code::TextureArgument };
    Diagnostic { code, message: format!("for the {}, {}", role_name(role), mismatch.message), ..mismatch }
}

pub fn wrong_kind_of_texture(span: Span, name: &str, need: &str, texture: &str) -> Diagnostic {
    Diagnostic::error(Code::WrongTexture, span, format!("`{name}` needs {need}, not `{texture}`"))
}

pub fn bad_texture_channel(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TextureArgument, span, "the channel is a constant from 0 to 3")
}

pub fn bad_texture_offset(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TextureArgument, span, "an offset is a constant from -8 to 7")
}

pub fn negative_texture_argument(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TextureArgument, span, "this cannot be negative")
}

pub fn default_shares_assigned_parameter(span: Span, name: &str, declared: Span) -> Diagnostic {
    let message = format!("the default function of this call uses the parameter `{name}`, which is also assigned");
    Diagnostic::error(Code::BadFunction, span, message)
        .with_label(declared, "declared here")
        .with_help("pass the function, or copy the parameter into a `let` and assign that")
}

pub fn default_runs_too_early(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::BadFunction,
        span,
        "a default of this call would run before the callee's patterns, and a write could show that",
    )
    .with_help("pass the argument")
}

pub fn bad_array_from(span: Span) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, "`Array.from` takes `{ length: N }` and a function, or a sized array")
        .with_help("write `Array.from({ length: 8 }, (_, i) => ...)`")
}

pub fn length_is_not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownLength, span, "the length of an array is a whole constant above zero")
        .with_help("make one of the greatest length, and keep a count beside it")
}

pub fn no_such_array_static(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`Array.{name}` cannot be used like this in a shader"))
        .with_help("write a list, `Array.from({ length: N }, f)` or `new Array(N).fill(value)`")
}

pub fn no_such_float_atomic(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{name}` takes an atomic of an integer");
    Diagnostic::error(Code::NoOverload, span, message)
        .with_help("an `atomic<f32>` is loaded, stored, exchanged, added to and subtracted from")
}
