//! Zones and the snow line scale the snow's real depth.

use crate::scenes::*;
use crate::shapes::{cuboid, ground};
use crate::shaping_support::*;
use crate::site::plan_view;
use crate::support::*;
use crate::survey::*;
use image::GrayImage;
use snowcity::glam::{DVec2, DVec3, Vec3, Vec3Swizzles, dvec2, dvec3, vec3};
use snowcity::scene::{Area, Track, TrackKind, Zone};
use snowcity::settings::Count;
use snowcity::{Camera, Shading, Show, SnowModel};

#[test]
fn each_kind_of_zone_scales_the_depth_and_the_later_one_wins() {
    let bow_tie = Area::Polygon(points(&[[18.0, -2.0], [22.0, 2.0], [22.0, -2.0], [18.0, 2.0]]));
    let quarters =
        GrayImage::from_fn(64, 64, |x, y| [[[255, 0], [128, 0]][y as usize / 32][x as usize / 32]].into());
    let mask = Area::Mask { image: quarters.into(), corners: [dvec2(28.0, -2.0), dvec2(32.0, 2.0)] };
    let mut scene = lawn();
    scene.zones = vec![
        path(&[[-9.0, 0.0], [0.0, 0.0], [0.0, 2.0]], 1.5),
        Zone { snow: 3.0, ..path(&[[10.0, 0.0]], 4.0) },
        Zone { snow: 0.5, feather: 0.4, ..path(&[[10.0, 0.0]], 2.0) },
        Zone::new(bow_tie),
        Zone::new(mask),
    ];
    survey(scene, |survey| {
        let mut expect = |what, x: f64, places: &[([f64; 2], f64)]| {
            let places: Vec<_> = places.iter().map(|&([dx, z], share)| ([x + dx, 3.0, z], share)).collect();
            survey.expect_shares(what, &places);
        };
        let beside_path = [([-2.0, 0.66], 0.0), ([-2.0, 0.84], 1.0), ([0.0, 2.6], 0.0), ([0.6, 2.6], 1.0)];
        expect("a path", 0.0, &[&[([0.0, 0.0], 0.0)][..], &beside_path].concat());
        expect("discs", 10.0, &[([0.0, 0.0], 0.5), ([0.75, 0.0], 0.5), ([1.5, 0.0], 3.0), ([2.2, 0.0], 1.0)]);
        expect(
            "a bow tie",
            20.0,
            &[([0.0, 1.0], 1.0), ([-1.5, 0.0], 0.0), ([1.5, 0.0], 0.0), ([2.2, 0.0], 1.0)],
        );
        let in_mask = [([0.5, 0.5], 1.0), ([-1.85, -1.85], 0.0), ([-1.0, 1.0], 0.5), ([-2.2, -1.0], 1.0)];
        expect("a mask", 30.0, &in_mask);
    });
}

#[test]
fn zones_lie_on_slopes_and_only_between_their_heights() {
    let mut scene = lawn();
    scene.add(ground(5.0), matte(GRASS), at(20.0, 5.0, 0.0) * turned(Vec3::Z, 20.0));
    // A bridge, with a path under it and one on it.
    scene.add(cuboid([-8.0, 4.0, -0.6], [8.0, 4.4, 0.6]), matte(BRICK), at(0.0, 0.0, 0.0));
    scene.zones = vec![
        path(&[[15.0, 0.0], [25.0, 0.0]], 1.0),
        Zone { heights: Some([-1.0, 2.0]), ..path(&[[0.0, -5.0], [0.0, 5.0]], 1.0) },
        Zone { heights: Some([3.0, 9.0]), ..path(&[[2.0, -5.0], [2.0, 5.0]], 1.0) },
    ];
    survey(scene, |survey| {
        survey.expect_shares(
            "a slope",
            &[([20.0, 9.0, 0.0], 0.0), ([22.0, 9.0, 0.3], 0.0), ([21.0, 9.0, 0.7], 1.0)],
        );
        survey.expect_shares("the deck", &[([0.0, 9.0, 0.0], 1.0), ([2.0, 9.0, 0.0], 0.0)]);
        survey.expect_shares(
            "the ground",
            &[([0.0, 3.0, 0.7], 0.0), ([0.0, 3.0, 2.0], 0.0), ([2.0, 3.0, 2.0], 1.0)],
        );
    });
}

