//! Choosing, changing and moving cameras.

use crate::folder::{Folder, assert_near, assert_refused};
use snowcity::glam::{DVec2, DVec3, dvec2};
use snowcity::scene::Projection;
use snowcity::{Camera, Scene};

const DOLLY: &str = "
    model = { file = 'sail.gltf', scale = 2 }
    [camera.square]
    eye = [0, 0, 10]
    target = [0, 0, 0]
    [camera.alley]
    eye = [1, 1, 1]
    target = [0, 0, 0]
    [[keyframe]]
    time = 4
    camera.square = { eye = [20, 0, 10], fov = 20 }";

/// Where `point` falls in the picture; both coordinates are within 1 inside it.
pub fn project(camera: &Camera, point: DVec3, aspect: f64) -> [f64; 2] {
    let Projection::Perspective { fov } = camera.projection else { panic!("not a perspective") };
    let seen = camera.rotation.inverse() * (point - camera.eye);
    assert!(seen.z < 0.0, "{point} is behind the camera");
    [seen.x / aspect, seen.y].map(|side| side / -seen.z / (fov / 2.0).to_radians().tan())
}

#[test]
fn the_files_cameras_come_first_and_a_models_follow_its_scale() {
    let scene = Folder::new().load(DOLLY, &["camera.main.fov=30"]).unwrap();
    assert_eq!(
        scene.cameras.iter().map(|camera| &camera.name).collect::<Vec<_>>(),
        ["square", "alley", "main"]
    );
    let main = scene.camera(Some("lens")).unwrap();
    assert_near(main.eye, [0.0, 2.0, 20.0]);
    assert_eq!(main.projection, Projection::Perspective { fov: 30.0 });
    assert_refused(scene.camera(Some("sqare")), &["sqare", "did you mean `square`"]);
}

#[test]
fn a_moving_eye_keeps_looking_at_its_target() {
    let scene = Folder::new().load(DOLLY, &[]).unwrap();
    let halfway = scene.camera_at(&scene.camera(None).unwrap(), 2.0);
    assert_near(halfway.eye, [10.0, 0.0, 10.0]);
    assert_near(halfway.forward(), DVec3::new(-1.0, 0.0, -1.0).normalize());
    assert_eq!(halfway.projection, Projection::Perspective { fov: 40.0 });
    assert_eq!(
        (scene.camera_moves("square"), scene.camera_moves("alley"), scene.duration()),
        (true, false, 4.0)
    );

    let held = Folder::new().load(DOLLY, &["camera.square.eye=[0,0,5]", "camera.square.fov=50"]).unwrap();
    assert!(!held.camera_moves("square"));
}

#[test]
fn a_lens_shift_is_read_keyframed_overridden_and_saved() {
    let folder = Folder::new();
    let toml = "[camera.saved]\neye = [0, 2, 9]\ntarget = [0, 2, 0]\nshift = [0, 0.25]\n\
        [[keyframe]]\ntime = 4\ncamera.saved.shift = [-1, 0.75]\n";
    let halfway = |scene: &Scene| scene.camera_at(&scene.camera(None).unwrap(), 2.0);
    assert_eq!(halfway(&folder.load(toml, &["camera.saved.shift=[2,0]"]).unwrap()).shift, dvec2(2.0, 0.0));
    for bad in ["0.25", "[0, 25]", "[0, 0, 0]"] {
        assert_refused(folder.load(toml.replace("[0, 0.25]", bad), &[]), &[":4:", "picture heights"]);
    }
    let scene = folder.load(toml, &[]).unwrap();
    assert_eq!((halfway(&scene).shift, scene.duration()), (dvec2(-0.5, 0.5), 4.0));
    assert_near(halfway(&scene).forward(), DVec3::NEG_Z);

    for shift in [dvec2(0.125, -0.5), DVec2::ZERO] {
        scene.save_settings(folder.path("scene.toml"), Some(&Camera { shift, ..halfway(&scene) })).unwrap();
        assert_eq!(Scene::open(folder.path("scene.toml")).unwrap().cameras[0].shift, shift);
    }
}

#[test]
fn the_overview_holds_the_whole_scene_at_any_size_and_shape() {
    let folder = Folder::new();
    for (scale, aspect) in [(1e-4, 1.0), (1.0, 0.2), (1e6, 4.0)] {
        let scene = folder.load(format!("model = {{ file = 'sail.gltf', scale = {scale} }}"), &[]).unwrap();
        let camera = scene.overview(aspect);
        let corners =
            scene.bounds().corners().map(|corner| project(&camera, scene.origin + corner.as_dvec3(), aspect));
        let farthest = corners.as_flattened().iter().fold(0.0, |most, side| side.abs().max(most));
        assert!((0.8..1.0).contains(&farthest), "{farthest}");
        assert!(camera.forward().y < 0.0 && camera.forward().z < 0.0);
    }
    assert!(Scene::default().camera(None).unwrap().eye.is_finite());
}
