//! Makes mip levels on other threads, so that no frame waits for them.

use super::entry::Serial;
use crate::textures::{LevelTexels, Source, TexelFormat};
use crate::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Small textures take less than a frame each, so a thread needs a few in hand.
const JOBS_PER_THREAD: usize = 4;

struct Job {
    texture: Serial,
    first_level: usize,
    result: Arc<OnceLock<Vec<LevelTexels>>>,
}

/// Some levels of one texture.
pub(super) struct Made {
    pub texture: Serial,
    pub first_level: usize,
    pub levels: Vec<LevelTexels>,
}

pub(super) struct Workers {
    /// In rayon's global pool, a frame's own work would queue behind these long jobs.
    pool: ThreadPool,
    jobs: Vec<Job>,
}

impl Workers {
    pub fn new() -> Result<Self> {
        // The other half of the cores is for drawing, and for geometry.
        let threads = rayon::current_num_threads().div_ceil(2);
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "textures".into());
        let pool =
            builder.build().map_err(|error| Error::Device(format!("cannot start a thread: {error}")))?;
        Ok(Self { pool, jobs: Vec::new() })
    }

    /// Does nothing if they are busy enough, or at work on that texture.
    pub fn ask_for(&mut self, texture: Serial, source: &Source, levels: Range<usize>, format: TexelFormat) {
        let is_full = self.jobs.len() >= JOBS_PER_THREAD * self.pool.current_num_threads();
        if is_full || self.jobs.iter().any(|job| job.texture == texture) {
            return;
        }
        let result = Arc::new(OnceLock::new());
        let wanted = Arc::downgrade(&result);
        self.jobs.push(Job { texture, first_level: levels.start, result });
        let source = source.clone();
        self.pool.spawn_fifo(move || {
            // A world that has been dropped needs no more.
            if let Some(result) = wanted.upgrade() {
                result.get_or_init(|| source.texels(levels, format));
            }
        });
    }

    /// What has been made since the last call.
    pub fn take_finished(&mut self) -> Vec<Made> {
        let mut finished = Vec::new();
        self.jobs.retain_mut(|job| {
            let levels = Arc::get_mut(&mut job.result).and_then(OnceLock::take);
            let is_running = levels.is_none();
            finished.extend(levels.map(|levels| Made {
                texture: job.texture,
                first_level: job.first_level,
                levels,
            }));
            is_running
        });
        finished
    }
}
