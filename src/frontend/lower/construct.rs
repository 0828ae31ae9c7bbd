//! Constructors and literals.

use super::function::Body;
use super::place::{Place, Value};
use crate::frontend::check::{Fact, Meaning};
use crate::frontend::syntax::At;
use crate::frontend::types::{Absence, Ty};
use swc_ecma_ast as ast;

impl<'a> Body<'_, '_, 'a> {
    /// Evaluates `written` in order, and gives `each` every operand, or every element of a spread one.
    pub fn spread_out<T>(
        &mut self,
        written: impl IntoIterator<Item = &'a ast::ExprOrSpread>,
        mut each: impl FnMut(&mut Self, usize, Place<'a>) -> T,
    ) -> Vec<T> {
        let written = written.into_iter();
        let mut results = Vec::with_capacity(written.size_hint().0);
        for element in written {
            let place = self.operand(&element.expr);
            match element.spread.and(self.checked.types.list_length(place.ty)) {
                Some(count) => (0..count)
                    .for_each(|index| results.push(each(self, results.len(), self.part(place.clone(), index)))),
                None => results.push(each(self, results.len(), place)),
            }
        }
        results
    }

    pub fn elements(&mut self, written: impl IntoIterator<Item = &'a ast::ExprOrSpread>, ty: Ty<'a>) -> Value<'a> {
        let parts = self
            .spread_out(written, |body, index, element| body.convert(element, body.checked.types.part(ty, index)).expr);
        if parts.is_empty() { self.zero(ty) } else { self.compose(ty, parts) }
    }

    pub fn construct(&mut self, arguments: &'a [ast::ExprOrSpread], ty: Ty<'a>) -> Value<'a> {
        let Some(scalar) = ty.scalar() else { return self.elements(arguments, ty) };
        let values = self.spread_out(arguments, |body, _, argument| body.read(&argument));
        let exprs = |values: &[Value]| values.iter().map(|value| value.expr).collect();
        let parts = match (ty, &values[..]) {
            (_, [only]) if only.ty.with_scalar(scalar) == ty && !matches!(ty, Ty::Matrix(..)) || only.ty == ty => {
                return self.cast(only.clone(), scalar);
            }
            (Ty::Vector(..), [only]) => return self.splat(only.clone(), ty),
            // naga cannot resize a matrix, and not every back end converts one.
            (Ty::Matrix(columns, rows, _), [matrix]) => (0..columns)
                .map(|column| {
                    let column = self
                        .load(&self.part(matrix.clone().into(), column.into()).swizzled(&[0, 1, 2, 3][..rows.into()]));
                    self.cast(column, scalar).expr
                })
                .collect(),
            (Ty::Matrix(_, rows, _), [Value { ty: Ty::Scalar(_), .. }, ..]) => values
                .chunks(rows.into())
                .map(|column| self.compose(Ty::Vector(rows, scalar), exprs(column)).expr)
                .collect(),
            _ => exprs(&values),
        };
        self.compose(ty, parts)
    }

    pub fn fill(&mut self, value: &'a ast::Expr, ty: Ty<'a>) -> Value<'a> {
        let value = self.expect(value, self.checked.types.part(ty, 0));
        self.rebuild(ty, |_, _| value.clone())
    }

    pub fn object_literal(&mut self, object: &'a ast::ObjectLit, fact: &Fact<'a>) -> Value<'a> {
        let Meaning::Fields(sources) = &fact.meaning else { return self.zero(fact.ty) };
        let mut wanted: Vec<_> =
            sources.iter().enumerate().filter_map(|(field, source)| Some((source.as_ref()?, field))).collect();
        wanted.sort();
        let (mut wanted, mut parts) = (wanted.into_iter().peekable(), vec![None; sources.len()]);
        for (position, entry) in object.props.iter().enumerate() {
            let place = match entry {
                ast::PropOrSpread::Spread(spread) => self.operand(&spread.expr),
                ast::PropOrSpread::Prop(entry) => match &**entry {
                    ast::Prop::KeyValue(entry) => self.operand(&entry.value),
                    name => self.name(name.at()),
                },
            };
            while let Some((&(_, part), field)) = wanted.next_if(|((entry, _), _)| *entry == position) {
                let source = part.map_or(place.clone(), |part| self.part(place.clone(), part));
                parts[field] = Some(self.convert(source, self.checked.types.part(fact.ty, field)).expr);
            }
        }
        let omitted = |body: &mut Self, field| {
            body.convert(Place::nothing(Ty::Absent(Absence::UNDEFINED)), body.checked.types.part(fact.ty, field)).expr
        };
        let parts =
            parts.into_iter().enumerate().map(|(field, part)| part.unwrap_or_else(|| omitted(self, field))).collect();
        self.compose(fact.ty, parts)
    }

    /// The name at `span`, where swc has no expression node for it.
    pub fn name(&mut self, span: crate::source::Span) -> Place<'a> {
        let fact = self.fact(span);
        let place = match fact.constant.as_ref().filter(|_| !fact.ty.is_object()) {
            Some(value) => self.constant(value, fact.ty).into(),
            None => self.named(fact).unwrap_or(Place::nothing(fact.ty)),
        };
        self.narrow(place, fact)
    }
}
