//! Lists the words and the shapes of one file, and binds the words that scopes answer.

use super::index::{Index, Key, Object, Role, Shape, ShapeId, Word, WordId};
use crate::Span;
use crate::frontend::builtins::names;
use crate::frontend::ids::ScopeId;
use crate::frontend::resolve::{Declared, LocalKind, Program, Space, binding_of};
use crate::frontend::syntax::{self, At, ParsedFile};
use crate::stack::with_stack;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};
use swc_ecma_visit::VisitWith;

mod declarations;
mod visit;

/// What the syntax around a name asks for.
#[derive(Clone, Copy, PartialEq)]
enum Sought {
    Value,
    /// A type, or failing that a constant.
    Type,
    /// The operand of `typeof`, or the start of a dotted type, which `import type` may have brought.
    ValueInType,
    Declaration(Space),
}

pub struct Walker<'w, 'a> {
    index: &'w mut Index,
    program: &'a Program<'a>,
    /// The file's start in the program, and in the index.
    starts: (u32, u32),
    /// Each word that scopes answer, with the span of the answer in the program.
    bound: Vec<(WordId, Option<Span>)>,
    namespaces: FxHashMap<WordId, ScopeId>,
    /// The classes around the code, each with whether the code is static.
    classes: Vec<(ShapeId, bool)>,
    /// Each `#` name that is used, with the classes around it.
    private_uses: Vec<(WordId, Vec<(ShapeId, bool)>)>,
    labels: Vec<WordId>,
    /// What the pattern that is being walked takes apart.
    pattern_source: Object,
    /// Whether the names of patterns declare.
    is_declaring: bool,
    /// The arguments of a decorator see no locals.
    is_in_decorator: bool,
}

/// Adds a file of `program` to `index`, and gives each name that scopes answer, with its answer in `program`.
pub fn walk<'a>(
    file: &ParsedFile,
    starts: (u32, u32),
    program: &'a Program<'a>,
    index: &mut Index,
) -> Vec<(WordId, Option<Span>)> {
    let (bound, namespaces, classes, private_uses, labels) = Default::default();
    let (pattern_source, is_declaring, is_in_decorator) = (Object::Unknown, false, false);
    let mut walker = Walker {
        index,
        program,
        starts,
        bound,
        namespaces,
        classes,
        private_uses,
        labels,
        pattern_source,
        is_declaring,
        is_in_decorator,
    };
    file.items.visit_with(&mut walker);
    // The syntax tree lacks some decorators, so all are taken from the list.
    walker.is_in_decorator = true;
    let arguments = file.decorators.iter().filter_map(syntax::decorator_parts).flat_map(|(_, arguments)| arguments);
    arguments.for_each(|argument| argument.visit_with(&mut walker));
    walker.bind_private_names();
    walker.bound
}

impl Walker<'_, '_> {
    fn moved(&self, span: Span) -> Span {
        let moved = |position: u32| position - self.starts.0 + self.starts.1;
        Span::new(moved(span.start), moved(span.end))
    }

    /// `token` is the name, with any quotes.
    fn word(&mut self, name: Atom, token: Span, role: Role) -> WordId {
        let (token, id) = (self.moved(token), self.index.words.len());
        let quote = u32::from(self.index.sources.text(token).starts_with(['"', '\'', '`']));
        let span = Span::new(token.start + quote, token.end - quote);
        let (declares, is_fixed) = (role == Role::Declared, false);
        self.index.words.push(Word {
            name,
            span,
            role,
            declares,
            separator: None,
            source: None,
            annotation: None,
            is_fixed,
        });
        let words = if role == Role::Name { &mut self.index.names } else { &mut self.index.members };
        words.insert(token.start, id);
        id
    }

    /// A name that nothing around it answers.
    fn lone_name(&mut self, name: &ast::Ident) -> WordId {
        let word = self.word(name.sym.clone(), syntax::name_span(name), Role::Name);
        self.index.words[word].declares = true;
        word
    }

