//! `export`, `devices`, `completions` and the help.

use crate::support::{Folder, expect};
use snowcity::Scene;

#[test]
fn export_keeps_the_city_and_needs_no_device() {
    let folder = Folder::new();
    folder.run_without_driver("export --buildings 30 --seed 7 -o city.glb", 0);
    let (made, read) = (Scene::city(30, 7).unwrap(), Scene::from_gltf(folder.path("city.glb")).unwrap());
    let facts = |scene: &Scene| (scene.instances.len(), scene.triangle_count(), scene.cameras.len());
    assert_eq!(facts(&read), facts(&made));
}

#[test]
fn export_embeds_a_file_from_outside_only_if_its_folder_is_allowed() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("model")).unwrap();
    folder.write("notes.txt", &"1".repeat(36));
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "../notes.txt" }],
    });
    folder.write("model/a.gltf", &model.to_string());
    let refusal = folder.run("export model/a.gltf -o out.glb", 2).stderr;
    assert!(refusal.contains("notes.txt") && refusal.contains("--allow-folder"), "{refusal}");
    assert!(!folder.path("out.glb").exists());
    folder.run("export model/a.gltf -o out.glb --allow-folder model --allow-folder .", 0);
    assert_eq!(Scene::from_gltf(folder.path("out.glb")).unwrap().triangle_count(), 1);
}

#[test]
fn doubtful_placements_get_a_warning() {
    let folder = Folder::new();
    folder.write("town.toml", "[[model]]\nfile = 'tile.glb'\ninstances = 'lots.csv'");
    for (rows, warning) in [
        ("500000,0,5400000\n\n0,0,0\n500010,0,5400000", "lots.csv:4: this row is 5423 km from the others"),
        ("0,0,3\n80,0,3\n0,90,4", "instances_up"),
    ] {
        folder.write("lots.csv", &format!("x,y,z\n{rows}"));
        let stderr = folder.run("export town.toml -o town.glb", 0).stderr;
        assert!(stderr.contains(warning), "{stderr}");
    }
}

#[test]
fn devices_lists_what_the_library_finds() {
    let outcome = Folder::new().run("devices", 0);
    for device in snowcity::devices().unwrap() {
        assert!(outcome.text().contains(&device.name), "{}", outcome.text());
    }
}

#[test]
fn the_manual_and_the_completions_name_every_option() {
    let folder = Folder::new();
    let manual = [include_str!("../../docs/cli.md"), include_str!("../../docs/benchmarking.md")].concat();
    let completions = folder.run("completions bash", 0);
    for command in ["render", "bench", "compare", "bake", "export", "info"] {
        let help = folder.run(&format!("{command} --help"), 0);
        assert!(help.text().contains("Example"), "{command}");
        let words = help.text().split(|c: char| !c.is_ascii_lowercase() && c != '-');
        for option in words.filter(|word| word.starts_with("--")) {
            assert!(manual.contains(option) && completions.text().contains(option), "{command} {option}");
        }
    }
}

#[test]
fn closed_pipes_cause_no_panic() {
    let folder = Folder::new();
    for (arguments, status) in [("completions zsh", 0), ("devices", 0), ("--help", 0), ("compare a b", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        expect(folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer), status);
    }
}
