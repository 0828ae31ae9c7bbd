//! The type checker: turns syntax into a typed [`tree`](super::tree) for each instance of a function.
//!
//! Checking is bidirectional. A position hands a `Hint` down to its expression, and the expression
//! hands a `Typed` node back up. Operands are checked left to right, as they run. Instances are made
//! on demand and depth first, so a caller knows all about its callees.
//!
//! ```text
//! function twice<T>(x: T) { return x + x; }    twice_vec2(x)
//! twice(vec2(1));                                Return (Binary Add (Read x) (Read x): vec2)
//! ```
//!
//! Some things show only after code that depends on them: `let n = 0` is a `u32` because a later line
//! adds one to it. The checker records such a decision and *retries* the function. See `inference`.
//!
//! | Folder | Checks |
//! | --- | --- |
//! | `items` | what a file declares |
//! | `types` | written types, conversions and type arguments |
//! | `body` | statements and expressions |
//! | `call` | calls, and the instances that they ask for |
//! | `interface` | entry points, and their inputs and outputs |
//! | `variants` | what a define leaves out, and the code that may still mention it |
//! | `wgsl` | what imported WGSL declares, from naga's IR of it |
//! | `startup` | that the code which JavaScript runs as files load can be skipped |
//!
//! They are all methods of one [`Checker`], since a body asks for instances and an instance has a body.

mod body;
mod call;
mod frame;
mod inference;
mod interface;
mod items;
mod query;
mod scope;
mod startup;
mod typed;
mod types;
mod unknown;
mod variants;
mod wgsl;

pub use inference::Decisions;
#[cfg(feature = "bindings")]
pub use items::host::{Enumeration, HostConstant};
#[cfg(any(feature = "bindings", feature = "reload"))]
pub use items::host::{HostValues, Shape, host_values};
#[cfg(feature = "workspace")]
pub use query::members::{Holder, Members, members};
pub use query::{built_in_values, inferred_types, names_at};

use crate::budget::Cost;
use crate::diagnostic::{Code, Diagnostic, Report};
use crate::frontend::constant::Define;
use crate::frontend::ids::{BindingId, ClassId, EnumId, FunctionId, InstanceId, ScopeId, StructId, Table, VarId};
use crate::frontend::resolve::{Item, Program};
use crate::frontend::syntax::FunctionSyntax;
use crate::frontend::tree::Checked;
use crate::frontend::types::{Ty, TypeArena, Types};
use crate::limits;
use crate::source::{Sources, Span};
use body::declare::LocalState;
use call::instance::{InstanceKey, InstanceNotes, This};
use call::method::MemberKey;
use frame::Frame;
use indexmap::IndexMap;
use items::classes::Class;
use items::decorators::Ledger;
use items::function::{Function, Header};
use items::globals::EnumMembers;
use query::{Owner, Tie};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{LocalScope, Symbol};
use std::cell::RefCell;
use std::rc::Rc;
use swc_atoms::Atom;
use typed::Typed;
use types::named_types::Origin;
use types::shapes::ShapeIndex;
use types::spreads::Spreads;
use types::structs::AnonymousKey;
use variants::Variance;

/// What outlives every attempt at checking a program.
pub struct Request<'a> {
    pub program: &'a Program<'a>,
    pub sources: &'a Sources,
    /// The host's values for defines.
    pub defines: &'a IndexMap<String, Define>,
    pub types: &'a TypeArena<'a>,
    /// If the calls of `console` are to be left out: those of their arguments that still have to run.
    pub acting_log_arguments: Option<FxHashSet<Span>>,
    /// Declarations inside functions.
    pub local_items: &'a typed_arena::Arena<Item<'a>>,
}

/// The state of one attempt.
struct Checker<'a, 'r> {
    request: &'r Request<'a>,
    program: &'a Program<'a>,
    decisions: Decisions<'a>,
    needs_retry: bool,
    out: Checked<'a>,
    /// The mistakes that no retry of a function takes back.
    lasting: Report,

