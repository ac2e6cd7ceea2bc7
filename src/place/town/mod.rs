//! Builds a town from a map, on its ground. It has the built-in city's materials, trees and lamps.

mod bare_tree;
mod bridges;
mod building;
mod footprints;
mod lamps;
mod traffic;
mod trees;

use super::ground::Ground;
use super::map::Map;
use super::roads::Roads;
use crate::city::models::Substance;
use crate::messages::progress;
use crate::scene::Scene;
use footprints::Footprints;

/// `scene` has the materials of the built-in city, and no others.
pub fn build(map: Map, roads: &Roads, ground: &Ground, scene: &mut Scene) {
    progress!("Raising {} buildings", map.buildings.len());
    // Eaves have no thickness, and are seen from below too.
    scene.materials[Substance::Roof as usize].double_sided = true;
    let footprints = Footprints::new(&map.buildings);
    building::add_all(&map, &footprints, ground, scene);
    bridges::add(roads, ground, scene);
    trees::plant(&map, &footprints, ground, scene);
    lamps::add(&map, roads, &footprints, ground, scene);
    traffic::add(roads, scene);
    scene.place.include(&map.place, 1);
    scene.place.buildings = Some(map.buildings.len());
    scene.sources.extend(map.sources);
}
