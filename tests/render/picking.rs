//! What a pixel shows, against the CPU's ray caster.

use crate::ray_caster::{Ray, cast, triangles};
use crate::scenes::*;
use crate::shapes::{ground, wall};
use crate::support::*;
use snowcity::glam::{DVec2, Vec3, vec4};
use snowcity::scene::{AlphaMode, Material};
use snowcity::{Camera, InstanceId, MaterialId, Shading, SnowModel};
use std::task::Poll;

#[test]
fn a_pick_finds_the_point_that_a_ray_hits() {
    let scene = yard(SnowModel::None);
    let reference = scene.clone();
    let triangles = triangles(&reference, &reference.settings.snow);
    let camera = yard_camera();
    let options = exact(shaded(Shading::Unlit));
    with_renderer(scene, options.clone(), |renderer| {
        let pixels: Vec<[u32; 2]> =
            (0..8 * 6).map(|index| [index % 8 * 20 + 7, index / 8 * 20 + 3]).collect();
        let pending: Vec<_> = pixels.iter().map(|&pixel| renderer.view_mut().pick(pixel)).collect();
        assert_eq!(pending[0].poll(renderer.world()), Poll::Pending);
        next_frame(renderer, &camera);
        for (pixel, pending) in pixels.into_iter().zip(pending) {
            let ray = Ray::through(&camera, options.size, DVec2::from(pixel.map(f64::from)) + 0.5);
            let expected = cast(&triangles, &ray).first().map(|hit| hit.blend(hit.triangle.corners));
            let Poll::Ready(pick) = pending.poll(renderer.world()) else { panic!("the frame has finished") };
            match (pick, expected) {
                (Some(pick), Some(point)) => {
                    assert!(pick.position.distance(point) < 0.01, "{pick:?}, not {point}")
                }
                (pick, point) => {
                    assert!(pick.is_none() && point.is_none(), "{pixel:?}: {pick:?}, not {point:?}")
                }
            }
        }
    });
}

#[test]
fn a_pick_names_glass_snow_and_nothing_outside_the_picture() {
    let mut scene = empty(SnowModel::Natural);
    scene.origin.x = 5e6;
    scene.add(ground(20.0), matte(GRASS), at(0.0, 0.0, 0.0));
    let glass =
        Material { base_color: vec4(1.0, 1.0, 1.0, 0.3), alpha: AlphaMode::Blend, ..Default::default() };
    scene.add(wall(1.0, 3.0), glass, at(0.0, 0.0, 0.0));
    let depth = f64::from(scene.settings.snow.depth);
    let camera = Camera::look_at([5e6, 2.0, 5.0], [5e6, 2.0, 0.0]);
    with_renderer(scene, shaded(Shading::Lambert), |renderer| {
        next_frame(renderer, &camera);
        let pane = renderer.pick([80, 60]).unwrap().unwrap();
        assert_eq!((pane.instance, pane.material), (InstanceId::from(1), MaterialId::from(1)));
        assert!(pane.normal.abs_diff_eq(Vec3::Z, 1e-3) && pane.position.z.abs() < 1e-3, "{pane:?}");
        assert!((pane.position.x - 5e6).abs() < 0.05, "{pane:?}");

        let snow = renderer.pick([20, 115]).unwrap().unwrap();
        assert_eq!((snow.instance, snow.is_snow), (InstanceId::from(0), true));
        assert!((snow.position.y / depth - 1.0).abs() < 0.4, "{snow:?}");
        assert_eq!(renderer.pick([5, 5]).unwrap(), None);
        assert_eq!(renderer.pick([160, u32::MAX]).unwrap(), None);
    });
}
