//! The buffers of a kernel: its arguments, its arrays and its scratch. Their structs grow as the steps are written.

use super::operation::Operation;
use super::plan::{ArrayPlan, ScratchPlan};
use super::term::Term;
use crate::frontend::constant::Const;
use crate::frontend::ids::{GlobalId, NodeId, StructId};
use crate::frontend::tree::{Builder, Checked, Global, GlobalKind, GlobalPart, Kernel, View, ViewMode};
use crate::frontend::types::{BOOL, Field, Length, Scalar, Struct, StructKind, Ty, U32};
use crate::source::Span;
use naga::{AddressSpace, ResourceBinding, StorageAccess};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// What the kernels of one program have in common.
#[derive(Default)]
pub struct Shared<'a> {
    /// The names of the globals, the entries and the exports.
    pub names: FxHashSet<String>,
    stored: FxHashMap<Ty<'a>, Ty<'a>>,
}

impl<'a> Shared<'a> {
    pub fn claim(&mut self, mut name: String) -> String {
        while !self.names.insert(name.clone()) {
            name.push('_');
        }
        name
    }

    /// The type that holds a `ty` in a buffer: the same, with a `u32` for each `bool`.
    pub fn stored(&mut self, checked: &mut Checked<'a>, ty: Ty<'a>) -> Ty<'a> {
        let holds = checked.types.measure(ty).holds;
        if !holds.bool && !holds.optional {
            return ty;
        }
        if let Some(known) = self.stored.get(&ty) {
            return *known;
        }
        let stored = match (ty, ty.indexed()) {
            (Ty::Struct(id), _) => {
                let Struct { emitted, span, kind, fields, .. } = &checked.types.structs[id];
                let kind = if *kind == StructKind::Tuple { *kind } else { StructKind::Plain };
                let twin = Struct { fields: fields.clone(), ..Struct::new(format!("Stored{emitted}"), *span, kind) };
                self.stored_struct(checked, twin)
            }
            (Ty::Optional(inner, _), _) => {
                let parts = [("value", *inner), ("present", BOOL), ("is_null", BOOL)];
                let fields = parts.map(|(name, ty)| Field::new(name.into(), Span::default(), ty)).into();
                let name = format!("StoredOptional_{}", checked.types.identifier(*inner));
                self.stored_struct(checked, Struct { fields, ..Struct::new(name, Span::default(), StructKind::Plain) })
            }
            (_, Some((element, length))) if ty.is_object() => {
                let element = self.stored(checked, element);
                checked.types.array(element, length)
            }
            _ => ty.with_scalar(Scalar::U32),
        };
        *self.stored.entry(ty).or_insert(stored)
    }

    fn stored_struct(&mut self, checked: &mut Checked<'a>, mut twin: Struct<'a>) -> Ty<'a> {
        twin.fields.iter_mut().for_each(|field| field.ty = self.stored(checked, field.ty));
        let id = checked.types.structs.push(twin);
        checked.types.complete(id);
        Ty::Struct(id)
    }
}

struct Scratch {
    buffer: GlobalId,
    whole: StructId,
    header: StructId,
    words: Term,
}

pub struct Buffers<'b, 'a> {
    checked: &'b RefCell<Checked<'a>>,
    pub shared: &'b mut Shared<'a>,
    pub kernel: &'b Kernel,
    pub arguments: GlobalId,
    arguments_type: StructId,
    /// For each array, its field of the arguments.
    pub lengths: Vec<u32>,
    pub arrays: Vec<ArrayPlan>,
    scratch: Option<Scratch>,
}

impl<'b, 'a> Buffers<'b, 'a> {
    pub fn new(checked: &'b RefCell<Checked<'a>>, shared: &'b mut Shared<'a>, kernel: &'b Kernel) -> Self {
        let (arguments, arguments_type, lengths, arrays) = Default::default();
        let mut buffers = Self { checked, shared, kernel, arguments, arguments_type, lengths, arrays, scratch: None };
        buffers.arguments_type = buffers.open_struct("Arguments");
        buffers.arguments = buffers.resource("arguments", Ty::Struct(buffers.arguments_type), AddressSpace::Uniform, 0);
        buffers
    }

