//! The zones and tracks of a world, and their buffer.

use super::shaper::{Shaper, split};
use super::tree::{Quad, Root};
use crate::glsl;
use crate::gpu::{Buffer, BufferSlice, Encoder, Uploader};
use crate::scene::{Area, Bounds, Fault, MAX_MASK_PIXELS, MAX_SHAPING_POINTS, Track, Zone};
use crate::{Error, Result, Scene};
use rayon::prelude::*;

const MASK_TEXELS_PER_QUAD: usize = 8;
/// A buffer has room for edits: this many quads, and half as many again as it starts with.
const MIN_SPARE_QUADS: usize = 4096;
/// That room ends at the 128 MiB that every device can read.
const MAX_BUFFER_QUADS: usize = (128 << 20) / size_of::<Quad>();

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

/// The zones or the tracks, in the order of the scene's list. No number is given out twice.
struct List {
    noun: &'static str,
    shapers: Vec<Shaper>,
    numbers: Vec<usize>,
    next_number: usize,
}

impl List {
    fn new(noun: &'static str, shapers: Vec<Shaper>) -> Self {
        Self { noun, numbers: (0..shapers.len()).collect(), next_number: shapers.len(), shapers }
    }

    fn add(&mut self, shaper: Shaper) -> usize {
        self.shapers.push(shaper);
        self.numbers.push(self.next_number);
        self.next_number += 1;
        self.next_number - 1
    }

    /// Returns its index too.
    fn remove(&mut self, number: usize) -> Result<(usize, Shaper)> {
        let missing = |_| Error::Input(format!("there is no {} {number}", self.noun));
        let index = self.numbers.binary_search(&number).map_err(missing)?;
        self.numbers.remove(index);
        Ok((index, self.shapers.remove(index)))
    }
}

/// What has a limit.
#[derive(Clone, Copy, Default)]
struct Size {
    points: usize,
    pixels: usize,
}

impl Size {
    fn with_zone(self, zone: &Zone) -> Result<Self> {
        zone.check().map_err(|fault| refusal("zone", fault))?;
        let pixels = if let Area::Mask { image, .. } = &zone.area { image.len() } else { 0 };
        self.with(zone.area.points().len(), pixels)
    }

    fn with_track(self, track: &Track) -> Result<Self> {
        track.check().map_err(|fault| refusal("track", fault))?;
        self.with(track.path.len(), 0)
    }

    fn with(self, points: usize, pixels: usize) -> Result<Self> {
        let size = Self { points: self.points + points, pixels: self.pixels + pixels };
        if size.points > MAX_SHAPING_POINTS || size.pixels > MAX_MASK_PIXELS {
            return Err(Error::Input(format!(
                "zones and tracks may have {MAX_SHAPING_POINTS} points and {MAX_MASK_PIXELS} pixels of masks in all"
            )));
        }
        Ok(size)
    }
}

fn refusal(noun: &str, fault: Fault) -> Error {
    Error::Input(format!("a {noun}'s {} {}", fault.key, fault.problem))
}

pub(crate) struct Shaping {
    zones: List,
    tracks: List,
    size: Size,
    /// Around what has been added or removed since the last update.
    changed: Vec<Bounds>,
    /// The rest is as of that update.
    buffer: Option<Buffer<Quad>>,
    /// What it holds. `None` if it must be filled anew, as after a failure.
    quads: Option<Vec<Quad>>,
    root: Root,
    highest: f32,
    growing_tracks: Vec<usize>,
    pub max_heap: f32,
    /// It stays on, as features do.
    pub has_masks: bool,
}

impl Shaping {
    pub fn new(scene: &Scene) -> Result<Self> {
        let size = scene.zones.iter().try_fold(Size::default(), Size::with_zone)?;
        let size = scene.tracks.iter().try_fold(size, Size::with_track)?;
        let zones: Vec<_> = scene.zones.par_iter().map(|zone| Shaper::of_zone(zone, scene.origin)).collect();
        let tracks: Vec<_> =
            scene.tracks.par_iter().map(|track| Shaper::of_track(track, scene.origin)).collect();
        Ok(Self {
            changed: zones.iter().chain(&tracks).map(|shaper| shaper.bounds).collect(),
            zones: List::new("zone", zones),
            tracks: List::new("track", tracks),
            size,
            buffer: None,
            quads: None,
            root: Root::default(),
            highest: f32::MIN,
            growing_tracks: Vec::new(),
            max_heap: 1.0,
            has_masks: false,
        })
    }

    pub fn add_zone(&mut self, scene: &mut Scene, zone: Zone) -> Result<ZoneId> {
        self.size = self.size.with_zone(&zone)?;
        let shaper = Shaper::of_zone(&zone, scene.origin);
        self.changed.push(shaper.bounds);
        scene.zones.push(zone);
        Ok(ZoneId(self.zones.add(shaper)))
    }

    pub fn remove_zone(&mut self, scene: &mut Scene, id: ZoneId) -> Result<Zone> {
        let (index, shaper) = self.zones.remove(id.0)?;
        let zone = scene.zones.remove(index);
        self.changed.push(shaper.bounds);
        self.size.points -= zone.area.points().len();
        self.size.pixels -= shaper.mask_texels.len();
        Ok(zone)
    }

