//! PNG files, and the picture that stands in for one.

use crate::session::Session;
use anyhow::{Context, ensure};
use naga_ts::reflect::{Dimension, Reflection, ResourceKind, Texel};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub struct Image {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

impl Image {
    /// A magenta checkerboard, of one row for a 1D texture.
    pub fn placeholder(dimension: Dimension) -> Self {
        let size = [64, if dimension == Dimension::D1 { 1 } else { 64 }];
        let texel = |index: u32| {
            if (index % 64 / 8 + index / 64 / 8).is_multiple_of(2) { [255, 0, 255, 255] } else { [40, 40, 40, 255] }
        };
        Self { size, rgba: (0..size[0] * size[1]).flat_map(texel).collect() }
    }

    /// The size of a texture that has this picture on each face.
    pub fn extent(&self, dimension: Dimension) -> [u32; 3] {
        [self.size[0], self.size[1], if matches!(dimension, Dimension::Cube | Dimension::CubeArray) { 6 } else { 1 }]
    }
}

pub fn load(
    reflection: &Reflection,
    files: &[(String, PathBuf)],
    session: &mut Session,
) -> anyhow::Result<BTreeMap<String, Image>> {
    let mut images = BTreeMap::new();
    for (name, path) in files {
        let kind = reflection.resource(name).map(|resource| &resource.kind);
        ensure!(
            matches!(
                kind,
                Some(ResourceKind::Texture {
                    dimension: Dimension::D2 | Dimension::D2Array,
                    texel: Texel::F32,
                    multisampled: false,
                    ..
                })
            ),
            "the shader has no `texture_2d<f32>` called `{name}`"
        );
        images.insert(
            name.clone(),
            decode(&session.read(path)?).with_context(|| format!("cannot read {} as a PNG", path.display()))?,
        );
    }
    Ok(images)
}

fn decode(bytes: &[u8]) -> anyhow::Result<Image> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let size = <[u32; 2]>::from(reader.info().size());
    ensure!(size.iter().all(|side| *side <= 8192), "a side is over 8192 pixels");
    let mut pixels = vec![0; reader.output_buffer_size().context("it is too large")?];
    let rgba = match reader.next_frame(&mut pixels)?.color_type {
        png::ColorType::GrayscaleAlpha => {
            pixels.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => pixels,
    };
    Ok(Image { size, rgba })
}

pub fn encode([width, height]: [u32; 2], pixels: &[u8]) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(bytes)
}
