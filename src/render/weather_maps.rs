//! The three depth maps of a frame: which are needed, and what puts them out of date.

use super::cascades::Slices;
use super::maps::{Map, Request};
use super::targets::Needs;
use super::uniforms::{FrameBlock, MOST_CASCADES, SnowBlock};
use super::view::Viewpoint;
use crate::scene::Bounds;
use crate::{Snow, SnowModel};
use glam::Vec3;

/// The texel of the finest shelter map, in metres. The fringe of shelter is about two of them wide.
const SHELTER_TEXEL: f32 = 0.25;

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
    /// All that shapes the snow in the sun's map.
    snow_shape: Option<(SnowModel, Vec3, [f32; 4])>,
}

impl WeatherMaps {
    pub fn new() -> Self {
        let (shelter, melt) = (Map::new(1, 0), Map::new(1 + MOST_CASCADES, MOST_CASCADES));
        Self { shelter, melt, sun: Map::new(1 + 2 * MOST_CASCADES, 0), snow_shape: None }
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
        let shape = Some((snow.model, snow.direction, [snow.depth, snow.melt, snow.level, snow.thickness]));
        if std::mem::replace(&mut self.snow_shape, shape) != shape {
            self.sun.forget();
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
        let along_sun =
            Request { slices: &slices, bounds, direction: block.sun, side: needs.map_side, least_texel };
        let along_snow = Request { direction: weather.block.direction, ..along_sun };
        let mut update = |map: &mut Map, request: Request, is_needed: bool| {
            if is_needed {
                map.update(&request, camera.eye, &mut block.views, uses_lod)
            } else {
                (bytemuck::Zeroable::zeroed(), 0)
            }
        };
        let (shelter, shelter_views) = update(&mut self.shelter, along_snow, has_shelter);
        let (melt, melt_views) = update(&mut self.melt, along_sun, has_shelter && snow.melt > 0.0);
        let (sun, sun_views) = update(&mut self.sun, Request { least_texel: None, ..along_sun }, has_shadows);
        (block.shelter_cascades, block.melt_cascades, block.sun_cascades) = (shelter, melt, sun);
        (shelter_views | melt_views, sun_views)
    }
}

/// The box on a coarse grid, so that deepening snow and moving instances seldom change it.
fn rounded_out(bounds: Bounds) -> Bounds {
    let least = bounds.half_size().max_element() * 1e-4 + 1e-9;
    let step = (bounds.half_size() / 16.0).map(|side| side.max(least).log2().ceil().exp2());
    Bounds { min: ((bounds.min / step).ceil() - 1.0) * step, max: ((bounds.max / step).floor() + 1.0) * step }
}
