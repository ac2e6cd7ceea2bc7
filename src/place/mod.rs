//! Sets data of real places upright on a map, and gives it ground. Nothing here knows a file format.

mod border;
mod cameras;
mod chunks;
mod crs;
mod elevation;
mod epsg;
mod frame;
mod ground;
mod land;
pub mod map;
pub mod polygon;
mod roads;
mod site;
mod top_view;
mod town;

pub use chunks::Chunks;
pub use crs::{AxisOrder, Crs};
pub use elevation::{Elevation, HeightGrid, Layer, Raster};
pub use frame::{MapFrame, earth_centred, geodetic, middle_of};
pub use land::Land;
pub use site::{PlaceFile, Placed, Site};
