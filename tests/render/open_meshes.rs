//! Both sides of a face keep out snow and sun, however often its mesh is placed.

use crate::scenes::*;
use crate::shapes::{blob, cuboid, ground, inside_out, join, transformed};
use crate::site::{Photo, region};
use crate::support::*;
use snowcity::glam::{Affine3, Vec3};
use snowcity::scene::Primitive;
use snowcity::{Camera, Image, RenderOptions, Scene, Shading, Show, SnowModel};

/// A roof 8 m square at 3 m that faces down, with a knob of enough triangles to pass for a building.
fn carport() -> Primitive {
    let roof = transformed(inside_out(ground(4.0)), at(0.0, 3.0, 0.0));
    let knob = transformed(blob(3, |_| 0.3), at(3.5, 3.3, 3.5));
    let post = |x: f32| cuboid([x - 0.2, 0.0, -4.0], [x + 0.2, 3.0, -3.0]);
    join([roof, knob, post(-3.5), post(3.5)])
}

/// One copy is at the origin, and the others are out of sight.
fn scene_with(copies: u32, shape: Primitive, placement: Affine3) -> Scene {
    let mut scene = empty(SnowModel::Natural);
    scene.settings.snow.fall = 0.0;
    scene.settings.light.sun = Vec3::new(0.2, 1.0, 0.1);
    let mesh = scene.add(shape, matte(BRICK), placement);
    for copy in 1..copies {
        // The last always stands in the same place, which keeps the scene's bounds.
        scene.place(mesh, at(12.0 * (copies - copy) as f32 - 200.0, 0.0, 390.0) * placement);
    }
    scene.add(ground(400.0), matte(GRASS), Affine3::IDENTITY);
    scene
}

fn picture(scene: Scene, options: &RenderOptions, camera: &Camera) -> Image {
    with_renderer(scene, options.clone(), |renderer| still(renderer, camera))
}

#[test]
fn an_open_mesh_shelters_and_shades_alike_with_few_copies_and_many() {
    // The second hides its back faces from above, until it is turned over.
    let turned_over = turned(Vec3::X, 180.0);
    let camera = Camera::look_at([0.0, 2.0, 9.0], [0.0; 3]);
    for (shape, placement) in
        [(carport(), Affine3::IDENTITY), (transformed(carport(), turned_over), turned_over)]
    {
        for options in [showing(Show::Snow), shaded(Shading::Full)] {
            let [few, many] = [2, 30]
                .map(|copies| picture(scene_with(copies, shape.clone(), placement), &options, &camera));
            assert_close(&few, &many, 1.0, 0, "2 and 30 copies");
            if options.show == Show::Snow {
                let photo = Photo { camera: camera.clone(), image: many };
                photo.assert_bare(region([-2.0, 0.0, -2.0], [2.0, 0.0, 2.0]), "under the roof");
            }
        }
    }
}

#[test]
fn an_impostor_shelters_with_faces_that_the_camera_does_not_see() {
    // From here a carport is 16 pixels wide, and its roof is seen from behind.
    let camera = orthographic(Camera::look_at([0.0, 300.0, 1.0], [0.0; 3]), 30.0);
    for copies in [2, 30] {
        with_renderer(scene_with(copies, carport(), Affine3::IDENTITY), showing(Show::Snow), |renderer| {
            let photo = Photo { camera: camera.clone(), image: still(renderer, &camera) };
            assert_eq!(renderer.take_reports().last().unwrap().counts.impostors > 0, copies == 30);
            photo.assert_bare(region([-1.5, 0.0, -1.5], [1.5, 0.0, 1.5]), "under the roof");
            photo.assert_covered(region([8.0, 0.0, -3.0], [12.0, 0.0, 3.0]), "beside it");
        });
    }
}
