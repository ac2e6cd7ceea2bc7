//! The shape of baked snow.

use crate::scenes::*;
use crate::shapes::face;
use crate::sites::*;
use crate::solid::places;
use crate::support::{shaded, with_renderer};
use snowcity::glam::{DVec3, Vec2, dvec2, dvec3, vec2, vec3};
use snowcity::scene::{Area, Track, TrackKind, Zone};
use snowcity::{BakeOptions, Camera, Error, RenderOptions, Renderer, Scene, Shading, SnowModel};

const MAX_TRIANGLES_OF_HOUSE: usize = 60_000;
/// Between nodes at the default detail, in metres.
const SPACING: f32 = 0.125;

#[test]
fn a_house_is_closed_light_and_like_the_live_snow_in_any_weather() {
    const MAX_ERROR: f32 = 0.06;
    let cameras = [[11.0, 9.0, 14.0], [-7.0, 14.0, -6.0]].map(|eye| Camera::look_at(eye, [0.0, 1.0, 0.0]));
    let depths = |renderer: &mut Renderer| -> Vec<f32> {
        let pictures = cameras.iter().map(|camera| renderer.render_linear(camera, 0.0).unwrap());
        pictures.flat_map(|picture| picture.pixels).map(|pixel| pixel.z).collect()
    };
    let options = RenderOptions { size: [400, 300], ..shaded(Shading::Unlit) };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("winter.glb");

    for (depth, wind, melt) in [(0.25, 0.0, 0.0), (0.6, 1.0, 0.0), (0.25, 0.0, 0.5), (0.02, 0.0, 0.0)] {
        println!("depth {depth}, wind {wind}, melt {melt}");
        let mut scene = house_on_lawn();
        scene.settings.snow.depth = depth;
        scene.settings.snow.direction.x = wind;
        scene.settings.snow.melt = melt;
        let (snow, live) = with_renderer(scene, options.clone(), |renderer| {
            let snow = renderer.bake(&BakeOptions::default()).unwrap();
            snow.save_with_scene(renderer.scene(), &path).unwrap();
            (snow, depths(renderer))
        });
        let triangles = snow.triangle_count();
        assert!((1..=MAX_TRIANGLES_OF_HOUSE).contains(&triangles), "{triangles}");
        let joined = Joined::of(&snow);
        let flaws = joined.solid().non_manifold_edges() + joined.solid().triangles_without_area();
        assert!(flaws <= triangles / 1000, "{flaws} flaws in {triangles} triangles");

        let mut winter = Scene::open(&path).unwrap();
        winter.settings.snow.model = SnowModel::None;
        let baked = with_renderer(winter, options.clone(), depths);
        let drawn = live.iter().zip(&baked).filter(|(live, baked)| live.is_finite() || baked.is_finite());
        let errors: Vec<f32> = drawn.map(|(live, baked)| (live - baked).abs()).collect();
        let right = errors.iter().filter(|&&error| error <= MAX_ERROR).count() as f64 / errors.len() as f64;
        println!("{triangles} triangles, {flaws} flaws, {right:.3} of the pixels are right");
        assert!(right >= 0.95);
    }
}

#[test]
fn a_lawn_of_several_meshes_has_its_depth_everywhere() {
    const DEPTH: f32 = 0.4;
    let mut scene = lawn(130.0);
    scene.settings.keyframes.add("snow.depth", 10.0, DEPTH).unwrap();
    let area = Some([dvec2(-40.0, -3.0), dvec2(40.0, 3.0)]);
    let snow = bake(scene, &BakeOptions { area, time: 10.0, ..Default::default() });
    assert!(snow.meshes.len() > 1);
    let joined = Joined::of(&snow);
    for place in places([-40.0, -3.0], [40.0, 3.0], 500) {
        let [top, underside] = joined.solid().highest_layer(place).unwrap();
        assert!(
            (top / DEPTH - 1.0).abs() < 0.35 && (0.0..0.03).contains(&underside),
            "{top}, {underside} at {place}"
        );
    }
    let mean_depth = joined.solid().volume() as f32 / (80.0 * 6.0);
    assert!((mean_depth / DEPTH - 1.0).abs() < 0.2, "{mean_depth}");
}

