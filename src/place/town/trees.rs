//! The map's trees, and those of its woods and parks.

use super::bare_tree::bare_trees;
use super::footprints::Footprints;
use crate::city::models::trees::conifers;
use crate::city::placing::{add_mesh, stand};
use crate::city::random::Random;
use crate::place::border::Border;
use crate::place::ground::{Cover, Ground};
use crate::place::map::{Green, GreenKind, Leaves, Map, Rectangle, Tree};
use crate::place::top_view::{lifted, square_of};
use crate::scene::{Mesh, Scene};
use glam::{DVec2, Vec3};
use rayon::prelude::*;
use rstar::RTree;

/// These are metres between trees.
const WOOD_SPACING: f64 = 9.0;
const PARK_SPACING: f64 = 22.0;
/// No tree is added this near to one of the map, or to a building.
const GAP_TO_MAPPED: f64 = 25.0;
const GAP_TO_BUILDINGS: f64 = 3.0;
/// Woods are planted this far beyond the buildings and roads.
const PLANTED_MARGIN: f64 = 400.0;
/// Larger woods are planted more thinly, so that no more places than this are tried.
const MAX_SITES: f64 = 1_500_000.0;
/// Where the map does not say, this share of the trees are conifers.
const CONIFERS_IN_WOODS: f32 = 0.75;
const CONIFERS_IN_TOWN: f32 = 0.15;
/// The scales of a tree's mesh, where its height is not given.
const SIZES: [f32; 2] = [0.8, 1.35];

pub fn plant(map: &Map, footprints: &Footprints, ground: &Ground, scene: &mut Scene) {
    let planted = ground.core.grown(PLANTED_MARGIN);
    let mapped = RTree::bulk_load(map.trees.iter().map(|tree| tree.position.to_array()).collect());
    let site_count = |green: &Green| {
        let area = green.area.bounds().intersection(planted).size().max(DVec2::ZERO).element_product();
        spacing_of(green).map_or(0.0, |spacing| area / (spacing * spacing))
    };
    let thinning = (map.greens.iter().map(site_count).sum::<f64>() / MAX_SITES).sqrt().max(1.0);
    let is_free = |tree: &Tree| {
        let point = tree.position;
        mapped.locate_within_distance(point.into(), GAP_TO_MAPPED * GAP_TO_MAPPED).next().is_none()
            && footprints.near(point, GAP_TO_BUILDINGS).next().is_none()
            && ground.at(point).1 == Cover::Grass
    };
    let scattered = map.greens.par_iter().flat_map(|green| scatter(green, planted, thinning));
    let trees: Vec<Tree> = map.trees.par_iter().copied().chain(scattered.filter(is_free)).collect();
    if trees.is_empty() {
        return;
    }

    let mut add = |mesh: Mesh| (mesh.bounds().max.y, add_mesh(&mut scene.meshes, mesh));
    let [needles, broad] = [conifers().map(&mut add), bare_trees().map(&mut add)];
    let origin = scene.origin;
    scene.instances.par_extend(trees.par_iter().map(|tree| {
        let mut random = random_at(tree.position);
        let leaves = tree.leaves.unwrap_or_else(|| some_leaves(&mut random, CONIFERS_IN_TOWN));
        let (mesh_height, mesh) = random.pick(if leaves == Leaves::Needles { &needles } else { &broad });
        let size = tree.height.map_or(random.between(SIZES[0], SIZES[1]), |height| height / mesh_height);
        let foot = lifted(tree.position, ground.height_at(tree.position)) - origin;
        stand(mesh, foot.as_vec3(), random.direction(), Vec3::splat(size))
    }));
}

fn spacing_of(green: &Green) -> Option<f64> {
    match green.kind {
        GreenKind::Grass => None,
        GreenKind::Park => Some(PARK_SPACING),
        GreenKind::Wood(_) => Some(WOOD_SPACING),
    }
}

fn random_at(point: DVec2) -> Random {
    Random(point.x.to_bits()).fork(point.y.to_bits() as i64)
}

fn some_leaves(random: &mut Random, conifer_share: f32) -> Leaves {
    if random.chance(conifer_share) { Leaves::Needles } else { Leaves::Broad }
}

/// A tree somewhere in each square of a grid.
fn scatter(green: &Green, planted: Rectangle, thinning: f64) -> Vec<Tree> {
    let bounds = green.area.bounds().intersection(planted);
    let Some(spacing) = spacing_of(green).filter(|_| !bounds.is_empty()) else { return Vec::new() };
    let spacing = spacing * thinning;
    let border = Border::of_polygons(std::slice::from_ref(&green.area));
    let [first, last] = [bounds.min, bounds.max].map(|corner| square_of(corner, spacing));
    let tree_in = |square: DVec2| {
        let mut random = random_at(square);
        let within = glam::Vec2::new(random.between(0.0, 1.0), random.between(0.0, 1.0));
        let leaves = match green.kind {
            GreenKind::Wood(leaves) => leaves.or_else(|| Some(some_leaves(&mut random, CONIFERS_IN_WOODS))),
            GreenKind::Grass | GreenKind::Park => None,
        };
        Tree { position: (square + within.as_dvec2()) * spacing, height: None, leaves }
    };
    let row = |y: i64| (first.x..=last.x).map(move |x| DVec2::new(x as f64, y as f64));
    let squares = (first.y..=last.y).into_par_iter().flat_map_iter(row);
    squares.map(tree_in).filter(|tree| border.contains(tree.position)).collect()
}
