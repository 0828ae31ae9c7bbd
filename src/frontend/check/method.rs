//! Calls of methods: on an object, on a class, and through `super`.

use super::arguments::Evaluated;
use super::classes::{Member, MemberKind, member_name};
use super::expr::{Access, Typed};
use super::function::{ParameterType, Role};
use super::instance::This;
use super::invoke::Site;
use super::literal::Hint;
use super::lookout::Among;
use super::scope::Symbol;
use super::{Checker, Receiver};
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::effects::Root;
use crate::frontend::ids::{ClassId, FunctionId, StructId};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, CallSyntax, FunctionSyntax};
use crate::frontend::types::{Callable, StructKind, Ty};
use crate::source::Span;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// A member of a class: its declaration, and for an instance member the struct that binds its
/// class's type arguments.
pub type MemberKey = (ClassId, Span, Option<StructId>);

/// What a member is used on.
#[derive(Clone)]
pub struct Bound<'a> {
    pub this: This,
    pub object: Option<Typed<'a>>,
    pub receiver: Receiver,
}

impl<'a> Bound<'a> {
    pub fn object(object: Typed<'a>, id: StructId) -> Self {
        Self { this: This::Object(id), object: Some(object), receiver: Receiver::Object }
    }

    pub fn class(class: ClassId) -> Self {
        Self { this: This::Class(class), object: None, receiver: Receiver::None }
    }

    pub fn site(self, function: FunctionId, span: Span, mark: usize) -> Site<'a> {
        let object: Option<Evaluated> = self.object.map(|object| (object, mark));
        Site { this: self.this, object, receiver: self.receiver, ..Site::new(function, span) }
    }
}

