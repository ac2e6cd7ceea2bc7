//! Cameras.

use glam::{DMat3, DQuat, DVec2, DVec3};

/// How a camera maps the scene to the picture. The width follows from the picture's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays fan out from the eye.
    Perspective {
        /// The vertical angle, in degrees.
        fov: f64,
    },
    /// Rays are parallel.
    Orthographic {
        /// Half of the picture's height, in metres.
        half_height: f64,
    },
}

/// A point of view, in absolute coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// What [`Scene::camera`](super::Scene::camera) finds it by.
    pub name: String,
    /// A second name: a glTF camera has its own beside its node's.
    pub alias: Option<String>,
    /// Where it stands.
    pub eye: DVec3,
    /// It looks along its own -Z, with +Y at the top of the picture.
    pub rotation: DQuat,
    /// Its lens.
    pub projection: Projection,
    /// Lens shift, in picture heights. It moves the picture's window right and up, and turns nothing.
    pub shift: DVec2,
}

impl Camera {
    /// Width over height, where no picture says otherwise.
    pub(crate) const DEFAULT_ASPECT: f64 = 16.0 / 9.0;
    /// The largest lens shift that a file may give, in picture heights.
    pub(crate) const MAX_SHIFT: f64 = 10.0;
    /// In degrees.
    const DEFAULT_FOV: f64 = 60.0;

    /// An upright camera with a vertical angle of 60 degrees. Looking straight down, -Z is up.
    pub fn look_at(eye: impl Into<DVec3>, target: impl Into<DVec3>) -> Self {
        let eye = eye.into();
        let back = (eye - target.into()).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back));
        Self {
            name: String::new(),
            alias: None,
            eye,
            rotation,
            projection: Projection::Perspective { fov: Self::DEFAULT_FOV },
            shift: DVec2::ZERO,
        }
    }

    /// The same with a name, and a vertical angle of `fov` degrees.
    pub(crate) fn named(name: &str, eye: DVec3, target: DVec3, fov: f64) -> Self {
        Self { name: name.into(), projection: Projection::Perspective { fov }, ..Self::look_at(eye, target) }
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }
}
