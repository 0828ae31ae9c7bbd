//! The state of the function being checked.

use super::Checker;
use super::body::flow::Flow;
use super::body::returns::InferredResult;
use super::body::stmt::JumpTarget;
use super::call::constructors::Construction;
use super::call::instance::InstanceNotes;
use super::inference::LocalDecisions;
use crate::budget::Cost;
use crate::frontend::builtins::Restricted;
use crate::frontend::errors;
use crate::frontend::ids::{FunctionId, GlobalId, InstanceId, NodeId, ScopeId, VarId};
use crate::frontend::syntax::FunctionSyntax;
use crate::frontend::tree::{CallEdge, Effects, Instance, Terms, Use};
use crate::frontend::types::{Signature, Site};
use crate::limits;
use crate::source::Span;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use swc_atoms::Atom;

pub struct Frame<'a> {
    pub id: InstanceId,
    /// `None` for the initializer of a constant, which belongs to no function.
    pub function: Option<FunctionId>,
    /// Whether this is the initializer of a module constant or variable.
    pub is_initializer: bool,
    /// Whether the type of the expression being checked becomes part of a layout or a signature.
    pub fixes_numbers: bool,
    /// The call of `console` whose arguments are being checked.
    pub logging: Option<Span>,
    /// The call that asked for this instance.
    pub requested: Span,

    // What checking it makes.
    pub instance: Instance<'a>,
    pub notes: InstanceNotes<'a>,
    pub calls: Vec<(InstanceId, CallEdge)>,
    pub uses: Vec<Use>,
    pub decisions: LocalDecisions<'a>,
    pub needs_retry: bool,
    /// The sites that it has made, whose types a retry of it can change.
    pub sites: FxHashSet<Site>,

    // Where checking has come to.
    pub scope: ScopeId,
    pub flow: Flow,
    /// The indices in the paths that `flow` knows of.
    pub terms: Terms,
    /// Those of the open blocks, outermost first.
    pub statements: Vec<NodeId>,
    /// How many statements are open.
    pub depth: u32,
    pub targets: Vec<JumpTarget>,
    pub outermost: Outermost,
    /// The constant that decides the type of something which the current statement mentions.
    pub switch: Option<GlobalId>,

    /// The defaults being filled in, each inside the one before.
    pub defaults: Vec<Span>,
    /// What those of the current call involve, unless they are all constants.
    pub default_effects: Option<Effects>,
    pub construction: Option<Construction>,

    // What waits for the end of a statement or of the function.
    pub inferred_result: Option<InferredResult>,
    /// Aliases that the open statements assign.
    pub rebound: Vec<VarId>,
    /// Variables that were declared with no type and no value.
    pub untyped: Vec<VarId>,
    /// Variables whose narrowing some closure relies on.
    pub promised: Vec<VarId>,
    /// The local functions declared so far, each with its annotation.
    pub closures: Vec<(FunctionId, Option<&'a Signature<'a>>)>,
}

/// The expression that is a whole statement, initializer or `return`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Outermost {
    pub span: Span,
    pub is_dropped: bool,
}

impl<'a> Frame<'a> {
    pub fn new(id: InstanceId, scope: ScopeId, syntax: Rc<FunctionSyntax<'a>>) -> Box<Self> {
        Box::new(Self {
            id,
            function: None,
            is_initializer: false,
            fixes_numbers: false,
            logging: None,
            sites: FxHashSet::default(),
            requested: Span::default(),
            instance: Instance { span: syntax.span, ..Instance::default() },
            notes: InstanceNotes::new(syntax),
            calls: Vec::new(),
            uses: Vec::new(),
            decisions: LocalDecisions::default(),
            needs_retry: false,
            scope,
            flow: Flow::start(),
            terms: Terms::default(),
            statements: Vec::new(),
            depth: 0,
            targets: Vec::new(),
            outermost: Outermost::default(),
            switch: None,

            defaults: Vec::new(),
            default_effects: None,
            construction: None,
            inferred_result: None,
            rebound: Vec::new(),
            promised: Vec::new(),
            untyped: Vec::new(),
            closures: Vec::new(),
        })
    }
}

impl<'a> Checker<'a, '_> {
    pub fn enter(&mut self, frame: Box<Frame<'a>>) {
        self.waiting.push(std::mem::replace(&mut self.frame, frame));
    }

    pub fn leave(&mut self) -> Box<Frame<'a>> {
        let outer = self.waiting.pop().expect("every `leave` follows an `enter`");
        std::mem::replace(&mut self.frame, outer)
    }

    /// The frame of an instance that is being checked.
    pub fn frame_of(&mut self, id: InstanceId) -> &mut Frame<'a> {
        if self.frame.id == id {
            return &mut self.frame;
        }
        self.waiting.iter_mut().rev().find(|frame| frame.id == id).unwrap_or(&mut self.frame)
    }

    /// The frame of the function that declares `var`.
    pub fn owner(&mut self, var: VarId) -> &mut Frame<'a> {
        self.frame_of(self.out.vars[var].owner)
    }

    pub fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        let result = work(self);
        self.frame.scope = outer;
        result
    }

    /// Works out part of a declaration, outside whichever function first needed it. The nodes that
    /// this makes are dropped.
    pub fn in_declaration<T>(&mut self, scope: ScopeId, span: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.declaration_depth >= limits::DECLARATION_DEPTH {
            self.report_lasting(errors::too_many_waiting_declarations(span));
        }
        if self.exhausted || !self.spend(1, Cost::Node) {
            return None;
        }
        self.declaration_depth += 1;
        self.enter(Frame::new(InstanceId::OUTSIDE, scope, self.notes[InstanceId::OUTSIDE].syntax.clone()));
        let result = work(self);
        let mut frame = self.leave();
        self.declaration_depth -= 1;
        self.lasting.0.append(&mut frame.notes.report.0);
        for (callee, call) in frame.calls {
            self.out.calls.add_edge(frame.id.node(), callee.node(), call);
        }
        Some(result)
    }

    /// Looks ahead at code that runs later, to learn its type. It is checked again in its turn, so
    /// what it does and its mistakes are forgotten.
    pub fn peek<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let frame = &self.frame;
        let (flow, errors, closures) = (frame.flow.clone(), frame.notes.report.0.len(), frame.closures.len());
        let (calls, uses) = (frame.calls.len(), frame.uses.len());
        let result = work(self);
        self.frame.flow = flow;
        self.frame.notes.report.0.truncate(errors);
        self.frame.closures.truncate(closures);
        self.frame.calls.truncate(calls);
        self.frame.uses.truncate(uses);
        result
    }

    /// Runs `work`, and also gives what the code that it checks involves.
    pub fn with_effects<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Effects) {
        let before = std::mem::take(&mut self.frame.instance.effects);
        let result = work(self);
        let effects = self.frame.instance.effects;
        self.involves(before);
        (result, effects)
    }

    pub fn involves(&mut self, effects: Effects) {
        self.frame.instance.effects |= effects;
    }

    pub fn restrict(&mut self, what: Restricted, name: impl Into<Atom>, span: Span) {
        self.frame.uses.push(Use { what, name: name.into(), span, dropped: !self.frame.flow.reachable });
    }

    /// Makes `var` a capture of the current function, unless it is its own.
    pub fn capture(&mut self, var: VarId, assigns: bool) {
        if self.out.vars[var].owner != self.frame.id {
            *self.frame.instance.captures.entry(var).or_default() |= assigns;
        }
    }
}
