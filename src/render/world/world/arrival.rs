//! A world that is drawn while another thread prepares its meshes, so that a window shows a city as it arrives.
//!
//! That thread has the scene's meshes until it is done. Meanwhile the scene holds stand-ins without triangles.

#[cfg(test)]
mod tests;

use super::{World, cache_of};
use crate::geometry::packed::PackedPiece;
use crate::geometry::{PreparedMeshes, Source};
use crate::gpu::{CommandBuffer, Gpu, Uploader};
use crate::render::world::backdrops::backdrops_of;
use crate::render::world::meshes::Extras;
use crate::render::world::threads::own_threads;
use crate::scene::{Mesh, Primitive};
use crate::{Result, Scene};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// A scene that is ready this soon appears at once.
const PATIENCE: Duration = Duration::from_secs(1);
/// New meshes make all shadows and snow anew, so they are taken in this often.
const INTERVAL: Duration = Duration::from_millis(250);

enum Message {
    Mesh(Vec<Arc<PackedPiece>>),
    /// With the scene's meshes.
    Done(PreparedMeshes, Vec<Mesh>),
}

pub(super) struct Arrival {
    /// The mutex only makes a world `Sync`.
    messages: Mutex<Receiver<Message>>,
    last_taken: Instant,
}

impl Arrival {
    fn messages(&mut self) -> &Receiver<Message> {
        self.messages.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl World {
    /// It returns as soon as there is something to show.
    pub(in crate::render) fn arriving(gpu: &Gpu, scene: Scene, extras: Extras) -> Result<Self> {
        Self::arriving_within(gpu, scene, extras, PATIENCE)
    }

    fn arriving_within(gpu: &Gpu, scene: Scene, extras: Extras, patience: Duration) -> Result<Self> {
        let mut commands = CommandBuffer::new(gpu)?;
        let mut world = Self::without_meshes(gpu, scene, &mut Uploader::Immediate(&mut commands))?;
        world.fix_origin_and_size(world.scene().bounds());
        world.meshes.expect_triangles(world.scene().meshes.iter().map(Mesh::triangle_count).sum());
        // Instances name meshes that have not arrived, so each needs its place in the list from the start.
        if let Some(last) = world.scene().meshes.len().checked_sub(1) {
            world.meshes.add_prepared(last, &[]);
        }
        world.start_preparing()?;

        let started = Instant::now();
        while world.take_next_arrival() && started.elapsed() < patience {}
        world.upload_all(extras, &mut commands)?;
        Ok(world)
    }

    fn start_preparing(&mut self) -> Result<()> {
        let threads = own_threads(rayon::current_num_threads())?;
        let cache = cache_of(&self.gpu);
        let scene = &mut self.catalog.scene;
        let backdrops = backdrops_of(scene);
        let stand_ins = scene.meshes.iter().map(stand_in).collect();
        let lent = Scene {
            meshes: std::mem::replace(&mut scene.meshes, stand_ins),
            materials: scene.materials.clone(),
            images: scene.images.clone(),
            instances: scene.instances.clone(),
            ..Scene::default()
        };
        let (sender, receiver) = mpsc::channel();
        threads.spawn(move || {
            let source = Source::of(&lent, &backdrops);
            // Sending fails only once the world has gone.
            let send = |message| drop(sender.send(message));
            let prepared =
                PreparedMeshes::mesh_by_mesh(&source, cache.as_ref(), &|pieces| send(Message::Mesh(pieces)));
            send(Message::Done(prepared, lent.meshes));
        });
        self.arrival = Some(Arrival { messages: receiver.into(), last_taken: Instant::now() });
        Ok(())
    }

    pub(crate) fn is_arriving(&self) -> bool {
        self.arrival.is_some()
    }

    /// Whether later frames will show more than the last one did.
    pub(crate) fn expects_more(&self) -> bool {
        self.is_arriving() || !self.streamer.is_at_rest() || self.materials.expects_more()
    }

    /// Takes in the meshes that are ready. It does not wait.
    pub(crate) fn take_arrivals(&mut self) {
        let Some(arrival) = self.arrival.as_mut().filter(|arrival| arrival.last_taken.elapsed() >= INTERVAL)
        else {
            return;
        };
        arrival.last_taken = Instant::now();
        let ready: Vec<Message> = arrival.messages().try_iter().collect();
        ready.into_iter().for_each(|message| self.take_message(message));
    }

    pub(crate) fn wait_for_arrivals(&mut self) {
        while self.take_next_arrival() {}
    }

    /// Waits for it. Returns whether more are to come.
    fn take_next_arrival(&mut self) -> bool {
        match self.arrival.as_mut().and_then(|arrival| arrival.messages().recv().ok()) {
            Some(message) => self.take_message(message),
            None => self.arrival = None,
        }
        self.is_arriving()
    }

    fn take_message(&mut self, message: Message) {
        match message {
            Message::Mesh(pieces) => self.meshes.add_prepared(pieces[0].summary.mesh as usize, &pieces),
            Message::Done(prepared, meshes) => {
                self.catalog.scene.meshes = meshes;
                self.meshes.expect_triangles(0);
                self.add_prepared(prepared);
                self.arrival = None;
            }
        }
        self.instances.pack_again();
    }
}

/// It names the same materials.
fn stand_in(mesh: &Mesh) -> Mesh {
    let primitives = mesh
        .primitives
        .iter()
        .map(|primitive| Primitive { material: primitive.material, ..Primitive::default() });
    Mesh { name: String::new(), primitives: primitives.collect() }
}
