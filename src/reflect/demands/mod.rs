//! What a module asks of each [`Limit`], and which lines ask it.
//!
//! One walk finds every [`Demand`]. Reflection keeps the largest for each limit, the compiler warns of those above
//! WebGPU's defaults, and `create_module` compares them with a device. The counts follow wgpu-core's validation, for
//! the layouts that reflection makes and with each override at its default.
//!
//! ```text
//! let a: workgroup<array<f32, 4096>>;    16384
//! let b: workgroup<f32>;                 16400    warning[TS8128]: `main` needs 16400 bytes of workgroup memory, ...
//! ```

#[cfg(any(feature = "wgpu", feature = "bindings"))]
mod kernels;
mod memory;
mod ports;
mod resources;

pub(crate) use resources::count_in_stages;

use super::{Formulas, Limit};
use crate::diagnostic::{Code, Report};
use crate::{Shader, Span};
use naga::{Handle, Literal, Module, Override, ShaderStage};
use std::collections::BTreeMap;

/// What WGSL promises for the variables of one function, and for the private ones of one entry.
const VARIABLE_BYTES: u64 = 8192;

/// An amount, and the place that asks for it.
type Part = (Span, u64);

/// What one thing needs of one limit.
pub(crate) struct Demand<'d> {
    bound: Bound,
    subject: Subject<'d>,
    /// They add up.
    parts: &'d [Part],
}

#[derive(Clone, Copy)]
enum Bound {
    Device(Limit),
    /// [`VARIABLE_BYTES`], which a host cannot raise, for the variables so described.
    Variables(&'static str),
}

#[derive(Clone, Copy)]
enum Subject<'d> {
    Named(&'d str),
    /// All its entries, since they share a layout.
    Stage(&'static str),
    /// One call, of a function that is built in.
    Call,
}

impl Demand<'_> {
    pub fn limit(&self) -> Option<Limit> {
        if let Bound::Device(limit) = self.bound { Some(limit) } else { None }
    }

    fn total(&self) -> u64 {
        self.parts.iter().map(|(_, amount)| amount).sum()
    }

    /// The place that takes the sum past `most`.
    pub fn excess(&self, most: u64) -> Option<Span> {
        let mut sum = 0;
        let passes = |(_, amount): &&Part| {
            sum += amount;
            sum > most
        };
        self.parts.iter().find(passes).map(|(span, _)| *span)
    }
}

impl std::fmt::Display for Demand<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.subject {
            Subject::Named(name) => write!(formatter, "`{name}`"),
            Subject::Stage(stage) => write!(formatter, "the {stage} stage"),
            Subject::Call => write!(formatter, "this call"),
        }?;
        match self.bound {
            Bound::Device(limit) => write!(formatter, " needs {} {}", self.total(), limit.unit()),
            Bound::Variables(kind) => write!(formatter, " needs {} bytes of {kind}", self.total()),
        }
    }
}

/// The walk.
struct Meter<'m> {
    shader: &'m Shader,
    module: &'m Module,
    found: &'m mut dyn FnMut(Demand),
}

impl Meter<'_> {
    fn need(&mut self, limit: Limit, subject: Subject, parts: &[Part]) {
        if !parts.is_empty() {
            (self.found)(Demand { bound: Bound::Device(limit), subject, parts });
        }
    }

    /// The default of an override that is a size.
    fn default_size(&self, size: Handle<Override>) -> u64 {
        at_least_one(Formulas::at_defaults(self.module).of_override(size))
    }

    fn workgroup_size(&mut self, entry: &naga::EntryPoint, span: Span) {
        let overrides = entry.workgroup_size_overrides.unwrap_or_default();
        let [x, y, z] = [0, 1, 2].map(|axis| match overrides[axis] {
            Some(size) => at_least_one(Formulas::at_defaults(self.module).scalar(size)),
            None => entry.workgroup_size[axis].into(),
        });
        let (all, longest) = (x.saturating_mul(y).saturating_mul(z), x.max(y).max(z));
        let counts: &[_] = match entry.stage {
            ShaderStage::Task => &[(Limit::TaskInvocations, all), (Limit::TaskInvocationsAlongAxis, longest)],
            ShaderStage::Mesh => &[(Limit::MeshInvocations, all), (Limit::MeshInvocationsAlongAxis, longest)],
            _ => &[
                (Limit::WorkgroupInvocations, all),
                (Limit::WorkgroupX, x),
                (Limit::WorkgroupY, y),
                (Limit::WorkgroupZ, z),
            ],
        };
        for &(limit, count) in counts {
            self.need(limit, Subject::Named(&entry.name), &[(span, count)]);
        }
    }
}

fn at_least_one(size: Option<Literal>) -> u64 {
    size.map_or(1, |size| (super::number(size) as u64).max(1))
}

impl Shader {
    pub(crate) fn for_each_demand(&self, mut found: impl FnMut(Demand)) {
        let mut meter = Meter { shader: self, module: &self.module, found: &mut found };
        meter.resources();
        self.origins.kernels.iter().for_each(|kernel| meter.kernel_resources(kernel));
        meter.memory();
        for (entry, (name, result)) in self.module.entry_points.iter().zip(&self.origins.entries) {
            match entry.stage {
                ShaderStage::Vertex => meter.vertex_ports(entry, *result),
                ShaderStage::Fragment => meter.fragment_ports(entry, *result),
                _ => meter.workgroup_size(entry, *name),
            }
            if let Some(mesh) = &entry.mesh_info {
                meter.mesh_ports(entry, mesh);
            }
        }
    }

    /// The least that each limit may be.
    pub(super) fn least_limits(&self) -> BTreeMap<Limit, u64> {
        let mut limits = BTreeMap::new();
        self.for_each_demand(|demand| {
            if let Some(limit) = demand.limit() {
                let least = limits.entry(limit).or_default();
                *least = demand.total().max(*least);
            }
        });
        limits
    }

    pub(crate) fn warn_above_default_limits(&self, report: &mut Report) {
        self.for_each_demand(|demand| {
            let most = demand.limit().map_or(Some(VARIABLE_BYTES), Limit::warned_above);
            let Some((most, span)) = most.and_then(|most| Some((most, demand.excess(most)?))) else { return };
            let help = match demand.limit() {
                Some(limit) => format!("use less, or have the host raise `{}` with `required_limits`", limit.name()),
                None => "keep large arrays in a buffer; a browser may refuse more, and no host can ask for it".into(),
            };
            let message = format!("{demand}, above WebGPU's default limit of {most}");
            let code = match demand.limit() {
                Some(Limit::WorkgroupInvocations | Limit::WorkgroupX | Limit::WorkgroupY | Limit::WorkgroupZ) => {
                    Code::LargeWorkgroup
                }
                _ => Code::AboveDefaultLimit,
            };
            report.error(code, span, message).help(help).as_warning();
        });
    }
}
