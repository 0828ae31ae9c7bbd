//! The values and the places of the interpreter.

use super::Evaluated;
use crate::Few;
use crate::budget::{Budget, Cost};
use crate::frontend::constant::Const;
use crate::frontend::ids::GlobalId;
use crate::frontend::tree::Sharing;
use crate::frontend::types::{Absence, BOOL, Length, Scalar, Ty, Types};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    /// A scalar, a vector, a matrix or a key.
    Const(Const),
    Object(Rc<Object>),
    Absent(Absence),
}

pub struct Object {
    parts: RefCell<Vec<Value>>,
    identity: Identity,
}

/// What makes two objects one in JavaScript. A conversion keeps it.
#[derive(Clone, Default)]
pub struct Identity {
    token: Rc<()>,
    /// The declaration that it belongs to, so that it cannot be written, and how many steps lead to it there.
    lender: Option<(GlobalId, usize)>,
}

/// What a deep copy has made of each object, and of each identity.
#[derive(Default)]
struct Copies {
    objects: FxHashMap<*const Object, Value>,
    identities: FxHashMap<*const (), Identity>,
}

/// A part of an object, and the way into it if that is a vector or a matrix. A variable is an object of one part.
#[derive(Clone)]
pub struct Place {
    object: Rc<Object>,
    index: usize,
    /// Each step is one column or lane, or the lanes of a swizzle.
    inside: Vec<Few<usize>>,
}

fn object(parts: Vec<Value>, identity: Identity) -> Rc<Object> {
    Rc::new(Object { parts: parts.into(), identity })
}

/// A place that holds the global `id`.
pub fn lent(value: Value, id: GlobalId) -> Place {
    Place {
        object: object(vec![value], Identity { lender: Some((id, 0)), ..Identity::default() }),
        index: 0,
        inside: Vec::new(),
    }
}

impl From<Value> for Place {
    fn from(value: Value) -> Self {
        Self { object: object(vec![value], Identity::default()), index: 0, inside: Vec::new() }
    }
}

fn pick(whole: &Const, indices: &[usize]) -> Option<Const> {
    let Const::List(parts) = whole else { return None };
    let mut picked = indices.iter().map(|index| parts.get(*index).cloned());
    if indices.len() == 1 { picked.next()? } else { picked.collect::<Option<_>>().map(Const::List) }
}

fn replaced(whole: &Const, steps: &[Few<usize>], value: Const) -> Option<Const> {
    let Some((indices, rest)) = steps.split_first() else { return Some(value) };
    let (Const::List(parts), new) = (whole, replaced(&pick(whole, indices)?, rest, value)?) else { return None };
    let mut parts = parts.to_vec();
    for (lane, index) in indices.iter().enumerate() {
        parts[*index] = if indices.len() == 1 { new.clone() } else { pick(&new, &[lane])? };
    }
    Some(Const::List(parts.into()))
}

impl Place {
    pub fn load(&self) -> Value {
        match &self.object.parts.borrow()[self.index] {
            Value::Const(whole) => {
                let inner = self.inside.iter().try_fold(whole.clone(), |whole, indices| pick(&whole, indices));
                inner.map_or(Value::NOTHING, Value::Const)
            }
            other => other.clone(),
        }
    }

    /// `None` if it may not be written.
    pub fn store(&self, value: Value) -> Option<()> {
        let slot = &mut self.object.parts.borrow_mut()[self.index];
        *slot = match (&*slot, value) {
            _ if self.object.identity.lender.is_some() => return None,
            (Value::Const(whole), Value::Const(part)) => Value::Const(replaced(whole, &self.inside, part)?),
            (_, value) => value,
        };
        Some(())
    }

    /// This place, where it goes on meaning the object that it holds now.
    pub fn settled(self) -> Self {
        if let object @ Value::Object(_) = self.load() { object.into() } else { self }
    }

