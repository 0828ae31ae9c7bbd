//! Generates the Rust that an application needs to use a shader on wgpu.
//!
//! It is quasi-quotation over the shader's [`Reflection`]: each struct, bind group and entry fills in a
//! `quote!` template. Items are interned by their declaration and layout, so shaders that import the
//! same one share a Rust type.
//!
//! ```
//! let shader = naga_ts::Frontend::new().compile(
//!     "interface Light { color: vec3; power: f32 }
//!      declare const light: uniform<Light>;
//!      @fragment export function fs(): vec4 { return vec4(light.color * light.power, 1); }",
//! )?;
//! let rust = naga_ts::bindings::Hints::default().generate(&shader)?;
//! assert!(rust.contains("pub struct Light") && rust.contains("pub color: [f32; 3]"));
//! # Ok::<(), naga_ts::Error>(())
//! ```
//!
//! The macro in `naga-ts-macros` and `naga-ts build -o shader.rs` both call this, and a build script
//! can too. `docs/rust.md` describes what it makes.

mod constants;
mod entries;
mod groups;
mod kernels;
mod limits;
mod meshes;
mod names;
mod overrides;
mod reload;
mod runtime;
mod sharing;
mod structs;
mod values;
mod vertices;

use crate::emit::{Dialect, Options};
use crate::frontend::check::HostValues;
use crate::reflect::{Origin, Reflection, ResourceKind, Stage, Texel};
use crate::{Code, Error, Shader};
use names::Names;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use rustc_hash::FxHashMap;
use std::hash::BuildHasher;

/// What only the host knows. Names are spelt as in the TypeScript.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Structs or parameters of vertex entries that step once an instance.
    pub instance: Vec<String>,
    /// Vertex attributes with a packed format, such as `("Vertex.color", "unorm8x4")`. A parameter
    /// goes by its own name.
    pub format: Vec<(String, String)>,
    /// Buffers that are bound with a dynamic offset.
    pub dynamic: Vec<String>,
    /// Textures that cannot be filtered, and the samplers that read them.
    pub unfilterable: Vec<String>,
    /// The length of each `binding_array` that has none in the shader.
    pub count: Vec<(String, u32)>,
    /// Whether constructors and kernels take any vector or matrix that converts as those of `mint` do, such as glam's.
    pub mint: bool,
    /// The `cfg` condition under which `Shader` has `reload`, such as `true` or `debug_assertions`.
    pub reload: Option<String>,
}

impl Hints {
    /// The text of a Rust module for `shader`.
    pub fn generate(&self, shader: &Shader) -> Result<String, Error> {
        Ok(pretty(self.bodies(&[(format_ident!("shader"), shader)])?.remove(0)))
    }

