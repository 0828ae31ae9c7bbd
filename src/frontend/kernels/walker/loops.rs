//! Gives the counter of a loop a term: its first value, plus a distance that has a range.

use super::{Found, Walker};
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::kernels::accesses::{Access, Facts, Mode, Range, Root};
use crate::frontend::kernels::counting::Counting;
use crate::frontend::kernels::operation::{Arithmetic, Operation};
use crate::frontend::kernels::polynomial::Polynomial;
use crate::frontend::kernels::statements::Statement;
use crate::frontend::kernels::term::{Leaf, Term};
use crate::frontend::resolve::BuiltIn;
use crate::frontend::tree::{Kind, Loop};
use crate::frontend::types::U32;

/// A statement of the kernel that is a counted loop.
pub struct TopLoop {
    /// Its number among [`Walker::ranges`].
    pub number: usize,
    /// The first value of its counter.
    pub first: Option<Term>,
    /// What its test does.
    pub test: Vec<Access>,
    /// What its body does.
    pub facts: Facts,
}

/// The values of which `term` is the least.
fn least_of(term: &Term) -> Vec<Term> {
    match term {
        Term::Apply(Operation::Min, _, operands) => operands.iter().flat_map(least_of).collect(),
        Term::Apply(Operation::Cast, _, inner)
            if let Term::Apply(Operation::Min, own, _) = inner[0]
                && own.is_integer() =>
        {
            least_of(&inner[0])
        }
        _ => vec![term.clone()],
    }
}

impl Walker<'_, '_> {
    /// Walks `statement`, which is the loop `each`, and whose body leaves its counter alone.
    pub fn top_loop(&mut self, statement: &Statement, written: &[Root], each: Loop, counting: &Counting) -> TopLoop {
        let ty = self.checked.vars[counting.counter].ty;
        let first = self.held_in(&Found::Outer(Root::Variable(counting.counter), Vec::new()), ty);
        self.begin(statement, written);
        let (number, named) = (self.ranges.len(), self.facts.accesses.len());
        let tested = self.counted(statement.node, each, counting, first.clone());
        let test = self.facts.accesses.drain(named..tested).collect();
        TopLoop { number, first, test, facts: self.end(written) }
    }

    /// `header` is what stands before it in its block.
    pub(super) fn inner_loop(&mut self, node: NodeId, each: Loop, header: &[NodeId]) {
        let (reader, body) = (self.reader(), self.frame.body);
        let is_own = |counting: &Counting| {
            header.iter().any(|node| matches!(body[*node].kind, Kind::Let(var, _) if var == counting.counter))
                && header
                    .iter()
                    .chain(&each.test)
                    .chain([&each.body])
                    .all(|node| reader.change_of(counting.counter, *node).is_none())
        };
        self.facts.has_loop = true;
        self.loop_depth += 1;
        match reader.counting(each).filter(is_own) {
            Some(counting) => {
                let first = self.frame.starts.get(&counting.counter).cloned().flatten();
                self.counted(node, each, &counting, first);
                self.frame.variables.insert(counting.counter, Found::Own(None));
            }
            None => self.conditionally(|walker| {
                let start = walker.facts.accesses.len();
                each.test.into_iter().for_each(|test| _ = walker.value(test));
                let tested = walker.facts.accesses.len();
                [each.body].into_iter().chain(each.step).for_each(|part| walker.effect(part));
                walker.refuse_growth(node, start, tested);
            }),
        }
        self.loop_depth -= 1;
    }

