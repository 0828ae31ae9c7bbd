//! Tests the parser of cases. A comment that it passed over would leave a case checking less than it says.

use crate::Result;
use crate::case::Case;

const MISSPELT: &[&str] = &[
    "// outt: 1",
    "// outt: 1.",
    "// Out: 1 2",
    "// out 1 2 3 4 5 6 7",
    "// out f16: 1",
    "// out: one",
    "  //outt: 1",
    "// pixle 1 0:",
    "// pixle 1 0: 0 0 0 1",
    "// pixel 1: 0 0 0 1",
    "// bind 1: 1 2",
    "// overide gain: 2",
    "// entyr: second",
    "// target: wgsl spv metal hlsl",
    "// sampelr 2",
    "// or refused",
    "// defin SKINNED: true",
    "// cpu: refuses",
    "// depth test: greater",
    "// cal total: {}",
    "// call: {}",
    "// call total: {xs: []}",
    "// result: 1",
    "// reslt: [1]",
    "// floats: close",
    "// bind 1[x] f32: 1",
    "f(); //~ eror",
    "f(); //~eror",
    "f(); // ~ warnign",
    "f(); //~",
    "f(); //~ TS8003",
    "f(); //~ error 8003",
    "f(); //~ error TS8003 TS8004",
];

const PROSE: &[&str] = &[
    "//",
    "// Note: the index is read first",
    "// The sum is 3, by this rule: 1 + 2.",
    "// `out` is written twice",
    "// random takes one seed: a scalar or a vector.",
    "// out of range, the index is clamped: nothing traps.",
    "// the middle line of a paragraph has neither a capital nor a stop, and",
    "  // 1 3 5 7",
    "f(); // beside code: anything",
];

pub fn run() -> Result {
    for comment in MISSPELT {
        let error = Case::parse(&format!("// out: 1\n{comment}")).err().ok_or(format!("`{comment}` is accepted"))?;
        assert!(error.to_string().starts_with("line 2: "), "{error}");
    }
    for comment in PROSE {
        let case = Case::parse(comment)?;
        assert!(!case.runs() && case.marks.is_empty(), "`{comment}` is more than prose");
    }
    for directive in ["// out: 1", "  //out i32: 1", "// pixel 1 0 target 1: 0 0 0 1", "// depth 1 0: 0.25"] {
        assert!(Case::parse(directive)?.runs(), "`{directive}` is passed over");
    }
    for mark in ["f(); //~ error", "f(); //~ error TS8003", "f(); //~ warning"] {
        assert_eq!(Case::parse(mark)?.marks.len(), 1, "`{mark}` is passed over");
    }
    Ok(())
}
