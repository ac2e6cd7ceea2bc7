//! Packs an instance into its row of 48 bytes.

use crate::Instance;
use crate::glsl::{BASIS_SPARE_BITS, INSTANCE_DECAL_SHIFT, InstanceRow, NO_SHAPE};

pub(super) fn empty_row() -> InstanceRow {
    InstanceRow { shape_and_decal_layer: NO_SHAPE, ..Default::default() }
}

pub(super) fn instance_row(instance: &Instance, shape: u32, decal_layer: u8) -> InstanceRow {
    const SPARE_MASK: u32 = (1 << BASIS_SPARE_BITS) - 1;
    const HALF_STEP: u32 = 1 << (BASIS_SPARE_BITS - 1);
    let basis: [u32; 9] = bytemuck::cast(instance.scene_from_mesh.matrix3);
    // Eight numbers are each rounded by a millionth of their size, and hold a part of the ninth.
    let with_part_of_ninth = |index: usize| {
        let rounded = (basis[index] + HALF_STEP) & !SPARE_MASK;
        rounded | (basis[8] >> (BASIS_SPARE_BITS as usize * index)) & SPARE_MASK
    };
    InstanceRow {
        position: instance.scene_from_mesh.translation,
        shape_and_decal_layer: shape | u32::from(decal_layer) << INSTANCE_DECAL_SHIFT,
        basis_start: [0, 1, 2, 3].map(with_part_of_ninth),
        basis_end: [4, 5, 6, 7].map(with_part_of_ninth),
    }
}
