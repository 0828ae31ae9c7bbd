//! Checks an expression and records its [`Fact`].

use super::accessors::Setter;
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, Fact, GlobalKind, Meaning, VarKind};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::builtins::{Builtin, CONSTANTS, Op};
use crate::frontend::constant::Const;
use crate::frontend::effects::{Place, Root};
use crate::frontend::ids::{GlobalId, VarId};
use crate::frontend::syntax::{self, At, FunctionSyntax, NumberLiteral};
use crate::frontend::types::{Absence, BOOL, Callable, I32, Ty};
use crate::passes::Restricted;
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

/// A checked expression.
#[derive(Clone)]
pub struct Typed<'a> {
    pub ty: Ty<'a>,
    pub span: Span,
    pub meaning: Meaning<'a>,
    pub constant: Option<Const>,
    /// Where it lives. Every object has a place, unless it is new and shares nothing.
    pub place: Option<Place>,
    pub access: Access<'a>,
    /// The last object on the way to it: its span, the length of its path, and the length of
    /// the trace once it was found.
    pub container: Option<(Span, usize, usize)>,
    /// Whether only literals, and names typed by their uses, gave it its type.
    pub inferred: bool,
}

/// What an assignment to an expression would assign.
#[derive(Clone, Default)]
pub enum Access<'a> {
    #[default]
    Nothing,
    /// A getter's result. It is not assignable itself, but the parts of its object are.
    Returned,
    Variable,
    Part,
    /// A `readonly` field, declared here.
    Readonly(Span),
    Column,
    Lanes {
        repeated: bool,
    },
    Setter(Box<Setter<'a>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Write,
    Update,
}

impl<'a> Typed<'a> {
    pub fn new(ty: Ty<'a>, span: Span) -> Self {
        let (meaning, access) = Default::default();
        Self { ty, span, meaning, constant: None, place: None, access, container: None, inferred: false }
    }

    pub fn error(span: Span) -> Self {
        Self::new(Ty::Error, span)
    }

    pub fn constant(ty: Ty<'a>, span: Span, value: impl Into<Option<Const>>) -> Self {
        Self { constant: value.into(), ..Self::new(ty, span) }
    }

    pub fn number(&self) -> Option<f64> {
        self.constant.as_ref()?.number()
    }

    pub fn truth(&self) -> Option<bool> {
        self.constant.as_ref()?.truth()
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn fail(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Typed<'a> {
        self.error(code, span, message).help(help);
        Typed::error(span)
    }

    pub(super) fn fact(&mut self, span: Span) -> Option<&mut Fact<'a>> {
        self.frame.instance.facts.get_mut(span, self.frame.context)
    }

    /// Records the fact for `typed`, narrowed if it is to be read.
    pub(super) fn record(&mut self, mut typed: Typed<'a>, usage: Usage) -> Typed<'a> {
        // What a mistake leaves of a value has no shape to fold.
        if typed.ty.is_error() {
            typed.constant = None;
        }
        let mut narrowed = false;
        if let (Ty::Optional(inner, absence), Some(place), true) = (typed.ty, &typed.place, usage != Usage::Write) {
            let left = absence.without(self.frame.flow.excluded(place));
            narrowed = !left.is_possible();
            typed.ty = if narrowed { *inner } else { Ty::Optional(inner, left) };
        }
        let (meaning, constant) = (std::mem::take(&mut typed.meaning), typed.constant.clone());
        let fact = Fact { ty: typed.ty, meaning, constant, narrowed, held: None, chain: None };
        self.frame.instance.facts.insert(typed.span, self.frame.context, fact);
        typed
    }

    /// Checks `expr` without reading it, so it may be a place, a function or a call with no result.
    pub(super) fn operand(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        crate::stack::with_stack(|| match syntax::unparenthesized(expr) {
            chain @ Expr::OptChain(_) => self.chain(chain),
            expr => self.link(expr, hint),
        })
    }

    /// The same, but an optional chain goes on after it.
    pub(super) fn link(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        let span = expr.at();
        let typed = if self.visit(span) { self.dispatch(expr, hint) } else { Typed::error(span) };
        self.spend(self.out.types.width(typed.ty), Cost::Glance);
        self.record(Typed { span, ..typed }, Usage::Read)
    }

    pub(super) fn value(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        let typed = self.operand(expr, hint);
        self.read(typed)
    }

    pub(super) fn expect(&mut self, expr: &'a Expr, ty: Ty<'a>) -> Typed<'a> {
        let typed = self.value(expr, Hint::Type(ty));
        self.coerce(typed, ty)
    }