    /// Gives each parameter a field of the arguments, and gives the declarations of those that are values.
    pub fn take_parameters(&mut self, code: &Builder<'_, 'a>) -> Vec<NodeId> {
        let (parameters, mut declarations) =
            (self.checked.borrow().instances[self.kernel.instance].parameters.clone(), Vec::new());
        for var in parameters {
            let (name, ty) = {
                let var = &self.checked.borrow().vars[var];
                (var.name.clone(), var.ty)
            };
            if let Ty::Array(element, Length::Runtime) = ty {
                let length = self.argument(&format!("{name}_length"), U32);
                self.lengths.push(length);
                let stride = self.checked.borrow().types.measure(*element).stride() as u32;
                self.arrays.push(ArrayPlan {
                    binding: self.lengths.len() as u32,
                    stride,
                    is_written: false,
                    list: None,
                });
            } else {
                let field = self.argument(&name, ty);
                declarations.push(code.declare(var, load(code, &(self.arguments, vec![field]), ty)));
            }
        }
        declarations
    }

    pub fn open_struct(&self, role: &str) -> StructId {
        let name = format!("{}_{role}", self.kernel.name);
        self.checked.borrow_mut().types.structs.push(Struct::new(name, self.kernel.span, StructKind::Plain))
    }

    pub fn add_field(&self, id: StructId, name: &str, ty: Ty<'a>) -> u32 {
        let fields = &mut self.checked.borrow_mut().types.structs[id].fields;
        let is_taken = fields.iter().any(|field| field.name == name);
        let name = if is_taken { format!("{name}_{}", fields.len()) } else { name.to_owned() };
        fields.push(Field::new(name.into(), Span::default(), ty));
        fields.len() as u32 - 1
    }

    fn global(&mut self, role: &str, ty: Ty<'a>, kind: GlobalKind) -> GlobalId {
        let name = self.shared.claim(format!("{}_{role}", self.kernel.name));
        self.checked.borrow_mut().globals.push(Global::new(name, self.kernel.span, ty, kind))
    }

    fn resource(&mut self, role: &str, ty: Ty<'a>, space: AddressSpace, binding: u32) -> GlobalId {
        self.global(role, ty, GlobalKind::Resource(space, Some(ResourceBinding { group: self.kernel.group, binding })))
    }

    pub fn private(&mut self, role: &str, ty: Ty<'a>) -> GlobalId {
        self.global(role, ty, GlobalKind::Private(Const::zero(ty)))
    }

    pub fn argument(&mut self, name: &str, ty: Ty<'a>) -> u32 {
        let stored = self.shared.stored(&mut self.checked.borrow_mut(), ty);
        self.add_field(self.arguments_type, name, stored)
    }

    fn scratch(&mut self) -> &mut Scratch {
        let scratch = self.scratch.take().unwrap_or_else(|| {
            let (whole, header) = (self.open_struct("Scratch"), self.open_struct("Header"));
            self.add_field(whole, "header", Ty::Struct(header));
            self.add_field(whole, "words", Ty::Array(&U32, Length::Runtime));
            let buffer = self.resource("scratch", Ty::Struct(whole), WRITABLE, self.arrays.len() as u32 + 1);
            Scratch { buffer, whole, header, words: 1.into() }
        });
        self.scratch.insert(scratch)
    }

    /// A new field of the scratch's header, which starts as zeros.
    pub fn slot(&mut self, name: &str, ty: Ty<'a>) -> GlobalPart {
        let stored = self.shared.stored(&mut self.checked.borrow_mut(), ty);
        let &mut Scratch { buffer, header, .. } = self.scratch();
        (buffer, vec![0, self.add_field(header, name, stored)])
    }

