//! The host's side of `console`. The cases in `tests/cases/console` compare the CPU's logs with a GPU's.

use crate::gpu;
use crate::kernels::{download, upload};
use naga_ts::console::{Event, Level, Log, Value, decode};
use naga_ts::cpu::Cpu;
use naga_ts::gpu::{Console, Kernel};
use naga_ts::{Frontend, Shader};
use pollster::block_on;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc::Receiver;

naga_ts_macros::shaders! {
    #[console]
    mod loud = "tests/api/shaders/logging.shade.ts";
}
naga_ts_macros::shaders! {
    mod quiet = "tests/api/shaders/logging.shade.ts";
}

const LOGGING: &str = include_str!("shaders/logging.shade.ts");

fn recording(source: &str) -> Shader {
    Frontend::new().console(true).compile(source).unwrap()
}

fn read(console: &Console) -> Log {
    block_on(console.read(&gpu().device, &gpu().queue)).unwrap()
}

fn listen(cpu: &mut Cpu) -> Receiver<Event> {
    let (sender, events) = std::sync::mpsc::channel();
    cpu.on_console(move |event| sender.send(event).unwrap());
    events
}

fn messages(events: impl IntoIterator<Item = Event>) -> Vec<String> {
    events.into_iter().map(|event| event.message).collect()
}

/// Runs `damp` through its bindings.
fn damp(console: &Console, speeds: &[f32]) -> Vec<f32> {
    let (shader, buffer) = (loud::Shader::new(&gpu().device), upload(speeds));
    let group = loud::Group0 { speeds: buffer.slice(..), console: console.buffer().slice(..) }.create(&gpu().device);
    gpu().compute(|pass| {
        pass.set_pipeline(&shader.compute_pipeline(loud::DAMP));
        group.set(pass);
        pass.dispatch_workgroups(speeds.len().div_ceil(64) as u32, 1, 1);
    });
    download(&buffer)
}

#[test]
fn a_log_that_would_change_a_result_is_not_recorded() {
    // Each has a declaration, the type that mends it, a statement, a log, a result, and JavaScript's value of that.
    let programs = [
        ("{ a: 1 }", "{ a: u32 }", "o.a -= 2", "((p: { a: u32 }) => p.a)(o)", "o.a > 0 ? 1 : 0", 0.),
        ("{ a: 16777216 }", "{ a: f32 }", "o.a++", "{ ...o, a: o.a / 2 }", "o.a % 4", 1.),
        ("[16777216, 0]", "array<f32, 2>", "o[0]++", "[o, [0.5, 1]]", "o[0] % 4", 1.),
        ("[16777216, 0]", "array<f32, 2>", "o[0]++", "k > 0 ? o : [0.5, 1]", "o[0] % 4", 1.),
    ];
    for (value, ty, change, logged, result, expected) in programs {
        let source = |annotation: &str| {
            format!(
                "export function f(k: f32): f32 {{
                   const o{annotation} = {value}; if (k > 0) {change};
                   console.log({logged});
                   return {result}; }}"
            )
        };
        assert_eq!(Cpu::new(&crate::compile(&source(""))).call::<f32>("f", (2,)).unwrap(), expected, "{logged}");
        let error = Frontend::new().console(true).compile(&source("")).unwrap_err();
        assert_eq!(crate::only(&error), (2, "a call of `console` would change the type of this number"), "{logged}");
        recording(&source(&format!(": {ty}")));
    }
}

#[test]
fn bindings_log_only_if_asked() {
    let console = Console::for_bindings(&gpu().device, loud::CONSOLE, None).unwrap();
    assert_eq!((damp(&console, &[2., 61.5]), console.buffer().size()), (vec![1., 30.75], 1 << 20));
    let log = read(&console);
    let [event] = &log.events[..] else { panic!("{log}") };
    assert_eq!((event.level, event.invocation, &event.values[..]), (Level::Warn, [1, 0, 0], &[Value::F32(61.5)][..]));
    assert!(log.to_string().ends_with("logging.shade.ts:6 [1, 0, 0] warn: too fast: 61.5\n"), "{log}");

    let (speeds, mut xs) = (upload(&[0f32]), [4., 6.]);
    let group = loud::Group0 { speeds: speeds.slice(..), console: console.buffer().slice(..) }.create(&gpu().device);
    gpu().submit(|encoder| console.clear(encoder));
    let halve = loud::HalveKernel::new(&loud::Shader::new(&gpu().device)).unwrap();
    block_on(halve.run(&gpu().queue, &mut xs, &group)).unwrap();
    assert_eq!((xs, messages(read(&console).events)), ([2., 3.], vec!["4".to_owned(), "6".to_owned()]));

    assert!(quiet::Group0::LAYOUT.len() == 1 && !quiet::WGSL.contains("console"));
    assert!(Console::for_bindings(&gpu().device, quiet::WGSL, None).is_err());
}

