//! Repairs to naga's SPIR-V.

use super::words::{instructions, rewrite};
use crate::repairs::buffer_arrays::OPEN_LENGTH;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Capability, Decoration, MemorySemantics, Op, StorageClass};

// As operands, for patterns.
const BUILT_IN: u32 = Decoration::BuiltIn as u32;
const DESCRIPTOR_SET: u32 = Decoration::DescriptorSet as u32;
const SAMPLE_MASK: u32 = BuiltIn::SampleMask as u32;
const UNIFORM: u32 = StorageClass::Uniform as u32;
const WORKGROUP: u32 = StorageClass::Workgroup as u32;
/// The `Sampled` operand of a storage image.
const STORAGE_IMAGE: u32 = 2;

pub fn repair(words: Vec<u32>) -> Vec<u32> {
    let repairs = [
        make_sample_masks_arrays,
        query_storage_images_without_level,
        strip_workgroup_layouts,
        make_images_coherent,
        open_binding_arrays,
        mark_uniform_blocks,
        mark_measured_buffers,
    ];
    repairs.into_iter().fold(words, |words, repair| repair(&words))
}

/// naga declares `sample_mask` as a scalar, and Vulkan wants an array.
fn make_sample_masks_arrays(words: &[u32]) -> Vec<u32> {
    let (mut decorated, mut pointees, mut masks) = (FxHashSet::default(), FxHashMap::default(), FxHashMap::default());
    rewrite(words, |out, op, operands| {
        let mut operands = operands.to_vec();
        match (op, &mut operands[..]) {
            (Op::Decorate, &mut [variable, BUILT_IN, SAMPLE_MASK]) => _ = decorated.insert(variable),
            (Op::TypePointer, &mut [pointer, _, pointee]) => _ = pointees.insert(pointer, pointee),
            (Op::Variable, [ty, variable, class, ..]) if decorated.contains(variable) => {
                let (scalar, [zero, one, array, pointer]) = (pointees[ty], [(); 4].map(|()| out.id()));
                out.push(Op::Constant, &[scalar, zero, 0]);
                out.push(Op::Constant, &[scalar, one, 1]);
                out.push(Op::TypeArray, &[array, scalar, one]);
                out.push(Op::TypePointer, &[pointer, *class, array]);
                masks.insert(*variable, (std::mem::replace(ty, pointer), zero));
            }
            (Op::Load, [_, _, pointer, ..]) | (Op::Store, [pointer, ..]) => {
                if let Some(&(ty, zero)) = masks.get(pointer) {
                    let element = out.id();
                    out.push(Op::AccessChain, &[ty, element, std::mem::replace(pointer, element), zero]);
                }
            }
            _ => {}
        }
        out.push(op, &operands);
    })
}

/// naga passes a level to `textureNumLayers` of a storage texture, which has no levels.
fn query_storage_images_without_level(words: &[u32]) -> Vec<u32> {
    // The ids of storage image types, and of values of those types.
    let mut storage = FxHashSet::default();
    rewrite(words, |out, op, operands| {
        match (op, operands) {
            (Op::TypeImage, &[ty, _, _, _, _, _, STORAGE_IMAGE, ..]) => _ = storage.insert(ty),
            (Op::Load | Op::FunctionParameter, &[ty, value, ..]) if storage.contains(&ty) => _ = storage.insert(value),
            (Op::ImageQuerySizeLod, &[ty, result, image, _]) if storage.contains(&image) => {
                return out.push(Op::ImageQuerySize, &[ty, result, image]);
            }
            _ => {}
        }
        out.push(op, operands);
    })
}

/// Vulkan forbids a layout in workgroup memory, to which `workgroup::DECLARE_OWN_TYPES` has given its own types.
fn strip_workgroup_layouts(words: &[u32]) -> Vec<u32> {
    let (mut parts, mut open, mut stripped) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
    for instruction in instructions(words) {
        match instruction {
            (Op::TypeArray, [array, element @ .., _]) | (Op::TypeStruct, [array, element @ ..]) => {
                _ = parts.insert(*array, element)
            }
            (Op::TypePointer, &[_, WORKGROUP, pointee]) => open.push(pointee),
            _ => {}
        }
    }
    while let Some(ty) = open.pop() {
        open.extend(parts.get(&ty).filter(|_| stripped.insert(ty)).copied().unwrap_or_default());
    }
    rewrite(words, |out, op, operands| {
        if !(matches!(op, Op::Decorate | Op::MemberDecorate) && stripped.contains(&operands[0])) {
            out.push(op, operands);
        }
    })
}

