//! Keeps the author's names in WGSL.
//!
//! naga's writer renames `pass2` to `pass2_`, and lets a local take a later entry's name. So it is
//! given placeholders, which it leaves alone, and the names are put into its text afterwards.

use super::letters::{continues_name, starts_name};
use crate::Sources;
use crate::passes::ir;
use naga::keywords::wgsl::RESERVED_SET;
use naga::{Module, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::ops::Range;

/// Who keeps a name that two want, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Rank {
    /// A struct of ray queries, or a member of one, which naga's parser knows by its name.
    BuiltIn,
    /// An entry, an override or an export: the host, or other WGSL, spells it.
    Interface,
    Struct,
    Other,
}

struct Wish {
    name: String,
    rank: Rank,
    /// For a member, its struct.
    scope: Option<usize>,
}

pub struct Placeholders {
    /// What each placeholder starts with. No source holds it.
    marker: String,
    wishes: Vec<Wish>,
}

impl Placeholders {
    /// Replaces the name of everything at the top level of `module`, and of each member.
    pub fn put(module: &mut Module, exports: &[&str], sources: &Sources) -> Self {
        let is_free = |marker: &String| sources.files().iter().all(|file| !file.text().contains(marker));
        let marker = (0u32..).map(|number| format!("placeholder{number}of")).find(is_free).unwrap_or_default();
        let mut wishes = Vec::new();
        let mut swap = |name: &mut String, rank, scope| {
            let name = std::mem::replace(name, format!("{marker}{}x", wishes.len()));
            wishes.push(Wish { name, rank, scope });
        };
        module.entry_points.iter_mut().for_each(|entry| swap(&mut entry.name, Rank::Interface, None));
        for (_, each) in module.overrides.iter_mut() {
            let rank = if each.name.is_some() { Rank::Interface } else { Rank::Other };
            swap(each.name.get_or_insert_with(|| "length".to_owned()), rank, None);
        }
        let globals = module.global_variables.iter_mut().flat_map(|(_, each)| &mut each.name);
        globals
            .chain(module.constants.iter_mut().flat_map(|(_, each)| &mut each.name))
            .for_each(|name| swap(name, Rank::Other, None));
        let exports: FxHashSet<_> = exports.iter().copied().collect();
        for name in module.functions.iter_mut().flat_map(|(_, function)| &mut function.name) {
            swap(name, if exports.contains(name.as_str()) { Rank::Interface } else { Rank::Other }, None);
        }
        for function in ir::functions_mut(module) {
            let arguments = function.arguments.iter_mut().flat_map(|argument| &mut argument.name);
            let locals = function.local_variables.iter_mut().flat_map(|(_, local)| &mut local.name);
            let own = arguments.chain(locals).chain(function.named_expressions.values_mut());
            own.filter(|name| is_native_word(name)).for_each(|name| name.insert_str(0, "own_"));
        }
        let special = &module.special_types;
        let of_rays = [special.ray_desc, special.ray_intersection];
        let is_predeclared = |handle| {
            special.predeclared_types.values().any(|predeclared| *predeclared == handle)
                || [special.external_texture_params, special.external_texture_transfer_function].contains(&Some(handle))
        };
        let types: Vec<_> = module
            .types
            .iter()
            .filter(|(handle, _)| !is_predeclared(*handle))
            .map(|(handle, ty)| (handle, ty.clone()))
            .collect();
        for (handle, mut ty) in types {
            let TypeInner::Struct { members, .. } = &mut ty.inner else { continue };
            let names = members.iter_mut().map(|member| (&mut member.name, "padding", Some(handle.index())));
            for (name, fallback, scope) in names.chain([(&mut ty.name, "Padded", None)]) {
                let rank = match name {
                    _ if of_rays.contains(&Some(handle)) => Rank::BuiltIn,
                    Some(_) => Rank::Struct,
                    None => Rank::Other,
                };
                swap(name.get_or_insert_with(|| fallback.to_owned()), rank, scope);
            }
            module.types.replace(handle, ty);
        }
        Self { marker, wishes }
    }

    /// What no name and no source holds.
    pub fn marker(&self) -> &str {
        &self.marker
    }

    fn index(&self, word: &str) -> Option<usize> {
        word.strip_prefix(&self.marker)?.strip_suffix('x')?.parse().ok()
    }

    /// The name that `placeholder` stands for.
    pub fn wish(&self, placeholder: &str) -> &str {
        self.index(placeholder).map_or("", |index| &self.wishes[index].name)
    }

