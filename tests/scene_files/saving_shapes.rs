//! Writing zones and tracks back into scene files.

use crate::folder::{Folder, assert_refused};
use crate::shapes::{mask_of, mask_zone};
use image::GrayImage;
use snowcity::Scene;
use snowcity::glam::dvec2;
use snowcity::scene::{Area, Growth, Track, TrackKind, Zone};
use std::sync::Arc;

const DOOR: &str = "[[zone]]\npath = [ [0, 10.0], [0, 0] ]  # from the gate\nwidth = 1.50\n";
const YARD: &str = "\n# The yard\n[[zone]]\nmask = './paint.png' # painted\narea = [0, 0, 4, 2]\n";
const DISC: &str = "\n[[zone]]\npath = [[1.25, -2]]\nwidth = 0.3\n";

fn annotated() -> String {
    format!("# My town\n{DOOR}\n[snow]\ndepth = 0.1\n{YARD}\n# At dusk\n[light]\nhaze = 2\n")
}

fn disc() -> Zone {
    Zone::new(Area::Path { points: vec![dvec2(1.25, -2.0)], width: 0.3 })
}

/// Saves into `name`, checks that it opens with the same zones and tracks, and returns its text.
#[track_caller]
fn save(scene: &Scene, folder: &Folder, name: &str) -> String {
    scene.save_settings(folder.path(name), None).unwrap();
    let again = Scene::open(folder.path(name)).unwrap();
    assert_eq!((&again.zones, &again.tracks), (&scene.zones, &scene.tracks));
    folder.read(name)
}

#[test]
fn a_zone_is_added_once_and_removed_again_and_the_rest_stays() {
    let folder = Folder::new();
    let mut scene = folder.load(annotated(), &[]).unwrap();
    assert_eq!(save(&scene, &folder, "scene.toml"), annotated());
    scene.zones.push(disc());
    for _ in 0..2 {
        assert_eq!(save(&scene, &folder, "scene.toml"), annotated().replace(YARD, &format!("{YARD}{DISC}")));
    }
    scene.zones.pop();
    assert_eq!(save(&scene, &folder, "scene.toml"), annotated());
}

#[test]
fn the_comments_above_a_removed_table_stay() {
    let folder = Folder::new();
    let mut scene = folder.load(annotated(), &[]).unwrap();
    scene.zones.remove(0);
    let without_door = annotated().replace(DOOR, "");
    assert_eq!(save(&scene, &folder, "scene.toml"), without_door);
    scene.zones.clear();
    assert_eq!(save(&scene, &folder, "scene.toml"), without_door.replace(YARD, "\n# The yard\n"));
}

#[test]
fn every_key_and_the_order_come_back_however_the_list_is_written() {
    let folder = Folder::new();
    let inline = "zone = [\n  # first\n  { path = [[0, 0]], width = 1 }, # between\n  { path = [[1, 1]], width = 2 }\n]";
    let forms = [
        "",
        &annotated(),
        inline,
        "[zone]\npath = [[0, 0]]\nwidth = 1",
        "zone = { path = [[0, 0]], width = 1 }\nsnow.depth = 1",
        "zone.path = [[0, 0]]\nzone.width = 1\nsnow.depth = 1",
    ];
    for toml in forms {
        let mut scene = folder.load(toml, &[]).unwrap();
        let points: Vec<_> = (0..9).map(|step| dvec2(2e7 + f64::from(step) / 3.0, 1e-9)).collect();
        let area = Area::Polygon(points.clone());
        scene.zones.push(Zone { area, heights: Some([-1.5, 2.0]), snow: 2.2, feather: 0.0, banks: true });
        scene.zones.insert(0, disc());
        let growth = Some(Growth { start: -0.1, speed: 1.4 });
        scene.tracks.push(Track { kind: TrackKind::Sledge, path: points, heights: Some([0.0, 1.0]), growth });
        save(&scene, &folder, "scene.toml");

        scene.zones.remove(1);
        scene.zones.reverse();
        let text = save(&scene, &folder, "scene.toml");
        assert!(toml != inline || (text.contains("# first") && text.contains("# between")), "{text}");
    }
}

#[test]
fn what_an_editor_has_changed_since_loading_stays() {
    let folder = Folder::new();
    let mut scene = folder.load(annotated(), &[]).unwrap();
    let edited = annotated().replace("1.50", "3") + "\n[[track]]\nkind = 'feet'\npath = [[0, 0], [1, 1]]\n";
    folder.write("scene.toml", &edited);
    GrayImage::new(5, 5).save(folder.path("paint.png")).unwrap();
    scene.zones.push(disc());
    scene.save_settings(folder.path("scene.toml"), None).unwrap();
    assert_eq!(folder.read("scene.toml"), edited.replace(YARD, &format!("{YARD}{DISC}")));
}

#[test]
fn a_mask_is_named_from_the_folder_of_a_new_file() {
    let folder = Folder::new();
    folder.write("deep/keep", "");
    let mut scene = folder.load(annotated(), &[]).unwrap();
    scene.zones.push(Zone { snow: 2.0, ..scene.zones[1].clone() });
    let text = save(&scene, &folder, "deep/copy.toml");
    assert!(text.contains("mask = \"../paint.png\" # painted") && text.contains(DOOR), "{text}");
    assert_eq!(text.matches("\"../paint.png\"").count(), 2);
}

#[test]
fn the_citys_own_are_never_written() {
    let folder = Folder::new();
    let from_file = folder.load("city.buildings = 30\n", &[]).unwrap();
    for (mut scene, name) in [(from_file, "scene.toml"), (Scene::city(30, 1).unwrap(), "new.toml")] {
        scene.zones.push(disc());
        let text = save(&scene, &folder, name);
        assert_eq!((text.matches("[[zone]]").count(), text.matches("[[track]]").count()), (1, 0));
    }
}

#[test]
fn what_cannot_be_written_is_refused_and_the_file_is_left_alone() {
    let folder = Folder::new();
    let toml = mask_zone("paint.png");
    let loaded = folder.load(&toml, &[]).unwrap();
    let image = Arc::new(GrayImage::clone(mask_of(&loaded.zones[0])));
    let made_in_code = Zone::new(Area::Mask { image, corners: [dvec2(0.0, 0.0), dvec2(1.0, 1.0)] });
    for (zone, key) in [(made_in_code, "zone.mask"), (Zone { snow: f32::NAN, ..disc() }, "zone.snow")] {
        let scene = Scene { zones: vec![zone], ..loaded.clone() };
        assert_refused(scene.save_settings(folder.path("scene.toml"), None), &["not saved", key]);
        assert_eq!(folder.read("scene.toml"), toml);
    }
}
