//! Textures and samplers, and how one reads the other.

use std::array::from_fn;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Texels of four channels, in layers and mip levels. A depth is the first channel, a cube is six
/// layers, and a 3D texture's slices are its layers.
#[derive(Debug)]
pub struct Texture {
    levels: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    size: [u32; 3],
    texels: Vec<[AtomicU32; 4]>,
}

impl Texture {
    /// A texture of floats, with `texel` called for each `[x, y, layer]`. A side of 0 counts as 1.
    pub fn new(size: [u32; 3], texel: impl Fn([u32; 3]) -> [f32; 4]) -> Self {
        Self::of_integers(size, |at| texel(at).map(f32::to_bits))
    }

    /// The same for `u32`, or for the bits of `i32`. An `r64uint` is two channels, the low one first.
    pub fn of_integers(size: [u32; 3], texel: impl Fn([u32; 3]) -> [u32; 4]) -> Self {
        let size @ [width, height, layers] = size.map(|side| side.max(1));
        let places =
            (0..layers).flat_map(|layer| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, layer])));
        Self { levels: vec![Level { size, texels: places.map(|at| texel(at).map(AtomicU32::new)).collect() }] }
    }

    /// A 2D `rgba8unorm` texture, or `None` unless there are four bytes for each texel.
    pub fn from_rgba8([width, height]: [u32; 2], bytes: &[u8]) -> Option<Self> {
        let texel =
            |[x, y, _]: [u32; 3]| from_fn(|channel| f32::from(bytes[4 * (y * width + x) as usize + channel]) / 255.);
        (!bytes.is_empty() && bytes.len() as u64 == 4 * u64::from(width) * u64::from(height))
            .then(|| Self::new([width, height, 1], texel))
    }

    /// Adds mip levels down to one texel, each the box-filtered half of the one before. Layers stay.
    #[must_use]
    pub fn with_mipmaps(mut self) -> Self {
        loop {
            let level = self.levels.len() - 1;
            let [width, height, layers] = self.levels[level].size;
            if width.max(height) == 1 {
                return self;
            }
            let average = |[x, y, layer]: [u32; 3]| {
                let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| {
                    self.floats(level, [(2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1), layer])
                });
                from_fn(|channel| corners.iter().map(|texel| texel[channel] / 4.).sum())
            };
            let mut next = Self::new([width / 2, height / 2, layers], average);
            self.levels.append(&mut next.levels);
        }
    }

    /// The floats at `[x, y, layer]` of level 0, if that is inside.
    pub fn texel(&self, at: [u32; 3]) -> Option<[f32; 4]> {
        self.integers(at).map(|words| words.map(f32::from_bits))
    }

    /// The same for a texture of integers.
    pub fn integers(&self, at: [u32; 3]) -> Option<[u32; 4]> {
        self.cell(0, at).map(|cell| cell.each_ref().map(|word| word.load(Relaxed)))
    }

    pub(super) fn cell(&self, level: usize, [x, y, layer]: [u32; 3]) -> Option<&[AtomicU32; 4]> {
        let Level { size: [width, height, layers], texels } = self.levels.get(level)?;
        (x < *width && y < *height && layer < *layers).then(|| &texels[((layer * height + y) * width + x) as usize])
    }

    fn floats(&self, level: usize, at: [u32; 3]) -> [f32; 4] {
        self.cell(level, at).map_or([0.; 4], |cell| cell.each_ref().map(|word| f32::from_bits(word.load(Relaxed))))
    }

    pub(super) fn level_count(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn size(&self, level: usize) -> [u32; 3] {
        self.levels[level.min(self.levels.len() - 1)].size
    }

    pub(super) fn sample(&self, sampler: &Sampler, lookup: &Lookup) -> [f32; 4] {
        let (filter, lod) = (
            if lookup.lod > 0. { sampler.min_filter } else { sampler.mag_filter },
            lookup.lod.max(0.).min(self.levels.len() as f32 - 1.),
        );
        let at = |level: f32| self.sample_level(level as usize, filter, sampler, lookup);
        match sampler.mipmap_filter {
            Filter::Linear if lod.fract() > 0. => {
                let (near, far) = (at(lod.floor()), at(lod.ceil()));
                from_fn(|channel| near[channel] + (far[channel] - near[channel]) * lod.fract())
            }
            _ => at((lod - 0.5).ceil()),
        }
    }

    fn sample_level(&self, level: usize, filter: Filter, sampler: &Sampler, lookup: &Lookup) -> [f32; 4] {
        let (size, is_linear) = (self.size(level), filter == Filter::Linear || lookup.gather.is_some());
        let position: [f32; 3] =
            from_fn(|axis| lookup.point[axis] * size[axis] as f32 - if is_linear { 0.5 } else { 0. });
        let fetch = |corner: usize| {
            let at = from_fn(|axis| match axis < lookup.axes {
                true => {
                    let address = if lookup.is_clamped { Address::ClampToEdge } else { sampler.address[axis] };
                    address.apply(
                        i64::from(position[axis].floor() as i32)
                            + i64::from(lookup.offset[axis])
                            + (corner >> axis & 1) as i64,
                        size[axis].into(),
                    )
                }
                false if axis == 2 => lookup.layer.min(size[2] - 1),
                false => 0,
            });
            let texel = self.floats(level, at);
            lookup.reference.map_or(texel, |reference| [sampler.compare.passes(reference, texel[0]).into(); 4])
        };
        if let Some(channel) = lookup.gather {
            return [2, 3, 1, 0].map(|corner| fetch(corner)[channel]);
        }
        (0..if is_linear { 1 << lookup.axes } else { 1 }).fold([0.; 4], |sum, corner| {
            let share =
                |axis: usize| (1. - (corner >> axis & 1) as f32 - (position[axis] - position[axis].floor())).abs();
            let (weight, texel): (f32, _) =
                (if is_linear { (0..lookup.axes).map(share).product() } else { 1. }, fetch(corner));
            from_fn(|channel| sum[channel] + weight * texel[channel])
        })
    }
}

