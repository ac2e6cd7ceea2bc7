//! The zones and tracks of a world.

use crate::scene::{Fault, Track, Zone};
use crate::{Error, Result, Scene};

/// Names a zone. `ZoneId::from(index)` names the one that was loaded at that index of [`Scene::zones`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ZoneId(usize);

/// Names a track. `TrackId::from(index)` names the one that was loaded at that index of [`Scene::tracks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TrackId(usize);

impl From<usize> for ZoneId {
    fn from(index: usize) -> Self {
        Self(index)
    }
}

impl From<usize> for TrackId {
    fn from(index: usize) -> Self {
        Self(index)
    }
}

pub(crate) struct Shaping {
    zones: Vec<usize>,
    tracks: Vec<usize>,
    next: usize,
}

fn refusal(fault: Fault) -> Error {
    Error::Input(format!("{} {}", fault.key, fault.problem))
}

impl Shaping {
    pub fn new(scene: &Scene) -> Result<Self> {
        let (zones, tracks) = (scene.zones.len(), scene.tracks.len());
        Ok(Self { zones: (0..zones).collect(), tracks: (0..tracks).collect(), next: zones + tracks })
    }

    pub fn add_zone(&mut self, scene: &mut Scene, zone: Zone) -> Result<ZoneId> {
        zone.check().map_err(refusal)?;
        scene.zones.push(zone);
        self.next += 1;
        self.zones.push(self.next);
        Ok(ZoneId(self.next))
    }

    pub fn remove_zone(&mut self, scene: &mut Scene, id: ZoneId) -> Result<Zone> {
        let index = self.zones.binary_search(&id.0).map_err(|_| Error::Input("no such zone".into()))?;
        self.zones.remove(index);
        Ok(scene.zones.remove(index))
    }

    pub fn add_track(&mut self, scene: &mut Scene, track: Track) -> Result<TrackId> {
        track.check().map_err(refusal)?;
        scene.tracks.push(track);
        self.next += 1;
        self.tracks.push(self.next);
        Ok(TrackId(self.next))
    }

    pub fn remove_track(&mut self, scene: &mut Scene, id: TrackId) -> Result<Track> {
        let index = self.tracks.binary_search(&id.0).map_err(|_| Error::Input("no such track".into()))?;
        self.tracks.remove(index);
        Ok(scene.tracks.remove(index))
    }
}
