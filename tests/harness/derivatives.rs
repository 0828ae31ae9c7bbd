//! `grad`, against central differences in Node's doubles.

use crate::generated::generate;
use crate::{Result, cases, cpu, oracles, read_case, said, setting};
use naga::{Block, Expression, Function, Module, Statement};
use naga_ts::Frontend;
use std::path::{Path, PathBuf};

/// The most that a derivative along one direction may cost, in instructions of its function.
const MOST_COST: f64 = 4.;

/// Every builtin that takes a float, and every operator, has its rule or is refused.
pub fn rules() -> Result {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("rules");
    _ = std::fs::remove_dir_all(&folder);
    let arguments = ["tests/generators/rules.mjs", &setting("SEED", 1)?.to_string(), &folder.to_string_lossy()];
    oracles::judge("node", &arguments, naga_ts::editor::builtin_reference().as_bytes())?;
    // WGSL lets a GPU's own `asin` and its kin be off by more than a case allows, so only their outputs are judged.
    each(&cases(&folder), |path, is_tenth| agrees(path, is_tenth, false))
}

/// All run on the CPU, and every tenth on the GPU too.
pub fn generated() -> Result {
    let (paths, mut costs) = (generate("derivatives", setting("DERIVATIVES", 100)?)?, Vec::new());
    let outcome = each(&paths, |path, is_tenth| {
        agrees(path, is_tenth, is_tenth)?;
        let cost = cost_of_derivative(&path.with_extension("").with_extension("cost.ts"))?;
        costs.push(cost);
        if cost <= MOST_COST { Ok(()) } else { Err(format!("the derivative costs {cost:.2} times as much").into()) }
    });
    costs.sort_by(f64::total_cmp);
    println!("cost: median {:.2?}, greatest {:.2?}", costs.get(costs.len() / 2), costs.last());
    outcome
}

/// `check` is told whether a case is one in ten.
fn each(paths: &[PathBuf], mut check: impl FnMut(&Path, bool) -> Result) -> Result {
    assert!(!paths.is_empty());
    let failure = |(index, path): (usize, &PathBuf)| {
        check(path, index % 10 == 0).err().map(|error| format!("{}: {error}", path.display()))
    };
    let failures: Vec<_> = paths.iter().enumerate().filter_map(failure).collect();
    println!("{} generated, {} differ", paths.len(), failures.len());
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

fn agrees(path: &Path, judges_outputs: bool, uses_gpu: bool) -> Result {
    let (case, compiled) = (read_case(path)?, Frontend::new().compile_file(path));
    let (diagnostics, sources) = said(&compiled);
    case.check_marks(diagnostics, sources)?;
    let Ok(shader) = compiled else { return Ok(()) };
    assert!(case.runs());
    if judges_outputs {
        crate::judge(&case, &shader)?;
    }
    if uses_gpu { crate::run(&case, &shader) } else { case.compare(&cpu::run(&case, &shader)?) }
}

/// The instructions of the export `forward` over those of `value`.
fn cost_of_derivative(path: &Path) -> Result<f64> {
    let module = Frontend::new().parse_file(path)?;
    let count = |name: &str| {
        let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some(name));
        found.map(|(_, function)| instructions(&module, function, &function.body)).ok_or("an export is missing")
    };
    Ok(f64::from(count("forward")?) / f64::from(count("value")?))
}

/// What `block` computes, with each call written out, as a driver has it. Moving a value costs nothing there.
fn instructions(module: &Module, function: &Function, block: &Block) -> u32 {
    use Expression::{As, Binary, Bitcast, Math, Relational, Select, Unary};
    let within = |block: &Block| instructions(module, function, block);
    let computes = |each: &Expression| {
        matches!(each, Unary { .. } | Binary { .. } | Math { .. } | Select { .. } | Relational { .. })
            || matches!(each, As { .. } | Bitcast { .. })
    };
    let count = |statement: &Statement| match statement {
        Statement::Emit(range) => range.clone().filter(|at| computes(&function.expressions[*at])).count() as u32,
        Statement::Block(block) => within(block),
        Statement::If { accept, reject, .. } => 1 + within(accept) + within(reject),
        Statement::Loop { body, continuing, .. } => 1 + within(body) + within(continuing),
        Statement::Switch { cases, .. } => cases.iter().map(|case| 1 + within(&case.body)).sum(),
        Statement::Call { function, .. } => {
            instructions(module, &module.functions[*function], &module.functions[*function].body)
        }
        _ => 0,
    };
    block.iter().map(count).sum()
}
