//! Mistakes in classes, their members and their inheritance.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn too_many_bases(span: Span) -> Diagnostic {
    let message = format!("a class has at most {} bases", limits::DECLARATION_DEPTH);
    Diagnostic::error(Code::Limit, span, message)
}

pub fn unsupported_class_member(span: Span) -> Diagnostic {
    let message = "a class holds fields, methods, accessors and one constructor";
    Diagnostic::error(Code::BadMember, span, message).with_help("give a static field its value where it is declared")
}

pub fn member_name_not_plain(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, "a member has a plain name, neither quoted nor computed")
}

pub fn static_function_field(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "a static field cannot hold a function").with_help("write a static method")
}

pub fn decorated_method(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "a method takes no decorator")
        .with_help("an entry point is a top-level function")
}

pub fn method_suspends(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "a method can be neither `async` nor a generator")
}

pub fn second_constructor(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, "a class has one constructor")
        .with_help("use default arguments, or static methods")
}

pub fn member_declared_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` is declared twice in this class"))
        .with_label(first, "first here")
}

fn bad_base(code: Code, span: Span) -> Diagnostic {
    Diagnostic::error(code, span, "only a class, an interface or a mixin's result can be extended")
        .with_help("a mixin is a function whose whole body is `return class extends Base { ... }`")
}

pub fn base_is_no_class(span: Span) -> Diagnostic {
    bad_base(Code::BadStruct, span)
}

pub fn base_call_is_no_mixin(span: Span) -> Diagnostic {
    bad_base(Code::BadMixin, span)
}

pub fn bad_mixin_application(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMixin, span, format!("`{name}` cannot be applied like this"))
        .with_help("a mixin takes the one class that its result extends, or nothing")
}

fn bad_member_declaration(span: Span, name: &str, problem: &str, inherited: Option<Span>) -> Diagnostic {
    let error = Diagnostic::error(Code::BadMember, span, format!("`{name}` {problem}"));
    match inherited {
        Some(above) => error.with_label(above, "inherited from here"),
        None => error,
    }
}

pub fn abstract_member_in_concrete_class(span: Span, name: &str, inherited: Option<Span>) -> Diagnostic {
    bad_member_declaration(span, name, "is abstract, but its class is not", inherited)
}

pub fn abstract_member_is_defined(span: Span, name: &str, inherited: Option<Span>) -> Diagnostic {
    bad_member_declaration(span, name, "is abstract, so it has no body or value", inherited)
}

pub fn method_without_body(span: Span, name: &str, inherited: Option<Span>) -> Diagnostic {
    bad_member_declaration(span, name, "has no body", inherited)
}

pub fn private_member_redeclared(span: Span, name: &str, inherited: Option<Span>) -> Diagnostic {
    bad_member_declaration(span, name, "is private in a base class, so it cannot be declared again", inherited)
}

pub fn optional_field_redeclared(span: Span, name: &str, inherited: Option<Span>) -> Diagnostic {
    bad_member_declaration(
        span,
        name,
        "is inherited, and declaring it again may or may not clear it; remove this, or give it a value",
        inherited,
    )
}

pub fn member_overrides_nothing(span: Span, name: &str) -> Diagnostic {
    bad_member_declaration(span, name, "is marked `override`, but no base has it", None)
}

/// What a message calls a member.
#[derive(Clone, Copy, PartialEq)]
pub enum MemberNoun {
    Field,
    Method,
    FunctionField,
    Accessor,
}

impl std::fmt::Display for MemberNoun {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Field => "a field",
            Self::Method => "a method",
            Self::FunctionField => "a function field",
            Self::Accessor => "an accessor",
        })
    }
}

pub fn member_changes_kind(
    span: Span,
    name: &str,
    here: MemberNoun,
    above: MemberNoun,
    inherited: Option<Span>,
) -> Diagnostic {
    bad_member_declaration(span, name, &format!("is {here} here, but {above} in a base class"), inherited)
}

pub fn abstract_member_not_implemented(span: Span, class: &str, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{class}` does not implement `{name}`"))
        .with_label(declared, "declared abstract here")
        .with_help("implement it, or make the class `abstract`")
}

pub fn contract_member_missing(span: Span, class: &str, name: &str, contract: &str, declared: Span) -> Diagnostic {
    let message = format!("`{class}` has no `{name}`, which `{contract}` asks for");
    Diagnostic::error(Code::BadMember, span, message).with_label(declared, "declared here")
}

pub fn member_is_protected(span: Span, name: &str, class: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` is protected in `{class}`"))
        .with_help("a subclass may use it, on objects of its own class")
}

pub fn member_is_private(span: Span, name: &str, class: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, span, format!("`{name}` is private to `{class}`"))
        .with_help("use it inside that class, or offer a method or getter")
}
