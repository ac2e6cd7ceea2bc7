//! How large the depth maps are: as the picture asks, or less if memory is short.

use crate::glsl::MAX_CASCADES;

const SIDE_STEP: u32 = 256;
const MIN_SIDE: u32 = 768;
const MAX_SIDE: u32 = 2048;
/// Shelter shows least far away, so the furthest cascades of its maps are the first to be merged.
const FEWER_SHELTER_CASCADES: u32 = 4;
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
}
