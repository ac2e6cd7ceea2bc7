//! Raises buildings from their footprints: [`design`] decides what the map leaves open, and the rest draw it.

mod chimneys;
mod design;
mod facades;
mod parts;
mod planes;
mod roofs;
mod shell;
mod skeleton;
mod storeys;
mod walls;

use super::footprints::Footprints;
use crate::city::placing::add_mesh;
use crate::place::chunks::Chunks;
use crate::place::ground::Ground;
use crate::place::map::Map;
use crate::place::polygon::Polygon;
use crate::place::top_view::lifted;
use crate::scene::{Instance, Primitive, Scene};
use design::{Design, Plot};
use facades::{Facade, add_facade_materials};
use glam::DVec3;
use parts::Block;
use rayon::prelude::*;
use shell::Shell;

/// In metres. Corners that are nearer than this to a straight wall are left out.
const FOOTPRINT_TOLERANCE: f64 = 0.2;
/// A column or a statue keeps its shape within this share of its width.
const MAX_RELATIVE_TOLERANCE: f64 = 0.025;
/// So many are built at once, which bounds the memory that they take before they are gathered.
const BATCH_SIZE: usize = 8192;

/// What is made of one footprint. All of it is relative to `anchor`.
struct Raised {
    anchor: DVec3,
    primitives: Vec<Primitive>,
    facade: Option<Facade>,
    chimneys: Vec<Instance>,
}

pub fn add_all(map: &Map, footprints: &Footprints, ground: &Ground, scene: &mut Scene) {
    let blocks = parts::blocks_of(map, footprints);
    let first_facade = scene.materials.len() as u32;
    let build = |block: &Block| {
        let plot = Plot::survey(block, &map.buildings, footprints, ground);
        block.building.footprints.iter().map(|it| raise(block, it, &plot, first_facade)).collect::<Vec<_>>()
    };
    let chimney_meshes = chimneys::meshes().map(|mesh| add_mesh(&mut scene.meshes, mesh));
    let mut chunks = Chunks::default();
    let mut is_used = [false; Facade::ALL.len()];
    for batch in blocks.chunks(BATCH_SIZE) {
        for raised in batch.par_iter().flat_map_iter(build).collect::<Vec<_>>() {
            raised.facade.into_iter().for_each(|facade| is_used[facade as usize] = true);
            chunks.add(raised.anchor, raised.primitives);
            for Instance { mut scene_from_mesh, mesh } in raised.chimneys {
                scene_from_mesh.translation += (raised.anchor - scene.origin).as_vec3();
                scene.instances.push(Instance { scene_from_mesh, mesh: chimney_meshes[mesh as usize] });
            }
        }
    }
    chunks.add_to(scene, "buildings");
    add_facade_materials(scene, is_used);
}

fn raise(block: &Block, footprint: &Polygon, plot: &Plot, first_facade: u32) -> Raised {
    let center = footprint.bounds().center();
    let tolerance = FOOTPRINT_TOLERANCE.min(footprint.area().sqrt() * MAX_RELATIVE_TOLERANCE);
    let mut footprint = footprint.simplified(tolerance);
    footprint.rings.iter_mut().flatten().for_each(|corner| *corner -= center);
    let design = Design::new(block, footprint, plot);
    let mut shell = Shell::default();
    walls::add(&mut shell, &design, first_facade);
    roofs::add(&mut shell, &design);
    // Nothing may stand above a measured height.
    let is_measured = block.is_part || block.building.height.is_some();
    let chimneys = if is_measured { Vec::new() } else { chimneys::on_roof(&shell, &design) };
    Raised { anchor: lifted(center, 0.0), primitives: shell.primitives, facade: design.facade, chimneys }
}
