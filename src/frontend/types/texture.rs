//! Texture types and their names.

use super::{Scalar, Ty};
use naga::{ImageClass, ImageDimension, ScalarKind, StorageAccess, StorageFormat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dimension: ImageDimension,
    pub arrayed: bool,
    pub class: ImageClass,
}

macro_rules! formats {
    ($($format:ident)*) => { [$((stringify!($format), StorageFormat::$format)),*] };
}

/// WGSL's name of each is naga's in lower case.
const FORMATS: [(&str, StorageFormat); 41] = formats! {
    R8Unorm R8Snorm R8Uint R8Sint R16Unorm R16Snorm R16Uint R16Sint R16Float R32Uint R32Sint R32Float
    Rg8Unorm Rg8Snorm Rg8Uint Rg8Sint Rg16Unorm Rg16Snorm Rg16Uint Rg16Sint Rg16Float
    Rg32Uint Rg32Sint Rg32Float Rgba8Unorm Rgba8Snorm Rgba8Uint Rgba8Sint Bgra8Unorm
    Rgba16Unorm Rgba16Snorm Rgba16Uint Rgba16Sint Rgba16Float Rgba32Uint Rgba32Sint Rgba32Float
    Rgb10a2Uint Rgb10a2Unorm Rg11b10Ufloat R64Uint
};

impl Texture {
    pub const NAMES: [&str; 17] = [
        "texture_1d",
        "texture_2d",
        "texture_2d_array",
        "texture_3d",
        "texture_cube",
        "texture_cube_array",
        "texture_multisampled_2d",
        "texture_depth_2d",
        "texture_depth_2d_array",
        "texture_depth_cube",
        "texture_depth_cube_array",
        "texture_depth_multisampled_2d",
        "texture_storage_1d",
        "texture_storage_2d",
        "texture_storage_2d_array",
        "texture_storage_3d",
        "texture_external",
    ];

    pub const ACCESS: [(&str, StorageAccess); 4] = [
        ("read", StorageAccess::LOAD),
        ("write", StorageAccess::STORE),
        ("read_write", StorageAccess::LOAD.union(StorageAccess::STORE)),
        ("atomic", StorageAccess::all()),
    ];

    pub fn formats() -> impl Iterator<Item = (String, StorageFormat)> {
        FORMATS.into_iter().map(|(name, format)| (name.to_lowercase(), format))
    }

    /// The texture that `name` spells, before its type arguments are applied.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.contains(&name).then(|| {
            let multi = name.contains("multisampled");
            let dimensions = [("1d", ImageDimension::D1), ("3d", ImageDimension::D3), ("cube", ImageDimension::Cube)];
            let dimension = dimensions.into_iter().find(|(word, _)| name.contains(word));
            let class = match () {
                _ if name.contains("external") => ImageClass::External,
                _ if name.contains("depth") => ImageClass::Depth { multi },
                _ if name.contains("storage") => {
                    ImageClass::Storage { format: StorageFormat::R32Float, access: StorageAccess::STORE }
                }
                _ => ImageClass::Sampled { kind: ScalarKind::Float, multi },
            };
            let dimension = dimension.map_or(ImageDimension::D2, |(_, dimension)| dimension);
            Self { dimension, arrayed: name.ends_with("array"), class }
        })
    }

    /// The lanes of a coordinate.
    pub fn width(self) -> u8 {
        match self.dimension {
            ImageDimension::D1 => 1,
            ImageDimension::D2 => 2,
            ImageDimension::D3 | ImageDimension::Cube => 3,
        }
    }

    pub fn scalar(self) -> Scalar {
        let kind = match self.class {
            ImageClass::Sampled { kind, .. } => kind,
            ImageClass::Storage { format: StorageFormat::R64Uint, .. } => return Scalar::U64,
            ImageClass::Storage { format, .. } => naga::Scalar::from(format).kind,
            _ => ScalarKind::Float,
        };
        match kind {
            ScalarKind::Sint => Scalar::I32,
            ScalarKind::Uint => Scalar::U32,
            _ => Scalar::F32,
        }
    }

    pub fn texel(self) -> Ty<'static> {
        Ty::lanes_of(if self.class.is_depth() { 1 } else { 4 }, self.scalar())
    }

    /// What a storage texture allows.
    pub fn access(self) -> Option<StorageAccess> {
        match self.class {
            ImageClass::Storage { access, .. } => Some(access),
            _ => None,
        }
    }
}

impl std::fmt::Display for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = |texture: Self| {
            let class = (std::mem::discriminant(&texture.class), texture.class.is_multisampled());
            (texture.dimension, texture.arrayed, class)
        };
        let name = Self::NAMES.into_iter().find(|name| Self::named(name).map(kind) == Some(kind(*self)));
        formatter.write_str(name.unwrap_or("texture"))?;
        match self.class {
            ImageClass::Sampled { .. } => write!(formatter, "<{}>", self.scalar().name()),
            ImageClass::Storage { format, access } => {
                let access = Self::ACCESS.iter().find(|(_, known)| *known == access).map_or("", |(word, _)| word);
                write!(formatter, "<{:?}, {access:?}>", format!("{format:?}").to_lowercase())
            }
            _ => Ok(()),
        }
    }
}
