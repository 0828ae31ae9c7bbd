//! Mistakes in literals and operators.

use super::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::types::{BOOL, Scalar, Ty};
use crate::limits;
use crate::source::Span;

const MAY_BE_ABSENT: &str = "it may be absent here; test it first, or give a fallback with `??`";

/// `is_absent_only` says that the value would do if it were known to be present.
pub fn type_mismatch<'a>(
    span: Span,
    (from, found): (Ty<'a>, &str),
    (to, wanted): (Ty<'a>, &str),
    quoted: Option<&str>,
    is_absent_only: bool,
) -> Diagnostic {
    let error = Diagnostic::error(Code::Mismatch, span, format!("expected `{wanted}`, found `{found}`"));
    let (text, present) = (quoted.unwrap_or("..."), to.present());
    let is_castable = from.lanes().is_some()
        && (from.with_scalar(present.scalar().unwrap_or(Scalar::F32)) == present
            || matches!((from, present), (Ty::Scalar(a), Ty::Vector(_, b)) if a == b));
    match (from, present) {
        _ if found == wanted => error.with_help("these are two types of one name, declared in different places"),
        (Ty::Struct(_), Ty::Struct(_)) => error.with_help(format!("build a `{wanted}` from the fields that it has")),
        _ if is_absent_only => error.with_help(MAY_BE_ABSENT),
        (Ty::Vector(_, Scalar::Bool), BOOL) => error.with_help("reduce the mask with `any(...)` or `all(...)`"),
        (Ty::Scalar(_), BOOL) => error.with_help(format!("only a condition takes a number; write `Boolean({text})`")),
        _ if is_castable => {
            let replacement = format!("{}({text})", wanted.split(" | ").next().unwrap_or(wanted));
            let error = error.with_help(write_cast(&replacement));
            // A cast to an integer may drop a fraction or a sign, so only the author can ask for one.
            let keeps_value = present.scalar() == Some(Scalar::F32) || present.scalar() == from.scalar();
            if quoted.is_some() && keeps_value { error.with_fix(span, replacement) } else { error }
        }
        _ => error,
    }
}

fn write_cast(replacement: &str) -> String {
    format!("values never convert by themselves; write `{replacement}`")
}

pub fn void_as_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this gives no value").with_help("write it as a statement of its own")
}

pub fn barrier_as_value(span: Span) -> Diagnostic {
    Diagnostic { code: Code::BadBarrier, ..void_as_value(span) }
}

pub fn void_method_as_value(span: Span) -> Diagnostic {
    Diagnostic { code: Code::BadMember, ..void_as_value(span) }
}

pub fn function_as_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a function is not a value here")
        .with_help("call it, or pass it to a parameter of a function type")
}

pub fn atomic_read_directly(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "an atomic cannot be read directly").with_help("write `atomicLoad(...)`")
}

pub fn template_string(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader cannot hold a template string")
        .with_help("a GPU has no text; use an enum or a union of strings")
}

pub fn bigint_literal(span: Span) -> Diagnostic {
    let message = "a `bigint` stands only where a `u64` or an `i64` is expected";
    Diagnostic::error(Code::JavaScriptOnly, span, message).with_help("say which: `u64(1n)`")
}

pub fn regular_expression(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader cannot hold a regular expression")
        .with_help("a GPU has no text")
}

pub fn await_or_yield(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader cannot hold `await` or `yield`")
        .with_help("a shader runs to its end; call the function directly")
}

pub fn class_expression(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMixin, span, "a shader cannot hold a class as a value")
        .with_help("declare it at the top level, or return it as the whole body of a mixin")
}

pub fn type_arguments_without_call(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a shader cannot hold type arguments without a call")
        .with_help("wrap it: `(x) => f<T>(x)`")
}

pub fn javascript_expression(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader cannot hold this expression")
        .with_help("only JavaScript can run it; remove it")
}

pub fn claim_cannot_convert(span: Span, found: &str, wanted: &str, ty: Ty) -> Diagnostic {
    let help = if ty.scalar().is_some() {
        format!("convert it with `{wanted}(...)`")
    } else {
        "build a value of that type".into()
    };
    Diagnostic::error(Code::Mismatch, span, format!("this is `{found}`, and a claim cannot make it `{wanted}`"))
        .with_help(help)
}

pub fn entry_as_value(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::EntryCalled, span, format!("`{name}` is an entry point, which only a pipeline runs"))
        .with_help("move the shared code into a plain function")
}

pub fn symbol_as_value(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, format!("`{name}` is a symbol, which a shader has no value for"))
        .with_help("use it only to brand a type")
}

pub fn module_as_value(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadImport, span, format!("`{name}` is a module, not a value"))
        .with_help(format!("name one of its exports: `{name}.member`"))
}

pub fn name_is_not_a_value(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("`{name}` is not a value"))
        .with_help("name one of its members, or make an instance with `new`")
}

