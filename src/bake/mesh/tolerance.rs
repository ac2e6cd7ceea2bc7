//! The lengths that follow from the detail, all in metres.

/// A usual grid has at least this spacing for each metre of detail.
const MIN_SPACING_PER_DETAIL: f32 = 3.125;
/// With more error than this share of its thickness, snow would lose its shape.
const MAX_ERROR_PER_THICKNESS: f32 = 1.0 / 3.0;
/// What suits a close look. A coarser detail is kept from thin snow, and does not widen the gaps between surfaces.
const CLOSE_DETAIL: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct Tolerance {
    pub detail: f32,
    /// Thinner snow would flicker against the ground in other programs.
    pub min_thickness: f32,
    /// Too little to see, and enough to keep two vertices apart.
    pub hair: f32,
}

impl Tolerance {
    /// A tiny model has a finer grid than the detail asks for, and gets the detail that goes with that.
    pub fn new(detail: f32, spacing: f32) -> Self {
        let detail = detail.min(spacing / MIN_SPACING_PER_DETAIL);
        let close_detail = detail.min(CLOSE_DETAIL);
        Self { detail, min_thickness: close_detail / 2.0, hair: close_detail / 20.0 }
    }

    /// How far snow of this thickness may move.
    pub fn at(self, thickness: f32) -> f32 {
        (thickness * MAX_ERROR_PER_THICKNESS).max(CLOSE_DETAIL).min(self.detail)
    }
}
