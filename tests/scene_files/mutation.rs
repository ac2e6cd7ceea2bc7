//! Damaged scene and CSV files either load as something sound or are refused.

use crate::folder::{Folder, PLACED, assert_refused};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use snowcity::{Result, Scene};

const TOML: &str = "[[model]]\nfile = 'sail.gltf'\ninstances = 'lots.csv'\nscale = 2\nup = [0, 0, 1]\n\
    [snow]\ndepth = 0.5\ncontrol = [1, 1, 1, 0.3]\ncount = 'pulse'\n[light]\nsun = [1, 2, 3]\n\
    [material.Roof]\nsnow = 0.5\ntexture = 'paint.png'\n[camera.a]\neye = [0, 1, 9]\ntarget = [0, 1, 0]\n\
    [[keyframe]]\ntime = 2\nsnow.melt = 1\nlight.sun = [3, 2, 1]\ncamera.a.eye = [5, 1, 9]\n";
const SHAPES: &str = "model.file = 'sail.gltf'\n\
    [[zone]]\npath = [[0, 10], [0, 0]]\nwidth = 1.5\nheights = [-1, 2]\nsnow = 0.5\nfeather = 1\nbanks = true\n\
    [[zone]]\npolygon = [[0, 0], [4, 0], [0, 3]]\n[[zone]]\nmask = 'paint.png'\narea = [0, 0, 4, 2]\n\
    [[track]]\nkind = 'tyres'\npath = [[-9, 3], [9, 3]]\nstart = 1\nspeed = 5\n";
const LIGHT: &str = "[[lamp]]\nposition = [0, 5, 0]\nintensity = 800\ncolor = [1, 0.8, 0.6]\n\
    direction = [0, -1, 0]\nangle = 50\ninner_angle = 20\nradius = 0.2\nnight_only = true\n\
    [camera.a]\neye = [0, 1, 9]\ntarget = [0, 1, 0]\nshift = [0, 0.2]\n\
    [[keyframe]]\ntime = 0.5\nease = 'smooth'\nlight.sun = [3, 2, 1]\ncamera.a.eye = [5, 1, 9]\n\
    [[keyframe]]\ntime = 2\nease = 'smooth'\nlight.sun = [1, 2, 3]\ncamera.a.eye = [5, 4, 2]\n";
const CSV: &str = "x,y,z,yaw,scale\n1.5,2,-3,0,1\n4,5,6,180,2.5\n";
const PIECES: &[&str] = &[
    "",
    "",
    "0",
    "7",
    "-",
    ".",
    ",",
    ";",
    "\t",
    "\"",
    "'",
    "\n",
    "\r",
    "[",
    "]",
    "{}",
    "=",
    "#",
    "\\",
    "nan",
    "inf",
    "e38",
    "e-44",
    "e308",
    "999999999",
    "é",
    "\0",
    "\u{FEFF}",
    "\u{1B}",
];

/// `text` with a few short stretches replaced.
fn damaged(text: &'static str) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((any::<Index>(), 0..3_usize, select(PIECES)), 1..3).prop_map(move |edits| {
        let mut bytes = text.as_bytes().to_vec();
        for (index, length, piece) in edits {
            let start = index.index(bytes.len());
            bytes.splice(start..(start + length).min(bytes.len()), piece.bytes());
        }
        bytes
    })
}

fn assert_sound(folder: &Folder, result: Result<Scene>) {
    let Ok(scene) = result else { return assert_refused(result, &[]) };
    assert!(scene.instances.iter().all(|instance| instance.scene_from_mesh.is_finite()));
    scene.settings.check().unwrap();
    assert!(scene.settings.at(1.0).1.sun.is_finite());
    let camera = scene.camera_at(&scene.camera(None).unwrap(), 1.0);
    assert!(camera.eye.is_finite() && camera.rotation.is_normalized());
    if scene.save_settings(folder.path("copy.toml"), Some(&camera)).is_ok() {
        let copy = Scene::open(folder.path("copy.toml")).unwrap();
        assert_eq!(copy.lamps, scene.lamps);
        assert_eq!((copy.instances, copy.zones, copy.tracks), (scene.instances, scene.zones, scene.tracks));
    }
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_scene_files(toml in damaged(TOML)) {
        let folder = Folder::new();
        folder.write("lots.csv", CSV);
        assert_sound(&folder, folder.load(toml, &[]));
    }

    #[test]
    fn damaged_zones_and_tracks(toml in damaged(SHAPES)) {
        let folder = Folder::new();
        // Saving then moves one table, and writes the others anew.
        let changed = folder.load(toml, &[]).map(|mut scene| {
            scene.zones.reverse();
            scene.zones.iter_mut().skip(1).for_each(|zone| zone.banks = !zone.banks);
            scene.tracks.iter_mut().for_each(|track| track.path.reverse());
            scene
        });
        assert_sound(&folder, changed);
    }

    #[test]
    fn damaged_lamps_and_camera_paths(toml in damaged(LIGHT)) {
        let folder = Folder::new();
        assert_sound(&folder, folder.load(toml, &[]));
    }

    #[test]
    fn damaged_placements(csv in damaged(CSV)) {
        let folder = Folder::new();
        folder.write("lots.csv", csv);
        assert_sound(&folder, folder.load(PLACED, &[]));
    }

    #[test]
    fn damaged_arguments(set in prop_oneof![damaged("material.Roof.color=[1,0,0]"), damaged("model.scale=2.5")]) {
        let folder = Folder::new();
        folder.write("lots.csv", CSV);
        assert_sound(&folder, folder.load(TOML, &[&String::from_utf8_lossy(&set)]));
    }
}
