//! Throws tangled maps at the town builder. Points lie on a coarse grid, so that they often coincide.

use crate::mutation::seeded_runner;
use crate::support::{faces, load_map};
use crate::writers::Osm;
use proptest::prelude::*;

#[rustfmt::skip]
const LINES: &[&str] = &[
    "highway=primary", "highway=service", "highway=footway", "highway=primary, bridge=yes", "railway=rail",
    "highway=footway, bridge=yes", "highway=motorway, bridge=yes, layer=2", "natural=coastline", "waterway=river",
];
#[rustfmt::skip]
const AREAS: &[&str] = &[
    "natural=water", "natural=wood", "amenity=parking", "natural=coastline", "building=yes", "building=roof",
    "building=house", "building=church", "building:part=yes", "building:part=yes, min_height=30, height=12",
];
#[rustfmt::skip]
const ROOFS: &[&str] = &[
    "roof:shape=gabled", "roof:shape=hipped, height=0.2", "roof:shape=mansard", "roof:shape=onion", "roof:angle=89",
    "roof:shape=round, roof:direction=33", "roof:shape=skillion, roof:height=40, height=9", "building:levels=0",
];

#[test]
fn any_map_gives_a_valid_scene_of_its_own_size() {
    let points = prop::collection::vec([-4..=4, -4..=4], 2..9);
    let way = (points, prop::sample::select([LINES, AREAS].concat()), prop::sample::select(ROOFS));
    let map = (prop::collection::vec(way, 1..14), prop::sample::select(&[0.3, 4.0, 25.0][..]));
    let outcome = seeded_runner().run(&map, |(ways, grid)| {
        let mut osm = Osm::default();
        osm.node([0.0, 0.0], "highway=street_lamp");
        for (points, tags, roof) in ways {
            let mut nodes: Vec<i64> =
                points.iter().map(|point| osm.node(point.map(|it| f64::from(it) * grid), "")).collect();
            nodes.extend(AREAS.contains(&tags).then_some(nodes[0]));
            osm.way(&nodes, &format!("{tags}, {roof}"));
        }
        let scene = load_map(&osm);
        prop_assert_eq!(snowcity::check_scene(&scene).map_err(|error| error.to_string()), Ok(()));
        prop_assert!(
            scene.cameras.iter().all(|camera| camera.eye.is_finite() && camera.rotation.is_finite())
        );
        for corner in faces(&scene).filter(|face| face.material.name == "Roof").flat_map(|face| face.corners)
        {
            prop_assert!(corner.with_y(0.0).abs().max_element() < 6.0 * grid + 3.0, "{corner}");
            prop_assert!((-15.0..500.0).contains(&corner.y), "{corner}");
        }
        Ok(())
    });
    outcome.unwrap();
}
