//! The buildings that are raised from a map.

use crate::support::{Folder, faces, load_map, top_at};
use crate::writers::{Osm, degrees, square};
use snowcity::Scene;
use snowcity::glam::{DVec3, Vec3};

/// 20 m from west to east, and 10 m from north to south.
const OBLONG: [[f64; 2]; 4] = [[-10.0, -5.0], [10.0, -5.0], [10.0, 5.0], [-10.0, 5.0]];
/// Two wings, 10 m wide and 30 m long, that meet in the north-west.
const ELL: [[f64; 2]; 6] = [[0.0, 0.0], [30.0, 0.0], [30.0, 10.0], [10.0, 10.0], [10.0, 30.0], [0.0, 30.0]];

fn building<const N: usize>(corners: [[f64; 2]; N], tags: &str) -> Scene {
    let mut osm = Osm::default();
    osm.area(corners, &format!("building=yes, {tags}"));
    load_map(&osm)
}

#[track_caller]
fn assert_roof(scene: &Scene, heights: &[([f64; 2], f64)]) {
    for &(point, expected) in heights {
        let (y, material) = top_at(scene, point).unwrap();
        assert!(
            (y - expected).abs() < 0.06 && material == "Roof",
            "{material} at {y} over {point:?}, not {expected}"
        );
    }
}

#[test]
fn a_measured_building_is_a_box_of_that_height_on_ground_at_zero() {
    let scene = building(OBLONG, "height=40'");
    assert_roof(&scene, &[([0.0, 0.0], 12.192), ([9.9, -4.9], 12.192)]);
    assert_eq!(top_at(&scene, [10.1, 0.0]), Some((0.0, "Ground")));
    assert_eq!(scene.place.buildings, Some(1));
    for name in ["Wall", "Roof", "Ground", "Street", "Water"] {
        assert!(scene.materials.iter().any(|material| material.name == name), "{name}");
    }
}

#[test]
fn each_roof_shape_has_the_heights_of_its_formula() {
    let points = [[0.0, 0.0], [0.0, 2.5], [7.5, 0.0]];
    let round = 0.75_f64.sqrt();
    let shares = [
        ("gabled", [1.0, 0.5, 1.0]),
        ("gabled, roof:orientation=across", [1.0, 1.0, 0.25]),
        ("hipped", [1.0, 0.5, 0.5]),
        ("pyramidal", [1.0, 0.5, 0.25]),
        ("skillion, roof:direction=S", [0.5, 0.25, 0.5]),
        ("skillion, roof:direction=W", [0.5, 0.5, 0.875]),
        ("gambrel", [1.0, 0.77, 1.0]),
        ("round", [1.0, round - 0.015, 1.0]),
        ("dome", [1.0, round, 0.655]),
    ];
    for (shape, shares) in shares {
        let scene = building(OBLONG, &format!("height=14, roof:height=4, roof:shape={shape}"));
        let heights: Vec<_> = points.into_iter().zip(shares.map(|share| 10.0 + 4.0 * share)).collect();
        assert_roof(&scene, &heights);
    }
}

#[test]
fn a_roof_follows_the_wings_of_its_building() {
    let tags = "height=15, roof:height=5, roof:shape=";
    let ridges = [([20.0, 5.0], 15.0), ([5.0, 20.0], 15.0), ([20.0, 8.0], 12.0), ([2.0, 2.0], 12.0)];
    let [hipped, gabled] = ["hipped", "gabled"].map(|shape| building(ELL, &format!("{tags}{shape}")));
    assert_roof(&hipped, &ridges);
    assert_roof(&hipped, &[([29.0, 5.0], 11.0)]);
    assert_roof(&gabled, &ridges);
    assert_roof(&gabled, &[([29.0, 5.0], 15.0)]);
}

/// By the divergence theorem, faces that look outward add up to the volume that they enclose.
#[test]
fn walls_and_roofs_face_outward_and_leave_no_hole() {
    let shapes = [
        "flat",
        "gabled",
        "hipped",
        "half-hipped",
        "skillion",
        "gambrel",
        "mansard",
        "round",
        "dome",
        "onion",
    ];
    for shape in shapes {
        let mut osm = Osm::default();
        let tags = format!("building:part=yes, min_height=2, height=9, roof:height=3, roof:shape={shape}");
        osm.area(OBLONG.map(|[x, z]| [x - 30.0, z]), &tags);
        osm.area(ELL, &tags);
        let scene = load_map(&osm);
        let of_buildings =
            || faces(&scene).filter(|face| ["Wall", "Roof"].contains(&face.material.name.as_str()));
        let opening: DVec3 = of_buildings().map(|face| face.area_normal()).sum();
        let volume: f64 = of_buildings().map(|face| face.area_normal().dot(face.corners[0]) / 3.0).sum();
        assert!(opening.length() < 1.0, "{shape} is open by {opening}");
        assert!((4.0..=7.01).contains(&(volume / 700.0)), "{shape} holds {volume}");
    }
}

