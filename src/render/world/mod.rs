//! What is drawn: meshes, materials, textures and instances, which may change between any two frames.
//!
//! An edit only notes what has changed. The next frame does the work for all of them at once, on all
//! cores, and uploads just the rows that they touch. Loading is the same with everything changed.

mod backdrops;
mod catalog;
mod changes;
mod features;
mod ids;
mod instances;
mod lamps;
mod materials;
mod meshes;
mod shaping;
mod tables;
mod textures;
mod threads;
mod user_shaders;
#[expect(clippy::module_inception, reason = "the folder's other files are its parts")]
mod world;

pub use catalog::Model;
pub(super) use changes::{Changed, Revision};
pub use ids::{Id, InstanceId, MaterialId, MeshId, TextureId};
pub(crate) use instances::Ceiling;
pub(super) use meshes::{Extras, Lookout};
pub use shaping::{TrackId, ZoneId};
pub use world::World;
