//! What the stages hand each other, which no public function shows.

use super::stages::{analyse, with_request};
use crate::budget::Budget;
use crate::diagnostic::Report;
use crate::frontend::{resolve, tree};

/// The tree of each function that `source` exports.
fn printed_trees(source: &str) -> String {
    let mut report = Report::default();
    let files = resolve::load("trees.shade.ts".as_ref(), source, None, &mut report);
    let printed = with_request(&files, &Default::default(), &Budget::new(), &mut report, |request, report| {
        let (checked, _) = analyse(request, report)?;
        let trees = checked.exports.iter().map(|(id, _)| tree::print::instance(&checked, &checked.instances[*id]));
        Some(trees.collect::<Vec<_>>().join("\n"))
    });
    printed.unwrap_or_else(|| panic!("{:#?}", report.0))
}

#[test]
fn syntax_is_desugared_in_the_order_of_evaluation() {
    let trees = printed_trees(include_str!("../../tests/trees.shade.ts"));
    insta::with_settings!({ snapshot_path => "../../tests/snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("trees", trees);
    });
}
