//! The ground of a place, and what stands on it.

use crate::support::{Folder, faces, load_map, top_at};
use crate::writers::{HGT_NAME, METRES_PER_DEGREE, ORIGIN, Osm, hgt, square};
use snowcity::Scene;
use snowcity::glam::{DVec2, DVec3, Vec3Swizzles};
use snowcity::scene::{Area, TrackKind};
use std::collections::HashMap;
use std::fmt::Write;

#[track_caller]
fn assert_top(scene: &Scene, point: [f64; 2], material: &str, heights: std::ops::RangeInclusive<f64>) {
    let (y, name) = top_at(scene, point).unwrap();
    assert!(name == material && heights.contains(&y), "{name} at {y} over {point:?}");
}

/// Land that rises toward the east by a fifth, from 500 m at the origin.
fn on_slope(osm: &Osm) -> Scene {
    let folder = Folder::new();
    folder.write(HGT_NAME, hgt(|column, _| (500 + 13 * (column as i16 - 600)).clamp(0, 1000)));
    folder.write("town.osm", osm.xml());
    let toml =
        format!("model = [{{ file = 'town.osm' }}]\nplace.origin = {ORIGIN:?}\nterrain.file = '{HGT_NAME}'");
    folder.load("scene.toml", toml, &[]).unwrap()
}

fn slope_at(x: f64) -> f64 {
    500.0 + 13.0 * x / (METRES_PER_DEGREE[1] / 1200.0)
}

#[test]
fn buildings_streets_and_trees_are_seated_on_a_slope() {
    let mut osm = Osm::default();
    osm.area(square([100.0, 0.0], 20.0), "building=yes, height=15");
    osm.line([[0.0, -100.0], [0.0, 100.0]], "highway=residential, width=8");
    osm.line([[0.0, 60.0], [200.0, 60.0]], "highway=residential, width=8");
    osm.node([-50.0, 0.0], "natural=tree, height=10, leaf_type=needleleaved");
    let scene = on_slope(&osm);
    let near = |y: f64| y - 0.3..=y + 0.3;
    assert_top(&scene, [60.0, -40.0], "Ground", near(slope_at(60.0)));
    assert_top(&scene, [100.0, 0.0], "Roof", near(slope_at(90.0) + 15.0));
    assert_top(&scene, [150.0, 60.0], "Street", near(slope_at(150.0)));
    // A street is level across.
    assert_top(&scene, [-3.5, -30.0], "Street", near(500.0));
    assert_top(&scene, [3.5, -30.0], "Street", near(500.0));
    assert_top(&scene, [-50.0, 0.0], "Foliage", near(slope_at(-50.0) + 10.0));
    let walls = faces(&scene).filter(|face| face.material.name == "Wall");
    assert!(walls.flat_map(|face| face.corners).any(|corner| corner.x > 109.0 && corner.y < slope_at(90.0)));
}

