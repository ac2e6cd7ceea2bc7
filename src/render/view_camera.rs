//! Turns a scene's camera, or another engine's matrices, into a viewpoint.

use super::viewpoint::{DepthRange, Viewpoint, farthest};
use crate::scene::{Bounds, Camera, Projection};
use crate::{Error, Result};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2};

/// The visibility buffer holds depths over twice this ratio.
const MAX_FAR_OVER_NEAR: f64 = (1 << 30) as f64;
/// The near plane of a scene's camera, in metres. For a small scene it is this share of its farthest point.
const MAX_NEAR: f64 = 0.05;
const NEAR_SHARE: f64 = 1e-5;
/// Squares of positions must fit in `f32`.
const MAX_EYE_DISTANCE: f64 = 1e15;
/// The cosine between a picture's rows and columns, up to which they count as square.
const MAX_SKEW: f64 = 1e-4;

/// What a [`View`](crate::View) looks through.
#[derive(Clone, Debug, PartialEq)]
pub enum ViewCamera {
    /// One of a scene's cameras.
    Camera(Camera),
    /// Your engine's own matrices. The frame then gives a depth image that matches your geometry's.
    Matrices {
        /// From absolute positions to a right-handed space in which the camera looks along -Z.
        view_from_world: DMat4,
        /// From there to Vulkan's clip space, with depth from 0 to 1, for a viewport of positive height.
        /// It may be perspective or orthographic, off centre, reversed and infinite, with y up or down.
        clip_from_view: DMat4,
    },
}

impl From<&Camera> for ViewCamera {
    fn from(camera: &Camera) -> Self {
        Self::Camera(camera.clone())
    }
}

/// What it takes to give a picture back in a caller's own terms.
#[derive(Clone, Copy)]
pub(super) struct CallerProjection {
    /// From positions relative to the eye.
    pub clip_from_relative: DMat4,
    /// 0 or 1.
    pub far_depth: f32,
    /// The caller's picture is the mirror image of ours.
    pub flips_rows: bool,
}

impl ViewCamera {
    /// `origin` is the scene's, and clipping is fitted to `bounds`.
    pub(super) fn resolve(
        &self,
        origin: DVec3,
        bounds: &Bounds,
        size: UVec2,
    ) -> Result<(Viewpoint, Option<CallerProjection>)> {
        match self {
            Self::Camera(camera) => {
                let viewpoint = Some(of_camera(camera, origin, bounds, size)).filter(is_possible);
                let refusal =
                    || format!("camera {:?} has an impossible position, direction or lens", camera.name);
                Ok((viewpoint.ok_or_else(|| Error::Input(refusal()))?, None))
            }
            Self::Matrices { view_from_world, clip_from_view } => {
                let view_from_scene = *view_from_world * DMat4::from_translation(origin);
                let (viewpoint, projection) = of_matrices(view_from_scene, *clip_from_view, bounds, size);
                if !is_possible(&viewpoint) || !projection.clip_from_relative.is_finite() {
                    return Err(Error::Input(
                        "the camera's matrices are singular, sheared or not finite".into(),
                    ));
                }
                Ok((viewpoint, Some(projection)))
            }
        }
    }
}

fn is_possible(viewpoint: &Viewpoint) -> bool {
    let Viewpoint { eye, axes, pixel_size, center, .. } = viewpoint;
    let has_lens = pixel_size.is_finite() && pixel_size.min_element() > 0.0 && center.is_finite();
    let has_axes = axes.is_finite() && axes.x_axis.dot(axes.y_axis).abs() < MAX_SKEW;
    has_lens && has_axes && eye.length() < MAX_EYE_DISTANCE && viewpoint.clip_from(*eye).is_finite()
}

fn of_camera(camera: &Camera, origin: DVec3, bounds: &Bounds, size: UVec2) -> Viewpoint {
    let eye = camera.eye - origin;
    let far = farthest(eye, bounds);
    let (half_height, depth) = match camera.projection {
        Projection::Perspective { fov } => {
            let half_height = if fov < 180.0 { (fov / 2.0).to_radians().tan() } else { f64::NAN };
            (half_height, perspective_depth((far * NEAR_SHARE).min(MAX_NEAR), far))
        }
        Projection::Orthographic { half_height } => {
            (half_height, DepthRange::Orthographic { near: 0.0, far })
        }
    };
    // Where the window moves right and up, the line of sight moves left and down in it. Rows count downward.
    let shift_in_pixels = camera.shift * DVec2::new(-1.0, 1.0) * f64::from(size.y);
    Viewpoint {
        eye,
        axes: DMat3::from_quat(camera.rotation / camera.rotation.length()),
        pixel_size: DVec2::splat(2.0 * half_height / f64::from(size.y)),
        size,
        center: size.as_dvec2() / 2.0 + shift_in_pixels,
        depth,
    }
}

