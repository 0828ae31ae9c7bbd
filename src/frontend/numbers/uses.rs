//! What the uses of a plain number need of it, and what therefore holds it.

use super::cells::{Cell, CellId, Cells, Storage, is_open, running};
use super::facts::{Fact, Sort, rounded_quotient};
use super::observers::Observers;
use super::range::Range;
use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::builtins::Op;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId};
use crate::frontend::tree::{Checked, Kind};
use crate::frontend::types::{BinaryOp, F32, I32, Plain, Scalar, Ty, U32};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Float,
    Signed,
    Unsigned,
    /// 64 bits in two's complement, the low word first.
    Wide,
}

impl Holder {
    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::I32 | Scalar::I16 => Self::Signed,
            Scalar::U32 | Scalar::U16 => Self::Unsigned,
            Scalar::I64 | Scalar::U64 => Self::Wide,
            Scalar::F32 | Scalar::F16 | Scalar::F64 | Scalar::Bool => Self::Float,
        }
    }

    pub fn ty<'a>(self) -> Ty<'a> {
        [F32, I32, U32, Ty::Vector(2, Scalar::U32)][self as usize]
    }

    /// `value` as it holds that. An integer takes the low bits.
    pub fn constant(self, value: f64) -> Const {
        match self {
            Self::Float => Const::Number(value),
            Self::Signed => Const::Number(Scalar::I32.fit(value % 2f64.powi(32))),
            Self::Unsigned => Const::Number(Scalar::U32.fit(value % 2f64.powi(32))),
            Self::Wide => {
                Const::List([value as i64, value as i64 >> 32].map(|word| Const::Number((word as u32).into())).into())
            }
        }
    }

    /// The whole numbers that it holds with no gap.
    pub fn range(self) -> Range {
        [Range::SINGLE, Range::SIGNED, Range::UNSIGNED, Range::DOUBLE][self as usize]
    }

    /// The narrowest integer for a number that lies in `sure`, or failing that in `shown`.
    pub fn integer_for(Fact { sure, shown, leaning, is_wide, .. }: Fact) -> Self {
        let range = if sure.fits_a_word() { sure } else { shown };
        let may_be_unsigned = sure.low >= 0. && range.is_within(Range::UNSIGNED);
        match range.is_within(Range::SIGNED) {
            _ if is_wide && !sure.fits_a_word() => Self::Wide,
            _ if may_be_unsigned && leaning == Self::Unsigned => Self::Unsigned,
            true => Self::Signed,
            false if may_be_unsigned => Self::Unsigned,
            false => Self::Wide,
        }
    }
}

/// The form in which a plain number is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Value(Holder),
    /// Its low 32 bits.
    Bits(Holder),
}

impl Default for Want {
    fn default() -> Self {
        Self::Value(Holder::Float)
    }
}

impl Want {
    pub fn holder(self) -> Holder {
        let (Self::Value(holder) | Self::Bits(holder)) = self;
        holder
    }

