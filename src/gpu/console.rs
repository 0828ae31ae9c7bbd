//! The buffer that a shader logs to on wgpu.

use super::kernel::Mapping;
use crate::console::{self, HEADER, Log};
use crate::{Shader, reflect};
use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

const DEFAULT_BYTES: u64 = 1 << 20;
const HEADER_BYTES: u64 = 4 * HEADER as u64;

/// The buffer that a shader's calls of `console` record to, and the means to read it.
///
/// ```no_run
/// # async fn example(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<(), Box<dyn std::error::Error>> {
/// let shader = naga_ts::Frontend::new().console(true).compile_file("damp.shade.ts")?;
/// let console = naga_ts::gpu::Console::new(device, &shader, None);
/// // Add `console.entry()` to the entries of group 0, and submit a pass.
/// eprint!("{}", console.read(device, queue).await?);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Console {
    pub(super) device: wgpu::Device,
    buffer: wgpu::Buffer,
    described: Option<reflect::Console>,
    only: Option<[u32; 3]>,
}

impl Console {
    /// An empty log of `bytes`, or of 1 MiB for `None`, as far as the device can bind that. If `shader` records
    /// nothing, the log stays empty.
    pub fn new(device: &wgpu::Device, shader: &Shader, bytes: impl Into<Option<u64>>) -> Self {
        Self::create(device, shader.describe_console(), bytes.into())
    }

    /// The same for generated bindings, given their constant `CONSOLE`. Any other text is an error.
    pub fn for_bindings(
        device: &wgpu::Device,
        console: &str,
        bytes: impl Into<Option<u64>>,
    ) -> Result<Self, serde_json::Error> {
        Ok(Self::create(device, Some(serde_json::from_str(console)?), bytes.into()))
    }

    fn create(device: &wgpu::Device, described: Option<reflect::Console>, bytes: Option<u64>) -> Self {
        let limits = device.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        let wanted = if described.is_some() { bytes.unwrap_or(DEFAULT_BYTES) } else { 0 };
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("console"),
            size: (wanted.min(most) & !3).max(HEADER_BYTES + 4),
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { device: device.clone(), buffer, described, only: None }
    }

    /// The buffer. Generated bindings take a slice of all of it.
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// What to bind at the slot of [`Reflection::console`](reflect::Reflection::console).
    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        self.buffer.as_entire_binding()
    }

    /// Its entry in group 0, unless the shader records nothing.
    pub fn entry(&self) -> Option<wgpu::BindGroupEntry<'_>> {
        self.described
            .as_ref()
            .map(|console| wgpu::BindGroupEntry { binding: console.binding, resource: self.binding() })
    }

    /// From the next [`clear`](Self::clear) on, keeps only the calls of one invocation, or for `None` those of all.
    /// A pixel is `[x, y, 0]`.
    pub fn only(&mut self, invocation: impl Into<Option<[u32; 3]>>) {
        self.only = invocation.into();
    }

    /// Empties the log. Do it before each pass whose events you want by themselves.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        let header = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("console"),
            contents: bytemuck::cast_slice(&console::header(self.only)),
            usage: BufferUsages::COPY_SRC,
        });
        encoder.copy_buffer_to_buffer(&header, 0, &self.buffer, 0, HEADER_BYTES);
    }

    /// All that the work submitted so far has logged since the last [`clear`](Self::clear). It fails if the device is
    /// lost. On a native device this blocks its thread until the queue is done.
    pub async fn read(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Log, wgpu::BufferAsyncError> {
        let Some(console) = &self.described else { return Ok(Log::default()) };
        let staging = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("console"),
            size: self.buffer.size(),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.buffer, 0, &staging, 0, None);
        let mapping = Mapping::on_submit(&mut encoder, &staging);
        queue.submit([encoder.finish()]);
        mapping.wait(device).await;
        let bytes = staging.get_mapped_range(..).map_err(|_| wgpu::BufferAsyncError)?;
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(console.decode(&words))
    }
}
