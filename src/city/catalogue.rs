//! The meshes that a city is made of.

use super::kit;
use super::models::{HOUSES, Site, landmarks, props, trees};
use super::plan::District;
use crate::Result;
use crate::scene::{Mesh, Scene};
use glam::Vec2;
use rayon::prelude::*;
use std::path::Path;

/// The width and depth that no house exceeds at a corner, and the depth that none exceeds in a row.
pub const LOT_DEPTH: f32 = 12.0;

/// A building's mesh, with the width and depth of its walls. It is centred, and its front is +Z.
#[derive(Clone, Copy)]
pub struct Design {
    pub mesh: u32,
    pub size: Vec2,
}

/// The buildings that lots choose from.
#[derive(Default)]
pub struct Buildings {
    /// By [`District`].
    pub rows: [Vec<Design>; 4],
    /// By [`District`].
    pub corners: [Vec<Design>; 4],
    pub churches: Vec<Design>,
    pub halls: Vec<Design>,
    pub towers: Vec<Design>,
    /// Whether row houses may be stretched until they touch.
    pub terraced: bool,
}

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
}

impl Catalogue {
    /// Adds every mesh to `scene`. A kit replaces all built-in buildings.
    pub fn new(scene: &mut Scene, kit: Vec<(&Path, Scene)>) -> Result<Self> {
        let buildings =
            if kit.is_empty() { built_in(&mut scene.meshes) } else { kit::buildings(scene, kit)? };
        let tallest = scene.meshes.iter().map(|mesh| mesh.bounds().max.y).fold(0.0, f32::max);
        let mut add = |mesh| add(&mut scene.meshes, mesh);
        Ok(Self {
            buildings,
            tallest,
            conifers: trees::conifers().map(&mut add),
            market_tree: add(trees::market_tree()),
            stalls: props::stalls().map(&mut add),
            pavement: add(props::pavement()),
            lamp: add(props::lamp()),
            fountain: add(props::fountain()),
            bridge: add(props::bridge()),
            quay: add(props::quay()),
            boat: add(props::boat()),
        })
    }
}

/// Appends `mesh` and returns its index.
pub fn add(meshes: &mut Vec<Mesh>, mesh: Mesh) -> u32 {
    meshes.push(mesh);
    meshes.len() as u32 - 1
}

fn built_in(meshes: &mut Vec<Mesh>) -> Buildings {
    let mut design = |(mesh, size)| Design { mesh: add(meshes, mesh), size };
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
