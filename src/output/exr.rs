//! OpenEXR files.

use super::file_kind::{FileKind, head};
use super::linear_image::{LinearImage, LinearPixel};
use super::metadata::Metadata;
use crate::Result;
use exr::prelude::{
    Blocks, Compression, Encoding, Image, LineOrder, SpecificChannels, Text, Vec2, WritableImage,
};
use std::io::{self, Cursor, ErrorKind, Write};
use std::path::Path;

/// An OpenEXR image.
pub const EXR: FileKind = FileKind::new("an OpenEXR image", |file| head(file).starts_with(&MAGIC_NUMBER));

const MAGIC_NUMBER: [u8; 4] = [0x76, 0x2f, 0x31, 0x01];

const ENCODING: Encoding =
    Encoding { compression: Compression::RLE, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };

/// Encodes `image` as one scanline part with the 32-bit channels `R`, `G`, `B`, `A`, `Z`, `N.X`, `N.Y`,
/// `N.Z`, `snow.cover` and `snow.depth`. Its compression is lossless, and favours speed over size.
pub fn encode_exr(image: &LinearImage, writer: &mut dyn Write) -> io::Result<()> {
    encode_exr_with(image, &Metadata::default(), writer)
}

/// As [`encode_exr`], with the copyright as the `owner` attribute, in UTF-8.
pub fn encode_exr_with(image: &LinearImage, metadata: &Metadata, writer: &mut dyn Write) -> io::Result<()> {
    let [width, height] = image.size.map(|side| side as usize);
    let count = image.pixels.len();
    if count == 0 || width.checked_mul(height) != Some(count) {
        let cause = format!("{count} pixels do not make a picture of {width}x{height}");
        return Err(io::Error::new(ErrorKind::InvalidInput, cause));
    }
    let samples_at = |position: Vec2<usize>| {
        let pixel: &LinearPixel = &image.pixels[position.y() * width + position.x()];
        let [red, green, blue, alpha] = pixel.color;
        let [normal_x, normal_y, normal_z] = pixel.normal;
        (red, green, blue, alpha, pixel.z, normal_x, normal_y, normal_z, pixel.snow_cover, pixel.snow_depth)
    };
    let channels = SpecificChannels::build()
        .with_channel::<f32>("R")
        .with_channel::<f32>("G")
        .with_channel::<f32>("B")
        .with_channel::<f32>("A")
        .with_channel::<f32>("Z")
        .with_channel::<f32>("N.X")
        .with_channel::<f32>("N.Y")
        .with_channel::<f32>("N.Z")
        .with_channel::<f32>("snow.cover")
        .with_channel::<f32>("snow.depth")
        .with_pixel_fn(samples_at);
    let mut file = Image::from_encoded_channels((width, height), ENCODING, channels);
    let owner = metadata.copyright.as_ref().map(|text| Text::from_slice_unchecked(text.as_bytes()));
    file.layer_data.attributes.owner = owner;
    // The encoder goes back to fill in a table of offsets, which a pipe would not allow.
    let mut bytes = Cursor::new(Vec::new());
    file.write().to_buffered(&mut bytes).map_err(io::Error::other)?;
    writer.write_all(bytes.get_ref())
}

/// Writes `image` to `path` as [`encode_exr`] does, atomically. It replaces no file of another kind.
pub fn write_exr(path: &Path, image: &LinearImage) -> Result<()> {
    EXR.write(path, |writer| encode_exr(image, writer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_channel_comes_back_exactly_from_one_scanline_part() {
        let pixel = |index: u16| {
            let base = f32::from(index);
            LinearPixel {
                color: [1e6 + base, 0.1 + base, 0.2 + base, 0.3 + base],
                normal: [-0.4 - base, 0.5 + base, 0.6 + base],
                z: if index == 0 { f32::INFINITY } else { 12_345.678 + base },
                snow_cover: 0.7 + base,
                snow_depth: 0.8 + base,
            }
        };
        let image = LinearImage { size: [3, 40], pixels: (0..120).map(pixel).collect() };
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.exr");
        write_exr(&path, &image).unwrap();
        write_exr(&path, &image).expect("it replaces its own kind");

        let parts = exr::prelude::read_all_flat_layers_from_file(&path).unwrap().layer_data;
        let [part] = &parts[..] else { panic!("{} parts", parts.len()) };
        assert_eq!((part.size, part.encoding.blocks), ((3, 40).into(), Blocks::ScanLines));
        let sample = |name: &str, index: usize| {
            let channel = part.channel_data.list.iter().find(|channel| channel.name == *name).unwrap();
            channel.sample_data.value_by_flat_index(index).to_f32()
        };
        let read = |index| LinearPixel {
            color: ["R", "G", "B", "A"].map(|name| sample(name, index)),
            normal: ["N.X", "N.Y", "N.Z"].map(|name| sample(name, index)),
            z: sample("Z", index),
            snow_cover: sample("snow.cover", index),
            snow_depth: sample("snow.depth", index),
        };
        assert_eq!((0..120).map(read).collect::<Vec<_>>(), image.pixels);
    }

    #[test]
    fn a_size_that_does_not_match_the_pixels_is_refused() {
        for (size, count) in [([2, 2], 3), ([0, 0], 0)] {
            let image = LinearImage { size, pixels: vec![LinearPixel::default(); count] };
            assert!(encode_exr(&image, &mut Vec::new()).is_err());
        }
    }
}
