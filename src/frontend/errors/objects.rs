//! Programs whose objects would need a heap.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

const SECOND_PLACE: &str = "the object is put in a second place here";

/// An alias that had to become a copy.
pub struct Snapshot<'n> {
    /// `None` for an operand, which has no name.
    pub name: Option<&'n str>,
    /// The assignment that forced it.
    pub replaced: Span,
}

/// A write went to one of two places that `shared` an object. The other is then `read`, or else is
/// left where anyone may read it.
pub fn stale_object(read: Option<Span>, written: Span, shared: Span, snapshot: Option<Snapshot>) -> Diagnostic {
    let span = read.unwrap_or(written);
    let error = match snapshot {
        Some(Snapshot { name, replaced }) => {
            let subject = name.map_or("this operand".into(), |name| format!("`{name}`"));
            let message = format!("{subject} must both follow writes to its object and outlive the object's place");
            Diagnostic::error(Code::ReplacedObject, span, message)
                .with_label(shared, "named here")
                .with_label(replaced, "the place may be replaced here")
                .with_help("finish the writes before the replacement, or name a copy: `{ ...object }`")
        }
        None => {
            let message = match read {
                Some(_) => "this reads an object that was changed through another place",
                None => "this changes an object that also lives in another place, where the change would not show",
            };
            Diagnostic::error(Code::SharedObject, span, message).with_label(shared, SECOND_PLACE).with_help(
                "a GPU cannot keep one object in two places; share a copy, `clone(object)`, or keep an index",
            )
        }
    };
    if span == written { error } else { error.with_label(written, "written here") }
}

/// The callee's mistake `inner`, shown at the call that causes it.
pub fn lost_in_callee(call: Span, mut inner: Diagnostic, arguments_overlap: bool) -> Diagnostic {
    if arguments_overlap && !matches!(inner.code, Code::ReadOnly | Code::SharedObject) {
        inner.code = Code::Aliasing;
        inner.message =
            "this call reaches one object by two routes, and replaces it while it still needs it in place".into();
    }
    let lost = std::mem::replace(&mut inner.span, call);
    inner.with_label(lost, "the change would be lost here")
}

pub fn change_to_unkept_receiver(call: Span, receiver: Span) -> Diagnostic {
    change_to_fixed_receiver(call, receiver, "nothing keeps this object, so the change would be lost")
}

pub fn change_in_nested_chain(call: Span, receiver: Span) -> Diagnostic {
    let why = "a chain changes its object twice only as a whole statement, initializer or `return`";
    change_to_fixed_receiver(call, receiver, why)
}

fn change_to_fixed_receiver(call: Span, receiver: Span, why: &str) -> Diagnostic {
    Diagnostic::error(Code::BadMember, call, format!("this method changes its object, but {why}"))
        .with_label(receiver, "the object")
        .with_help("put the object in a `const` first")
}

pub fn aliased_reference(call: Span, reference: Span, name: Option<&str>, by_second_reference: bool) -> Diagnostic {
    let (name, how) =
        (name.unwrap_or("the object"), if by_second_reference { "by a second reference" } else { "by its name" });
    let message = format!("this call gets a reference into `{name}` and also reaches it {how}, and writes it");
    Diagnostic::error(Code::Aliasing, call, message)
        .with_label(reference, "the reference")
        .with_help("pass a local copy, and assign it back after the call")
}

pub fn clone_of_shared_parts(call: Span, shared: Span) -> Diagnostic {
    let message = "this call clones a value that holds one object twice, and so would its clone";
    Diagnostic::error(Code::SharedObject, call, message)
        .with_label(shared, SECOND_PLACE)
        .with_help("put a copy there: `{ ...object }`")
}

pub fn write_to_shared_start(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(
        Code::SharedObject,
        span,
        format!("`{name}` starts with an object that also lives in another place, where this change would not show"),
    )
    .with_label(declared, "declared here")
    .with_help("give each place an object of its own: `clone(object)`, or `Array.from` in place of `fill`")
}

pub fn write_to_unread_copy(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(
        Code::UnusedValue,
        span,
        format!("`{name}` is a copy, since vectors and matrices are values, and nothing reads it after this write"),
    )
    .with_label(declared, "copied here")
    .with_help("write the original, as in `points[i].x = ...`, or assign the copy back to it")
}
