//! Lowering: writes naga IR from the typed tree.
//!
//! This stage decides nothing about a program's meaning, and runs only on one with no errors. It
//! walks each body once for each way in which it is called, following the plan that `aliases` made.
//! A node gives a `Place`, a root and a path that become naga accesses only when they are used.
//!
//! ```text
//! Pin #1 (balls[i].speed)                  let _e2 = balls[i].speed;
//! Assign (#1, Binary Mul (Read #1, 2))     balls[i].speed = (_e2 * 2f);
//! ```
//!
//! | Files | Job |
//! | --- | --- |
//! | `function`, `entry`, `stmt`, `expr`, `call`, `builtin`, `texture`, `rays`, `formula` | take nodes apart |
//! | `delivery` | has a callee store its optional result where it is wanted |
//! | `console` | calls the functions that record |
//! | `place`, `memory`, `variables`, `globals`, `handles`, `views` | where things live, and loading and storing them |
//! | `operators`, `construct`, `optional`, `jumps` | IR for one operation on values |
//! | `expand`, `power`, `remainder`, `wide_bits`, `doubles` | formulas for what naga lacks |
//! | `checks` | what only the CPU executor tests |
//! | `types`, `builder` | naga's types, and its rules for a function |

mod builder;
mod builtin;
mod call;
mod checks;
mod console;
mod construct;
mod delivery;
mod doubles;
mod entry;
mod expand;
mod expr;
mod extremes;
mod formula;
mod function;
mod globals;
mod handles;
mod jumps;
mod memory;
mod operators;
mod optional;
mod place;
mod power;
mod rays;
mod remainder;
mod stmt;
mod texture;
mod types;
mod variables;
mod views;
mod wide_bits;

pub use doubles::Float64;

use super::aliases::{Plan, Plans};
use super::console::Console;
use super::ids::{GlobalId, InstanceId, LabelId, NodeId, PlanId, VarId};
use super::kernels::KernelPlan;
use super::tree::{Body, Check, Checked, GlobalKind, Instance};
use super::types::Ty;
use crate::diagnostic::Report;
use crate::frontend::tree::UniformityRule;
use crate::source::Span;
use builder::{Builder, Expr};
use naga::diagnostic_filter::{
    DiagnosticFilter, DiagnosticFilterNode, FilterableTriggeringRule, StandardFilterableTriggeringRule,
};
use naga::{Handle, Module};
use place::Place;
use rustc_hash::{FxHashMap, FxHashSet};

/// The module being written.
struct Lowerer<'l, 'a> {
    checked: &'l Checked<'a>,
    plans: &'l Plans,
    float64: Float64,
    module: Module,
    types: types::Cache<'a>,
    globals: FxHashMap<GlobalId, naga::Expression>,
    functions: FxHashMap<(PlanId, function::Convention<'a>, bool), Handle<naga::Function>>,
    /// Whether the entry being written leaves out the calls of `console`.
    is_silent: bool,
    /// What each function does with the textures in structs, if the program has such a struct.
    handle_flows: Option<FxHashMap<Handle<naga::Function>, handles::Flow>>,
    /// The function that computes `%` for each float type.
    remainders: FxHashMap<Ty<'a>, Handle<naga::Function>>,
    /// How good a claim each function has to its name. Lower is better.
    claims: Vec<(u8, Handle<naga::Function>)>,
    origins: Origins,
    /// Finished ones, for their buffers.
    spare_builders: Vec<Builder>,
    /// Expressions written so far, since copies of functions multiply them.
    size: usize,
    report: &'l mut Report,
}

/// One naga function being written.
struct FunctionLowerer<'f, 'l, 'a> {
    module: &'f mut Lowerer<'l, 'a>,
    checked: &'l Checked<'a>,
    instance: &'l Instance<'a>,
    tree: &'l Body,
    plan: &'l Plan,
    code: Builder,
    /// Each variable's place, and whether that is its own.
    variables: FxHashMap<VarId, (Place<'a>, bool)>,
    pins: FxHashMap<NodeId, Place<'a>>,
    constructs: Vec<Construct>,
    globals: FxHashMap<GlobalId, Expr>,
    /// The struct that an entry returns, where that is not the type of its values.
    output: Option<Handle<naga::Type>>,
    /// Where it [delivers](delivery) its result, if it does.
    destination: Option<Place<'a>>,
    handles: handles::Tracker,
    /// Whether it is a formula, in which an operation on overrides is left to the making of the pipeline.
    is_formula: bool,
}

/// A naga loop or switch that is open.
struct Construct {
    is_loop: bool,
    /// `None` for one of our own, which no jump in the tree names.
    label: Option<LabelId>,
    /// The flags for breaking out of it, and for continuing it.
    flags: [Option<Expr>; 2],
    /// The jumps that pass through its end: their targets, and whether they continue.
    passing: Vec<(usize, bool)>,
}

/// The places in the source that naga's IR has no room for.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    pub structs: FxHashMap<Handle<naga::Type>, StructOrigin>,
    /// The name of each entry point, and its result type.
    pub entries: Vec<(Span, Span)>,
    /// What the CPU executor tests and where, by the empty span that such an expression has.
    pub checks: FxHashMap<Span, (Span, Check)>,
    /// How resources may be used in any variant. It is empty if the program drops no code that matters.
    pub potential_uses: FxHashMap<Handle<naga::GlobalVariable>, PotentialUse>,
    pub kernels: Vec<KernelPlan>,
    /// For each kernel, the types that it declares.
    pub signatures: Vec<KernelSignature>,
    /// By the name of each exported function or kernel that takes a key, the keys of each parameter.
    pub parameter_keys: FxHashMap<String, Vec<Keys>>,
    /// What the program logs, if recording is on and a call is reached.
    pub console: Option<Console>,
}

