//! Says of each statement of a kernel how it may run, and what a host must check first.

use super::accesses::{Access, Facts, Mode, Range, Root};
use super::counting::Counting;
use super::independence::{Independence, Judge, Refusal};
use super::operation::{Arithmetic, Operation};
use super::plan::{Condition, Requirement};
use super::polynomial::Polynomial;
use super::statements::Statement;
use super::term::Term;
use super::walker::{TopLoop, Walker};
use crate::diagnostic::Diagnostic;
use crate::frontend::errors::Obstacle;
use crate::frontend::ids::{GlobalId, NodeId};
use crate::frontend::resolve::BuiltIn;
use crate::frontend::tree::{Body, Checked, Kernel, Kind, Loop};
use crate::frontend::types::U32;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// A host checks no more accesses than this.
const MOST_REQUIREMENTS: usize = 256;

pub enum Role {
    /// It only computes variables, and gives the same whenever it runs. So each step that needs it runs it again.
    Pure,
    /// An `if` that returns before anything has happened, on a condition that a host can compute.
    Guard,
    /// It runs once, in its turn.
    Ordered,
    Parallel(Box<Parallel>),
}

pub struct Parallel {
    pub counting: Counting,
    pub independence: Independence,
    /// `None` if only the GPU can tell.
    pub trips: Option<Term>,
    /// Whether a trip has no loop, and how large it is.
    pub is_straight: bool,
    pub weight: usize,
}

pub struct Analysed {
    pub statement: Statement,
    pub facts: Facts,
    pub role: Role,
    /// Its loops that are not parallel.
    pub serial_loops: Vec<(Span, Refusal)>,
}

pub struct Analysis {
    pub statements: Vec<Analysed>,
    pub requirements: Vec<Requirement>,
    pub errors: Vec<Diagnostic>,
}

struct Analyser<'n, 'a> {
    checked: &'n Checked<'a>,
    body: &'n Body,
    kernel: &'n Kernel,
    walker: Walker<'n, 'a>,
    /// Whether some guard has returned.
    has_left: Term,
    /// Whether any other statement may have.
    may_have_returned: bool,
    requirements: Vec<Requirement>,
    required: FxHashSet<(Condition, Term, Vec<Term>)>,
}

/// `lengths` has the field of `arguments` for each array.
pub fn analyse(
    checked: &Checked,
    body: &Body,
    kernel: &Kernel,
    arguments: GlobalId,
    lengths: &[u32],
    statements: Vec<Statement>,
) -> Analysis {
    let mut first = Walker::new(checked, body, kernel, arguments, lengths.iter().copied().map(Some).collect());
    let all_facts: Vec<_> = statements.iter().map(|statement| first.statement(statement, &[])).collect();
    let (mut lengths, mut last_write, mut last_push) = (first.lengths, FxHashMap::default(), FxHashMap::default());
    for (position, access) in all_facts
        .iter()
        .enumerate()
        .flat_map(|(position, facts)| facts.accesses.iter().map(move |access| (position, access)))
    {
        last_write.extend(access.mode.writes().then_some((access.root, position)));
        if let (Mode::Push, Root::Array(list)) = (access.mode, access.root) {
            lengths[list] = None;
            last_push.insert(access.root, position);
        }
    }
    let walker = Walker::new(checked, body, kernel, arguments, lengths);
    let (requirements, required) = Default::default();
    let mut analyser = Analyser {
        checked,
        body,
        kernel,
        walker,
        has_left: 0.into(),
        may_have_returned: false,
        requirements,
        required,
    };
    let (mut analysed, mut has_acted) = (Vec::new(), false);
    for (position, (statement, facts)) in statements.into_iter().zip(all_facts).enumerate() {
        let is_repeatable = |access: &Access| {
            let changes = if access.mode == Mode::Length { &last_push } else { &last_write };
            matches!(access.root, Root::Variable(_)) || changes.get(&access.root).is_none_or(|last| *last < position)
        };
        let is_pure = facts.accesses.iter().all(is_repeatable) && !facts.scans_array && statement.buried.is_empty();
        let written: Vec<_> = facts.writes().collect::<FxHashSet<_>>().into_iter().collect();
        let mut serial_loops: Vec<_> =
            statement.buried.iter().map(|(span, obstacle)| (*span, (obstacle.clone(), None))).collect();
        let role = match body[statement.node].kind {
            Kind::Loop(each) => analyser.top_loop(&statement, &written, each).unwrap_or_else(|refusal| {
                serial_loops.push((statement.site, refusal));
                Role::Ordered
            }),
            _ if is_pure && !has_acted && written.is_empty() && analyser.guard(&statement) => Role::Guard,
            _ => {
                analyser.walk(&statement, &written);
                if is_pure && !facts.returns { Role::Pure } else { Role::Ordered }
            }
        };
        has_acted |= !matches!(role, Role::Pure | Role::Guard);
        analyser.may_have_returned |= facts.returns && !matches!(role, Role::Guard);
        analysed.push(Analysed { statement, facts, role, serial_loops });
    }
    Analysis { statements: analysed, requirements: analyser.requirements, errors: first.errors }
}

impl Analyser<'_, '_> {
    fn walk(&mut self, statement: &Statement, written: &[Root]) {
        let facts = self.walker.statement(statement, written);
        facts.accesses.iter().for_each(|access| _ = self.require_in_range(access));
    }

