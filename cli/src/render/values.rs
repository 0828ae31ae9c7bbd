//! `--set`: numbers for buffers, immediates and overrides.

use crate::args::Number;
use anyhow::{Context, bail, ensure};
use naga_ts::reflect::{BufferUsage, Reflection, ResourceKind, Scalar, Type};
use std::collections::BTreeMap;

/// The largest buffer that `--set` fills.
const MAX_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub struct Values {
    /// By the key that a pipeline knows them by.
    pub overrides: Vec<(String, f64)>,
    buffers: BTreeMap<String, Vec<u8>>,
    /// Each path that was given, from its buffer's name on.
    paths: Vec<Vec<String>>,
}

fn buffers(reflection: &Reflection) -> impl Iterator<Item = (&str, &Type)> {
    let declared = reflection.resources.iter().filter(|resource| !reflection.is_console(resource));
    let bound = declared.filter_map(|resource| match &resource.kind {
        ResourceKind::Buffer { ty, .. } => Some((resource.name.as_str(), ty)),
        _ => None,
    });
    bound.chain(reflection.immediates.iter().map(|immediate| (immediate.name.as_str(), &immediate.ty)))
}

fn fields<'r>(reflection: &'r Reflection, ty: &Type) -> &'r [naga_ts::reflect::Field] {
    if let Type::Struct { index, .. } = ty { &reflection.structs[*index].fields } else { &[] }
}

fn encode(scalar: Scalar, number: Number) -> Option<Vec<u8>> {
    match (scalar, number.exact) {
        (Scalar::U64, Some(exact)) => Some(u64::try_from(exact).ok()?.to_le_bytes().into()),
        (Scalar::I64, Some(exact)) => Some(i64::try_from(exact).ok()?.to_le_bytes().into()),
        _ => scalar.encode(number.rounded),
    }
}

impl Values {
    pub fn new(reflection: &Reflection, settings: &[(String, Vec<Number>)]) -> anyhow::Result<Self> {
        let mut values = Self::default();
        for (name, numbers) in settings {
            match (reflection.overrides.iter().find(|each| each.name == *name), &numbers[..]) {
                (Some(each), &[Number { rounded: number, .. }]) if each.scalar.holds(number) => {
                    values.overrides.push((each.key(), number))
                }
                (Some(each), _) => bail!("cannot set `{name}`: it takes one `{}`", each.scalar),
                (None, _) => values.set(reflection, name, numbers).with_context(|| format!("cannot set `{name}`"))?,
            }
        }
        Ok(values)
    }

