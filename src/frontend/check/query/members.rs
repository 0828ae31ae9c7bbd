//! What checking has shown of members, as plain data, for finding references and renaming.

use super::{Owner, Tie};
use crate::frontend::check::{Checker, Decisions, Request};
use crate::frontend::constant::Define;
use crate::frontend::ids::{ClassId, EnumId, Id, ScopeId, StructId};
use crate::frontend::types::{StructKind, Ty};
use crate::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;

/// What a member was looked up in.
#[derive(Clone, Copy)]
pub enum Holder {
    /// An index into [`Members::tables`].
    Table(usize),
    /// A vector, an array, a record or a library, whose members no file declares.
    BuiltIn,
}

#[derive(Default)]
pub struct Members {
    /// The declarations of each type's members, the inherited ones included. Those of one name are one member.
    pub tables: Vec<Vec<(Atom, Span)>>,
    /// Each name that was looked up. One in a generic function is here once for each instance.
    pub uses: Vec<(Span, Holder)>,
    /// Each object literal, and the name of each declared struct.
    pub shapes: Vec<(Span, Holder)>,
    /// Pairs of tables whose members are matched by name.
    pub matched_tables: Vec<(usize, usize)>,
    /// Pairs of declarations that are matched by name.
    pub matched_names: Vec<(Span, Span)>,
    /// The function bodies that have been checked.
    pub checked: Vec<Span>,
    /// The defines of a few variants in which dropped code may have types.
    pub other_variants: Vec<Vec<(String, Define)>>,
}

/// The owners of members other than structs, whose tables come first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Other {
    /// Its static members, or those of its instances.
    Class(ClassId, bool),
    Enum(EnumId),
    Namespace(ScopeId),
}

struct Gathering<'c, 'a, 'r> {
    checker: &'c Checker<'a, 'r>,
    found: Members,
    others: FxHashMap<Other, usize>,
}

pub fn members(request: &Request) -> Members {
    let checker = &Checker::run(request, Decisions::default(), true);
    let mut gathering = Gathering { checker, found: Members::default(), others: FxHashMap::default() };
    for (id, declared) in checker.out.types.structs.iter() {
        gathering.found.tables.push(checker.struct_table(id));
        gathering.found.shapes.extend((!declared.is_anonymous).then_some((declared.span, Holder::Table(id.index()))));
    }
    for class in checker.classes.ids() {
        [false, true].into_iter().for_each(|statics| _ = gathering.table(Other::Class(class, statics)));
    }
    for &(word, owner) in checker.member_uses.iter().flatten() {
        let holder = gathering.holder(owner);
        gathering.found.uses.extend(holder.map(|holder| (word, holder)));
    }
    for tie in checker.ties.borrow().iter() {
        match *tie {
            Tie::Builds(literal, ty) => {
                let holder = gathering.holder(Owner::Value(ty));
                gathering.found.shapes.extend(holder.map(|holder| (literal, holder)));
            }
            Tie::Structs(one, other) => gathering.found.matched_tables.push((one.index(), other.index())),
            Tie::Names(one, other) => gathering.found.matched_names.push((one, other)),
        }
    }
    let mut found = gathering.found;
    found.matched_tables.sort_unstable();
    found.matched_tables.dedup();
    found.checked.extend(&checker.checked_units);
    found.other_variants = checker.other_variants();
    found
}

impl Gathering<'_, '_, '_> {
    /// `None` where the type is not known.
    fn holder(&mut self, owner: Owner) -> Option<Holder> {
        Some(match owner {
            Owner::Value(ty) => match ty.present() {
                Ty::Struct(id) if matches!(self.checker.out.types.structs[id].kind, StructKind::Predeclared(_)) => {
                    Holder::BuiltIn
                }
                Ty::Struct(id) => Holder::Table(id.index()),
                Ty::Vector(..) | Ty::Array(..) | Ty::BindingArray(..) | Ty::Record(..) => Holder::BuiltIn,
                _ => return None,
            },
            Owner::Class(class) => self.table(Other::Class(class, true)),
            Owner::Enum(id) => self.table(Other::Enum(id)),
            Owner::Namespace(scope) => self.table(Other::Namespace(scope)),
            Owner::Library(_) => Holder::BuiltIn,
        })
    }

    fn table(&mut self, owner: Other) -> Holder {
        let (checker, tables) = (self.checker, &mut self.found.tables);
        Holder::Table(*self.others.entry(owner).or_insert_with(|| {
            let program = checker.program;
            tables.push(match owner {
                Other::Class(class, statics) => checker.class_table(class, statics).collect(),
                Other::Enum(id) => checker.enums[id].iter().map(|(name, (_, span))| (name.clone(), *span)).collect(),
                Other::Namespace(scope) => program
                    .names(scope)
                    .filter_map(|(space, name)| Some((name.clone(), program.site(scope, name, space)?.0)))
                    .collect(),
            });
            tables.len() - 1
        }))
    }
}

impl Checker<'_, '_> {
    fn class_table(&self, class: ClassId, statics: bool) -> impl Iterator<Item = (Atom, Span)> {
        let members = self.ancestry(class).flat_map(|class| &self.classes[class].members);
        let wanted = members.filter(move |((_, is_static), _)| *is_static == statics);
        wanted.map(|((name, _), member)| (name.clone(), member.span))
    }

    /// The members of a struct, of what it extends, and for a union of all that it may be.
    fn struct_table(&self, id: StructId) -> Vec<(Atom, Span)> {
        let (mut family, mut table, mut next) = (IndexSet::from([id]), Vec::new(), 0);
        while let Some(&id) = family.get_index(next) {
            let declared = &self.out.types.structs[id];
            family.extend(declared.bases.iter().copied().chain(declared.members.iter().map(|member| member.id)));
            if declared.members.is_empty() {
                table.extend(declared.declared_fields().into_iter().map(|field| (field.name, field.span)));
            }
            table.extend(self.class_of(id).into_iter().flat_map(|class| self.class_table(class, false)));
            next += 1;
        }
        table
    }
}
