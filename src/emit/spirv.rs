//! SPIR-V for Vulkan, with repairs where naga's would not pass `spirv-val`.

use super::Options;
use super::native::BOUNDS_CHECKS;
use crate::passes::validate::causes;
use crate::reflect::Feature;
use crate::{Error, Shader, Sources};
use naga::back::spv::{self, WriterFlags};
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration, Op, SourceLanguage};

// As operands, for patterns.
const BUILT_IN: u32 = Decoration::BuiltIn as u32;
const SAMPLE_MASK: u32 = BuiltIn::SampleMask as u32;
/// The `Sampled` operand of a storage image.
const STORAGE_IMAGE: u32 = 2;
const HEADER_WORDS: usize = 5;
/// The header word that holds the first unused id.
const BOUND: usize = 3;

impl Shader {
    /// Writes SPIR-V 1.0, or 1.3 for a shader with subgroups. A group is a descriptor set.
    pub fn to_spirv(&self, options: &Options) -> Result<Vec<u32>, Error> {
        let mut flags = WriterFlags::CLAMP_FRAG_DEPTH;
        flags.set(WriterFlags::ADJUST_COORDINATE_SPACE, options.flip_y);
        flags.set(WriterFlags::DEBUG | WriterFlags::LABEL_VARYINGS, options.debug);
        // Spans count through the files laid end to end, and naga takes one file.
        let joined =
            options.debug.then(|| self.sources.files().iter().map(|file| file.text()).collect::<Vec<_>>().join("\n"));
        let words = self.write_native(options, "SPIR-V", spv::supported_capabilities(), |module, info| {
            let has_subgroups = self.needs(module).iter().any(|(feature, _)| *feature == Feature::Subgroups);
            let options = spv::Options {
                lang_version: (1, if has_subgroups { 3 } else { 0 }),
                flags,
                bounds_check_policies: BOUNDS_CHECKS,
                debug_info: joined.as_deref().map(|source_code| spv::DebugInfo {
                    source_code,
                    file_name: "",
                    language: spv::SourceLanguage::Unknown,
                }),
                ..Default::default()
            };
            spv::write_vec(module, info, &options, None).map_err(|error| causes(&error))
        })?;
        let words = query_storage_images_without_level(&make_sample_masks_arrays(&words));
        Ok(if options.debug { split_sources(&words, &self.sources) } else { words })
    }
}

/// The words of a module. The first word of an instruction holds its length and then its opcode.
struct Writer(Vec<u32>);

impl Writer {
    fn id(&mut self) -> u32 {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    fn push(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op as u32);
        self.0.extend(operands);
    }

    fn push_with_text(&mut self, op: Op, operands: &[u32], text: &str) {
        let mut bytes = text.replace('\0', " ").into_bytes();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let text = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
        self.push(op, &operands.iter().copied().chain(text).collect::<Vec<_>>());
    }
}

/// A copy of a module in which `each` writes what stands for every instruction.
fn rewrite(words: &[u32], mut each: impl FnMut(&mut Writer, Op, &[u32])) -> Vec<u32> {
    let (mut out, mut rest) = (Writer(words[..HEADER_WORDS].to_vec()), &words[HEADER_WORDS..]);
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        let op = Op::from_u32(first & 0xffff).expect("naga takes its opcodes from the same table");
        each(&mut out, op, &instruction[1..]);
        rest = after;
    }
    out.0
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

/// Turns lines of the joined text into lines of each file.
fn split_sources(words: &[u32], sources: &Sources) -> Vec<u32> {
    /// An instruction holds fewer than 65,536 words.
    const CHUNK_BYTES: usize = 200_000;
    // The id of each file's name, and the lines before it.
    let mut files = Vec::new();
    rewrite(words, |out, op, operands| match (op, operands) {
        (Op::Source, _) => {
            let mut lines = 0;
            for file in sources.files() {
                let name = out.id();
                out.push_with_text(Op::String, &[name], &file.path().to_string_lossy());
                let (first, mut rest) = file.text().split_at(file.text().floor_char_boundary(CHUNK_BYTES));
                out.push_with_text(Op::Source, &[SourceLanguage::Unknown as u32, 0, name], first);
                while !rest.is_empty() {
                    let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
                    out.push_with_text(Op::SourceContinued, &[], chunk);
                    rest = after;
                }
                files.push((name, lines));
                lines += file.text().matches('\n').count() as u32 + 1;
            }
        }
        (Op::SourceContinued, _) => {}
        (Op::Line, &[_, line, column]) => {
            if let Some(&(name, before)) = files.iter().rfind(|(_, before)| *before < line) {
                out.push(op, &[name, line - before, column]);
            }
        }
        _ => out.push(op, operands),
    })
}