#[test]
fn a_full_buffer_counts_what_it_drops_and_a_filter_keeps_one() {
    let (shader, speeds) = (recording(LOGGING), (100..1100).map(|speed| speed as f32).collect::<Vec<_>>());
    // A header of 24 bytes, and 20 for each record.
    for (bytes, kept) in [(0, 0), (43, 0), (44, 1), (224, 10), (232, 10), (20_024, 1000)] {
        let console = Console::new(&gpu().device, &shader, bytes);
        assert_eq!(damp(&console, &speeds)[999], 549.5);
        let log = read(&console);
        assert_eq!((log.events.len(), log.dropped as usize), (kept, 1000 - kept), "{bytes} bytes");
        assert!(log.events.iter().all(|event| event.values == [Value::F32(speeds[event.invocation[0] as usize])]));
        assert_eq!(log.to_string().contains(&format!("calls dropped: {}", 1000 - kept)), kept < 1000);
    }
    let mut console = Console::new(&gpu().device, &shader, 44);
    damp(&console, &speeds);
    console.only([700, 0, 0]);
    gpu().submit(|encoder| console.clear(encoder));
    assert_eq!(read(&console), Log::default());
    damp(&console, &speeds);
    assert_eq!(read(&console).to_string(), "shader.ts:6 [700, 0, 0] warn: too fast: 800\n");
}

#[test]
fn a_kernel_takes_a_console() {
    let alone = recording(&LOGGING[LOGGING.find("export function halve").unwrap()..]);
    let (device, mut xs) = (&gpu().device, [4f32, 6.]);
    let (mut kernel, console) = (Kernel::new(device, &alone, "halve").unwrap(), Console::new(device, &alone, None));
    let unset = block_on(kernel.run::<()>(&gpu().queue, [(&mut xs[..]).into()])).unwrap_err();
    assert!(unset.to_string().contains("call `set_console` first"), "{unset}");
    kernel.set_console(&console).unwrap();
    block_on(kernel.run::<()>(&gpu().queue, [(&mut xs[..]).into()])).unwrap();
    assert_eq!(read(&console).to_string(), "shader.ts:3 [0, 0, 0] log: 4\nshader.ts:3 [1, 0, 0] log: 6\n");

    let beside = recording(LOGGING);
    let (mut kernel, console) = (Kernel::new(device, &beside, "halve").unwrap(), Console::new(device, &beside, None));
    assert!(kernel.set_console(&console).unwrap_err().to_string().contains("add `Console::entry`"));
    let speeds = upload(&[0f32]);
    let entries =
        &[wgpu::BindGroupEntry { binding: 0, resource: speeds.as_entire_binding() }, console.entry().unwrap()];
    let layout = kernel.bind_group_layout(0).unwrap();
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
    kernel.set_bind_group(0, &group);
    block_on(kernel.run::<()>(&gpu().queue, [(&mut xs[..]).into()])).unwrap();
    assert_eq!(messages(read(&console).events), ["2", "3"]);
}

#[test]
fn the_same_host_code_serves_with_recording_off() {
    let (shader, device) = (crate::compile(LOGGING), &gpu().device);
    let console = Console::new(device, &shader, None);
    Kernel::new(device, &shader, "halve").unwrap().set_console(&console).unwrap();
    gpu().submit(|encoder| console.clear(encoder));
    assert!(console.entry().is_none() && shader.reflect().console.is_none() && read(&console) == Log::default());
    let mut cpu = Cpu::new(&shader);
    let events = listen(&mut cpu);
    cpu.call::<()>("halve", ([4],)).unwrap();
    assert_eq!(events.try_iter().count(), 0);
}

#[test]
fn the_cpu_tells_of_each_run_even_if_it_fails() {
    let shader = recording(
        "const TAPS = [1, 2, 1];
         export function tap(i: i32): f32 { console.log('tap', i); return TAPS[i]; }
         export const go = compute([2], () => { console.log('go'); });",
    );
    let mut cpu = Cpu::new(&shader);
    assert_eq!(cpu.call::<f32>("tap", (1,)).unwrap(), 2.);
    let events = listen(&mut cpu);
    assert!(cpu.call::<f32>("tap", (0,)).is_ok() && cpu.call::<f32>("tap", (3,)).is_err());
    assert_eq!(messages(events.try_iter()), ["tap 0", "tap 3"]);

    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| cpu.dispatch("go", [3, 1, 1]).unwrap())));
    let lanes: Vec<_> = events.try_iter().map(|event| event.invocation[0]).collect();
    assert_eq!(lanes, [0, 1, 2, 3, 4, 5].repeat(4));
    cpu.console_only = Some([4, 0, 0]);
    cpu.dispatch("go", [3, 1, 1]).unwrap();
    assert_eq!(events.try_iter().map(|event| event.invocation).collect::<Vec<_>>(), [[4, 0, 0]]);
    assert_eq!(cpu.console_dropped(), 0);
}

