//! Textures and samplers that lie in structs.
//!
//! No target can store one. So its field is a `u32`, which holds at most an index into a binding array, and
//! *which* resource it is goes with each value and variable while they are lowered. A function is copied for
//! the resources that it is given. A store that may or may not run cannot change them.
//!
//! ```text
//! const brick = { map: albedo, tint };    Brick(0u, tint), which holds [albedo]
//! textureLoad(brick.map, at, 0)           textureLoad(albedo, at, 0)
//! ```

use super::FunctionLowerer;
use super::builder::Expr;
use super::place::{Access, Place, Root, Value};
use crate::budget::Cost;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::GlobalId;
use crate::frontend::types::{Length, Scalar, Ty};
use naga::{Expression, Handle};
use rustc_hash::FxHashMap;

/// What is known of one texture or sampler in a struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Held {
    Nothing,
    /// Nothing, and a loop has read it so. A later store would come too late for the next trip.
    ReadAsNothing,
    Resource(GlobalId),
}

/// What each argument of a call holds, by its index.
pub type Given = Vec<(u32, Vec<Held>)>;

/// What a function's result holds, and what its arguments point to when it returns.
#[derive(Clone, Default)]
pub struct Flow {
    result: Vec<Held>,
    arguments: Given,
}

#[derive(Default)]
pub struct Tracker {
    pub given: Given,
    /// For each value and each pointer to a variable: what it holds, and how deep in blocks it was made.
    known: FxHashMap<Expr, (Vec<Held>, u32)>,
    arguments: Vec<(u32, Expr)>,
    result: Vec<Held>,
    may_have_returned: bool,
}

impl Tracker {
    pub fn receive(&mut self, index: u32, argument: Expr) {
        if let Some((_, held)) = self.given.iter().find(|(own, _)| *own == index) {
            self.known.insert(argument, (held.clone(), 0));
            self.arguments.push((index, argument));
        }
    }

    pub fn finish(mut self) -> Flow {
        let last = |(index, argument): &(u32, Expr)| Some((*index, self.known.remove(argument)?.0));
        Flow { arguments: self.arguments.iter().filter_map(last).collect(), result: self.result }
    }
}

