//! Cameras that move.

use super::camera::{Camera, Projection};
use crate::settings::Track;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::TAU;

/// How a camera moves with time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath {
    pub(crate) eye: Track<DVec3>,
    pub(crate) target: Track<DVec3>,
    pub(crate) fov: Track<f64>,
    pub(crate) shift: Track<DVec2>,
    /// What the camera keeps looking at while only its eye moves. Without it, it keeps its direction.
    pub(crate) own_target: Option<DVec3>,
    pub(crate) orbit: Option<Orbit>,
}

/// A circle around an upright axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orbit {
    /// A point on the axis.
    center: DVec3,
    /// The seconds for one turn.
    period: f64,
}

impl CameraPath {
    /// Circles the upright axis through `center` once in `period` seconds.
    pub fn orbit(center: DVec3, period: f64) -> Self {
        Self { orbit: Some(Orbit { center, period }), ..Self::default() }
    }

    /// The time of the last keyframe, or of one whole turn.
    pub fn end(&self) -> f64 {
        let period = self.orbit.map_or(0.0, |orbit| orbit.period);
        let ends = [self.eye.end(), self.target.end(), self.fov.end(), self.shift.end(), period];
        ends.into_iter().fold(0.0, f64::max)
    }

    /// Where the camera that begins as `start` is at `time` seconds.
    pub(super) fn apply(&self, start: &Camera, time: f64) -> Camera {
        let mut camera = start.clone();
        camera.eye = self.eye.at(time, start.eye);
        if let Some(start_target) = self.start_target(start) {
            let target = self.target.at(time, start_target);
            camera.rotation = Camera::look_at(camera.eye, target).rotation;
        }
        if let Projection::Perspective { fov } = &mut camera.projection {
            *fov = self.fov.at(time, *fov);
        }
        camera.shift = self.shift.at(time, start.shift);
        if let Some(Orbit { center, period }) = self.orbit {
            let turn = DQuat::from_rotation_y(TAU * (time / period).fract());
            camera.eye = center + turn * (camera.eye - center);
            camera.rotation = turn * camera.rotation;
        }
        camera
    }

    /// Its own target, or else the point ahead of it that is as far away as its first keyframed one.
    fn start_target(&self, start: &Camera) -> Option<DVec3> {
        self.own_target.or_else(|| {
            let first_target = self.target.keys().first()?.value;
            Some(start.eye + start.forward() * start.eye.distance(first_target))
        })
    }
}
