//! What the panel knows of a scene, whose meshes and instances stay with the renderer.

use crate::scene::Bounds;
use crate::{Camera, Scene};
use glam::DVec3;
use std::path::Path;

/// In metres.
const EMPTY_SCENE_SIZE: f64 = 10.0;

pub(super) struct Document {
    /// The scene's cameras, settings and recipe, as loaded.
    pub outline: Scene,
    pub overview: Camera,
    pub instances: usize,
    pub triangles: u64,
    bounds: Bounds,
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
        Self {
            outline,
            overview: scene.overview(aspect),
            instances: scene.instances.len(),
            triangles: scene.triangle_count(),
            bounds: scene.subject_bounds(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.outline.recipe.path.as_deref()
    }

    pub fn center(&self) -> DVec3 {
        self.outline.origin + self.bounds.center().as_dvec3()
    }

    /// The length of the scene's diagonal, in metres.
    pub fn size(&self) -> f64 {
        let diagonal = 2.0 * self.bounds.half_size().as_dvec3().length();
        if diagonal.is_normal() { diagonal } else { EMPTY_SCENE_SIZE }
    }

    pub fn cameras(&self) -> impl Iterator<Item = &Camera> + Clone {
        self.outline.cameras.iter().chain([&self.overview])
    }
}
