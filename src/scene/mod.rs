//! What is drawn: meshes, materials, instances, lamps and cameras. Nothing here knows Vulkan or a file format.

mod backdrop;
pub(crate) mod batches;
mod bounds;
mod camera;
mod camera_path;
mod contents;
mod fault;
mod framing;
mod lamp;
mod material;
mod merge;
mod mesh;
mod place;
mod provenance;
mod shape_list;
mod shape_record;
mod shaping;
mod snow_ranges;
pub(crate) mod strays;
mod views;
mod world_bounds;

pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use camera_path::CameraPath;
pub use contents::{Instance, MAX_BUILDINGS, MAX_INSTANCES, Scene};
pub(crate) use fault::{Fault, MAX_COORDINATE};
pub use lamp::{Lamp, MAX_LAMPS, Spot};
pub use material::{AlphaMode, Image, Material, MaterialSnow, MinFilter, Shader, Texture, Wrap};
pub(crate) use merge::Merger;
pub use mesh::{Mesh, Primitive};
pub use place::{LatLon, Place};
pub use provenance::{OutsideFile, Recipe};
#[cfg(feature = "window")]
pub(crate) use shape_list::without;
pub(crate) use shape_list::{Shape, merged, pair_up};
pub use shape_record::ShapeRecord;
pub use shaping::{Area, Growth, MAX_MASK_PIXELS, MAX_SHAPING_POINTS, Track, TrackKind, Zone};
pub(crate) use world_bounds::WorldBounds;
