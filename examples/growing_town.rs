//! A town built in code gains a house each frame while the snow deepens:
//! `cargo run --release --example growing_town` writes `town-1.png` to `town-3.png`.

use snowcity::glam::{Affine3, Quat, Vec3, vec3};
use snowcity::scene::{Material, Mesh, Primitive};
use snowcity::{Camera, Gpu, Instance, RenderOptions, Renderer, Scene, output::write_png};

const HOUSES: u32 = 24;
const HOUSES_PER_PICTURE: u32 = 8;

fn main() -> snowcity::Result<()> {
    let options = RenderOptions { size: [480, 270], samples: 2, ..Default::default() };
    let mut renderer = Renderer::new(&Gpu::new(&Default::default())?, empty_field(), options)?;
    let camera = Camera::look_at([0.0, 24.0, 46.0], [0.0, 0.0, 6.0]);
    for count in 1..=HOUSES {
        renderer.add_instance(house_on_lot(count))?;
        renderer.settings_mut().snow.depth = 0.4 * (count as f32 / HOUSES as f32).powi(3);
        // A game would call `draw` here in every frame, and present it.
        if count % HOUSES_PER_PICTURE == 0 {
            let name = format!("town-{}.png", count / HOUSES_PER_PICTURE);
            write_png(name.as_ref(), &renderer.render(&camera, count.into())?)?;
        }
    }
    Ok(())
}

/// Lots wind outward like a sunflower's seeds, and each house faces the middle.
fn house_on_lot(lot: u32) -> Instance {
    let turn = Quat::from_rotation_y(lot as f32 * 2.4);
    let place = turn * Vec3::Z * 6.0 * (lot as f32).sqrt();
    Instance { scene_from_mesh: Affine3::from_rotation_translation(turn, place), mesh: 1 }
}

/// The ground, and a house that is not placed yet.
fn empty_field() -> Scene {
    let colors = [vec3(0.1, 0.13, 0.05), vec3(0.7, 0.42, 0.2), vec3(0.3, 0.06, 0.04)];
    let [grass, plaster, tiles] = [0, 1, 2];
    let square = |x: f32, y: f32, z: f32| [vec3(-x, y, z), vec3(x, y, z), vec3(x, y, -z), vec3(-x, y, -z)];
    let ([a, b, c, d], [e, f, g, h]) = (square(2.5, 0.0, 3.0), square(2.5, 3.0, 3.0));
    let (front, back) = (vec3(0.0, 4.5, 3.0), vec3(0.0, 4.5, -3.0));
    let walls = faces(plaster, &[&[a, b, f, front, e], &[b, c, g, f], &[c, d, h, back, g], &[d, a, e, h]]);
    let roof = faces(tiles, &[&[f, g, back, front], &[h, e, front, back]]);
    let ground = faces(grass, &[&square(200.0, 0.0, 200.0)]);
    Scene {
        meshes: [vec![ground], vec![walls, roof]]
            .map(|primitives| Mesh { primitives, ..Mesh::default() })
            .into(),
        materials: colors
            .map(|color| Material { base_color: color.extend(1.0), ..Material::default() })
            .into(),
        instances: vec![Instance { scene_from_mesh: Affine3::IDENTITY, mesh: 0 }],
        ..Scene::default()
    }
}

/// Convex, counter-clockwise polygons as fans of triangles. Without normals they are shaded flat.
fn faces(material: u32, polygons: &[&[Vec3]]) -> Primitive {
    let mut primitive = Primitive { material, ..Primitive::default() };
    for polygon in polygons {
        let first = primitive.positions.len() as u32;
        primitive.indices.extend((2..polygon.len() as u32).flat_map(|i| [first, first + i - 1, first + i]));
        primitive.positions.extend(*polygon);
    }
    primitive
}
