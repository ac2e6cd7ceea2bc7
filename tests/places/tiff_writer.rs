//! Writes small GeoTIFFs. The library's unit tests use it too, so it names no crate.

use std::collections::BTreeMap;

pub const WIDTH: u16 = 256;
pub const HEIGHT: u16 = 257;
pub const BITS_PER_SAMPLE: u16 = 258;
pub const COMPRESSION: u16 = 259;
pub const PHOTOMETRIC: u16 = 262;
const STRIP_OFFSETS: u16 = 273;
pub const SAMPLES_PER_PIXEL: u16 = 277;
const STRIP_BYTE_COUNTS: u16 = 279;
const TILE_WIDTH: u16 = 322;
const TILE_HEIGHT: u16 = 323;
const TILE_OFFSETS: u16 = 324;
const TILE_BYTE_COUNTS: u16 = 325;
pub const SAMPLE_FORMAT: u16 = 339;
pub const PIXEL_SCALE: u16 = 33550;
pub const TIE_POINT: u16 = 33922;
pub const TRANSFORMATION: u16 = 34264;
const GEO_KEYS: u16 = 34735;
pub const GDAL_METADATA: u16 = 42112;
pub const GDAL_NODATA: u16 = 42113;

const HEADER_BYTES: usize = 8;

/// A little-endian TIFF of one image.
#[derive(Clone)]
pub struct Tiff {
    /// The type, count and bytes of each tag.
    tags: BTreeMap<u16, (u16, usize, Vec<u8>)>,
    /// One strip, or the tiles.
    pub chunks: Vec<Vec<u8>>,
}

impl Tiff {
    /// A square of floats that does not say where it is.
    pub fn plain(side: u32, height: impl Fn(u32, u32) -> f32) -> Self {
        let samples = (0..side * side).flat_map(|index| height(index % side, index / side).to_le_bytes());
        let tiff = Self { tags: BTreeMap::new(), chunks: vec![samples.collect()] };
        let tiff = tiff.longs(WIDTH, &[side]).longs(HEIGHT, &[side]).shorts(PHOTOMETRIC, &[1]);
        tiff.shorts(BITS_PER_SAMPLE, &[32]).shorts(SAMPLE_FORMAT, &[3])
    }

    /// Puts its north-west corner at 7.5° east and 45.5° north, with pixels of 0.001°.
    pub fn in_degrees(self) -> Self {
        self.at([7.5, 45.5], 0.001).geo_keys(&[(1024, 2), (2048, 4326)])
    }

    pub fn at(self, [x, y]: [f64; 2], step: f64) -> Self {
        self.doubles(TIE_POINT, &[0.0, 0.0, 0.0, x, y, 0.0]).doubles(PIXEL_SCALE, &[step, step, 0.0])
    }

    pub fn geo_keys(self, keys: &[(u16, u16)]) -> Self {
        let entries = keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
        self.shorts(GEO_KEYS, &[1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect::<Vec<_>>())
    }

    pub fn tiled(self, side: u32, chunks: Vec<Vec<u8>>) -> Self {
        Self { chunks, ..self }.longs(TILE_WIDTH, &[side]).longs(TILE_HEIGHT, &[side])
    }

    pub fn text(self, tag: u16, text: &str) -> Self {
        self.with(tag, 2, text.bytes().chain([0]).map(|byte| [byte]))
    }

    pub fn shorts(self, tag: u16, values: &[u16]) -> Self {
        self.with(tag, 3, values.iter().map(|value| value.to_le_bytes()))
    }

    pub fn longs(self, tag: u16, values: &[u32]) -> Self {
        self.with(tag, 4, values.iter().map(|value| value.to_le_bytes()))
    }

    pub fn doubles(self, tag: u16, values: &[f64]) -> Self {
        self.with(tag, 12, values.iter().map(|value| value.to_le_bytes()))
    }

    fn with<const N: usize>(mut self, tag: u16, kind: u16, values: impl Iterator<Item = [u8; N]>) -> Self {
        let bytes: Vec<u8> = values.flatten().collect();
        self.tags.insert(tag, (kind, bytes.len() / N, bytes));
        self
    }

    /// The header, the samples, the long values and then the directory.
    pub fn bytes(&self) -> Vec<u8> {
        let mut body = Vec::new();
        let mut append = |bytes: &[u8]| {
            body.extend(bytes);
            (HEADER_BYTES + body.len() - bytes.len()) as u32
        };
        let offsets: Vec<u32> = self.chunks.iter().map(|chunk| append(chunk)).collect();
        let lengths: Vec<u32> = self.chunks.iter().map(|chunk| chunk.len() as u32).collect();
        let Self { tags, .. } = if self.tags.contains_key(&TILE_WIDTH) {
            self.clone().longs(TILE_OFFSETS, &offsets).longs(TILE_BYTE_COUNTS, &lengths)
        } else {
            self.clone().longs(STRIP_OFFSETS, &offsets).longs(STRIP_BYTE_COUNTS, &lengths)
        };
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, mut value)) in tags {
            if value.len() > 4 {
                value = append(&value).to_le_bytes().into();
            }
            value.resize(4, 0);
            directory.extend(
                [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &(count as u32).to_le_bytes(), &value].concat(),
            );
        }
        let directory_offset = append(&directory);
        [&b"II*\0"[..], &directory_offset.to_le_bytes(), &body, &[0; 4]].concat()
    }
}
