//! Gathers what a shader logs, on either back end, for [`Session::show_log`].

use super::Supplies;
use crate::session::Session;
use anyhow::Context;
use naga_ts::console::Log;
use naga_ts::cpu::Cpu;
use naga_ts::{Shader, gpu};

/// As much as the CPU executor has, so that both drop as many calls.
const BYTES: u64 = 16 << 20;

/// Runs `work`, and prints its log, which matters most if it fails.
pub fn on_cpu<T>(mut cpu: Cpu, session: &Session, work: impl FnOnce(&Cpu) -> T) -> T {
    let (sender, events) = std::sync::mpsc::channel();
    cpu.on_console(move |event| _ = sender.send(event));
    let result = work(&cpu);
    session.show_log(&Log { events: events.try_iter().collect(), dropped: cpu.console_dropped() });
    result
}

pub fn create(device: &wgpu::Device, queue: &wgpu::Queue, shader: &Shader, supplies: &Supplies) -> gpu::Console {
    let mut console = gpu::Console::new(device, shader, BYTES);
    console.only(supplies.console_only);
    let mut encoder = device.create_command_encoder(&Default::default());
    console.clear(&mut encoder);
    queue.submit([encoder.finish()]);
    console
}

pub fn show(
    console: &gpu::Console,
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    session: &Session,
) -> anyhow::Result<()> {
    session.show_log(&pollster::block_on(console.read(device, queue)).context("cannot read the shader's log")?);
    Ok(())
}