impl<'a> Checker<'a, '_> {
    /// The function for a method or an accessor's half, which `owner` declares at `span`.
    pub(super) fn member_function(
        &mut self,
        owner: ClassId,
        this: This,
        name: &Atom,
        span: Span,
        syntax: &Rc<FunctionSyntax<'a>>,
        marker: &'static str,
    ) -> FunctionId {
        let level = if let This::Object(id) = this { Some(self.level(id, owner)) } else { None };
        let key = (owner, syntax.span, level);
        if let Some(Symbol::Function(Callable::Declared(function), _)) = self.members.get(&key) {
            return *function;
        }
        let scope = match level.map(|level| self.out.types.structs[level].kind) {
            Some(StructKind::Class(_, scope)) => scope,
            _ => self.classes[owner].scope,
        };
        let function = self.new_function(
            name,
            self.prefix(scope).to_owned(),
            span,
            syntax.clone(),
            scope,
            Role::Member(owner, marker),
        );
        self.functions[function].this = level.map_or(This::Class(owner), This::Object);
        self.members.insert(key, Symbol::Function(Callable::Declared(function), None));
        function
    }

    /// The method or accessor `name` of a struct. Reports one that is missing or hidden.
    pub(super) fn instance_member(&mut self, id: StructId, name: &Atom, at: Span) -> Option<(ClassId, Member<'a>)> {
        let class = self.class_of(id);
        let start = self.home().filter(|home| {
            name.starts_with('#') && class.is_some_and(|class| self.ancestry(class).any(|above| above == *home))
        });
        if let Some((owner, member)) = start.or(class).and_then(|class| self.find_member(class, name, false)) {
            return self.check_visible(member.visibility, owner, class, name, at).then_some((owner, member));
        }
        let fields = &self.out.types.structs[id].fields;
        if fields.iter().any(|field| field.marks_a_mistake()) {
            return None;
        }
        let mut names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
        names.extend(class.iter().flat_map(|&class| self.member_names(class, false)));
        let (near, ty) = (self.nearest(name, names), self.show(Ty::Struct(id)));
        let is_static = class.is_some_and(|class| self.find_member(class, name, true).is_some());
        let error = self.error(
            if class.is_some() { Code::BadMember } else { Code::UnknownName },
            at,
            format!("`{ty}` has no member `{name}`"),
        );
        if is_static {
            error.help(format!("it is static; use it on the class: `{ty}.{name}`"))
        } else {
            error.did_you_mean(near)
        };
        None
    }

    fn member_names(&self, class: ClassId, statics: bool) -> Vec<Atom> {
        let keys = self.ancestry(class).flat_map(|class| self.classes[class].members.keys());
        keys.filter(|(_, is_static)| *is_static == statics).map(|(name, _)| name.clone()).collect()
    }

    /// The static member `name` of `class`. Reports one that is missing or hidden.
    pub(super) fn class_member(&mut self, class: ClassId, name: &Atom, at: Span) -> Option<(ClassId, Member<'a>)> {
        self.look(at, Among::Statics(class));
        // A `#` static is not inherited.
        match self.find_member(class, name, true).filter(|(owner, _)| *owner == class || !name.starts_with('#')) {
            Some((owner, member)) => {
                self.check_visible(member.visibility, owner, None, name, at).then_some((owner, member))
            }
            None => {
                let (near, shown) =
                    (self.nearest(name, self.member_names(class, true)), self.classes[class].name.clone());
                let on_instances = self.find_member(class, name, false).is_some();
                let error =
                    self.error(Code::BadMember, at, format!("the class `{shown}` has no static member `{name}`"));
                if on_instances {
                    error.help(format!("it belongs to each object; make one with `new {shown}(...)`"))
                } else {
                    error.did_you_mean(near)
                };
                None
            }
        }
    }

    pub(super) fn method(
        &mut self,
        member: &'a ast::MemberExpr,
        optional: bool,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let Some((name, at)) = member_name(&member.prop) else {
            return self.fail(
                Code::BadFunction,
                member.at(),
                "the function to call must be known when compiling",
                "name it after a dot",
            );
        };
        let (bound, found) = match self.path(&member.obj) {
            Some(Symbol::Math) => {
                return match self.math_member(&name, at, Hint::None).ty {
                    Ty::Function(callable) => self.call_callable(callable, None, call, hint),
                    Ty::Error => Typed::error(call.span),
                    _ => self.fail(
                        Code::UnknownFunction,
                        at,
                        format!("`Math.{name}` is a number"),
                        "remove the parentheses",
                    ),
                };
            }
            Some(Symbol::Class(class)) => (Bound::class(class), self.class_member(class, &name, at)),
            _ => {
                let object = self.object(&member.obj, optional);
                self.look(at, Among::Members(object.ty));
                match object.ty {
                    Ty::Array(..) => return self.array_method(object, &name, at, call),
                    Ty::Struct(id) if self.class_of(id).is_some() => {
                        (Bound::object(object, id), self.instance_member(id, &name, at))
                    }
                    Ty::Error => return Typed::error(call.span),
                    ty => {
                        let is_builtin = crate::frontend::builtins::Builtin::named(&name).is_some();
                        let help = if is_builtin {
                            format!("call the function: `{name}(value, ...)`")
                        } else {
                            "only classes and arrays have methods".into()
                        };
                        return self.fail(
                            Code::BadMember,
                            at,
                            format!("`{}` has no method `{name}`", self.show(ty)),
                            help,
                        );
                    }
                }
            }
        };
        self.call_member(bound, found, &name, at, call)
    }

    fn call_member(
        &mut self,
        bound: Bound<'a>,
        found: Option<(ClassId, Member<'a>)>,
        name: &Atom,
        at: Span,
        call: CallSyntax<'a>,
    ) -> Typed<'a> {
        let Some((owner, member)) = found else { return Typed::error(call.span) };
        let (syntax, annotation) = match &member.kind {
            MemberKind::Method(syntax) => (syntax, None),
            MemberKind::FunctionField(syntax, annotation) => (syntax, *annotation),
            other => {
                return self.fail(
                    Code::BadMember,
                    at,
                    format!("`{name}` is {}, not a method", other.noun()),
                    "remove the parentheses",
                );
            }
        };
        let built = self.frame.constructing.and_then(|(level, _)| self.class_of(level));
        let is_on_this = bound.object.as_ref().is_some_and(|object| self.quote(object.span) == Some("this"));
        if matches!(member.kind, MemberKind::FunctionField(..))
            && is_on_this
            && built.is_some_and(|built| self.ancestry(built).all(|class| class != owner))
        {
            let message = format!("a subclass's field `{name}` is not assigned yet while its base is constructed");
            return self.fail(Code::TooEarly, at, message, "make it a method");
        }
        let function = self.member_function(owner, bound.this, name, member.span, syntax, "");
        let through = annotation.and_then(|written| {
            self.in_scope(self.functions[function].scope, |checker| checker.function_annotation(function, written))
        });
        self.refuse_abstract(&member, name, at);
        let dropped = self.dropped_parameters(owner, bound.this, name, syntax.parameters.len());
        let site = Site {
            through,
            dropped,
            type_arguments: call.type_arguments,
            ..bound.site(function, call.span, self.mark())
        };
        let inputs = self.inputs(call.arguments);
        self.call_site(site, inputs)
    }

    /// Whether each `return` of a method of `class` gives `this`, or a chain on it of methods that
    /// do. A call is then another name of its receiver. `fuel` bounds the search.
    pub(super) fn returns_receiver(&self, class: ClassId, method: &FunctionSyntax<'a>, fuel: &mut u32) -> bool {
        method.returns_only(|mut expr| {
            loop {
                expr = syntax::unparenthesized(expr);
                let Some(member) = expr.as_call().and_then(|call| call.callee.as_expr()?.as_member()) else {
                    return expr.is_this();
                };
                let found = member.prop.as_ident().and_then(|name| self.find_member(class, &name.sym, false));
                *fuel = fuel.saturating_sub(1);
                match found {
                    Some((_, Member { kind: MemberKind::Method(inner), .. }))
                        if *fuel > 0 && self.returns_receiver(class, &inner, fuel) =>
                    {
                        expr = &member.obj
                    }
                    _ => return false,
                }
            }
        })
    }

    /// What callers may pass to an overridden method beyond the `taken` parameters of its override.
    fn dropped_parameters(&mut self, owner: ClassId, this: This, name: &Atom, taken: usize) -> Vec<ParameterType<'a>> {
        let key = (name.clone(), matches!(this, This::Class(_)));
        let methods = self.ancestry(owner).skip(1).filter_map(|above| match self.classes[above].members.get(&key)? {
            Member { kind: MemberKind::Method(syntax), span, .. }
                if syntax.parameters.len() > taken && syntax.type_parameters.is_empty() =>
            {
                Some((above, *span, syntax.clone()))
            }
            _ => None,
        });
        let Some((above, span, syntax)) = methods.max_by_key(|(.., syntax)| syntax.parameters.len()) else {
            return Vec::new();
        };
        let function = self.member_function(above, this, name, span, &syntax, "");
        self.header(function, &[]).parameters[taken..].to_vec()
    }

    /// An abstract class's own methods are checked, and may call its abstract ones, but can never run.
    pub(super) fn refuse_abstract(&mut self, member: &Member<'a>, name: &str, at: Span) {
        if member.is_abstract && self.frame.flow.reachable {
            let mut error = Diagnostic::error(
                Code::BadMember,
                at,
                format!("`{name}` is abstract, and nothing here says which class implements it"),
            );
            error.help("a GPU has no dynamic dispatch; take a type parameter: `<T extends Base>(value: T)`");
            self.frame.instance.if_emitted.get_or_insert(error.into());
        }
    }

    /// What `super.name` is used on, and the base class's member of that name.
    pub(super) fn through_super(
        &mut self,
        member: &'a ast::SuperPropExpr,
    ) -> Option<(Bound<'a>, ClassId, Member<'a>, Atom)> {
        let span = member.at();
        let base = self.home().and_then(|home| self.base_of(home));
        let (Some(base), Some(name), Some(this)) =
            (base, member.prop.as_ident(), self.find(&"this".into(), Space::Value))
        else {
            self.error(Code::BadMember, span, "`super.name` is for the members of a class that extends another");
            return None;
        };
        let bound = match (this, if let Symbol::Class(_) = this { None } else { Some(self.this(span)) }) {
            (Symbol::Class(class), _) => Bound::class(class),
            (Symbol::Var(var), Some(object @ Typed { ty: Ty::Struct(id), .. })) => {
                Bound { receiver: Receiver::This(var), ..Bound::object(Typed { span: member.obj.at(), ..object }, id) }
            }
            _ => return None,
        };
        let is_static = bound.object.is_none();
        match self.find_member(base, &name.sym, is_static) {
            Some((owner, found))
                if !found.is_abstract
                    && (is_static || matches!(found.kind, MemberKind::Method(_) | MemberKind::Accessor(_))) =>
            {
                self.check_visible(found.visibility, owner, None, &name.sym, name.at()).then_some((
                    bound,
                    owner,
                    found,
                    name.sym.clone(),
                ))
            }
            _ => {
                self.error(Code::BadMember, span, format!("no base class has a method or accessor `{}`", name.sym))
                    .help("a field is the object's own; read it on `this`");
                None
            }
        }
    }

    pub(super) fn super_method(&mut self, member: &'a ast::SuperPropExpr, call: CallSyntax<'a>) -> Typed<'a> {
        match self.through_super(member) {
            Some((bound, owner, found, name)) => {
                self.call_member(bound, Some((owner, found)), &name, member.at(), call)
            }
            None => Typed::error(call.span),
        }
    }

    /// In `static f<C>(this: { new (): C })`, binds `C` to the class named at the call.
    pub(super) fn bind_static_this(&mut self, site: &Site<'a>, bound: &mut [Ty<'a>]) {
        let syntax = self.functions[site.function].syntax.clone();
        let (This::Class(class), Some(this)) = (site.this, syntax.this) else { return };
        let made = match super::annotation::bare(this) {
            ast::TsType::TsTypeLit(literal) => {
                literal.members.iter().find_map(|member| member.as_ts_construct_signature_decl()?.type_ann.as_ref())
            }
            ast::TsType::TsFnOrConstructorType(ast::TsFnOrConstructorType::TsConstructorType(constructor)) => {
                Some(&constructor.type_ann)
            }
            _ => None,
        };
        let name = made.and_then(|made| super::annotation::applied(&made.type_ann)).map(|(name, _)| name);
        if let Some(index) = syntax.type_parameters.iter().position(|parameter| Some(&*parameter.name.sym) == name) {
            bound[index] = self.type_of_symbol(Symbol::Class(class), None, site.span);
        }
    }

    /// Why the call at `span` may not change `receiver`, if it may not.
    pub(super) fn why_fixed(&self, receiver: &Typed<'a>, span: Span) -> Option<&'static str> {
        let (whole, is_dropped) = self.frame.whole;
        let is_temporary = receiver.place.as_ref().is_none_or(|place| matches!(place.root, Root::Temporary(_)));
        let follows_call = matches!(self.frame.instance.facts.get(receiver.span, self.frame.context).map(|fact| &fact.meaning), Some(super::Meaning::Call(call)) if self.out.instances[call.callee].returns_this);
        match () {
            _ if is_temporary && is_dropped && whole == span && matches!(receiver.access, Access::Nothing) => {
                Some("nothing keeps this object, so the change would be lost")
            }
            _ if follows_call && whole.start != span.start => {
                Some("a chain changes its object twice only as a whole statement, initializer or `return`")
            }
            _ => None,
        }
    }
}
