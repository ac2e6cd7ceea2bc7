//! Drawing on a caller's device, into its command buffer, through its matrices.

use crate::engine::Engine;
use crate::ray_caster::{Ray, cast, triangles};
use crate::scenes::*;
use crate::support::*;
use snowcity::glam::{DMat4, DVec2, DVec3, DVec4, dvec3, dvec4};
use snowcity::{Camera, Error, Gpu, Image, InFlight, Renderer, Shading, SnowModel, View, ViewCamera, World};

const NEAR: f64 = 0.5;
const FAR: f64 = 100.0;
const HALF_HEIGHT: f64 = 10.0;
const ASPECT: f64 = 4.0 / 3.0;

/// With y down, and 60 degrees high. Clip z is `z_per_view_z * z + z_at_eye`.
fn perspective(z_per_view_z: f64, z_at_eye: f64) -> DMat4 {
    let scale = 3.0_f64.sqrt();
    DMat4::from_cols(
        DVec4::X * scale / ASPECT,
        DVec4::NEG_Y * scale,
        dvec4(0.0, 0.0, z_per_view_z, -1.0),
        DVec4::Z * z_at_eye,
    )
}

/// Each projection, with the scene's camera that sees the same, and whether its y points up.
fn lenses() -> Vec<(DMat4, Camera, bool)> {
    let camera = with_lens(yard_camera(), 60.0);
    let standard = perspective(FAR / (NEAR - FAR), NEAR * FAR / (NEAR - FAR));
    let reversed_and_infinite = perspective(0.0, NEAR);
    let parallel = DMat4::from_scale(dvec3(1.0 / (HALF_HEIGHT * ASPECT), -1.0 / HALF_HEIGHT, -1.0 / FAR));
    vec![
        (standard, camera.clone(), false),
        (reversed_and_infinite, camera.clone(), false),
        (DMat4::from_scale(dvec3(1.0, -1.0, 1.0)) * standard, camera.clone(), true),
        (parallel, orthographic(camera, HALF_HEIGHT), false),
    ]
}

#[test]
fn a_callers_matrices_give_the_same_picture_and_the_depth_of_its_own_geometry() {
    let scene = yard(SnowModel::None);
    let triangles = triangles(&scene, &scene.settings.snow);
    let options = exact(shaded(Shading::Lambert));
    let [width, height] = options.size;
    let engine = Engine::new(true).unwrap();
    {
        // SAFETY: the engine made its device as snowcity asks, and outlives this block.
        let gpu = unsafe { Gpu::borrow(engine.objects.clone()) }.unwrap();
        let mut renderer = Renderer::new(&gpu, scene.clone(), options.clone()).unwrap();
        let mut world = World::new(&gpu, scene.clone()).unwrap();
        let mut view = View::new(options.clone()).unwrap();
        let mut in_flight = InFlight::new(&gpu);
        let mut record = |camera| {
            // SAFETY: the last frame has finished, and the engine submits these commands once.
            engine.submit_and_wait(|commands| {
                Ok(view.record(&mut unsafe { in_flight.begin(commands) }, &mut world, camera, 0.0))
            })
        };

        for (clip_from_view, camera, is_y_up) in lenses() {
            let view_from_world = DMat4::from_rotation_translation(camera.rotation, camera.eye).inverse();
            let targets = record(ViewCamera::Matrices { view_from_world, clip_from_view }).unwrap().unwrap();
            let row_of = |y| if is_y_up { height - 1 - y } else { y };
            let color = Image::from_raw(width, height, engine.read(&targets.color).unwrap()).unwrap();
            let upright = Image::from_fn(width, height, |x, y| color[(x, row_of(y))]);
            assert_close(&upright, &still(&mut renderer, &camera), 1.0, 10, "the colour");

            let depths: Vec<f32> =
                bytemuck::pod_collect_to_vec(&engine.read(&targets.depth.unwrap()).unwrap());
            let clip_depth = |point: DVec3| (clip_from_view * view_from_world).project_point3(point).z;
            let of_sky = clip_depth(camera.eye + camera.rotation * DVec3::NEG_Z * 1e9).clamp(0.0, 1.0);
            let is_wrong = |&(x, y): &(u32, u32)| {
                let ray = Ray::through(&camera, options.size, DVec2::new(x.into(), y.into()) + 0.5);
                let hits = cast(&triangles, &ray);
                let expected = hits.first().map_or(of_sky, |hit| clip_depth(hit.blend(hit.triangle.corners)));
                (f64::from(depths[(row_of(y) * width + x) as usize]) - expected).abs() > 2e-5
            };
            // Edges may fall either way.
            let wrong = pixels(&upright).step_by(7).filter(is_wrong).count();
            assert!(wrong <= 5, "{wrong} depths are wrong with {clip_from_view}");
        }
        let flat = ViewCamera::Matrices { view_from_world: DMat4::IDENTITY, clip_from_view: DMat4::ZERO };
        assert!(matches!(record(flat).unwrap(), Err(Error::Input(_))));
    }
    engine.close().unwrap();
}
