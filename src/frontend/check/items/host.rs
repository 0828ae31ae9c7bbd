//! What a host would otherwise copy by hand: exported constants, enums and keys, and how each struct starts.
//!
//! A plain compilation asks for none of this. It is a second look at a program that has compiled, and so a mistake
//! that only it reaches refuses nothing: the value is left out.
//!
//! ```text
//! export const TILE = 16;                   a constant
//! export type Blend = "add" | "over";       an enumeration: add 0, over 1
//! class Material { color = vec3(1) }        a start: [[1, 1, 1]]
//! ```
#![cfg_attr(not(feature = "bindings"), allow(dead_code, reason = "reloading reads only the values"))]

use super::classes::MemberKind;
use crate::budget::Cost;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::call::method::Bound;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::types::named_types::Origin;
use crate::frontend::check::{Checker, Decisions, Request};
use crate::frontend::constant::Const;
use crate::frontend::evaluate::evaluate;
use crate::frontend::ids::{InstanceId, ScopeId, StructId, VarId};
use crate::frontend::resolve::{Declared, Item, ItemKind, Space};
use crate::frontend::tree::{Global, GlobalKind, Kind, VarKind};
use crate::frontend::types::{Length, Struct, StructKind, Ty};
use crate::source::Span;
use petgraph::visit::Dfs;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;

#[derive(Default)]
pub struct HostValues {
    pub constants: Vec<HostConstant>,
    pub enumerations: Vec<Enumeration>,
    /// For each struct that was asked about, its first value, unless an initializer is no constant.
    pub starts: Vec<Option<Const>>,
}

pub struct HostConstant {
    pub name: String,
    pub span: Span,
    pub shape: Shape,
    pub value: Const,
}

/// The type of a constant.
pub enum Shape {
    Plain,
    Scalar(naga::Scalar),
    Key(Vec<String>),
    /// A vector, a matrix, an array or a record.
    List(Box<Shape>, usize),
    /// Its places among the structs that were asked about, and its fields.
    Struct(Vec<usize>, Vec<(String, Shape)>),
}

/// An enum, or a key type.
pub struct Enumeration {
    pub name: String,
    pub span: Span,
    /// Each with where it is declared, if it has a declaration.
    pub members: Vec<(String, Option<Span>, i32)>,
    /// The strings that the members stand for, by rank. An enum of numbers has none.
    pub keys: Vec<String>,
    /// Whether it is the type of a field or a buffer, and another has its keys under a name of the author's.
    pub is_repeat: bool,
}

/// A struct of the module: where it is declared, and its name there.
pub type Wanted<'w> = (Span, &'w str);

type Starts = FxHashMap<StructId, Option<Const>>;

pub fn host_values(request: &Request, wanted: &[Wanted]) -> HostValues {
    let mut decisions = Decisions::default();
    loop {
        // As for an editor, the trees keep their plain numbers, which is how `evaluate` takes them.
        let mut checker = Checker::run(request, decisions, true);
        let values = checker.host_values(wanted);
        if !checker.needs_retry || checker.exhausted || request.program.budget.is_spent() {
            return values;
        }
        decisions = checker.decisions;
    }
}

/// A kernel keeps a struct that holds a `bool` as a twin.
fn is_wanted(declared: &Struct, (span, name): Wanted) -> bool {
    declared.span == span && [Some(name), name.strip_prefix("Stored")].contains(&Some(declared.emitted.as_str()))
}

fn strings(keys: &[Atom]) -> Vec<String> {
    keys.iter().map(Atom::to_string).collect()
}

impl Enumeration {
    fn of_keys(name: String, span: Span, keys: &[Atom]) -> Self {
        let members = keys.iter().zip(0..).map(|(key, rank)| (key.to_string(), None, rank)).collect();
        Self { name, span, members, keys: strings(keys), is_repeat: false }
    }
}

/// The keys that a `ty` holds or is indexed by.
fn keys_in<'a>(ty: Ty<'a>) -> Vec<&'a [Atom]> {
    match ty {
        Ty::Key(keys) => vec![keys],
        Ty::Array(inner, _) | Ty::BindingArray(inner, _) | Ty::Optional(inner, _) => keys_in(*inner),
        Ty::Record(key, value, _) => [keys_in(*key), keys_in(*value)].concat(),
        _ => Vec::new(),
    }
}

