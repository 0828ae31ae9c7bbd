//! The type `Overrides`, and the Rust for what is computed from it.

use super::names::Names;
use super::{Generator, Part, doc, number, structs};
use crate::emit::Wgsl;
use crate::reflect::{Override, Scalar};
use naga::{BinaryOperator, Expression, Handle, MathFunction, UnaryOperator};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::btree_map::{BTreeMap, Entry};

/// A host has no use for `f16` here.
fn rust_scalar(scalar: Scalar) -> TokenStream {
    structs::scalar(if scalar == Scalar::F16 { Scalar::F32 } else { scalar })
}

fn is_derived(each: &Override) -> bool {
    !each.derived_from.is_empty()
}

/// The fields of `Overrides`, in the module's order, and how to read the value of each.
pub struct Fields<'p> {
    part: &'p Part<'p>,
    names: Vec<Ident>,
    /// For a derived one, the method that gives its value and that method's body, if Rust can say it.
    methods: Vec<Option<(Ident, TokenStream)>>,
}

impl<'p> Fields<'p> {
    pub fn new(part: &'p Part<'p>) -> Self {
        let mut taken = Names::default();
        let names = part.reflection.overrides.iter().map(|each| taken.snake(&each.name)).collect();
        let mut fields = Self { part, names, methods: Vec::new() };
        for ((_, declared), each) in part.shader.module.overrides.iter().zip(&part.reflection.overrides) {
            let body = declared.init.filter(|_| is_derived(each)).and_then(|init| fields.formula(init));
            fields.methods.push(body.map(|body| (taken.snake(&format!("{} value", each.name)), body)));
        }
        fields
    }