/// One lane's request of a sampler.
pub struct Lookup {
    /// From 0 to 1 along each of the first `axes`.
    pub point: [f32; 3],
    pub axes: usize,
    pub layer: u32,
    pub offset: [i32; 3],
    pub lod: f32,
    pub reference: Option<f32>,
    pub gather: Option<usize>,
    pub is_clamped: bool,
}

/// How a texture is filtered and repeated. The default is wgpu's: nearest, and clamped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampler {
    /// Between texels, when the texture is enlarged.
    pub mag_filter: Filter,
    /// Between texels, when it is shrunk.
    pub min_filter: Filter,
    /// Between mip levels.
    pub mipmap_filter: Filter,
    /// Along each axis.
    pub address: [Address; 3],
    /// For a comparison sampler: the test of the reference against each depth.
    pub compare: Compare,
}

/// How values between two texels or levels are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The nearer one.
    #[default]
    Nearest,
    /// A blend of both.
    Linear,
}

/// What lies outside a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Address {
    /// Its edge.
    #[default]
    ClampToEdge,
    /// Copies of it.
    Repeat,
    /// Copies of it, every other one mirrored.
    MirrorRepeat,
}

impl Address {
    fn apply(self, texel: i64, side: i64) -> u32 {
        let inside = match self {
            Self::ClampToEdge => texel.clamp(0, side - 1),
            Self::Repeat => texel.rem_euclid(side),
            Self::MirrorRepeat => texel.rem_euclid(2 * side).min((-1 - texel).rem_euclid(2 * side)),
        };
        inside as u32
    }
}

/// A test of a new value against a stored one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    /// None passes.
    Never,
    /// `<`
    Less,
    /// `===`
    Equal,
    /// `<=`
    #[default]
    LessEqual,
    /// `>`
    Greater,
    /// `!==`
    NotEqual,
    /// `>=`
    GreaterEqual,
    /// All pass.
    Always,
}

impl Compare {
    pub(super) fn passes(self, new: f32, stored: f32) -> bool {
        let Some(order) = new.partial_cmp(&stored) else { return self == Self::Always };
        match self {
            Self::Never => false,
            Self::Less => order.is_lt(),
            Self::Equal => order.is_eq(),
            Self::LessEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::NotEqual => order.is_ne(),
            Self::GreaterEqual => order.is_ge(),
            Self::Always => true,
        }
    }
}