impl<'a> Checker<'a, '_> {
    fn host_values(&mut self, wanted: &[Wanted]) -> HostValues {
        let find = |wanted: &Wanted| self.out.types.structs.iter().find(|(_, each)| is_wanted(each, *wanted));
        let structs: Vec<_> = wanted.iter().map(|wanted| find(wanted).map(|(id, _)| id)).collect();
        let (mut values, mut exports) = (HostValues::default(), Vec::new());
        self.list_exports(self.program.root.exports, "", &mut Vec::new(), &mut exports);
        for (name, item) in &exports {
            let constants = self.constants_of(name, item).into_iter();
            values.constants.extend(constants.filter_map(|(name, symbol)| self.constant(name, symbol, &structs)));
        }
        values.enumerations = self.enumerations(&exports, &structs);
        let mut known = Starts::default();
        let start = |id: &Option<StructId>| id.map_or(Some(Const::Zero), |id| self.common_start(id, &mut known));
        HostValues { starts: structs.iter().map(start).collect(), ..values }
    }

    /// Adds what `scope` exports to `found`, with what its namespaces do. `open` are the scopes around it.
    fn list_exports(
        &self,
        scope: ScopeId,
        prefix: &str,
        open: &mut Vec<ScopeId>,
        found: &mut Vec<(String, &'a Item<'a>)>,
    ) {
        let program = self.program;
        if open.contains(&scope) || open.len() >= crate::limits::DECLARATION_DEPTH {
            return;
        }
        open.push(scope);
        let names: indexmap::IndexSet<_> = program.names(scope).map(|(_, name)| name).collect();
        for name in names.into_iter().take_while(|_| self.spend(1, Cost::Node)) {
            let meanings = [Space::Value, Space::Type].map(|space| program.member(scope, name, space));
            for (index, meaning) in meanings.iter().enumerate() {
                match (meaning, &meanings[0]) {
                    (Some(Declared::Item(id)), Some(Declared::Item(value))) if index == 1 && id == value => {}
                    (Some(Declared::Namespace(_)), Some(Declared::Namespace(_))) if index == 1 => {}
                    (Some(Declared::Item(id)), _) => {
                        let item = &program.items[*id];
                        found.push((format!("{prefix}{}", if name == "default" { &item.name } else { name }), item));
                    }
                    (Some(Declared::Namespace(inner)), _) => {
                        self.list_exports(*inner, &format!("{prefix}{name}_"), open, found)
                    }
                    _ => {}
                }
            }
        }
        open.pop();
    }

    /// What `item` is as a value, or for a class its `static readonly` fields.
    fn constants_of(&mut self, name: &str, item: &'a Item<'a>) -> Vec<(String, Symbol<'a>)> {
        let class = match self.item_value(item, item.span) {
            Symbol::Class(class) if !self.classes[class].is_mixin => class,
            symbol => return vec![(name.to_owned(), symbol)],
        };
        let fixed = self.own_members(class).into_iter().filter(|((_, is_static), member)| {
            *is_static
                && member.visibility == swc_ecma_ast::Accessibility::Public
                && matches!(member.kind, MemberKind::Field(field) if field.readonly)
        });
        fixed
            .filter_map(|((field, _), _)| Some((format!("{name}_{field}"), self.static_field(class, &field)?.1)))
            .collect()
    }

    fn constant(&self, name: String, symbol: Symbol<'a>, wanted: &[Option<StructId>]) -> Option<HostConstant> {
        let Symbol::Global(id) = symbol else { return None };
        let Global { kind: GlobalKind::Constant(value), ty, span, .. } = &self.out.globals[id] else { return None };
        Some(HostConstant { name, span: *span, shape: self.host_shape(*ty, wanted)?, value: value.clone() })
    }

    fn host_shape(&self, ty: Ty<'a>, wanted: &[Option<StructId>]) -> Option<Shape> {
        Some(match ty.held() {
            _ if !self.spend(1, Cost::Item) || ty.is_handle() => return None,
            Ty::Plain(_) => Shape::Plain,
            Ty::Scalar(scalar) => Shape::Scalar(scalar.naga()),
            Ty::Key(keys) => Shape::Key(strings(keys)),
            Ty::Struct(id) => {
                let fields = self.out.types.structs[id].fields.iter();
                let fields = fields.map(|field| Some((field.name.to_string(), self.host_shape(field.ty, wanted)?)));
                let places = (0..wanted.len()).filter(|index| wanted[*index] == Some(id));
                Shape::Struct(places.collect(), fields.collect::<Option<_>>()?)
            }
            other => match other.indexed()? {
                (part, Length::Fixed(count)) => Shape::List(self.host_shape(part, wanted)?.into(), count as usize),
                _ => return None,
            },
        })
    }

    /// Those that the compiled file exports, those that it uses of other files' exports, and the keys in buffers.
    fn enumerations(&mut self, exports: &[(String, &'a Item<'a>)], wanted: &[Option<StructId>]) -> Vec<Enumeration> {
        let mut held = Vec::new();
        let structs: indexmap::IndexSet<_> = wanted.iter().flatten().collect();
        for declared in structs.into_iter().map(|id| &self.out.types.structs[*id]) {
            let fields = declared.fields.iter();
            held.extend(fields.map(|field| (format!("{}_{}", declared.emitted, field.name), field.span, field.ty)));
        }
        let globals = self.out.globals.iter().map(|(_, global)| global);
        let buffers = globals.filter(|global| matches!(global.kind, GlobalKind::Resource(..)));
        held.extend(buffers.map(|global| (global.name.clone(), global.span, global.ty)));
        let held: Vec<_> = held
            .into_iter()
            .flat_map(|(name, span, ty)| {
                keys_in(ty).into_iter().map(move |keys| Enumeration::of_keys(name.clone(), span, keys))
            })
            .collect();

        let program = self.program;
        let others = program.items.iter().map(|(_, item)| item).filter(|item| {
            let is_reached = matches!(item.kind, ItemKind::Enum(_))
                && self.item_values.contains_key(&(*item as *const _))
                || self.named_types.contains_key(&(Origin::Item(*item), Vec::new()));
            is_reached && !item.span.is_built_in() && !exports.iter().any(|(_, export)| std::ptr::eq(*export, *item))
        });
        let others: Vec<_> = others.collect();
        let mut all: Vec<_> = exports.iter().filter_map(|(name, item)| self.enumeration(name.clone(), item)).collect();
        for item in others {
            let is_held = |found: &Enumeration| held.iter().any(|each| each.keys == found.keys);
            let found = self.enumeration(self.full_name(item).to_string(), item);
            all.extend(found.filter(|found| item.exported || is_held(found)));
        }
        let named = all.len();
        for each in held {
            all.push(Enumeration { is_repeat: all[..named].iter().any(|other| other.keys == each.keys), ..each });
        }
        all
    }

    fn enumeration(&mut self, name: String, item: &'a Item<'a>) -> Option<Enumeration> {
        if let ItemKind::Alias(alias) = item.kind {
            let ty = alias.type_params.is_none().then(|| self.declared_type(item, &[], Vec::new(), item.span))?;
            return if let Ty::Key(keys) = ty { Some(Enumeration::of_keys(name, item.span, keys)) } else { None };
        }
        let Symbol::Enum(id) = self.item_value(item, item.span) else { return None };
        let (mut members, mut keys) = (Vec::new(), &[][..]);
        for (member, &(symbol, span)) in &self.enums[id] {
            let value = match symbol {
                Symbol::EnumMember(value) => value,
                Symbol::EnumKey(all, rank) => {
                    keys = all;
                    rank as i32
                }
                _ => return None,
            };
            members.push((member.to_string(), Some(span), value));
        }
        Some(Enumeration { name, span: item.span, members, keys: strings(keys), is_repeat: false })
    }

    /// Structs of two files with one name and one layout are one type in the module. It has a start if they agree.
    fn common_start(&mut self, id: StructId, known: &mut Starts) -> Option<Const> {
        let types = &self.out.types;
        let outline = |declared: &Struct<'a>| -> Vec<_> {
            declared.fields.iter().map(|field| (field.name.clone(), types.identifier(field.ty))).collect()
        };
        let own = &types.structs[id];
        let twins = types.structs.iter().filter(|(_, other)| {
            other.span != own.span && other.emitted == own.emitted && outline(other) == outline(own)
        });
        let twins: Vec<_> = twins.map(|(twin, _)| twin).collect();
        let start = self.start(Ty::Struct(id), known);
        twins.into_iter().all(|twin| self.start(Ty::Struct(twin), known) == start).then_some(start)?
    }

    /// The first value of a `ty`: zeros, but for what the classes in it initialize.
    fn start(&mut self, ty: Ty<'a>, known: &mut Starts) -> Option<Const> {
        match (ty, ty.indexed()) {
            (Ty::Struct(id), _) => {
                if !known.contains_key(&id) {
                    let start = crate::stack::with_stack(|| self.start_of_struct(id, known));
                    known.insert(id, start.map(|start| if start.is_zero() { Const::Zero } else { start }));
                }
                known[&id].clone()
            }
            (_, Some((element, Length::Fixed(count)))) => match self.start(element, known)? {
                Const::Zero => Some(Const::Zero),
                each => {
                    let words = self.out.types.measure(ty).size as usize / 4;
                    self.spend(words, Cost::Step).then(|| each.repeat(count as usize))
                }
            },
            _ => Some(Const::Zero),
        }
    }

    fn start_of_struct(&mut self, id: StructId, known: &mut Starts) -> Option<Const> {
        let Struct { span, ref fields, ref members, .. } = self.out.types.structs[id];
        if !members.is_empty() {
            return Some(Const::Zero);
        }
        let (fields, ty) = (fields.clone(), Ty::Struct(id));
        let classes: Vec<_> = self.out.types.lineage(id).filter_map(|level| self.class_of(level)).collect();
        let initialized: Vec<_> = (classes.iter().flat_map(|class| &self.classes[*class].members))
            .filter(|((_, is_static), member)| {
                !is_static && matches!(member.kind, MemberKind::Field(field) if field.value.is_some())
            })
            .map(|((name, _), _)| name.clone())
            .collect();
        let mut parts = Vec::new();
        for field in &fields {
            let part = if initialized.contains(&field.name) { Const::Zero } else { self.start(field.ty, known)? };
            parts.push(if part == Const::Zero { Const::zero(field.ty) } else { part });
        }
        let blank = Const::List(parts.into());
        let constructor = self.constructor(id).filter(|function| self.functions[*function].syntax.required() == 0);
        let has_body = constructor.is_some() && classes.iter().any(|class| self.classes[*class].constructor.is_some());
        // An interface that extends a class takes only its fields.
        if self.class_of(id).is_none() || initialized.is_empty() && !has_body {
            return Some(blank);
        }
        let blank = self.out.globals.push(Global::new(String::new(), span, ty, GlobalKind::Constant(blank)));
        self.in_declaration(self.program.root.scope, span, |checker| {
            let this = checker.new_var(&"this".into(), span, ty, VarKind::This);
            let object = checker.sequence(|checker| {
                let blank = checker.node(Kind::Global(blank), ty, span);
                let copy = checker.node(Kind::DeepCopy(blank.node), ty, span);
                checker.emit(Kind::Let(this, Some(copy.node)), span);
                match constructor {
                    Some(function) => {
                        let site = Bound::object(checker.variable(this, span), id).site(function, span);
                        let call = checker.call_site(site, Inputs::written(&[]));
                        checker.emit_effect(&call);
                    }
                    None => checker.run_initializers(this, id),
                }
                checker.variable(this, span)
            });
            let value = (!checker.has_mistakes()).then(|| evaluate(&checker.out, checker.tree(), object.node, ty))?;
            Some(value.ok()?.value)
        })?
    }

    /// For a class whose constructor needs arguments: the defaults of its parameter properties, and its initializers.
    fn run_initializers(&mut self, this: VarId, id: StructId) {
        let levels: Vec<_> = self.out.types.lineage(id).map(|level| self.out.types.structs[level].kind).collect();
        for kind in levels.into_iter().rev() {
            let StructKind::Class(class, class_scope) = kind else { continue };
            let scope = self.new_scope(class_scope);
            self.scope_mut(scope).this = Some(Symbol::Var(this));
            let mut members: Vec<_> = self.own_members(class).into_iter().collect();
            members.sort_by_key(|(_, member)| !matches!(member.kind, MemberKind::Field(field) if field.is_parameter));
            self.in_scope(scope, |checker| {
                for ((name, is_static), member) in members {
                    if let (false, MemberKind::Field(field)) = (is_static, member.kind)
                        && let Some((value, index)) = field.value.zip(checker.field_index(id, &name))
                    {
                        let object = checker.variable(this, member.span);
                        let target = checker.constant_part(&object, index, member.span);
                        let value = checker.leniently(value, Hint::Type(target.ty));
                        let value = checker.coerce(value, target.ty);
                        checker.emit(Kind::Assign(target.node, value.node), member.span);
                    }
                }
            });
        }
    }

    /// Whether the current declaration, or anything that it calls, has a mistake.
    fn has_mistakes(&self) -> bool {
        let mut walk = Dfs::empty(&self.out.calls);
        walk.stack.extend(self.frame.calls.iter().map(|(callee, _)| callee.node()));
        let mut callees = std::iter::from_fn(|| walk.next(&self.out.calls)).map(InstanceId::of_node);
        self.exhausted
            || self.frame.notes.report.has_errors()
            || callees.any(|callee| self.notes[callee].report.has_errors())
    }
}
