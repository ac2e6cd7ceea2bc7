//! How many bits of a visibility word name an instance and a triangle (see `visibility.glsl`).
//!
//! Depth gets the rest. One huge terrain among a million houses would squeeze it, so instances of
//! large meshes take the first slots and a wider triangle field than the others.

use crate::{Error, Result};

/// Up to this many, depth loses nothing.
const FREE_BITS: u32 = 36;
/// With this many, depth is still good to 3 cm at a kilometre.
const MOST_BITS: u32 = 44;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct IdLayout {
    pub bits: u32,
    pub narrow_bits: u32,
    pub wide_bits: u32,
    pub wide_slots: u32,
}

impl IdLayout {
    /// `counts[b]` instances need `b` bits for their triangles, and `spare` more may come.
    pub fn new(counts: &[u64; 33], spare: u64) -> Result<Self> {
        let wide_bits = counts.iter().rposition(|&count| count > 0).unwrap_or(0).max(16) as u32;
        let layout = |narrow_bits: u32| {
            let (narrow, wide) = counts.split_at(narrow_bits as usize + 1);
            let wide_slots = wide.iter().sum::<u64>().next_multiple_of(64);
            let ids = (wide_slots << wide_bits) + ((narrow.iter().sum::<u64>() + spare) << narrow_bits);
            Self {
                bits: ids.next_power_of_two().ilog2().max(FREE_BITS),
                narrow_bits,
                wide_bits,
                wide_slots: wide_slots as u32,
            }
        };
        (0..=wide_bits)
            .rev()
            .map(layout)
            .min_by_key(|it| it.bits)
            .filter(|it| it.bits <= MOST_BITS)
            .ok_or_else(|| {
                Error::Input(
                    "the scene has too many triangles: instances times triangles must stay under 2 trillion"
                        .into(),
                )
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_huge_mesh_costs_a_million_small_ones_no_depth() {
        let mut counts = [0; 33];
        (counts[13], counts[24]) = (1_000_000, 1);
        let layout = IdLayout::new(&counts, 1000).unwrap();
        assert_eq!((layout.bits, layout.wide_bits, layout.wide_slots), (FREE_BITS, 24, 64));
        assert!(layout.narrow_bits >= 13);
        counts[24] = 30_000_000;
        assert!(IdLayout::new(&counts, 0).is_err());
    }
}