#[test]
fn banks_hold_what_was_taken_and_cross_no_other_path() {
    let white = GrayImage::from_fn(200, 100, |_, y| [if (40..60).contains(&y) { 255 } else { 0 }].into());
    let areas = [
        path(&[[-50.0, 0.0], [50.0, 0.0]], 2.0).area,
        Area::Polygon(points(&[[-50.0, -1.0], [50.0, -1.0], [50.0, 1.0], [-50.0, 1.0]])),
        Area::Mask { image: white.into(), corners: [dvec2(-10.0, -5.0), dvec2(10.0, 5.0)] },
    ];
    let mut scene = lawn();
    scene.zones.push(path(&[[6.0, -9.0], [6.0, 9.0]], 2.0));
    survey(scene, |survey| {
        for (area, name) in areas.into_iter().zip(["path", "polygon", "mask"]) {
            let id = survey.renderer.world_mut().add_zone(Zone { banks: true, ..Zone::new(area) }).unwrap();
            let relief = survey.query_around([0.0, 3.0, 0.0], 4.0);
            survey.expect(
                &format!("mean by a {name}"),
                average(relief.spots.clone(), |spot| spot.depth / DEPTH),
                0.9..1.1,
            );
            survey.expect(
                &format!("crest by a {name}"),
                greatest(relief.spots, |spot| spot.depth / DEPTH),
                1.8..3.0,
            );
            let crossing = survey.query([dvec3(6.0, 3.0, 1.8)]);
            survey.expect("across the other path", crossing[0].depth, ..0.001);
            survey.renderer.world_mut().remove_zone(id).unwrap();
        }
    });
}

/// By the even-odd rule, and how far from the outline.
fn locate(polygon: &[DVec2], point: DVec2) -> (bool, f64) {
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| (a - point, b - point));
    let turns: f64 = edges().map(|(a, b)| a.angle_to(b)).sum::<f64>() / std::f64::consts::TAU;
    let to_edge =
        |(a, b): (DVec2, DVec2)| a.lerp(b, (a.dot(a - b) / a.distance_squared(b)).clamp(0.0, 1.0)).length();
    (turns.round() as i64 % 2 != 0, edges().map(to_edge).fold(f64::MAX, f64::min))
}

#[test]
fn zones_scale_the_cover_of_the_painted_models_as_random_polygons_say() {
    let center = dvec3(4_500_000.0, 300.0, -700_000.0);
    let mut scene = empty(SnowModel::Slope);
    scene.origin = center;
    scene.add(ground(3000.0), matte(GRASS), at(0.0, 0.0, 0.0));
    survey(scene, |survey| {
        for seed in 0..12_u32 {
            survey.renderer.settings_mut().snow.model =
                [SnowModel::Slope, SnowModel::Noise][seed as usize % 2];
            survey.renderer.settings_mut().snow.count = Count::Fixed(1000.0);
            let size = 3_f64.powi(1 + seed as i32 / 2);
            let corner =
                |index: u32| (random(100 * seed + index).truncate().xy().as_dvec2() * 2.0 - 1.0) * size;
            // Round numbers put corners on the sides of the tree's squares.
            let polygon: Vec<_> =
                (0..5 + 4 * seed).map(|index| center.xz() + corner(index).round()).collect();
            let step = size / 80.0;
            let whole = survey.look_down(center + DVec3::Y * 9.0, step);
            let id = survey.renderer.world_mut().add_zone(Zone::new(Area::Polygon(polygon.clone()))).unwrap();
            let cut = survey.look_down(center + DVec3::Y * 9.0, step);
            survey.renderer.world_mut().remove_zone(id).unwrap();

            let errors = whole.spots.iter().zip(cut.spots).filter_map(|(whole, cut)| {
                let (is_inside, to_outline) = locate(&polygon, cut.plan());
                let expected = if is_inside { 0.0 } else { whole.cover };
                (to_outline > 0.1 + step.min(0.5))
                    .then_some(Spot { cover: (cut.cover - expected).abs(), ..cut })
            });
            survey.expect(&format!("seed {seed}, error"), greatest(errors, |spot| spot.cover), ..0.01);
            survey.expect("cover without it", average(whole.spots, |spot| spot.cover), 0.9..);
        }
    });
}

#[test]
fn no_snow_lies_below_its_line_and_all_of_it_above_a_ragged_band() {
    let mut scene = empty(SnowModel::Natural);
    scene.origin.y = 1000.0;
    scene.add(ground(20.0), matte(GRASS), turned(Vec3::Z, 25.0));
    (scene.settings.snow.line, scene.settings.snow.line_width, scene.settings.snow.count) =
        (999.0, 2.0, Count::Fixed(1000.0));
    survey(scene, |survey| {
        for model in [SnowModel::Natural, SnowModel::Noise, SnowModel::Slope] {
            survey.renderer.settings_mut().snow.model = model;
            let relief = survey.look_down([0.0, 1020.0, 0.0], COARSE);
            // The slope model lifts the ground a little.
            let between = |low: f64, high: f64| {
                relief.wherever(|spot| (low..high).contains(&(spot.position.x * 25_f64.to_radians().tan())))
            };
            survey.expect("cover below", greatest(between(-9.0, -1.1), |spot| spot.cover), ..=0.0);
            survey.expect("cover above", average(between(1.0, 9.0), |spot| spot.cover), 0.95..);
            let contour = between(-0.02, 0.02);
            let measure =
                |spot: &Spot| if model == SnowModel::Natural { spot.depth / DEPTH } else { spot.cover };
            let spread = greatest(contour.clone(), measure).0 - least(contour, measure).0;
            survey.expect("spread along a contour", spread, 0.15..);
            if model == SnowModel::Natural {
                survey.expect("depths above", least(between(1.0, 9.0), |spot| spot.depth / DEPTH), 0.7..);
            }
        }
    });
}