    /// What something that is declared a `scalar` takes.
    pub fn of(scalar: Scalar) -> Self {
        if scalar.is_integer() { Self::Bits(Holder::of(scalar)) } else { Self::default() }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Uses: u8 {
        /// Its low bits are needed, so it must not be rounded.
        const INTEGER = 1;
        /// Its size and sign are needed, so it must not wrap.
        const VALUE = 1 << 1;
        /// It is compared, which integers do best.
        const ORDER = 1 << 2;
        /// It is tested for equality or divided with a remainder, so every digit counts.
        const DIGITS = 1 << 3;
        /// It is given to a `u32`, or meets one.
        const UNSIGNED = 1 << 4;
        /// It meets an integer with no cast, so that the host takes it for one.
        const TYPED = 1 << 5;
        /// It is given to an `f64`, which shows all its digits.
        const DOUBLE = 1 << 6;
    }
}

impl Uses {
    fn given_to(scalar: Scalar) -> Self {
        match scalar {
            Scalar::I32 => Self::INTEGER | Self::TYPED,
            Scalar::U32 => Self::INTEGER | Self::TYPED | Self::UNSIGNED,
            Scalar::I64 | Scalar::U64 => Self::INTEGER | Self::VALUE,
            Scalar::F64 => Self::INTEGER | Self::VALUE | Self::DOUBLE,
            _ => Self::VALUE,
        }
    }
}

/// Carries uses from the nodes that have them down to the cells that they read.
struct Marker<'m, 'a> {
    cells: &'m mut Cells,
    checked: &'m Checked<'a>,
    /// Cells with uses that their sources have not been told of.
    pending: Vec<CellId>,
    observers: Observers,
    /// Whether the use being carried is that of an observer.
    is_observing: bool,
}

impl Marker<'_, '_> {
    /// Marks what `node` needs of its children, whatever is done with its own value.
    fn mark_children(&mut self, instance: InstanceId, node: NodeId) {
        let (body, types) = (&self.checked.instances[instance].body, &self.checked.types);
        let (ty, compared) = (types[body[node].ty], Uses::VALUE | Uses::ORDER);
        self.is_observing = self.observers.has_node(self.checked, instance, node);
        let declared = |side: NodeId| match body[side].kind {
            Kind::Convert(inner)
                if let Ty::Scalar(scalar) = types[body[inner].ty]
                    && scalar.is_integer() =>
            {
                Uses::given_to(scalar)
            }
            _ if let Ty::Plain(Plain::Held(scalar)) = types[body[side].ty] => Uses::given_to(scalar) - Uses::INTEGER,
            _ => Uses::empty(),
        };
        let uses = match body[node].kind {
            _ if body[node].value.is_some() => return,
            Kind::Convert(_) if let Ty::Scalar(scalar) = ty.present().held() => Uses::given_to(scalar),
            Kind::Cast(_) if let Ty::Scalar(scalar) = ty.present().held() => Uses::given_to(scalar) - Uses::TYPED,
            Kind::Index(..) => Uses::given_to(Scalar::I32),
            Kind::Switch(..) => Uses::given_to(Scalar::I32) | Uses::VALUE,
            Kind::Binary(op, ..) if op.is_bitwise() => Uses::given_to(Scalar::I32),
            Kind::Binary(op, left, right) if op.is_comparison() || op == BinaryOp::Mod => {
                let digits = if op.is_comparison() && !op.is_equality() { Uses::empty() } else { Uses::DIGITS };
                compared | digits | declared(left) | declared(right)
            }
            Kind::Binary(BinaryOp::Div | BinaryOp::Exp, ..) => Uses::VALUE,
            Kind::Builtin(..) if let Some(operands) = rounded_quotient(body, node) => {
                return operands.into_iter().for_each(|operand| self.mark(instance, operand, compared | Uses::DIGITS));
            }
            Kind::Builtin(builtin, _) if !matches!(builtin.op, Op::Select | Op::Log) => compared,
            _ => {
                let mut fixed = crate::Few::new();
                self.cells.for_each_store(self.checked, instance, node, |value, storage| {
                    fixed.extend(if let Some(Storage::Fixed(scalar)) = storage { Some((value, scalar)) } else { None });
                });
                return fixed
                    .into_iter()
                    .for_each(|(value, scalar)| self.mark(instance, value, Uses::given_to(scalar)));
            }
        };
        body.for_each_child(node, |child| self.mark(instance, child, uses));
    }