    /// `None` if `index` is out of range.
    pub fn part(mut self, index: usize) -> Option<Self> {
        match self.load() {
            Value::Object(object) => (index < object.parts.borrow().len()).then(|| Self {
                object: object.clone(),
                index,
                inside: Vec::new(),
            }),
            Value::Const(whole) => pick(&whole, &[index]).map(|_| {
                self.inside.push(Few::from_slice(&[index]));
                self
            }),
            Value::Absent(_) => None,
        }
    }

    pub fn lanes(mut self, lanes: &[u8]) -> Self {
        self.inside.push(lanes.iter().map(|lane| usize::from(*lane)).collect());
        self
    }
}

impl Value {
    pub const NOTHING: Self = Self::Absent(Absence::UNDEFINED);

    pub fn object(parts: Vec<Self>) -> Self {
        Self::Object(object(parts, Identity::default()))
    }

    /// `None` once the budget is spent.
    pub fn of_constant<'a>(
        types: &Types<'a>,
        value: &Const,
        ty: Ty<'a>,
        lender: Option<(GlobalId, usize)>,
    ) -> Option<Self> {
        let count = match (ty, ty.indexed()) {
            (Ty::Optional(inner, absence), _) => {
                return match [1, 2].map(|flag| value.part(flag, BOOL).truth() == Some(true)) {
                    [true, _] => Self::of_constant(types, &value.part(0, *inner), *inner, lender),
                    [false, is_null] => Some(Self::Absent(if is_null || !absence.undefined {
                        Absence::NULL
                    } else {
                        Absence::UNDEFINED
                    })),
                };
            }
            (Ty::Struct(id), _) => types.structs[id].fields.len(),
            (Ty::Record(_, _, count), _) => count as usize,
            // The fields before a runtime array have first values too.
            (Ty::Array(_, Length::Runtime), _) if *value == Const::Zero => 0,
            (Ty::Array(..), _) => types.list_length(ty)?,
            _ => return Some(Self::Const(value.clone())),
        };
        types.budget.spend(count, Cost::Step).then_some(())?;
        let part = |index| {
            let ty = types.part(ty, index);
            Self::of_constant(types, &value.part(index, ty), ty, lender.map(|(id, depth)| (id, depth + 1)))
        };
        Some(Self::Object(object(
            (0..count).map(part).collect::<Option<_>>()?,
            Identity { lender, ..Identity::default() },
        )))
    }

    pub fn parts(&self) -> Vec<Self> {
        if let Self::Object(object) = self { object.parts.borrow().clone() } else { Vec::new() }
    }

    pub fn copied(&self, is_deep: bool, budget: &Budget) -> Option<Self> {
        self.copied_once(is_deep, budget, &mut Copies::default())
    }

    /// A deep copy shares within itself as its source does.
    fn copied_once(&self, is_deep: bool, budget: &Budget, copies: &mut Copies) -> Option<Self> {
        let Self::Object(source) = self else { return Some(self.clone()) };
        if let Some(copy) = copies.objects.get(&Rc::as_ptr(source)) {
            return Some(copy.clone());
        }
        let parts = Some(self.parts()).filter(|parts| budget.spend(parts.len(), Cost::Item))?;
        let part = |part: Self| if is_deep { part.copied_once(true, budget, copies) } else { Some(part) };
        let parts = parts.into_iter().map(part).collect::<Option<_>>()?;
        let copy = Self::Object(object(
            parts,
            copies.identities.entry(Rc::as_ptr(&source.identity.token)).or_default().clone(),
        ));
        copies.objects.insert(Rc::as_ptr(source), copy.clone());
        Some(copy)
    }

    /// A cast, or an implicit conversion. `None` if a number does not fit.
    pub fn converted<'a>(self, types: &Types<'a>, from: Ty<'a>, to: Ty<'a>) -> Option<Self> {
        let (from, to) = (from.present().held(), to.present().held());
        let value = match (&self, from, to) {
            (Self::Absent(_), ..) => return Some(self),
            _ if from.fits(to) => return Some(self),
            (Self::Object(source), ..) => return self.converted_object(types, from, to, source.identity.clone()),
            (Self::Const(_), _, Ty::Plain(_)) => return Some(self),
            (Self::Const(rank), Ty::Key(own), Ty::Key(all)) => {
                let key = &own[rank.number()? as usize];
                Const::Number(all.iter().position(|known| known == key).unwrap_or(0) as f64)
            }
            (Self::Const(value), Ty::Plain(_), Ty::Scalar(scalar)) => {
                let value = value.number()?;
                Const::from_numbers(to, &[if Scalar::is_integer(scalar) { value.trunc() } else { value }]).ok()?
            }
            (Self::Const(value), ..) => value.convert(from, to).ok()?,
        };
        Some(Self::Const(value))
    }

    /// The alias analysis refuses a function in which a write could show that this is a copy.
    fn converted_object<'a>(&self, types: &Types<'a>, from: Ty<'a>, to: Ty<'a>, identity: Identity) -> Option<Self> {
        let parts = Some(self.parts()).filter(|parts| types.budget.spend(parts.len(), Cost::Item))?;
        let sources = match (from, to) {
            (Ty::Struct(own), Ty::Struct(wanted)) => types.field_sources(own, wanted),
            _ => (0..parts.len()).map(Some).collect(),
        };
        let part = |(index, source): (usize, Option<usize>)| match (types.part(to, index), source) {
            (wanted, Some(source)) => parts[source].clone().converted(types, types.part(from, source), wanted),
            (wanted, None) => Self::of_constant(types, &Const::zero(wanted), wanted, None),
        };
        Some(Self::Object(object(sources.into_iter().enumerate().map(part).collect::<Option<_>>()?, identity)))
    }
}

