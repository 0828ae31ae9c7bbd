//! The signatures of the texture functions, which follow from the texture's type.

use crate::frontend::types::{F32, Scalar, Texture, Ty, U32};
use naga::{ImageDimension as Dimension, StorageAccess};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureOp {
    Sample,
    SampleBias,
    SampleLevel,
    SampleGrad,
    SampleCompare,
    SampleCompareLevel,
    SampleClamped,
    Gather,
    GatherCompare,
    Load,
    Store,
    Atomic(naga::AtomicFunction),
    Dimensions,
    Layers,
    Levels,
    Samples,
}

/// What an argument of a texture function is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Channel,
    Texture,
    Sampler,
    Coordinate,
    Layer,
    Level,
    Sample,
    Bias,
    GradientX,
    GradientY,
    Depth,
    Texel,
    Offset,
}

pub struct TextureSignature {
    /// Where a type is made of `i32`, `u32` does as well, except in an offset or a texel.
    pub parameters: Vec<(Role, Ty<'static>)>,
    pub last_is_optional: bool,
    pub result: Ty<'static>,
}

impl TextureOp {
    pub fn has_implicit_level(self) -> bool {
        matches!(self, Self::Sample | Self::SampleBias | Self::SampleCompare)
    }

    fn compares(self) -> bool {
        matches!(self, Self::SampleCompare | Self::SampleCompareLevel | Self::GatherCompare)
    }

    /// Whether it blends texels, which not every format allows.
    pub fn filters(self) -> bool {
        matches!(
            self,
            Self::Sample | Self::SampleBias | Self::SampleLevel | Self::SampleGrad | Self::SampleClamped | Self::Gather
        )
    }

    /// What this function needs of a texture that `texture` lacks.
    fn unmet(self, texture: Texture) -> Option<&'static str> {
        let Texture { dimension, arrayed, class } = texture;
        let allows = |wanted| texture.access().map(|access| access.contains(wanted));
        let (met, need) = match self {
            Self::Dimensions => (true, ""),
            Self::Load | Self::SampleClamped if class == naga::ImageClass::External => (true, ""),
            _ if class == naga::ImageClass::External => (false, "a texture that is not external"),
            Self::Atomic(_) if allows(StorageAccess::ATOMIC) != Some(true) => {
                (false, "a storage texture with \"atomic\" access")
            }
            Self::Atomic(naga::AtomicFunction::Min | naga::AtomicFunction::Max) => (true, ""),
            Self::Atomic(_) => (texture.scalar() != Scalar::U64, "a texture of 32-bit integers"),
            Self::Layers => (arrayed, "an array texture"),
            Self::Samples => (class.is_multisampled(), "a multisampled texture"),
            Self::Store => (allows(StorageAccess::STORE) == Some(true), "a storage texture with write access"),
            Self::Load if dimension == Dimension::Cube => (false, "a texture that is no cube"),
            Self::Load => (allows(StorageAccess::LOAD) != Some(false), "a texture with read access"),
            _ if !class.is_mipmapped() => (false, "a texture that is neither storage nor multisampled"),
            Self::Levels => (true, ""),
            _ if self.compares() => (class.is_depth(), "a depth texture"),
            Self::Gather => (matches!(dimension, Dimension::D2 | Dimension::Cube), "a 2D or cube texture"),
            _ if texture.scalar() != Scalar::F32 => (false, "a texture of `f32`"),
            Self::Sample | Self::SampleLevel => (true, ""),
            _ if class.is_depth() => (false, "a colour texture"),
            Self::SampleClamped => (dimension == Dimension::D2 && !arrayed, "a `texture_2d<f32>`"),
            _ => (dimension != Dimension::D1, "a texture of two or more dimensions"),
        };
        (!met).then_some(need)
    }

    pub fn signature(self, texture: Texture) -> Result<TextureSignature, &'static str> {
        if let Some(need) = self.unmet(texture) {
            return Err(need);
        }
        let (integer, class) = (Ty::Scalar(Scalar::I32), texture.class);
        let wide = |scalar| Ty::lanes_of(texture.width(), scalar);
        let gathers = matches!(self, Self::Gather | Self::GatherCompare);
        let is_atomic = matches!(self, Self::Atomic(_));
        let addresses = is_atomic || matches!(self, Self::Load | Self::Store);
        let queries = matches!(self, Self::Dimensions | Self::Layers | Self::Levels | Self::Samples);
        let samples = !addresses && !queries;
        let offsets =
            samples && self != Self::SampleClamped && matches!(texture.dimension, Dimension::D2 | Dimension::D3);
        let sized_by_level = self == Self::Dimensions && class.is_mipmapped();
        let candidates = [
            (gathers && !class.is_depth(), Role::Channel, integer),
            (true, Role::Texture, Ty::Texture(texture)),
            (samples, Role::Sampler, Ty::Sampler { comparison: self.compares() }),
            (!queries, Role::Coordinate, wide(if samples { Scalar::F32 } else { Scalar::I32 })),
            (!queries && texture.arrayed, Role::Layer, integer),
            (self == Self::SampleLevel, Role::Level, if class.is_depth() { integer } else { F32 }),
            (self == Self::Load && class.is_mipmapped() || sized_by_level, Role::Level, integer),
            (self == Self::Load && class.is_multisampled(), Role::Sample, integer),
            (self == Self::SampleBias, Role::Bias, F32),
            (self == Self::SampleGrad, Role::GradientX, wide(Scalar::F32)),
            (self == Self::SampleGrad, Role::GradientY, wide(Scalar::F32)),
            (self.compares(), Role::Depth, F32),
            (self == Self::Store, Role::Texel, texture.texel()),
            (is_atomic, Role::Texel, Ty::Scalar(texture.scalar())),
            (offsets, Role::Offset, wide(Scalar::I32)),
        ];
        let result = match self {
            Self::Store | Self::Atomic(_) => Ty::Void,
            Self::Dimensions if texture.dimension == Dimension::Cube => Ty::Vector(2, Scalar::U32),
            Self::Dimensions => wide(Scalar::U32),
            _ if queries => U32,
            _ if gathers => Ty::Vector(4, texture.scalar()),
            _ => texture.texel(),
        };
        let parameters = candidates.into_iter().filter(|(taken, ..)| *taken).map(|(_, role, ty)| (role, ty));
        Ok(TextureSignature { parameters: parameters.collect(), last_is_optional: offsets || sized_by_level, result })
    }
}
