//! What each name and property may hold, and what reading and writing a property do.

use super::Startup;
use super::calls::Arguments;
use crate::budget::Cost;
use crate::frontend::ids::{GlobalId, ItemId, ScopeId};
use crate::frontend::types::Ty;
use crate::source::Span;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use swc_atoms::Atom;

/// Something that has an identity, by the code that makes it. Numbers and strings have none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Thing<'a> {
    /// Any object of this type that lies in what the shader uses.
    Part(GlobalId, Ty<'a>),
    Object(Span),
    Function(Span),
    Class(Span),
    /// That of a class or a function.
    Prototype(Span),
    /// A function that runs when its property is read.
    Getter(Span),
    Setter(Span),
    Namespace(ScopeId),
    /// What JavaScript or the host provides, by the last name that led to it.
    Platform(&'a str),
    /// What comes from an import that cannot be followed.
    Foreign,
}

pub type Things<'a> = IndexSet<Thing<'a>, FxBuildHasher>;

impl<'a> From<Thing<'a>> for Things<'a> {
    fn from(thing: Thing<'a>) -> Self {
        Self::from_iter([thing])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot<'a> {
    Item(ItemId),
    /// A local, by its declaration.
    Local(Span),
    This(Thing<'a>),
    Result(Span),
    Inherited(Thing<'a>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Named(Atom),
    /// A position in a list.
    Element,
    /// A computed key, which may be any.
    Unknown,
}

impl Key {
    pub fn name(&self) -> Option<&Atom> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}

#[derive(Default)]
pub struct Heap<'a> {
    slots: FxHashMap<Slot<'a>, Things<'a>>,
    properties: FxHashMap<Thing<'a>, IndexMap<Key, Things<'a>>>,
    pub has_grown: bool,
}

fn grow<'a>(held: &mut Things<'a>, value: &Things<'a>) -> bool {
    let before = held.len();
    held.extend(value);
    held.len() > before
}

impl<'a> Startup<'_, 'a> {
    /// Pays for handling `count` things, and says whether the work may go on.
    pub fn pay(&self, count: usize) -> bool {
        self.program.budget.spend(count, Cost::Item)
    }

    pub fn get(&self, slot: Slot<'a>) -> Things<'a> {
        self.heap.slots.get(&slot).filter(|held| self.pay(held.len())).cloned().unwrap_or_default()
    }

    pub fn add(&mut self, slot: Slot<'a>, value: &Things<'a>) {
        if !value.is_empty() && self.pay(value.len()) {
            self.heap.has_grown |= grow(self.heap.slots.entry(slot).or_default(), value);
        }
    }

    /// Gives an object a property as it is made, which is no write.
    pub fn define(&mut self, owner: Thing<'a>, key: Key, value: &Things<'a>) {
        if !value.is_empty() && self.pay(value.len()) {
            self.heap.has_grown |= grow(self.heap.properties.entry(owner).or_default().entry(key).or_default(), value);
        }
    }

    /// The list that is made at `site`.
    pub fn list(&mut self, site: Span, elements: &Things<'a>) -> Things<'a> {
        self.define(Thing::Object(site), Key::Element, elements);
        Thing::Object(site).into()
    }

    pub fn whole(&self, global: GlobalId) -> Option<Thing<'a>> {
        part(global, self.checked.globals[global].ty)
    }

    /// `thing` and what it inherits from, but nothing above one that `is_last`.
    pub fn lineage(&self, thing: Thing<'a>, is_last: impl Fn(Thing<'a>) -> bool) -> Things<'a> {
        let (mut lineage, mut next) = (Things::from(thing), 0);
        while let Some(&level) = lineage.get_index(next).filter(|_| self.pay(1)) {
            if !is_last(level) {
                lineage.extend(self.get(Slot::Inherited(level)));
            }
            next += 1;
        }
        lineage
    }

    fn own(&self, owner: Thing<'a>, key: &Key) -> Things<'a> {
        // A class may extend one that has no source here.
        if owner == Thing::Foreign {
            return owner.into();
        }
        if let Thing::Part(global, Ty::Struct(id)) = owner {
            let fields = self.checked.types.structs[id].fields.iter().take_while(|_| self.pay(1));
            let fields = fields.filter(|field| key.name().is_none_or(|name| *name == field.name));
            return fields.filter_map(|field| part(global, field.ty)).collect();
        }
        if let Thing::Part(global, ty) = owner {
            let is_element = key.name().is_none() || matches!(ty, Ty::Record(..));
            return ty.indexed().filter(|_| is_element).and_then(|(ty, _)| part(global, ty)).into_iter().collect();
        }
        let Some(properties) = self.heap.properties.get(&owner) else { return Things::default() };
        let held: Vec<_> = match key {
            Key::Named(name) if name == "length" => properties.get(key).into_iter().collect(),
            Key::Named(_) => [key, &Key::Unknown].into_iter().filter_map(|key| properties.get(key)).collect(),
            _ => properties.values().collect(),
        };
        held.into_iter().filter(|held| self.pay(held.len())).flatten().copied().collect()
    }

    fn has_own(&self, owner: Thing<'a>, key: &Key) -> bool {
        key.name().is_some() && self.heap.properties.get(&owner).is_some_and(|properties| properties.contains_key(key))
    }

    /// Whether the program gives `owner` the property `key`, and does not leave that to the platform.
    pub fn has(&self, owner: Thing<'a>, key: &Key) -> bool {
        self.lineage(owner, |_| false).into_iter().any(|level| self.has_own(level, key))
    }

    /// What `owner` and those above it keep under `key`, with accessors as they are.
    fn find(&self, owner: Thing<'a>, key: &Key) -> Things<'a> {
        let hides = |level| *key == Key::Element || matches!(level, Thing::Prototype(_)) && self.has_own(level, key);
        self.lineage(owner, hides).into_iter().flat_map(|level| self.own(level, key)).collect()
    }

    pub fn read(&mut self, owners: &Things<'a>, key: &Key) -> Things<'a> {
        self.read_for(owners, key, owners)
    }

    /// Reads a property whose getter has `this` as its receiver.
    pub fn read_for(&mut self, owners: &Things<'a>, key: &Key, this: &Things<'a>) -> Things<'a> {
        let mut value = Things::default();
        for &owner in owners {
            match owner {
                Thing::Foreign | Thing::Platform(_) => _ = value.insert(owner),
                Thing::Class(span) | Thing::Function(span) if key.name().is_some_and(|name| name == "prototype") => {
                    value.insert(Thing::Prototype(span));
                }
                Thing::Namespace(scope) => {
                    self.members(scope, key.name()).into_iter().for_each(|member| value.extend(self.declared(member)));
                }
                _ => self.find(owner, key).into_iter().for_each(|found| match found {
                    Thing::Getter(function) => value.extend(self.run(function, this, &Arguments::default())),
                    Thing::Setter(_) => {}
                    other => _ = value.insert(other),
                }),
            }
        }
        value
    }

    /// What iterating over `owners`, or spreading them, gives.
    pub fn elements(&mut self, owners: &Things<'a>) -> Things<'a> {
        self.read(owners, &Key::Element)
    }

    pub fn write(&mut self, owners: &Things<'a>, key: &Key, value: &Things<'a>, at: Span) {
        for &owner in owners {
            match owner {
                Thing::Part(global, _) => self.note_write(global, at),
                Thing::Namespace(scope) => {
                    self.members(scope, key.name())
                        .into_iter()
                        .for_each(|member| self.assign_declared(member, value, at));
                }
                _ => {
                    self.write_static(owner, key, at);
                    self.run_setters(owner, key, owners, value);
                    self.define(owner, key.clone(), value);
                }
            }
        }
    }

    pub fn run_setters(&mut self, owner: Thing<'a>, key: &Key, this: &Things<'a>, value: &Things<'a>) {
        for found in self.find(owner, key) {
            if let Thing::Setter(function) = found {
                self.run(function, this, &Arguments::each(value.clone()));
            }
        }
    }
}

fn part(global: GlobalId, ty: Ty) -> Option<Thing> {
    (!matches!(ty.present(), Ty::Scalar(_) | Ty::Key(_))).then_some(Thing::Part(global, ty.present()))
}
