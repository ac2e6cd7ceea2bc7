//! Culling skips work and changes no pixel.

use crate::scenes::*;
use crate::shapes::{boulder, wall};
use crate::support::*;
use snowcity::{
    Camera, Counts, Image, Optimizations, RenderOptions, Renderer, Scene, Shading, Show, SnowModel,
};

/// A walk down a street, a cut to the rooftops, a fast turn, and a cut to an orthographic view.
fn path() -> Vec<Camera> {
    let walk = (0..5).map(|step| Camera::look_at([0.2, 1.7, 40.0 - 3.1 * f64::from(step)], [9.0, 3.0, 0.0]));
    let turn =
        (0..4).map(|step| Camera::look_at([-60.0, 11.0, -70.0], [0.0, 4.0, 45.0 * f64::from(step) - 70.0]));
    walk.chain(turn).chain([orthographic(Camera::look_at([90.0, 30.0, 120.0], [0.0; 3]), 20.0)]).collect()
}

fn last_counts(renderer: &mut Renderer) -> Counts {
    renderer.take_reports().last().expect("a finished frame").counts
}

fn crowded_town(model: SnowModel) -> Scene {
    let mut scene = town(model, 20);
    scene.add(boulder(16), matte(SLATE), at(9.0, 2.0, 9.0) * scaled(4.0, 4.0, 4.0));
    // Faces in one plane tie in depth, and the winner must not depend on the phase that draws it.
    for (index, color) in [BRICK, GRASS, SLATE].into_iter().enumerate() {
        scene.add(wall(2.0, 3.0 + index as f32), matte(color), at(1.0 + 0.5 * index as f32, 0.0, 22.0));
    }
    scene.place(1, lot(230, 20));
    scene
}

fn assert_occlusion_culling_changes_no_pixel(model: SnowModel, options: RenderOptions) {
    with_renderer(crowded_town(model), options, |renderer| {
        let [with, without] = [true, false].map(|is_on| -> Vec<(Image, u64)> {
            change_options(renderer, |options| options.optimizations.occlusion_culling = is_on);
            path()
                .iter()
                .map(|camera| (next_frame(renderer, camera), last_counts(renderer).instances))
                .collect()
        });
        for (frame, (with, without)) in with.iter().zip(&without).enumerate() {
            assert_same(&with.0, &without.0, &format!("frame {frame}"));
        }
        assert!(with[4].1 * 2 < without[4].1, "it draws {} of {} instances", with[4].1, without[4].1);
    });
}

#[test]
fn occlusion_culling_changes_no_pixel_of_displaced_snow() {
    for raster in RASTERISERS {
        assert_occlusion_culling_changes_no_pixel(
            SnowModel::Slope,
            RenderOptions { raster, ..shaded(Shading::Lambert) },
        );
    }
}

#[test]
fn occlusion_culling_changes_no_pixel_of_snow_caps() {
    assert_occlusion_culling_changes_no_pixel(SnowModel::Natural, showing(Show::Normal));
}

#[test]
fn a_mesh_for_each_house_gives_the_picture_of_shared_meshes() {
    let shared = town(SnowModel::Slope, 50);
    let mut separate = shared.clone();
    separate.meshes = shared.instances.iter().map(|it| shared.meshes[it.mesh as usize].clone()).collect();
    separate.instances.iter_mut().zip(0..).for_each(|(instance, mesh)| instance.mesh = mesh);
    let mut options = shaded(Shading::Lambert);
    options.optimizations.impostors = false;
    let [shared, separate] = [shared, separate].map(|scene| -> Vec<(Image, u64)> {
        with_renderer(scene, options.clone(), |renderer| {
            path()
                .iter()
                .map(|camera| (next_frame(renderer, camera), last_counts(renderer).triangles))
                .collect()
        })
    });
    for (frame, (shared, separate)) in shared.iter().zip(&separate).enumerate() {
        assert_same(&shared.0, &separate.0, &format!("frame {frame}"));
        assert!(separate.1.abs_diff(shared.1) <= shared.1 / 10, "{} triangles, not {}", separate.1, shared.1);
    }
}

#[test]
fn thick_snow_stays_within_the_bounds_that_culling_tests() {
    for model in [SnowModel::Slope, SnowModel::Natural] {
        let mut scene = crowded_town(model);
        (scene.settings.snow.depth, scene.settings.snow.thickness) = (2.0, 5.0);
        with_renderer(scene, showing(Show::Normal), |renderer| {
            for (index, camera) in path().iter().enumerate().step_by(3) {
                let [culled, whole] = [true, false].map(|is_on| {
                    change_options(renderer, |options| {
                        (options.optimizations.frustum_culling, options.optimizations.occlusion_culling) =
                            (is_on, is_on)
                    });
                    still(renderer, camera)
                });
                assert_same(&culled, &whole, &format!("{model:?}, camera {index}"));
            }
        });
    }
}

#[test]
fn each_optimisation_can_be_switched_off() {
    let mut scene = crowded_town(SnowModel::Natural);
    let rock = scene.add_mesh(boulder(4), matte(SLATE));
    (0..40).for_each(|index| scene.place(rock, at(index as f32, 30.0 + 3.0 * (index % 5) as f32, -40.0)));
    with_renderer(scene, showing(Show::Snow), |renderer| {
        let mut third_frame = |switch: fn(&mut Optimizations) -> &mut bool, is_on: bool| {
            let mut optimizations = Optimizations::default();
            *switch(&mut optimizations) = is_on;
            change_options(renderer, |options| options.optimizations = optimizations);
            (0..3).for_each(|_| _ = next_frame(renderer, &street_camera()));
            renderer.take_reports().pop().unwrap()
        };
        let usual = third_frame(|it| &mut it.lod, true);
        assert!(third_frame(|it| &mut it.frustum_culling, false).counts.instances > usual.counts.instances);
        assert!(third_frame(|it| &mut it.occlusion_culling, false).counts.instances > usual.counts.instances);
        assert!(third_frame(|it| &mut it.lod, false).counts.triangles > usual.counts.triangles);
        assert!(usual.counts.impostors > 0);
        assert_eq!(third_frame(|it| &mut it.impostors, false).counts.impostors, 0);
        let draws_maps = |report: snowcity::FrameReport| {
            report.gpu.unwrap().passes.iter().any(|it| it.name == "shelter maps")
        };
        assert!(draws_maps(third_frame(|it| &mut it.map_cache, false)) && !draws_maps(usual));
    });
}