/// The strings of the key that a type is, or holds in arrays and optionals. To naga it is only a `u32`.
pub type Keys = Option<Vec<String>>;

fn keys_of(ty: Ty) -> Keys {
    match ty {
        Ty::Key(keys) => Some(keys.iter().map(ToString::to_string).collect()),
        Ty::Array(inner, _) | Ty::Record(_, inner, _) | Ty::Optional(inner, _) => keys_of(*inner),
        _ => None,
    }
}

/// The types of a kernel as it declares them. Each has the same scalars, in the same order, as the type that is stored.
#[derive(Clone, Debug)]
pub struct KernelSignature {
    /// For an array, the type of an element.
    pub parameters: Vec<Handle<naga::Type>>,
    #[cfg_attr(not(feature = "cpu"), expect(dead_code, reason = "only the CPU executor asks"))]
    pub result: Option<Handle<naga::Type>>,
    pub arguments: Handle<naga::Type>,
    pub scratch: Option<Handle<naga::Type>>,
}

/// What the entries do with a resource, counting the code that this variant drops.
#[derive(Clone, Debug, Default)]
pub struct PotentialUse {
    pub stages: Vec<naga::ShaderStage>,
    /// Whether the program has a `define` or a `when`.
    pub has_variants: bool,
    pub is_sampled: bool,
    /// Whether it is a sampler that plainly samples a depth or integer texture.
    pub meets_unfilterable: bool,
}

