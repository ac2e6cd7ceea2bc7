//! The camera that shows a whole scene.

use super::bounds::Bounds;
use super::camera::{Camera, Projection};
use super::contents::{Instance, Scene};
use super::strays::bounds_without_strays;
use glam::DVec3;
use rayon::prelude::*;

/// The overview's vertical angle, in degrees.
const FOV: f64 = 45.0;
/// The share of the picture that the scene fills.
const FILL: f64 = 0.9;
/// From the scene toward the camera.
const BACK: DVec3 = DVec3::new(0.0, 0.6, 0.8);
/// Toward the top of the picture.
const UP: DVec3 = DVec3::new(0.0, 0.8, -0.6);
/// How many metres away the camera stands if there is nothing to frame.
const DEFAULT_DISTANCE: f64 = 10.0;

impl Scene {
    /// A camera that frames the [subject](Self::subject_bounds) from above and +Z, in a picture `aspect`
    /// times as wide as high.
    pub fn overview(&self, aspect: f64) -> Camera {
        self.overview_of(&self.subject_bounds(), aspect)
    }

    /// The same, for a caller that has the `subject` already.
    pub(crate) fn overview_of(&self, subject: &Bounds, aspect: f64) -> Camera {
        self.framing("overview", subject, aspect)
    }

    /// Likewise for any `bounds`, which are relative to [`Scene::origin`].
    pub(crate) fn framing(&self, name: &str, bounds: &Bounds, aspect: f64) -> Camera {
        let center = self.origin + bounds.center().as_dvec3();
        let distance = distance_to_fit(bounds.half_size().as_dvec3(), aspect);
        Camera {
            name: name.into(),
            eye: center + BACK * distance,
            projection: Projection::Perspective { fov: FOV },
            ..Camera::look_at(BACK, DVec3::ZERO)
        }
    }

    /// A box around what there is to look at, relative to [`Scene::origin`]. It leaves out hidden materials,
    /// backdrops, added ground, and stray instances that lie very far from all the others.
    pub fn subject_bounds(&self) -> Bounds {
        let mut mesh_bounds = self.blocking_bounds();
        for backdrop in self.backdrops_among(&mesh_bounds) {
            let index = backdrop as usize;
            mesh_bounds[index] = self.solid_bounds(&self.meshes[index], true);
        }
        self.bounds_without_strays(&mesh_bounds)
    }

    /// A box around the instances that are not strays, given a box for each mesh.
    pub(crate) fn bounds_without_strays(&self, mesh_bounds: &[Bounds]) -> Bounds {
        let placed = |instance: &Instance| {
            let bounds = mesh_bounds.get(instance.mesh as usize).filter(|bounds| !bounds.is_empty())?;
            Some(bounds.transformed(&instance.scene_from_mesh).into())
        };
        bounds_without_strays(|| self.instances.par_iter().filter_map(placed)).into()
    }
}

/// How far from its centre a box fits into the picture.
fn distance_to_fit(half_size: DVec3, aspect: f64) -> f64 {
    let slope = (FOV / 2.0).to_radians().tan() * FILL;
    // Each side of the view is a plane; back off until it clears the box's farthest corner.
    let sides = [UP / slope, -UP / slope, DVec3::X / (slope * aspect)];
    let distances = sides.map(|side| (BACK + side).abs().dot(half_size));
    let distance = distances.into_iter().fold(0.0, f64::max);
    if distance > 0.0 && distance.is_finite() { distance } else { DEFAULT_DISTANCE }
}
