//! A checked program: its instances, their variables, its globals and its entry points.

use super::body::Body;
use super::calls::CallGraph;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::Helper;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::ids::{GlobalId, InstanceId, Table, VarId};
use crate::frontend::types::{Scalar, Site, Ty, Types};
use crate::source::Span;
use indexmap::IndexMap;
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxBuildHasher;
use swc_atoms::Atom;

pub struct Checked<'a> {
    pub types: Types<'a>,
    pub vars: Table<VarId, Var<'a>>,
    pub globals: Table<GlobalId, Global<'a>>,
    /// The first is [`InstanceId::OUTSIDE`].
    pub instances: Table<InstanceId, Instance<'a>>,
    /// Its nodes are numbered as `instances` are.
    pub calls: CallGraph,
    pub entries: Vec<Entry>,
    pub kernels: Vec<super::Kernel>,
    /// The `let` copies of objects in the arrays of kernels.
    pub element_copies: Vec<VarId>,
    /// The functions that stay in the module although nothing calls them, and their names.
    pub exports: Vec<(InstanceId, Atom)>,
    pub exported_types: Vec<Ty<'a>>,
    /// Every instance checked for its own sake, in source order.
    pub roots: Vec<InstanceId>,
    pub diagnostic_settings: Vec<DiagnosticSetting>,
    /// Whether another variant may use resources where this one does not.
    pub may_vary: bool,
    /// Whether it has a `define` or a `when`.
    pub has_variants: bool,
    /// Whether it calls `grad`.
    pub has_grad: bool,
    pub logs: super::Logs,
    pub sampling: super::Sampling,
    /// The extensions that `"enable ..."` directives name.
    pub extensions: Vec<String>,
    /// The helpers that the trees use, each with its instance once that has been made.
    pub helpers: IndexMap<Helper, InstanceId, FxBuildHasher>,
    pub plain: PlainNotes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UniformityRule {
    Derivative,
    Subgroup,
    Barrier,
}

/// How to report a call in non-uniform control flow.
pub struct DiagnosticSetting {
    pub rule: UniformityRule,
    pub severity: naga::diagnostic_filter::Severity,
    pub span: Span,
    /// The function that it holds in, unless it holds in the whole module.
    pub within: Option<Span>,
}

/// What the checker has learnt of plain numbers that the trees do not show.
#[derive(Default)]
pub struct PlainNotes {
    /// Sites whose objects have met, so that they must be held alike.
    pub links: Vec<(Site, Site)>,
    /// Sites whose objects are also seen as holding this scalar.
    pub pins: Vec<(Site, Scalar)>,
    /// The whole literals that an unannotated `f32` rounds.
    pub rounded_literals: Vec<Span>,
}

impl InstanceId {
    /// Stands for the code outside any function. It has no body, and calls every root.
    pub const OUTSIDE: Self = Self::FIRST;
}

impl Checked<'_> {
    /// The instances that count. The others were made for an attempt that was checked again.
    pub fn live_instances(&self) -> impl Iterator<Item = InstanceId> {
        Dfs::new(&self.calls, InstanceId::OUTSIDE.node()).iter(&self.calls).map(InstanceId::of_node)
    }
}

/// One copy of a function.
#[derive(Default)]
pub struct Instance<'a> {
    /// The name in the module: `Ray_at`.
    pub name: String,
    /// Whether that is just what the author called it.
    pub is_authors_name: bool,
    pub span: Span,
    /// `this` first. Parameters that are functions have no variable.
    pub parameters: Vec<VarId>,
    /// The variables of enclosing functions that it or its callees use, and whether it assigns each.
    pub captures: IndexMap<VarId, bool, FxBuildHasher>,
    /// `None` until its body has shown it.
    pub result: Option<Ty<'a>>,
    /// Whether a call is another name of its receiver. Then nothing is returned.
    pub returns_this: bool,
    pub effects: Effects,
    pub body: Body,
}

impl Instance<'_> {
    /// What a call hands it: its captures, then its parameters.
    pub fn inputs(&self) -> impl Iterator<Item = VarId> {
        self.captures.keys().chain(&self.parameters).copied()
    }
}

bitflags::bitflags! {
    /// What running some code may involve.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Effects: u8 {
        /// A write that outlives the function, a barrier or a `discard`.
        const OUTER_WRITE = 1;
        const LOCAL_WRITE = 1 << 1;
        /// Assigning an object whole.
        const REPLACEMENT = 1 << 2;
        const DERIVATIVE = 1 << 3;
        /// A call, or a read of memory that a condition may be guarding.
        const WORK = 1 << 4;
/// A loop or a computed index, which may not end or be out of range unless a condition guards it.
const RISK = 1 << 5;
    }
}

impl Effects {
    pub fn writes(self) -> bool {
        self.intersects(Self::OUTER_WRITE | Self::LOCAL_WRITE)
    }

    /// Whether such code is harmless, and cheaper to run than to skip.
    pub fn is_trivial(self) -> bool {
        !self.writes() && !self.intersects(Self::WORK | Self::DERIVATIVE)
    }