fn perspective_depth(near: f64, far: f64) -> DepthRange {
    DepthRange::Perspective { near: near.max(far / MAX_FAR_OVER_NEAR) }
}

/// Each row of the combined matrix is a plane: x and y vanish along the middle of the picture, and in
/// perspective w vanishes beside the eye.
fn of_matrices(
    view_from_scene: DMat4,
    clip_from_view: DMat4,
    bounds: &Bounds,
    size: UVec2,
) -> (Viewpoint, CallerProjection) {
    let clip_from_scene = clip_from_view * view_from_scene;
    let w_row = clip_from_scene.row(3);
    let is_orthographic = w_row.truncate() == DVec3::ZERO;
    // Scaled like this, w is 1, or the distance ahead.
    let clip_from_scene = clip_from_scene / if is_orthographic { w_row.w } else { w_row.truncate().length() };
    let [x_row, y_row, z_row, w_row] = [0, 1, 2, 3].map(|row| clip_from_scene.row(row));
    let eye_plane = if is_orthographic { -view_from_scene.row(2) } else { w_row };
    let forward = eye_plane.truncate().normalize();
    let mut eye = intersection(x_row, y_row, eye_plane);

    // What a row has along the line of sight is the lens's shift, and the rest is its scale.
    let shift = DVec2::new(x_row.truncate().dot(forward), y_row.truncate().dot(forward));
    let right = x_row.truncate() - forward * shift.x;
    let down = y_row.truncate() - forward * shift.y;
    let flips_rows = right.cross(down).dot(forward) < 0.0;
    let flip = DVec2::new(1.0, if flips_rows { -1.0 } else { 1.0 });

    // Clip z is `z_at_eye + z_per_metre * distance`.
    let z_at_eye = z_row.dot(eye.extend(1.0));
    let z_per_metre = z_row.truncate().dot(forward);
    let (depth, is_reversed) = if is_orthographic {
        eye += forward * f64::min(-z_at_eye / z_per_metre, (1.0 - z_at_eye) / z_per_metre);
        (DepthRange::Orthographic { near: 0.0, far: farthest(eye, bounds) }, z_per_metre < 0.0)
    } else {
        let is_reversed = z_at_eye > 0.0;
        let near = if is_reversed { z_at_eye / (1.0 - z_per_metre) } else { -z_at_eye / z_per_metre };
        (perspective_depth(near, farthest(eye, bounds)), is_reversed)
    };

    let half_size = size.as_dvec2() / 2.0;
    // Parallel rays that slant are an oblique projection, which no viewpoint describes.
    let is_oblique = is_orthographic && shift.length() > MAX_SKEW * right.length();
    let viewpoint = Viewpoint {
        eye,
        axes: DMat3::from_cols(right.normalize(), -down.normalize() * flip.y, -forward),
        pixel_size: 1.0 / (DVec2::new(right.length(), down.length()) * half_size),
        size,
        center: if is_oblique { DVec2::NAN } else { (1.0 + shift * flip) * half_size },
        depth,
    };
    let projection = CallerProjection {
        clip_from_relative: clip_from_scene * DMat4::from_translation(eye),
        far_depth: if is_reversed { 0.0 } else { 1.0 },
        flips_rows,
    };
    (viewpoint, projection)
}

/// The point that three planes share, by Cramer's rule.
fn intersection(a: DVec4, b: DVec4, c: DVec4) -> DVec3 {
    let [normal_a, normal_b, normal_c] = [a, b, c].map(DVec4::truncate);
    let sum =
        a.w * normal_b.cross(normal_c) + b.w * normal_c.cross(normal_a) + c.w * normal_a.cross(normal_b);
    -sum / normal_a.dot(normal_b.cross(normal_c))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Vec3, dvec2, dvec3, uvec2};

    #[test]
    fn a_lens_shift_moves_the_window_right_and_up_by_picture_heights() {
        let size = uvec2(300, 100);
        let bounds = Bounds::around([Vec3::splat(-20.0), Vec3::splat(20.0)]);
        // Both lenses span 20 m at the origin.
        for projection in
            [Projection::Perspective { fov: 90.0 }, Projection::Orthographic { half_height: 10.0 }]
        {
            let level = Camera::look_at(DVec3::Z * 10.0, DVec3::ZERO);
            let camera = Camera { projection, shift: dvec2(0.1, 0.25), ..level };
            let middle = of_camera(&camera, DVec3::ZERO, &bounds, size).point_at(size.as_dvec2() / 2.0, 10.0);
            assert!(middle.abs_diff_eq(dvec3(2.0, 5.0, 0.0), 1e-9), "{middle}");
        }
    }
}
