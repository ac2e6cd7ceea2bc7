//! Paths as a scene file names them: from its own folder.

use super::toml::tables_of;
use crate::formats::outside::folder_of;
use std::path::{Component, Path, PathBuf};
use toml_edit::{Item, Value};

const PATH_KEYS: [&str; 7] = ["file", "instances", "kit", "mask", "texture", "noise_texture", "environment"];

/// Rewrites the paths under `item`, whose key is `name`, from starting at `old` to starting at `new`.
pub fn rebase_paths(item: &mut Item, name: &str, old: &Path, new: &Path) {
    for table in tables_of(item) {
        for (key, inner) in table.iter_mut() {
            rebase_paths(inner, key.get(), old, new);
        }
    }
    let values: Vec<&mut Value> = match item.as_value_mut() {
        Some(Value::Array(list)) => list.iter_mut().collect(),
        value => value.into_iter().collect(),
    };
    for value in values {
        let Some(text) = value.as_str().filter(|text| is_path(name, text)) else { continue };
        let path = old.join(text.replace('\\', "/"));
        let decor = value.decor().clone();
        *value = relative(&path, new).into();
        *value.decor_mut() = decor;
    }
}

fn is_path(key: &str, text: &str) -> bool {
    match key {
        // The built-in shaders' names have no dot.
        "shader" => text.contains('.'),
        _ => PATH_KEYS.contains(&key) && !text.is_empty(),
    }
}

/// The absolute path, without links in the part of it that exists.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.file_name() {
        Some(name) => resolved(folder_of(path)).join(name),
        None => path.into(),
    })
}

/// How a scene file in `folder`, which is resolved, names `path`.
pub fn relative(path: &Path, folder: &Path) -> String {
    let path = resolved(folder_of(path)).join(path.file_name().unwrap_or_default());
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    // Only another drive shares nothing.
    if shared == 0 {
        return path.to_string_lossy().into();
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let down = path.components().skip(shared);
    let parts: Vec<_> = up.chain(down).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}