#[test]
fn a_courtyard_is_open_to_the_sky() {
    let mut osm = Osm::default();
    let [outer, inner] = [40.0, 20.0].map(|side| osm.area(square([0.0, 0.0], side), ""));
    osm.multipolygon(&[outer], &[inner], "building=yes, height=20, roof:shape=gabled, roof:height=5");
    let scene = load_map(&osm);
    assert_eq!(top_at(&scene, [0.0, 0.0]), Some((0.0, "Ground")));
    assert_roof(&scene, &[([15.0, 0.0], 20.0), ([0.0, -12.0], 17.0)]);
}

#[test]
fn parts_replace_an_outline_that_they_fill_and_join_one_that_they_do_not() {
    let mut osm = Osm::default();
    osm.area(OBLONG, "building=yes, height=30");
    osm.area(square([-5.0, 0.0], 10.0), "building:part=yes, height=8");
    osm.area(square([5.0, 0.0], 10.0), "building:part=yes, height=30");
    osm.area(square([50.0, 0.0], 30.0), "building=yes, height=12");
    osm.area(square([50.0, 0.0], 6.0), "building:part=yes, min_height=12, height=25");
    osm.area(square([40.0, 10.0], 6.0), "building:part=yes, height=4");
    let scene = load_map(&osm);
    assert_roof(&scene, &[([-5.0, 0.0], 8.0), ([5.0, 0.0], 30.0), ([50.0, 0.0], 25.0), ([40.0, 10.0], 4.0)]);
    assert_roof(&scene, &[([60.0, 0.0], 12.0)]);
    assert_eq!(scene.place.buildings, Some(2));
}

#[test]
fn a_pedestal_stays_between_its_steps_and_its_column() {
    let mut osm = Osm::default();
    osm.area(square([0.0, 0.0], 30.0), "building:part=yes, height=2");
    osm.area(square([0.0, 0.0], 20.0), "building=yes, min_height=2, height=9");
    osm.area(square([0.0, 0.0], 10.0), "building=yes, building:part=yes, min_height=9, height=40");
    assert_roof(&load_map(&osm), &[([12.0, 0.0], 2.0), ([7.0, 0.0], 9.0), ([0.0, 0.0], 40.0)]);
}

#[test]
fn a_building_without_a_height_gets_that_of_its_kind_or_its_neighbours() {
    let mut osm = Osm::default();
    osm.area(square([-250.0, 0.0], 4.0), "building=garage");
    osm.area(square([-250.0, 30.0], 10.0), "building=house");
    osm.area(square([0.0, 0.0], 20.0), "building=yes");
    for x in [-30.0, 30.0, 60.0] {
        osm.area(square([x, 0.0], 20.0), "building=yes, building:levels=12");
    }
    let scene = load_map(&osm);
    for (point, heights) in [([-250.0, 0.0], 2.5..4.5), ([-250.0, 30.0], 3.0..12.5), ([0.0, 0.0], 27.0..50.0)]
    {
        let (y, _) = top_at(&scene, point).unwrap();
        assert!(heights.contains(&y), "{y} at {point:?}");
    }
}

#[test]
fn a_facade_has_its_colour_and_some_windows_that_are_lit_at_night() {
    let scene = building(OBLONG, "building:levels=20, building:colour=#0000FF");
    let parts = scene.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let facade = parts.into_iter().find(|part| !part.uv0.is_empty()).unwrap();
    assert!(facade.colors.iter().all(|color| color.z > 5.0 * color.x.max(color.y)));
    let material = &scene.materials[facade.material as usize];
    assert!(material.name == "Wall" && material.night_only && material.emissive != Vec3::ZERO);
    let light = &scene.images[material.emissive_texture.unwrap().image as usize];
    let lit_share = light.pixels().filter(|pixel| pixel[0] > 0).count() as f64 / light.pixels().len() as f64;
    assert!((0.02..0.3).contains(&lit_share), "{lit_share}");
}

#[test]
fn a_footprint_whose_table_had_an_empty_cell_is_built() {
    let ring: Vec<_> =
        OBLONG.iter().chain(&OBLONG[..1]).map(|&point| degrees(point)).map(|[lat, lon]| [lon, lat]).collect();
    let geometry = format!(r#"{{"type": "Polygon", "coordinates": [{ring:?}]}}"#);
    let feature = format!(
        r#"{{"type": "Feature", "properties": {{"height": 7, "levels": NaN}}, "geometry": {geometry}}}"#
    );
    assert_roof(&Folder::new().load("plot.geojson", feature, &[]).unwrap(), &[([0.0, 0.0], 7.0)]);
}

#[test]
fn a_map_cannot_be_scaled_or_copied() {
    let mut osm = Osm::default();
    osm.area(OBLONG, "building=yes");
    let scaled = Folder::new().load("town.osm", osm.xml(), &["model.scale=2"]);
    crate::support::assert_refused(scaled, &["town.osm", "`scale`"]);
}
