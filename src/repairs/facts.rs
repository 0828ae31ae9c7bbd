//! What is worked out once about a module, for the rules to look up.

use super::array_fields;
use super::toolkit::Code;
use crate::passes::ir;
use naga::valid::{GlobalUse, ModuleInfo};
use naga::{Function, GlobalVariable, Handle, Module, Type, TypeInner, VectorSize};
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

bitflags::bitflags! {
    /// What a type is or holds, at any depth.
    #[derive(Clone, Copy)]
    pub struct Holds: u8 {
        /// A matrix of two rows of `f32`.
        const TWO_ROWS = 1;
        /// A struct with an array for a field.
        const ARRAY_FIELD = 1 << 1;
        /// The same, where the array is of matrices of two rows.
        const TWO_ROW_ARRAY_FIELD = 1 << 2;
        /// A matrix of three or four rows, which in an HLSL struct stays a matrix.
        const MORE_ROWS = 1 << 3;
        /// A matrix of two rows of any scalar.
        const ANY_TWO_ROWS = 1 << 4;
    }
}

pub struct Facts<'a> {
    pub module: &'a Module,
    pub info: &'a ModuleInfo,
    pub exports: &'a [&'a str],
    holds: Vec<Holds>,
    /// The globals that one entry both reads and writes.
    pub rewritten: FxHashSet<Handle<GlobalVariable>>,
    /// The structs whose variables [`array_fields`] wraps.
    pub wrapped: FxHashSet<Handle<Type>>,
    inlined_sizes: OnceCell<Vec<u64>>,
}

impl<'a> Facts<'a> {
    pub fn new(module: &'a Module, info: &'a ModuleInfo, exports: &'a [&'a str]) -> Self {
        let (holds, (rewritten, wrapped, inlined_sizes)) = (Vec::with_capacity(module.types.len()), Default::default());
        let mut facts = Self { module, info, exports, holds, rewritten, wrapped, inlined_sizes };
        for (_, ty) in module.types.iter() {
            facts.holds.push(facts.contents(&ty.inner));
        }
        for uses in (0..module.entry_points.len()).map(|index| info.get_entry_point(index)) {
            let globals = module.global_variables.iter().map(|(handle, _)| handle);
            facts.rewritten.extend(globals.filter(|global| uses[*global].contains(GlobalUse::READ | GlobalUse::WRITE)));
        }
        if facts.holds.iter().any(|holds| holds.contains(Holds::ARRAY_FIELD)) {
            facts.wrapped = array_fields::written_structs(&facts);
        }
        facts
    }

    fn contents(&self, inner: &TypeInner) -> Holds {
        match *inner {
            TypeInner::Matrix { rows: VectorSize::Bi, scalar: naga::Scalar::F32, .. } => {
                Holds::TWO_ROWS | Holds::ANY_TWO_ROWS
            }
            TypeInner::Matrix { rows: VectorSize::Bi, .. } => Holds::ANY_TWO_ROWS,
            TypeInner::Matrix { rows: VectorSize::Tri | VectorSize::Quad, .. } => Holds::MORE_ROWS,
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => self.holds[base.index()],
            TypeInner::Struct { ref members, .. } => members
                .iter()
                .map(|member| {
                    let mut holds = self.holds[member.ty.index()];
                    if matches!(self.module.types[member.ty].inner, TypeInner::Array { .. }) {
                        holds |= Holds::ARRAY_FIELD;
                    }
                    if self.is_two_row_array(member.ty) {
                        holds |= Holds::TWO_ROW_ARRAY_FIELD;
                    }
                    holds
                })
                .collect(),
            _ => Holds::empty(),
        }
    }

    pub fn holds(&self, ty: Handle<Type>, wanted: Holds) -> bool {
        self.holds[ty.index()].contains(wanted)
    }

    /// Whether `ty` is an array, of any rank, of matrices of two rows.
    pub fn is_two_row_array(&self, ty: Handle<Type>) -> bool {
        let TypeInner::Array { base, .. } = self.module.types[ty].inner else { return false };
        matches!(self.module.types[base].inner, TypeInner::Matrix { rows: VectorSize::Bi, .. })
            || self.is_two_row_array(base)
    }

    pub fn is_export(&self, function: &Function) -> bool {
        function.name.as_deref().is_some_and(|name| self.exports.contains(&name))
    }

    /// How many expressions `function` has once every call in it is inlined.
    pub fn inlined_size(&self, function: Handle<Function>) -> u64 {
        let sizes = self.inlined_sizes.get_or_init(|| {
            let mut sizes = Vec::new();
            for (_, function) in self.module.functions.iter() {
                let called = ir::callees(function).map(|callee| sizes[callee.index()]);
                sizes.push(called.fold(function.expressions.len() as u64, u64::saturating_add));
            }
            sizes
        });
        sizes[function.index()]
    }

    /// The functions, then the entry points.
    pub fn functions(&self) -> impl Iterator<Item = Code<'_>> {
        let entries = self.module.functions.iter().map(|_| None).chain(self.module.entry_points.iter().map(Some));
        let functions = ir::functions_with_info(self.module, self.info).zip(entries);
        functions.map(|((function, info), entry)| Code { facts: self, function, info, entry })
    }
}
