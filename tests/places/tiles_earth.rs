//! Tiles in Earth-centred coordinates.

use crate::support::{Folder, faces, with_warnings};
use crate::tiles_files::*;
use serde_json::{Value, json};
use snowcity::glam::{DMat3, DMat4, DVec3};

const LATITUDE: f64 = -33.9;
const LONGITUDE: f64 = 151.2;
const AT_ORIGIN: &str = "place.origin=[-33.9, 151.2]";

/// The textbook formula, for WGS 84. The angles are in degrees from the origin.
fn on_earth(north: f64, east: f64, height: f64) -> DVec3 {
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let (latitude, longitude) = ((LATITUDE + north).to_radians(), (LONGITUDE + east).to_radians());
    let prime_vertical = 6_378_137.0 / (1.0 - ECCENTRICITY_SQUARED * latitude.sin().powi(2)).sqrt();
    let from_axis = (prime_vertical + height) * latitude.cos();
    let z = (prime_vertical * (1.0 - ECCENTRICITY_SQUARED) + height) * latitude.sin();
    DVec3::new(from_axis * longitude.cos(), from_axis * longitude.sin(), z)
}

/// East, north and up at the origin.
fn local_axes() -> DMat3 {
    let up = on_earth(0.0, 0.0, 1.0) - on_earth(0.0, 0.0, 0.0);
    let east = DVec3::Z.cross(up).normalize();
    DMat3::from_cols(east, up.cross(east), up)
}

/// Where that point belongs in the scene.
fn in_scene(north: f64, east: f64, height: f64) -> DVec3 {
    let offset = on_earth(north, east, 0.0) - on_earth(0.0, 0.0, 0.0);
    y_up((local_axes().transpose() * offset).with_z(height))
}

/// The transform of a tile that stands upright at `position`, near the origin.
fn standing_at(position: DVec3) -> DMat4 {
    DMat4::from_translation(position) * DMat4::from_mat3(local_axes())
}

/// In degrees from the origin.
fn region(west: f64, south: f64, size: f64) -> Value {
    let sides = [LONGITUDE + west, LATITUDE + south, LONGITUDE + west + size, LATITUDE + south + size];
    json!({ "region": ([&sides.map(f64::to_radians)[..], &[0.0, 50.0]].concat()) })
}

/// A marker of that height, so many degrees east of the origin.
fn marker_tile(east: f64, height: u32) -> Vec<u8> {
    let center = on_earth(0.0, east, height.into());
    b3dm(json!({ "RTC_CENTER": center.to_array() }), &glb(&AXES.map(|corner| corner / 100.0)))
}

#[test]
fn tiles_kilometres_wide_keep_their_heights_and_their_shared_edge() {
    let folder = Folder::new();
    let edge = [(0.05, 0.05, 12.0), (0.08, 0.05, 80.0)];
    let triangles = [[edge[0], edge[1], (0.06, 0.02, 5.0)], [edge[1], edge[0], (0.06, 0.08, 300.0)]];
    for (name, triangle) in ["west.b3dm", "east.b3dm"].into_iter().zip(triangles) {
        let points = triangle.map(|(north, east, height)| on_earth(north, east, height));
        let center = points.iter().sum::<DVec3>() / 3.0;
        let model = glb(&points.map(|point| point - center));
        folder.write(name, b3dm(json!({ "RTC_CENTER": center.to_array() }), &model));
    }
    let root = json!({ "children": [leaf("west.b3dm"), leaf("east.b3dm")] });
    let scene = folder.load("tileset.json", tileset(root), &[AT_ORIGIN]).unwrap();
    assert_corners(
        &scene,
        triangles.concat().into_iter().map(|(north, east, height)| in_scene(north, east, height)),
    );
}

#[test]
fn a_mirrored_tile_keeps_its_front_and_its_normals() {
    let folder = Folder::new();
    // Read as normals, the positions point along the axes.
    let meshes = json!([{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 0 } }] }]);
    folder.write("a.glb", glb_with(&AXES, json!({ "meshes": meshes })));
    let mirror = DVec3::new(-1.0, 1.0, 1.0);
    let mut root = leaf("a.glb");
    root["transform"] =
        json!((standing_at(on_earth(0.0, 0.0, 0.0)) * DMat4::from_scale(mirror)).to_cols_array());
    let scene = load_root(&folder, root).unwrap();
    assert!(faces(&scene).next().unwrap().area_normal().y > 0.0);
    for (normal, axis) in scene.meshes[0].primitives[0].normals.iter().zip(DVec3::AXES) {
        assert!(normal.as_dvec3().abs_diff_eq(y_up(axis * mirror), 1e-4), "{normal}");
    }
}