    /// Takes the value of `typed`. An object is not copied, so it is not read yet.
    pub(super) fn read(&mut self, typed: Typed<'a>) -> Typed<'a> {
        let span = typed.span;
        match typed.ty {
            Ty::Void => {
                let is_method =
                    |call: &super::Call| matches!(call.receiver, super::Receiver::Object | super::Receiver::This(_));
                let code = match self.fact(span).map(|fact| &fact.meaning) {
                    Some(Meaning::Builtin(Builtin { op: Op::Barrier(_), .. })) => Code::BadBarrier,
                    Some(Meaning::Call(call)) if is_method(call) => Code::BadMember,
                    _ => Code::Mismatch,
                };
                self.fail(code, span, "this gives no value", "write it as a statement of its own")
            }
            Ty::Function(_) => self.fail(
                Code::BadFunction,
                span,
                "a function is not a value here",
                "call it, or pass it to a parameter of a function type",
            ),
            Ty::Atomic(_) => {
                self.fail(Code::Mismatch, span, "an atomic cannot be read directly", "write `atomicLoad(...)`")
            }
            ty => {
                if !ty.is_object() {
                    self.trace_read(&typed);
                }
                typed
            }
        }
    }

    fn dispatch(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        let span = expr.at();
        if let Some(number) = NumberLiteral::of(expr) {
            return self.number(number, span, hint);
        }
        if let Some((member, optional)) = syntax::member_access(expr) {
            return self.member(member, optional, Usage::Read, hint);
        }
        if let Some((call, callee)) = syntax::CallSyntax::of(expr) {
            return self.call(expr, call, callee, hint);
        }
        match expr {
            Expr::Ident(name) => self.name(name, Usage::Read, hint),
            Expr::This(_) => self.this(span),
            Expr::Lit(ast::Lit::Bool(literal)) => Typed::constant(BOOL, span, Const::from(literal.value)),
            Expr::Lit(ast::Lit::Null(_)) => Typed::new(Ty::Absent(Absence::NULL), span),
            Expr::Lit(ast::Lit::Str(string)) => self.key(syntax::text(string), span, hint),
            Expr::Array(list) => self.list(list, hint),
            Expr::Object(object) => self.object_literal(object, hint),
            Expr::Unary(unary) => self.unary(unary, hint),
            Expr::Bin(binary) => self.binary(binary, hint),
            Expr::Cond(conditional) => self.conditional(conditional, hint),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Update(update) => self.update(update, hint),
            Expr::SuperProp(member) => self.super_member(member, Usage::Read),
            Expr::Seq(ast::SeqExpr { exprs, .. }) => {
                exprs[..exprs.len() - 1].iter().for_each(|earlier| self.effect(earlier));
                Typed { constant: None, access: Access::Nothing, ..self.value(&exprs[exprs.len() - 1], hint) }
            }
            Expr::TsAs(ast::TsAsExpr { expr, type_ann, .. })
            | Expr::TsSatisfies(ast::TsSatisfiesExpr { expr, type_ann, .. })
            | Expr::TsTypeAssertion(ast::TsTypeAssertion { expr, type_ann, .. }) => self.claim_type(expr, type_ann),
            Expr::TsConstAssertion(inner) => self.operand(&inner.expr, hint),
            Expr::TsNonNull(inner) => match self.operand(&inner.expr, hint) {
                typed if typed.ty.absence().is_possible() => self.fail(
                    Code::Mismatch,
                    span,
                    "`!` cannot make an optional present",
                    "test it first, or give a fallback with `??`",
                ),
                typed => typed,
            },
            _ => match FunctionSyntax::expression(expr) {
                Some(function) => Typed::new(Ty::Function(self.closure("callback", span, function, None)), span),
                None => self.javascript_only(expr),
            },
        }
    }

    pub(super) fn javascript_only(&mut self, expr: &Expr) -> Typed<'a> {
        let (code, what, help) = match expr {
            Expr::Tpl(_) | Expr::TaggedTpl(_) => {
                (Code::JavaScriptOnly, "a template string", "a GPU has no text; use an enum or a union of strings")
            }
            Expr::Lit(ast::Lit::BigInt(_)) => {
                (Code::JavaScriptOnly, "a `bigint`", "use `u32`, or a `vec2u` for 64 bits")
            }
            Expr::Lit(_) => (Code::JavaScriptOnly, "a regular expression", "a GPU has no text"),
            Expr::Await(_) | Expr::Yield(_) => {
                (Code::JavaScriptOnly, "`await` or `yield`", "a shader runs to its end; call the function directly")
            }
            Expr::Class(_) => (
                Code::BadMixin,
                "a class as a value",
                "declare it at the top level, or return it as the whole body of a mixin",
            ),
            Expr::TsInstantiation(_) => {
                (Code::BadFunction, "type arguments without a call", "wrap it: `(x) => f<T>(x)`")
            }
            _ => (Code::JavaScriptOnly, "this expression", "only JavaScript can run it; remove it"),
        };
        self.fail(code, expr.at(), format!("a shader cannot hold {what}"), help)
    }

