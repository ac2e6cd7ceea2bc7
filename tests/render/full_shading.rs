//! Shadows, highlights, flakes and sequences in `full` shading.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, wall};
use crate::site::region;
use crate::support::*;
use snowcity::glam::{Affine3, DVec3, IVec2, Vec3, dvec3, ivec2, vec3};
use snowcity::{Camera, Image, InstanceId, RenderOptions, Renderer, Scene, Shading, SnowModel};

/// A dark ground in clear air, with no snow lying or falling.
fn clear_day() -> Scene {
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(100.0), matte([0.2; 3]), at(0.0, 0.0, 0.0));
    (scene.settings.snow.depth, scene.settings.snow.fall, scene.settings.light.haze) = (0.0, 0.0, 0.0);
    scene
}

fn brightness(camera: &Camera, image: &Image, points: impl Iterator<Item = DVec3>) -> [f64; 2] {
    let values = points.map(|point| rgb_at(camera, image, point).y);
    values.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)])
}

#[test]
fn shadows_fall_where_they_should_and_lit_surfaces_have_no_acne() {
    let mut scene = clear_day();
    scene.add(cuboid([-1.0, 0.0, -3.0], [0.0, 4.0, 3.0]), matte([0.2; 3]), scaled(1.0, 1.0, -1.0));
    let camera = Camera::look_at([1.0, 16.0, 9.0], [1.0, 0.0, 0.0]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        for slope in [1.0, 0.5, 0.2] {
            renderer.settings_mut().light.sun = vec3(-1.0, slope, 0.0);
            let image = still(renderer, &camera);
            let [low, high] = brightness(&camera, &image, region([-9.0, 0.0, -6.0], [-4.0, 0.0, 4.0]));
            let [_, shadow] = brightness(&camera, &image, region([1.0, 0.0, -2.0], [3.3, 0.0, 2.0]));
            let [beside, _] = brightness(&camera, &image, region([1.0, 0.0, 4.0], [3.3, 0.0, 5.0]));
            let what = format!("slope {slope}: lit {low} to {high}, beside {beside}, shadow {shadow}");
            assert!(high - low <= 5.0 && shadow < 0.9 * low.min(beside), "{what}; {}", keep(&[&image]));
        }
    });
}

#[test]
fn sunlit_snow_is_bright_and_keeps_its_detail() {
    let mut scene = clear_day();
    scene.settings.snow.depth = 0.25;
    let camera = Camera::look_at([0.0, 3.0, 3.0], [0.0; 3]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        for sun in [vec3(0.5, 0.6, 0.4), vec3(0.1, 1.0, -0.3)] {
            renderer.settings_mut().light.sun = sun;
            let image = still(renderer, &camera);
            let mut greens: Vec<u8> = image.pixels().map(|pixel| pixel[1]).collect();
            greens.sort_unstable();
            let [low, high] = [2, 98].map(|percent| greens[greens.len() * percent / 100]);
            assert!(
                low > 170 && high < 254 && high - low >= 3,
                "sun {sun}: {low} to {high}; {}",
                keep(&[&image])
            );
        }
    });
}

#[test]
fn a_frame_rendered_alone_equals_the_same_frame_of_a_sequence() {
    let mut scene = yard(SnowModel::Natural);
    scene.settings.keyframes.add("snow.depth", 1.0, 0.6).unwrap();
    scene.settings.keyframes.add("light.sun", 1.0, vec3(-0.5, 0.3, 0.4)).unwrap();
    let frame = |renderer: &mut Renderer, number: u32| {
        let time = f64::from(number) / 30.0;
        renderer.render(&Camera::look_at([3.0 + 9.0 * time, 6.0, 14.0], [0.0; 3]), time).unwrap()
    };
    let options = RenderOptions { samples: 2, ..shaded(Shading::Full) };
    let alone = with_renderer(scene.clone(), options.clone(), |renderer| frame(renderer, 3));
    let sequence =
        with_renderer(scene, options, |renderer| [0, 1, 2, 3].map(|number| frame(renderer, number)));
    assert_same(&alone, &sequence[3], "frame 3");
    assert_ne!(sequence[2], sequence[3]);
}