#[test]
fn east_north_up_instances_stand_upright_on_one_mesh() {
    let spots = [(0.0, 0.0, 10.0), (0.03, 0.0, 20.0)];
    let center = on_earth(0.0, 0.0, 0.0);
    let positions = spots.map(|(north, east, height)| on_earth(north, east, height) - center);
    let table = json!({ "INSTANCES_LENGTH": 2, "EAST_NORTH_UP": true, "RTC_CENTER": center.to_array() });
    let tile = i3dm(table, &[("POSITION", floats(&positions))], &glb(&AXES));
    let scene = Folder::new().load("a.i3dm", tile, &[AT_ORIGIN]).unwrap();
    let expected = spots.map(|(north, east, height)| AXES.map(|it| in_scene(north, east, height) + y_up(it)));
    assert_corners(&scene, expected.concat());
    assert_eq!(scene.instances[0].mesh, scene.instances[1].mesh);
}

#[test]
fn the_origin_is_the_middle_of_the_data_and_not_of_the_root() {
    let folder = Folder::new();
    folder.write("a.b3dm", marker_tile(0.0, 1));
    let child = json!({ "content": { "boundingVolume": region(-0.01, -0.01, 0.02), "uri": "a.b3dm" } });
    let of_tileset =
        load_root(&folder, json!({ "boundingVolume": region(-1.0, -1.0, 20.0), "children": [child] }));
    for scene in [of_tileset, snowcity::Scene::open(folder.path("a.b3dm"))] {
        let origin = scene.unwrap().place.origin.unwrap();
        assert!((origin.latitude - LATITUDE).hypot(origin.longitude - LONGITUDE) < 1e-6, "{origin:?}");
    }
}

#[test]
fn a_radius_leaves_far_tiles_unread_and_their_parents_replaced() {
    let folder = Folder::new();
    folder.write("near.b3dm", marker_tile(0.0, 1));
    folder.write("coarse.b3dm", marker_tile(0.0, 2));
    let [x, y, z] = on_earth(0.0, 0.1, 0.0).to_array();
    let volumes = [
        region(0.1, 0.0, 0.01),
        json!({ "sphere": [x, y, z, 500] }),
        json!({ "box": [x, y, z, 500, 0, 0, 0, 500, 0, 0, 0, 500] }),
    ];
    // To follow one of these would be a refusal.
    let far = volumes.map(|volume| json!({ "boundingVolume": volume, "content": { "uri": "//far/a.b3dm" } }));
    let near = json!({ "boundingVolume": region(-0.01, -0.01, 0.02), "content": { "uri": "near.b3dm" } });
    let root = json!({ "children": [near, { "content": { "uri": "coarse.b3dm" }, "children": far }] });
    let scene = folder.load("tileset.json", tileset(root), &[AT_ORIGIN, "place.radius=1000"]).unwrap();
    assert_eq!(markers(&scene), [1]);
}

#[test]
fn a_radius_picks_one_tile_of_an_implicit_tree() {
    let folder = Folder::new();
    let all = json!({ "constant": 1 });
    folder.write(
        "0-0-0-0.subtree",
        json!({ "tileAvailability": all, "contentAvailability": [all] }).to_string(),
    );
    folder.write("2-3-0-0.glb", marker(1));
    // The origin is in the middle of the south-eastern one of 4 by 4 tiles.
    let oriented_box = json!({ "box": [-3000, 3000, 0, 4000, 0, 0, 0, 4000, 0, 0, 0, 50] });
    for volume in [region(-0.07, -0.01, 0.08), oriented_box] {
        let mut root = implicit_root("QUADTREE", 3, 3);
        root["refine"] = json!("REPLACE");
        root["boundingVolume"] = volume;
        root["transform"] = json!(standing_at(on_earth(0.0, 0.0, 0.0)).to_cols_array());
        let sets = [AT_ORIGIN, "place.radius=100"];
        let (scene, warnings) = with_warnings(|| folder.load("tileset.json", tileset(root), &sets));
        assert_eq!((markers(&scene.unwrap()), warnings), (vec![1], vec![]));
    }
}

#[test]
fn a_tile_on_another_continent_is_left_out() {
    let folder = Folder::new();
    folder.write("near.b3dm", marker_tile(0.0, 1));
    folder.write("far.b3dm", marker_tile(-90.0, 2));
    let text = tileset(json!({ "children": [leaf("near.b3dm"), leaf("far.b3dm")] }));
    let (scene, warnings) = with_warnings(|| folder.load("tileset.json", text, &[AT_ORIGIN]));
    assert_eq!(markers(&scene.unwrap()), [1]);
    assert!(matches!(&warnings[..], [only] if only.contains("too far")), "{warnings:?}");
}
