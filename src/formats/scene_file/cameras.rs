//! `[camera.NAME]` tables and their keyframes.

use super::field::Field;
use crate::Result;
use crate::messages::refusal;
use crate::scene::{Camera, CameraPath, Projection, Scene};
use crate::settings::Track;
use glam::DVec3;

const KEYS: [&str; 3] = ["eye", "target", "fov"];

/// New cameras, and changes to those that models and the city bring.
#[derive(Default)]
pub struct CameraEdits(Vec<CameraEdit>);

#[derive(Default)]
struct CameraEdit {
    name: String,
    place: String,
    /// Its rank among the file's own cameras, which come before all others.
    declared: Option<usize>,
    eye: Option<DVec3>,
    target: Option<DVec3>,
    fov: Option<f64>,
    path: CameraPath,
}

impl CameraEdits {
    pub fn read(&mut self, cameras: &Field) -> Result<()> {
        for (rank, table) in cameras.fields()?.iter().enumerate() {
            let edit = self.named(table);
            if !table.is_argument() {
                edit.declared = Some(rank);
            }
            for field in table.fields()? {
                match field.name {
                    "eye" => edit.eye = Some(field.point()?),
                    "target" => edit.target = Some(field.point()?),
                    "fov" => edit.fov = Some(read_fov(&field)?),
                    _ => return Err(field.unknown(KEYS)),
                }
                match (field.is_argument(), field.name) {
                    (true, "eye") => edit.path.eye = Track::default(),
                    (true, "target") => edit.path.target = Track::default(),
                    (true, _) => edit.path.fov = Track::default(),
                    (false, _) => {}
                }
            }
        }
        Ok(())
    }

    pub fn read_keyframe(&mut self, cameras: &Field, time: f64) -> Result<()> {
        for table in cameras.fields()? {
            let path = &mut self.named(&table).path;
            for field in table.fields()? {
                let repeated = match field.name {
                    "eye" => path.eye.insert(time, field.point()?),
                    "target" => path.target.insert(time, field.point()?),
                    "fov" => path.fov.insert(time, read_fov(&field)?),
                    _ => return Err(field.unknown(KEYS)),
                };
                if repeated {
                    return Err(field.error(format!("{} has two keyframes at time {time}", field.key)));
                }
            }
        }
        Ok(())
    }

    fn named(&mut self, table: &Field) -> &mut CameraEdit {
        let index = self.0.iter().position(|edit| edit.name == table.name).unwrap_or_else(|| {
            self.0.push(CameraEdit { name: table.name.into(), place: table.place(), ..Default::default() });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    pub fn apply(mut self, scene: &mut Scene) -> Result<()> {
        self.0.sort_by_key(|edit| edit.declared.unwrap_or(usize::MAX));
        for edit in self.0 {
            let rank = edit.declared;
            let index = edit.apply(scene)?;
            if let Some(moved) = rank.and_then(|rank| scene.cameras.get_mut(rank..=index)) {
                moved.rotate_right(moved.len().min(1));
            }
        }
        Ok(())
    }
}

impl CameraEdit {
    /// Changes or adds the camera, and returns its index.
    fn apply(self, scene: &mut Scene) -> Result<usize> {
        let Self { name, place, eye, target, fov, mut path, .. } = self;
        let first = |track: &Track<DVec3>| track.keys().first().map(|key| key.1);
        let (index, eye, target) = match (scene.camera_index(&name), eye, target) {
            (Some(index), ..) => (index, eye, target),
            (None, eye, target) => {
                let (eye, target) = (eye.or(first(&path.eye)), target.or(first(&path.target)));
                if eye.is_none() || target.is_none() {
                    let mut message = format!("{place}: the new camera {name:?} needs `eye` and `target`");
                    if !scene.cameras.is_empty() {
                        message += &format!("; or {}", scene.camera_suggestion(&name));
                    }
                    return Err(refusal(message));
                }
                scene.cameras.push(Camera { name: name.clone(), ..Camera::look_at(DVec3::Z, DVec3::ZERO) });
                (scene.cameras.len() - 1, eye, target)
            }
        };
        let camera = &mut scene.cameras[index];
        camera.eye = eye.unwrap_or(camera.eye);
        if let Some(target) = target {
            if target == camera.eye {
                return Err(refusal(format!("{place}: camera {name:?} has its `eye` at its `target`")));
            }
            camera.rotation = Camera::look_at(camera.eye, target).rotation;
        }
        if let Some(fov) = fov {
            camera.projection = Projection::Perspective { fov };
        }
        // A circling camera keeps circling until it is told where to be.
        let old = scene.camera_paths.remove(&camera.name);
        path.orbit = old.and_then(|old| old.orbit).filter(|_| eye.or(first(&path.eye)).is_none());
        if path != CameraPath::default() {
            scene.camera_paths.insert(camera.name.clone(), CameraPath { own_target: target, ..path });
        }
        Ok(index)
    }
}

fn read_fov(field: &Field) -> Result<f64> {
    field.number_where("degrees, above 0 and below 180", |fov| fov > 0.0 && fov < 180.0)
}
