//! A dusting has a crisp grain, and settles in joints first.

use crate::scenes::*;
use crate::shapes::ground;
use crate::survey::*;
use snowcity::Image;
use snowcity::scene::Material;

#[test]
fn a_dusting_is_crisp_and_finds_the_joints_that_maps_show() {
    // The slabs are 2 m square. A quarter of each is joints, in strips along z that repeat every 25 cm.
    let striped = |joint: [u8; 4], stone: [u8; 4]| {
        Image::from_fn(256, 4, |x, _| if x % 32 < 8 { joint } else { stone }.into())
    };
    let mut scene = lawn();
    let normal_texture = scene.add_texture(striped([200, 128, 232, 255], [128, 128, 255, 255]));
    let occlusion_texture = scene.add_texture(striped([90; 4], [255; 4]));
    scene.add(ground(1.0), Material { normal_texture, ..matte(SLATE) }, at(10.0, 0.01, 0.0));
    scene.add(ground(1.0), Material { occlusion_texture, ..matte(SLATE) }, at(20.0, 0.01, 0.0));
    survey(scene, |survey| {
        survey.set(calm(0.02));
        let grass = [0.0, 3.0, 6.0].map(|z| survey.look_down([0.0, 2.0, z], 0.005).spots).concat();
        let is_grey = |spot: &Spot| (0.2..0.8).contains(&spot.cover);
        survey.expect("grey share", average(grass.clone(), |spot| f64::from(is_grey(spot))), ..=0.25);
        let edges = grass.windows(2).filter(|pair| (pair[0].cover > 0.5) != (pair[1].cover > 0.5)).count();
        survey.expect("edges in a metre", edges as f64 / (grass.len() as f64 * 0.005), 8.0..);

        for (map, x) in [("a normal map", 10.0), ("an occlusion map", 20.0)] {
            let relief = survey.look_down([x, 2.0, 0.0], 0.01);
            let cover_between = |from: f64, to: f64| {
                let strips = relief.wherever(|spot| (from..to).contains(&(spot.position.x * 4.0).fract()));
                average(strips, |spot| spot.cover)
            };
            let lead = cover_between(0.05, 0.2) - cover_between(0.35, 0.9);
            survey.expect(&format!("lead of the joints in {map}"), lead, 0.25..);
        }
    });
}
