//! A scene whose pixels are easy to predict.

use snowcity::glam::{Affine3, Vec3};
use snowcity::scene::{Material, Mesh, Primitive};
use snowcity::{Camera, Instance, Scene};

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255; 3];
/// The default `light.background`, [0.25, 0.35, 0.5], in sRGB.
pub const BACKGROUND: [u8; 3] = [137, 160, 188];

/// A level tile, 2 m wide, of the material `Paint`. Its camera is 2 m above it.
pub fn tile(color: Vec3) -> Scene {
    let positions = [[-1., 0., -1.], [-1., 0., 1.], [1., 0., 1.], [1., 0., -1.]].map(Vec3::from).into();
    let tile = Primitive { positions, indices: vec![0, 1, 2, 0, 2, 3], ..Primitive::default() };
    Scene {
        meshes: vec![Mesh { name: "tile".into(), primitives: vec![tile] }],
        materials: vec![Material {
            name: "Paint".into(),
            base_color: color.extend(1.0),
            ..Material::default()
        }],
        instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
        cameras: vec![Camera { name: "above".into(), ..Camera::look_at([0., 2., 0.], [0., 0., 0.]) }],
        ..Scene::default()
    }
}
