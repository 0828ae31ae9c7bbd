//! Refuses a program whose files, as JavaScript loads them, may write what the shader uses.
//!
//! Nothing runs when a shader loads, so an initializer that the shader does not reach is skipped. A
//! file may then be shared with the host, but that code may be any JavaScript, and has no types. So
//! this is a points-to analysis of the syntax, in Andersen's style: it ignores order and callers,
//! and walks the code again until no name or property gains a [`Thing`].
//!
//! ```text
//! const data = new Float32Array(TABLE);    skipped
//! const down = [...TABLE].reverse();       skipped: it writes an object of its own
//! const down = TABLE.reverse();            refused, if the shader uses TABLE
//! ```

mod calls;
mod classes;
mod expressions;
mod heap;
mod platform;
mod statements;

use super::Checker;
use super::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, ItemId, ScopeId};
use crate::frontend::resolve::{Declared, ItemKind, Program, Space, binding_of};
use crate::frontend::syntax::At;
use crate::frontend::tree::Checked;
use crate::source::Span;
use crate::stack::with_stack;
use calls::Code;
use classes::ClassCode;
use heap::{Heap, Key, Slot, Thing, Things};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast as ast;

struct Startup<'s, 'a> {
    program: &'a Program<'a>,
    checked: &'s Checked<'a>,
    /// What the shader uses, by where each is declared.
    reached: FxHashMap<Span, GlobalId>,
    heap: Heap<'a>,
    functions: FxHashMap<Span, Code<'a>>,
    classes: FxHashMap<Span, ClassCode<'a>>,
    /// What this round has walked already.
    walked: FxHashSet<Slot<'a>>,
    context: Context<'a>,
    /// The initializer or static block that leads to the current code.
    starter: Span,
    /// Each write, with what it writes and its starter.
    writes: IndexMap<Span, (GlobalId, Span)>,
}

/// Where some code stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    scope: ScopeId,
    /// The function that `return` leaves.
    function: Span,
    /// The function, class or prototype whose `this` it sees.
    this: Option<Thing<'a>>,
    /// The object that `super` starts above.
    home: Option<Thing<'a>>,
}

impl Context<'_> {
    fn top(scope: ScopeId) -> Self {
        Self { scope, function: Span::default(), this: None, home: None }
    }
}

impl Checker<'_, '_> {
    pub fn refuse_startup_writes(&mut self) {
        if self.needs_retry || self.lasting.has_errors() || self.out.globals.len() == 0 {
            return;
        }
        // What has been checked as a value has no effects.
        let items = self.program.items.iter().filter(|(_, item)| {
            let symbol = self.item_values.get(&(*item as *const _)).copied().flatten();
            matches!(item.kind, ItemKind::Variable(..) | ItemKind::Class(_) | ItemKind::Enum(_))
                && !matches!(symbol, Some(Symbol::Global(_) | Symbol::Entry(_) | Symbol::Enum(_)))
        });
        let items: Vec<_> = items.map(|(id, _)| id).collect();
        if items.is_empty() {
            return;
        }
        let mut startup = Startup {
            program: self.program,
            checked: &self.out,
            reached: self.out.globals.iter().map(|(id, global)| (global.span, id)).collect(),
            heap: Heap::default(),
            functions: FxHashMap::default(),
            classes: FxHashMap::default(),
            walked: FxHashSet::default(),
            context: Context::top(self.program.root.scope),
            starter: Span::default(),
            writes: IndexMap::new(),
        };
        loop {
            startup.walked.clear();
            items.iter().for_each(|&item| _ = startup.item(item));
            if !std::mem::take(&mut startup.heap.has_grown) || self.program.budget.is_spent() {
                break;
            }
        }
        for (span, (global, starter)) in startup.writes {
            let declared = self.out.globals[global].span;
            let name = self.request.sources.text(declared);
            self.report_lasting(errors::write_while_loading(span, name, starter, declared));
        }
    }
}

impl<'a> Startup<'_, 'a> {
    fn within<T>(&mut self, context: Context<'a>, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = with_stack(|| walk(self));
        self.context = outer;
        result
    }

    /// Runs a top-level declaration, once a round, and gives what its name may hold.
    fn item(&mut self, id: ItemId) -> Things<'a> {
        let item = &self.program.items[id];
        if self.walked.insert(Slot::Item(id)) {
            let outer = std::mem::replace(&mut self.starter, item.span);
            let mut value = self.within(Context::top(item.scope), |startup| match &item.kind {
                ItemKind::Function(syntax, _) => startup.function(syntax.clone(), None),
                ItemKind::Variable(_, declarator) => {
                    startup.starter = declarator.at();
                    startup.optional(&declarator.init)
                }
                ItemKind::Member(source, key) => {
                    let owners = startup.expr(source);
                    startup.read(&owners, &Key::Named(key.clone()))
                }
                ItemKind::Snapshot(name) => startup.name(name),
                ItemKind::Class(class) => startup.class(class, Some(Slot::Item(id))),
                ItemKind::Enum(declared) => {
                    startup.starter = declared.at();
                    startup.enum_members(declared);
                    Things::default()
                }
                ItemKind::Interface(_) | ItemKind::Alias(_) | ItemKind::Wgsl(..) => Things::default(),
            });
            value.extend(self.reached.get(&item.span).and_then(|&global| self.whole(global)));
            self.add(Slot::Item(id), &value);
            self.starter = outer;
        }
        self.get(Slot::Item(id))
    }

    fn local(&self, name: &ast::Ident) -> Option<Slot<'a>> {
        binding_of(name).map(|binding| Slot::Local(self.program.locals(name.at()).bindings[binding].span))
    }

    fn name(&mut self, name: &'a ast::Ident) -> Things<'a> {
        if let Some(local) = self.local(name) {
            return self.get(local);
        }
        match self.program.lookup(self.context.scope, &name.sym, Space::Value) {
            Some(declared) => self.declared(declared),
            None => Thing::Platform(&name.sym).into(),
        }
    }

    fn declared(&mut self, declared: Declared) -> Things<'a> {
        match declared {
            Declared::Item(item) => self.item(item),
            Declared::Namespace(scope) => Thing::Namespace(scope).into(),
            Declared::Failed(_) => Thing::Foreign.into(),
        }
    }

    /// The member `name` of a namespace, or else all its members.
    fn members(&self, scope: ScopeId, name: Option<&Atom>) -> Vec<Declared> {
        let member = |name| self.program.member(scope, name, Space::Value);
        match name {
            Some(name) => member(name).into_iter().collect(),
            None => {
                let names = self.program.names(scope).take_while(|_| self.pay(1));
                names.filter_map(|(_, name)| member(name)).collect()
            }
        }
    }

    fn assign_name(&mut self, name: &ast::Ident, value: &Things<'a>, at: Span) {
        if let Some(local) = self.local(name) {
            self.add(local, value);
        } else if let Some(declared) = self.program.lookup(self.context.scope, &name.sym, Space::Value) {
            self.assign_declared(declared, value, at);
        }
    }

    fn assign_declared(&mut self, declared: Declared, value: &Things<'a>, at: Span) {
        if let Declared::Item(id) = declared {
            self.add(Slot::Item(id), value);
            if let Some(&global) = self.reached.get(&self.program.items[id].span) {
                self.note_write(global, at);
            }
        }
    }

    fn note_write(&mut self, global: GlobalId, at: Span) {
        self.writes.entry(at).or_insert((global, self.starter));
    }
}
