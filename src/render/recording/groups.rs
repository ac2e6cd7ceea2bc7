//! How many workgroups a dispatch needs. `glsl/common/workgroup.glsl` finds each thread's share.

use crate::glsl::{BLOCK_WIDTH, GROUPS_IN_ROW, USUAL_GROUP_SIZE};
use crate::gpu::{Gpu, Work};

/// lavapipe runs so many threads at a time, and cannot skip them when all are idle.
const SOFTWARE_LANES: u32 = 8;
const FILTER_GROUP_SIZE: u32 = 256;

/// For a workgroup that shares out one item, which may have little work.
pub(crate) fn narrow_workgroup_size(gpu: &Gpu) -> u32 {
    if gpu.takes_software_paths() { SOFTWARE_LANES } else { USUAL_GROUP_SIZE }
}

/// A device limits the workgroups along one axis, so a long list of them is folded into rows.
fn folded(groups: u32, layers: u32) -> Work {
    Work::Groups([groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), layers])
}

pub(crate) fn groups_in_rows(groups: u32) -> Work {
    folded(groups, 1)
}

pub(crate) fn thread_per_item(items: u32, layers: u32) -> Work {
    folded(items.div_ceil(USUAL_GROUP_SIZE), layers)
}

pub(crate) fn thread_per_pixel(size: [u32; 2], layers: u32) -> Work {
    pixel_blocks(USUAL_GROUP_SIZE, size, layers)
}

/// For slow threads, of which one submission should have no more than `max_threads`.
pub(crate) fn thread_per_pixel_in_bands(size: [u32; 2], max_threads: u32) -> Work {
    let groups @ [columns, all_rows, _] = blocks_over(USUAL_GROUP_SIZE, size, 1);
    let rows = max_threads.div_ceil(columns * USUAL_GROUP_SIZE);
    if rows < all_rows { Work::Bands { groups, rows } } else { Work::Groups(groups) }
}

/// For a shader that does little with each pixel. A GPU would spend its time on starting small workgroups.
pub(super) fn filter_workgroup_size(gpu: &Gpu) -> u32 {
    if gpu.takes_software_paths() { USUAL_GROUP_SIZE } else { FILTER_GROUP_SIZE }
}

pub(super) fn pixel_blocks(workgroup_size: u32, size: [u32; 2], layers: u32) -> Work {
    Work::Groups(blocks_over(workgroup_size, size, layers))
}

fn blocks_over(workgroup_size: u32, [width, height]: [u32; 2], layers: u32) -> [u32; 3] {
    let block_height = workgroup_size / BLOCK_WIDTH;
    [width.div_ceil(BLOCK_WIDTH), height.div_ceil(block_height), layers]
}
