//! Entry points, whose parameters and results carry bindings.

use super::place::Value;
use super::types::{Layout, Part};
use super::{FunctionLowerer, KernelSignature, Lowerer};
use crate::frontend::kernels::KernelPlan;
use crate::frontend::tree::Extent;
use crate::frontend::tree::{Entry, Interface};
use crate::frontend::types::{Length, Ty};
use naga::Expression;
use naga::{Binding, FunctionResult, Handle};

impl<'a> Lowerer<'_, 'a> {
    /// Puts bindings on the members of the structs that entries take and give, where that is enough.
    pub fn claim_interfaces(&mut self) {
        // A mesh's output lies in memory, so it cannot be converted to a struct of its own.
        for mesh in self.checked.entries.iter().flat_map(|entry| &entry.mesh) {
            for (id, interface) in &mesh.interfaces {
                self.types.bindings.entry(*id).or_insert_with(|| interface.clone());
            }
        }
        for entry in &self.checked.entries {
            let instance = &self.checked.instances[entry.instance];
            let inputs = instance.parameters.iter().map(|var| self.checked.vars[*var].ty).zip(&entry.inputs);
            for (ty, interface) in instance.result.zip(entry.output.as_ref()).into_iter().chain(inputs) {
                if let Ty::Struct(id) = ty
                    && !interface.is_empty()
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

    pub fn add_entry(&mut self, entry: &Entry) {
        let overrides = entry.workgroup.map(|extent| match extent {
            Extent::Fixed(_) => None,
            Extent::Override(id) => {
                let value = self.global(id);
                Some(self.module.global_expressions.append(value, entry.span.into()))
            }
            Extent::Formula(formula) => Some(self.formula(formula)),
        });
        self.is_silent = self.checked.logs.recording.as_ref().is_some_and(|all| all.silent.contains(&entry.instance));
        let function = self.entry(entry);
        self.is_silent = false;
        let mut variable =
            |id| if let Expression::GlobalVariable(variable) = self.global(id) { Some(variable) } else { None };
        let (task_payload, output) =
            (entry.payload.and_then(&mut variable), entry.mesh.as_ref().and_then(|mesh| variable(mesh.variable)));
        self.origins.entries.push((entry.span, entry.result_span));
        self.module.entry_points.push(naga::EntryPoint {
            name: entry.name.to_string(),
            stage: entry.stage,
            early_depth_test: entry.early_depth_test,
            workgroup_size: entry.workgroup.map(|extent| if let Extent::Fixed(count) = extent { count } else { 1 }),
            workgroup_size_overrides: overrides.iter().any(Option::is_some).then_some(overrides),
            function,
            mesh_info: output.map(|output| self.module.analyze_mesh_shader_info(output).0),
            task_payload,
            incoming_ray_payload: None,
        });
    }

    pub fn signature(&mut self, kernel: &KernelPlan) -> KernelSignature {
        let (checked, instance) = (self.checked, &self.checked.instances[kernel.instance]);
        let parameters = instance.parameters.iter().map(|var| match checked.vars[*var].ty {
            Ty::Array(element, Length::Runtime) => self.ty(*element),
            ty => self.ty(ty),
        });
        let parameters = parameters.collect();
        let mut buffer = |id| self.lowered(checked.globals[id].ty, self.layout_of(id)).handle;
        let (arguments, scratch) = (buffer(kernel.arguments), kernel.scratch.as_ref().map(|each| buffer(each.buffer)));
        let result = instance.result.filter(|ty| *ty != Ty::Void).map(|ty| self.ty(ty));
        KernelSignature { parameters, result, arguments, scratch }
    }

    fn entry(&mut self, entry: &Entry) -> naga::Function {
        let mut body = FunctionLowerer::new(self, self.plans.base(entry.instance));
        body.code.function.name = Some(entry.name.to_string());
        for (&id, interface) in body.instance.parameters.iter().zip(&entry.inputs) {
            let var = &body.checked.vars[id];
            body.code.span = var.span.into();
            // This variant lacks all its fields.
            if interface.is_empty() {
                let nothing = body.zero(var.ty);
                body.bind_own(id, nothing);
                continue;
            }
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
        body.name_invocation(entry);
        body.finish().0
    }
}
