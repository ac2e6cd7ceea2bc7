//! The buildings that a city may use: its own, or a kit's.

use super::plan::District;
use glam::Vec2;

/// The width and depth that no house exceeds at a corner, and the depth that none exceeds in a row.
pub const LOT_DEPTH: f32 = 12.0;

/// A building's mesh, with the width and depth of its walls. It is centred, and its front is +Z.
#[derive(Clone, Copy)]
pub struct Design {
    pub mesh: u32,
    pub size: Vec2,
}

/// The buildings that lots choose from.
#[derive(Default)]
pub struct Buildings {
    /// By [`District`].
    pub rows: [Vec<Design>; District::COUNT],
    /// By [`District`].
    pub corners: [Vec<Design>; District::COUNT],
    pub churches: Vec<Design>,
    pub halls: Vec<Design>,
    pub towers: Vec<Design>,
    /// Whether row houses may be stretched until they touch.
    pub terraced: bool,
}
