//! SPIR-V for Vulkan, with repairs where naga's would not pass `spirv-val`.

use super::Options;
use super::native::BOUNDS_CHECKS;
use crate::passes::validate::causes;
use crate::reflect::Feature;
use crate::{Error, Shader, Sources};
use naga::back::spv::{self, WriterFlags};
use rustc_hash::{FxHashMap, FxHashSet};

mod op {
    pub const SOURCE_CONTINUED: u32 = 2;
    pub const SOURCE: u32 = 3;
    pub const STRING: u32 = 7;
    pub const LINE: u32 = 8;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_POINTER: u32 = 32;
    pub const CONSTANT: u32 = 43;
    pub const FUNCTION_PARAMETER: u32 = 55;
    pub const VARIABLE: u32 = 59;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const DECORATE: u32 = 71;
    pub const IMAGE_QUERY_SIZE_LOD: u32 = 103;
    pub const IMAGE_QUERY_SIZE: u32 = 104;
}
const BUILT_IN: u32 = 11;
const SAMPLE_MASK: u32 = 20;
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

struct Writer(Vec<u32>);

impl Writer {
    fn id(&mut self) -> u32 {
        self.0[BOUND] += 1;
        self.0[BOUND] - 1
    }

    fn push(&mut self, op: u32, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op);
        self.0.extend(operands);
    }

    fn push_with_text(&mut self, op: u32, operands: &[u32], text: &str) {
        let mut bytes = text.replace('\0', " ").into_bytes();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let text = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
        self.push(op, &operands.iter().copied().chain(text).collect::<Vec<_>>());
    }
}

/// A copy of a module in which `each` writes what stands for every instruction.
fn rewrite(words: &[u32], mut each: impl FnMut(&mut Writer, u32, &[u32])) -> Vec<u32> {
    let (mut out, mut rest) = (Writer(words[..HEADER_WORDS].to_vec()), &words[HEADER_WORDS..]);
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        each(&mut out, first & 0xffff, &instruction[1..]);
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
            (op::DECORATE, &mut [variable, BUILT_IN, SAMPLE_MASK]) => _ = decorated.insert(variable),
            (op::TYPE_POINTER, &mut [pointer, _, pointee]) => _ = pointees.insert(pointer, pointee),
            (op::VARIABLE, [ty, variable, class, ..]) if decorated.contains(variable) => {
                let (scalar, [zero, one, array, pointer]) = (pointees[ty], [(); 4].map(|()| out.id()));
                out.push(op::CONSTANT, &[scalar, zero, 0]);
                out.push(op::CONSTANT, &[scalar, one, 1]);
                out.push(op::TYPE_ARRAY, &[array, scalar, one]);
                out.push(op::TYPE_POINTER, &[pointer, *class, array]);
                masks.insert(*variable, (std::mem::replace(ty, pointer), zero));
            }
            (op::LOAD, [_, _, pointer, ..]) | (op::STORE, [pointer, ..]) => {
                if let Some(&(ty, zero)) = masks.get(pointer) {
                    let element = out.id();
                    out.push(op::ACCESS_CHAIN, &[ty, element, std::mem::replace(pointer, element), zero]);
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
            (op::TYPE_IMAGE, &[ty, _, _, _, _, _, STORAGE_IMAGE, ..]) => _ = storage.insert(ty),
            (op::LOAD | op::FUNCTION_PARAMETER, &[ty, value, ..]) if storage.contains(&ty) => _ = storage.insert(value),
            (op::IMAGE_QUERY_SIZE_LOD, &[ty, result, image, _]) if storage.contains(&image) => {
                return out.push(op::IMAGE_QUERY_SIZE, &[ty, result, image]);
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
        (op::SOURCE, _) => {
            let mut lines = 0;
            for file in sources.files() {
                let name = out.id();
                out.push_with_text(op::STRING, &[name], &file.path().to_string_lossy());
                let (first, mut rest) = file.text().split_at(file.text().floor_char_boundary(CHUNK_BYTES));
                out.push_with_text(op::SOURCE, &[0, 0, name], first);
                while !rest.is_empty() {
                    let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
                    out.push_with_text(op::SOURCE_CONTINUED, &[], chunk);
                    rest = after;
                }
                files.push((name, lines));
                lines += file.text().matches('\n').count() as u32 + 1;
            }
        }
        (op::SOURCE_CONTINUED, _) => {}
        (op::LINE, &[_, line, column]) => {
            if let Some(&(name, before)) = files.iter().rfind(|(_, before)| *before < line) {
                out.push(op, &[name, line - before, column]);
            }
        }
        _ => out.push(op, operands),
    })
}
