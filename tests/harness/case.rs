//! The comments of a case: its inputs, its right results and its marked diagnostics.

use crate::Result;
use crate::headless::Shape;
use crate::kernels::Call;
use naga_ts::console::Log;
use naga_ts::reflect::Scalar;
use naga_ts::{Code, Define, Diagnostic, Float64, Frontend, Severity, Sources};
use std::collections::BTreeMap;
use std::path::Path;

/// The side of the targets that a case draws into.
pub const SIDE: u32 = 4;
/// The size of the buffer `out`, and the least size of a uniform.
pub const BUFFER_BYTES: usize = 4096;

/// A binding, and an element of it if it is a binding array.
pub type Slot = (u32, u32);

#[derive(Default)]
pub struct Case {
    pub marks: Vec<Mark>,
    pub targets: Vec<String>,
    pub entry: String,
    pub dispatch: [u32; 3],
    pub buffers: BTreeMap<Slot, Vec<u8>>,
    pub textures: BTreeMap<Slot, ([u32; 2], Vec<u8>)>,
    pub scenes: BTreeMap<Slot, Vec<Shape>>,
    pub immediates: Vec<u8>,
    pub overrides: Vec<(String, f64)>,
    defines: Vec<(String, Define)>,
    /// The compute entries that run after the first.
    pub later_entries: Vec<String>,
    pub views: u32,
    pub draws: u32,
    pub nearer_wins: bool,
    pub cpu_may_refuse: bool,
    pub calls: Vec<Call>,
    pub floats: Floats,
    float64: Float64,
    /// Whether it is compiled to record its calls of `console`, and its log compared.
    pub records: bool,
    log: Vec<String>,
    out: Option<(Scalar, Vec<f64>)>,
    /// A target, a pixel's index, and its values.
    pixels: Vec<(usize, usize, Vec<f64>)>,
    depths: Vec<(usize, Vec<f64>)>,
}

/// How the floats of a kernel's call are compared.
#[derive(Clone, Copy, Default)]
pub enum Floats {
    #[default]
    Near,
    Exact,
    /// All are doubles, and exact.
    Doubles,
}

#[derive(Clone)]
pub struct Mark {
    line: usize,
    severity: Severity,
    code: Option<String>,
}

impl Mark {
    fn parse(line: usize, text: &str) -> Result<Self> {
        let is_code = |word: &str| word.strip_prefix("TS").is_some_and(|number| number.parse::<u16>().is_ok());
        let mut words = text.split_whitespace();
        let severity = match words.next() {
            Some("error") => Some(Severity::Error),
            Some("warning") => Some(Severity::Warning),
            _ => None,
        };
        match (severity, words.next(), words.next()) {
            (Some(severity), code, None) if code.is_none_or(is_code) => {
                Ok(Self { line, severity, code: code.map(String::from) })
            }
            _ => Err(format!("`{}` is no mark; write `error` or `warning`, and at most one code", text.trim()).into()),
        }
    }
}

/// What a run leaves.
#[derive(Default)]
pub struct Outcome {
    pub out: Vec<u8>,
    pub colors: Vec<Vec<u8>>,
    pub depth: Vec<u8>,
    pub log: Log,
}

fn scalar(name: &str) -> Result<Scalar> {
    [Scalar::F32, Scalar::F64, Scalar::I32, Scalar::U32]
        .into_iter()
        .find(|scalar| scalar.to_string() == name)
        .ok_or_else(|| format!("`{name}` is no type").into())
}

/// `1`, or `1[2]`.
fn slot(text: &str) -> Result<Slot> {
    let (binding, element) = text.strip_suffix(']').and_then(|text| text.split_once('[')).unwrap_or((text, "0"));
    Ok((binding.parse()?, element.parse()?))
}