#[test]
fn a_log_costs_the_early_depth_test_and_moves_no_slot() {
    let source = "declare const tint: uniform<vec4>;
        @fragment export function fs(): vec4 {
          console.log(tint);
          return tint;
        }";
    let (off, on) = (crate::compile(source).reflect(), recording(source).reflect());
    let late = |reflection: &naga_ts::reflect::Reflection| {
        reflection.entries[0].fragment.as_ref().unwrap().late_depth_test.as_ref().map(|origin| origin.line)
    };
    assert_eq!([late(&off), late(&on)], [None, Some(3)]);
    let slots: Vec<_> = on.resources.iter().map(|each| (&*each.name, each.binding, on.is_console(each))).collect();
    assert_eq!(slots, [("tint", 0, false), ("_console", 1, true)]);
}

#[test]
fn decode_takes_any_words() {
    let reflection = recording(include_str!("../cases/console/values.shade.ts")).reflect();
    let tables = recording(include_str!("../cases/console/tables.shade.ts")).reflect();
    let (mut random, mut events) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..5000 {
        // Small words are often sites, and the others are anything.
        let word = |random: &mut fastrand::Rng| if random.u8(..4) > 0 { random.u32(..7) } else { random.u32(..) };
        let mut words: Vec<_> = (0..random.usize(..80)).map(|_| word(&mut random)).collect();
        words.iter_mut().take(1).for_each(|reserved| *reserved = reserved.wrapping_mul(17));
        for log in [decode(&reflection, &words), decode(&tables, &words)] {
            assert!(log.to_string().lines().count() >= log.events.len() && 4 * log.events.len() <= words.len());
            events += log.events.len();
        }
    }
    assert!(events > 2000, "only {events} events were decoded");

    let reflection = recording("export function f(n: u32) { console.log(n); }").reflect();
    let decoded = |reserved: u32, records: &[u32]| {
        messages(decode(&reflection, &[&[reserved, 0, 0, 0, 0, 0], records].concat()).events)
    };
    assert_eq!(decoded(10, &[1, 1, 0, 0, 7, 1, 0, 0, 0, 8]), ["8", "7"]);
    for (reserved, second) in
        [(5, &[1, 0, 0, 0, 8][..]), (10, &[0, 0, 0, 0, 8]), (10, &[2, 0, 0, 0, 8]), (!0, &[1, 0, 0, 0])]
    {
        assert_eq!(decoded(reserved, &[&[1, 1, 0, 0, 7], second].concat()), ["7"], "{reserved} {second:?}");
    }
}

#[test]
fn a_float_prints_as_in_javascript_and_reads_back_the_same() {
    let mut random = fastrand::Rng::with_seed(2);
    let edges = [0., -0., 1e21, 9.99e20, 1e-6, 9.9e-7, 5e-324, f64::MAX, f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    let mut any = |index: i32| match index % 2 {
        0 => f64::from_bits(random.u64(..)),
        _ => (random.f64() - 0.5) * 10f64.powi(random.i32(-9..13)),
    };
    let floats: Vec<_> = (0..2000).map(&mut any).chain(edges).collect();
    let script =
        "for (const x of new Float64Array(new Uint8Array(require('fs').readFileSync(0)).buffer)) console.log(x)";
    let mut node = Command::new("node");
    let mut node =
        node.args(["-e", script]).env("FORCE_COLOR", "0").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    node.stdin.take().unwrap().write_all(bytemuck::cast_slice(&floats)).unwrap();
    let printed = String::from_utf8(node.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(printed.lines().count(), floats.len());
    floats.iter().zip(printed.lines()).for_each(|(float, text)| assert_eq!(Value::F64(*float).to_string(), text));

    for float in (0..2000).map(|_| f32::from_bits(random.u32(..))).filter(|float| !float.is_nan()) {
        assert_eq!(Value::F32(float).to_string().parse::<f32>().unwrap().to_bits(), float.to_bits());
    }
    for half in (0..=u16::MAX).map(half::f16::from_bits).filter(|half| !half.is_nan()) {
        let text = Value::F16(half.into()).to_string();
        assert_eq!(half::f16::from_f64(text.parse().unwrap()).to_bits(), half.to_bits(), "{text}");
    }
    assert_eq!([Value::F32(0.1), Value::F16(half::f16::from_f32(0.1).into())].map(|each| each.to_string()), ["0.1"; 2]);
}