    /// The text of one `pub mod` for each shader, named as given. A struct or a bind group that
    /// several of them import is one Rust type.
    pub fn generate_all(&self, shaders: &[(&str, &Shader)]) -> Result<String, Error> {
        let mut names = Names::default();
        let shaders: Vec<_> = shaders.iter().map(|&(name, shader)| (names.snake(name), shader)).collect();
        let (names, bodies) = (shaders.iter().map(|(name, _)| name), self.bodies(&shaders)?);
        Ok(pretty(quote!(#(pub mod #names { #bodies })*)))
    }

    /// The contents of a module for each shader, for a macro to place side by side.
    #[doc(hidden)]
    pub fn bodies(&self, shaders: &[(Ident, &Shader)]) -> Result<Vec<TokenStream>, Error> {
        let mut parts: Vec<_> = shaders
            .iter()
            .map(|(name, shader)| {
                let reflection = kernels::without_buffers(shader.reflect());
                Part { name: name.clone(), shader, host: shader.host_values(&reflection), reflection }
            })
            .collect();
        self.check_names(&parts)?;
        parts.iter_mut().try_for_each(|part| self.set_counts(part))?;
        let mut defined = FxHashMap::default();
        let body = |index: usize| {
            let part = &parts[index];
            let (items, known, forms, needs) = Default::default();
            Generator {
                hints: self,
                parts: &parts,
                part,
                defined: &mut defined,
                known,
                forms,
                names: part.reserved_names(),
                items,
                needs,
            }
            .finish()
        };
        (0..parts.len()).map(body).collect()
    }

    fn set_counts(&self, part: &mut Part) -> Result<(), Error> {
        for open in part.reflection.resources.clone().iter().filter(|resource| resource.is_unsized) {
            let name = &open.name;
            let Some((_, count)) = self.count.iter().find(|(hinted, count)| hinted == name && *count > 0) else {
                let help =
                    format!("give the hint `#![count({name} = 64)]`, or `--count {name}=64` on the command line");
                let message = format!("the layout needs a length for `{name}`");
                return Err(part.shader.refuse(Code::BadSetting, open.origin.span, message, help));
            };
            part.reflection.set_count(name, *count);
        }
        Ok(())
    }

    /// Refuses a hint that names nothing.
    fn check_names(&self, parts: &[Part]) -> Result<(), Error> {
        let resources = |fits: fn(&ResourceKind) -> bool| {
            parts
                .iter()
                .flat_map(|part| &part.reflection.resources)
                .filter(|each| fits(&each.kind))
                .map(|each| each.name.clone())
                .collect::<Vec<_>>()
        };
        let attributes = || {
            parts.iter().flat_map(|part| {
                let entries = part.reflection.entries.iter().filter(|entry| entry.stage == Stage::Vertex);
                entries
                    .flat_map(|entry| &entry.inputs)
                    .filter(|port| port.location().is_some())
                    .map(|port| vertices::spellings(&part.reflection, port))
            })
        };
        let formats: Vec<_> = self.format.iter().map(|(name, _)| name.clone()).collect();
        let counted: Vec<_> = self.count.iter().map(|(name, _)| name.clone()).collect();
        let open = parts.iter().flat_map(|part| &part.reflection.resources).filter(|each| each.is_unsized);
        let kinds = [
            ("binding array with no length", &counted, open.map(|each| each.name.clone()).collect()),
            ("vertex struct or parameter", &self.instance, attributes().map(|(owner, _)| owner).collect()),
            ("vertex attribute", &formats, attributes().map(|(_, path)| path).collect()),
            ("buffer", &self.dynamic, resources(|kind| matches!(kind, ResourceKind::Buffer { .. }))),
            (
                "float texture or plain sampler",
                &self.unfilterable,
                resources(|kind| {
                    matches!(
                        kind,
                        ResourceKind::Texture { texel: Texel::F32, .. }
                            | ResourceKind::Sampler { comparison: false, .. }
                    )
                }),
            ),
        ];
        for (kind, hinted, known) in kinds {
            if let Some((name, part)) = hinted.iter().find(|name| !known.contains(name)).zip(parts.first()) {
                return Err(part.shader.no_such(kind, name, known.iter().map(String::as_str)));
            }
        }
        Ok(())
    }
}

/// How generated text starts.
const MARK: &str = "// Generated by naga-ts.";

/// Whether `text` came from [`Hints::generate`] or [`Hints::generate_all`], and so can be replaced.
pub fn is_generated(text: &str) -> bool {
    text.starts_with(MARK)
}

fn pretty(tokens: TokenStream) -> String {
    let file = syn::parse2(tokens).expect("the generator writes Rust");
    format!("{MARK} Change the shader, not this file.\n\n{}", prettyplease::unparse(&file))
}

/// One shader, and the name of its module.
struct Part<'a> {
    name: Ident,
    shader: &'a Shader,
    reflection: Reflection,
    host: HostValues,
}

impl Part<'_> {
    /// Identifies a file and a place in it, whichever shader imports it and by whatever path.
    fn identity(&self, origin: &Origin) -> (u64, usize) {
        let file = self.shader.sources.file(origin.span);
        (rustc_hash::FxBuildHasher.hash_one(file.text()), file.range(origin.span).start)
    }
}

struct Generator<'g> {
    hints: &'g Hints,
    parts: &'g [Part<'g>],
    part: &'g Part<'g>,
    /// The module and the name of each item so far, by a key that says all about it.
    defined: &'g mut FxHashMap<String, (Ident, Ident)>,
    /// The names that this module has for them.
    known: FxHashMap<String, Ident>,
    /// For each struct, by its name here.
    forms: FxHashMap<String, values::Form>,
    names: Names,
    items: TokenStream,
    needs: limits::Needs,
}

