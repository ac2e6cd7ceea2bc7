//! Writes settings, zones and tracks back into a scene file.

mod lists;
mod paths;
mod shapes;
mod toml;

use super::date::{DATE, SUN};
use super::description::Description;
use super::source::{Source, parse};
use super::text::{MAX_FILE_MB, is_scene_file, read_text};
use crate::Result;
use crate::formats::outside::folder_of;
use crate::messages::refusal;
use crate::output::write_atomically;
use crate::scene::{Camera, Projection, Scene, Shape, merged};
use crate::settings::{Change, Edit, Settings, Value};
use glam::{DVec2, DVec3};
use paths::{rebase_paths, relative, resolved};
use shapes::write_shapes;
use std::path::{Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

/// The name of a saved camera that has none.
const DEFAULT_CAMERA_NAME: &str = "saved";
/// A camera's numbers are rounded to six decimals.
const CAMERA_STEPS_PER_UNIT: f64 = 1e6;
/// In metres. A nearer target would lose its direction to that rounding.
const MIN_TARGET_DISTANCE: f64 = 1.0;

impl Scene {
    /// Writes the snow and light, their keyframes and `camera` (as `saved`, if it has no name) into the
    /// scene file at `path`.
    ///
    /// An existing file keeps everything else, comments included; one that is not a valid scene file is left
    /// alone. The scene's own file also keeps the values and keyframes that [`Scene::recipe`] overrides.
    /// A new file gets all that the recipe names, so that it opens as this scene.
    ///
    /// The zones and tracks that were added or removed since the scene was loaded, or last saved there, are
    /// added or removed too. The city's are never written, and a mask that was made in code is refused.
    pub fn save_settings(&self, path: impl AsRef<Path>, camera: Option<&Camera>) -> Result<()> {
        let center = self.origin + self.subject_bounds().center().as_dvec3();
        let shapes = self.recipe.shapes.list(&self.zones, &self.tracks);
        self.save_changes(path.as_ref(), None, &shapes, camera, center)
    }

    /// As [`save_settings`](Self::save_settings), but an existing file gets only what has changed since
    /// `baseline`, whatever it holds by now. `shapes` stand for the scene's zones and tracks. The camera's
    /// target is as far away as `center`.
    pub(crate) fn save_changes(
        &self,
        path: &Path,
        baseline: Option<&Settings>,
        shapes: &[Shape],
        camera: Option<&Camera>,
        center: DVec3,
    ) -> Result<()> {
        if !is_scene_file(path) {
            return Err(refusal(format!("{}: the name of a scene file ends in .toml", path.display())));
        }
        let exists = path.exists();
        let mut draft = if exists { self.reopen(path)? } else { self.draft_from_recipe(path)? };
        let sun_of_date = self.recipe.sun_of_date;
        if let Some(sun) = sun_of_date.filter(|_| draft.description.date.is_some()) {
            draft.description.settings.light.sun = sun;
        }
        let leaves_sun_to_date = sun_of_date == Some(self.settings.light.sun) && draft.has_date();
        let before = baseline.filter(|_| exists).unwrap_or(&draft.description.settings);
        let haze = self.settings.light.haze;
        // A haze that the file gives would not follow the environment by itself.
        let must_write_haze = draft.description.given_haze.is_some() && haze != before.light.haze;
        for change in self.settings.changes_since(before) {
            if leaves_sun_to_date && change.setting.key == SUN && matches!(change.edit, Edit::SetOwnValue(_))
            {
                toml::remove(draft.document.as_table_mut(), &["light", "sun"]);
            } else {
                draft.apply(change);
            }
        }
        if must_write_haze {
            draft.set_own_value(["light", "haze"], &haze.into());
        }
        if let Some(camera) = camera {
            draft.set_camera(camera, center);
        }

        let record = &self.recipe.shapes;
        let own = record.own(shapes);
        let in_file = &draft.description.shapes.list;
        let wanted = merged(&own, &record.baseline(path), in_file);
        write_shapes(&mut draft.document, in_file, &wanted, &draft.folder)?;
        draft.write(path)?;
        record.note_saved(path, own);
        Ok(())
    }

    fn reopen(&self, path: &Path) -> Result<Draft> {
        let mut draft = Draft::read(path)?;
        let is_own_file = self.recipe.path.as_deref().is_some_and(|own| resolved(own) == resolved(path));
        if is_own_file {
            // An override is in the scene's settings, but is no change to the file's.
            for set in self.recipe.sets.iter().filter(|set| is_setting(set)) {
                draft.description.read_argument(set)?;
            }
        }
        Ok(draft)
    }

    /// The start of a new file at `path`: everything of the recipe but its snow and light overrides.
    fn draft_from_recipe(&self, path: &Path) -> Result<Draft> {
        let folder = resolved(folder_of(path));
        let mut draft = Draft::default();
        match self.recipe.path.as_deref() {
            Some(source) if is_scene_file(source) => {
                draft = Draft::read(source)?;
                rebase_paths(draft.document.as_item_mut(), "", folder_of(source), &folder);
            }
            Some(model) => {
                let table = Table::from_iter([("file", relative(model, &folder))]);
                draft.document.insert("model", ArrayOfTables::from_iter([table]).into());
            }
            None => {}
        }
        draft.folder = folder;
        for set in
            self.recipe.sets.iter().filter(|set| !is_setting(set) || set.trim_start().starts_with(DATE))
        {
            draft.add_override(set)?;
        }
        Ok(draft)
    }
}

/// Whether a `KEY=VALUE` is for the snow or the light.
fn is_setting(set: &str) -> bool {
    matches!(set.split(['.', '=']).next().map(str::trim), Some("snow" | "light"))
}

/// A scene file that is being edited.
#[derive(Default)]
struct Draft {
    document: DocumentMut,
    /// What the document said before any edit.
    description: Description,
    /// Where its paths start from.
    folder: PathBuf,
    has_crlf: bool,
}

impl Draft {
    fn read(path: &Path) -> Result<Self> {
        let text = read_text(path, MAX_FILE_MB)?;
        let description = Description::of_file(path, &text)?;
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(refusal(format!("{} is not UTF-8; save it as UTF-8 first", path.display())));
        }
        Ok(Self {
            document: parse(path, &text)?.into_mut(),
            description,
            folder: resolved(folder_of(path)),
            has_crlf: text.contains("\r\n"),
        })
    }

    fn has_date(&self) -> bool {
        self.document.get("light").is_some_and(|light| light.get("date").is_some())
    }

    fn apply(&mut self, Change { setting, edit }: Change) {
        let key = [setting.group, setting.name];
        match edit {
            Edit::SetOwnValue(value) => self.set_own_value(key, &value),
            Edit::SetKeyframe { time, value } => {
                toml::set_keyframe(&mut self.document, key, time, to_toml(&value, &self.folder));
            }
            Edit::SetEase { time, ease } => toml::set_ease(&mut self.document, key, time, ease),
            Edit::RemoveKeyframe { time } => toml::remove_keyframes(&mut self.document, &key, Some(time)),
        }
    }

    fn set_own_value(&mut self, key: [&str; 2], value: &Value) {
        toml::assign(self.document.as_table_mut(), &key, to_toml(value, &self.folder));
    }

    /// Writes a `KEY=VALUE` so that it has the effect that it has as an override.
    fn add_override(&mut self, set: &str) -> Result<()> {
        let mut argument = Source::argument(set)?.root;
        rebase_paths(&mut argument, "", Path::new(""), &self.folder);
        let mut key = Vec::new();
        let mut item = &argument;
        while let Some((name, inner)) = item.as_table().and_then(|table| table.iter().next()) {
            key.push(name);
            item = inner;
        }
        let Item::Value(value) = item else { return Ok(()) };
        if let ["model", rest @ ..] = &key[..] {
            for model in toml::list_mut(&mut self.document, "model") {
                toml::assign(model, rest, value.clone());
            }
        } else {
            toml::assign(self.document.as_table_mut(), &key, value.clone());
            toml::remove_keyframes(&mut self.document, &key, None);
        }
        Ok(())
    }

    fn set_camera(&mut self, camera: &Camera, center: DVec3) {
        let name = if camera.name.is_empty() { DEFAULT_CAMERA_NAME } else { &camera.name };
        let distance = camera.eye.distance(center).max(MIN_TARGET_DISTANCE);
        let target = camera.eye + camera.forward() * distance;
        let rounded = |number: f64| (number * CAMERA_STEPS_PER_UNIT).round() / CAMERA_STEPS_PER_UNIT;
        let old_table = self.document.get("camera").and_then(|cameras| cameras.get(name));
        let had_shift = old_table.is_some_and(|table| table.get("shift").is_some());
        let mut assign =
            |key, value| toml::assign(self.document.as_table_mut(), &["camera", name, key], value);
        assign("eye", camera.eye.to_array().map(rounded).into_iter().collect());
        assign("target", target.to_array().map(rounded).into_iter().collect());
        if let Projection::Perspective { fov } = camera.projection {
            assign("fov", rounded(fov).into());
        }
        if camera.shift != DVec2::ZERO || had_shift {
            assign("shift", camera.shift.to_array().map(rounded).into_iter().collect());
        }
    }

    fn write(&self, path: &Path) -> Result<()> {
        let mut text = self.document.to_string();
        if self.has_crlf {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        // Never write a file that would not open.
        Description::of_file(path, &text).map_err(|error| refusal(format!("not saved: {error}")))?;
        write_atomically(path, |file| file.write_all(text.as_bytes()))
    }
}

fn to_toml(value: &Value, folder: &Path) -> toml_edit::Value {
    match value {
        Value::Image(Some(image)) => relative(&image.path, folder).into(),
        Value::Environment(Some(map)) => relative(&map.path, folder).into(),
        // Only NaN does not parse, and the check before writing names it.
        _ => value.to_string().parse().unwrap_or_else(|_| f64::NAN.into()),
    }
}