    /// Gives the number of accesses once the test has been walked.
    fn counted(&mut self, node: NodeId, each: Loop, counting: &Counting, first: Option<Term>) -> usize {
        let (start, number) = (self.facts.accesses.len(), self.ranges.len());
        // The calls in the test may number loops of their own.
        self.ranges.push(Range { step: counting.step.unsigned_abs(), trips: None, bounds: Vec::new() });
        let weight = self.facts.weight;
        let counter = self.conditionally(|walker| walker.measure(number, counting, first));
        self.facts.accesses.truncate(start);
        self.facts.weight = weight;
        self.walked.clear();
        self.frame.variables.insert(counting.counter, Found::Own(counter));
        self.open_loops.push(number);
        each.test.into_iter().for_each(|test| _ = self.conditionally(|walker| walker.value(test)));
        let (tested, outer, may_end) =
            (self.facts.accesses.len(), (self.is_conditional, self.jumps), self.reader().exit_of(each).is_some());
        self.is_conditional |= may_end;
        self.effect(each.body);
        self.open_loops.pop();
        if !may_end {
            (self.is_conditional, self.jumps) = outer;
        }
        self.refuse_growth(node, start, tested);
        tested
    }

    /// Fills in the range of a loop, and gives the term for its counter.
    fn measure(&mut self, number: usize, counting: &Counting, first: Option<Term>) -> Option<Term> {
        self.frame.variables.insert(counting.counter, Found::Own(first.clone()));
        let trips = counting.trips().substitute(&mut |node| self.value(node)).filter(Term::is_fixed);
        let (step, ty) = (counting.step.unsigned_abs(), self.checked.vars[counting.counter].ty);
        let (mut from_first, mut from_zero) = (Vec::new(), Vec::new());
        for limit in counting.limits.iter().filter(|limit| limit.rate == step && !limit.is_float) {
            let (lesser, slack) = (self.value(limit.lesser), u32::from(!limit.is_inclusive));
            let body = self.frame.body;
            let is_counter = matches!(
                body[body.underlying(body.same_integer(&self.checked.types, limit.lesser))].kind,
                Kind::Local(_)
            );
            for greater in self.value(limit.greater).iter().flat_map(least_of) {
                let last = greater.exactly(Operation::Subtract, slack);
                from_first.extend(lesser.clone().map(|lesser| last.exactly(Operation::Subtract, lesser)));
                from_zero.extend((is_counter && counting.step > 0).then_some(last));
            }
        }
        let is_fixed = |term: &Term| Polynomial::of(term).is_some_and(|sum| sum.is_fixed());
        [&mut from_first, &mut from_zero].into_iter().for_each(|bounds| bounds.retain(is_fixed));
        let is_natural =
            ty == U32 || first.as_ref().and_then(Polynomial::of).is_some_and(|first| first.is_natural(&[]));
        let distance = Term::Leaf(Leaf::Distance(number), Some(Arithmetic::U32));
        // As in `for (let j = i; j < n; j++)`.
        if from_first.is_empty() && !from_zero.is_empty() && is_natural && !first.as_ref().is_some_and(Term::is_fixed) {
            self.ranges[number] = Range { step: 1, trips: None, bounds: from_zero };
            return Some(distance);
        }
        self.ranges[number] = Range { step, trips, bounds: from_first };
        let operation = if counting.step > 0 { Operation::Add } else { Operation::Subtract };
        let arithmetic = if ty == U32 { Arithmetic::U32 } else { Arithmetic::I32 };
        Some(Term::apply(operation, arithmetic, [first?, Term::apply(Operation::Cast, arithmetic, [distance])]))
    }

    /// JavaScript's array methods do not visit what is pushed meanwhile, and the prelude's would.
    fn refuse_growth(&mut self, node: NodeId, start: usize, tested: usize) {
        if BuiltIn::containing(self.frame.body[node].span) != Some(BuiltIn::Prelude) {
            return;
        }
        let (test, body) = self.facts.accesses[start..].split_at(tested - start);
        for push in
            body.iter().filter(|push| push.mode == Mode::Push && test.iter().any(|length| length.root == push.root))
        {
            if let Root::Array(number) = push.root {
                let name = &self.checked.vars[self.kernel.arrays[number].0].name;
                self.errors.push(errors::push_during_array_method(push.span, name));
            }
        }
    }
}
