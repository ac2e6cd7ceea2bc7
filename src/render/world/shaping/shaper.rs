//! A zone or a track, relative to the scene's origin and ready for the tree.

use super::mask::Mask;
use crate::glsl::{self, ShaperRow};
use crate::scene::{Area, Bounds, Track, TrackKind, Zone};
use glam::{DVec2, DVec3, UVec2, Vec2, Vec3Swizzles};

/// These two are metres. A bank's width goes with the root of the snow in it.
const MIN_BANK_WIDTH: f32 = 0.5;
const MAX_BANK_WIDTH: f32 = 3.0;
const BANK_WIDTH_PER_ROOT: f32 = 1.6;
/// In depths.
const MAX_BANK_HEIGHT: f32 = 2.0;
/// Lumps and lips stand this much higher still.
const LUMPS: f32 = 1.4;

pub(super) struct Shaper {
    pub row: ShaperRow,
    /// Each pair of neighbours is an edge.
    pub points: Vec<DVec2>,
    /// For a track, its length up to each point.
    pub lengths: Vec<f64>,
    /// How far from an edge it changes the snow, in metres.
    pub reach: f64,
    /// Around all the snow that it changes.
    pub bounds: Bounds,
    pub mask_texels: Vec<[u8; 2]>,
    /// Where its row is in the buffer, or 0 until it is written.
    pub first_quad: u32,
    start: f64,
}

/// As the sum of two floats.
pub(super) fn split(seconds: f64) -> Vec2 {
    let high = seconds.clamp(-1e30, 1e30) as f32;
    Vec2::new(high, (seconds.clamp(-1e30, 1e30) - f64::from(high)) as f32)
}

impl Shaper {
    fn new(points: &[DVec2], heights: Option<[f64; 2]>, origin: DVec3) -> Self {
        let [lowest, highest] =
            heights.map_or([f32::MIN, f32::MAX], |pair| pair.map(|y| (y - origin.y) as f32));
        Self {
            row: ShaperRow { lowest, highest, ..Default::default() },
            points: points.iter().map(|&point| point - origin.xz()).collect(),
            lengths: Vec::new(),
            reach: 0.0,
            bounds: Bounds::EMPTY,
            mask_texels: Vec::new(),
            first_quad: 0,
            start: 0.0,
        }
    }

    pub fn of_zone(zone: &Zone, origin: DVec3) -> Self {
        let mut shaper = Self::new(zone.area.points(), zone.heights, origin);
        shaper.row.snow = zone.snow;
        shaper.row.feather = zone.feather;
        match &zone.area {
            Area::Path { points, width } => {
                shaper.row.kind = glsl::SHAPER_PATH;
                shaper.row.half_width = width / 2.0;
                if points.len() == 1 {
                    shaper.points.push(shaper.points[0]);
                }
                shaper.add_banks(zone, |_| width / 2.0);
            }
            Area::Polygon(_) => {
                shaper.row.kind = glsl::SHAPER_POLYGON;
                shaper.points.push(shaper.points[0]);
                shaper.add_banks(zone, area_per_outline);
            }
            Area::Mask { image, corners } => {
                let mask = Mask::new(image, *corners);
                shaper.row.kind = glsl::SHAPER_MASK;
                shaper.row.mask_size = UVec2::from(image.dimensions());
                shaper.add_banks(zone, |_| mask.area_per_outline());
                shaper.mask_texels = mask.texels(zone.feather, shaper.row.bank_width);
            }
        }
        shaper.set_reach(shaper.row.half_width + shaper.row.bank_width.max(zone.feather / 2.0));
        shaper
    }

    /// `breadth` is that of the strip whose snow each metre of bank gets.
    fn add_banks(&mut self, zone: &Zone, breadth: impl FnOnce(&[DVec2]) -> f32) {
        if zone.banks && zone.snow < 1.0 {
            let taken = breadth(&self.points) * (1.0 - zone.snow);
            self.row.bank_width = (BANK_WIDTH_PER_ROOT * taken.sqrt()).clamp(MIN_BANK_WIDTH, MAX_BANK_WIDTH);
            self.row.bank_height = (2.0 * taken / self.row.bank_width).min(MAX_BANK_HEIGHT);
        }
    }

    pub fn of_track(track: &Track, origin: DVec3) -> Self {
        let mut shaper = Self::new(&track.path, track.heights, origin);
        shaper.points.dedup();
        let mut length = 0.0;
        shaper.lengths.push(length);
        for &[from, to] in shaper.points.array_windows() {
            length += from.distance(to);
            shaper.lengths.push(length);
        }
        let (kind, reach) = match track.kind {
            TrackKind::Feet => (glsl::SHAPER_FEET, glsl::FEET_REACH),
            TrackKind::Tyres => (glsl::SHAPER_TYRES, glsl::TYRES_REACH),
            TrackKind::Sledge => (glsl::SHAPER_SLEDGE, glsl::SLEDGE_REACH),
        };
        shaper.set_reach(reach);
        shaper.row.kind = kind;
        shaper.row.path_length = length as f32;
        shaper.row.wants_lowest_floor = track.heights.is_none().into();
        if let Some(growth) = track.growth {
            shaper.start = growth.start;
            shaper.row.start = split(growth.start);
            shaper.row.speed = growth.speed;
        }
        shaper
    }

    /// The most times as deep that it makes the snow.
    pub fn max_heap(&self) -> f32 {
        self.row.snow.max(1.0 + LUMPS * self.row.bank_height)
    }

    fn set_reach(&mut self, reach: f32) {
        self.reach = reach.into();
        self.bounds = self.bounds_of(self.points.iter().copied());
    }

    fn bounds_of(&self, points: impl Iterator<Item = DVec2>) -> Bounds {
        let on_the_ground = points.map(|point| point.as_vec2().extend(0.0).xzy());
        Bounds::around(on_the_ground).grown(self.reach as f32 + glsl::MAX_SHAPING_BLUR)
    }

    /// Around the part of a growing track that is at one of two times and not at the other.
    pub fn growth_between(&self, times: [f64; 2]) -> Option<Bounds> {
        let whole = *self.lengths.last()?;
        let [a, b] = times.map(|time| ((time - self.start) * f64::from(self.row.speed)).clamp(0.0, whole));
        let [first, last] = [a.min(b), a.max(b)].map(|length| self.locate(length));
        let between = self.points.get(first.0..last.0)?.iter().copied();
        (a != b).then(|| self.bounds_of(between.chain([first.1, last.1])))
    }

    /// The index of the next point after so many metres, and the position there.
    fn locate(&self, length: f64) -> (usize, DVec2) {
        let last = self.points.len() - 1;
        let next = self.lengths.partition_point(|&passed| passed < length).max(1).min(last);
        (
            next,
            self.points[next].move_towards(self.points[next.saturating_sub(1)], self.lengths[next] - length),
        )
    }
}

/// The last point is the first again.
fn area_per_outline(points: &[DVec2]) -> f32 {
    let edges = || points.array_windows().map(|&[from, to]| [from - points[0], to - points[0]]);
    let area = edges().map(|[from, to]| from.perp_dot(to)).sum::<f64>().abs() / 2.0;
    let outline: f64 = edges().map(|[from, to]| from.distance(to)).sum();
    (area / outline.max(f64::MIN_POSITIVE)) as f32
}
