//! Falling flakes.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, wall};
use crate::site::SITES;
use crate::support::*;
use snowcity::glam::{Affine3, IVec2, Vec3, ivec2, vec3};
use snowcity::{Camera, Instance, Renderer, Shading, SnowModel};

const SCREEN: u32 = 0;
const ROOF: u32 = 1;

/// Heavy snowfall on each site, before a black wall that fills the picture. The camera is 20 m up.
fn in_snowfall(test: impl Fn(&mut Renderer, &Camera, Affine3)) {
    for (offset, half_side) in SITES {
        println!("on the site at {offset}");
        let (mut scene, site) = (empty(SnowModel::Natural), Affine3::from_translation(offset));
        scene.add_mesh(wall(1.0, 1.0), matte([0.0; 3]));
        scene.add_mesh(cuboid([-40.0, 0.0, -40.0], [40.0, 1.0, 40.0]), matte(BRICK));
        scene.add(ground(half_side), matte(GRASS), Affine3::IDENTITY);
        scene.add(wall(100.0, 60.0), matte([0.0; 3]), site * at(0.0, 0.0, -20.0));
        (scene.settings.snow.fall, scene.settings.snow.depth, scene.settings.light.haze) = (1.0, 0.01, 0.0);
        let eye = offset + 20.0 * Vec3::Y;
        let camera = with_lens(Camera::look_at(eye, eye - Vec3::Z), 30.0);
        with_renderer(scene, shaded(Shading::Full), |renderer| test(renderer, &camera, site));
    }
}

/// Nothing but flakes changes with time.
fn flake_pixels(renderer: &mut Renderer, camera: &Camera) -> Vec<(u32, u32)> {
    let [early, late] = [1.0, 2.0].map(|time| renderer.render(camera, time).unwrap());
    differences(&early, &late, 3.0)
}

#[test]
fn flakes_are_hidden_by_buildings_and_absent_under_shelter() {
    in_snowfall(|renderer, camera, site| {
        let mut with = |mesh: u32, place: Affine3| {
            let id = renderer.add_instance(Instance { scene_from_mesh: site * place, mesh }).unwrap();
            let flakes = flake_pixels(renderer, camera);
            renderer.remove_instance(id).unwrap();
            flakes
        };
        // It hides the left half of the picture.
        let flakes = with(SCREEN, at(-0.5, 19.5, -0.125));
        assert!(flakes.len() > 100, "only {} pixels show flakes", flakes.len());
        assert_eq!(flakes.iter().find(|(x, _)| *x < 78), None, "a flake shows through the screen");
        assert_eq!(with(ROOF, at(0.0, 30.0, 0.0)).len(), 0, "flakes fall under the roof");
        renderer.settings_mut().snow.fall = 0.0;
        assert_eq!(flake_pixels(renderer, camera).len(), 0, "flakes fall at `snow.fall` 0");
    });
}

#[test]
fn flakes_drift_away_from_the_snows_direction() {
    in_snowfall(|renderer, camera, _| {
        for (direction, down_the_picture) in [(Vec3::Y, ivec2(0, 1)), (vec3(1.0, 1.0, 0.0), ivec2(-1, 1))] {
            renderer.settings_mut().snow.direction = direction;
            let [before, after] = [1.0, 1.08].map(|time| renderer.render(camera, time).unwrap());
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
