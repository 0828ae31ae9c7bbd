//! Calls a kernel function on wgpu.

mod argument;
mod runtime;

pub use argument::Argument;
pub(super) use runtime::Mapping;
pub use runtime::{AsSlice, List};

use super::Console;
use super::layouts::{by_group, by_slot};
use super::shared::create_group_layout;
use crate::diagnostic::Report;
use crate::reflect::{self, Origin, Reflection, Unmet};
use crate::{Code, Error, Shader, Sources};
use bytemuck::{NoUninit, Pod};
use runtime::{Host, Pipelines, Readback, Resources, SetGroup, check_limits};
use std::sync::Arc;

/// The pipelines of a kernel function.
///
/// ```no_run
/// # async fn example(device: &wgpu::Device, queue: &wgpu::Queue, buffer: &wgpu::Buffer)
/// # -> Result<(), naga_ts::Error> {
/// let shader = naga_ts::Frontend::new().compile(
///     "export function scale(xs: f32[], factor: f32) { for (let i = 0; i < xs.length; i++) xs[i] *= factor; }",
/// )?;
/// let scale = naga_ts::gpu::Kernel::new(device, &shader, "scale")?;
/// let mut encoder = device.create_command_encoder(&Default::default());
/// scale.record(&mut encoder, [buffer.into(), 2.into()])?;
/// queue.submit([encoder.finish()]);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Kernel {
    pipelines: Pipelines,
    sources: Arc<Sources>,
    structs: Vec<reflect::Struct>,
    groups: Vec<Group>,
    immediates: Vec<Immediate>,
}

/// A bind group of the file's own that the kernel uses.
#[derive(Clone, Debug)]
struct Group {
    /// The first resource that it uses there.
    resource: reflect::Resource,
    /// Whether it holds the buffer of `console`, and whether it holds any other.
    has_console: bool,
    has_others: bool,
    layout: wgpu::BindGroupLayout,
    set: Option<wgpu::BindGroup>,
}

#[derive(Clone, Debug)]
struct Immediate {
    declared: reflect::Immediate,
    /// The steps that use it.
    steps: Vec<usize>,
    set: Option<Vec<u8>>,
}

impl Kernel {
    /// Makes the pipelines of the kernel `name`. A limit of the device that is too low for it is an error at its line.
    pub fn new(device: &wgpu::Device, shader: &Shader, name: &str) -> Result<Self, Error> {
        Self::with_overrides(device, shader, name, &[])
    }

    /// The same, with values for overrides. Each goes by its name, even if it has an id, and `true` is 1.
    pub fn with_overrides(
        device: &wgpu::Device,
        shader: &Shader,
        name: &str,
        overrides: &[(&str, f64)],
    ) -> Result<Self, Error> {
        let reflection = shader.reflect();
        let known = reflection.kernels.iter().map(|kernel| kernel.name.as_str());
        let plan = reflection.kernel(name).ok_or_else(|| shader.no_such("kernel", name, known))?;
        let (limits, needs) =
            (device.limits(), shader.kernel_limits(&reflection, plan, &reflection.resources_beside(plan)));
        let needs = needs.into_iter().map(|(limit, needed)| (needed, limit.unit(), limit.name(), limit.get(&limits)));
        check_limits(plan, needs).map_err(|unmet| located(unmet, &shader.sources))?;
        shader.check_overrides(plan, overrides)?;
        let module = shader.create_module(device)?;
        let entries: Vec<_> = plan.steps.iter().map(|step| module.name(&step.entry)).collect();
        let constants: Vec<_> = overrides.iter().map(|(name, value)| (module.name(name), *value)).collect();
        let (groups, immediates) = (own_groups(device, &reflection, plan), own_immediates(&reflection, plan));
        let layouts: Vec<_> = groups.iter().map(|group| (group.resource.group, group.layout.clone())).collect();
        let size = immediates.iter().map(|each| each.declared.size.next_multiple_of(4)).max().unwrap_or(0);
        let pipelines = Pipelines::new(device, plan.clone(), (&module, &entries), &constants, (&layouts, size));
        Ok(Self { pipelines, sources: shader.sources.clone(), structs: reflection.structs, groups, immediates })
    }

    /// Its parameters, its result and its steps.
    pub fn plan(&self) -> &reflect::Kernel {
        &self.pipelines.plan
    }

    /// The layout of one of the file's own groups, if the kernel uses it. It equals that of
    /// [`Reflection::create_layouts`], so one bind group serves the kernel and the file's entries.
    pub fn bind_group_layout(&self, index: u32) -> Option<&wgpu::BindGroupLayout> {
        self.groups.iter().find(|group| group.resource.group == index).map(|group| &group.layout)
    }

