//! Chooses a scene's cameras and moves them.

use super::{Camera, Projection, Scene};
use crate::Result;
use crate::messages::{refusal, suggestion};
use crate::settings::Track;
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// How a camera moves with time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath {
    pub(crate) eye: Track<DVec3>,
    pub(crate) target: Track<DVec3>,
    pub(crate) fov: Track<f64>,
    /// What the camera keeps looking at while only its eye moves. Without it, it keeps its direction.
    pub(crate) own_target: Option<DVec3>,
    /// A point on the upright axis that it circles, and the seconds for one turn.
    pub(crate) orbit: Option<(DVec3, f64)>,
}

impl CameraPath {
    /// Circles the upright axis through `center` once in `period` seconds.
    pub fn orbit(center: DVec3, period: f64) -> Self {
        Self { orbit: Some((center, period)), ..Self::default() }
    }

    /// The time of the last keyframe, or of one whole turn.
    pub fn end(&self) -> f64 {
        let last = [self.eye.keys().last(), self.target.keys().last()].map(|key| key.map(|key| key.0));
        let others = [self.fov.keys().last().map(|key| key.0), self.orbit.map(|orbit| orbit.1)];
        last.into_iter().chain(others).flatten().fold(0.0, f64::max)
    }

    fn apply(&self, start: &Camera, time: f64) -> Camera {
        let mut camera = Camera { eye: self.eye.at(time, start.eye), ..start.clone() };
        let ahead = |key: &(f64, DVec3)| start.eye + start.forward() * start.eye.distance(key.1);
        if let Some(target) = self.own_target.or(self.target.keys().first().map(ahead)) {
            camera.rotation = Camera::look_at(camera.eye, self.target.at(time, target)).rotation;
        }
        if let Projection::Perspective { fov } = &mut camera.projection {
            *fov = self.fov.at(time, *fov);
        }
        if let Some((center, period)) = self.orbit {
            let turn = DQuat::from_rotation_y(TAU * (time / period).fract());
            camera.eye = center + turn * (camera.eye - center);
            camera.rotation = turn * camera.rotation;
        }
        camera
    }
}

impl Scene {
    /// The camera with this name. With no name: the first, or else an [overview](Self::overview) for 16:9.
    pub fn camera(&self, name: Option<&str>) -> Result<Camera> {
        self.camera_for(name, 16.0 / 9.0)
    }

    /// As [`camera`](Self::camera), for a picture `aspect` times as wide as high.
    pub fn camera_for(&self, name: Option<&str>, aspect: f64) -> Result<Camera> {
        let Some(name) = name else {
            return Ok(self.cameras.first().cloned().unwrap_or_else(|| self.overview(aspect)));
        };
        match self.camera_index(name) {
            Some(index) => Ok(self.cameras[index].clone()),
            None if name == "overview" => Ok(self.overview(aspect)),
            None => Err(refusal(format!("there is no camera {name:?}; {}", self.camera_suggestion(name)))),
        }
    }

    pub(crate) fn camera_index(&self, name: &str) -> Option<usize> {
        let by_alias = || self.cameras.iter().position(|camera| camera.alias.as_deref() == Some(name));
        self.cameras.iter().position(|camera| camera.name == name).or_else(by_alias)
    }

    pub(crate) fn camera_suggestion(&self, name: &str) -> String {
        suggestion(name, self.cameras.iter().map(|camera| camera.name.as_str()))
    }

    /// Where `camera`, as [`Scene::camera`] gave it, is at `time` seconds. Its name chooses the path.
    pub fn camera_at(&self, camera: &Camera, time: f64) -> Camera {
        self.camera_paths.get(&camera.name).map_or_else(|| camera.clone(), |path| path.apply(camera, time))
    }

    /// Whether the camera with this name changes with time.
    pub fn camera_moves(&self, name: &str) -> bool {
        self.camera_index(name).is_some_and(|index| self.camera_paths.contains_key(&self.cameras[index].name))
    }

    /// The seconds until the last keyframe has passed and every circling camera is back.
    pub fn duration(&self) -> f64 {
        self.camera_paths.values().map(CameraPath::end).fold(self.settings.keyframes.end(), f64::max)
    }

    /// A camera that frames the whole scene from above and +Z, in a picture `aspect` times as wide as high.
    pub fn overview(&self, aspect: f64) -> Camera {
        const FOV: f64 = 45.0;
        const FILL: f64 = 0.9;
        let bounds = self.bounds();
        let (center, half_size) = (self.origin + bounds.center().as_dvec3(), bounds.half_size().as_dvec3());
        let (back, up) = (DVec3::new(0.0, 0.6, 0.8), DVec3::new(0.0, 0.8, -0.6));
        let slope = (FOV / 2.0).to_radians().tan() * FILL;
        // Each side of the view is a plane; back off until it clears the box's farthest corner.
        let sides = [up / slope, -up / slope, DVec3::X / (slope * aspect)];
        let distance = sides.map(|side| (back + side).abs().dot(half_size)).into_iter().fold(0.0, f64::max);
        let distance = if distance > 0.0 && distance.is_finite() { distance } else { 10.0 };
        Camera {
            name: "overview".into(),
            eye: center + back * distance,
            projection: Projection::Perspective { fov: FOV },
            ..Camera::look_at(back, DVec3::ZERO)
        }
    }
}
