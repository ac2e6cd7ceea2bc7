//! Writes a scene, its baked snow, or both as one self-contained `.glb`.

mod decompose;
mod glb;
mod lamps;
mod materials;
mod meshes;
mod nodes;
mod palette;
mod snow;
mod write;

#[cfg(feature = "window")]
pub(crate) use write::encode;
