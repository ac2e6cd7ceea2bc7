//! The steps that make a city.

use super::catalogue::Catalogue;
use super::plan::{Block, Plan};
use super::{cameras, land, lots, models, traffic};
use crate::Result;
use crate::messages::refusal;
use crate::scene::{Instance, MAX_INSTANCES, Scene};
use rayon::prelude::*;
use std::path::Path;

/// The first search for blocks reaches this many expected radii, and this many metres more.
const FIRST_REACH: f32 = 1.08;
const FIRST_MARGIN: f32 = 100.0;
/// Each further search reaches this much farther.
const REACH_GROWTH: f32 = 1.2;
/// A city with more instances than this uses every mesh.
const MAX_HAMLET_INSTANCES: usize = 10_000;

/// Makes a city of `buildings` buildings, which are the models of `kit` if it has any.
pub fn generate(buildings: usize, seed: u64, kit: Vec<(&Path, Scene)>) -> Result<Scene> {
    let mut scene = Scene { materials: models::materials(), ..Scene::default() };
    let catalogue = Catalogue::new(&mut scene, kit)?;
    let plan = Plan::new(seed, buildings);
    let (shares, radius) = share_out(&plan, &catalogue, buildings);
    let land = land::lay_out(&mut scene.meshes, &plan, &catalogue, radius, buildings);
    let in_blocks: usize = shares.iter().map(|share| share.instances).sum();
    if in_blocks + land.len() > MAX_INSTANCES {
        return Err(refusal(format!("city.buildings: {buildings} need more than 32 million instances")));
    }
    scene.instances.reserve_exact(in_blocks + land.len());
    scene.instances.par_extend(rayon::iter::repeat_n(land[0], in_blocks));
    fill(&mut scene.instances, &shares, &catalogue);
    scene.instances.extend(land);
    traffic::add(&mut scene, &plan, radius, shares.iter().map(|share| &share.block));
    scene.lamps = catalogue.lamps.place(&scene);
    cameras::add(&mut scene, radius, catalogue.tallest);
    if scene.instances.len() <= MAX_HAMLET_INSTANCES {
        drop_unused_meshes(&mut scene);
    }
    Ok(scene)
}

/// A block, and how much of the city stands on it.
struct Share {
    block: Block,
    buildings: usize,
    instances: usize,
}

impl Share {
    fn measure(block: Block, catalogue: &Catalogue, quota: usize) -> Self {
        let mut instances = 0;
        let buildings = lots::fill(&block, catalogue, quota, |_| instances += 1);
        Self { block, buildings, instances }
    }
}

/// The blocks nearest to the middle that hold exactly `buildings`, and the rank of the farthest.
fn share_out(plan: &Plan, catalogue: &Catalogue, buildings: usize) -> (Vec<Share>, f32) {
    let mut reach = plan.expected_radius * FIRST_REACH + FIRST_MARGIN;
    loop {
        let measure = |block| Share::measure(block, catalogue, usize::MAX);
        let mut shares: Vec<Share> = plan.blocks(reach).map(measure).collect();
        shares.par_sort_by(|a, b| a.block.rank.total_cmp(&b.block.rank));
        let mut left = buildings;
        for (index, share) in shares.iter_mut().enumerate() {
            if share.buildings >= left {
                *share = Share::measure(share.block, catalogue, left);
                let radius = share.block.rank;
                shares.truncate(index + 1);
                return (shares, radius);
            }
            left -= share.buildings;
        }
        reach *= REACH_GROWTH;
    }
}

fn fill(mut instances: &mut [Instance], shares: &[Share], catalogue: &Catalogue) {
    let slices: Vec<_> = shares.iter().flat_map(|share| instances.split_off_mut(..share.instances)).collect();
    slices.into_par_iter().zip(shares).for_each(|(slice, share)| {
        let mut next = 0;
        lots::fill(&share.block, catalogue, share.buildings, |instance| {
            slice[next] = instance;
            next += 1;
        });
    });
}

/// A hamlet then loads faster than a city.
fn drop_unused_meshes(scene: &mut Scene) {
    let mut new_indices = vec![None; scene.meshes.len()];
    let mut all = std::mem::take(&mut scene.meshes);
    for Instance { mesh, .. } in &mut scene.instances {
        *mesh = *new_indices[*mesh as usize].get_or_insert_with(|| {
            scene.meshes.push(std::mem::take(&mut all[*mesh as usize]));
            scene.meshes.len() as u32 - 1
        });
    }
}
