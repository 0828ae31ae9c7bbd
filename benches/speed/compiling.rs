//! How long compiling takes, against naga's WGSL front end and as the source grows.

use crate::race::race;
use crate::{EXAMPLES, example, headless, naga, programs, twin, validate};
use naga_ts::Frontend;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

/// Tells a child process which program to measure.
const MEASURED: &str = "NAGA_TS_MEASURED";

/// What no front end on swc can avoid: parsing the sources, and validating the module.
pub fn floor() -> headless::Result {
    use swc_common::BytePos;
    use swc_ecma_parser::{Parser, StringInput, Syntax, TsSyntax};
    println!("the floor: swc and the validator alone, then naga's WGSL front end and validator");
    let examples = EXAMPLES.map(|(name, path)| twin(name).map(|wgsl| (name.to_owned(), example(path), wgsl)));
    let generated = programs::TWINS.map(|(name, shape)| {
        let [typescript, wgsl] = shape(100);
        Ok((format!("{name}, 100 lines"), Frontend::new().compile(&typescript).unwrap(), wgsl))
    });
    for program in examples.into_iter().chain(generated) {
        let (name, shader, wgsl) = program?;
        let unavoidable = || {
            for text in shader.sources().files().iter().map(naga_ts::SourceFile::text) {
                let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
                let input = StringInput::new(text, BytePos(1), BytePos(1 + text.len() as u32));
                Parser::new(syntax, input, None).parse_module().unwrap();
            }
            validate(shader.module());
        };
        race(&name, unavoidable, || naga(&wgsl));
    }
    Ok(())
}

/// Makes a function that compiles an example without reading a file, as its twin is compiled.
pub fn from_memory(path: &str) -> impl FnMut() -> naga_ts::Shader {
    let files = example(path).sources().files().to_vec();
    let (root, text) = (files[0].path().to_owned(), files[0].text().to_owned());
    let mut frontend = Frontend::new()
        .with_loader(move |path: &Path| Some(files.iter().find(|file| file.path() == path)?.text().to_owned()));
    move || frontend.compile_as(&root, &text).unwrap()
}

pub fn compile() -> headless::Result {
    println!("compiling: naga-ts, then naga's WGSL front end and validator");
    for (name, path) in EXAMPLES {
        let wgsl = twin(name)?;
        race(name, from_memory(path), || naga(&wgsl));
    }
    for ((name, shape), lines) in
        programs::TWINS.into_iter().flat_map(|shape| [100, 10_000, 100_000].map(|lines| (shape, lines)))
    {
        let [typescript, wgsl] = shape(lines);
        race(&format!("{name}, {lines} lines"), || Frontend::new().parse(&typescript).unwrap(), || naga(&wgsl));
    }
    Ok(())
}

/// Makes a shape at its largest, or else at a tenth of that.
type Grower = Box<dyn Fn(bool) -> String>;

fn growing() -> impl Iterator<Item = (&'static str, Grower)> {
    let size = |largest: usize, is_large| if is_large { largest } else { largest / 10 };
    let twins = programs::TWINS
        .map(|(name, shape)| (name, Box::new(move |is_large| shape(size(100_000, is_large))[0].clone()) as Grower));
    let long = programs::LONG
        .map(|(name, shape, largest)| (name, Box::new(move |is_large| shape(size(largest, is_large))) as Grower));
    twins.into_iter().chain(long)
}

fn parse(source: &str) -> naga::Module {
    Frontend::new().with_loader(programs::library).parse(source).unwrap()
}

pub fn scale() -> headless::Result {
    println!("again and again: ten times the source, then one time");
    for (name, grow) in growing() {
        let [large, small] = [true, false].map(grow);
        race(name, || parse(&large), || parse(&small));
    }
    Ok(())
}

/// A peak never falls, so each program is compiled in processes of its own. There both sizes also
/// pay for their pages, where in [`scale`] the smaller reuses those of the round before.
pub fn fresh() -> headless::Result {
    println!("in a new process: ten times the source, then one time");
    for (index, (name, _)) in growing().enumerate() {
        let mut best = [[f64::MAX; 2]; 2];
        for size in [0, 1].repeat(5) {
            let child =
                Command::new(std::env::current_exe()?).env(MEASURED, (2 * index + size).to_string()).output()?;
            let [time, peak]: [f64; 2] = serde_json::from_slice(&child.stdout)?;
            best[size] = [best[size][0].min(time * 1e3), best[size][1].min(peak * 1024e-6)];
        }
        let [large, small] = best;
        let [time, peak] = [0, 1].map(|cost| (large[cost], small[cost], large[cost] / small[cost]));
        println!("{name:32} ms {time:7.1?}   MB {peak:6.1?}");
    }
    Ok(())
}

pub fn run_as_child() -> Option<headless::Result> {
    std::env::var(MEASURED).ok().map(|program| print_cost(program.parse()?))
}

/// Compiles one of the programs in [`growing`], and prints the seconds and KiB that took. Linux only.
fn print_cost(program: usize) -> headless::Result {
    let source = growing().nth(program / 2).ok_or("no such program")?.1(program.is_multiple_of(2));
    // Forgets the peak of making the source.
    std::fs::write("/proc/self/clear_refs", "5")?;
    let start = Instant::now();
    parse(&source);
    let (time, status) = (start.elapsed().as_secs_f64(), std::fs::read_to_string("/proc/self/status")?);
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).ok_or("no peak")?;
    println!("[{time}, {peak}]");
    Ok(())
}
