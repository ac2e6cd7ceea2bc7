//! A camera that orbits, pans, zooms and flies.

use super::pick::Ray;
use crate::Camera;
use crate::scene::Projection;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;

/// The range of the distance to the pivot, in scene sizes.
const MIN_DISTANCE: f64 = 1e-4;
const MAX_DISTANCE: f64 = 100.0;

/// Every movement scales with the distance to the pivot, so it suits a doll's house and a city alike.
#[derive(Clone)]
pub(super) struct Rig {
    pub camera: Camera,
    /// From the eye to the point that it orbits, straight ahead.
    pub distance: f64,
    /// The length of the scene's diagonal.
    pub scene_size: f64,
}

impl Rig {
    pub fn pivot(&self) -> DVec3 {
        self.camera.eye + self.camera.forward() * self.distance
    }

    /// Turns right and down by these radians, no farther than straight up or down.
    pub fn look(&mut self, angles: DVec2) {
        let pitch = self.camera.forward().y.clamp(-1.0, 1.0).asin();
        let tilt = (pitch - angles.y).clamp(-FRAC_PI_2, FRAC_PI_2) - pitch;
        let turned = DQuat::from_rotation_y(-angles.x) * self.camera.rotation * DQuat::from_rotation_x(tilt);
        self.camera.rotation = turned.normalize();
    }

    pub fn orbit(&mut self, angles: DVec2) {
        let pivot = self.pivot();
        self.look(angles);
        self.camera.eye = pivot - self.camera.forward() * self.distance;
    }

    /// Drags the pivot right and down by these shares of the picture's height.
    pub fn pan(&mut self, shares: DVec2) {
        self.camera.eye -= self.on_picture(shares * 2.0);
    }

    /// Multiplies the distance to the pivot. Close to it, the pivot gives way, so that zooming never stalls.
    pub fn zoom(&mut self, factor: f64) {
        let before = self.distance;
        let wanted = before * factor;
        let forward = self.camera.forward();
        self.set_distance(wanted);
        match &mut self.camera.projection {
            Projection::Orthographic { half_height } => *half_height *= self.distance / before,
            Projection::Perspective { .. } => {
                self.camera.eye += forward * (before - self.distance.min(wanted))
            }
        }
    }

    /// Moves the pivot, within reach of the scene.
    pub fn set_distance(&mut self, distance: f64) {
        let min = self.scene_size * MIN_DISTANCE;
        // A camera that starts farther off may stay there.
        let max = self.distance.max(self.scene_size * MAX_DISTANCE);
        self.distance = distance.clamp(min, max);
    }

    /// Moves right, up and back, in distances to the pivot. Up is the world's.
    pub fn fly(&mut self, steps: DVec3) {
        let along_view = self.camera.rotation * steps.with_y(0.0);
        let upward = DVec3::Y * steps.y;
        self.camera.eye += (along_view + upward) * self.distance;
    }

    /// Where the line of sight meets the picture, in half heights right and down from the middle.
    pub fn principal_point(&self) -> DVec2 {
        2.0 * DVec2::new(-self.camera.shift.x, self.camera.shift.y)
    }

    /// The ray through a point, in half heights right and down from the middle.
    pub fn ray(&self, point: DVec2) -> Ray {
        let eye = self.camera.eye;
        let offset = self.on_picture(point - self.principal_point());
        match self.camera.projection {
            Projection::Perspective { .. } => {
                Ray { origin: eye, direction: (self.pivot() - eye + offset).normalize() }
            }
            Projection::Orthographic { .. } => Ray { origin: eye + offset, direction: self.camera.forward() },
        }
    }

    /// The point whose [`ray`](Self::ray) meets `position`; `None` behind the camera.
    pub fn project(&self, position: DVec3) -> Option<DVec2> {
        let in_view = self.camera.rotation.inverse() * (position - self.camera.eye);
        let depth = -in_view.z;
        let aside = DVec2::new(in_view.x, -in_view.y) / self.half_height_at(depth);
        (depth > 0.0).then(|| self.principal_point() + aside)
    }

    /// How many metres the picture spans from top to bottom, as far away as `position`.
    pub fn picture_height_at(&self, position: DVec3) -> f64 {
        2.0 * self.half_height_at(self.camera.eye.distance(position))
    }

    /// How far a step across the picture, in half heights, reaches at the pivot's distance.
    fn on_picture(&self, step: DVec2) -> DVec3 {
        self.camera.rotation * DVec3::new(step.x, -step.y, 0.0) * self.half_height_at(self.distance)
    }

    fn half_height_at(&self, depth: f64) -> f64 {
        match self.camera.projection {
            Projection::Perspective { fov } => depth * (fov / 2.0).to_radians().tan(),
            Projection::Orthographic { half_height } => half_height,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{dvec2, dvec3};

    const FAR: DVec3 = dvec3(2e7, 0.0, -2e7);

    fn rig() -> Rig {
        Rig { camera: Camera::look_at(FAR + DVec3::Z * 10.0, FAR), distance: 10.0, scene_size: 100.0 }
    }

    #[test]
    fn orbiting_keeps_the_pivot_and_stops_overhead() {
        let mut rig = rig();
        rig.orbit(dvec2(FRAC_PI_2, 0.0));
        assert!(rig.camera.eye.abs_diff_eq(FAR - DVec3::X * 10.0, 1e-6));
        rig.orbit(dvec2(0.0, 3.0));
        assert!(rig.camera.eye.abs_diff_eq(FAR + DVec3::Y * 10.0, 1e-6));
    }

    #[test]
    fn a_panned_point_follows_the_pointer() {
        let mut rig = rig();
        rig.pan(dvec2(0.25, 0.1));
        let Ray { origin, direction } = rig.ray(dvec2(0.5, 0.2));
        assert!(direction.abs_diff_eq((FAR - origin).normalize(), 1e-6));
        assert!(rig.project(FAR).unwrap().abs_diff_eq(dvec2(0.5, 0.2), 1e-6));
    }

    #[test]
    fn a_shifted_lens_moves_the_rays_and_survives_orbiting() {
        let mut rig = rig();
        rig.camera.shift = dvec2(0.1, 0.25);
        // Both lenses span 20 m at the pivot, so the middle shows what is 2 m right of it and 5 m above.
        let seen = FAR + dvec3(2.0, 5.0, 0.0);
        for lens in [Projection::Perspective { fov: 90.0 }, Projection::Orthographic { half_height: 10.0 }] {
            rig.camera.projection = lens;
            let Ray { origin, direction } = rig.ray(DVec2::ZERO);
            assert!(direction.abs_diff_eq((seen - origin).normalize(), 1e-6));
            assert!(rig.project(seen).unwrap().abs_diff_eq(DVec2::ZERO, 1e-6));
        }
        rig.orbit(dvec2(1.0, 0.5));
        assert!(rig.project(FAR).unwrap().abs_diff_eq(dvec2(-0.2, 0.5), 1e-6));
    }

    #[test]
    fn zooming_in_goes_on_through_the_pivot() {
        let mut rig = rig();
        rig.zoom(0.5);
        assert!(rig.camera.eye.abs_diff_eq(FAR + DVec3::Z * 5.0, 1e-6));
        (0..50).for_each(|_| rig.zoom(0.5));
        assert!(rig.camera.eye.z < FAR.z);
    }
}
