//! The combinations of `-D A=true,false -D B=x,y`, and short descriptions of some of them.

use crate::args::Choice;
use anyhow::Context;
use naga_ts::Define;
use std::collections::BTreeSet;

/// The most that one `check` tries.
const MOST: usize = 4096;
/// The terms that a message spells out.
const SHOWN: usize = 4;

/// Each has an index, whose digits pick the defines' values.
pub struct Combinations<'a> {
    defines: Vec<(&'a str, &'a [Choice])>,
    count: usize,
}

/// Some combinations: those that fit any term. A term has the values of the defines that matter to it.
pub struct Summary<'a>(Vec<Vec<(&'a str, Vec<&'a str>)>>);

impl<'a> Combinations<'a> {
    /// Of two lists for one name, the later counts.
    pub fn new(given: &'a [(String, Vec<Choice>)]) -> anyhow::Result<Self> {
        let mut defines: Vec<(&str, &[Choice])> = Vec::new();
        for (name, choices) in given {
            defines.retain(|(earlier, _)| earlier != name);
            defines.push((name, choices));
        }
        let count = defines
            .iter()
            .try_fold(1, |count, (_, choices)| Some(count * choices.len()).filter(|count| *count <= MOST))
            .with_context(|| format!("the defines have over {MOST} combinations; give some of them one value"))?;
        Ok(Self { defines, count })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The first define that has several values.
    pub fn listed(&self) -> Option<&'a str> {
        self.defines.iter().find(|(_, choices)| choices.len() > 1).map(|(name, _)| *name)
    }

    /// How far apart two indices are that differ by one in this define's digit.
    fn stride(&self, define: usize) -> usize {
        self.defines[..define].iter().map(|(_, choices)| choices.len()).product()
    }

    fn digit(&self, index: usize, define: usize) -> usize {
        index / self.stride(define) % self.defines[define].1.len()
    }

    pub fn get(&self, index: usize) -> impl Iterator<Item = (&'a str, Define)> {
        let defines = self.defines.iter().enumerate();
        defines.map(move |(define, (name, choices))| (*name, choices[self.digit(index, define)].value.clone()))
    }

    /// Covers exactly `chosen`. Each term starts as one combination, and is widened as far as it can be.
    pub fn summarize(&self, chosen: &BTreeSet<usize>) -> Summary<'a> {
        let (mut left, mut terms) = (chosen.clone(), Vec::new());
        while let Some(&seed) = left.first() {
            let (mut covered, mut term) = (vec![seed], Vec::new());
            // The defines that do not matter go first, since they drop out of the term.
            let mut order: Vec<_> = (0..self.defines.len()).collect();
            order.sort_by_key(|&define| self.fitting(&[seed], define, chosen).len() < self.defines[define].1.len());
            for define in order {
                let ((name, choices), digits) = (self.defines[define], self.fitting(&covered, define, chosen));
                covered = digits.iter().flat_map(|&digit| self.with_digit(&covered, define, digit)).collect();
                if digits.len() < choices.len() {
                    term.push((name, digits.iter().map(|&digit| choices[digit].written.as_str()).collect()));
                }
            }
            covered.iter().for_each(|index| _ = left.remove(index));
            terms.push(term);
        }
        Summary(terms)
    }

    fn with_digit(&self, indices: &[usize], define: usize, digit: usize) -> impl Iterator<Item = usize> {
        let stride = self.stride(define);
        indices.iter().map(move |&index| index - self.digit(index, define) * stride + digit * stride)
    }

    /// The digits of `define` with which all of `indices` are among `chosen`.
    fn fitting(&self, indices: &[usize], define: usize, chosen: &BTreeSet<usize>) -> Vec<usize> {
        let fits = |digit: &usize| self.with_digit(indices, define, *digit).all(|index| chosen.contains(&index));
        (0..self.defines[define].1.len()).filter(fits).collect()
    }
}

impl Summary<'_> {
    pub fn to_json(&self) -> serde_json::Value {
        self.0.iter().map(|term| term.iter().cloned().collect::<serde_json::Value>()).collect()
    }
}

impl std::fmt::Display for Summary<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.0.iter().all(Vec::is_empty) {
            return formatter.write_str("in every combination");
        }
        let terms = self.0.iter().take(SHOWN).map(|term| {
            let parts = term.iter().map(|(name, values)| format!("{name}={}", values.join(",")));
            parts.collect::<Vec<_>>().join(" and ")
        });
        write!(formatter, "when {}", terms.collect::<Vec<_>>().join(", or "))?;
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(formatter, ", or in {more} more ways"),
        }
    }
}
