use crate::support::{Folder, QUICK, expect};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BARE: &str = "--set snow.model=none --set light.background=[0,0,1]";

#[test]
fn a_free_camera_with_negative_coordinates_sees_what_the_geometry_says() {
    let folder = Folder::new();
    // From 2 m up with a 90 degree lens, the picture spans x and z from -3 to 1; the tile spans -1 to 1.
    let camera = "--eye -1,2,-1 --target -1,0,-1 --fov 90";
    let outcome = folder.run(&format!("render tile.glb -o - {camera} {BARE} {QUICK}"), 0);
    let picture = image::load_from_memory(&outcome.stdout).unwrap();
    assert_eq!((picture.width(), picture.height()), (32, 32));
    for (x, y, pixel) in picture.as_rgb8().unwrap().enumerate_pixels() {
        assert_eq!(pixel.0, if x >= 16 && y >= 16 { RED } else { BLUE }, "at {x}, {y}");
    }
}

#[test]
fn a_sequence_follows_its_keyframes_and_equals_its_frames_drawn_alone() {
    let folder = Folder::new();
    folder.write(
        "move.toml",
        "[[model]]\nfile = 'tile.glb'\n\
         [camera.dolly]\neye = [0, 2, 0]\ntarget = [0, 0, 0]\nfov = 90\n\
         [[keyframe]]\ntime = 2\ncamera.dolly.eye = [0, 4, 0]\n",
    );
    let render = format!("render move.toml --camera dolly {BARE} {QUICK}");
    folder.run(&format!("{render} -o a.b.png --frames 9999..10002 --fps 1 --time -9999"), 0);
    folder.run(&format!("{render} -o alone.png --time 1"), 0);
    assert_eq!(folder.list(".")[..4], ["a.b-10000.png", "a.b-10001.png", "a.b-9999.png", "alone.png"]);
    let red_pixels = |name| folder.image(name).pixels().filter(|pixel| pixel.0 == RED).count();
    assert_eq!((red_pixels("a.b-9999.png"), red_pixels("a.b-10001.png")), (16 * 16, 8 * 8));
    assert_eq!(folder.image("a.b-10000.png"), folder.image("alone.png"));
}

#[test]
fn a_frame_with_a_growing_track_equals_that_frame_drawn_alone() {
    let folder = Folder::new();
    folder.write(
        "drive.toml",
        "[[model]]\nfile = 'tile.glb'\nscale = 2\n[snow]\nfall = 0\n\
         [[track]]\nkind = 'tyres'\npath = [[-2, 0], [2, 0]]\nstart = 0.5\nspeed = 1.5\n",
    );
    let render = "render drive.toml --size 48x48 --shading lambert --validate";
    folder.run(&format!("{render} -o frame.png --frames 1..4 --fps 1"), 0);
    folder.run(&format!("{render} -o alone.png --time 2"), 0);
    let is_same = |number| folder.image(&format!("frame-000{number}.png")) == folder.image("alone.png");
    assert_eq!([1, 2, 3].map(is_same), [false, true, false]);
}

#[test]
fn a_frame_that_cannot_be_written_fails_the_sequence() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out-0001.png")).unwrap();
    folder.run(&format!("render tile.glb -o out.png --frames 0..2 {QUICK}"), 1).says("out-0001.png");
}

/// Only here does a software driver specialise the shaders of a whole frame itself, as a GPU's does.
#[test]
fn whole_shaders_draw_the_picture_of_pruned_ones() {
    let folder = Folder::new();
    let render = "render tile.glb --size 32x32 --samples 1 --eye 2,1,2 --target 0,0,0 --validate";
    folder.run(&format!("{render} -o pruned.png"), 0);
    expect(folder.command(&format!("{render} -o whole.png")).env("SNOWCITY_WHOLE_SHADERS", "1"), 0);
    let (pruned, whole) = (folder.image("pruned.png"), folder.image("whole.png"));
    // A compiler may round differently in other surroundings.
    assert!(pruned.iter().zip(whole.iter()).all(|(ours, theirs)| ours.abs_diff(*theirs) <= 1));
}
