//! Natural snow must hold at the centre of a small scene, and far from the centre of a vast one.

use crate::scenes::*;
use crate::shapes::ground;
use crate::support::*;
use snowcity::glam::{Affine3, DVec3, Vec3};
use snowcity::{Camera, Image, RenderOptions, Renderer, Scene, Show, Snow, SnowModel};

/// Where each site lies, and half the side of its ground.
pub const SITES: [(Vec3, f32); 2] = [(Vec3::ZERO, 150.0), (Vec3::new(21_000.0, 0.0, -21_500.0), 40_000.0)];

/// Its cameras and points are relative to the place where the test's models stand.
pub struct Site<'a> {
    pub renderer: &'a mut Renderer,
    offset: DVec3,
}

/// `build` places models around zero. Each site puts them on a ground of two triangles, at a height of zero.
pub fn on_each_site(show: Show, build: impl Fn(&mut Scene), test: impl Fn(&mut Site)) {
    for (offset, half_side) in SITES {
        visit(offset, (Vec3::ZERO, half_side), show, &build, &test);
    }
}

/// The same with little ground, for level views, which would need fine snow out to the horizon.
pub fn on_each_island(show: Show, build: impl Fn(&mut Scene), test: impl Fn(&mut Site)) {
    for (offset, _) in SITES {
        visit(offset, (offset, 8.0), show, &build, &test);
    }
}

fn visit(
    offset: Vec3,
    (ground_center, half_side): (Vec3, f32),
    show: Show,
    build: impl Fn(&mut Scene),
    test: impl Fn(&mut Site),
) {
    println!("on the site at {offset}");
    let mut scene = empty(SnowModel::Natural);
    build(&mut scene);
    scene.instances.iter_mut().for_each(|instance| instance.scene_from_mesh.translation += offset);
    scene.add(ground(half_side), matte(GRASS), Affine3::from_translation(ground_center));
    with_renderer(scene, RenderOptions { size: [240, 160], ..showing(show) }, |renderer| {
        test(&mut Site { renderer, offset: offset.as_dvec3() })
    });
}

impl Site<'_> {
    pub fn snow(&mut self) -> &mut Snow {
        &mut self.renderer.settings_mut().snow
    }

    pub fn look(&mut self, camera: &Camera) -> Photo {
        let image = still(self.renderer, &Camera { eye: camera.eye + self.offset, ..camera.clone() });
        Photo { camera: camera.clone(), image }
    }
}

/// Straight down on a point of the ground.
pub fn plan_view(x: f64, z: f64, half_height: f64) -> Camera {
    orthographic(Camera::look_at([x, 40.0, z], [x, 0.0, z]), half_height)
}

pub struct Photo {
    pub camera: Camera,
    pub image: Image,
}

impl Photo {
    /// From 0 to 1, in a picture of [`Show::Snow`].
    #[track_caller]
    pub fn cover(&self, point: impl Into<DVec3>) -> f64 {
        rgb_at(&self.camera, &self.image, point.into()).x / 255.0
    }

    pub fn mean_cover(&self, points: impl IntoIterator<Item = DVec3>) -> f64 {
        mean(points.into_iter().map(|point| self.cover(point)))
    }

    #[track_caller]
    pub fn assert_covered(&self, points: impl IntoIterator<Item = DVec3>, what: &str) {
        self.assert_within(points, 0.95..=1.0, what);
    }

    #[track_caller]
    pub fn assert_bare(&self, points: impl IntoIterator<Item = DVec3>, what: &str) {
        self.assert_within(points, 0.0..=0.05, what);
    }

    #[track_caller]
    fn assert_within(
        &self,
        points: impl IntoIterator<Item = DVec3>,
        range: std::ops::RangeInclusive<f64>,
        what: &str,
    ) {
        for point in points {
            let cover = self.cover(point);
            assert!(range.contains(&cover), "{what}: cover {cover:.2} at {point}; {}", keep(&[&self.image]));
        }
    }
}

/// A lattice of points that fills a box, which may be flat.
pub fn region(min: [f64; 3], max: [f64; 3]) -> impl Iterator<Item = DVec3> + Clone {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    let steps = |index: i32| DVec3::from([index % 13, index / 13 % 13, index / 169].map(f64::from));
    (0..13 * 169).map(move |index| min + (max - min) * steps(index) / 12.0)
}
