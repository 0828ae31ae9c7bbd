//! The arguments of a kernel, between JSON and bytes.

use super::MOST_BYTES;
use super::layout::Layout;
use crate::cpu::{Call, json};
use crate::frontend::lower::KernelSignature;
use crate::reflect::{ArrayParameter, Kernel, ParameterKind, Reflection};
use crate::{Code, Error, Shader, Span};
use serde_json::{Value, json};

/// The JSON arguments of a kernel as the bytes of its buffers, for a host that makes the call itself.
///
/// Run the kernel on [`arguments`](Self::arguments), put back what it wrote, and [`unpack`](Self::unpack).
#[derive(Debug)]
pub struct Packed<'a> {
    shader: &'a Shader,
    reflection: &'a Reflection,
    kernel: &'a Kernel,
    signature: &'a KernelSignature,
    given: &'a [Value],
    /// One for each parameter.
    pub arguments: Vec<PackedArgument>,
}

/// One argument of a [`Packed`] call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PackedArgument {
    /// The value, or all the elements that the array has room for.
    pub bytes: Vec<u8>,
    /// The `.length` of an array that the kernel pushes onto.
    pub length: Option<u32>,
}

impl<'a> Packed<'a> {
    /// Lays out the arguments of the kernel `name`, which are as for [`Cpu::call_json`](crate::cpu::Cpu::call_json).
    /// `reflection` must be that of `shader`.
    pub fn new(shader: &'a Shader, reflection: &'a Reflection, name: &str, given: &'a [Value]) -> Result<Self, Error> {
        let misuse = |message, help: &str| shader.refuse(Code::BadSetting, Span::default(), message, help);
        let (kernel, signature) = (reflection.kernels.iter().zip(&shader.origins.signatures))
            .find(|(kernel, _)| kernel.name == name)
            .ok_or_else(|| shader.no_such("kernel", name, reflection.kernels.iter().map(|each| &*each.name)))?;
        if kernel.parameters.len() != given.len() {
            let names: Vec<_> = kernel.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            return Err(misuse(json::miscounted(name, &names, given.len()), json::GIVE_ALL));
        }
        let mut packed = Self { shader, reflection, kernel, signature, given, arguments: Vec::new() };
        for (index, (parameter, value)) in kernel.parameters.iter().zip(given).enumerate() {
            let mut layout = packed.layout(index);
            layout.keys = json::parameter_keys(shader, name, index);
            let argument = match &parameter.kind {
                ParameterKind::Array(array) => pack_array(array, value, &mut layout),
                ParameterKind::Value(stored) => {
                    let mut bytes = vec![0; stored.size as usize];
                    let written = layout.write(value, &mut bytes).map_err(|why| (why, json::SHAPES));
                    written.map(|()| PackedArgument { bytes, length: None })
                }
            };
            let refuse = |(why, help)| misuse(format!("cannot pass `{}`: {why}", parameter.name), help);
            packed.arguments.push(argument.map_err(refuse)?);
        }
        Ok(packed)
    }

