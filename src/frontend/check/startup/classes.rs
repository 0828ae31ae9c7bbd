//! Classes: what runs where one is defined, and what `new` runs.

use super::calls::Arguments;
use super::heap::{Key, Slot, Thing, Things};
use super::{Context, Startup};
use crate::frontend::ids::GlobalId;
use crate::frontend::syntax::{At, FunctionSyntax};
use crate::source::Span;
use swc_ecma_ast::{self as ast, ClassMember, Expr, MethodKind};

/// The methods that JavaScript calls with no call in the source, besides those with computed keys.
const IMPLICIT: [&str; 4] = ["valueOf", "toString", "toJSON", "then"];

#[derive(Clone)]
pub struct ClassCode<'a> {
    /// That of its instances' fields.
    context: Context<'a>,
    constructor: Option<Span>,
    fields: Vec<(Key, &'a Expr)>,
    /// The static fields that the shader uses.
    statics: Vec<(Key, GlobalId)>,
}

fn private_key(name: &ast::PrivateName) -> (Key, Span) {
    (Key::Named(format!("#{}", name.name).into()), name.at())
}

impl<'a> Startup<'_, 'a> {
    /// Defines a class. Its static code sees it under `name` already.
    pub fn class(&mut self, syntax: &'a ast::Class, name: Option<Slot<'a>>) -> Things<'a> {
        let span = syntax.at();
        let (class, prototype) = (Thing::Class(span), Thing::Prototype(span));
        let (bases, itself) = (self.optional(&syntax.super_class), Things::from(class));
        let prototypes = self.read(&bases, &Key::Named("prototype".into()));
        self.add(Slot::Inherited(class), &bases);
        self.add(Slot::Inherited(prototype), &prototypes);
        self.define(prototype, Key::Named("constructor".into()), &itself);
        name.into_iter().chain([Slot::This(class)]).for_each(|slot| self.add(slot, &itself));

        let context = Context { this: Some(prototype), home: Some(prototype), ..self.context };
        let mut code = ClassCode { context, constructor: None, fields: Vec::new(), statics: Vec::new() };
        let owner = |is_static| if is_static { class } else { prototype };
        let mut static_fields = Vec::new();
        for member in &syntax.body {
            let ((key, at), is_static, value) = match member {
                ClassMember::Constructor(constructor) if constructor.body.is_some() => {
                    self.function(FunctionSyntax::constructor(constructor).into(), Some(prototype));
                    code.constructor = Some(constructor.at());
                    continue;
                }
                ClassMember::Method(method) => {
                    let key = self.key(&method.key);
                    self.method(owner(method.is_static), key, method.kind, &method.function);
                    continue;
                }
                ClassMember::PrivateMethod(method) => {
                    self.method(owner(method.is_static), private_key(&method.key).0, method.kind, &method.function);
                    continue;
                }
                ClassMember::ClassProp(field) => {
                    ((self.key(&field.key), field.key.at()), field.is_static, &field.value)
                }
                ClassMember::PrivateProp(field) => (private_key(&field.key), field.is_static, &field.value),
                ClassMember::AutoAccessor(field) => ((Key::Unknown, field.at()), field.is_static, &field.value),
                _ => continue,
            };
            if let Some(&global) = self.reached.get(&at) {
                self.define(class, key.clone(), &self.whole(global).into_iter().collect());
                code.statics.push((key.clone(), global));
            }
            let fields = if is_static { &mut static_fields } else { &mut code.fields };
            fields.extend(value.as_deref().map(|value| (key, value)));
        }
        self.classes.insert(span, code);

        let (outer, is_top_level) = (self.starter, matches!(name, Some(Slot::Item(_))));
        self.within(Context { this: Some(class), home: Some(class), ..self.context }, |startup| {
            for (key, value) in static_fields {
                startup.starter = if is_top_level { value.at() } else { outer };
                let value = startup.expr(value);
                startup.define(class, key, &value);
            }
            for block in syntax.body.iter().filter_map(ClassMember::as_static_block) {
                startup.starter = if is_top_level { block.at() } else { outer };
                startup.statements(&block.body.stmts);
            }
        });
        self.starter = outer;
        self.decorate(syntax, &itself);
        itself
    }

    /// Runs the decorators of a class and of its members.
    fn decorate(&mut self, syntax: &'a ast::Class, class: &Things<'a>) {
        let of_members = syntax.body.iter().flat_map(|member| match member {
            ClassMember::Method(method) => &method.function.decorators[..],
            ClassMember::ClassProp(field) => &field.decorators,
            ClassMember::AutoAccessor(field) => &field.decorators,
            _ => &[],
        });
        for decorator in syntax.decorators.iter().chain(of_members) {
            let functions = self.expr(&decorator.expr);
            self.call_back(&functions, &Things::default(), &Arguments::listed([class.clone()]));
        }
    }

    pub fn method(&mut self, owner: Thing<'a>, key: Key, kind: MethodKind, function: &'a ast::Function) {
        let syntax = FunctionSyntax::function(function);
        let span = syntax.span;
        self.function(syntax.into(), Some(owner));
        if key.name().is_none_or(|name| IMPLICIT.contains(&name.as_str())) {
            let this = if let Thing::Object(_) = owner { owner.into() } else { self.get(Slot::This(owner)) };
            if !this.is_empty() {
                // If this gives an iterator, what that gives are the object's elements.
                let iterator = self.run(span, &this, &Arguments::default());
                let next = self.read(&iterator, &Key::Named("next".into()));
                let steps = &self.call_back(&next, &iterator, &Arguments::default()) | &iterator;
                let elements = self.read(&steps, &Key::Named("value".into()));
                this.into_iter().for_each(|object| self.define(object, Key::Element, &elements));
            }
        }
        let method = match kind {
            MethodKind::Method => Thing::Function(span),
            MethodKind::Getter => Thing::Getter(span),
            MethodKind::Setter => Thing::Setter(span),
        };
        self.define(owner, key, &method.into());
    }

    /// Runs the constructors of `classes` on `objects`, and gives what `new` does.
    pub fn construct(
        &mut self,
        classes: &Things<'a>,
        objects: &Things<'a>,
        arguments: &Arguments<'a>,
        at: Span,
    ) -> Things<'a> {
        let mut result = objects.clone();
        for &class in classes {
            if let Thing::Class(span) | Thing::Function(span) = class {
                objects.iter().for_each(|&object| self.add(Slot::Inherited(object), &Thing::Prototype(span).into()));
            }
            result.extend(self.initialize(class, objects, arguments, at));
        }
        result
    }

    /// `super(...)`.
    pub fn construct_base(&mut self, arguments: &Arguments<'a>, at: Span) -> Things<'a> {
        let Some(Thing::Prototype(span)) = self.context.home else { return Things::default() };
        let (bases, this) = (self.get(Slot::Inherited(Thing::Class(span))), self.this());
        bases.into_iter().flat_map(|base| self.initialize(base, &this, arguments, at)).collect()
    }

    fn initialize(
        &mut self,
        class: Thing<'a>,
        objects: &Things<'a>,
        arguments: &Arguments<'a>,
        at: Span,
    ) -> Things<'a> {
        // A class with no constructor passes its arguments to its base's.
        let has_constructor = |class| self.class_code(class).is_some_and(|code| code.constructor.is_some());
        let mut result = Things::default();
        for level in self.lineage(class, has_constructor) {
            let Thing::Class(span) = level else {
                result.extend(self.invoke(&level.into(), objects, arguments, at));
                continue;
            };
            let Some(code) = self.classes.get(&span).filter(|code| self.pay(code.fields.len() + code.statics.len()))
            else {
                continue;
            };
            let (ClassCode { context, constructor, fields, .. }, this) =
                (code.clone(), Slot::This(Thing::Prototype(span)));
            self.add(this, objects);
            if self.walked.insert(this) {
                for (key, value) in fields {
                    let value = self.within(context, |startup| startup.expr(value));
                    self.get(this).into_iter().for_each(|object| self.define(object, key.clone(), &value));
                }
            }
            result.extend(constructor.into_iter().flat_map(|constructor| self.run(constructor, objects, arguments)));
        }
        result
    }

    fn class_code(&self, class: Thing<'a>) -> Option<&ClassCode<'a>> {
        if let Thing::Class(span) = class { self.classes.get(&span) } else { None }
    }

    /// Notes a write to `owner`, if that is a class and the shader reads such a static through it.
    pub fn write_static(&mut self, owner: Thing<'a>, key: &Key, at: Span) {
        let classes = self.lineage(owner, |level| !matches!(level, Thing::Class(_))).into_iter();
        let classes = classes.filter_map(|level| self.class_code(level));
        let mut statics = classes.flat_map(|code| &code.statics).take_while(|_| self.pay(1));
        let written = statics.find(|(name, _)| name == key || *key == Key::Unknown).map(|(_, global)| *global);
        drop(statics);
        written.into_iter().for_each(|global| self.note_write(global, at));
    }

    /// The objects that `super` looks in, and the key that it looks for.
    fn above(&mut self, member: &'a ast::SuperPropExpr) -> (Things<'a>, Key) {
        let key = match &member.prop {
            ast::SuperProp::Ident(name) => Key::Named(name.sym.clone()),
            ast::SuperProp::Computed(key) => self.computed_key(&key.expr),
        };
        (self.context.home.map(|home| self.get(Slot::Inherited(home))).unwrap_or_default(), key)
    }

    pub fn read_super(&mut self, member: &'a ast::SuperPropExpr) -> Things<'a> {
        let (bases, key) = self.above(member);
        self.read_for(&bases, &key, &self.this())
    }

    pub fn assign_super(&mut self, member: &'a ast::SuperPropExpr, value: &Things<'a>, at: Span) {
        let ((bases, key), this) = (self.above(member), self.this());
        bases.into_iter().for_each(|base| self.run_setters(base, &key, &this, value));
        self.write(&this, &key, value, at);
    }
}
