//! Types written by name: aliases, interfaces, classes, enums and `Record`.

use super::annotation::{TypeList, applied, arguments_of, bare};
use crate::budget::Cost;
use crate::frontend::builtins::names;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::errors::Sought;
use crate::frontend::ids::{ClassId, ScopeId};
use crate::frontend::resolve::{Item, ItemKind, Space};
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{ENUM, Length, Plain, Predeclared, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, TsEntityName, TsType};

/// What a named type is made from, apart from its type arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin<'a> {
    Item(*const Item<'a>),
    Class(ClassId),
    Predeclared(Predeclared),
    Intersection,
}

impl<'a> Checker<'a, '_> {
    pub fn type_reference(&mut self, reference: &'a ast::TsTypeRef) -> Ty<'a> {
        let (arguments, span) = (arguments_of(&reference.type_params), reference.at());
        let symbol = match &reference.type_name {
            TsEntityName::Ident(name) => {
                let is_hidden = names::yields_to_the_author(&name.sym) && self.find(name, Space::Type).is_some();
                if !is_hidden && let Some(ty) = self.built_in_type(&name.sym, arguments, span) {
                    return ty;
                }
                match self.find(name, Space::Type) {
                    Some(symbol) => symbol,
                    None => return self.undeclared_type(name, reference),
                }
            }
            TsEntityName::TsQualifiedName(path) => match self.value_named(&path.left) {
                Some(Symbol::Namespace(scope)) => {
                    self.namespace_member(scope, &path.right.sym, path.right.at(), Space::Type)
                }
                Some(Symbol::Enum(_)) if let Some(member) = self.value_named(&reference.type_name) => {
                    return if let Symbol::EnumKey(keys, rank) = member {
                        Ty::Key(&keys[rank as usize..][..1])
                    } else {
                        ENUM
                    };
                }
                Some(Symbol::Failed) => Symbol::Failed,
                _ => return self.refuse_type(errors::type_qualifier_is_no_namespace(path.at())),
            },
        };
        self.type_of_symbol(symbol, reference.type_params.as_deref(), span)
    }

    /// A name that the file may declare for itself, but has not.
    fn undeclared_type(&mut self, name: &'a ast::Ident, reference: &'a ast::TsTypeRef) -> Ty<'a> {
        let (arguments, span) = (arguments_of(&reference.type_params), reference.at());
        match (&*name.sym, arguments) {
            ("builtin" | "location", _) => self.attribute_type(&name.sym, arguments, span).0,
            ("inout" | "out", _) => self.refuse_type(errors::misplaced_qualifier_type(span, &name.sym)),
            ("group" | "binding", _) => self.refuse_type(errors::misplaced_slot_type(span, &name.sym)),
            ("when", _) => self.when_type(arguments, span),
            ("define", _) => self.refuse_type(errors::malformed_define(span)),
            ("coherent" | "volatile", _) => self.refuse_type(errors::decoration_needs_storage(span)),
            ("Record", [keys, value]) => self.record_type(keys, value),
            ("Readonly", [inner]) => self.annotation(inner),
            ("ReturnType", [function]) => self.return_type(function),
            // The index that the prelude gives a callback.
            ("plain", []) if span.is_built_in() => Ty::Plain(Plain::Integer),
            ("Array" | "ReadonlyArray", [element]) => self.array_type(element, Length::Runtime, span),
            ("uniform" | "storage" | "immediate" | "override" | "workgroup" | "task_payload", _) => {
                self.refuse_type(errors::misplaced_address_space_type(span, &name.sym))
            }
            _ => {
                if let Some(only) = self.class_in_a_namespace(&name.sym, span) {
                    return self.type_of_symbol(Symbol::Item(only), reference.type_params.as_deref(), span);
                }
                self.report_unknown(Sought::Type, &name.sym, name.at());
                Ty::Error
            }
        }
    }

    /// The one class called `name` that a namespace of the file at `span` exports.
    pub fn class_in_a_namespace(&self, name: &Atom, span: Span) -> Option<&'a Item<'a>> {
        self.spend(self.program.items.len(), Cost::Step);
        let mut classes = self.program.items.iter().map(|(_, item)| item).filter(|item| {
            item.exported
                && item.name == *name
                && matches!(item.kind, ItemKind::Class(_))
                && !self.prefix(item.scope).is_empty()
                && self.request.sources.index(item.span) == self.request.sources.index(span)
        });
        classes.next().filter(|_| classes.next().is_none())
    }

    /// What the program declares under the plain name that `written` is.
    pub fn type_named(&mut self, written: &TsType) -> Option<Symbol<'a>> {
        self.find(bare(written).as_ts_type_ref()?.type_name.as_ident()?, Space::Type)
    }

    /// What a name, perhaps dotted, that stands in a type means as a value.
    pub fn value_named(&mut self, name: &'a TsEntityName) -> Option<Symbol<'a>> {
        let path = match name {
            TsEntityName::Ident(name) => return self.lookup(name),
            TsEntityName::TsQualifiedName(path) => path,
        };
        let (member, span) = (&path.right.sym, path.right.at());
        match with_stack(|| self.value_named(&path.left))? {
            Symbol::Namespace(scope) => {
                self.program.member(scope, member, Space::Value).map(|_| self.namespace_value(scope, member, span))
            }
            Symbol::Enum(id) => self.enums[id].get(member).map(|(symbol, _)| *symbol),
            Symbol::Class(class) => self.static_field(class, member).map(|(_, field)| field),
            Symbol::Failed => Some(Symbol::Failed),
            _ => None,
        }
    }

    pub fn type_of_symbol(&mut self, symbol: Symbol<'a>, written: syntax::TypeArguments<'a>, span: Span) -> Ty<'a> {
        let plain = |checker: &mut Self, ty| {
            checker.type_arguments(&[], written, checker.frame.scope, span).map_or(Ty::Error, |_| ty)
        };
        match symbol {
            Symbol::Type(ty) => plain(self, ty),
            Symbol::Class(class) => {
                let (declared, scope) = (self.classes[class].type_parameters, self.classes[class].scope);
                let Some(arguments) = self.type_arguments(declared, written, scope, span) else { return Ty::Error };
                self.note_class_arguments(class, written, &arguments);
                self.class_type(class, arguments)
            }
            Symbol::Item(item) => match item.kind {
                ItemKind::Interface(ast::TsInterfaceDecl { type_params, .. })
                | ItemKind::Alias(ast::TsTypeAliasDecl { type_params, .. }) => {
                    let declared = syntax::type_parameters(type_params);
                    match self.type_arguments(declared, written, item.scope, span) {
                        Some(arguments) => self.declared_type(item, declared, arguments, span),
                        None => Ty::Error,
                    }
                }
                ItemKind::Wgsl(..) => {
                    let ty = self.declared_type(item, &[], Vec::new(), span);
                    plain(self, ty)
                }
                _ => {
                    let value = self.item_value(item, span);
                    self.type_of_symbol(value, written, span)
                }
            },
            Symbol::Enum(id) => match self.enums[id].first() {
                Some((_, &(Symbol::EnumKey(keys, _), _))) => plain(self, Ty::Key(keys)),
                _ => plain(self, ENUM),
            },
            Symbol::Failed => Ty::Error,
            _ => self.refuse_type(errors::module_used_as_type(span)),
        }
    }

    pub fn declared_type(
        &mut self,
        item: &'a Item<'a>,
        declared: &'a [ast::TsTypeParam],
        arguments: Vec<Ty<'a>>,
        used: Span,
    ) -> Ty<'a> {
        let key = (Origin::Item(item), arguments);
        match self.named_types.get(&key) {
            Some(Some(ty)) => return *ty,
            Some(None) => {
                return self.refuse_type(errors::type_defined_by_itself(used, &item.name));
            }
            None => self.named_types.insert(key.clone(), None),
        };
        self.decorators.reach(item.extent);
        let scope = self.bind_type_arguments(item.scope, declared, &key.1);
        let ty = self.in_declaration(scope, used, |checker| match item.kind {
            ItemKind::Interface(interface) => {
                checker.named_struct(item, &key, &interface.extends, &interface.body.body)
            }
            ItemKind::Wgsl(file, index) => checker.wgsl_named_type(item, file, index),
            ItemKind::Alias(alias) => match bare(&alias.type_ann) {
                TsType::TsTypeLit(literal) => checker.named_struct(item, &key, &[], &literal.members),
                target => {
                    let first_new = checker.out.types.structs.len();
                    let ty = checker.annotation(target);
                    checker.name_union(ty, first_new, item);
                    ty
                }
            },
            _ => Ty::Error,
        });
        let ty = ty.unwrap_or(Ty::Error);
        self.named_types.insert(key, Some(ty));
        ty
    }

    /// Resolves the type arguments written for `declared`, whose defaults are read in `scope`.
    pub fn type_arguments(
        &mut self,
        declared: &'a [ast::TsTypeParam],
        written: syntax::TypeArguments<'a>,
        scope: ScopeId,
        span: Span,
    ) -> Option<Vec<Ty<'a>>> {
        let written: TypeList = written.map_or(&[], |list| &list.params);
        self.spend(declared.len(), Cost::Step);
        if written.len() > declared.len()
            || declared[written.len()..].iter().any(|parameter| parameter.default.is_none())
        {
            self.report_lasting(errors::type_argument_count_mismatch(span, declared.len(), written.len()));
            return None;
        }
        let mut arguments: Vec<_> = written.iter().map(|argument| self.type_argument(argument)).collect();
        for default in declared[written.len()..].iter().filter_map(|parameter| parameter.default.as_deref()) {
            let scope = self.bind_type_arguments(scope, declared, &arguments);
            arguments.push(self.in_declaration(scope, span, |checker| checker.type_argument(default))?);
        }
        (!arguments.contains(&Ty::Error) && self.check_constraints(declared, &arguments, scope, span))
            .then_some(arguments)
    }

    /// A type, or a length.
    fn type_argument(&mut self, written: &'a TsType) -> Ty<'a> {
        let names_a_type = applied(written).is_some_and(|(name, _)| {
            Ty::numeric(name).is_some() && !names::yields_to_the_author(name)
                || matches!(self.type_named(written), Some(Symbol::Type(_)))
        });
        match !names_a_type && self.number_argument(written).is_some() {
            true => self.length(written).map_or(Ty::Error, Ty::Count),
            false => self.annotation(written),
        }
    }

    /// A scope inside `parent` where the first of `declared` mean `arguments`.
    pub fn bind_type_arguments(
        &mut self,
        parent: ScopeId,
        declared: &'a [ast::TsTypeParam],
        arguments: &[Ty<'a>],
    ) -> ScopeId {
        if declared.is_empty() || !self.spend(arguments.len(), Cost::Node) {
            return parent;
        }
        let scope = self.new_scope(parent);
        for (parameter, argument) in declared.iter().zip(arguments) {
            self.define(scope, &parameter.name, Symbol::Type(*argument));
        }
        scope
    }

    fn record_type(&mut self, keys: &'a TsType, value: &'a TsType) -> Ty<'a> {
        let (key, value) = (self.annotation(keys), self.part_type(value));
        let count = match key {
            Ty::Error => return key,
            Ty::Parameter(_) => return Ty::Parameter(u32::MAX),
            Ty::Key(members) => Some(members.len()),
            ENUM => self.integer_members(keys).and_then(|mut members| {
                members.sort_unstable();
                members.dedup();
                members.iter().copied().eq(0..members.len() as i32).then_some(members.len())
            }),
            _ => None,
        };
        match count.filter(|count| *count > 0) {
            Some(_) if value.is_error() => value,
            Some(count) => Ty::Record(self.out.types.keep(key), self.out.types.keep(value), count as u32),
            None => self.refuse_type(errors::bad_record_keys(keys.at())),
        }
    }

    /// The values of an enum, or of a union of integers.
    pub fn integer_members(&mut self, written: &'a TsType) -> Option<Vec<i32>> {
        match bare(written) {
            TsType::TsLitType(literal) => Some(vec![literal.lit.as_number()?.value as i32]),
            TsType::TsUnionOrIntersectionType(union) => {
                let members = union.as_ts_union_type()?.types.iter().map(|member| self.integer_members(member));
                Some(members.collect::<Option<Vec<_>>>()?.concat())
            }
            TsType::TsTypeRef(reference) => {
                let named = self.value_named(&reference.type_name);
                if let Some(Symbol::EnumMember(value)) = named {
                    return Some(vec![value]);
                }
                if let Some(Symbol::Enum(id)) = named {
                    let value = |(member, _): &(Symbol, Span)| {
                        if let Symbol::EnumMember(value) = member { Some(*value) } else { None }
                    };
                    return self.enums[id].values().map(value).collect();
                }
                self.through_alias(written, Self::integer_members)?
            }
            _ => None,
        }
    }

    /// Applies `read` to what the alias `written` stands for, if it is one.
    pub fn through_alias<T>(
        &mut self,
        written: &'a TsType,
        read: impl FnOnce(&mut Self, &'a TsType) -> T,
    ) -> Option<T> {
        let reference = bare(written).as_ts_type_ref()?;
        let symbol = match &reference.type_name {
            TsEntityName::Ident(name) => self.find(name, Space::Type)?,
            TsEntityName::TsQualifiedName(path) => {
                let Symbol::Namespace(scope) = self.value_named(&path.left)? else { return None };
                self.declared(self.program.member(scope, &path.right.sym, Space::Type)?)
            }
        };
        let Symbol::Item(item @ Item { kind: ItemKind::Alias(alias), .. }) = symbol else { return None };
        let declared = syntax::type_parameters(&alias.type_params);
        let arguments = self.type_arguments(declared, reference.type_params.as_deref(), item.scope, written.at())?;
        let scope = self.bind_type_arguments(item.scope, declared, &arguments);
        self.in_declaration(scope, written.at(), |checker| read(checker, &alias.type_ann))
    }

    /// The type that an expression after `extends` or `implements` names.
    pub fn type_expression(&mut self, expr: &'a ast::Expr) -> Option<Symbol<'a>> {
        let name = match expr {
            ast::Expr::Ident(name) => name,
            ast::Expr::Member(member) => {
                let name = member.prop.as_ident()?;
                return match self.path(&member.obj)? {
                    Symbol::Namespace(scope) => Some(self.namespace_member(scope, &name.sym, name.at(), Space::Type)),
                    _ => None,
                };
            }
            _ => return None,
        };
        self.find(name, Space::Type).or_else(|| {
            Ty::numeric(&name.sym).is_none().then(|| {
                self.report_unknown(Sought::Type, &name.sym, name.at());
                Symbol::Failed
            })
        })
    }
}
