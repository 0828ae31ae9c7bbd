//! Assignments, and what may be assigned.

use super::expr::{Access, Typed, Usage};
use super::literal::{Hint, Rank, is_bitwise, is_shift};
use super::{Checker, Meaning, Traits, VarKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::effects::{Event, Root};
use crate::frontend::ids::GlobalId;
use crate::frontend::syntax::{self, At, Target};
use crate::frontend::types::{Absence, BOOL, Scalar, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, AssignOp, BinaryOp};

impl<'a> Checker<'a, '_> {
    pub(super) fn target(&mut self, target: Target<'a>, usage: Usage, hint: Hint<'a>) -> Typed<'a> {
        let typed = match target {
            Target::Name(name) => self.name(name, usage, hint),
            Target::Member(member) => self.member(member, false, usage, Hint::None),
            Target::Super(member) => self.super_member(member, usage),
            Target::List(_) | Target::Other(_) => self.fail(
                Code::NotAPlace,
                target.span(),
                "this cannot be assigned",
                "assign a variable, a field, an element or a list of those",
            ),
        };
        self.record(Typed { span: target.span(), ..typed }, usage)
    }

    /// Why `target` cannot be written, if it cannot. `by_reference` is for an `@inout` argument.
    pub(super) fn refusal_to_write(&mut self, target: &Typed<'a>, by_reference: bool) -> Option<Diagnostic> {
        let refuse = |code, message: String, help: &str| {
            let mut error = Diagnostic::error(code, target.span, message);
            error.help(help);
            error
        };
        let place = match (&target.access, &target.place) {
            _ if target.ty.is_error() => return None,
            (Access::Setter(_), _) if !by_reference => return None,
            (Access::Readonly(declared), _) => {
                let mut error = refuse(
                    Code::ReadOnly,
                    "this is `readonly`".into(),
                    "only the constructor of its class may assign it",
                );
                error.label(*declared, "declared here");
                return Some(error);
            }
            (Access::Lanes { repeated: true }, _) => {
                return Some(refuse(Code::NotAPlace, "this swizzle names a lane twice".into(), "name each lane once"));
            }
            (Access::Lanes { .. }, _) if by_reference => {
                return Some(refuse(
                    Code::NotAPlace,
                    "a lane of a vector has no address".into(),
                    "pass the whole vector, or a variable that you copy back",
                ));
            }
            (Access::Returned, Some(place)) if by_reference && matches!(place.root, Root::Var(_)) => place,
            (Access::Nothing | Access::Returned | Access::Setter(_), _) | (_, None) => {
                let is_part = matches!(
                    self.fact(target.span).map(|fact| &fact.meaning),
                    Some(Meaning::Part(_) | Meaning::Swizzle(_))
                );
                let code = if target.constant.is_some() && !by_reference && !is_part {
                    Code::ReadOnly
                } else {
                    Code::NotAPlace
                };
                return Some(refuse(
                    code,
                    "this is a computed value, which has no place to write to".into(),
                    "write to the variable, field or element itself, or to a copy in a `let`",
                ));
            }
            (_, Some(place)) => place,
        };
        let is_whole = matches!(target.access, Access::Variable);
        let reaches_in = !is_whole || by_reference;
        if let Some(global) = self.read_only_root(place).filter(|_| reaches_in || matches!(place.root, Root::Global(_)))
        {
            return self.refuse_global(global, target.span);
        }
        if let (Root::Global(id), true) = (place.root, is_whole) {
            let (global, sources) = (&self.out.globals[id], self.input.sources);
            // A static or a namespace's variable is a property, which any file may assign.
            let is_binding = global.name == sources.text(global.span) && !global.is_static;
            if is_binding && sources.index(global.span) != sources.index(target.span) {
                let message = format!("`{}` is imported, so only its own file can assign it", global.name);
                return Some(refuse(Code::ReadOnly, message, "export a function that assigns it"));
            }
        }
        let Root::Var(id) = place.root else { return None };
        let var = &self.out.vars[id];
        let (what, help) = match var.kind {
            VarKind::Const { built } if !reaches_in || !built && !var.ty.is_object() => {
                ("a `const`", "declare it with `let`")
            }
            _ if var.frozen && reaches_in => ("`readonly`", "remove `readonly`, or write to a copy: `[...xs]`"),
            _ if var.ty.is_handle() => ("a texture or sampler", "name the other one with a new `const`"),
            _ => return None,
        };
        let mut error = refuse(Code::ReadOnly, format!("this writes to `{}`, which is {what}", var.name), help);
        error.label(var.span, "declared here");
        Some(error)
    }

    fn refuse_global(&mut self, id: GlobalId, span: Span) -> Option<Diagnostic> {
        let global = &self.out.globals[id];
        if global.is_static {
            self.lessons.learnt |= self.lessons.written_statics.insert(global.span.start);
        }
        (!global.is_static).then(|| global.refuse_write(span))
    }

    /// Notes that `target` changes, by `step` if that is known.
    pub(super) fn note_write(&mut self, target: &Typed<'a>, step: Option<i64>) {
        let Some(place) = &target.place else { return };
        if target.ty.is_object() {
            self.involves(Traits::REPLACEMENT);
        }
        match place.root {
            Root::Var(id) if place.path.is_empty() && (!self.out.vars[id].is_name || !target.ty.is_object()) => {
                self.note_assignment(id, step)
            }
            Root::Var(id) => {
                let var = &self.out.vars[id];
                let is_own = var.owner == self.frame.id
                    && !var.is_name
                    && !var.is_reference()
                    && (var.kind != VarKind::This || self.frame.constructing.is_some());
                self.involves(if is_own { Traits::LOCAL_WRITE } else { Traits::EFFECT });
            }
            _ => self.involves(Traits::EFFECT),
        }
        if !matches!((place.root, &target.access), (Root::Var(id), Access::Variable) if !self.out.vars[id].is_reference())
        {
            self.note_part_assignment(target.ty);
        }
    }

    /// Assigns `value`, which is not converted yet, to `target`.
    pub(super) fn store(&mut self, mut target: Typed<'a>, value: Typed<'a>, step: Option<i64>) -> Typed<'a> {
        let span = target.span.to(value.span);
        if let (Access::Variable, Some(Root::Var(id))) = (&target.access, target.place.as_ref().map(|place| place.root))
        {
            self.frame.flow.unassigned.retain(|var| *var != id);
        }
        if let Some(error) = self.refusal_to_write(&target, false) {
            self.frame.instance.report.0.push(error);
            return Typed::error(span);
        }
        if let Access::Setter(setter) = target.access {
            let result =
                Typed { place: value.place.clone().filter(|_| value.ty.is_object()), ..Typed::new(value.ty, span) };
            self.call_setter(*setter, value, target.span);
            return result;
        }
        if self.out.types.measure(target.ty).holds.pins_to_memory() {
            let message = format!("`{}` cannot be assigned whole", self.show(target.ty));
            return self.fail(
                Code::Mismatch,
                target.span,
                message,
                "write an atomic with `atomicStore`, and an unsized array element by element",
            );
        }
        let present = Absence::BOTH.without(value.ty.absence());
        let value = self.coerce(value, target.ty);
        if let (Some(place), Some(container)) = (&mut target.place, target.container) {
            self.hold(place, container);
        }
        let Some(place) = target.place.clone() else { return Typed::error(span) };
        if let (Root::Var(id), Access::Variable) = (place.root, &target.access) {
            self.rebind(id);
        }
        if !self.is_plain_local(&place) {
            if matches!(target.access, Access::Lanes { .. } | Access::Column) {
                self.emit(Event::Read(place.clone(), target.span));
            }
            let from = value.place.filter(|_| value.ty.is_object());
            self.emit(Event::Write { to: place.clone(), from, span });
        }
        self.note_write(&target, step.filter(|_| matches!(target.access, Access::Variable)));
        if matches!(target.ty, Ty::Optional(..)) || self.fact(target.span).is_some_and(|fact| fact.narrowed) {
            self.frame.flow.narrowed.retain(|(known, _)| !place.may_contain(known));
            self.frame.flow.exclude(&place, present);
        }
        let ty = if value.ty.is_error() { Ty::Error } else { target.ty };
        Typed { place: Some(place).filter(|_| ty.is_object()), ..Typed::new(ty, span) }
    }

    /// Notes that a statement assigns `id` whole, so that a name needs storage of its own by then.
    pub(super) fn rebind(&mut self, id: crate::frontend::ids::VarId) {
        if self.out.vars[id].is_name {
            self.owner(id).rebound.push(id);
            self.note_assignment(id, None);
        }
    }

    pub(super) fn assignment(&mut self, assignment: &'a ast::AssignExpr) -> Typed<'a> {
        let (target, right, span) = (Target::assigned(&assignment.left), &*assignment.right, assignment.at());
        match (assignment.op.to_update(), target) {
            (None, Target::Name(name)) if name.sym == "_" && self.lookup(&name.sym, span).is_none() => {
                if self.operand(right, Hint::None).ty != Ty::Error && !syntax::unparenthesized(right).is_call() {
                    self.error(Code::UnusedValue, right.at(), "`_ =` drops the result of a call, and this is none")
                        .help("remove the statement");
                }
                Typed { meaning: Meaning::Dropped, ..Typed::new(Ty::Void, span) }
            }
            (None, Target::List(list)) => {
                let hint = self.hint_for_list(list, right);
                let source = self.value(right, hint);
                let source = Typed { place: Some(self.copy_to_temporary(&source)), ..source };
                self.assign_elements(list, source);
                Typed::new(Ty::Void, span)
            }
            (None, _) => {
                let target = self.target(target, Usage::Write, Hint::None);
                let hint = self.hint_beside(&target, Hint::None);
                let value = self.value(right, hint);
                let target = self.learn_from(target, &value);
                self.store(target, value, None)
            }
            (Some(BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing), _) => {
                self.logical_assignment(target, assignment)
            }
            (Some(op), _) => self.compound(op, target, right, span),
        }
    }

    /// Lets a target that is still open to inference take the type of `value`.
    fn learn_from(&mut self, mut target: Typed<'a>, value: &Typed<'a>) -> Typed<'a> {
        if let Some(Root::Var(id)) = target.place.as_ref().filter(|_| target.inferred).map(|place| place.root) {
            self.infer_variable(id, self.hint_beside(value, Hint::None));
            target.ty = self.out.vars[id].ty;
        }
        target
    }

    /// In `[a, b] = [0, null]`, the literals take the types of the targets. Those are evaluated
    /// later, so only plain paths, which do nothing, are looked at here.
    fn hint_for_list(&mut self, list: &'a ast::ArrayPat, right: &'a ast::Expr) -> Hint<'a> {
        let values = syntax::unparenthesized(right).as_array().map_or(&[][..], |list| &list.elems);
        let targets: Option<Vec<_>> = list
            .elems
            .iter()
            .map(|element| Some(Target::element(element.as_ref()?)).filter(|target| target.is_plain()))
            .collect();
        let is_untyped = |value: &'a ast::ExprOrSpread| {
            value.expr.is_lit() || value.expr.is_object() || self.rank(&value.expr) != Rank::Typed
        };
        let Some(targets) =
            targets.filter(|targets| targets.len() == values.len() && values.iter().flatten().any(is_untyped))
        else {
            return Hint::None;
        };
        let (mark, errors) = (self.mark(), self.frame.instance.report.0.len());
        let types: Option<Vec<_>> = targets
            .into_iter()
            .map(|target| {
                let typed = self.target(target, Usage::Write, Hint::None);
                (!typed.inferred && !typed.ty.is_error()).then_some(typed.ty)
            })
            .collect();
        self.frame.instance.trace.events.truncate(mark);
        self.frame.instance.report.0.truncate(errors);
        types.map_or(Hint::None, |types| Hint::Type(self.list_type(&types, list.at())))
    }

    fn assign_elements(&mut self, list: &'a ast::ArrayPat, source: Typed<'a>) {
        let source = self.list_source(list, source);
        for (index, element) in list.elems.iter().enumerate() {
            let Some(target) = element.as_ref().map(Target::element) else { continue };
            let value =
                if source.ty.is_error() { source.clone() } else { self.constant_part(&source, index, target.span()) };
            match target {
                Target::List(inner) => self.assign_elements(inner, value),
                _ => {
                    let target = self.target(target, Usage::Write, Hint::None);
                    let target = self.learn_from(target, &value);
                    self.store(target, value, None);
                }
            }
        }
    }

    fn compound(&mut self, op: BinaryOp, target: Target<'a>, right: &'a ast::Expr, span: Span) -> Typed<'a> {
        let target = self.target(target, Usage::Update, if is_bitwise(op) { Hint::Integer } else { Hint::None });
        let target = self.read(target);
        let is_step = self.frame.in_update && syntax::NumberLiteral::of(right).is_some();
        let hint = if is_shift(op) { Hint::Integer } else { self.hint_beside(&target, Hint::None) };
        let value = if is_step { self.leniently(right, Hint::Type(target.ty)) } else { self.value(right, hint) };
        let value = Typed { inferred: value.inferred || is_step && value.ty == target.ty, ..value };
        let target = if is_shift(op) { target } else { self.learn_from(target, &value) };
        let mut result =
            self.combine(op, &Typed { constant: None, ..target.clone() }, &value, span, self.frame.in_update);
        if op == BinaryOp::ZeroFillRShift && !result.ty.is_error() {
            result.ty = target.ty;
        }
        let step = value.number().and_then(|amount| {
            [(BinaryOp::Add, amount), (BinaryOp::Sub, -amount)].into_iter().find(|(known, _)| *known == op)
        });
        self.store(target, result, step.map(|(_, amount)| amount as i64))
    }

    fn logical_assignment(&mut self, target: Target<'a>, assignment: &'a ast::AssignExpr) -> Typed<'a> {
        let tests_presence = assignment.op == AssignOp::NullishAssign;
        let mut target = self.target(target, Usage::Update, Hint::None);
        target = self.read(target);
        if !tests_presence && self.coerce(target.clone(), BOOL).ty.is_error() {
            target.ty = Ty::Error;
        }
        let (end, mut kept) = (self.new_label(), self.frame.flow.clone());
        if let (Some(place), true) = (&target.place, tests_presence) {
            kept.exclude(place, Absence::BOTH);
        }
        let may_run = !tests_presence || target.ty.absence().is_possible();
        self.emit(if may_run { Event::Fork(end) } else { Event::Jump(end) });
        self.frame.flow.reachable &= may_run;
        // Holding the target's object would have to start before the test.
        target.container = None;
        let value = self.value(&assignment.right, Hint::Type(target.ty));
        let absence = value.ty.absence();
        let stored = self.store(target, value, None);
        self.arrive(end, kept);
        Typed { ty: self.out.types.optional(stored.ty.present(), absence), ..stored }
    }

    pub(super) fn update(&mut self, update: &'a ast::UpdateExpr, hint: Hint<'a>) -> Typed<'a> {
        // As in `xs[n++]`: where the value is wanted as an integer, so is the variable.
        let target = self.target(Target::written(&update.arg), Usage::Update, hint);
        let target = self.read(target);
        if !matches!(target.ty, Ty::Error | Ty::Scalar(Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16)) {
            let message = format!("`{}` takes a number, not `{}`", update.op, self.show(target.ty));
            return self.fail(Code::NotAPlace, update.at(), message, "write `x += 1` or `x -= 1`");
        }
        let (value, inferred) = (Typed::new(target.ty, update.at()), target.inferred);
        let step = if update.op == ast::UpdateOp::PlusPlus { 1 } else { -1 };
        Typed { inferred, ..self.store(target, value, Some(step)) }
    }
}
