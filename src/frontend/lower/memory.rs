//! Stepping into places, loading them and storing to them.

use super::FunctionLowerer;
use super::builder::Expr;
use super::doubles::is_struct_of_doubles;
use super::place::{Access, Place, Root, Value};
use super::types::{Layout, vector_size};
use crate::frontend::constant::Const;
use crate::frontend::types::{Length, Scalar, Ty, U32};
use naga::{Expression, SwizzleComponent};

/// Above this length an array is filled or converted by a loop.
const UNROLLED: u32 = 16;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn part(&self, mut place: Place<'a>, index: usize) -> Place<'a> {
        let ty = self.checked.types.part(place.ty, index);
        let lane = std::mem::take(&mut place.lanes).get(index).map(|&lane| lane.into());
        place.steps.push(Access::Part(lane.unwrap_or(index as u32)));
        Place { ty, constant: place.constant.as_ref().map(|whole| whole.part(index, ty)), ..place }
    }

    pub fn indexed(&mut self, mut place: Place<'a>, mut index: Value<'a>) -> Place<'a> {
        if !place.lanes.is_empty() {
            let lanes = std::mem::take(&mut place.lanes);
            let table = Const::List(lanes.iter().map(|&lane| Const::Number(lane.into())).collect());
            let table = self.constant(&table, Ty::Vector(lanes.len() as u8, Scalar::U32));
            let lane = self.indexed(table.into(), index);
            index = self.load(&lane);
        }
        place.steps.push(Access::Index(index.expr, index.ty.scalar().unwrap_or(Scalar::U32)));
        Place { ty: self.checked.types.part(place.ty, 0), constant: None, ..place }
    }

    /// The naga expression for `place`, without its swizzle.
    pub fn access(&mut self, place: &Place<'a>) -> Expr {
        if let Some(view) = self.view_of(place) {
            let real = self.behind(view, place);
            return self.access(&real);
        }
        let (mut base, mut layout) = match place.root {
            Root::Value(expr) | Root::Local(expr) => (expr, Layout::Natural),
            Root::Global(id) => (self.global(id), self.module.layout_of(id)),
            Root::Nothing => return self.impossible("a value is needed where there is none").expr,
        };
        let mut ty = place.root_ty;
        for step in &place.steps {
            let index = if let Access::Part(index) = step { *index as usize } else { 0 };
            base = self.step(base, ty, *step, layout);
            (ty, layout) = (self.checked.types.part(ty, index), layout.of_parts(ty));
        }
        base
    }

    /// One step into `base`, which holds a `ty`, past any padding.
    fn step(&mut self, base: Expr, ty: Ty<'a>, step: Access, layout: Layout) -> Expr {
        let lowered =
            (matches!(ty, Ty::Struct(_)) || layout != Layout::Natural).then(|| self.module.lowered(ty, layout));
        let inner = match (step, ty, &lowered) {
            (Access::Part(field), _, Some(lowered)) if matches!(ty, Ty::Struct(_)) || ty.is_double() => {
                self.code.emit(Expression::AccessIndex { base, index: lowered.members[field as usize] }, &[base])
            }
            // Once the override is set, WGSL refuses a constant index past the end, even where it never runs.
            (Access::Part(index @ 1..), Ty::Array(_, Length::Override(_)), _) => {
                let index = self.number(Scalar::U32, index.into());
                let index = self.opaque(index).expr;
                self.code.emit(Expression::Access { base, index }, &[base, index])
            }
            (Access::Part(index), ..) => self.code.emit(Expression::AccessIndex { base, index }, &[base]),
            (Access::Index(index, _), ..) => self.code.emit(Expression::Access { base, index }, &[base, index]),
        };
        match lowered.is_some_and(|lowered| lowered.is_wrapped) {
            true => self.code.emit(Expression::AccessIndex { base: inner, index: 0 }, &[inner]),
            false => inner,
        }
    }

    pub fn load(&mut self, place: &Place<'a>) -> Value<'a> {
        if place.ty.is_handle() && !place.root_ty.is_handle() {
            let resource = self.resolved(place.clone());
            return self.load(&resource);
        }
        if let Some(alternatives) = self.alternatives(place) {
            let choose = |chosen, (place, is_it): (Place<'a>, _)| {
                let value = self.load(&place);
                Some(if let Some(other) = chosen { self.select(is_it, value, other) } else { value })
            };
            return alternatives.into_iter().fold(None, choose).unwrap_or_else(|| self.zero(place.ty));
        }
        if place.ty.is_double() && !place.lanes.is_empty() {
            let lanes = (0..place.lanes.len()).map(|lane| self.load(&self.part(place.clone(), lane)).expr).collect();
            return Value { constant: place.constant.clone(), ..self.compose(place.ty, lanes) };
        }
        let is_whole_buffer = place.steps.len() == usize::from(matches!(place.root_ty, Ty::BindingArray(..)));
        let layout = if is_whole_buffer { Layout::Uniform } else { Layout::InUniform };
        if (place.ty.is_object() || is_struct_of_doubles(place.ty))
            && matches!(place.root, Root::Global(id) if self.module.layout_of(id) == Layout::Uniform)
            && self.module.lowered(place.ty, layout).is_uniform_only
        {
            return self.rebuild(place.ty, |body, step| {
                let part = match step {
                    Access::Part(index) => body.part(place.clone(), index as usize),
                    Access::Index(index, _) => body.indexed(place.clone(), Value::new(index, U32)),
                };
                body.load(&part)
            });
        }
        let mut expr = self.access(place);
        if place.is_in_memory() && !place.root_ty.is_handle() {
            expr = self.code.load(expr);
        }
        self.note_load(expr, place);
        if !place.lanes.is_empty() {
            let component = |lane: usize| SwizzleComponent::XYZW[place.lanes.get(lane).map_or(0, |&lane| lane.into())];
            let (size, pattern) = (vector_size(place.lanes.len() as u8), std::array::from_fn(component));
            expr = self.code.emit(Expression::Swizzle { size, vector: expr, pattern }, &[expr]);
        }
        Value { expr, ty: place.ty, constant: place.constant.clone() }
    }

    /// A struct or an array, from `each` of its parts.
    pub fn rebuild(&mut self, ty: Ty<'a>, mut each: impl FnMut(&mut Self, Access) -> Value<'a>) -> Value<'a> {
        let count = match (ty, ty.indexed()) {
            (Ty::Struct(id), _) => self.checked.types.structs[id].fields.len() as u32,
            (_, Some((_, Length::Fixed(count)))) => count,
            _ => 0,
        };
        if count == 0 {
            return self.zero(ty);
        }
        let is_small = count <= UNROLLED && self.checked.types.measure(ty).size <= 1024;
        if is_small || matches!(ty, Ty::Struct(_)) {
            let parts = (0..count).map(|index| each(self, Access::Part(index)).expr).collect();
            return self.compose(ty, parts);
        }
        let (whole, count) = (self.temporary("array", ty), self.number(Scalar::U32, count.into()));
        self.count_up(count, |body, index| {
            let (value, element) =
                (each(body, Access::Index(index.expr, Scalar::U32)), body.indexed(whole.clone(), index));
            body.store(&element, value);
        });
        self.load(&whole)
    }

    pub fn store(&mut self, place: &Place<'a>, value: Value<'a>) {
        if let Some(alternatives) = self.alternatives(place) {
            for (place, is_it) in alternatives {
                self.branch(is_it, |arm| arm.store(&place, value.clone()), |_| {});
            }
            return;
        }
        if place.lanes.is_empty() {
            let place = self.in_memory(place.clone());
            let (pointer, value) = (self.access(&place), self.stored(&place, &value));
            return self.code.store(pointer, value);
        }
        // Lane by lane, since other invocations may be writing the other lanes.
        for lane in 0..place.lanes.len() {
            let (from, to) = (self.part(value.clone().into(), lane), self.part(place.clone(), lane));
            let value = self.load(&from);
            self.store(&to, value);
        }
    }

    /// `place`, after moving it into a new variable if it is only a value.
    pub fn in_memory(&mut self, place: Place<'a>) -> Place<'a> {
        if place.is_in_memory() {
            return place;
        }
        let value = self.load(&place);
        self.variable("temporary", value)
    }

    pub fn variable(&mut self, name: &str, value: Value<'a>) -> Place<'a> {
        let ty = self.module.ty(value.ty);
        let pointer = self.code.variable_with(name, ty, value.expr);
        self.note_variable(pointer, value.ty, Some(&value));
        Place::new(Root::Local(pointer), value.ty)
    }

    /// A variable that is always written before it is read.
    pub fn temporary(&mut self, name: &str, ty: Ty<'a>) -> Place<'a> {
        let handle = self.module.ty(ty);
        let pointer = self.code.variable(name, handle, None);
        self.note_variable(pointer, ty, None);
        Place::new(Root::Local(pointer), ty)
    }

    /// `value`, in a form that WGSL does not take for a constant.
    pub fn opaque(&mut self, value: Value<'a>) -> Value<'a> {
        if !self.code.is_constant(value.expr) {
            return value;
        }
        let variable = self.variable("operand", value);
        self.load(&variable)
    }

    /// The value of `place`. Only a constant that the checker knew stays one.
    pub fn read(&mut self, place: &Place<'a>) -> Value<'a> {
        let value = self.load(place);
        if value.constant.is_some() || value.ty.scalar().is_none() && !matches!(value.ty, Ty::Key(_)) {
            value
        } else {
            self.opaque(value)
        }
    }

    pub fn length(&mut self, array: &Place<'a>) -> Value<'a> {
        match self.checked.types.length(array.ty) {
            Some(Length::Fixed(count)) => self.number(Scalar::I32, count.into()),
            Some(Length::Override(id)) => {
                let variable = self.global_place(id);
                let count = self.load(&variable);
                self.cast(count, Scalar::U32)
            }
            Some(Length::Runtime) if let Some(view) = self.view_of(array) => {
                let length = self.global_part(&view.length);
                self.load(&length)
            }
            Some(Length::Runtime) => {
                let pointer = self.access(array);
                Value::new(self.code.emit(Expression::ArrayLength(pointer), &[pointer]), U32)
            }
            Some(Length::Parameter(_)) | None => self.impossible("this has no length"),
        }
    }
}
