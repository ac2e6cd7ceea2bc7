//! Writes a scene as one self-contained `.glb`.

mod decompose;
mod glb;
mod materials;
mod meshes;
mod nodes;
mod palette;

use crate::scene::Scene;
use crate::{Error, Result, output};
use glb::Glb;
use std::path::Path;

impl Scene {
    /// Writes the meshes, materials, textures, instances and cameras as a `.glb`. Settings are left out.
    ///
    /// If this fails, a file that was at `path` stays as it was.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let refuse = |cause| Error::Input(format!("cannot export {}: {cause}", path.display()));
        let (mut glb, palette) = (Glb::default(), palette::Palette::new(self));
        materials::add(&mut glb, self, &palette).map_err(refuse)?;
        nodes::add(&mut glb, self, &palette).map_err(refuse)?;
        let parts = glb.finish().map_err(refuse)?;
        output::GLB.write(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
    }
}
