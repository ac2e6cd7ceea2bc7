//! Threads for long work between frames. In rayon's global pool, a frame's own work would queue behind it.

use crate::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// For textures, or for geometry: half as many as there are cores.
pub(super) fn streaming_threads() -> Result<ThreadPool> {
    own_threads(rayon::current_num_threads().div_ceil(2))
}

pub(super) fn own_threads(count: usize) -> Result<ThreadPool> {
    let threads = ThreadPoolBuilder::new().num_threads(count).build();
    threads.map_err(|error| Error::Device(format!("no thread can be started: {error}")))
}
