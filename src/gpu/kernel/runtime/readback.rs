//! Brings bytes back from the GPU, once their encoder has been submitted.

use super::Pipelines;
use super::checks::refuse;
use crate::reflect::{Kernel, Unmet};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker};

/// Whether a mapping is over, for better or worse, and who waits for that.
type Progress = Arc<Mutex<(bool, Option<Waker>)>>;

/// Tells of the end when it is dropped, which it also is if its encoder is never submitted.
struct Finish(Progress);

impl Drop for Finish {
    fn drop(&mut self) {
        let (_, waker) = std::mem::replace(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner), (true, None));
        waker.into_iter().for_each(Waker::wake);
    }
}

/// A buffer that is being mapped for reading.
#[derive(Clone, Debug)]
pub struct Mapping(Progress);

impl Mapping {
    /// Maps `buffer` once `encoder` has run.
    pub fn on_submit(encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) -> Self {
        let progress = Progress::default();
        let finish = Finish(progress.clone());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., move |_| drop(finish));
        Self(progress)
    }

    /// A browser calls back by itself and cannot block. A native device calls back only while it is polled.
    pub async fn wait(&self, device: &wgpu::Device) {
        let progress = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cfg!(target_arch = "wasm32") {
            let is_over = |context: &mut std::task::Context<'_>| {
                let mut progress = progress();
                progress.1 = Some(context.waker().clone());
                if progress.0 { Poll::Ready(()) } else { Poll::Pending }
            };
            std::future::poll_fn(is_over).await;
        } else if !progress().0 {
            // If this fails, the buffer stays unmapped.
            _ = device.poll(wgpu::PollType::wait_indefinitely());
        }
    }
}

/// Bytes on their way to the host.
#[derive(Clone, Debug)]
pub struct Readback {
    device: wgpu::Device,
    pub plan: Arc<Kernel>,
    /// The buffer, which of its bytes are wanted, and how far its mapping is.
    staged: Option<(wgpu::Buffer, std::ops::Range<usize>, Mapping)>,
}

impl Pipelines {
    /// Records a copy of `source`, which is a buffer, an offset and a size.
    pub(super) fn read_back(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: Option<(&wgpu::Buffer, u64, u64)>,
    ) -> Readback {
        let staged = source.filter(|(_, _, size)| *size > 0).map(|(source, offset, size)| {
            // A copy takes whole words.
            let skipped = offset % 4;
            let words = (skipped + size).next_multiple_of(4);
            let staging = self.buffer(words, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
            encoder.copy_buffer_to_buffer(source, offset - skipped, &staging, 0, words);
            let mapping = Mapping::on_submit(encoder, &staging);
            (staging, skipped as usize..(skipped + size) as usize, mapping)
        });
        Readback { device: self.device.clone(), plan: self.plan.clone(), staged }
    }
}

impl Readback {
    pub async fn bytes(&self) -> Result<Vec<u8>, Unmet> {
        let Some((buffer, wanted, mapping)) = &self.staged else { return Ok(Vec::new()) };
        mapping.wait(&self.device).await;
        match buffer.get_mapped_range(..) {
            Ok(view) => Ok(view[wanted.clone()].to_vec()),
            Err(_) => refuse(
                &self.plan.origin,
                format!("the call of `{}` has not run", self.plan.name),
                "submit its encoder before you read; if you did, the device was lost or rejected the submission",
            ),
        }
    }
}
