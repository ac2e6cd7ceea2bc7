//! Writes settings back into a scene file.

use super::description::Description;
use super::field::{Source, parse};
use super::text::read_text;
use super::{MAX_FILE_MB, is_scene_file};
use crate::Result;
use crate::messages::refusal;
use crate::output::write_atomically;
use crate::scene::{Camera, Projection, Scene};
use crate::settings::{SETTINGS, Setting, Settings, Value};
use glam::DVec3;
use std::path::{Component, Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

impl Scene {
    /// Writes the snow and light, their keyframes and `camera` (as `saved`, if it has no name) into the
    /// scene file at `path`.
    ///
    /// An existing file keeps everything else, comments included; one that is not a valid scene file is left
    /// alone. A new file also gets what [`Scene::recipe`] names, so that it opens as this scene.
    pub fn save_settings(&self, path: impl AsRef<Path>, camera: Option<&Camera>) -> Result<()> {
        let path = path.as_ref();
        if !is_scene_file(path) {
            return Err(refusal(format!("{}: the name of a scene file ends in .toml", path.display())));
        }

        let folder = resolved(folder_of(path));
        let source = self.recipe.path.as_deref();
        let base = if path.exists() { Some(path) } else { source.filter(|source| is_scene_file(source)) };
        let (mut document, mut before, mut crlf) = (DocumentMut::new(), Description::default(), false);
        if let Some(base) = base {
            let text = read_text(base, MAX_FILE_MB)?;
            before = Description::of_file(base, &text)?;
            if text.contains('\u{FFFD}') {
                return Err(refusal(format!("{} is not UTF-8; save it as UTF-8 first", base.display())));
            }
            crlf = text.contains("\r\n");
            document = parse(base, &text)?.into_mut();
            if base != path {
                rebase_paths(document.as_item_mut(), "", folder_of(base), &folder);
            }
        } else if let Some(model) = source {
            let table = Table::from_iter([("file", relative(model, &folder))]);
            document.insert("model", ArrayOfTables::from_iter([table]).into());
        }
        if !path.exists() || source.is_some_and(|source| resolved(source) == resolved(path)) {
            for set in &self.recipe.sets {
                let mut argument = Source::argument(set)?.root;
                rebase_paths(&mut argument, "", Path::new(""), &folder);
                write_argument(&mut document, &argument);
            }
        }
        for setting in SETTINGS {
            write_setting(&mut document, setting, &before.settings, &self.settings, &folder);
        }
        if let Some(camera) = camera {
            write_camera(&mut document, camera, self.origin + self.bounds().center().as_dvec3());
        }
        let text = document.to_string();
        let text = if crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
        // Never write a file that would not open.
        Description::of_file(path, &text).map_err(|error| refusal(format!("not saved: {error}")))?;
        write_atomically(path, |file| file.write_all(text.as_bytes()))
    }
}

fn write_setting(document: &mut Table, setting: &Setting, before: &Settings, now: &Settings, folder: &Path) {
    let to_toml = |value: Value| match value {
        Value::Image(image) => image.map_or(String::new(), |image| relative(&image.path, folder)).into(),
        value => value.to_string().parse().unwrap_or_else(|_| toml_edit::Value::from(f64::NAN)),
    };
    let (key, value) = ([setting.group, setting.name], to_toml(setting.get(now)));
    if value.to_string() != to_toml(setting.get(before)).to_string() {
        assign(document, &key, value);
    }
    if now.keyframes.track(setting.key) == before.keyframes.track(setting.key) {
        return;
    }
    remove_keyframes(document, &key);
    for time in now.keyframes.times_of(setting.key) {
        let (snow, light) = now.at(time);
        let mut group = Table::from_iter([(
            setting.name,
            to_toml(setting.get(&Settings { snow, light, ..Settings::default() })),
        )]);
        group.set_dotted(true);
        let keyframe = Table::from_iter([("time", Item::from(time)), (setting.group, group.into())]);
        match document.entry("keyframe").or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(list) => list.push(keyframe),
            Item::Value(toml_edit::Value::Array(list)) => list.push(keyframe.into_inline_table()),
            lone => {
                let first = std::mem::take(lone).into_table().into_iter();
                *lone = first.chain([keyframe]).collect::<ArrayOfTables>().into();
            }
        }
    }
}

