//! Chooses the tiles that a camera needs, by splitting a quadtree until its cells are a few pixels wide.

use super::grid::{CORNERS, Grid, MAX_LEVEL, Tile};
use super::images::{affordable_tiles, possible_tiles};
use super::recipe::Recipe;
use crate::glsl::{MAX_EXACT_PIXEL_SIZE, MIN_BODY_PIXELS};
use crate::render::frame_info::FrameInfo;
use crate::render::frustum::Frustum;
use crate::render::viewpoint::Viewpoint;
use crate::render::world::Ceiling;
use crate::scene::Bounds;
use glam::{DVec2, Vec3, Vec3Swizzles};

/// Borders are exact, so a cell can be this many pixels wide.
const PIXELS_PER_CELL: f64 = 6.0;
/// The cells of a view that would need too many tiles grow by this factor at a time.
const COARSENING: f64 = 1.25;
/// But first, an orthographic view lets them grow with the level distance beyond this many metres. Looking along
/// the ground, it would otherwise need the same cells out to the horizon.
const FULL_DETAIL_RANGE: f32 = 100.0;
/// The camera may move by this many metres, and turn by this share of the picture, before it needs other tiles.
const MOVING_MARGIN: f32 = 1.5;
const TURNING_MARGIN: f64 = 0.08;
/// Snow this many metres outside the view can cast a shadow into it. It has cells so many times as wide.
const SHADOW_MARGIN: f32 = 25.0;
const SHADOW_COARSENING: f64 = 4.0;
/// The range may grow by this factor before the snow's edge shows.
const RANGE_MARGIN: f32 = 1.1;

/// All that a selection depends on but the camera.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scope {
    grid: Grid,
    bounds: Bounds,
    ceiling_version: u32,
    /// How far snow stands out of those, in metres.
    reach: f32,
    has_shadows: bool,
    pub min_level: u32,
    pub max_pixel_size: f32,
    max_tiles: usize,
    /// Whether that is less than the device could hold.
    is_short_of_memory: bool,
}

impl Scope {
    pub fn of(frame: &FrameInfo) -> Self {
        let grid = Grid::of(frame.world);
        // In steps, so that deepening snow seldom changes the scope.
        let rounded_up = |length: f32| RANGE_MARGIN.powf(length.log(RANGE_MARGIN).ceil());
        Self {
            grid,
            bounds: frame.world.solid_bounds(),
            ceiling_version: frame.world.ceiling().version,
            reach: rounded_up(frame.snow_block.reach.x),
            has_shadows: frame.options.is_full(),
            min_level: Recipe::of(&frame.snow).min_level(grid),
            max_pixel_size: rounded_up(frame.snow.depth / MIN_BODY_PIXELS)
                .max(MAX_EXACT_PIXEL_SIZE * grid.scale),
            max_tiles: affordable_tiles(frame).min(possible_tiles(frame)),
            is_short_of_memory: affordable_tiles(frame) < possible_tiles(frame),
        }
    }
}

pub(super) struct Selection {
    pub scope: Scope,
    pub camera: Viewpoint,
    frustum: Frustum,
    pub pixels_per_cell: f64,
    coarsens_with_distance: bool,
    pub tiles: Vec<Tile>,
}

impl Selection {
    pub fn new(scope: Scope, camera: Viewpoint, ceiling: &Ceiling) -> Self {
        let frustum = Frustum::of(&camera, TURNING_MARGIN);
        let mut selection = Self {
            scope,
            camera,
            frustum,
            pixels_per_cell: PIXELS_PER_CELL,
            coarsens_with_distance: false,
            tiles: Vec::new(),
        };
        if scope.bounds.is_empty() {
            return selection;
        }
        let bounds = scope.bounds.grown(scope.grid.spacing(scope.min_level) as f32);
        let widest = f64::from((bounds.max - bounds.min).xz().max_element());
        let root_level = (scope.min_level..MAX_LEVEL)
            .find(|&level| scope.grid.tile_side(level) >= widest)
            .unwrap_or(MAX_LEVEL);
        let first = scope.grid.tile_at(bounds.min.xz().as_dvec2(), root_level);
        let roots = CORNERS.map(|corner| Tile { index: first.index.saturating_add(corner), ..first });
        while !roots.iter().all(|&root| selection.visit(root, ceiling)) {
            selection.tiles.clear();
            if camera.is_orthographic() && !selection.coarsens_with_distance {
                selection.coarsens_with_distance = true;
            } else {
                selection.pixels_per_cell *= COARSENING;
            }
        }
        selection
    }