pub fn number_out_of_range(span: Span, scalar: Scalar) -> Diagnostic {
    let range = match scalar {
        Scalar::U32 => "0 to 4294967295",
        Scalar::I32 => "-2147483648 to 2147483647",
        Scalar::U64 => "0 to 2n ** 64n - 1n; from 2 ** 53 on, end a literal with `n`",
        Scalar::I64 => "magnitudes below 2n ** 63n; from 2 ** 53 on, end a literal with `n`",
        Scalar::U16 => "0 to 65535",
        Scalar::I16 => "-32768 to 32767",
        Scalar::F16 => "magnitudes up to 65504",
        Scalar::F64 => "magnitudes up to 1.8e308",
        _ => "magnitudes up to 3.4e38",
    };
    let code = if scalar.is_float() { Code::BadConstant } else { Code::Mismatch };
    Diagnostic::error(code, span, format!("this number does not fit `{}`", scalar.name()))
        .with_help(format!("it holds {range}"))
}

pub fn key_is_too_long(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("a key is at most {} bytes long", limits::NAME_BYTES))
}

pub fn key_is_not_in_union(span: Span, key: &str, ty: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("{key:?} is not one of `{ty}`"))
        .with_suggestion(near.map(|near| format!("{near:?}")))
}

pub fn branches_differ_in_type(span: Span, first: &str, second: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("one side is `{first}` and the other is `{second}`"))
        .with_help("a value has one type; convert one side, or use an `if`")
}

fn operands_refused(span: Span, op: &str, left: &str, right: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{op}` cannot take `{left}` and `{right}`"))
}

pub fn cannot_compare<'a>(span: Span, op: &str, (a, left): (Ty<'a>, &str), (b, right): (Ty<'a>, &str)) -> Diagnostic {
    operands_refused(span, op, left, right).with_help(match () {
        _ if a.is_object() || b.is_object() => {
            "objects have no address to compare; compare their fields, or their indices"
        }
        _ if a == b => "test that both are present first",
        _ => "both sides must have one type",
    })
}

pub fn hole_in_list(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadLiteral, span, "a list cannot have a hole").with_help("write each element")
}

pub fn not_spreadable(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadLiteral, span, format!("`{ty}` cannot be spread here"))
        .with_help(format!("only an array of up to {} elements can", limits::LIST_ELEMENTS))
}

pub fn list_is_too_long(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("a list has at most {} elements", limits::LIST_ELEMENTS))
        .with_help("keep large tables in a storage buffer")
}

pub fn wrong_element_count(span: Span, wanted: usize, found: usize) -> Diagnostic {
    Diagnostic::error(Code::WrongCount, span, format!("expected {}, found {found}", counted(wanted, "element")))
        .with_help("write every element, or use `fill<T, N>(value)`")
}

pub fn empty_list(span: Span) -> Diagnostic {
    Diagnostic::error(Code::WrongCount, span, "an array has at least one element, and never grows")
        .with_help("make one of its full size: `array<f32, 8>()`")
}

pub fn unsupported_property(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadLiteral, span, "an object literal holds only `name: value`, `name` and `...object`")
        .with_help("put methods in a class")
}

pub fn literal_of_hidden_field(span: Span, ty: &str, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::BadStruct,
        span,
        format!("`{ty}` has the hidden field `{name}`, so a literal cannot build it"),
    )
    .with_help("use `new`")
}

pub fn no_such_field_in_literal(span: Span, ty: &str, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("`{ty}` has no field `{name}`")).with_suggestion(near)
}

pub fn ambiguous_spread(span: Span, name: &str, quoted: Option<&str>) -> Diagnostic {
    let text = quoted.unwrap_or("source");
    let message = format!(
        "whether this replaces `{name}` depends on whether it omits it or holds `undefined`, \
         which a shader cannot tell apart"
    );
    Diagnostic::error(Code::BadLiteral, span, message)
        .with_help(format!("say which you mean after the spread: `{name}: {text}.{name} ?? fallback`"))
}

/// `` `a`, `b` ``.
fn quoted_list(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

pub fn literal_lacks_fields(span: Span, ty: &str, missing: &[&str]) -> Diagnostic {
    Diagnostic::error(Code::WrongCount, span, format!("this `{ty}` lacks {}", quoted_list(missing)))
        .with_help("give every field a value")
}

pub fn no_fields_to_spread(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadLiteral, span, format!("`{ty}` has no fields to spread"))
        .with_help("name the fields one by one")
}

pub fn spread_copies_arrow(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::BadLiteral,
        span,
        format!("the copy's `{name}` would still act on the original, since it is an arrow"),
    )
    .with_help("make it a method, or build the copy with `new`")
}

/// `view` is where a `holder` became its base.
pub fn spread_of_hidden_field(span: Span, name: &str, holder: &str, view: Option<Span>) -> Diagnostic {
    let message = format!("JavaScript would also spread `{name}` of `{holder}`, which is hidden here");
    let error = Diagnostic::error(Code::BadLiteral, span, message)
        .with_help(format!("give `{name}` after the spread, or name the fields one by one"));
    match view {
        Some(view) => error.with_label(view, format!("a `{holder}` becomes its base here")),
        None => error,
    }
}

pub fn hidden_field_is_not_absent(span: Span, name: &str, holder: &str, view: Option<Span>) -> Diagnostic {
    let message = format!("this is taken to have no `{name}`, but it may be a `{holder}`, which has one");
    let error =
        Diagnostic::error(Code::Mismatch, span, message).with_help("build an object from the fields that you mean");
    view.into_iter().fold(error, |error, view| error.with_label(view, format!("a `{holder}` becomes its base here")))
}

pub fn constant_has_no_value(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadConstant, span, format!("this constant has no value in `{ty}`"))
        .with_help("it is too large, or its arguments are outside the function's domain")
}

pub fn void_operator(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader has no `void` operator")
        .with_help("write the call alone, or `undefined`")
}

pub fn reflection_operator(span: Span, op: &str) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, format!("a shader has no `{op}`"))
        .with_help("types and fields are fixed when compiling; test an optional with `!== undefined`")
}

pub fn bad_operand(span: Span, op: &str, (ty, shown): (Ty, &str)) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{op}` cannot take `{shown}`")).with_help(match op {
        "~" => "`~` takes a number, or a vector of integers",
        "-" if ty.scalar() == Some(Scalar::U32) => "convert with `i32(...)` first, or write `0 - x` to wrap",
        _ => "it takes a number",
    })
}

