//! One view of declarations, methods, constructors, `function` expressions and arrows.

use super::{At, unparenthesized};
use crate::source::Span;
use swc_ecma_ast as ast;

#[derive(Clone, Default)]
pub struct FunctionSyntax<'a> {
    pub span: Span,
    pub parameters: Vec<Parameter<'a>>,
    pub type_parameters: &'a [ast::TsTypeParam],
    pub result: Option<&'a ast::TsType>,
    pub body: Body<'a>,
    pub decorators: &'a [ast::Decorator],
    /// The type of a `this` parameter.
    pub this: Option<&'a ast::TsType>,
    pub is_arrow: bool,
    /// Whether it is `async` or a generator.
    pub suspends: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Body<'a> {
    /// An overload signature, an abstract method, or a constructor that is not written.
    #[default]
    Missing,
    Block(&'a ast::FunctionBody),
    Expression(&'a ast::Expr),
}

impl Body<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Missing => Span::default(),
            Self::Block(block) => block.at(),
            Self::Expression(expr) => expr.at(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    Name(&'a ast::Ident),
    Other(&'a ast::Pat),
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub pattern: Pattern<'a>,
    /// The name or the pattern.
    pub span: Span,
    /// The text since the parameter before, where its decorators stand.
    pub lead: Span,
    pub ty: Option<&'a ast::TsType>,
    pub default: Option<&'a ast::Expr>,
    pub optional: bool,
    /// Whether it is written `...name`.
    pub is_rest: bool,
    /// Its modifiers, if it also declares a field.
    pub property: Option<&'a ast::TsParamProp>,
}

fn annotation(annotation: &Option<Box<ast::TsTypeAnn>>) -> Option<&ast::TsType> {
    annotation.as_ref().map(|annotation| &*annotation.type_ann)
}

impl<'a> Parameter<'a> {
    pub fn name(&self) -> Option<&'a ast::Ident> {
        match self.pattern {
            Pattern::Name(name) => Some(name),
            Pattern::Other(_) => None,
        }
    }

    pub fn new(pattern: Pattern<'a>, span: Span, ty: Option<&'a ast::TsType>, optional: bool) -> Self {
        Self { pattern, span, lead: span, ty, default: None, optional, is_rest: false, property: None }
    }

    fn named(name: &'a ast::BindingIdent) -> Self {
        // `_: unknown` only says that a callback has no use for what it is given.
        let is_unknown = |ty: &&ast::TsType| {
            ty.as_ts_keyword_type().is_some_and(|ty| ty.kind == ast::TsKeywordTypeKind::TsUnknownKeyword)
        };
        let ty = annotation(&name.type_ann).filter(|ty| !(name.sym.starts_with('_') && is_unknown(ty)));
        Self::new(Pattern::Name(&name.id), super::name_span(name), ty, name.optional)
    }

    fn defaulted(assign: &'a ast::AssignPat) -> Self {
        Self { default: Some(&assign.right), ..Self::from_pattern(&assign.left) }
    }

    fn from_pattern(pattern: &'a ast::Pat) -> Self {
        let (ty, optional) = match pattern {
            ast::Pat::Ident(name) => return Self::named(name),
            ast::Pat::Assign(assign) => return Self::defaulted(assign),
            ast::Pat::Rest(rest) => {
                return Self { is_rest: true, ty: annotation(&rest.type_ann), ..Self::from_pattern(&rest.arg) };
            }
            ast::Pat::Array(list) => (annotation(&list.type_ann), list.optional),
            ast::Pat::Object(object) => (annotation(&object.type_ann), object.optional),
            _ => (None, false),
        };
        Self::new(Pattern::Other(pattern), pattern.at(), ty, optional)
    }
}

impl<'a> FunctionSyntax<'a> {
    fn new(span: Span, parameters: impl Iterator<Item = Parameter<'a>>) -> Self {
        let mut end = span.start;
        let with_lead = |mut parameter: Parameter<'a>| {
            parameter.lead = Span::new(end, parameter.span.start);
            end = parameter.default.map_or(parameter.span.end, |default| default.at().end);
            parameter
        };
        Self { span, parameters: parameters.map(with_lead).collect(), ..Self::default() }
    }

    pub fn function(function: &'a ast::Function) -> Self {
        let parameters = function.params.iter().map(|parameter| Parameter::from_pattern(&parameter.pat));
        let mut head = function.at();
        head.start = head.start.max(function.decorators.last().map_or(0, |last| last.at().end));
        Self {
            type_parameters: type_parameters(&function.type_params),
            result: annotation(&function.return_type),
            body: function.body.as_ref().map_or(Body::Missing, Body::Block),
            decorators: &function.decorators,
            this: function.this_param.as_ref().and_then(|this| annotation(&this.type_ann)),
            suspends: function.is_async || function.is_generator,
            ..Self::new(head, parameters)
        }
    }

    pub fn constructor(constructor: &'a ast::Constructor) -> Self {
        let parameters = constructor.params.iter().map(|parameter| match parameter {
            ast::ParamOrTsParamProp::Param(plain) => Parameter::from_pattern(&plain.pat),
            ast::ParamOrTsParamProp::TsParamProp(property) => Parameter {
                property: Some(property),
                ..match &property.param {
                    ast::TsParamPropParam::Ident(name) => Parameter::named(name),
                    ast::TsParamPropParam::Assign(assign) => Parameter::defaulted(assign),
                }
            },
        });
        let body = constructor.body.as_ref().map_or(Body::Missing, Body::Block);
        Self { body, ..Self::new(constructor.at(), parameters) }
    }

    /// The function that `expr` writes, if it is an arrow or a `function` expression.
    pub fn expression(expr: &'a ast::Expr) -> Option<Self> {
        match unparenthesized(expr) {
            ast::Expr::Fn(function) => Some(Self::function(&function.function)),
            ast::Expr::Arrow(arrow) => Some(Self {
                type_parameters: type_parameters(&arrow.type_params),
                result: annotation(&arrow.return_type),
                body: match &*arrow.body {
                    ast::ArrowFunctionBody::FunctionBody(block) => Body::Block(block),
                    ast::ArrowFunctionBody::Expr(expr) => Body::Expression(expr),
                },
                is_arrow: true,
                suspends: arrow.is_async || arrow.is_generator,
                ..Self::new(arrow.at(), arrow.params.iter().map(Parameter::from_pattern))
            }),
            _ => None,
        }
    }

    pub fn has_body(&self) -> bool {
        !matches!(self.body, Body::Missing)
    }

    /// The index of its rest parameter.
    pub fn rest(&self) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.is_rest)
    }

    /// How many arguments a call must write.
    pub fn required(&self) -> usize {
        let needed = |parameter: &Parameter| parameter.default.is_none() && !parameter.optional && !parameter.is_rest;
        self.parameters.iter().rposition(needed).map_or(0, |last| last + 1)
    }

    /// Whether it returns, and always a value that `is_wanted`.
    pub fn returns_only(&self, mut is_wanted: impl FnMut(&'a ast::Expr) -> bool) -> bool {
        let mut pending: Vec<&ast::Stmt> = match self.body {
            Body::Missing => return false,
            Body::Expression(expr) => return is_wanted(expr),
            Body::Block(block) => block.stmts.iter().collect(),
        };
        let mut found = false;
        while let Some(statement) = pending.pop() {
            match statement {
                ast::Stmt::Return(exit) if exit.arg.as_deref().is_some_and(&mut is_wanted) => found = true,
                ast::Stmt::Return(_) => return false,
                ast::Stmt::Block(block) => pending.extend(&block.stmts),
                ast::Stmt::If(branch) => pending.extend([&*branch.cons].into_iter().chain(branch.alt.as_deref())),
                ast::Stmt::Switch(switch) => pending.extend(switch.cases.iter().flat_map(|case| &case.cons)),
                ast::Stmt::Labeled(ast::LabeledStmt { body, .. })
                | ast::Stmt::While(ast::WhileStmt { body, .. })
                | ast::Stmt::DoWhile(ast::DoWhileStmt { body, .. })
                | ast::Stmt::For(ast::ForStmt { body, .. })
                | ast::Stmt::ForOf(ast::ForOfStmt { body, .. }) => pending.push(body),
                _ => {}
            }
        }
        found
    }
}

pub fn type_parameters(list: &Option<Box<ast::TsTypeParamDecl>>) -> &[ast::TsTypeParam] {
    list.as_ref().map_or(&[], |list| &list.params)
}
