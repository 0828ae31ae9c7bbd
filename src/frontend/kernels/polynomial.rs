//! An index as a sum of products, so that neither the order of its terms nor the names on the way matter.
//!
//! Integers wrap, so coefficients do too. Two indices that differ here may be equal on a GPU only if one of them has
//! wrapped, and it is then out of range.

use super::operation::{Arithmetic, Operation};
use super::term::{Leaf, Term};
use std::collections::BTreeMap;

/// A larger index is taken to be any.
const MOST_PRODUCTS: usize = 32;

/// The coefficient of each product of terms, which are sorted. No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Polynomial(BTreeMap<Vec<Term>, i32>);

impl From<i32> for Polynomial {
    fn from(value: i32) -> Self {
        Self([(Vec::new(), value)].into_iter().filter(|_| value != 0).collect())
    }
}

impl Polynomial {
    /// `None` if a counter is under any operation but a sum or a product.
    pub fn of(term: &Term) -> Option<Self> {
        let found = match term {
            Term::Number(_) => (term.number()? as i64 as i32).into(),
            Term::Apply(operation, arithmetic, operands) if arithmetic.is_integer() => {
                let operand = |index: usize| Self::of(&operands[index]);
                match operation {
                    Operation::Add => operand(0)?.plus(&operand(1)?),
                    Operation::Subtract => operand(0)?.minus(&operand(1)?),
                    Operation::Multiply => operand(0)?.times(&operand(1)?),
                    Operation::ShiftLeft if let Some(bits) = operands[1].number() => {
                        operand(0)?.times(&1i32.wrapping_shl(bits as u32).into())
                    }
                    Operation::Cast if operands[0].arithmetic().is_some_and(Arithmetic::is_integer) => operand(0)?,
                    _ => Self::atom(term)?,
                }
            }
            _ => Self::atom(term)?,
        };
        (found.0.len() <= MOST_PRODUCTS).then_some(found)
    }

    fn atom(term: &Term) -> Option<Self> {
        (term.is_fixed() || matches!(term, Term::Leaf(Leaf::Distance(_), _)))
            .then(|| Self([(vec![term.clone()], 1)].into()))
    }

    fn sum(products: impl Iterator<Item = (Vec<Term>, i32)>) -> Self {
        let mut sum = BTreeMap::<_, i32>::new();
        for (product, coefficient) in products {
            let known = sum.entry(product).or_default();
            *known = known.wrapping_add(coefficient);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Self(sum)
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::sum(self.0.clone().into_iter().chain(other.0.clone()))
    }

    pub fn negated(&self) -> Self {
        self.times(&(-1).into())
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Self) -> Self {
        let pairs = self.0.iter().flat_map(|one| other.0.iter().map(move |other| (one, other)));
        Self::sum(pairs.map(|((one, a), (other, b))| {
            let mut product = [&one[..], other].concat();
            product.sort();
            (product, a.wrapping_mul(*b))
        }))
    }

    pub fn constant(&self) -> Option<i32> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn is_fixed(&self) -> bool {
        self.0.keys().flatten().all(Term::is_fixed)
    }

    /// The fixed part, and the fixed coefficient of each loop's distance. `None` if counters multiply.
    pub fn by_loops(&self) -> Option<(Self, BTreeMap<usize, Self>)> {
        let (mut fixed, mut loops) = (Self::default(), BTreeMap::<_, Self>::new());
        for (product, &coefficient) in &self.0 {
            let (rest, distances): (Vec<_>, Vec<_>) = product.iter().cloned().partition(Term::is_fixed);
            match distances[..] {
                [] => fixed.0.insert(rest, coefficient),
                [Term::Leaf(Leaf::Distance(number), _)] => loops.entry(number).or_default().0.insert(rest, coefficient),
                _ => return None,
            };
        }
        Some((fixed, loops))
    }

    /// Whether it cannot be negative, given that none of `facts` is.
    pub fn is_natural(&self, facts: &[Self]) -> bool {
        let is_unsigned = |term: &Term| term.arithmetic() == Some(Arithmetic::U32);
        let mut least = BTreeMap::new();
        for fact in facts {
            let constant = fact.0.get(&Vec::new()).copied().unwrap_or(0);
            let products: Vec<_> = fact.0.iter().filter(|(product, _)| !product.is_empty()).collect();
            let [(product, &coefficient @ 1..)] = products[..] else { continue };
            let bound = match &product[..] {
                [_] if coefficient == 1 => constant.saturating_neg(),
                _ if constant < 0 && (product.len() == 1 || product.iter().all(is_unsigned)) => 1,
                _ => continue,
            };
            for term in product {
                let known = least.entry(term).or_insert(if is_unsigned(term) { 0 } else { bound });
                *known = bound.max(*known);
            }
        }
        // With each term as its least value plus a natural number, no coefficient may be negative.
        let shifted = |term: &Term| {
            let least = least.get(term).copied().or(is_unsigned(term).then_some(0))?;
            Some(Self::atom(term)?.plus(&least.into()))
        };
        let holds = |claim: &Self| {
            let product = |(terms, coefficient): (&Vec<Term>, &i32)| {
                terms
                    .iter()
                    .take(8)
                    .try_fold(Self::from(*coefficient), |product, term| Some(product.times(&shifted(term)?)))
            };
            let sum = claim.0.iter().try_fold(Self::default(), |sum, each| Some(sum.plus(&product(each)?)));
            claim.0.keys().all(|terms| terms.len() <= 8) && sum.is_some_and(|sum| sum.0.values().all(|each| *each > 0))
        };
        holds(self) || facts.iter().any(|fact| holds(&self.minus(fact)))
    }

    /// The same value, in arithmetic that does not wrap.
    pub fn term(&self) -> Term {
        self.0.iter().fold(Term::from(0), |sum, (terms, coefficient)| {
            let start = Term::from(f64::from(*coefficient));
            sum.exactly(
                Operation::Add,
                terms.iter().fold(start, |product, term| product.exactly(Operation::Multiply, term.clone())),
            )
        })
    }
}
