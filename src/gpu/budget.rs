//! How much memory may be allocated, and how that is shared between a world and its views.

use super::adapter::Adapter;
use super::device::Gpu;
use super::instance::offers;
use crate::Error;
use ash::{ext, vk};
use std::sync::Once;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

pub(crate) const MEBIBYTE: u64 = 1 << 20;

/// Of the free memory. The rest is left to the driver, and to programs that start later.
const SAFE_SHARE: f64 = 0.8;
/// What a view of 1920x1080 with full shading takes, with its staging.
const VIEW_BYTES: u64 = 640 * MEBIBYTE;
/// Of the budget, for a table that is being copied to a larger one.
const GROWTH_SHARE: f64 = 1.0 / 16.0;
/// Of a small budget the world gets this much, and the views must do with the rest.
const MIN_WORLD_SHARE: f64 = 0.4;
/// When the driver runs out, the budget becomes this share of what it refused, up to so many times.
const SHARE_AFTER_REFUSAL: f64 = 0.75;
const MAX_LOWERINGS: u32 = 5;

/// It changes only after the driver has run out of memory, so that the same frame is otherwise always drawn alike.
pub(super) struct Budget {
    /// What we aim for.
    bytes: AtomicU64,
    /// The user has chosen it, so it is never passed.
    limit: Option<u64>,
    /// What would have been allocated in all, when the driver last refused.
    refused_bytes: AtomicU64,
    lowerings: AtomicU32,
    note: Once,
}

impl Budget {
    pub fn new(instance: &ash::Instance, adapter: &Adapter, limit: Option<u64>) -> Self {
        let bytes = limit.unwrap_or_else(|| share(free_bytes(instance, adapter), SAFE_SHARE));
        Self {
            bytes: bytes.into(),
            limit,
            refused_bytes: u64::MAX.into(),
            lowerings: 0.into(),
            note: Once::new(),
        }
    }

    pub fn allows(&self, total_bytes: u64) -> bool {
        self.limit.is_none_or(|limit| total_bytes <= limit)
    }

    pub fn note_refusal(&self, total_bytes: u64) {
        self.refused_bytes.store(total_bytes, Relaxed);
    }
}

impl Gpu {
    /// The limit of the options, or else a safe share of what was free when the device was opened, until it is lowered.
    pub(crate) fn memory_budget(&self) -> u64 {
        self.0.budget.bytes.load(Relaxed)
    }

    /// The remedy for [`Error::OutOfMemory`]: drop your renderers, worlds and views, call this, and make them again.
    /// They then aim at less memory than the driver has refused, and lose detail to fit.
    ///
    /// Returns false once that has been tried too often to be of any use.
    pub fn lower_memory_budget(&self) -> bool {
        let budget = &self.0.budget;
        let one_more = |count| (count < MAX_LOWERINGS).then_some(count + 1);
        if budget.lowerings.fetch_update(Relaxed, Relaxed, one_more).is_err() {
            return false;
        }
        let too_much = self.memory_budget().min(budget.refused_bytes.swap(u64::MAX, Relaxed));
        let lower = share(too_much, SHARE_AFTER_REFUSAL);
        budget.bytes.store(lower, Relaxed);
        tracing::warn!(
            target: "snowcity::note",
            "the GPU ran out of memory; starting again with the detail that fits in {} MiB",
            lower / MEBIBYTE
        );
        // That says it all.
        budget.note.call_once(|| ());
        true
    }

    /// Whether the budget has been lowered.
    pub(crate) fn has_run_out_of_memory(&self) -> bool {
        self.0.budget.lowerings.load(Relaxed) > 0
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
        if self.0.budget.limit.is_none() || self.has_run_out_of_memory() {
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
