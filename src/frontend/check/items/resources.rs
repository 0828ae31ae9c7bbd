//! What the host binds or sets: buffers, textures, samplers and overrides.

use super::decorators::{Applied, SLOT};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::types::annotation::{TypeList, applied, bare};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::GlobalId;
use crate::frontend::resolve::{Item, Space};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::{BOOL, ENUM, Scalar, Texture, Ty};
use crate::limits;
use crate::source::Span;
use naga::{AddressSpace, ResourceBinding, StorageAccess};
use swc_ecma_ast::{self as ast, Expr, TsType};

fn is_unique_symbol(written: &TsType) -> bool {
    bare(written).as_ts_type_operator().is_some_and(|operator| operator.op == ast::TsTypeOperatorOp::Unique)
}

impl<'a> Checker<'a, '_> {
    /// What a top-level variable declares, if it is meant as a resource or an override.
    pub fn resource(
        &mut self,
        item: &'a Item<'a>,
        name: String,
        statement: &'a ast::VarDecl,
        written: Option<&'a TsType>,
        value: Option<&'a Expr>,
    ) -> Option<Symbol<'a>> {
        let span = item.span;
        let (typed_slot, written) = written.map(|written| self.typed_slot(written)).unzip();
        let typed_slot = typed_slot.flatten();
        let call = value
            .filter(|value| value.is_call())
            .and_then(CallSyntax::of)
            .and_then(|(call, callee)| Some((call, callee?.as_ident()?)));
        let call = call.filter(|(_, callee)| {
            matches!(&*callee.sym, "uniform" | "storage") && self.find(callee, Space::Value).is_none()
        });
        let wrapper = match call {
            Some((call, callee)) => {
                Some((callee.sym.as_str(), call.type_arguments.map_or(&[][..], |list| &list.params)))
            }
            None => written.and_then(|written| self.wrapper(written)),
        };
        let is_let = statement.kind != ast::VarDeclKind::Const;
        let (ty, space) = match wrapper {
            Some((kind @ ("override" | "immediate"), _)) if let Some((_, at)) = typed_slot => {
                return Some(self.refuse_variable(errors::resource_takes_no_slot(at, kind)));
            }
            Some(("override", [ty])) if !is_let => return Some(self.override_constant(name, span, ty, value)),
            Some((space, _)) if !statement.declare && (call.is_none() || is_let) => {
                return Some(self.refuse_variable(errors::resource_without_declare(span, space)));
            }
            Some((space, arguments)) => self.buffer(space, arguments, written.map_or(span, At::at), is_let),
            None if !statement.declare => return None,
            None if written.is_some_and(is_unique_symbol) => return Some(Symbol::Brand),
            None => (self.declared_handle(written, span)?, AddressSpace::Handle),
        };
        let extra = match (call, written, value) {
            (Some(_), Some(written), _) => Some(errors::resource_call_is_annotated(written.at())),
            (None, _, Some(value)) => Some(errors::resource_has_initializer(value.at())),
            _ => None,
        };
        if let Some(error) = extra.filter(|_| !ty.is_error()) {
            self.report(error);
        }
        if is_let && !ty.is_error() {
            self.report(errors::resource_is_not_const(span));
        }
        let before = Span::new(item.extent.start, span.start);
        let slot = match call {
            Some((call, _)) if !call.arguments.is_empty() => self.slot_arguments(call),
            _ if space == AddressSpace::Immediate => None,
            _ if let Some((slot, at)) = typed_slot => {
                if let Some(first) = self.claim(self.program.decorators_in(before), SLOT).first() {
                    self.report(errors::slot_named_twice(at, first.span));
                }
                slot
            }
            _ => self.slot_decorators(before),
        };
        Some(if ty.is_error() {
            Symbol::Failed
        } else {
            self.add_global(name, span, ty, GlobalKind::Resource(space, slot))
        })
    }

    /// The `uniform`, `storage`, `immediate` or `override` that `written` is, with its arguments.
    fn wrapper(&mut self, written: &'a TsType) -> Option<(&'a str, TypeList<'a>)> {
        applied(written).filter(|(name, _)| matches!(*name, "uniform" | "storage" | "immediate" | "override"))
    }

    /// The type after a `declare const` with no wrapper.
    fn declared_handle(&mut self, written: Option<&'a TsType>, span: Span) -> Option<Ty<'a>> {
        if matches!(written.and_then(applied), Some(("workgroup", _))) {
            self.refuse_variable(errors::workgroup_memory_from_host(span));
            return Some(Ty::Error);
        }
        let ty = written.map_or(Ty::Void, |written| self.annotation(written));
        if ty.is_handle() || ty.is_error() {
            return Some(ty);
        }
        let inner = (ty != Ty::Void).then(|| self.show(ty));
        Some(self.refuse(errors::resource_without_address_space(span, inner.as_deref())).ty)
    }

    fn buffer(&mut self, wrapper: &str, arguments: TypeList<'a>, span: Span, is_let: bool) -> (Ty<'a>, AddressSpace) {
        let writable = StorageAccess::LOAD | StorageAccess::STORE;
        let modes = [Texture::ACCESS[0], Texture::ACCESS[2]];
        // After a mistake the buffer counts as writable, so that its writes add no errors.
        let space = match (wrapper, arguments) {
            ("storage", [_]) => AddressSpace::Storage { access: if is_let { writable } else { StorageAccess::LOAD } },
            ("storage", [_, access]) => AddressSpace::Storage {
                access: self.word(access, errors::Vocabulary::BufferAccess, modes).unwrap_or(writable),
            },
            ("uniform", [_]) => AddressSpace::Uniform,
            ("immediate", [_]) => AddressSpace::Immediate,
            _ => return (self.refuse_type(errors::malformed_resource_type(span, wrapper)), AddressSpace::Uniform),
        };
        let (at, ty) = (arguments[0].at(), self.part_type(&arguments[0]));
        let (holds, is_storage) = (self.out.types.measure(ty).holds, wrapper == "storage");
        let error = match () {
            _ if holds.bool => errors::buffer_holds_bool(at, wrapper, &self.show(ty)),
            _ if holds.union => errors::union_outside_functions(at, &self.show(ty)),
            _ if holds.optional => errors::buffer_holds_optional(at, wrapper, &self.show(ty)),
            _ if holds.atomic && !is_storage => errors::atomic_outside_storage(at, wrapper, &self.show(ty)),
            _ if holds.array && wrapper == "immediate" => errors::immediate_holds_array(at, wrapper, &self.show(ty)),
            _ if holds.unsized_array && !is_storage => {
                errors::unsized_array_outside_storage(at, wrapper, &self.show(ty))
            }
            _ if holds.misplaced_array => errors::unsized_array_is_not_last(at, wrapper, &self.show(ty)),
            _ if holds.atomic && space == (AddressSpace::Storage { access: StorageAccess::LOAD }) => {
                self.report(errors::read_only_buffer_of_atomics(at));
                return (ty, space);
            }
            _ if is_storage => return (ty, space),
            _ => return (self.require_size(ty, limits::VALUE_BYTES, at), space),
        };
        (self.refuse(error).ty, space)
    }

    fn override_constant(
        &mut self,
        name: String,
        span: Span,
        written: &'a TsType,
        value: Option<&'a Expr>,
    ) -> Symbol<'a> {
        let ty = match self.annotation(written) {
            ty @ (ENUM | Ty::Scalar(Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32)) => ty,
            Ty::Error => return Symbol::Failed,
            _ => {
                self.report(errors::bad_override_type(written.at()));
                return Symbol::Failed;
            }
        };
        let default = value.map_or(Some(Const::Number(0.)), |value| {
            let typed = self.leniently(value, Hint::Type(ty));
            let typed = self.coerce(typed, ty);
            if typed.constant.is_none() && !typed.ty.is_error() {
                self.report(errors::override_default_not_constant(value.at()));
            }
            typed.constant
        });
        self.add_global(name, span, ty, GlobalKind::Override(default.unwrap_or(Const::Number(0.))))
    }

    /// The value of `expr`, if it is a whole constant that a slot, location or size can be.
    pub fn whole_number(&mut self, expr: &'a Expr) -> Option<u32> {
        let typed = self.in_declaration(self.frame.scope, expr.at(), |checker| checker.value(expr, Hint::None))?;
        let value = typed.number().filter(|value| *value >= 0. && Scalar::I32.holds(*value) && typed.ty != BOOL);
        if value.is_none() && !typed.ty.is_error() {
            self.report_lasting(errors::attribute_is_no_whole_number(expr.at()));
        }
        value.map(|value| value as u32)
    }

    pub fn whole_argument(&mut self, applied: Applied<'a>) -> Option<u32> {
        self.takes(applied, 1..=1, &format!("@{}(N)", applied.name))
            .then(|| self.whole_number(&applied.arguments[0].expr))?
    }

    fn slot_decorators(&mut self, before: Span) -> Option<ResourceBinding> {
        let written = self.claim(self.program.decorators_in(before), SLOT);
        let [group, binding] = ["group", "binding"].map(|name| written.iter().find(|applied| applied.name == name));
        if let (Some(group), None) = (group, binding) {
            self.report(errors::group_without_binding(group.span));
        }
        let binding = self.whole_argument(*binding?)?;
        Some(ResourceBinding { group: group.map_or(Some(0), |group| self.whole_argument(*group))?, binding })
    }

    fn slot_arguments(&mut self, call: CallSyntax<'a>) -> Option<ResourceBinding> {
        let named = syntax::plain_entries(&call.arguments[0].expr).filter(|_| call.arguments.len() == 1);
        let (group, binding) = match (named.as_deref(), call.arguments) {
            (Some([("binding", binding)]), _) => (None, *binding),
            (Some([("group", group), ("binding", binding)] | [("binding", binding), ("group", group)]), _) => {
                (Some(*group), *binding)
            }
            (None, [binding]) => (None, &*binding.expr),
            (None, [group, binding]) => (Some(&*group.expr), &*binding.expr),
            _ => {
                self.report(errors::malformed_slot_arguments(call.span));
                return None;
            }
        };
        Some(ResourceBinding {
            group: group.map_or(Some(0), |group| self.whole_number(group))?,
            binding: self.whole_number(binding)?,
        })
    }

    /// Gives each resource that names no slot a free one, and refuses two of one slot or name.
    pub fn assign_slots(&mut self) {
        let root = self.program.root.span;
        let is_for_host = |kind: &GlobalKind| matches!(kind, GlobalKind::Resource(..) | GlobalKind::Override(_));
        let mut order: Vec<_> = self
            .out
            .globals
            .iter()
            .filter(|(_, global)| is_for_host(&global.kind))
            .map(|(id, global)| (!root.contains(global.span.start), global.span, id))
            .collect();
        order.sort();
        let (mut taken, mut names) = (std::collections::BTreeMap::new(), rustc_hash::FxHashMap::default());
        let entries = self.out.entries.iter().map(|entry| (entry.name.to_string(), entry.span));
        for (name, span) in entries.chain(order.iter().map(|(_, span, id)| (self.out.globals[*id].name.clone(), *span)))
        {
            if let Some(first) = names.insert(name.clone(), span) {
                self.lasting.push(errors::host_name_used_twice(span, &name, first));
            }
        }
        for &(_, span, id) in &order {
            let GlobalKind::Resource(_, Some(ResourceBinding { group, binding })) = self.out.globals[id].kind else {
                continue;
            };
            if group >= limits::GROUPS {
                self.report_lasting(errors::group_too_high(span, group));
            } else if let Some(first) = taken.insert((group, binding), span) {
                self.report_lasting(errors::slot_taken(span, group, binding, first));
            }
        }
        let mut free = (0..).filter(|binding| !taken.contains_key(&(0, *binding)));
        let mut automatic = Vec::new();
        for &(.., id) in &order {
            if let GlobalKind::Resource(space, slot @ None) = &mut self.out.globals[id].kind {
                *slot = (*space != AddressSpace::Immediate)
                    .then(|| free.next())
                    .flatten()
                    .map(|binding| ResourceBinding { group: 0, binding });
                automatic.push(id);
            }
        }
        self.part_arrays_from_uniforms(&automatic);
    }

    /// wgpu refuses a group with both a binding array and a uniform. So such an array moves to the first free
    /// group if its slot is `automatic`, which moves nothing else. Other hosts can bind it where it was written.
    fn part_arrays_from_uniforms(&mut self, automatic: &[GlobalId]) {
        // The groups in use, each with its first uniform.
        let (mut groups, mut arrays) = (std::collections::BTreeMap::<_, Option<Span>>::new(), Vec::new());
        for (id, global) in self.out.globals.iter() {
            if let GlobalKind::Resource(space, Some(slot)) = global.kind {
                let uniform = groups.entry(slot.group).or_default();
                *uniform = uniform.or((space == AddressSpace::Uniform).then_some(global.span));
                if matches!(global.ty, Ty::BindingArray(..)) {
                    arrays.push((slot, id));
                }
            }
        }
        arrays.sort_by_key(|(slot, _)| *slot);
        let free = (0..limits::GROUPS).find(|group| !groups.contains_key(group));
        let mut slots = free.into_iter().flat_map(|group| (0..).map(move |binding| ResourceBinding { group, binding }));
        for (ResourceBinding { group, .. }, id) in arrays {
            let Some(uniform) = groups[&group] else { continue };
            if automatic.contains(&id)
                && let Some(slot) = slots.next()
            {
                self.out.globals[id].kind = GlobalKind::Resource(AddressSpace::Handle, Some(slot));
            } else {
                self.report_lasting(errors::binding_array_beside_uniform(self.out.globals[id].span, group, uniform));
            }
        }
    }
}