    pub fn add_track(&mut self, scene: &mut Scene, track: Track) -> Result<TrackId> {
        self.size = self.size.with_track(&track)?;
        let shaper = Shaper::of_track(&track, scene.origin);
        self.changed.push(shaper.bounds);
        scene.tracks.push(track);
        Ok(TrackId(self.tracks.add(shaper)))
    }

    pub fn remove_track(&mut self, scene: &mut Scene, id: TrackId) -> Result<Track> {
        let (index, shaper) = self.tracks.remove(id.0)?;
        let track = scene.tracks.remove(index);
        self.changed.push(shaper.bounds);
        self.size.points -= track.path.len();
        Ok(track)
    }

    /// Brings the buffer up to date with all edits. Returns boxes around the snow that has changed.
    pub fn update(&mut self, uploader: &mut Uploader) -> Result<Vec<Bounds>> {
        if self.changed.is_empty() {
            return Ok(Vec::new());
        }
        if !self.append_edits(uploader)? {
            self.write_anew(uploader)?;
        }

        let shapers = self.shapers();
        let highest = shapers.iter().map(|shaper| shaper.row.highest).fold(f32::MIN, f32::max);
        self.max_heap = shapers.iter().map(|shaper| shaper.max_heap()).fold(1.0, f32::max);
        self.highest = highest;
        self.has_masks |= self.size.pixels > 0;
        let tracks = &self.tracks.shapers;
        self.growing_tracks = (0..tracks.len()).filter(|&index| tracks[index].row.speed > 0.0).collect();
        Ok(std::mem::take(&mut self.changed))
    }

    /// Returns false if the buffer cannot take them.
    fn append_edits(&mut self, uploader: &mut Uploader) -> Result<bool> {
        let (Some(buffer), Some(mut quads)) = (self.buffer.clone(), self.quads.take()) else {
            return Ok(false);
        };
        let known_count = quads.len();
        let unwritten = self.shapers_mut().filter(|shaper| shaper.first_quad == 0);
        unwritten.for_each(|shaper| append(shaper, &mut quads));
        let root = self.root.edited(&self.shapers(), &self.changed, &mut quads);
        let Some(root) = root.filter(|_| quads.len() <= buffer.len()) else { return Ok(false) };

        uploader.record(|encoder| upload(encoder, &quads[known_count..], &buffer, known_count))?;
        self.quads = Some(quads);
        self.root = root;
        Ok(true)
    }

    fn write_anew(&mut self, uploader: &mut Uploader) -> Result<()> {
        // Nothing starts at 0.
        let mut quads = vec![Quad::default()];
        self.shapers_mut().for_each(|shaper| append(shaper, &mut quads));
        let root = Root::build(&self.shapers(), &mut quads)?;

        self.buffer = Some(uploader.record(|encoder| {
            let buffer = Buffer::new(encoder.gpu(), "zones and tracks", with_room(quads.len()))?;
            upload(encoder, &quads, &buffer, 0)?;
            Ok(buffer)
        })?);
        self.quads = Some(quads);
        self.root = root;
        Ok(())
    }

    /// In the order in which they apply.
    fn shapers(&self) -> Vec<&Shaper> {
        self.zones.shapers.iter().chain(&self.tracks.shapers).collect()
    }

    fn shapers_mut(&mut self) -> impl Iterator<Item = &mut Shaper> {
        self.zones.shapers.iter_mut().chain(&mut self.tracks.shapers)
    }

    /// `None` until there has been a zone or a track.
    pub fn buffer(&self) -> Option<BufferSlice> {
        self.buffer.as_ref().map(Buffer::whole)
    }

    pub fn info(&self, time: f64, fallen: f32) -> glsl::ShapingInfo {
        glsl::ShapingInfo {
            corner: self.root.corner(),
            side: self.root.side(),
            root: self.root.word,
            time: split(time),
            highest: self.highest,
            fallen,
        }
    }

    /// Boxes around where tracks differ between two times.
    pub fn growth_between(&self, times: [f64; 2]) -> Vec<Bounds> {
        let tracks = self.growing_tracks.iter().map(|&index| &self.tracks.shapers[index]);
        tracks.filter_map(|track| track.growth_between(times)).collect()
    }
}

/// Writes any mask, and then the row.
fn append(shaper: &mut Shaper, quads: &mut Vec<Quad>) {
    shaper.row.first_mask_texel = (quads.len() * MASK_TEXELS_PER_QUAD) as u32;
    quads.extend(bytemuck::pod_collect_to_vec::<_, Quad>(&shaper.mask_texels));
    shaper.first_quad = quads.len() as u32;
    quads.extend(bytemuck::pod_collect_to_vec::<_, Quad>(&[shaper.row]));
}

fn upload(encoder: &mut Encoder, quads: &[Quad], buffer: &Buffer<Quad>, first: usize) -> Result<()> {
    if quads.is_empty() {
        return Ok(());
    }
    let staged = encoder.stage(&[bytemuck::cast_slice(quads)])?;
    encoder.copy_buffer(&staged, &buffer.slice(first..first + quads.len())?)
}

fn with_room(quad_count: usize) -> usize {
    (quad_count + quad_count / 2 + MIN_SPARE_QUADS).min(MAX_BUFFER_QUADS).max(quad_count)
}
