//! The declarations of one file, for an editor's outline.

use super::Kind;
use crate::Span;
use crate::frontend::syntax::{self, At, FunctionSyntax};
use swc_ecma_ast::{self as ast, ClassMember, Decl, ModuleDecl, ModuleItem, Stmt};

/// A declaration, and those inside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its name.
    pub name: Span,
    /// All of it.
    pub extent: Span,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its members.
    pub members: Vec<Item>,
}

/// The declarations in `source`, if it parses. Spans count its bytes.
pub fn outline(source: &str) -> Option<Vec<Item>> {
    let source = Some(source).filter(|source| source.len() <= crate::limits::SOURCE_BYTES)?;
    crate::stack::on_large_stack(|| {
        Some(items(&syntax::parse(source, 0, &mut { crate::limits::TOKENS }, &mut Default::default())?.items))
    })
}

fn item(name: Span, whole: &impl At, kind: Kind, members: impl IntoIterator<Item = Item>) -> Item {
    let whole = whole.at();
    Item {
        name,
        extent: Span::new(whole.start.min(name.start), whole.end.max(name.end)),
        kind,
        members: members.into_iter().collect(),
    }
}

fn items(written: &[ModuleItem]) -> Vec<Item> {
    let declarations = written.iter().filter_map(|item| match item {
        ModuleItem::Stmt(Stmt::Decl(decl))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ast::ExportDecl { decl, .. })) => Some(decl),
        _ => None,
    });
    declarations.flat_map(declared).collect()
}

fn declared(declaration: &Decl) -> Vec<Item> {
    let field =
        |member: &ast::TsTypeElement| Some(item(member.as_ts_property_signature()?.key.at(), member, Kind::Field, []));
    let (name, kind, members) = match declaration {
        Decl::Fn(function) => (function.ident.at(), Kind::Function, Vec::new()),
        Decl::Class(class) => (class.ident.at(), Kind::Type, class.class.body.iter().filter_map(member).collect()),
        Decl::TsInterface(interface) => {
            (interface.id.at(), Kind::Type, interface.body.body.iter().filter_map(field).collect())
        }
        Decl::TsTypeAlias(alias) => (alias.id.at(), Kind::Type, Vec::new()),
        Decl::TsEnum(list) => (
            list.id.at(),
            Kind::Type,
            list.members.iter().map(|each| item(each.id.at(), each, Kind::Constant, [])).collect(),
        ),
        Decl::TsModule(space) => (
            space.id.at(),
            Kind::Namespace,
            space
                .body
                .iter()
                .filter_map(|body| body.as_ts_module_block())
                .flat_map(|block| items(&block.body))
                .collect(),
        ),
        Decl::Var(variables) => {
            let variable = |each: &ast::VarDeclarator| {
                let kind = if each.init.as_deref().and_then(FunctionSyntax::expression).is_some() {
                    Kind::Function
                } else {
                    Kind::Variable
                };
                Some(item(syntax::name_span(each.name.as_ident()?), each, kind, []))
            };
            return variables.decls.iter().filter_map(variable).collect();
        }
        Decl::Using(_) => return Vec::new(),
    };
    vec![item(name, declaration, kind, members)]
}

fn member(member: &ClassMember) -> Option<Item> {
    let (name, kind) = match member {
        ClassMember::Constructor(method) => (method.key.at(), Kind::Method),
        ClassMember::Method(method) => (method.key.at(), Kind::Method),
        ClassMember::PrivateMethod(method) => (method.key.at(), Kind::Method),
        ClassMember::ClassProp(field) => (field.key.at(), Kind::Field),
        ClassMember::PrivateProp(field) => (field.key.at(), Kind::Field),
        _ => return None,
    };
    Some(item(name, member, kind, []))
}
