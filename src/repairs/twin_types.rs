//! naga's HLSL names the helpers that build or zero a value after the shape of its type. `f64` has the shape of a
//! `vec2u`, and so have arrays of the two, so a helper for each would be one function defined twice.
//!
//! So each use of a type goes to the first type of its shape. No [`Rule`](super::toolkit::Rule) can do that, since
//! every rule reads the types of the old module.

use crate::passes::ir;
use naga::{ArraySize, Expression, Handle, Module, Type, TypeInner};
use rustc_hash::FxHashMap;

/// For each type, the first that has its shape.
pub struct Twins(Vec<Handle<Type>>);

impl Twins {
    /// `None` if no helper could be written twice.
    pub fn find(module: &Module) -> Option<Self> {
        let is_struct = |ty: &Type| matches!(ty.inner, TypeInner::Struct { .. });
        // Only a name can keep two types of one shape apart.
        module.types.iter().find(|(_, ty)| ty.name.is_some() && !is_struct(ty))?;
        let (mut twins, mut firsts) = (Self(Vec::new()), FxHashMap::default());
        for (handle, ty) in module.types.iter() {
            let first = if is_struct(ty) { handle } else { *firsts.entry(twins.merged(&ty.inner)).or_insert(handle) };
            twins.0.push(first);
        }
        let is_later = |ty: Handle<Type>| twins.first(ty) != ty;
        let mut arrays = module
            .types
            .iter()
            .filter(|(_, ty)| matches!(ty.inner, TypeInner::Array { size, .. } if size != ArraySize::Dynamic));
        let arenas = ir::functions(module).map(|function| &function.expressions).chain([&module.global_expressions]);
        let mut expressions = arenas.flat_map(|arena| arena.iter());
        let may_clash = arrays.any(|(handle, _)| is_later(handle))
            || expressions.any(|(_, expression)| matches!(*expression, Expression::ZeroValue(ty) if is_later(ty)));
        may_clash.then_some(twins)
    }

    /// The later twins stay in `module`, with no use. An override is a scalar, so it has none.
    pub fn merge(&self, module: &mut Module) {
        let handles: Vec<_> = module.types.iter().map(|(handle, _)| handle).collect();
        // The arena holds no type twice, so one that would equal another takes a name of its own. Later twins have
        // no use, so they go first and leave the plain name free.
        for handle in handles.into_iter().rev() {
            let old = &module.types[handle];
            let mut new = Type { name: old.name.clone(), inner: self.merged(&old.inner) };
            let mut names = (handle.index()..).map(|number| format!("Twin{number}"));
            if self.first(handle) != handle {
                new.name = names.next();
            }
            while module.types.get(&new).is_some_and(|other| other != handle) {
                new.name = names.next();
            }
            if new != *old {
                module.types.replace(handle, new);
            }
        }
        let redirect = |ty: &mut Handle<Type>| *ty = self.first(*ty);
        let in_expression = |(_, expression): (_, &mut Expression)| {
            if let Expression::Compose { ty, .. }
            | Expression::ZeroValue(ty)
            | Expression::Bitcast { ty, .. }
            | Expression::WorkGroupUniformLoadResult { ty }
            | Expression::SubgroupOperationResult { ty } = expression
            {
                redirect(ty);
            }
        };
        module.constants.iter_mut().for_each(|(_, constant)| redirect(&mut constant.ty));
        module.global_variables.iter_mut().for_each(|(_, global)| redirect(&mut global.ty));
        module.global_expressions.iter_mut().for_each(in_expression);
        for function in ir::functions_mut(module) {
            function.arguments.iter_mut().for_each(|argument| redirect(&mut argument.ty));
            function.result.iter_mut().for_each(|result| redirect(&mut result.ty));
            function.local_variables.iter_mut().for_each(|(_, local)| redirect(&mut local.ty));
            function.expressions.iter_mut().for_each(in_expression);
        }
    }

    fn first(&self, ty: Handle<Type>) -> Handle<Type> {
        self.0[ty.index()]
    }

    /// `inner`, made of first types.
    fn merged(&self, inner: &TypeInner) -> TypeInner {
        let mut inner = inner.clone();
        match &mut inner {
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } | TypeInner::Pointer { base, .. } => {
                *base = self.first(*base)
            }
            TypeInner::Struct { members, .. } => {
                members.iter_mut().for_each(|member| member.ty = self.first(member.ty))
            }
            _ => {}
        }
        inner
    }
}
