//! Whatever is sheltered from above is bare, with a fringe that ends within 1.5 m.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, inside_out, join};
use crate::site::*;
use crate::support::*;
use snowcity::glam::{Affine3, Vec3, vec3, vec4};
use snowcity::scene::{AlphaMode, Material};
use snowcity::{Camera, Image, Scene, Show};

/// A deck 20 m by 6 m, at 4 m to 4.5 m, on two piers.
fn add_bridge(scene: &mut Scene, scene_from_mesh: Affine3) {
    let pier = |x: f32| cuboid([x - 0.5, 0.0, -3.0], [x + 0.5, 4.0, 3.0]);
    let bridge = join([cuboid([-10.0, 4.0, -3.0], [10.0, 4.5, 3.0]), pier(-9.0), pier(9.0)]);
    scene.add(bridge, matte(BRICK), scene_from_mesh);
}

#[test]
fn a_bridge_has_snow_on_its_deck_and_none_under_its_span() {
    for scene_from_mesh in [Affine3::IDENTITY, scaled(-1.0, 1.0, 1.0)] {
        on_each_site(
            Show::Snow,
            |scene| add_bridge(scene, scene_from_mesh),
            |site| {
                // The second has a narrow lens, far above the scene.
                let from_afar = with_lens(Camera::look_at([0.0, 1500.0, 2000.0], [0.0, 0.0, 0.0]), 0.4);
                for camera in [Camera::look_at([2.0, 12.0, 17.0], [0.0, 0.0, 0.0]), from_afar] {
                    let photo = site.look(&camera);
                    photo.assert_covered(region([-9.0, 4.75, -2.3], [9.0, 4.75, 2.3]), "the deck");
                    photo.assert_covered(region([-7.0, 0.25, 4.5], [7.0, 0.25, 7.0]), "open ground");
                    photo.assert_bare(region([-6.0, 0.0, -1.5], [6.0, 0.0, 1.4]), "under the span");
                }
            },
        );
    }
}

#[test]
fn the_fringe_of_shelter_is_soft() {
    on_each_site(
        Show::Snow,
        |scene| add_bridge(scene, Affine3::IDENTITY),
        |site| {
            // From below the deck.
            let photo = site.look(&orthographic(Camera::look_at([0.0, 3.0, 3.0], [0.0, 0.0, 3.0]), 2.5));
            let across = |z: f64| photo.mean_cover(region([-3.5, 0.0, z], [3.5, 0.0, z]));
            let covers: Vec<f64> = (0..=60).map(|step| across(1.5 + 0.05 * f64::from(step))).collect();
            assert!(covers[0] <= 0.05 && covers[60] >= 0.95, "{covers:.2?}");
            assert!(covers.iter().filter(|cover| (0.1..0.9).contains(*cover)).count() >= 3, "{covers:.2?}");
        },
    );
}

#[test]
fn floors_are_bare_indoors_and_under_eaves() {
    let build = |scene: &mut Scene| {
        let house = join([
            cuboid([-4.0, 0.0, -4.0], [4.0, 3.0, 4.0]),
            inside_out(cuboid([-3.8, 0.1, -3.8], [3.8, 2.8, 3.8])),
            cuboid([-7.0, 3.0, -7.0], [7.0, 3.2, 7.0]),
            cuboid([-1.0, 0.1, -2.0], [1.0, 0.8, -1.0]),
        ]);
        scene.add(house, matte(BRICK), at(0.0, 0.0, 0.0));
    };
    on_each_site(Show::Snow, build, |site| {
        let indoors = site.look(&Camera::look_at([2.0, 2.0, 3.0], [0.0, 0.0, -2.0])).image;
        assert!(indoors.pixels().all(|pixel| pixel[0] <= 12), "{}", keep(&[&indoors]));
        let photo = site.look(&Camera::look_at([0.0, 2.8, 6.0], [0.0, 0.0, 6.0]));
        photo.assert_bare(region([-2.0, 0.0, 4.5], [2.0, 0.0, 5.5]), "under the eaves");
    });
}

