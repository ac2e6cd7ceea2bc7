//! What the panel knows of a scene, whose meshes and instances stay with the renderer.

use crate::scene::Bounds;
use crate::settings::SETTINGS;
use crate::{Camera, Scene, Settings};
use std::path::Path;

pub(super) struct Document {
    /// The scene's cameras, settings and recipe, as loaded.
    pub outline: Scene,
    pub overview: Camera,
    pub bounds: Bounds,
    pub instances: usize,
    pub triangles: u64,
}

impl Document {
    pub fn of(scene: &Scene, aspect: f64) -> Self {
        let outline = Scene {
            cameras: scene.cameras.clone(),
            camera_paths: scene.camera_paths.clone(),
            origin: scene.origin,
            settings: scene.settings.clone(),
            recipe: scene.recipe.clone(),
            ..Scene::default()
        };
        let (instances, triangles) = (scene.instances.len(), scene.triangle_count());
        Self { outline, overview: scene.overview(aspect), bounds: scene.bounds(), instances, triangles }
    }

    pub fn path(&self) -> Option<&Path> {
        self.outline.recipe.path.as_deref()
    }

    /// The length of the scene's diagonal, in metres.
    pub fn size(&self) -> f64 {
        Some(2.0 * self.bounds.half_size().as_dvec3().length())
            .filter(|size| size.is_normal())
            .unwrap_or(10.0)
    }

    pub fn cameras(&self) -> impl Iterator<Item = &Camera> + Clone {
        self.outline.cameras.iter().chain([&self.overview])
    }
}

/// The settings after a reload: what the file changed comes from the file, and the panel's other edits stay.
pub(super) fn merge(old_file: &Settings, edited: &Settings, new_file: &Settings) -> Settings {
    let mut merged = new_file.clone();
    for setting in SETTINGS {
        // As text, an image is its path, which is the same after a reload.
        let [old, own, new] = [old_file, edited, new_file].map(|settings| setting.get(settings).to_string());
        if old == new && own != old {
            // The panel has already checked this value.
            setting.set(&mut merged, setting.get(edited)).ok();
        }
    }
    if old_file.keyframes == new_file.keyframes {
        merged.keyframes = edited.keyframes.clone();
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reload_keeps_the_edits_that_the_file_did_not_touch() {
        let [old_file, mut edited, mut new_file] = <[Settings; 3]>::default();
        (edited.snow.depth, edited.snow.melt) = (1.0, 0.5);
        (new_file.snow.melt, new_file.light.haze) = (0.75, 3.0);
        edited.keyframes.add("snow.fall", 5.0, 1.0).unwrap();
        let merged = merge(&old_file, &edited, &new_file);
        assert_eq!((merged.snow.depth, merged.snow.melt, merged.light.haze), (1.0, 0.75, 3.0));
        assert!(merged.keyframes.animates("snow.fall"));
    }
}
