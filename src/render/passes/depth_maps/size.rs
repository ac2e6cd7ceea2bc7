//! How large the depth maps are: as the picture asks, or less if memory is short.

use crate::glsl::MAX_CASCADES;

const SIDE_STEP: u32 = 256;
const MIN_SIDE: u32 = 768;
const MAX_SIDE: u32 = 2048;
/// Shelter shows least far away, so the furthest cascades of its maps are the first to be merged.
const FEWER_SHELTER_CASCADES: u32 = 4;
/// A resize is over once the picture has kept its size for so many frames.
const RESIZING_FRAMES: u32 = 8;
const TEXEL_BYTES: u64 = size_of::<u32>() as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MapSize {
    /// Of a cascade, in texels.
    pub side: u32,
    /// In each shelter map, at most.
    pub shelter_cascades: u32,
}

impl MapSize {
    /// For a picture of this size. A cascade is a little larger than that.
    pub fn full([width, height]: [u32; 2]) -> Self {
        let longest = width.max(height);
        let side = (longest + longest / 16).next_multiple_of(SIDE_STEP).clamp(MIN_SIDE, MAX_SIDE);
        Self { side, shelter_cascades: MAX_CASCADES }
    }

    /// The most of it at which so many maps fit in `max_bytes`, or else the least that there is.
    pub fn within(mut self, max_bytes: u64, shelter_maps: u32, has_sun_map: bool) -> Self {
        let sun_layers = if has_sun_map { MAX_CASCADES } else { 0 };
        let fits = |size: Self| {
            let layers = shelter_maps * size.shelter_cascades + sun_layers;
            u64::from(layers * size.side * size.side) * TEXEL_BYTES <= max_bytes
        };
        if !fits(self) {
            self.shelter_cascades = FEWER_SHELTER_CASCADES;
        }
        while !fits(self) && self.side > SIDE_STEP {
            self.side -= SIDE_STEP;
        }
        self
    }
}

/// Keeps the layers of the maps through a resize, since new ones would all have to be drawn.
#[derive(Default)]
pub(super) struct KeptSide {
    side: Option<u32>,
    picture: [u32; 2],
    /// For so many frames the picture has had that size.
    steady_frames: u32,
}

impl KeptSide {
    /// The side for a real-time frame of this `picture`, which asks for `wanted`. It grows only once the
    /// resizing is over, and shrinks only if it no longer `fits` in memory.
    pub fn follow(&mut self, picture: [u32; 2], wanted: u32, fits: impl Fn(u32) -> bool) -> u32 {
        let is_steady = std::mem::replace(&mut self.picture, picture) == picture;
        self.steady_frames = if is_steady { self.steady_frames.saturating_add(1) } else { 0 };
        let is_resizing = self.steady_frames < RESIZING_FRAMES;
        let kept = self.side.filter(|&side| (side >= wanted || is_resizing) && fits(side));
        *self.side.insert(kept.unwrap_or(wanted))
    }

    /// A still has the side that it asks for, whatever came before.
    pub fn set(&mut self, side: u32) -> u32 {
        *self.side.insert(side)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn far_shelter_goes_first_and_then_texels() {
        let within = |mebibytes: u64| {
            let size = MapSize::full([1920, 1080]).within(mebibytes << 20, 1, true);
            (size.side, size.shelter_cascades)
        };
        // A layer of 2048x2048 takes 16 MiB, and one of 1024x1024 takes 4.
        assert_eq!(within(16 * 16), (2048, 8));
        assert_eq!(within(12 * 16), (2048, 4));
        assert_eq!(within(12 * 4), (1024, 4));
        assert_eq!(within(0), (256, 4));
    }

    #[test]
    fn a_side_outlasts_a_resize_and_grows_once_that_is_over() {
        let mut kept = KeptSide::default();
        let mut sides = |width: u32, max_side: u32| {
            let wanted = MapSize::full([width, 1]).side.min(max_side);
            let sides =
                (0..=RESIZING_FRAMES).map(|_| kept.follow([width, 1], wanted, |side| side <= max_side));
            let sides: Vec<u32> = sides.collect();
            [sides[0], sides[sides.len() - 1]]
        };
        assert_eq!(sides(1280, MAX_SIDE), [1536, 1536]);
        assert_eq!(sides(320, MAX_SIDE), [1536, 1536]);
        assert_eq!(sides(1920, MAX_SIDE), [1536, 2048]);
        assert_eq!(sides(1920, 1024), [1024, 1024]);
    }
}