    fn mark(&mut self, instance: InstanceId, node: NodeId, uses: Uses) {
        let (body, types) = (&self.checked.instances[instance].body, &self.checked.types);
        if !is_open(types[body[node].ty]) || body[node].value.is_some() || !types.budget.spend(1, Cost::Step) {
            return;
        }
        if let Some(storage) = self.cells.storage(self.checked, instance, node) {
            return self.mark_cell(storage, uses);
        }
        let mut pass_on = |children: &[NodeId], uses| {
            crate::stack::with_stack(|| children.iter().for_each(|child| self.mark(instance, *child, uses)));
        };
        // An operation on exact values needs integers if its result does.
        let exact = uses.contains(Uses::INTEGER).then_some(uses | Uses::VALUE);
        match (body[node].kind, exact) {
            (Kind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, left, right), _) => {
                pass_on(&[left, right], uses)
            }
            (Kind::Select(_, accept, reject) | Kind::If(_, accept, Some(reject)), _) => {
                pass_on(&[accept, reject], uses)
            }
            (Kind::Unary(_, operand) | Kind::Convert(operand), _) => pass_on(&[operand], uses),
            (Kind::Block(list), _) => pass_on(body[list].last().map_or(&[], std::slice::from_ref), uses),
            (Kind::Builtin(builtin, list), _) if builtin.op == Op::Select => pass_on(&body[list], uses),
            (Kind::Binary(BinaryOp::Mod | BinaryOp::Exp, left, right), Some(exact)) => pass_on(&[left, right], exact),
            (Kind::Builtin(..), Some(exact)) if let Some(operands) = rounded_quotient(body, node) => {
                pass_on(&operands, exact)
            }
            (Kind::Builtin(_, list), Some(exact)) => pass_on(&body[list], exact),
            _ => {}
        }
    }

    fn mark_cell(&mut self, storage: Storage, uses: Uses) {
        let Storage::Cell(id) = storage else { return };
        if self.is_observing && !self.observers.has_cell(self.checked, id) {
            return;
        }
        let cell = self.cells.cell(id);
        let uses = if cell.fact.sort == Sort::Whole { uses } else { Uses::VALUE };
        if !cell.uses.contains(uses) {
            cell.uses |= uses;
            self.pending.push(id);
        }
    }
}

impl Cell {
    fn choose(&self) -> Want {
        let (Fact { sure, shown, leaning, .. }, uses) = (self.fact, self.uses);
        let is_worth_an_integer =
            uses.contains(Uses::ORDER) || leaning != Holder::Float || !sure.is_within(Range::SINGLE);
        let is_integer = uses.contains(Uses::INTEGER)
            || sure.fits_a_word() && is_worth_an_integer
            || sure.is_within(Range::DOUBLE) && uses.contains(Uses::ORDER);
        let is_too_long_for_a_float =
            !self.fact.is_single && !shown.is_within(Range::SINGLE) && shown.is_within(Range::DOUBLE);
        let leaning = if uses.contains(Uses::UNSIGNED) { Holder::Unsigned } else { leaning };
        match Holder::integer_for(Fact { leaning, ..self.fact }) {
            _ if let Some(scalar) = self.pinned => Want::of(scalar),
            _ if self.fact.sort != Sort::Whole => Want::default(),
            // The host's type must hold it, even if the numbers that it is made of suit another.
            _ if self.is_for_host => {
                let integers =
                    [self.fact.leaning, Holder::Signed].into_iter().filter(|_| self.fact.leaning != Holder::Float);
                integers.into_iter().find(|holder| shown.is_within(holder.range())).map_or(Want::default(), Want::Value)
            }
            _ if !is_integer && uses.contains(Uses::DIGITS) && is_too_long_for_a_float => Want::Value(Holder::Wide),
            _ if !is_integer || self.fact.is_from_float && self.fact.is_single && !self.counts => Want::default(),
            _ if uses.contains(Uses::DOUBLE) && !self.counts && !sure.fits_a_word() => Want::Value(Holder::Wide),
            // Nothing can tell that it has wrapped, unless it goes on growing past what a double holds.
            _ if !uses.contains(Uses::VALUE)
                && !sure.fits_a_word()
                && (sure.is_within(Range::DOUBLE) || !self.multiplies) =>
            {
                Want::Bits(Holder::Signed)
            }
            holder => Want::Value(holder),
        }
    }
}

impl Cells {
    pub fn want_of(&self, storage: Storage) -> Want {
        match storage {
            Storage::Cell(id) => self.cells.get(&id).map(|cell| cell.want).unwrap_or_default(),
            Storage::Fixed(scalar) => Want::of(scalar),
        }
    }

