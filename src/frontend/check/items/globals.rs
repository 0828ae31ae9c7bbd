//! Module constants, module variables, static fields and enums.

use super::classes::FieldSyntax;
use crate::budget::Cost;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::names::Usage;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::applied;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::evaluate::{Evaluated, Stop, evaluate};
use crate::frontend::resolve::Item;
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::tree::{Global, GlobalKind, Sharing};
use crate::frontend::types::{BOOL, I32, Length, NameHasher, PLAIN, Plain, Scalar, Ty};
use crate::limits;
use crate::source::Span;
use indexmap::IndexMap;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// Each with where it is declared.
pub type EnumMembers<'a> = IndexMap<Atom, (Symbol<'a>, Span), NameHasher>;

impl<'a> Checker<'a, '_> {
    pub fn add_global(&mut self, name: String, span: Span, ty: Ty<'a>, kind: GlobalKind) -> Symbol<'a> {
        Symbol::Global(self.out.globals.push(Global::new(name, span, ty, kind)))
    }

    pub fn variable_item(
        &mut self,
        item: &'a Item<'a>,
        statement: &'a ast::VarDecl,
        declarator: &'a ast::VarDeclarator,
    ) -> Symbol<'a> {
        let written =
            declarator.name.as_ident().and_then(|name| name.type_ann.as_ref()).map(|written| &*written.type_ann);
        let (value, is_const) = (declarator.init.as_deref(), statement.kind == ast::VarDeclKind::Const);
        let name = format!("{}{}", self.prefix(item.scope), item.name);
        self.note_switch(item.span, written);
        let (placement, written) = match self.placement(item, written) {
            Ok(found) => found,
            Err(Ty::Missing(condition)) => return Symbol::Missing(condition),
            Err(_) => return Symbol::Failed,
        };
        if let Some((_, arguments)) = written.and_then(|written| self.marker(written, &["define"])) {
            return match (arguments, value) {
                ([inner], Some(value)) if is_const => self.declare_define(name, item.span, inner, value),
                _ => self.refuse_variable(errors::malformed_define(item.span)),
            };
        }
        if let Some(resource) = self.resource(item, name.clone(), statement, (placement, written), value) {
            return resource;
        }
        if let Some(error) = placement.refusal() {
            return self.refuse_variable(error);
        }
        if let Some((_, [inner])) = written.and_then(|written| self.marker(written, &["task_payload"])) {
            return self.shared_variable(name, item.span, inner, GlobalKind::TaskPayload, !is_const && value.is_none());
        }
        if let Some(value) = value.filter(|_| is_const) {
            if self.entry_call(value).is_some() {
                if statement.decls.len() > 1 {
                    self.report(errors::entry_shares_statement(item.span));
                }
                return Symbol::Entry(item);
            }
            if let Some(symbol @ Symbol::Global(id)) = self.path(value).filter(|_| written.is_none())
                && self.out.globals[id].ty.is_handle()
            {
                return symbol;
            }
            let names_function =
                written.is_none_or(|written| !matches!(applied(written), Some(("workgroup" | "perInvocation", _))));
            if names_function && (value.is_ident() || value.is_member()) {
                let declared = written.map(|written| self.thawed(written).0).map(|written| self.annotation(written));
                if let Some(function) = self.function_named(value, declared) {
                    return function;
                }
            }
            if let Some(class) = self.mixin_application(value) {
                return class;
            }
        }
        match (written.and_then(applied), value) {
            (Some(("workgroup", [inner])), _) => {
                self.shared_variable(name, item.span, inner, GlobalKind::Workgroup, !is_const && value.is_none())
            }
            (Some(("perInvocation", _)), _) => self.refuse_variable(errors::per_invocation_type(item.span)),
            (_, Some(value)) if is_const => {
                let written = written.map(|written| self.thawed(written).0);
                self.settable_constant(name, item.span, written, value)
            }
            _ => self.private_variable(name, item.span, written, value),
        }
    }

    pub fn refuse_variable(&mut self, error: Diagnostic) -> Symbol<'a> {
        self.report(error);
        Symbol::Failed
    }

    /// Workgroup memory, or a task payload.
    fn shared_variable(
        &mut self,
        name: String,
        span: Span,
        written: &'a ast::TsType,
        kind: GlobalKind,
        is_bare_let: bool,
    ) -> Symbol<'a> {
        let ty = self.annotation(written);
        // An override may give the outermost length.
        let checked = match (ty, &kind) {
            (Ty::Missing(condition), _) => return Symbol::Missing(condition),
            (Ty::Array(element, Length::Override(_)), GlobalKind::Workgroup) => *element,
            _ => ty,
        };
        let holds = self.out.types.measure(checked).holds;
        match () {
            _ if !is_bare_let => self.refuse_variable(errors::workgroup_variable_is_no_bare_let(span)),
            _ if holds.unsized_array || holds.optional || holds.union || holds.handle || holds.float_atomic => {
                self.refuse_variable(errors::bad_workgroup_variable_type(span, &self.show(ty)))
            }
            _ if self.require_part(checked, span).is_error()
                || self.require_size(checked, limits::VALUE_BYTES, span).is_error() =>
            {
                Symbol::Failed
            }
            _ => self.add_global(name, span, ty, kind),
        }
    }

    /// Checks an initializer outside any function.
    fn initializer(&mut self, value: &'a Expr, declared: Option<Ty<'a>>) -> Typed<'a> {
        self.frame.is_initializer = true;
        match (declared, NumberLiteral::of(value).map(|number| number.value)) {
            (Some(BOOL), Some(number @ (0. | 1.))) => self.literal(BOOL, value.at(), Const::Number(number)),
            (Some(ty), _) => self.leniently(value, Hint::Type(ty)),
            (None, _) => self.value(value, Hint::None),
        }
    }

    /// The type and the value of that initializer, which must be computed now.
    pub fn constant_value(
        &mut self,
        mut typed: Typed<'a>,
        declared: Option<Ty<'a>>,
        code: Code,
    ) -> Option<(Ty<'a>, Evaluated)> {
        let span = typed.span;
        if code != Code::Mismatch && self.out.types.measure(declared.unwrap_or(typed.ty)).holds.optional {
            self.report(errors::optional_module_value(span, code));
            return None;
        }
        if let Some(ty) = declared {
            typed = self.with_mismatch_as(code, |checker| checker.coerce(typed, ty));
            typed.constant = typed.constant.map(|value| value.stored_as(ty));
        }
        let ty = self.require_value_or_handle(typed.ty, span);
        match typed.constant {
            _ if ty.is_error() => None,
            Some(value) if !ty.is_object() => {
                Some((ty, Evaluated { value, sharing: Sharing::default(), lenders: Vec::new() }))
            }
            _ => match evaluate(&self.out, self.tree(), typed.node, ty) {
                Ok(evaluated) if evaluated.value.longest_list() > limits::LIST_ELEMENTS => {
                    self.report(errors::list_is_too_long(span));
                    None
                }
                Ok(evaluated) => {
                    evaluated.lenders.iter().for_each(|(lender, depth)| self.out.globals[*lender].sharing.note(*depth));
                    Some((ty, evaluated))
                }
                Err(stop) => {
                    self.report_stop(stop, span, code);
                    None
                }
            },
        }
    }

    fn report_stop(&mut self, stop: Stop, initializer: Span, code: Code) {
        match stop {
            Stop::Mistake => {}
            Stop::Impure(at) => self.report(errors::module_value_not_constant(initializer, at, code)),
            Stop::NoValue(at) => self.report(errors::initializer_has_no_value(initializer, at)),
        }
    }

    /// A name in `const { key: name } = source`, or in a list pattern, where its key is its index.
    pub fn member_item(&mut self, item: &'a Item<'a>, source: &'a Expr, key: &Atom) -> Symbol<'a> {
        self.frame.is_initializer = true;
        let member =
            self.path(source).and_then(|owner| self.member_of_name(owner, key, item.span, item.span, Usage::Read));
        let member = member.unwrap_or_else(|| {
            let object = self.value(source, Hint::None);
            match key.parse().ok().filter(|index| Some(*index) < self.spread_length(object.ty)) {
                Some(index) => self.constant_part(&object, index, item.span).into(),
                None => self.property(object, key, item.span, item.span, Usage::Read),
            }
        });
        match self.get(member) {
            Typed { ty: Ty::Function(callable), .. } => Symbol::Function(callable, None),
            part => {
                let part = self.read(part);
                let constant =
                    self.constant_global(format!("{}{}", self.prefix(item.scope), item.name), item.span, part, None);
                self.settable(constant, item.span)
            }
        }
    }

    /// The host can also set the plain scalar constants of the compiled file.
    fn settable(&mut self, constant: Symbol<'a>, span: Span) -> Symbol<'a> {
        if self.program.root.span.contains(span.start) { self.apply_define(constant, &[]) } else { constant }
    }

    fn settable_constant(
        &mut self,
        name: String,
        span: Span,
        written: Option<&'a ast::TsType>,
        value: &'a Expr,
    ) -> Symbol<'a> {
        let constant = self.module_constant(name, span, written, value);
        self.settable(constant, span)
    }

    pub fn module_constant(
        &mut self,
        name: String,
        span: Span,
        written: Option<&'a ast::TsType>,
        value: &'a Expr,
    ) -> Symbol<'a> {
        let declared = written.map(|written| self.annotation(written));
        if let Some(Ty::Missing(condition)) = declared {
            return Symbol::Missing(condition);
        }
        let typed = self.initializer(value, declared);
        self.constant_global(name, span, typed, declared)
    }

    pub fn constant_global(
        &mut self,
        name: String,
        span: Span,
        typed: Typed<'a>,
        declared: Option<Ty<'a>>,
    ) -> Symbol<'a> {
        if declared.is_none() {
            self.note_unrounded(span, &typed);
        }
        let Some((mut ty, Evaluated { value: constant, sharing, .. })) =
            self.constant_value(typed, declared, Code::Mismatch)
        else {
            return Symbol::Failed;
        };
        if let Ty::Plain(Plain::Shared(_)) = ty {
            ty = PLAIN;
        }
        Symbol::Global(
            self.out.globals.push(Global { sharing, ..Global::new(name, span, ty, GlobalKind::Constant(constant)) }),
        )
    }

    fn private_variable(
        &mut self,
        name: String,
        span: Span,
        written: Option<&'a ast::TsType>,
        value: Option<&'a Expr>,
    ) -> Symbol<'a> {
        let declared = written.map(|written| self.annotation(written));
        let holds = self.out.types.measure(declared.unwrap_or(BOOL)).holds;
        let (mut sharing, mut formula) = (Sharing::default(), None);
        let (ty, start) = match (declared, value) {
            (Some(Ty::Missing(condition)), _) => return Symbol::Missing(condition),
            (Some(ty), _)
                if holds.atomic || holds.optional || holds.handle || holds.unsized_array && value.is_none() =>
            {
                return self.refuse_variable(errors::bad_module_variable_type(span, ty, &self.show(ty)));
            }
            (_, Some(value)) => {
                self.frame.is_initializer = true;
                let typed =
                    if declared.is_some() { self.initializer(value, declared) } else { self.fixed_value(value) };
                if self.is_made_of_overrides(&typed) {
                    let ty = declared.unwrap_or(typed.ty);
                    formula = Some(self.formula(value, ty));
                    (ty, Const::zero(ty))
                } else {
                    let Some((ty, start)) = self.constant_value(typed, declared, Code::AddressSpace) else {
                        return Symbol::Failed;
                    };
                    sharing = start.sharing;
                    (ty, start.value)
                }
            }
            (Some(ty), None) => (ty, Const::zero(ty)),
            (None, None) => {
                return self.refuse_variable(errors::module_variable_without_type(span, &name));
            }
        };
        if self.out.types.measure(ty).holds.handle {
            return self.refuse_variable(errors::bad_module_variable_type(span, ty, &self.show(ty)));
        }
        if self.require_value(ty, span).is_error() {
            return Symbol::Failed;
        }
        Symbol::Global(self.out.globals.push(Global {
            sharing,
            formula,
            ..Global::new(name, span, ty, GlobalKind::Private(start))
        }))
    }

    pub fn static_global(&mut self, name: String, span: Span, field: FieldSyntax<'a>) -> Symbol<'a> {
        let symbol = match field.value {
            _ if field.optional => self.refuse_variable(errors::optional_static_field(span)),
            Some(value) if !self.decisions.written_globals.contains(&span) => {
                self.settable_constant(name, span, field.ty, value)
            }
            value => self.private_variable(name, span, field.ty, value),
        };
        if let Symbol::Global(id) = symbol {
            self.out.globals[id].is_static = true;
        }
        symbol
    }

    /// Whether the use at `used` runs while its file starts, and so before `declared` has.
    pub fn is_initializing(&self, used: Span, declared: Span) -> bool {
        self.frame.is_initializer && self.request.sources.index(used) == self.request.sources.index(declared)
    }

    pub fn declare_enum(&mut self, item: &'a Item<'a>, declared: &'a ast::TsEnumDecl) -> Symbol<'a> {
        if declared.declare {
            self.report(errors::ambient_enum(item.span));
            return Symbol::Failed;
        }
        // An initializer may name the members before it, bare or through the enum.
        let (id, scope) = (self.enums.push(EnumMembers::default()), self.new_scope(self.frame.scope));
        self.item_values.insert(item, Some(Symbol::Enum(id)));
        self.note_checked(declared.at(), declared.at());
        self.frame.scope = scope;
        let strings = declared.members.iter().map(|member| syntax::string_literal(member.init.as_deref()?));
        let strings: Option<Vec<_>> = strings.collect();
        let keys = strings.as_ref().map(|strings| self.out.types.keys(&[strings]));
        let mut next = Some(0.);
        for (index, member) in declared.members.iter().enumerate() {
            let symbol = match (keys, &strings) {
                (Some(Ty::Key(keys)), Some(strings)) if self.spend(keys.len() / 4, Cost::Step) => {
                    Symbol::EnumKey(keys, keys.iter().position(|key| *key == strings[index]).unwrap_or_default() as u32)
                }
                _ => self.numbered_member(member, &mut next),
            };
            let (name, span) = match &member.id {
                ast::TsEnumMemberId::Ident(name) => (name.sym.clone(), name.at()),
                ast::TsEnumMemberId::Str(name) => (syntax::text(name), name.at()),
            };
            self.symbols.extend(self.program.locals(span).binding_at(span).map(|binding| ((scope, binding), symbol)));
            self.enums[id].insert(name, (symbol, span));
        }
        Symbol::Enum(id)
    }

    /// `next` is the number that it has if it gives none.
    fn numbered_member(&mut self, member: &'a ast::TsEnumMember, next: &mut Option<f64>) -> Symbol<'a> {
        let value = member.init.as_deref().map_or(*next, |value| {
            let typed = self.with_mismatch_as(Code::BadEnum, |checker| checker.value(value, Hint::Type(I32)));
            (!typed.ty.is_error())
                .then(|| typed.number().filter(|_| typed.ty.is_integer() || typed.ty.is_plain()).unwrap_or(f64::NAN))
        });
        let fitting = value.filter(|value| Scalar::I32.holds(*value));
        if value.is_some() && fitting.is_none() {
            self.report(errors::bad_enum_member(member.at()));
        }
        *next = fitting.map(|value| value + 1.);
        fitting.map_or(Symbol::Failed, |value| Symbol::EnumMember(value as i32))
    }
}
