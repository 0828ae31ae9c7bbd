//! Mistakes in kernel functions, and why a loop of one runs serially.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub fn kernel_cannot_take(span: Span, kernel: &str, what: &str) -> Diagnostic {
    let message = format!(
        "`{kernel}` is a kernel, since it is exported and takes an unsized array, and a host cannot give it {what}"
    );
    Diagnostic::error(Code::BadFunction, span, message)
        .with_help("take only arrays and values; or remove `export`, and call it from a kernel")
}

pub fn kernel_cannot_return(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, format!("a kernel cannot give the host a `{ty}`"))
        .with_help("return a value with no texture in it")
}

pub fn collections_not_built(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NotBuilt, span, "naga-ts does not have a kernel's `Set` and `Map` parameters")
        .with_help("take an array with an element for each key, or a list to `push` onto")
}

pub fn kernel_returns_array(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownLength, span, "a kernel cannot return an unsized array")
        .with_help("return nothing: the host has the buffer of each array that the kernel writes")
}

pub fn kernel_array_assigned(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownLength, span, "an array of a kernel is a buffer, and cannot be assigned whole")
        .with_help("copy its elements in a loop")
}

pub fn workgroup_size_outside_kernel(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::BadKernel,
        span,
        "`@workgroup_size` is for a kernel: an exported function that takes an unsized array",
    )
    .with_help("remove it; an entry gives its size as `@compute([x, y, z])`")
}

pub fn bad_kernel_workgroup_size(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadKernel, span, "the workgroup size of a kernel is one constant")
        .with_help("write `@workgroup_size([128])`")
}

pub fn workgroup_size_with_reduction(span: Span, header: Span) -> Diagnostic {
    Diagnostic::error(Code::BadKernel, span, "a kernel that reduces cannot choose its workgroup size")
        .with_label(header, "this loop reduces")
        .with_help("remove `@workgroup_size`, or move the other loops to a kernel of their own")
}

pub fn push_outside_kernel(span: Span) -> Diagnostic {
    Diagnostic::error(Code::ArrayMethod, span, "only a kernel can `push`, and only onto its own parameter").with_help(
        "push in the kernel or in a closure of it; elsewhere, keep a count beside an array of the largest size",
    )
}

pub fn push_during_array_method(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::ArrayMethod,
        span,
        format!("this pushes onto `{name}` while one of its methods is visiting it"),
    )
    .with_help(format!("keep `{name}.length` in a constant, and count up to that"))
}

pub fn write_to_unread_element(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(
        Code::ReadOnly,
        span,
        format!("this changes `{name}`, which is a copy that nothing reads afterwards"),
    )
    .with_label(declared, "nothing else writes its array, so `let` makes a copy")
    .with_help("declare it with `const` to change the element itself, or store the copy somewhere")
}

pub fn no_group_for_kernel(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, "a kernel needs a bind group of its own, and this file uses them all")
        .with_help("move the kernel to another file")
}

/// Why a loop cannot be parallel. A name is that of an array or a variable.
#[derive(Clone)]
pub enum Obstacle {
    NotCounted,
    ChangesCounter,
    ChangesBound(String),
    Leaves,
    Nested,
    /// Statements around it cannot be told apart, or hand on a texture or a ray query.
    Tangled,
    SearchWrites,
    ModuleVariable(String),
    Texture,
    Overwrites(String),
    SubtractsFloats(String),
    LocalArray(String),
    TwoOperators(String),
    ReadsTotal(String),
    MayCollide(String),
    ReadsOtherTrip(String),
    FloatScatter(String),
    UnknownStride(String),
    UsesList(String),
    UnboundedSpan(String),
}

