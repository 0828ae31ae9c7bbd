//! Makes the pipelines of a kernel, and records a call.

use super::Readback;
use crate::reflect::{ArrayParameter, Kernel, Parameter, ParameterKind, Unmet, Workgroups};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

/// A `&wgpu::Buffer` or a `wgpu::BufferSlice`.
pub trait AsSlice<'a> {
    /// The bytes that it stands for.
    fn to_slice(&self) -> wgpu::BufferSlice<'a>;
}

impl<'a> AsSlice<'a> for &'a wgpu::Buffer {
    fn to_slice(&self) -> wgpu::BufferSlice<'a> {
        self.slice(..)
    }
}

impl<'a> AsSlice<'a> for wgpu::BufferSlice<'a> {
    fn to_slice(&self) -> wgpu::BufferSlice<'a> {
        *self
    }
}

/// An array that a kernel pushes onto.
#[derive(Clone, Copy, Debug)]
pub struct List<Items, Length> {
    /// Room for the elements. One that does not fit is not stored.
    pub items: Items,
    /// A `u32`: how many there are before the call, and after it. It goes on counting once `items` is full. As a
    /// buffer it needs `COPY_SRC` and `COPY_DST`.
    pub length: Length,
}

/// An argument that a GPU can take as it is.
#[derive(Clone, Copy, Debug)]
pub enum Given<'a> {
    Value(&'a [u8]),
    /// The elements, and the length if it is a list.
    Array(wgpu::BufferSlice<'a>, Option<wgpu::BufferSlice<'a>>),
}

/// An index, a bind group and its dynamic offsets.
pub type SetGroup<'a> = (u32, &'a wgpu::BindGroup, &'a [u32]);

/// What a kernel uses of its file's own resources.
#[derive(Clone, Copy, Debug)]
pub struct Resources<'a> {
    pub groups: &'a [SetGroup<'a>],
    /// The index of each step that uses an immediate, and its bytes.
    pub immediates: &'a [(usize, &'a [u8])],
}

/// The argument for an array.
pub(super) struct Bound<'a> {
    pub parameter: &'a Parameter,
    pub array: &'a ArrayParameter,
    pub items: wgpu::BufferSlice<'a>,
    pub length: Option<wgpu::BufferSlice<'a>>,
}

/// A kernel on a device.
#[derive(Clone, Debug)]
pub struct Pipelines {
    pub plan: std::sync::Arc<Kernel>,
    pub(super) device: wgpu::Device,
    pub(super) limits: wgpu::Limits,
    layout: wgpu::BindGroupLayout,
    steps: Vec<wgpu::ComputePipeline>,
}

