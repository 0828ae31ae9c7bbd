//! Turns the author's names into distinct Rust identifiers.

use crate::emit::wgsl::letters::{continues_name, starts_name};
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;
use rustc_hash::FxHashSet;

/// The names taken in one scope.
#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl Names {
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|name| name.to_string()).collect())
    }

    pub fn snake(&mut self, name: &str) -> Ident {
        self.take(name.to_snake_case(), "x")
    }

    pub fn camel(&mut self, name: &str) -> Ident {
        let is_camel = name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
        self.take(if is_camel { name.to_owned() } else { name.to_upper_camel_case() }, "X")
    }

    pub fn shouty(&mut self, name: &str) -> Ident {
        // In a script with no case, a parameter of the same name would be taken for this constant.
        let prefix = if name.chars().any(|letter| letter.is_lowercase() || letter.is_uppercase()) { "" } else { "X" };
        self.take(prefix.to_owned() + &name.to_shouty_snake_case(), "X")
    }

    /// A keyword gets `_` after it, and a name that is taken gets a number.
    fn take(&mut self, mut stem: String, prefix: &str) -> Ident {
        // An older `rustc` lacks the newer letters too.
        stem.retain(continues_name);
        if !stem.starts_with(starts_name) {
            stem.insert_str(0, prefix);
        }
        if stem == "gen" || syn::parse_str::<Ident>(&stem).is_err() {
            stem.push('_');
        }
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let name = [stem.clone()].into_iter().chain(numbered).find(|name| self.0.insert(name.clone()));
        Ident::new(&name.unwrap_or(stem), proc_macro2::Span::call_site())
    }
}