impl Generator<'_> {
    /// The name here of the item `key`, which is defined unless an earlier module has it.
    fn item(&mut self, key: String, wanted: &str, define: impl FnOnce(&Ident) -> TokenStream) -> Ident {
        if let Some(name) = self.known.get(&key) {
            return name.clone();
        }
        let name = self.names.camel(wanted);
        self.items.extend(match self.defined.get(&key) {
            Some((module, original)) => quote!(#[allow(unused_imports)] pub use super::#module::#original as #name;),
            None => define(&name),
        });
        self.defined.entry(key.clone()).or_insert((self.part.name.clone(), name.clone()));
        self.known.insert(key, name.clone());
        name
    }

    fn refuse(&self, origin: &Origin, message: String, help: &str) -> Error {
        self.part.shader.refuse(Code::BadSetting, origin.span, message, help)
    }

    fn finish(mut self) -> Result<TokenStream, Error> {
        let (shader, options) = (self.part.shader, Options::default());
        let native = shader.to_wgsl(Dialect::Wgpu, &options)?;
        // With native features there is no WGSL for the web, and `FEATURES` already rules it out.
        let web = shader.to_wgsl(Dialect::Web, &options).ok().filter(|web| web.source != native.source);
        let (source, web) = (&native.source, web.map(|web| web.source).map_or(quote!(WGSL), |source| quote!(#source)));
        let features = self
            .part
            .reflection
            .features
            .iter()
            .flat_map(|feature| feature.wgpu_names())
            .map(|name| format_ident!("{name}"));
        let groups = self.groups()?;
        let pipelines = self.pipelines(&native, &groups)?;
        let kernels = self.kernels(&native, &groups);
        let console = self.part.reflection.console.as_ref().map(|console| {
            let json = serde_json::to_string(console).expect("it is plain data");
            quote! {
                /// What the shader logs, for `naga_ts::gpu::Console::for_bindings`.
                pub const CONSOLE: &str = #json;
            }
        });
        let (limits, constants, items) = (self.limits(), self.constants(), self.items);
        Ok(quote! {
            /// The features to ask for when the device is created, if its adapter has them.
            pub const FEATURES: ::wgpu::Features = ::wgpu::Features::empty() #(.union(::wgpu::Features::#features))*;
            #limits
            #constants
            #console
            #items
            #pipelines
            #kernels
            /// The shader, for native wgpu.
            pub const WGSL: &str = #source;
            /// The shader, for a browser.
            pub const WEB_WGSL: &str = #web;
        })
    }
}

fn number(value: u32) -> Literal {
    Literal::u32_unsuffixed(value)
}

/// Attributes that show the author's comment as plain text, or else `fallback`. A fence or an
/// indent would make it a doc test, so both are disarmed.
fn doc(comment: Option<&str>, fallback: &str) -> TokenStream {
    let escape = |line: &str| {
        let escaped = line.trim().chars().filter(|letter| {
            !letter.is_control() && !matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        });
        escaped.fold(" ".to_owned(), |text, letter| {
            text + if "\\`~[]<>#*-+".contains(letter) { "\\" } else { "" } + letter.encode_utf8(&mut [0; 4])
        })
    };
    let lines: Vec<_> =
        comment.map_or_else(|| vec![format!(" {fallback}")], |comment| comment.lines().map(escape).collect());
    quote!(#(#[doc = #lines])*)
}