    /// Whether more memory would give it finer tiles.
    pub fn lacks_memory(&self) -> bool {
        let is_coarsened = self.coarsens_with_distance || self.pixels_per_cell > PIXELS_PER_CELL;
        is_coarsened && self.scope.is_short_of_memory
    }

    /// Whether its tiles cover all that another camera sees, and finely enough.
    pub fn covers(&self, camera: &Viewpoint) -> bool {
        let is_fine_enough = camera.pixel_size.cmpge(self.camera.pixel_size).all();
        let is_near =
            camera.eye.distance(self.camera.eye) <= f64::from(MOVING_MARGIN * self.scope.grid.scale);
        let size = camera.size.as_dvec2();
        let turned = Viewpoint { eye: self.camera.eye, ..*camera };
        let corners = [DVec2::ZERO, size.with_x(0.0), size.with_y(0.0), size];
        is_fine_enough
            && is_near
            && corners.iter().all(|&pixel| self.frustum.contains(turned.point_at(pixel, 1.0)))
    }

    /// Adds the tile or its parts. False once there are too many.
    fn visit(&mut self, tile: Tile, ceiling: &Ceiling) -> bool {
        let Scope { grid, min_level, max_pixel_size, has_shadows, max_tiles, .. } = self.scope;
        let Some(bounds) = self.bounds_of(tile, ceiling) else { return true };
        let pixel_size = self.camera.pixel_size_near(&bounds);
        let is_seen_within = |margin: f32| self.frustum.may_hold(&bounds.grown(margin * grid.scale));
        let is_in_view = is_seen_within(MOVING_MARGIN);
        let is_needed = is_in_view || (has_shadows && is_seen_within(SHADOW_MARGIN));
        if !is_needed || pixel_size > f64::from(max_pixel_size) {
            return true;
        }
        let cell_pixels = self.pixels_per_cell * if is_in_view { 1.0 } else { SHADOW_COARSENING };
        // Around the eye, pixels have no size. This still lets a crowded view get coarser there.
        let min_spacing = grid.spacing(min_level) * cell_pixels / PIXELS_PER_CELL;
        let max_spacing = (cell_pixels * pixel_size).max(min_spacing) * self.distance_factor(&bounds);
        if grid.spacing(tile.level) > max_spacing {
            return tile.children().into_iter().all(|child| self.visit(child, ceiling));
        }
        self.tiles.push(tile);
        self.tiles.len() <= max_tiles
    }

    fn distance_factor(&self, bounds: &Bounds) -> f64 {
        if !self.coarsens_with_distance {
            return 1.0;
        }
        let heading = self.camera.forward().as_vec3().with_y(0.0);
        let to_center = (bounds.center() - self.camera.eye.as_vec3()).dot(heading);
        let distance = to_center - bounds.half_size().dot(heading.abs());
        f64::from(distance / (FULL_DETAIL_RANGE * self.scope.grid.scale)).max(1.0)
    }

    /// Around the snow that the tile could hold. `None` beside the world.
    fn bounds_of(&self, tile: Tile, ceiling: &Ceiling) -> Option<Bounds> {
        let Scope { grid, bounds, reach, min_level, .. } = self.scope;
        let low = grid.corner(tile).as_vec2();
        let high = low + grid.tile_side(tile.level) as f32;
        let world = bounds.grown(grid.spacing(min_level) as f32);
        let min = world.min.max(Vec3::new(low.x, f32::MIN, low.y));
        let max = world.max.min(Vec3::new(high.x, f32::MAX, high.y));
        let top = ceiling.over(&Bounds { min, max }.grown(reach)).max(min.y).min(max.y);
        min.cmple(max).all().then(|| Bounds { min, max: max.with_y(top) }.grown(reach))
    }
}