    /// Rust that computes `root` from the variable `_overrides`, if it is made of scalars and plain functions.
    pub fn formula(&self, root: Handle<Expression>) -> Option<TokenStream> {
        let (mut steps, mut open) = (BTreeMap::new(), vec![root]);
        while let Some(next) = open.pop() {
            if let Entry::Vacant(step) = steps.entry(next) {
                step.insert(self.step(next, &mut open)?);
            }
        }
        // An expression comes after its operands.
        let (_, result) = steps.pop_last()?;
        let (names, values) = (steps.keys().copied().map(variable), steps.values());
        Some(if steps.is_empty() { result } else { quote!({ #(let #names = #values;)* #result }) })
    }

    fn scalar(&self, expression: Handle<Expression>) -> Option<Scalar> {
        let shader = self.part.shader;
        match *shader.info[expression].inner_with(&shader.module.types) {
            naga::TypeInner::Scalar(scalar) => Some(scalar.into()),
            _ => None,
        }
    }

    fn step(&self, handle: Handle<Expression>, open: &mut Vec<Handle<Expression>>) -> Option<TokenStream> {
        let (module, scalar) = (&self.part.shader.module, self.scalar(handle)?);
        let mut operand = |each| {
            open.push(each);
            variable(each)
        };
        let ty = rust_scalar(scalar);
        Some(match module.global_expressions[handle] {
            Expression::Literal(_) | Expression::ZeroValue(_) | Expression::Constant(_) => {
                let value = crate::reflect::Formulas::at_defaults(module).scalar(handle)?;
                let value = literal(scalar, crate::reflect::number(value));
                quote!(#value as #ty)
            }
            Expression::Override(source) if is_derived(&self.part.reflection.overrides[source.index()]) => {
                let (method, _) = self.methods.get(source.index())?.as_ref()?;
                quote!(_overrides.#method())
            }
            Expression::Override(source) => {
                let field = &self.names[source.index()];
                quote!(_overrides.#field)
            }
            Expression::Unary { op, expr } => {
                let value = operand(expr);
                if op == UnaryOperator::Negate { quote!(-#value) } else { quote!(!#value) }
            }
            Expression::Binary { op, left, right } => {
                let (left, op, right) = (operand(left), operator(op), operand(right));
                quote!(#left #op #right)
            }
            Expression::Select { condition, accept, reject } => {
                let [condition, accept, reject] = [condition, accept, reject].map(operand);
                quote!(if #condition { #accept } else { #reject })
            }
            Expression::As { expr, .. } => match (self.scalar(expr)?, scalar, operand(expr)) {
                (Scalar::Bool, Scalar::Bool, value) => quote!(#value),
                (_, Scalar::Bool, value) => quote!(#value as f64 != 0.),
                (Scalar::Bool, _, value) => quote!(#value as u8 as #ty),
                (_, _, value) => quote!(#value as #ty),
            },
            Expression::Math { fun, arg, arg1, arg2, .. } => {
                let (first, rest) = (operand(arg), arg1.into_iter().chain(arg2).map(operand).collect::<Vec<_>>());
                let method = match fun {
                    MathFunction::Abs if matches!(scalar, Scalar::U32 | Scalar::U16) => return Some(quote!(#first)),
                    MathFunction::Clamp => {
                        let (low, high) = (&rest[0], &rest[1]);
                        return Some(quote!(#first.max(#low).min(#high)));
                    }
                    MathFunction::CountOneBits => return Some(quote!(#first.count_ones() as #ty)),
                    MathFunction::CountLeadingZeros => return Some(quote!(#first.leading_zeros() as #ty)),
                    MathFunction::CountTrailingZeros => return Some(quote!(#first.trailing_zeros() as #ty)),
                    _ => format_ident!("{}", METHODS.iter().find(|(each, _)| *each == fun)?.1),
                };
                quote!(#first.#method(#(#rest),*))
            }
            _ => return None,
        })
    }
}

/// Rust's name for each function that a size may be computed with.
const METHODS: &[(MathFunction, &str)] = &[
    (MathFunction::Abs, "abs"),
    (MathFunction::Min, "min"),
    (MathFunction::Max, "max"),
    (MathFunction::Ceil, "ceil"),
    (MathFunction::Floor, "floor"),
    (MathFunction::Round, "round_ties_even"),
    (MathFunction::Trunc, "trunc"),
    (MathFunction::Sqrt, "sqrt"),
    (MathFunction::Pow, "powf"),
    (MathFunction::Exp2, "exp2"),
    (MathFunction::Log2, "log2"),
];

fn variable(expression: Handle<Expression>) -> Ident {
    format_ident!("value{}", expression.index())
}

fn operator(op: BinaryOperator) -> TokenStream {
    use BinaryOperator::*;
    match op {
        Add => quote!(+),
        Subtract => quote!(-),
        Multiply => quote!(*),
        Divide => quote!(/),
        Modulo => quote!(%),
        Equal => quote!(==),
        NotEqual => quote!(!=),
        Less => quote!(<),
        LessEqual => quote!(<=),
        Greater => quote!(>),
        GreaterEqual => quote!(>=),
        And | LogicalAnd => quote!(&),
        InclusiveOr | LogicalOr => quote!(|),
        ExclusiveOr => quote!(^),
        ShiftLeft => quote!(<<),
        ShiftRight => quote!(>>),
    }
}

fn literal(scalar: Scalar, value: f64) -> TokenStream {
    match scalar {
        Scalar::Bool => (value != 0.).into_token_stream(),
        Scalar::F32 | Scalar::F16 => Literal::f32_unsuffixed(value as f32).into_token_stream(),
        _ => Literal::i64_unsuffixed(value as i64).into_token_stream(),
    }
}

impl Generator<'_> {
    pub fn overrides(&self, wgsl: &Wgsl, fields: &Fields) -> TokenStream {
        let (overrides, names) = (&self.part.reflection.overrides, &fields.names);
        let [mut declared, mut defaults, mut required, mut methods] = [(); 4].map(|()| TokenStream::new());
        let mut constants = Vec::new();
        for ((each, name), method) in overrides.iter().zip(names).zip(&fields.methods) {
            let (doc, ty) =
                (doc(each.doc.as_deref(), &format!("The override `{}`.", each.name)), rust_scalar(each.scalar));
            let key = if each.id.is_some() { each.key() } else { wgsl.name(&each.name).to_owned() };
            let default = literal(each.scalar, each.default);
            if is_derived(each) {
                declared.extend(
                    quote!(#doc #[doc = ""] #[doc = " `None` derives it from others."] pub #name: Option<#ty>,),
                );
                defaults.extend(quote!(#name: None,));
                constants.push(quote!(self.#name.map(|value| (#key, f64::from(value)))));
            } else {
                declared.extend(quote!(#doc pub #name: #ty,));
                defaults.extend(if each.required { quote!(#name,) } else { quote!(#name: #default,) });
                required.extend(each.required.then(|| quote!(#name: #ty,)));
                let pair = quote!((#key, f64::from(self.#name)));
                constants.push(if overrides.iter().any(is_derived) { quote!(Some(#pair)) } else { pair });
            }
            methods.extend(method.as_ref().map(|(method, body)| {
                quote! {
                    /// The value that a pipeline gets, whether it is set or derived.
                    pub fn #method(&self) -> #ty {
                        let _overrides = self;
                        self.#name.unwrap_or_else(|| #body)
                    }
                }
            }));
        }
        let (list, constants) = if overrides.iter().any(is_derived) {
            (quote!(Vec<(&'static str, f64)>), quote!([#(#constants),*].into_iter().flatten().collect()))
        } else {
            let count = number(overrides.len() as u32);
            (quote!([(&'static str, f64); #count]), quote!([#(#constants),*]))
        };
        let start = if required.is_empty() {
            quote!(impl ::core::default::Default for Overrides { fn default() -> Self { Self { #defaults } } })
        } else {
            quote!(impl Overrides {
                /// Takes those that are required, and leaves the others at their defaults.
                pub fn new(#required) -> Self { Self { #defaults } }
            })
        };
        quote! {
            /// The values that pipelines are made with.
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Overrides { #declared }

            #[allow(dead_code, clippy::all)]
            #start

            #[allow(dead_code, clippy::all)]
            impl Overrides {
                /// As `wgpu::PipelineCompilationOptions` takes them.
                pub fn constants(&self) -> #list { #constants }
                #methods
            }
        }
    }
}
