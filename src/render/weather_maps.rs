//! The three depth maps of a frame: which are needed, and what puts them out of date.
//!
//! Shelter looks along the snow's direction, and the other two along the sun's. One of those casts
//! shadows. The other says where snow melts, so it must not hold the snow.

use super::cascades::Slices;
use super::maps::{Map, Request};
use super::targets::Needs;
use super::uniforms::{FrameBlock, MOST_CASCADES, SnowBlock};
use super::view::Viewpoint;
use crate::scene::Bounds;
use crate::{Snow, SnowModel};
use glam::Vec3;

/// The texel of the finest shelter map, in metres. The fringe of shelter is about two of them wide.
const SHELTER_TEXEL: f32 = 0.3;

/// Of buildings, in metres.
const TYPICAL_HEIGHT: f32 = 12.0;

/// What the maps depend on.
pub(super) struct Weather<'a> {
    pub snow: &'a Snow,
    pub block: &'a SnowBlock,
    pub bounds: Bounds,
    pub scene_size: f32,
    pub needs: Needs,
    pub uses_lod: bool,
}

pub(super) struct WeatherMaps {
    shelter: Map,
    melt: Map,
    sun: Map,
    /// The model and direction of the snow in the sun's map.
    snowfall: Option<(SnowModel, Vec3)>,
    frame_count: u32,
}

impl WeatherMaps {
    pub fn new() -> Self {
        Self {
            shelter: Map::new(0, 0),
            melt: Map::new(1, MOST_CASCADES),
            sun: Map::new(2, 0),
            snowfall: None,
            frame_count: 0,
        }
    }

    fn all(&mut self) -> [&mut Map; 3] {
        [&mut self.shelter, &mut self.melt, &mut self.sun]
    }

    pub fn forget(&mut self) {
        self.all().into_iter().for_each(Map::forget);
    }

    /// Marks what sees `changed` as stale.
    pub fn touch(&mut self, changed: &Bounds) {
        if !changed.is_empty() {
            self.all().into_iter().for_each(|map| map.touch(changed));
        }
    }

    /// Fills in the maps' part of `block`. Returns the views to draw for shelter and for shadows, as bits.
    pub fn update(&mut self, weather: &Weather, camera: &Viewpoint, block: &mut FrameBlock) -> (u32, u32) {
        let Weather { snow, needs, uses_lod, .. } = *weather;
        match self.snowfall.replace((snow.model, snow.direction)) {
            Some((model, _)) if model != snow.model => self.sun.forget(),
            Some((_, direction)) if direction != snow.direction => self.sun.touch(&weather.bounds),
            _ => {}
        }
        let (has_shelter, has_shadows) =
            (snow.model == SnowModel::Natural, needs.is_full && block.sun.y > -0.02);
        if weather.bounds.is_empty() || !(has_shelter || has_shadows) {
            return (0, 0);
        }

        let bounds = rounded_out(weather.bounds.grown(weather.block.reach.max_element()));
        let slices = Slices::new(camera, &bounds);
        // A model of a metre or two needs a fringe to its own scale.
        let least_texel = Some(f64::from((weather.scene_size / 160.0).clamp(1e-9, SHELTER_TEXEL)));
        // Shadows that lag are noticed sooner than shelter that does.
        self.frame_count = self.frame_count.wrapping_add(1);
        let is_shelters_turn = self.frame_count.is_multiple_of(4) || !has_shadows;
        let along = |direction: Vec3| Request {
            slices: &slices,
            bounds,
            direction: direction.as_dvec3().normalize(),
            snow_height: 0.0,
            throw: f64::from((weather.scene_size / 4.0).min(TYPICAL_HEIGHT) / direction.y.max(0.2)),
            side: needs.map_side,
            least_texel,
            uses_lod,
            may_catch_up: is_shelters_turn,
        };
        let snow_height = f64::from(weather.block.reach.x * (1.0 - snow.melt));
        let requests = [
            has_shelter.then(|| along(weather.block.direction)),
            (has_shelter && snow.melt > 0.0).then(|| along(block.sun)),
            has_shadows.then(|| Request {
                least_texel: None,
                snow_height,
                may_catch_up: !(is_shelters_turn && has_shelter),
                ..along(block.sun)
            }),
        ];
        block.per_map_side = 1.0 / needs.map_side as f32;
        let mut views = self
            .all()
            .into_iter()
            .zip(requests)
            .map(|(map, request)| request.map_or(0, |it| map.update(&it, camera.eye, block)));
        (views.by_ref().take(2).sum(), views.sum())
    }
}

/// The box on a coarse grid, so that deepening snow and moving instances seldom change it.
fn rounded_out(bounds: Bounds) -> Bounds {
    let least = bounds.half_size().max_element() * 1e-4 + 1e-9;
    let step = (bounds.half_size() / 16.0).map(|side| side.max(least).log2().ceil().exp2());
    Bounds { min: ((bounds.min / step).ceil() - 1.0) * step, max: ((bounds.max / step).floor() + 1.0) * step }
}
