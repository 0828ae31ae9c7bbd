//! Assignments, and what may be assigned.

use super::accessors::Accessor;
use super::chains::Chain;
use super::flow::Path;
use super::literal::Hint;
use super::member::Reference;
use super::names::Usage;
use super::operators::Operation;
use super::places::Storage;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::Restricted;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::VarId;
use crate::frontend::syntax::{At, Target};
use crate::frontend::tree::{Effects, Global, GlobalKind, Kind, Var, VarKind};
use crate::frontend::types::{Absence, BinaryOp, PLAIN, Plain, Scalar, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// The left side of an assignment, once its object and its indices are checked.
pub enum Destination<'a> {
    Place(Typed<'a>),
    Accessor(Box<Accessor<'a>>),
}

impl<'a> Destination<'a> {
    /// What it is, as far as the type of a value for it goes.
    pub fn as_typed(&self) -> Typed<'a> {
        match self {
            Self::Place(place) => place.clone(),
            Self::Accessor(accessor) => Typed::stand_in(accessor.stored_type(), accessor.span),
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// What `target` names. It is not narrowed, since any value of its declared type may go there.
    pub fn reference(&mut self, target: Target<'a>, usage: Usage) -> Reference<'a> {
        let reference = match target {
            Target::Name(name) => self.name(name, usage).into(),
            Target::Member(member) => self.member(member, false, usage, &mut Chain::default()),
            Target::Super(member) => self.super_member(member, usage),
            Target::List(_) | Target::Object(_) | Target::Other(_) => {
                self.refuse(errors::not_assignable(target.span())).into()
            }
        };
        match reference {
            Reference::Place(typed) => Typed { span: target.span(), ..typed }.into(),
            accessor => accessor,
        }
    }

    pub fn destination(&mut self, target: Target<'a>, usage: Usage) -> Destination<'a> {
        match self.reference(target, usage) {
            Reference::Place(typed) => Destination::Place(typed),
            Reference::Accessor(accessor) => Destination::Accessor(accessor),
        }
    }

    /// Why `target` cannot be written, if it cannot. `by_reference` is for an `@inout` argument.
    pub fn refusal_to_write(&mut self, target: &Typed<'a>, by_reference: bool) -> Option<Diagnostic> {
        let (span, (storage, _)) = (target.span, self.storage(target.node));
        match target.access {
            _ if target.ty.is_error() => return None,
            Access::Readonly(declared) => return Some(errors::write_to_readonly_field(span, declared)),
            Access::Lanes { repeated: true } => return Some(errors::write_to_repeated_lane(span)),
            Access::Lanes { .. } if by_reference => return Some(errors::reference_to_lane(span)),
            Access::Returned if by_reference && matches!(storage, Storage::Var(_)) => {}
            Access::Nothing | Access::Returned => {
                let is_part =
                    matches!(self.kind(self.tree().underlying(target.node)), Kind::Part(..) | Kind::Lanes(..));
                let is_constant = target.constant.is_some() && !by_reference && !is_part;
                return Some(errors::write_to_computed_value(span, is_constant));
            }
            Access::Variable | Access::Part | Access::Column | Access::Lanes { .. } => {}
        }
        let is_whole = target.access == Access::Variable;
        let reaches_in = !is_whole || by_reference;
        if let Some(id) = self.read_only_memory(target).filter(|_| reaches_in || matches!(storage, Storage::Global(_)))
        {
            let global = &self.out.globals[id];
            self.needs_retry |= global.is_fixed_until_written() && self.decisions.add_written_globals(&[global.span]);
            return (!global.is_fixed_until_written()).then(|| global.refuse_write(span));
        }
        match storage {
            Storage::Global(id) if is_whole => {
                let (global, sources) = (&self.out.globals[id], self.request.sources);
                // A static or a namespace's variable is a property, which any file may assign.
                let is_binding = global.name == sources.text(global.span) && !global.is_static;
                // A WGSL library may take a pointer to its own variable.
                let is_lent =
                    by_reference && self.program.wgsl_files().any(|file| file.wgsl.span.contains(global.span.start));
                (is_binding && !is_lent && sources.index(global.span) != sources.index(span))
                    .then(|| errors::write_to_import(span, &global.name))
            }
            Storage::Var(id) => {
                let (var, local) = (&self.out.vars[id], &self.locals[id]);
                let is_own_part = match self.kind(self.tree().underlying(target.node)) {
                    Kind::Part(whole, _) | Kind::Index(whole, _) => matches!(self.kind(whole), Kind::Local(_)),
                    _ => false,
                };
                let error = match var.kind {
                    VarKind::Const if !reaches_in || !local.is_built_here && !var.ty.is_object() => {
                        errors::write_to_const
                    }
                    _ if reaches_in && local.frozen.forbids(is_own_part) => errors::write_to_readonly_variable,
                    _ if var.ty.is_handle() => errors::write_to_handle,
                    _ => return None,
                };
                Some(error(span, &var.name, var.span))
            }
            _ => None,
        }
    }

    /// Notes that `target` changes.
    pub fn note_write(&mut self, target: &Typed<'a>, by_reference: bool) {
        if target.ty.is_object() {
            self.involves(Effects::REPLACEMENT);
        }
        if let Some(Global { kind: GlobalKind::TaskPayload, name, .. }) =
            self.memory_of(target).map(|id| &self.out.globals[id])
        {
            self.restrict(Restricted::TaskPayloadWrite, Atom::new(name.as_str()), target.span);
        }
        match self.storage(target.node) {
            (Storage::Var(id), true) if !self.out.vars[id].is_alias || !target.ty.is_object() => {
                self.note_assignment(id)
            }
            (Storage::Var(id), is_whole) => {
                let var = &self.out.vars[id];
                let is_own = var.owner == self.frame.id
                    && !var.is_alias
                    && !var.kind.is_reference()
                    && (var.kind != VarKind::This || self.frame.construction.is_some());
                self.involves(if is_own { Effects::LOCAL_WRITE } else { Effects::OUTER_WRITE });
                self.frame.flow.narrowed.retain(|(path, _)| !is_whole || path.var != id);
            }
            _ => self.involves(Effects::OUTER_WRITE),
        }
        // A reference to an alias is one to the place that it names.
        let is_elsewhere = |var: &Var| var.kind.is_reference() || var.is_alias && by_reference;
        if self.named_variable(target).is_none_or(|id| is_elsewhere(&self.out.vars[id])) {
            self.note_part_assignment(target.ty);
        }
    }

    /// Assigns `value`, which is not converted yet. `since` is what has run since `destination` was found.
    pub fn store(&mut self, destination: Destination<'a>, value: Typed<'a>, since: Effects) -> Typed<'a> {
        let mut target = match destination {
            Destination::Place(target) => target,
            Destination::Accessor(accessor) => return self.call_setter(*accessor, value),
        };
        // What was present when it was read may be so no longer.
        if let (Kind::Narrowed(optional), true) = (self.kind(target.node), since.writes()) {
            target = Typed { access: target.access, span: target.span, ..self.typed_node(optional) };
        }
        // `Math.imul` gives bits, which leave a plain variable free to meet either integer.
        let value =
            match target.ty.is_plain() && target.ty.held() == target.ty && self.is_mere_bits(&value, Scalar::U32) {
                true => self.known_node(Kind::Convert(value.node), Ty::Plain(Plain::Bits), value.span, value.constant),
                false => value,
            };
        self.learn_from(&mut target, &value);
        let (span, variable) = (target.span.to(value.span), self.named_variable(&target));
        self.frame.flow.unassigned.retain(|var| Some(*var) != variable);
        if let Some(error) = self.refusal_to_write(&target, false) {
            self.report(error);
            return Typed::error(span);
        }
        if target.ty.scalar().is_none() && self.out.types.measure(target.ty).holds.pins_to_memory() {
            let error = match self.is_kernel_array(&target) {
                true => errors::kernel_array_assigned(target.span),
                false => errors::cannot_assign_whole(target.span, &self.show(target.ty)),
            };
            return self.refuse(error);
        }
        let (present, members) = (Absence::BOTH.without(value.ty.absence()), self.known_members(&value));

        let value = self.coerce(value, target.ty);
        if target.ty.is_error() {
            return Typed::error(span);
        }
        variable.into_iter().for_each(|id| self.rebind(id));
        self.note_write(&target, false);
        let is_still_there = |path: &Path| {
            let is_replaced = since.contains(Effects::REPLACEMENT) && !path.steps.is_empty();
            let has_moved = since.writes() && path.terms().next().is_some();
            !is_replaced && !has_moved
        };
        let is_optional = members.is_some()
            || matches!(target.ty, Ty::Optional(..))
            || matches!(self.kind(target.node), Kind::Narrowed(_));
        if let Some(path) = is_optional.then(|| self.path_of(&target)).flatten().filter(is_still_there) {
            self.frame.flow.exclude(&path, present);
            self.narrow_to_members(&path, target.ty, members);
        }
        let ty = if value.ty.is_error() { Ty::Error } else { target.ty };
        self.node(Kind::Assign(target.node, value.node), ty, span)
    }

    /// Notes that a statement assigns `id` whole, so that an alias needs storage of its own by then.
    pub fn rebind(&mut self, id: VarId) {
        if self.out.vars[id].is_alias {
            self.owner(id).rebound.push(id);
            self.note_assignment(id);
        }
    }

    pub fn assignment(&mut self, assignment: &'a ast::AssignExpr) -> Typed<'a> {
        use ast::BinaryOp::{LogicalAnd, LogicalOr, NullishCoalescing};
        let (target, right, span) = (Target::assigned(&assignment.left), &*assignment.right, assignment.at());
        match (assignment.op.to_update(), target) {
            (None, Target::Name(name)) if name.sym == "_" && self.lookup(name).is_none() => {
                let dropped = self.operand(right, Hint::None);
                Typed::void(self.block_of(span, |checker| checker.drop_value(dropped)), span)
            }
            (None, Target::List(_) | Target::Object(_)) => {
                Typed::void(self.block_of(span, |checker| checker.assign_pattern(target, right)), span)
            }
            (None, Target::Member(member)) if self.initializes_missing_field(member) => {
                let acting = self.surplus(right);
                Typed::void(
                    self.block_of(span, |checker| acting.iter().for_each(|value| checker.emit_effect(value))),
                    span,
                )
            }
            (None, _) => {
                let destination = self.destination(target, Usage::Write);
                let hint = self.hint_for(&destination.as_typed());
                let (value, effects) = self.with_effects(|checker| checker.value(right, hint));

                self.store(destination, value, effects)
            }
            (Some(op @ (LogicalAnd | LogicalOr | NullishCoalescing)), _) => {
                self.sequence(|checker| checker.logical_assignment(op, target, right, span))
            }
            (Some(op), _) => self.sequence(|checker| checker.compound(checker.operation(op, span), target, right)),
        }
    }

    /// The hint for what is assigned to `target`. A variable with no type yet has none to give.
    fn hint_for(&self, target: &Typed<'a>) -> Hint<'a> {
        let is_open = matches!(target.ty.present(), Ty::Absent(_) | Ty::Key(_))
            && self.named_variable(target).is_some_and(|id| self.locals[id].is_declared_bare);
        if is_open { Hint::None } else { Hint::Type(target.ty) }
    }

    /// Evaluates a target that is both read and assigned, once. Gives it, and its value now.
    fn updated(&mut self, target: Target<'a>) -> (Destination<'a>, Typed<'a>) {
        match self.destination(target, Usage::Update) {
            Destination::Accessor(mut accessor) => {
                accessor.bound.object = accessor.bound.object.map(|object| self.keep_object(&object));
                let mut getter = (*accessor).clone();
                getter.bound.object = getter.bound.object.map(|object| self.again(&object));
                let current = self.call_getter(getter);
                (Destination::Accessor(accessor), self.read(current))
            }
            Destination::Place(place) => {
                let is_leaf = matches!(self.kind(place.node), Kind::Local(_) | Kind::Error);
                let place = if is_leaf { place } else { self.keep(&place) };
                let current = self.again(&place);
                let current = self.narrow(current);
                // What is known to be present is updated in place.
                let is_present = current.ty != place.ty && !current.ty.absence().is_possible();
                let place = if is_present { self.narrowed(&place, current.ty) } else { place };
                let current = self.read(current);
                (Destination::Place(if current.ty.is_error() { current.clone() } else { place }), current)
            }
        }
    }

    fn compound(&mut self, operation: Operation, target: Target<'a>, right: &'a Expr) -> Typed<'a> {
        let (destination, current) = self.updated(target);
        let (ty, hint) = (current.ty, Hint::Type(current.ty));
        // `i += 1.0` is a common step of an integer.
        let (value, effects) = self.with_effects(|checker| match ty.is_integer() {
            true => checker.leniently(right, hint),
            false => checker.value(right, hint),
        });
        let mut result = self.combine(operation, Typed { constant: None, ..current }, value);
        if operation.op == BinaryOp::ZeroFillRShift
            && ty.scalar().is_some_and(|scalar| scalar.is_integer() && !scalar.is_unsigned())
            && !result.ty.is_error()
        {
            result = self.node(Kind::Cast(result.node), ty, result.span);
        }
        self.store(destination, result, effects)
    }

    /// `&&=`, `||=` and `??=`, which assign only if the target's value does not decide.
    fn logical_assignment(&mut self, op: ast::BinaryOp, target: Target<'a>, right: &'a Expr, span: Span) -> Typed<'a> {
        let tests_presence = op == ast::BinaryOp::NullishCoalescing;
        let (destination, current) = self.updated(target);
        let (mut kept, is_and) = (self.fork(), op == ast::BinaryOp::LogicalAnd);
        if let Some(path) = self.optional_path(&current) {
            if is_and { &mut self.frame.flow } else { &mut kept }.exclude(&path, Absence::BOTH);
        }
        let may_run = !tests_presence || current.ty.absence().is_possible();
        self.frame.flow.reachable &= may_run;
        let (value, effects) = self.with_effects(|checker| checker.value(right, Hint::Type(current.ty)));
        let absence = if is_and { value.ty.absence().or(current.ty.absence()) } else { value.ty.absence() };
        let ty = self.out.types.optional(current.ty.present(), absence);
        let is_in_place =
            !is_and && matches!(destination, Destination::Place(_)) && ty.is_object() && ty == ty.present();
        let place = destination.as_typed();
        let stored = self.store(destination, value, effects);
        self.frame.flow.join(kept);
        if stored.ty.is_error() || current.ty.is_error() {
            return Typed::error(span);
        }
        // Storing may have made a plain variable a float.
        let ty = if ty.is_plain() && stored.ty.scalar().is_some() { stored.ty } else { ty };
        if !may_run {
            return Typed { access: Access::Nothing, ..self.convert(current, ty) };
        }
        let (pin, pinned) = self.pin(&if tests_presence { self.unread(current) } else { current });
        let test = if tests_presence { self.is_not(pin, Absence::BOTH, span) } else { self.truth_of(pin) };
        if is_in_place {
            // The result is the target's object, and not a copy of it.
            let (absent, place) = (self.not(test), self.again(&place));
            self.emit(Kind::If(absent.node, stored.node, None), span);
            return Typed { access: Access::Nothing, ..self.narrowed(&place, ty) };
        }
        let [kept, assigned] = [(pinned.clone(), if is_and { pinned.ty } else { pinned.ty.present() }), (stored, ty)]
            .map(|(arm, known)| {
                let arm = if arm.ty.absence().without(known.absence()).is_possible() {
                    self.narrowed(&arm, known)
                } else {
                    arm
                };
                let arm = self.read(arm);
                self.coerce(arm, ty).node
            });
        let (accept, reject) = if is_and { (assigned, kept) } else { (kept, assigned) };
        self.node(Kind::If(test.node, accept, Some(reject)), ty, span)
    }

    /// `++` or `--`, which gives the value from before if `gives_old_value`.
    pub fn update(&mut self, update: &'a ast::UpdateExpr, gives_old_value: bool) -> Typed<'a> {
        let span = update.at();
        self.sequence(|checker| {
            let (destination, current) = checker.updated(Target::written(&update.arg));
            let ty = current.ty;
            if !ty.is_error() && !ty.is_number() {
                return checker.refuse(errors::update_of_non_number(span, update.op.as_str(), &checker.show(ty)));
            }
            let old = Typed { constant: None, access: Access::Nothing, ..current };
            let old = if gives_old_value { checker.keep(&old) } else { old };
            let op = if update.op == ast::UpdateOp::PlusPlus { ast::BinaryOp::Add } else { ast::BinaryOp::Sub };
            let one = checker.literal(PLAIN, span, Const::Number(1.));
            let new = checker.combine(checker.operation(op, span), old.clone(), one);
            let stored = checker.store(destination, new, Effects::empty());
            if !gives_old_value || stored.ty.is_error() {
                return stored;
            }
            checker.emit_effect(&stored);
            let old = checker.again(&old);
            Typed { span, ..checker.read(old) }
        })
    }
}
