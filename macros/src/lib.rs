//! Compiles TypeScript shaders while your crate builds, and gives them typed Rust bindings.
#![forbid(unsafe_code)]

use naga_ts::bindings::Hints;
use naga_ts::{Define, Float64, Frontend, Shader, WatchedFiles};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use std::path::Path;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Ident, Lit, LitStr, Meta, Result, Token, Visibility};

/// Makes a module of bindings for each shader. Paths start at your `Cargo.toml`.
///
/// ```
/// naga_ts_macros::shaders! {
///     #[define(BINS = 8)]
///     pub mod histogram = "../examples/shaders/histogram.shade.ts";
/// }
///
/// assert_eq!(histogram::COUNT.name, "count");
/// ```
///
/// `#[define(NAME = VALUE)]` on a module sets a define or a constant of that shader, to a number, a `bool`, a string
/// or the name of an enum's member. `#[f64(native)]` has it compute with the device's own doubles, as
/// [`Float64::Native`] does. `#[console]` makes it record its calls of `console`: group 0 then has the field `console`,
/// and `naga_ts::gpu::Console::for_bindings` takes the constant `CONSOLE`.
///
/// What only the host knows goes at the top, and holds for every shader:
///
/// | Hint | Meaning |
/// | --- | --- |
/// | `#![instance(Placement)]` | This vertex struct or parameter steps once an instance. |
/// | `#![format(Vertex.color = unorm8x4)]` | This attribute is packed. |
/// | `#![dynamic(camera)]` | This buffer is bound with a dynamic offset. |
/// | `#![unfilterable(heights)]` | This texture cannot be filtered, or this sampler does not filter. |
/// | `#![count(maps = 64)]` | This `binding_array`, which has no length in the shader, has this one in the layout. |
/// | `#![mint]` | Constructors and kernels take the vectors and matrices of glam and its kin. It needs `mint`. |
/// | `#![reload]`, `#![reload(debug_assertions)]` | `Shader` has `reload`, always or under this `cfg`. |
///
/// A struct or a bind group that several shaders of one invocation import is one Rust type. The
/// generated code needs `wgpu` with its `wgsl` feature, `bytemuck` with `derive` and
/// `min_const_generics`, and for `f16` also `half` with `bytemuck`. `#![reload]` needs `naga-ts`
/// with its feature `reload`.
#[proc_macro]
pub fn shaders(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(expand).unwrap_or_else(Error::into_compile_error).into()
}

struct Input {
    hints: Hints,
    modules: Vec<Module>,
}

struct Module {
    attributes: Vec<Attribute>,
    defines: Vec<(String, Define)>,
    float64: Float64,
    console: bool,
    visibility: Visibility,
    name: Ident,
    path: LitStr,
}

/// A name from the shader, or several with dots between.
fn dotted(input: ParseStream) -> Result<String> {
    let parts = Punctuated::<Ident, Token![.]>::parse_separated_nonempty_with(input, Ident::parse_any)?;
    Ok(parts.iter().map(|part| part.unraw().to_string()).collect::<Vec<_>>().join("."))
}

fn assigned(input: ParseStream) -> Result<String> {
    let name = dotted(input)?;
    input.parse::<Token![=]>().map(|_| name)
}

fn value(input: ParseStream) -> Result<Define> {
    if !input.peek(Lit) && input.peek(Ident::peek_any) {
        return Ok(input.call(Ident::parse_any)?.unraw().to_string().into());
    }
    match input.parse()? {
        Lit::Bool(value) => Ok(value.value.into()),
        Lit::Int(value) => value.base10_parse().map(Define::Number),
        Lit::Float(value) => value.base10_parse().map(Define::Number),
        Lit::Str(value) => Ok(value.value().into()),
        other => Err(Error::new(other.span(), "write a number, `true`, `false`, a string or a member's name")),
    }
}

fn arguments<T>(attribute: &Attribute, each: fn(ParseStream) -> Result<T>) -> Result<Punctuated<T, Token![,]>> {
    attribute.parse_args_with(|input: ParseStream| input.parse_terminated(each, Token![,]))
}

