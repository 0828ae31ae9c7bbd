//! The texture builtins.

use super::Compiler;
use super::atomics::Update;
use crate::cpu::fault::{Outcome, fault, refuse, unsupported};
use crate::cpu::format::TexelFormat;
use crate::cpu::machine::{HELPER, Machine, Reg};
use crate::cpu::texture::{Lookup, Texture};
use crate::cpu::value::Value;
use crate::cpu::word::Word;
use naga::{
    DerivativeAxis, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, ImageQuery, SampleLevel,
    ScalarKind, Span, TypeInner,
};
use std::array::from_fn;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A texture's global, and its type.
#[derive(Clone, Copy)]
struct Image {
    global: usize,
    dimension: ImageDimension,
    class: ImageClass,
}

impl Image {
    fn of<'r>(self, machine: &Machine<'r>) -> &'r Texture {
        machine.resources.textures[self.global].as_deref().expect("compiling checks that it is set")
    }

    fn storage_format(self) -> Option<TexelFormat> {
        if let ImageClass::Storage { format, .. } = self.class { TexelFormat::of(format) } else { None }
    }

    fn axes(self) -> usize {
        match self.dimension {
            ImageDimension::D1 => 1,
            ImageDimension::D2 | ImageDimension::Cube => 2,
            ImageDimension::D3 => 3,
        }
    }

    /// The texel that `[x, y, layer, level]` names, or `None` for a helper's stray one.
    fn cell<'r>(
        self,
        machine: &Machine<'r>,
        place: [Reg; 4],
        lane: usize,
        span: Span,
    ) -> Outcome<Option<&'r [AtomicU32; 4]>> {
        let [x, y, layer, level] = place.map(|reg| machine.get::<u32>(reg, lane));
        let (texture, shown) = (self.of(machine), [x, y, layer].map(i32::from_word));
        match texture.cell(level as usize, [x, y, layer]) {
            None if !machine.get::<bool>(HELPER, lane) => {
                let (size, levels) = (texture.size(level as usize), texture.level_count());
                let message = format!(
                    "the texel {shown:?} of level {level} is out of range for a size of {size:?} and {levels} levels"
                );
                fault(span, lane, message, "GPUs differ in what they do there; test the coordinates first")
            }
            cell => Ok(cell),
        }
    }
}

/// The face of a cube that `direction` points at, and the place on the given or that face.
fn on_cube([x, y, z]: [f32; 3], face: Option<u32>) -> (u32, [f32; 3]) {
    let (axis, major) = if z.abs() >= x.abs().max(y.abs()) {
        (2, z)
    } else if y.abs() >= x.abs() {
        (1, y)
    } else {
        (0, x)
    };
    let face = face.unwrap_or(2 * axis + u32::from(major < 0.));
    let (u, v, major) = [(-z, -y, x), (z, -y, x), (x, z, y), (x, -z, y), (x, -y, z), (-x, -y, z)][face as usize];
    (face, [0.5 + 0.5 * u / major.abs(), 0.5 + 0.5 * v / major.abs(), 0.])
}