/// Where a struct and each of its fields are named, and what it stands for.
#[derive(Clone, Debug)]
pub struct StructOrigin {
    pub name: Span,
    pub fields: Vec<Span>,
    pub form: StructForm,
    /// For each field. It is empty if none has any.
    #[cfg_attr(not(feature = "cpu"), expect(dead_code, reason = "only the CPU executor asks"))]
    pub keys: Vec<Keys>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructForm {
    /// A class, an interface or an object type.
    Declared,
    Tuple,
    /// The value, whether it is present, and whether it is `null`. It has no place in the source.
    Optional,
    /// A vector of `f64`, or a matrix. It has no place in the source either.
    Doubles,
}

pub struct Lowered {
    pub module: Module,
    pub exports: Vec<Handle<naga::Function>>,
    pub origins: Origins,
    /// The extensions that `"enable ..."` directives name.
    pub extensions: Vec<String>,
}

pub fn lower(
    checked: &Checked,
    plans: &Plans,
    kernels: Vec<KernelPlan>,
    float64: Float64,
    report: &mut Report,
) -> Lowered {
    let (module, types, globals, functions, remainders, claims, origins, spare_builders) = Default::default();
    let mut lowerer = Lowerer {
        checked,
        plans,
        float64,
        module,
        types,
        globals,
        functions,
        remainders,
        claims,
        origins,
        spare_builders,
        size: 0,
        is_silent: false,
        report,
        handle_flows: checked
            .types
            .structs
            .iter()
            .any(|(_, declared)| declared.measure.is_some_and(|measure| measure.holds.handle))
            .then(Default::default),
    };
    lowerer.module.diagnostic_filter_leaf = lowerer.diagnostic_filters(None, |within| within.is_none());
    lowerer.claim_interfaces();
    // The host binds and sets these whether or not anything reads them.
    let mut supplied: Vec<_> = checked
        .globals
        .iter()
        .filter(|(_, global)| matches!(global.kind, GlobalKind::Resource(..) | GlobalKind::Override(_)))
        .collect();
    supplied.sort_by_key(|(_, global)| global.span);
    supplied.into_iter().for_each(|(id, _)| _ = lowerer.global(id));
    checked.exported_types.iter().for_each(|ty| _ = lowerer.ty(*ty));
    for (instance, name) in &checked.exports {
        let function = lowerer.export(*instance);
        lowerer.module.functions[function].name = Some(name.to_string());
        lowerer.claims.push((0, function));
        lowerer.note_parameter_keys(name, *instance);
    }
    checked.entries.iter().for_each(|entry| lowerer.add_entry(entry));
    lowerer.origins.signatures = kernels.iter().map(|kernel| lowerer.signature(kernel)).collect();
    kernels.iter().for_each(|kernel| lowerer.note_parameter_keys(&kernel.name, kernel.instance));
    lowerer.origins.kernels = kernels;
    lowerer.origins.console = lowerer.console();
    lowerer.note_potential_uses();
    lowerer.settle_names();
    let exports = lowerer.claims.iter().filter(|(claim, _)| *claim == 0).map(|(_, function)| *function).collect();
    Lowered { module: lowerer.module, exports, origins: lowerer.origins, extensions: checked.extensions.clone() }
}

impl Lowerer<'_, '_> {
    /// Puts the settings whose extents `hold` inside `parent`, and gives the innermost.
    fn diagnostic_filters(
        &mut self,
        parent: Option<Handle<DiagnosticFilterNode>>,
        holds: impl Fn(Option<Span>) -> bool,
    ) -> Option<Handle<DiagnosticFilterNode>> {
        let mut settings: Vec<_> =
            self.checked.diagnostic_settings.iter().filter(|setting| holds(setting.within)).collect();
        // naga takes one setting of a rule at each level, and the innermost function's counts.
        settings.sort_by_key(|setting| (setting.rule as u8, std::cmp::Reverse(setting.within)));
        settings.dedup_by_key(|setting| setting.rule);
        settings.into_iter().fold(parent, |parent, setting| {
            let triggering_rule = match setting.rule {
                UniformityRule::Derivative => {
                    FilterableTriggeringRule::Standard(StandardFilterableTriggeringRule::DerivativeUniformity)
                }
                UniformityRule::Subgroup => FilterableTriggeringRule::Unknown("subgroup_uniformity".into()),
                UniformityRule::Barrier => FilterableTriggeringRule::Unknown("barrier_uniformity".into()),
            };
            let filter = DiagnosticFilterNode {
                inner: DiagnosticFilter { new_severity: setting.severity, triggering_rule },
                parent,
            };
            Some(self.module.diagnostic_filters.append(filter, setting.span.into()))
        })
    }

    fn note_parameter_keys(&mut self, name: &str, instance: InstanceId) {
        let checked = self.checked;
        let keys = || checked.instances[instance].parameters.iter().map(|id| keys_of(checked.vars[*id].ty));
        if keys().any(|keys| keys.is_some()) {
            self.origins.parameter_keys.insert(name.to_owned(), keys().collect());
        }
    }

    fn note_potential_uses(&mut self) {
        let checked = self.checked;
        for entry in checked.entries.iter().take_while(|_| checked.may_vary) {
            for id in checked.mentions(entry.instance, true).into_keys() {
                if let (GlobalKind::Resource(..), Some(naga::Expression::GlobalVariable(variable))) =
                    (&checked.globals[id].kind, self.globals.get(&id))
                {
                    let potential = self.origins.potential_uses.entry(*variable).or_default();
                    potential.has_variants = checked.has_variants;
                    potential.is_sampled = checked.may_be_sampled(id);
                    potential.meets_unfilterable = checked.sampling.unfiltered.contains(&id);
                    potential.stages.extend(Some(entry.stage).filter(|stage| !potential.stages.contains(stage)));
                }
            }
        }
    }

    /// Makes function names distinct. Exports keep theirs first, then functions the author named.
    fn settle_names(&mut self) {
        self.claims.sort();
        let entries = self.module.entry_points.iter().map(|entry| entry.name.as_str());
        let mut names =
            entries.clone().chain(self.module.functions.iter().flat_map(|(_, function)| function.name.as_deref()));
        let mut seen = FxHashSet::with_capacity_and_hasher(self.claims.len(), Default::default());
        if names.all(|name| seen.insert(name)) {
            return;
        }
        drop(names);
        let mut taken: FxHashSet<_> = entries.map(str::to_owned).collect();
        let (mut settled, mut copies) = (FxHashSet::default(), FxHashMap::<String, u32>::default());
        for &(_, function) in self.claims.iter().filter(|(_, function)| settled.insert(*function)) {
            let name = self.module.functions[function].name.get_or_insert_default();
            let stem = name.clone();
            while !taken.insert(name.clone()) {
                let count = copies.entry(stem.clone()).or_insert(1);
                *count += 1;
                *name = format!("{stem}_{count}");
            }
        }
    }
}
