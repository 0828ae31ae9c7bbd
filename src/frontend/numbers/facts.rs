//! What each plain number may be: an interval analysis over the cells, run to a fixed point.
//!
//! Each number has two ranges. It is *sure* to lie in one, which is often unbounded. The other is what
//! the constants in sight *show*, with a modest size taken for each length, input and count of trips.
//! Arithmetic is made wide enough for the second, and the CPU executor checks what the first leaves open.

use super::cells::{Bound, Cell, CellId, Cells, Storage, is_open, running};
use super::range::Range;
use super::uses::Holder;
use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::{Expansion, Op};
use crate::frontend::ids::{InstanceId, NodeId};
use crate::frontend::tree::{Body, Checked, Kind};
use crate::frontend::types::{BinaryOp, Length, Plain, Scalar, Ty};
use naga::MathFunction;
use rustc_hash::FxHashMap;

/// The size that is taken for a number of which the constants show nothing.
const MODEST: f64 = 4096.;
/// No buffer has more elements.
const LONGEST_BUFFER: f64 = (1 << 30) as f64;
/// A cell that has grown this often is in a loop, and its range is extrapolated.
const PATIENCE: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Whole,
    /// It may hold a quotient, or a power with a negative exponent.
    Fraction,
    /// It may be any float that the program has.
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Fact {
    pub sure: Range,
    pub shown: Range,
    pub sort: Sort,
    /// The type that suits what it is made of. The host sees this one.
    pub leaning: Holder,
    /// Whether it is made from a rounded float, or is a product that only floats bound. It may then be of any size.
    pub is_from_float: bool,
    /// Whether an `f32` holds it exactly, however large it is.
    pub is_single: bool,
    /// Whether it is made from a cell that an `f32` holds, and may have rounded.
    pub is_loose: bool,
    /// Whether it is made from a cell that two words hold.
    pub is_wide: bool,
}

impl Default for Fact {
    /// That of a cell in which nothing is stored.
    fn default() -> Self {
        let (sure, shown, leaning) = (Range::EMPTY, Range::EMPTY, Holder::Float);
        Self {
            sure,
            shown,
            sort: Sort::Whole,
            leaning,
            is_from_float: false,
            is_single: true,
            is_loose: false,
            is_wide: false,
        }
    }
}
impl Fact {
    fn exactly(range: Range, leaning: Holder) -> Self {
        Self { sure: range, shown: range, leaning, is_single: range.is_within(Range::SINGLE), ..Self::default() }
    }

    pub fn of_constant(value: f64, ty: Ty) -> Self {
        let leaning = match ty {
            Ty::Plain(Plain::Literal | Plain::Rounded | Plain::Shared(_)) => Holder::Float,
            _ if value > Range::SIGNED.high => Holder::Unsigned,
            _ => Holder::Signed,
        };
        let sort = if value.fract() == 0. { Sort::Whole } else { Sort::Fraction };
        Self { sort, is_single: Scalar::F32.fit(value) == value, ..Self::exactly(Range::only(value), leaning) }
    }