/// Turns a value into a constant, and notes which of its objects are also elsewhere.
struct Freezer<'f, 'a> {
    types: &'f Types<'a>,
    /// How many steps lead to each object that has been met.
    seen: FxHashMap<*const (), usize>,
    sharing: Sharing,
    lenders: Vec<(GlobalId, usize)>,
}

pub fn freeze<'a>(types: &Types<'a>, value: &Value, ty: Ty<'a>) -> Option<Evaluated> {
    let (seen, sharing, lenders) = Default::default();
    let mut freezer = Freezer { types, seen, sharing, lenders };
    let value = freezer.frozen(value, ty, 0)?;
    Some(Evaluated { value, sharing: freezer.sharing, lenders: freezer.lenders })
}

impl<'a> Freezer<'_, 'a> {
    fn frozen(&mut self, value: &Value, ty: Ty<'a>, depth: usize) -> Option<Const> {
        let source = match (value, ty) {
            (Value::Absent(way), Ty::Optional(inner, _)) => {
                return Some(Const::List([Const::zero(*inner), false.into(), way.null.into()].into()));
            }
            (_, Ty::Optional(inner, _)) => {
                return Some(Const::List([self.frozen(value, *inner, depth)?, true.into(), false.into()].into()));
            }
            (Value::Absent(_), _) => return None,
            (Value::Const(value), _) => return Some(value.clone()),
            (Value::Object(source), _) => source,
        };
        let earlier = self.seen.insert(Rc::as_ptr(&source.identity.token), depth);
        self.sharing.has_repeats |= earlier.is_some();
        self.lenders.extend(source.identity.lender);
        earlier.into_iter().for_each(|earlier| self.sharing.note(earlier));
        if earlier.is_some() || source.identity.lender.is_some() {
            self.sharing.note(depth);
        }
        let parts = source.parts.borrow();
        self.types.budget.spend(parts.len(), Cost::Item).then_some(())?;
        let part = |(index, part)| self.frozen(part, self.types.part(ty, index), depth + 1);
        let parts: Rc<[Const]> = parts.iter().enumerate().map(part).collect::<Option<_>>()?;
        // A long array of zeros is not written out.
        let is_zero = |part: &Const| part.numbers().iter().all(|number| number.to_bits() == 0);
        Some(if parts.len() > 16 && parts.iter().all(is_zero) { Const::Zero } else { Const::List(parts) })
    }
}
