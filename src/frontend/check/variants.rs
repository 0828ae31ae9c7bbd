//! What `when` leaves out of a variant, and the code that may mention it all the same.
//!
//! Code that a constant drops was written for another variant, where its types may differ. It is checked,
//! so that an editor can answer in it, but in a program with variants only an unknown name is a mistake there.
//!
//! ```text
//! declare const bones: when<SKINNED, storage<mat4[]>>;    Symbol::Missing
//! if (SKINNED) p = bones[0] * p;                          excused
//! p = bones[0] * p;                                       `bones` does not exist while `SKINNED` is false
//! ```

use super::Checker;
use super::body::literal::Hint;
use super::call::instance::InstanceNotes;
use super::scope::Symbol;
use super::typed::Typed;
use super::types::annotation::{TypeList, bare};
use crate::budget::Cost;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, InstanceId, ScopeId, StructId};
use crate::frontend::resolve::{Declared, FreeName, Item, ItemKind, Space};
use crate::frontend::syntax::At;
use crate::frontend::tree::{Global, GlobalKind};
use crate::frontend::types::{BOOL, Io, Ty};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, TsType};

#[derive(Default)]
pub struct Variance {
    /// The constant that decides the type of each declaration, by the span of its name.
    switches: FxHashMap<Span, GlobalId>,
    /// The structs that `when` has chosen over another type.
    chosen_structs: FxHashSet<StructId>,
    /// The locations that a field takes only in other variants, by the span of its name.
    pub gaps: FxHashMap<Span, Vec<Io>>,
}

/// How many aliases are followed in search of a `when`.
const ALIAS_DEPTH: usize = 4;