/// Refuses a comment that was probably meant as a directive, since ignoring it would leave a result unchecked.
fn expect_prose(comment: &str) -> Result {
    /// No directive has this many words of letters alone, so the middle line of a paragraph passes.
    const MANY_WORDS: usize = 6;
    let words = comment.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
    let is_sentence = !comment.starts_with(char::is_lowercase) || comment.ends_with('.') || words.count() >= MANY_WORDS;
    // `Out: 1` and `outt: 1.` would pass for sentences.
    let gives_numbers = comment.split_once(':').is_some_and(|(head, tail)| {
        let mut values = tail.split_whitespace().peekable();
        head.split(' ').count() < MANY_WORDS
            && values.peek().is_some()
            && values.all(|value| value.parse::<f64>().is_ok())
    });
    if is_sentence && !gives_numbers {
        Ok(())
    } else {
        Err(format!("`{comment}` is no directive; if it is prose, write it as a sentence").into())
    }
}

impl Case {
    pub fn parse(source: &str) -> Result<Self> {
        let targets = ["wgsl", "spv", "metal", "hlsl"].map(String::from).into();
        let mut case = Self { targets, entry: "main".into(), dispatch: [1; 3], views: 1, draws: 1, ..Self::default() };
        for (line, text) in (1..).zip(source.lines()) {
            case.read_line(line, text).map_err(|error| format!("line {line}: {error}"))?;
        }
        Ok(case)
    }

    fn read_line(&mut self, line: usize, text: &str) -> Result {
        if let Some((_, mark)) = text.split_once("//~").or_else(|| text.split_once("// ~ ")) {
            self.marks.push(Mark::parse(line, mark)?);
        } else if let Some(comment) = text.trim_start().strip_prefix("//") {
            self.read_comment(line, comment.trim())?;
        }
        Ok(())
    }