    fn name(&mut self, name: &ast::Ident, sought: Sought) -> WordId {
        let word = self.word(name.sym.clone(), syntax::name_span(name), Role::Name);
        let answer = self.look_up(name, sought);
        self.index.words[word].declares = matches!(sought, Sought::Declaration(_));
        let kind = binding_of(name).map(|binding| self.program.locals(name.at()).bindings[binding].kind);
        if matches!((kind, &answer), (Some(LocalKind::Const | LocalKind::Let), Some((_, None)))) {
            self.index.variables.insert(word);
        }
        self.bind(word, answer);
        word
    }

    fn bind(&mut self, word: WordId, answer: Option<(Span, Option<Declared>)>) {
        if let Some((_, Some(Declared::Namespace(scope)))) = answer {
            self.namespaces.insert(word, scope);
        }
        self.bound.push((word, answer.map(|(site, _)| site)));
    }

    fn look_up(&self, name: &ast::Ident, sought: Sought) -> Option<(Span, Option<Declared>)> {
        let (span, locals) = (syntax::name_span(name), self.program.locals(name.at()));
        // The binder skips the syntax that the checker never reads, such as the types of a contract's methods.
        let is_skipped =
            !matches!(sought, Sought::Declaration(_)) && !self.is_in_decorator && locals.free_at(span).is_none();
        let within = |space| {
            let local = match binding_of(name) {
                Some(binding) => Some(&locals.bindings[binding]).filter(|local| local.kind.spaces().contains(&space)),
                None if is_skipped => {
                    let visible = locals.visible_at(span.start, space).into_iter();
                    visible.map(|(_, local)| local).find(|local| local.name == name.sym)
                }
                None => None,
            };
            local.map(|local| (local.span, None)).or_else(|| {
                let (site, declared) =
                    self.program.nearest_site(self.program.scope_at(span.start)?, &name.sym, space)?;
                Some((site, Some(declared)))
            })
        };
        match sought {
            Sought::Value => within(Space::Value),
            Sought::Declaration(space) => within(space),
            Sought::ValueInType => within(Space::Value).or_else(|| within(Space::Type)),
            Sought::Type if names::is_type(&name.sym) => within(Space::Type),
            Sought::Type => within(Space::Type).or_else(|| within(Space::Value)),
        }
    }

    /// `object.name`. The member of a namespace is found here, as other names are.
    fn member(&mut self, object: Object, name: Atom, token: Span, spaces: [Space; 2]) -> WordId {
        let word = self.word(name.clone(), token, Role::Member(object));
        if name.starts_with('#') {
            self.private_uses.push((word, self.classes.clone()));
        } else if let Object::Word(object) = object
            && let Some(&scope) = self.namespaces.get(&object)
        {
            let answer = spaces.into_iter().find_map(|space| self.program.site(scope, &name, space));
            self.bind(word, answer.map(|(site, declared)| (site, Some(declared))));
        }
        word
    }

    fn value_member(&mut self, object: Object, name: Atom, token: Span) -> WordId {
        self.member(object, name, token, [Space::Value, Space::Type])
    }

    /// A member that is named by a string, as in `object["name"]`.
    fn quoted_member(&mut self, object: Object, key: &Expr) -> Option<WordId> {
        let key = syntax::unparenthesized(key);
        let word = syntax::string_literal(key).map(|name| self.value_member(object, name, key.at()));
        word.or_else(|| {
            key.visit_with(self);
            None
        })
    }

    fn key(&mut self, key: &ast::PropName, object: Object) -> Option<WordId> {
        match key {
            ast::PropName::Ident(name) => Some(self.value_member(object, name.sym.clone(), name.at())),
            ast::PropName::Str(string) => Some(self.value_member(object, syntax::text(string), string.at())),
            ast::PropName::Computed(key) => self.quoted_member(object, &key.expr),
            ast::PropName::Num(_) | ast::PropName::BigInt(_) => None,
        }
    }

    /// `{ name }`. Gives the member.
    fn shorthand(&mut self, name: &ast::Ident, object: Object, sought: Sought) -> WordId {
        let member = self.value_member(object, name.sym.clone(), syntax::name_span(name));
        let variable = self.name(name, sought);
        self.index.words[variable].separator = Some(": ");
        member
    }