#[test]
fn leaves_and_glass_shelter_but_holes_in_a_mask_do_not() {
    let build = |scene: &mut Scene| {
        let left_half = Image::from_fn(16, 16, |x, _| [60, 120, 40, if x < 8 { 255 } else { 0 }].into());
        let base_color_texture = scene.add_texture(left_half);
        let leaves =
            Material { alpha: AlphaMode::Mask(0.5), base_color_texture, double_sided: true, ..matte(GRASS) };
        let glass =
            Material { alpha: AlphaMode::Blend, base_color: vec4(1.0, 1.0, 1.0, 0.3), ..matte(SLATE) };
        scene.add(ground(6.0), leaves, at(-4.0, 6.0, 0.0));
        scene.add(ground(3.0), glass, at(6.0, 6.0, 0.0));
    };
    on_each_site(Show::Snow, build, |site| {
        let photo = site.look(&orthographic(Camera::look_at([0.0, 3.0, 0.0], [0.0; 3]), 7.0));
        photo.assert_bare(region([-8.4, 0.0, -4.0], [-5.6, 0.0, 4.0]), "under leaves");
        photo.assert_covered(region([-2.4, 0.0, -4.0], [1.0, 0.0, 4.0]), "under a hole");
        photo.assert_bare(region([4.5, 0.0, -1.5], [7.5, 0.0, 1.5]), "under glass");
    });
}

#[test]
fn wind_blows_snow_under_a_bridge_and_leaves_no_lee_bare() {
    let build = |scene: &mut Scene| {
        scene.add(cuboid([-6.0, 0.0, 0.0], [6.0, 6.0, 0.4]), matte(BRICK), at(0.0, 0.0, 0.0));
        add_bridge(scene, at(40.0, 0.0, 0.0));
        scene.settings.snow.direction = vec3(0.0, 1.0, 1.0);
    };
    on_each_site(Show::Snow, build, |site| {
        let photo = site.look(&plan_view(0.0, -3.0, 8.0));
        photo.assert_covered(region([-4.5, 0.0, -3.8], [4.5, 0.0, -0.6]), "the lee");
        let open =
            region([-4.5, 0.0, -10.5], [4.5, 0.0, -8.2]).chain(region([-4.5, 0.0, 1.0], [4.5, 0.0, 4.0]));
        assert!(photo.mean_cover(open) > 0.9, "{}", keep(&[&photo.image]));

        let photo =
            site.look(&orthographic(Camera::look_at(Vec3::new(40.0, 3.0, 0.0), [40.0, 0.0, 0.0]), 7.0));
        assert!(
            photo.mean_cover(region([35.0, 0.0, 1.2], [45.0, 0.0, 3.0])) > 0.9,
            "{}",
            keep(&[&photo.image])
        );
        photo.assert_bare(region([35.0, 0.0, -1.5], [45.0, 0.0, -1.3]), "deep under the deck");
        photo.assert_covered(region([35.0, 0.0, -5.3], [45.0, 0.0, -3.2]), "downwind of the deck");
    });
}

#[test]
fn shelter_holds_in_every_tile_of_a_very_wide_picture() {
    let build = |scene: &mut Scene| (-2..=2).for_each(|it| add_bridge(scene, at(24.0 * it as f32, 0.0, 0.0)));
    on_each_site(Show::Snow, build, |site| {
        change_options(site.renderer, |options| options.size = [5000, 4]);
        let photo = site.look(&orthographic(Camera::look_at([0.0, 3.0, 0.0], [0.0; 3]), 0.05));
        for x in [-48.0, -24.0, 0.0, 24.0, 48.0] {
            photo.assert_bare(region([x - 7.0, 0.0, 0.0], [x + 7.0, 0.0, 0.0]), "under a span");
            photo.assert_covered(region([x + 11.5, 0.0, 0.0], [x + 12.5, 0.0, 0.0]), "between two");
        }
    });
}
