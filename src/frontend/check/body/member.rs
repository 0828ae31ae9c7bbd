//! Fields, swizzles, indexing, and the members of namespaces, enums and classes.

use super::accessors::Accessor;
use super::chains::Chain;
use super::literal::Hint;
use super::names::Usage;
use super::places::Storage;
use crate::frontend::builtins::{Builtin, Library};
use crate::frontend::check::Checker;
use crate::frontend::check::call::constructors::Construction;
use crate::frontend::check::call::method::Bound;
use crate::frontend::check::items::classes::{MemberKind, member_name};
use crate::frontend::check::query::Owner;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{EnumId, StructId};
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::tree::{Effects, Kind, Swizzle};
use crate::frontend::types::{Callable, ENUM, Field, I32, Length, Plain, Scalar, Ty};
use crate::limits::CONSTANT_OFFSET;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// What a name or a member expression means, before anything reads or assigns it.
pub enum Reference<'a> {
    Place(Typed<'a>),
    Accessor(Box<Accessor<'a>>),
}

impl<'a> From<Typed<'a>> for Reference<'a> {
    fn from(typed: Typed<'a>) -> Self {
        Self::Place(typed)
    }
}

impl<'a> Checker<'a, '_> {
    /// What reading `reference` gives.
    pub fn get(&mut self, reference: Reference<'a>) -> Typed<'a> {
        match reference {
            Reference::Place(typed) => self.narrow(typed),
            Reference::Accessor(accessor) => self.call_getter(*accessor),
        }
    }

    pub fn member(
        &mut self,
        member: &'a ast::MemberExpr,
        optional: bool,
        usage: Usage,
        chain: &mut Chain,
    ) -> Reference<'a> {
        let (span, name) = (member.at(), member_name(&member.prop));
        if let Some((name, at)) = &name
            && let Some(owner) = self.path(&member.obj)
            && let Some(reference) = self.member_of_name(owner, name, *at, span, usage)
        {
            return reference;
        }
        let (object, effects) = self.with_effects(|checker| checker.object(&member.obj, optional, chain));
        let mut reference = match (&member.prop, name) {
            (ast::MemberProp::Computed(index), _) => self.index(object, &index.expr, span, usage),
            (_, Some((name, at))) => self.property(object, &name, at, span, usage),
            _ => Typed::error(span).into(),
        };
        // A length is known without its array, but what finds the array must still run.
        if let Reference::Place(typed) = &mut reference
            && effects.writes()
            && typed.constant.take().is_some()
        {
            self.frame.instance.body[typed.node].value = None;
        }
        reference
    }

    /// `owner.name`, if `owner` is a name that is no value.
    pub fn member_of_name(
        &mut self,
        owner: Symbol<'a>,
        name: &Atom,
        at: Span,
        span: Span,
        usage: Usage,
    ) -> Option<Reference<'a>> {
        Some(match owner {
            Symbol::Class(class) => self.static_member(class, class, name, at, span, usage),
            Symbol::Library(library) => self.library_member(library, name, at).into(),
            Symbol::Namespace(scope) => {
                let symbol = self.namespace_value(scope, name, at);
                self.symbol(symbol, name, span, usage).into()
            }
            Symbol::Enum(id) => self.enum_member(id, name, at).into(),
            _ => return None,
        })
    }

    fn enum_member(&mut self, id: EnumId, name: &Atom, at: Span) -> Typed<'a> {
        self.note_member_use(at, Owner::Enum(id));
        if let Some(&(member, _)) = self.enums[id].get(name) {
            return self.symbol(member, name, at, Usage::Read);
        }
        let mut members: Vec<_> = self.enums[id].keys().take_while(|_| self.can_suggest()).cloned().collect();
        members.sort();
        let near = self.nearest(name, members);
        self.refuse(errors::no_such_enum_member(at, name, near))
    }

    pub fn library_member(&mut self, library: Library, name: &str, at: Span) -> Typed<'a> {
        self.note_member_use(at, Owner::Library(library));
        if let Some(value) = library.constant(name) {
            return self.number(NumberLiteral { value, is_integer: value.fract() == 0. }, at);
        }
        if let Some(forms) = library.function(name) {
            return self.node(Kind::Nothing, Ty::Function(Callable::Builtin(forms[0].name)), at);
        }
        let near = self.nearest(name, library.members());
        self.refuse(match library {
            Library::Math => errors::no_such_math_member(at, name, Builtin::named(name).is_some(), near),
            Library::Number => {
                let whole = Span::new(at.start.saturating_sub("Number.".len() as u32), at.end);
                let is_plainly_written = |whole: &Span| {
                    self.program.root.span.contains(whole.start)
                        && self
                            .request
                            .sources
                            .text(Span::new(self.program.root.span.start, at.start))
                            .ends_with("Number.")
                };
                errors::no_such_number_member(at, name, Some(whole).filter(is_plainly_written), near)
            }
            Library::Array => errors::no_such_array_static(at, name),
        })
    }

    /// A node of `kind` for a part of `object`, which is as writable as that is.
    pub fn part_of(
        &mut self,
        object: &Typed<'a>,
        kind: Kind,
        ty: Ty<'a>,
        span: Span,
        constant: Option<Const>,
    ) -> Typed<'a> {
        let access = match object.access {
            Access::Nothing => Access::Nothing,
            _ if object.ty.is_object() => Access::Part,
            Access::Returned => Access::Nothing,
            Access::Lanes { repeated: true } => object.access,
            // `readonly` is shallow, as in TypeScript: it does not guard the lanes of a field.
            _ if matches!(object.ty, Ty::Matrix(..)) => Access::Column,
            _ => Access::Lanes { repeated: false },
        };
        Typed { access, ..self.known_node(kind, ty, span, constant) }
    }

    /// The field, element or lane at a constant `index`.
    pub fn constant_part(&mut self, object: &Typed<'a>, index: usize, span: Span) -> Typed<'a> {
        let ty = self.out.types.part(object.ty, index);
        let constant = object.constant.as_ref().map(|whole| whole.part(index, ty));
        if matches!(object.ty, Ty::Array(_, Length::Runtime)) {
            // It may be out of range, so a test that guards it must come first.
            self.involves(Effects::WORK);
        }
        self.part_of(object, Kind::Part(object.node, index as u32), ty, span, constant)
    }

    /// `object.name`, where `at` is the name and `span` the whole.
    pub fn property(&mut self, object: Typed<'a>, name: &Atom, at: Span, span: Span, usage: Usage) -> Reference<'a> {
        self.note_member_use(at, Owner::Value(object.ty));
        if let Some(condition) = self.missing_field(object.ty, name) {
            return self.refuse_missing(name, at, condition).into();
        }
        let near = match object.ty {
            Ty::Error => return Typed::error(span).into(),
            Ty::Struct(_) | Ty::Array(..) | Ty::BindingArray(..)
                if name == "length" && !self.out.types.has_named_fields(object.ty) =>
            {
                return self.length_of(&object, span).into();
            }
            Ty::Struct(id) if !self.out.types.structs[id].members.is_empty() => {
                return self.union_field(object, id, name, at, span).into();
            }
            Ty::Struct(id) => return self.field(object, id, name, at, span, usage),
            Ty::Vector(width, scalar) => match Swizzle::parse(name, width) {
                Some(swizzle) => return self.swizzle(&object, swizzle, scalar, span).into(),
                None => None,
            },
            Ty::Record(Ty::Key(keys), ..) => match keys.iter().position(|key| key == name) {
                Some(index) => return self.constant_part(&object, index, span).into(),
                None => self.nearest(name, *keys),
            },
            Ty::Array(..) => self.nearest(name, ["length"]),
            _ => None,
        };
        self.refuse(errors::no_such_property(at, name, (object.ty, &self.show(object.ty)), near)).into()
    }

    pub fn length_of(&mut self, array: &Typed<'a>, span: Span) -> Typed<'a> {
        match self.out.types.length(array.ty) {
            Some(Length::Runtime) if matches!(array.ty, Ty::BindingArray(..)) => {
                self.refuse(errors::length_of_unsized_binding_array(span))
            }
            Some(Length::Fixed(count)) => {
                self.known_node(Kind::Length(array.node), ENUM, span, Some(Const::Number(count.into())))
            }
            _ => self.node(Kind::Length(array.node), Ty::Plain(Plain::Held(Scalar::U32)), span),
        }
    }

    fn swizzle(&mut self, vector: &Typed<'a>, swizzle: Swizzle, scalar: Scalar, span: Span) -> Typed<'a> {
        let lanes = swizzle.lanes();
        if let [lane] = lanes {
            return self.constant_part(vector, (*lane).into(), span);
        }
        let lane = |whole: &Const, lane: &u8| whole.part((*lane).into(), Ty::Scalar(scalar));
        let constant =
            vector.constant.as_ref().map(|whole| Const::List(lanes.iter().map(|index| lane(whole, index)).collect()));
        let ty = Ty::Vector(lanes.len() as u8, scalar);
        let mut typed = self.part_of(vector, Kind::Lanes(vector.node, swizzle), ty, span, constant);
        if let Access::Lanes { repeated } = &mut typed.access {
            *repeated |= (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]));
        }
        typed
    }

    /// The index of the field that `name` means here. A `#` name means that of the class around us.
    pub fn field_index(&mut self, id: StructId, name: &Atom) -> Option<usize> {
        let home = if name.starts_with('#') { self.home() } else { None };
        let fields = &self.out.types.structs[id].fields;
        let own = fields.iter().position(|field| field.name == *name && (home.is_none() || field.owner == home));
        own.or_else(|| fields.iter().position(|field| field.name == *name))
    }

    fn field(
        &mut self,
        object: Typed<'a>,
        id: StructId,
        name: &Atom,
        at: Span,
        span: Span,
        usage: Usage,
    ) -> Reference<'a> {
        let Some(index) = self.field_index(id, name) else {
            let Some((owner, member)) = self.instance_member(id, name, at) else { return Typed::error(span).into() };
            return match member.kind {
                MemberKind::Accessor(_) => self.accessor(Bound::object(object, id), owner, name, span, usage),
                MemberKind::Field(_) => self.refuse(errors::field_read_too_early(at, name)).into(),
                MemberKind::FunctionField(ref arrow, _)
                    if usage == Usage::Read
                        && let Some(bound) = self.bound_arrow(&object, owner, name, (member.span, arrow)) =>
                {
                    bound.into()
                }
                _ => self.refuse(errors::method_is_not_called(at, name, None)).into(),
            };
        };
        let Field { owner, visibility, readonly, span: declared, .. } = self.out.types.structs[id].fields[index];
        if owner.is_some_and(|owner| !self.check_visible(visibility, owner, self.class_of(id), name, at)) {
            return Typed::error(span).into();
        }
        self.mention(declared);
        let mut typed = self.constant_part(&object, index, span);
        let initializes = |built: Construction| {
            self.class_of(built.level) == owner && self.storage(object.node) == (Storage::Var(built.this), true)
        };
        if readonly && typed.access == Access::Part && !self.frame.construction.is_some_and(initializes) {
            typed.access = Access::Readonly(declared);
        }
        typed.into()
    }

    fn index(&mut self, object: Typed<'a>, expr: &'a Expr, span: Span, usage: Usage) -> Reference<'a> {
        match (syntax::string_literal(expr), object.ty) {
            (Some(name), Ty::Struct(_)) => self.property(object, &name, expr.at(), span, usage),
            _ => self.element(object, expr, span, usage).into(),
        }
    }

    /// A table of the fields of `object` that `key` may name, to look one up in. `since` is what the key involves.
    fn as_record(&mut self, object: Typed<'a>, key: Ty<'a>, since: Effects) -> Typed<'a> {
        let (Ty::Key(keys), false) = (key, since.writes()) else { return object };
        self.sequence(|checker| {
            let (whole, span) = (checker.keep(&object), object.span);
            let field = |name| {
                let whole = checker.again(&whole);
                let field = checker.property(whole, name, span, span, Usage::Read);
                let field = checker.get(field);
                checker.read(field)
            };
            let mut fields: Vec<_> = keys.iter().map(field).collect();
            // No declared integer gives its type to the plain fields beside it.
            if fields.iter().any(|field| field.ty.is_plain()) {
                fields = fields
                    .into_iter()
                    .map(|field| if field.ty.is_integer() { checker.as_plain(field) } else { field })
                    .collect();
            }
            let list = checker.list_of(fields, None, false, span);
            let Ty::Array(element, _) = list.ty else { return list };
            checker.node(
                checker.kind(list.node),
                Ty::Record(checker.out.types.keep(key), element, keys.len() as u32),
                span,
            )
        })
    }

    /// An index into a `whole`: a declared integer, or a plain number.
    fn index_value(&mut self, expr: &'a Expr, whole: Ty<'a>) -> Typed<'a> {
        let index = self.value(expr, Hint::Type(I32));
        match (index.ty, whole) {
            (Ty::Scalar(scalar), Ty::Array(_, Length::Runtime)) if scalar.is_float() => {
                self.refuse(errors::float_indexes_buffer(index.span, self.quote(index.span)))
            }
            (Ty::Scalar(scalar), _) if scalar.is_float() || scalar.is_long_or_short() => self.as_plain(index),
            _ => self.truncated(index),
        }
    }

    fn element(&mut self, mut object: Typed<'a>, expr: &'a Expr, span: Span, usage: Usage) -> Typed<'a> {
        let (index, effects) = self.with_effects(|checker| match object.ty {
            Ty::Record(key @ Ty::Key(_), ..) => checker.expect(expr, *key),
            _ => checker.index_value(expr, object.ty),
        });
        // A vector is a value, and keeps what it was before its index ran.
        if effects.writes() && usage == Usage::Read && object.ty.scalar().is_some() {
            object = self.read(object);
        }
        if let (Ty::Struct(_), Ty::Key(keys)) = (object.ty, index.ty)
            && self.out.types.has_named_fields(object.ty)
        {
            if let Some(rank) = index.number() {
                let field = self.property(object, &keys[rank as usize], index.span, span, usage);
                return self.get(field);
            }
            object = self.as_record(object, index.ty, effects);
        }
        if index.constant.is_none() {
            object = self.as_array(object);
        }
        let tuple_length = self.out.types.list_length(object.ty).map(|count| (Ty::Void, Length::Fixed(count as u32)));
        let Some((element, length)) = object.ty.indexed().or(tuple_length).filter(|_| !index.ty.is_error()) else {
            if !object.ty.is_error() && !index.ty.is_error() {
                self.report(errors::not_indexable(object.span, &self.show(object.ty)));
            }
            return Typed::error(span);
        };
        if !index.ty.is_integer()
            && !index.ty.is_plain()
            && !matches!((index.ty, object.ty), (Ty::Key(_), Ty::Record(Ty::Key(_), ..)))
        {
            self.report_mismatch(&index, I32);
            return Typed::error(span);
        }
        let is_inside = |value: f64| value >= 0. && !matches!(length, Length::Fixed(count) if value >= count.into());
        match (index.number(), length) {
            // A branch that a constant drops may be what guards the index.
            (Some(value), _) if !is_inside(value) && !self.frame.flow.reachable && self.frame.function.is_some() => {
                self.constant_part(&object, 0, span)
            }
            (Some(value), _) if value.fract() != 0. => {
                self.refuse(errors::fraction_as_integer(index.span, self.quote(index.span)))
            }
            (Some(value), _) if value < 0. => self.refuse(errors::negative_index(index.span)),
            (Some(value), Length::Fixed(count)) if value >= count.into() => {
                self.refuse(errors::index_past_end(index.span, value, &self.show(object.ty), count))
            }
            (Some(value), _) if value * self.out.types.measure(element).stride() as f64 > CONSTANT_OFFSET as f64 => {
                self.refuse(errors::index_too_far(index.span, value))
            }
            (Some(value), _) => self.constant_part(&object, value as usize, span),
            (None, _) if element == Ty::Void => self.refuse(errors::dynamic_tuple_index(index.span)),
            (None, _) => {
                self.involves(Effects::WORK | Effects::RISK);
                self.part_of(&object, Kind::Index(object.node, index.node), element, span, None)
            }
        }
    }
}
