//! Sets data of real places upright on a map, and gives it ground. Nothing here knows a file format.

mod chunks;
mod crs;
mod elevation;
mod epsg;
mod frame;
pub mod map;
pub mod polygon;
mod site;

pub use chunks::Chunks;
pub use crs::{AxisOrder, Crs};
pub use elevation::Elevation;
pub use frame::{MapFrame, earth_centred, geodetic, middle_of};
pub use site::{PlaceFile, Placed, Site};
