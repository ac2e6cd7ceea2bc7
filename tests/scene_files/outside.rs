//! Files that a model names outside its folder: drawn, but exported only when allowed.

use crate::folder::{Folder, assert_refused};
use serde_json::{Value, json};
use snowcity::Scene;

/// Writes `town/models/house.gltf`, whose first buffer or image is `uri`, and the files that it may name.
fn town(list: &str, uri: impl Fn(&Folder) -> String) -> Folder {
    let folder = Folder::new();
    for name in ["private/secret", "town/textures/secret", "town/models/secret", "town-2/secret"] {
        folder.write(name, std::fs::read(folder.path("paint.png")).unwrap());
    }
    let mut model: Value = serde_json::from_str(&folder.read("sail.gltf")).unwrap();
    model["images"][0]["uri"] = json!("secret");
    if list == "buffers" {
        // Any bytes will do for texture coordinates.
        let buffer = json!({ "byteLength": 36 });
        model["buffers"].as_array_mut().unwrap().insert(0, buffer);
        model["bufferViews"] = json!([{ "buffer": 1, "byteLength": 36 }, { "buffer": 0, "byteLength": 36 }]);
        model["accessors"][1]["bufferView"] = json!(1);
    }
    model[list][0]["uri"] = json!(uri(&folder));
    folder.write("town/models/house.gltf", model.to_string());
    folder.write("town/models.toml", "[[model]]\nfile = 'models/house.gltf'\nscale = 2");
    folder.write("town/kit.toml", "[city]\nbuildings = 1\nkit = 'models/*.gltf'");
    folder
}

#[track_caller]
fn assert_needs_allowing(folder: &Folder, scene_name: &str, allowed: &str) {
    let mut scene = Scene::open(folder.path(scene_name)).unwrap();
    let output = folder.path("out.glb");
    let secret = folder.path(allowed).join("secret").canonicalize().unwrap();
    scene.allow_folder(folder.path("town/models")).unwrap();
    assert_refused(scene.export(&output), &["house.gltf", &secret.to_string_lossy(), "outside"]);
    assert!(!output.exists());
    scene.allow_folder(folder.path(allowed)).unwrap();
    scene.export(&output).unwrap();
    std::fs::remove_file(output).unwrap();
}

#[test]
fn no_spelling_of_an_outside_file_is_exported_unasked() {
    let absolute = |folder: &Folder| folder.path("private/secret").to_string_lossy().replace('\\', "/");
    let spellings: [&dyn Fn(&Folder) -> String; 5] = [
        &|_| "../../private/secret".into(),
        &|_| "%2E%2E%2F..%2Fprivate/secret".into(),
        &|_| r"..\models\..\..\private\secret".into(),
        &absolute,
        &|folder| format!("file:///{}", absolute(folder).trim_start_matches('/')),
    ];
    for uri in spellings {
        for list in ["buffers", "images"] {
            assert_needs_allowing(&town(list, uri), "town/models.toml", "private");
        }
    }
    // This folder's name only begins like the scene file's.
    let folder = town("images", |_| "../../town-2/secret".into());
    assert_needs_allowing(&folder, "town/kit.toml", "town-2");
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed() {
    use std::os::unix::fs::symlink;
    for (uri, link, target) in [("link", "link", "private/secret"), ("door/secret", "door", "private")] {
        let folder = town("buffers", |_| uri.into());
        symlink(folder.path(target), folder.path("town/models").join(link)).unwrap();
        assert_needs_allowing(&folder, "town/models.toml", "private");
    }
    let folder = town("images", |_| "secret".into());
    symlink(folder.path("town/models"), folder.path("shortcut")).unwrap();
    assert_eq!(Scene::open(folder.path("shortcut/house.gltf")).unwrap().outside_files, []);
}

#[test]
fn the_scene_files_folder_is_inside() {
    let folder = town("images", |_| "../textures/secret".into());
    Scene::open(folder.path("town/models.toml")).unwrap().export(folder.path("town.glb")).unwrap();
    assert_needs_allowing(&folder, "town/models/house.gltf", "town/textures");
    assert_refused(Scene::default().allow_folder(folder.path("absent")), &["absent"]);
}