impl Compiler<'_> {
    /// Refuses a resource that cannot be used.
    pub fn check_resource(&self, handle: Handle<GlobalVariable>, span: Span) -> Outcome {
        let global = &self.module.global_variables[handle];
        match self.module.types[global.ty].inner {
            TypeInner::BindingArray { .. } => unsupported(span, "binding arrays"),
            TypeInner::AccelerationStructure { .. } => unsupported(span, "ray queries"),
            TypeInner::Image { class: ImageClass::External, .. } => unsupported(span, "external textures"),
            TypeInner::Image { class, .. } if class.is_multisampled() => unsupported(span, "multisampling"),
            TypeInner::Image { .. } if self.resources.textures[handle.index()].is_none() => refuse(
                span,
                format!("the texture `{}` is used, and has not been set", global.name.as_deref().unwrap_or_default()),
                "give it with `set_texture`",
            ),
            _ => Ok(()),
        }
    }

    fn handle(&mut self, handle: Handle<Expression>) -> Outcome<usize> {
        match self.value(handle)? {
            Value::Handle(global) => Ok(global.index()),
            _ => unsupported(self.frame.span, "such texture"),
        }
    }

    fn image(&mut self, handle: Handle<Expression>) -> Outcome<Image> {
        let TypeInner::Image { dim, class, .. } = *self.inner(handle) else {
            return unsupported(self.frame.span, "such texture");
        };
        Ok(Image { global: self.handle(handle)?, dimension: dim, class })
    }

    /// The registers of an operand that may be absent or short, filled up with zeros.
    fn padded<const N: usize>(&mut self, operand: Option<Handle<Expression>>) -> Outcome<[Reg; N]> {
        let (regs, zero) = (operand.map_or(Ok(Vec::new()), |operand| self.operand(operand))?, self.constant(0u32));
        Ok(from_fn(|index| regs.get(index).copied().unwrap_or(zero)))
    }

    fn place(
        &mut self,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        level: Option<Handle<Expression>>,
    ) -> Outcome<[Reg; 4]> {
        let ([x, y, z], [slice], [level]) = (self.padded(Some(coordinate))?, self.padded(layer)?, self.padded(level)?);
        Ok([x, y, if layer.is_some() { slice } else { z }, level])
    }

    pub fn store_texel(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        value: Handle<Expression>,
    ) -> Outcome {
        let (image, place, value, span) =
            (self.image(image)?, self.place(coordinate, layer, None)?, self.padded::<4>(Some(value))?, self.frame.span);
        let Some(format) = image.storage_format() else { return unsupported(span, "packed storage formats") };
        self.push(move |machine| {
            machine.each_active(|machine, lane| {
                if let Some(cell) =
                    image.cell(machine, place, lane, span)?.filter(|_| !machine.get::<bool>(HELPER, lane))
                {
                    cell.iter()
                        .zip(format.quantize(value.map(|reg| machine.get(reg, lane))))
                        .for_each(|(word, new)| word.store(new, Relaxed));
                }
                Ok(())
            })
        });
        Ok(())
    }

    pub fn update_texel(
        &mut self,
        image: Handle<Expression>,
        coordinate: Handle<Expression>,
        layer: Option<Handle<Expression>>,
        update: Update,
    ) -> Outcome {
        let (image, place, span) = (self.image(image)?, self.place(coordinate, layer, None)?, self.frame.span);
        self.push(move |machine| {
            machine.each_active(|machine, lane| {
                if let Some(cell) = image.cell(machine, place, lane, span)? {
                    machine.resources.update(&cell[..update.words()], update.change(machine, lane));
                }
                Ok(())
            })
        });
        Ok(())
    }

    /// Registers for the result of `handle`, which `read` fills lane by lane.
    fn per_lane(
        &mut self,
        handle: Handle<Expression>,
        read: impl Fn(&Machine, usize) -> Outcome<[u32; 4]> + Send + Sync + 'static,
    ) -> Vec<Reg> {
        let regs =
            self.allocate(if let TypeInner::Vector { size, .. } = *self.inner(handle) { size as usize } else { 1 });
        let to = regs.clone();
        self.push(move |machine| {
            machine.each_active(|machine, lane| {
                read(machine, lane)
                    .map(|words| to.iter().zip(words).for_each(|(reg, word)| machine.set(*reg, lane, word)))
            })
        });
        regs
    }

    pub fn read_texture(&mut self, handle: Handle<Expression>, expression: &Expression) -> Outcome<Vec<Reg>> {
        let span = self.frame.span;
        match *expression {
            Expression::ImageLoad { image, coordinate, array_index, level, .. } => {
                let (image, place) = (self.image(image)?, self.place(coordinate, array_index, level)?);
                let format = image.storage_format();
                let texel = self.per_lane(handle, move |machine, lane| {
                    let texel = image
                        .cell(machine, place, lane, span)?
                        .map_or([0; 4], |cell| cell.each_ref().map(|word| word.load(Relaxed)));
                    Ok(format.map_or(texel, |format| format.quantize(texel)))
                });
                if self.scalar(handle).width < 8 {
                    return Ok(texel);
                }
                let [zero, one] = [0u32, 1].map(|word| self.constant(word));
                Ok(vec![texel[0], texel[1], zero, zero, zero, zero, one, zero])
            }
            Expression::ImageQuery { image, query } => {
                let (image, [level]) = (
                    self.image(image)?,
                    self.padded(if let ImageQuery::Size { level } = query { level } else { None })?,
                );
                Ok(self.per_lane(handle, move |machine, lane| {
                    let (texture, faces) =
                        (image.of(machine), if image.dimension == ImageDimension::Cube { 6 } else { 1 });
                    let [width, height, layers] = texture.size(machine.get::<u32>(level, lane) as usize);
                    Ok(match query {
                        ImageQuery::Size { .. } => [width, height, layers, 0],
                        ImageQuery::NumLevels => [texture.level_count() as u32; 4],
                        ImageQuery::NumLayers => [layers / faces; 4],
                        ImageQuery::NumSamples => [1; 4],
                    })
                }))
            }
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge,
            } => {
                let (image, sampler, point) =
                    (self.image(image)?, self.handle(sampler)?, self.padded::<3>(Some(coordinate))?);
                let ([layer], offset, [reference]) =
                    (self.padded(array_index)?, self.padded::<3>(offset)?, self.padded(depth_ref)?);
                let (bias, slopes) = self.level_of_detail(level, point)?;
                Ok(self.per_lane(handle, move |machine, lane| {
                    let (texture, floats) =
                        (image.of(machine), |regs: [Reg; 3]| regs.map(|reg| machine.get::<f32>(reg, lane)));
                    let (given, is_cube) = (floats(point), image.dimension == ImageDimension::Cube);
                    let project = |point, face| if is_cube { on_cube(point, face) } else { (0, point) };
                    let ((face, point), size) = (project(given, None), texture.size(0));
                    let footprint = |slope: [Reg; 3]| {
                        let (_, next) = project(from_fn(|axis| given[axis] + floats(slope)[axis]), Some(face));
                        (0..image.axes())
                            .map(|axis| ((next[axis] - point[axis]) * size[axis] as f32).powi(2))
                            .sum::<f32>()
                    };
                    let lookup = Lookup {
                        point,
                        axes: image.axes(),
                        layer: (machine.get::<i32>(layer, lane).max(0) as u32)
                            .saturating_mul(if is_cube { 6 } else { 1 })
                            .saturating_add(face),
                        offset: offset.map(|reg| machine.get(reg, lane)),
                        lod: machine.get::<f32>(bias, lane)
                            + slopes.map_or(0., |[across, down]| footprint(across).max(footprint(down)).log2() / 2.),
                        reference: depth_ref.map(|_| machine.get(reference, lane)),
                        gather: gather.map(|channel| channel as usize),
                        is_clamped: clamp_to_edge || is_cube,
                    };
                    Ok(texture.sample(&machine.resources.samplers[sampler], &lookup).map(f32::to_bits))
                }))
            }
            Expression::RayQueryGetIntersection { .. } | Expression::RayQueryVertexPositions { .. } => {
                unsupported(span, "ray queries")
            }
            _ => unsupported(span, "such expression"),
        }
    }

    /// A level to add, and the slopes of the coordinate across and down if they count.
    fn level_of_detail(&mut self, level: SampleLevel, point: [Reg; 3]) -> Outcome<(Reg, Option<[[Reg; 3]; 2]>)> {
        let [bias] = self.padded(if let SampleLevel::Exact(bias) | SampleLevel::Bias(bias) = level {
            Some(bias)
        } else {
            None
        })?;
        let (bias, slopes) = match level {
            SampleLevel::Exact(level) if self.scalar(level).kind != ScalarKind::Float => {
                (self.map([bias], |[level]: [i32; 1]| level as f32), None)
            }
            SampleLevel::Exact(_) | SampleLevel::Zero => (bias, None),
            SampleLevel::Gradient { x, y } => (bias, Some([self.padded(Some(x))?, self.padded(Some(y))?])),
            SampleLevel::Auto | SampleLevel::Bias(_) => (
                bias,
                Some(
                    [DerivativeAxis::X, DerivativeAxis::Y]
                        .map(|axis| point.map(|reg| self.derivative(reg, axis, false))),
                ),
            ),
        };
        self.liveness.need(&[bias]);
        Ok((bias, slopes))
    }
}
