//! What a storage texture keeps of a texel.

use super::word::Word;
use naga::StorageFormat;
use std::array::from_fn;

/// A format whose channels are all alike.
#[derive(Clone, Copy)]
pub struct TexelFormat {
    channels: usize,
    bits: u32,
    encoding: Encoding,
}

#[derive(Clone, Copy)]
enum Encoding {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

impl TexelFormat {
    /// `None` for a packed format.
    pub fn of(format: StorageFormat) -> Option<Self> {
        use StorageFormat::*;
        let families = [
            ([R8Unorm, Rg8Unorm, Rgba8Unorm], 8, Encoding::Unorm),
            ([R8Snorm, Rg8Snorm, Rgba8Snorm], 8, Encoding::Snorm),
            ([R8Uint, Rg8Uint, Rgba8Uint], 8, Encoding::Uint),
            ([R8Sint, Rg8Sint, Rgba8Sint], 8, Encoding::Sint),
            ([R16Unorm, Rg16Unorm, Rgba16Unorm], 16, Encoding::Unorm),
            ([R16Snorm, Rg16Snorm, Rgba16Snorm], 16, Encoding::Snorm),
            ([R16Uint, Rg16Uint, Rgba16Uint], 16, Encoding::Uint),
            ([R16Sint, Rg16Sint, Rgba16Sint], 16, Encoding::Sint),
            ([R16Float, Rg16Float, Rgba16Float], 16, Encoding::Float),
            ([R32Uint, Rg32Uint, Rgba32Uint], 32, Encoding::Uint),
            ([R32Sint, Rg32Sint, Rgba32Sint], 32, Encoding::Sint),
            ([R32Float, Rg32Float, Rgba32Float], 32, Encoding::Float),
        ];
        let format = match format {
            // A shader cannot see the order of the channels.
            Bgra8Unorm => Rgba8Unorm,
            R64Uint => Rg32Uint,
            other => other,
        };
        families.into_iter().find_map(|(formats, bits, encoding)| {
            let (_, channels) = formats.into_iter().zip([1, 2, 4]).find(|(each, _)| *each == format)?;
            Some(Self { channels, bits, encoding })
        })
    }

    /// `texel` as it would be read back.
    pub fn quantize(self, texel: [u32; 4]) -> [u32; 4] {
        let opaque = if matches!(self.encoding, Encoding::Uint | Encoding::Sint) { 1 } else { 1f32.word() };
        let absent = [0, 0, 0, opaque];
        from_fn(|channel| if channel < self.channels { self.quantize_channel(texel[channel]) } else { absent[channel] })
    }

    fn quantize_channel(self, word: u32) -> u32 {
        let most = u32::MAX >> (32 - self.bits);
        let most_signed = (most >> 1).cast_signed();
        let to_steps = |least, steps: f32| ((f32::from_word(word).clamp(least, 1.) * steps).round() / steps).word();
        match self.encoding {
            Encoding::Unorm => to_steps(0., most as f32),
            Encoding::Snorm => to_steps(-1., most_signed as f32),
            Encoding::Uint => word.min(most),
            Encoding::Sint => i32::from_word(word).clamp(!most_signed, most_signed).word(),
            Encoding::Float if self.bits == 16 => half::f16::from_f32(f32::from_word(word)).to_f32().word(),
            Encoding::Float => word,
        }
    }
}
