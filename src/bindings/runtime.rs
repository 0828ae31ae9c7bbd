//! The module `kernel` of generated code, and a kernel's plan as a Rust expression.
//!
//! Bindings link no naga-ts. So that a call means the same there, they carry the library's own source for following a
//! plan, over types that have only the fields which it reads.

use super::number;
use crate::frontend::kernels::WORKGROUPS_PER_SIDE;
use crate::reflect::{
    ArrayParameter, Condition, Derived, Dispatch, Formula, Kernel, Origin, Parameter, ParameterKind, Requirement,
    Scratch, Step, Stored,
};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// Their doc comments link to what bindings lack.
const PLAN_SOURCES: [&str; 3] = [
    include_str!("../frontend/kernels/operation.rs"),
    include_str!("../reflect/kernels/formula.rs"),
    include_str!("../reflect/kernels/schedule.rs"),
];

const CALL_SOURCES: [&str; 4] = [
    include_str!("../gpu/kernel/runtime/checks.rs"),
    include_str!("../gpu/kernel/runtime/dispatch.rs"),
    include_str!("../gpu/kernel/runtime/readback.rs"),
    include_str!("../gpu/kernel/runtime/slices.rs"),
];

/// The items of `source`, less its imports, what it asks of serde and thiserror, and what only the compiler calls.
fn carried(source: &str, keeps_docs: bool) -> TokenStream {
    let is_dropped = |line: &str| {
        line.starts_with("#[serde") || line.starts_with("#[error") || !keeps_docs && line.starts_with("///")
    };
    let text = source.lines().filter(|line| !is_dropped(line.trim_start())).collect::<Vec<_>>().join("\n");
    let text = text.replace(", Serialize)]", ")]").replace(", thiserror::Error)]", ")]");
    let mut items = syn::parse_file(&text).expect("the library's source is Rust").items;
    items.retain(|item| !matches!(item, syn::Item::Use(_) | syn::Item::Mod(_)));
    for item in &mut items {
        if let syn::Item::Impl(block) = item {
            block.items.retain(|each| !matches!(each, syn::ImplItem::Fn(method) if is_for_the_crate(&method.vis)));
        }
    }
    quote!(#(#items)*)
}

fn is_for_the_crate(visibility: &syn::Visibility) -> bool {
    matches!(visibility, syn::Visibility::Restricted(within) if within.path.is_ident("crate"))
}

/// The contents of the module `kernel`.
pub fn module() -> TokenStream {
    let sources = PLAN_SOURCES.map(|each| carried(each, false));
    let sources = sources.into_iter().chain(CALL_SOURCES.map(|each| carried(each, true)));
    let (types, code) = (plan_types(), crate::Code::BadSetting.to_string());
    quote! {
        #[allow(unused_imports)]
        pub use self::runtime::{AsSlice, List, Origin, Unmet as Error};

        /// A recorded call of a kernel. Dropping it does not cancel the call.
        #[derive(Debug)]
        pub struct Call<T> {
            result: runtime::Readback,
            decode: fn(&[u8]) -> T,
        }

        impl<T> Call<T> {
            #[doc(hidden)]
            pub fn new(result: runtime::Readback, decode: fn(&[u8]) -> T) -> Self { Self { result, decode } }

            /// The result, once the encoder has been submitted. On a native device this blocks until the queue is done.
            pub async fn read(self) -> Result<T, Error> {
                Ok((self.decode)(&self.result.bytes().await?))
            }
        }

        impl ::core::fmt::Display for Error {
            fn fmt(&self, formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let Origin { file, line, column } = self.origin;
                write!(formatter, "{}:{}:{}: error[{}]: {}; {}", file, line, column, #code, self.message, self.help)
            }
        }

        impl ::std::error::Error for Error {}

        #[doc(hidden)]
        #[allow(missing_docs)]
        pub mod runtime {
            use ::std::sync::{Arc, Mutex, PoisonError};
            use ::std::task::{Poll, Waker};
            use ::wgpu::{BufferUsages, util::DeviceExt};

            type Few<T> = Vec<T>;
            const WORKGROUPS_PER_SIDE: u32 = #WORKGROUPS_PER_SIDE;
            #types
            #(#sources)*
        }
    }
}

fn plan_types() -> TokenStream {
    let types = [
        quote!(
            struct Origin {
                pub file: &'static str,
                pub line: usize,
                pub column: usize,
            }
        ),
        quote!(
            struct Kernel {
                pub name: String,
                pub origin: Origin,
                pub group: u32,
                pub arguments_size: u32,
                pub parameters: Vec<Parameter>,
                pub result: Option<Stored>,
                pub scratch: Option<Scratch>,
                pub derived: Vec<Derived>,
                pub requirements: Vec<Requirement>,
                pub steps: Vec<Step>,
            }
        ),
        quote!(
            struct Parameter {
                pub name: String,
                pub origin: Origin,
                pub kind: ParameterKind,
            }
        ),
        quote!(
            enum ParameterKind {
                Value(Stored),
                Array(ArrayParameter),
            }
        ),
        quote!(
            struct ArrayParameter {
                pub binding: u32,
                pub stride: u32,
                pub written: bool,
                pub length_offset: u32,
                pub list_offset: Option<u32>,
            }
        ),
        quote!(
            struct Stored {
                pub declared: &'static str,
                pub offset: u32,
                pub size: u32,
            }
        ),
        quote!(
            struct Scratch {
                pub binding: u32,
                pub size: Formula,
            }
        ),
        quote!(
            struct Derived {
                pub offset: u32,
                pub value: Formula,
            }
        ),
        quote!(
            struct Requirement {
                pub origin: Origin,
                pub when: Vec<Formula>,
                pub condition: Condition,
            }
        ),
        quote!(
            enum Condition {
                InRange { array: usize, index: Formula },
                Stride { array: usize, stride: Formula },
                Ends { counter: Formula, arithmetic: Arithmetic },
            }
        ),
        quote!(
            struct Step {
                pub origin: Origin,
                pub workgroup_size: u32,
                pub row: u32,
                pub dispatch: Dispatch,
            }
        ),
        quote!(
            enum Dispatch {
                Invocations(Formula),
                Indirect(u32),
            }
        ),
    ];
    quote!(#(#[derive(Clone, Debug, PartialEq)] pub #types)* impl Eq for Origin {})
}

/// An expression for `kernel`, where the names of `kernel::runtime` are in scope.
pub fn plan(kernel: &Kernel) -> TokenStream {
    let (name, origin) = (&kernel.name, origin(&kernel.origin));
    let (group, arguments_size) = (number(kernel.group), number(kernel.arguments_size));
    let (parameters, result) = (kernel.parameters.iter().map(parameter), optional(kernel.result.as_ref().map(stored)));
    let scratch = optional(kernel.scratch.as_ref().map(|Scratch { binding, size, .. }| {
        let (binding, size) = (number(*binding), formula(size));
        quote!(Scratch { binding: #binding, size: #size })
    }));
    let derived = kernel.derived.iter().map(|Derived { offset, value, .. }| {
        let (offset, value) = (number(*offset), formula(value));
        quote!(Derived { offset: #offset, value: #value })
    });
    let (requirements, steps) = (kernel.requirements.iter().map(requirement), kernel.steps.iter().map(step));
    quote!(Kernel {
        name: #name.into(),
        origin: #origin,
        group: #group,
        arguments_size: #arguments_size,
        parameters: [#(#parameters),*].into(),
        result: #result,
        scratch: #scratch,
        derived: [#(#derived),*].into(),
        requirements: [#(#requirements),*].into(),
        steps: [#(#steps),*].into(),
    })
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

fn variant(value: impl std::fmt::Debug) -> proc_macro2::Ident {
    format_ident!("{}", format!("{value:?}"))
}

fn origin(Origin { file, line, column, .. }: &Origin) -> TokenStream {
    let file = file.file_name().unwrap_or_default().to_string_lossy();
    let [line, column] = [*line, *column].map(Literal::usize_unsuffixed);
    quote!(Origin { file: #file, line: #line, column: #column })
}

fn stored(Stored { declared, offset, size, .. }: &Stored) -> TokenStream {
    let [offset, size] = [*offset, *size].map(number);
    quote!(Stored { declared: #declared, offset: #offset, size: #size })
}

fn parameter(Parameter { name, origin: place, kind }: &Parameter) -> TokenStream {
    let kind = match *kind {
        ParameterKind::Value(ref value) => {
            let value = stored(value);
            quote!(Value(#value))
        }
        ParameterKind::Array(ArrayParameter { binding, stride, written, length_offset, list_offset, .. }) => {
            let [binding, stride, length_offset] = [binding, stride, length_offset].map(number);
            let list_offset = optional(list_offset.map(number));
            quote!(Array(ArrayParameter {
                binding: #binding,
                stride: #stride,
                written: #written,
                length_offset: #length_offset,
                list_offset: #list_offset,
            }))
        }
    };
    let origin = origin(place);
    quote!(Parameter { name: #name.into(), origin: #origin, kind: ParameterKind::#kind })
}

fn requirement(Requirement { origin: place, when, condition }: &Requirement) -> TokenStream {
    let condition = match condition {
        Condition::InRange { array, index } => {
            let index = formula(index);
            quote!(InRange { array: #array, index: #index })
        }
        Condition::Stride { array, stride } => {
            let stride = formula(stride);
            quote!(Stride { array: #array, stride: #stride })
        }
        Condition::Ends { counter, arithmetic } => {
            let (counter, arithmetic) = (formula(counter), variant(arithmetic));
            quote!(Ends { counter: #counter, arithmetic: Arithmetic::#arithmetic })
        }
    };
    let (origin, when) = (origin(place), when.iter().map(formula));
    quote!(Requirement { origin: #origin, when: [#(#when),*].into(), condition: Condition::#condition })
}

fn step(step: &Step) -> TokenStream {
    let dispatch = match &step.dispatch {
        Dispatch::Invocations(count) => {
            let count = formula(count);
            quote!(Invocations(#count))
        }
        Dispatch::Indirect(offset) => quote!(Indirect(#offset)),
    };
    let (origin, size, row) = (origin(&step.origin), number(step.workgroup_size), number(step.row));
    quote!(Step { origin: #origin, workgroup_size: #size, row: #row, dispatch: Dispatch::#dispatch })
}

fn formula(whole: &Formula) -> TokenStream {
    match whole {
        Formula::Number(number) if number.is_finite() => quote!(Formula::Number(#number)),
        Formula::Number(number) => {
            let bits = number.to_bits();
            quote!(Formula::Number(f64::from_bits(#bits)))
        }
        Formula::Argument { argument, offset, arithmetic } => {
            let (offset, arithmetic) = (number(*offset), variant(arithmetic));
            quote!(Formula::Argument {
                argument: #argument.into(),
                offset: #offset,
                arithmetic: Arithmetic::#arithmetic,
            })
        }
        Formula::Apply { operation, arithmetic, operands } => {
            let (operation, arithmetic, operands) =
                (variant(operation), variant(arithmetic), operands.iter().map(formula));
            quote!(Formula::Apply {
                operation: Operation::#operation,
                arithmetic: Arithmetic::#arithmetic,
                operands: [#(#operands),*].into(),
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::{TokenStream, TokenTree};

    fn numbers(tokens: TokenStream) -> Vec<String> {
        let within = |tree| match tree {
            TokenTree::Group(group) => numbers(group.stream()),
            other => Some(other.to_string()).into_iter().filter(|text| text.starts_with(char::is_numeric)).collect(),
        };
        tokens.into_iter().flat_map(within).collect()
    }

    /// The macro never prints it, and prettyplease runs `0. ..end` together.
    #[test]
    fn the_module_survives_printing() {
        let printed = super::super::pretty(super::module());
        assert_eq!(numbers(printed.parse().unwrap()), numbers(super::module()));
    }
}
