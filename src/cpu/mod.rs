//! Runs a shader with no GPU: call a function or a kernel, dispatch a compute entry, or draw.
//!
//! ```
//! let shader = naga_ts::Frontend::new().compile("export const brighten = (c: vec3, by: f32): vec3 => c * by;")?;
//! let color: [f32; 3] = naga_ts::cpu::Cpu::new(&shader).call("brighten", ([0.5, 0.25, 0.], 2))?;
//! assert_eq!(color, [1., 0.5, 0.]);
//! # Ok::<(), naga_ts::Error>(())
//! ```
//!
//! It reads only the finished module. Where a GPU would go on silently, it stops with the line of
//! TypeScript: at an index out of range, a race, or an endless loop.
//!
//! The technique is a GPU's own, SIMT: many invocations run in lockstep, one to a lane, and a mask
//! says which of them take the current branch. That spreads the cost of interpreting over all lanes.

// Each layer imports only those below it:
//
//   call, kernel, dispatch, draw       the ways to run
//   console                            the log of a run
//   stage, json                        a program's inputs and outputs
//   compile                            naga's IR to a program
//   program, value, machine            closures, and the registers that they work on
//   resources, workgroup, races        memory
//   formulas                           constants and overrides
//   elementary, texture, format, word, fault

mod call;
mod compile;
mod console;
mod dispatch;
mod draw;
mod elementary;
mod fault;
mod format;
mod formulas;
mod json;
mod kernel;
mod machine;
mod program;
mod races;
mod resources;
mod stage;
#[cfg(test)]
mod tests;
mod texture;
mod value;
mod word;
mod workgroup;

pub use call::Call;
pub use draw::{Attribute, Draw, Frame};
pub use kernel::{Packed, PackedArgument};
pub use texture::{Address, Compare, Filter, Sampler, Texture};

use crate::reflect::{Reflection, ResourceKind};
use crate::{Code, Error, Shader, Span};
use fault::Fault;
use program::Program;
use resources::Resources;
use std::sync::Arc;

/// A shader, and what is bound to it.
#[derive(Debug)]
pub struct Cpu<'s> {
    shader: &'s Shader,
    reflection: Arc<Reflection>,
    resources: Resources,
    /// How many loop iterations a call, a workgroup or a batch of fragments may take. It may also do only 100
    /// operations on scalars for each, or a million if that is more. A kernel gets as much again for each 4096 elements
    /// in its arrays.
    pub step_limit: u64,
    /// Whether a kernel is stopped where two of its trips race on a buffer. It is on at first.
    pub detects_races: bool,
    /// The one invocation whose calls of `console` are kept, if not all are. A pixel is `[x, y, 0]`.
    pub console_only: Option<[u32; 3]>,
    listener: Option<Arc<console::Listener>>,
}

/// The sorts of global that a host binds.
#[derive(Clone, Copy, PartialEq)]
enum GlobalKind {
    /// An immediate is one too.
    Buffer,
    Texture,
    Sampler,
}

impl GlobalKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Buffer => "buffer",
            Self::Texture => "texture",
            Self::Sampler => "sampler",
        }
    }
}

impl<'s> Cpu<'s> {
    /// Starts with no buffers or textures, default samplers and default overrides.
    pub fn new(shader: &'s Shader) -> Self {
        Self::with_reflection(shader, shader.reflect())
    }

    fn with_reflection(shader: &'s Shader, reflection: Reflection) -> Self {
        let globals = || 0..shader.module.global_variables.len();
        let log = shader.origins.console.as_ref().map(|console| console.buffer.index());
        let resources = Resources {
            buffers: globals().map(|global| (Some(global) == log).then(console::unheard)).collect(),
            textures: globals().map(|_| None).collect(),
            samplers: globals().map(|_| Sampler::default()).collect(),
            overrides: Default::default(),
            long_atomics: Default::default(),
            watch: None,
        };
        Self {
            shader,
            reflection: reflection.into(),
            resources,
            step_limit: 10_000_000,
            detects_races: true,
            console_only: None,
            listener: None,
        }
    }

    /// A copy for one run, which shares the memory and can bind more. No one hears its log but through `self`.
    fn fork(&self) -> Self {
        Self { reflection: self.reflection.clone(), resources: self.resources.clone(), listener: None, ..*self }
    }

