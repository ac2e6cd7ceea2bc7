//! The steps of an export.

use super::glb::Glb;
use super::palette::Palette;
use super::{materials, nodes};
use crate::messages::refusal;
use crate::scene::Scene;
use crate::{Result, output};
use std::path::Path;

impl Scene {
    /// Writes the meshes, materials, textures, instances and cameras as a `.glb`. Settings and hidden triangles
    /// are left out.
    ///
    /// It refuses a scene with [`outside_files`](Self::outside_files) until their folders are
    /// [allowed](Self::allow_folder). If it fails, a file that was at `path` stays as it was.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        self.check_outside_files()?;
        let path = path.as_ref();
        let refuse = |cause| refusal(format!("cannot export {}: {cause}", path.display()));
        let palette = Palette::new(self);
        let mut glb = Glb::default();
        materials::add(&mut glb, self, &palette).map_err(refuse)?;
        nodes::add(&mut glb, self, &palette).map_err(refuse)?;
        let parts = glb.finish().map_err(refuse)?;
        output::GLB.write(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
    }
}
