//! Answers an editor: what could stand where one word is, as the checker passes it.

use super::classes::MemberKind;
use super::scope::Symbol;
use super::{Checker, GlobalKind, VarKind};
use crate::frontend::builtins::{Builtin, CONSTANTS};
use crate::frontend::ids::{ClassId, ScopeId};
use crate::frontend::resolve::{Declared, ItemKind, Space};
use crate::frontend::types::{Texture, Ty};
use crate::frontend::{Kind, Name};
use crate::source::Span;
use rustc_hash::FxHashMap;

/// What a word is looked up in.
#[derive(Clone, Copy)]
pub enum Among<'a> {
    Scope(Space),
    Members(Ty<'a>),
    Statics(ClassId),
    Namespace(ScopeId),
    Enum(ScopeId),
    Math,
}

impl<'a> Checker<'a, '_> {
    #[inline]
    pub(super) fn look(&mut self, word: Span, among: Among<'a>) {
        if self.input.probe == Some(word) {
            self.out.sighted = Some(self.candidates(word, among));
        }
    }

    fn candidates(&self, word: Span, among: Among<'a>) -> Vec<Name> {
        let locals = |scope, space| {
            let symbols = self
                .symbols
                .iter()
                .filter(move |((of, kind, name), _)| (*of, *kind) == (scope, space) && !name.starts_with('%'));
            symbols.filter_map(|((.., name), (symbol, span))| {
                let kind = match symbol {
                    Symbol::Nothing => return None,
                    Symbol::Function(..) => Kind::Function,
                    Symbol::Type(_) | Symbol::Item(_) => Kind::Type,
                    Symbol::EnumMember(_) => Kind::Constant,
                    _ => Kind::Variable,
                };
                Some(Name::declared(name, kind, *span))
            })
        };
        let declared = |scope| {
            self.program.names(scope).filter_map(move |(space, name)| {
                Some((space, self.top_level_name(name, self.program.member(scope, name, space)?)))
            })
        };
        match among {
            Among::Scope(space) => {
                let scopes: Vec<_> = self.enclosing(self.frame.scope).collect();
                let outer = std::iter::successors(scopes.last().copied(), |&scope| self.program.scopes[scope].parent);
                let top_level = outer.flat_map(declared).filter(|(of, _)| *of == space).map(|(_, name)| name);
                scopes.iter().flat_map(|scope| locals(*scope, space)).chain(top_level).chain(built_in(space)).collect()
            }
            Among::Namespace(scope) => declared(scope).map(|(_, name)| name).collect(),
            Among::Enum(scope) => locals(scope, Space::Value).collect(),
            Among::Statics(class) => self.class_members(class, true, word),
            Among::Math => Builtin::math_members()
                .map(|name| {
                    Builtin::of_math(name).map_or_else(
                        || Name::built_in(name, Kind::Constant, format!("Math.{name}: f32")),
                        |forms| Name { name: name.into(), ..Name::of_builtin(forms) },
                    )
                })
                .collect(),
            Among::Members(ty) => self.members_of(ty.present(), word),
        }
    }

    fn top_level_name(&self, name: &str, declared: Declared) -> Name {
        let Declared::Item(item) = declared else {
            return Name::built_in(name, Kind::Namespace, format!("namespace {name}"));
        };
        let item = &self.program.items[item];
        let kind = match item.kind {
            ItemKind::Function(..) => Kind::Function,
            ItemKind::Variable(..) => Kind::Variable,
            _ => Kind::Type,
        };
        Name::declared(name, kind, item.span)
    }

    fn class_members(&self, class: ClassId, statics: bool, word: Span) -> Vec<Name> {
        let is_inside = self
            .ancestry(class)
            .any(|class| crate::frontend::syntax::At::at(self.classes[class].syntax).contains(word.start));
        let members = self.ancestry(class).flat_map(|class| &self.classes[class].members);
        let visible = members.filter(|((name, is_static), member)| {
            *is_static == statics
                && (is_inside || !name.starts_with('#') && member.visibility != swc_ecma_ast::Accessibility::Private)
        });
        let kind = |kind: &MemberKind| {
            if matches!(kind, MemberKind::Field(_) | MemberKind::Accessor(_)) { Kind::Field } else { Kind::Method }
        };
        visible.map(|((name, _), member)| Name::declared(name, kind(&member.kind), member.span)).collect()
    }

    fn members_of(&self, ty: Ty<'a>, word: Span) -> Vec<Name> {
        let part = |name: &str, ty| Name::built_in(name, Kind::Field, format!("{name}: {}", self.show(ty)));
        match ty {
            Ty::Struct(id) => {
                let fields = self.out.types.structs[id].fields.iter().filter(|field| field.is_public());
                let fields = fields.map(|field| Name { definition: Some(field.span), ..part(&field.name, field.ty) });
                fields
                    .chain(self.class_of(id).map(|class| self.class_members(class, false, word)).unwrap_or_default())
                    .collect()
            }
            Ty::Vector(width, scalar) => {
                let written = self.input.sources.text(word);
                let runs = ["xyzw", "rgba"].into_iter().flat_map(|set| {
                    (1..=width.into()).flat_map(move |length| {
                        (0..=usize::from(width) - length).map(move |start| &set[start..start + length])
                    })
                });
                runs.chain(super::Swizzle::parse(written, width).map(|_| written))
                    .map(|name| part(name, Ty::lanes_of(name.len() as u8, scalar)))
                    .collect()
            }
            Ty::Record(Ty::Key(keys), value, _) => keys.iter().map(|key| part(key, *value)).collect(),
            Ty::Array(_, length) => {
                let count = if matches!(length, crate::frontend::types::Length::Fixed(_)) {
                    crate::frontend::types::I32
                } else {
                    crate::frontend::types::U32
                };
                super::arrays::METHODS
                    .iter()
                    .map(|name| Name::built_in(name, Kind::Method, format!("{}.{name}(...)", self.show(ty))))
                    .chain([part("length", count)])
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Once everything is checked, gives each name the type that it ended with.
    pub(super) fn finish_looking(&mut self) {
        let Some(word) = self.input.probe else { return };
        let (details, sources) = (self.details(), self.input.sources);
        // A declaration, an import, and a word in a function that was never checked are not passed.
        let own = details.get(&word).map(|_| Name::declared(sources.text(word), Kind::Variable, word));
        // Only the top level is known there, which says nothing of a member.
        if self.out.sighted.is_none() && sources.text(Span::new(word.start.saturating_sub(1), word.start)) == "." {
            return;
        }
        self.frame.scope = self.program.root.scope;
        let unseen = || [Space::Value, Space::Type].map(|space| self.candidates(word, Among::Scope(space))).concat();
        let mut names: Vec<_> = own.into_iter().chain(self.out.sighted.clone().unwrap_or_else(unseen)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| seen.insert(name.name.clone()));
        for name in &mut names {
            name.definition.take_if(|span| span.is_built_in() || *span == Span::default());
            let Some(span) = name.definition else { continue };
            if name.signatures.is_empty() {
                name.signatures.push(details.get(&span).cloned().unwrap_or_else(|| name.name.clone()));
            }
        }
        self.out.sighted = Some(names);
    }

    /// A line of TypeScript for each declaration, by the span of its name.
    fn details(&self) -> FxHashMap<Span, String> {
        let mut details = FxHashMap::default();
        for (_, declared) in self.out.types.structs.iter() {
            let fields: String = declared
                .fields
                .iter()
                .take(32)
                .map(|field| format!("  {}: {};\n", field.name, self.show(field.ty)))
                .collect();
            details.insert(declared.span, format!("interface {} {{\n{fields}}}", declared.name));
            details.extend(
                declared.fields.iter().map(|field| (field.span, format!("{}: {}", field.name, self.show(field.ty)))),
            );
        }
        for (_, var) in self.out.vars.iter().filter(|(_, var)| self.input.sources.text(var.span) == &*var.name) {
            let keyword = match var.kind {
                VarKind::Const { .. } => "const ",
                VarKind::Let | VarKind::Counter => "let ",
                _ => "",
            };
            details.insert(var.span, format!("{keyword}{}: {}", var.name, self.show(var.ty)));
        }
        for (_, global) in self.out.globals.iter() {
            let (name, ty) = (&global.name, self.show(global.ty));
            let detail = match &global.kind {
                GlobalKind::Resource(space, slot) => {
                    let slot = slot
                        .map(|slot| format!("@group({}) @binding({}) ", slot.group, slot.binding))
                        .unwrap_or_default();
                    let ty = match space {
                        naga::AddressSpace::Handle => ty,
                        naga::AddressSpace::Storage { .. } if global.is_writable() => {
                            format!("storage<{ty}, \"read_write\">")
                        }
                        naga::AddressSpace::Storage { .. } => format!("storage<{ty}>"),
                        naga::AddressSpace::Uniform => format!("uniform<{ty}>"),
                        _ => format!("immediate<{ty}>"),
                    };
                    format!("{slot}declare const {name}: {ty}")
                }
                GlobalKind::Constant(value) => format!(
                    "const {name}: {ty}{}",
                    value
                        .number()
                        .filter(|_| global.ty != crate::frontend::types::BOOL)
                        .map(|number| format!(" = {number}"))
                        .unwrap_or_default()
                ),
                GlobalKind::Override(_) => format!("const {name}: override<{ty}>"),
                GlobalKind::Workgroup => format!("let {name}: workgroup<{ty}>"),
                GlobalKind::Private(_) => format!("let {name}: {ty}"),
            };
            details.insert(global.span, detail);
        }
        let results: FxHashMap<_, _> = self
            .instances
            .iter()
            .filter_map(|(key, id)| Some((key.function, self.out.instances[*id].result?)))
            .collect();
        for (id, function) in self.functions.iter().filter(|(_, function)| !function.span.is_built_in()) {
            details
                .entry(function.span)
                .or_insert_with(|| self.signature(&function.name, &function.syntax, results.get(&id).copied()));
        }
        // Functions that nothing has asked for yet.
        let items = self.program.items.iter().filter_map(|(_, item)| {
            if let ItemKind::Function(syntax, _) = &item.kind { Some((&item.name, item.span, syntax)) } else { None }
        });
        let members = self.classes.iter().flat_map(|(_, class)| &class.members);
        let methods = members.filter_map(|((name, _), member)| {
            if let MemberKind::Method(syntax) | MemberKind::FunctionField(syntax, _) = &member.kind {
                Some((name, member.span, syntax))
            } else {
                None
            }
        });
        items.chain(methods).filter(|(_, span, _)| !span.is_built_in()).for_each(|(name, span, syntax)| {
            _ = details.entry(span).or_insert_with(|| self.signature(name, syntax, None))
        });
        for ((.., name), (symbol, span)) in &self.symbols {
            match symbol {
                Symbol::EnumMember(value) => _ = details.insert(*span, format!("{name} = {value}")),
                Symbol::Function(_, Some(signature)) => {
                    _ = details
                        .entry(*span)
                        .or_insert_with(|| format!("{name}: {}", self.show(Ty::Signature(signature))))
                }
                _ => {}
            }
        }
        details
    }

    fn signature(
        &self,
        name: &str,
        syntax: &crate::frontend::syntax::FunctionSyntax<'a>,
        inferred: Option<Ty<'a>>,
    ) -> String {
        use crate::frontend::syntax::At;
        let text = |span| self.input.sources.text(span);
        let parameter = |parameter: &crate::frontend::syntax::Parameter| {
            let ty = parameter.ty.map(|ty| format!(": {}", text(ty.at()))).unwrap_or_default();
            let default = parameter.default.map(|value| format!(" = {}", text(value.at()))).unwrap_or_default();
            format!(
                "{}{}{ty}{default}",
                parameter.name().map_or("_", |name| &name.sym),
                if parameter.optional { "?" } else { "" }
            )
        };
        let result = syntax.result.map(|ty| text(ty.at()).to_owned()).or(inferred.map(|ty| self.show(ty)));
        format!(
            "function {name}({}){}",
            syntax.parameters.iter().map(parameter).collect::<Vec<_>>().join(", "),
            result.map(|ty| format!(": {ty}")).unwrap_or_default()
        )
    }
}

/// The names that every file has.
fn built_in(space: Space) -> Vec<Name> {
    let (numeric, plain) =
        (crate::frontend::types::numeric_types(), |name: &str, kind| Name::built_in(name, kind, name.to_owned()));
    if space == Space::Type {
        let others = super::scope::TYPE_NAMES.split(' ').chain(Texture::NAMES).chain([
            "uniform",
            "storage",
            "immediate",
            "workgroup",
            "override",
            "binding_array",
        ]);
        return numeric.iter().map(String::as_str).chain(others).map(|name| plain(name, Kind::Type)).collect();
    }
    let functions = Builtin::all()
        .chunk_by(|a, b| a.name == b.name)
        .filter(|forms| !forms[0].name.contains('.'))
        .map(Name::of_builtin);
    let constructors =
        numeric.iter().map(|name| Name::built_in(name, Kind::Function, format!("function {name}(...parts): {name}")));
    let constants = CONSTANTS.iter().filter(|constant| constant.is_free).map(|constant| {
        Name::built_in(
            constant.name,
            Kind::Constant,
            format!("const {}: f32 = {}", constant.name, constant.value as f32),
        )
    });
    let others =
        ["array", "fill", "sum", "zip", "none", "structuredClone", "discard"].map(|name| plain(name, Kind::Function));
    functions.chain(constructors).chain(constants).chain(others).chain([plain("Math", Kind::Namespace)]).collect()
}