impl Obstacle {
    /// What is wrong, and the cure. `it` names the access.
    pub fn explain(&self, it: &str) -> (String, String) {
        let own = |problem: &str, cure: &str| (problem.to_owned(), cure.to_owned());
        match self {
            Self::NotCounted => own(
                "it does not count an integer by a constant step to a bound",
                "write it as `for (let i = a; i < b; i++)` or `for...of`",
            ),
            Self::ChangesCounter => {
                (format!("{it} changes its counter"), "compute the value in another variable".into())
            }
            Self::ChangesBound(name) => (
                format!("{it} changes `{name}`, which its test reads"),
                "keep the bound in a constant \
                 before the loop"
                    .into(),
            ),
            Self::Leaves => (
                format!("{it} may end it early"),
                "skip trips with `continue`, or search with `findIndex`, `some` or `every`".into(),
            ),
            Self::Nested => own(
                "it stands under a condition or after a `return`, or in a call that shares an object or gives one back",
                "move it to the top level of the kernel, and put any condition in its bound or its body",
            ),
            Self::Tangled => own(
                "the statements around it cannot be cut into steps",
                "give each part of a long expression a name, and choose textures inside the loop",
            ),
            Self::SearchWrites => own(
                "its callback writes something, and must not run after the first match",
                "search with a callback that only reads, and write in another loop",
            ),
            Self::ModuleVariable(name) => (
                format!("{it} writes the module's `{name}`"),
                "make it a local of the loop's body, or an array that the kernel takes".into(),
            ),
            Self::Texture => (
                format!("{it} writes a texture"),
                "write an array that the kernel takes, or use a `@compute` entry".into(),
            ),
            Self::Overwrites(name) => (
                format!("{it} hands `{name}` from trip to trip"),
                "declare it in the loop's body, or make it a number or a `bool` that changes only by one of \
                 `+=`, `*=`, `&=`, `|=`, `^=`, `min`, `max`, `a = a && b` and `a = a || b`"
                    .into(),
            ),
            Self::SubtractsFloats(name) => (
                format!("{it} subtracts from `{name}` in order"),
                "add the negated value, which may be regrouped".into(),
            ),
            Self::LocalArray(name) => {
                (format!("{it} indexes `{name}`, which every trip shares"), "take it as an unsized array".into())
            }
            Self::TwoOperators(name) => (
                format!("{it} changes `{name}` by a second operator"),
                "give each operator its own variable, or its own loop".into(),
            ),
            Self::ReadsTotal(name) => {
                (format!("{it} reads `{name}` while other trips add to it"), "read it after the loop".into())
            }
            Self::MayCollide(name) => (
                format!("{it} may write an element of `{name}` that another trip uses"),
                "index it as `s * i + c + k`, with one stride `s` and one base `c`, and with `k` from 0 to \
                 below `s`"
                    .into(),
            ),
            Self::ReadsOtherTrip(name) => (
                format!("{it} may read an element of `{name}` that another trip writes"),
                "read one array and write another".into(),
            ),
            Self::FloatScatter(name) => (
                format!(
                    "{it} may meet another trip in `{name}`, and only a sum, `min`, `max` or bit \
                 operator on an array of `i32` or `u32` can be atomic"
                ),
                "add scaled integers, or let each trip gather its own element".into(),
            ),
            Self::UnknownStride(name) => (
                format!("{it} has a stride in `{name}` that may be zero, and that a host cannot check"),
                "take the stride as a parameter".into(),
            ),
            Self::UsesList(name) => {
                (format!("{it} uses `{name}` while other trips push onto it"), "use it after the loop".into())
            }
            Self::UnboundedSpan(name) => (
                format!("{it} reads back more of `{name}` than the pass that counts pushes can copy"),
                "push in a loop of its own".into(),
            ),
        }
    }
}

pub fn loop_runs_serially(header: Span, access: Option<Span>, problem: &str, cure: &str) -> Diagnostic {
    let help = format!("{cure}. A long serial step can trip the GPU's watchdog");
    let warning = Diagnostic::error(Code::SerialLoop, header, format!("this loop runs in one invocation: {problem}"));
    access
        .into_iter()
        .fold(warning.with_help(help).into_warning(), |warning, access| warning.with_label(access, "here"))
}
