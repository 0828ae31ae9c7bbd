//! Mistakes in using constructors, and the members of classes and arrays.

use super::MemberNoun;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub fn setter_has_no_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("the setter of `{name}` needs a value's type"))
        .with_help("annotate its parameter, or the getter's result")
}

const DECLARE_THE_HALF: &str = "the nearest class that declares either half must declare the one used";

pub fn no_getter(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` has no getter")).with_help(DECLARE_THE_HALF)
}

pub fn no_setter(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, format!("`{name}` has no setter")).with_help(DECLARE_THE_HALF)
}

pub fn super_member_misused(span: Span, name: &str, kind: MemberNoun) -> Diagnostic {
    let message = format!("`super.{name}` is {}, which cannot be used like this", kind);
    Diagnostic::error(Code::BadMember, span, message)
        .with_help("call a method; assign a static on the class that declares it")
}

pub fn written_static_read_through_super(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{name}` is a static of a mixin and is written, so `super` cannot read it");
    Diagnostic::error(Code::BadMember, span, message).with_help(format!("write `this.{name}`"))
}

pub fn write_to_inherited_static(span: Span, name: &str, owner: &str) -> Diagnostic {
    Diagnostic::error(Code::ReadOnly, span, format!("`{name}` is inherited, so it cannot be assigned on this class"))
        .with_help(format!("in JavaScript that makes a new static; assign `{owner}.{name}`"))
}

/// `class` is given for a static method.
pub fn method_is_not_called(span: Span, name: &str, class: Option<&str>) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` is a method, so it must be called"))
        .with_help(format!("to pass it on, wrap it: `(x) => {}.{name}(x)`", class.unwrap_or("object")))
}

pub fn static_depends_on_itself(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::TooEarly, span, format!("`{name}` is defined in terms of itself"))
}

pub fn array_lacks_method(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    match name {
        "pop" | "shift" | "unshift" | "splice" => array_method_resizes(span, name),
        "filter" => {
            array_method_resizes(span, name).with_help("test each element with an `if`, in a loop or in `reduce`")
        }
        "entries" | "keys" | "values" => array_iterator_outside_loop(span, name),
        _ => no_such_array_method(span, name, near),
    }
}

fn array_method_resizes(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`{name}` would change or choose the length, which is fixed"))
        .with_help("keep a count beside an array of the largest size")
}

fn array_iterator_outside_loop(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`{name}()` can only be the subject of a `for...of`"))
        .with_help("write `for (const [i, x] of xs.entries())`")
}

fn no_such_array_method(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("an array has no method `{name}` in a shader"))
        .with_help("write a loop")
        .with_suggestion(near)
}

pub fn slice_is_not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, "`slice` takes up to two constants, since a length is fixed")
        .with_help("loop over the indices that you want")
}

pub fn sort_of_optionals(span: Span) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, "JavaScript sorts `undefined` without asking the comparison")
        .with_help("use `null` for what is absent")
}

pub fn comparison_reads_its_array(span: Span) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, "the comparison would see this array half sorted")
        .with_help("call `toSorted`")
}

pub fn array_method_needs_size(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`{name}` needs an array whose length is known when compiling"))
        .with_help("use `forEach`, or `reduce` with a start value")
}

pub fn unsized_array_to_callback(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`{name}` cannot hand an unsized array to its callback"))
        .with_help("use the array by its name")
}

pub fn search_for_non_scalar(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`{name}` compares only scalars"))
        .with_help("use `findIndex` or `some` with a test")
}

pub fn fold_needs_sized_array(span: Span, name: &str, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, format!("`{name}` takes a sized array, not `{ty}`"))
        .with_help("on a buffer, use `reduce`, `some` or `every`")
}

pub fn new_of_abstract_class(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "an abstract class or a mixin's result cannot be instantiated")
        .with_help("declare a class that extends it")
}

pub fn new_of_javascript_array(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("a shader cannot make this `{name}`"))
        .with_help("write a list, `new Array(8).fill(0)`, `Array.from({ length: 8 }, f)` or `array<f32, 8>()`")
}

pub fn new_of_non_class(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "only a class follows `new`")
        .with_help("call a builtin type without `new`, and build an interface with an object literal")
}

pub fn new_this_returned_as_base(span: Span, made: &str, base: &str) -> Diagnostic {
    Diagnostic::error(
        Code::BadMember,
        span,
        format!("called on `{made}`, this makes a `{made}`, but the result says `{base}`"),
    )
    .with_help(format!("write `<C extends {base}>(this: {{ new (): C }}): C`"))
}

pub fn super_call_misplaced(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "`super(...)` cannot stand here")
        .with_help("call it once, as a statement of the body of a derived class's constructor")
}

pub fn base_view_loses_override(span: Span, derived: &str, base: &str, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::BaseView, span, format!("as a `{base}`, this `{derived}` would lose its own `{name}`"))
        .with_label(declared, "overridden here")
        .with_help(format!(
            "a GPU has no dynamic dispatch; keep the type with a generic: `<T extends {base}>(value: T)`"
        ))
}

pub fn this_before_super(span: Span) -> Diagnostic {
    Diagnostic::error(Code::TooEarly, span, "`this` is not ready yet").with_help("call `super(...)` first")
}

pub fn static_this_as_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "in a static member `this` is the class, which is no value")
        .with_help("use a member of it, or `new this()`")
}

pub fn this_outside_method(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "there is no `this` here")
        .with_help("only a method, or an arrow inside one, has it")
}

pub fn field_read_too_early(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::TooEarly, span, format!("`{name}` is read before it is initialised"))
        .with_help("declare it above this field")
}

pub fn no_such_instance_member(span: Span, ty: &str, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{ty}` has no member `{name}`")).with_suggestion(near)
}