#[test]
fn the_ground_has_no_crack_and_faces_up() {
    let mut osm = Osm::default();
    osm.line([[-90.0, -70.0], [0.0, 5.0], [80.0, -20.0]], "highway=primary");
    osm.line([[-60.0, 50.0], [0.0, 5.0], [10.0, -90.0]], "highway=service");
    osm.area(square([20.0, 0.0], 70.0), "leisure=park");
    let scene = on_slope(&osm);
    let mut open_edges: HashMap<[[u64; 3]; 2], i32> = HashMap::new();
    for face in faces(&scene).filter(|face| ["Ground", "Street"].contains(&face.material.name.as_str())) {
        assert!(face.area_normal().y > -1e-3, "{:?}", face.corners);
        for corner in 0..3 {
            let [from, to] =
                [corner, (corner + 1) % 3].map(|it| face.corners[it].to_array().map(f64::to_bits));
            *open_edges.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    let mut open = open_edges.iter().filter(|(_, balance)| **balance != 0);
    assert!(open.all(|([from, _], _)| DVec3::from(from.map(f64::from_bits)).xz().length() > 30_000.0));
}

#[test]
fn the_sea_is_right_of_a_coast_that_is_cut_and_has_a_gap() {
    let mut osm = Osm::default();
    osm.area(square([0.0, -100.0], 10.0), "building=yes");
    osm.line([[-200.0, -150.0], [200.0, -150.0]], "highway=residential");
    osm.line([[-200.0, 0.0], [-10.0, 0.0]], "natural=coastline");
    osm.line([[10.0, 0.0], [200.0, 0.0]], "natural=coastline");
    osm.line([[50.0, 80.0], [50.0, 120.0], [90.0, 120.0], [90.0, 80.0], [50.0, 80.0]], "natural=coastline");
    osm.area(square([70.0, 110.0], 6.0), "building=hut");
    let scene = load_map(&osm);
    for point in [[0.0, 1.0], [-150.0, 40.0], [0.0, 9000.0]] {
        assert_top(&scene, point, "Water", -2.0..=-0.5);
    }
    for point in [[0.0, -1.0], [70.0, 90.0], [0.0, -9000.0]] {
        assert_top(&scene, point, "Ground", 0.0..=0.0);
    }
}

#[test]
fn a_bridge_spans_water_and_clears_a_street() {
    let mut osm = Osm::default();
    let [west, start, end, east] = osm.nodes([[-200.0, 0.0], [-50.0, 0.0], [50.0, 0.0], [200.0, 0.0]]);
    osm.way(&[west, start], "highway=primary");
    osm.way(&[start, end], "highway=primary, bridge=yes, layer=1");
    osm.way(&[end, east], "highway=primary");
    osm.line([[25.0, -90.0], [25.0, 90.0]], "highway=residential");
    osm.area([[-35.0, -90.0], [-5.0, -90.0], [-5.0, 90.0], [-35.0, 90.0]], "natural=water");
    let scene = load_map(&osm);
    assert_top(&scene, [-20.0, 30.0], "Water", -2.0..=-0.5);
    assert_top(&scene, [-20.0, 0.0], "Street", 0.5..=6.0);
    assert_top(&scene, [25.0, 0.0], "Street", 4.5..=7.0);
    assert_top(&scene, [25.0, 12.0], "Street", -0.01..=0.01);
    assert_top(&scene, [180.0, 0.0], "Street", -0.01..=0.01);
    // Its ramp meets it without a step.
    let [deck, ramp] = [49.5, 51.0].map(|x| top_at(&scene, [x, 0.0]).unwrap().0);
    assert!((deck - ramp).abs() < 0.4 && ramp > 2.0, "{deck} and {ramp}");
}

#[test]
fn a_street_is_ploughed_and_lit_and_a_wood_leaves_it_free() {
    let mut osm = Osm::default();
    osm.line([[-100.0, 0.0], [100.0, 0.0]], "highway=residential, width=8, lit=yes");
    osm.area(square([0.0, 0.0], 180.0), "natural=wood");
    let scene = load_map(&osm);
    let [zone] = &scene.zones[..] else { panic!("{:?}", scene.zones) };
    assert!(zone.banks && zone.snow < 1.0 && matches!(zone.area, Area::Path { width: 6.0..=8.0, .. }));
    assert!(scene.tracks.len() == 2 && scene.tracks.iter().all(|track| track.kind == TrackKind::Tyres));
    assert!((4..=10).contains(&scene.lamps.len()), "{}", scene.lamps.len());
    assert!(scene.lamps.iter().all(|lamp| lamp.night_only && (4.0..6.0).contains(&lamp.position.z.abs())));
    let is_tree = |mesh: u32| {
        ["spruce", "fir", "pine", "oak", "lime", "maple"].contains(&&*scene.meshes[mesh as usize].name)
    };
    let trees: Vec<_> = scene
        .instances
        .iter()
        .filter(|it| is_tree(it.mesh))
        .map(|it| it.scene_from_mesh.translation)
        .collect();
    assert!((300..450).contains(&trees.len()), "{}", trees.len());
    assert!(trees.iter().all(|foot| foot.z.abs() >= 3.99 && foot.abs().max_element() <= 90.01));
}

/// A box without a floor, as OBJ.
fn obj_box(obj: &mut String, low: DVec3, high: DVec3) {
    for y in [low.y, high.y] {
        for [x, z] in [[low.x, low.z], [low.x, high.z], [high.x, high.z], [high.x, low.z]] {
            writeln!(obj, "v {x} {y} {z}").unwrap();
        }
    }
    obj.push_str("f -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n");
}

#[test]
fn level_ground_is_endless_and_changes_no_framing() {
    let mut obj = String::new();
    obj_box(&mut obj, DVec3::new(2_600_000.0, 3.0, 0.0), DVec3::new(2_600_008.0, 9.0, 6.0));
    let [alone, grounded] =
        [&[][..], &["terrain.level=3"]].map(|sets| Folder::new().load("hut.obj", &obj, sets).unwrap());
    for point in [[2_600_010.0, 0.0], [2_570_000.0, 30_000.0]] {
        assert_top(&grounded, point, "Ground", 2.999..=3.001);
    }
    assert_eq!(alone.camera(None).unwrap(), grounded.camera(None).unwrap());
}

/// Boxes 10 m high as CityJSON without a reference system, each given by its middle, its side and its foot's height.
fn city_of(boxes: &[([f64; 2], f64, f64)]) -> serde_json::Value {
    let mut vertices = Vec::new();
    let mut objects = serde_json::Map::new();
    for &(middle, side, foot) in boxes {
        let first = vertices.len();
        vertices
            .extend([foot, foot + 10.0].iter().flat_map(|&y| square(middle, side).map(|[x, z]| [x, -z, y])));
        let rings = [[7, 6, 5, 4], [1, 0, 4, 5], [2, 1, 5, 6], [3, 2, 6, 7], [0, 3, 7, 4]];
        let boundaries = rings.map(|ring| [ring.map(|corner| first + corner)]);
        let geometry = serde_json::json!([{ "type": "MultiSurface", "lod": "1", "boundaries": boundaries }]);
        objects.insert(first.to_string(), serde_json::json!({ "type": "Building", "geometry": geometry }));
    }
    serde_json::json!({ "type": "CityJSON", "version": "1.0", "CityObjects": objects, "vertices": vertices })
}

#[test]
fn ground_is_laid_through_the_feet_of_buildings_on_a_hill() {
    let boxes = [([-200.0, 0.0], 20.0, 400.0), ([0.0, 0.0], 90.0, 430.0), ([200.0, 0.0], 20.0, 410.0)];
    let scene = Folder::new().load("hill.city.json", city_of(&boxes).to_string(), &[]).unwrap();
    for ([x, z], side, foot) in boxes {
        assert_top(&scene, [x, z], "Roof", foot + 9.99..=foot + 10.01);
        for offset in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
            let outside = DVec2::new(x, z) + offset * (side / 2.0 + 0.3);
            assert_top(&scene, outside.into(), "Ground", foot - 0.3..=foot + 0.3);
        }
    }
}

#[test]
fn a_dense_town_that_is_sunk_into_its_own_ground_gets_no_other() {
    let lots = (0..144).map(|lot| [lot % 12, lot / 12].map(|step| 16.0 * f64::from(step) - 88.0));
    let mut boxes: Vec<_> = lots.map(|middle| (middle, 13.0, -2.5)).collect();
    let gets_ground = |city: serde_json::Value| {
        let scene = Folder::new().load("town.city.json", city.to_string(), &[]).unwrap();
        !scene.place.surroundings.is_empty()
    };
    assert!(gets_ground(city_of(&boxes)));

    // Of the first box only the top is kept, which lies at zero.
    boxes.insert(0, ([0.0, 0.0], 196.0, -10.0));
    let mut city = city_of(&boxes);
    city["CityObjects"]["0"]["geometry"][0]["boundaries"].as_array_mut().unwrap().truncate(1);
    assert!(!gets_ground(city));
}

#[test]
fn the_cameras_see_the_town_and_the_street_camera_stands_in_its_street() {
    let mut osm = Osm::default();
    osm.line([[-150.0, 0.0], [150.0, 0.0]], "highway=residential");
    for (x, z) in (-5..=5).flat_map(|lot| [-18.0, 18.0].map(|z| (f64::from(lot) * 22.0, z))) {
        osm.area(square([x, z], 20.0), "building=yes, height=15");
    }
    // A far farm does not draw the eye.
    osm.area(square([6000.0, 3000.0], 10.0), "building=farm");
    let scene = load_map(&osm);
    let names: Vec<&str> = scene.cameras.iter().map(|camera| camera.name.as_str()).collect();
    assert_eq!(names, ["aerial", "skyline", "street"]);
    for camera in &scene.cameras[..2] {
        let to_town = -camera.eye;
        assert!(to_town.length() < 600.0 && camera.eye.y > 20.0, "{camera:?}");
        assert!(camera.forward().angle_between(to_town).to_degrees() < 30.0, "{camera:?}");
    }
    let street = &scene.cameras[2];
    assert_top(&scene, street.eye.xz().into(), "Street", street.eye.y - 2.2..=street.eye.y - 1.4);
    let ahead = street.eye + street.forward() * 30.0;
    assert!(street.forward().x.abs() > 0.95 && ahead.x.abs() < 120.0, "{street:?}");
}