    /// Walks `expr`, and says what it is if it is a name, `this` or a member.
    fn object(&mut self, expr: &Expr) -> Object {
        with_stack(|| match syntax::unparenthesized(expr) {
            Expr::Ident(name) => Object::Word(self.name(name, Sought::Value)),
            Expr::This(_) => self.this(),
            other if let Some((member, _)) = syntax::member_access(other) => self.access(member),
            other => {
                other.visit_children_with(self);
                Object::Unknown
            }
        })
    }

    fn this(&self) -> Object {
        self.classes.last().map_or(Object::Unknown, |&(class, is_static)| Object::This(class, is_static))
    }

    fn access(&mut self, member: &ast::MemberExpr) -> Object {
        let object = self.object(&member.obj);
        let word = match &member.prop {
            ast::MemberProp::Ident(name) => Some(self.value_member(object, name.sym.clone(), name.at())),
            ast::MemberProp::PrivateName(name) => Some(self.value_member(object, private(name), name.at())),
            ast::MemberProp::Computed(index) => self.quoted_member(object, &index.expr),
        };
        word.map_or(Object::Unknown, Object::Word)
    }

    /// Walks a dotted name in a type, and gives its last word.
    fn entity(&mut self, entity: &ast::TsEntityName, sought: Sought) -> WordId {
        with_stack(|| match entity {
            ast::TsEntityName::Ident(name) => self.name(name, sought),
            ast::TsEntityName::TsQualifiedName(path) => {
                let object = Object::Word(self.entity(&path.left, Sought::ValueInType));
                let mut spaces = [Space::Value, Space::Type];
                spaces.rotate_left((sought == Sought::Type).into());
                self.member(object, path.right.sym.clone(), path.right.at(), spaces)
            }
        })
    }

    /// Walks an annotation, and gives its name if it is no more than one.
    fn annotation(&mut self, written: &Option<Box<ast::TsTypeAnn>>) -> Option<WordId> {
        let ty = &written.as_ref()?.type_ann;
        if let Some(named) = ty.as_ts_type_ref().filter(|named| named.type_params.is_none()) {
            return Some(self.entity(&named.type_name, Sought::Type));
        }
        ty.visit_with(self);
        None
    }

    fn pattern_name(&self) -> Sought {
        if self.is_declaring { Sought::Declaration(Space::Value) } else { Sought::Value }
    }

    fn pattern(&mut self, pattern: &impl VisitWith<Self>, is_declaring: bool, source: Object) {
        let outer = std::mem::replace(&mut self.is_declaring, is_declaring);
        self.pattern_source = source;
        pattern.visit_children_with(self);
        (self.is_declaring, self.pattern_source) = (outer, Object::Unknown);
    }

    fn open_shape(&mut self, span: Span, name: Option<WordId>, is_structural: bool) -> ShapeId {
        self.index.shapes.push(Shape { span: self.moved(span), name, is_structural, ..Shape::default() });
        self.index.shapes.len() - 1
    }

    fn add_key(&mut self, shape: ShapeId, word: Option<WordId>, is_static: bool, is_optional: bool) {
        self.index.shapes[shape].keys.extend(word.map(|word| Key { word, is_static, is_optional }));
    }

    /// A `#` name is that of the innermost class that declares it.
    fn bind_private_names(&mut self) {
        for (word, classes) in std::mem::take(&mut self.private_uses) {
            let mut keys = classes.iter().rev().flat_map(|(class, _)| &self.index.shapes[*class].keys);
            let declared = keys.find(|key| self.index.words[key.word].name == self.index.words[word].name);
            self.index.resolve(word, declared.map(|key| key.word));
        }
    }

    fn jump(&mut self, label: &Option<ast::Ident>) {
        if let Some(label) = label {
            let word = self.word(label.sym.clone(), label.at(), Role::Name);
            let target = self.labels.iter().rfind(|target| self.index.words[**target].name == label.sym);
            self.index.resolve(word, target.copied());
        }
    }

    /// A name in an `import` or an `export`, which `Program::forwards` links.
    fn forwarded(&mut self, name: &ast::ModuleExportName, role: Role) -> WordId {
        self.word(name.atom().into_owned(), name.at(), role)
    }

    fn note_body(&mut self, body: Option<Span>) {
        self.index.unchecked.extend(body.map(|body| self.moved(body)));
    }
}

fn private(name: &ast::PrivateName) -> Atom {
    format!("#{}", name.name).into()
}
