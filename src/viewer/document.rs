//! What the panel knows of a scene, whose meshes and instances stay with the renderer.

use crate::output::Metadata;
use crate::scene::{Bounds, Shape, Track};
use crate::{Camera, Scene};
use glam::DVec3;
use std::path::Path;
use std::sync::Arc;

/// In metres.
const EMPTY_SCENE_SIZE: f64 = 10.0;

pub(super) struct Document {
    /// The scene's cameras, settings and recipe, as loaded.
    pub outline: Scene,
    /// Its zones and tracks, as loaded.
    pub shapes: Arc<Vec<Shape>>,
    /// The seconds until its keyframes, cameras and tracks have come to their ends.
    pub duration: f64,
    pub overview: Camera,
    pub instances: usize,
    pub triangles: u64,
    pub metadata: Metadata,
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
        let bounds = scene.subject_bounds();
        Self {
            outline,
            shapes: Arc::new(scene.recipe.shapes.list(&scene.zones, &scene.tracks)),
            duration: scene.tracks.iter().filter_map(end_of_growth).fold(scene.duration(), f64::max),
            overview: scene.overview_of(&bounds, aspect),
            instances: scene.instances.len(),
            triangles: scene.triangle_count(),
            metadata: Metadata::of(scene),
            bounds,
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

    /// The least and the greatest y.
    pub fn heights(&self) -> [f64; 2] {
        let bounds = Some(self.bounds).filter(|bounds| !bounds.is_empty());
        let heights = bounds.map_or([0.0; 2], |bounds| [bounds.min.y, bounds.max.y]);
        heights.map(|y| self.outline.origin.y + f64::from(y))
    }

    pub fn cameras(&self) -> impl Iterator<Item = &Camera> + Clone {
        self.outline.cameras.iter().chain([&self.overview])
    }
}

fn end_of_growth(track: &Track) -> Option<f64> {
    let growth = track.growth?;
    let length: f64 = track.path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    Some(growth.start + length / f64::from(growth.speed))
}