/// Writes a `--set` of anything but snow and light, which the scene's settings already hold.
fn write_argument(document: &mut Table, argument: &Item) {
    let (mut key, mut item) = (Vec::new(), argument);
    while let Some((name, inner)) = item.as_table().and_then(|table| table.iter().next()) {
        key.push(name);
        item = inner;
    }
    let Some(value) = item.as_value() else { return };
    match key[..] {
        ["snow" | "light", ..] => {}
        ["model", ref rest @ ..] => {
            let models = document.get_mut("model").map(tables_of).unwrap_or_default();
            models.into_iter().for_each(|model| assign(model, rest, value.clone()));
        }
        _ => {
            assign(document, &key, value.clone());
            remove_keyframes(document, &key);
        }
    }
}

fn write_camera(document: &mut Table, camera: &Camera, scene_center: DVec3) {
    let name = if camera.name.is_empty() { "saved" } else { &camera.name };
    let target = camera.eye + camera.forward() * camera.eye.distance(scene_center).max(1.0);
    let rounded = |number: f64| (number * 1e6).round() / 1e6;
    for (key, point) in [("eye", camera.eye), ("target", target)] {
        assign(document, &["camera", name, key], point.to_array().map(rounded).into_iter().collect());
    }
    if let Projection::Perspective { fov } = camera.projection {
        assign(document, &["camera", name, "fov"], rounded(fov).into());
    }
}

/// Sets a dotted key, making tables on the way and keeping the comment beside an old value.
fn assign(table: &mut dyn TableLike, key: &[&str], mut value: toml_edit::Value) {
    match key {
        [] => {}
        [name] => match table.get_mut(name).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(name, value.into())),
        },
        [name, rest @ ..] => {
            if !table.contains_key(name) {
                let mut inner = Table::new();
                inner.set_implicit(true);
                table.insert(name, inner.into());
            }
            if let Some(inner) = table.get_mut(name).and_then(Item::as_table_like_mut) {
                assign(inner, rest, value);
            }
        }
    }
}

fn remove_keyframes(document: &mut Table, key: &[&str]) {
    let Some((name, tables)) = key.split_last() else { return };
    for keyframe in document.get_mut("keyframe").map(tables_of).unwrap_or_default() {
        if let Some(table) =
            tables.iter().try_fold(keyframe, |table, name| table.get_mut(name)?.as_table_like_mut())
        {
            table.remove(name);
        }
    }
}

/// The tables of a list, however it is written, or the one table that `item` is.
fn tables_of(item: &mut Item) -> Vec<&mut dyn TableLike> {
    match item {
        Item::ArrayOfTables(list) => list.iter_mut().map(|table| table as _).collect(),
        Item::Value(toml_edit::Value::Array(list)) => {
            list.iter_mut().filter_map(|value| Some(value.as_inline_table_mut()? as _)).collect()
        }
        item => item.as_table_like_mut().into_iter().collect(),
    }
}

/// Rewrites the paths under `item`, whose key is `name`, from starting at `old` to starting at `new`.
fn rebase_paths(item: &mut Item, name: &str, old: &Path, new: &Path) {
    for table in tables_of(item) {
        table.iter_mut().for_each(|(key, inner)| rebase_paths(inner, key.get(), old, new));
    }
    let values: Vec<&mut toml_edit::Value> = match item.as_value_mut() {
        Some(toml_edit::Value::Array(list)) => list.iter_mut().collect(),
        value => value.into_iter().collect(),
    };
    for value in values {
        let is_path = |text: &&str| match name {
            "shader" => text.contains('.'),
            _ => ["file", "instances", "kit", "texture", "noise_texture"].contains(&name) && !text.is_empty(),
        };
        if let Some(path) = value.as_str().filter(is_path).map(|text| old.join(text.replace('\\', "/"))) {
            let decor = value.decor().clone();
            *value = relative(&path, new).into();
            *value.decor_mut() = decor;
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The absolute path, without links in the part of it that exists.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolved(folder_of(path)).join(name),
        None => path.into(),
    })
}

/// How a scene file in `folder`, which is resolved, names `path`.
fn relative(path: &Path, folder: &Path) -> String {
    let path = resolved(folder_of(path)).join(path.file_name().unwrap_or_default());
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().into();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}
