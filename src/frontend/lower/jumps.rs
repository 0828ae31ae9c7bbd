//! `break` and `continue`. naga has no labels, so a jump across several constructs sets a flag,
//! and each construct on the way breaks when it is set.

use super::place::{Place, Root, Value};
use super::{Construct, FunctionLowerer};
use crate::frontend::ids::LabelId;
use crate::frontend::types::{BOOL, BinaryOp, Scalar};
use naga::{Statement, SwitchCase, SwitchValue};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// Emits the loop that `build` makes, inside which jumps can name it.
    pub fn in_loop(&mut self, label: Option<LabelId>, build: impl FnOnce(&mut Self) -> Statement) {
        self.in_construct(true, label, build);
    }

    /// The same for a switch.
    pub fn in_switch(&mut self, label: Option<LabelId>, build: impl FnOnce(&mut Self) -> Statement) {
        self.in_construct(false, label, build);
    }

    fn in_construct(&mut self, is_loop: bool, label: Option<LabelId>, build: impl FnOnce(&mut Self) -> Statement) {
        self.constructs.push(Construct { is_loop, label, flags: [None; 2], passing: Vec::new() });
        self.code.loops += u32::from(is_loop);
        let statement = build(self);
        self.code.loops -= u32::from(is_loop);
        self.code.push(statement);
        for (target, continues) in self.constructs.pop().map(|closed| closed.passing).unwrap_or_default() {
            let flag = self.flag_of(target, continues);
            let is_set = self.load(&flag);
            self.branch(is_set, |body| body.go(target, continues, true), |_| {});
        }
    }

    /// A block that can be left early.
    pub fn breakable(&mut self, label: Option<LabelId>, fill: impl FnOnce(&mut Self, usize)) {
        let (selector, this) = (self.number(Scalar::U32, 0.).expr, self.constructs.len());
        self.in_switch(label, |body| {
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
        Place::new(Root::Local(pointer), BOOL)
    }

    pub fn jump(&mut self, label: LabelId, continues: bool) {
        match self.constructs.iter().rposition(|construct| construct.label == Some(label)) {
            Some(target) => self.go(target, continues, false),
            None => _ = self.impossible("a jump stands outside its target"),
        }
    }

    /// Takes one step of a jump. `is_flagged` says whether its flag is set already.
    pub fn go(&mut self, target: usize, continues: bool, is_flagged: bool) {
        let arrives = self.constructs[target + 1..].iter().all(|between| continues && !between.is_loop);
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
    pub fn count_up(&mut self, count: Value<'a>, each: impl FnOnce(&mut Self, Value<'a>)) {
        let scalar = count.ty.scalar().unwrap_or(Scalar::U32);
        let zero = self.number(scalar, 0.);
        let counter = self.variable("index", zero);
        self.in_loop(None, |this| {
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
