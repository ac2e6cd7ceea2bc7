//! OpenEXR files.

use super::file_kind::{FileKind, head};
use super::linear_image::{LinearImage, LinearPixel};
use crate::Result;
use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, Encoding, FlatSamples, Image, LineOrder, WritableImage,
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
    let [width, height] = image.size.map(|side| side as usize);
    let count = image.pixels.len();
    if count == 0 || width.checked_mul(height) != Some(count) {
        let cause = format!("{count} pixels do not make a picture of {width}x{height}");
        return Err(io::Error::new(ErrorKind::InvalidInput, cause));
    }
    let channel = |name: &str, sample: fn(&LinearPixel) -> f32| {
        AnyChannel::new(name, FlatSamples::F32(image.pixels.iter().map(sample).collect()))
    };
    let channels = vec![
        channel("R", |pixel| pixel.color[0]),
        channel("G", |pixel| pixel.color[1]),
        channel("B", |pixel| pixel.color[2]),
        channel("A", |pixel| pixel.color[3]),
        channel("Z", |pixel| pixel.z),
        channel("N.X", |pixel| pixel.normal[0]),
        channel("N.Y", |pixel| pixel.normal[1]),
        channel("N.Z", |pixel| pixel.normal[2]),
        channel("snow.cover", |pixel| pixel.snow_cover),
        channel("snow.depth", |pixel| pixel.snow_depth),
    ];
    let file = Image::from_encoded_channels((width, height), ENCODING, AnyChannels::sort(channels.into()));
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
