//! Runs a kernel on the host's own memory: upload, call, wait and read back.

use super::checks::refuse;
use super::{Given, Pipelines, Resources};
use crate::reflect::{ParameterKind, Unmet};
use wgpu::BufferUsages;

/// An argument that may still lie in the host's memory.
#[derive(Debug)]
pub enum Host<'a> {
    Given(Given<'a>),
    Slice(&'a [u8]),
    /// The elements, and the length if it is a list.
    Mutable(&'a mut [u8], Option<&'a mut u32>),
}

impl Pipelines {
    /// Gives the bytes of the result. If it fails, no argument has changed.
    pub async fn run(
        &self,
        queue: &wgpu::Queue,
        arguments: &mut [Host<'_>],
        resources: Resources<'_>,
    ) -> Result<Vec<u8>, Unmet> {
        self.check_count(arguments.len())?;
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let mut uploads = Vec::new();
        for (parameter, argument) in self.plan.parameters.iter().zip(&*arguments) {
            let is_written = matches!(&parameter.kind, ParameterKind::Array(array) if array.written);
            let (bytes, length): (&[u8], _) = match argument {
                Host::Given(_) => (&[], None),
                Host::Slice(_) if is_written => {
                    let message = format!("`{}` writes `{}`", self.plan.name, parameter.name);
                    return refuse(&parameter.origin, message, "pass a mutable slice");
                }
                Host::Slice(bytes) => (bytes, None),
                Host::Mutable(bytes, length) => (bytes, length.as_deref()),
            };
            self.check_size(&parameter.origin, &parameter.name, bytes.len() as u64)?;
            let length = length.map(|length| self.buffer_with(&length.to_le_bytes(), usage));
            uploads.push((self.buffer_with(bytes, usage), bytes.len() as u64, length, is_written));
        }

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let given = arguments.iter().zip(&uploads).map(|(argument, (items, size, length, _))| match argument {
            Host::Given(given) => *given,
            _ => Given::Array(items.slice(..*size), length.as_ref().map(|length| length.slice(..))),
        });
        let result = self.record(&mut encoder, &given.collect::<Vec<_>>(), resources)?;
        let mut downloads = Vec::new();
        for (items, size, length, is_written) in &uploads {
            downloads.push(self.read_back(&mut encoder, is_written.then_some((items, 0, *size))));
            downloads.push(self.read_back(&mut encoder, length.as_ref().map(|length| (length, 0, 4))));
        }
        queue.submit([encoder.finish()]);

        let (result, mut after) = (result.bytes().await?, Vec::new());
        for download in downloads {
            after.push(download.bytes().await?);
        }
        for (argument, after) in arguments.iter_mut().zip(after.chunks(2)) {
            if let Host::Mutable(items, length) = argument {
                items[..after[0].len()].copy_from_slice(&after[0]);
                if let (Some(length), Ok(word)) = (length, after[1][..].try_into()) {
                    **length = u32::from_le_bytes(word);
                }
            }
        }
        Ok(result)
    }
}
