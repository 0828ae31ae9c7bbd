//! The names that expressions mention.

use super::Binder;
use crate::frontend::resolve::locals::{LocalKind, Position};
use crate::frontend::syntax::At;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr, Pat, TsType};

impl Binder {
    pub fn optional(&mut self, expr: &mut Option<Box<Expr>>) {
        expr.iter_mut().for_each(|expr| self.expr(expr));
    }

    pub fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) => self.mention(name, Position::Value),
            Expr::Lit(_) | Expr::This(_) => {}
            _ => with_stack(|| self.compound(expr)),
        }
    }

    pub fn compound(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Array(list) => list.elems.iter_mut().flatten().for_each(|element| self.element(element)),
            Expr::Object(object) => object.props.iter_mut().for_each(|entry| self.entry(entry)),
            Expr::Fn(function) => self.in_scope(function.function.at(), |binder| {
                function.ident.iter_mut().for_each(|own| binder.declare(own, LocalKind::OwnName, None));
                binder.function(&mut function.function);
            }),
            Expr::Arrow(arrow) => self.arrow(arrow),
            Expr::Class(class) => self.class(&mut class.class),
            Expr::Unary(ast::UnaryExpr { arg: inner, .. })
            | Expr::Update(ast::UpdateExpr { arg: inner, .. })
            | Expr::Await(ast::AwaitExpr { arg: inner, .. })
            | Expr::Paren(ast::ParenExpr { expr: inner, .. })
            | Expr::TsConstAssertion(ast::TsConstAssertion { expr: inner, .. })
            | Expr::TsNonNull(ast::TsNonNullExpr { expr: inner, .. })
            | Expr::TsInstantiation(ast::TsInstantiation { expr: inner, .. }) => self.expr(inner),
            Expr::TsAs(ast::TsAsExpr { expr, type_ann, .. })
            | Expr::TsSatisfies(ast::TsSatisfiesExpr { expr, type_ann, .. })
            | Expr::TsTypeAssertion(ast::TsTypeAssertion { expr, type_ann, .. }) => self.claim(expr, type_ann),
            Expr::Bin(binary) => {
                self.expr(&mut binary.left);
                self.expr(&mut binary.right);
            }
            Expr::Cond(ast::CondExpr { test, cons, alt, .. }) => {
                [test, cons, alt].into_iter().for_each(|part| self.expr(part));
            }
            Expr::Seq(ast::SeqExpr { exprs, .. }) | Expr::Tpl(ast::Tpl { exprs, .. }) => {
                exprs.iter_mut().for_each(|part| self.expr(part));
            }
            Expr::Assign(assignment) => {
                self.locals
                    .irreplaceable
                    .extend((assignment.op != ast::AssignOp::Assign).then(|| assignment.left.at()));
                self.target(&mut assignment.left);
                self.expr(&mut assignment.right);
            }
            Expr::Member(member) => self.member(member),
            Expr::Call(call) => self.call(call.callee.as_mut_expr(), &mut call.type_args, &mut call.args),
            Expr::New(new) => {
                self.expr(&mut new.callee);
                self.call(None, &mut new.type_args, new.args.as_deref_mut().unwrap_or_default());
            }
            Expr::OptChain(chain) => match &mut *chain.base {
                ast::OptChainBase::Member(member) => self.member(member),
                ast::OptChainBase::Call(call) => self.call(Some(&mut call.callee), &mut call.type_args, &mut call.args),
            },
            Expr::Yield(yielded) => self.optional(&mut yielded.arg),
            Expr::TaggedTpl(tagged) => {
                self.expr(&mut tagged.tag);
                tagged.tpl.exprs.iter_mut().for_each(|part| self.expr(part));
            }
            Expr::SuperProp(member) => {
                member.prop.as_mut_computed().into_iter().for_each(|index| self.expr(&mut index.expr));
            }
            // The rest hold no name.
            _ => {}
        }
    }

    fn element(&mut self, element: &mut ast::ExprOrSpread) {
        self.locals.irreplaceable.extend(element.spread.map(|_| element.expr.at()));
        self.expr(&mut element.expr);
    }

    pub fn claim(&mut self, expr: &mut Expr, ty: &mut TsType) {
        self.expr(expr);
        self.ty(ty);
    }

    pub fn member(&mut self, member: &mut ast::MemberExpr) {
        self.expr(&mut member.obj);
        member.prop.as_mut_computed().into_iter().for_each(|index| self.expr(&mut index.expr));
    }

    pub fn call(
        &mut self,
        callee: Option<&mut Box<Expr>>,
        type_arguments: &mut Option<Box<ast::TsTypeParamInstantiation>>,
        arguments: &mut [ast::ExprOrSpread],
    ) {
        match callee.map(|callee| &mut **callee) {
            Some(Expr::Ident(name)) => self.mention(name, Position::Callee),
            Some(other) => self.expr(other),
            None => {}
        }
        self.type_arguments(type_arguments);
        arguments.iter_mut().for_each(|argument| self.element(argument));
    }

    pub fn key(&mut self, key: &mut ast::PropName) {
        key.as_mut_computed().into_iter().for_each(|key| self.expr(&mut key.expr));
    }

    pub fn entry(&mut self, entry: &mut ast::PropOrSpread) {
        match entry {
            ast::PropOrSpread::Spread(spread) => self.expr(&mut spread.expr),
            ast::PropOrSpread::Prop(entry) => match &mut **entry {
                ast::Prop::Shorthand(name) => {
                    self.locals.shorthands.push(name.at());
                    self.mention(name, Position::Value);
                }
                ast::Prop::KeyValue(entry) => {
                    self.key(&mut entry.key);
                    self.expr(&mut entry.value);
                }
                ast::Prop::Getter(ast::GetterProp { key, function, .. })
                | ast::Prop::Setter(ast::SetterProp { key, function, .. })
                | ast::Prop::Method(ast::MethodProp { key, function }) => {
                    self.key(key);
                    self.function(function);
                }
                ast::Prop::Assign(_) => {}
            },
        }
    }

    pub fn target(&mut self, target: &mut ast::AssignTarget) {
        use ast::{AssignTarget::Simple, AssignTargetPat as Pattern, SimpleAssignTarget as Target};
        match target {
            Simple(Target::Ident(name)) => self.mention(&mut name.id, Position::Value),
            Simple(Target::Member(member)) => self.member(member),
            Simple(Target::Paren(ast::ParenExpr { expr, .. }) | Target::TsNonNull(ast::TsNonNullExpr { expr, .. })) => {
                self.expr(expr);
            }
            Simple(
                Target::TsAs(ast::TsAsExpr { expr, type_ann, .. })
                | Target::TsSatisfies(ast::TsSatisfiesExpr { expr, type_ann, .. })
                | Target::TsTypeAssertion(ast::TsTypeAssertion { expr, type_ann, .. }),
            ) => self.claim(expr, type_ann),
            ast::AssignTarget::Pat(Pattern::Array(list)) => self.assigned_list(list),
            ast::AssignTarget::Pat(Pattern::Object(object)) => self.assigned_object(object),
            _ => {}
        }
    }

    /// A pattern whose names are assigned, and not declared.
    pub fn assigned(&mut self, pattern: &mut Pat) {
        self.locals.irreplaceable.push(pattern.at());
        with_stack(|| match pattern {
            Pat::Ident(name) => self.mention(&mut name.id, Position::Value),
            Pat::Expr(expr) => self.expr(expr),
            Pat::Array(list) => self.assigned_list(list),
            Pat::Object(object) => self.assigned_object(object),
            Pat::Assign(assign) => {
                self.assigned(&mut assign.left);
                self.expr(&mut assign.right);
            }
            Pat::Rest(rest) => self.assigned(&mut rest.arg),
            Pat::Invalid(_) => {}
        });
    }

    pub fn assigned_list(&mut self, list: &mut ast::ArrayPat) {
        list.elems.iter_mut().flatten().for_each(|element| self.assigned(element));
    }

    pub fn assigned_object(&mut self, object: &mut ast::ObjectPat) {
        for entry in &mut object.props {
            match entry {
                ast::ObjectPatProp::Assign(entry) => {
                    self.locals.irreplaceable.push(entry.key.at());
                    self.mention(&mut entry.key.id, Position::Value);
                    self.optional(&mut entry.value);
                }
                ast::ObjectPatProp::KeyValue(entry) => {
                    self.key(&mut entry.key);
                    self.assigned(&mut entry.value);
                }
                ast::ObjectPatProp::Rest(rest) => self.assigned(&mut rest.arg),
            }
        }
    }
}
