//! Writes the trace that the effects stage reads.

use super::expr::Typed;
use super::{Checker, Meaning, VarKind};
use crate::budget::Cost;
use crate::frontend::effects::{Event, Place, Root, Step, Term};
use crate::frontend::ids::{GlobalId, Id, VarId};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::source::Span;
use std::fmt::Write;
use swc_ecma_ast::{BinaryOp, Expr};

impl<'a> Checker<'a, '_> {
    pub(super) fn emit(&mut self, event: Event) {
        self.frame.instance.trace.events.push(event);
    }

    /// The position in the trace of whatever is checked next.
    pub(super) fn mark(&self) -> usize {
        self.frame.instance.trace.events.len()
    }

    /// Makes `var` a capture of the current function, unless it is its own.
    pub(super) fn capture(&mut self, var: VarId, assigns: bool) {
        if self.out.vars[var].owner != self.frame.id {
            *self.frame.instance.captures.entry(var).or_default() |= assigns;
        }
    }

    /// Whether nothing but its own name can reach `place`, so that the trace can ignore it.
    pub(super) fn is_plain_local(&self, place: &Place) -> bool {
        let Root::Var(var) = place.root else { return false };
        let var = &self.out.vars[var];
        var.constant.is_some() || var.owner == self.frame.id && !var.ty.is_object() && !var.is_reference()
    }

    pub(super) fn trace_read(&mut self, typed: &Typed<'a>) {
        let Some(place) = &typed.place else { return };
        let is_fixed = matches!(place.root, Root::Global(id) if !self.out.globals[id].is_writable() && !self.out.globals[id].ty.is_object());
        if !is_fixed && !self.is_plain_local(place) {
            self.emit(Event::Read(place.clone(), typed.span));
        }
    }

    /// The global that `place` lies in.
    pub(super) fn memory_of(&self, place: &Place) -> Option<GlobalId> {
        match place.root {
            Root::Global(id) => Some(id),
            Root::Var(id) => self.out.vars[id].memory,
            _ => None,
        }
    }

    pub(super) fn read_only_root(&self, place: &Place) -> Option<GlobalId> {
        self.memory_of(place).filter(|id| !self.out.globals[*id].is_writable())
    }

    pub(super) fn new_temporary(&mut self, span: Span) -> Place {
        let place = Place::from(Root::Temporary(self.frame.next_number()));
        self.emit(Event::Initialize { to: place.clone(), from: None, span });
        place
    }

    /// Puts the object `typed` into `to`, which is new. Other values leave no trace.
    pub(super) fn share(&mut self, to: Place, typed: &Typed<'a>) {
        if typed.ty.is_object() && typed.place.is_some() {
            self.emit(Event::Initialize { to, from: typed.place.clone(), span: typed.span });
        }
    }

    pub(super) fn copy_to_temporary(&mut self, typed: &Typed<'a>) -> Place {
        let place = self.new_temporary(typed.span);
        self.share(place.clone(), typed);
        place
    }

    /// Keeps an operand's object, found at `mark`, safe from what has been evaluated since.
    /// `length` steps of `place` lead to the object, which is the expression at `span`.
    pub(super) fn hold(&mut self, place: &mut Place, (span, length, mark): (Span, usize, usize)) {
        let since = &self.frame.instance.trace.events[mark..];
        if !self.spend(since.len(), Cost::Glance) {
            return;
        }
        let may_replace = since.iter().any(|event| match event {
            Event::Write { .. } => true,
            Event::Call(call) => self.out.instances[call.callee].traits.has(super::Traits::REPLACEMENT),
            _ => false,
        });
        let moves_index = since.iter().any(|event| matches!(event, Event::Change(..)));
        let is_replaceable = match place.root {
            Root::Var(_) => true,
            Root::Global(id) => {
                self.out.globals[id].is_writable()
                    && (length > 0 || !self.out.types.measure(self.out.globals[id].ty).holds.pins_to_memory())
            }
            _ => false,
        };
        if let (true, Some(ty)) = (may_replace && is_replaceable, self.fact(span).map(|fact| fact.ty)) {
            let name = self.new_var(&"held".into(), span, ty, VarKind::Const { built: false });
            self.out.vars[name].is_name = true;
            self.out.vars[name].memory = self.memory_of(place);
            let rest = Place { root: Root::Var(name), path: place.path.drain(length..).collect() };
            self.frame.instance.trace.events.insert(mark, Event::Name(name, std::mem::replace(place, rest), span));
            if let Some(fact) = self.fact(span) {
                fact.held = Some(name);
            }
        }
        if moves_index {
            *place = place.without_terms();
        }
    }

    /// The step for the index `expr`, which has been checked.
    pub(super) fn index_step(&mut self, expr: &'a Expr) -> Step {
        let (mut base, mut offset) = (syntax::unparenthesized(expr), 0);
        if let Expr::Bin(sum) = base
            && let Some(amount) = self.number_at(&sum.right).filter(|_| matches!(sum.op, BinaryOp::Add | BinaryOp::Sub))
        {
            (base, offset) =
                (syntax::unparenthesized(&sum.left), if sum.op == BinaryOp::Add { amount } else { -amount } as i64);
        }
        let (mut spelling, mut vars) = (String::new(), Vec::new());
        if self.spell_term(base, &mut spelling, &mut vars).is_none() {
            return Step::Any;
        }
        match vars[..] {
            [var] if base.is_ident() => Step::Index(Term::Var(var), offset),
            _ => Step::Index(
                Term::Compound(self.frame.instance.trace.terms.insert_full(spelling, vars).0 as u32),
                offset,
            ),
        }
    }

    pub(super) fn number_at(&mut self, expr: &Expr) -> Option<f64> {
        self.fact(syntax::unparenthesized(expr).at())?.constant.as_ref()?.number()
    }

    /// Spells an expression whose value changes only when one of `vars` is assigned.
    fn spell_term(&mut self, expr: &'a Expr, spelling: &mut String, vars: &mut Vec<VarId>) -> Option<()> {
        let expr = syntax::unparenthesized(expr);
        let fact = self.frame.instance.facts.get(expr.at(), self.frame.context).filter(|_| spelling.len() < 200)?;
        let operands: Vec<&Expr> = match (&fact.constant, &fact.meaning, expr) {
            (Some(value), ..) => return write!(spelling, "{}", value.number()?).ok(),
            (_, &Meaning::Var(id), _) => {
                let var = &self.out.vars[id];
                let is_stable = var.ty.scalar()?.is_integer() && !var.is_reference();
                vars.push(id);
                return write!(spelling, "v{}", id.index()).ok().filter(|_| is_stable);
            }
            (_, &Meaning::Global(id), _) => {
                return write!(spelling, "g{}", id.index()).ok().filter(|_| !self.out.globals[id].is_writable());
            }
            (_, Meaning::Part(_) | Meaning::Plain, Expr::Member(member)) if member.prop.is_computed() => {
                vec![&member.obj, &member.prop.as_computed()?.expr]
            }
            (_, Meaning::Part(_) | Meaning::Swizzle(_) | Meaning::Length, Expr::Member(member)) => {
                *spelling += &member.prop.as_ident()?.sym;
                vec![&member.obj]
            }
            (_, _, Expr::Bin(binary)) => {
                *spelling += binary.op.as_str();
                vec![&binary.left, &binary.right]
            }
            (_, Meaning::Construct, _) if fact.ty.is_integer() => {
                *spelling += fact.ty.scalar()?.name();
                vec![&CallSyntax::of(expr)?.0.arguments.first()?.expr]
            }
            _ => return None,
        };
        for operand in operands {
            spelling.push('(');
            self.spell_term(operand, spelling, vars)?;
            spelling.push(')');
        }
        Some(())
    }
}
