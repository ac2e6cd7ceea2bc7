//! Makes mip levels on other threads, so that no frame waits for them.

use super::entry::Serial;
use crate::Result;
use crate::render::world::threads::streaming_threads;
use crate::textures::{LevelTexels, Source, TexelFormat};
use rayon::ThreadPool;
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
    pool: ThreadPool,
    jobs: Vec<Job>,
}

impl Workers {
    pub fn new() -> Result<Self> {
        Ok(Self { pool: streaming_threads()?, jobs: Vec::new() })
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
