//! The steps of an export.

use super::glb::Glb;
use super::palette::Palette;
use super::{lamps, materials, nodes, snow};
use crate::bake::BakedSnow;
use crate::messages::refusal;
use crate::output::Metadata;
use crate::scene::Scene;
use crate::{Result, output};
use serde_json::json;
use std::borrow::Cow;
use std::path::Path;

impl Scene {
    /// Writes the meshes, materials, textures, instances, lamps and cameras as a `.glb`. Settings and hidden triangles
    /// are left out, and so is the snow, which [`Renderer::bake`](crate::Renderer::bake) gives.
    ///
    /// It refuses a scene with [`outside_files`](Self::outside_files) until their folders are
    /// [allowed](Self::allow_folder). If it fails, a file that was at `path` stays as it was.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), Some(self), None)
    }
}

impl BakedSnow {
    /// Writes the snow as a `.glb` that needs no extension. If it fails, a file that was at `path` stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), None, Some(self))
    }

    /// The same, with all that [`Scene::export`] writes.
    pub fn save_with_scene(&self, scene: &Scene, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), Some(scene), Some(self))
    }
}

fn write(path: &Path, scene: Option<&Scene>, snow: Option<&BakedSnow>) -> Result<()> {
    scene.map_or(Ok(()), Scene::check_outside_files)?;
    let parts =
        encode(scene, snow).map_err(|cause| refusal(format!("cannot export {}: {cause}", path.display())))?;
    output::GLB.write(path, |file| parts.iter().try_for_each(|part| file.write_all(part)))
}

/// The file, in parts to write one after another.
pub(crate) fn encode<'a>(
    scene: Option<&'a Scene>,
    snow: Option<&'a BakedSnow>,
) -> std::result::Result<Vec<Cow<'a, [u8]>>, String> {
    let mut glb = Glb::default();
    let mut roots = Vec::new();
    // The scene comes first, since its materials keep their indices.
    if let Some(scene) = scene {
        let palette = Palette::new(scene);
        materials::add(&mut glb, scene, &palette)?;
        roots = nodes::add(&mut glb, scene, &palette)?;
        roots.extend(lamps::add(&mut glb, &scene.lamps)?);
    }
    if let Some(snow) = snow {
        roots.push(snow::add(&mut glb, snow)?);
    }
    glb.add("scenes", json!({ "nodes": roots }));
    let metadata = scene.map(Metadata::of).or(snow.map(|snow| snow.metadata.clone()));
    glb.finish(&metadata.unwrap_or_default())
}
