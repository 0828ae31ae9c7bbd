//! Each operation on `f64` against Node, on the operands of `tests/generators/doubles.mjs`.

use crate::case::{Case, Outcome};
use crate::generated::generate;
use crate::{Result, cpu, device, setting};
use naga_ts::{Float64, Frontend};
use std::collections::BTreeMap;
use std::path::Path;

/// As in `doubles.mjs`.
const ROWS: u32 = 8192;
const WORKGROUP: u32 = 64;

/// Vulkan asks no more accuracy of a device's own quotients and roots than `f32` has.
const LOOSE_IF_NATIVE: [&str; 2] = ["a / b", "Math.sqrt(a)"];
/// A driver may fuse or regroup these.
const FREE_IF_NATIVE: [&str; 2] = ["a * b - a * b * 0.75", "b - (a + b - a)"];
/// These are computed in integers either way.
const EXACT_IF_NATIVE: [&str; 8] =
    ["sin(a)", "cos(a)", "a % b", "Math.floor(a)", "Math.ceil(a)", "Math.trunc(a)", "Math.round(a)", "round(a)"];

/// One generated file.
struct Batch {
    /// The text of each operation.
    operations: Vec<String>,
    operands: Vec<[f64; 2]>,
    /// The least and the greatest right result, for each operation of each row.
    bounds: Vec<[f64; 2]>,
}

/// One operation on one pair.
struct Sample<'a> {
    operation: &'a str,
    operands: [f64; 2],
    bounds: [f64; 2],
    found: f64,
}

impl Sample<'_> {
    /// It has the bits of a bound, but for the payload of a NaN.
    fn is_exact(&self) -> bool {
        self.bounds.iter().any(|bound| bound.to_bits() == self.found.to_bits() || bound.is_nan() && self.found.is_nan())
    }

    /// Unless asked otherwise, a Vulkan device may flush subnormals, drop a zero's sign and assume that all is finite.
    fn suits_a_device(&self) -> bool {
        let [wanted, _] = self.bounds;
        // The least normal number may have been rounded up from a subnormal.
        let is_ordinary = |x: &f64| x.is_finite() && x.abs() > f64::MIN_POSITIVE || *x == 0.;
        let is_free = FREE_IF_NATIVE.contains(&self.operation)
            || !self.operands.iter().all(is_ordinary)
            || !is_ordinary(&wanted)
            || self.operation.contains("f32") && !(wanted as f32 / 2.).is_normal();
        let tolerance = if LOOSE_IF_NATIVE.contains(&self.operation) { 3. * f64::from(f32::EPSILON) } else { 0. };
        let is_ours = EXACT_IF_NATIVE.contains(&self.operation);
        self.is_exact() || !is_ours && (is_free || (self.found - wanted).abs() <= tolerance * wanted.abs())
    }
}

impl Batch {
    fn read(path: &Path) -> Result<Self> {
        let pairs = |extension| -> Result<Vec<[f64; 2]>> {
            let bytes = std::fs::read(path.with_extension("").with_extension(extension))?;
            Ok(bytemuck::pod_collect_to_vec(&bytes))
        };
        let source = std::fs::read_to_string(path)?;
        let operations = source.lines().filter_map(|line| line.split_once("] = ")?.1.strip_suffix(';'));
        let operations: Vec<_> = operations.map(String::from).collect();
        let (operands, bounds) = (pairs("operands")?, pairs("results")?);
        assert_eq!([operands.len(), bounds.len() / operations.len()], [ROWS as usize; 2]);
        Ok(Self { operations, operands, bounds })
    }

    fn case(&self) -> Result<Case> {
        let mut case = Case::parse("")?;
        case.dispatch = [ROWS / WORKGROUP, 1, 1];
        case.buffers.insert((0, 0), vec![0; self.bounds.len() * size_of::<f64>()]);
        case.buffers.insert((1, 0), bytemuck::cast_slice(&self.operands).into());
        Ok(case)
    }

    /// Fails with the first wrong result of each operation.
    fn compare(&self, outcome: &Outcome, is_right: impl Fn(&Sample) -> bool) -> Result {
        let results: Vec<f64> = bytemuck::pod_collect_to_vec(&outcome.out);
        assert_eq!(results.len(), self.bounds.len());
        let (width, mut wrong) = (self.operations.len(), BTreeMap::new());
        for (index, (&found, &bounds)) in results.iter().zip(&self.bounds).enumerate() {
            let (operation, operands) = (self.operations[index % width].as_str(), self.operands[index / width]);
            if !is_right(&Sample { operation, operands, bounds, found }) {
                let describe = || format!("`{operation}` of {operands:?} is {found:?}, and not in {bounds:?}");
                wrong.entry(operation).or_insert_with(describe);
            }
        }
        if wrong.is_empty() { Ok(()) } else { Err(wrong.into_values().collect::<Vec<_>>().join("\n").into()) }
    }
}

/// In integers, the CPU and the GPU give Node's bits. The device's own doubles are held to what Vulkan promises.
pub fn run() -> Result {
    let paths = generate("doubles", setting("DOUBLES", ROWS.into())?.div_ceil(ROWS.into()))?;
    let first = paths.first().ok_or("`DOUBLES` must be at least 1")?;
    let emulated = Frontend::new().compile_file(first)?;
    let native = Frontend::new().float64(Float64::Native).compile_file(first)?;
    assert!(emulated.reflect().required_features().is_empty());
    let device = &device::gpu().device;
    let emulated_module = emulated.create_module(device)?;
    let has_doubles = device.features().contains(wgpu::Features::SHADER_F64) || setting("EVERY_FEATURE", 0)? == 1;
    let native_module = has_doubles.then(|| native.create_module(device)).transpose()?;
    for path in &paths {
        let batch = Batch::read(path)?;
        let case = &batch.case()?;
        let check = |place: &str, outcome: Outcome, is_right: fn(&Sample) -> bool| {
            batch.compare(&outcome, is_right).map_err(|error| format!("{}, {place}:\n{error}", path.display()))
        };
        check("on the CPU", cpu::run(case, &emulated)?, |sample| sample.is_exact())?;
        check("on the GPU", device::run(case, &emulated, &emulated_module, None)?, |sample| sample.is_exact())?;
        if let Some(module) = &native_module {
            check("in native doubles", device::run(case, &native, module, None)?, |sample| sample.suits_a_device())?;
        }
    }
    crate::judge(&Case::parse("")?, &emulated)
}

/// The benchmark's solver has Node's result. Drivers take too long over it for it to be among the cases.
pub fn solver() -> Result {
    let path = Path::new("benches/doubles/solver.shade.ts");
    let case = crate::read_case(path)?;
    assert!(case.runs());
    case.compare(&cpu::run(&case, &case.frontend().compile_file(path)?)?)
}
