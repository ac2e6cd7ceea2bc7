//! The tools that shape the snow, and how each is set.

use crate::scene::TrackKind;
use std::ops::RangeInclusive;

/// In metres.
pub(super) const WIDTHS: RangeInclusive<f32> = 0.1..=200.0;
pub(super) const FEATHERS: RangeInclusive<f32> = 0.0..=50.0;
/// At full strength, a heap is this many depths deep.
const MAX_HEAP: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Clear,
    Heap,
    Path,
    Track,
}

impl Tool {
    /// A brush is dragged. The others are clicked, point by point.
    pub fn is_brush(self) -> bool {
        matches!(self, Self::Clear | Self::Heap)
    }

    /// What its zones scale the depth by.
    pub fn snow(self, strength: f32) -> f32 {
        let at_full_strength = if self == Self::Heap { MAX_HEAP } else { 0.0 };
        1.0 + (at_full_strength - 1.0) * strength
    }
}

/// The settings of a tool that makes zones.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub width: f32,
    /// From 0, which changes nothing, to 1.
    pub strength: f32,
    pub feather: f32,
    pub banks: bool,
}

pub(super) struct Tools {
    /// `None` leaves the left button to the camera.
    pub in_hand: Option<Tool>,
    pub track_kind: TrackKind,
    /// Whether surfaces over and under the one that is drawn on are shaped too.
    pub reaches_all_heights: bool,
    /// In the order of [`Tool`]. A track has none.
    pens: [Pen; 3],
}

impl Default for Tools {
    fn default() -> Self {
        let clear = Pen { width: 1.0, strength: 1.0, feather: 0.2, banks: false };
        let heap = Pen { width: 2.0, strength: 0.5, feather: 1.0, banks: false };
        let path = Pen { width: 1.5, strength: 1.0, feather: 0.1, banks: true };
        Self {
            in_hand: None,
            track_kind: TrackKind::Feet,
            reaches_all_heights: false,
            pens: [clear, heap, path],
        }
    }
}

impl Tools {
    pub fn pen(&self, tool: Tool) -> Option<Pen> {
        self.pens.get(tool as usize).copied()
    }

    /// Of the tool in hand.
    pub fn pen_mut(&mut self) -> Option<&mut Pen> {
        self.pens.get_mut(self.in_hand? as usize)
    }

    pub fn scale_width(&mut self, factor: f32) {
        if let Some(pen) = self.pen_mut() {
            pen.width = (pen.width * factor).clamp(*WIDTHS.start(), *WIDTHS.end());
        }
    }
}
