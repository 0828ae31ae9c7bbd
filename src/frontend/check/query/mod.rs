//! Answers an editor: what could stand where one word is.
//!
//! The binder knows the locals in scope and `resolve` the top-level names, whether or not the code
//! there is ever checked. Only members and inferred types come from checking.

mod built_in;
mod inferred;
#[cfg(feature = "workspace")]
pub mod members;
mod variants;

pub use built_in::built_in_values;
pub use inferred::inferred_types;

use super::inference::Decisions;
use super::items::classes::MemberKind;
use super::scope::Symbol;
use super::{Checker, Request};
use crate::frontend::Kind;
use crate::frontend::Name;
use crate::frontend::builtins::{ArrayFunction, Library};
use crate::frontend::constant::Define;
use crate::frontend::ids::{ClassId, EnumId, ScopeId, StructId};
use crate::frontend::resolve::{Declared, ItemKind, Local, LocalKind, Position, Space};
use crate::frontend::syntax::{At, FunctionSyntax, Parameter};
use crate::frontend::tree::{GlobalKind, Swizzle, VarKind};
use crate::frontend::types::{BOOL, PLAIN, Ty};
use crate::frontend::wgsl::{Declaration, Keyword};
use crate::source::Span;
use naga::MemoryDecorations;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a name after a dot is looked up in.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Value(Ty<'a>),
    Class(ClassId),
    Namespace(ScopeId),
    Enum(EnumId),
    Library(Library),
}

/// Why some members must keep having the same name.
#[cfg_attr(not(feature = "workspace"), expect(dead_code, reason = "only renaming asks"))]
pub enum Tie<'a> {
    /// The object literal here builds this type.
    Builds(Span, Ty<'a>),
    /// The fields of one struct give those of the other.
    Structs(StructId, StructId),
    /// The two declarations are matched by name.
    Names(Span, Span),
}

struct FunctionDetail {
    text: String,
    parameters: Vec<String>,
}

/// What one variant says of a word.
pub struct Answer {
    /// The names that could stand there, the nearest first. `None` for a member in code that has no instance.
    pub names: Option<Vec<Name>>,
    /// If the code there has no types in this variant: the defines of one in which it may.
    pub other_variant: Option<Vec<(String, Define)>>,
}

pub fn names_at(request: &Request, word: Span) -> Answer {
    let checker = Checker::run(request, Decisions::default(), true);
    let names = checker.names_at(word);
    let lacks_type = request.program.has_variants && !checker.has_type_at(word, names.as_deref());
    Answer { names, other_variant: lacks_type.then(|| checker.switched_on().collect()) }
}

