//! Which faces lie in one plane, and which of two such faces wins.

use super::patches::PatchSize;
use crate::geometry::overlap::{Face, Overlap, Search};
use crate::geometry::triangle::TriangleFlags;

/// Faces with a gap of this share of their size between them still stripe from afar.
pub(super) const NEAR_GAP: f32 = 1e-3;
/// The cosine of the widest angle between faces in one plane: 2.5 degrees. Tiny ones have rough normals.
const MIN_COSINE: f32 = 0.999;
const MAX_TESTS: usize = 512;
/// A patch is clearly narrower, or clearly smaller, from these ratios on.
const CLEAR_WIDTH_RATIO: f32 = 1.5;
const CLEAR_AREA_RATIO: f32 = 2.0;
/// Areas within this ratio are equal.
const EQUAL_AREA_RATIO: f32 = 1.01;

/// The search for faces that may stripe with `face`, in a mesh of this `size`.
pub(super) fn coplanar_search(face: &Face, size: f32) -> Search {
    let near_gap = NEAR_GAP * face.area.sqrt().min(size);
    Search {
        max_gap: near_gap.max(2.0 * face.plane_rounding()),
        min_cosine: MIN_COSINE,
        max_tests: MAX_TESTS,
    }
}

/// How two faces that stripe lie to each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contact {
    Coplanar,
    FirstInFront,
    SecondInFront,
}

impl Contact {
    /// `None` if they cross, or are far enough apart.
    pub fn between(first: &Face, overlap: &Overlap) -> Option<Self> {
        let second = &overlap.other;
        let lowest = *overlap.heights.start();
        let highest = *overlap.heights.end();
        let widest_gap = lowest.abs().max(highest.abs());
        let rounding = first.plane_rounding() + second.plane_rounding();
        if widest_gap <= rounding {
            return Some(Self::Coplanar);
        }
        let is_near = widest_gap <= NEAR_GAP * first.area.min(second.area).sqrt();
        let face_one_way = first.normal.dot(second.normal) > 0.0;
        if !is_near || !face_one_way {
            None
        } else if lowest > rounding {
            Some(Self::SecondInFront)
        } else if highest < -rounding {
            Some(Self::FirstInFront)
        } else {
            Some(Self::Coplanar)
        }
    }
}

pub(super) struct Contestant {
    /// A patch or an instance. The later ones in a file have the higher numbers.
    pub number: u32,
    pub size: PatchSize,
    pub flags: TriangleFlags,
}

impl Contestant {
    /// That of a long strip; half the side of a square.
    fn width(&self) -> f32 {
        2.0 * self.size.area / self.size.perimeter
    }

    /// `Some(true)` if it is clearly the decal of the two, and `None` if neither is.
    fn is_decal_on(&self, other: &Self) -> Option<bool> {
        let is_see_through = self.flags.has(TriangleFlags::SEE_THROUGH);
        if is_see_through != other.flags.has(TriangleFlags::SEE_THROUGH) {
            return Some(is_see_through);
        }
        // A road is narrower than a tile of the ground, though it may be larger.
        is_less_by(CLEAR_WIDTH_RATIO, self.width(), other.width())
            .or_else(|| is_less_by(CLEAR_AREA_RATIO, self.size.area, other.size.area))
    }
}

/// Whether `a` is the lesser; `None` if they are within `ratio` of each other.
fn is_less_by(ratio: f32, a: f32, b: f32) -> Option<bool> {
    (a.max(b) > a.min(b) * ratio).then_some(a < b)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Contest {
    pub winner: u32,
    pub loser: u32,
    /// Otherwise either would do, as long as it is always the same.
    pub is_clear: bool,
}

impl Contest {
    pub fn between(first: &Contestant, second: &Contestant, contact: Contact) -> Self {
        let clear_verdict = match contact {
            Contact::Coplanar => first.is_decal_on(second),
            Contact::FirstInFront => Some(true),
            Contact::SecondInFront => Some(false),
        };
        let first_wins = clear_verdict
            .or_else(|| is_less_by(EQUAL_AREA_RATIO, first.size.area, second.size.area))
            .unwrap_or(first.number > second.number);
        let [winner, loser] = if first_wins { [first, second] } else { [second, first] };
        Self { winner: winner.number, loser: loser.number, is_clear: clear_verdict.is_some() }
    }
}
