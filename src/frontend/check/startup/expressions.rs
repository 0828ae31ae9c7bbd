//! What an expression may give, and what it assigns.

use super::Startup;
use super::calls::Arguments;
use super::heap::{Key, Slot, Thing, Things};
use crate::budget::Cost;
use crate::frontend::check::items::classes::member_name;
use crate::frontend::syntax::{self, At, FunctionSyntax};
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, BinaryOp, Expr};

/// `expr` without parentheses and what only the type checker reads.
pub fn erased(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(ast::ParenExpr { expr: inner, .. })
    | Expr::TsAs(ast::TsAsExpr { expr: inner, .. })
    | Expr::TsSatisfies(ast::TsSatisfiesExpr { expr: inner, .. })
    | Expr::TsTypeAssertion(ast::TsTypeAssertion { expr: inner, .. })
    | Expr::TsConstAssertion(ast::TsConstAssertion { expr: inner, .. })
    | Expr::TsNonNull(ast::TsNonNullExpr { expr: inner, .. })
    | Expr::TsInstantiation(ast::TsInstantiation { expr: inner, .. }) = expr
    {
        expr = inner;
    }
    expr
}

impl<'a> Startup<'_, 'a> {
    pub fn optional(&mut self, expr: &'a Option<Box<Expr>>) -> Things<'a> {
        expr.as_deref().map(|expr| self.expr(expr)).unwrap_or_default()
    }

    pub fn expr(&mut self, expr: &'a Expr) -> Things<'a> {
        match !expr.is_lit() && self.program.budget.spend_at(expr.at(), 1, Cost::Item) {
            true => with_stack(|| self.evaluate(erased(expr))),
            false => Things::default(),
        }
    }

    /// What any of `parts` may give.
    fn any(&mut self, parts: impl IntoIterator<Item = &'a Box<Expr>>) -> Things<'a> {
        parts.into_iter().flat_map(|part| self.expr(part)).collect()
    }

    /// Runs `parts`, which make a number, a string or a truth value.
    fn primitive(&mut self, parts: impl IntoIterator<Item = &'a Box<Expr>>) -> Things<'a> {
        self.any(parts);
        Things::default()
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Things<'a> {
        let span = expr.at();
        match expr {
            Expr::Ident(name) => self.name(name),
            Expr::This(_) => self.this(),
            Expr::Array(list) => {
                let elements = self.arguments(list.elems.iter().flatten()).all();
                self.list(span, &elements)
            }
            Expr::Object(object) => {
                object.props.iter().for_each(|entry| self.entry(Thing::Object(span), entry));
                Thing::Object(span).into()
            }
            Expr::Fn(_) | Expr::Arrow(_) => {
                let function = self.function(FunctionSyntax::expression(expr).unwrap_or_default().into(), None);
                if let Expr::Fn(ast::FnExpr { ident: Some(name), .. }) = expr {
                    self.assign_name(name, &function, span);
                }
                function
            }
            Expr::Class(class) => self.class(&class.class, None),
            Expr::Update(ast::UpdateExpr { arg, .. })
            | Expr::Unary(ast::UnaryExpr { op: ast::UnaryOp::Delete, arg, .. }) => {
                self.assign(arg, &Things::default(), span);
                self.primitive([arg])
            }
            Expr::Unary(unary) => self.primitive([&unary.arg]),
            Expr::Bin(ast::BinExpr { op, left, right, .. }) => match op {
                BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::NullishCoalescing => self.any([left, right]),
                _ => self.primitive([left, right]),
            },
            Expr::Tpl(template) => self.primitive(&template.exprs),
            Expr::Seq(sequence) => sequence.exprs.iter().fold(Things::default(), |_, part| self.expr(part)),
            Expr::Cond(choice) => {
                self.expr(&choice.test);
                self.any([&choice.cons, &choice.alt])
            }
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::SuperProp(member) => self.read_super(member),
            Expr::TaggedTpl(tagged) => {
                let arguments = Arguments::each(self.any(&tagged.tpl.exprs));
                self.call(&tagged.tag, &arguments, span)
            }
            // A promise and a generator stand for what they give.
            Expr::Await(awaited) => {
                let promise = self.expr(&awaited.arg);
                &self.elements(&promise) | &promise
            }
            Expr::Yield(yielded) => {
                let value = self.optional(&yielded.arg);
                let value = if yielded.delegate { self.elements(&value) } else { value };
                self.define(Thing::Object(self.context.function), Key::Unknown, &value);
                Things::default()
            }
            _ => match syntax::member_access(expr) {
                Some((member, _)) => self.member(member).1,
                None => self.invocation(expr),
            },
        }
    }

    pub fn this(&self) -> Things<'a> {
        self.context.this.map(|owner| self.get(Slot::This(owner))).unwrap_or_default()
    }

    /// The object of a member access, and the member.
    pub fn member(&mut self, member: &'a ast::MemberExpr) -> (Things<'a>, Things<'a>) {
        let (owners, key) = (self.expr(&member.obj), self.member_key(&member.prop));
        let rename = |thing| match (thing, &member.prop) {
            (Thing::Platform(_), ast::MemberProp::Ident(name)) => Thing::Platform(&name.sym),
            _ => thing,
        };
        let value = self.read(&owners, &key).into_iter().map(rename).collect();
        (owners, value)
    }

    pub fn member_key(&mut self, property: &'a ast::MemberProp) -> Key {
        match property {
            ast::MemberProp::Computed(key) => self.computed_key(&key.expr),
            _ => member_name(property).map_or(Key::Unknown, |(name, _)| Key::Named(name)),
        }
    }

    pub fn computed_key(&mut self, key: &'a Expr) -> Key {
        self.expr(key);
        syntax::string_literal(key).map_or(Key::Unknown, Key::Named)
    }

    pub fn key(&mut self, key: &'a ast::PropName) -> Key {
        match key {
            ast::PropName::Ident(name) => Key::Named(name.sym.clone()),
            ast::PropName::Str(name) => Key::Named(syntax::text(name)),
            ast::PropName::Computed(key) => self.computed_key(&key.expr),
            ast::PropName::Num(_) | ast::PropName::BigInt(_) => Key::Element,
        }
    }

    fn entry(&mut self, object: Thing<'a>, entry: &'a ast::PropOrSpread) {
        use ast::{MethodKind, Prop};
        let (key, value) = match entry {
            ast::PropOrSpread::Spread(spread) => {
                let source = self.expr(&spread.expr);
                (Key::Unknown, self.elements(&source))
            }
            ast::PropOrSpread::Prop(entry) => match &**entry {
                Prop::Shorthand(name) => (Key::Named(name.sym.clone()), self.name(name)),
                Prop::KeyValue(entry) => (self.key(&entry.key), self.expr(&entry.value)),
                Prop::Method(ast::MethodProp { key, function })
                | Prop::Getter(ast::GetterProp { key, function, .. })
                | Prop::Setter(ast::SetterProp { key, function, .. }) => {
                    let kind = match **entry {
                        Prop::Getter(_) => MethodKind::Getter,
                        Prop::Setter(_) => MethodKind::Setter,
                        _ => MethodKind::Method,
                    };
                    let key = self.key(key);
                    return self.method(object, key, kind, function);
                }
                Prop::Assign(_) => return,
            },
        };
        self.define(object, key, &value);
    }

    fn assignment(&mut self, assignment: &'a ast::AssignExpr) -> Things<'a> {
        use ast::{AssignTarget as Target, AssignTargetPat as Pattern, SimpleAssignTarget as Simple};
        let (value, at) = (self.expr(&assignment.right), assignment.at());
        // `??=` and its like may give what was there.
        let reads = assignment.op != ast::AssignOp::Assign;
        let earlier = match &assignment.left {
            Target::Simple(Simple::Ident(name)) => {
                self.assign_name(name, &value, at);
                reads.then(|| self.name(name))
            }
            Target::Simple(Simple::Member(member)) => {
                self.assign_member(member, &value, at);
                reads.then(|| self.member(member).1)
            }
            Target::Simple(Simple::SuperProp(member)) => {
                self.assign_super(member, &value, at);
                reads.then(|| self.read_super(member))
            }
            Target::Simple(
                Simple::Paren(ast::ParenExpr { expr, .. })
                | Simple::TsAs(ast::TsAsExpr { expr, .. })
                | Simple::TsSatisfies(ast::TsSatisfiesExpr { expr, .. })
                | Simple::TsNonNull(ast::TsNonNullExpr { expr, .. })
                | Simple::TsTypeAssertion(ast::TsTypeAssertion { expr, .. }),
            ) => {
                self.assign(expr, &value, at);
                reads.then(|| self.expr(expr))
            }
            Target::Pat(Pattern::Array(list)) => {
                self.list_pattern(list, &value);
                None
            }
            Target::Pat(Pattern::Object(object)) => {
                self.object_pattern(object, &value);
                None
            }
            _ => None,
        };
        &value | &earlier.unwrap_or_default()
    }

    pub fn assign(&mut self, target: &'a Expr, value: &Things<'a>, at: Span) {
        match (erased(target), syntax::member_access(erased(target))) {
            (_, Some((member, _))) => self.assign_member(member, value, at),
            (Expr::Ident(name), _) => self.assign_name(name, value, at),
            (Expr::SuperProp(member), _) => self.assign_super(member, value, at),
            _ => {}
        }
    }

    fn assign_member(&mut self, member: &'a ast::MemberExpr, value: &Things<'a>, at: Span) {
        let (owners, key) = (self.expr(&member.obj), self.member_key(&member.prop));
        self.write(&owners, &key, value, at);
    }
}
