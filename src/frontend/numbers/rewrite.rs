//! Gives each node of a plain number a GPU type, from the use down to the leaves.
//!
//! A node keeps its id, so that its parent stays as it is. To convert it, it is moved to a new id and
//! the conversion takes the old one.

use super::cells::Cells;
use super::compute::Need;
use super::facts::{Fact, Number, Numbers, Sort};
use super::range::Range;
use super::uses::{Holder, Want};
use crate::diagnostic::Report;
use crate::frontend::builtins::{Builtin, Helper, Op};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId};
use crate::frontend::tree::{Body, Check, Checked, Kind, List};
use crate::frontend::types::{BinaryOp, F64, I32, Length, Scalar, Ty, U32};
use crate::source::Sources;
use crate::stack::with_stack;
use rustc_hash::FxHashMap;

pub struct Rewriter<'r, 'a> {
    pub checked: &'r mut Checked<'a>,
    pub body: Body,
    pub numbers: Numbers,
    /// The form in which each value that is stored must come.
    stores: FxHashMap<NodeId, Want>,
    /// Whether the current code runs even where its value is not chosen, so that it may overflow in vain.
    pub is_speculative: bool,
    sources: &'r Sources,
    pub report: &'r mut Report,
}

pub fn rewrite(
    checked: &mut Checked,
    instance: InstanceId,
    cells: &Cells,
    numbers: Numbers,
    sources: &Sources,
    report: &mut Report,
) {
    if numbers.is_empty() {
        return;
    }
    let mut stores = FxHashMap::default();
    for node in super::cells::running(&checked.instances[instance].body) {
        cells.for_each_store(checked, instance, node, |value, storage| {
            stores.extend(
                storage.filter(|_| numbers.contains_key(&value)).map(|storage| (value, cells.want_of(storage))),
            );
        });
    }
    let body = std::mem::take(&mut checked.instances[instance].body);
    let mut rewriter = Rewriter { checked, body, numbers, stores, is_speculative: false, sources, report };
    rewriter.visit(rewriter.body.root);
    rewriter.checked.instances[instance].body = rewriter.body;
}

