//! A cart drives over the market of the built-in city, and its wheels press the snow:
//! `cargo run --release --example cart` writes `cart.png`.

use snowcity::glam::{Affine3, Quat, Vec3, dvec2, vec3};
use snowcity::scene::{Area, Material, Mesh, Primitive, Zone};
use snowcity::{Camera, Gpu, Instance, RenderOptions, Renderer, Scene, output::write_png};
use std::f32::consts::TAU;

const FRAMES: u32 = 16;
/// The market's pavement, in metres.
const GROUND: f32 = 0.15;
const WHEEL_RADIUS: f32 = 0.55;
const WHEEL_HALF_WIDTH: f32 = 0.06;
const RIM_CORNERS: u32 = 16;
/// The x and z of each wheel.
const HUBS: [[f32; 2]; 4] = [[-0.7, -0.9], [-0.7, 0.9], [0.7, -0.9], [0.7, 0.9]];
/// The cart drives along an arc, by this many radians.
const ARC_CENTER: Vec3 = vec3(24.0, GROUND, -16.0);
const ARC_RADIUS: f32 = 8.0;
const ARC_ANGLE: f32 = -1.2;

fn main() -> snowcity::Result<()> {
    let options = RenderOptions { size: [480, 270], samples: 2, ..Default::default() };
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, Scene::city(30, 1)?, options)?;
    let camera = Camera::look_at([27.0, 4.0, -12.0], [19.0, 0.0, -22.0]);

    let world = renderer.world_mut();
    let wood = world
        .add_material(Material { base_color: vec3(0.3, 0.13, 0.05).extend(1.0), ..Material::default() })?;
    let mesh = world.add_mesh(cart(world.index_of(wood)?))?;
    let cart =
        world.add_instance(Instance { scene_from_mesh: place_at(0.0), mesh: world.index_of(mesh)? })?;
    world.set_presses_snow(cart, true)?;

    for frame in 1..=FRAMES {
        let share = frame as f32 / FRAMES as f32;
        renderer.move_instance(cart, place_at(share))?;
        renderer.draw(&camera, share.into())?;
    }
    // Someone shovels a path to where it has stopped.
    let path = Area::Path { points: vec![dvec2(27.0, -17.0), dvec2(24.0, -23.0)], width: 1.0 };
    renderer.world_mut().add_zone(Zone { banks: true, ..Zone::new(path) })?;
    write_png("cart.png".as_ref(), &renderer.render(&camera, 1.0)?)
}

/// Along an arc from the quay, as `share` goes from 0 to 1. The cart faces its own -z.
fn place_at(share: f32) -> Affine3 {
    let turn = Quat::from_rotation_y(ARC_ANGLE * share);
    Affine3::from_rotation_translation(turn, ARC_CENTER + turn * Vec3::NEG_X * ARC_RADIUS)
}

/// A bed on four wheels, all of them prisms along x.
fn cart(material: u32) -> Mesh {
    let mut primitive = Primitive { material, ..Primitive::default() };
    let bed = [[0.75, -1.3], [1.25, -1.5], [1.25, 1.5], [0.75, 1.3]];
    add_prism(&mut primitive, [-0.6, 0.6], &bed);
    for [x, z] in HUBS {
        let rim_corner = |corner: u32| {
            let (sin, cos) = (TAU * corner as f32 / RIM_CORNERS as f32).sin_cos();
            [WHEEL_RADIUS * (1.0 + cos), z + WHEEL_RADIUS * sin]
        };
        let rim: Vec<_> = (0..RIM_CORNERS).map(rim_corner).collect();
        add_prism(&mut primitive, [x - WHEEL_HALF_WIDTH, x + WHEEL_HALF_WIDTH], &rim);
    }
    Mesh { primitives: vec![primitive], ..Mesh::default() }
}

/// `outline` holds the y and z of a convex polygon, counter-clockwise as seen from +x.
fn add_prism(primitive: &mut Primitive, ends: [f32; 2], outline: &[[f32; 2]]) {
    let count = outline.len() as u32;
    let [left, right] = [0, count].map(|offset| primitive.positions.len() as u32 + offset);
    primitive.positions.extend(ends.iter().flat_map(|&x| outline.iter().map(move |&[y, z]| vec3(x, y, z))));
    for i in 0..count {
        let next = (i + 1) % count;
        primitive.indices.extend([left + i, left + next, right + next, left + i, right + next, right + i]);
    }
    for i in 2..count {
        primitive.indices.extend([left, left + i, left + i - 1, right, right + i - 1, right + i]);
    }
}
