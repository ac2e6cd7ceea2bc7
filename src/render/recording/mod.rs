//! What passes are written with.
//!
//! A pass adds its dispatches to a [`Recorder`]. That keeps them as a list, so that all missing pipelines
//! can be built at once and all uniforms sent together, and then records them with a barrier before each.

mod cached;
mod dispatch;
mod groups;
mod pass_store;
mod queues;
mod recorder;
mod scratch;
mod uniforms;

pub(super) use cached::{CachedBuffer, CachedImage};
pub(super) use dispatch::{Bindings, Dispatch, Job};
pub(super) use groups::{
    groups_in_rows, narrow_workgroup_size, thread_per_item, thread_per_pixel, thread_per_pixel_in_bands,
};
pub(super) use pass_store::PassStore;
pub(super) use queues::{QueueUsage, Queues, QueuesInFrame, grown_capacities};
pub(super) use recorder::Recorder;
pub(super) use scratch::Scratch;
pub(super) use uniforms::Uniforms;
