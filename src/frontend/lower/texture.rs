//! Calls of texture functions.

use super::FunctionLowerer;
use super::place::{Place, Value};
use crate::frontend::builtins::{Role, TextureOp};
use crate::frontend::errors;
use crate::frontend::types::{Texture, Ty};
use naga::{Expression, ImageClass, ImageQuery, SampleLevel, Statement, SwizzleComponent};

/// naga writes only to a texture that is named, and GLSL has no parameter with a format. So a callee is copied
/// for each storage texture that it is given.
pub fn is_storage_texture(ty: Ty) -> bool {
    matches!(ty, Ty::Texture(Texture { class: ImageClass::Storage { .. }, .. }))
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn texture(&mut self, op: TextureOp, values: Vec<Value<'a>>, ty: Ty<'a>) -> Place<'a> {
        if values.iter().any(|value| self.is_no_handle(value.expr, value.ty)) {
            return if ty == Ty::Void { Place::nothing(ty) } else { self.zero(ty).into() };
        }
        let texture = values
            .iter()
            .find_map(|value| if let Ty::Texture(texture) = value.ty { Some((texture, value.expr)) } else { None });
        let Some((signature, image)) = texture.and_then(|(texture, image)| Some((op.signature(texture).ok()?, image)))
        else {
            return self.impossible("a texture call has no texture that it can take").into();
        };
        let argument = |wanted| {
            signature.parameters.iter().zip(&values).find(|((role, _), _)| *role == wanted).map(|(_, value)| value)
        };
        let find = |role| argument(role).map(|value| value.expr);
        let (array_index, level) = (find(Role::Layer), find(Role::Level));
        let query = |query| Expression::ImageQuery { image, query };
        let expression = match (find(Role::Coordinate), find(Role::Sampler), find(Role::Texel)) {
            (Some(coordinate), _, Some(value)) => {
                if matches!(self.code.function.expressions[image], Expression::FunctionArgument(_)) {
                    self.module.report.push(errors::exported_function_writes_texture_parameter(self.code.span.into()));
                }
                self.code.push(match op {
                    TextureOp::Atomic(fun) => Statement::ImageAtomic { image, coordinate, array_index, fun, value },
                    _ => Statement::ImageStore { image, coordinate, array_index, value },
                });
                return Place::nothing(ty);
            }
            (Some(coordinate), Some(sampler), _) => {
                let level = match (level, find(Role::Bias), find(Role::GradientX).zip(find(Role::GradientY))) {
                    (Some(level), ..) => SampleLevel::Exact(level),
                    (_, Some(bias), _) => SampleLevel::Bias(bias),
                    (.., Some((x, y))) => SampleLevel::Gradient { x, y },
                    _ if op.has_implicit_level() => SampleLevel::Auto,
                    _ => SampleLevel::Zero,
                };
                let channel =
                    argument(Role::Channel).and_then(|channel| channel.constant.as_ref()?.number()).unwrap_or(0.);
                let gather = matches!(op, TextureOp::Gather | TextureOp::GatherCompare)
                    .then(|| SwizzleComponent::XYZW[channel as usize]);
                // Written out afresh, since the writers print only a plain constant here.
                let offset = argument(Role::Offset)
                    .and_then(|offset| Some(self.constant(offset.constant.as_ref()?, offset.ty).expr));
                let (depth_ref, clamp_to_edge) = (find(Role::Depth), op == TextureOp::SampleClamped);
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
                }
            }
            (Some(coordinate), ..) => {
                Expression::ImageLoad { image, coordinate, array_index, sample: find(Role::Sample), level }
            }
            _ => query(match op {
                TextureOp::Layers => ImageQuery::NumLayers,
                TextureOp::Levels => ImageQuery::NumLevels,
                TextureOp::Samples => ImageQuery::NumSamples,
                _ => ImageQuery::Size { level },
            }),
        };
        Value::new(self.code.emit(expression, &[]), ty).into()
    }
}
