//! Calls of functions, of types and of builtins.

use super::Writer;
use super::expressions::{Kind, Value};
use crate::convert::layout::{Doc, Element, Expr as Ts, docs};
use crate::convert::meaning::{Scalar, Ty, generic_arguments};
use crate::convert::syntax::{Expr, ExprKind};

type Argument = (Doc, Value, Doc);

fn elements(arguments: Vec<Argument>) -> Vec<Element> {
    arguments.into_iter().map(|(before, value, after)| Element { before, expr: value.expr, after }).collect()
}

impl<'a> Writer<'_, 'a> {
    pub fn call(&mut self, expr: &'a Expr<'a>, callee: &'a Expr<'a>, written: &'a [Expr<'a>], ty: Ty) -> Value {
        let (meaning, name) = (self.meaning, callee.word());
        let fact = &meaning.facts[expr.id];
        let is_cast = fact.constructs && !ty.is_object() || name == "bitcast" && meaning.symbol(callee).is_none();
        match written {
            [] if fact.constructs => {
                let kind = match &ty {
                    Ty::Scalar(scalar) if *scalar != Scalar::Bool => Kind::Exact(0),
                    Ty::Struct(id) if meaning.structs[*id].symbol.is_none() => Kind::Loose,
                    _ => Kind::Firm,
                };
                return Value { expr: self.zero(&ty, Some(callee)), kind, ty };
            }
            [only] if is_cast && *meaning.ty(only) == fact.ty => return self.value(only),
            [only]
                if is_cast
                    && !fact.constructs
                    && meaning.facts[only.id].conversion.is_some_and(|(_, to)| ty.scalar() == Some(to)) =>
            {
                return self.value(only);
            }
            // WGSL gives the nearest integer, where TypeScript refuses a constant out of range.
            [only] if let Some(nearest) = self.saturated(expr, only).filter(|_| fact.constructs) => {
                return Value { expr: Ts::call(self.constructor(&ty), [Ts::whole(nearest)]), kind: Kind::Firm, ty };
            }
            _ => {}
        }
        let mut arguments = self.elements(written, expr.span.end);
        let (callee, kind) = match meaning.facts[callee.id].symbol {
            _ if fact.constructs => return self.construction(arguments, written, ty),
            Some(id) => (self.names.of(id).into(), Kind::Firm),
            None => {
                let template = callee.template().first().map(|ty| docs!["<", self.ty(ty), ">"]);
                let shared = generic_arguments(name).min(arguments.len());
                let kind = self.fit_arguments(name, &mut arguments, shared, meaning.whole(expr));
                (docs![name, template], kind)
            }
        };
        Value { expr: Ts::Call(callee, elements(arguments)), kind, ty }
    }

    /// The value of `cast`, if its `argument` is a float that the integer cannot hold.
    fn saturated(&self, cast: &Expr, argument: &Expr) -> Option<i128> {
        let (from, to) = (self.meaning.ty(argument).scalar()?, self.meaning.ty(cast).scalar()?);
        let (float, nearest) = (self.meaning.facts[argument.id].value.as_ref()?.float()?, self.meaning.whole(cast)?);
        // The greatest that the float's own type holds.
        let nearest =
            if from == Scalar::F32 && nearest > 1 << 24 { (nearest as f32).next_down() as i128 } else { nearest };
        (from.is_float() && to.is_integer() && to.wrap(float as i128) != float as i128).then_some(nearest)
    }

    fn firm_argument(&self, argument: &mut Argument) {
        let stand_in = Value { expr: Ts::List(Vec::new()), kind: Kind::Firm, ty: Ty::Other };
        argument.1 = self.firmed(std::mem::replace(&mut argument.1, stand_in));
    }

    /// Casts those of a builtin's first `shared` arguments that need it, and gives the kind of its result.
    fn fit_arguments(&self, name: &str, arguments: &mut [Argument], shared: usize, value: Option<i128>) -> Kind {
        let is_one_condition = arguments.last().is_some_and(|(_, last, _)| last.ty.is_scalar());
        let shared = &mut arguments[..shared];
        let Some(scalar) = shared.first().and_then(|(_, first, _)| first.ty.scalar()) else { return Kind::Firm };
        let all = |test: fn(Kind) -> bool| shared.iter().all(|(_, own, _)| own.ty.is_scalar() && test(own.kind));
        let (is_plain, is_exact) = (all(|kind| kind != Kind::Firm), all(|kind| matches!(kind, Kind::Exact(_))));
        let picks = matches!(name, "abs" | "sign" | "min" | "max" | "clamp") || name == "select" && is_one_condition;
        match (name, scalar) {
            // These give a plain number, as `Math.floor` does.
            ("floor" | "ceil" | "round" | "trunc", Scalar::F32) if all(|_| true) => return Kind::Loose,
            (_, Scalar::F32) if picks && is_plain => return Kind::Loose,
            (_, Scalar::F32) if name != "bitcast" && !name.starts_with("subgroup") => return Kind::Firm,
            ("select", Scalar::I32 | Scalar::U32) if picks && is_exact => return Kind::Loose,
            _ if let Some(value) = value.filter(|value| picks && is_exact && (name != "abs" || *value >= 0)) => {
                return Kind::Exact(value);
            }
            _ => {}
        }
        for (index, argument) in shared.iter_mut().enumerate() {
            let takes_type = scalar.is_float() || matches!(argument.1.kind, Kind::Exact(_));
            if index == 0 && is_plain || !takes_type {
                self.firm_argument(argument);
            }
        }
        Kind::Firm
    }

    fn construction(&mut self, mut arguments: Vec<Argument>, written: &[Expr], ty: Ty) -> Value {
        let (expr, kind) = match &ty {
            Ty::Struct(id) => {
                let names = self.meaning.structs[*id].fields.iter().map(|(name, _)| (*name).to_owned());
                (Ts::Object(names.zip(elements(arguments)).collect()), Kind::Loose)
            }
            Ty::Array(..) => {
                let is_firm = arguments.iter().all(|(_, value, _)| value.kind == Kind::Firm);
                (Ts::List(elements(arguments)), if is_firm { Kind::Firm } else { Kind::Loose })
            }
            _ => {
                if let ([only], [written], Some(scalar)) = (&mut arguments[..], written, ty.scalar()) {
                    self.fit_cast(only, written, scalar);
                }
                (Ts::Call(self.constructor(&ty).into(), elements(arguments)), Kind::Firm)
            }
        };
        Value { expr, kind, ty }
    }

    /// Makes the only argument of a cast to `scalar` convert as it does in WGSL.
    fn fit_cast(&self, argument: &mut Argument, written: &Expr, scalar: Scalar) {
        let (value, own) = (&argument.1, argument.1.ty.scalar().unwrap_or(scalar));
        let is_right = match value.kind {
            Kind::Exact(number) => !scalar.is_integer() || scalar.wrap(number) == number,
            Kind::Bits => scalar.is_integer() && scalar.bits() == 32,
            // A plain quotient is truncated and wraps, where a float saturates.
            _ if own == Scalar::F32 => scalar.is_float() || !matches!(written.kind, ExprKind::Binary("/", ..)),
            _ => own == scalar || own.bits() == 32 && scalar == Scalar::F32,
        };
        if !is_right {
            self.firm_argument(argument);
        }
    }
}