#[test]
fn nothing_hangs_under_a_thin_roof() {
    let mut scene = empty(SnowModel::Natural);
    for side in [1.0, -1.0] {
        let corners = [vec3(0.0, 4.0, 3.0), vec3(3.0, 2.5, 3.0), vec3(3.0, 2.5, -3.0), vec3(0.0, 4.0, -3.0)];
        let half = face(&corners.map(|corner| corner * vec3(side, 1.0, side)));
        scene.add(half, matte(SLATE), at(0.05, 0.0, 0.0));
    }
    let joined = Joined::of(&bake(scene, &BakeOptions::default()));
    for place in places([-2.5; 2], [2.5; 2], 2000) {
        let roof = 4.0 - 0.5 * (place.x - 0.05).abs();
        let [_, underside] = joined.solid().highest_layer(place).unwrap();
        assert!(underside > roof - 0.005, "{} m under the roof at {place}", roof - underside);
    }
}

#[test]
fn an_area_cuts_through_the_house_far_from_zero() {
    let origin = dvec3(500_000.3, 120.0, -5_400_000.7);
    let corners = [dvec2(2.3, -6.1), dvec2(-7.7, 1.9)];
    let area = Some(corners.map(|corner| corner + dvec2(origin.x, origin.z)));
    let snow = bake(Scene { origin, ..house_on_lawn() }, &BakeOptions { area, ..Default::default() });
    assert_eq!(snow.origin, origin);
    let [min, max] = Joined::of(&snow).footprint();
    assert!(
        min.abs_diff_eq(vec2(-7.7, -6.1), 0.01) && max.abs_diff_eq(vec2(2.3, 1.9), 0.01),
        "{min} to {max}"
    );
}

#[test]
fn snow_stays_on_its_scene_and_a_coarser_detail_is_lighter() {
    let [fine, coarse] =
        [0.02, 0.1].map(|detail| bake(house_on_lawn(), &BakeOptions { detail, ..Default::default() }));
    assert!(coarse.triangle_count() < fine.triangle_count() / 2);
    assert!(Joined::of(&coarse).solid().volume() > 0.7 * Joined::of(&fine).solid().volume());
    let [min, max] = Joined::of(&fine).footprint();
    assert!(
        min.abs_diff_eq(Vec2::splat(-14.0), 2.0 * SPACING)
            && max.abs_diff_eq(Vec2::splat(14.0), 2.0 * SPACING)
    );
}

#[test]
fn a_bake_leaves_the_next_picture_as_it_would_be() {
    let mut scene = house_on_lawn();
    scene.settings.snow.depth = 0.6;
    scene.settings.snow.direction.x = 1.0;
    let camera = Camera::look_at([11.0, 9.0, 14.0], [0.0, 1.0, 0.0]);
    let options = RenderOptions { size: [400, 300], ..shaded(Shading::Unlit) };
    let [fresh, after_bake] = [false, true].map(|bakes| {
        with_renderer(scene.clone(), options.clone(), |renderer| {
            if bakes {
                renderer.bake(&BakeOptions::default()).unwrap();
            }
            renderer.render_linear(&camera, 0.0).unwrap()
        })
    });
    assert!(fresh == after_bake);
}

#[test]
fn a_bake_reports_progress_can_be_stopped_and_depends_on_nothing_before_it() {
    with_renderer(lawn(10.0), shaded(Shading::Unlit), |renderer| {
        let options = BakeOptions::default();
        let mut shares = Vec::new();
        let first = renderer.bake_with_progress(&options, |share| {
            shares.push(share);
            Ok(())
        });
        assert!(shares.is_sorted() && (shares[shares.len() - 1] - 1.0).abs() < 1e-9, "{shares:?}");

        let stopped = renderer.bake_with_progress(&options, |_| Err(Error::Output("enough".into())));
        assert_eq!(stopped.unwrap_err().to_string(), "enough");
        renderer.render(&Camera::look_at(DVec3::ONE, DVec3::ZERO), 0.0).unwrap();
        assert!(renderer.bake(&options).unwrap() == first.unwrap());
    });
}

#[test]
fn zones_and_tracks_are_baked() {
    let mut scene = lawn(12.0);
    let along = |z| vec![dvec2(-9.0, z), dvec2(9.0, z)];
    scene.zones.push(Zone::new(Area::Path { points: along(-3.0), width: 1.5 }));
    scene.zones.push(Zone { snow: 2.0, ..Zone::new(Area::Path { points: along(0.0), width: 1.5 }) });
    scene.tracks.push(Track::new(TrackKind::Tyres, along(3.0)));
    let joined = Joined::of(&bake(scene, &BakeOptions::default()));
    for (z, expected) in [(-3.0, 0.0), (-1.5, 0.25), (0.0, 0.5), (2.25, 0.075), (3.0, 0.25)] {
        let top = joined.solid().highest_layer(vec2(0.3, z)).map_or(0.0, |layer| layer[0].max(layer[1]));
        assert!((top - expected).abs() < 0.05, "{top} m at z = {z}");
    }
}