    pub fn choose_holders(&mut self, checked: &Checked, instances: &[InstanceId], report: &mut Report) {
        self.mark_uses(checked, instances);
        if self.cells.values().any(|cell| cell.is_for_host) {
            self.lean_towards_uses(checked);
        }
        let cell_of = |ty| match self.storage_of(checked, ty, None)? {
            Storage::Cell(cell) => Some(cell),
            Storage::Fixed(_) => None,
        };
        let optional_sites: FxHashSet<_> =
            checked.types.interned().filter(|ty| *ty != ty.present()).filter_map(cell_of).collect();
        for (id, cell) in &mut self.cells {
            cell.want = cell.choose();
            cell.fact.is_loose = cell.want == Want::default() && !(cell.fact.is_single && cell.fact.is_from_float);
            // An optional cannot be two words.
            let span = match *id {
                CellId::Site(site) => optional_sites.contains(id).then_some(site.0),
                CellId::Var(var) => {
                    Some(&checked.vars[var]).filter(|var| var.ty != var.ty.present()).map(|var| var.span)
                }
                CellId::Result(id) => Some(&checked.instances[id])
                    .filter(|own| own.result.is_some_and(|ty| ty != ty.present()))
                    .map(|own| own.span),
                CellId::Pin(id, node) => Some(checked.instances[id].body[node])
                    .filter(|pin| !checked.types[pin.ty].is_plain())
                    .map(|pin| pin.span),
                CellId::Tested(_) | CellId::Version(..) => None,
            };
            if let (Want::Value(Holder::Wide), Some(span)) = (cell.want, span) {
                cell.want = Want::default();
                cell.fact.is_loose = true;
                report.0.extend(
                    cell.uses
                        .intersects(Uses::INTEGER | Uses::DIGITS)
                        .then(|| errors::numbers_need_more_than_a_word(span)),
                );
            }
            cell.fact.is_wide = cell.want.holder() == Holder::Wide;
        }
        for var in self.bounds.keys() {
            let Fact { is_loose, is_wide, .. } = self.cells[&CellId::Var(*var)].fact;
            let tested = &mut self.cells[&CellId::Tested(*var)].fact;
            (tested.is_loose, tested.is_wide) = (is_loose, is_wide);
        }
    }

    fn mark_uses(&mut self, checked: &Checked, instances: &[InstanceId]) {
        let observers = Observers::find(checked);
        let mut marker = Marker { cells: self, checked, pending: Vec::new(), observers, is_observing: false };
        for index in 0..marker.cells.cells.len() {
            let Some((&id, cell)) = marker.cells.cells.get_index(index) else { break };
            let uses = match cell.pinned {
                Some(scalar) => Uses::given_to(scalar),
                None if cell.counts => Uses::INTEGER | Uses::VALUE,
                None if cell.is_for_host => Uses::VALUE,
                None => Uses::empty(),
            };
            marker.mark_cell(Storage::Cell(id), uses);
        }
        for &instance in instances {
            running(&checked.instances[instance].body)
                .into_iter()
                .for_each(|node| marker.mark_children(instance, node));
        }
        while let Some(id) = marker.pending.pop() {
            marker.is_observing = marker.observers.has_cell(checked, id);
            let Cell { uses, ref sources, .. } = *marker.cells.cell(id);
            sources.clone().into_iter().for_each(|(instance, node)| marker.mark(instance, node, uses));
        }
    }

    /// A variable that is used as an integer is one to the host, and so is all that is made from it.
    fn lean_towards_uses(&mut self, checked: &Checked) {
        for (id, cell) in self.cells.iter_mut().filter(|(_, cell)| cell.uses.contains(Uses::TYPED)) {
            if matches!(id, CellId::Var(_)) && cell.fact.leaning != Holder::Unsigned && !cell.fact.is_from_float {
                let takes_u32 =
                    cell.uses.contains(Uses::UNSIGNED) && !cell.counts && cell.fact.leaning == Holder::Float;
                cell.fact.leaning = if takes_u32 { Holder::Unsigned } else { Holder::Signed };
            }
        }
        self.iterate(checked, |_, before, fact| Fact { leaning: before.leaning.max(fact.leaning), ..before });
    }
}
