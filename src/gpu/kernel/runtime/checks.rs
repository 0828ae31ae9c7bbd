//! Refuses a call that wgpu would reject with no line, or that would give a wrong result.

use super::dispatch::{Bound, Given, Pipelines};
use crate::reflect::{Kernel, Origin, Parameter, ParameterKind, Unmet};
use wgpu::BufferUsages;

pub(super) fn refuse<T>(origin: &Origin, message: String, help: &'static str) -> Result<T, Unmet> {
    Err(Unmet { origin: origin.clone(), message, help })
}

/// Each of `limits` is how much the kernel needs, of what, the name of that limit, and how much the device has.
pub fn check_limits<'a>(
    plan: &Kernel,
    limits: impl IntoIterator<Item = (u64, &'a str, &'a str, u64)>,
) -> Result<(), Unmet> {
    let Some((needed, unit, limit, most)) = limits.into_iter().find(|(needed, .., most)| needed > most) else {
        return Ok(());
    };
    let message = format!("`{}` needs {needed} {unit}, and the device's `{limit}` is {most}", plan.name);
    refuse(&plan.origin, message, "raise that limit when you create the device, or use less")
}

impl Pipelines {
    pub fn check_count(&self, count: usize) -> Result<(), Unmet> {
        let (name, wanted) = (&self.plan.name, self.plan.parameters.len());
        if count == wanted {
            return Ok(());
        }
        let message = format!("`{name}` takes {wanted} argument{}, not {count}", if wanted == 1 { "" } else { "s" });
        refuse(&self.plan.origin, message, "pass one for each parameter, in order")
    }

    /// The bytes of the arguments, with each value and each length in place, and the arrays.
    pub(super) fn accept<'a>(&'a self, given: &[Given<'a>]) -> Result<(Vec<u8>, Vec<Bound<'a>>), Unmet> {
        self.check_count(given.len())?;
        let (mut arguments, mut arrays) = (vec![0; self.plan.arguments_size.next_multiple_of(16) as usize], Vec::new());
        for (parameter, given) in self.plan.parameters.iter().zip(given) {
            match (&parameter.kind, *given) {
                (ParameterKind::Value(stored), Given::Value(bytes)) if bytes.len() == stored.size as usize => {
                    arguments[stored.offset as usize..][..bytes.len()].copy_from_slice(bytes);
                }
                (ParameterKind::Array(array), Given::Array(items, length))
                    if length.is_some() == array.list_offset.is_some() =>
                {
                    let bound = Bound { parameter, array, items, length };
                    let count = self.check_items(&bound)?;
                    length.map_or(Ok(()), |length| check_length(parameter, length))?;
                    arguments[array.length_offset as usize..][..4].copy_from_slice(&count.to_le_bytes());
                    arrays.push(bound);
                }
                _ => return refuse_kind(parameter, given),
            }
        }
        check_sharing(&arrays)?;
        Ok((arguments, arrays))
    }

    /// Gives the number of elements.
    fn check_items(&self, &Bound { parameter, array, items, .. }: &Bound<'_>) -> Result<u32, Unmet> {
        let (name, origin, size, offset) = (&parameter.name, &parameter.origin, items.size(), items.offset());
        let (stride, alignment) = (u64::from(array.stride), self.limits.min_storage_buffer_offset_alignment);
        if size == 0 {
            return Ok(0);
        }
        if !items.buffer().usage().contains(BufferUsages::STORAGE) {
            return refuse(
                origin,
                format!("the buffer for `{name}` is not for storage"),
                "give it the usage `STORAGE`",
            );
        }
        if offset % u64::from(alignment) != 0 {
            let message = format!("`{name}` starts at byte {offset}, which is no multiple of {alignment}");
            return refuse(origin, message, "align it to the device's `min_storage_buffer_offset_alignment`");
        }
        if size % stride != 0 {
            let message = format!("`{name}` has {size} bytes, which is no whole number of elements of {stride}");
            return refuse(origin, message, "count the padding of each element, and slice off any other");
        }
        if offset + size.next_multiple_of(4) > items.buffer().size() {
            let message = format!("the buffer for `{name}` ends in the middle of a word");
            return refuse(
                origin,
                message,
                "round the size of the buffer up to a multiple of 4, and pass a slice of it",
            );
        }
        self.check_size(origin, name, size)?;
        // An index is an `i32`.
        match i32::try_from(size / stride) {
            Ok(count) => Ok(count as u32),
            Err(_) => refuse(origin, format!("`{name}` has more elements than an index can count"), SPLIT),
        }
    }