    /// Sets an override, by its name or its id. `true` is 1. Those derived from it follow.
    pub fn set_override(&mut self, name: &str, value: impl Into<f64>) -> Result<(), Error> {
        let (module, value) = (&self.shader.module, value.into());
        let is_meant = |each: &naga::Override| {
            each.name.as_deref() == Some(name) || each.id.is_some_and(|id| name.parse() == Ok(id))
        };
        let (handle, found) = module.overrides.iter().find(|(_, each)| is_meant(each)).ok_or_else(|| {
            self.shader.no_such("override", name, module.overrides.iter().flat_map(|(_, each)| each.name.as_deref()))
        })?;
        let scalar = module.types[found.ty].inner.scalar();
        let literal =
            scalar.and_then(|scalar| crate::reflect::Scalar::from(scalar).literal(value)).ok_or_else(|| {
                self.misuse(format!("the override `{name}` cannot be {value}"), "give a value that its type holds")
            })?;
        self.resources.overrides.insert(handle, literal);
        Ok(())
    }

    fn misuse(&self, message: String, help: &str) -> Error {
        self.shader.refuse(Code::BadSetting, Span::default(), message, help)
    }

    /// The global called `name`, if it is of this kind.
    fn global(&self, kind: GlobalKind, name: &str) -> Result<(usize, &'s naga::GlobalVariable), Error> {
        let kind_of = |name: &str| match self.reflection.resource(name).map(|resource| &resource.kind) {
            Some(ResourceKind::Sampler { .. }) => GlobalKind::Sampler,
            None | Some(ResourceKind::Buffer { .. }) => GlobalKind::Buffer,
            Some(_) => GlobalKind::Texture,
        };
        let supplied = self
            .shader
            .module
            .global_variables
            .iter()
            .filter(|(_, global)| global.binding.is_some() || global.space == naga::AddressSpace::Immediate);
        let known: Vec<_> = supplied
            .filter_map(|(handle, global)| {
                Some((global.name.as_deref().filter(|name| kind_of(name) == kind)?, handle.index(), global))
            })
            .collect();
        let found = known.iter().find(|(each, ..)| *each == name).map(|&(_, index, global)| (index, global));
        found.ok_or_else(|| self.shader.no_such(kind.noun(), name, known.iter().map(|(name, ..)| *name)))
    }

    /// Fills a buffer or an immediate, in the layout that a GPU would have.
    pub fn set_buffer(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let ((index, global), module) = (self.global(GlobalKind::Buffer, name)?, &self.shader.module);
        let least = match module.types[global.ty].inner {
            naga::TypeInner::BindingArray { .. } => 0,
            ref inner => inner.size(module.to_ctx()) as usize,
        };
        if !(least..1 << 31).contains(&bytes.len()) {
            return Err(self.misuse(
                format!("`{name}` takes from {least} bytes to 2 GiB, not {}", bytes.len()),
                "include the padding that reflection shows",
            ));
        }
        self.resources.buffers[index] = Some(resources::words_of(bytes));
        Ok(())
    }

    /// What a buffer holds now.
    pub fn buffer(&self, name: &str) -> Result<Vec<u8>, Error> {
        Ok(resources::bytes_of(self.resources.buffer(self.global(GlobalKind::Buffer, name)?.0)))
    }

    /// Binds a texture.
    pub fn set_texture(&mut self, name: &str, texture: Texture) -> Result<(), Error> {
        let (index, _) = self.global(GlobalKind::Texture, name)?;
        self.resources.textures[index] = Some(texture.into());
        Ok(())
    }

    /// The texture bound as `name`, with whatever has been stored into it.
    pub fn texture(&self, name: &str) -> Option<&Texture> {
        self.resources.textures[self.global(GlobalKind::Texture, name).ok()?.0].as_deref()
    }

    /// Binds a sampler.
    pub fn set_sampler(&mut self, name: &str, sampler: Sampler) -> Result<(), Error> {
        let (index, _) = self.global(GlobalKind::Sampler, name)?;
        self.resources.samplers[index] = sampler;
        Ok(())
    }

    fn error(&self, fault: Fault, invocation: &str) -> Error {
        self.shader.refuse(Code::Execution, fault.span.into(), fault.message + invocation, fault.help)
    }

    fn compile(&self, function: &naga::Function, info: &naga::valid::FunctionInfo) -> Result<Program, Error> {
        compile::compile(self.shader, &self.resources, function, info).map_err(|fault| self.error(*fault, ""))
    }
}
