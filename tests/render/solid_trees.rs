//! Trees carry snow, and thin it on the ground under them.

use crate::scenes::*;
use crate::shapes::{cuboid, ground, join, rectangle, transformed, wall};
use crate::support::*;
use crate::survey::*;
use snowcity::glam::{Affine3, Quat, Vec2, Vec3};
use snowcity::scene::{AlphaMode, Material, Primitive};
use snowcity::{Camera, Image, Scene};

/// A round leaf, around which the texels have an alpha of `faint`.
fn foliage(scene: &mut Scene, alpha: AlphaMode, faint: u8) -> Material {
    let texel = |x: u32, y: u32| {
        let is_leaf = Vec2::new(x as f32, y as f32).distance(Vec2::splat(31.5)) < 26.0;
        [40, 110, 30, if is_leaf { 255 } else { faint }].into()
    };
    let base_color_texture = scene.add_texture(Image::from_fn(64, 64, texel));
    Material { alpha, base_color_texture, double_sided: true, ..matte([1.0; 3]) }
}

/// Cards at all angles, in a ball of 2 m radius around a height of 5 m.
fn crown(card_count: u32, half_side: f32) -> Primitive {
    join((0..card_count).map(|seed| {
        let dice = random(2 * seed);
        let place = (dice.truncate() - 0.5).normalize() * 2.0 * dice.w.cbrt() + Vec3::Y * 5.0;
        let turn = Quat::from_vec4(random(2 * seed + 1) - 0.5).normalize();
        let card = rectangle(Vec3::ZERO, Vec3::X * half_side, Vec3::Y * half_side);
        transformed(card, Affine3::from_rotation_translation(turn, place))
    }))
}

#[test]
fn leaves_hold_a_load_that_grows_and_the_ground_under_them_has_thinner_smooth_snow() {
    let mut scene = lawn();
    let masked = foliage(&mut scene, AlphaMode::Mask(0.5), 0);
    let blended = foliage(&mut scene, AlphaMode::Blend, 4);
    let crossed = join([0.0, 90.0].map(|degrees| transformed(wall(4.0, 6.0), turned(Vec3::Y, degrees))));
    let trees = [
        ("masked cards", crown(150, 0.5), masked.clone()),
        ("blended cards", crown(150, 0.5), blended),
        ("modelled leaves", crown(1000, 0.07), Material { double_sided: true, ..matte(GRASS) }),
        ("crossed cards", crossed, masked),
    ];
    for (index, (_, tree, material)) in trees.iter().enumerate() {
        scene.add(tree.clone(), material.clone(), at(20.0 * index as f32, 0.0, 0.0));
    }
    scene.add(cuboid([-0.15, 0.0, -0.15], [0.15, 4.0, 0.15]), matte(BRICK), at(0.0, 0.0, 0.0));
    survey(scene, |survey| {
        for (index, (name, ..)) in trees.iter().enumerate() {
            let x = 20.0 * index as f64;
            let mut last_load = 0.0;
            for depth in [0.03, 0.15, 0.6] {
                survey.set(calm(depth));
                let mut seen =
                    survey.look(&with_lens(Camera::look_at([x + 4.0, 7.0, 7.0], [x, 4.5, 0.0]), 40.0));
                seen.retain(|spot| spot.position.is_finite() && spot.position.y > 2.0);
                let load = average(seen, |spot| spot.cover);
                // Opaque leaves are ordinary surfaces, which any depth past a dusting covers.
                let growth = if *name == "modelled leaves" { 0.0 } else { 0.005 };
                survey.expect(&format!("load on {name}"), load, last_load + growth..);
                last_load = load;

                let relief = survey.look_down([x, 2.0, 0.0], MEDIUM);
                let is_ground = |spot: &Spot| outside_rectangle(spot.plan(), [0.15; 2]) > 0.1;
                survey.expect(&format!("slope under {name}"), relief.steepest(is_ground), ..=40.0);
                if *name != "crossed cards" && depth > 0.1 {
                    let under = average(relief.within([x + 0.7, 0.0], [0.4, 0.8]), |spot| spot.depth / depth);
                    survey.expect(&format!("depths under {name}"), under, 0.1..=0.85);
                }
            }
            survey.expect(&format!("full load on {name}"), last_load, 0.25..);
        }
    });
}

#[test]
fn texels_that_are_all_but_clear_hold_no_snow_and_shelter_nothing() {
    let mut scene = lawn();
    let blended = foliage(&mut scene, AlphaMode::Blend, 4);
    // The leaf has a radius of 9.75 m, so the card's corner is far from it.
    scene.add(ground(12.0), blended, at(0.0, 3.0, 0.0));
    survey(scene, |survey| {
        survey.set(calm(0.25));
        let corner = survey.look_down([10.0, 9.0, 10.0], FINE).spots;
        survey.expect("highest snow", greatest(corner.clone(), |spot| spot.position.y), ..=0.3);
        survey.expect("depths under faint texels", least(corner, |spot| spot.depth / 0.25), 0.7..);
        let leaf = survey.look_down([0.0, 9.0, 0.0], FINE).spots;
        survey.expect("cover of the leaf", average(leaf, |spot| spot.cover), 0.8..);

        // Without the lawn, the card is all that covers a pixel.
        let camera = orthographic(Camera::look_at([10.0, 9.0, 10.0], [10.0, 0.0, 10.0]), 1.0);
        survey.renderer.remove_instance(0.into()).unwrap();
        let image = survey.renderer.render_linear(&camera, 0.0).unwrap();
        let opacity = image.pixels.iter().map(|pixel| pixel.color[3]).fold(0.0, f32::max);
        survey.expect("opacity of faint texels", f64::from(opacity), ..=0.03);
    });
}
