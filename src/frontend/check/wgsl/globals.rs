//! Constants, overrides, module variables and resources.

use super::functions::WgslFunction;
use super::translator::{Expr, Translator};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::check::Checker;
use crate::frontend::check::items::function::Role;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::resolve::{Item, Space, WgslFile};
use crate::frontend::tree::{Global, GlobalKind, Setting};
use crate::frontend::types::{Callable, Ty};
use crate::frontend::wgsl::{Definition, Wgsl};
use crate::limits;
use crate::source::Span;
use naga::{AddressSpace, Handle};

impl<'a> Checker<'a, '_> {
    /// What a declaration means as a value.
    pub fn wgsl_value(&mut self, item: &'a Item<'a>, file: &'a WgslFile, index: usize) -> Symbol<'a> {
        let (wgsl, name) = (&file.wgsl, &file.wgsl.outline[index].name);
        match wgsl.definitions.get(&**name) {
            Some(Definition::Entry(_)) => Symbol::Entry(item),
            Some(&Definition::Function(handle)) => {
                let code = WgslFunction { wgsl, code: &wgsl.module.functions[handle], info: &wgsl.info[handle] };
                Symbol::Function(
                    Callable::Declared(self.wgsl_function(item, code, &file.names[index], Role::Free)),
                    None,
                )
            }
            Some(&Definition::Constant(handle)) => {
                let value = self.wgsl_formula_part(wgsl, wgsl.module.constants[handle].init, item.span);
                self.constant_global(item.name.to_string(), item.span, value, None)
            }
            Some(&Definition::Override(handle)) => {
                self.declare_override(wgsl, handle, item.name.to_string(), item.span)
            }
            Some(&Definition::Variable(handle)) => {
                self.wgsl_variable(item, wgsl, &wgsl.module.global_variables[handle])
            }
            Some(Definition::Type(_)) => Symbol::Failed,
            None => self.abstract_constant(item, wgsl),
        }
    }

    /// What the module calls `name`, in the file that is the current scope.
    pub fn wgsl_symbol(&mut self, name: Option<&str>, used: Span) -> Symbol<'a> {
        match self.find_top_level(&name.unwrap_or_default().into(), Space::Value) {
            Some(Symbol::Item(item)) => self.item_value(item, used),
            _ => Symbol::Failed,
        }
    }

    /// An array whose length is computed has an override with no name.
    pub fn wgsl_override(&mut self, wgsl: &Wgsl, handle: Handle<naga::Override>, used: Span) -> Symbol<'a> {
        if let Some(name) = &wgsl.module.overrides[handle].name {
            return self.wgsl_symbol(Some(name), used);
        }
        let span = wgsl.locate(wgsl.module.overrides.get_span(handle));
        let name = format!("length_{}", span.start);
        self.spend(self.out.globals.len(), Cost::Step);
        let known = self.out.globals.iter().find(|(_, global)| global.span == span && global.name == name);
        known.map(|(id, _)| Symbol::Global(id)).unwrap_or_else(|| self.declare_override(wgsl, handle, name, span))
    }

    fn declare_override(
        &mut self,
        wgsl: &Wgsl,
        handle: Handle<naga::Override>,
        name: String,
        span: Span,
    ) -> Symbol<'a> {
        let naga::Override { id, ty, init, .. } = wgsl.module.overrides[handle];
        let ty = self.wgsl_type(wgsl, ty, span);
        if ty.is_error() || !self.is_override_type(ty, span) {
            return Symbol::Failed;
        }
        self.claim_override_id(id, span);
        let (default, formula) = self.start_of(wgsl, init, ty, span);
        let kind = GlobalKind::Override(Setting { default, id });
        Symbol::Global(self.out.globals.push(Global { formula, ..Global::new(name, span, ty, kind) }))
    }

    fn wgsl_variable(&mut self, item: &Item<'a>, wgsl: &Wgsl, variable: &naga::GlobalVariable) -> Symbol<'a> {
        let (span, mut formula) = (item.span, None);
        let ty = self.wgsl_type(wgsl, variable.ty, span);
        let is_storage = matches!(variable.space, AddressSpace::Storage { .. });
        if self.require_size(ty, if is_storage { limits::TYPE_BYTES } else { limits::VALUE_BYTES }, span).is_error() {
            return Symbol::Failed;
        }
        let kind = match variable.space {
            AddressSpace::Private => {
                let start;
                (start, formula) = self.start_of(wgsl, variable.init, ty, span);
                GlobalKind::Private(start.unwrap_or(Const::zero(ty)))
            }
            AddressSpace::WorkGroup => GlobalKind::Workgroup,
            AddressSpace::TaskPayload => GlobalKind::TaskPayload,
            space @ (AddressSpace::Uniform
            | AddressSpace::Storage { .. }
            | AddressSpace::Handle
            | AddressSpace::Immediate) => GlobalKind::Resource(space, variable.binding),
            _ => return self.refuse_variable(errors::wgsl_is_unsupported(span, "a variable in this address space")),
        };
        let (decorations, global) = (variable.memory_decorations, Global::new(item.name.to_string(), span, ty, kind));
        Symbol::Global(self.out.globals.push(Global { formula, decorations, ..global }))
    }

    /// The constant that something starts as, or the formula for that.
    fn start_of(
        &mut self,
        wgsl: &Wgsl,
        start: Option<Expr>,
        ty: Ty<'a>,
        span: Span,
    ) -> (Option<Const>, Option<InstanceId>) {
        let Some(start) = start else { return (None, None) };
        let value = self.wgsl_formula_part(wgsl, start, span);
        match self.is_made_of_overrides(&value) {
            true => (None, Some(self.formula_of(span, ty, |checker| checker.wgsl_formula_part(wgsl, start, span)))),
            false => (self.constant_value(value, None, Code::Mismatch).map(|(_, start)| start.value), None),
        }
    }

    /// An expression of the module's own.
    pub fn wgsl_formula_part(&mut self, wgsl: &Wgsl, expr: Expr, span: Span) -> Typed<'a> {
        Translator::new(self, wgsl, None, span).copy(expr)
    }
}
