//! `render -o OUT.exr` and `--transparent`.

use crate::support::{Folder, QUICK};
use exr::prelude::{AnyChannels, FlatSamples, Layer};

/// From 2 m up with a 90 degree lens, the tile fills the bottom right quarter of the picture.
const VIEW: &str = "tile.glb --eye -1,2,-1 --target -1,0,-1 --fov 90";
const BARE: &str = "--set snow.model=none --set light.background=[0,0.25,3]";
const ON_TILE: [usize; 2] = [24, 24];
const BESIDE_TILE: [usize; 2] = [24, 8];

struct Exr(Layer<AnyChannels<FlatSamples>>);

impl Exr {
    fn read(folder: &Folder, name: &str) -> Self {
        Self(exr::prelude::read_first_flat_layer_from_file(folder.path(name)).unwrap().layer_data)
    }

    fn sample(&self, name: &str, [x, y]: [usize; 2]) -> f32 {
        let channel = self.0.channel_data.list.iter().find(|channel| channel.name == *name).expect(name);
        channel.sample_data.value_by_flat_index(y * self.0.size.width() + x).to_f32()
    }

    /// `names` are separated by spaces.
    #[track_caller]
    fn assert_near(&self, pixel: [usize; 2], names: &str, expected: &[f32]) {
        for (name, &expected) in names.split(' ').zip(expected) {
            let found = self.sample(name, pixel);
            assert!(
                found == expected || (found - expected).abs() < 0.01,
                "{name} is {found}, not {expected}"
            );
        }
    }
}

#[test]
fn an_exr_holds_linear_light_depth_and_normals() {
    let folder = Folder::new();
    folder.run(&format!("render {VIEW} -o out.EXR {BARE} {QUICK}"), 0);
    let exr = Exr::read(&folder, "out.EXR");
    assert_eq!(exr.0.size, (32, 32).into());
    exr.assert_near(ON_TILE, "R G B A", &[1.0, 0.0, 0.0, 1.0]);
    exr.assert_near(ON_TILE, "Z N.X N.Y N.Z snow.cover snow.depth", &[2.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    exr.assert_near(BESIDE_TILE, "R G B A Z", &[0.0, 0.25, 3.0, 0.0, f32::INFINITY]);
}

#[test]
fn an_exr_sequence_follows_the_snow() {
    let folder = Folder::new();
    let keyframes = "snow.depth = 0\n[[keyframe]]\ntime = 1\nsnow.depth = 0.2\n";
    folder.write("storm.toml", &format!("model = [{{ file = 'tile.glb' }}]\n{keyframes}"));
    folder.run(&format!("render storm.toml -o out.exr --frames 0..2 --fps 1 {QUICK}"), 0);
    let middle = [16, 16];
    Exr::read(&folder, "out-0000.exr").assert_near(middle, "snow.cover snow.depth Z", &[0.0, 0.0, 2.0]);

    let snowy = Exr::read(&folder, "out-0001.exr");
    let depth = snowy.sample("snow.depth", middle);
    assert!((0.15..0.25).contains(&depth), "{depth}");
    snowy.assert_near(middle, "snow.cover Z", &[1.0, 2.0 - depth]);
}

#[test]
fn transparent_leaves_the_background_out() {
    let folder = Folder::new();
    for name in ["out.png", "out.exr"] {
        folder.run(&format!("render {VIEW} -o {name} --transparent {BARE} {QUICK}"), 0);
    }
    let exr = Exr::read(&folder, "out.exr");
    exr.assert_near(ON_TILE, "R G B A", &[1.0, 0.0, 0.0, 1.0]);
    exr.assert_near(BESIDE_TILE, "R G B A", &[0.0; 4]);

    let png = image::open(folder.path("out.png")).unwrap();
    for (x, y, pixel) in png.as_rgba8().unwrap().enumerate_pixels() {
        if x >= 16 && y >= 16 {
            assert_eq!(pixel.0, [255, 0, 0, 255], "at {x}, {y}");
        } else {
            assert_eq!(pixel[3], 0, "at {x}, {y}");
        }
    }
}

#[test]
fn a_transparent_png_has_alpha_even_if_the_scene_fills_it() {
    let close_up = "--eye 0,0.5,0 --target 0,0,0";
    let outcome =
        Folder::new().run(&format!("render tile.glb -o - --transparent {close_up} {BARE} {QUICK}"), 0);
    let png = image::load_from_memory(&outcome.stdout).unwrap();
    assert!(png.as_rgba8().unwrap().pixels().all(|pixel| pixel.0 == [255, 0, 0, 255]));
}

#[test]
fn an_exr_replaces_no_other_kind() {
    let folder = Folder::new();
    folder.write("out.exr", "Something else.");
    folder.run_without_driver("render tile.glb -o out.exr", 2).says("out.exr");
    assert_eq!(folder.text("out.exr"), "Something else.");
}
