//! Gives out the pages of pressed marks, and keeps the hash table that `glsl/snow/shaping/presses.glsl` reads.

use crate::glsl::{self, PAGE_COUNT, PageRow};
use crate::scene::Bounds;
use glam::{IVec2, Vec3Swizzles};

/// In metres.
pub(super) const PAGE_SIDE: f32 = glsl::PAGE_CELLS as f32 * glsl::PAGE_TEXEL_SIZE;

/// Slots count from 1. When all are taken, they are used again in turn.
pub(super) struct Pages {
    pub rows: Vec<PageRow>,
    /// The round in which each was last asked for, or 0 while it is free.
    last_rounds: Vec<u64>,
    round: u64,
    used_in_round: u32,
    last_given: u32,
    /// These three are of the round.
    pub has_new_rows: bool,
    pub new_slots: Vec<u32>,
    pub lost: Vec<Bounds>,
}

impl Default for Pages {
    fn default() -> Self {
        Self {
            rows: vec![PageRow::default(); PAGE_COUNT as usize],
            last_rounds: vec![0; PAGE_COUNT as usize],
            round: 1,
            used_in_round: 0,
            last_given: 0,
            has_new_rows: true,
            new_slots: Vec::new(),
            lost: Vec::new(),
        }
    }
}

impl Pages {
    /// Call it once the round's changes are recorded. After a failure, the next try is part of the same round.
    pub fn finish_round(&mut self) {
        self.round += 1;
        self.used_in_round = 0;
        self.has_new_rows = false;
        self.new_slots.clear();
        self.lost.clear();
    }

    /// `None` if this round has used all pages.
    pub fn slot_for(&mut self, index: IVec2) -> Option<u32> {
        let mut slot = self.rows[bucket_of(index)].first_slot;
        while slot != 0 && self.row(slot).index != index {
            slot = self.row(slot).next_slot;
        }
        if slot == 0 {
            slot = self.take_slot()?;
            let next_slot = std::mem::replace(&mut self.rows[bucket_of(index)].first_slot, slot);
            *self.row(slot) = PageRow { index, next_slot, ..*self.row(slot) };
            self.has_new_rows = true;
            self.new_slots.push(slot);
        }
        let last_round = std::mem::replace(&mut self.last_rounds[slot as usize - 1], self.round);
        self.used_in_round += u32::from(last_round != self.round);
        Some(slot)
    }

    fn row(&mut self, slot: u32) -> &mut PageRow {
        &mut self.rows[slot as usize - 1]
    }

    fn take_slot(&mut self) -> Option<u32> {
        if self.used_in_round == PAGE_COUNT {
            return None;
        }
        loop {
            self.last_given = self.last_given % PAGE_COUNT + 1;
            match self.last_rounds[self.last_given as usize - 1] {
                round if round == self.round => continue,
                0 => {}
                _ => self.unlink(self.last_given),
            }
            return Some(self.last_given);
        }
    }

    fn unlink(&mut self, slot: u32) {
        let PageRow { index, next_slot, .. } = *self.row(slot);
        let corner = (index.as_vec2() * PAGE_SIDE).extend(0.0).xzy();
        self.lost.push(Bounds { min: corner, max: corner + PAGE_SIDE });
        let mut before = self.rows[bucket_of(index)].first_slot;
        if before == slot {
            self.rows[bucket_of(index)].first_slot = next_slot;
            return;
        }
        while self.row(before).next_slot != slot {
            before = self.row(before).next_slot;
        }
        self.row(before).next_slot = next_slot;
    }
}

fn bucket_of(index: IVec2) -> usize {
    let of_x = (index.x as u32).wrapping_mul(glsl::PAGE_HASH_X);
    let of_z = (index.y as u32).wrapping_mul(glsl::PAGE_HASH_Z);
    (of_x.wrapping_add(of_z) >> (u32::BITS - glsl::PAGE_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_pages_make_way_but_never_one_of_the_same_round() {
        let index = |number: u32| IVec2::new(number as i32 % 100 - 50, number as i32 / 100 - 50);
        let mut pages = Pages::default();
        let slots: Vec<_> = (0..PAGE_COUNT).map(|number| pages.slot_for(index(number))).collect();
        assert_eq!(pages.slot_for(index(PAGE_COUNT)), None);

        pages.finish_round();
        assert_eq!(pages.slot_for(index(0)), slots[0]);
        for number in 1..1000 {
            assert_eq!(pages.slot_for(index(PAGE_COUNT + number)), slots[number as usize]);
        }
        assert!((1000..PAGE_COUNT).all(|number| pages.slot_for(index(number)) == slots[number as usize]));
        assert_eq!((pages.new_slots.len(), pages.lost.len()), (999, 999));
    }

    #[test]
    fn a_round_that_is_tried_again_keeps_the_earlier_pages_and_still_clears_its_own() {
        let mut pages = Pages::default();
        let earlier = pages.slot_for(IVec2::ZERO);
        pages.finish_round();

        let at_first_try = pages.slot_for(IVec2::ONE);
        assert_eq!(pages.slot_for(IVec2::ONE), at_first_try);
        assert_eq!(pages.slot_for(IVec2::ZERO), earlier);
        assert_eq!(pages.new_slots, [at_first_try.unwrap()]);
        assert!(pages.has_new_rows);
    }
}
