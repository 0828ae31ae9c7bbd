//! The state of the function being checked.

use super::flow::{Flow, JumpTarget};
use super::{Checked, Checker, Context, Inference, Instance, Traits};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::effects::{Label, Place};
use crate::frontend::ids::{FunctionId, Id, InstanceId, ScopeId, StructId, VarId};
use crate::frontend::syntax::FunctionSyntax;
use crate::frontend::types::{Absence, Signature, Ty};
use crate::limits;
use crate::passes::{self, Restricted, Use};
use crate::source::Span;
use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use swc_atoms::Atom;

pub struct Frame<'a> {
    pub id: InstanceId,
    /// `None` for the initializer of a constant, which belongs to no function.
    pub function: Option<FunctionId>,
    /// Whether this is the initializer of a module constant or variable.
    pub is_initializer: bool,
    /// The call that asked for this instance.
    pub requested: Span,
    pub instance: Instance<'a>,
    pub calls: Vec<(InstanceId, passes::Call)>,
    pub uses: Vec<Use>,
    pub lessons: LocalLessons<'a>,
    pub learnt: bool,

    pub scope: ScopeId,
    pub context: Context,
    /// Numbers contexts and temporaries.
    pub counter: u32,
    pub flow: Flow,
    /// The flows where the condition just checked is true, and where it is false.
    pub split: Option<(Span, Flow, Flow)>,
    pub targets: Vec<JumpTarget>,
    pub returns: u32,
    /// While the result is being inferred: how the `return`s so far leave it absent.
    pub absent_result: Option<Absence>,
    /// How many statements are open.
    pub depth: u32,
    /// Names that the open statements assign.
    pub rebound: Vec<VarId>,
    /// Variables whose narrowing some closure relies on.
    pub promised: Vec<VarId>,
    /// The local functions declared so far, each with its annotation.
    pub closures: Vec<(FunctionId, Option<&'a Signature<'a>>)>,
    /// Where `?.` jumps to, once the current chain has one.
    pub chain: Option<(Label, Flow)>,
    /// The optional objects that the open chains have passed.
    pub passed: Vec<Place>,
    /// The last chain that wrote nothing, the objects that it passed, and the place it ended in.
    pub last_chain: Option<(Span, Vec<Place>, Option<Place>)>,
    /// The expression that is a whole statement, initializer or `return`, and whether it is dropped.
    pub whole: (Span, bool),
    /// Whether the update of a `for` is being checked.
    pub in_update: bool,
    /// The defaults being filled in, each inside the one before.
    pub defaults: Vec<Span>,
    /// In a constructor: its class, and whether `this` is ready.
    pub constructing: Option<(StructId, bool)>,
}

/// What one attempt at a function teaches the next. Positions are the keys.
#[derive(Default)]
pub struct LocalLessons<'a> {
    pub literals: FxHashMap<u32, Inference>,
    /// Variables that change after a point where they were taken to be fixed.
    pub changing: FxHashSet<u32>,
    /// Each loop, with a variable whose narrowing does not survive a trip.
    pub widened: FxHashSet<(u32, u32)>,
    pub result: Option<Ty<'a>>,
}

impl<'a> Frame<'a> {
    pub fn new(id: InstanceId, scope: ScopeId, syntax: Rc<FunctionSyntax<'a>>) -> Box<Self> {
        Box::new(Self {
            id,
            function: None,
            is_initializer: false,
            requested: Span::default(),
            instance: Instance::new(syntax),
            calls: Vec::new(),
            uses: Vec::new(),
            lessons: LocalLessons::default(),
            learnt: false,
            scope,
            context: 0,
            counter: 0,
            flow: Flow::start(),
            split: None,
            targets: Vec::new(),
            returns: 0,
            absent_result: None,
            depth: 0,
            rebound: Vec::new(),
            promised: Vec::new(),
            closures: Vec::new(),
            chain: None,
            passed: Vec::new(),
            last_chain: None,
            whole: Default::default(),
            in_update: false,
            defaults: Vec::new(),
            constructing: None,
        })
    }

    pub fn next_number(&mut self) -> u32 {
        self.counter += 1;
        self.counter
    }
}

impl InstanceId {
    pub fn node(self) -> NodeIndex {
        NodeIndex::new(self.index())
    }
}

impl<'a> Checked<'a> {
    pub(super) fn add_instance(&mut self, name: String, syntax: Rc<FunctionSyntax<'a>>) -> InstanceId {
        self.calls.add_node(passes::Function { name, uses: Vec::new() });
        self.instances.push(Instance::new(syntax))
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn enter(&mut self, frame: Box<Frame<'a>>) {
        self.waiting.push(std::mem::replace(&mut self.frame, frame));
    }

    pub(super) fn leave(&mut self) -> Box<Frame<'a>> {
        let outer = self.waiting.pop().expect("every `leave` follows an `enter`");
        std::mem::replace(&mut self.frame, outer)
    }

    /// The frame of the function that declares `var`.
    pub(super) fn owner(&mut self, var: VarId) -> &mut Frame<'a> {
        let owner = self.out.vars[var].owner;
        let found = self.waiting.iter_mut().rev().find(|frame| frame.id == owner);
        found.filter(|_| self.frame.id != owner).unwrap_or(&mut self.frame)
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        let result = work(self);
        self.frame.scope = outer;
        result
    }

    /// Works out part of a declaration, apart from whichever function first needed it.
    pub(super) fn apart<T>(&mut self, scope: ScopeId, span: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.declaration_depth >= limits::DECLARATION_DEPTH {
            let message = format!("more than {} declarations wait on each other here", limits::DECLARATION_DEPTH);
            self.lasting_error(Code::Limit, span, message).help("declare each before its first use, or nest fewer");
            self.exhausted = true;
        }
        if self.exhausted || !self.spend(1, Cost::Node) {
            return None;
        }
        self.declaration_depth += 1;
        let outside = InstanceId::default();
        self.enter(Frame::new(outside, scope, self.out.instances[outside].syntax.clone()));
        let result = work(self);
        let mut frame = self.leave();
        self.declaration_depth -= 1;
        self.out.report.0.append(&mut frame.instance.report.0);
        for (callee, call) in frame.calls {
            self.out.calls.add_edge(frame.id.node(), callee.node(), call);
        }
        Some(result)
    }

    /// Runs `work`, and also gives what the code that it checks involves.
    pub(super) fn with_traits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Traits) {
        let before = std::mem::take(&mut self.frame.instance.traits);
        let result = work(self);
        let traits = self.frame.instance.traits;
        self.frame.instance.traits.add(before);
        (result, traits)
    }

    pub(super) fn involves(&mut self, traits: Traits) {
        self.frame.instance.traits.add(traits);
    }

    pub(super) fn restrict(&mut self, what: Restricted, name: impl Into<Atom>, span: Span) {
        self.frame.uses.push(Use { what, name: name.into(), span, dropped: !self.frame.flow.reachable });
    }
}