    /// Any value of `scalar`.
    fn of_scalar(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::exactly(Range::new(0., 1.), Holder::Float),
            Scalar::I32 | Scalar::I16 => Self::exactly(Range::SIGNED, Holder::Signed),
            Scalar::U32 | Scalar::U16 => Self::exactly(Range::UNSIGNED, Holder::Unsigned),
            Scalar::I64 | Scalar::U64 => Self::exactly(Range::ANY, Holder::Wide),
            Scalar::F32 | Scalar::F16 | Scalar::F64 => {
                Self { sure: Range::ANY, shown: Range::around(MODEST), sort: Sort::Float, ..Self::default() }
            }
        }
    }

    /// What is read from an enum or a float.
    pub fn of_storage(scalar: Scalar) -> Self {
        let any = Self::of_scalar(scalar);
        if scalar.is_integer() { Self { shown: Range::new(0., MODEST), ..any } } else { any }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            sure: self.sure.hull(other.sure),
            shown: self.shown.hull(other.shown),
            sort: self.sort.max(other.sort),
            leaning: self.leaning.max(other.leaning),
            is_from_float: self.is_from_float || other.is_from_float,
            is_single: self.is_single && other.is_single,
            is_loose: self.is_loose || other.is_loose,
            is_wide: self.is_wide || other.is_wide,
        }
    }

    fn map(self, apply: impl Fn(Range) -> Range) -> Self {
        Self { sure: apply(self.sure), shown: apply(self.shown), ..self }
    }

    fn with(self, other: Self, apply: impl Fn(Range, Range) -> Range) -> Self {
        Self { sure: apply(self.sure, other.sure), shown: apply(self.shown, other.shown), ..self.join(other) }
    }

    fn arithmetic(self, op: BinaryOp, other: Self) -> Self {
        let is_whole = self.sort.max(other.sort) == Sort::Whole;
        let fraction = |fact: Self| Self { sort: fact.sort.max(Sort::Fraction), ..fact };
        let fact = match op {
            BinaryOp::Add => self.with(other, Range::plus),
            BinaryOp::Sub => self.with(other, |a, b| a.plus(b.negated())),
            BinaryOp::Mul => self.with(other, |a, b| a.corners(b, |a, b| a * b)),
            BinaryOp::Mod => self.with(other, |a, b| a.remainder(b, is_whole)),
            BinaryOp::Div => fraction(self.with(other, |a, b| a.divided(b, other.sort == Sort::Whole))),
            _ if !is_whole || other.sure.low < 0. => fraction(self.with(other, |_, _| Range::ANY)),
            // An exponent of which nothing is known is not taken to be thousands.
            _ if other.shown.high >= MODEST - 1. => {
                Self { shown: self.shown.hull(Range::only(1.)), ..self.with(other, Range::power) }
            }
            _ => self.with(other, Range::power),
        };
        let shown =
            if fact.shown.magnitude().is_finite() { fact.shown } else { fact.sure.intersection(Range::around(MODEST)) };
        let is_unbounded_product =
            matches!(op, BinaryOp::Mul | BinaryOp::Exp) && fact.leaning == Holder::Float && !fact.sure.fits_a_word();
        Self { shown, is_single: false, is_from_float: fact.is_from_float || is_unbounded_product, ..fact }
    }

    fn bitwise(self, op: BinaryOp, other: Self) -> Self {
        let (left, right) =
            (self.map(|range| range.wrapped(Range::SIGNED)), other.map(|range| range.wrapped(Range::SIGNED)));
        let shift_right =
            |value: Range, by: Range| value.corners(by.shift_factors(), |value, factor| (value / factor).floor());
        let fact = match op {
            BinaryOp::BitAnd => left.with(right, Range::common_bits),
            BinaryOp::LShift => {
                left.with(right, |value, by| value.corners(by.shift_factors(), |a, b| a * b).wrapped(Range::SIGNED))
            }
            BinaryOp::RShift => left.with(right, shift_right),
            BinaryOp::ZeroFillRShift => {
                // In `(low + high) >>> 1`, that a bound may pass below zero is no sign that the sum does.
                let dips = self.shown != self.sure
                    && right.sure.shift_factors().low > 1.
                    && (-MODEST..0.).contains(&self.shown.low)
                    && self.shown.high > -self.shown.low;
                let may_turn_large = self.sure.low < 0. && right.sure.shift_factors().low == 1.;
                let shown = match () {
                    _ if dips => Range::new(0., self.shown.high),
                    _ if may_turn_large => self.sure,
                    _ => self.shown,
                };
                Self { shown, ..self }.map(|range| range.wrapped(Range::UNSIGNED)).with(right, shift_right)
            }
            _ => left.with(right, Range::mixed_bits),
        };
        let leaning = if op == BinaryOp::ZeroFillRShift { Holder::Unsigned } else { self.leaning.max(Holder::Signed) };
        Self {
            sort: Sort::Whole,
            leaning,
            is_single: fact.sure.is_within(Range::SINGLE),
            is_from_float: false,
            is_loose: false,
            ..fact
        }
    }
}

/// What is known of a node that gives a plain number.
#[derive(Clone, Copy)]
pub struct Number {
    pub fact: Fact,
    /// What holds it, unless the node computes it.
    pub kept_in: Option<Holder>,
}

pub type Numbers = FxHashMap<NodeId, Number>;

/// The dividend and the divisor, if `node` rounds a quotient down or towards zero.
pub fn rounded_quotient(body: &Body, node: NodeId) -> Option<[NodeId; 2]> {
    let Kind::Builtin(builtin, arguments) = body[node].kind else { return None };
    let Kind::Binary(BinaryOp::Div, dividend, divisor) = body[*body[arguments].first()?].kind else { return None };
    matches!(builtin.op, Op::Math(MathFunction::Floor | MathFunction::Trunc)).then_some([dividend, divisor])
}

/// A GPU binds no empty buffer, but the arrays of a kernel have lengths of their own.
fn may_be_empty(checked: &Checked, body: &Body, array: NodeId) -> bool {
    !checked.kernels.is_empty() && !body.is_in_global(array)
}

