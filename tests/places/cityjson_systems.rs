//! CityJSON's reference systems.

use crate::cityjson_files::{FILE, Town, assert_near, extent};
use crate::support::{assert_refused, top_at};
use serde_json::json;
use snowcity::Scene;
use snowcity::glam::DVec2;

const METRES_PER_DEGREE: f64 = 111_200.0;
/// In metres. Old datums have several published shifts, which differ by this much.
const TOLERANCE: f64 = 3.0;

/// An EPSG code, coordinates in it, and their latitude and longitude by pyproj.
#[rustfmt::skip]
const GRIDS: &[(u32, [f64; 2], [f64; 2])] = &[
    (7415, [84477.3, 447346.8], [52.01, 4.36]), // Delft
    (2056, [2683186.3, 1247156.7], [47.37, 8.54]), // Zurich
    (27700, [530591.2, 179571.1], [51.5, -0.12]), // London
    (5698, [843011.1, 6519488.1], [45.76, 4.84]), // Lyon
    (5555, [356675.7, 5645134.3], [50.94, 6.96]), // Cologne
    (31468, [4468850.0, 5333637.5], [48.14, 11.58]), // Munich
    (3397, [4431985.0, 5649866.2], [50.98, 11.03]), // Erfurt
    (3399, [5411784.8, 5657957.9], [51.05, 13.74]), // Dresden
    (9930, [4525887.4, 5689534.4], [51.34, 12.37]), // Leipzig
    (3879, [25496669.2, 6673014.7], [60.17, 24.94]), // Helsinki
    (10170, [-5732.8, -35500.5], [35.68, 139.77]), // Tokyo
    (2263, [987020.7, 212522.0], [40.75, -73.99]), // New York
    (26716, [447726.8, 4636429.8], [41.88, -87.63]), // Chicago
    (3414, [29856.5, 30267.2], [1.29, 103.85]), // Singapore
    (31256, [2814.3, 341289.4], [48.21, 16.37]), // Vienna
    (31370, [148679.4, 171066.8], [50.85, 4.35]), // Brussels
    (5514, [-742860.1, -1042721.4], [50.09, 14.42]), // Prague
    (5513, [1042721.4, 742860.1], [50.09, 14.42]), // Prague
    (9895, [77244.7, 75041.9], [49.61, 6.13]), // Luxembourg
    (2039, [179383.8, 665268.3], [32.08, 34.78]), // Tel Aviv
    (5174, [198163.5, 451968.3], [37.57, 126.98]), // Seoul
    (27200, [2659069.9, 5989234.8], [-41.29, 174.78]), // Wellington
    (2053, [94952.9, 2899340.0], [-26.2, 28.05]), // Johannesburg
    (9377, [4880256.9, 2071911.4], [4.65, -74.08]), // Bogota
    (2326, [835559.6, 817895.8], [22.3, 114.17]), // Hong Kong
    (3857, [1196684.5, 8379727.6], [59.91, 10.75]), // Oslo
];

fn house_at(system: &str, position: [f64; 2]) -> Town {
    let mut town = Town::in_system(system, position);
    town.add_house("house", [0.0; 2], 10.0);
    town
}

fn metres_from(scene: &Scene, [latitude, longitude]: [f64; 2]) -> f64 {
    let origin = scene.place.origin.unwrap();
    let east = (origin.longitude - longitude) * latitude.to_radians().cos();
    DVec2::new(east, origin.latitude - latitude).length() * METRES_PER_DEGREE
}

#[test]
fn national_grids_agree_with_pyproj() {
    for &(code, position, place) in GRIDS {
        let error = metres_from(&house_at(&format!("EPSG:{code}"), position).load(), place);
        assert!(error < TOLERANCE, "EPSG:{code} is off by {error} m");
    }
}

#[test]
fn every_spelling_names_the_same_system() {
    let (_, position, delft) = GRIDS[0];
    for name in [
        "https://www.opengis.net/def/crs/EPSG/0/7415",
        "urn:ogc:def:crs:EPSG::7415",
        "urn:ogc:def:crs,crs:EPSG:6.12:28992,crs:EPSG:6.12:5709",
        "http://www.opengis.net/def/crs-compound?1=http://www.opengis.net/def/crs/EPSG/0/28992&2=EPSG/0/5709",
        "epsg:28992+5709",
        "7415",
    ] {
        assert!(metres_from(&house_at(name, position).load(), delft) < TOLERANCE, "{name}");
    }
    assert_refused(house_at("EPSG:99999", position).load_with(&[]), &[FILE, "EPSG:99999", "not a known"]);
    assert_refused(house_at("Mine grid 2", position).load_with(&[]), &[FILE, "Mine grid 2"]);
    assert_refused(house_at("EPSG:4979", position).load_with(&[]), &[FILE, "do not fit"]);
}

#[test]
fn heights_are_in_the_unit_of_the_grid_unless_it_has_another() {
    for (name, height) in [("EPSG:2263", 3.048), ("EPSG:8767", 3.048), ("EPSG:2263+5703", 10.0)] {
        let [low, high] = extent(&house_at(name, [987_000.0, 212_000.0]).load());
        assert_near(high.y, height);
        assert!((high.x - low.x - 3.048).abs() < 0.01, "{name}: {low} to {high}");
    }
}

/// Swaps the first two coordinates, and leaves the order of the corners.
fn north_first(mut town: Town) -> Town {
    town.0["transform"]["translate"].as_array_mut().unwrap().swap(0, 1);
    for vertex in town.0["vertices"].as_array_mut().unwrap() {
        vertex.as_array_mut().unwrap().swap(0, 1);
    }
    town
}

#[test]
fn either_axis_may_come_first() {
    let in_degrees =
        |code, [latitude, longitude]: [f64; 2]| (code, [longitude, latitude], [latitude, longitude]);
    let geographic = [in_degrees(6697, [35.68, 139.77]), in_degrees(4979, [52.01, 4.36])];
    let grids = GRIDS.iter().filter(|(code, ..)| [3879, 10170, 31468].contains(code));
    for &(code, position, place) in grids.chain(&geographic) {
        let mut town = house_at(&format!("EPSG:{code}"), position);
        if position == [place[1], place[0]] {
            town.0["transform"]["scale"] = json!([1e-8, 1e-8, 1e-3]);
        }
        assert!(metres_from(&town.load(), place) < TOLERANCE, "EPSG:{code}");
        assert!(metres_from(&north_first(town).load(), place) < TOLERANCE, "EPSG:{code}, north first");
    }
}

#[test]
fn north_is_minus_z_and_a_radius_leaves_out_whole_buildings() {
    // On its central meridian, this grid has no turn and no scale.
    let mut town = house_at("EPSG:3879", [25_500_000.0, 6_673_000.0]);
    town.add_house("north", [0.0, 400.0], 20.0);
    town.add_house("east", [100.0, 200.0], 30.0);
    town.add_house("west", [-100.0, 200.0], 40.0);
    let scene = town.load();
    assert_near(top_at(&scene, [0.0, -200.0]).unwrap().0, 20.0);
    assert_near(top_at(&scene, [100.0, 0.0]).unwrap().0, 30.0);

    let near = town.load_with(&["place.radius=100"]).unwrap();
    assert_eq!(near.place.buildings, Some(2));
    assert_near(extent(&near)[1].x, 105.0);
}
