//! Puts shapes, materials and textures together.

use crate::shapes::{blob, cuboid, ground, hut};
use snowcity::glam::{Affine3, Quat, Vec3, Vec4, vec3};
use snowcity::scene::{Material, Mesh, Primitive, Texture};
use snowcity::settings::ImageFile;
use snowcity::{Camera, Image, Instance, Scene, SnowModel};
use std::sync::Arc;

pub const BRICK: [f32; 3] = [0.5, 0.2, 0.1];
pub const GRASS: [f32; 3] = [0.1, 0.25, 0.08];
pub const SLATE: [f32; 3] = [0.12, 0.15, 0.3];

pub trait Build {
    /// Adds a mesh with a material of its own, and returns its index.
    fn add_mesh(&mut self, primitive: Primitive, material: Material) -> u32;
    fn place(&mut self, mesh: u32, scene_from_mesh: Affine3);
    fn add_texture(&mut self, image: Image) -> Option<Texture>;

    /// Adds a mesh and one instance of it.
    fn add(&mut self, primitive: Primitive, material: Material, scene_from_mesh: Affine3) -> u32 {
        let mesh = self.add_mesh(primitive, material);
        self.place(mesh, scene_from_mesh);
        mesh
    }
}

impl Build for Scene {
    fn add_mesh(&mut self, primitive: Primitive, material: Material) -> u32 {
        let primitives = vec![Primitive { material: self.materials.len() as u32, ..primitive }];
        self.materials.push(material);
        self.meshes.push(Mesh { primitives, ..Default::default() });
        self.meshes.len() as u32 - 1
    }

    fn place(&mut self, mesh: u32, scene_from_mesh: Affine3) {
        self.instances.push(Instance { scene_from_mesh, mesh });
    }

    fn add_texture(&mut self, image: Image) -> Option<Texture> {
        self.images.push(Arc::new(image));
        Some(Texture { image: self.images.len() as u32 - 1, ..Default::default() })
    }
}

pub fn empty(model: SnowModel) -> Scene {
    let mut scene = Scene::default();
    scene.settings.snow.model = model;
    scene
}

pub fn matte(color: [f32; 3]) -> Material {
    Material { base_color: Vec3::from(color).extend(1.0), ..Default::default() }
}

pub fn at(x: f32, y: f32, z: f32) -> Affine3 {
    Affine3::from_translation(vec3(x, y, z))
}

pub fn scaled(x: f32, y: f32, z: f32) -> Affine3 {
    Affine3::from_scale(vec3(x, y, z))
}

pub fn turned(axis: Vec3, degrees: f32) -> Affine3 {
    Affine3::from_quat(Quat::from_axis_angle(axis.normalize(), degrees.to_radians()))
}

/// Four numbers from 0 to 1 that depend only on `seed`.
pub fn random(seed: u32) -> Vec4 {
    let mut bits = (u64::from(seed) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    Vec4::from_array([(); 4].map(|()| {
        bits = (bits ^ bits >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        (bits >> 40) as f32 / 16_777_216.0
    }))
}

/// So few texels that tests magnify them, which leaves no choice of mip level to the driver.
pub fn speckles(seed: u32) -> Image {
    Image::from_fn(4, 4, |x, y| {
        random(seed * 16 + y * 4 + x).to_array().map(|it| (60.0 + 195.0 * it) as u8).into()
    })
}

pub fn image_file(image: Image) -> Option<ImageFile> {
    Some(ImageFile { path: "made.png".into(), pixels: Arc::new(image) })
}

/// Hard and smooth shapes: plain, mirrored, stretched, tilted and without normals.
pub fn yard(model: SnowModel) -> Scene {
    let mut scene = empty(model);
    scene.add(ground(12.0), matte(GRASS), at(0.0, 0.0, 0.0));
    let house = scene.add(hut(1.2), matte(BRICK), at(-6.0, 0.1, -4.0));
    scene.place(house, at(0.0, 0.1, -5.0) * turned(Vec3::Y, 30.0) * scaled(-1.0, 1.0, 1.0));
    scene.place(house, at(6.0, 0.1, -4.0) * scaled(0.4, 1.5, 1.0));
    scene.place(house, at(6.0, 1.0, 3.0) * turned(vec3(1.0, 0.3, 1.0), 40.0) * scaled(0.6, 0.6, 0.6));
    scene.add(blob(3, |_| 1.0), matte(SLATE), at(0.0, 2.0, 3.0) * scaled(2.5, 1.8, 2.0));
    let bare = Primitive { normals: Vec::new(), ..cuboid([-1.0; 3], [1.0; 3]) };
    scene.add(bare, matte([0.6, 0.5, 0.1]), at(-6.0, 1.5, 3.0) * turned(Vec3::Z, 15.0));
    scene
}

pub fn yard_camera() -> Camera {
    Camera::look_at([3.1, 11.3, 13.2], [0.0, 1.0, 0.0])
}

/// A house on each crossing of a 9 m grid, with its own height and heading.
pub fn lot(number: u32, in_row: u32) -> Affine3 {
    let (dice, middle) = (random(number), (in_row - 1) as f32 / 2.0);
    let [x, z] = [number % in_row, number / in_row].map(|it| (it as f32 - middle) * 9.0);
    at(x, 0.0, z) * turned(Vec3::Y, 360.0 * dice.x) * scaled(1.0 + 0.4 * dice.y, 0.8 + 2.0 * dice.z, 1.2)
}

/// Huts of meshes 0 and 1 on their [`lot`]s, then the ground.
pub fn town(model: SnowModel, in_row: u32) -> Scene {
    let mut scene = empty(model);
    scene.add_mesh(hut(1.2), matte(BRICK));
    scene.add_mesh(hut(0.4), matte(SLATE));
    (0..in_row * in_row).for_each(|number| scene.place(number % 2, lot(number, in_row)));
    scene.add(ground(6.0 * in_row as f32), matte(GRASS), at(0.0, 0.0, 0.0));
    scene
}

/// In a street of a [`town`] with an even number of houses in a row.
pub fn street_camera() -> Camera {
    Camera::look_at([0.2, 1.7, 30.0], [9.0, 3.0, 0.0])
}