fn counts_back_from_length(checked: &Checked, body: &Body, mut node: NodeId) -> bool {
    while let Kind::Binary(BinaryOp::Sub, left, _) = body[node].kind {
        node = left;
    }
    matches!(body[node].kind, Kind::Length(array) if !may_be_empty(checked, body, array)) && body[node].value.is_none()
}

/// Works out the facts of the nodes of one instance from those of the cells.
struct Reader<'r, 'a> {
    cells: &'r Cells,
    checked: &'r Checked<'a>,
    instance: InstanceId,
    known: Option<&'r Numbers>,
}

impl Reader<'_, '_> {
    fn fact(&self, node: NodeId) -> Fact {
        if let Some(number) = self.known.and_then(|known| known.get(&node)) {
            return number.fact;
        }
        let (body, types) = (&self.checked.instances[self.instance].body, &self.checked.types);
        let ty = types[body[node].ty];
        types.budget.spend(2, Cost::Step);
        if let Some(value) = body.number(node) {
            let fact = Fact::of_constant(value, ty);
            let is_unsigned = matches!(body[node].kind, Kind::Binary(BinaryOp::ZeroFillRShift, ..));
            return if is_unsigned { Fact { leaning: Holder::Unsigned, ..fact } } else { fact };
        }
        match (ty.present().held(), self.cells.storage(self.checked, self.instance, node)) {
            (Ty::Scalar(scalar), _) if !is_open(ty) => match body[node].kind {
                Kind::Builtin(builtin, _) if builtin.op == Op::Math(MathFunction::CountLeadingZeros) => {
                    Fact::exactly(Range::new(0., 32.), Holder::Signed)
                }
                _ if scalar.is_float() => {
                    Fact { shown: Range::around(self.size_of_float(body, node)), ..Fact::of_scalar(scalar) }
                }
                _ => Fact::of_scalar(scalar),
            },
            _ if !is_open(ty) => Fact::default(),
            (_, Some(Storage::Fixed(scalar))) => Fact::of_storage(scalar),
            (_, Some(Storage::Cell(cell))) => {
                let fact_of = |cell| self.cells.cells.get(&cell).map(|cell: &Cell| cell.fact).unwrap_or_default();
                match self.cells.seen_by(cell, self.instance, body, node) {
                    version @ CellId::Version(..) => {
                        let Fact { sure, shown, .. } = fact_of(version);
                        Fact { sure, shown, ..fact_of(cell) }
                    }
                    seen => fact_of(seen),
                }
            }
            (_, None) => crate::stack::with_stack(|| self.computed(body, node, ty)),
        }
    }

