//! What a viewpoint sees, as planes to test boxes against.

use super::viewpoint::Viewpoint;
use crate::scene::Bounds;
use glam::{DVec2, DVec3, DVec4};

/// Each plane is positive on the inside.
pub(super) struct Frustum(Vec<DVec4>);

impl Frustum {
    /// Wider on each side by `margin`, as a share of the picture's longer side.
    pub fn of(viewpoint: &Viewpoint, margin: f64) -> Self {
        let size = viewpoint.size.as_dvec2();
        let low = DVec2::splat(-margin * size.max_element());
        let high = size - low;
        let mut planes = planes_around(viewpoint, low, high).to_vec();
        if viewpoint.is_orthographic() {
            return Self(planes);
        }

        // A tall box crosses most slanted planes. The upright ones around the view's outline in plan catch it.
        let corners = [low, low.with_x(high.x), high, high.with_x(low.x)];
        let rays = corners.map(|pixel| viewpoint.point_at(pixel, 1.0) - viewpoint.eye);
        let upright = rays.iter().flat_map(|ray| [ray.cross(DVec3::Y), DVec3::Y.cross(*ray)]);
        let has_all_inside =
            |normal: &DVec3| rays.iter().all(|ray| ray.dot(*normal) > -f64::from(f32::EPSILON));
        planes.extend(upright.filter(has_all_inside).map(|normal| through_eye(viewpoint, normal)));
        Self(planes)
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.0.iter().all(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }

    /// False only if all of the box is outside.
    pub fn may_hold(&self, bounds: &Bounds) -> bool {
        let innermost = |plane: &DVec4| {
            DVec3::select(plane.truncate().cmpge(DVec3::ZERO), bounds.max.as_dvec3(), bounds.min.as_dvec3())
        };
        self.0.iter().all(|plane| plane.dot(innermost(plane).extend(1.0)) >= 0.0)
    }
}

/// Around all that is ahead of the eye, and seen between the pixels `low` and `high`.
pub(super) fn planes_around(viewpoint: &Viewpoint, low: DVec2, high: DVec2) -> [DVec4; 5] {
    let clip_from_scene = viewpoint.clip_from(DVec3::ZERO);
    let [x, y, _, w] = [0, 1, 2, 3].map(|row| clip_from_scene.row(row));
    [
        x - w * low.x,
        y - w * low.y,
        w * high.x - x,
        w * high.y - y,
        through_eye(viewpoint, viewpoint.forward()),
    ]
}

fn through_eye(viewpoint: &Viewpoint, normal: DVec3) -> DVec4 {
    normal.extend(-normal.dot(viewpoint.eye))
}
