//! Mistakes in local declarations and control flow.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn class_in_function(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "a class cannot be declared inside a function")
        .with_help("move it to the top level")
}

pub fn local_function_has_no_body(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "this function has no body").with_help("write its implementation")
}

pub fn declaration_in_function(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "this cannot be declared inside a shader function")
        .with_help("use `const`, or move it to the top level")
}

pub fn local_is_not_let_or_const(span: Span, is_declare: bool) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a local is declared with plain `let` or `const`")
        .with_help("write `let`")
        .with_fix(span, if is_declare { "" } else { "let" })
}

pub fn function_in_let(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a function cannot be held in a `let`").with_help("write `const`")
}

pub fn local_has_no_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("`{name}` has no type"))
        .with_help(format!("write one, as in `let {name}: f32`, or give it a value"))
}

pub fn pattern_is_too_long(span: Span, named: usize, length: usize) -> Diagnostic {
    Diagnostic::error(Code::WrongCount, span, format!("this pattern names {named} elements of {length}"))
        .with_help("name fewer")
}

pub fn list_pattern_on_non_list(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(
        Code::BadPattern,
        span,
        format!("`[...]` takes apart a sized array, a tuple or a vector, not `{ty}`"),
    )
    .with_help("take a struct apart with `{ x, y }`")
}

pub fn unsupported_pattern(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadPattern, span, "an object pattern has no computed names, and no rest of an instance")
        .with_help("name the parts one by one")
}

pub fn discard_as_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::MisplacedDiscard, span, "`discard` is a statement")
        .with_help("write `if (...) { discard; }`")
}

pub fn used_before_declaration(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::TooEarly, span, format!("`{name}` is used before its declaration has run"))
        .with_label(declared, "declared here")
        .with_help("move the declaration up, above the first use or call")
}

pub fn read_before_assignment(span: Span, name: &str, declared: Span, is_out: bool) -> Diagnostic {
    let help =
        if is_out { "assign it whole first, or make it `@inout`" } else { "give it a value where it is declared" };
    Diagnostic::error(Code::Unassigned, span, format!("`{name}` is read before every path has assigned it"))
        .with_label(declared, "declared here")
        .with_help(help)
}

pub fn too_many_waiting_declarations(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::Limit,
        span,
        format!("more than {} declarations wait on each other here", limits::DECLARATION_DEPTH),
    )
    .with_help("declare each before its first use, or nest fewer")
}

pub fn for_of_non_array(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`for...of` walks an array, not `{ty}`"))
        .with_help("count with an index instead")
}

pub fn annotated_for_of_variable(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadPattern, span, "the variable of a `for...of` takes no annotation").with_help("remove it")
}

pub fn bad_for_of_head(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a `for...of` declares its own variable, and never awaits")
        .with_help("write `for (const x of xs)`")
}

pub fn returns_unsized_array(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, format!("a function cannot return `{ty}`, whose length is not known"))
        .with_help("return an element or an index, or give a sized array's length, as in `array<f32, 4>`")
}

pub fn constructor_returns_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReturn, span, "a constructor returns nothing").with_help("write plain `return`")
}

pub fn return_needs_value(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadReturn, span, format!("this function returns `{ty}`, so `return` needs a value"))
        .with_help("return one, or make the result `T | undefined`")
}

pub fn void_function_returns_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReturn, span, "this function returns nothing")
        .with_help("give it a result type, or write plain `return`")
}

pub fn out_parameter_unassigned(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::Unassigned, span, format!("the function can return without assigning `{name}`"))
        .with_label(declared, "declared `@out` here")
        .with_help("assign it on every path, or make it `@inout`")
}

pub fn returns_only_null(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReturn, span, "this function returns only `null`")
        .with_help("write its result type, as `T | null`")
}

pub fn ends_without_return(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReturn, span, "this function can end without returning a value")
        .with_help("add a `return` at its end, or a `default` to a `switch` that ends it")
}

pub fn for_in_loop(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader has no `for...in`")
        .with_help("use `for (const x of xs)`, or count with an index")
}

pub fn exception_statement(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader has no exceptions")
        .with_help("return a flag or an optional, and test it")
}

pub fn javascript_statement(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader has no such statement").with_help("remove it")
}

pub fn unused_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnusedValue, span, "this value is not used").with_help("use its value, or remove it")
}

pub fn unused_conditional(span: Span) -> Diagnostic {
    unused_value(span).with_help("use its value, or write an `if`")
}

pub fn unused_comparison(span: Span) -> Diagnostic {
    unused_value(span).with_help("to assign, write `=`")
}

pub fn unused_function_value(span: Span) -> Diagnostic {
    unused_value(span).with_help("call it with `()`")
}

pub fn stray_jump(span: Span, continues: bool, label: Option<&str>) -> Diagnostic {
    let (word, around) = if continues { ("continue", "a loop") } else { ("break", "a loop or a `switch`") };
    let message = match label {
        Some(label) => format!("nothing around this `{word}` has the label `{label}`"),
        None => format!("`{word}` stands outside {around}"),
    };
    Diagnostic::error(Code::StrayJump, span, message).with_help("in a callback, use `return`")
}

pub fn bad_switch_selector(span: Span, shown: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("a `switch` takes a scalar or a key, not `{shown}`"))
        .with_help("write `if` and `else`")
}

pub fn too_many_switch_clauses(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("a `switch` has at most {} clauses", limits::LIST_ELEMENTS))
        .with_help("look the value up in a buffer")
}

pub fn label_is_repeated(span: Span, first: Span) -> Diagnostic {
    Diagnostic::error(Code::BadSwitch, span, "this label is repeated").with_label(first, "first here")
}

pub fn label_is_not_constant(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadSwitch, span, "a label must be a constant").with_help("compare with `if` instead")
}