    /// A comment with a line to itself is a directive or prose. Anything else is taken for a misspelling.
    fn read_comment(&mut self, line: usize, text: &str) -> Result {
        let (head, tail) = match text.split_once(':') {
            Some(parts) => parts,
            None if text
                .trim_end_matches(" repeat")
                .strip_prefix("sampler ")
                .is_some_and(|n| n.parse::<u32>().is_ok()) =>
            {
                return Ok(());
            }
            None => return expect_prose(text),
        };
        let words = || tail.split([' ', ',']).filter(|word| !word.is_empty());
        let numbers = || words().map(str::parse).collect::<std::result::Result<Vec<f64>, _>>();
        let pixel =
            |x: &str, y: &str| -> Result<usize> { Ok(y.parse::<usize>()? * SIDE as usize + x.parse::<usize>()?) };
        match head.split(' ').collect::<Vec<_>>()[..] {
            ["out"] => self.out.get_or_insert((Scalar::F32, Vec::new())).1.extend(numbers()?),
            ["out", ty @ ("f32" | "f64" | "i32" | "u32")] => {
                self.out.get_or_insert((scalar(ty)?, Vec::new())).1.extend(numbers()?)
            }
            ["entry"] => self.entry = tail.trim().into(),
            ["targets"] => self.targets = words().map(String::from).collect(),
            ["dispatch"] => self.dispatch.iter_mut().zip(numbers()?).for_each(|(side, count)| *side = count as u32),
            ["override", name] => self.overrides.push((name.into(), tail.trim().parse()?)),
            ["define", name] => {
                let value = match tail.trim() {
                    text if let Ok(truth) = text.parse::<bool>() => truth.into(),
                    text => text.parse::<f64>().map_or_else(|_| text.into(), Define::Number),
                };
                self.defines.push((name.into(), value));
            }
            ["immediate", ty] => {
                for number in numbers()? {
                    self.immediates.extend(scalar(ty)?.encode(number).ok_or("a number is out of range")?);
                }
            }
            ["then"] => self.later_entries.extend(words().map(String::from)),
            ["views"] => self.views = tail.trim().parse()?,
            ["draws"] => self.draws = tail.trim().parse()?,
            ["depth", "test"] if tail.trim() == "less" => self.nearer_wins = true,
            ["cpu"] if tail.trim() == "may refuse" => self.cpu_may_refuse = true,
            [kind @ ("triangles" | "cutouts" | "boxes"), binding] => {
                let numbers: Vec<_> = numbers()?.into_iter().map(|number| number as f32).collect();
                let corners = numbers.as_chunks().0.to_vec();
                self.scenes.entry(slot(binding)?).or_default().push(match kind {
                    "boxes" => Shape::Boxes(corners),
                    _ => Shape::Triangles { corners, is_opaque: kind == "triangles" },
                });
            }
            ["bind", binding, ty] => {
                for number in numbers()? {
                    let bytes = if ty == "f32" {
                        Some((number as f32).to_le_bytes().into())
                    } else {
                        scalar(ty)?.encode(number)
                    };
                    self.buffers.entry(slot(binding)?).or_default().extend(bytes.ok_or("a number is out of range")?);
                }
            }
            ["texture", binding, size] => {
                let (width, height) = size.split_once('x').ok_or("a size looks like 2x1")?;
                let texture =
                    self.textures.entry(slot(binding)?).or_insert(([width.parse()?, height.parse()?], Vec::new()));
                texture.1.extend(numbers()?.into_iter().map(|byte| byte as u8));
            }
            ["pixel", x, y] => self.pixels.push((0, pixel(x, y)?, numbers()?)),
            ["pixel", x, y, "target", target] => self.pixels.push((target.parse()?, pixel(x, y)?, numbers()?)),
            ["depth", x, y] => self.depths.push((pixel(x, y)?, numbers()?)),
            ["call", kernel] => {
                let given = serde_json::from_str(tail)?;
                self.calls.push(Call { line, kernel: kernel.into(), given, ..Call::default() });
            }
            ["after"] => self.last_call()?.after = serde_json::from_str(tail)?,
            ["result"] => self.last_call()?.result = Some(serde_json::from_str(tail)?),
            ["serial", "result"] => self.last_call()?.serial_result = Some(serde_json::from_str(tail)?),
            ["unmet"] => self.last_call()?.unmet = Some(tail.trim().into()),
            ["floats"] if tail.trim() == "exact" => self.floats = Floats::Exact,
            ["floats"] if tail.trim() == "f64" => self.floats = Floats::Doubles,
            ["f64"] if tail.trim() == "native" => self.float64 = Float64::Native,
            ["log"] => self.calls.last_mut().map_or(&mut self.log, |call| &mut call.log).push(tail.into()),
            // These are read by people, or by the tests of the docs and of generated programs.
            ["shape" | "file" | "tint" | "objects" | "loops"] => {}
            _ => expect_prose(text)?,
        }
        Ok(())
    }

    fn last_call(&mut self) -> Result<&mut Call> {
        Ok(self.calls.last_mut().ok_or("this belongs after a `// call` line")?)
    }

    pub fn frontend(&self) -> Frontend {
        let frontend = Frontend::new().float64(self.float64).console(self.records);
        self.defines.iter().fold(frontend, |frontend, (name, value)| frontend.define(name, value.clone()))
    }

    /// How many elements the comments give to the binding array at `binding`.
    pub fn elements(&self, binding: u32) -> u32 {
        let slots = self.buffers.keys().chain(self.textures.keys()).chain(self.scenes.keys());
        slots.filter(|slot| slot.0 == binding).map(|slot| slot.1 + 1).max().unwrap_or(1)
    }

    pub fn draws(&self) -> bool {
        self.has_depth() || self.color_targets() > 0
    }

    pub fn runs(&self) -> bool {
        self.draws() || self.out.is_some()
    }

    pub fn logs(&self) -> bool {
        !self.log.is_empty() || self.calls.iter().any(|call| !call.log.is_empty())
    }

    pub fn has_depth(&self) -> bool {
        !self.depths.is_empty()
    }

    pub fn color_targets(&self) -> usize {
        self.pixels.iter().map(|(target, ..)| target + 1).max().unwrap_or(0)
    }

