//! Chooses among a scene's cameras.

use super::camera::Camera;
use super::camera_path::CameraPath;
use super::contents::Scene;
use crate::Result;
use crate::messages::{refusal, suggestion};

impl Scene {
    /// The camera with this name. With no name: the first, or else an [overview](Self::overview) for 16:9.
    pub fn camera(&self, name: Option<&str>) -> Result<Camera> {
        self.camera_for(name, Camera::DEFAULT_ASPECT)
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
}
