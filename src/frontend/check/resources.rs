//! What the host binds or sets: buffers, textures, samplers and overrides.

use super::annotation::{Arguments, applied, bare};
use super::decorators::{Applied, SLOT};
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, GlobalKind};
use crate::diagnostic::Code;
use crate::frontend::constant::Const;
use crate::frontend::resolve::{Item, Space};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::types::{Scalar, Texture, Ty};
use crate::limits;
use crate::source::Span;
use naga::{AddressSpace, ResourceBinding, StorageAccess};
use swc_ecma_ast::{self as ast, Expr, TsType};

fn is_unique_symbol(written: &TsType) -> bool {
    bare(written).as_ts_type_operator().is_some_and(|operator| operator.op == ast::TsTypeOperatorOp::Unique)
}

impl<'a> Checker<'a, '_> {
    /// What a top-level variable declares, if it is meant as a resource or an override.
    pub(super) fn resource(
        &mut self,
        item: &'a Item<'a>,
        name: String,
        statement: &'a ast::VarDecl,
        written: Option<&'a TsType>,
        value: Option<&'a Expr>,
    ) -> Option<Symbol<'a>> {
        let span = item.span;
        let call = value
            .filter(|value| value.is_call())
            .and_then(CallSyntax::of)
            .and_then(|(call, callee)| Some((call, &callee?.as_ident()?.sym)));
        let call = call.filter(|(_, callee)| {
            matches!(&***callee, "uniform" | "storage") && self.find(callee, Space::Value).is_none()
        });
        let wrapper = match call {
            Some((call, callee)) => Some((callee.as_str(), call.type_arguments.map_or(&[][..], |list| &list.params))),
            None => written.and_then(|written| self.wrapper(written)),
        };
        let is_let = statement.kind != ast::VarDeclKind::Const;
        let (ty, space) = match wrapper {
            Some(("override", [ty])) if !is_let => return Some(self.override_constant(name, span, ty, value)),
            Some((space, _)) if !statement.declare && (call.is_none() || is_let) => {
                return Some(self.bad_variable(
                    span,
                    format!("`{space}<T>` is something that the host supplies"),
                    "write `declare const`",
                ));
            }
            Some((space, arguments)) => self.buffer(space, arguments, written.map_or(span, At::at), is_let),
            None if !statement.declare => return None,
            None if written.is_some_and(is_unique_symbol) => return Some(Symbol::Brand),
            None => (self.declared_handle(written, span)?, AddressSpace::Handle),
        };
        let extra = match (call, written, value) {
            (Some(_), Some(written), _) => {
                Some((written.at(), "the call says what this resource is", "remove the annotation"))
            }
            (None, _, Some(value)) => Some((value.at(), "the host supplies this value", "remove the initializer")),
            _ => None,
        };
        if let Some((at, message, help)) = extra.filter(|_| !ty.is_error()) {
            self.error(Code::BadResource, at, message).help(help);
        }
        if is_let && !ty.is_error() {
            self.error(Code::BadResource, span, "a resource is declared `const`")
                .help("write `declare const`; \"read_write\" makes a buffer writable");
        }
        let slot = match call {
            Some((call, _)) if !call.arguments.is_empty() => self.slot_arguments(call),
            _ if space == AddressSpace::Immediate => None,
            _ => self.slot_decorators(Span::new(item.extent.start, span.start)),
        };
        Some(if ty.is_error() {
            Symbol::Failed
        } else {
            self.add_global(name, span, ty, GlobalKind::Resource(space, slot))
        })
    }

    /// The `uniform`, `storage`, `immediate` or `override` that `written` is, with its arguments.
    fn wrapper(&mut self, written: &'a TsType) -> Option<(&'a str, Arguments<'a>)> {
        applied(written).filter(|(name, _)| matches!(*name, "uniform" | "storage" | "immediate" | "override"))
    }

    /// The type after a `declare const` with no wrapper.
    fn declared_handle(&mut self, written: Option<&'a TsType>, span: Span) -> Option<Ty<'a>> {
        if matches!(written.and_then(applied), Some(("workgroup", _))) {
            self.bad_variable(span, "the host does not supply workgroup memory", "write `let`, without `declare`");
            return Some(Ty::Error);
        }
        let ty = written.map_or(Ty::Void, |written| self.annotation(written));
        if ty.is_handle() || ty.is_error() {
            return Some(ty);
        }
        let inner = if ty == Ty::Void { "T".into() } else { self.show(ty) };
        Some(
            self.fail(
                Code::BadResource,
                span,
                "this does not say how the host supplies the value",
                format!("write `uniform<{inner}>` or `storage<{inner}>`"),
            )
            .ty,
        )
    }

    fn buffer(&mut self, wrapper: &str, arguments: Arguments<'a>, span: Span, is_let: bool) -> (Ty<'a>, AddressSpace) {
        let writable = StorageAccess::LOAD | StorageAccess::STORE;
        let modes = [Texture::ACCESS[0], Texture::ACCESS[2]];
        // After a mistake the buffer counts as writable, so that its writes add no errors.
        let space = match (wrapper, arguments) {
            ("storage", [_]) => AddressSpace::Storage { access: if is_let { writable } else { StorageAccess::LOAD } },
            ("storage", [_, access]) => AddressSpace::Storage {
                access: self.word(access, "access mode of a buffer", modes).unwrap_or(writable),
            },
            ("uniform", [_]) => AddressSpace::Uniform,
            ("immediate", [_]) => AddressSpace::Immediate,
            _ => {
                let help = if wrapper == "storage" {
                    "write `storage<T>` or `storage<T, \"read_write\">`".into()
                } else {
                    format!("write `{wrapper}<T>`, in a `const`")
                };
                return (self.bad_type(span, format!("malformed `{wrapper}` type"), help), AddressSpace::Uniform);
            }
        };
        let (at, ty) = (arguments[0].at(), self.part_type(&arguments[0]));
        let (holds, is_storage) = (self.out.types.measure(ty).holds, wrapper == "storage");
        let (problem, help) = match () {
            _ if holds.bool => ("a `bool`, which has no layout", "store a `u32`, and compare it with 0"),
            _ if holds.optional => ("an optional value", "store a `u32` flag beside the value"),
            _ if holds.atomic && !is_storage => ("an atomic", "use `storage<T, \"read_write\">`"),
            _ if holds.array && wrapper == "immediate" => ("an array", "use a `uniform`, or separate fields"),
            _ if holds.unsized_array && !is_storage => ("an array with no length", "give it one, or use `storage<T>`"),
            _ if holds.misplaced_array => {
                ("an array with no length that is not its last field", "move it to the end of the outermost struct")
            }
            _ if holds.atomic && space == (AddressSpace::Storage { access: StorageAccess::LOAD }) => {
                self.error(Code::ReadOnly, at, "a buffer of atomics must be writable")
                    .help("write `storage<T, \"read_write\">`");
                return (ty, space);
            }
            _ if is_storage => return (ty, space),
            _ => return (self.require_size(ty, limits::VALUE_BYTES, at), space),
        };
        let message = format!("`{wrapper}` cannot hold `{}`: it has {problem}", self.show(ty));
        (self.fail(Code::Layout, at, message, help).ty, space)
    }

    fn override_constant(
        &mut self,
        name: String,
        span: Span,
        written: &'a TsType,
        value: Option<&'a Expr>,
    ) -> Symbol<'a> {
        let ty = match self.annotation(written) {
            ty @ Ty::Scalar(scalar) if scalar != Scalar::F16 => ty,
            Ty::Error => return Symbol::Failed,
            _ => {
                self.error(Code::BadType, written.at(), "an override is `f32`, `i32`, `u32` or `bool`")
                    .help("use a `uniform` for anything larger");
                return Symbol::Failed;
            }
        };
        let default = value.map_or(Some(Const::Number(0.)), |value| {
            let typed = self.leniently(value, Hint::Type(ty));
            let typed = self.coerce(typed, ty);
            if typed.constant.is_none() && !typed.ty.is_error() {
                self.error(Code::BadResource, value.at(), "the default of an override is a constant")
                    .help("compute the rest in a function");
            }
            typed.constant
        });
        self.add_global(name, span, ty, GlobalKind::Override(default.unwrap_or(Const::Number(0.))))
    }

    /// The value of `expr`, if it is a whole constant that a slot, location or size can be.
    pub(super) fn whole_number(&mut self, expr: &'a Expr) -> Option<u32> {
        let typed = self.apart(self.frame.scope, expr.at(), |checker| checker.value(expr, Hint::None))?;
        let value = typed
            .number()
            .filter(|value| *value >= 0. && Scalar::I32.holds(*value) && typed.ty != crate::frontend::types::BOOL);
        if value.is_none() && !typed.ty.is_error() {
            self.lasting_error(
                Code::BadDecorator,
                expr.at(),
                "this must be a whole number from 0 to 2147483647, or a constant that is one",
            );
        }
        value.map(|value| value as u32)
    }

    pub(super) fn whole_argument(&mut self, applied: Applied<'a>) -> Option<u32> {
        self.takes(applied, 1..=1, &format!("@{}(N)", applied.name))
            .then(|| self.whole_number(&applied.arguments[0].expr))?
    }

    fn slot_decorators(&mut self, before: Span) -> Option<ResourceBinding> {
        let written = self.claim(self.program.decorators_in(before), SLOT);
        let [group, binding] = ["group", "binding"].map(|name| written.iter().find(|applied| applied.name == name));
        if let (Some(group), None) = (group, binding) {
            self.error(Code::BadDecorator, group.span, "`@group` needs a `@binding` beside it")
                .help("write `@group(1) @binding(0)`");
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
                self.error(Code::BadResource, call.span, "these arguments name no slot").help("write `(binding)`, `(group, binding)` or `({ group, binding })`; the access mode is a type argument");
                return None;
            }
        };
        Some(ResourceBinding {
            group: group.map_or(Some(0), |group| self.whole_number(group))?,
            binding: self.whole_number(binding)?,
        })
    }

    /// Gives each resource that names no slot a free one, and refuses two of one slot or name.
    pub(super) fn assign_slots(&mut self) {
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
                self.out
                    .report
                    .error(Code::Duplicate, span, format!("the host would find two things called `{name}`"))
                    .label(first, "the other one")
                    .help("rename one of them");
            }
        }
        for &(_, span, id) in &order {
            let GlobalKind::Resource(_, Some(ResourceBinding { group, binding })) = self.out.globals[id].kind else {
                continue;
            };
            if group >= crate::limits::GROUPS {
                self.lasting_error(Code::Limit, span, format!("no device has the group {group}"))
                    .help("number groups from 0; every device has 4");
            } else if let Some(first) = taken.insert((group, binding), span) {
                self.lasting_error(Code::BadResource, span, format!("group {group}, binding {binding} is taken"))
                    .label(first, "by this")
                    .help("choose another, or name none");
            }
        }
        let mut free = (0..).filter(|binding| !taken.contains_key(&(0, *binding)));
        for (.., id) in order {
            if let GlobalKind::Resource(space, slot @ None) = &mut self.out.globals[id].kind {
                *slot = (*space != AddressSpace::Immediate)
                    .then(|| free.next())
                    .flatten()
                    .map(|binding| ResourceBinding { group: 0, binding });
            }
        }
    }
}
