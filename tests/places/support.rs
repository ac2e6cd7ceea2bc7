//! A temporary folder, and ways to measure the scenes that are loaded from it.

use crate::writers::{ORIGIN, Osm};
use snowcity::glam::{DVec2, DVec3, Vec3Swizzles};
use snowcity::scene::Material;
use snowcity::{Error, Result, Scene};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Writes a file, and loads it with these `--set` arguments.
    pub fn load(&self, name: &str, contents: impl AsRef<[u8]>, sets: &[&str]) -> Result<Scene> {
        self.write(name, contents);
        let sets: Vec<String> = sets.iter().map(|&set| set.into()).collect();
        Scene::load(Some(&self.path(name)), &sets)
    }
}

/// A triangle in absolute coordinates.
pub struct Face<'a> {
    pub corners: [DVec3; 3],
    pub material: &'a Material,
    /// Whether it is ground that was added under or around the data.
    pub is_surroundings: bool,
}

impl Face<'_> {
    /// Toward its front, and as long as its area.
    pub fn area_normal(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    /// Its y over `point`, if it lies there.
    pub fn height_at(&self, point: DVec2) -> Option<f64> {
        let [a, b, c] = self.corners.map(|corner| corner.xz() - point);
        let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas / areas.element_sum();
        let is_inside = areas.element_sum().abs() > 1e-6 && weights.min_element() >= -1e-9;
        is_inside.then(|| weights.dot(self.corners.map(|corner| corner.y).into()))
    }
}

pub fn faces(scene: &Scene) -> impl Iterator<Item = Face<'_>> {
    scene.instances.iter().flat_map(move |instance| {
        let is_surroundings = scene.place.surroundings.contains(&instance.mesh);
        scene.meshes[instance.mesh as usize].primitives.iter().flat_map(move |primitive| {
            let place = move |index: u32| {
                scene.origin
                    + instance
                        .scene_from_mesh
                        .transform_point3(primitive.positions[index as usize])
                        .as_dvec3()
            };
            let material = &scene.materials[primitive.material as usize];
            let triangles = primitive.indices.as_chunks::<3>().0.iter();
            triangles.map(move |triangle| Face { corners: triangle.map(place), material, is_surroundings })
        })
    })
}

/// The y of the highest surface over x and z, and the name of its material.
pub fn top_at(scene: &Scene, point: impl Into<DVec2>) -> Option<(f64, &str)> {
    let point = point.into();
    let hits = faces(scene).filter_map(|face| Some((face.height_at(point)?, face.material.name.as_str())));
    hits.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// Runs `action` and returns the warnings that it logs, from any thread.
pub fn with_warnings<T: Send>(action: impl FnOnce() -> T + Send) -> (T, Vec<String>) {
    #[derive(Clone, Default)]
    struct Log(Arc<Mutex<Vec<u8>>>);
    impl Write for Log {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.lock().unwrap().write(bytes)
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let log = Log::default();
    let writer = log.clone();
    let subscriber =
        tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).with_writer(move || writer.clone());
    // With one subscriber only, tracing would let other tests' threads switch the warnings off.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let result = pool.install(|| tracing::subscriber::with_default(subscriber.finish(), action));
    let text = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    (result, text.lines().map(String::from).collect())
}

/// Asserts an input error whose message holds each of `parts`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let Err(Error::Input(message)) = result else { panic!("not refused: {parts:?}") };
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
    assert!(!message.contains(char::is_control), "{message:?} is unsafe to print");
}

/// Loads a map with x and z as it was written.
pub fn load_map(osm: &Osm) -> Scene {
    Folder::new().load("town.osm", osm.xml(), &[&format!("place.origin={ORIGIN:?}")]).unwrap()
}