/// What either of two may be, unless that is two resources.
fn either(one: Held, other: Held) -> Option<Held> {
    match (one, other) {
        (Held::ReadAsNothing, Held::Resource(_)) => None,
        (Held::Resource(_), Held::Resource(_)) => (one == other).then_some(one),
        (Held::Resource(_) | Held::ReadAsNothing, _) => Some(one),
        (Held::Nothing, _) => Some(other),
    }
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn tracks_handles(&self) -> bool {
        self.module.handle_flows.is_some()
    }

    /// Whether `ty` is a struct, an array or an optional with a texture or a sampler in it.
    pub fn holds_handles(&self, ty: Ty<'a>) -> bool {
        self.tracks_handles() && !ty.is_handle() && self.checked.types.measure(ty).holds.handle
    }

    fn count_handles(&self, ty: Ty<'a>) -> usize {
        let types = &self.checked.types;
        match (ty, ty.indexed()) {
            _ if ty.is_handle() => 1,
            _ if !self.holds_handles(ty) || !types.budget.spend(1, Cost::Item) => 0,
            (Ty::Struct(id), _) => types.structs[id].fields.iter().map(|field| self.count_handles(field.ty)).sum(),
            (_, Some((element, Length::Fixed(count)))) => count as usize * self.count_handles(element),
            _ => self.count_handles(types.part(ty, 0)),
        }
    }

    /// Where the handles of `place` may start among those of its root.
    fn offsets(&self, place: &Place<'a>) -> Vec<usize> {
        let (types, mut ty, mut offsets) = (&self.checked.types, place.root_ty, vec![0]);
        for step in &place.steps {
            let (index, each) = (
                if let Access::Part(index) = step { *index as usize } else { 0 },
                self.count_handles(types.part(ty, 0)),
            );
            let within: Vec<usize> = match (step, ty.indexed()) {
                (Access::Index(..), Some((_, Length::Fixed(count)))) => {
                    (0..count as usize).map(|index| index * each).collect()
                }
                (_, Some(_)) => vec![index * each],
                (_, None) => vec![(0..index).map(|earlier| self.count_handles(types.part(ty, earlier))).sum()],
            };
            offsets = offsets.iter().flat_map(|offset| within.iter().map(move |within| offset + within)).collect();
            ty = types.part(ty, index);
        }
        offsets
    }

    fn table(&mut self, expr: Expr, ty: Ty<'a>) -> &mut (Vec<Held>, u32) {
        let (count, depth) = (self.count_handles(ty), self.code.depth);
        self.checked.types.budget.spend(count, Cost::Step);
        self.handles.known.entry(expr).or_insert_with(|| (vec![Held::Nothing; count], depth))
    }

    fn merge(&mut self, into: &mut [Held], more: &[Held]) {
        for (own, other) in into.iter_mut().zip(more) {
            *own = either(*own, *other).unwrap_or_else(|| {
                self.module.report.push(errors::handle_chosen_at_run_time(self.code.span.into()));
                *other
            });
        }
    }

    /// What `place` holds here.
    fn held_at(&mut self, place: &Place<'a>) -> Vec<Held> {
        let (mut held, is_in_loop) = (vec![Held::Nothing; self.count_handles(place.ty)], self.code.loops > 0);
        let (Root::Value(root) | Root::Local(root)) = place.root else { return held };
        let mut whole = self.table(root, place.root_ty).0.clone();
        for offset in self.offsets(place) {
            let Some(part) = whole.get_mut(offset..offset + held.len()) else { continue };
            let seen: Vec<_> =
                part.iter().map(|one| if *one == Held::ReadAsNothing { Held::Nothing } else { *one }).collect();
            part.iter_mut()
                .filter(|one| is_in_loop && **one == Held::Nothing)
                .for_each(|one| *one = Held::ReadAsNothing);
            self.merge(&mut held, &seen);
        }
        self.table(root, place.root_ty).0 = whole;
        held
    }

    fn held_by(&mut self, value: &Value<'a>) -> Vec<Held> {
        self.held_at(&value.clone().into())
    }

    /// Notes that `place` is given `held`.
    fn hold(&mut self, place: &Place<'a>, held: &[Held]) {
        let Root::Local(root) = place.root else { return };
        let ((mut whole, depth), offsets) = (self.table(root, place.root_ty).clone(), self.offsets(place));
        let is_callers = self.handles.arguments.iter().any(|(_, argument)| *argument == root);
        let surely_runs =
            depth == self.code.depth && offsets.len() == 1 && !(is_callers && self.handles.may_have_returned);
        for offset in offsets {
            match whole.get_mut(offset..offset + held.len()) {
                Some(part) if surely_runs => part.copy_from_slice(held),
                Some(part) => self.merge(part, held),
                None => {}
            }
        }
        self.table(root, place.root_ty).0 = whole;
    }

    fn note_value(&mut self, expr: Expr, held: Vec<Held>) {
        self.handles.known.insert(expr, (held, self.code.depth));
    }

    /// Notes that the new variable at `pointer` starts as `value`, or else empty.
    pub fn note_variable(&mut self, pointer: Expr, ty: Ty<'a>, value: Option<&Value<'a>>) {
        if self.holds_handles(ty) {
            let held = value.map(|value| self.held_by(value)).unwrap_or(vec![Held::Nothing; self.count_handles(ty)]);
            self.note_value(pointer, held);
        }
    }

    pub fn note_constant(&mut self, expr: Expr, value: &Const, ty: Ty<'a>) {
        if self.holds_handles(ty) {
            let resources = self.checked.handles_in(value, ty).into_iter();
            self.note_value(expr, resources.map(|resource| resource.map_or(Held::Nothing, Held::Resource)).collect());
        }
    }

    pub fn note_load(&mut self, expr: Expr, place: &Place<'a>) {
        if self.holds_handles(place.ty) {
            let held = self.held_at(place);
            self.note_value(expr, held);
        }
    }

    pub fn note_return(&mut self, value: Option<&Value<'a>>) {
        self.handles.may_have_returned = true;
        if let Some(value) = value.filter(|value| self.holds_handles(value.ty)) {
            let (mut result, held) = (std::mem::take(&mut self.handles.result), self.held_by(value));
            result.resize(held.len(), Held::Nothing);
            self.merge(&mut result, &held);
            self.handles.result = result;
        }
    }

    /// The texture or sampler `ty` that a field holding `held` and `index` stands for. With nothing it is a literal.
    pub fn handle(&mut self, held: Held, index: Expr, ty: Ty<'a>) -> Place<'a> {
        let Held::Resource(id) = held else { return Value::new(self.number(Scalar::U32, 0.).expr, ty).into() };
        let whole = Place::new(Root::Global(id), self.checked.globals[id].ty);
        if whole.ty == ty { whole } else { self.indexed(whole, Value::new(index, Ty::Scalar(Scalar::U32))) }
    }

    /// Whether `expr` stands for the texture of an optional that is always absent, so that its use never runs.
    pub fn is_no_handle(&self, expr: Expr, ty: Ty<'a>) -> bool {
        ty.is_handle() && matches!(self.code.function.expressions[expr], Expression::Literal(_))
    }

    /// `place` as the resource that it names, if it is a texture or a sampler that comes from a struct.
    pub fn resolved(&mut self, place: Place<'a>) -> Place<'a> {
        if !place.ty.is_handle() || place.root_ty.is_handle() {
            return place;
        }
        let (held, mut index) = (self.held_at(&place).first().copied().unwrap_or(Held::Nothing), self.access(&place));
        let mut ty = place.root_ty;
        let is_optional = place.steps.iter().any(|step| {
            let whole = ty;
            ty = self.checked.types.part(ty, if let Access::Part(index) = step { *index as usize } else { 0 });
            matches!(whole, Ty::Optional(..))
                || matches!(whole, Ty::Struct(id) if !self.checked.types.structs[id].members.is_empty())
        });
        match held {
            Held::Resource(id) if place.is_in_memory() && self.checked.globals[id].ty != place.ty => {
                index = self.code.load(index)
            }
            Held::Resource(_) => {}
            _ if is_optional => {}
            _ => self.module.report.push(errors::handle_is_unassigned(self.code.span.into())),
        }
        self.handle(held, index, place.ty)
    }

    /// What a field of type `ty` is given for `expr`, and what it then holds.
    fn packed(&mut self, expr: Expr, ty: Ty<'a>) -> (Expr, Vec<Held>) {
        if !ty.is_handle() {
            return (expr, self.held_by(&Value::new(expr, ty)));
        }
        let (whole, index) = match self.code.function.expressions[expr] {
            Expression::AccessIndex { base, index } => (base, self.number(Scalar::U32, index.into()).expr),
            Expression::Access { base, index } => {
                (base, self.code.emit(Expression::As { expr: index, target: naga::Scalar::U32 }, &[index]))
            }
            _ => (expr, self.number(Scalar::U32, 0.).expr),
        };
        if let Expression::FunctionArgument(_) = self.code.function.expressions[whole] {
            self.module.report.push(errors::handle_of_export_is_stored(self.code.span.into()));
        }
        let resource = self.globals.iter().find(|(_, known)| **known == whole);
        (index, vec![resource.map_or(Held::Nothing, |(id, _)| Held::Resource(*id))])
    }

    /// Puts what stands for each handle in its place among the `parts` of a `ty`, and composes those with `build`.
    pub fn with_handles(
        &mut self,
        ty: Ty<'a>,
        mut parts: Vec<Expr>,
        build: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Expr {
        let mut held = Vec::new();
        for (index, part) in parts.iter_mut().enumerate() {
            let (expr, inside) = self.packed(*part, self.checked.types.part(ty, index));
            *part = expr;
            held.extend(inside);
        }
        let whole = build(self, parts);
        self.note_value(whole, held);
        whole
    }

    /// What to store in `place` for `value`.
    pub fn stored(&mut self, place: &Place<'a>, value: &Value<'a>) -> Expr {
        if !self.holds_handles(place.root_ty) {
            return value.expr;
        }
        let (expr, held) = self.packed(value.expr, value.ty);
        self.hold(place, &held);
        expr
    }

    /// What the values and pointers in `arguments` hold. `types` has those of the values and the pointees.
    pub fn given(&mut self, types: &[(usize, Ty<'a>)], arguments: &[Expr]) -> Given {
        let holders: Vec<_> = types.iter().filter(|(_, ty)| self.holds_handles(*ty)).collect();
        holders
            .into_iter()
            .map(|&(index, ty)| (index as u32, self.held_at(&Place::new(Root::Local(arguments[index]), ty))))
            .collect()
    }

    /// Takes on what a call of `function` has done to the variables at `pointers`, and what its result holds.
    pub fn note_call(
        &mut self,
        function: Handle<naga::Function>,
        pointers: &[(usize, Expr, Ty<'a>)],
        result: Option<Expr>,
    ) {
        let Some(flow) = self.module.handle_flows.as_ref().and_then(|flows| flows.get(&function)).cloned() else {
            return;
        };
        for &(index, pointer, ty) in pointers {
            if let Some((_, held)) = flow.arguments.iter().find(|(own, _)| *own as usize == index) {
                self.hold(&Place::new(Root::Local(pointer), ty), held);
            }
        }
        result
            .filter(|_| !flow.result.is_empty())
            .into_iter()
            .for_each(|result| self.note_value(result, flow.result.clone()));
    }
}
