//! What the host binds: buffers, textures and samplers.

use super::decorators::{Applied, SLOT};
use super::spellings::TypedSlot;
use crate::diagnostic::Diagnostic;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::types::annotation::{TypeList, applied, bare};
use crate::frontend::errors;
use crate::frontend::resolve::{Item, Space};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::{Global, GlobalKind};
use crate::frontend::types::{Allowances, BOOL, Scalar, Texture, Ty};
use crate::limits;
use crate::source::Span;
use naga::MemoryDecorations;
use naga::{AddressSpace, ResourceBinding, StorageAccess};
use swc_ecma_ast::{self as ast, Expr, TsType};

pub fn is_unique_symbol(written: &TsType) -> bool {
    bare(written).as_ts_type_operator().is_some_and(|operator| operator.op == ast::TsTypeOperatorOp::Unique)
}

/// What stands around the type of a top-level variable, and says how the host binds it.
#[derive(Clone, Copy, Default)]
pub struct Placement {
    slot: Option<TypedSlot>,
    decorations: Option<(MemoryDecorations, Span)>,
}

impl Placement {
    /// The mistake, if the variable is no resource.
    pub fn refusal(self) -> Option<Diagnostic> {
        let slot = self.slot.map(|(_, span)| errors::misplaced_slot_type(span, "binding"));
        slot.or(self.decorations.map(|(_, span)| errors::decoration_needs_storage(span)))
    }
}

