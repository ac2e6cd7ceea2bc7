//! Zones and tracks in one list, and the differences between such lists, which saving and reloading apply.

use super::shaping::{Track, Zone};
use glam::DVec2;
use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

/// A zone or a track.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Zone {
        zone: Zone,
        /// Where its mask was read from, with links followed.
        mask_file: Option<PathBuf>,
    },
    Track(Track),
}

impl Shape {
    pub fn points(&self) -> &[DVec2] {
        match self {
            Self::Zone { zone, .. } => zone.area.points(),
            Self::Track(track) => &track.path,
        }
    }
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        let all_but_area = |zone: &Zone| (zone.heights, zone.snow, zone.feather, zone.banks);
        match (self, other) {
            (Self::Track(a), Self::Track(b)) => a == b,
            (Self::Zone { zone: a, mask_file: None }, Self::Zone { zone: b, mask_file: None }) => a == b,
            // A mask is its file, which stays the same when it is painted over and read again.
            (Self::Zone { zone: a, mask_file: a_file }, Self::Zone { zone: b, mask_file: b_file }) => {
                a_file == b_file && a.area.points() == b.area.points() && all_but_area(a) == all_but_area(b)
            }
            _ => false,
        }
    }
}

/// A shape with NaN is equal to none, and is refused wherever it is drawn or saved.
impl Eq for Shape {}

impl Hash for Shape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for &point in self.points() {
            // Adding zero turns -0 into 0, which it equals.
            (point + 0.0).to_array().map(f64::to_bits).hash(hasher);
        }
    }
}

/// For each of `shapes`, the index of an equal one in `others`. Each of those is given out once, in order.
pub(crate) fn pair_up(shapes: &[Shape], others: &[Shape]) -> Vec<Option<usize>> {
    let mut unpaired: HashMap<&Shape, VecDeque<usize>> = HashMap::new();
    for (index, other) in others.iter().enumerate() {
        unpaired.entry(other).or_default().push_back(index);
    }
    shapes.iter().map(|shape| unpaired.get_mut(shape)?.pop_front()).collect()
}

/// Those of `shapes` that have no partner in `others`.
pub(crate) fn without(shapes: &[Shape], others: &[Shape]) -> Vec<Shape> {
    let with_partners = shapes.iter().zip(pair_up(shapes, others));
    with_partners.filter(|(_, partner)| partner.is_none()).map(|(shape, _)| shape.clone()).collect()
}

/// A three-way merge: `theirs`, less what `ours` has removed from `base`, and then what it has added.
pub(crate) fn merged(ours: &[Shape], base: &[Shape], theirs: &[Shape]) -> Vec<Shape> {
    if theirs == base {
        return ours.to_vec();
    }
    let partners = pair_up(base, ours).into_iter().zip(pair_up(base, theirs));
    let removed: HashSet<usize> =
        partners.filter(|(in_ours, _)| in_ours.is_none()).filter_map(|(_, in_theirs)| in_theirs).collect();
    let kept = theirs.iter().enumerate().filter(|(index, _)| !removed.contains(index));
    let added = without(&without(ours, base), &without(theirs, base));
    kept.map(|(_, shape)| shape.clone()).chain(added).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::TrackKind;

    /// A different track for each letter.
    fn list(letters: &str) -> Vec<Shape> {
        let path = |letter: u8| vec![DVec2::ZERO, DVec2::splat(letter.into())];
        letters.bytes().map(|letter| Shape::Track(Track::new(TrackKind::Feet, path(letter)))).collect()
    }

    #[test]
    fn a_merge_keeps_the_changes_of_both_sides_and_makes_none_twice() {
        for [ours, base, theirs, expected] in [
            ["abc", "ab", "xb", "xbc"],
            ["ac", "a", "acx", "acx"],
            ["aa", "a", "xa", "xaa"],
            ["ab", "aba", "abax", "abx"],
            ["ba", "ab", "ab", "ba"],
        ] {
            assert_eq!(merged(&list(ours), &list(base), &list(theirs)), list(expected), "{expected}");
        }
    }
}
