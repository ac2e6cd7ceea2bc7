//! Turns files into scenes, and scenes into files.

#[cfg(feature = "places")]
mod cityjson;
#[cfg(feature = "places")]
mod encoding;
mod environment;
pub(crate) mod export;
#[cfg(all(test, feature = "places"))]
mod fixtures;
#[cfg(feature = "places")]
mod geojson;
mod gltf;
#[cfg(feature = "places")]
mod json;
mod kind;
#[cfg(feature = "places")]
mod linked_files;
#[cfg(feature = "places")]
mod obj;
mod origin;
#[cfg(feature = "places")]
mod osm;
mod outside;
#[cfg(feature = "places")]
mod polygons;
pub(crate) mod report;
mod scene_file;
pub(crate) mod srgb;
#[cfg(feature = "places")]
mod terrain;
#[cfg(feature = "places")]
mod tiles;
mod uri;
