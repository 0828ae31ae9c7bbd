//! Proves that each trip of a loop keeps to its own span of an array.
//!
//! Every index must be `stride * trip + offset`, with one stride. Two trips then differ by at least the stride, so it
//! is enough that no two offsets differ by as much.

use super::accesses::{Access, Range};
use super::polynomial::Polynomial;
use crate::budget::{Budget, Cost};

/// An inner loop may have several bounds, of which this many are tried.
const BOUNDS_TRIED: usize = 3;

pub struct OwnSpan {
    /// How many elements it has, if that is a constant.
    pub width: Option<u32>,
    /// The stride, if the proof holds only where that is not zero.
    pub nonzero: Option<Polynomial>,
}

/// The elements that one access may touch in a trip.
#[derive(PartialEq)]
struct Reach {
    stride: Polynomial,
    low: Polynomial,
    high: Polynomial,
    /// What is not negative whenever the access runs.
    facts: Vec<Polynomial>,
}

/// `top` is the number of the loop. An error is an access that may meet one of another trip.
pub fn prove<'s>(
    accesses: &[&'s Access],
    top: usize,
    ranges: &[Range],
    budget: &Budget,
) -> Result<OwnSpan, &'s Access> {
    let mut outcome = attempt(accesses, top, ranges, 0, budget);
    for choice in 1..BOUNDS_TRIED {
        outcome = outcome.or_else(|first| attempt(accesses, top, ranges, choice, budget).map_err(|_| first));
    }
    outcome
}

fn attempt<'s>(
    accesses: &[&'s Access],
    top: usize,
    ranges: &[Range],
    choice: usize,
    budget: &Budget,
) -> Result<OwnSpan, &'s Access> {
    let (mut reaches, mut nonzero) = (Vec::<Reach>::new(), None);
    // A read is then blamed only if the writes agree.
    let (writes, reads): (Vec<&Access>, Vec<_>) = accesses.iter().partition(|access| access.mode.writes());
    for access in writes.into_iter().chain(reads) {
        let own = reach(access, top, ranges, choice).filter(|own| own.stride.constant() != Some(0)).ok_or(access)?;
        if reaches.contains(&own) {
            continue;
        }
        if !budget.spend(reaches.len() + 1, Cost::Declaration) {
            return Err(access);
        }
        for other in reaches.iter().chain([&own]) {
            let facts = [&own.facts[..], &other.facts].concat();
            let gaps = [own.high.minus(&other.low), other.high.minus(&own.low)];
            let exceeds =
                |size: &Polynomial| gaps.iter().all(|gap| size.minus(gap).minus(&1.into()).is_natural(&facts));
            match () {
                _ if other.stride != own.stride => return Err(access),
                _ if exceeds(&own.stride) || exceeds(&own.stride.negated()) => {}
                _ if gaps.iter().all(|gap| gap.constant() == Some(0)) => nonzero = Some(own.stride.clone()),
                _ => return Err(access),
            }
        }
        reaches.push(own);
    }
    let mut gaps = reaches.iter().flat_map(|one| reaches.iter().map(|other| one.high.minus(&other.low).constant()));
    let widest = gaps.try_fold(0, |widest: i32, gap| Some(widest.max(gap?)));
    Ok(OwnSpan { width: widest.map(|gap| gap as u32 + 1), nonzero })
}

fn reach(access: &Access, top: usize, ranges: &[Range], choice: usize) -> Option<Reach> {
    let (fixed, mut loops) = Polynomial::of(access.index()?)?.by_loops()?;
    let stride = loops.remove(&top)?.times(&(ranges[top].step as i32).into());
    let inner = access.loops.iter().filter(|number| **number != top);
    let facts: Vec<_> = inner.flat_map(|number| &ranges[*number].bounds).filter_map(Polynomial::of).collect();
    let (mut low, mut high) = (fixed.clone(), fixed);
    for (number, coefficient) in loops {
        let Range { step, bounds, .. } = &ranges[number];
        let bound = Polynomial::of(bounds.get(choice).or(bounds.last())?)?;
        let bound = bound.constant().map_or(bound, |most| (most.max(0) - most.max(0) % *step as i32).into());
        let farthest = coefficient.times(&bound);
        if coefficient.is_natural(&facts) {
            high = high.plus(&farthest);
        } else if coefficient.negated().is_natural(&facts) {
            low = low.plus(&farthest);
        } else {
            return None;
        }
    }
    Some(Reach { stride, low, high, facts })
}