#[test]
fn a_shadow_follows_its_instance_within_a_few_frames() {
    let mut scene = clear_day();
    scene.settings.light.sun = vec3(0.0, 1.0, 1.0);
    scene.add(cuboid([-2.0, 0.0, 0.0], [2.0, 5.0, 1.0]), matte(BRICK), at(-5.0, 0.0, 0.0));
    let camera = Camera::look_at([0.0, 14.0, -6.0], [0.0; 3]);
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        let left_over_right = |renderer: &mut Renderer| {
            let image = (0..10).map(|_| next_frame(renderer, &camera)).last().unwrap();
            rgb_at(&camera, &image, dvec3(-5.0, 0.0, -3.0)).y
                / rgb_at(&camera, &image, dvec3(5.0, 0.0, -3.0)).y
        };
        assert!(left_over_right(renderer) < 0.8);
        renderer.move_instance(InstanceId::from(1), at(5.0, 0.0, 0.0)).unwrap();
        assert!(left_over_right(renderer) > 1.25);
        renderer.remove_instance(InstanceId::from(1)).unwrap();
        assert!((left_over_right(renderer) - 1.0).abs() < 0.03);
    });
}

/// Heavy snowfall before a black wall that fills the picture.
fn snowfall() -> (Scene, Camera) {
    let mut scene = clear_day();
    (scene.settings.snow.fall, scene.settings.snow.depth) = (1.0, 0.01);
    scene.add(wall(100.0, 60.0), matte([0.0; 3]), at(0.0, 0.0, -20.0));
    (scene, with_lens(Camera::look_at([0.0, 20.0, 0.0], [0.0, 20.0, -1.0]), 30.0))
}

/// Nothing but flakes changes with time.
fn flake_pixels(renderer: &mut Renderer, camera: &Camera) -> Vec<(u32, u32)> {
    let [early, late] = [1.0, 2.0].map(|time| renderer.render(camera, time).unwrap());
    differences(&early, &late, 3.0)
}

#[test]
fn flakes_are_hidden_by_buildings_and_absent_under_shelter() {
    let (mut scene, camera) = snowfall();
    let screen = scene.add_mesh(wall(1.0, 1.0), matte([0.0; 3]));
    let roof = scene.add_mesh(cuboid([-40.0, 0.0, -40.0], [40.0, 1.0, 40.0]), matte(BRICK));
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        let with = |renderer: &mut Renderer, mesh: u32, scene_from_mesh: Affine3| {
            let id = renderer.add_instance(snowcity::Instance { scene_from_mesh, mesh }).unwrap();
            let flakes = flake_pixels(renderer, &camera);
            renderer.remove_instance(id).unwrap();
            flakes
        };
        let flakes = with(renderer, screen, at(-0.5, 19.5, -0.1));
        assert!(flakes.len() > 100, "only {} pixels show flakes", flakes.len());
        assert_eq!(flakes.iter().find(|(x, _)| *x < 78), None, "a flake shows through the screen");
        assert_eq!(with(renderer, roof, at(0.0, 30.0, 0.0)), [], "flakes fall under the roof");
        renderer.settings_mut().snow.fall = 0.0;
        assert_eq!(flake_pixels(renderer, &camera), [], "flakes fall at `snow.fall` 0");
    });
}

#[test]
fn flakes_drift_away_from_the_snows_direction() {
    let (scene, camera) = snowfall();
    with_renderer(scene, shaded(Shading::Full), |renderer| {
        for (direction, down_the_picture) in [(Vec3::Y, ivec2(0, 1)), (vec3(1.0, 1.0, 0.0), ivec2(-1, 1))] {
            renderer.settings_mut().snow.direction = direction;
            let [before, after] = [1.0, 1.08].map(|time| renderer.render(&camera, time).unwrap());
            // Near flakes move further than distant ones, but all move the same way.
            let overlap = |way: &IVec2| {
                let inner = pixels(&before).filter(|(x, y)| (8..152).contains(x) && (8..112).contains(y));
                let along = |(x, y): (u32, u32)| {
                    let later = (1..=8).map(|step| ivec2(x as i32, y as i32) + way * step);
                    let sum: u64 = later.map(|it| u64::from(after[(it.x as u32, it.y as u32)][1])).sum();
                    sum * u64::from(before[(x, y)][1])
                };
                inner.map(along).sum::<u64>()
            };
            let ways = (0..9).map(|it| ivec2(it % 3 - 1, it / 3 - 1)).filter(|way| *way != IVec2::ZERO);
            assert_eq!(ways.max_by_key(overlap), Some(down_the_picture), "{}", keep(&[&before, &after]));
        }
    });
}
