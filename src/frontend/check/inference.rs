//! Types that show only after code that depends on them, and the retries that this needs.
//!
//! In `let total = 0; ... total += id.x` the variable is a `u32` throughout. The checker notes that
//! as a decision, and checks the function again. A decision is made once and only ever widened, so
//! retries end. A function's decisions hold those of the closures in it, which so need no second
//! attempt when it is retried.

use super::Checker;
use super::body::doubles::Digits;
use super::typed::Typed;
use crate::frontend::ids::{BindingId, InstanceId, VarId};
use crate::frontend::types::{Absence, F32, F64, Plain, Scalar, Site, Ty};
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_ecma_ast as ast;

/// What attempts have decided about the whole program. A declaration goes by the span of its name.
#[derive(Default)]
pub struct Decisions<'a> {
    /// For sites whose function has been checked, or that lie in none. These types name no struct.
    sites: FxHashMap<Site, Ty<'a>>,
    pub(super) written_globals: FxHashSet<Span>,
    /// The distinct type arguments written after the name of each generic class.
    pub(super) class_arguments: FxHashMap<Span, IndexMap<String, &'a ast::TsTypeParamInstantiation>>,
    /// The generic classes that a `new` names with no type arguments.
    pub(super) bare_classes: FxHashSet<Span>,
}

impl Decisions<'_> {
    /// Notes that these static fields and arrays of kernels are written, and says whether that is news.
    pub fn add_written_globals(&mut self, fields: &[Span]) -> bool {
        let known = self.written_globals.len();
        self.written_globals.extend(fields);
        self.written_globals.len() > known
    }
}

/// What attempts have decided about one instance.
#[derive(Default)]
pub struct LocalDecisions<'a> {
    pub types: FxHashMap<BindingId, Ty<'a>>,
    pub sites: FxHashMap<Site, Ty<'a>>,
    /// Variables that change after a point where they were taken to be fixed.
    pub changing: FxHashSet<Option<BindingId>>,
    /// Each loop, with a variable whose narrowing does not survive a trip.
    pub widened: FxHashSet<(Span, Option<BindingId>)>,
    /// Those of its closures, by their syntax and the types that they are given.
    pub closures: FxHashMap<(Span, Vec<Ty<'a>>), Self>,
}

impl LocalDecisions<'_> {
    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
            && self.sites.is_empty()
            && self.changing.is_empty()
            && self.widened.is_empty()
            && self.closures.is_empty()
    }
}

/// The type that a plain variable has throughout once it is given a `scalar`.
pub fn adopting<'a>(scalar: Scalar) -> Ty<'a> {
    if Ty::Scalar(scalar).is_integer() { Ty::Plain(Plain::Adopted(scalar)) } else { Ty::Scalar(scalar) }
}

impl<'a> Checker<'a, '_> {
    /// What has been decided about `site`, which the current code makes.
    pub fn decided(&mut self, site: Site) -> Option<Ty<'a>> {
        self.frame.sites.insert(site);
        self.frame.decisions.sites.get(&site).or(self.decisions.sites.get(&site)).copied()
    }

    /// Has the function that makes `site` retried with `ty` there, if that is still being checked.
    /// Says whether it will be.
    pub fn decide_locally(&mut self, site: Site, ty: Ty<'a>) -> bool {
        let mut frames = std::iter::once(&mut self.frame).chain(self.waiting.iter_mut().rev());
        let maker = frames.find(|frame| frame.id != InstanceId::OUTSIDE && frame.sites.contains(&site));
        maker.is_some_and(|frame| {
            frame.needs_retry |= record(&mut frame.decisions.sites, site, ty);
            frame.needs_retry
        })
    }

    /// The same for any site, and a type that names no struct. This may retry the whole program.
    pub fn decide(&mut self, site: Site, ty: Ty<'a>) -> bool {
        self.decide_locally(site, ty) || {
            self.needs_retry |= record(&mut self.decisions.sites, site, ty);
            self.needs_retry
        }
    }

    /// Has the unannotated variable `id` declared with `ty` in the next attempt, and from here on.
    pub fn retype(&mut self, id: VarId, ty: Ty<'a>) {
        let Some(binding) = self.locals[id].binding else { return };
        self.out.vars[id].ty = ty;
        let owner = self.owner(id);
        owner.needs_retry |= owner.decisions.types.insert(binding, ty) != Some(ty);
    }

    /// Lets `target`, if it names an unannotated variable, take a type that holds `value`.
    pub fn learn_from(&mut self, target: &mut Typed<'a>, value: &Typed<'a>) {
        let Some(id) = self.named_variable(target).filter(|id| self.locals[*id].is_inferred) else { return };
        let (own, given) = (self.out.vars[id].ty, self.own_type(value));
        let is_declared_bare = self.locals[id].is_declared_bare;
        let Digits { is_untyped, is_fraction, meets_double } = self.locals[id].digits;
        let is_untyped = (is_untyped || own == UNASSIGNED) && (given != F32 || self.is_untyped(value.node));
        let is_fraction = is_fraction || self.is_fraction(value.node);
        self.locals[id].digits = Digits { is_untyped, is_fraction, meets_double };
        let payload = match (own.present(), given.present()) {
            (_, Ty::Error) => return,
            (Ty::Absent(_), first) if is_declared_bare => first,
            (F32, F64) if is_untyped => F64,
            (Ty::Plain(_), _) if is_untyped && is_fraction && meets_double => F64,
            (Ty::Plain(Plain::Adopted(_)), _) => own.present(),
            (Ty::Plain(_), adopted @ Ty::Plain(Plain::Adopted(_))) => adopted,
            (Ty::Plain(_), Ty::Scalar(scalar)) if scalar != Scalar::Bool && !scalar.is_long_or_short() => {
                adopting(scalar)
            }
            (Ty::Key(known), Ty::Key(more)) if is_declared_bare => self.out.types.keys(&[known, more]),
            (same, _) => same,
        };
        let absence = if is_declared_bare { own.absence().or(given.absence()) } else { own.absence() };
        let ty = self.out.types.optional(payload, absence);
        match (own, ty) {
            // The right side may have made it a float since `target` was checked.
            (F32, F32) if target.ty.is_plain() => {}
            _ if ty == own => return,
            // What has been checked reads it as a plain number, which may be any float too.
            (Ty::Plain(_), F32) => self.out.vars[id].ty = ty,
            // Nothing has read it yet.
            (UNASSIGNED, _) if !matches!(ty, Ty::Absent(_)) => {
                self.out.vars[id].ty = self.require_value(ty, value.span)
            }
            _ => self.retype(id, ty),
        }
        target.ty = self.out.vars[id].ty;
        let node = self.tree().underlying(target.node);
        self.frame.instance.body[node].ty = self.out.types.intern(target.ty);
    }
}

/// The type of `let x;` until something is assigned to it.
pub const UNASSIGNED: Ty = Ty::Absent(Absence { null: false, undefined: false });

/// Notes a decision, and says whether it is news. Only a key type may replace an earlier one, which it widens.
fn record<'a>(sites: &mut FxHashMap<Site, Ty<'a>>, site: Site, ty: Ty<'a>) -> bool {
    let is_news = match (sites.get(&site), ty) {
        (Some(Ty::Key(before)), Ty::Key(now)) => now.len() > before.len(),
        (before, _) => before.is_none(),
    };
    sites.extend(is_news.then_some((site, ty)));
    is_news
}
