//! What changes from one timed frame to the next. All of it is a function of the frame's number.

use crate::{Camera, Error, InstanceId, Renderer, Result, Scene};
use glam::{Affine3, DQuat, DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

const FRAMES_PER_SECOND: f64 = 60.0;
const STEADY_DEGREES_PER_FRAME: f64 = 0.05;
const FAST_DEGREES_PER_FRAME: f64 = 1.5;
const FRAMES_BETWEEN_CUTS: u32 = 30;
const WEATHER_DEGREES_PER_FRAME: f32 = 0.5;
/// Turning does nothing to snow that falls straight down, so the wind first tilts it.
const WIND_TILT_DEGREES: f32 = 15.0;
/// How fast moved instances go round their circles.
const CIRCLE_RADIANS_PER_FRAME: f32 = 0.1;
/// A step is a metre, or less in a scene whose radius would be fewer steps than this.
const MIN_STEPS_PER_SCENE_RADIUS: f32 = 100.0;

/// How the camera moves during a run.
#[derive(Clone, Debug)]
pub enum Route {
    /// Along the camera's own path. If it has none, it turns by 0.05 degrees a frame.
    Steady(Camera),
    /// Turning by 1.5 degrees and advancing a metre a frame, with a cut to the next camera every 30 frames.
    Fast(Vec<Camera>),
}

/// Work that a game would cause in every frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stress {
    /// Turns the sun and the snow's direction by half a degree a frame.
    pub turn_weather: bool,
    /// Moves this many instances, spread over the scene, in small circles.
    pub moved_instances: usize,
}

impl Route {
    /// The name of its run.
    pub fn name(&self) -> &str {
        match self {
            Self::Steady(camera) if camera.name.is_empty() => "free",
            Self::Steady(camera) => &camera.name,
            Self::Fast(_) => "fast-camera",
        }
    }

    /// The cameras that it visits.
    pub fn cameras(&self) -> &[Camera] {
        match self {
            Self::Steady(camera) => std::slice::from_ref(camera),
            Self::Fast(cameras) => cameras,
        }
    }

    fn pose(&self, scene: &Scene, frame: u32, time: f64, step: f64) -> Camera {
        let cameras = self.cameras();
        let cuts = (frame / FRAMES_BETWEEN_CUTS) as usize;
        let mut camera = scene.camera_at(&cameras[cuts % cameras.len()], time);
        let yaw_degrees = match self {
            Self::Steady(steady) if scene.camera_moves(&steady.name) => 0.0,
            Self::Steady(_) => f64::from(frame) * STEADY_DEGREES_PER_FRAME,
            Self::Fast(_) => {
                let since_cut = f64::from(frame % FRAMES_BETWEEN_CUTS);
                let ahead = camera.forward().with_y(0.0).normalize_or(DVec3::NEG_Z);
                camera.eye += ahead * since_cut * step;
                (since_cut - f64::from(FRAMES_BETWEEN_CUTS / 2)) * FAST_DEGREES_PER_FRAME
            }
        };
        camera.rotation = DQuat::from_rotation_y(yaw_degrees.to_radians()) * camera.rotation;
        camera
    }
}

impl Stress {
    /// Refuses to move more instances than `scene` has.
    pub fn check(&self, scene: &Scene) -> Result<()> {
        let wanted = self.moved_instances;
        let count = scene.instances.len();
        if wanted > count {
            return Err(Error::Input(format!("cannot move {wanted} instances: the scene has {count}")));
        }
        Ok(())
    }
}

/// A run's motion, and the state of the scene that it starts from.
pub(super) struct Motion<'a> {
    route: &'a Route,
    start_time: f64,
    /// In metres: how far the fast camera advances in a frame, and the radius of the circles.
    step: f32,
    sun_and_snow: Option<(Vec3, Vec3)>,
    moved: Vec<(InstanceId, Affine3)>,
}