impl<'a> Checker<'a, '_> {
    /// Whether the current code is for another variant.
    pub fn is_excused(&self) -> bool {
        self.program.has_variants && !self.frame.flow.reachable
    }

    /// Checks something that does not run.
    pub fn as_dropped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (flow, first) = (self.jump(), self.frame.statements.len());
        let result = work(self);
        self.frame.flow = flow;
        self.frame.statements.truncate(first);
        result
    }

    /// `diagnostic` as this variant has it, if it does.
    pub fn in_this_variant(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        match (diagnostic.code, self.frame.switch) {
            (Code::Limit | Code::Recursion, _) => Some(diagnostic),
            _ if self.is_excused() => None,
            (Code::NotInVariant, _) | (_, None) => Some(diagnostic),
            (_, Some(switch)) => {
                Some(errors::in_variant(diagnostic, &self.state_of(switch), self.out.globals[switch].span))
            }
        }
    }

    /// Reports a member that `id` lacks. Dropped code is no excuse, unless it may be for another struct.
    pub fn report_unknown_member(&mut self, id: StructId, error: Diagnostic) {
        if self.is_excused()
            && !self.variance.chosen_structs.contains(&id)
            && self.out.types.structs[id].arguments.is_empty()
        {
            return self.frame.notes.report.push(error);
        }
        self.report(error);
    }

    /// Says what `constant` is, as in "`SKINNED` is false".
    pub fn state_of(&self, constant: GlobalId) -> String {
        let Global { name, ty, kind, .. } = &self.out.globals[constant];
        let value = if let GlobalKind::Constant(value) = kind { value.number().unwrap_or_default() } else { 0. };
        match ty {
            &BOOL => format!("`{name}` is {}", value != 0.),
            Ty::Key(keys) => format!("`{name}` is {:?}", keys[value as usize]),
            _ => format!("`{name}` is {value}"),
        }
    }

    /// Refuses a mention of `name`, which exists only where `condition` holds.
    pub fn refuse_missing(&mut self, name: &str, span: Span, condition: GlobalId) -> Typed<'a> {
        self.refuse(errors::not_in_variant(span, name, &self.state_of(condition), &self.out.globals[condition].name))
    }

    /// The condition of the field `name`, if `ty` lacks that in this variant.
    pub fn missing_field(&self, ty: Ty<'a>, name: &Atom) -> Option<GlobalId> {
        let Ty::Struct(id) = ty else { return None };
        let alternatives = self.out.types.structs[id].members.iter().map(|member| member.id).chain([id]);
        let mut missing = alternatives.flat_map(|id| &self.out.types.structs[id].missing);
        missing.find_map(|(_, field)| match field.ty {
            Ty::Missing(condition) if field.name == *name => Some(condition),
            _ => None,
        })
    }

    /// Whether `member` is `this.field` in a constructor, for a field that this variant lacks.
    pub fn initializes_missing_field(&self, member: &ast::MemberExpr) -> bool {
        let is_own = self.frame.construction.is_some() && member.obj.is_this();
        let (Some(Symbol::Var(this)), Some(name), true) = (self.this_symbol(), member.prop.as_ident(), is_own) else {
            return false;
        };
        self.missing_field(self.out.vars[this].ty, &name.sym).is_some()
    }

    /// Checks the value of something that does not exist. Gives it if it does anything, since then it must run.
    pub fn surplus(&mut self, value: &'a Expr) -> Option<Typed<'a>> {
        let (_, effects) =
            self.with_effects(|checker| checker.as_dropped(|checker| checker.operand(value, Hint::Type(Ty::Error))));
        effects.writes().then(|| self.value(value, Hint::None))
    }

    /// The arm of `when<...>` that this variant takes. With none, it gives the type that stands for that.
    pub fn chosen_arm(&mut self, arguments: TypeList<'a>, span: Span) -> Result<&'a TsType, Ty<'a>> {
        let ([condition, arms @ ..], 2..=3) = (arguments, arguments.len()) else {
            return Err(self.refuse_type(errors::malformed_type(span, "when", "when<CONDITION, T, Otherwise>")));
        };
        self.check_names_in(span);
        let (constant, holds) = match self.constant_named(condition) {
            Some(Symbol::Global(id))
                if let Global { kind: GlobalKind::Constant(Const::Number(value)), ty, .. } = self.out.globals[id]
                    && !matches!(ty, Ty::Key(_)) =>
            {
                (id, value != 0.)
            }
            Some(Symbol::Failed) => return Err(Ty::Error),
            _ => return Err(self.refuse_type(errors::condition_is_no_constant(condition.at()))),
        };
        arms.get(usize::from(!holds)).map(|arm| &**arm).ok_or(Ty::Missing(constant))
    }

    pub fn when_type(&mut self, arguments: TypeList<'a>, span: Span) -> Ty<'a> {
        let ty = self.chosen_arm(arguments, span).map_or_else(|ty| ty, |arm| self.annotation(arm));
        if let (Ty::Struct(id) | Ty::Array(&Ty::Struct(id), _), 3) = (ty.present(), arguments.len()) {
            self.variance.chosen_structs.insert(id);
        }
        ty
    }

    /// What `NAME` or `typeof NAME` means as a value, where a type stands.
    pub fn constant_named(&mut self, written: &'a TsType) -> Option<Symbol<'a>> {
        match bare(written) {
            TsType::TsTypeRef(reference) if reference.type_params.is_none() && self.type_named(written).is_none() => {
                self.value_named(&reference.type_name)
            }
            TsType::TsTypeQuery(query) => self.value_named(query.expr_name.as_ts_entity_name()?),
            _ => None,
        }
    }

    /// The first constant that the type at `written` depends on, as a condition or as a word.
    pub fn switch_in(&mut self, written: Span) -> Option<GlobalId> {
        self.program.has_variants.then(|| self.find_switch(written, self.outermost(self.frame.scope), ALIAS_DEPTH))?
    }

    fn find_switch(&mut self, written: Span, scope: ScopeId, depth: usize) -> Option<GlobalId> {
        let (program, mut follows_when) = (self.program, false);
        let names = program.locals(written).free_in(written);
        self.spend(names.len(), Cost::Item).then_some(())?;
        for FreeName { name, span, .. } in names {
            let is_condition = std::mem::replace(&mut follows_when, name == "when");
            let declared = |space| program.lookup(scope, name, space);
            let found = match (declared(Space::Type), declared(Space::Value)) {
                (Some(Declared::Item(id)), _) => match &program.items[id] {
                    Item { kind: ItemKind::Alias(alias), scope, .. }
                        if depth > 0 && !alias.type_ann.is_ts_type_lit() =>
                    {
                        self.find_switch(alias.type_ann.at(), *scope, depth - 1)
                    }
                    _ => None,
                },
                (_, Some(Declared::Item(id))) => match self.item_value(&program.items[id], *span) {
                    Symbol::Global(id) if is_condition || matches!(self.out.globals[id].ty, Ty::Key(_)) => Some(id),
                    _ => None,
                },
                // The condition is a member of this namespace, which no free name shows.
                (_, Some(Declared::Namespace(_))) if is_condition => {
                    self.out.globals.iter().find_map(|(id, global)| {
                        let rest = self.request.sources.text(Span::new(span.end, written.end)).strip_prefix('.')?;
                        rest.starts_with(self.request.sources.text(global.span)).then_some(id)
                    })
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// Notes whether a variant decides the type `written` of what is declared at `name`.
    pub fn note_switch(&mut self, name: Span, written: Option<&'a TsType>) {
        if let Some(switch) = written.and_then(|written| self.switch_in(written.at())) {
            self.variance.switches.insert(name, switch);
        }
    }

    /// The same for a local, which its initializer may have given such a type.
    pub fn inherit_switch(&mut self, name: Span) {
        self.variance.switches.extend(self.frame.switch.map(|switch| (name, switch)));
    }

    /// Notes that the current statement mentions what is declared at `name`.
    pub fn mention(&mut self, name: Span) {
        if self.program.has_variants && self.frame.flow.reachable {
            self.frame.switch = self.variance.switches.get(&name).copied().or(self.frame.switch);
        }
    }

    /// Takes back what is wrong only in this variant, in the functions that it does not run.
    pub fn excuse_idle_functions(&mut self, running: &FxHashSet<InstanceId>) {
        let live: Vec<_> = self.out.live_instances().collect();
        let mut dropped = petgraph::visit::Dfs::empty(&self.out.calls);
        for &id in &live {
            let InstanceNotes { is_in_dropped_code, dropped_callees, .. } = &self.notes[id];
            dropped.stack.extend(dropped_callees.iter().chain(is_in_dropped_code.then_some(&id)).map(|id| id.node()));
        }
        while dropped.next(&self.out.calls).is_some() {}
        for id in live.into_iter().filter(|id| !running.contains(id)) {
            let is_for_another = dropped.discovered.contains(id.node().index());
            self.notes[id].report.0.retain(|error| !is_for_another && error.code != Code::NotInVariant);
        }
    }
}
