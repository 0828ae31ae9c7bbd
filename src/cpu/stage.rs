//! A compiled entry point, with the registers of its inputs and outputs.

use super::Cpu;
use super::fault::unsupported;
use super::machine::Reg;
use super::program::Program;
use super::value::Value;
use crate::{Error, Span};
use naga::{Binding, Interpolation, ShaderStage, TypeInner};

/// An input or an output of an entry, and its registers.
pub struct Port {
    pub binding: Binding,
    pub scalar: naga::Scalar,
    /// Whether its two words are an `f64`.
    pub is_double: bool,
    pub regs: Vec<Reg>,
}

impl Port {
    pub fn location(&self) -> Option<u32> {
        if let Binding::Location { location, .. } = self.binding { Some(location) } else { None }
    }
}

/// An entry, ready to run.
pub struct Stage<'s> {
    pub entry: &'s naga::EntryPoint,
    pub program: Program,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub span: Span,
}

impl Cpu<'_> {
    pub(super) fn stage(&self, stage: ShaderStage, name: &str) -> Result<Stage<'_>, Error> {
        let module = &self.shader.module;
        let entries = || module.entry_points.iter().enumerate().filter(|(_, entry)| entry.stage == stage);
        let span_of = |index: usize| self.reflection.entries[index].origin.span;
        let lack = |index, what| unsupported(span_of(index).into(), what).map_err(|fault| self.error(*fault, ""));
        let is_meshing = |entry: &naga::EntryPoint| matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh);
        if let Some(index) = module.entry_points.iter().position(|entry| entry.name == name && is_meshing(entry)) {
            return lack(index, "mesh or task entries");
        }
        let kind = format!("{stage:?} entry").to_lowercase();
        let (index, entry) = entries()
            .find(|(_, entry)| entry.name == name)
            .ok_or_else(|| self.shader.no_such(&kind, name, entries().map(|(_, entry)| entry.name.as_str())))?;
        let program = self.compile(&entry.function, self.shader.info.get_entry_point(index))?;
        let ports = |ty: naga::Handle<naga::Type>, binding: &Option<Binding>, regs: &[Reg]| {
            let parts = match &module.types[ty].inner {
                TypeInner::Struct { members, .. } => {
                    members.iter().map(|member| (member.ty, &member.binding)).collect()
                }
                _ => vec![(ty, binding)],
            };
            let mut regs = regs.iter().copied();
            let port = |(ty, binding): (naga::Handle<naga::Type>, &Option<Binding>)| {
                let inner = &module.types[ty].inner;
                let scalar = inner.scalar().unwrap_or(naga::Scalar::F32);
                Some(Port {
                    binding: binding.clone()?,
                    scalar,
                    is_double: self.shader.is_double(ty),
                    regs: regs
                        .by_ref()
                        .take((inner.size(module.to_ctx()) / u32::from(scalar.width)) as usize)
                        .collect(),
                })
            };
            parts.into_iter().filter_map(port).collect::<Vec<_>>()
        };
        let inputs: Vec<_> = entry
            .function
            .arguments
            .iter()
            .zip(&program.routine.arguments)
            .flat_map(|(argument, value)| {
                if let Value::Words(regs) = value { ports(argument.ty, &argument.binding, regs) } else { Vec::new() }
            })
            .collect();
        let outputs: Vec<_> = entry
            .function
            .result
            .iter()
            .flat_map(|result| ports(result.ty, &result.binding, &program.routine.result))
            .collect();
        let lacking = inputs.iter().chain(&outputs).find_map(|port| match port.binding {
            Binding::Location { interpolation: Some(Interpolation::PerVertex), .. } => Some("per-vertex inputs"),
            Binding::Location { per_primitive: true, .. } => Some("per-primitive inputs"),
            _ => (port.scalar.width == 8).then_some("inputs or outputs of 64 bits"),
        });
        match lacking {
            Some(what) => lack(index, what),
            None => Ok(Stage { entry, program, inputs, outputs, span: span_of(index) }),
        }
    }
}
