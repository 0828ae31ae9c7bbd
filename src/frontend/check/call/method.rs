//! Calls of methods: on an object, on a class, and through `super`.

use super::inputs::Inputs;
use super::instance::This;
use super::invoke::CallSite;
use crate::frontend::builtins::{Builtin, Library};
use crate::frontend::check::Checker;
use crate::frontend::check::body::chains::Chain;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::items::classes::{Member, MemberKind, member_name};
use crate::frontend::check::items::function::{MemberRole, ParameterType, Role};
use crate::frontend::check::query::Owner;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::{applied, bare};
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId, StructId};
use crate::frontend::syntax::{self, At, CallSyntax, FunctionSyntax};
use crate::frontend::tree::Kind;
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
}

impl<'a> Bound<'a> {
    pub fn object(object: Typed<'a>, id: StructId) -> Self {
        Self { this: This::Object(id), object: Some(object) }
    }

    pub fn class(class: ClassId) -> Self {
        Self { this: This::Class(class), object: None }
    }

    pub fn site(self, function: FunctionId, span: Span) -> CallSite<'a> {
        CallSite { this: self.this, object: self.object, ..CallSite::new(function, span) }
    }
}

impl<'a> Checker<'a, '_> {
    /// The function for a method or an accessor's half, which `owner` declares at `span`.
    pub fn member_function(
        &mut self,
        owner: ClassId,
        this: This,
        name: &Atom,
        span: Span,
        syntax: &Rc<FunctionSyntax<'a>>,
        role: MemberRole,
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
            Role::Member(owner, role),
        );
        self.functions[function].this = level.map_or(This::Class(owner), This::Object);
        self.members.insert(key, Symbol::Function(Callable::Declared(function), None));
        function
    }

    /// The method or accessor `name` of a struct. Reports one that is missing or hidden.
    pub fn instance_member(&mut self, id: StructId, name: &Atom, at: Span) -> Option<(ClassId, Member<'a>)> {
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
        self.report_unknown_member(
            id,
            match class {
                _ if is_static => errors::static_used_on_object(at, &ty, name),
                Some(_) => errors::no_such_instance_member(at, &ty, name, near),
                None => errors::no_such_struct_member(at, &ty, name, near),
            },
        );
        None
    }

    fn member_names(&self, class: ClassId, statics: bool) -> Vec<Atom> {
        let keys = self.ancestry(class).flat_map(|class| self.classes[class].members.keys());
        keys.filter(|(_, is_static)| *is_static == statics).map(|(name, _)| name.clone()).collect()
    }

    /// The static member `name` of `class`. Reports one that is missing or hidden.
    pub fn class_member(&mut self, class: ClassId, name: &Atom, at: Span) -> Option<(ClassId, Member<'a>)> {
        self.note_member_use(at, Owner::Class(class));
        // A `#` static is not inherited.
        match self.find_member(class, name, true).filter(|(owner, _)| *owner == class || !name.starts_with('#')) {
            Some((owner, member)) => {
                self.check_visible(member.visibility, owner, None, name, at).then_some((owner, member))
            }
            None => {
                let (near, shown) =
                    (self.nearest(name, self.member_names(class, true)), self.classes[class].name.clone());
                let on_instances = self.find_member(class, name, false).is_some();
                self.report(if on_instances {
                    errors::instance_member_used_on_class(at, &shown, name)
                } else {
                    errors::no_such_static(at, &shown, name, near)
                });
                None
            }
        }
    }

    pub fn method(
        &mut self,
        member: &'a ast::MemberExpr,
        optional: bool,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
        chain: &mut Chain,
    ) -> Typed<'a> {
        let Some((name, at)) = member_name(&member.prop) else {
            return self.refuse(errors::computed_method_call(member.at()));
        };
        let (bound, found) = match self.path(&member.obj) {
            Some(Symbol::Library(Library::Array)) if name == "from" => return self.array_from(call, hint),
            Some(Symbol::Library(library)) => {
                return match self.library_member(library, &name, at).ty {
                    Ty::Function(callable) => self.call_callable(callable, None, call, hint),
                    Ty::Error => Typed::error(call.span),
                    _ => self.refuse(errors::math_constant_called(at, &name)),
                };
            }
            None if name == "fill"
                && let Some(made) = self.new_array(&member.obj) =>
            {
                return self.filled_array(made, call, hint);
            }
            Some(Symbol::Class(class)) => (Bound::class(class), self.class_member(class, &name, at)),
            _ => {
                let object = self.object(&member.obj, optional, chain);
                let object = self.as_array(object);
                self.note_member_use(at, Owner::Value(object.ty));
                match object.ty {
                    Ty::Array(..) => return self.array_method(object, &name, at, call),
                    Ty::Struct(id) if self.class_of(id).is_some() => {
                        (Bound::object(object, id), self.instance_member(id, &name, at))
                    }
                    Ty::Error => return Typed::error(call.span),
                    ty => {
                        let is_builtin = Builtin::named(&name).is_some();
                        return self.refuse(errors::type_has_no_methods(at, &self.show(ty), &name, is_builtin));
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
                return self.refuse(errors::member_is_not_a_method(at, name, other.noun()));
            }
        };
        if let MemberKind::FunctionField(..) = member.kind
            && let Err(error) = self.use_function_field(&bound, (owner, name.clone(), member.span), at)
        {
            return self.refuse(error);
        }
        let function = self.member_function(owner, bound.this, name, member.span, syntax, MemberRole::Method);
        let through = annotation.and_then(|written| {
            self.in_scope(self.functions[function].scope, |checker| checker.function_annotation(function, written))
        });
        self.refuse_abstract(&member, name, at);
        let dropped = self.dropped_parameters(owner, bound.this, name, syntax.parameters.len());
        let site =
            CallSite { through, dropped, type_arguments: call.type_arguments, ..bound.site(function, call.span) };
        self.call_site(site, Inputs::written(call.arguments))
    }

    /// The arrow in the field `name` of `object` as a function to pass on, if `object` is a name that
    /// will go on meaning it.
    pub fn bound_arrow(
        &mut self,
        object: &Typed<'a>,
        owner: ClassId,
        name: &Atom,
        (span, arrow): (Span, &Rc<FunctionSyntax<'a>>),
    ) -> Option<Typed<'a>> {
        let (Kind::Local(var), Ty::Struct(id), true) = (self.kind(object.node), object.ty, arrow.is_arrow) else {
            return None;
        };
        let binding = self.locals[var].binding;
        let frame = self.owner(var);
        if frame.decisions.changing.contains(&binding) || frame.construction.is_some() {
            return None;
        }
        frame.promised.push(var);
        let method = self.member_function(owner, This::Object(id), name, span, arrow, MemberRole::Method);
        let scope = self.new_scope(self.functions[method].scope);
        (self.scope_mut(scope).this, self.scope_mut(scope).this_type) = (Some(Symbol::Var(var)), Some(object.ty));
        let function =
            self.new_function(name, format!("{}_", self.classes[owner].name), span, arrow.clone(), scope, Role::Free);
        Some(self.node(Kind::Nothing, Ty::Function(Callable::Declared(function)), object.span))
    }

    /// Whether each `return` of a method of `class` gives `this`, or a chain on it of methods that
    /// do. A call is then another name of its receiver. `fuel` bounds the search.
    pub fn returns_receiver(&self, class: ClassId, method: &FunctionSyntax<'a>, fuel: &mut u32) -> bool {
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
        let function = self.member_function(above, this, name, span, &syntax, MemberRole::Method);
        self.header(function, &[]).parameters[taken..].to_vec()
    }

    /// An abstract class's own methods are checked, and may call its abstract ones, but can never run.
    pub fn refuse_abstract(&mut self, member: &Member<'a>, name: &str, at: Span) {
        if member.is_abstract && self.frame.flow.reachable {
            self.frame.notes.if_emitted.get_or_insert(errors::abstract_member_used(at, name).into());
        }
    }

    /// What `super.name` is used on, and the base class's member of that name.
    pub fn through_super(&mut self, member: &'a ast::SuperPropExpr) -> Option<(Bound<'a>, ClassId, Member<'a>, Atom)> {
        let span = member.at();
        let base = self.home().and_then(|home| self.base_of(home));
        let (Some(base), Some(name), Some(this)) = (base, member.prop.as_ident(), self.this_symbol()) else {
            self.report(errors::super_outside_subclass(span));
            return None;
        };
        let bound = match (this, if let Symbol::Class(_) = this { None } else { Some(self.this(span)) }) {
            (Symbol::Class(class), _) => Bound::class(class),
            (_, Some(object @ Typed { ty: Ty::Struct(id), .. })) => {
                Bound::object(Typed { span: member.obj.at(), ..object }, id)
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
                self.report(errors::no_such_super_member(span, &name.sym));
                None
            }
        }
    }

    pub fn super_method(&mut self, member: &'a ast::SuperPropExpr, call: CallSyntax<'a>) -> Typed<'a> {
        match self.through_super(member) {
            Some((bound, owner, found, name)) => {
                self.call_member(bound, Some((owner, found)), &name, member.at(), call)
            }
            None => Typed::error(call.span),
        }
    }

    /// In `static f<C>(this: { new (): C })`, binds `C` to the class named at the call.
    pub fn bind_static_this(&mut self, site: &CallSite<'a>, bound: &mut [Ty<'a>]) {
        let syntax = self.functions[site.function].syntax.clone();
        let (This::Class(class), Some(this)) = (site.this, syntax.this) else { return };
        let made = match bare(this) {
            ast::TsType::TsTypeLit(literal) => {
                literal.members.iter().find_map(|member| member.as_ts_construct_signature_decl()?.type_ann.as_ref())
            }
            ast::TsType::TsFnOrConstructorType(ast::TsFnOrConstructorType::TsConstructorType(constructor)) => {
                Some(&constructor.type_ann)
            }
            _ => None,
        };
        let name = made.and_then(|made| applied(&made.type_ann)).map(|(name, _)| name);
        if let Some(index) = syntax.type_parameters.iter().position(|parameter| Some(&*parameter.name.sym) == name) {
            bound[index] = self.type_of_symbol(Symbol::Class(class), None, site.span);
        }
    }
}