pub fn type_test_operator(span: Span, op: &str) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, format!("a shader has no `{op}`"))
        .with_help("a value carries no type at run time; keep an enum field that says what it is")
}

pub fn sign_test_of_unsigned(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this tests the sign of a `u32`, which wraps around and is never below 0")
        .with_help("count with `i32`, as in `let i = i32(xs.length) - 1`, or test before subtracting")
}

/// `cast` is an operand, and the conversion of it that would mend this.
pub fn bad_operands(
    span: Span,
    op: &str,
    (a, left): (Ty, &str),
    (b, right): (Ty, &str),
    cast: Option<(Span, String)>,
) -> Diagnostic {
    let error = operands_refused(span, op, left, right);
    match cast {
        Some((operand, replacement)) => error.with_help(write_cast(&replacement)).with_fix(operand, replacement),
        None => error.with_help(operand_advice(op, a, b)),
    }
}

fn operand_advice(op: &str, left: Ty, right: Ty) -> String {
    let is_shift = matches!(op, "<<" | ">>" | ">>>");
    let is_bitwise = is_shift || matches!(op, "&" | "|" | "^");
    let advice = match (left.scalar(), right.scalar()) {
        _ if left.absence().is_possible() || right.absence().is_possible() => MAY_BE_ABSENT,
        _ if left.is_object() || right.is_object() => {
            "operators take numbers, vectors and matrices; use the fields, or a method"
        }
        (Some(Scalar::Bool), Some(Scalar::Bool)) => {
            "use `&&`, `||` and `!==` on booleans, and `&`, `|` or `select` on masks"
        }
        (Some(a), Some(b)) if is_bitwise && (a.is_float() || b.is_float()) => {
            "here a bit operator takes integers; convert with `i32(...)` or `u32(...)`"
        }
        (Some(a), Some(b)) if a != b && !is_shift => {
            let wider = if a.is_float() || b == Scalar::Bool { a } else { b };
            return format!("values never convert by themselves; convert one side to `{}`", wider.name());
        }
        _ if matches!(left, Ty::Matrix(..)) || matches!(right, Ty::Matrix(..)) => {
            "matrices have `+`, `-` and `*`; in a product the columns on the left must equal the rows on the right"
        }
        (Some(_), Some(_)) => "give both sides the same lanes, with a constructor such as `vec3(x)` or a swizzle",
        _ => "this operator takes numbers",
    };
    advice.into()
}

pub fn shift_out_of_range(span: Span, most: u32) -> Diagnostic {
    let message = format!("a shift moves by 0 to {most} bits");
    Diagnostic::error(Code::Mismatch, span, message).with_help("use a smaller amount")
}

pub fn division_by_zero(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this divisor is zero")
        .with_help("a GPU need not have infinities; use a large number such as `1e30`")
}

pub fn literal_without_tag(span: Span, tag: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadLiteral, span, "this does not say which member of the union it is")
        .with_help(format!("give `{tag}` a constant that is one of `{ty}`"))
}

pub fn empty_object_literal(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadLiteral, span, "an object has at least one field, and never gains one")
        .with_help("give every field here, or annotate the variable")
}
