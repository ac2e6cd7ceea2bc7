//! A point of view and its pixel grid, in `f64` and relative to the scene's origin.

use super::uniforms::View;
use crate::scene::{Bounds, Camera, Projection, Scene};
use crate::{Error, Result};
use bytemuck::Zeroable;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2};

#[derive(Clone, Copy)]
pub(super) enum Depth {
    /// Depth is `near` over the distance ahead: reversed, with no far plane.
    Perspective { near: f64 },
    /// Depth falls evenly from 1 at the first distance to a half at the second.
    Orthographic([f64; 2]),
}

#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub eye: DVec3,
    /// Right, up and back.
    pub axes: DMat3,
    /// In metres, one metre ahead.
    pub pixel_size: f64,
    pub size: UVec2,
    /// Where the line of sight meets the picture, in pixels from its top left.
    pub center: DVec2,
    pub depth: Depth,
}

impl Viewpoint {
    /// Clipping is fitted to `bounds`.
    pub fn of_camera(camera: &Camera, scene: &Scene, bounds: &Bounds, size: [u32; 2]) -> Result<Self> {
        let (eye, size) = (camera.eye - scene.origin, UVec2::from(size));
        let farthest = farthest(eye, bounds);
        let (half_height, depth) = match camera.projection {
            Projection::Perspective { fov } => {
                // The visibility buffer holds depths over a ratio of 2^31.
                let near = (farthest * 1e-5).min(0.05).max(farthest / f64::from(1 << 30));
                (if fov < 180.0 { (fov / 2.0).to_radians().tan() } else { 0.0 }, Depth::Perspective { near })
            }
            Projection::Orthographic { half_height } => (half_height, Depth::Orthographic([0.0, farthest])),
        };
        let axes = DMat3::from_quat(camera.rotation / camera.rotation.length());
        if !(half_height > 0.0 && half_height.is_finite() && axes.is_finite() && eye.length() < 1e15) {
            return Err(Error::Input(format!(
                "camera {:?} has an impossible position, direction or lens",
                camera.name
            )));
        }
        Ok(Self {
            eye,
            axes,
            pixel_size: 2.0 * half_height / f64::from(size.y),
            size,
            center: size.as_dvec2() / 2.0,
            depth,
        })
    }

    pub fn forward(&self) -> DVec3 {
        -self.axes.z_axis
    }

    /// The direction through `pixel`, or in an orthographic view its position beside the eye.
    fn through(&self, pixel: DVec2) -> DVec3 {
        let aside = (pixel - self.center) * self.pixel_size;
        let ahead = if matches!(self.depth, Depth::Perspective { .. }) { -1.0 } else { 0.0 };
        self.axes * DVec3::new(aside.x, -aside.y, ahead)
    }

    /// The point that `pixel` shows `distance` ahead.
    pub fn point_at(&self, pixel: DVec2, distance: f64) -> DVec3 {
        self.eye
            + match self.depth {
                Depth::Perspective { .. } => self.through(pixel) * distance,
                Depth::Orthographic(_) => self.through(pixel) + self.forward() * distance,
            }
    }

    /// No pixel that shows a point of `bounds` is smaller than this, in metres.
    pub fn least_pixel_on(&self, bounds: &Bounds) -> f64 {
        let outside = (self.eye - bounds.center().as_dvec3()).abs() - bounds.half_size().as_dvec3();
        match self.depth {
            Depth::Perspective { .. } => {
                self.pixel_size * outside.max(DVec3::ZERO).length() / self.through(DVec2::ZERO).length()
            }
            Depth::Orthographic(_) => self.pixel_size,
        }
    }

    /// The depth at the eye, and its change for each metre ahead.
    pub fn depth_terms(&self) -> (f64, f64) {
        match self.depth {
            Depth::Perspective { near } => (near, 0.0),
            Depth::Orthographic([near, far]) => (1.0 + 0.5 * near / (far - near), -0.5 / (far - near)),
        }
    }

    /// From positions relative to `origin` to clip space, whose x and y over w are pixels.
    pub fn clip_from(&self, origin: DVec3) -> DMat4 {
        let (at_eye, per_metre) = self.depth_terms();
        let w = if per_metre == 0.0 { self.forward().extend(0.0) } else { DVec4::W };
        let x = (self.axes.x_axis / self.pixel_size).extend(0.0) + w * self.center.x;
        let y = (-self.axes.y_axis / self.pixel_size).extend(0.0) + w * self.center.y;
        let z = (self.forward() * per_metre).extend(at_eye);
        DMat4::from_cols(x, y, z, w).transpose() * DMat4::from_translation(origin - self.eye)
    }

    pub fn uniform(&self, uses_lod: bool, layer: u32) -> View {
        let (eye, pixel_size, (at_eye, per_metre)) =
            (self.eye.as_vec3(), self.pixel_size as f32, self.depth_terms());
        View {
            clip_from_relative: self.clip_from(self.eye).as_mat4().to_cols_array(),
            eye,
            pixel_size,
            eye_remainder: (self.eye - eye.as_dvec3()).as_vec3(),
            allowed_error: if uses_lod { pixel_size } else { 0.0 },
            corner: self.through(DVec2::ZERO).as_vec3(),
            depth_at_eye: at_eye as f32,
            right: (self.axes.x_axis * self.pixel_size).as_vec3(),
            depth_per_metre: per_metre as f32,
            down: (-self.axes.y_axis * self.pixel_size).as_vec3(),
            layer,
            forward: self.forward().as_vec3(),
            size: self.size.as_ivec2(),
            ..View::zeroed()
        }
    }
}

/// A distance from `eye` beyond which nothing lies.
pub(super) fn farthest(eye: DVec3, bounds: &Bounds) -> f64 {
    (((eye - bounds.center().as_dvec3()).abs() + bounds.half_size().as_dvec3()).length() * 1.01).max(1e-9)
}
