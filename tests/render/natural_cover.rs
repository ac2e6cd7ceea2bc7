//! Where natural snow lies in the open: slopes, depth, melt and variety.

use crate::scenes::*;
use crate::shapes::{cuboid, hut, transformed};
use crate::site::*;
use crate::support::*;
use snowcity::glam::{DVec3, Vec3, vec3};
use snowcity::scene::{Material, MaterialSnow};
use snowcity::{Camera, Image, Scene, Show};

fn rise(degrees: f32) -> f32 {
    2.0 * degrees.to_radians().tan()
}

/// Points on the side of a [`hut`]'s roof that faces +X, away from its edges.
fn roof(rise: f32) -> impl Iterator<Item = Vec3> + Clone {
    let plan = region([0.7, 0.0, -1.2], [1.4, 0.0, 1.2]).map(|point| point.as_vec3());
    plan.map(move |point| point.with_y(3.0 + rise * (1.0 - point.x / 2.0)))
}

#[test]
fn gentle_slopes_are_covered_and_steep_ones_bare_on_any_instance() {
    // All make the same hut in the world, from meshes that are shaped and turned differently.
    let ways = [
        scaled(1.0, 1.0, 1.0),
        scaled(1.0, 5.0, 1.0),
        scaled(4.0, 0.5, 1.0),
        turned(vec3(1.0, 0.0, 0.4), 100.0),
    ];
    let place = |column: usize, row: usize| at(row as f32 * -9.0, 0.0, column as f32 * 8.0 - 12.0);
    let build = |scene: &mut Scene| {
        for (column, way) in ways.into_iter().enumerate() {
            for (row, degrees) in [34.5, 70.5].into_iter().enumerate() {
                scene.add(
                    transformed(hut(rise(degrees)), way.inverse()),
                    matte(BRICK),
                    place(column, row) * way,
                );
            }
        }
    };
    on_each_site(Show::Snow, build, |site| {
        for depth in [0.1, 0.25, 0.6] {
            site.snow().depth = depth;
            let photo = site.look(&orthographic(Camera::look_at([26.0, 38.0, 0.0], [-4.0, 3.0, 0.0]), 11.0));
            for column in 0..ways.len() {
                let on =
                    |row: usize| move |point: Vec3| place(column, row).transform_point3(point).as_dvec3();
                let what = format!("hut {column} at depth {depth}");
                photo.assert_covered(roof(rise(34.5)).map(on(0)), &what);
                photo.assert_bare(roof(rise(70.5)).map(on(1)), &what);
                photo.assert_bare(
                    region([2.0, 1.6, -1.5], [2.0, 2.2, 1.5]).map(|it| on(0)(it.as_vec3())),
                    &what,
                );
            }
            photo.assert_covered(region([4.0, 0.0, -14.0], [7.0, 0.0, 14.0]), "the ground");
        }
    });
}

#[test]
fn undersides_and_walls_are_bare_until_wind_drives_snow_at_them() {
    let build = |scene: &mut Scene| {
        _ = scene.add(cuboid([-3.0, 6.0, -3.0], [3.0, 12.0, 3.0]), matte(BRICK), at(0.0, 0.0, 0.0))
    };
    on_each_site(Show::Snow, build, |site| {
        let camera = Camera::look_at([10.0, 1.7, 10.0], [0.0, 8.0, 0.0]);
        let (east, south) =
            (region([3.0, 7.0, -2.0], [3.0, 10.5, 2.0]), region([-2.0, 7.0, 3.0], [2.0, 10.5, 3.0]));
        let underside = region([-2.5, 6.0, -2.5], [2.5, 6.0, 2.5]);
        site.look(&camera).assert_bare(east.clone().chain(south.clone()).chain(underside.clone()), "no wind");
        site.snow().direction = vec3(2.0, 1.0, -0.5);
        let photo = site.look(&camera);
        assert!(photo.mean_cover(east) > 0.1, "{}", keep(&[&photo.image]));
        photo.assert_bare(south.chain(underside), "out of the wind");
    });
}

fn share(image: &Image, is_counted: impl Fn(u8) -> bool) -> f64 {
    mean(image.pixels().map(|pixel| f64::from(is_counted(pixel[0]))))
}

#[test]
fn cover_starts_at_nothing_is_patchy_while_thin_and_never_falls_as_depth_rises() {
    let build = |scene: &mut Scene| {
        for (x, degrees) in [(-7.0, 20.0), (0.0, 45.0), (7.0, 60.0)] {
            scene.add(hut(rise(degrees)), matte(BRICK), at(x, 0.0, 0.0));
        }
        scene.add(cuboid([-4.0, 3.0, 4.0], [4.0, 3.3, 7.0]), matte(BRICK), at(0.0, 0.0, 0.0));
    };
    on_each_site(Show::Snow, build, |site| {
        let depths = [0.0, 0.005, 0.015, 0.025, 0.05, 0.075, 0.1, 0.25, 0.6, 2.0];
        let images = depths.map(|depth| {
            site.snow().depth = depth;
            site.look(&plan_view(0.0, 0.0, 10.0)).image
        });
        assert_eq!(share(&images[0], |cover| cover > 0), 0.0);
        let (bare, covered) = (share(&images[3], |it| it < 100), share(&images[3], |it| it > 200));
        assert!(bare > 0.1 && covered > 0.1, "{bare} is bare and {covered} covered; {}", keep(&[&images[3]]));
        for (pair, depth) in images.windows(2).zip(depths) {
            let falls =
                pair[0].pixels().zip(pair[1].pixels()).filter(|(a, b)| a[0] > b[0].saturating_add(1)).count();
            assert_eq!(
                falls,
                0,
                "pixels that lose cover past depth {depth}; {}",
                keep(&[&pair[0], &pair[1]])
            );
        }
    });
}

