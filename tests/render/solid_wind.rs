//! Wind moves snow and destroys none.

use crate::scenes::*;
use crate::shapes::{cuboid, wall};
use crate::survey::*;
use snowcity::glam::{DVec2, Vec3Swizzles, dvec3};

#[test]
fn wind_heaps_a_drift_behind_a_wall_and_leaves_no_ground_bare() {
    let mut scene = lawn();
    scene.add(cuboid([-3.0, 0.0, -3.0], [3.0, 6.0, 3.0]), matte(BRICK), at(0.0, 0.0, 0.0));
    scene.add(wall(8.0, 3.5), matte(BRICK), at(30.0, 0.0, 0.0));
    scene.add(cuboid([-4.0, 0.0, -0.15], [4.0, 3.5, 0.15]), matte(BRICK), at(60.0, 0.0, 0.0));
    let obstacles =
        [("a block", 0.0, [3.0, 3.0]), ("a thin wall", 30.0, [4.0, 0.0]), ("a wall", 60.0, [4.0, 0.15])];
    survey(scene, |survey| {
        for (depth, wind_x, wind_z) in
            [(0.02, 0.0, 1.0), (0.1, 0.1, 0.2), (0.42, -1.0, 1.0), (0.6, 0.5, 4.0), (2.0, 0.0, 1.0)]
        {
            for (name, x, half) in obstacles {
                let center = dvec3(x, 0.0, 0.0);
                let is_open = |spot: &Spot| outside_rectangle(spot.plan() - center.xz(), half) > 0.1;
                survey.set(calm(depth));
                let in_calm = average(survey.query_around(center, 7.0).wherever(is_open), |spot| spot.depth);
                survey.set(calm(depth).with_wind(wind_x, wind_z));
                let relief = survey.query_around(center, 7.0);
                let open = relief.wherever(is_open);
                survey.expect(
                    &format!("least depths around {name}"),
                    least(open.clone(), |spot| spot.depth / depth),
                    0.3..,
                );
                survey.expect(
                    &format!("mean against calm around {name}"),
                    average(open, |spot| spot.depth) / in_calm,
                    0.8..=1.2,
                );
                survey.expect(&format!("slope around {name}"), relief.steepest(is_open), ..=50.0);

                let lee = center.xz() - DVec2::Y * (half[1] + 1.6);
                let seen = survey.look_down([lee.x, 20.0, lee.y], COARSE);
                for (how, relief) in [("queried", &relief), ("seen", &seen)] {
                    // A picture's depth leaves out the drift where the snow is too thin for a body.
                    if how == "seen" && depth < 0.1 {
                        continue;
                    }
                    let mut behind = relief.within(lee.into(), [2.5, 1.5]);
                    behind.retain(|spot| spot.rests_on(0.0));
                    survey.expect(
                        &format!("drift {how} behind {name}"),
                        greatest(behind, |spot| spot.depth / depth),
                        1.2..,
                    );
                }
            }
        }
    });
}
