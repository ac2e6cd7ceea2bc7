//! The lengths that follow from the detail, all in metres.

/// A usual grid has at least this spacing for each metre of detail.
const MIN_SPACING_PER_DETAIL: f32 = 3.125;
/// With more error than this share of its thickness, snow would sink into the ground.
const MAX_ERROR_PER_THICKNESS: f32 = 1.0 / 3.0;
/// A coarser detail does not widen the gaps that keep surfaces apart.
const MAX_DETAIL_FOR_GAPS: f32 = 0.02;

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
        let gap = detail.min(MAX_DETAIL_FOR_GAPS);
        Self { detail, min_thickness: gap / 2.0, hair: gap / 20.0 }
    }

    /// How far snow of this thickness may move.
    pub fn at(self, thickness: f32) -> f32 {
        (thickness.max(self.min_thickness) * MAX_ERROR_PER_THICKNESS).min(self.detail)
    }
}
