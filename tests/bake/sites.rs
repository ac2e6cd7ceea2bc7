//! The scenes that are baked.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, hut};
use crate::solid::Solid;
use crate::support::{shaded, with_renderer};
use snowcity::glam::{Vec2, Vec3, Vec3Swizzles};
use snowcity::scene::Bounds;
use snowcity::{BakeOptions, BakedSnow, Scene, Shading, SnowModel};

pub fn lawn(side: f32) -> Scene {
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(side / 2.0), matte(GRASS), at(0.0, 0.0, 0.0));
    scene
}

/// A house of 8 by 10 m that stands askew, with a chimney, a canopy and a railing.
pub fn house_on_lawn() -> Scene {
    let mut scene = lawn(28.0);
    let askew = turned(Vec3::Y, 20.0);
    scene.add(hut(1.4), matte(BRICK), askew * scaled(2.0, 1.0, 2.5));
    scene.add(cuboid([1.0, 3.0, 1.0], [1.8, 5.5, 1.8]), matte(BRICK), askew);
    scene.add(cuboid([-2.0, 2.3, 5.0], [2.0, 2.4, 7.5]), matte(SLATE), askew);
    scene.add(cuboid([-9.0, 0.9, 9.0], [-3.0, 1.0, 9.08]), matte(SLATE), askew);
    scene
}

pub fn bake(scene: Scene, options: &BakeOptions) -> BakedSnow {
    with_renderer(scene, shaded(Shading::Unlit), |renderer| renderer.bake(options).unwrap())
}

/// All meshes as one, relative to the scene's origin.
#[derive(Default)]
pub struct Joined {
    positions: Vec<Vec3>,
    indices: Vec<u32>,
}

impl Joined {
    /// It checks that each mesh is closed.
    #[track_caller]
    pub fn of(snow: &BakedSnow) -> Self {
        let mut all = Self::default();
        for mesh in &snow.meshes {
            let primitive = &mesh.primitive;
            Solid { positions: &primitive.positions, indices: &primitive.indices }.assert_closed();
            let first = all.positions.len() as u32;
            all.indices.extend(primitive.indices.iter().map(|index| first + index));
            all.positions
                .extend(primitive.positions.iter().map(|position| position + mesh.translation.as_vec3()));
        }
        all
    }

    pub fn solid(&self) -> Solid<'_> {
        Solid { positions: &self.positions, indices: &self.indices }
    }

    /// The lowest x and z, then the highest.
    pub fn footprint(&self) -> [Vec2; 2] {
        let bounds = Bounds::around(self.positions.iter().copied());
        [bounds.min.xz(), bounds.max.xz()]
    }
}
