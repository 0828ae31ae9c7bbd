//! Module constants, module variables, static fields and enums.

use super::classes::FieldSyntax;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::open::Operand;
use crate::frontend::check::inference::{Inference, InferredConstant};
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::{applied, thawed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::resolve::{Item, NameHasher};
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::tree::{Global, GlobalKind};
use crate::frontend::types::{BOOL, I32, Length, Scalar, Ty};
use crate::limits;
use crate::source::Span;
use indexmap::IndexMap;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// Each with where it is declared.
pub type EnumMembers<'a> = IndexMap<Atom, (Symbol<'a>, Span), NameHasher>;

impl<'a> Checker<'a, '_> {
    pub fn add_global(&mut self, name: String, span: Span, ty: Ty<'a>, kind: GlobalKind) -> Symbol<'a> {
        Symbol::Global(self.out.globals.push(Global { name, span, ty, kind, is_static: false }))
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
        if let Some(resource) = self.resource(item, name.clone(), statement, written, value) {
            return resource;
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
            if let Some(class) = self.mixin_application(value) {
                return class;
            }
        }
        match (written.and_then(applied), value) {
            (Some(("workgroup", [inner])), _) => {
                self.workgroup_variable(name, item.span, inner, !is_const && value.is_none())
            }
            (Some(("perInvocation", _)), _) => self.refuse_variable(errors::per_invocation_type(item.span)),
            (_, Some(value)) if is_const => {
                self.module_constant(name, item.span, written.map(|written| thawed(written).0), value)
            }
            _ => self.private_variable(name, item.span, written, value),
        }
    }

    pub fn refuse_variable(&mut self, error: Diagnostic) -> Symbol<'a> {
        self.report(error);
        Symbol::Failed
    }

    fn workgroup_variable(
        &mut self,
        name: String,
        span: Span,
        written: &'a ast::TsType,
        is_bare_let: bool,
    ) -> Symbol<'a> {
        let ty = self.annotation(written);
        // An override may give the outermost length.
        let checked = if let Ty::Array(element, Length::Override(_)) = ty { *element } else { ty };
        let holds = self.out.types.measure(checked).holds;
        match () {
            _ if !is_bare_let => self.refuse_variable(errors::workgroup_variable_is_no_bare_let(span)),
            _ if holds.unsized_array || holds.optional || ty.is_handle() => {
                self.refuse_variable(errors::bad_workgroup_variable_type(span, &self.show(ty)))
            }
            _ if self.require_part(checked, span).is_error()
                || self.require_size(checked, limits::VALUE_BYTES, span).is_error() =>
            {
                Symbol::Failed
            }
            _ => self.add_global(name, span, ty, GlobalKind::Workgroup),
        }
    }

    /// Checks an initializer outside any function, as far as it can be without its name's type.
    fn initializer(&mut self, value: &'a Expr, declared: Option<Ty<'a>>) -> Operand<'a> {
        self.frame.is_initializer = true;
        match (declared, NumberLiteral::of(value).map(|number| number.value)) {
            (Some(BOOL), Some(number @ (0. | 1.))) => self.literal(BOOL, value.at(), Const::Number(number)).into(),
            (Some(ty), _) => self.leniently(value, Hint::Type(ty)).into(),
            (None, _) => self.open(value, Hint::None),
        }
    }

    /// The value of that initializer, which must be constant.
    fn constant_value(
        &mut self,
        value: &'a Expr,
        mut typed: Typed<'a>,
        declared: Option<Ty<'a>>,
        code: Code,
    ) -> Option<(Ty<'a>, Const)> {
        if declared.unwrap_or(typed.ty).absence().is_possible() || self.out.types.measure(typed.ty).holds.optional {
            self.report(errors::optional_module_value(value.at(), code));
            return None;
        }
        if let Some(ty) = declared {
            typed = self.with_mismatch_as(code, |checker| checker.coerce(typed, ty));
            typed.constant = typed.constant.map(|value| value.stored_as(ty));
        }
        if typed.constant.is_none() && !typed.ty.is_error() {
            self.report(errors::module_value_not_constant(value.at(), code));
        }
        typed.constant.filter(|_| !typed.ty.is_error()).map(|value| (typed.ty, value))
    }

    fn module_constant(
        &mut self,
        name: String,
        span: Span,
        written: Option<&'a ast::TsType>,
        value: &'a Expr,
    ) -> Symbol<'a> {
        let declared = written.map(|written| self.annotation(written));
        let operand = self.initializer(value, declared);
        let inference =
            Inference::of(&operand).map(|start| self.decisions.constants.get(&span).copied().unwrap_or(start));
        let sources = operand.inferred_names();
        let typed = self.settle_value(operand, inference.map_or(Hint::None, Inference::hint));
        let Some((ty, mut constant)) = self.constant_value(value, typed, declared, Code::Mismatch) else {
            return Symbol::Failed;
        };
        if let (Some(&defined), Ty::Scalar(scalar), true) =
            (self.request.defines.get(&name), ty, self.program.root.span.contains(span.start))
        {
            if !scalar.holds(defined) {
                self.report(errors::define_out_of_range(span, &name, scalar.name(), defined));
                return Symbol::Failed;
            }
            constant = Const::Number(defined);
        }
        let symbol = self.add_global(name, span, ty, GlobalKind::Constant(constant));
        if let (Symbol::Global(id), Some(inference)) =
            (symbol, inference.filter(|inference| Ty::Scalar(inference.scalar()) == ty))
        {
            let is_fresh = NumberLiteral::of(value).is_some();
            self.inferred_constants.insert(id, InferredConstant { inference, sources, is_fresh });
        }
        symbol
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
        let (ty, start) = match (declared, value) {
            (Some(ty), _)
                if holds.atomic || holds.optional || ty.is_handle() || holds.unsized_array && value.is_none() =>
            {
                return self.refuse_variable(errors::bad_module_variable_type(span, ty, &self.show(ty)));
            }
            (_, Some(value)) => {
                let operand = self.initializer(value, declared);
                let typed = self.settle_value(operand, Hint::None);
                let Some(found) = self.constant_value(value, typed, declared, Code::AddressSpace) else {
                    return Symbol::Failed;
                };
                found
            }
            (Some(ty), None) => (ty, Const::zero(ty)),
            (None, None) => {
                return self.refuse_variable(errors::module_variable_without_type(span, &name));
            }
        };
        match self.require_value(ty, span) {
            Ty::Error => Symbol::Failed,
            ty => self.add_global(name, span, ty, GlobalKind::Private(start)),
        }
    }

    pub fn static_global(&mut self, name: String, span: Span, field: FieldSyntax<'a>) -> Symbol<'a> {
        let symbol = match field.value {
            _ if field.optional => self.refuse_variable(errors::optional_static_field(span)),
            Some(value) if !self.decisions.written_statics.contains(&span) => {
                self.module_constant(name, span, field.ty, value)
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
        let mut next = Some(0.);
        for member in &declared.members {
            let value = member.init.as_deref().map_or(next, |value| {
                let typed = self.with_mismatch_as(Code::BadEnum, |checker| checker.value(value, Hint::Type(I32)));
                (!typed.ty.is_error()).then(|| typed.number().filter(|_| typed.ty.is_integer()).unwrap_or(f64::NAN))
            });
            let fitting = value.filter(|value| Scalar::I32.holds(*value));
            if value.is_some() && fitting.is_none() {
                self.report(errors::bad_enum_member(member.at()));
            }
            next = fitting.map(|value| value + 1.);
            let symbol = fitting.map_or(Symbol::Failed, |value| Symbol::EnumMember(value as i32));
            let (name, span) = match &member.id {
                ast::TsEnumMemberId::Ident(name) => (name.sym.clone(), name.at()),
                ast::TsEnumMemberId::Str(name) => (syntax::text(name), name.at()),
            };
            self.symbols.extend(self.program.locals(span).binding_at(span).map(|binding| ((scope, binding), symbol)));
            self.enums[id].insert(name, (symbol, span));
        }
        Symbol::Enum(id)
    }
}
