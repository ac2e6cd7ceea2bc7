//! What the GeoKeys of a GeoTIFF say of its reference system and units.

use super::srtm::WGS_84;
use crate::formats::report::Checked;
use crate::place::Crs;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_CRS: u16 = 2048;
const PROJECTED_CRS: u16 = 3072;
const VERTICAL_CRS: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const MODEL_IS_PROJECTED: u16 = 1;
const MODEL_IS_GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const USER_DEFINED: u16 = 32767;

/// In metres. The US survey foot is longer by two millionths, which no terrain shows.
pub const FOOT: f64 = 0.3048;
/// EPSG's codes of the foot and the US survey foot.
const UNITS_OF_FEET: [u16; 2] = [9002, 9003];
/// EPSG's codes of NGVD29, Poolbeg, NAVD88 and mean sea level in feet.
const VERTICAL_CRS_IN_FEET: [u16; 6] = [5702, 5754, 6360, 8228, 8050, 8052];

/// The numbers of the tag `GeoKeyDirectory`.
pub struct GeoKeys(pub Vec<u16>);

impl GeoKeys {
    /// After a header, each entry is a key, the tag that holds its value or 0, a count and the value.
    fn get(&self, key: u16) -> Option<u16> {
        let mut entries = self.0.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry.starts_with(&[key, 0])).map(|&[.., value]| value)
    }

    /// An EPSG code.
    fn code(&self, key: u16) -> Option<u16> {
        self.get(key).filter(|code| !matches!(*code, 0 | USER_DEFINED))
    }

    pub fn is_geographic(&self) -> bool {
        match self.get(MODEL_TYPE) {
            Some(MODEL_IS_GEOGRAPHIC) => true,
            Some(MODEL_IS_PROJECTED) => false,
            _ => self.get(PROJECTED_CRS).is_none() && self.code(GEOGRAPHIC_CRS).is_some(),
        }
    }

    pub fn crs(&self) -> Checked<Crs> {
        // Degrees on any datum are near enough to those of WGS 84.
        if self.is_geographic() {
            return Crs::from_epsg(self.code(GEOGRAPHIC_CRS).map_or(WGS_84, u32::from));
        }
        let unknown = "its reference system has no EPSG code; convert it with `gdalwarp -t_srs EPSG:4326`";
        Crs::from_epsg(self.code(PROJECTED_CRS).ok_or(unknown)?.into())
    }

    /// Where in its pixel a sample is: by default a pixel is an area, whose corner has whole coordinates.
    pub fn sample_offset(&self) -> f64 {
        if self.get(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.0 } else { 0.5 }
    }

    /// Whether heights are in feet, if the keys tell.
    pub fn has_heights_in_feet(&self) -> Option<bool> {
        let by_unit = self.code(VERTICAL_UNITS).map(|unit| UNITS_OF_FEET.contains(&unit));
        by_unit.or_else(|| self.code(VERTICAL_CRS).map(|crs| VERTICAL_CRS_IN_FEET.contains(&crs)))
    }
}