impl Pipelines {
    /// `entries` are the names of the steps in `module`, and `groups` the file's own groups that they use.
    pub fn new(
        device: &wgpu::Device,
        plan: Kernel,
        (module, entries): (&wgpu::ShaderModule, &[&str]),
        constants: &[(&str, f64)],
        (groups, immediate_size): (&[(u32, wgpu::BindGroupLayout)], u32),
    ) -> Self {
        let label = Some(plan.name.as_str());
        let layout = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &layout_entries(&plan) });
        let mut layouts = Vec::new();
        for (index, layout) in groups.iter().map(|(index, layout)| (*index, layout)).chain([(plan.group, &layout)]) {
            layouts.resize(layouts.len().max(index as usize + 1), None);
            layouts[index as usize] = Some(layout);
        }
        let descriptor = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &layouts, immediate_size };
        let whole = device.create_pipeline_layout(&descriptor);
        let pipeline = |entry: &&str| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&whole),
                module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                cache: None,
            })
        };
        let steps = entries.iter().map(pipeline).collect();
        Self { plan: plan.into(), device: device.clone(), limits: device.limits(), layout, steps }
    }

    /// Records a call, or else nothing at all.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        given: &[Given<'_>],
        resources: Resources<'_>,
    ) -> Result<Readback, Unmet> {
        let (mut arguments, arrays) = self.accept(given)?;
        let schedule = self.plan.schedule(&mut arguments)?;
        self.check_size(&self.plan.origin, &self.plan.name, schedule.scratch)?;

        // A new buffer is zero, and no other call in the submission can touch it.
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let scratch = self.plan.scratch.as_ref().map(|_| self.buffer(schedule.scratch.next_multiple_of(4), usage));
        let group = self.bind(&arguments, &arrays, scratch.as_ref());
        let lists =
            || arrays.iter().filter_map(|each| Some((each.length?, each.array.list_offset?, scratch.as_ref()?)));
        for (length, offset, scratch) in lists() {
            encoder.copy_buffer_to_buffer(length.buffer(), length.offset(), scratch, offset.into(), 4);
        }
        self.dispatch(encoder, &schedule.steps, (&group, scratch.as_ref()), resources);
        for (length, offset, scratch) in lists() {
            encoder.copy_buffer_to_buffer(scratch, offset.into(), length.buffer(), length.offset(), 4);
        }
        let result = self.plan.result.as_ref().zip(scratch.as_ref());
        Ok(self.read_back(encoder, result.map(|(stored, scratch)| (scratch, stored.offset.into(), stored.size.into()))))
    }

    pub(super) fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        let label = Some(self.plan.name.as_str());
        self.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false })
    }

    pub(super) fn buffer_with(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        let label = Some(self.plan.name.as_str());
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
    }

    fn bind(&self, arguments: &[u8], arrays: &[Bound<'_>], scratch: Option<&wgpu::Buffer>) -> wgpu::BindGroup {
        let uniform = self.buffer_with(arguments, BufferUsages::UNIFORM);
        // wgpu binds no empty buffer, so one element stands in. The kernel takes the length from its arguments.
        let dummy = |each: &Bound<'_>| self.buffer(each.array.stride.next_multiple_of(4).into(), BufferUsages::STORAGE);
        let dummies: Vec<_> = arrays.iter().map(|each| (each.items.size() == 0).then(|| dummy(each))).collect();
        let slices = arrays
            .iter()
            .zip(&dummies)
            .map(|(each, dummy)| (each.array.binding, dummy.as_ref().map_or(each.items, |dummy| dummy.slice(..))));
        let scratch = self.plan.scratch.as_ref().zip(scratch).map(|(plan, buffer)| (plan.binding, buffer.slice(..)));
        let entries: Vec<_> = std::iter::once((0, uniform.slice(..)))
            .chain(slices)
            .chain(scratch)
            .map(|(binding, slice)| {
                let size = wgpu::BufferSize::new(slice.size().next_multiple_of(4));
                let buffer = wgpu::BufferBinding { buffer: slice.buffer(), offset: slice.offset(), size };
                wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(buffer) }
            })
            .collect();
        let label = Some(self.plan.name.as_str());
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout: &self.layout, entries: &entries })
    }

    fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        sizes: &[Workgroups],
        (group, scratch): (&wgpu::BindGroup, Option<&wgpu::Buffer>),
        resources: Resources<'_>,
    ) {
        let is_empty = |size: &Workgroups| matches!(size, Workgroups::Direct(sides) if sides.contains(&0));
        let steps: Vec<_> = sizes.iter().enumerate().filter(|(_, size)| !is_empty(size)).collect();
        let mut counts = None;
        // The counts of an indirect step are copied out of the scratch, which takes a break between passes.
        for run in steps.chunk_by(|_, (_, next)| matches!(next, Workgroups::Direct(_))) {
            if let (Workgroups::Indirect(offset), Some(scratch)) = (run[0].1, scratch) {
                let usage = BufferUsages::INDIRECT | BufferUsages::COPY_DST;
                let counts = counts.get_or_insert_with(|| self.buffer(12, usage));
                encoder.copy_buffer_to_buffer(scratch, (*offset).into(), counts, 0, 12);
            }
            let label = Some(self.plan.name.as_str());
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
            pass.set_bind_group(self.plan.group, group, &[]);
            resources.groups.iter().for_each(|&(index, group, offsets)| pass.set_bind_group(index, group, offsets));
            for &(index, size) in run {
                pass.set_pipeline(&self.steps[index]);
                if let Some((_, bytes)) = resources.immediates.iter().find(|(step, _)| *step == index) {
                    let mut words = bytes.to_vec();
                    words.resize(bytes.len().next_multiple_of(4), 0);
                    pass.set_immediates(0, &words);
                }
                match *size {
                    Workgroups::Direct([x, y, z]) => pass.dispatch_workgroups(x, y, z),
                    Workgroups::Indirect(_) => {
                        counts.iter().for_each(|from| pass.dispatch_workgroups_indirect(from, 0))
                    }
                }
            }
        }
    }
}

fn layout_entries(plan: &Kernel) -> Vec<wgpu::BindGroupLayoutEntry> {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let arrays = plan.parameters.iter().filter_map(|parameter| match &parameter.kind {
        ParameterKind::Array(array) => Some((array.binding, Storage { read_only: !array.written })),
        ParameterKind::Value(_) => None,
    });
    let scratch = plan.scratch.iter().map(|scratch| (scratch.binding, Storage { read_only: false }));
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
        count: None,
    };
    std::iter::once((0, Uniform)).chain(arrays).chain(scratch).map(entry).collect()
}