#[test]
fn a_material_with_no_snow_stays_bare() {
    let bare = Material { snow: MaterialSnow { amount: 0.0, ..Default::default() }, ..matte(BRICK) };
    on_each_site(
        Show::Snow,
        |scene| _ = scene.add(hut(0.5), bare.clone(), at(0.0, 0.0, 0.0)),
        |site| {
            let photo = site.look(&plan_view(0.0, 0.0, 6.0));
            photo.assert_bare(region([-1.9, 3.0, -1.9], [1.9, 3.0, 1.9]), "the roof");
            photo.assert_covered(region([4.0, 0.0, -5.0], [8.0, 0.0, 5.0]), "the ground");
        },
    );
}

#[test]
fn melt_takes_sunlit_and_steep_places_first_and_leaves_them_wet() {
    const HUT: usize = 1;
    // At noon the sun stands 45 degrees high in +Z. The hut's roof gets less of it than the level ground.
    let build = |scene: &mut Scene| {
        scene.settings.snow.noon = vec3(0.0, 1.0, 1.0);
        scene.add(cuboid([-14.0, 0.0, 8.0], [0.0, 16.0, 8.5]), matte(BRICK), at(0.0, 0.0, 0.0));
        scene.add(
            hut(rise(33.0)),
            matte(BRICK),
            at(8.0, 0.0, 4.0) * scaled(2.0, 2.0, 2.0) * at(0.0, -2.5, 0.0),
        );
    };
    let (shaded, sunlit) =
        (region([-12.0, 0.0, -6.0], [-2.0, 0.0, 5.0]), region([2.0, 0.0, -9.5], [14.0, 0.0, -5.0]));
    let steep = region([5.0, 0.0, 1.0], [11.0, 0.0, 7.0]);
    on_each_site(Show::Snow, build, |site| {
        let camera = plan_view(0.0, 0.0, 10.0);
        let melts = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];
        let covers = melts.map(|melt| {
            site.snow().melt = melt;
            let photo = site.look(&camera);
            assert!(melt < 1.0 || share(&photo.image, |cover| cover > 0) == 0.0, "snow is left at melt 1");
            DVec3::from([&shaded, &sunlit, &steep].map(|points| photo.mean_cover(points.clone())))
        });
        let what = format!("the cover of shaded, sunlit and steep places is {covers:.2?}");
        assert!(covers.windows(2).all(|pair| (pair[1] - pair[0]).max_element() < 0.005), "{what}");
        assert!(covers.iter().any(|it| it.x > it.y + 0.4), "{what}");

        // The thaw has a pattern, so the roof is compared with level ground in its own place.
        site.renderer.remove_instance(HUT.into()).unwrap();
        site.snow().melt = melts[5];
        let level = site.look(&camera).mean_cover(steep.clone());
        assert!(level > covers[5].z + 0.1, "level ground keeps {level:.2}, and {what}");

        change_options(site.renderer, |options| options.show = Show::Albedo);
        let mut brightness = |depth, melt| {
            (site.snow().depth, site.snow().melt) = (depth, melt);
            site.look(&camera).mean_cover(sunlit.clone())
        };
        let (dry, wet) = (brightness(0.0, 0.0), brightness(0.25, 0.9));
        assert!(wet < 0.95 * dry, "wet ground is {wet} bright, and dry ground {dry}");
    });
}

/// Pearson's, from -1 to 1.
fn correlation(pairs: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let of = |value: &dyn Fn(f64, f64) -> f64| mean(pairs.clone().map(|(a, b)| value(a, b)));
    let (mean_a, mean_b) = (of(&|a, _| a), of(&|_, b| b));
    let spread = of(&|a, _| (a - mean_a).powi(2)) * of(&|_, b| (b - mean_b).powi(2));
    of(&|a, b| (a - mean_a) * (b - mean_b)) / spread.sqrt()
}

#[test]
fn no_pattern_repeats_and_no_two_instances_look_alike() {
    let build = |scene: &mut Scene| {
        let slab = scene.add(cuboid([-7.0, 0.0, -7.0], [7.0, 2.0, 7.0]), matte(BRICK), at(-8.0, 0.0, 64.0));
        scene.place(slab, at(8.0, 0.0, 64.0));
        scene.settings.snow.depth = 0.03;
    };
    on_each_site(Show::Snow, build, |site| {
        let photo = site.look(&plan_view(0.0, 64.0, 10.0));
        let on_both = |point: DVec3| (photo.cover(point), photo.cover(point + 16.0 * DVec3::X));
        let likeness = correlation(region([-14.0, 2.0, 58.0], [-2.0, 2.0, 70.0]).map(on_both));
        assert!(likeness < 0.5, "two instances correlate by {likeness}");

        // A strip 256 m long, at 5 pixels to the metre.
        change_options(site.renderer, |options| options.size = [1280, 60]);
        let strip = &site.look(&plan_view(0.0, 0.0, 6.0)).image;
        for shift in 25..=700 {
            let places = (0..1280 - shift).flat_map(|x| [5, 20, 35, 50].map(|y| (x, y)));
            let likeness =
                correlation(places.map(|(x, y)| (strip[(x, y)][0].into(), strip[(x + shift, y)][0].into())));
            assert!(likeness < 0.5, "the ground correlates by {likeness} with itself {shift} pixels on");
        }
    });
}