    /// Sets one of the file's own groups, for the calls from now on. One that the kernel does not use is passed over.
    pub fn set_bind_group(&mut self, index: u32, group: &wgpu::BindGroup) {
        let used = self.groups.iter_mut().filter(|each| each.resource.group == index);
        used.for_each(|each| each.set = Some(group.clone()));
    }

    /// Has the calls from now on log to `console`, which must be made for the same shader. If the kernel logs nothing,
    /// it is passed over. Where group 0 holds resources of the file too, this is an error: add [`Console::entry`] to
    /// that bind group.
    pub fn set_console(&mut self, console: &Console) -> Result<(), Error> {
        let Some(group) = self.groups.iter_mut().find(|group| group.has_console) else { return Ok(()) };
        let Some(entry) = console.entry().filter(|_| !group.has_others) else {
            let (message, help) = match group.has_others {
                true => {
                    ("group 0 holds more than the console", "add `Console::entry` to it, and call `set_bind_group`")
                }
                false => ("this console is for a shader that records nothing", "make it for the kernel's own shader"),
            };
            return Err(located(unmet(&self.pipelines.plan.origin, message.to_owned(), help), &self.sources));
        };
        let descriptor = wgpu::BindGroupDescriptor { label: Some("console"), layout: &group.layout, entries: &[entry] };
        group.set = Some(console.device.create_bind_group(&descriptor));
        Ok(())
    }

    /// Sets the immediate `name`, for the calls from now on. One that the kernel does not use is passed over.
    pub fn set_immediate<T: NoUninit>(&mut self, name: &str, value: &T) {
        self.set_immediate_bytes(name, bytemuck::bytes_of(value));
    }

    /// The same, from bytes.
    pub fn set_immediate_bytes(&mut self, name: &str, bytes: &[u8]) {
        let used = self.immediates.iter_mut().filter(|each| each.declared.name == name);
        used.for_each(|each| each.set = Some(bytes.to_vec()));
    }

    /// Records a call, with an [`Argument`] for each parameter. It submits nothing and waits for nothing, and a later
    /// call sees what this one writes. If it fails, it has recorded nothing.
    pub fn record<'a>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<Call, Error> {
        let mut arguments: Vec<_> = arguments.into_iter().collect();
        let mut record = || {
            let prepared = self.prepare(&mut arguments)?.into_iter().zip(&self.plan().parameters);
            let given = prepared.map(|(argument, parameter)| match argument {
                Host::Given(given) => Ok(given),
                _ => Err(unmet(
                    &parameter.origin,
                    format!("`{}` lies in the host's memory", parameter.name),
                    "pass a buffer, or call `run` in place of `record`",
                )),
            });
            let given = given.collect::<Result<Vec<_>, _>>()?;
            let (groups, immediates) = (&self.groups()?, &self.immediates()?);
            self.pipelines.record(encoder, &given, Resources { groups, immediates })
        };
        let result = record().map_err(|unmet| located(unmet, &self.sources))?;
        Ok(Call { result, sources: self.sources.clone() })
    }

    /// Uploads the slices among `arguments`, submits one call, and reads back its result and the slices that it writes.
    /// `T` is as for [`Call::read`]. This suits a first try: for speed, keep data in buffers and use `record`.
    pub async fn run<'a, T: Pod>(
        &self,
        queue: &wgpu::Queue,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<T, Error> {
        check_result::<T>(self.plan()).map_err(|unmet| located(unmet, &self.sources))?;
        Ok(bytemuck::pod_read_unaligned(&self.run_bytes(queue, arguments).await?))
    }

    /// The same, with the result as bytes.
    pub async fn run_bytes<'a>(
        &self,
        queue: &wgpu::Queue,
        arguments: impl IntoIterator<Item = Argument<'a>>,
    ) -> Result<Vec<u8>, Error> {
        let mut arguments: Vec<_> = arguments.into_iter().collect();
        let run = async {
            let (groups, immediates) = (&self.groups()?, &self.immediates()?);
            self.pipelines.run(queue, &mut self.prepare(&mut arguments)?, Resources { groups, immediates }).await
        };
        run.await.map_err(|unmet| located(unmet, &self.sources))
    }

    fn prepare<'a>(&self, arguments: &'a mut [Argument]) -> Result<Vec<Host<'a>>, Unmet> {
        self.pipelines.check_count(arguments.len())?;
        arguments
            .iter_mut()
            .zip(&self.plan().parameters)
            .map(|(argument, each)| argument.prepare(each, &self.structs))
            .collect()
    }

    fn groups(&self) -> Result<Vec<SetGroup<'_>>, Unmet> {
        let groups = self.groups.iter().map(|Group { resource, has_others, set, .. }| {
            let (name, index) = (&resource.name, resource.group);
            let help = if *has_others { "call `set_bind_group` first" } else { "call `set_console` first" };
            let message = || format!("`{}` uses `{name}`, and group {index} is not set", self.plan().name);
            let group = set.as_ref().ok_or_else(|| unmet(&resource.origin, message(), help))?;
            Ok((index, group, &[][..]))
        });
        groups.collect()
    }

    fn immediates(&self) -> Result<Vec<(usize, &[u8])>, Unmet> {
        let mut by_step = Vec::new();
        for Immediate { declared: reflect::Immediate { name, size, .. }, steps, set } in &self.immediates {
            let Some(bytes) = set.as_deref().filter(|bytes| bytes.len() == *size as usize) else {
                let message = format!("`{}` needs the {size} bytes of the immediate `{name}`", self.plan().name);
                return Err(unmet(
                    &self.plan().origin,
                    message,
                    "call `set_immediate` first, with a value of that size",
                ));
            };
            by_step.extend(steps.iter().map(|step| (*step, bytes)));
        }
        Ok(by_step)
    }
}

