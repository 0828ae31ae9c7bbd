//! A type for each kernel, with a typed `record` and `run`.

use super::groups::{GroupType, Groups};
use super::names::Names;
use super::structs::RustType;
use super::{Generator, Part, doc, number, runtime};
use crate::emit::Wgsl;
use crate::reflect::{ArrayParameter, Field, Kernel, ParameterKind, Reflection, Stored, Type};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

/// The parts of a kernel's two calls.
#[derive(Default)]
struct Signatures {
    /// The parameters of `record`, and what it passes on.
    record: (Vec<TokenStream>, Vec<TokenStream>),
    /// The same for `run`.
    run: (Vec<TokenStream>, Vec<TokenStream>),
    /// Statements that lay out values as a buffer holds them.
    conversions: TokenStream,
    groups: Vec<TokenStream>,
    immediates: Vec<TokenStream>,
}

impl Signatures {
    fn add_to_both(&mut self, parameter: TokenStream) {
        self.record.0.push(parameter.clone());
        self.run.0.push(parameter);
    }

    fn add_array(&mut self, name: &Ident, array: &ArrayParameter, element: &TokenStream) {
        let slice = quote!(impl kernel::AsSlice<'a>);
        let (ty, given) = match array.list_offset {
            Some(_) => {
                (quote!(kernel::List<#slice, #slice>), quote!(#name.items.to_slice(), Some(#name.length.to_slice())))
            }
            None => (slice, quote!(#name.to_slice(), None)),
        };
        self.record.0.push(quote!(#name: #ty));
        self.record.1.push(quote!(kernel::runtime::Given::Array(#given)));
        let (ty, host) = match (array.list_offset, array.written) {
            (Some(_), _) => (
                quote!(kernel::List<&mut [#element], &mut u32>),
                quote!(Mutable(::bytemuck::cast_slice_mut(#name.items), Some(#name.length))),
            ),
            (None, true) => (quote!(&mut [#element]), quote!(Mutable(::bytemuck::cast_slice_mut(#name), None))),
            (None, false) => (quote!(&[#element]), quote!(Slice(::bytemuck::cast_slice(#name)))),
        };
        self.run.0.push(quote!(#name: #ty));
        self.run.1.push(quote!(kernel::runtime::Host::#host));
    }
}

/// Leaves the buffers of kernels out of `reflection`. Since the steps of a kernel share a layout, each then uses the
/// resources that any of them does.
pub fn without_buffers(mut reflection: Reflection) -> Reflection {
    reflection.resources = reflection.declared_resources().cloned().collect();
    for kernel in &reflection.kernels {
        let names = reflection.resources.iter().map(|resource| &resource.name);
        let used: Vec<_> = names.filter(|name| reflection.is_used_by(kernel, name)).cloned().collect();
        let steps = reflection.entries.iter_mut().filter(|entry| kernel.has_step(&entry.name));
        steps.for_each(|entry| entry.uses.extend(used.iter().cloned()));
    }
    reflection
}

impl Part<'_> {
    /// The types of the file's own groups that `kernel` uses.
    fn groups_of<'g>(&self, kernel: &Kernel, groups: &'g Groups) -> Vec<(u32, &'g GroupType)> {
        let first = kernel.steps.first().and_then(|step| self.reflection.entry(&step.entry));
        let chosen = first.map(|entry| self.chosen_by(entry)).unwrap_or_default();
        let mut used: Vec<_> = self.reflection.resources_beside(kernel).iter().map(|each| each.group).collect();
        used.dedup();
        let find = |index: u32| {
            let here = || chosen.iter().filter(|(group, _)| *group == index).map(|(_, name)| *name);
            Some((index, groups.get(&index)?.iter().find(|each| here().eq(&each.choice))?))
        };
        used.into_iter().filter_map(find).collect()
    }
}

impl Generator<'_> {
    pub fn kernels(&mut self, wgsl: &Wgsl, groups: &Groups) -> TokenStream {
        let part = self.part;
        if part.reflection.kernels.is_empty() {
            return quote!();
        }
        // The shaders of one invocation share it, and so its types.
        let module = match self.defined.get("kernel") {
            Some((first, _)) => quote!(pub use super::#first::kernel;),
            None => {
                self.defined.insert("kernel".to_owned(), (part.name.clone(), format_ident!("kernel")));
                let contents = runtime::module();
                quote! {
                    /// What the calls of kernels take and give.
                    #[allow(dead_code, clippy::all)]
                    pub mod kernel { #contents }
                }
            }
        };
        let kernels = part.reflection.kernels.iter().map(|each| self.kernel(each, wgsl, &part.groups_of(each, groups)));
        quote!(#(#kernels)* #module)
    }

    fn kernel(&mut self, kernel: &Kernel, wgsl: &Wgsl, groups: &[(u32, &GroupType)]) -> TokenStream {
        let Signatures { record: (recorded, given), run: (ran, hosted), conversions, groups: set, immediates } =
            self.signatures(kernel, groups);
        let resources = quote!(kernel::runtime::Resources { groups: &[#(#set),*], immediates: &[#(#immediates),*] });
        let (result, decode) = kernel.result.as_ref().map_or((quote!(()), quote!(|_| ())), |each| self.result(each));
        let (new, name) =
            (self.constructor(kernel, wgsl, groups), self.names.camel(&format!("{} kernel", kernel.name)));
        let doc = doc(kernel.doc.as_deref(), &format!("The kernel `{}`.", kernel.name));
        quote! {
            #doc
            #[derive(Clone, Debug)]
            pub struct #name(kernel::runtime::Pipelines);

            #[allow(dead_code, clippy::all)]
            impl #name {
                #new

                /// Records a call. It submits nothing and waits for nothing. If it fails, it has recorded nothing.
                pub fn record<'a>(&self, encoder: &mut ::wgpu::CommandEncoder, #(#recorded),*)
                    -> ::core::result::Result<kernel::Call<#result>, kernel::Error>
                {
                    #conversions
                    self.0.record(encoder, &[#(#given),*], #resources).map(|result| kernel::Call::new(result, #decode))
                }

                /// Uploads the slices, submits one call, and reads back its result and the slices that it writes.
                pub async fn run(&self, queue: &::wgpu::Queue, #(#ran),*)
                    -> ::core::result::Result<#result, kernel::Error>
                {
                    #conversions
                    let bytes = self.0.run(queue, &mut [#(#hosted),*], #resources).await?;
                    ::core::result::Result::Ok(bytes.as_slice()).map(#decode)
                }
            }
        }
    }

    fn constructor(&mut self, kernel: &Kernel, wgsl: &Wgsl, groups: &[(u32, &GroupType)]) -> TokenStream {
        let Part { shader, reflection, .. } = self.part;
        let beside: Vec<_> = groups.iter().flat_map(|(_, group)| &group.resources).collect();
        let limits = shader.kernel_limits(reflection, kernel, &beside).into_iter().map(|(limit, needed)| {
            self.needs.at_least(limit, needed);
            let (name, unit, needed) = (limit.name(), limit.unit(), Literal::u64_unsuffixed(needed));
            let field = format_ident!("{name}");
            quote!((#needed, #unit, #name, limits.#field.into()))
        });
        let layouts =
            groups.iter().map(|(index, GroupType { name, .. })| quote!((#index, #name::layout(&shader.device))));
        let immediates = reflection.immediates.iter().filter(|each| reflection.is_used_by(kernel, &each.name));
        let immediate_size = number(immediates.map(|each| each.size.next_multiple_of(4)).max().unwrap_or(0));
        let (plan, entries) = (runtime::plan(kernel), kernel.steps.iter().map(|step| wgsl.name(&step.entry)));
        quote! {
            /// Makes its pipelines, with the overrides that `shader` has now. A limit that is too low is an error.
            pub fn new(shader: &Shader) -> ::core::result::Result<Self, kernel::Error> {
                let (plan, limits) = ({ use self::kernel::runtime::*; #plan }, shader.device.limits());
                kernel::runtime::check_limits(&plan, [#(#limits),*])?;
                ::core::result::Result::Ok(Self(kernel::runtime::Pipelines::new(
                    &shader.device,
                    plan,
                    (&shader.module, &[#(#entries),*]),
                    &shader.overrides.constants(),
                    (&[#(#layouts),*], #immediate_size),
                )))
            }
        }
    }

    /// Its own parameters come first, then the file's groups that it uses, and last the immediates.
    fn signatures(&mut self, kernel: &Kernel, groups: &[(u32, &GroupType)]) -> Signatures {
        let (mut names, mut all) = (Names::reserving(&["encoder", "queue"]), Signatures::default());
        for parameter in &kernel.parameters {
            let name = names.snake(&parameter.name);
            match &parameter.kind {
                ParameterKind::Array(array) => {
                    let whole =
                        Type::Array { element: array.element.clone().into(), length: None, stride: array.stride };
                    all.add_array(&name, array, &self.rust_type(&whole).stored);
                }
                ParameterKind::Value(stored) => {
                    let (ty, convert) = self.value(stored);
                    if convert.to_string() != "value" {
                        all.conversions.extend(quote!(let #name = { let value = #name; #convert };));
                    }
                    all.add_to_both(quote!(#name: #ty));
                    let given = quote!(kernel::runtime::Given::Value(::bytemuck::bytes_of(&#name)));
                    all.run.1.push(quote!(kernel::runtime::Host::Given(#given)));
                    all.record.1.push(given);
                }
            }
        }
        for (index, GroupType { bound, resources, .. }) in groups {
            let name = names.snake(&format!("group{index}"));
            all.add_to_both(quote!(#name: &#bound));
            let dynamic = resources.iter().filter(|resource| self.hints.dynamic.contains(&resource.name));
            let offsets: Vec<_> = dynamic.map(|resource| names.snake(&format!("{} offset", resource.name))).collect();
            offsets.iter().for_each(|offset| all.add_to_both(quote!(#offset: u32)));
            all.groups.push(quote!((#index, &#name.0, &[#(#offsets),*])));
        }
        let reflection = &self.part.reflection;
        for immediate in reflection.immediates.iter().filter(|each| reflection.is_used_by(kernel, &each.name)) {
            let (name, ty) = (names.snake(&immediate.name), self.rust_type(&immediate.ty).stored);
            all.add_to_both(quote!(#name: &#ty));
            let steps = reflection.steps_that_use(kernel, &immediate.name);
            all.immediates.extend(steps.map(|step| quote!((#step, ::bytemuck::bytes_of(#name)))));
        }
        all
    }

    /// The Rust type of a value parameter, and an expression that lays out such a `value` as the arguments hold it.
    fn value(&mut self, stored: &Stored) -> (TokenStream, TokenStream) {
        match (truths(&stored.declared, &stored.ty), unpadded(&self.part.reflection, &stored.ty)) {
            (Some((ty, true)), _) => (ty, quote!(value.map(u32::from))),
            (Some((ty, false)), _) => (ty, quote!(u32::from(value))),
            (None, Some(index)) => {
                let RustType { stored: ty, size, .. } = self.buffer_struct(index);
                let (used, whole) = (number(size), number(stored.size));
                let padded = quote!({
                    let mut bytes = [0u8; #whole];
                    bytes[..#used].copy_from_slice(::bytemuck::bytes_of(&value));
                    bytes
                });
                (ty, padded)
            }
            (None, None) => self.rust_type(&stored.ty).plain(),
        }
    }

    /// The Rust type of a result, and a closure that makes one from its bytes.
    fn result(&mut self, stored: &Stored) -> (TokenStream, TokenStream) {
        let fields = match stored.ty {
            Type::Struct { index, .. } => &self.part.reflection.structs[index].fields[..],
            _ => &[],
        };
        let field = |name: &str| fields.iter().find(|field| field.name == name);
        let inner = stored.declared.split(" | ").find(|part| !matches!(*part, "undefined" | "null"));
        let (ty, value) = match (field("value"), field("present"), inner) {
            (Some(value), Some(present), Some(inner)) if inner != stored.declared => {
                let (ty, value) = self.decoded(inner, &value.ty, value.offset);
                let (_, is_present) = self.decoded("bool", &present.ty, present.offset);
                (quote!(Option<#ty>), quote!(if #is_present { Some(#value) } else { None }))
            }
            _ => self.decoded(&stored.declared, &stored.ty, 0),
        };
        (ty, quote!(|bytes: &[u8]| #value))
    }

    /// The type and the value of what lies at `offset` in the variable `bytes`.
    fn decoded(&mut self, declared: &str, ty: &Type, offset: u32) -> (TokenStream, TokenStream) {
        let RustType { stored, size, .. } = self.rust_type(ty);
        let (start, end) = (number(offset), number(offset + size));
        let value = quote!(::bytemuck::pod_read_unaligned::<#stored>(&bytes[#start..#end]));
        match truths(declared, ty) {
            Some((ty, true)) => (ty, quote!(#value.map(|lane| lane != 0))),
            Some((ty, false)) => (ty, quote!(#value != 0)),
            None => (stored, value),
        }
    }
}

/// The layout that other buffers give the struct `ty`, if the arguments only pad its end. One Rust type serves both.
fn unpadded(reflection: &Reflection, ty: &Type) -> Option<usize> {
    let Type::Struct { index, .. } = *ty else { return None };
    let padded = &reflection.structs[index];
    let is_alike = |(ours, theirs): (&Field, &Field)| ours.offset == theirs.offset && ours.ty == theirs.ty;
    reflection.structs.iter().position(|other| {
        (&other.name, &other.origin) == (&padded.name, &padded.origin)
            && other.size < padded.size
            && padded.fields.iter().zip(&other.fields).all(is_alike)
    })
}

/// The Rust type for a `bool` or a vector of them, which a buffer holds as `u32`s, and whether it is a vector.
fn truths(declared: &str, ty: &Type) -> Option<(TokenStream, bool)> {
    match (declared, ty) {
        ("bool", _) => Some((quote!(bool), false)),
        ("vec2b" | "vec3b" | "vec4b", Type::Vector { length, .. }) => {
            let length = number(*length);
            Some((quote!([bool; #length]), true))
        }
        _ => None,
    }
}
