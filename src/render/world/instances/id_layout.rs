//! How many bits of a visibility word name an instance and a triangle (see `word.glsl`).
//!
//! Depth gets the rest. One huge terrain among a million houses would squeeze it, so instances of
//! large meshes take the first slots and a wider triangle field than the others.

use crate::glsl::{CELL_INSTANCES, IdLayout};
use crate::{Error, Result};

/// Up to this many, depth loses nothing.
const FREE_BITS: u32 = 36;
/// With this many, depth is still good to 3 cm at a kilometre.
const MAX_BITS: u32 = 44;
/// The triangle field is as wide as there are bits for, up to this, so that larger meshes can come later.
const MAX_SPARE_TRIANGLE_BITS: u32 = 26;

/// For each number of bits, how many instances need it for their triangles.
pub(super) type InstanceCounts = [u64; u32::BITS as usize + 1];

/// The layout with the fewest bits, and of those with the fewest wide slots. `spare` more instances may come.
pub(super) fn choose_layout(counts: &InstanceCounts, spare: u64) -> Result<IdLayout> {
    let needed_bits = counts.iter().rposition(|&count| count > 0).unwrap_or(0) as u32;
    let with_narrow_bits = |narrow_bits: u32| {
        let wide_bits = needed_bits.max(narrow_bits);
        let (narrow, wide) = counts.split_at(narrow_bits as usize + 1);
        let wide_slots = wide.iter().sum::<u64>().next_multiple_of(CELL_INSTANCES.into());
        let narrow_slots = narrow.iter().sum::<u64>() + spare;
        let ids = (wide_slots << wide_bits) + (narrow_slots << narrow_bits);
        let bits = ids.next_power_of_two().ilog2().max(FREE_BITS);
        IdLayout {
            bits,
            depth_mask: u32::MAX.unbounded_shl(bits - u32::BITS),
            narrow_bits,
            wide_bits,
            wide_slots: wide_slots as u32,
            ..Default::default()
        }
    };
    let widest_first = (0..=needed_bits.max(MAX_SPARE_TRIANGLE_BITS)).rev().map(with_narrow_bits);
    widest_first.min_by_key(|layout| layout.bits).filter(|layout| layout.bits <= MAX_BITS).ok_or_else(|| {
        Error::Input(
            "the scene has too many triangles: instances times triangles must stay under 2 trillion".into(),
        )
    })
}

/// The bits that number the triangles of the instance in this slot.
pub(super) fn triangle_bits_of_slot(layout: &IdLayout, slot: u32) -> u32 {
    if slot < layout.wide_slots { layout.wide_bits } else { layout.narrow_bits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_huge_mesh_costs_a_million_small_ones_no_depth() {
        let mut counts = [0; 33];
        counts[13] = 1_000_000;
        counts[24] = 1;
        let layout = choose_layout(&counts, 1000).unwrap();
        assert_eq!((layout.bits, layout.wide_bits, layout.wide_slots), (FREE_BITS, 24, 64));
        assert!(layout.narrow_bits >= 13);
        counts[24] = 30_000_000;
        assert!(choose_layout(&counts, 0).is_err());
    }
}
