//! Reads the first band of the first image of a GeoTIFF.

use super::geo_keys::{FOOT, GeoKeys};
use super::height_or_void;
use crate::formats::gltf::limits::check_count;
use crate::formats::report::{Checked, contain_panics};
use crate::place::{Crs, HeightGrid, Raster, earth_centred};
use glam::{DAffine2, DVec2, USizeVec2};
use std::io::Cursor;
use tiff::decoder::{ChunkType, DecodingResult, Limits, ifd::Value};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

/// With those that pad its tiles. A degree square at a third of an arc second fits.
const MAX_SAMPLES: u64 = 1 << 27;
/// Deflate and LZW cannot pack so many.
const MAX_SAMPLES_PER_BYTE: u64 = 4096;
/// It marks a void even where the file does not say so.
const USUAL_NO_DATA: f64 = -9999.0;
const GDAL_METADATA: Tag = Tag::Unknown(42112);

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

pub fn parse(bytes: &[u8]) -> Checked<Raster> {
    contain_panics(|| {
        let mut limits = Limits::default();
        limits.decoding_buffer_size = MAX_SAMPLES as usize * size_of::<f64>();
        limits.intermediate_buffer_size = bytes.len();
        let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(explain)?.with_limits(limits);
        check_bands(&mut decoder)?;

        let coordinates_from_raster = transformation(&mut decoder)?;
        let keys = GeoKeys(tag(&mut decoder, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?);
        let crs = keys.crs()?;
        let to_sample = DAffine2::from_translation(DVec2::splat(keys.sample_offset()));
        let grid_is_in_feet = is_in_feet(&crs, coordinates_from_raster.translation);
        let encoding = Encoding::of(&mut decoder, &keys, grid_is_in_feet)?;
        Ok(Raster {
            grid: read_grid(&mut decoder, &encoding, bytes.len() as u64)?,
            crs,
            is_geographic: keys.is_geographic(),
            coordinates_from_pixel: coordinates_from_raster * to_sample,
        })
    })
}

fn explain(error: TiffError) -> String {
    match error {
        TiffError::IoError(error) => format!("the TIFF is truncated or corrupt: {error}"),
        TiffError::UnsupportedError(error) => {
            format!(
                "this TIFF is not supported ({error}); rewrite it with `gdal_translate -co COMPRESS=DEFLATE`"
            )
        }
        error => format!("the TIFF is corrupt: {error}"),
    }
}

/// Its value, which is empty if the file lacks it.
fn tag<T: Default>(
    decoder: &mut Decoder,
    tag: Tag,
    convert: fn(Value) -> Result<T, TiffError>,
) -> Checked<T> {
    decoder.find_tag(tag).map_err(explain)?.map_or(Ok(T::default()), convert).map_err(explain)
}

fn check_bands(decoder: &mut Decoder) -> Checked<()> {
    match decoder.colortype() {
        // A second band is a mask, or an estimate of the error.
        Ok(ColorType::Gray(8 | 16 | 32 | 64)) => Ok(()),
        Ok(ColorType::Multiband { bit_depth: 8 | 16 | 32 | 64, num_samples: 2 }) => Ok(()),
        _ => Err("this TIFF is a picture, not one band of heights".into()),
    }
}

fn transformation(decoder: &mut Decoder) -> Checked<DAffine2> {
    let matrix = tag(decoder, Tag::ModelTransformationTag, Value::into_f64_vec)?;
    let tie_point = tag(decoder, Tag::ModelTiepointTag, Value::into_f64_vec)?;
    let scale = tag(decoder, Tag::ModelPixelScaleTag, Value::into_f64_vec)?;
    let transformation = match (&tie_point[..], &scale[..], &matrix[..]) {
        (&[column, row, _, x, y, ..], &[width, height, ..], _) => {
            let step = DVec2::new(width, -height);
            DAffine2::from_scale_angle_translation(
                step,
                0.0,
                DVec2::new(x, y) - step * DVec2::new(column, row),
            )
        }
        // The first two rows of a 4 by 4 matrix.
        (.., &[xx, xy, _, x, yx, yy, _, y, ..]) => DAffine2::from_cols_array(&[xx, yx, xy, yy, x, y]),
        _ => return Err("this is a plain TIFF, not a GeoTIFF: it does not say where it is".into()),
    };
    if !transformation.is_finite() || !transformation.matrix2.determinant().is_normal() {
        return Err("its pixels have no finite size and position".into());
    }
    Ok(transformation)
}

/// Whether a step of one in `crs` is about a foot. Web Mercator's metre is that short only far in the north.
fn is_in_feet(crs: &Crs, point: DVec2) -> bool {
    const TOLERANCE: f64 = 0.001;
    let position = |point| crs.to_lat_lon(point).map(|point| earth_centred(point, 0.0));
    let ends = position(point).zip(position(point + DVec2::Y));
    ends.is_some_and(|(from, to)| (from.distance(to) - FOOT).abs() < TOLERANCE)
}

/// How samples stand for heights.
struct Encoding {
    no_data: Option<f32>,
    /// To metres.
    scale: f64,
    offset: f64,
}

impl Encoding {
    /// Heights without a unit of their own have that of the grid.
    fn of(decoder: &mut Decoder, keys: &GeoKeys, grid_is_in_feet: bool) -> Checked<Self> {
        let no_data = tag(decoder, Tag::GdalNodata, Value::into_string)?;
        let metadata =
            tag(decoder, GDAL_METADATA, Value::into_string).unwrap_or_default().to_ascii_lowercase();
        // GDAL writes `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
        let item = |role: &str| Some(metadata.split_once(&format!("role=\"{role}\">"))?.1.split_once('<')?.0);
        let number = |role| item(role)?.trim().parse::<f64>().ok();
        let names_feet =
            item("unittype").map(|unit| ["ft", "foot", "feet"].iter().any(|it| unit.contains(it)));
        let unit =
            if keys.has_heights_in_feet().or(names_feet).unwrap_or(grid_is_in_feet) { FOOT } else { 1.0 };
        Ok(Self {
            no_data: no_data.trim().parse().ok(),
            scale: unit * number("scale").unwrap_or(1.0),
            offset: unit * number("offset").unwrap_or(0.0),
        })
    }

    fn height(&self, sample: f64) -> f32 {
        let is_void =
            self.no_data == Some(sample as f32) || sample == USUAL_NO_DATA || sample == f64::from(i16::MIN);
        if is_void { f32::NAN } else { height_or_void(sample * self.scale + self.offset) }
    }

    fn heights(&self, samples: DecodingResult) -> Vec<f32> {
        match samples {
            DecodingResult::U8(samples) => self.convert(samples, f64::from),
            DecodingResult::U16(samples) => self.convert(samples, f64::from),
            DecodingResult::U32(samples) => self.convert(samples, f64::from),
            DecodingResult::U64(samples) => self.convert(samples, |sample| sample as f64),
            DecodingResult::I8(samples) => self.convert(samples, f64::from),
            DecodingResult::I16(samples) => self.convert(samples, f64::from),
            DecodingResult::I32(samples) => self.convert(samples, f64::from),
            DecodingResult::I64(samples) => self.convert(samples, |sample| sample as f64),
            DecodingResult::F16(samples) => self.convert(samples, f64::from),
            DecodingResult::F32(samples) => self.convert(samples, f64::from),
            DecodingResult::F64(samples) => self.convert(samples, f64::from),
        }
    }

    fn convert<T>(&self, samples: Vec<T>, to_number: impl Fn(T) -> f64) -> Vec<f32> {
        samples.into_iter().map(|sample| self.height(to_number(sample))).collect()
    }
}

/// Reads strips or tiles one by one, as a sparse file leaves out those that are all void.
fn read_grid(decoder: &mut Decoder, encoding: &Encoding, file_bytes: u64) -> Checked<HeightGrid> {
    let to_size = |(width, height): (u32, u32)| USizeVec2::new(width as usize, height as usize);
    let size = to_size(decoder.dimensions().map_err(explain)?);
    let mut chunk_size = to_size(decoder.chunk_dimensions());
    chunk_size.y = chunk_size.y.min(size.y);
    let chunks = USizeVec2::new(size.x.div_ceil(chunk_size.x), size.y.div_ceil(chunk_size.y));
    let padded = (chunks * chunk_size).as_u64vec2();
    let samples = padded.x.saturating_mul(padded.y);
    check_count(samples, MAX_SAMPLES, "samples")
        .map_err(|cause| format!("{cause}; cut the town out with `gdal_translate -projwin`"))?;
    if samples > file_bytes * MAX_SAMPLES_PER_BYTE {
        return Err(format!("it is truncated or corrupt: {file_bytes} bytes cannot hold {samples} samples"));
    }

    let lengths = chunk_lengths(decoder, file_bytes)?;
    let mut heights = vec![f32::NAN; size.element_product()];
    for index in (0..chunks.element_product()).filter(|&index| lengths.get(index) != Some(&0)) {
        let chunk = encoding.heights(decoder.read_chunk(index as u32).map_err(explain)?);
        let corner = USizeVec2::new(index % chunks.x, index / chunks.x) * chunk_size;
        let extent = chunk_size.min(size - corner);
        let bands = chunk.len() / extent.element_product();
        for (row, samples) in chunk.chunks(extent.x * bands).enumerate() {
            let targets = &mut heights[(corner.y + row) * size.x + corner.x..];
            targets.iter_mut().zip(samples.iter().step_by(bands)).for_each(|(to, &from)| *to = from);
        }
    }
    Ok(HeightGrid { size, heights })
}

/// The bytes of each strip or tile, all of which are within the file.
fn chunk_lengths(decoder: &mut Decoder, file_bytes: u64) -> Checked<Vec<u64>> {
    let (offsets, lengths) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    let offsets = tag(decoder, offsets, Value::into_u64_vec)?;
    let lengths = tag(decoder, lengths, Value::into_u64_vec)?;
    if offsets.iter().zip(&lengths).any(|(offset, &length)| offset.saturating_add(length) > file_bytes) {
        return Err("the file is truncated: its samples run past its end".into());
    }
    Ok(lengths)
}
