//! Binding arrays, where a writer expects what wgpu would have made of them.

use super::facts::Facts;
use super::toolkit::{Code, Path, Rule};
use crate::passes::prune::parts;
use naga::{AddressSpace, ArraySize, GlobalVariable, Handle, Module, Span, Type, TypeInner};
use std::num::NonZeroU32;

/// Stands for no length. No real array is this long.
#[allow(dead_code, reason = "only some writers ask")]
pub const OPEN_LENGTH: NonZeroU32 = NonZeroU32::new(i32::MAX as u32).unwrap();

/// naga cannot write the bounds check of a binding array with no length. No type changes its handle.
#[allow(dead_code, reason = "only some writers ask")]
pub fn give_open_lengths(module: &mut Module) {
    for handle in module.types.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        if let Type { ref name, inner: TypeInner::BindingArray { base, size: ArraySize::Dynamic } } =
            module.types[handle]
        {
            let inner = TypeInner::BindingArray { base, size: ArraySize::Constant(OPEN_LENGTH) };
            module.types.replace(handle, Type { name: name.clone(), inner });
        }
    }
}

/// In SPIR-V the struct of each buffer is a `Block`, which no other buffer may hold. naga wraps a single buffer's
/// struct to that end, and not an array's. So an array whose struct is in another buffer too gets a copy of it.
pub const DECLARE_OWN_ELEMENTS: Rule = Rule::Module(
    |facts| facts.module.global_variables.iter().any(|(handle, _)| shares_element(facts, handle)),
    |facts, module| {
        for (handle, global) in module.global_variables.iter_mut().filter(|(each, _)| shares_element(facts, *each)) {
            let TypeInner::BindingArray { base, size } = module.types[global.ty].inner else { continue };
            let mut own = module.types[base].clone();
            own.name = Some(format!(
                "{}_{}",
                own.name.unwrap_or_default(),
                global.name.as_deref().unwrap_or(&handle.index().to_string())
            ));
            let inner = TypeInner::BindingArray { base: module.types.insert(own, Span::UNDEFINED), size };
            global.ty = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
        }
    },
);

pub const READ_BY_PARTS: Rule = Rule::Load(is_own_element, |editor, path| editor.load_parts(path));
pub const WRITE_BY_PARTS: Rule = Rule::Store(is_own_element, |editor, path, value| editor.store_parts(path, value));

fn is_own_element(code: &Code, path: &Path) -> bool {
    path.steps.len() == 1 && path.global.is_some_and(|global| shares_element(code.facts, global))
}

fn shares_element(facts: &Facts, array: Handle<GlobalVariable>) -> bool {
    let Module { types, global_variables, .. } = facts.module;
    let global = &global_variables[array];
    let TypeInner::BindingArray { base, .. } = types[global.ty].inner else { return false };
    let mut holds: Vec<bool> = Vec::with_capacity(types.len());
    for (handle, ty) in types.iter() {
        holds.push(handle == base || parts(&ty.inner).iter().any(|part| holds[part.index()]));
    }
    global.space != AddressSpace::Handle
        && global_variables.iter().any(|(handle, other)| handle != array && holds[other.ty.index()])
}
