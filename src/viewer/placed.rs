//! Keeps the zones and tracks of a world the same as the window's.

use crate::scene::Shape;
use crate::{Result, Scene, TrackId, World, ZoneId};
use std::sync::Arc;

/// The zones and tracks that a picture shows.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Shown {
    /// Shared, so that comparing a list with itself takes no time.
    pub shapes: Arc<Vec<Shape>>,
    /// The one that is being drawn.
    pub sketch: Option<Shape>,
}

#[derive(Clone, Copy)]
enum ShapeId {
    Zone(ZoneId),
    Track(TrackId),
}

/// What a world holds, in the order in which it was added.
pub(super) struct Placed {
    shapes: Vec<(Shape, ShapeId)>,
    /// The last that was placed in full.
    shown: Option<Shown>,
}

impl Placed {
    /// For a world that has just been made of `scene`.
    pub fn of(scene: &Scene) -> Self {
        let zone_ids = (0..scene.zones.len()).map(|index| ShapeId::Zone(index.into()));
        let track_ids = (0..scene.tracks.len()).map(|index| ShapeId::Track(index.into()));
        let shapes = scene.recipe.shapes.list(&scene.zones, &scene.tracks);
        Self { shapes: shapes.into_iter().zip(zone_ids.chain(track_ids)).collect(), shown: None }
    }

    /// A world can only add at the end. So it keeps what is wanted in that order, and the rest is added.
    pub fn update(&mut self, world: &mut World, shown: &Shown) -> Result<()> {
        let is_current = self.shown.take().is_some_and(|last| last == *shown);
        if !is_current {
            let mut wanted = shown.shapes.iter().chain(&shown.sketch).peekable();
            let is_unwanted = |(shape, _): &mut (Shape, ShapeId)| wanted.next_if_eq(&&*shape).is_none();
            for (_, id) in self.shapes.extract_if(.., is_unwanted) {
                remove(world, id)?;
            }
            for shape in wanted {
                self.shapes.push((shape.clone(), add(world, shape.clone())?));
            }
        }
        self.shown = Some(shown.clone());
        Ok(())
    }
}

fn add(world: &mut World, shape: Shape) -> Result<ShapeId> {
    match shape {
        Shape::Zone { zone, .. } => world.add_zone(zone).map(ShapeId::Zone),
        Shape::Track(track) => world.add_track(track).map(ShapeId::Track),
    }
}

fn remove(world: &mut World, id: ShapeId) -> Result<()> {
    match id {
        ShapeId::Zone(id) => world.remove_zone(id).map(drop),
        ShapeId::Track(id) => world.remove_track(id).map(drop),
    }
}
