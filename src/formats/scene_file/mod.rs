//! Scene files and their `KEY=VALUE` overrides.
//!
//! Text becomes a checked description first, so that a mistake is refused before any model is loaded.

mod assemble;
mod cameras;
mod date;
mod description;
mod field;
mod join;
mod keys;
mod lamps;
mod load;
mod masks;
mod materials;
mod place;
mod placements;
#[cfg_attr(not(feature = "places"), path = "gltf_only.rs")]
mod real_places;
mod save;
mod shapes;
mod source;
mod table;
mod text;

pub(super) use text::read_bytes;