#[test]
fn a_heap_casts_a_shadow() {
    let mut scene = lawn();
    scene.zones.push(Zone { snow: 4.0, ..path(&[[0.0, -5.0], [0.0, 5.0]], 1.0) });
    scene.settings.light.sun = vec3(1.0, 0.3, 0.0);
    scene.settings.snow.fall = 0.0;
    let camera = plan_view(0.0, 0.0, 4.0);
    let image = with_renderer(scene, shaded(Shading::Full), |renderer| still(renderer, &camera));
    // It stands 0.75 m high, so its shadow is 2.5 m long.
    let [shaded, beyond] = [-2.0, -3.8].map(|x| rgb_at(&camera, &image, dvec3(x, DEPTH, 0.0)).x);
    assert!(shaded < 0.85 * beyond, "{shaded} and {beyond}; {}", keep(&[&image]));
}

#[test]
fn edits_give_the_picture_of_a_fresh_renderer_and_bad_ones_are_refused() {
    let zones = [-1.0, 0.0, 1.0].map(|x| Zone { snow: 1.0 + x as f32, ..path(&[[x, -3.0], [-x, 3.0]], 1.0) });
    let camera = Camera::look_at([0.0, 4.0, 7.0], [0.0; 3]);
    let mut scene = lawn();
    scene.zones = vec![zones[2].clone(), zones[0].clone()];
    let fresh = with_renderer(scene.clone(), showing(Show::Normal), |renderer| still(renderer, &camera));
    scene.zones = zones.to_vec();
    with_renderer(scene, showing(Show::Normal), |renderer| {
        assert_ne!(next_frame(renderer, &camera), fresh);
        let world = renderer.world_mut();
        let first = world.remove_zone(0.into()).unwrap();
        world.remove_zone(1.into()).unwrap();
        world.add_zone(first).unwrap();
        assert!(world.remove_zone(0.into()).is_err());
        for bad in [path(&[], 1.0), path(&[[f64::NAN, 0.0]], 1.0), Zone { snow: 5.0, ..zones[0].clone() }] {
            assert!(world.add_zone(bad).is_err());
        }
        assert_same(&next_frame(renderer, &camera), &fresh, "after the edits");
    });
}

/// A path, a polygon or a mask of a few metres, within 30 m of the origin.
fn random_zone(seed: u32) -> Zone {
    let corner = |index: u32| {
        let [middle, aside] = [seed, 1000 + 10 * seed + index].map(|seed| random(seed).truncate().xy() - 0.5);
        (middle * 50.0 + aside * 10.0).as_dvec2()
    };
    let points: Vec<_> = (0..6).map(corner).collect();
    let area = match seed % 3 {
        0 => Area::Path { points, width: 1.0 },
        1 => Area::Polygon(points),
        _ => {
            let image = GrayImage::from_fn(3 + seed % 5, 3, |x, y| [(x * y * 80) as u8].into());
            Area::Mask { image: image.into(), corners: [points[0], points[0] + 4.0] }
        }
    };
    Zone { snow: 2.0 * random(seed).w, ..Zone::new(area) }
}

#[test]
fn many_small_edits_among_many_zones_give_the_picture_of_a_fresh_renderer() {
    const ZONES: u32 = 60;
    // They outgrow the room that the buffer has for them.
    const EDITS: u32 = 90;
    let camera = plan_view(0.0, 0.0, 30.0);
    let mut scene = empty(SnowModel::Natural);
    scene.add(ground(40.0), matte(GRASS), at(0.0, 0.0, 0.0));
    scene.zones = (0..ZONES).map(random_zone).collect();
    // It keeps the tree's root in place.
    scene.tracks.push(Track::new(TrackKind::Tyres, points(&[[-40.0, -40.0], [40.0, 40.0]])));
    with_renderer(scene, showing(Show::Snow), |renderer| {
        for edit in 0..EDITS {
            let world = renderer.world_mut();
            world.add_zone(random_zone(ZONES + edit)).unwrap();
            world.remove_zone((edit as usize).into()).unwrap();
            let edited = still(renderer, &camera);
            if edit % 30 == 29 {
                let scene = renderer.scene().clone();
                let fresh = with_renderer(scene, showing(Show::Snow), |renderer| still(renderer, &camera));
                assert_same(&edited, &fresh, &format!("after edit {edit}"));
            }
        }
    });
}
