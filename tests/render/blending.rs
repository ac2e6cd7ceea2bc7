//! Many see-through surfaces in one pixel.

use crate::formulas::{assert_follows_formulas, srgb_from_linear};
use crate::scenes::*;
use crate::shapes::{join, transformed, wall};
use crate::support::*;
use snowcity::glam::{DVec3, Vec3};
use snowcity::scene::{AlphaMode, Material};
use snowcity::{Camera, RenderOptions, Scene, Shading, SnowModel};

fn glass(color: Vec3, alpha: f32) -> Material {
    Material { base_color: color.extend(alpha), alpha: AlphaMode::Blend, ..Default::default() }
}

fn in_the_dark() -> Scene {
    let mut scene = empty(SnowModel::None);
    scene.settings.light.background = Vec3::ZERO;
    scene
}

fn camera() -> Camera {
    Camera::look_at([0.3, 1.2, 8.0], [0.0, 1.0, 0.0])
}

#[test]
fn four_layers_blend_exactly_in_any_order_of_drawing() {
    for order in [[0, 1, 2, 3], [3, 2, 1, 0], [2, 0, 3, 1]] {
        let mut scene = in_the_dark();
        scene.add(wall(3.0, 1.5), matte(BRICK), at(0.0, 0.0, -1.0));
        for pane in order {
            let dice = random(pane);
            let place = at(0.4 * pane as f32 - 0.6, 0.1 * pane as f32, pane as f32);
            scene.add(wall(2.0, 2.0), glass(dice.truncate(), 0.2 + 0.6 * dice.w), place);
        }
        with_renderer(scene, exact(shaded(Shading::Lambert)), |renderer| {
            for raster in RASTERISERS {
                change_options(renderer, |options| options.raster = raster);
                assert_follows_formulas(renderer, &camera(), 0.0, &format!("{order:?}, {raster:?}"));
            }
        });
    }
}

#[test]
fn layers_past_the_fourth_still_cover_what_lies_behind() {
    const ALPHA: f64 = 0.1;
    for count in [5, 12, 40] {
        let mut scene = in_the_dark();
        scene.add(wall(4.0, 2.0), matte([1.0, 0.0, 0.0]), at(0.0, 0.0, -1.0));
        let panes = (0..count).map(|pane| transformed(wall(2.0, 2.0), at(0.0, 0.0, 0.05 * pane as f32)));
        scene.add(join(panes), glass(Vec3::Y, ALPHA as f32), at(0.0, 0.0, 0.0));
        let image = with_renderer(scene, shaded(Shading::Unlit), |renderer| still(renderer, &camera()));
        let expected = srgb_from_linear(DVec3::Y.lerp(DVec3::X, (1.0 - ALPHA).powi(count)));
        let actual = rgb_at(&camera(), &image, DVec3::new(0.2, 0.9, 0.0));
        assert!(actual.abs_diff_eq(expected, 2.0), "{count} panes give {actual}, not {expected}");
    }
}

#[test]
fn a_transparent_picture_has_the_layers_own_colour_and_their_joint_alpha() {
    let mut scene = in_the_dark();
    let pane = scene.add(wall(2.0, 2.0), glass(Vec3::X, 0.5), at(0.0, 0.0, 0.0));
    scene.place(pane, at(0.0, 0.0, 1.0));
    let options = RenderOptions { transparent: true, ..shaded(Shading::Unlit) };
    let image = with_renderer(scene, options, |renderer| still(renderer, &camera()));
    assert_eq!(image[(80, 60)].0, [255, 0, 0, 191]);
    assert_eq!(image[(0, 0)].0[3], 0);
}