    /// The size that is taken for the float `node`: that of its largest known term or factor, or else a modest one.
    fn size_of_float(&self, body: &Body, node: NodeId) -> f64 {
        let size = crate::stack::with_stack(|| match body[node].kind {
            _ if let Some(value) = body.number(node) => value.abs(),
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub, left, right) => [left, right]
                .map(|term| match body[term].kind {
                    Kind::Convert(plain) => self.fact(plain).shown.magnitude(),
                    _ => self.size_of_float(body, term),
                })
                .into_iter()
                .fold(0., f64::max),
            Kind::Binary(BinaryOp::Mul, left, right) => {
                [left, right].into_iter().filter_map(|factor| body.number(factor)).fold(0., |_, factor| factor.abs())
            }
            _ => 0.,
        });
        size.clamp(MODEST, Range::DOUBLE.high)
    }

    fn computed(&self, body: &Body, node: NodeId, ty: Ty) -> Fact {
        let count = Fact {
            sure: Range::new(0., LONGEST_BUFFER),
            shown: Range::new(0., MODEST),
            is_single: false,
            ..Fact::default()
        };
        let leaning = if ty.held() == Ty::Scalar(Scalar::U32) { Holder::Unsigned } else { Holder::Signed };
        match body[node].kind {
            Kind::Length(array) => match self.checked.types.length(self.checked.types[body[array].ty]) {
                Some(Length::Fixed(length)) => Fact::exactly(Range::only(length.into()), leaning),
                _ if may_be_empty(self.checked, body, array) => Fact { leaning, ..count },
                _ => Fact { leaning, shown: Range::new(1., MODEST), ..count },
            },
            // The index of a `for...of`.
            Kind::Cast(_) => Fact { leaning, ..count },
            Kind::Convert(value) if ty.held() != ty => Fact { shown: Range::new(0., MODEST), ..self.fact(value) },
            Kind::Convert(value) => self.fact(value),
            Kind::Unary(_, operand) => self.fact(operand).map(Range::negated),
            Kind::Binary(op, left, right) if op.is_bitwise() => self.fact(left).bitwise(op, self.fact(right)),
            Kind::Binary(op, left, right) => {
                let fact = self.fact(left).arithmetic(op, self.fact(right));
                // Nothing shows that `xs.length - 1 - i` goes below zero.
                let from_zero = Range::new(0., fact.shown.high.max(0.));
                if counts_back_from_length(self.checked, body, node) && fact.sure.high > MODEST {
                    Fact { shown: from_zero, ..fact }
                } else {
                    fact
                }
            }
            Kind::Select(_, accept, reject) | Kind::If(_, accept, Some(reject)) => {
                self.fact(accept).join(self.fact(reject))
            }
            Kind::Block(list) => body[list].last().map(|last| self.fact(*last)).unwrap_or_default(),
            Kind::Builtin(builtin, arguments) => self.builtin(body, node, builtin.op, &body[arguments]),
            _ => Fact::default(),
        }
    }

    fn builtin(&self, body: &Body, node: NodeId, op: Op, arguments: &[NodeId]) -> Fact {
        let exact = rounded_quotient(body, node).map(|operands| operands.map(|operand| self.fact(operand)));
        let facts: Few<_> = match exact {
            Some([dividend, divisor]) => Few::from_elem(dividend.arithmetic(BinaryOp::Div, divisor), 1),
            None => arguments.iter().map(|argument| self.fact(*argument)).collect(),
        };
        let pick = |choose: fn(f64, f64) -> f64| move |a: Fact, b: Fact| a.with(b, |a, b| a.corners(b, choose));
        let (first, all) = (facts[0], facts.iter().copied());
        match op {
            Op::Math(MathFunction::Min) | Op::Expand(Expansion::Min) => all.reduce(pick(f64::min)).unwrap_or(first),
            Op::Math(MathFunction::Max) | Op::Expand(Expansion::Max) => all.reduce(pick(f64::max)).unwrap_or(first),
            Op::Math(MathFunction::Clamp) => pick(f64::min)(pick(f64::max)(first, facts[1]), facts[2]),
            Op::Math(MathFunction::Abs) => first.map(Range::abs),
            Op::Math(MathFunction::Sign) => Fact {
                sort: Sort::Whole,
                is_single: true,
                is_loose: false,
                ..first.map(|range| range.map(|value| value.clamp(-1., 1.)))
            },
            Op::Select => first.join(facts[1]),
            _ if first.sort == Sort::Whole => first,
            _ => {
                let rounded = first.map(|range| range.map(f64::floor).hull(range.map(f64::ceil)));
                let rounded = if op == Op::Math(MathFunction::Floor) {
                    first.map(|range| range.map(f64::floor))
                } else {
                    rounded
                };
                match exact.filter(|operands| operands.iter().all(|operand| operand.sort == Sort::Whole)) {
                    Some(_) => Fact { sort: Sort::Whole, ..rounded },
                    None => Fact {
                        sort: Sort::Whole,
                        leaning: Holder::Float,
                        is_from_float: true,
                        is_single: true,
                        is_loose: false,
                        ..rounded
                    },
                }
            }
        }
    }
}

/// `range` pushed out to the next of a few limits, on each side where it has passed `before`.
fn widened(before: Range, range: Range) -> Range {
    let below = [0., Range::SIGNED.low].into_iter().find(|limit| *limit <= range.low).unwrap_or(f64::NEG_INFINITY);
    let above = [Range::SIGNED.high, Range::UNSIGNED.high]
        .into_iter()
        .find(|limit| *limit >= range.high)
        .unwrap_or(f64::INFINITY);
    Range::new(
        if range.low < before.low { below } else { range.low },
        if range.high > before.high { above } else { range.high },
    )
}

/// How a cell's shown range has grown.
#[derive(Clone, Copy, Default)]
struct Growth {
    times: u32,
    last: f64,
    multiplies: bool,
}

