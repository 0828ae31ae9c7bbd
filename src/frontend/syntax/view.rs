//! Questions about expressions that need no types.

pub use super::function::type_parameters;

use super::At;
use crate::Few;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

pub type TypeArguments<'a> = Option<&'a ast::TsTypeParamInstantiation>;

pub fn unparenthesized(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(inner) = expr {
        expr = &inner.expr;
    }
    expr
}

/// swc stretches a declared name's span over its annotation.
pub fn name_span(name: &ast::Ident) -> Span {
    let span = name.at();
    Span::new(span.start, span.end.min(span.start + name.sym.len() as u32))
}

/// The names that `pattern` declares.
pub fn declared_names(pattern: &ast::Pat) -> Few<&ast::Ident> {
    use ast::{ObjectPatProp as Entry, Pat};
    let (mut pending, mut names) = (Few::from_elem(pattern, 1), Few::new());
    while let Some(pattern) = pending.pop() {
        match pattern {
            Pat::Ident(name) => names.push(&name.id),
            Pat::Array(list) => pending.extend(list.elems.iter().rev().flatten()),
            Pat::Assign(ast::AssignPat { left: inner, .. }) | Pat::Rest(ast::RestPat { arg: inner, .. }) => {
                pending.push(inner)
            }
            Pat::Object(object) => object.props.iter().for_each(|entry| match entry {
                Entry::Assign(entry) => names.push(&entry.key.id),
                Entry::KeyValue(ast::KeyValuePatProp { value: inner, .. })
                | Entry::Rest(ast::RestPat { arg: inner, .. }) => pending.push(inner),
            }),
            _ => {}
        }
    }
    names
}

/// The keys and the names of a pattern such as `{ a, b: c }`, if it has no other kind of entry.
pub fn simple_entries(pattern: &ast::Pat) -> Option<Vec<(&Atom, &ast::Ident)>> {
    let entries =
        pattern.as_object().filter(|object| object.type_ann.is_none())?.props.iter().map(|entry| match entry {
            ast::ObjectPatProp::Assign(entry) if entry.value.is_none() => Some((&entry.key.sym, &entry.key.id)),
            ast::ObjectPatProp::KeyValue(entry) => Some((&entry.key.as_ident()?.sym, &entry.value.as_ident()?.id)),
            _ => None,
        });
    entries.collect()
}

/// The names of a pattern that is only `[a, b]`, each after its index as a key.
pub fn simple_elements(pattern: &ast::Pat) -> Option<Vec<(Atom, &ast::Ident)>> {
    let elements = pattern.as_array().filter(|list| list.type_ann.is_none())?.elems.iter().enumerate();
    let named = elements.filter_map(|(index, element)| Some((index, element.as_ref()?)));
    named.map(|(index, element)| Some((index.to_string().into(), &element.as_ident()?.id))).collect()
}

pub fn text(string: &ast::Str) -> Atom {
    string.value.to_atom_lossy().into_owned()
}

pub fn string_literal(expr: &Expr) -> Option<Atom> {
    match unparenthesized(expr) {
        Expr::Lit(ast::Lit::Str(string)) => Some(text(string)),
        _ => None,
    }
}

/// A number as written, with its sign.
#[derive(Clone, Copy)]
pub struct NumberLiteral {
    pub value: f64,
    /// Whether it has neither decimals nor an exponent. `1.` is `1`, as a formatter would write it.
    pub is_integer: bool,
}

impl NumberLiteral {
    pub fn new(number: &ast::Number) -> Self {
        let raw = number.raw.as_deref().unwrap_or_default();
        let is_hex = raw.starts_with("0x") || raw.starts_with("0X");
        Self { value: number.value, is_integer: is_hex || !raw.trim_end_matches('.').contains(['.', 'e', 'E']) }
    }

    pub fn of(expr: &Expr) -> Option<Self> {
        let unsigned = |expr| match unparenthesized(expr) {
            Expr::Lit(ast::Lit::Num(number)) => Some(Self::new(number)),
            _ => None,
        };
        match unparenthesized(expr) {
            Expr::Unary(ast::UnaryExpr { op: ast::UnaryOp::Minus, arg, .. }) => {
                unsigned(arg).map(|number| Self { value: -number.value, ..number })
            }
            other => unsigned(other),
        }
    }
}

/// A decorator's name and arguments, if it is `@name` or `@name(...)`.
pub fn decorator_parts(decorator: &ast::Decorator) -> Option<(&str, &[ast::ExprOrSpread])> {
    match &*decorator.expr {
        Expr::Ident(name) => Some((&name.sym, &[])),
        Expr::Call(call) if call.type_args.is_none() => Some((&call.callee.as_expr()?.as_ident()?.sym, &call.args)),
        _ => None,
    }
}

/// The `name: value` entries of an object literal that has no other kind.
pub fn plain_entries(expr: &Expr) -> Option<Vec<(&str, &Expr)>> {
    let entries = unparenthesized(expr).as_object()?.props.iter().map(|entry| {
        let entry = entry.as_prop()?.as_key_value()?;
        Some((entry.key.as_ident()?.sym.as_str(), &*entry.value))
    });
    entries.collect()
}

/// A call, written with `(`, `?.(`, `new` or `super`.
#[derive(Clone, Copy)]
pub struct CallSyntax<'a> {
    pub span: Span,
    pub type_arguments: TypeArguments<'a>,
    pub arguments: &'a [ast::ExprOrSpread],
}

