//! `break` and `continue`. naga has no labels, so a jump across several constructs sets a flag,
//! and each construct on the way breaks when it is set.

use super::function::Body;
use super::place::{Place, Value};
use crate::frontend::types::{BOOL, Scalar};
use naga::{Statement, SwitchCase, SwitchValue};
use swc_atoms::Atom;
use swc_ecma_ast::BinaryOp;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Loop,
    Switch,
    /// A block that only a jump with a label, or one of ours, can leave.
    Block,
}

/// A naga loop or switch that is open.
pub struct Construct {
    kind: Kind,
    labels: Vec<Atom>,
    /// The flags for breaking out of it, and for continuing it.
    flags: [Option<super::builder::Expr>; 2],
    /// The jumps that pass through its end: their targets, and whether they continue.
    passing: Vec<(usize, bool)>,
}

impl<'a> Body<'_, '_, 'a> {
    /// Emits the statement that `build` makes, inside which jumps can name it.
    pub fn construct_with(&mut self, kind: Kind, labels: Vec<Atom>, build: impl FnOnce(&mut Self) -> Statement) {
        self.constructs.push(Construct { kind, labels, flags: [None; 2], passing: Vec::new() });
        self.code.loops += u32::from(kind == Kind::Loop);
        let statement = build(self);
        self.code.loops -= u32::from(kind == Kind::Loop);
        self.code.push(statement);
        for (target, continues) in self.constructs.pop().map(|closed| closed.passing).unwrap_or_default() {
            let flag = self.flag_of(target, continues);
            let is_set = self.load(&flag);
            self.branch(is_set, |body| body.go(target, continues, true), |_| {});
        }
    }

    /// A block that can be left early.
    pub fn breakable(&mut self, kind: Kind, labels: Vec<Atom>, fill: impl FnOnce(&mut Self, usize)) {
        let (selector, this) = (self.number(Scalar::U32, 0.).expr, self.constructs.len());
        self.construct_with(kind, labels, |body| {
            let body = body.block(|body| fill(body, this));
            Statement::Switch {
                selector,
                cases: vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }],
            }
        });
    }

    fn flag_of(&mut self, target: usize, continues: bool) -> Place<'a> {
        let known = self.constructs[target].flags[usize::from(continues)];
        let pointer = known.unwrap_or_else(|| {
            let ty = self.module.ty(BOOL);
            self.code.variable(if continues { "continues" } else { "breaks" }, ty, None)
        });
        self.constructs[target].flags[usize::from(continues)] = Some(pointer);
        Place::new(super::place::Root::Local(pointer), BOOL)
    }

    pub fn jump(&mut self, label: Option<&Atom>, continues: bool) {
        let is_meant = |construct: &Construct| match label {
            Some(label) => construct.labels.contains(label),
            None => construct.kind == Kind::Loop || construct.kind == Kind::Switch && !continues,
        };
        if let Some(target) = self.constructs.iter().rposition(is_meant) {
            self.go(target, continues, false);
        }
    }

    /// Takes one step of a jump. `is_flagged` says whether its flag is set already.
    pub fn go(&mut self, target: usize, continues: bool, is_flagged: bool) {
        let arrives = self.constructs[target + 1..].iter().all(|between| continues && between.kind != Kind::Loop);
        // The flag is set on the way out and cleared on arrival, so a loop finds it false again.
        if arrives == is_flagged {
            let (flag, value) = (self.flag_of(target, continues), self.constant(&(!arrives).into(), BOOL));
            self.store(&flag, value);
        }
        if let Some(innermost) =
            self.constructs.last_mut().filter(|innermost| !arrives && !innermost.passing.contains(&(target, continues)))
        {
            innermost.passing.push((target, continues));
        }
        self.code.push(if arrives && continues { Statement::Continue } else { Statement::Break });
    }

    /// Leaves the innermost loop unless `condition` holds.
    pub fn break_unless(&mut self, condition: Value<'a>) {
        self.branch(condition, |_| {}, |body| body.code.push(Statement::Break));
    }

    /// A loop that gives `each` every index below `count`.
    pub fn count_up(&mut self, count: Value<'a>, labels: Vec<Atom>, each: impl FnOnce(&mut Self, Value<'a>)) {
        let scalar = count.ty.scalar().unwrap_or(Scalar::U32);
        let zero = self.number(scalar, 0.);
        let counter = self.variable("index", zero);
        self.construct_with(Kind::Loop, labels, |this| {
            let body = this.block(|body| {
                let index = body.load(&counter);
                let goes_on = body.combine(BinaryOp::Lt, index.clone(), count);
                body.break_unless(goes_on);
                each(body, index);
            });
            let continuing = this.block(|body| {
                let (index, one) = (body.load(&counter), body.number(scalar, 1.));
                let next = body.combine(BinaryOp::Add, index, one);
                body.store(&counter, next);
            });
            Statement::Loop { body, continuing, break_if: None }
        });
    }
}
