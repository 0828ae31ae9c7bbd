//! What a checked place lies in.

use super::flow::Path;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::ids::{GlobalId, NodeId, VarId};
use crate::frontend::tree::{Kind, Step, VarKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Var(VarId),
    Global(GlobalId),
    /// A value, or an object that an expression has built or a call has returned.
    Temporary,
}

impl<'a> Checker<'a, '_> {
    /// What `node` lies in, and whether it is all of that, or lanes of that.
    pub fn storage(&self, mut node: NodeId) -> (Storage, bool) {
        let (tree, mut is_whole) = (self.tree(), true);
        let is_object = |node: NodeId| self.out.types[tree[node].ty].is_object();
        loop {
            node = match tree[node].kind {
                Kind::Local(var) => return (Storage::Var(var), is_whole),
                Kind::Global(id) => return (Storage::Global(id), is_whole),
                Kind::Part(whole, _) | Kind::Index(whole, _) => {
                    is_whole &= !is_object(whole);
                    whole
                }
                Kind::Lanes(inner, _) | Kind::Narrowed(inner) | Kind::Pin(inner) | Kind::Pinned(inner) => inner,
                Kind::Read(place) => place,
                Kind::Assign(target, _) if is_object(node) => target,
                Kind::Block(list)
                    if is_object(node)
                        && let Some(last) = tree[list].last() =>
                {
                    *last
                }
                Kind::Call(callee, arguments, _) if self.out.instances[callee].returns_this => tree[arguments][0],
                _ => return (Storage::Temporary, is_whole),
            }
        }
    }

    /// The variable that `typed` names, if it is a name and nothing more.
    pub fn named_variable(&self, typed: &Typed<'a>) -> Option<VarId> {
        match (typed.access, self.storage(typed.node).0) {
            (Access::Variable, Storage::Var(var)) => Some(var),
            _ => None,
        }
    }

    /// The global that `typed` lies in, also through an alias.
    pub fn memory_of(&self, typed: &Typed<'a>) -> Option<GlobalId> {
        match self.storage(typed.node).0 {
            Storage::Global(id) => Some(id),
            Storage::Var(id) => self.locals[id].memory,
            Storage::Temporary => None,
        }
    }

    pub fn read_only_memory(&self, typed: &Typed<'a>) -> Option<GlobalId> {
        self.memory_of(typed).filter(|id| !self.out.globals[*id].is_writable())
    }

    /// How narrowing knows `typed`, if it is a variable or a part of one that can be told from the rest.
    pub fn path_of(&mut self, typed: &Typed<'a>) -> Option<Path> {
        let (mut node, mut steps) = (self.unread(typed.clone()).node, Vec::new());
        let (tree, terms) = (&self.frame.instance.body, &mut self.frame.terms);
        loop {
            let (whole, step) = match tree[node].kind {
                Kind::Local(var) => {
                    steps.reverse();
                    return Some(Path { var, steps });
                }
                Kind::Part(whole, index) => {
                    (whole, Some(Step::to_part(&self.out.types, self.out.types[tree[whole].ty], index as usize)))
                }
                Kind::Index(whole, index) => {
                    (whole, Some(Some(terms.step(&self.out, tree, index)).filter(|step| *step != Step::Any)?))
                }
                Kind::Narrowed(inner) | Kind::Pin(inner) | Kind::Pinned(inner) => (inner, None),
                Kind::Convert(inner)
                    if let Kind::Local(var) = tree[inner].kind
                        && self.locals[var].seen_as_optional.is_some() =>
                {
                    (inner, None)
                }
                _ => return None,
            };
            steps.extend(step);
            node = whole;
        }
    }

    /// Evaluates the object `source` here, and gives a leaf that goes on meaning that very object,
    /// whatever is assigned or called before its uses.
    pub fn keep_object(&mut self, source: &Typed<'a>) -> Typed<'a> {
        let is_fixed = |var: VarId| matches!(self.out.vars[var].kind, VarKind::Const | VarKind::This);
        // Only a method can change a temporary.
        let is_out_of_reach =
            self.storage(source.node).0 == Storage::Temporary && !self.out.types.measure(source.ty).holds.instance;
        match self.kind(source.node) {
            Kind::Local(var) if is_fixed(var) => source.clone(),
            _ if !source.ty.is_object() || is_out_of_reach => self.keep(source),
            _ => self.name_object(source),
        }
    }

    /// Gives the object `source` a name of its own here, and gives that.
    pub fn name_object(&mut self, source: &Typed<'a>) -> Typed<'a> {
        let name = self.new_var(&"object".into(), source.span, source.ty, VarKind::Const);
        self.initialize(name, source.clone());
        self.variable(name, source.span)
    }
}
