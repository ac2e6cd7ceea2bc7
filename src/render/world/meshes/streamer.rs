//! Swaps pieces for finer and coarser versions as cameras move, in a world that does not fit its device.

use super::order::{Delivery, Extras, Order, fulfil_all};
use super::plan::{Candidate, Lookout, Plan};
use super::room::Room;
use super::store::Meshes;
use crate::geometry::MaterialSampler;
use crate::gpu::{Gpu, Uploader};
use crate::render::world::tables::Tables;
use crate::render::world::threads::streaming_threads;
use crate::scene::Bounds;
use crate::{Result, Scene};
use rayon::ThreadPool;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};

/// Views take turns, so the lookouts of this many frames count together.
const REMEMBERED_FRAMES: usize = 4;
/// While instances keep moving, where they are is looked up once in this many frames.
const FRAMES_PER_SNAPSHOT: u32 = 60;

/// How much one batch of swaps may upload, and read to make that.
struct BatchSize {
    uploaded_bytes: u64,
    read_bytes: u64,
}

const BETWEEN_FRAMES: BatchSize = BatchSize { uploaded_bytes: 1 << 20, read_bytes: 16 << 20 };
const WHILE_WAITING: BatchSize = BatchSize { uploaded_bytes: 16 << 20, read_bytes: 128 << 20 };

#[derive(Default)]
pub(in crate::render::world) struct Streamer {
    recent: VecDeque<Vec<Lookout>>,
    snapshot: Option<Arc<Snapshot>>,
    /// Since the snapshot, if instances have changed in that time.
    stale_frames: Option<u32>,
    /// The lookouts for which nothing is left to swap.
    satisfied: Option<Vec<Lookout>>,
    /// The mutex only makes a world `Sync`.
    pending: Option<Mutex<Receiver<Result<Batch>>>>,
    threads: Option<ThreadPool>,
}

/// What a worker needs to know of the world.
struct Snapshot {
    /// Of the meshes.
    revision: u64,
    candidates: Vec<Candidate>,
    /// It has only the materials, for the caps.
    materials: Scene,
    room: Room,
    extras: Extras,
}

struct Batch {
    revision: u64,
    lookouts: Vec<Lookout>,
    /// With where each piece is.
    swaps: Vec<(Delivery, Bounds)>,
    lowers_detail: bool,
}

/// The parts of a world that streaming works on.
pub(in crate::render::world) struct Stage<'a> {
    pub gpu: &'a Gpu,
    pub scene: &'a Scene,
    pub meshes: &'a mut Meshes,
    pub tables: &'a mut Tables,
}

impl Streamer {
    pub fn note_instances_changed(&mut self) {
        self.stale_frames.get_or_insert(0);
    }

    /// For one frame.
    pub fn look_from(&mut self, lookouts: Vec<Lookout>) {
        self.stale_frames = self.stale_frames.map(|frames| frames + 1);
        self.recent.truncate(REMEMBERED_FRAMES - 1);
        self.recent.push_front(lookouts);
    }

    /// So that a still does not depend on the frames before it.
    pub fn forget_lookouts(&mut self) {
        self.recent.clear();
    }

    /// Whether no batch is on its way.
    #[cfg(feature = "window")]
    pub fn is_at_rest(&self) -> bool {
        self.pending.is_none()
    }

    fn lookouts(&self) -> Vec<Lookout> {
        let mut all: Vec<Lookout> = self.recent.iter().flatten().copied().collect();
        all.dedup();
        all
    }

    /// Uploads a batch if one is ready, and has the next prepared. Returns boxes around what it has swapped.
    pub fn step(&mut self, stage: &mut Stage, uploader: &mut Uploader) -> Result<Vec<Bounds>> {
        let received = self
            .pending
            .as_mut()
            .map(|pending| pending.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv());
        if matches!(received, Some(Err(TryRecvError::Empty))) {
            return Ok(Vec::new());
        }
        self.pending = None;
        let swapped = match received {
            Some(Ok(batch)) => self.install(batch?, stage, uploader)?,
            _ => Vec::new(),
        };
        let snapshot = self.snapshot(stage, FRAMES_PER_SNAPSHOT);
        let lookouts = self.lookouts();
        if self.satisfied.as_ref() != Some(&lookouts) {
            let details = stage.meshes.details();
            let (sender, receiver) = mpsc::channel();
            self.threads()?
                .spawn(move || drop(sender.send(snapshot.next_batch(lookouts, &details, &BETWEEN_FRAMES))));
            self.pending = Some(receiver.into());
        }
        Ok(swapped)
    }

    /// Makes all the swaps that are due.
    pub fn finish(&mut self, stage: &mut Stage, uploader: &mut Uploader) -> Result<Vec<Bounds>> {
        self.pending = None;
        let snapshot = self.snapshot(stage, 0);
        let lookouts = self.lookouts();
        let mut swapped = Vec::new();
        while self.satisfied.as_ref() != Some(&lookouts) {
            let batch = snapshot.next_batch(lookouts.clone(), &stage.meshes.details(), &WHILE_WAITING)?;
            swapped.extend(self.install(batch, stage, uploader)?);
        }
        Ok(swapped)
    }

    /// For each material, the most pixels across that a piece of a mesh with it is seen.
    pub fn apparent_sizes(&mut self, stage: &Stage, waits: bool) -> Vec<f32> {
        let snapshot = self.snapshot(stage, if waits { 0 } else { FRAMES_PER_SNAPSHOT });
        let lookouts = self.lookouts();
        let mut sizes = vec![0.0_f32; stage.scene.materials.len()];
        for candidate in &snapshot.candidates {
            let diameter = 2.0 * candidate.packed.summary.bounds.half_size().length() * candidate.scale;
            let pixels = diameter / candidate.pixel_size(&lookouts);
            let (mesh, _) = candidate.id;
            for primitive in &stage.scene.meshes[mesh as usize].primitives {
                sizes[primitive.material as usize] = sizes[primitive.material as usize].max(pixels);
            }
        }
        sizes
    }