    /// The text with names for placeholders, and the interface names that had to change.
    pub fn resolve(&self, text: &str) -> (String, BTreeMap<String, String>) {
        let words = words(text);
        let in_scope = || words.iter().filter(|word| word.is_in_scope).map(|word| (&text[word.range.clone()], word));
        let locals: FxHashSet<_> = in_scope().filter(|(_, word)| word.is_declared).map(|(name, _)| name).collect();
        let mut taken: FxHashSet<_> =
            in_scope().filter(|(name, _)| !locals.contains(name)).map(|(name, _)| (None, name.to_owned())).collect();

        let mut order: Vec<_> = (0..self.wishes.len()).collect();
        order.sort_by_key(|index| self.wishes[*index].rank);
        let mut names = vec![String::new(); order.len()];
        order.retain(|&index| {
            let Wish { name, scope, .. } = &self.wishes[index];
            names[index].clone_from(name);
            !(is_identifier(name) && taken.insert((*scope, name.clone())))
        });
        let mut numbers = FxHashMap::<_, u32>::default();
        let mut fresh = |taken: &mut FxHashSet<_>, name: &str, scope| {
            let stem = name.replace(|letter| !continues_name(letter), "_");
            let stem = if stem.starts_with(starts_name) { stem } else { format!("x{stem}") };
            let number = numbers.entry((scope, stem.clone())).or_default();
            loop {
                *number += 1;
                let name = format!("{stem}_{number}");
                if !locals.contains(name.as_str()) && taken.insert((scope, name.clone())) {
                    return name;
                }
            }
        };
        let mut renamed = BTreeMap::new();
        for index in order {
            let wish = &self.wishes[index];
            names[index] = fresh(&mut taken, &wish.name, wish.scope);
            if wish.rank == Rank::Interface {
                renamed.insert(wish.name.clone(), names[index].clone());
            }
        }

        let (mut out, mut copied, mut moved) = (String::with_capacity(text.len()), 0, FxHashMap::default());
        for word in &words {
            let written = &text[word.range.clone()];
            let name = match self.index(written).and_then(|index| names.get(index)) {
                Some(name) => name,
                None if word.is_in_scope && locals.contains(written) && taken.contains(&(None, written.to_owned())) => {
                    &*moved.entry(written).or_insert_with(|| fresh(&mut taken, written, None))
                }
                None => continue,
            };
            out.extend([&text[copied..word.range.start], name]);
            copied = word.range.end;
        }
        (out + &text[copied..], renamed)
    }
}

/// Whether a local of this name could hide one of wgpu's own builtins, of which naga's writer knows few.
fn is_native_word(name: &str) -> bool {
    const STARTS: [&str; 4] = ["rayQuery", "textureAtomic", "getCommittedHit", "getCandidateHit"];
    #[rustfmt::skip]
    const WORDS: [&str; 10] = [
        "i64", "i16", "u16", "RayDesc", "RayIntersection", "ray_query", "acceleration_structure", "vertex_return",
        "binding_array", "subgroupBarrier",
    ];
    WORDS.contains(&name.trim_end_matches('_')) || STARTS.iter().any(|start| name.starts_with(start))
}

fn is_identifier(name: &str) -> bool {
    let is_well_formed =
        name.starts_with(|first| first == '_' || starts_name(first)) && name.chars().all(continues_name);
    is_well_formed && name != "_" && !name.starts_with("__") && !RESERVED_SET.contains(name)
}

struct Word {
    range: Range<usize>,
    /// Whether scopes give it its meaning, as they do not for members and in attributes.
    is_in_scope: bool,
    /// Whether a `let`, a `var` or a parameter introduces it here.
    is_declared: bool,
}

/// The words of naga's WGSL, which is ASCII and has no comments.
fn words(text: &str) -> Vec<Word> {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (mut words, mut end, mut attribute_end) = (Vec::new(), 0, 0);
    while let Some(gap) = text[end..].find(is_letter) {
        let start = end + gap;
        end = text[start..].find(|letter| !is_letter(letter)).map_or(text.len(), |length| start + length);
        let (before, after) = (&text[..start], &text[end..]);
        let word = &text[start..end];
        if before.ends_with('@') && matches!(word, "builtin" | "interpolate" | "diagnostic" | "early_depth_test") {
            attribute_end = end + after.find(')').unwrap_or(0);
        } else if matches!(word, "enable" | "diagnostic") && (start == 0 || before.ends_with('\n')) {
            attribute_end = end + after.find(';').unwrap_or(0);
        }
        let is_in_scope = !before.ends_with(['.', '@']) && start >= attribute_end;
        let is_declared =
            before.ends_with(" let ") || before.ends_with(" var ") || after.starts_with(':') && word != "default";
        words.push(Word { range: start..end, is_in_scope, is_declared });
    }
    words
}