impl<'a> Checker<'a, '_> {
    pub fn note_member_use(&mut self, word: Span, owner: Owner<'a>) {
        self.member_uses.iter_mut().for_each(|uses| uses.push((word, owner)));
    }

    /// Notes ties, if an editor has asked for them.
    pub fn note_ties(&self, ties: impl IntoIterator<Item = Tie<'a>>) {
        if self.member_uses.is_some() {
            self.ties.borrow_mut().extend(ties);
        }
    }

    /// Whether checking has found a type for what is before the dot, or for the local that `word` means.
    fn has_type_at(&self, word: Span, names: Option<&[Name]>) -> bool {
        let text = self.request.sources.text(word);
        names.is_some_and(|names| {
            let meant = names.iter().find(|name| name.name == text).and_then(|name| name.definition);
            !names.is_empty() && !self.out.vars.iter().any(|(_, var)| Some(var.span) == meant && var.ty == Ty::Error)
        })
    }

    fn names_at(&self, word: Span) -> Option<Vec<Name>> {
        let (details, functions, sources) = (self.details(), self.function_details(), self.request.sources);
        let owner = self.member_uses.iter().flatten().rfind(|(used, _)| *used == word);
        let candidates = match owner {
            Some((_, owner)) => self.members(*owner, word),
            None if sources.text(Span::new(word.start.saturating_sub(1), word.start)) == "." => return None,
            None => self.names_in_scope(word),
        };
        // The declaration of a member is in no scope.
        let is_declaration = details.contains_key(&word) || functions.contains_key(&word);
        let own = is_declaration.then(|| Name::declared(sources.text(word), Kind::Variable, word));
        let own = own.filter(|_| candidates.iter().all(|name| name.definition != Some(word)));
        let (mut names, mut seen): (Vec<_>, _) = (own.into_iter().chain(candidates).collect(), FxHashSet::default());
        names.retain(|name| seen.insert(name.name.clone()));
        for name in &mut names {
            name.definition.take_if(|span| span.is_built_in() || *span == Span::default());
            if let Some(span) = name.definition.filter(|_| name.signatures.is_empty()) {
                let function = functions.get(&span);
                let text = function.map(|function| &function.text).or(details.get(&span)).unwrap_or(&name.name);
                name.signatures.push(text.clone());
                name.parameters.extend(function.map(|function| function.parameters.clone()));
            }
        }
        Some(names)
    }

    fn names_in_scope(&self, word: Span) -> Vec<Name> {
        let locals = self.program.locals(word);
        let spaces = match (locals.binding_at(word), locals.free_at(word).map(|free| free.position)) {
            (Some(binding), _) => &locals.bindings[binding].kind.spaces()[..1],
            (None, Some(Position::Value | Position::Callee)) => &[Space::Value],
            (None, Some(Position::Type)) => &[Space::Type],
            (None, None) => &[Space::Value, Space::Type],
        };
        let local_name = |local: &Local| {
            let kind = match local.kind {
                LocalKind::Const | LocalKind::Let | LocalKind::Parameter => Kind::Variable,
                LocalKind::Function | LocalKind::OwnName => Kind::Function,
                LocalKind::EnumMember => Kind::Constant,
                LocalKind::Nominal | LocalKind::Type | LocalKind::TypeParameter => Kind::Type,
            };
            Name::declared(&local.name, kind, local.span)
        };
        let mut names: Vec<_> =
            locals.binding_at(word).map(|meant| local_name(&locals.bindings[meant])).into_iter().collect();
        let around = self.program.items.iter().map(|(_, item)| item).find(|item| item.extent.contains(word.start));
        let innermost = around.map_or(self.program.root.scope, |item| item.scope);
        for &space in spaces {
            names.extend(locals.visible_at(word.start, space).into_iter().map(|(_, local)| local_name(local)));
            let scopes = std::iter::successors(Some(innermost), |&scope| self.program.scopes[scope].parent);
            for scope in scopes.filter(|scope| Some(*scope) != self.program.rays) {
                names.extend(self.names_of_scope(scope).filter(|(of, _)| *of == space).map(|(_, name)| name));
            }
            names.extend(built_in::names_in(space));
        }
        // A constant may stand in a type, as a length.
        let value = locals
            .free_at(word)
            .and_then(|free| Some((free, self.program.lookup(innermost, &free.name, Space::Value)?)));
        names.extend(value.map(|(free, declared)| self.top_level_name(&free.name, declared)));
        names
    }

    fn names_of_scope(&self, scope: ScopeId) -> impl Iterator<Item = (Space, Name)> {
        self.program.names(scope).filter_map(move |(space, name)| {
            Some((space, self.top_level_name(name, self.program.lookup(scope, name, space)?)))
        })
    }

    fn members(&self, owner: Owner<'a>, word: Span) -> Vec<Name> {
        let of_library = |library: Library, name: &str| match library.function(name) {
            Some(forms) => Name { name: name.into(), ..Name::of_builtin(forms) },
            None => Name::built_in(name, Kind::Constant, format!("{}.{name}: f32", library.name())),
        };
        match owner {
            Owner::Value(ty) => self.members_of(ty.present(), word),
            Owner::Class(class) => self.class_members(class, true, word),
            Owner::Namespace(scope) => self.names_of_scope(scope).map(|(_, name)| name).collect(),
            Owner::Enum(id) => {
                self.enums[id].iter().map(|(name, (_, span))| Name::declared(name, Kind::Constant, *span)).collect()
            }
            Owner::Library(library) => library.members().map(|name| of_library(library, name)).collect(),
        }
    }

    fn top_level_name(&self, name: &str, declared: Declared) -> Name {
        let Declared::Item(item) = declared else {
            return Name::built_in(name, Kind::Namespace, format!("namespace {name}"));
        };
        let item = &self.program.items[item];
        let kind = match item.kind {
            ItemKind::Function(..) => Kind::Function,
            ItemKind::Variable(..) | ItemKind::Member(..) | ItemKind::Snapshot(_) => Kind::Variable,
            ItemKind::Wgsl(file, index) => match file.wgsl.outline[index].keyword {
                Keyword::Function => Kind::Function,
                Keyword::Alias | Keyword::Struct => Kind::Type,
                Keyword::Const | Keyword::Override | Keyword::Variable => Kind::Variable,
            },
            _ => Kind::Type,
        };
        Name::declared(name, kind, item.span)
    }

    fn class_members(&self, class: ClassId, statics: bool, word: Span) -> Vec<Name> {
        let is_inside = self.ancestry(class).any(|class| At::at(self.classes[class].syntax).contains(word.start));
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
                let missing = self.out.types.structs[id].missing.iter().filter(|(_, field)| field.is_public());
                fields
                    .chain(missing.map(|(_, field)| Name::declared(&field.name, Kind::Field, field.span)))
                    .chain(self.class_of(id).map(|class| self.class_members(class, false, word)).unwrap_or_default())
                    .collect()
            }
            Ty::Vector(width, scalar) => {
                let written = self.request.sources.text(word);
                let runs = ["xyzw", "rgba"].into_iter().flat_map(|set| {
                    (1..=width.into()).flat_map(move |length| {
                        (0..=usize::from(width) - length).map(move |start| &set[start..start + length])
                    })
                });
                runs.chain(Swizzle::parse(written, width).map(|_| written))
                    .map(|name| part(name, Ty::lanes_of(name.len() as u8, scalar)))
                    .collect()
            }
            Ty::Record(Ty::Key(keys), value, _) => keys.iter().map(|key| part(key, *value)).collect(),
            Ty::Array(..) => ArrayFunction::method_names()
                .map(|name| Name::built_in(name, Kind::Method, format!("{}.{name}(...)", self.show(ty))))
                .chain([part("length", PLAIN)])
                .collect(),
            _ => Vec::new(),
        }
    }

    /// A line of TypeScript for each declaration but those of functions, by the span of its name.
    fn details(&self) -> FxHashMap<Span, String> {
        let mut details = FxHashMap::default();
        // What is written stands in for what no instance has shown.
        for (_, local) in self.program.locals(self.program.root.span).bindings.iter() {
            let keyword = match local.kind {
                LocalKind::Const => "const ",
                LocalKind::Let => "let ",
                LocalKind::Parameter => "",
                _ => continue,
            };
            let ty = local.annotation.map(|written| format!(": {}", self.request.sources.text(written)));
            details.insert(local.span, format!("{keyword}{}{}", local.name, ty.unwrap_or_default()));
        }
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
        for (_, var) in self.out.vars.iter().filter(|(id, _)| self.locals[*id].binding.is_some()) {
            let keyword = match var.kind {
                VarKind::Const => "const ",
                VarKind::Let => "let ",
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
                    let wrappers =
                        [(MemoryDecorations::COHERENT, "coherent"), (MemoryDecorations::VOLATILE, "volatile")];
                    let wrappers = wrappers.into_iter().filter(|(flag, _)| global.decorations.contains(*flag));
                    let ty = wrappers.fold(ty, |ty, (_, wrapper)| format!("{wrapper}<{ty}>"));
                    format!("{slot}declare const {name}: {ty}")
                }
                GlobalKind::Constant(value) => format!(
                    "const {name}: {ty}{}",
                    value
                        .number()
                        .filter(|_| global.ty != BOOL)
                        .map(|number| format!(" = {number}"))
                        .unwrap_or_default()
                ),
                GlobalKind::Override(_) => format!("const {name}: override<{ty}>"),
                GlobalKind::Workgroup => format!("let {name}: workgroup<{ty}>"),
                GlobalKind::View(_) => format!("{name}: {ty}"),
                GlobalKind::TaskPayload => format!("let {name}: task_payload<{ty}>"),
                GlobalKind::Private(_) => format!("let {name}: {ty}"),
            };
            details.insert(global.span, detail);
        }
        for (name, (member, span)) in self.enums.iter().flat_map(|(_, members)| members) {
            if let Symbol::EnumMember(value) = member {
                details.insert(*span, format!("{name} = {value}"));
            }
        }
        details.extend(self.variant_details());
        details
    }

    fn function_details(&self) -> FxHashMap<Span, FunctionDetail> {
        let mut details = FxHashMap::default();
        let results: FxHashMap<_, _> = self
            .instances
            .iter()
            .filter_map(|(key, id)| Some((key.function, self.out.instances[*id].result?)))
            .collect();
        for (id, function) in self.functions.iter().filter(|(_, function)| !function.span.is_built_in()) {
            details.insert(function.span, self.signature(&function.name, &function.syntax, results.get(&id).copied()));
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
        let imported = self.program.wgsl_files().flat_map(|file| &file.wgsl.outline);
        let imported = imported.filter(|declaration| declaration.keyword == Keyword::Function);
        details.extend(imported.map(|function| (function.span, self.wgsl_signature(function))));
        details
    }

    /// The header as the WGSL has it, on one line.
    fn wgsl_signature(&self, function: &Declaration) -> FunctionDetail {
        let text = |span| self.request.sources.text(span);
        let header = text(function.span.to(function.extent)).split('{').next().unwrap_or_default();
        let words: Vec<_> =
            header.lines().flat_map(|line| line.split("//").take(1)).flat_map(str::split_whitespace).collect();
        let parameters = function.parts.iter().map(|name| format!("{}:", text(*name))).collect();
        let header = words.join(" ").replace("( ", "(").replace(", )", ")");
        FunctionDetail { text: format!("fn {header}"), parameters }
    }

    fn signature(&self, name: &str, syntax: &FunctionSyntax<'a>, inferred: Option<Ty<'a>>) -> FunctionDetail {
        let text = |span| self.request.sources.text(span);
        let parameter = |parameter: &Parameter| {
            let ty = parameter.ty.map(|ty| format!(": {}", text(ty.at()))).unwrap_or_default();
            let default = parameter.default.map(|value| format!(" = {}", text(value.at()))).unwrap_or_default();
            format!(
                "{}{}{ty}{default}",
                parameter.name().map_or("_", |name| &name.sym),
                if parameter.optional { "?" } else { "" }
            )
        };
        let result = syntax.result.map(|ty| text(ty.at()).to_owned()).or(inferred.map(|ty| self.show(ty)));
        let parameters: Vec<_> = syntax.parameters.iter().map(parameter).collect();
        let result = result.map(|ty| format!(": {ty}")).unwrap_or_default();
        FunctionDetail { text: format!("function {name}({}){result}", parameters.join(", ")), parameters }
    }
}