    fn threads(&mut self) -> Result<&ThreadPool> {
        let threads = match self.threads.take() {
            Some(threads) => threads,
            None => streaming_threads()?,
        };
        Ok(self.threads.insert(threads))
    }

    fn snapshot(&mut self, stage: &Stage, max_stale_frames: u32) -> Arc<Snapshot> {
        let is_fresh = self.stale_frames.is_none_or(|frames| frames < max_stale_frames);
        if let Some(snapshot) = &self.snapshot
            && is_fresh
            && snapshot.revision == stage.meshes.revision()
        {
            return snapshot.clone();
        }
        self.stale_frames = None;
        self.satisfied = None;
        self.snapshot.insert(Arc::new(Snapshot::of(stage))).clone()
    }

    fn install(&mut self, batch: Batch, stage: &mut Stage, uploader: &mut Uploader) -> Result<Vec<Bounds>> {
        if batch.revision != stage.meshes.revision() {
            return Ok(Vec::new());
        }
        if batch.lowers_detail {
            stage.gpu.note_lower_detail();
        }
        let mut swapped = Vec::new();
        for (delivery, bounds) in batch.swaps {
            if stage.meshes.swap(&delivery, stage.tables, uploader)? {
                swapped.push(bounds);
            }
            // That frees the old version's rows for the next.
            stage.tables.flush(uploader)?;
        }
        // A piece that found no room would find none the next time either.
        self.satisfied = swapped.is_empty().then_some(batch.lookouts);
        Ok(swapped)
    }
}

impl Snapshot {
    fn of(Stage { scene, meshes, .. }: &Stage) -> Self {
        let mut candidates = Vec::new();
        let mut first_of_mesh = Vec::with_capacity(scene.meshes.len());
        for mesh in 0..scene.meshes.len() as u32 {
            first_of_mesh.push(candidates.len());
            candidates.extend(meshes.pieces_of(mesh).iter().zip(0..).map(|(piece, index)| Candidate {
                id: (mesh, index),
                packed: piece.packed.clone(),
                caps: piece.cap_orientations().collect(),
                needs_full_detail: piece.needs_full_detail(),
                bounds: Bounds::EMPTY,
                scale: f32::MIN_POSITIVE,
            }));
        }
        for instance in &scene.instances {
            let axes = instance.scene_from_mesh.matrix3.to_cols_array_2d();
            let scale = axes.into_iter().map(|axis| glam::Vec3::from(axis).length()).fold(0.0, f32::max);
            let of_mesh = candidates[first_of_mesh[instance.mesh as usize]..].iter_mut();
            for candidate in of_mesh.take(meshes.pieces_of(instance.mesh).len()).filter(|_| scale > 0.0) {
                let placed = candidate.packed.summary.bounds.transformed(&instance.scene_from_mesh);
                candidate.bounds = candidate.bounds.union(placed);
                candidate.scale = candidate.scale.max(scale);
            }
        }
        Self {
            revision: meshes.revision(),
            candidates,
            materials: Scene { materials: scene.materials.clone(), ..Scene::default() },
            room: meshes.room(),
            extras: meshes.extras(),
        }
    }

    /// `details` are those that the candidates have now.
    fn next_batch(&self, lookouts: Vec<Lookout>, details: &[usize], size: &BatchSize) -> Result<Batch> {
        let candidates = &self.candidates;
        let pixel_sizes: Vec<f32> =
            candidates.iter().map(|candidate| candidate.pixel_size(&lookouts)).collect();
        let plan = Plan::new(candidates, &pixel_sizes, self.room);

        // The nearest first. Those that make room have a share of their own, so that neither kind waits for the other.
        let mut due: Vec<usize> =
            (0..candidates.len()).filter(|&index| plan.details[index] != details[index]).collect();
        due.sort_by(|&a, &b| pixel_sizes[a].total_cmp(&pixel_sizes[b]));
        let (coarser, finer): (Vec<usize>, _) =
            due.into_iter().partition(|&index| plan.details[index] > details[index]);
        let chosen = [coarser, finer].map(|due| self.first_within(due, &plan, size)).concat();

        let order = |&index: &usize| {
            let Candidate { id, packed, caps, .. } = &candidates[index];
            Order::whole(*id, packed.clone(), plan.details[index], caps.clone(), self.extras)
        };
        let deliveries =
            fulfil_all(chosen.iter().map(order).collect(), &MaterialSampler::new(&self.materials))?;
        let swaps =
            deliveries.into_iter().zip(chosen.iter().map(|&index| candidates[index].bounds)).collect();
        Ok(Batch { revision: self.revision, lookouts, swaps, lowers_detail: plan.lowers_detail })
    }

    /// At least one, if there is any.
    fn first_within(&self, due: Vec<usize>, plan: &Plan, size: &BatchSize) -> Vec<usize> {
        let mut uploaded = 0;
        let mut read = 0;
        let has_room = |&index: &usize| {
            let is_within = uploaded < size.uploaded_bytes && read < size.read_bytes;
            uploaded += self.candidates[index].room_at(plan.details[index]).bytes();
            read += self.candidates[index].room_at(0).bytes();
            is_within
        };
        due.into_iter().take_while(has_room).collect()
    }
}
