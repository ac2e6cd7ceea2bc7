//! A scratch folder with a small scene, and the binary run inside it.

use snowcity::glam::{Affine3, Vec3, Vec4};
use snowcity::scene::{Material, Mesh, Primitive};
use snowcity::{Camera, Instance, Scene};
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

/// Options that keep a frame quick, with the layer watching.
pub const QUICK: &str = "--size 32x32 --shading unlit --validate";

pub struct Folder(TempDir);

pub struct Outcome {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Folder {
    /// Holds `tile.glb`, with the cameras `above` and `aside`.
    pub fn new() -> Self {
        Self::with_cameras(["above", "aside"])
    }

    /// The tile is red, level and 2 m wide. The first camera is 2 m above it; the second does not see it.
    pub fn with_cameras(names: [&str; 2]) -> Self {
        let positions = [[-1., 0., -1.], [-1., 0., 1.], [1., 0., 1.], [1., 0., -1.]].map(Vec3::from).into();
        let tile = Primitive { positions, indices: vec![0, 1, 2, 0, 2, 3], ..Primitive::default() };
        let camera =
            |name: &str, x: f64| Camera { name: name.into(), ..Camera::look_at([x, 2., 0.], [x, 0., 0.]) };
        let folder = Self(TempDir::new().unwrap());
        let scene = Scene {
            meshes: vec![Mesh { name: "tile".into(), primitives: vec![tile] }],
            materials: vec![Material { base_color: Vec4::new(1., 0., 0., 1.), ..Material::default() }],
            instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
            cameras: vec![camera(names[0], 0.), camera(names[1], 50.)],
            ..Scene::default()
        };
        scene.export(folder.path("tile.glb")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn image(&self, name: &str) -> image::RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// The sorted names in a subfolder.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `snowcity` with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_snowcity"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Outcome {
        expect(&mut self.command(arguments), status)
    }

    /// Runs as on a computer without a Vulkan driver.
    #[track_caller]
    pub fn run_without_driver(&self, arguments: &str, status: i32) -> Outcome {
        expect(self.command(arguments).env("VK_DRIVER_FILES", self.path("no-driver.json")), status)
    }
}

#[track_caller]
pub fn expect(command: &mut Command, expected: i32) -> Outcome {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(expected), "{command:?}\n{stderr}");
    Outcome { stdout, stderr }
}

impl Outcome {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "{words:?} is not in: {}", self.stderr);
        self
    }
}
