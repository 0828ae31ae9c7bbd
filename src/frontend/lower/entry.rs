//! Entry points, whose parameters and results carry bindings.

use super::place::Value;
use super::types::{Layout, Part};
use super::{FunctionLowerer, Lowerer};
use crate::frontend::tree::{Entry, Interface};
use crate::frontend::types::Ty;
use naga::{Binding, FunctionResult, Handle};

impl<'a> Lowerer<'_, 'a> {
    /// Puts bindings on the members of the structs that entries take and give, where that is enough.
    pub fn claim_interfaces(&mut self) {
        for entry in &self.checked.entries {
            let instance = &self.checked.instances[entry.instance];
            let inputs = instance.parameters.iter().map(|var| self.checked.vars[*var].ty).zip(&entry.inputs);
            for (ty, interface) in instance.result.zip(entry.output.as_ref()).into_iter().chain(inputs) {
                if let Ty::Struct(id) = ty
                    && self.checked.types.structs[id]
                        .fields
                        .iter()
                        .all(|field| field.align.is_none() && field.size.is_none())
                {
                    self.types.bindings.entry(id).or_insert_with(|| interface.clone());
                }
            }
        }
    }

    /// The type and binding of an entry's parameter or result.
    fn interface(&mut self, ty: Ty<'a>, interface: &Interface) -> (Handle<naga::Type>, Option<Binding>) {
        match ty {
            Ty::Struct(id) if self.types.bindings.get(&id) == Some(interface) => (self.ty(ty), None),
            Ty::Struct(id) => {
                let declared = &self.checked.types.structs[id];
                let parts = declared
                    .fields
                    .iter()
                    .zip(interface)
                    .map(|(field, binding)| Part::new(&field.name, field.ty, Some(binding.clone())));
                let handle = self.structure(Some(declared.emitted.clone()), parts.collect(), Layout::Natural).handle;
                self.note_origin(handle, id);
                (handle, None)
            }
            _ => (self.ty(ty), interface.first().cloned()),
        }
    }

    pub fn entry(&mut self, entry: &Entry) -> naga::Function {
        let mut body = FunctionLowerer::new(self, self.plans.base(entry.instance));
        body.code.function.name = Some(entry.name.to_string());
        for (&id, interface) in body.instance.parameters.iter().zip(&entry.inputs) {
            let var = &body.checked.vars[id];
            body.code.span = var.span.into();
            let (ty, binding) = body.module.interface(var.ty, interface);
            let mut value = Value::new(body.argument(&var.name, ty, binding), var.ty);
            if ty != body.module.ty(var.ty) {
                let fields = body.members(value.expr, interface.len());
                value = body.compose(var.ty, fields);
            }
            body.bind_own(id, value);
        }
        if let Some((ty, interface)) = body.instance.result.zip(entry.output.as_ref()) {
            let (handle, binding) = body.module.interface(ty, interface);
            body.output = Some(handle).filter(|handle| *handle != body.module.ty(ty));
            body.code.function.result = Some(FunctionResult { ty: handle, binding });
        }
        body.finish()
    }
}
