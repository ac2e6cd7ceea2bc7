//! Keeps the manual and the example true.

use crate::folder::Folder;
use serde_json::json;
use snowcity::Scene;
use snowcity::settings::{Kind, SETTINGS};

#[test]
fn the_settings_page_lists_every_setting_as_declared() {
    let row = |setting: &snowcity::settings::Setting| {
        let default = if matches!(setting.kind, Kind::Image | Kind::Environment) {
            "none".into()
        } else {
            format!("`{}`", setting.default_value())
        };
        format!("| `{}` | {default} | {} | {} |\n", setting.key, setting.kind, setting.doc)
    };
    let table: String = SETTINGS.iter().map(row).collect();
    let page = include_str!("../../docs/settings.md").replace("\r\n", "\n");
    assert!(page.contains(&format!("|---|\n{table}\n")), "put this table in docs/settings.md:\n{table}");
}

#[test]
fn every_scene_file_in_the_manual_loads() {
    let folder = Folder::new();
    folder.model("town.gltf", json!({ "mesh": 0 }));
    folder.model("kit/house.gltf", json!({ "mesh": 0 }));
    std::fs::copy(folder.path("paint.png"), folder.path("yard.png")).unwrap();
    let pages = [
        include_str!("../../docs/scene-files.md"),
        include_str!("../../docs/city.md"),
        include_str!("../../docs/settings.md"),
    ];
    let blocks = |language| {
        pages
            .iter()
            .flat_map(move |page| page.split("```").filter_map(move |block| block.strip_prefix(language)))
    };
    folder.write("lots.csv", blocks("csv").next().unwrap());
    assert!(blocks("toml").count() >= 3);
    for toml in blocks("toml") {
        folder.load(toml, &[]).unwrap();
    }
}

#[test]
fn the_example_village_stands_upright_in_metres() {
    let scene = Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/village.toml")).unwrap();
    let cabin = scene.instances.last().unwrap();
    let bounds = scene.meshes[cabin.mesh as usize].bounds().transformed(&cabin.scene_from_mesh);
    assert!(bounds.min.y.abs() < 1e-3 && (bounds.max.y - 5.9).abs() < 1e-3, "{bounds:?}");
    assert_eq!((scene.camera(None).unwrap().name.as_str(), scene.settings.at(20.0).0.depth), ("bank", 0.45));
}