    frame: Box<Frame<'a>>,
    /// The functions whose checking waits for the current one.
    #[expect(clippy::vec_box, reason = "frames are large, and move in and out")]
    waiting: Vec<Box<Frame<'a>>>,

    /// The scopes numbered after the program's own.
    scopes: Vec<LocalScope<'a>>,
    symbols: FxHashMap<(ScopeId, BindingId), Symbol<'a>>,
    /// One for each of `out.vars`.
    locals: Table<VarId, LocalState>,
    /// One for each of `out.instances`.
    notes: Table<InstanceId, InstanceNotes<'a>>,

    /// What each item means as a value; `None` while that is being worked out.
    item_values: FxHashMap<*const Item<'a>, Option<Symbol<'a>>>,
    named_types: FxHashMap<(Origin<'a>, Vec<Ty<'a>>), Option<Ty<'a>>>,
    anonymous_structs: FxHashMap<AnonymousKey<'a>, StructId>,
    unions: FxHashMap<Vec<StructId>, StructId>,
    shapes: FxHashMap<ScopeId, ShapeIndex>,
    enums: Table<EnumId, EnumMembers<'a>>,
    classes: Table<ClassId, Class<'a>>,
    members: FxHashMap<MemberKey, Symbol<'a>>,
    functions: Table<FunctionId, Function<'a>>,
    headers: FxHashMap<(FunctionId, Vec<Ty<'a>>), Rc<Header<'a>>>,
    instances: FxHashMap<InstanceKey<'a>, InstanceId>,

    /// The functions of the compiled file that only a call can give their parameters' types.
    uncalled: Vec<(FunctionId, This)>,
    /// The kernel that is being checked.
    kernel: Option<FunctionId>,
    /// The function bodies, defaults and classes that have been checked at least once.
    checked_units: FxHashSet<Span>,
    /// For an editor: each name after a dot, with what it was looked up in.
    member_uses: Option<Vec<(Span, Owner<'a>)>>,
    /// For an editor: what else makes two members one.
    ties: RefCell<Vec<Tie<'a>>>,
    decorators: Ledger,
    spreads: Spreads,
    variance: Variance,
    /// How many declarations are waiting on each other.
    declaration_depth: usize,
    /// By the span of each one's name.
    unrounded_constants: FxHashMap<Span, body::doubles::Unrounded>,
    /// Whether plain numbers have been given their types, so that only helpers are left to check.
    has_resolved_numbers: bool,
    /// Set at a limit, after which nothing more is instantiated.
    exhausted: bool,
    suggestions_left: usize,
}

/// Checks a program, starting from `decisions` and adding to them.
pub fn check<'a>(request: &Request<'a>, decisions: &mut Decisions<'a>) -> (Checked<'a>, Report) {
    let checker = Checker::run(request, std::mem::take(decisions), false);
    *decisions = checker.decisions;
    (checker.out, checker.lasting)
}

impl<'a, 'r> Checker<'a, 'r> {
    /// Makes attempts until one decides nothing new.
    fn run(request: &'r Request<'a>, mut decisions: Decisions<'a>, records_members: bool) -> Self {
        loop {
            let mut checker = Self::new(request, decisions);
            checker.member_uses = records_members.then(Vec::new);
            checker.check_program();
            let is_cut_short = request.program.budget.is_spent() || checker.lasting.has(Code::Limit);
            if !checker.needs_retry || is_cut_short {
                return checker;
            }
            decisions = checker.decisions;
        }
    }