impl<'a> Rewriter<'_, 'a> {
    pub fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.types[self.body[node].ty]
    }

    pub fn fact(&self, node: NodeId) -> Fact {
        self.numbers.get(&node).map(|number| number.fact).unwrap_or_default()
    }

    /// Says that `node`, which may be optional, is held in `holder`.
    pub fn set_holder(&mut self, node: NodeId, holder: Holder) {
        let ty = self.checked.types.optional(holder.ty(), self.ty(node).absence());
        self.body[node].ty = self.checked.types.intern(ty);
    }

    pub fn add(&mut self, kind: Kind, ty: Ty<'a>, like: NodeId, value: Option<Const>) -> NodeId {
        let (ty, span) = (self.checked.types.intern(ty), self.body[like].span);
        self.body.add(kind, ty, span, value)
    }

    /// Puts a node of the type `ty` in the place of `node`. `make` gets the id that `node` has moved to.
    pub fn wrap(&mut self, node: NodeId, ty: Ty<'a>, make: impl FnOnce(&mut Self, NodeId) -> Kind) {
        let moved = self.add(self.body[node].kind, self.ty(node), node, self.body.constant(node).cloned());
        self.body[node].kind = make(self, moved);
        (self.body[node].ty, self.body[node].value) = (self.checked.types.intern(ty), None);
    }

    pub fn helper(&mut self, helper: Helper, arguments: &[NodeId]) -> Kind {
        self.checked.helpers.entry(helper).or_default();
        Kind::Helper(helper, self.body.list(arguments.iter().copied()))
    }

    pub fn check(&mut self, node: NodeId, check: Check) {
        if !self.is_speculative {
            self.wrap(node, self.ty(node), |_, inner| Kind::Checked(inner, check));
        }
    }

    /// Rewrites `node` where nothing asks for its number in a certain form, or it gives none.
    pub fn visit(&mut self, node: NodeId) {
        match (self.stores.remove(&node), self.numbers.get(&node)) {
            (Some(want), _) => self.emit(node, want),
            (None, Some(&Number { kept_in, .. })) => self.emit(node, Want::Value(kept_in.unwrap_or(Holder::Float))),
            (None, None) if self.body[node].value.is_some() => {}
            (None, None) => with_stack(|| self.visit_consumer(node)),
        }
    }

    pub fn visit_children(&mut self, node: NodeId) {
        let mut children = crate::Few::new();
        self.body.for_each_child(node, |child| children.push(child));
        children.into_iter().for_each(|child| self.visit(child));
    }

    pub fn speculating(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_speculative, true);
        work(self);
        self.is_speculative = outer;
    }

    /// A node that gives no plain number, but may take some.
    fn visit_consumer(&mut self, node: NodeId) {
        let is_plain = |child: NodeId| self.numbers.contains_key(&child);
        match self.body[node].kind {
            Kind::Convert(value) | Kind::Cast(value)
                if is_plain(value)
                    && let Ty::Scalar(scalar) = self.ty(node).present().held() =>
            {
                self.give(node, value, scalar);
            }
            // A whole number is printed with all its digits.
            Kind::Builtin(Builtin { op: Op::Log, .. }, values) => {
                let values = self.body[values].to_vec();
                for value in values {
                    let is_whole = self.numbers.get(&value).is_some_and(|number| number.fact.sort == Sort::Whole);
                    if is_whole && self.ty(value).is_plain() { self.give_to_double(value) } else { self.visit(value) }
                }
            }
            Kind::Binary(op, left, right) if is_plain(left) => self.compare(node, op, [left, right]),
            Kind::Switch(_, selector, clauses) if is_plain(selector) => self.switch(selector, clauses),
            Kind::Select(first, ..) | Kind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, first, _) => {
                let mut rest = crate::Few::new();
                self.body.for_each_child(node, |child| rest.push(child));
                self.visit(first);
                self.speculating(|rewriter| rest[1..].iter().for_each(|child| rewriter.visit(*child)));
            }
            _ => self.visit_operands(node),
        }
    }

    /// The children of a node that takes them as they are, but for an index.
    pub fn visit_operands(&mut self, node: NodeId) {
        match self.body[node].kind {
            Kind::Index(whole, index) if self.numbers.contains_key(&index) => {
                self.visit(whole);
                self.index(index, matches!(self.ty(whole), Ty::Array(_, Length::Runtime)));
            }
            // A conversion may have taken the pin's id.
            Kind::Pinned(pin) => {
                let moved = self.body.descendants(pin).find(|inner| matches!(self.body[*inner].kind, Kind::Pin(_)));
                self.body[node].kind = Kind::Pinned(moved.unwrap_or(pin));
            }
            _ => self.visit_children(node),
        }
    }

    /// `value`, for the conversion or the cast `node`.
    fn give(&mut self, node: NodeId, value: NodeId, scalar: Scalar) {
        let is_cast = matches!(self.body[node].kind, Kind::Cast(_));
        match self.fact(value).sort {
            Sort::Whole if scalar == Scalar::F64 => self.give_to_double(value),
            Sort::Whole if scalar.bits() == 64 => self.give_to_long(value, scalar),
            sort if sort == Sort::Whole || !scalar.is_integer() => self.emit(value, Want::of(scalar)),
            _ if is_cast => self.emit(value, Want::default()),
            sort => self.refuse_fraction(value, sort),
        }
    }

    /// A whole `value`, for a cast to an integer of 64 bits.
    fn give_to_long(&mut self, value: NodeId, scalar: Scalar) {
        let Number { fact, kept_in } = self.numbers[&value];
        let holder = kept_in.unwrap_or(Holder::integer_for(fact));
        self.emit(value, Want::Value(holder));
        if holder == Holder::Wide {
            let bitcast = &Builtin::named("bitcast").expect("a name in the table")[0];
            self.wrap(value, Ty::Scalar(scalar), |rewriter, words| Kind::Builtin(bitcast, rewriter.body.list([words])));
        }
    }

    /// A whole `value`, with all the digits that an `f64` can take.
    fn give_to_double(&mut self, value: NodeId) {
        let holder = self.numbers[&value].kept_in.unwrap_or_else(|| self.holder_for(&[value], Need::Digits));
        self.emit(value, Want::Value(holder));
        if holder == Holder::Wide {
            self.wrap(value, F64, |rewriter, words| rewriter.helper(Helper::DoubleOfWide, &[words]));
        }
    }

    fn refuse_fraction(&mut self, node: NodeId, sort: Sort) {
        let span = self.body[node].span;
        let quoted = Some(self.sources.text(span)).filter(|text| {
            !span.is_built_in() && (1..=48).contains(&text.len()) && !text.contains('\n') && !text.contains("/=")
        });
        self.report.push(if sort == Sort::Float {
            errors::float_as_integer(span, quoted)
        } else {
            errors::fraction_as_integer(span, quoted)
        });
        self.emit(node, Want::Bits(Holder::Signed));
    }

    fn index(&mut self, index: NodeId, is_unsized: bool) {
        let Number { fact, kept_in } = self.numbers[&index];
        match (fact.sort, kept_in.filter(|holder| *holder != Holder::Float).unwrap_or(Holder::integer_for(fact))) {
            (Sort::Whole, Holder::Wide) => self.emit(index, Want::Bits(Holder::Signed)),
            (Sort::Whole, holder) => self.emit(index, Want::Value(holder)),
            (Sort::Float, _) if !is_unsized => self.emit(index, Want::Value(Holder::Signed)),
            (sort, _) => self.refuse_fraction(index, sort),
        }
    }

    fn compare(&mut self, node: NodeId, op: BinaryOp, operands: [NodeId; 2]) {
        let holder = self.holder_for(&operands, if op.is_equality() { Need::Digits } else { Need::Order });
        operands.into_iter().for_each(|operand| self.emit(operand, Want::Value(holder)));
        if holder == Holder::Wide {
            let order = self.helper(Helper::WideOrder, &operands);
            let (order, zero) =
                (self.add(order, I32, node, None), self.add(Kind::Literal, I32, node, Some(Const::Number(0.))));
            self.body[node].kind = Kind::Binary(op, order, zero);
        }
    }

    fn switch(&mut self, selector: NodeId, clauses: List) {
        let clauses = self.body[clauses].to_vec();
        let parts = |clause: &NodeId| {
            if let Kind::Clause { label, body, .. } = self.body[*clause].kind { (label, body) } else { (None, None) }
        };
        let (labels, bodies): (Vec<_>, Vec<_>) = clauses.iter().map(parts).unzip();
        let labels: Vec<_> = labels.into_iter().flatten().collect();
        let mut holder = self.holder_for(&[&labels[..], &[selector]].concat(), Need::Integer);
        self.emit(selector, Want::Value(holder));
        if matches!(holder, Holder::Float | Holder::Wide) {
            // A number that no `i32` holds becomes one that is no label.
            let mut values: Vec<_> = labels.iter().filter_map(|label| self.body.number(*label)).collect();
            values.sort_by(f64::total_cmp);
            let unused =
                values.iter().fold(Range::SIGNED.low, |unused, value| unused + f64::from(u8::from(*value == unused)));
            let unused = self.add(Kind::Literal, I32, selector, Some(Const::Number(unused)));
            let narrowing = if holder == Holder::Float { Helper::FloatOr } else { Helper::WideOr };
            self.wrap(selector, I32, |rewriter, inner| rewriter.helper(narrowing, &[inner, unused]));
            holder = Holder::Signed;
        }
        for label in labels {
            if self.body.number(label).is_some_and(|value| !holder.range().contains(value)) {
                self.report.push(errors::number_out_of_range(self.body[label].span, Scalar::I32));
            }
            self.emit(label, Want::Value(holder));
        }
        bodies.into_iter().flatten().for_each(|body| self.visit(body));
    }

    /// Makes `node` give its number in the form `want`.
    pub fn emit(&mut self, node: NodeId, want: Want) {
        let Some(&Number { fact, kept_in }) = self.numbers.get(&node) else { return self.visit(node) };
        if let Some(value) = self.body.number(node) {
            self.body.set_constant(node, want.holder().constant(value));
            return self.set_holder(node, want.holder());
        }
        let holder = with_stack(|| match kept_in {
            Some(holder) => {
                self.visit_operands(node);
                holder
            }
            None => self.compute(node, fact, want),
        });
        self.set_holder(node, holder);
        self.convert(node, fact, holder, want);
    }

    /// Turns the `from` that `node` gives into a `want`.
    pub fn convert(&mut self, node: NodeId, fact: Fact, from: Holder, want: Want) {
        let to = want.holder();
        let through = |rewriter: &mut Self, helper, holder: Holder| {
            rewriter.wrap(node, holder.ty(), |rewriter, inner| rewriter.helper(helper, &[inner]));
            rewriter.convert(node, fact, holder, want);
        };
        match (from, want) {
            _ if from == to => {}
            _ if let Ty::Optional(_, absence) = self.ty(node) => {
                self.wrap(node, self.checked.types.optional(to.ty(), absence), |_, inner| Kind::Convert(inner));
            }
            (Holder::Wide, Want::Value(Holder::Float)) => through(self, Helper::FloatOfWide, to),
            (Holder::Wide, _) => {
                self.wrap(node, U32, |_, inner| Kind::Part(inner, 0));
                self.convert(node, fact, Holder::Unsigned, want);
            }
            (Holder::Float, Want::Value(Holder::Wide)) => through(self, Helper::WideOfFloat, to),
            (Holder::Signed, Want::Value(Holder::Wide)) => through(self, Helper::WideOfSigned, to),
            (Holder::Unsigned, Want::Value(Holder::Wide)) => through(self, Helper::WideOfUnsigned, to),
            (Holder::Float, Want::Bits(_)) if !fact.sure.is_within(to.range()) => {
                through(self, Helper::BitsOfFloat, Holder::Signed)
            }
            _ => {
                self.wrap(node, to.ty(), |_, inner| Kind::Cast(inner));
                if from == Holder::Float
                    && want == Want::Value(to)
                    && !(fact.sort == Sort::Whole && fact.sure.is_within(to.range()))
                {
                    self.check(node, Check::Whole);
                }
            }
        }
    }
}