    /// The words of the scratch, of which one loop needs `count` until the serial step after it.
    pub fn words(&mut self, count: Term) -> GlobalPart {
        let scratch = self.scratch();
        scratch.words = scratch.words.with(Operation::Max, count);
        (scratch.buffer, vec![1])
    }

    pub fn element(&self, array: usize) -> Ty<'a> {
        let checked = self.checked.borrow();
        checked.types.part(checked.vars[self.kernel.arrays[array].0].ty, 0)
    }

    pub fn array_name(&self, array: usize) -> String {
        self.checked.borrow().vars[self.kernel.arrays[array].0].name.to_string()
    }

    /// Where the `.length` of an array is, between steps.
    pub fn length(&mut self, array: usize) -> GlobalPart {
        match self.arrays[array].list {
            Some(field) => (self.scratch().buffer, vec![0, field]),
            None => (self.arguments, vec![self.lengths[array]]),
        }
    }

    /// A global that stands for an array whose elements are in `memory`.
    pub fn view(&mut self, array: usize, memory: GlobalId, mode: ViewMode, length: Option<GlobalPart>) -> GlobalId {
        let (capacity, length) =
            ((self.arguments, vec![self.lengths[array]]), length.unwrap_or_else(|| self.length(array)));
        let (checked, kind) =
            (&mut *self.checked.borrow_mut(), GlobalKind::View(View { memory, capacity, length, mode }));
        let var = &checked.vars[self.kernel.arrays[array].0];
        checked.globals.push(Global::new(var.name.to_string(), self.kernel.span, var.ty, kind))
    }

    /// The buffer of an array once more, as atomics.
    pub fn atomics(&mut self, array: usize) -> GlobalId {
        let atomic = Ty::Atomic(self.element(array).scalar().unwrap_or(Scalar::U32));
        let ty = self.checked.borrow().types.array(atomic, Length::Runtime);
        self.resource(&format!("{}_atomics", self.array_name(array)), ty, WRITABLE, self.arrays[array].binding)
    }

    /// Completes the structs, and gives each array its name, its slot and its access.
    pub fn finish(&mut self) -> Option<ScratchPlan> {
        let checked = &mut *self.checked.borrow_mut();
        for (&(_, id), array) in self.kernel.arrays.iter().zip(&mut self.arrays) {
            array.is_written |= checked.types.measure(checked.globals[id].ty).holds.atomic;
            let global = &mut checked.globals[id];
            let space = if array.is_written { WRITABLE } else { AddressSpace::Storage { access: StorageAccess::LOAD } };
            global.kind =
                GlobalKind::Resource(space, Some(ResourceBinding { group: self.kernel.group, binding: array.binding }));
            global.name = self.shared.claim(format!("{}_{}", self.kernel.name, global.name));
            global.span = Some(global.span).filter(|span| !span.is_built_in()).unwrap_or(self.kernel.span);
        }
        checked.types.complete(self.arguments_type);
        let Scratch { buffer, whole, header, words } = self.scratch.take()?;
        [header, whole].into_iter().for_each(|id| checked.types.complete(id));
        Some(ScratchPlan { buffer, binding: self.arrays.len() as u32 + 1, words })
    }
}

const WRITABLE: AddressSpace = AddressSpace::Storage { access: StorageAccess::LOAD.union(StorageAccess::STORE) };

pub fn place(code: &Builder, (global, path): &GlobalPart) -> NodeId {
    code.within(code.global(*global), path)
}

/// The `ty` that a field of a buffer holds.
pub fn load<'a>(code: &Builder<'_, 'a>, field: &GlobalPart, ty: Ty<'a>) -> NodeId {
    code.cast(code.read(place(code, field)), ty)
}

pub fn store(code: &Builder, field: &GlobalPart, value: NodeId) -> NodeId {
    let target = place(code, field);
    code.assign(target, code.cast(value, code.ty(target)))
}
