//! Lays out as many tiles as fit in the work space, and the views from above that capture them.

use super::grid::{Grid, Tile};
use super::recipe::{Lengths, MAX_SHADOW_LENGTH, Recipe};
use crate::glsl::{self, BLANKET_NODES, MAX_VIEWS, REGION_ATLAS_SIDE};
use crate::render::frame_info::FrameInfo;
use crate::render::viewpoint::Viewpoint;
use glam::{DVec2, IVec2, UVec2};

/// The side of a skyline map, and its finest texel in metres.
pub(super) const SKYLINE_SIDE: u32 = 256;
const MIN_SKYLINE_TEXEL: f64 = 0.25;
/// Meshes may err by this share of a cell. Those of the finest level are exact, since walls are seen from close by there.
const ALLOWED_ERROR: f32 = 1.0 / 8.0;
/// In metres. Slabs start a little under the level ground of most scenes.
const SLAB_ANCHOR: f32 = -0.011;

/// A tile to make, and the slot to keep it in.
pub(super) type TileJob = (Tile, u32);

pub(super) struct Batch {
    pub block: glsl::RegionBlock,
    pub views: glsl::CascadeViewBlock,
    pub skyline_views: glsl::CascadeViewBlock,
    pub count: u32,
    /// Of the largest region.
    pub side: u32,
    /// The most that a region takes.
    pub diffusion_steps: u32,
    /// Of the atlas, that are in use.
    pub rows: u32,
}

impl Batch {
    /// Takes jobs from the front, and packs their regions in shelves.
    pub fn pack(frame: &FrameInfo, jobs: &[TileJob]) -> Self {
        let grid = Grid::of(frame.world);
        let mut batch = Self {
            block: glsl::RegionBlock {
                noon: frame.snow_block.noon,
                highest: frame.world.solid_bounds().max.y,
                ..Default::default()
            },
            views: Default::default(),
            skyline_views: Default::default(),
            count: 0,
            side: 0,
            diffusion_steps: 0,
            rows: 0,
        };
        let mut corner = IVec2::ZERO;
        for &(tile, slot) in jobs.iter().take(MAX_VIEWS as usize) {
            let lengths = Recipe::of(&frame.snow).lengths(grid, tile.level);
            let side = region_side(&lengths);
            if corner.x + side > REGION_ATLAS_SIDE {
                corner = IVec2::new(0, batch.rows as i32);
            }
            if corner.y + side > REGION_ATLAS_SIDE {
                break;
            }
            batch.add(frame, tile, glsl::Region { corner, slot, ..region(frame, &lengths) });
            corner.x += side;
        }
        batch
    }

    fn add(&mut self, frame: &FrameInfo, tile: Tile, mut region: glsl::Region) {
        let grid = Grid::of(frame.world);
        let spacing = grid.spacing(tile.level);
        let side = (BLANKET_NODES + 2 * region.apron) as u32;
        let first_column = grid.first_column(tile) - spacing * f64::from(region.apron);
        let bounds = frame.world.solid_bounds().grown(grid.scale);
        let view_from = |first_texel: DVec2, texel: f64, side: u32| {
            let center = first_texel + texel * f64::from(side - 1) / 2.0;
            Viewpoint::from_above(center, texel, UVec2::splat(side), &bounds)
                .for_shaders(frame.options.optimizations, self.count)
        };
        let view = view_from(first_column, spacing, side);
        let allowed_error = if tile.level == 0 { 0.0 } else { ALLOWED_ERROR * view.allowed_error };

        // Its texels lie on the grid of nodes, so that all regions see one skyline.
        let texel = spacing.max(MIN_SKYLINE_TEXEL * f64::from(grid.scale));
        let spare = (texel * f64::from(SKYLINE_SIDE) - spacing * f64::from(side)) / 2.0;
        let offset = grid.offset().as_dvec2();
        let first_texel = ((first_column - offset - spare) / texel).round() * texel + offset;
        let skyline_view = view_from(first_texel, texel, SKYLINE_SIDE);
        region.skyline_offset = (first_texel - first_column).as_vec2();
        region.skyline_texel = texel as f32;
        region.skyline_reach = (MAX_SHADOW_LENGTH * grid.scale).min((spare - 2.0 * texel) as f32);
        region.skyline_height_per_depth = -skyline_view.depth_per_metre.recip();
        region.skyline_height_at_zero = skyline_view.depth_at_eye / skyline_view.depth_per_metre;

        let index = self.count as usize;
        self.views.cascade_views[index] = glsl::View { allowed_error, impostor_pixel_size: 0.0, ..view };
        self.skyline_views.cascade_views[index] = skyline_view;
        self.block.regions[index] = region;
        self.count += 1;
        self.side = self.side.max(side);
        self.diffusion_steps = self.diffusion_steps.max(glsl::DIFFUSION_CYCLES * region.diffusion_steps);
        self.rows = self.rows.max(region.corner.y as u32 + side);
    }
}

/// In columns.
fn region_side(lengths: &Lengths) -> i32 {
    BLANKET_NODES + 2 * lengths.apron()
}

/// Of a batch, for one tile with these lengths.
pub(super) fn share_of_batch(lengths: &Lengths) -> f32 {
    ((REGION_ATLAS_SIDE / region_side(lengths)).pow(2) as f32).recip()
}

/// All of a region that does not depend on where it lies.
fn region(frame: &FrameInfo, lengths: &Lengths) -> glsl::Region {
    /// Shares of a cell and of the range of heights. A decal is lifted by more than snapping and rounding can move it.
    const DECAL_CELLS: f32 = 1.0 / 64.0;
    const ROUNDING: f32 = 1.0 / (1 << 21) as f32;
    const SPARE_SLABS: f32 = 2.0;
    let Lengths { spacing, slab, max_gap, smoothing_radius, shelter_radius, drift_length } = *lengths;
    let (diffusion_steps, diffusion_rate) = lengths.diffusion();
    let scale = Grid::of(frame.world).scale;
    let bounds = frame.world.solid_bounds();
    let anchor = SLAB_ANCHOR * scale;
    let lowest = (((bounds.min.y - anchor) / slab).floor() - SPARE_SLABS) * slab + anchor;
    let height_bits = u64::BITS - frame.world.id_layout().bits;
    let slab_count = (bounds.max.y - lowest) / slab + SPARE_SLABS;
    let slab_bits = (slab_count.log2().ceil() as u32).clamp(1, height_bits);
    let range = slab * (slab_bits as f32).exp2();
    let finest_step = range * (-(height_bits as f32)).exp2();
    glsl::Region {
        apron: lengths.apron(),
        spacing,
        slab,
        lowest,
        codes_per_metre: (u32::BITS as f32).exp2() / range,
        slab_mask: u32::MAX << (u32::BITS - slab_bits),
        decal_lift: (DECAL_CELLS * spacing).max(2.0 * finest_step).max(ROUNDING * range),
        max_gap,
        diffusion_steps,
        diffusion_rate,
        smoothing_radius,
        shelter_radius,
        drift_length,
        ..Default::default()
    }
}