    pub(super) fn check_size(&self, origin: &Origin, name: &str, size: u64) -> Result<(), Unmet> {
        let limits = [
            ("max_storage_buffer_binding_size", self.limits.max_storage_buffer_binding_size),
            ("max_buffer_size", self.limits.max_buffer_size),
        ];
        match limits.iter().find(|(_, most)| size.next_multiple_of(4) > *most) {
            Some((limit, most)) => {
                let message = format!("`{name}` needs a buffer of {size} bytes, and the device's `{limit}` is {most}");
                refuse(origin, message, RAISE_OR_SPLIT)
            }
            None => Ok(()),
        }
    }
}

const SPLIT: &str = "split the work over several calls";
const RAISE_OR_SPLIT: &str = "raise that limit when you create the device, or split the work over several calls";

fn refuse_kind<T>(parameter: &Parameter, given: &Given<'_>) -> Result<T, Unmet> {
    let (what, help) = match (&parameter.kind, given) {
        (ParameterKind::Value(stored), Given::Value(bytes)) => (
            format!("is a `{}` of {} bytes, and was given {}", stored.declared, stored.size, bytes.len()),
            "lay it out as its plan says, with the padding",
        ),
        (ParameterKind::Value(stored), _) => (format!("is a `{}`, not an array", stored.declared), "pass a value"),
        (ParameterKind::Array(array), _) if array.list_offset.is_some() => {
            ("is pushed onto, so it needs a length too".to_owned(), "pass a `List`")
        }
        (_, Given::Value(_)) => ("is an array, not a value".to_owned(), "pass a buffer or a slice"),
        _ => ("is not pushed onto".to_owned(), "pass the elements alone, with no `List`"),
    };
    refuse(&parameter.origin, format!("`{}` {what}", parameter.name), help)
}

fn check_length(parameter: &Parameter, length: wgpu::BufferSlice<'_>) -> Result<(), Unmet> {
    let (name, origin) = (&parameter.name, &parameter.origin);
    if !length.buffer().usage().contains(BufferUsages::COPY_SRC | BufferUsages::COPY_DST) {
        let message = format!("the buffer for the length of `{name}` cannot be copied from and to");
        return refuse(origin, message, "give it the usages `COPY_SRC` and `COPY_DST`");
    }
    if length.size() != 4 || length.offset() % 4 != 0 {
        let message = format!("the length of `{name}` is {} bytes at byte {}", length.size(), length.offset());
        return refuse(origin, message, "pass the 4 bytes of a `u32`, at a multiple of 4");
    }
    Ok(())
}

/// Nothing that is written may overlap anything else.
fn check_sharing(arrays: &[Bound<'_>]) -> Result<(), Unmet> {
    let items = arrays.iter().map(|each| (each, each.items, false));
    let lengths = arrays.iter().filter_map(|each| Some((each, each.length?, true)));
    let mut rest = items.chain(lengths).filter(|(_, slice, _)| slice.size() > 0);
    while let Some((first, one, first_is_length)) = rest.next() {
        for (second, other, second_is_length) in rest.clone().filter(|(_, other, _)| other.buffer() == one.buffer()) {
            let overlap = one.offset() < other.offset() + other.size() && other.offset() < one.offset() + one.size();
            let writes = [first.array.written || first_is_length, second.array.written || second_is_length];
            let fault = if overlap && writes != [false; 2] {
                "overlap in one buffer, and the kernel writes there"
            } else if writes[0] != writes[1] && !first_is_length && !second_is_length {
                "lie in one buffer, which cannot be bound both read-only and writable"
            } else {
                continue;
            };
            let name = |each: &Bound<'_>, is_length| {
                format!("`{}{}`", each.parameter.name, if is_length { ".length" } else { "" })
            };
            let message = format!("{} and {} {fault}", name(first, first_is_length), name(second, second_is_length));
            return refuse(&second.parameter.origin, message, "give each a buffer of its own");
        }
    }
    Ok(())
}