    fn claim_type(&mut self, expr: &'a Expr, written: &'a ast::TsType) -> Typed<'a> {
        let ty = self.annotation(written);
        let typed = self.value(expr, Hint::Type(ty));
        if ty.is_error() || typed.ty.is_error() {
            return Typed::error(typed.span);
        }
        if super::convert::fits(typed.ty, ty) || typed.ty == ty.present() {
            return Typed { inferred: false, access: Access::Nothing, ..typed };
        }
        let (found, wanted) = (self.show(typed.ty), self.show(ty));
        let help = if ty.scalar().is_some() {
            format!("convert it with `{wanted}(...)`")
        } else {
            "build a value of that type".into()
        };
        self.fail(
            Code::Mismatch,
            typed.span.to(written.at()),
            format!("this is `{found}`, and a claim cannot make it `{wanted}`"),
            help,
        )
    }

    pub(super) fn this(&mut self, span: Span) -> Typed<'a> {
        match self.find(&"this".into(), crate::frontend::resolve::Space::Value) {
            Some(Symbol::Var(_)) if matches!(self.frame.constructing, Some((_, false))) => {
                self.fail(Code::TooEarly, span, "`this` is not ready yet", "call `super(...)` first")
            }
            Some(Symbol::Var(this)) => self.variable(this, span, Usage::Read, Hint::None),
            Some(Symbol::Class(_)) => self.fail(
                Code::BadMember,
                span,
                "in a static member `this` is the class, which is no value",
                "use a member of it, or `new this()`",
            ),
            _ => self.fail(
                Code::BadMember,
                span,
                "there is no `this` here",
                "only a method, or an arrow inside one, has it",
            ),
        }
    }

    pub(super) fn name(&mut self, name: &'a ast::Ident, usage: Usage, hint: Hint<'a>) -> Typed<'a> {
        let (text, span) = (name.sym.as_str(), name.at());
        if let Some(symbol) = self.lookup(&name.sym, span) {
            return self.symbol(symbol, text, span, usage, hint);
        }
        if text == "undefined" {
            return Typed::new(Ty::Absent(Absence::UNDEFINED), span);
        }
        if let Some(constant) = CONSTANTS.iter().find(|constant| constant.is_free && constant.name == text) {
            return self.number(NumberLiteral { value: constant.value, is_integer: false }, span, hint);
        }
        if let Some(forms) = Builtin::named(text) {
            return Typed::new(Ty::Function(Callable::Builtin(forms[0].name)), span);
        }
        if text == "discard" {
            return self.fail(
                Code::MisplacedDiscard,
                span,
                "`discard` is a statement",
                "write `if (...) { discard; }`",
            );
        }
        self.unknown(Code::UnknownName, &name.sym, span);
        Typed::error(span)
    }

    pub(super) fn symbol(
        &mut self,
        symbol: Symbol<'a>,
        name: &str,
        span: Span,
        usage: Usage,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        match symbol {
            Symbol::Var(var) => self.variable(var, span, usage, hint),
            Symbol::Global(global) => self.global(global, span, hint),
            Symbol::EnumMember(value) => Typed::constant(I32, span, Const::Number(value.into())),
            Symbol::Function(callable, _) => Typed::new(Ty::Function(callable), span),
            Symbol::Pending(declared) => {
                self.error(Code::TooEarly, span, format!("`{name}` is used before its declaration has run"))
                    .label(declared, "declared here")
                    .help("move the declaration up, above the first use or call");
                Typed::error(span)
            }
            Symbol::Entry(_) => self.fail(
                Code::EntryCalled,
                span,
                format!("`{name}` is an entry point, which only a pipeline runs"),
                "move the shared code into a plain function",
            ),
            Symbol::Failed => Typed::error(span),
            Symbol::Brand => self.fail(
                Code::JavaScriptOnly,
                span,
                format!("`{name}` is a symbol, which a shader has no value for"),
                "use it only to brand a type",
            ),
            Symbol::Namespace(scope) if self.program.is_file(scope) => self.fail(
                Code::BadImport,
                span,
                format!("`{name}` is a module, not a value"),
                format!("name one of its exports: `{name}.member`"),
            ),
            _ => self.fail(
                Code::UnknownName,
                span,
                format!("`{name}` is not a value"),
                "name one of its members, or make an instance with `new`",
            ),
        }
    }

    pub(super) fn variable(&mut self, id: VarId, span: Span, usage: Usage, hint: Hint<'a>) -> Typed<'a> {
        self.infer_variable(id, hint);
        if usage != Usage::Write {
            self.require_assigned(id, span);
        }
        if self.out.vars[id].constant.is_none() {
            self.capture(id, false);
        }
        let var = &self.out.vars[id];
        Typed {
            meaning: Meaning::Var(id),
            place: Some(Root::Var(id).into()),
            access: if var.kind == VarKind::This { Access::Returned } else { Access::Variable },
            inferred: var.inference.is_some(),
            ..Typed::constant(var.ty, span, var.constant.clone())
        }
    }

    fn global(&mut self, id: GlobalId, span: Span, hint: Hint<'a>) -> Typed<'a> {
        self.infer_global(id, hint);
        let global = &self.out.globals[id];
        let typed = Typed {
            meaning: Meaning::Global(id),
            constant: if let GlobalKind::Constant(value) = &global.kind { Some(value.clone()) } else { None },
            place: Some(Root::Global(id).into()),
            access: Access::Variable,
            inferred: global.inference.is_some(),
            ..Typed::new(global.ty, span)
        };
        let writes_texels = matches!(global.ty, Ty::Texture(texture) if texture.access().is_some_and(|access| access != naga::StorageAccess::LOAD));
        let (name, declared) = (global.name.as_str(), global.span);
        match global.kind {
            GlobalKind::Workgroup => self.restrict(Restricted::WorkgroupMemory, swc_atoms::Atom::new(name), span),
            _ if global.is_shared() || writes_texels => {
                self.restrict(Restricted::WritableResource, swc_atoms::Atom::new(name), span)
            }
            GlobalKind::Constant(_) if declared.start > span.start && self.is_initializing(span, declared) => {
                let name = self.out.globals[id].name.clone();
                return self.symbol(Symbol::Pending(declared), &name, span, Usage::Read, hint);
            }
            _ => {}
        }
        typed
    }
}