/// Takes away the length that `buffer_arrays::give_open_lengths` gave.
fn open_binding_arrays(words: &[u32]) -> Vec<u32> {
    let (mut marks, mut is_needed) = (FxHashSet::default(), false);
    for instruction in instructions(words) {
        match instruction {
            (Op::Constant, &[_, id, value]) if value == OPEN_LENGTH.get() => _ = marks.insert(id),
            (Op::TypeArray, [.., length]) => is_needed |= marks.contains(length),
            _ => {}
        }
    }
    rewrite(words, |out, op, operands| {
        // Capabilities come first, and then extensions. To name one of those twice is allowed.
        if op != Op::Capability && std::mem::take(&mut is_needed) {
            out.push(Op::Capability, &[Capability::RuntimeDescriptorArray as u32]);
            out.push_with_text(Op::Extension, &[], "SPV_EXT_descriptor_indexing");
        }
        match (op, operands) {
            (Op::TypeArray, [start @ .., length]) if marks.contains(length) => out.push(Op::TypeRuntimeArray, start),
            _ => out.push(op, operands),
        }
    })
}

/// naga declares the struct in an array of storage buffers a `Block`, and forgets that of uniform buffers.
fn mark_uniform_blocks(words: &[u32]) -> Vec<u32> {
    // What each array holds and each pointer to an array points into.
    let (mut elements, mut blocks) = (FxHashMap::default(), Vec::new());
    for instruction in instructions(words) {
        match instruction {
            (Op::TypeArray | Op::TypeRuntimeArray, &[id, element, ..]) => _ = elements.insert(id, element),
            (Op::TypePointer, &[id, UNIFORM, pointee]) if let Some(&element) = elements.get(&pointee) => {
                _ = elements.insert(id, element)
            }
            (Op::Variable, &[ty, _, UNIFORM, ..]) => blocks.extend(elements.get(&ty)),
            _ => {}
        }
    }
    decorate(words, blocks, Decoration::Block)
}

/// A bounds check asks for the length of one of an array of buffers, and naga never marks that access as varying.
fn mark_measured_buffers(words: &[u32]) -> Vec<u32> {
    // The capability is there if any index into a binding array may vary.
    let varies = instructions(words).any(|each| each == (Op::Capability, &[Capability::ShaderNonUniform as u32][..]));
    let (mut chains, mut measured) = (FxHashSet::default(), Vec::new());
    for instruction in instructions(words).take_while(|_| varies) {
        match instruction {
            (Op::AccessChain, &[_, id, ..]) => _ = chains.insert(id),
            (Op::ArrayLength, &[_, _, buffer, _]) if chains.remove(&buffer) => measured.push(buffer),
            _ => {}
        }
    }
    decorate(words, measured, Decoration::NonUniform)
}

fn decorate(words: &[u32], mut ids: Vec<u32>, decoration: Decoration) -> Vec<u32> {
    if ids.is_empty() {
        return words.to_vec();
    }
    rewrite(words, |out, op, operands| {
        if matches!(op, Op::Decorate | Op::MemberDecorate) {
            ids.drain(..).for_each(|id| out.push(Op::Decorate, &[id, decoration as u32]));
        }
        out.push(op, operands);
    })
}

/// A barrier orders only what is coherent, and the IR cannot say that of a texture.
fn make_images_coherent(words: &[u32]) -> Vec<u32> {
    // The ids of storage image types, of pointers to them and of their variables.
    let (mut storage, mut constants, mut has_barrier) = (FxHashSet::default(), FxHashMap::default(), false);
    for instruction in instructions(words) {
        match instruction {
            (Op::TypeImage, &[ty, _, _, _, _, _, STORAGE_IMAGE, ..]) => _ = storage.insert(ty),
            (Op::TypeArray, &[id, inner, _])
            | (Op::TypePointer, &[id, _, inner])
            | (Op::Variable, &[inner, id, ..])
                if storage.contains(&inner) =>
            {
                _ = storage.insert(id)
            }
            (Op::Constant, &[_, id, value]) => _ = constants.insert(id, value),
            (Op::ControlBarrier, [.., semantics]) => {
                has_barrier |=
                    constants.get(semantics).is_some_and(|bits| bits & MemorySemantics::IMAGE_MEMORY.bits() != 0)
            }
            _ => {}
        }
    }
    rewrite(words, |out, op, operands| {
        out.push(op, operands);
        if let (Op::Decorate, &[variable, DESCRIPTOR_SET, _]) = (op, operands)
            && has_barrier
            && storage.contains(&variable)
        {
            out.push(op, &[variable, Decoration::Coherent as u32]);
        }
    })
}
