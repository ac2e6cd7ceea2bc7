//! Writing settings back into scene files.

use crate::folder::{Folder, PLACED, assert_near, assert_refused, strings};
use crate::settings::another_value;
use snowcity::settings::SETTINGS;
use snowcity::{Camera, Scene};

const ANNOTATED: &str = "# My town\r\n[[model]]\r\nfile = 'sail.gltf'  # the harbour\r\n\r\n[snow]\r\ndepth = 0.1   # metres\r\n\
    texture = 'paint.png'\r\n\r\n[material.Roof]\r\nsnow = 0.5\r\n\r\n[[keyframe]]\r\ntime = 5\r\nsnow.melt = 1 # spring\r\n";

#[test]
fn saving_changes_only_what_changed() {
    let folder = Folder::new();
    let mut scene = folder.load(ANNOTATED, &[]).unwrap();
    scene.save_settings(folder.path("scene.toml"), None).unwrap();
    assert_eq!(folder.read("scene.toml"), ANNOTATED);
    scene.settings.snow.depth = 0.7;
    scene.save_settings(folder.path("scene.toml"), None).unwrap();
    assert_eq!(folder.read("scene.toml"), ANNOTATED.replace("0.1", "0.7"));
}

#[test]
fn the_scenes_own_file_keeps_what_is_overridden() {
    let folder = Folder::new();
    let mut scene = folder.load(ANNOTATED, &["snow.melt=0.5", "model.scale=3"]).unwrap();
    scene.settings.snow.depth = 0.7;
    scene.save_settings(folder.path("scene.toml"), None).unwrap();
    assert_eq!(folder.read("scene.toml"), ANNOTATED.replace("0.1", "0.7"));

    scene.save_settings(folder.path("copy.toml"), None).unwrap();
    let (snow, _) = Scene::open(folder.path("copy.toml")).unwrap().settings.at(5.0);
    assert_eq!((snow.depth, snow.melt), (0.7, 0.5), "a new file opens as the scene");
}

#[test]
fn every_setting_keyframe_and_camera_comes_back_however_the_file_is_written() {
    let folder = Folder::new();
    let tables = "[snow]\nfall = 1\n[[keyframe]]\ntime = 1\nsnow.melt = 1";
    let inline = "snow = { fall = 1 }\ncamera = {}\nkeyframe = [{ time = 1, snow = { melt = 1 } }]";
    for toml in ["", tables, inline, "snow.fall = 1\n[keyframe]\ntime = 1\nsnow.melt = 1"] {
        let mut scene = folder.load(toml, &[]).unwrap();
        for setting in SETTINGS {
            another_value(setting.kind)
                .inspect(|value| setting.set(&mut scene.settings, value.clone()).unwrap());
        }
        scene.settings.keyframes.remove("snow.melt");
        scene.settings.keyframes.add("light.haze", 2.5, 0.1).unwrap();
        let camera = Camera::look_at([2e7, 3.0, 4.0], [2e7 + 1.0, 0.0, 0.0]);
        scene.save_settings(folder.path("scene.toml"), Some(&camera)).unwrap();
        let again = Scene::open(folder.path("scene.toml")).unwrap();
        assert_eq!(again.settings, scene.settings);
        assert_near(again.camera(Some("saved")).unwrap().eye, camera.eye);
        assert_near(again.camera(Some("saved")).unwrap().forward(), camera.forward());
    }
}

#[test]
fn a_new_file_in_another_folder_opens_as_the_same_scene() {
    let folder = Folder::new();
    folder.write("lots.csv", "x,y,z\n1,2,3");
    folder.write("deep/er/keep", "");
    folder.write("placed.toml", format!("{PLACED}[snow]\ntexture = 'paint.png'"));
    folder.write("kit.toml", "city = { buildings = 9, kit = '*.gltf' }");
    let load = |name, set| Scene::load(Some(&folder.path(name)), &strings(&[set]));
    let scenes = [
        load("placed.toml", "material.Roof.snow=0"),
        load("kit.toml", "city.seed=3"),
        load("sail.gltf", "model.scale=3"),
        Scene::city(30, u64::MAX),
    ];
    for (index, scene) in scenes.into_iter().enumerate() {
        let (scene, path) = (scene.unwrap(), folder.path(&format!("deep/er/{index}.toml")));
        scene.save_settings(&path, None).unwrap();
        let again = Scene::open(&path).unwrap();
        assert_eq!((&again.instances, &again.materials), (&scene.instances, &scene.materials));
        assert_eq!(again.settings.snow.texture.is_some(), index == 0);
    }
    assert!(folder.read("deep/er/0.toml").contains("\"../../lots.csv\""));
}

#[test]
fn other_files_are_left_alone() {
    let folder = Folder::new();
    for name in ["Cargo.toml", "town.glb"] {
        folder.write(name, "[package]");
        assert_refused(Scene::default().save_settings(folder.path(name), None), &[name]);
        assert_eq!(folder.read(name), "[package]");
    }
}
