//! Writes a scene as one self-contained `.glb`.

mod decompose;
mod glb;
mod materials;
mod meshes;
mod nodes;
mod palette;
mod write;
