//! How much memory may be allocated, and how that is shared between a world and its views.

use super::adapter::Adapter;
use super::device::Gpu;
use super::instance::offers;
use crate::Error;
use ash::{ext, vk};
use std::sync::Once;

pub(crate) const MEBIBYTE: u64 = 1 << 20;

/// Of the free memory. The rest is left to the driver, and to programs that start later.
const SAFE_SHARE: f64 = 0.8;
/// What a view of 1920x1080 with full shading takes, with its staging.
const VIEW_BYTES: u64 = 640 * MEBIBYTE;
/// Of the budget, for a table that is being copied to a larger one.
const GROWTH_SHARE: f64 = 1.0 / 16.0;
/// Of a small budget the world gets this much, and the views must do with the rest.
const MIN_WORLD_SHARE: f64 = 0.4;

/// It is fixed when the device is opened, so that the same frame is always drawn alike.
pub(super) struct Budget {
    bytes: u64,
    /// The user has chosen it, so it is never passed. Otherwise it is only what we aim for.
    is_limit: bool,
    note: Once,
}

impl Budget {
    pub fn new(instance: &ash::Instance, adapter: &Adapter, limit: Option<u64>) -> Self {
        let bytes = limit.unwrap_or_else(|| share(free_bytes(instance, adapter), SAFE_SHARE));
        Self { bytes, is_limit: limit.is_some(), note: Once::new() }
    }

    pub fn allows(&self, total_bytes: u64) -> bool {
        !self.is_limit || total_bytes <= self.bytes
    }
}

impl Gpu {
    /// The limit of the options, or else a safe share of what was free when the device was opened.
    pub(crate) fn memory_budget(&self) -> u64 {
        self.0.budget.bytes
    }

    /// The part of the budget that a world's geometry and textures may fill together.
    pub(crate) fn world_budget(&self) -> u64 {
        let budget = self.memory_budget();
        let kept_back = VIEW_BYTES + share(budget, GROWTH_SHARE);
        budget.saturating_sub(kept_back).max(share(budget, MIN_WORLD_SHARE))
    }

    /// What is left for a view beside a world of this size.
    pub(crate) fn view_budget(&self, world_bytes: u64) -> u64 {
        let budget = self.memory_budget();
        // In steps, so that a world that grows seldom changes the view.
        let step = share(budget, GROWTH_SHARE).max(1);
        let with_growth = (world_bytes / step + 2).saturating_mul(step);
        let of_world = with_growth.min(self.world_budget()).max(world_bytes);
        budget.saturating_sub(of_world)
    }

    /// Tells the user that something is drawn with less detail than it has. Only the first call does.
    pub(crate) fn note_lower_detail(&self) {
        let budget = self.memory_budget() / MEBIBYTE;
        self.0.budget.note.call_once(|| {
            tracing::warn!(
                target: "snowcity::note",
                "the scene and picture do not fit in {budget} MiB of GPU memory, so detail is lowered, \
                 far from the camera first; --gpu-memory sets that amount"
            );
        });
    }

    /// The error for something that cannot be made small enough. `what` is such as "the depth pyramid".
    pub(crate) fn does_not_fit(&self, what: &str, bytes: u64) -> Error {
        if !self.0.budget.is_limit {
            return Error::OutOfMemory;
        }
        let needed = bytes.div_ceil(MEBIBYTE);
        let limit = self.memory_budget() / MEBIBYTE;
        Error::MemoryLimit(format!(
            "--gpu-memory {limit} leaves no room for {what} ({needed} MiB); \
             allow more, or draw a smaller scene or picture"
        ))
    }
}

fn share(bytes: u64, part: f64) -> u64 {
    (bytes as f64 * part) as u64
}

/// In the heap of the device's own memory that has most. If the driver does not tell, all of that heap.
fn free_bytes(instance: &ash::Instance, adapter: &Adapter) -> u64 {
    /// lavapipe before Mesa 23.1 claims 2 GiB on any computer, and can use all of its memory.
    const OLD_LAVAPIPE_BYTES: u64 = 8192 * MEBIBYTE;
    if adapter.capabilities.is_old_lavapipe {
        return OLD_LAVAPIPE_BYTES;
    }
    let tells_budget = offers(&adapter.extensions, ext::memory_budget::NAME);
    let mut told = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
    let mut properties = vk::PhysicalDeviceMemoryProperties2::default();
    if tells_budget {
        properties = properties.push_next(&mut told);
    }
    // SAFETY: the adapter is this instance's, and knows the chained structure. That need not be enabled.
    unsafe { instance.get_physical_device_memory_properties2(adapter.raw, &mut properties) };
    let memory = properties.memory_properties;

    let heaps = memory.memory_heaps_as_slice().iter().enumerate();
    let own_heaps = heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    let free = own_heaps.map(|(index, heap)| {
        if tells_budget { told.heap_budget[index].saturating_sub(told.heap_usage[index]) } else { heap.size }
    });
    free.max().unwrap_or(0)
}