impl Parse for Input {
    fn parse(input: ParseStream) -> Result<Self> {
        let (mut hints, mut modules) = (Hints::default(), Vec::new());
        for hint in input.call(Attribute::parse_inner)? {
            match hint.path().require_ident()?.to_string().as_str() {
                "instance" => hints.instance.extend(arguments(&hint, dotted)?),
                "format" => hints.format.extend(arguments(&hint, |input| Ok((assigned(input)?, dotted(input)?)))?),
                "dynamic" => hints.dynamic.extend(arguments(&hint, dotted)?),
                "unfilterable" => hints.unfilterable.extend(arguments(&hint, dotted)?),
                "count" => hints.count.extend(arguments(&hint, |input| {
                    Ok((assigned(input)?, input.parse::<syn::LitInt>()?.base10_parse()?))
                })?),
                "mint" => hints.mint = hint.meta.require_path_only().map(|_| true)?,
                "reload" if matches!(hint.meta, Meta::Path(_)) => hints.reload = Some("true".to_owned()),
                "reload" => hints.reload = Some(hint.meta.require_list()?.tokens.to_string()),
                _ => {
                    return Err(Error::new_spanned(
                        hint,
                        "the hints are `instance`, `format`, `dynamic`, `unfilterable`, `count`, `mint` and `reload`",
                    ));
                }
            }
        }
        while !input.is_empty() {
            modules.push(input.parse()?);
        }
        Ok(Self { hints, modules })
    }
}

impl Parse for Module {
    fn parse(input: ParseStream) -> Result<Self> {
        let (mut attributes, mut defines) = (input.call(Attribute::parse_outer)?, Vec::new());
        for define in attributes.extract_if(.., |attribute| attribute.path().is_ident("define")) {
            defines.extend(arguments(&define, |input| Ok((assigned(input)?, value(input)?)))?);
        }
        let mut float64 = Float64::Emulated;
        for choice in attributes.extract_if(.., |attribute| attribute.path().is_ident("f64")) {
            float64 = match choice.parse_args::<Ident>()?.to_string().as_str() {
                "native" => Float64::Native,
                "emulated" => Float64::Emulated,
                _ => return Err(Error::new_spanned(choice, "write `#[f64(native)]` or `#[f64(emulated)]`")),
            };
        }
        let mut console = false;
        for switch in attributes.extract_if(.., |attribute| attribute.path().is_ident("console")) {
            switch.meta.require_path_only()?;
            console = true;
        }
        let (visibility, _, name, _) =
            (input.parse()?, input.parse::<Token![mod]>()?, input.parse()?, input.parse::<Token![=]>()?);
        let (path, _) = (input.parse()?, input.parse::<Token![;]>()?);
        Ok(Self { attributes, defines, float64, console, visibility, name, path })
    }
}

fn refuse(span: Span, error: &naga_ts::Error) -> Error {
    Error::new(span, format!("cannot compile the shader\n\n{error}"))
}

impl Module {
    /// The shader, and the files that it came from.
    fn compile(&self) -> Result<(Shader, WatchedFiles)> {
        let root = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let files = WatchedFiles::new();
        let frontend = Frontend::new().float64(self.float64).console(self.console).with_loader(files.clone());
        let mut frontend =
            self.defines.iter().fold(frontend, |frontend, (name, value)| frontend.define(name, value.clone()));
        frontend
            .compile_file(Path::new(&root).join(self.path.value()))
            .map(|shader| (shader, files))
            .map_err(|error| refuse(self.path.span(), &error))
    }
}

fn expand(Input { hints, modules }: Input) -> Result<TokenStream> {
    let shaders = modules.iter().map(Module::compile).collect::<Result<Vec<_>>>()?;
    let named: Vec<_> =
        modules.iter().map(|module| module.name.clone()).zip(shaders.iter().map(|(shader, _)| shader)).collect();
    let bodies = hints.bodies(&named).map_err(|error| refuse(Span::call_site(), &error))?;
    let module = |((Module { attributes, visibility, name, path, .. }, (shader, files)), body): (
        (&Module, &(Shader, WatchedFiles)),
        _,
    )| {
        // Reading each file here makes cargo build again when one changes.
        let files = files.found().into_iter().map(|path| path.to_string_lossy().into_owned());
        // A deprecation is the only warning that a macro can give.
        let warnings = shader.warnings().iter().map(|warning| {
            let note = format!("the shader has a warning\n\n{}", warning.emit_to_string(shader.sources()));
            quote_spanned!(path.span()=> const _: () = { #[deprecated(note = #note)] const SHADER: () = (); SHADER };)
        });
        quote! {
            #[doc = " Bindings for a shader."]
            #(#attributes)*
            #visibility mod #name {
                #(const _: &[u8] = ::core::include_bytes!(#files);)*
                #(#warnings)*
                #body
            }
        }
    };
    Ok(modules.iter().zip(&shaders).zip(bodies).map(module).collect())
}
