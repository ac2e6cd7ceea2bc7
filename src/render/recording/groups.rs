//! How many workgroups a dispatch needs. `glsl/common/workgroup.glsl` finds each thread's share.

use crate::glsl::{BLOCK_WIDTH, GROUPS_IN_ROW};
use crate::gpu::{Gpu, Work};

/// lavapipe runs eight threads at a time, and cannot skip an idle eight.
pub(crate) fn workgroup_size(gpu: &Gpu) -> u32 {
    if gpu.takes_software_paths() { 8 } else { 64 }
}

pub(crate) fn groups_in_rows(groups: u32) -> Work {
    Work::Groups([groups.min(GROUPS_IN_ROW), groups.div_ceil(GROUPS_IN_ROW), 1])
}

pub(crate) fn thread_per_item(gpu: &Gpu, items: u32) -> Work {
    groups_in_rows(items.div_ceil(workgroup_size(gpu)))
}

pub(crate) fn thread_per_pixel(gpu: &Gpu, size: [u32; 2], layers: u32) -> Work {
    pixel_blocks(workgroup_size(gpu), size, layers)
}

/// For a shader that does little with each pixel. A GPU would spend its time on starting small workgroups.
pub(super) fn filter_workgroup_size(gpu: &Gpu) -> u32 {
    if gpu.takes_software_paths() { workgroup_size(gpu) } else { 256 }
}

pub(super) fn pixel_blocks(workgroup_size: u32, [width, height]: [u32; 2], layers: u32) -> Work {
    let block_height = workgroup_size / BLOCK_WIDTH;
    Work::Groups([width.div_ceil(BLOCK_WIDTH), height.div_ceil(block_height), layers])
}