/// A recorded call of a [`Kernel`]. Dropping it does not cancel the call.
#[derive(Debug)]
pub struct Call {
    result: Readback,
    sources: Arc<Sources>,
}

impl Call {
    /// The result, once the encoder has been submitted. `T` has the layout of [`reflect::Kernel::result`]: it is `u32`
    /// for a `bool`, and `()` if there is none.
    ///
    /// On a native device this blocks its thread until the queue is done, and so needs no one else to poll.
    pub async fn read<T: Pod>(self) -> Result<T, Error> {
        check_result::<T>(&self.result.plan).map_err(|unmet| located(unmet, &self.sources))?;
        Ok(bytemuck::pod_read_unaligned(&self.read_bytes().await?))
    }

    /// The same, as bytes.
    pub async fn read_bytes(self) -> Result<Vec<u8>, Error> {
        self.result.bytes().await.map_err(|unmet| located(unmet, &self.sources))
    }
}

fn check_result<T>(plan: &reflect::Kernel) -> Result<(), Unmet> {
    let returned = match &plan.result {
        result if result.as_ref().map_or(0, |result| result.size as usize) == size_of::<T>() => return Ok(()),
        Some(result) => format!("a `{}` of {} bytes", result.declared, result.size),
        None => "nothing".to_owned(),
    };
    let message = format!("`{}` returns {returned}, which is no `{}`", plan.name, std::any::type_name::<T>());
    Err(unmet(&plan.origin, message, "ask for a type of that size: `u32` for a `bool`, and `()` for nothing"))
}

fn own_groups(device: &wgpu::Device, reflection: &Reflection, plan: &reflect::Kernel) -> Vec<Group> {
    let held = reflection.resources_beside(plan);
    let entries = by_group(&by_slot(held.iter().copied()).0, |each| !each.optional || each.fits(device));
    let mut used: Vec<_> = held.iter().copied().filter(|each| reflection.is_used_by(plan, &each.name)).collect();
    used.dedup_by_key(|each| each.group);
    let group = |resource: &reflect::Resource| {
        let layout = create_group_layout(device, &entries[resource.group as usize]);
        let holds = |is_console| {
            held.iter().any(|each| each.group == resource.group && reflection.is_console(each) == is_console)
        };
        Group { resource: resource.clone(), has_console: holds(true), has_others: holds(false), layout, set: None }
    };
    used.into_iter().map(group).collect()
}

fn own_immediates(reflection: &Reflection, plan: &reflect::Kernel) -> Vec<Immediate> {
    let immediate = |each: &reflect::Immediate| Immediate {
        declared: each.clone(),
        steps: reflection.steps_that_use(plan, &each.name).collect(),
        set: None,
    };
    reflection.immediates.iter().map(immediate).filter(|each| !each.steps.is_empty()).collect()
}

impl Shader {
    /// Refuses overrides with which wgpu could not make the pipelines of `plan`.
    fn check_overrides(&self, plan: &reflect::Kernel, overrides: &[(&str, f64)]) -> Result<(), Error> {
        if overrides.is_empty() && self.module.overrides.iter().all(|(_, each)| each.init.is_some()) {
            return Ok(());
        }
        let overrides = overrides.iter().map(|(name, value)| (name.to_string(), *value)).collect();
        let mut options = crate::emit::Options { overrides, ..Default::default() };
        for step in &plan.steps {
            options.entry = Some(step.entry.clone());
            crate::stack::on_large_stack(|| self.fix_overrides(&mut self.selected(&options)?, &options))?;
        }
        Ok(())
    }
}

fn unmet(origin: &Origin, message: String, help: &'static str) -> Unmet {
    Unmet { origin: origin.clone(), message, help }
}

fn located(Unmet { origin, message, help }: Unmet, sources: &Arc<Sources>) -> Error {
    let mut report = Report::default();
    report.error(Code::BadSetting, origin.span, message).help(help);
    Error::new(report, sources.clone())
}