    fn layout(&self, index: usize) -> Layout<'a> {
        let stored = match &self.kernel.parameters[index].kind {
            ParameterKind::Array(array) => &array.element,
            ParameterKind::Value(stored) => &stored.ty,
        };
        Layout::new(self.shader, self.reflection, self.signature.parameters[index], stored)
    }

    /// The values and the lengths, as [`Kernel::schedule`] takes them.
    pub(super) fn uniform(&self) -> Vec<u8> {
        let mut uniform = vec![0; self.kernel.arguments_size as usize];
        for (parameter, PackedArgument { bytes, .. }) in self.kernel.parameters.iter().zip(&self.arguments) {
            let (offset, bytes) = match &parameter.kind {
                ParameterKind::Value(stored) => (stored.offset, &bytes[..]),
                ParameterKind::Array(array) => {
                    (array.length_offset, &(bytes.len() as u32 / array.stride).to_le_bytes()[..])
                }
            };
            uniform[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        }
        uniform
    }

    /// Makes the call on wgpu, and waits for it. `kernel` must be the one that the arguments were laid out for.
    #[cfg(feature = "wgpu")]
    pub async fn run(mut self, kernel: &crate::gpu::Kernel, queue: &wgpu::Queue) -> Result<Call, Error> {
        use crate::gpu::{Argument, List};
        let pairs = self.kernel.parameters.iter().zip(&mut self.arguments);
        let arguments = pairs.map(|(parameter, PackedArgument { bytes, length })| match (&parameter.kind, length) {
            (ParameterKind::Value(_), _) => Argument::bytes(bytes),
            (_, Some(length)) => List { items: &mut bytes[..], length }.into(),
            (_, None) => (&mut bytes[..]).into(),
        });
        let result = kernel.run_bytes(queue, arguments).await?;
        Ok(self.unpack(&result))
    }

    /// The call as JSON, given the bytes of its result.
    ///
    /// # Panics
    ///
    /// If there are fewer than the result takes.
    pub fn unpack(self, result: &[u8]) -> Call {
        let argument = |(index, PackedArgument { bytes, length }): (usize, &PackedArgument)| {
            let ParameterKind::Array(array @ ArrayParameter { written: true, .. }) =
                &self.kernel.parameters[index].kind
            else {
                return self.given[index].clone();
            };
            let (layout, count) = (self.layout(index), length.map_or(usize::MAX, |length| length as usize));
            let items = bytes.chunks_exact(array.stride as usize).take(count).map(|bytes| layout.read(bytes)).collect();
            match length {
                Some(length) => Value::from_iter([("items", items), ("length", json!(length))]),
                None => items,
            }
        };
        let returned = self.kernel.result.as_ref().zip(self.signature.result);
        let read = |(stored, declared): (&crate::reflect::Stored, _)| {
            Layout::new(self.shader, self.reflection, declared, &stored.ty).read(result)
        };
        Call {
            result: returned.map(read).unwrap_or_default(),
            arguments: self.arguments.iter().enumerate().map(argument).collect(),
            discarded: false,
        }
    }
}

/// What is wrong with an argument, and what to do.
type Mistake = (String, &'static str);

fn pack_array(array: &ArrayParameter, value: &Value, layout: &mut Layout) -> Result<PackedArgument, Mistake> {
    let (items, capacity) = match (array.list_offset, value) {
        (Some(_), _) => list(value)?,
        (None, Value::Array(items)) => (items, items.len() as u64),
        (None, _) => return Err((json::expected("an array", value), "write its elements as `[1, 2, 3]`")),
    };
    let size = capacity.saturating_mul(array.stride.into());
    if size >= MOST_BYTES {
        return Err((format!("{capacity} elements take 2 GiB or more"), "split the work over several calls"));
    }
    let mut bytes = vec![0; size as usize];
    for (index, (item, bytes)) in items.iter().zip(bytes.chunks_exact_mut(array.stride as usize)).enumerate() {
        layout.write(item, bytes).map_err(|why| (format!("at index {index}, {why}"), json::SHAPES))?;
    }
    Ok(PackedArgument { bytes, length: array.list_offset.map(|_| items.len() as u32) })
}

/// The items and the capacity of an array that is pushed onto.
fn list(value: &Value) -> Result<(&Vec<Value>, u64), Mistake> {
    let has_no_more = value.as_object().is_some_and(|fields| fields.len() == 2);
    match value["items"].as_array().zip(value["capacity"].as_u64()).filter(|_| has_no_more) {
        Some((items, capacity)) if items.len() as u64 > capacity => {
            Err((format!("{} items do not fit a capacity of {capacity}", items.len()), "raise the capacity"))
        }
        Some(list) => Ok(list),
        None => Err((
            json::expected("an object with `items` and `capacity`", value),
            r#"the kernel pushes onto it, so say how much room it has: `{"items": [], "capacity": 100}`"#,
        )),
    }
}
