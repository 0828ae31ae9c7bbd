//! What the functions that have no source here do with their arguments.
//!
//! JavaScript's and the host's globals are taken to write nothing but what is listed. A function from an
//! import that cannot be followed may write all that it is given.

use super::Startup;
use super::calls::Arguments;
use super::heap::{Key, Slot, Thing, Things};
use crate::frontend::builtins::Builtin;
use crate::frontend::types::Ty;
use crate::source::Span;

impl<'a> Startup<'_, 'a> {
    /// A method of an array, a collection, a promise or a function.
    pub fn platform_method(
        &mut self,
        this: &Things<'a>,
        name: &str,
        arguments: &Arguments<'a>,
        at: Span,
    ) -> Things<'a> {
        let (elements, given, first) = (self.elements(this), arguments.all(), arguments.at(0));
        let visit = |startup: &mut Self| {
            let each = Arguments::listed([elements.clone(), elements.clone(), this.clone()]);
            startup.call_back(first, arguments.at(1), &each)
        };
        let held = match name {
            "call" => return self.call_back(this, first, &arguments.without_first()),
            "apply" => {
                let each = Arguments::each(self.elements(arguments.at(1)));
                return self.call_back(this, first, &each);
            }
            // Later arguments would shift, so binding any counts as the call.
            "bind" if arguments.has(1) => return this | &self.call_back(this, first, &arguments.without_first()),
            "bind" => {
                this.iter().for_each(|&function| self.add(Slot::This(function), first));
                return this.clone();
            }
            "push" | "unshift" | "fill" | "add" | "splice" | "copyWithin" | "reverse" | "clear" | "delete" => {
                self.write(this, &Key::Element, &given, at);
                return if name == "splice" { self.list(at, &elements) } else { this.clone() };
            }
            // A map keeps its second argument, and a typed array the elements of its first.
            "set" => {
                let stored = &self.elements(first) | arguments.at(1);
                self.write(this, &Key::Element, &stored, at);
                return this.clone();
            }
            "sort" | "pop" | "shift" => {
                self.write(this, &Key::Element, &Things::default(), at);
                visit(self);
                return if name == "sort" { this.clone() } else { elements };
            }
            "at" | "get" | "deref" => return elements,
            "find" | "findLast" => {
                visit(self);
                return elements;
            }
            "reduce" | "reduceRight" => {
                let start = if arguments.has(1) { arguments.at(1) } else { &elements };
                let step = |total| Arguments::listed([total, elements.clone(), Things::default(), this.clone()]);
                let total = start | &self.call_back(first, &Things::default(), &step(start.clone()));
                return start | &self.call_back(first, &Things::default(), &step(total));
            }
            "includes" | "indexOf" | "lastIndexOf" | "has" | "join" | "toString" | "keys" => Things::default(),
            "forEach" | "some" | "every" | "findIndex" | "findLastIndex" => {
                visit(self);
                return Things::default();
            }
            "map" => visit(self),
            "flatMap" => {
                let results = visit(self);
                self.flattened(&results)
            }
            "flat" if arguments.has(0) => self.all_within(&elements),
            "flat" => self.flattened(&elements),
            "concat" => &elements | &self.flattened(&given),
            "with" | "toSpliced" => &elements | &given,
            // Each entry is a list too.
            "entries" => &elements | &Things::from(Thing::Object(at)),
            "next" => return self.record(at, &elements),
            "then" | "catch" | "finally" => {
                &elements | &self.call_back(&given, &Things::default(), &Arguments::each(elements.clone()))
            }
            _ => {
                visit(self);
                self.call_back(arguments.at(1), &Things::default(), &Arguments::default());
                elements
            }
        };
        self.list(at, &held)
    }

    pub fn platform_function(&mut self, name: &str, arguments: &Arguments<'a>, at: Span) -> Things<'a> {
        let (given, first) = (arguments.all(), arguments.at(0));
        let held = match name {
            // Those of `Object` and `Reflect`. The `set` of a host's typed array takes no key.
            "assign" | "defineProperty" | "defineProperties" | "setPrototypeOf" | "deleteProperty" | "set"
                if name != "set" || arguments.has(2) =>
            {
                let sources = arguments.starting_at(1);
                let value = if name == "set" { sources } else { self.elements(&sources) };
                self.write(first, &Key::Unknown, &value, at);
                return first.clone();
            }
            // As in `Array.prototype.reverse.call(xs)`.
            "call" | "apply" | "construct" => return self.foreign_function(arguments, at),
            _ if Builtin::named(name).is_some_and(|forms| forms[0].op.acts()) => {
                self.write(first, &Key::Element, &Things::default(), at);
                return Things::default();
            }
            "freeze" | "seal" | "preventExtensions" | "Object" | "Proxy" => return given,
            "get" => return self.elements(first),
            "structuredClone" | "stringify" | "keys" | "isArray" => Things::default(),
            "clone" => return first.iter().copied().filter(|thing| !matches!(thing, Thing::Part(..))).collect(),
            "of" | "Array" | "array" | "fill" | "resolve" | "WeakRef" => given,
            "from" if arguments.has(1) => {
                let each = Arguments::listed([self.elements(first)]);
                self.call_back(arguments.at(1), arguments.at(2), &each)
            }
            "Map" | "WeakMap" | "fromEntries" | "create" => {
                let entries = self.elements(first);
                let values = if name == "create" { entries } else { self.elements(&entries) };
                return if name.ends_with("Map") { self.list(at, &values) } else { self.record(at, &values) };
            }
            "entries" => &self.elements(first) | &Things::from(Thing::Object(at)),
            _ => {
                let elements = self.elements(&given);
                &self.call_back(&given, &Things::default(), &Arguments::each(elements.clone())) | &elements
            }
        };
        self.list(at, &held)
    }

    pub fn foreign_function(&mut self, arguments: &Arguments<'a>, at: Span) -> Things<'a> {
        let reached = self.all_within(&arguments.all());
        let parts = reached.iter().copied().filter(|thing| matches!(thing, Thing::Part(..))).collect();
        self.write(&parts, &Key::Unknown, &Things::default(), at);
        self.call_back(&reached, &Things::default(), &Arguments::each(Thing::Foreign.into()));
        Thing::Foreign.into()
    }

    /// The object that is made at `site`, any of whose properties may be `value`.
    fn record(&mut self, site: Span, value: &Things<'a>) -> Things<'a> {
        self.define(Thing::Object(site), Key::Unknown, value);
        Thing::Object(site).into()
    }

    /// `things`, with each array replaced by its elements.
    fn flattened(&mut self, things: &Things<'a>) -> Things<'a> {
        let is_list = |ty: Ty<'a>| ty.is_object() && !self.checked.types.has_named_fields(ty);
        let is_kept = |thing: &Thing<'a>| !matches!(*thing, Thing::Part(_, ty) if is_list(ty));
        let kept: Things = things.iter().copied().filter(is_kept).collect();
        &kept | &self.elements(things)
    }

    /// `things`, and all that they hold at any depth.
    fn all_within(&mut self, things: &Things<'a>) -> Things<'a> {
        let (mut all, mut next) = (things.clone(), 0);
        while let Some(&thing) = all.get_index(next).filter(|_| self.pay(1)) {
            all.extend(self.elements(&thing.into()));
            next += 1;
        }
        all
    }
}