impl<'a> Checker<'a, '_> {
    /// Takes slots, `when`, `coherent` and `volatile` off an annotation. If it leaves no type, gives what stands for
    /// that.
    pub fn placement(
        &mut self,
        item: &Item<'a>,
        written: Option<&'a TsType>,
    ) -> Result<(Placement, Option<&'a TsType>), Ty<'a>> {
        let (mut placement, Some(mut written)) = (Placement::default(), written) else { return Ok(Default::default()) };
        loop {
            written = match self.marker(written, &["when", "coherent", "volatile", "group", "binding"]) {
                Some(("when", arguments)) => self.chosen_arm(arguments, written.at()).inspect_err(|_| {
                    self.claim(self.program.decorators_in(item.extent), SLOT);
                })?,
                Some((name @ ("coherent" | "volatile"), [inner])) => {
                    let (decorations, _) =
                        placement.decorations.get_or_insert((MemoryDecorations::empty(), written.at()));
                    *decorations |=
                        if name == "coherent" { MemoryDecorations::COHERENT } else { MemoryDecorations::VOLATILE };
                    inner
                }
                Some(_)
                    if placement.slot.is_none()
                        && let (slot @ Some(_), inner) = self.typed_slot(written) =>
                {
                    placement.slot = slot;
                    inner
                }
                _ => return Ok((placement, Some(written))),
            };
        }
    }

    /// The call and its callee, if `value` is `uniform(...)` or `storage(...)`.
    pub fn resource_call(&mut self, value: Option<&'a Expr>) -> Option<(CallSyntax<'a>, &'a ast::Ident)> {
        let (call, callee) = CallSyntax::of(value.filter(|value| value.is_call())?)?;
        let callee = callee?.as_ident()?;
        (matches!(&*callee.sym, "uniform" | "storage") && self.find(callee, Space::Value).is_none())
            .then_some((call, callee))
    }

    /// What a top-level variable declares, if it is meant as a resource or an override.
    pub fn resource(
        &mut self,
        item: &'a Item<'a>,
        name: String,
        statement: &'a ast::VarDecl,
        (placement, written): (Placement, Option<&'a TsType>),
        value: Option<&'a Expr>,
    ) -> Option<Symbol<'a>> {
        let (span, typed_slot, call) = (item.span, placement.slot, self.resource_call(value));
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
            Some(("override", [ty, options @ ..]))
                if !is_let && options.len() < 2 && placement.decorations.is_none() =>
            {
                return Some(self.override_constant(name, span, ty, options.first().map(|options| &**options), value));
            }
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
        Some(match (ty, placement.decorations) {
            (Ty::Error, _) => Symbol::Failed,
            (Ty::Missing(condition), _) => Symbol::Missing(condition),
            (_, Some((_, at))) if !matches!(space, AddressSpace::Storage { .. }) => {
                self.refuse_variable(errors::decoration_needs_storage(at))
            }
            (_, decorations) => {
                let decorations = decorations.unwrap_or_default().0;
                Symbol::Global(
                    self.out
                        .globals
                        .push(Global { decorations, ..Global::new(name, span, ty, GlobalKind::Resource(space, slot)) }),
                )
            }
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
        if ty.is_handle() || matches!(ty, Ty::Error | Ty::Missing(_)) {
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
        let (at, whole) = (arguments[0].at(), self.annotation(&arguments[0]));
        let ty = match whole {
            Ty::Missing(_) => return (whole, space),
            Ty::BindingArray(each @ Ty::Struct(_), _) if wrapper != "immediate" => *each,
            _ => whole,
        };
        let ty = self.require_part(ty, at);
        let whole = if ty.is_error() { ty } else { whole };
        let (holds, is_storage) = (self.out.types.measure(ty).holds, wrapper == "storage");
        let error = match () {
            _ if let Some(error) = self.refusal_to_buffer(ty, wrapper, at) => error,
            _ if holds.atomic
                && space == (AddressSpace::Storage { access: StorageAccess::LOAD })
                && !self.program.allowances.contains(Allowances::READ_ONLY_ATOMICS) =>
            {
                self.report(errors::read_only_buffer_of_atomics(at));
                return (whole, space);
            }
            _ if is_storage || !self.require_size(ty, limits::VALUE_BYTES, at).is_error() => return (whole, space),
            _ => return (Ty::Error, space),
        };
        (self.refuse(error).ty, space)
    }

    /// Why a buffer of the sort `wrapper` cannot hold a `ty`, if it cannot.
    pub fn refusal_to_buffer(&self, ty: Ty<'a>, wrapper: &str, at: Span) -> Option<Diagnostic> {
        let (holds, is_storage) = (self.out.types.measure(ty).holds, wrapper == "storage");
        Some(match () {
            _ if holds.handle => errors::buffer_holds_handle(at, wrapper, &self.show(ty)),
            _ if holds.bool => errors::buffer_holds_bool(at, wrapper, &self.show(ty)),
            _ if holds.union => errors::union_outside_functions(at, &self.show(ty)),
            _ if holds.optional => errors::buffer_holds_optional(at, wrapper, &self.show(ty)),
            _ if holds.atomic && !is_storage => errors::atomic_outside_storage(at, wrapper, &self.show(ty)),
            _ if holds.array && wrapper == "immediate" => errors::immediate_holds_array(at, wrapper, &self.show(ty)),
            _ if holds.unsized_array && !is_storage => {
                errors::unsized_array_outside_storage(at, wrapper, &self.show(ty))
            }
            _ if holds.misplaced_array => errors::unsized_array_is_not_last(at, wrapper, &self.show(ty)),
            _ => return None,
        })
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

    pub fn slot_decorators(&mut self, before: Span) -> Option<ResourceBinding> {
        let written = self.claim(self.program.decorators_in(before), SLOT);
        let [group, binding] = ["group", "binding"].map(|name| written.iter().find(|applied| applied.name == name));
        if let (Some(group), None) = (group, binding) {
            self.report(errors::group_without_binding(group.span));
        }
        let binding = self.whole_argument(*binding?)?;
        Some(ResourceBinding { group: group.map_or(Some(0), |group| self.whole_argument(*group))?, binding })
    }

    pub fn slot_arguments(&mut self, call: CallSyntax<'a>) -> Option<ResourceBinding> {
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
}