pub fn no_such_struct_member(span: Span, ty: &str, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic { code: Code::UnknownName, ..no_such_instance_member(span, ty, name, near) }
}

pub fn static_used_on_object(span: Span, ty: &str, name: &str) -> Diagnostic {
    no_such_instance_member(span, ty, name, None).with_help(format!("it is static; use it on the class: `{ty}.{name}`"))
}

pub fn no_such_static(span: Span, class: &str, name: &str, near: Option<String>) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("the class `{class}` has no static member `{name}`"))
        .with_suggestion(near)
}

pub fn instance_member_used_on_class(span: Span, class: &str, name: &str) -> Diagnostic {
    no_such_static(span, class, name, None)
        .with_help(format!("it belongs to each object; make one with `new {class}(...)`"))
}

pub fn computed_method_call(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "the function to call must be known when compiling")
        .with_help("name it after a dot")
}

pub fn math_constant_called(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownFunction, span, format!("`Math.{name}` is a number"))
        .with_help("remove the parentheses")
}

pub fn type_has_no_methods(span: Span, ty: &str, name: &str, is_builtin: bool) -> Diagnostic {
    let help = if is_builtin {
        format!("call the function: `{name}(value, ...)`")
    } else {
        "only classes and arrays have methods".into()
    };
    Diagnostic::error(Code::BadMember, span, format!("`{ty}` has no method `{name}`")).with_help(help)
}

pub fn member_is_not_a_method(span: Span, name: &str, kind: MemberNoun) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` is {}, not a method", kind))
        .with_help("remove the parentheses")
}

pub fn subclass_field_called_too_early(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::TooEarly,
        span,
        format!("a subclass's field `{name}` is not assigned yet while its base is constructed"),
    )
    .with_help("make it a method")
}

pub fn abstract_member_used(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::BadMember,
        span,
        format!("`{name}` is abstract, and nothing here says which class implements it"),
    )
    .with_help("a GPU has no dynamic dispatch; take a type parameter: `<T extends Base>(value: T)`")
}

pub fn super_outside_subclass(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "`super.name` is for the members of a class that extends another")
}

pub fn no_such_super_member(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("no base class has a method or accessor `{name}`"))
        .with_help("a field is the object's own; read it on `this`")
}

pub fn super_is_never_called(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "this constructor never calls `super(...)`")
        .with_help("call it first, as a statement of the body")
}

pub fn function_field_used_too_early(span: Span, name: &str, declared: Span) -> Diagnostic {
    let message =
        format!("this may call `{name}` before the line of that field has run, and would then get the base's");
    Diagnostic::error(Code::TooEarly, span, message).with_label(declared, "assigned here").with_help("make it a method")
}

pub fn field_of_some_members(span: Span, name: &str, tag: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("not every member that this union may be has this `{name}`"))
        .with_help(format!("test its `{tag}` first, on a variable or a parameter"))
}
