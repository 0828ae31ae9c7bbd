//! The compiler's own TypeScript. Each file is parsed when a program first needs it, once for the whole process.

use super::files::BoundFile;
use super::{Item, ItemKind};
use crate::diagnostic::Report;
use crate::frontend::ids::ScopeId;
use crate::frontend::syntax::{self, At, FunctionSyntax};
use crate::limits;
use crate::source::Span;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::OnceLock;
use swc_atoms::Atom;
use swc_ecma_ast::Decl;

/// Each file has this many bits of a position to itself.
const POSITION_BITS: u32 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    /// The array methods and folds.
    Prelude,
    Helpers,
    Random,
    Rays,
    Algorithms,
    Doubles,
}

impl BuiltIn {
    const ALL: [Self; 6] = [Self::Prelude, Self::Helpers, Self::Random, Self::Rays, Self::Algorithms, Self::Doubles];

    /// Those that no program can name.
    pub(super) const HIDDEN: [Self; 3] = [Self::Prelude, Self::Helpers, Self::Doubles];

    /// Those that a program may import, each with its specifier.
    pub const PACKAGES: [(&str, Self); 2] =
        [("typeshade/random", Self::Random), ("typeshade/algorithms", Self::Algorithms)];

    pub(super) fn package(specifier: &str) -> Option<Self> {
        Self::PACKAGES.into_iter().find(|(own, _)| *own == specifier).map(|(_, package)| package)
    }

    pub fn containing(span: Span) -> Option<Self> {
        Some(Self::ALL[(span.start.checked_sub(Span::BUILT_IN)? >> POSITION_BITS) as usize])
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Prelude => include_str!("../builtins/prelude.ts"),
            Self::Helpers => include_str!("../builtins/helpers.ts"),
            Self::Random => include_str!("../builtins/random.ts"),
            Self::Rays => include_str!("../builtins/rays.ts"),
            Self::Algorithms => include_str!("../builtins/algorithms.ts"),
            Self::Doubles => include_str!("../builtins/doubles.ts"),
        }
    }

    pub(super) fn span(self) -> Span {
        let start = Span::BUILT_IN + ((self as u32) << POSITION_BITS);
        Span::new(start, start + self.text().len() as u32)
    }

    pub(super) fn parsed(self) -> &'static BoundFile {
        static PARSED: [OnceLock<BoundFile>; BuiltIn::ALL.len()] = [const { OnceLock::new() }; _];
        PARSED[self as usize].get_or_init(|| {
            let parsed = syntax::parse(self.text(), self.span().start, &mut { limits::TOKENS }, &mut Report::default());
            parsed.expect("the built-in files parse").into()
        })
    }
}

/// A file that only the checker calls into. It holds functions and type aliases, which are declared on first use.
pub struct Hidden {
    pub file: BuiltIn,
    pub scope: ScopeId,
    items: OnceCell<Vec<Item<'static>>>,
}

impl Hidden {
    pub(super) fn new(file: BuiltIn, scope: ScopeId) -> Self {
        Self { file, scope, items: OnceCell::new() }
    }

    pub fn item(&self, name: &Atom) -> Option<&Item<'static>> {
        self.items.get_or_init(|| self.declare()).iter().find(|item| item.name == *name)
    }

    fn declare(&self) -> Vec<Item<'static>> {
        let declarations = self.file.parsed().syntax.items.iter().filter_map(|item| item.as_stmt()?.as_decl());
        let item = |declaration: &'static Decl| {
            let (name, kind) = match declaration {
                Decl::Fn(declared) => {
                    (&declared.ident, ItemKind::Function(Rc::new(FunctionSyntax::function(&declared.function)), None))
                }
                Decl::TsTypeAlias(alias) => (&alias.id, ItemKind::Alias(alias)),
                _ => return None,
            };
            let (span, extent) = (name.at(), declaration.at());
            Some(Item { name: name.sym.clone(), span, extent, scope: self.scope, exported: false, kind })
        };
        declarations.filter_map(item).collect()
    }
}