    /// What a call of a function with these effects involves.
    pub fn of_call(self) -> Self {
        (self - Self::LOCAL_WRITE) | Self::WORK
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VarKind {
    Let,
    Const,
    Parameter,
    Inout,
    Out,
    This,
}

impl VarKind {
    /// Whether it is the caller's variable itself.
    pub fn is_reference(self) -> bool {
        matches!(self, Self::Inout | Self::Out)
    }
}

pub struct Var<'a> {
    pub name: Atom,
    pub span: Span,
    pub ty: Ty<'a>,
    pub kind: VarKind,
    pub owner: InstanceId,
    /// If it has one, every use has it as its value, and the variable needs no storage.
    pub constant: Option<Const>,
    /// Whether it starts as another name of an object that lives elsewhere.
    pub is_alias: bool,
    /// Whether anything assigns it whole, or assigns a lane of it.
    pub is_assigned: bool,
    /// Whether it is a parameter that is given GPU memory.
    pub is_in_buffer: bool,
}

pub struct Global<'a> {
    pub name: String,
    pub span: Span,
    pub ty: Ty<'a>,
    pub kind: GlobalKind,
    /// A static field is a constant until something writes it.
    pub is_static: bool,
    /// Whether it is an array of a kernel, which is read-only until something writes it.
    pub is_argument: bool,
    pub sharing: Sharing,
    /// What computes its first value from overrides, in place of the constant in its kind.
    pub formula: Option<InstanceId>,
    pub decorations: naga::MemoryDecorations,
}

/// Which objects of a global's first value are also somewhere else.
#[derive(Clone, Copy, Default)]
pub struct Sharing {
    /// How many steps lead to the nearest.
    pub depth: Option<usize>,
    /// Whether it holds one twice itself.
    pub has_repeats: bool,
}

impl Sharing {
    pub fn note(&mut self, depth: usize) {
        self.depth = Some(self.depth.map_or(depth, |known| known.min(depth)));
    }
}

#[derive(Clone)]
pub enum GlobalKind {
    Constant(Const),
    Private(Const),
    Workgroup,
    TaskPayload,
    Override(Setting),
    Resource(naga::AddressSpace, Option<naga::ResourceBinding>),
    View(super::View),
}

/// How the host sets an override.
#[derive(Clone)]
pub struct Setting {
    /// `None` if the host must set it, or if a formula gives it.
    pub default: Option<Const>,
    pub id: Option<u16>,
}

impl<'a> Global<'a> {
    pub fn new(name: String, span: Span, ty: Ty<'a>, kind: GlobalKind) -> Self {
        let (sharing, decorations) = Default::default();
        Self { name, span, ty, kind, is_static: false, is_argument: false, sharing, formula: None, decorations }
    }

    /// What an override is unless the host sets it, if that is known.
    pub fn default_number(&self) -> Option<f64> {
        if let GlobalKind::Override(setting) = &self.kind { setting.default.as_ref()?.number() } else { None }
    }

    pub fn is_writable(&self) -> bool {
        match self.kind {
            GlobalKind::Private(_) | GlobalKind::Workgroup | GlobalKind::TaskPayload | GlobalKind::View(_) => true,
            GlobalKind::Resource(space, _) => space.access().contains(naga::StorageAccess::STORE),
            _ => false,
        }
    }

    /// Whether a write makes it writable, instead of being a mistake.
    pub fn is_fixed_until_written(&self) -> bool {
        self.is_static || self.is_argument
    }

    /// Whether it is GPU memory, which takes a copy of any object that is stored in it.
    pub fn owns_its_objects(&self) -> bool {
        matches!(
            self.kind,
            GlobalKind::Resource(..) | GlobalKind::Workgroup | GlobalKind::TaskPayload | GlobalKind::View(_)
        )
    }

    /// Whether other invocations see its writes.
    pub fn is_shared(&self) -> bool {
        self.is_writable() && !matches!(self.kind, GlobalKind::Private(_))
    }

    /// The error for a write to this global, which is not writable.
    pub fn refuse_write(&self, span: Span) -> Diagnostic {
        let kind = match self.kind {
            GlobalKind::Constant(_) => errors::ReadOnlyGlobal::Constant,
            GlobalKind::Override(_) => errors::ReadOnlyGlobal::Override,
            GlobalKind::Resource(naga::AddressSpace::Storage { .. }, _) => errors::ReadOnlyGlobal::Storage,
            GlobalKind::Resource(naga::AddressSpace::Uniform, _) => errors::ReadOnlyGlobal::Uniform,
            _ => errors::ReadOnlyGlobal::OtherResource,
        };
        errors::write_to_read_only_global(span, &self.name, kind, self.span)
    }
}

pub struct Entry {
    pub name: Atom,
    pub span: Span,
    /// Its result type, or its name if it writes none.
    pub result_span: Span,
    pub stage: naga::ShaderStage,
    pub instance: InstanceId,
    pub workgroup: [Extent; 3],
    /// One for each parameter.
    pub inputs: Vec<Interface>,
    pub output: Option<Interface>,
    pub early_depth_test: Option<naga::EarlyDepthTest>,
    pub payload: Option<GlobalId>,
    pub mesh: Option<MeshOutput>,
    /// Whether it may use writable resources, which in a vertex entry takes a native feature.
    pub may_write: bool,
}

/// The workgroup variable that a mesh entry fills.
pub struct MeshOutput {
    pub variable: GlobalId,
    /// The bindings of its struct, of a vertex and of a primitive.
    pub interfaces: [(StructId, Interface); 3],
}

#[derive(Clone, Copy)]
pub enum Extent {
    Fixed(u32),
    Override(GlobalId),
    /// What computes it from overrides.
    Formula(InstanceId),
}

/// The bindings of a parameter or a result: one, or one for each field of its struct.
pub type Interface = Vec<naga::Binding>;
