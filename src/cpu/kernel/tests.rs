//! The race detector, on steps that are written by hand. The compiler must never make one that races.

use crate::cpu::Cpu;
use crate::reflect::{Dispatch, Formula, Kernel, Step, Work};
use crate::{Code, Frontend};

/// Runs `body` as the parallel step of a kernel `k`, and gives the line and the message of its fault.
fn fault(declarations: &str, body: &str, workgroups: u32, detects_races: bool) -> Option<(usize, String)> {
    let source = format!(
        "{declarations}
         @compute([4]) export function k(@builtin(\"global_invocation_id\") id: vec3u) {{ const i = id.x;
           {body} }}"
    );
    let shader = Frontend::new().compile(&source).unwrap_or_else(|error| panic!("{error}"));
    let mut cpu = Cpu::new(&shader);
    cpu.detects_races = detects_races;
    let memory = crate::cpu::resources::words_of(&[0; 4096]);
    // Two names of one memory.
    (0..2).for_each(|binding| cpu.bind(0, binding, &memory));
    let (functions, mut origin) = (&shader.module.functions, cpu.reflection.entries[0].origin.clone());
    // A function counts as a trip only if it is declared where the step is.
    functions.iter().for_each(|(trip, _)| origin.span = functions.get_span(trip).into());
    let step = Step {
        entry: "k".into(),
        origin: origin.clone(),
        work: Work::Parallel,
        reasons: Vec::new(),
        trips: None,
        workgroup_size: 4,
        row: 1,
        dispatch: Dispatch::Invocations(Formula::Number(0.)),
    };
    let (parameters, derived, requirements, steps, doc, result, scratch) = Default::default();
    let name = "k".into();
    let kernel = Kernel {
        name,
        doc,
        origin,
        group: 1,
        arguments_size: 0,
        parameters,
        result,
        scratch,
        derived,
        requirements,
        steps,
    };
    let error = cpu.run_step(&kernel, &step, [workgroups, 1, 1]).err()?;
    let [diagnostic] = error.diagnostics() else { panic!("{error}") };
    assert_eq!(diagnostic.code, Code::Execution);
    Some((error.sources().location(diagnostic.span).line, diagnostic.message.clone()))
}

const WORDS: &str = "declare const xs: storage<u32[], \"read_write\">; \
                     declare const bins: storage<atomic<u32>[], \"read_write\">;";

fn race(body: &str) -> Option<String> {
    fault(WORDS, body, 1, true).map(|(_, message)| message)
}

#[test]
fn a_race_names_its_line_and_both_sides() {
    let message = "a race: this writes byte 4 of `xs`, which invocation 1 read, in invocation 0 of `k`";
    assert_eq!(fault(WORDS, "xs[i + 1] = xs[i];", 1, true), Some((3, message.into())));
    assert_eq!(fault(WORDS, "xs[i + 1] = xs[i];", 1, false), None);
}

#[test]
fn each_pair_of_accesses_is_judged() {
    for (body, races) in [
        ("xs[i >> 1] = 1;", "writes byte 0 of `xs`, which invocation 0 wrote, in invocation 1"),
        ("xs[i] = 1; xs[i + 8] = xs[3];", "reads byte 12 of `xs`, which invocation 3 wrote, in invocation 0"),
        // The writer is the first of many readers, and then the last.
        ("const x = xs[9]; if (i === 0) xs[9] = x;", "which invocation 3 read, in invocation 0"),
        ("const x = xs[9]; if (i === 3) xs[9] = x;", "which invocation 0 read, in invocation 3"),
        ("atomicAdd(bins[9], 1); xs[i] = xs[9];", "reads byte 36"),
        ("xs[i] = 1; atomicAdd(bins[0], 1);", "which invocation 0 wrote, in invocation 1"),
    ] {
        assert!(race(body).is_some_and(|message| message.contains(races)), "{body}: {:?}", race(body));
    }
    for body in ["xs[i] += xs[i] + xs[9];", "atomicAdd(bins[9], 1); xs[i] = atomicLoad(bins[9]);"] {
        assert_eq!(race(body), None, "{body}");
    }
}

#[test]
fn trips_race_across_workgroups() {
    assert!(fault(WORDS, "xs[i % 800] = i;", 201, true).is_some());
    assert_eq!(fault(WORDS, "xs[i % 800] = i;", 200, true), None);
}

#[test]
fn the_trips_of_one_invocation_are_told_apart() {
    let with_trip = |trip: &str| {
        let declarations = format!("{WORDS} function k_trip(t: u32) {{ {trip} }}");
        fault(
            &declarations,
            "xs[2 * i] = 1; for (let t: u32 = 0; t < 2; t++) k_trip(2 * i + t); xs[2 * i] += 1;",
            1,
            true,
        )
    };
    assert_eq!(with_trip("xs[t] += 1;"), None);
    let message = "a race: this reads byte 0 of `xs`, which trip 0 wrote, in trip 1 of `k`";
    assert_eq!(with_trip("xs[t & ~1] += 1;"), Some((1, message.into())));
}

#[test]
fn two_halves_of_a_word_are_two_scalars() {
    let halves = "declare const hs: storage<f16[], \"read_write\">;";
    assert_eq!(fault(halves, "hs[i] = 1;", 1, true), None);
    assert!(fault(halves, "hs[i | 1] = 1;", 1, true).is_some());
}

/// The plan of a loop is doctored, so that it lets through a stride which makes its trips collide.
#[test]
fn a_compiled_loop_races_once_its_requirement_is_gone() {
    for (more, after) in [("", ""), ("sum += 1;", "return sum;")] {
        let source = format!(
            "export function spread(out: f32[], stride: u32) {{ let sum = 0.0;
               for (let i: u32 = 0; i < 2; i++) {{
                 out[i * stride + 3] = 1; {more} }} {after} }}"
        );
        let shader = Frontend::new().compile(&source).unwrap();
        let mut reflection = shader.reflect();
        reflection.kernels[0].requirements.clear();
        let cpu = Cpu::with_reflection(&shader, reflection);
        cpu.call::<serde_json::Value>("spread", ([0; 5], 1)).unwrap();
        let error = cpu.call::<serde_json::Value>("spread", ([0; 5], 0)).unwrap_err();
        let diagnostic = &error.diagnostics()[0];
        assert_eq!(diagnostic.message, "a race: this writes `out[3]`, which trip 0 wrote, in trip 1 of `spread`");
        assert_eq!(error.sources().location(diagnostic.span).line, 3);
    }
}