impl<'a> Motion<'a> {
    pub fn new(scene: &Scene, route: &'a Route, stress: Stress, start_time: f64) -> Result<Self> {
        stress.check(scene)?;
        if route.cameras().is_empty() {
            return Err(Error::Input("a benchmark needs at least one camera".into()));
        }
        let travels = stress.moved_instances > 0 || matches!(route, Route::Fast(_));
        let settings = &scene.settings;
        Ok(Self {
            route,
            start_time,
            step: if travels { step_in(scene) } else { 0.0 },
            sun_and_snow: stress.turn_weather.then_some((settings.light.sun, settings.snow.direction)),
            moved: spread_instances(scene, stress.moved_instances),
        })
    }

    /// Changes the scene for `frame`, and returns that frame's camera and time.
    pub fn advance(&self, renderer: &mut Renderer, frame: u32) -> Result<(Camera, f64)> {
        let turn = Quat::from_rotation_y((frame as f32 * WEATHER_DEGREES_PER_FRAME).to_radians());
        let tilt = Quat::from_rotation_x(WIND_TILT_DEGREES.to_radians());
        let angle = frame as f32 * CIRCLE_RADIANS_PER_FRAME;
        let offset = Vec3::new(angle.cos(), 0.0, angle.sin()) * self.step;
        self.displace(renderer, turn, turn * tilt, offset)?;
        let time = self.start_time + f64::from(frame) / FRAMES_PER_SECOND;
        Ok((self.route.pose(renderer.scene(), frame, time, self.step.into()), time))
    }

    /// Puts the scene back as it was.
    pub fn undo(&self, renderer: &mut Renderer) -> Result<()> {
        self.displace(renderer, Quat::IDENTITY, Quat::IDENTITY, Vec3::ZERO)
    }

    fn displace(&self, renderer: &mut Renderer, sun_turn: Quat, snow_turn: Quat, offset: Vec3) -> Result<()> {
        if let Some((sun, snow)) = self.sun_and_snow {
            let settings = renderer.settings_mut();
            settings.light.sun = sun_turn * sun;
            settings.snow.direction = snow_turn * snow;
        }
        self.moved.iter().try_for_each(|&(id, home)| {
            renderer.move_instance(id, Affine3 { translation: home.translation + offset, ..home })
        })
    }
}

fn step_in(scene: &Scene) -> f32 {
    let radius = scene.bounds().half_size().length();
    (radius / MIN_STEPS_PER_SCENE_RADIUS).min(1.0)
}

/// `count` instances from all over the scene's list, each with where it stands.
fn spread_instances(scene: &Scene, count: usize) -> Vec<(InstanceId, Affine3)> {
    let stride = scene.instances.len() / count.max(1);
    let indices = (0..count).map(|nth| nth * stride + stride / 2);
    indices.map(|index| (InstanceId::from(index), scene.instances[index].scene_from_mesh)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_still_camera_turns_about_the_vertical() {
        let route = Route::Steady(Camera::look_at([0.0, 1.0, 0.0], [0.0, 0.0, -1.0]));
        let quarter_turn = route.pose(&Scene::default(), 1800, 30.0, 1.0);
        assert_eq!(quarter_turn.eye, DVec3::Y);
        assert!(quarter_turn.forward().abs_diff_eq(DVec3::new(-1.0, -1.0, 0.0).normalize(), 1e-12));
    }

    #[test]
    fn the_fast_camera_advances_and_cuts() {
        let at = |x: f64| Camera::look_at([x, 0.0, 0.0], [x, -5.0, -1.0]);
        let route = Route::Fast(vec![at(0.0), at(100.0)]);
        for (frame, eye) in
            [(0, [0.0, 0.0, 0.0]), (29, [0.0, 0.0, -29.0]), (30, [100.0, 0.0, 0.0]), (61, [0.0, 0.0, -1.0])]
        {
            assert!(
                route.pose(&Scene::default(), frame, 0.0, 1.0).eye.abs_diff_eq(eye.into(), 1e-9),
                "{frame}"
            );
        }
    }
}
