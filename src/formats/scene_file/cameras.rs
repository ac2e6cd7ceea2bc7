//! `[camera.NAME]` tables and their keyframes.

use super::field::Field;
use crate::Result;
use crate::messages::refusal;
use crate::scene::{Camera, CameraPath, Projection, Scene};
use crate::settings::{Ease, Track};
use glam::{DVec2, DVec3};

const KEYS: [&str; 4] = ["eye", "target", "fov", "shift"];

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
    shift: Option<DVec2>,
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
                    "shift" => edit.shift = Some(read_shift(&field)?),
                    _ => return Err(field.unknown(KEYS)),
                }
                if field.is_argument() {
                    edit.drop_keyframes(field.name);
                }
            }
        }
        Ok(())
    }

    pub fn read_keyframe(&mut self, cameras: &Field, time: f64, ease: Ease) -> Result<()> {
        for table in cameras.fields()? {
            let path = &mut self.named(&table).path;
            for field in table.fields()? {
                let repeated = match field.name {
                    "eye" => path.eye.insert(time, field.point()?, ease),
                    "target" => path.target.insert(time, field.point()?, ease),
                    "fov" => path.fov.insert(time, read_fov(&field)?, ease),
                    "shift" => path.shift.insert(time, read_shift(&field)?, ease),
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
            // Move it forward to its rank, and the cameras in between one place back.
            if let Some(moved) = rank.and_then(|rank| scene.cameras.get_mut(rank..=index)) {
                moved.rotate_right(moved.len().min(1));
            }
        }
        Ok(())
    }
}

impl CameraEdit {
    fn drop_keyframes(&mut self, key: &str) {
        match key {
            "eye" => self.path.eye = Track::default(),
            "target" => self.path.target = Track::default(),
            "shift" => self.path.shift = Track::default(),
            _ => self.path.fov = Track::default(),
        }
    }

    /// Changes or adds the camera, and returns its index.
    fn apply(mut self, scene: &mut Scene) -> Result<usize> {
        let index = match scene.camera_index(&self.name) {
            Some(index) => index,
            None => self.add_camera(scene)?,
        };
        let camera = &mut scene.cameras[index];
        self.aim(camera)?;

        // A circling camera keeps circling until it is told where to be.
        let old_path = scene.camera_paths.remove(&camera.name);
        if self.eye.is_none() && self.path.eye.keys().is_empty() {
            self.path.orbit = old_path.and_then(|old| old.orbit);
        }
        if self.path != CameraPath::default() {
            scene
                .camera_paths
                .insert(camera.name.clone(), CameraPath { own_target: self.target, ..self.path });
        }
        Ok(index)
    }

    /// A new camera may take its `eye` and `target` from its first keyframes.
    fn add_camera(&mut self, scene: &mut Scene) -> Result<usize> {
        let first = |track: &Track<DVec3>| track.keys().first().map(|key| key.value);
        self.eye = self.eye.or(first(&self.path.eye));
        self.target = self.target.or(first(&self.path.target));
        let Self { name, place, .. } = self;
        if self.eye.is_none() || self.target.is_none() {
            let mut message = format!("{place}: the new camera {name:?} needs `eye` and `target`");
            if !scene.cameras.is_empty() {
                message += &format!("; or {}", scene.camera_suggestion(name));
            }
            return Err(refusal(message));
        }
        scene.cameras.push(Camera { name: name.clone(), ..Camera::look_at(DVec3::Z, DVec3::ZERO) });
        Ok(scene.cameras.len() - 1)
    }

    fn aim(&self, camera: &mut Camera) -> Result<()> {
        let Self { name, place, .. } = self;
        camera.eye = self.eye.unwrap_or(camera.eye);
        camera.shift = self.shift.unwrap_or(camera.shift);
        if let Some(target) = self.target {
            if target == camera.eye {
                return Err(refusal(format!("{place}: camera {name:?} has its `eye` at its `target`")));
            }
            camera.rotation = Camera::look_at(camera.eye, target).rotation;
        }
        if let Some(fov) = self.fov {
            camera.projection = Projection::Perspective { fov };
        }
        Ok(())
    }
}

fn read_fov(field: &Field) -> Result<f64> {
    field.number_where("degrees, above 0 and below 180", |fov| fov > 0.0 && fov < 180.0)
}

fn read_shift(field: &Field) -> Result<DVec2> {
    let shift =
        field.numbers().map(DVec2::from).filter(|shift| shift.abs().max_element() <= Camera::MAX_SHIFT);
    shift.ok_or_else(|| {
        field.must_be(format!("[x, y] in picture heights, each within ±{}", Camera::MAX_SHIFT))
    })
}
