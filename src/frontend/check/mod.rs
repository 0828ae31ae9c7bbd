//! Gives every expression its type and meaning, once for each instance of its function.
//!
//! Instances are made on demand, depth first, so a caller knows all about its callees.
//!
//! Some things show only after code that depends on them: `let i = 0` is an integer because a
//! later line indexes with it. The checker notes such a *lesson* and checks the function again,
//! or the whole program for a lesson about a module constant. Lessons only accumulate, so this ends.

mod accessors;
mod annotation;
mod arguments;
mod arrays;
mod assign;
mod builtin;
mod call;
mod classes;
mod construct;
mod constructors;
mod convert;
mod declare;
mod decorators;
mod defaults;
mod entry;
mod expr;
mod facts;
mod flow;
mod frame;
mod function;
mod generics;
mod globals;
mod inherit;
mod instance;
mod interface;
mod invoke;
mod io;
mod literal;
mod logic;
mod lookout;
mod loops;
mod member;
mod method;
mod named_types;
mod objects;
mod operators;
mod resources;
mod returns;
mod roots;
mod scope;
mod shapes;
mod spreads;
mod stmt;
mod structs;
mod termination;
mod texture;
mod tracing;

pub use facts::*;
pub use loops::Loop;
pub use operators::result_type;

use super::errors;
use super::ids::{ClassId, FunctionId, InstanceId, ScopeId, StructId, Table};
use super::resolve::{Item, NameHasher, Program, Space};
use super::syntax::FunctionSyntax;
use super::types::{Ty, TypeArena, Types};
use crate::budget::Cost;
use crate::diagnostic::{Code, Diagnostic, Report};
use crate::source::{Sources, Span};
use frame::Frame;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use scope::Symbol;
use std::collections::HashMap;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// What outlives every attempt at checking a program.
pub struct Input<'a> {
    pub program: &'a Program<'a>,
    pub sources: &'a Sources,
    /// The host's values for constants of the compiled file.
    pub defines: &'a IndexMap<String, f64>,
    /// A word that an editor asks about.
    pub probe: Option<Span>,
    pub types: &'a TypeArena<'a>,
    /// Declarations inside functions.
    pub local_items: &'a typed_arena::Arena<Item<'a>>,
}

/// What one attempt teaches the next about the whole program. Positions are the keys.
#[derive(Default)]
pub struct Lessons<'a> {
    constants: FxHashMap<u32, Inference>,
    pub written_statics: FxHashSet<u32>,
    /// The distinct type arguments written after the name of each generic class.
    class_arguments: FxHashMap<u32, IndexMap<String, &'a ast::TsTypeParamInstantiation>>,
    /// The generic classes that a `new` names with no type arguments.
    bare_classes: FxHashSet<u32>,
    pub learnt: bool,
}

struct Checker<'a, 'r> {
    input: &'r Input<'a>,
    program: &'a Program<'a>,
    lessons: &'r mut Lessons<'a>,
    out: Checked<'a>,

    frame: Box<Frame<'a>>,
    /// The functions whose checking waits for the current one.
    #[expect(clippy::vec_box, reason = "frames are large, and move in and out")]
    waiting: Vec<Box<Frame<'a>>>,

