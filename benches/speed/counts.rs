//! The instructions and the allocations of one warm compilation, which do not drift with the machine's load.
//!
//! Valgrind counts them. A child process compiles once and another twice, and the difference counts.

use crate::{EXAMPLES, compiling, headless, naga, twin};
use std::process::Command;

/// Tells a child process which example to compile, whether as its twin, and how often.
const COUNTED: &str = "NAGA_TS_COUNTED";

/// A tool's options, and the words in its summary that come before the count.
const MEASURES: [(&str, &[&str], &str); 2] = [
    ("instructions", &["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"], "refs:"),
    ("allocations", &["--tool=dhat", "--dhat-out-file=/dev/null"], "bytes in"),
];

pub fn counts() -> headless::Result {
    println!("counting: naga-ts, then naga's WGSL front end and validator");
    for (measure, options, label) in MEASURES {
        for (index, (name, _)) in EXAMPLES.into_iter().enumerate() {
            let count = |is_twin: bool, times: u32| -> headless::Result<u64> {
                let mut valgrind = Command::new("valgrind");
                valgrind.args(options).arg(std::env::current_exe()?);
                let output = valgrind.env(COUNTED, serde_json::to_string(&(index, is_twin, times))?).output();
                let summary = String::from_utf8(output.map_err(|error| format!("valgrind: {error}"))?.stderr)?;
                let number = summary.split(label).nth(1).and_then(|rest| rest.split_whitespace().next());
                Ok(number.ok_or(summary.as_str())?.replace(',', "").parse()?)
            };
            let [ours, theirs] = [count(false, 2)? - count(false, 1)?, count(true, 2)? - count(true, 1)?];
            println!("{:32} {ours:10} {theirs:10} {:6.2}", format!("{name}, {measure}"), ours as f64 / theirs as f64);
        }
    }
    Ok(())
}

pub fn run_as_child() -> Option<headless::Result> {
    std::env::var(COUNTED).ok().map(|task| {
        let (index, is_twin, times): (usize, bool, u32) = serde_json::from_str(&task)?;
        let (name, path) = EXAMPLES[index];
        let (mut compile, wgsl) = (compiling::from_memory(path), twin(name)?);
        for _ in 0..times {
            if is_twin { drop(naga(&wgsl)) } else { drop(compile()) }
        }
        Ok(())
    })
}