    /// What the buffer at `slot` holds before the run.
    pub fn buffer(&self, slot: Slot, is_uniform: bool) -> Vec<u8> {
        let mut bytes = self.buffers.get(&slot).cloned().unwrap_or_default();
        if is_uniform || bytes.is_empty() {
            bytes.resize(BUFFER_BYTES, 0);
        }
        bytes
    }

    /// Every mark has its diagnostic, and every error its mark. Where kernels are called, so has each serial loop.
    /// A library's marks count in each case that imports it.
    pub fn check_marks(&self, diagnostics: &[Diagnostic], sources: &Sources) -> Result {
        let mut marks: Vec<_> = self.marks.iter().map(|mark| (sources.files()[0].path(), mark.clone())).collect();
        for library in &sources.files()[1..] {
            for (line, text) in (1..).zip(library.text().lines()) {
                if let Some((_, mark)) = text.split_once("//~") {
                    marks.push((library.path(), Mark::parse(line, mark)?));
                }
            }
        }
        let is_at = |diagnostic: &Diagnostic, (path, mark): &(&Path, Mark)| {
            let location = sources.location(diagnostic.span);
            location.path == *path && location.line == mark.line && diagnostic.severity == mark.severity
        };
        let is_serial = |diagnostic: &Diagnostic| !self.calls.is_empty() && diagnostic.code == Code::SerialLoop;
        let mut errors = diagnostics.iter().filter(|each| each.severity == Severity::Error || is_serial(each));
        if let Some(stray) = errors.find(|error| !marks.iter().any(|mark| is_at(error, mark))) {
            return Err(format!("unexpected {}", stray.emit_to_string(sources)).into());
        }
        let is_met = |mark: &(&Path, Mark)| {
            diagnostics.iter().any(|diagnostic| {
                is_at(diagnostic, mark) && mark.1.code.as_ref().is_none_or(|code| *code == diagnostic.code.to_string())
            })
        };
        match marks.iter().find(|mark| !is_met(mark)) {
            Some((path, Mark { line, severity, code })) => Err(format!(
                "no {severity:?} {} at line {line} of {}",
                code.as_deref().unwrap_or_default(),
                path.display()
            )
            .into()),
            None => Ok(()),
        }
    }

    pub fn compare(&self, outcome: &Outcome) -> Result {
        if self.records {
            crate::console::compare(&self.log, &outcome.log, false)?;
        }
        if let Some((scalar, expected)) = &self.out {
            compare("out", *scalar, expected, &outcome.out)?;
        }
        for (target, pixel, expected) in &self.pixels {
            compare(
                &format!("pixel {pixel} of target {target}"),
                Scalar::F32,
                expected,
                &outcome.colors[*target][16 * pixel..],
            )?;
        }
        self.depths.iter().try_for_each(|(pixel, expected)| {
            compare(&format!("depth {pixel}"), Scalar::F32, expected, &outcome.depth[4 * pixel..])
        })
    }
}

fn compare(what: &str, scalar: Scalar, expected: &[f64], bytes: &[u8]) -> Result {
    for (index, &expected) in expected.iter().enumerate() {
        let bytes = bytes.chunks_exact(scalar.size() as usize).nth(index).ok_or("too few results")?;
        let (actual, tolerance) = match scalar {
            Scalar::I32 => (i32::from_le_bytes(bytes.try_into()?).into(), 0.),
            Scalar::U32 => (u32::from_le_bytes(bytes.try_into()?).into(), 0.),
            Scalar::F64 => (f64::from_le_bytes(bytes.try_into()?), 0.),
            _ => (f64::from(f32::from_le_bytes(bytes.try_into()?)), 1e-4 * expected.abs().max(1.)),
        };
        if actual.is_nan() || (actual - expected).abs() > tolerance {
            return Err(format!("{what}[{index}] is {actual}, not {expected}").into());
        }
    }
    Ok(())
}
