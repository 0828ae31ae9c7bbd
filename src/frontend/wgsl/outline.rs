//! Where the declarations of a WGSL file stand. Text that is no WGSL gives some outline, which is never used.

use super::tokens::Token;
use crate::source::Span;
use swc_atoms::Atom;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Alias,
    Const,
    Function,
    Override,
    Struct,
    Variable,
}

pub struct Declaration {
    pub keyword: Keyword,
    pub name: Atom,
    /// The name.
    pub span: Span,
    /// All of it, with its attributes.
    pub extent: Span,
    /// The names of a struct's members, or of a function's parameters.
    pub parts: Vec<Span>,
}

pub fn outline(tokens: &[Token]) -> Vec<Declaration> {
    let mut depth = 0usize;
    let statements = tokens.split_inclusive(|token| {
        depth = (depth + usize::from(token.opens())).saturating_sub(token.closes().into());
        depth == 0 && matches!(token.text, ";" | "}")
    });
    statements.filter_map(declaration).collect()
}

fn keyword(token: &Token) -> Option<Keyword> {
    Some(match token.text {
        "alias" => Keyword::Alias,
        "const" => Keyword::Const,
        "fn" => Keyword::Function,
        "override" => Keyword::Override,
        "struct" => Keyword::Struct,
        "var" => Keyword::Variable,
        _ => return None,
    })
}

fn declaration(tokens: &[Token]) -> Option<Declaration> {
    let extent = tokens.first()?.span.to(tokens.last()?.span);
    let (position, keyword) = tokens.iter().enumerate().find_map(|(index, token)| Some((index, keyword(token)?)))?;
    let mut rest = &tokens[position + 1..];
    if rest.first()?.text == "<" {
        rest = &rest[rest.iter().position(|token| token.text == ">")? + 1..];
    }
    let (name, rest) = rest.split_first()?;
    let listed = match keyword {
        Keyword::Struct => rest,
        Keyword::Function => rest.split(|token| token.text == "{").next()?,
        _ => &[],
    };
    let parts = listed.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].span).collect();
    Some(Declaration { keyword, name: name.text.into(), span: name.span, extent, parts })
}