    fn set(&mut self, reflection: &Reflection, name: &str, numbers: &[Number]) -> anyhow::Result<()> {
        let mut path: Vec<_> = name.replace(']', "").split(['.', '[']).map(str::to_owned).collect();
        let mut roots: Vec<_> = buffers(reflection).filter(|(name, _)| *name == path[0]).collect();
        // A field's name is enough, where one buffer has it.
        if roots.is_empty() {
            roots = buffers(reflection)
                .filter(|(_, ty)| fields(reflection, ty).iter().any(|field| field.name == path[0]))
                .collect();
            path.splice(..0, roots.first().map(|(name, _)| name.to_string()));
        }
        let (root, whole) = match roots[..] {
            [only] => only,
            [] => bail!("the shader has no buffer, field, immediate or override of that name"),
            _ => bail!("several buffers have that field; write `{}`", path.join(".")),
        };
        let (mut offset, mut ty) = (0, whole);
        for step in &path[1..] {
            let part = match ty {
                Type::Array { element, length, stride } => step
                    .parse()
                    .ok()
                    .filter(|index| length.is_none_or(|length| *index < length))
                    .map(|index: u32| (u64::from(index) * u64::from(*stride), &**element)),
                _ => fields(reflection, ty)
                    .iter()
                    .find(|field| field.name == *step)
                    .map(|field| (field.offset.into(), &field.ty)),
            };
            let (start, inner) = part.with_context(|| format!("`{ty}` has no part `{step}`"))?;
            (offset, ty) = (offset + start, inner);
        }
        let mut slots = Vec::new();
        scalars(reflection, ty, offset, numbers.len(), &mut slots);
        ensure!(
            slots.len() == numbers.len(),
            "`{ty}` takes {} numbers, with commas between them, not {}",
            slots.len(),
            numbers.len()
        );
        let bytes = self.buffers.entry(root.to_owned()).or_default();
        for ((offset, scalar), number) in slots.into_iter().zip(numbers) {
            ensure!(offset < MAX_BYTES, "it lies past the first {} MiB of its buffer", MAX_BYTES >> 20);
            let encoded = encode(scalar, *number).with_context(|| format!("{} is no `{scalar}`", number.rounded))?;
            let range = offset as usize..offset as usize + encoded.len();
            bytes.resize(bytes.len().max(range.end), 0);
            bytes[range].copy_from_slice(&encoded);
        }
        // A runtime array ends with a whole element.
        let (start, last) =
            fields(reflection, whole).last().map_or((0, whole), |last| (last.offset as usize, &last.ty));
        if let Type::Array { length: None, stride, .. } = *last {
            bytes.resize(start + bytes.len().saturating_sub(start).next_multiple_of(stride as usize), 0);
        }
        self.paths.push(path);
        Ok(())
    }

    /// What a buffer holds, in at least `size` bytes.
    pub fn bytes(&self, name: &str, size: u32) -> Vec<u8> {
        let mut bytes = self.buffers.get(name).cloned().unwrap_or_default();
        bytes.resize(bytes.len().max(size as usize).next_multiple_of(4), 0);
        bytes
    }

    /// The inputs, or their fields, that no setting touches.
    pub fn unset(&self, reflection: &Reflection) -> Vec<String> {
        let is_output = |name| {
            reflection.resource(name).is_some_and(|resource| {
                matches!(resource.kind, ResourceKind::Buffer { usage: BufferUsage::ReadWrite, .. })
            })
        };
        let mut unset = Vec::new();
        for (name, ty) in buffers(reflection).filter(|(name, _)| !is_output(name)) {
            let given: Vec<_> = self.paths.iter().filter(|path| path[0] == name).map(|path| path.get(1)).collect();
            if given.is_empty() {
                unset.push(name.to_owned());
            } else if !given.contains(&None) {
                unset.extend(
                    fields(reflection, ty)
                        .iter()
                        .filter(|field| !given.contains(&Some(&field.name)))
                        .map(|field| format!("{name}.{}", field.name)),
                );
            }
        }
        unset
    }
}

/// Adds the offset and type of each number in `ty`. A runtime array grows until there are `wanted`.
fn scalars(reflection: &Reflection, ty: &Type, offset: u64, wanted: usize, slots: &mut Vec<(u64, Scalar)>) {
    let lanes = |start: u64, scalar: Scalar, count: u32| {
        (0..count).map(move |lane| (start + u64::from(lane * scalar.size()), scalar))
    };
    match *ty {
        Type::Scalar { scalar } => slots.push((offset, scalar)),
        Type::Vector { scalar, length } => slots.extend(lanes(offset, scalar, length)),
        Type::Matrix { scalar, columns, rows, stride } => {
            slots.extend((0..columns).flat_map(|column| lanes(offset + u64::from(column * stride), scalar, rows)))
        }
        Type::Struct { .. } => fields(reflection, ty)
            .iter()
            .for_each(|field| scalars(reflection, &field.ty, offset + u64::from(field.offset), wanted, slots)),
        Type::Array { ref element, length, stride } => {
            for index in 0..length.map_or(wanted as u64, u64::from) {
                if length.is_some() || slots.len() < wanted {
                    scalars(reflection, element, offset + index * u64::from(stride), wanted, slots);
                }
            }
        }
    }
}
