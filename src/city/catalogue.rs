//! The meshes that a city is made of.

use super::buildings::{Buildings, Design};
use super::kit;
use super::lamps::{MeshLamps, lantern_at};
use super::models::{HOUSES, Site, bridge, bridge_lanterns, landmarks, props, trees};
use super::placing::add_mesh;
use super::plan::District;
use crate::Result;
use crate::scene::{Mesh, Scene};
use rayon::prelude::*;
use std::path::Path;

pub struct Catalogue {
    pub buildings: Buildings,
    /// The height of the tallest building.
    pub tallest: f32,
    pub conifers: [u32; 3],
    pub market_tree: u32,
    pub stalls: [u32; 2],
    pub pavement: u32,
    pub lamp: u32,
    pub fountain: u32,
    pub bridge: u32,
    pub quay: u32,
    pub boat: u32,
    pub lamps: MeshLamps,
}

impl Catalogue {
    /// Adds every mesh to `scene`. A kit replaces all built-in buildings.
    pub fn new(scene: &mut Scene, kit: Vec<(&Path, Scene)>) -> Result<Self> {
        let mut lamps = MeshLamps::default();
        let buildings = if kit.is_empty() {
            built_in(&mut scene.meshes)
        } else {
            kit::buildings(scene, kit, &mut lamps)?
        };
        let tallest = scene.meshes.iter().map(|mesh| mesh.bounds().max.y).fold(0.0, f32::max);
        let mut add = |mesh| add_mesh(&mut scene.meshes, mesh);
        let mut catalogue = Self {
            buildings,
            tallest,
            conifers: trees::conifers().map(&mut add),
            market_tree: add(trees::market_tree()),
            stalls: props::stalls().map(&mut add),
            pavement: add(props::pavement()),
            lamp: add(props::lamp()),
            fountain: add(props::fountain()),
            bridge: add(bridge()),
            quay: add(props::quay()),
            boat: add(props::boat()),
            lamps,
        };
        catalogue.lamps.add(catalogue.lamp, [lantern_at(props::lantern_of_post(props::LAMP_POST_HEIGHT))]);
        catalogue.lamps.add(catalogue.bridge, bridge_lanterns().map(lantern_at));
        Ok(catalogue)
    }
}

fn built_in(meshes: &mut Vec<Mesh>) -> Buildings {
    let mut design = |(mesh, size)| Design { mesh: add_mesh(meshes, mesh), size };
    let mut buildings = Buildings {
        churches: vec![design(landmarks::church()), design(landmarks::domed_church())],
        halls: vec![design(landmarks::town_hall())],
        towers: vec![design(landmarks::watchtower())],
        terraced: true,
        ..Buildings::default()
    };
    let variants: Vec<_> =
        HOUSES.iter().flat_map(|house| house.walls.iter().map(move |&wall| (house, wall))).collect();
    let built: Vec<Mesh> = variants.par_iter().map(|(house, wall)| house.build(*wall)).collect();
    for ((house, _), mesh) in variants.into_iter().zip(built) {
        let design = design((mesh, house.size));
        for &district in house.districts {
            let is_corner = house.site == Site::Free && district != District::Gardens;
            let lists = if is_corner { &mut buildings.corners } else { &mut buildings.rows };
            lists[district as usize].push(design);
        }
    }
    buildings
}