    fn always_returns(&self, node: NodeId) -> bool {
        match self.body[node].kind {
            Kind::Block(list) => self.body[list].last().is_some_and(|last| self.always_returns(*last)),
            kind => matches!(kind, Kind::Return(_)),
        }
    }

    /// Notes `statement` if it is a guard.
    fn guard(&mut self, statement: &Statement) -> bool {
        let Kind::If(test, accept, None) = self.body[statement.node].kind else { return false };
        let condition =
            self.walker.condition(statement, test).filter(|test| test.is_formula() && self.always_returns(accept));
        condition
            .map(|test| self.has_left = Term::apply(Operation::Or, Arithmetic::Bool, [self.has_left.clone(), test]))
            .is_some()
    }

    fn top_loop(&mut self, statement: &Statement, written: &[Root], each: Loop) -> Result<Role, Refusal> {
        let (reader, span_of) =
            (self.walker.reader(), |node: NodeId| Some(self.body[node].span).filter(|span| !span.is_built_in()));
        let counting = reader.counting(each).ok_or((Obstacle::NotCounted, None)).and_then(|counting| {
            match each.test.into_iter().chain([each.body]).find_map(|part| reader.change_of(counting.counter, part)) {
                Some(change) => Err((Obstacle::ChangesCounter, span_of(change))),
                None => Ok(counting),
            }
        });
        let exit = reader.exit_of(each).map(span_of);
        let counting = counting.inspect_err(|_| self.walk(statement, written))?;
        let top = self.walker.top_loop(statement, written, each, &counting);
        top.facts.accesses.iter().for_each(|access| _ = self.require_in_range(access));
        if let Some(exit) = exit {
            return Err((Obstacle::Leaves, exit));
        }
        let is_trusted = BuiltIn::containing(self.body[statement.node].span) == Some(BuiltIn::Algorithms);
        let (checked, kernel, ranges) = (self.checked, self.kernel, &self.walker.ranges);
        let independence = Judge { checked, kernel, ranges, top: &top, is_trusted }.judge()?;
        let trips = ranges[top.number].trips.clone().filter(Term::is_formula);
        for (array, stride, span) in &independence.strides {
            let when = trips.iter().map(|trips| Term::from(1).with(Operation::Less, trips.clone())).collect();
            self.require(*span, when, Condition::StrideOf(*array), stride.clone());
        }
        let trips = trips.filter(|_| !self.may_have_returned);
        trips.iter().for_each(|trips| self.require_end(statement.site, &counting, &top, trips));
        let trips = trips.map(|trips| self.has_left.then(0, trips));
        let (is_straight, weight) = (!top.facts.has_loop, top.facts.weight);
        Ok(Role::Parallel(Parallel { counting, independence, trips, is_straight, weight }.into()))
    }

    fn require(&mut self, span: Span, mut when: Vec<Term>, condition: Condition, value: Term) {
        when.push(self.has_left.with(Operation::Equal, 0));
        when.retain(|term| term.number().is_none_or(|number| number == 0.));
        let is_new = self.required.insert((condition, value.clone(), when.clone()));
        let is_affordable = self.requirements.len() < MOST_REQUIREMENTS || !matches!(condition, Condition::IndexOf(_));
        if is_new && is_affordable && value.is_formula() {
            self.requirements.push(Requirement { span, when, condition, value });
        }
    }

    /// A counter that steps over the end of its type starts again, and the trips would be others than those counted.
    fn require_end(&mut self, span: Span, counting: &Counting, top: &TopLoop, trips: &Term) {
        if let Some(first) = top.first.as_ref().filter(|_| counting.step.abs() > 1) {
            let last = first.exactly(Operation::Add, trips.exactly(Operation::Multiply, f64::from(counting.step)));
            let arithmetic =
                if self.checked.vars[counting.counter].ty == U32 { Arithmetic::U32 } else { Arithmetic::I32 };
            self.require(span, Vec::new(), Condition::Fits(arithmetic), last);
        }
    }

    /// Has the host check the least and the greatest index of `access`, if it surely runs and a host can compute them.
    fn require_in_range(&mut self, access: &Access) -> Option<()> {
        let (Root::Array(array), false) = (access.root, access.is_conditional || self.may_have_returned) else {
            return None;
        };
        let trips = |number: usize| self.walker.ranges[number].trips.clone().filter(Term::is_formula);
        let when = access.loops.iter().map(|number| trips(*number)).collect::<Option<Vec<_>>>()?;
        let (fixed, loops) = Polynomial::of(access.index()?)?.by_loops()?;
        let (mut least, mut greatest) = (fixed.term(), fixed.term());
        for (number, coefficient) in loops {
            let Range { step, .. } = self.walker.ranges[number];
            let distance = trips(number)?.exactly(Operation::Subtract, 1).exactly(Operation::Multiply, step);
            let farthest = coefficient.term().exactly(Operation::Multiply, distance);
            let (fall, rise) = match coefficient.is_natural(&[]) {
                true => (0.into(), farthest),
                false => (farthest.exactly(Operation::Min, 0), farthest.exactly(Operation::Max, 0)),
            };
            (least, greatest) = (least.exactly(Operation::Add, fall), greatest.exactly(Operation::Add, rise));
        }
        let is_natural = Polynomial::of(&least).is_some_and(|least| least.is_natural(&[]));
        self.require(access.span, when.clone(), Condition::IndexOf(array), greatest);
        (!is_natural).then(|| self.require(access.span, when, Condition::IndexOf(array), least))
    }
}
