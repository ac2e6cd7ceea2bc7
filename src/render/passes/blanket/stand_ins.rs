//! After a cut, hundreds of tiles are missing at once. Coarser ones stand in, and give way a batch in each frame.

use super::grid::Tile;
use crate::glsl::COARSER_LEVELS_TRIED;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Of a batch. Regions of mixed sizes leave the rest empty, and would spill into a second one.
const USABLE_SHARE: f32 = 0.85;

/// Wanted tiles, and the one that can stand in for them all.
struct Family {
    members: Vec<Tile>,
    stand_in: Tile,
}

/// The tiles to show in place of those that are `wanted`. No land gets coarser ones than it has in `last_shown`.
/// `cost` is the share of a batch that a tile takes, or 0 if it is made already.
pub(super) fn with_stand_ins(wanted: &[Tile], last_shown: &[Tile], cost: impl Fn(Tile) -> f32) -> Vec<Tile> {
    let fits_one_batch = wanted.iter().map(|&tile| cost(tile)).sum::<f32>() <= 1.0;
    if fits_one_batch {
        return wanted.to_vec();
    }
    let made = wanted.iter().filter(|&&tile| cost(tile) == 0.0);
    let too_coarse = too_coarse(wanted, made.chain(last_shown));
    spend_batch(families(wanted, &too_coarse), last_shown, cost)
}

/// The members of as many families as one batch can make, and the stand-ins of the others.
fn spend_batch(families: Vec<Family>, last_shown: &[Tile], cost: impl Fn(Tile) -> f32) -> Vec<Tile> {
    // One family that has waited always gets its turn, even if it is larger than a batch.
    let has_waited =
        |family: &Family| family.members != [family.stand_in] && last_shown.contains(&family.stand_in);
    let due = families.iter().position(has_waited);

    let cost_of_stand_ins: f32 = families.iter().map(|family| cost(family.stand_in)).sum();
    let mut share_left = USABLE_SHARE - cost_of_stand_ins;
    let mut shown = Vec::new();
    for (index, Family { members, stand_in }) in families.into_iter().enumerate() {
        let cost_of_members: f32 = members.iter().map(|&tile| cost(tile)).sum();
        let extra = cost_of_members - cost(stand_in);
        if due == Some(index) || extra <= share_left.max(0.0) {
            share_left -= extra;
            shown.extend(members);
        } else {
            shown.push(stand_in);
        }
    }
    shown
}

/// The tiles that cannot stand in: those over a `kept` one, and those so far over a wanted one that shaders
/// would miss them.
fn too_coarse<'a>(wanted: &[Tile], kept: impl Iterator<Item = &'a Tile>) -> FxHashSet<Tile> {
    let mut too_coarse = FxHashSet::default();
    let over_kept = kept.filter_map(|tile| tile.ancestors().next());
    let far_over_wanted =
        wanted.iter().filter_map(|tile| tile.ancestors().nth(COARSER_LEVELS_TRIED as usize));
    for lowest in over_kept.chain(far_over_wanted) {
        for tile in std::iter::once(lowest).chain(lowest.ancestors()) {
            if !too_coarse.insert(tile) {
                break;
            }
        }
    }
    too_coarse
}

/// The finest first, since those are nearest to the camera.
fn families(wanted: &[Tile], too_coarse: &FxHashSet<Tile>) -> Vec<Family> {
    let mut families = BTreeMap::new();
    for &tile in wanted {
        let stand_in = tile.ancestors().take_while(|over| !too_coarse.contains(over)).last().unwrap_or(tile);
        let key = (stand_in.level, stand_in.index.to_array());
        families.entry(key).or_insert(Family { members: Vec::new(), stand_in }).members.push(tile);
    }
    families.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::IVec2;

    /// A quadtree whose tiles are about a quarter as wide as they are far from `eye`, which is in tiles of level 0.
    fn wanted_from(eye: IVec2) -> Vec<Tile> {
        fn visit(tile: Tile, eye: IVec2) -> Vec<Tile> {
            let distance = ((eye >> tile.level) - tile.index).abs().max_element();
            if tile.level == 0 || distance > 4 {
                return vec![tile];
            }
            tile.children().into_iter().flat_map(|child| visit(child, eye)).collect()
        }
        visit(Tile { index: IVec2::NEG_ONE, level: 8 }, eye)
    }

    /// The tiles of `shown` that hold all of `tile`.
    fn covering(shown: &[Tile], tile: Tile) -> Vec<Tile> {
        std::iter::once(tile).chain(tile.ancestors()).filter(|over| shown.contains(over)).collect()
    }

    /// What each frame shows and how many tiles it makes, until all that are wanted are there.
    fn frames_after_a_cut(wanted: &[Tile], tiles_in_batch: usize) -> Vec<(Vec<Tile>, usize)> {
        let mut made = FxHashSet::default();
        let mut frames: Vec<(Vec<Tile>, usize)> = Vec::new();
        while !wanted.iter().all(|tile| made.contains(tile)) {
            assert!(frames.len() < wanted.len(), "it never ends");
            let last_shown = frames.last().map_or(&[][..], |(shown, _)| shown);
            let cost = |tile| if made.contains(&tile) { 0.0 } else { 1.0 / tiles_in_batch as f32 };
            let shown = with_stand_ins(wanted, last_shown, cost);
            let count = shown.iter().filter(|&&tile| made.insert(tile)).count();
            frames.push((shown, count));
        }
        frames
    }

    #[test]
    fn all_land_has_one_tile_in_every_frame_and_never_a_coarser_one() {
        let wanted = wanted_from(IVec2::new(-100, -77));
        for tiles_in_batch in [4, 32, 64] {
            let frames = frames_after_a_cut(&wanted, tiles_in_batch);
            for &tile in &wanted {
                let mut last_level = tile.level + COARSER_LEVELS_TRIED;
                for (shown, _) in &frames {
                    let [over] = covering(shown, tile)[..] else { panic!("{tile:?} needs one tile") };
                    assert!(over.level <= last_level);
                    last_level = over.level;
                }
                assert_eq!(last_level, tile.level);
            }
        }
    }

    #[test]
    fn the_cut_makes_few_tiles_and_each_later_frame_a_batch() {
        let wanted = wanted_from(IVec2::new(-100, -77));
        let counts: Vec<_> = frames_after_a_cut(&wanted, 32).iter().map(|&(_, count)| count).collect();
        assert!(counts[0] * 4 < wanted.len(), "{counts:?} of {}", wanted.len());
        assert!(counts[1..].iter().all(|&count| count <= 32), "{counts:?}");
        assert!(counts.len() <= 2 + wanted.len() / 12, "{counts:?}");
    }

    #[test]
    fn tiles_that_were_shown_and_lost_are_all_made_again() {
        let wanted = wanted_from(IVec2::new(-30, -200));
        let shown = with_stand_ins(&wanted, &wanted, |_| 1.0 / 32.0);
        assert_eq!(FxHashSet::from_iter(shown), FxHashSet::from_iter(wanted));
    }
}
