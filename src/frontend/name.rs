//! What the checker tells an editor about a name.

use super::builtins::{Builtin, describe};
use crate::Span;

/// What sort of thing a name is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A variable, a parameter or a resource.
    Variable,
    /// An enum member or a built-in constant.
    Constant,
    /// A function.
    Function,
    /// A method.
    Method,
    /// A field, an accessor or a swizzle.
    Field,
    /// A class, an interface, an enum, an alias or a built-in type.
    Type,
    /// A namespace or an imported file.
    Namespace,
}

/// A name, and what it means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Name {
    /// How it is spelt.
    pub name: String,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Its declaration with the inferred types, or each form of a builtin.
    pub signatures: Vec<String>,
    /// For a function: the parameters of each signature, as they are written there.
    pub parameters: Vec<Vec<String>>,
    /// Its doc comment, in Markdown.
    pub doc: Option<String>,
    /// Its name in its declaration, unless it is built in.
    pub definition: Option<Span>,
}

impl Name {
    pub(crate) fn declared(name: &str, kind: Kind, span: Span) -> Self {
        Self { signatures: Vec::new(), definition: Some(span), ..Self::built_in(name, kind, String::new()) }
    }

    pub(crate) fn built_in(name: &str, kind: Kind, signature: String) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            signatures: vec![signature],
            parameters: Vec::new(),
            doc: None,
            definition: None,
        }
    }

    pub(crate) fn of_builtin(forms: &[Builtin]) -> Self {
        let signatures =
            forms.iter().map(|form| format!("function {}{}", form.name, describe::call_signature(form))).collect();
        Self {
            signatures,
            parameters: forms.iter().map(describe::parameters).collect(),
            doc: Some(describe::description(&forms[0])),
            ..Self::built_in(forms[0].name, Kind::Function, String::new())
        }
    }
}