    fn new(request: &'r Request<'a>, decisions: Decisions<'a>) -> Self {
        let program = request.program;
        let out = Checked {
            types: Types::new(request.types, program.budget),
            vars: Table::default(),
            globals: Table::default(),
            instances: Table::default(),
            calls: Default::default(),
            entries: Vec::new(),
            kernels: Vec::new(),
            element_copies: Vec::new(),
            exports: Vec::new(),
            exported_types: Vec::new(),
            roots: Vec::new(),
            diagnostic_settings: Vec::new(),
            may_vary: program.has_variants,
            has_variants: program.has_variants,
            sampling: Default::default(),
            has_grad: false,
            logs: Default::default(),
            helpers: Default::default(),
            plain: Default::default(),
            extensions: program.extensions.iter().map(Atom::to_string).collect(),
        };
        let no_syntax = Rc::<FunctionSyntax>::default();
        let mut checker = Self {
            request,
            program,
            decisions,
            needs_retry: false,
            out,
            lasting: Report::default(),
            frame: Frame::new(InstanceId::OUTSIDE, program.root.scope, no_syntax.clone()),
            waiting: Vec::new(),
            scopes: Vec::new(),
            symbols: Default::default(),
            locals: Table::default(),
            notes: Table::default(),

            item_values: Default::default(),
            named_types: Default::default(),
            anonymous_structs: Default::default(),
            unions: Default::default(),
            shapes: Default::default(),
            enums: Table::default(),
            classes: Table::default(),
            members: Default::default(),
            functions: Table::default(),
            headers: Default::default(),
            instances: Default::default(),
            uncalled: Vec::new(),
            kernel: None,
            checked_units: Default::default(),
            member_uses: None,
            ties: Default::default(),
            decorators: Default::default(),
            spreads: Default::default(),
            variance: Default::default(),
            declaration_depth: 0,
            unrounded_constants: Default::default(),
            has_resolved_numbers: false,
            exhausted: false,
            suggestions_left: limits::SUGGESTIONS,
        };
        checker.add_instance(String::new(), no_syntax);
        checker
    }

    /// Reports a mistake in the current function. It is forgotten if that is retried.
    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) {
        self.spend(1, Cost::Declaration);
        let diagnostic = self.in_this_variant(diagnostic);
        self.frame.notes.report.0.extend(diagnostic);
    }

    /// Reports a mistake in something that is worked out only once, such as a type.
    #[cold]
    fn report_lasting(&mut self, diagnostic: Diagnostic) {
        self.spend(1, Cost::Declaration);
        self.exhausted |= diagnostic.code == Code::Limit;
        let diagnostic = self.in_this_variant(diagnostic);
        self.lasting.0.extend(diagnostic);
    }

    /// Reports a mistaken expression, and gives what stands for it.
    #[cold]
    fn refuse(&mut self, diagnostic: Diagnostic) -> Typed<'a> {
        let span = diagnostic.span;
        self.report(diagnostic);
        Typed::error(span)
    }

    /// Reports a mistaken type, and gives what stands for it.
    #[cold]
    fn refuse_type(&mut self, diagnostic: Diagnostic) -> Ty<'a> {
        self.report_lasting(diagnostic);
        Ty::Error
    }

    /// Runs `work` in a position that has a code of its own for a value of the wrong type.
    fn with_mismatch_as<T>(&mut self, code: Code, work: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.frame.notes.report.0.len();
        let result = work(self);
        let reported = self.frame.notes.report.0[earlier..].iter_mut();
        reported.filter(|error| error.code == Code::Mismatch).for_each(|error| error.code = code);
        result
    }

    /// Pays for work, and says whether it may go on.
    fn spend(&self, count: usize, each: Cost) -> bool {
        self.program.budget.spend(count, each)
    }

    /// Pays for checking the piece of syntax at `span`, and says whether that may go on.
    fn visit(&self, span: Span) -> bool {
        self.spend(self.frame.flow.size() / 4, Cost::Step);
        self.program.budget.spend_at(span, 1, Cost::Node)
    }

    fn show(&self, ty: Ty<'a>) -> String {
        self.out.types.show(ty)
    }

    /// The source at `span`, if it is short enough to quote.
    fn quote(&self, span: Span) -> Option<&'a str> {
        Some(self.request.sources.text(span)).filter(|text| (1..=48).contains(&text.len()) && !text.contains('\n'))
    }
}