impl<'a> CallSyntax<'a> {
    /// The call that `expr` is, and its callee unless that is `super` or `import`.
    pub fn of(expr: &'a Expr) -> Option<(Self, Option<&'a Expr>)> {
        let (callee, type_arguments, arguments) = match expr {
            Expr::Call(call) => (call.callee.as_expr(), &call.type_args, &call.args[..]),
            Expr::New(new) => (Some(&new.callee), &new.type_args, new.args.as_deref().unwrap_or_default()),
            Expr::OptChain(chain) => {
                let call = chain.base.as_call()?;
                (Some(&call.callee), &call.type_args, &call.args[..])
            }
            _ => return None,
        };
        let call = Self { span: expr.at(), type_arguments: type_arguments.as_deref(), arguments };
        Some((call, callee.map(|callee| &**callee)))
    }
}

/// The member access that `expr` is, and whether it is written `?.`.
pub fn member_access(expr: &Expr) -> Option<(&ast::MemberExpr, bool)> {
    match expr {
        Expr::Member(member) => Some((member, false)),
        Expr::OptChain(chain) => Some((chain.base.as_member()?, chain.optional)),
        _ => None,
    }
}

/// The left side of an assignment. swc has node types of its own for those.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    Name(&'a ast::Ident),
    Member(&'a ast::MemberExpr),
    Super(&'a ast::SuperPropExpr),
    List(&'a ast::ArrayPat),
    Object(&'a ast::ObjectPat),
    Other(Span),
}

impl<'a> Target<'a> {
    pub fn expression(expr: &'a Expr) -> Self {
        match unparenthesized(expr) {
            Expr::Ident(name) => Self::Name(name),
            Expr::Member(member) => Self::Member(member),
            Expr::SuperProp(member) => Self::Super(member),
            other => Self::Other(other.at()),
        }
    }

    /// The same, where `!` and `as` say nothing.
    pub fn written(mut expr: &'a Expr) -> Self {
        while let Expr::TsNonNull(ast::TsNonNullExpr { expr: inner, .. })
        | Expr::TsAs(ast::TsAsExpr { expr: inner, .. })
        | Expr::TsSatisfies(ast::TsSatisfiesExpr { expr: inner, .. }) = unparenthesized(expr)
        {
            expr = inner;
        }
        Self::expression(expr)
    }

    /// Whether it is a name, or members of one at literal or named indices.
    pub fn is_plain(self) -> bool {
        let Self::Member(mut member) = self else { return matches!(self, Self::Name(_)) };
        while member.prop.as_computed().is_none_or(|index| index.expr.is_ident() || index.expr.is_lit()) {
            match &*member.obj {
                Expr::Member(inner) => member = inner,
                other => return other.is_ident() || other.is_this(),
            }
        }
        false
    }

    pub fn assigned(target: &'a ast::AssignTarget) -> Self {
        use ast::{AssignTarget::*, SimpleAssignTarget as Simple};
        match target {
            Simple(Simple::Ident(name)) => Self::Name(name),
            Simple(Simple::Member(member)) => Self::Member(member),
            Simple(Simple::SuperProp(member)) => Self::Super(member),
            Simple(
                Simple::Paren(ast::ParenExpr { expr, .. })
                | Simple::TsNonNull(ast::TsNonNullExpr { expr, .. })
                | Simple::TsAs(ast::TsAsExpr { expr, .. })
                | Simple::TsSatisfies(ast::TsSatisfiesExpr { expr, .. }),
            ) => Self::written(expr),
            Pat(ast::AssignTargetPat::Array(list)) => Self::List(list),
            Pat(ast::AssignTargetPat::Object(object)) => Self::Object(object),
            other => Self::Other(other.at()),
        }
    }

    pub fn element(pattern: &'a ast::Pat) -> Self {
        match pattern {
            ast::Pat::Ident(name) => Self::Name(name),
            ast::Pat::Expr(expr) => Self::written(expr),
            ast::Pat::Array(list) => Self::List(list),
            ast::Pat::Object(object) => Self::Object(object),
            other => Self::Other(other.at()),
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Name(name) => name.at(),
            Self::Member(member) => member.at(),
            Self::Super(member) => member.at(),
            Self::List(list) => list.at(),
            Self::Object(object) => object.at(),
            Self::Other(span) => span,
        }
    }
}

/// The conditions and bodies of an `if` and its `else if` arms, then the final `else`.
pub fn if_chain(first: &ast::IfStmt) -> (Vec<&ast::IfStmt>, Option<&ast::Stmt>) {
    let mut arms = vec![first];
    let mut rest = first.alt.as_deref();
    while let Some(ast::Stmt::If(next)) = rest {
        arms.push(next);
        rest = next.alt.as_deref();
    }
    (arms, rest)
}

/// The value of `5n` or `-5n`. One that no integer type holds is only very large.
pub fn bigint(expr: &Expr) -> Option<i128> {
    match unparenthesized(expr) {
        Expr::Lit(ast::Lit::BigInt(literal)) => Some(i128::try_from(&*literal.value).unwrap_or(i128::MAX)),
        Expr::Unary(ast::UnaryExpr { op: ast::UnaryOp::Minus, arg, .. }) if arg.is_lit() => {
            bigint(arg).map(|value| -value)
        }
        _ => None,
    }
}
