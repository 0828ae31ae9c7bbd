//! What each expression of one WGSL function has become.
//!
//! naga's IR evaluates an expression once, where it is emitted, and so does a pin. Pointers, textures and
//! constants depend on nothing that changes, and are made anew at each use.

use super::functions::WgslFunction;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{LabelId, VarId};
use crate::frontend::tree::{Kind, VarKind};
use crate::frontend::types::Ty;
use crate::frontend::wgsl::Wgsl;
use crate::source::Span;
use crate::stack::with_stack;
use naga::proc::TypeResolution;
use naga::{Arena, Expression, Handle};
use rustc_hash::FxHashMap;

pub type Expr = Handle<Expression>;

pub struct Translator<'t, 'a, 'r> {
    pub checker: &'t mut Checker<'a, 'r>,
    pub wgsl: &'t Wgsl,
    /// `None` among the expressions of the module itself.
    function: Option<WgslFunction<'t>>,
    /// Where the declaration is named. It stands for what has no place of its own.
    named: Span,
    pub arguments: Vec<Typed<'a>>,
    pub variables: Vec<VarId>,
    bound: FxHashMap<Expr, Bound<'a>>,
    /// The loops and switches around the current statement, outermost first.
    pub open: Vec<Construct>,
}

struct Bound<'a> {
    /// A pin, or a variable.
    leaf: Typed<'a>,
    /// The loop or switch whose body evaluates it.
    within: Option<LabelId>,
}

pub struct Construct {
    pub label: LabelId,
    pub is_loop: bool,
    /// Once its `continuing` block has begun: the variables that carry values there from its body.
    pub carried: Option<Vec<VarId>>,
}

impl<'t, 'a, 'r> Translator<'t, 'a, 'r> {
    pub fn new(
        checker: &'t mut Checker<'a, 'r>,
        wgsl: &'t Wgsl,
        function: Option<WgslFunction<'t>>,
        named: Span,
    ) -> Self {
        let (arguments, variables, bound, open) = Default::default();
        Self { checker, wgsl, function, named, arguments, variables, bound, open }
    }

    pub fn expressions(&self) -> &'t Arena<Expression> {
        self.function.map_or(&self.wgsl.module.global_expressions, |function| &function.code.expressions)
    }

    pub fn locate(&self, span: naga::Span) -> Span {
        Some(self.wgsl.locate(span))
            .filter(|span| span.start < span.end && self.function.is_some())
            .unwrap_or(self.named)
    }

    pub fn span_of(&self, expr: Expr) -> Span {
        self.locate(self.expressions().get_span(expr))
    }

    fn resolution(&self, expr: Expr) -> &'t TypeResolution {
        self.function.map_or_else(|| &self.wgsl.info[expr], |function| &function.info[expr].ty)
    }

    pub fn type_of(&mut self, expr: Expr) -> Ty<'a> {
        let span = self.span_of(expr);
        match self.resolution(expr) {
            TypeResolution::Handle(handle) => self.checker.wgsl_type(self.wgsl, *handle, span),
            TypeResolution::Value(inner) => self.checker.wgsl_inner_type(self.wgsl, inner, span),
        }
    }

    /// The place that `expr` points to, or its value. An object may still be shared with other uses.
    pub fn operand(&mut self, expr: Expr) -> Typed<'a> {
        let span = self.span_of(expr);
        if !self.checker.visit(span) {
            return Typed::error(span);
        }
        self.carry(expr);
        match self.bound.get(&expr) {
            Some(bound) => self.checker.again(&Typed { span, ..bound.leaf.clone() }),
            None => with_stack(|| self.expression(expr)),
        }
    }

    pub fn value(&mut self, expr: Expr) -> Typed<'a> {
        let operand = self.operand(expr);
        self.checker.read(operand)
    }

    /// The value of `expr`, for something that keeps it.
    pub fn copy(&mut self, expr: Expr) -> Typed<'a> {
        match self.value(expr) {
            object if object.ty.is_object() => self.checker.node(Kind::ValueCopy(object.node), object.ty, object.span),
            other => other,
        }
    }

    /// Evaluates `expr` here, unless it is one that is made at each use.
    pub fn emit(&mut self, expr: Expr) {
        let is_pointer = self.resolution(expr).inner_with(&self.wgsl.module.types).pointer_space().is_some();
        if !is_pointer && !self.bound.contains_key(&expr) {
            let value = self.value(expr);
            if value.constant.is_none() && !value.ty.is_handle() {
                self.bind(expr, value);
            }
        }
    }

    /// Evaluates `value` here, as what `expr` is from now on.
    pub fn bind(&mut self, expr: Expr, value: Typed<'a>) {
        let leaf = self.checker.keep(&value);
        // This only gives the value its name in the module.
        if let Some(name) = self.function.and_then(|function| function.code.named_expressions.get(&expr))
            && !leaf.ty.is_object()
        {
            let (var, named) = (
                self.checker.new_var(&name.as_str().into(), leaf.span, leaf.ty, VarKind::Const),
                self.checker.again(&leaf),
            );
            self.checker.emit(Kind::Let(var, Some(named.node)), leaf.span);
        }
        let within = self.open.last().filter(|open| open.carried.is_none()).map(|open| open.label);
        self.bound.insert(expr, Bound { leaf, within });
    }

    /// Keeps the value of a `let` that is a constant in a variable, since WGSL does not fold it.
    pub fn bind_unfolded(&mut self, expr: Expr, name: &str, value: Typed<'a>) {
        let var = self.checker.new_var(&name.into(), value.span, value.ty, VarKind::Const);
        self.checker.emit(Kind::Let(var, Some(value.node)), value.span);
        let leaf = self.checker.variable(var, value.span);
        self.bound.insert(expr, Bound { leaf, within: None });
    }

    /// Puts `expr` in a variable, if a loop's body evaluates it and its `continuing` block uses it. Most of
    /// naga's writers would evaluate it there again.
    fn carry(&mut self, expr: Expr) {
        let Some(Bound { leaf, within: within @ Some(_) }) = self.bound.get_mut(&expr) else { return };
        let construct = self.open.iter_mut().find(|open| Some(open.label) == *within);
        let (Some(carried), Kind::Pinned(pin)) =
            (construct.and_then(|open| open.carried.as_mut()), self.checker.kind(leaf.node))
        else {
            return;
        };
        let (checker, &mut Typed { ty, span, .. }) = (&mut *self.checker, &mut *leaf);
        let (var, Kind::Pin(mut value)) =
            (checker.new_var(&"carried".into(), span, ty, VarKind::Let), checker.kind(pin))
        else {
            return;
        };
        if ty.is_object() {
            value = checker.node(Kind::ValueCopy(value), ty, span).node;
        }
        (*leaf, *within) = (checker.variable(var, span), None);
        checker.note_write(leaf, false);
        let assignment = checker.node(Kind::Assign(leaf.node, value), ty, span);
        checker.frame.instance.body[pin].kind = Kind::Pin(assignment.node);
        carried.push(var);
    }

    pub fn zero(&mut self, ty: Ty<'a>, span: Span) -> Typed<'a> {
        let parts = self.checker.node_list([]);
        self.checker.known_node(Kind::Compose(parts), ty, span, (!ty.is_object()).then(|| Const::zero(ty)))
    }

    pub fn unsupported(&mut self, span: Span) -> Typed<'a> {
        self.checker.refuse(errors::wgsl_is_unsupported(span, "this operation"))
    }
}
