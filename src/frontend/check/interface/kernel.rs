//! Kernel functions: what a host may pass to one, and `push`.

use crate::frontend::builtins::{Builtin, Helper};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::call::instance::{InstanceKey, This};
use crate::frontend::check::items::decorators::Applied;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::{FunctionId, GlobalId};
use crate::frontend::syntax::{At, CallSyntax};
use crate::frontend::tree::{Effects, Extent, Global, GlobalKind, Kernel, Kind, VarKind};
use crate::frontend::types::{Length, Signature, Ty};
use crate::source::Span;
use naga::{AddressSpace, StorageAccess};
use swc_atoms::Atom;

fn is_unsized(ty: Ty) -> bool {
    matches!(ty, Ty::Array(_, Length::Runtime))
}

impl<'a> Checker<'a, '_> {
    /// The types of the parameters of `function`, if exporting it makes it a kernel.
    pub fn kernel_parameters(
        &mut self,
        function: FunctionId,
        through: Option<&'a Signature<'a>>,
    ) -> Option<Vec<Ty<'a>>> {
        let syntax = self.functions[function].syntax.clone();
        if !syntax.type_parameters.is_empty() || self.functions[function].wgsl.is_some() {
            return None;
        }
        let (header, given) = (self.header(function, &[]), through.map_or(&[][..], |through| &through.parameters));
        let types = header.parameters.iter().enumerate().map(|(index, each)| each.ty.or(given.get(index).copied()));
        let is_kernel = types.take(syntax.rest().unwrap_or(usize::MAX)).flatten().any(is_unsized);
        is_kernel.then(|| self.annotated(function, &header, given))
    }

    pub fn check_kernel(&mut self, function: FunctionId, name: Atom, parameters: Vec<Ty<'a>>, result: Option<Ty<'a>>) {
        let declared = self.functions[function].span;
        let span = if declared.is_built_in() { self.program.export_site(&name).unwrap_or_default() } else { declared };
        let syntax = self.functions[function].syntax.clone();
        if !self.can_be_passed(function, &name, &parameters) {
            // Its signature is the one mistake to report.
            return self.note_checked(syntax.body.span(), syntax.span);
        }
        let arrays = parameters.iter().zip(&syntax.parameters).enumerate().filter(|(_, (ty, _))| is_unsized(**ty));
        let buffers: Vec<_> = arrays.map(|(index, (ty, written))| (index, self.kernel_array(*ty, written))).collect();
        let key =
            InstanceKey { buffers: buffers.clone(), result, ..InstanceKey::new(function, This::None, parameters) };
        self.kernel = Some(function);
        let instance = self.instantiate(key.clone(), span).map(|instance| self.for_host(key, instance));
        self.kernel = None;
        let Some(instance) = instance else { return };
        self.note_call(instance, span, true);
        let header = self.header(function, &[]);
        self.check_defaults(function, This::None, &header);
        let result = self.out.instances[instance].result.unwrap_or(Ty::Void);
        if self.out.types.measure(result).holds.handle {
            self.report_lasting(errors::kernel_cannot_return(syntax.result.map_or(span, At::at), &self.show(result)));
        }
        let variables =
            self.out.instances[instance].parameters.iter().filter(|var| is_unsized(self.out.vars[**var].ty));
        let arrays = variables.copied().zip(buffers.into_iter().map(|(_, buffer)| buffer)).collect();
        let workgroup_size = self.functions[function].workgroup_size;
        self.out.helpers.extend(Helper::OF_KERNELS.map(|helper| (helper, Default::default())));
        self.out.roots.push(instance);
        self.out.kernels.push(Kernel { name, span, instance, arrays, group: 0, workgroup_size });
    }

    fn can_be_passed(&mut self, function: FunctionId, name: &str, types: &[Ty<'a>]) -> bool {
        let (syntax, header) = (self.functions[function].syntax.clone(), self.header(function, &[]));
        let mut is_sound = true;
        for ((written, declared), &ty) in syntax.parameters.iter().zip(&header.parameters).zip(types) {
            let (holds, at) = (self.out.types.measure(ty).holds, written.ty.map_or(written.span, At::at));
            let refuse = |what| Some(errors::kernel_cannot_take(written.span, name, what));
            let error = match ty {
                _ if matches!(declared.ty, Some(Ty::Signature(_))) || matches!(ty, Ty::Signature(_)) => {
                    refuse("a function")
                }
                _ if holds.error => None,
                _ if written.is_rest => refuse("a rest parameter"),
                _ if holds.handle => refuse("a texture or a sampler"),
                _ if declared.kind != VarKind::Parameter => refuse("a variable to assign"),
                Ty::Optional(..) => refuse("an optional"),
                _ if is_unsized(ty) => match self.refusal_to_buffer(ty, "storage", at) {
                    None => continue,
                    error => error,
                },
                _ if holds.pins_to_memory() => refuse("an atomic or an unsized array inside a value"),
                _ => continue,
            };
            is_sound = false;
            error.into_iter().for_each(|error| self.report_lasting(error));
        }
        is_sound
    }

    /// Only an array of objects is checked differently while nothing writes it. `kernels` narrows the others.
    fn kernel_array(&mut self, ty: Ty<'a>, written: &crate::frontend::syntax::Parameter<'a>) -> GlobalId {
        let is_writable = !self.out.types.part(ty, 0).is_object()
            || self.out.types.measure(ty).holds.atomic
            || self.decisions.written_globals.contains(&written.span);
        let access = if is_writable { StorageAccess::LOAD | StorageAccess::STORE } else { StorageAccess::LOAD };
        let name = written.name().map_or("array", |name| &name.sym).to_owned();
        let kind = GlobalKind::Resource(AddressSpace::Storage { access }, None);
        self.out.globals.push(Global { is_argument: true, ..Global::new(name, written.span, ty, kind) })
    }

    pub fn kernel_workgroup_size(&mut self, Applied { arguments, span, .. }: Applied<'a>) -> Option<(u32, Span)> {
        match self.workgroup_size(Some(arguments), span) {
            [Extent::Fixed(size), Extent::Fixed(1), Extent::Fixed(1)] => return Some((size, span)),
            _ => self.report_lasting(errors::bad_kernel_workgroup_size(span)),
        }
        None
    }

    /// Whether `array` names a parameter of the kernel that is being checked.
    pub fn is_kernel_array(&mut self, array: &Typed<'a>) -> bool {
        let Kind::Local(var) = self.kind(self.tree().underlying(array.node)) else { return false };
        let kernel = self.kernel.filter(|_| is_unsized(array.ty) && self.out.vars[var].kind == VarKind::Parameter);
        kernel.is_some() && self.owner(var).function == kernel
    }

    /// `list.push(...)`, which gives the new length.
    pub fn push(&mut self, list: Typed<'a>, at: Span, call: CallSyntax<'a>) -> Typed<'a> {
        if !self.is_kernel_array(&list) {
            return self.refuse(errors::push_outside_kernel(at));
        }
        let (element, list) = (self.out.types.part(list.ty, 0), self.unread(list));
        let first = self.part_of(&list, Kind::Part(list.node, 0), element, list.span, None);
        if let Some(error) = self.refusal_to_write(&first, false) {
            return self.refuse(error);
        }
        self.sequence(|checker| {
            let (mut inputs, mut values) = (Inputs::written(call.arguments), Vec::new());
            while let Some(input) = checker.take_input(&mut inputs) {
                let value = checker.input_value(input, Hint::Type(element));
                let value = checker.read(value);
                let value = checker.coerce(value, element);
                values.push(checker.keep_object(&value));
            }
            for value in values {
                let (list, value) = (checker.again(&list), checker.again(&value));
                let value = if element.is_object() {
                    checker.node(Kind::ValueCopy(value.node), element, value.span)
                } else {
                    value
                };
                let arguments = checker.node_list([list.node, value.node]);
                checker.emit(Kind::Builtin(Builtin::PUSH, arguments), call.span);
            }
            checker.involves(Effects::OUTER_WRITE | Effects::RISK);
            let list = checker.again(&list);
            checker.length_of(&list, call.span)
        })
    }
}
