//! `Shader::reload`, for the hint `reload`.

use super::Generator;
use crate::emit::Wgsl;
use crate::reload::contract::{self, Rule};
use crate::shader::Recipe;
use crate::{Code, Define, Error, Span};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// What reloading adds to the type `Shader`.
#[derive(Default)]
pub struct Reloading {
    pub field: TokenStream,
    /// The field's first value.
    pub start: TokenStream,
    pub methods: TokenStream,
}

impl Generator<'_> {
    pub fn reloading(&self, wgsl: &Wgsl) -> Result<Reloading, Error> {
        let (Some(condition), shader) = (&self.hints.reload, self.part.shader) else { return Ok(Reloading::default()) };
        let refuse = |message, help: &str| shader.refuse(Code::BadSetting, Span::default(), message, help);
        let is_predicate = syn::parse_str::<syn::Meta>(condition).is_ok() || condition.parse::<bool>().is_ok();
        let condition: TokenStream = condition.parse().ok().filter(|_| is_predicate).ok_or_else(|| {
            refuse(format!("`{condition}` is no condition for reloading"), "write what `cfg` takes, such as `true`")
        })?;
        let path = shader.sources.files()[0].path();
        let path =
            std::path::absolute(path).ok().and_then(|path| path.to_str().map(str::to_owned)).ok_or_else(|| {
                refuse(format!("the bindings cannot spell the path {}", path.display()), "keep it in UTF-8")
            })?;
        let Recipe { links: _, defines, serial_kernels, float64, console } = &shader.recipe;
        let float64 = format_ident!("{}", format!("{float64:?}"));
        let defines = defines.iter().map(|(name, value)| match value {
            Define::Word(word) => quote!(.define(#name, #word)),
            Define::Number(number) => {
                let bits = number.to_bits();
                quote!(.define(#name, f64::from_bits(#bits)))
            }
        });
        let facts = contract::facts(shader, wgsl, &|_| true).into_iter();
        let facts: indexmap::IndexSet<_> =
            facts.map(|fact| (fact.subject, fact.description, fact.rule == Rule::Kept)).collect();
        let facts = facts.iter().map(|(subject, description, is_kept)| quote!((#subject, #description, #is_kept)));
        Ok(Reloading {
            field: quote!(#[cfg(#condition)] reloader: ::naga_ts::reload::Reloader,),
            start: quote! {
                #[cfg(#condition)]
                reloader: ::naga_ts::reload::Reloader::new(::naga_ts::reload::Built {
                    path: #path.into(),
                    frontend: || {
                        ::naga_ts::Frontend::new().serial_kernels(#serial_kernels).float64(::naga_ts::Float64::#float64)
                            .console(#console)
                            #(#defines)*
                    },
                    wgsl: WGSL,
                    contract: &[#(#facts),*],
                }),
            },
            methods: quote! {
                /// If a source has changed, compiles it and gives what `make` creates from the fresh shader, which
                /// then replaces this one. After an error this one stays. Call it each frame.
                #[cfg(#condition)]
                pub fn reload<Made>(
                    &mut self,
                    make: impl FnOnce(&Self) -> Made,
                ) -> Option<::core::result::Result<Made, ::naga_ts::Error>> {
                    let outcome = self.reloader.poll()?.and_then(|edit| {
                        edit.try_on(&self.device, |module| make(&Self { module: module.clone(), ..self.clone() }))
                    });
                    Some(outcome.map(|(module, made)| {
                        self.module = module;
                        made
                    }))
                }

                /// Makes `reload` follow `path`, in place of the file that these bindings were generated from.
                #[cfg(#condition)]
                pub fn reload_from(&mut self, path: impl ::core::convert::AsRef<::std::path::Path>) {
                    self.reloader.follow(path.as_ref().to_owned());
                }
            },
        })
    }
}