impl Cells {
    pub fn solve(&mut self, checked: &Checked) {
        let mut changes = vec![0; self.cells.len()];
        let is_derived: Vec<_> = self.cells.values().map(|cell| cell.is_derived).collect();
        self.iterate(checked, |index, before, fact| {
            let fact = Fact { shown: before.shown, ..before.join(fact) };
            changes[index] += u32::from(fact.sure != before.sure && !is_derived[index]);
            if changes[index] >= PATIENCE { Fact { sure: widened(before.sure, fact.sure), ..fact } } else { fact }
        });
        // Widening overshoots, and two rounds without it take some of that back.
        for index in (0..self.cells.len()).chain(0..self.cells.len()) {
            self.cells[index].fact.sure = self.stored(checked, index).sure;
        }
        let mut growths = vec![Growth::default(); self.cells.len()];
        self.iterate(checked, |index, before, fact| {
            let (growth, shown) = (&mut growths[index], before.shown.hull(fact.shown.intersection(before.sure)));
            if growth.times >= PATIENCE || shown == before.shown {
                return before;
            }
            if is_derived[index] {
                return Fact { shown, ..before };
            }
            let step = Range::new(shown.low - before.shown.low, shown.high - before.shown.high);
            let multiplies = step.magnitude() > 1.5 * growth.last;
            *growth = Growth { times: growth.times + 1, last: step.magnitude(), multiplies };
            let shown = match () {
                _ if growth.times < PATIENCE => shown,
                _ if multiplies && before.sure.is_within(Range::DOUBLE) => before.sure,
                _ if multiplies => shown.hull(Range::new(shown.low, MODEST)),
                _ => shown.plus(Range::new(step.low * MODEST, step.high * MODEST)),
            };
            Fact { shown: shown.intersection(before.sure), ..before }
        });
        let growing =
            self.cells.keys().zip(growths).filter(|(_, growth)| growth.times >= PATIENCE && growth.multiplies);
        for id in growing.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.cell(if let CellId::Version(var, _) = id { CellId::Var(var) } else { id }).multiplies = true;
        }
    }

    /// Sets each cell's fact to what `update` makes of it and of what is stored there, until none changes.
    pub fn iterate(&mut self, checked: &Checked, mut update: impl FnMut(usize, Fact, Fact) -> Fact) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) && checked.types.budget.spend(self.cells.len(), Cost::Item) {
            for index in 0..self.cells.len() {
                let fact = update(index, self.cells[index].fact, self.stored(checked, index));
                has_changed |= std::mem::replace(&mut self.cells[index].fact, fact) != fact;
            }
        }
    }

    /// All that is stored in the cell at `index`.
    fn stored(&self, checked: &Checked, index: usize) -> Fact {
        let read = |(instance, node)| Reader { cells: self, checked, instance, known: None }.fact(node);
        let Some((&id, cell)) = self.cells.get_index(index) else { return Fact::default() };
        let CellId::Tested(var) = id else {
            let merged = cell.merges.iter().map(|version| self.cells[version].fact);
            return cell.sources.iter().copied().map(read).chain(merged).fold(cell.seed, Fact::join);
        };
        let (counter, Bound { instance, op, limit, .. }) = (self.cells[&CellId::Var(var)].fact, self.bounds[&var]);
        let mut bound = read((instance, limit));
        // A declared bound could be anything, but says nothing of how far the loop goes.
        if bound.shown == Range::UNSIGNED || bound.shown == Range::SIGNED {
            bound.shown = bound.shown.intersection(Range::around(MODEST));
        }
        let is_strict = matches!(op, BinaryOp::Lt | BinaryOp::Gt) && counter.sort == Sort::Whole;
        let rising = |counter: Range, bound: Range| {
            let last = if is_strict { bound.high.ceil() - 1. } else { bound.high };
            if counter.is_empty() { counter } else { Range::new(counter.low, last.max(counter.low)) }
        };
        let tested = |counter: Range, bound: Range| match op {
            BinaryOp::Lt | BinaryOp::LtEq => rising(counter, bound),
            _ => rising(counter.negated(), bound.negated()).negated(),
        };
        // A counter suits the type of its bound. The index that an array method gives is signed.
        let limit = checked.instances[instance].body[limit];
        let leaning = if limit.value.is_some() || limit.span.is_built_in() { counter.leaning } else { bound.leaning };
        Fact {
            sure: tested(counter.sure, bound.sure),
            shown: tested(counter.shown, bound.shown),
            leaning,
            is_single: false,
            ..counter
        }
    }

    /// What is known of each node of `instance` that gives a plain number.
    pub fn describe_nodes(&self, checked: &Checked, instance: InstanceId) -> Numbers {
        let (body, mut numbers) = (&checked.instances[instance].body, Numbers::default());
        for node in running(body).into_iter().rev().filter(|node| is_open(checked.types[body[*node].ty])) {
            let fact = Reader { cells: self, checked, instance, known: Some(&numbers) }.fact(node);
            let kept_in = self.storage(checked, instance, node).map(|storage| self.want_of(storage).holder());
            numbers.insert(node, Number { fact, kept_in });
        }
        numbers
    }
}