    /// The parents of the scopes numbered after the program's own.
    scopes: Vec<ScopeId>,
    symbols: HashMap<(ScopeId, Space, Atom), (Symbol<'a>, Span), NameHasher>,
    /// What each item means as a value; `None` while that is being worked out.
    item_values: FxHashMap<*const Item<'a>, Option<Symbol<'a>>>,
    named_types: FxHashMap<(named_types::Origin<'a>, Vec<Ty<'a>>), Option<Ty<'a>>>,
    anonymous_structs: FxHashMap<Vec<(Atom, Ty<'a>, bool, bool)>, StructId>,
    shapes: FxHashMap<ScopeId, shapes::ShapeIndex>,
    classes: Table<ClassId, classes::Class<'a>>,
    members: FxHashMap<method::MemberKey, Symbol<'a>>,
    functions: Table<FunctionId, function::Function<'a>>,
    headers: FxHashMap<(FunctionId, Vec<Ty<'a>>), Rc<function::Header<'a>>>,
    instances: FxHashMap<instance::Key<'a>, InstanceId>,

    decorators: decorators::Ledger,
    spreads: spreads::Spreads,
    /// How many declarations are waiting on each other.
    declaration_depth: usize,
    /// Set at a limit, after which nothing more is instantiated.
    exhausted: bool,
    suggestions_left: usize,
}

/// One attempt. If it leaves `lessons.learnt` set, its result is to be dropped.
pub fn check<'a>(input: &Input<'a>, lessons: &mut Lessons<'a>) -> Checked<'a> {
    let mut out = Checked {
        types: Types::new(input.types, input.program.budget),
        vars: Table::default(),
        globals: Table::default(),
        instances: Table::default(),
        calls: Default::default(),
        entries: Vec::new(),
        exports: Vec::new(),
        exported_types: Vec::new(),
        roots: Vec::new(),
        derivative_uniformity: None,
        report: Report::default(),
        sighted: None,
    };
    let no_syntax = Rc::<FunctionSyntax>::default();
    let outside = out.add_instance(String::new(), no_syntax.clone());
    let mut checker = Checker {
        input,
        program: input.program,
        lessons,
        out,
        frame: Frame::new(outside, input.program.root.scope, no_syntax),
        waiting: Vec::new(),
        scopes: Vec::new(),
        symbols: Default::default(),
        item_values: Default::default(),
        named_types: Default::default(),
        anonymous_structs: Default::default(),
        shapes: Default::default(),
        classes: Table::default(),
        members: Default::default(),
        functions: Table::default(),
        headers: Default::default(),
        instances: Default::default(),
        decorators: Default::default(),
        spreads: Default::default(),
        declaration_depth: 0,
        exhausted: false,
        suggestions_left: crate::limits::SUGGESTIONS,
    };
    checker.check_program();
    checker.finish_looking();
    checker.out
}

impl<'a> Checker<'a, '_> {
    /// Reports a mistake in the current function. It is forgotten if that is checked again.
    fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.spend(1, Cost::Declaration);
        self.frame.instance.report.error(code, span, message)
    }

    /// Reports a mistake in something that is worked out only once, such as a type.
    fn lasting_error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.spend(1, Cost::Declaration);
        self.exhausted |= code == Code::Limit;
        self.out.report.error(code, span, message)
    }

    /// Reports a mistake in the current function. It is forgotten if that is checked again.
    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) {
        self.spend(1, Cost::Declaration);
        self.frame.instance.report.push(diagnostic);
    }

    /// Reports a mistake in something that is worked out only once, such as a type.
    #[cold]
    fn report_lasting(&mut self, diagnostic: Diagnostic) {
        self.spend(1, Cost::Declaration);
        self.exhausted |= diagnostic.code == Code::Limit;
        self.out.report.push(diagnostic);
    }

    /// Reports a mistaken expression, and gives what stands for it.
    #[cold]
    fn refuse(&mut self, diagnostic: Diagnostic) -> expr::Typed<'a> {
        let span = diagnostic.span;
        self.report(diagnostic);
        expr::Typed::error(span)
    }

    /// Reports a mistaken type, and gives what stands for it.
    #[cold]
    fn refuse_type(&mut self, diagnostic: Diagnostic) -> Ty<'a> {
        self.report_lasting(diagnostic);
        Ty::Error
    }

    /// Pays for work, and says whether it may go on.
    fn spend(&self, count: usize, each: Cost) -> bool {
        self.program.budget.spend(count, each)
    }

    /// Pays for checking the piece of syntax at `span`, and says whether that may go on.
    fn visit(&self, span: Span) -> bool {
        self.spend(self.frame.flow.size() / 4, Cost::Glance);
        self.program.budget.spend_at(span, 1, Cost::Node)
    }

    fn show(&self, ty: Ty<'a>) -> String {
        self.out.types.show(ty)
    }

    /// The source at `span`, if it is short enough to quote.
    fn quote(&self, span: Span) -> Option<&'a str> {
        Some(self.input.sources.text(span)).filter(|text| (1..=48).contains(&text.len()) && !text.contains('\n'))
    }

    fn not_built(&mut self, span: Span, name: &str) -> bool {
        self.report_lasting(match name {
            "f64" | "vec2f64" | "vec3f64" | "vec4f64" => errors::f64_not_built(span),
            "console" => errors::console_not_built(span),
            "grad" => errors::grad_not_built(span),
            "workgroup_size" => errors::kernels_not_built(span),
            _ => return false,
        });
        true
    }
}
