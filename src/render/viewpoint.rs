//! A point of view and its pixel grid, in `f64` and relative to the scene's origin.

use super::options::Optimizations;
use crate::glsl;
use crate::scene::Bounds;
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, UVec2};

/// How depth follows from the distance ahead. It is reversed: 1 is nearest.
#[derive(Clone, Copy)]
pub(super) enum DepthRange {
    /// Depth is `near` over the distance, with no far plane.
    Perspective { near: f64 },
    /// Depth falls evenly from 1 at `near` to a half at `far`.
    Orthographic { near: f64, far: f64 },
}

#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub eye: DVec3,
    /// Right, up and back.
    pub axes: DMat3,
    /// Width and height in metres, one metre ahead.
    pub pixel_size: DVec2,
    pub size: UVec2,
    /// Where the line of sight meets the picture, in pixels from its top left.
    pub center: DVec2,
    pub depth: DepthRange,
}

impl Viewpoint {
    /// Straight down on this x and z, through all of `bounds`. The eye is at a height of zero, and the picture's
    /// rows run along +X.
    pub fn from_above(center: DVec2, pixel_size: f64, size: UVec2, bounds: &Bounds) -> Self {
        let top = f64::from(bounds.max.y) + pixel_size;
        let bottom = f64::from(bounds.min.y) - pixel_size;
        Self {
            eye: DVec3::new(center.x, 0.0, center.y),
            axes: DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
            pixel_size: DVec2::splat(pixel_size),
            size,
            center: size.as_dvec2() / 2.0,
            depth: DepthRange::Orthographic { near: -top, far: -bottom },
        }
    }

    pub fn forward(&self) -> DVec3 {
        -self.axes.z_axis
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.depth, DepthRange::Orthographic { .. })
    }

    /// Whether both stand at one point and look the same way, whatever their lenses.
    pub fn has_pose_of(&self, other: &Self) -> bool {
        self.eye == other.eye && self.axes == other.axes
    }

    /// The part of the picture that starts at `origin`, with everything in it shifted by `jitter` pixels.
    pub fn region(&self, origin: UVec2, size: UVec2, jitter: DVec2) -> Self {
        Self { size, center: self.center - origin.as_dvec2() + jitter, ..*self }
    }

    /// The direction through `pixel`, or in an orthographic view its position beside the eye.
    fn through(&self, pixel: DVec2) -> DVec3 {
        let aside = (pixel - self.center) * self.pixel_size;
        let back = if self.is_orthographic() { 0.0 } else { -1.0 };
        self.axes * DVec3::new(aside.x, -aside.y, back)
    }

    /// The point that `pixel` shows `distance` ahead.
    pub fn point_at(&self, pixel: DVec2, distance: f64) -> DVec3 {
        match self.depth {
            DepthRange::Perspective { .. } => self.eye + self.through(pixel) * distance,
            DepthRange::Orthographic { .. } => self.eye + (self.through(pixel) + self.forward() * distance),
        }
    }

    /// The size in metres of a pixel in the middle of the picture, if that showed the nearest point of `bounds`.
    pub fn pixel_size_near(&self, bounds: &Bounds) -> f64 {
        if self.is_orthographic() {
            return self.pixel_size.min_element();
        }
        let outside = (self.eye - bounds.center().as_dvec3()).abs() - bounds.half_size().as_dvec3();
        self.pixel_size.min_element() * outside.max(DVec3::ZERO).length()
    }

    /// No pixel that shows a point of `bounds` is smaller. At one distance, those in a corner are the smallest.
    pub fn min_pixel_size_on(&self, bounds: &Bounds) -> f64 {
        let farthest_aside = self.center.abs().max((self.size.as_dvec2() - self.center).abs());
        let longest_ray = self.through(self.center + farthest_aside).length();
        self.pixel_size_near(bounds) / if self.is_orthographic() { 1.0 } else { longest_ray }
    }

    /// The depth at the eye; in perspective, one metre ahead.
    fn depth_at_eye(&self) -> f64 {
        match self.depth {
            DepthRange::Perspective { near } => near,
            DepthRange::Orthographic { near, far } => 1.0 + 0.5 * near / (far - near),
        }
    }

    /// The change of an orthographic depth for each metre ahead; 0 in perspective.
    pub fn depth_per_metre(&self) -> f64 {
        match self.depth {
            DepthRange::Perspective { .. } => 0.0,
            DepthRange::Orthographic { near, far } => -0.5 / (far - near),
        }
    }

    /// From positions relative to `origin` to clip space, whose x and y over w are pixels.
    pub fn clip_from(&self, origin: DVec3) -> DMat4 {
        let w = if self.is_orthographic() { DVec4::W } else { self.forward().extend(0.0) };
        let x = (self.axes.x_axis / self.pixel_size.x).extend(0.0) + w * self.center.x;
        let y = (-self.axes.y_axis / self.pixel_size.y).extend(0.0) + w * self.center.y;
        let z = (self.forward() * self.depth_per_metre()).extend(self.depth_at_eye());
        DMat4::from_cols(x, y, z, w).transpose() * DMat4::from_translation(origin - self.eye)
    }

    /// `layer` is that of a depth map's image.
    pub fn for_shaders(&self, optimizations: Optimizations, layer: u32) -> glsl::View {
        let eye = self.eye.as_vec3();
        let pixel_size = self.pixel_size.min_element() as f32;
        glsl::View {
            clip_from_relative: self.clip_from(self.eye).as_mat4().to_cols_array(),
            eye,
            eye_remainder: (self.eye - eye.as_dvec3()).as_vec3(),
            pixel_size,
            allowed_error: if optimizations.lod { pixel_size } else { 0.0 },
            impostor_pixel_size: if optimizations.uses_impostors() { pixel_size } else { 0.0 },
            top_left: self.through(DVec2::ZERO).as_vec3(),
            right: (self.axes.x_axis * self.pixel_size.x).as_vec3(),
            down: (-self.axes.y_axis * self.pixel_size.y).as_vec3(),
            forward: self.forward().as_vec3(),
            depth_at_eye: self.depth_at_eye() as f32,
            depth_per_metre: self.depth_per_metre() as f32,
            layer,
            size: self.size.as_ivec2(),
            ..Default::default()
        }
    }
}

/// A distance from `eye` beyond which nothing of `bounds` lies.
pub(super) fn farthest(eye: DVec3, bounds: &Bounds) -> f64 {
    const MARGIN: f64 = 1.01;
    const MIN_DISTANCE: f64 = 1e-9;
    let to_far_corner = (eye - bounds.center().as_dvec3()).abs() + bounds.half_size().as_dvec3();
    (to_far_corner.length() * MARGIN).max(MIN_DISTANCE)
}
